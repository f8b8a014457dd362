package intent

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/netdrift/netdrift/model"
)

// plan holds what can be decided only when all of a plan has been read.
type plan struct {
	errored       bool
	covered       map[string]bool // for each managed instance: does the plan list a change, be it no-op?
	configuration configuration
}

func (p *plan) note(address string, covered bool) {
	if p.covered == nil {
		p.covered = map[string]bool{}
	}
	p.covered[address] = p.covered[address] || covered
}

func (r *reader) noteManaged() error {
	var shown shownInstance
	err := r.decode(&shown)
	if shown.Mode == "managed" && r.wants(shown.resource().Provider) {
		r.plan.note(shown.Address, false)
	}
	return err
}

func (r *reader) deferredChange() error { return r.member("resource_change", r.noteManaged) }

// listedChange is an element of resource_changes or resource_drift.
type listedChange struct {
	shownInstance
	Previous string `json:"previous_address"`
	Deposed  string `json:"deposed"`
	Change   struct {
		Actions         []string       `json:"actions"`
		Before          jsontext.Value `json:"before"`
		After           jsontext.Value `json:"after"`
		Unknown         jsontext.Value `json:"after_unknown"`
		BeforeSensitive jsontext.Value `json:"before_sensitive"`
		AfterSensitive  jsontext.Value `json:"after_sensitive"`
	} `json:"change"`
}

func (r *reader) resourceChange() error {
	var listed listedChange
	if err := r.decode(&listed); err != nil {
		return err
	}
	resource, change := listed.resource(), listed.Change
	if !r.admit(listed.Mode, resource.Provider, listed.Deposed != "") {
		return nil
	}

	var wanted, withdraws bool
	switch strings.Join(change.Actions, ",") {
	case "no-op", "create", "create,forget", "forget,create":
		wanted = true
	case "update", "delete,create", "create,delete":
		wanted, withdraws = true, true
	case "delete":
		withdraws = true
	case "forget":
		r.doc.Ignored.Forgotten++
	default:
		r.plan.note(resource.Address, false) // an action of a later Terraform
		return nil
	}
	r.plan.note(resource.Address, true)
	r.noteChange(&listed, withdraws || slices.Contains(change.Actions, "create"))

	unknown := markedPaths(nil, nil, decodeMask(change.Unknown))
	if wanted {
		resource.Sensitive = sensitivePaths(change.AfterSensitive, change.After)
		after, err := overwrite(change.After, unknown, appendString(nil, model.Unknown))
		if err != nil {
			return fmt.Errorf("%s: after_unknown does not fit its attributes", resource.Address)
		}
		if err := r.keep(resource, after); err != nil {
			return err
		}
	}
	if withdraws {
		resource.Sensitive = sensitivePaths(change.BeforeSensitive, change.Before)
		return r.keepBefore(resource, change.Before, unknown)
	}
	return nil
}

func (r *reader) keepBefore(resource model.Resource, before jsontext.Value, unknown [][]string) (err error) {
	if err := setAttributes(&resource, before); err != nil {
		return err
	}
	for i, path := range unknown {
		unknown[i] = path[:min(len(path), 1)]
	}
	// The id of what is replaced is unknown afterwards, but it is what locates the old object.
	unknown = slices.DeleteFunc(unknown, func(path []string) bool { return slices.Equal(path, []string{"id"}) })
	resource.Attributes, err = overwrite(resource.Attributes, unknown, []byte("null"))
	if err != nil {
		return fmt.Errorf("%s: after_unknown does not fit its attributes", resource.Address)
	}
	r.doc.Before = append(r.doc.Before, resource)
	return nil
}

