package intent

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/netdrift/netdrift/model"
)

func (r *reader) checkState() error {
	switch {
	case !r.seen["version"]:
		return errors.New(`the state has no "version" that is a number`)
	case r.version > 4:
		return fmt.Errorf("state version %v is newer than this program reads (3 and 4); upgrade it, or pass the output of `show -json`", r.version)
	case r.version != 3 && r.version != 4:
		return fmt.Errorf("state version %v is older than this program reads (3 and 4); pass the output of `state pull` from a newer Terraform", r.version)
	case r.version == 4 && !r.seen["resources"]:
		return errors.New(`the state has no "resources" list`)
	case r.version == 3 && !r.seen["modules"]:
		return errors.New(`the state has no "modules" list`)
	case r.doc.Serial == 0 && r.doc.Lineage == "" && len(r.doc.Resources) == 0 && len(r.doc.Ignored.Providers) == 0:
		return fmt.Errorf("%w: this is the placeholder that `state pull` prints when the backend has no state; check the backend and the workspace", ErrAbsent)
	}
	return nil
}

type instanceV4 struct {
	Deposed    string            `json:"deposed"`
	Provider   string            `json:"provider"` // set here when the provider has for_each
	Key        jsontext.Value    `json:"index_key"`
	Status     string            `json:"status"`
	Attributes jsontext.Value    `json:"attributes"`
	Flat       map[string]string `json:"attributes_flat"`
	Sensitive  [][]pathStep      `json:"sensitive_attributes"`
}

// pathStep holds an attribute's name, or an index as {"value": …, "type": …}.
type pathStep struct {
	Value jsontext.Value `json:"value"`
}

func (r *reader) resourceV4() error {
	var module, mode, typeName, name, provider string
	var instances []instanceV4
	err := r.members(func(member string) error {
		switch member {
		case "module":
			return r.decode(&module)
		case "mode":
			return r.decode(&mode)
		case "type":
			return r.decode(&typeName)
		case "name":
			return r.decode(&name)
		case "provider":
			return r.decode(&provider)
		case "instances":
			// Terraform writes the mode and the provider first, so what is not wanted need never be held.
			owner := parseProvider(provider, typeName).Provider
			if mode == "data" && !r.wantsData(mode, owner) || mode != "" && provider != "" && !r.wants(owner) {
				return r.elements(func() error { return r.countInstance(mode, owner) })
			}
			return r.elements(func() error {
				instances = append(instances, instanceV4{})
				return r.decode(&instances[len(instances)-1])
			})
		}
		return r.SkipValue()
	})
	if err != nil {
		return err
	}
	if mode == "" || typeName == "" || name == "" {
		return fmt.Errorf("byte %d: a resource lacks its mode, type or name", r.InputOffset())
	}
	for _, instance := range instances {
		resource := parseProvider(cmp.Or(instance.Provider, provider), typeName)
		isData := r.wantsData(mode, resource.Provider)
		if !r.admit(mode, resource.Provider, instance.Deposed != "") && !isData {
			continue
		}
		resource.Address = address(module, typeName, name, instance.Key)
		resource.Tainted = instance.Status == "tainted"
		for _, steps := range instance.Sensitive {
			if path := sensitivePath(steps); len(path) > 0 {
				resource.Sensitive = append(resource.Sensitive, path)
			}
		}
		if instance.Flat != nil {
			instance.Attributes = unflatten(instance.Flat)
		}
		if isData {
			resource.Address = address(module, "data."+typeName, name, instance.Key)
			r.keepData(resource, instance.Attributes)
		} else if err := r.keep(resource, instance.Attributes); err != nil {
			return err
		}
	}
	return nil
}

func (r *reader) countInstance(mode, provider string) error {
	var instance struct {
		Deposed string `json:"deposed"`
	}
	err := r.decode(&instance)
	r.admit(mode, provider, instance.Deposed != "")
	return err
}

func (r *reader) keep(resource model.Resource, attributes jsontext.Value) error {
	if err := setAttributes(&resource, attributes); err != nil {
		return err
	}
	r.doc.Resources = append(r.doc.Resources, resource)
	return nil
}

func sensitivePath(steps []pathStep) []string {
	var path []string
	for _, step := range steps {
		if step.Value.Kind() == '{' {
			var index pathStep
			_ = json.Unmarshal(step.Value, &index) // no value ends the path, which only hides more
			step = index
		}
		if kind := step.Value.Kind(); kind != '"' && kind != '0' {
			break // a set's element has no index, so the whole set is sensitive
		}
		path = append(path, scalarText(step.Value))
	}
	return path
}

type resourceV3 struct {
	Provider string     `json:"provider"`
	Deposed  []struct{} `json:"deposed"`
	Primary  *struct {
		ID         string            `json:"id"`
		Attributes map[string]string `json:"attributes"`
		Tainted    bool              `json:"tainted"`
	} `json:"primary"`
}

func (r *reader) moduleV3() error {
	var path []string
	first := len(r.doc.Resources)
	err := r.members(func(member string) error {
		switch member {
		case "path":
			return r.decode(&path)
		case "resources":
			return r.members(r.resourceV3)
		}
		return r.SkipValue()
	})
	if len(path) > 1 { // the first is "root"
		prefix := "module." + strings.Join(path[1:], ".module.") + "."
		for i := first; i < len(r.doc.Resources); i++ {
			r.doc.Resources[i].Address = prefix + r.doc.Resources[i].Address
		}
	}
	return err
}

// resourceV3 reads the resource under a key of the form [data.]TYPE.NAME[.INDEX].
func (r *reader) resourceV3(key string) error {
	var stored resourceV3
	if err := r.decode(&stored); err != nil {
		return err
	}
	r.doc.Ignored.Deposed += len(stored.Deposed)
	mode := "managed"
	if strings.HasPrefix(key, "data.") {
		mode = "data"
	}
	typeName, rest, _ := strings.Cut(key, ".")
	name, index, _ := strings.Cut(rest, ".")
	resource := parseProvider(stored.Provider, typeName)
	if stored.Primary == nil || !r.admit(mode, resource.Provider, false) {
		return nil
	}
	resource.Address = address("", typeName, name, jsontext.Value(index))
	resource.Tainted = stored.Primary.Tainted
	flat := stored.Primary.Attributes
	if flat == nil {
		flat = map[string]string{}
	}
	flat["id"] = cmp.Or(flat["id"], stored.Primary.ID)
	return r.keep(resource, unflatten(flat))
}
