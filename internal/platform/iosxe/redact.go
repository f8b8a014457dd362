package iosxe

import (
	"slices"
	"strings"

	"github.com/netdrift/netdrift/internal/platform"
	"github.com/netdrift/netdrift/internal/platform/iosxe/catalog"
	"github.com/netdrift/netdrift/internal/text/jsondoc"
	"github.com/netdrift/netdrift/model"
)

// Redact implements platform.Platform. What netdrift cannot place might be a secret, so that is removed.
// It also settles the provider release, after which the null attributes, most of a resource, have served their purpose.
func (p *Platform) Redact(resource model.Resource) model.Resource {
	t := lookUpType(resource.Type)
	m, values, err := t.parse(resource)
	if err != nil {
		resource.Attributes = []byte("null")
		return resource
	}
	switch {
	case t != nil:
		resource.Release = m.release()
		p.redactAttributes(p.sampleRoot(m), m.attributes(), values)
		if m.hasSensitiveKey(resource.Sensitive) {
			values.Get("id").Conceal() // it repeats the keys
		}
	case resource.Type == cliResource:
		p.redactCLIResource(values)
	case resource.Type == bulkEthernets:
		p.redactBulk(values)
	case isGeneric(resource.Type):
		p.redactGeneric(values)
	default:
		p.redactAttributes(nil, nil, values)
	}
	resource.Attributes = values.JSON()
	return resource
}

func (m *mapping) hasSensitiveKey(sensitive [][]string) bool {
	return slices.ContainsFunc(sensitive, func(path []string) bool {
		return len(path) == 1 && m.attributes()[path[0]] != nil && m.attributes()[path[0]].Flags.Has(catalog.Key)
	})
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
		case s.IsSecretLeaf() && values.Get(value.Name+writeOnlyVersion) != nil:
			value.Conceal() // the provider sends the write-only attribute in its place
		case s != nil:
			p.redactValue(s, value, func(name string) *jsondoc.Value { return values.Get(all.holding(a.beside(name))) })
		case a.Flags.Has(catalog.Secret):
			value.Conceal()
		}
	}
}

// redactValue seals or masks a value that goes to s. sibling gives what the resource has for another leaf beside s.
func (p *Platform) redactValue(s *model.Schema, value *jsondoc.Value, sibling func(name string) *jsondoc.Value) {
	isLeaf := s.IsSecretLeaf() && !s.IsKey()
	switch {
	case !s.Secret && value.IsScalar():
		value.Text = s.Scrubbed(value.Text)
	case s.Encoding && isDigits(value.Text):
	case s.Encoding, isLeaf && (s.ReadSecret == nil || !value.IsScalar() || sibling == nil):
		value.Conceal()
	case isLeaf:
		value.Kind, value.Text = jsondoc.String, s.SealDeclared(value.Text, encodingBeside(s, sibling))
	case value.IsScalar():
		value.Kind, value.Text = jsondoc.String, s.Mask(value.Text)
	default:
		for item := range value.All() {
			p.redactValue(s, item, sibling)
		}
	}
}

func encodingBeside(secret *model.Schema, sibling func(name string) *jsondoc.Value) string {
	if encoding := encodingOf(secret); encoding != nil {
		return sibling(encoding.Name).String()
	}
	return ""
}

func (p *Platform) redactGeneric(values *jsondoc.Value) {
	values.Delete("id") // the path again
	for leaf := range values.Get("attributes").All() {
		redactVariable(values.Get("path").String()+"/"+leaf.Name, leaf)
	}
	var root *model.Schema
	if path := values.Get("path"); path.IsScalar() {
		located, _ := p.genericRoot(values) // redactLocation deals with a path that leads nowhere
		root = redactLocation(located, &path.Text)
	}
	p.redactLeaves(root, values.Get("attributes"))
	for list := range values.Get("lists").All() {
		var s *model.Schema
		if name := list.Get("name"); name.IsScalar() {
			s = redactLocation(p.locateBelow(root, name.Text, model.List, listKeys(list)), &name.Text)
		}
		for item := range list.Get("items").All() {
			redactVariable(list.Get("name").String()+genericKey(item, "name").String()+"/value", genericKey(item, "value"))
			p.redactLeaves(s, item)
		}
		if s == nil {
			list.Get("values").Conceal()
		} else {
			p.redactValue(s, list.Get("values"), nil)
		}
	}
}

func (p *Platform) redactLeaves(parent *model.Schema, leaves *jsondoc.Value) {
	for leaf := range leaves.All() {
		if s := redactLocation(p.locateBelow(parent, leaf.Name, model.Leaf, nil), &leaf.Name); s == nil {
			leaf.Conceal()
		} else {
			p.redactValue(s, leaf, func(name string) *jsondoc.Value { return genericSibling(leaves, leaf.Name, name) })
		}
	}
}

// genericSibling returns the attribute for the leaf of that name beside another, or nil.
func genericSibling(leaves *jsondoc.Value, path, name string) *jsondoc.Value {
	parent := path[:strings.LastIndexByte(path, '/')+1]
	for leaf := range leaves.All() {
		rest, isBeside := strings.CutPrefix(leaf.Name, parent)
		if _, local := splitName(rest); isBeside && local == name {
			return leaf
		}
	}
	return nil
}

// locateBelow is locate with no path in place of an error. parent may be nil.
func (p *Platform) locateBelow(parent *model.Schema, text string, shape model.Shape, keys []string) model.Path {
	if parent == nil {
		return nil
	}
	path, _ := p.locate(parent, text, shape, keys)
	return path
}

// removedKey stands for the name and the value of a key that redactLocation has removed.
const removedKey = "..."

// redactLocation masks the secret keys in the text of a generic resource's path, and returns the node that it leads to.
// If it leads nowhere, any key might be a secret, so it keeps only the names.
func redactLocation(path model.Path, text *string) *model.Schema {
	if len(path) > 0 {
		if path.Masked() || platform.Hides(path.Exact()) {
			*text = wirePath(path)
		}
		return path.Last().Schema
	}
	locations, _ := splitLocations(*text) // what cannot be read is left empty
	names := make([]string, len(locations))
	for i, l := range locations {
		names[i] = l.name
		if l.hasKeys() {
			names[i] += "[" + removedKey + "=" + removedKey + "]"
		}
	}
	*text = strings.Join(names, "/")
	return nil
}
