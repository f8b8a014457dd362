package intent

import (
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/netdrift/netdrift/model"
)

// Planned is what a plan knows of an instance besides its wanted values. It ties the plan to a state.
type Planned struct {
	// Saved holds the attributes in the state from which the plan was made, and Refreshed those after the plan's refresh.
	// Each is nil if the instance did not exist then.
	Saved, Refreshed jsontext.Value

	Previous string   // its address in that state, if it moves
	Writes   bool     // the apply creates, updates, replaces or deletes it
	Written  []string // the attributes that its block sets; nil if the plan does not hold the block
	Drifted  bool     // the refresh changed it
}

func (r *reader) planned(address string) *Planned {
	if r.doc.Planned == nil {
		r.doc.Planned = map[string]*Planned{}
	}
	if r.doc.Planned[address] == nil {
		r.doc.Planned[address] = &Planned{}
	}
	return r.doc.Planned[address]
}

// objectOrNil returns a compact form of an object, and nil for anything else.
func objectOrNil(value jsontext.Value) jsontext.Value {
	value = value.Clone() // Compact works in place, and the caller uses its own again.
	if value.Kind() != '{' || value.Compact() != nil {
		return nil
	}
	return value
}

func (r *reader) noteChange(listed *listedChange, writes bool) {
	planned := r.planned(listed.Address)
	planned.Previous, planned.Writes = listed.Previous, writes
	planned.Refreshed = objectOrNil(listed.Change.Before)
	if !planned.Drifted {
		planned.Saved = planned.Refreshed
	}
}

// resourceDrift reads what the plan's refresh changed in one instance.
func (r *reader) resourceDrift() error {
	var listed listedChange
	if err := r.decode(&listed); err != nil {
		return err
	}
	if listed.Mode != "managed" || listed.Deposed != "" || !r.wants(listed.resource().Provider) {
		return nil
	}
	planned := r.planned(listed.Address)
	planned.Saved, planned.Refreshed = objectOrNil(listed.Change.Before), objectOrNil(listed.Change.After)
	planned.Previous, planned.Drifted = listed.Previous, true
	return nil
}

// readExpressions notes which attributes each block sets, and which instances its unknown ones refer to.
func (r *reader) readExpressions() {
	for i := range r.doc.Resources {
		resource := &r.doc.Resources[i]
		calls, own := SplitAddress(resource.Address)
		block := r.plan.configuration.module(calls).resource(own.Name)
		if block == nil {
			continue
		}
		r.planned(resource.Address).Written = append([]string{}, slices.Sorted(maps.Keys(block.Expressions))...)
		if !strings.Contains(string(resource.Attributes), string(appendString(nil, model.Unknown))) {
			continue
		}
		for attribute, expression := range block.Expressions {
			if referent := r.plan.configuration.referent(calls, own.Key, expression, 0); referent != "" {
				if resource.References == nil {
					resource.References = map[string]model.Reference{}
				}
				resource.References[attribute] = model.Reference{Address: referent}
			}
		}
	}
}

func (c *configuration) module(calls []Step) *configuredModule {
	module := &c.Root
	for _, step := range calls {
		call := module.Calls[step.Name]
		module = &call.Module
	}
	return module
}

func (m *configuredModule) resource(address string) *configuredResource {
	at := slices.IndexFunc(m.Resources, func(resource configuredResource) bool { return resource.Address == address })
	if at < 0 {
		return nil
	}
	return &m.Resources[at]
}

// maxReferenceHops bounds the variables and outputs through which one reference is followed.
const maxReferenceHops = 32

// referent returns the address of the one instance whose id an expression refers to, or "".
// The expression stands in the module at calls, in a block whose instance has the given key.
func (c *configuration) referent(calls []Step, key string, expression jsontext.Value, hops int) string {
	reference, byOwnKey := onlyReference(expression)
	parts := splitSteps(reference)
	if len(parts) < 2 || hops > maxReferenceHops {
		return ""
	}
	if byOwnKey {
		parts[1].Key = key
	}
	switch {
	case parts[0].Name == "var" && len(parts) == 2 && parts[1].Key == "" && len(calls) > 0:
		caller, call := calls[:len(calls)-1], calls[len(calls)-1]
		return c.referent(caller, call.Key, c.module(caller).Calls[call.Name].Expressions[parts[1].Name], hops+1)
	case parts[0].Name == "module" && len(parts) == 3:
		inner := append(slices.Clip(calls), parts[1])
		return c.referent(inner, "", c.module(inner).Outputs[parts[2].Name].Expression, hops+1)
	case byOwnKey && len(parts) == 2, len(parts) == 3 && parts[2].Name == "id":
		return ModulePrefix(calls) + parts[0].Name + "." + parts[1].Name + parts[1].Key
	}
	return ""
}

// onlyReference returns the reference of an expression that has just one, apart from each.key or count.index.
// A plan lists a reference in full, and then each of its shorter forms.
func onlyReference(expression jsontext.Value) (reference string, byOwnKey bool) {
	var listed struct {
		References []string `json:"references"`
	}
	if json.Unmarshal(expression, &listed) != nil {
		return "", false // Nested blocks are listed in another form, and locate nothing.
	}
	for _, next := range listed.References {
		switch {
		case next == "each.key" || next == "count.index":
			byOwnKey = true
		case reference == "":
			reference = next
		case !strings.HasPrefix(reference, next+".") && !strings.HasPrefix(reference, next+"["):
			return "", false
		}
	}
	return reference, byOwnKey
}