// overwrite puts a replacement at each of the paths in a JSON value, adding the members that it lacks.
func overwrite(value []byte, paths [][]string, replacement []byte) ([]byte, error) {
	if len(paths) == 0 {
		return value, nil
	}
	if len(paths[0]) == 0 {
		return replacement, nil
	}
	below := map[string][][]string{}
	for _, path := range paths {
		below[path[0]] = append(below[path[0]], path[1:])
	}
	var err error
	if jsontext.Value(value).Kind() == '[' {
		var elements []jsontext.Value
		err = json.Unmarshal(value, &elements)
		for i := 0; i < len(elements) && err == nil; i++ {
			elements[i], err = overwrite(elements[i], below[fmt.Sprint(i)], replacement)
		}
		if err != nil {
			return nil, err
		}
		return json.Marshal(elements)
	}
	if jsontext.Value(value).Kind() != '{' {
		return replacement, nil // nothing is known of it but that a part is unknown
	}
	var members map[string]jsontext.Value
	if err := json.Unmarshal(value, &members); err != nil {
		return nil, err
	}
	for name, paths := range below {
		members[name], err = overwrite(members[name], paths, replacement)
		if err != nil {
			return nil, err
		}
	}
	return json.Marshal(members, json.Deterministic(true))
}

func (r *reader) completePlan() error {
	if r.plan.errored {
		return errors.New("planning ended in an error, so this plan silently lacks resources; fix the error and plan again")
	}
	for _, address := range slices.Sorted(maps.Keys(r.plan.covered)) {
		if !r.plan.covered[address] {
			r.doc.Uncovered = append(r.doc.Uncovered, address)
		}
	}
	if n := len(r.doc.Uncovered); n > 0 {
		r.warn("the plan is targeted, refresh-only or deferred, and does not cover %d of the managed resources", n)
	}
	r.resolveAliases()
	r.readExpressions()
	return nil
}

// configuration is as much of a plan's configuration as tells which provider block each resource uses, and what it refers to.
type configuration struct {
	Providers map[string]struct {
		Name     string    `json:"name"`
		FullName string    `json:"full_name"`
		Alias    string    `json:"alias"`
		Settings *struct{} `json:"expressions"`
	} `json:"provider_config"`
	Root configuredModule `json:"root_module"`
}

type configuredModule struct {
	Resources []configuredResource      `json:"resources"`
	Calls     map[string]configuredCall `json:"module_calls"`
	Outputs   map[string]struct {
		Expression jsontext.Value `json:"expression"`
	} `json:"outputs"`
}

type configuredResource struct {
	Address     string                    `json:"address"`
	ProviderKey string                    `json:"provider_config_key"`
	Expressions map[string]jsontext.Value `json:"expressions"`
}

type configuredCall struct {
	Module      configuredModule          `json:"module"`
	Expressions map[string]jsontext.Value `json:"expressions"`
}

func (c *configuration) collectAliases(aliases map[string]string, prefix string, module configuredModule) {
	for _, resource := range module.Resources {
		aliases[prefix+resource.Address] = c.Providers[resource.ProviderKey].Alias
	}
	for name, call := range module.Calls {
		c.collectAliases(aliases, prefix+"module."+name+".", call.Module)
	}
}

// aliasesOf lists the distinct aliases of a provider, with "" for its default block.
// Merely requiring a provider lists a default block, so one without settings does not count.
func (c *configuration) aliasesOf(provider string) []string {
	var aliases []string
	for _, block := range c.Providers {
		implied := block.Alias == "" && block.Settings == nil
		if !implied && parseProvider(block.FullName, block.Name).Provider == provider && !slices.Contains(aliases, block.Alias) {
			aliases = append(aliases, block.Alias)
		}
	}
	return aliases
}

func (r *reader) resolveAliases() {
	config, aliases := r.plan.configuration, map[string]string{}
	config.collectAliases(aliases, "", config.Root)
	for i := range r.doc.Resources {
		resource := &r.doc.Resources[i]
		if alias, ok := aliases[withoutKeys(resource.Address)]; ok {
			resource.Alias = alias
		}
	}

	// A deleted block took its choice of provider with it. Guessing would blame the wrong device.
	var placed []model.Resource
	for _, resource := range r.doc.Before {
		if alias, ok := aliases[withoutKeys(resource.Address)]; ok {
			resource.Alias = alias
		} else if candidates := config.aliasesOf(resource.Provider); len(candidates) == 1 {
			resource.Alias = candidates[0]
		} else if len(candidates) > 1 && resource.Device == "" {
			r.doc.Uncovered = append(r.doc.Uncovered, resource.Address)
			continue
		}
		placed = append(placed, resource)
	}
	if n := len(r.doc.Before) - len(placed); n > 0 {
		r.warn("the plan does not say which provider alias held %d of the resources that it deletes, so they are not covered", n)
	}
	r.doc.Before = placed
}
