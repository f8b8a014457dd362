package iosxe

import (
	"slices"
	"strings"

	"github.com/netdrift/netdrift/internal/platform"
	"github.com/netdrift/netdrift/internal/platform/iosxe/catalog"
	"github.com/netdrift/netdrift/internal/text/jsondoc"
	"github.com/netdrift/netdrift/model"
)

// Redact implements platform.Platform. What netdrift cannot place might be a secret, so that goes too.
// It also settles the provider release, after which the null attributes, most of a resource, have served their purpose.
func (p *Platform) Redact(resource model.Resource) model.Resource {
	values, err := jsondoc.Parse(resource.Attributes)
	if err != nil {
		resource.Attributes = []byte("null")
		return resource
	}
	switch t := lookUpType(resource.Type); {
	case t != nil:
		m := t.infer(resource.Release, values)
		resource.Release = m.release()
		p.redactAttributes(p.sampleRoot(m), m.attributes(), values)
	case isGeneric(resource.Type):
		p.redactGeneric(values)
	default:
		p.redactAttributes(nil, nil, values)
	}
	for _, path := range resource.Sensitive {
		if p.concealAllButMasks(values.At(path...)) {
			values.Get("id").Conceal() // it repeats the keys
		}
	}
	resource.Attributes = values.JSON()
	return resource
}

func (p *Platform) redactAttributes(parent *model.Schema, all attributes, values *jsondoc.Value) {
	values.Items = slices.DeleteFunc(values.Items, func(v jsondoc.Value) bool { return v.Kind == jsondoc.Null })
	for value := range values.All() {
		a := all[value.Name]
		if a == nil {
			if value.Name != "device" && (all == nil || value.Name != "id" && value.Name != "delete_mode") {
				value.Conceal()
			}
			continue
		}
		switch s := a.schemaOf(parent); {
		case a.nested != nil:
			for entry := range value.All() {
				if a.Name == "environment_variables" {
					redactVariable(eemVariables+entry.Get("name").String()+"/value", entry.Get("value"))
				}
				p.redactAttributes(s, a.nested, entry)
			}
		case s != nil:
			p.redactValue(s, value)
		case a.Flags.Has(catalog.Secret):
			value.Conceal()
		}
	}
}

func (p *Platform) redactValue(s *model.Schema, value *jsondoc.Value) {
	switch {
	case !s.Secret && value.IsScalar():
		value.Text = s.Scrubbed(value.Text)
	case s.Secret && !s.IsKey() && s.Shape != model.LeafList:
		value.Conceal()
	case value.IsScalar():
		value.Kind, value.Text = jsondoc.String, s.Mask(value.Text)
	default:
		for item := range value.All() {
			p.redactValue(s, item)
		}
	}
}

func (p *Platform) concealAllButMasks(value *jsondoc.Value) (changed bool) {
	if value.IsScalar() {
		return p.schema.Mask(value.Text) != value.Text && value.Conceal()
	}
	for item := range value.All() {
		changed = p.concealAllButMasks(item) || changed
	}
	return changed
}

func (p *Platform) redactGeneric(values *jsondoc.Value) {
	values.Delete("id") // the path again
	for leaf := range values.Get("attributes").All() {
		redactVariable(values.Get("path").String()+"/"+leaf.Name, leaf)
	}
	var root *model.Schema
	if path := values.Get("path"); path.IsScalar() {
		root = p.redactLocation(p.schema, &path.Text, model.Presence)
	}
	p.redactLeaves(root, values.Get("attributes"))
	for list := range values.Get("lists").All() {
		var s *model.Schema
		if name := list.Get("name"); name.IsScalar() {
			s = p.redactLocation(root, &name.Text, model.List)
		}
		for item := range list.Get("items").All() {
			redactVariable(list.Get("name").String()+genericKey(item, "name").String()+"/value", genericKey(item, "value"))
			p.redactLeaves(s, item)
		}
		if s == nil {
			list.Get("values").Conceal()
		} else {
			p.redactValue(s, list.Get("values"))
		}
	}
}

func (p *Platform) redactLeaves(parent *model.Schema, leaves *jsondoc.Value) {
	for leaf := range leaves.All() {
		if s := p.redactLocation(parent, &leaf.Name, model.Leaf); s == nil {
			leaf.Conceal()
		} else {
			p.redactValue(s, leaf)
		}
	}
}

// redactLocation masks the secret keys in a generic resource's path, and returns the node that it leads to.
// If it leads nowhere, any key might be a secret, so it keeps only the names.
func (p *Platform) redactLocation(parent *model.Schema, text *string, shape model.Shape) *model.Schema {
	if parent != nil {
		if path, err := p.locate(parent, *text, shape); err == nil {
			if path.Masked() || platform.Hides(path.Exact()) {
				*text = wirePath(path)
			}
			return path.Last().Schema
		}
	}
	locations, _ := splitLocations(*text) // what cannot be read is left empty
	names := make([]string, len(locations))
	for i, l := range locations {
		if names[i] = l.name; l.hasKeys() {
			names[i] += "[...=...]"
		}
	}
	*text = strings.Join(names, "/")
	return nil
}
