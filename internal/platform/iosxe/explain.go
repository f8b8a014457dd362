package iosxe

import (
	"strings"

	"github.com/netdrift/netdrift/internal/platform"
	"github.com/netdrift/netdrift/internal/platform/iosxe/catalog"
	"github.com/netdrift/netdrift/model"
)

// Types implements platform.Platform.
func (*Platform) Types() []string {
	return append([]string{"iosxe_restconf", "iosxe_yang", bulkEthernets}, catalog.Types()...)
}

// Mappings implements platform.Platform.
func (p *Platform) Mappings(resourceType, release string) []platform.Mapping {
	if isGeneric(resourceType) {
		return []platform.Mapping{
			{Attribute: "path", Path: "{path}", Note: "the root"},
			{Attribute: "attributes", Path: "{path}/{name}", Note: `"" is a flag`},
			{Attribute: "lists", Path: "{path}/{name}", Note: "the whole list, keyed as in the YANG model"},
		}
	}
	if resourceType == cliResource {
		return []platform.Mapping{{Attribute: "cli", Path: "/cli", Note: "as a snippet, on a target with ssh or backup"}}
	}
	if isAction(resourceType) {
		return []platform.Mapping{{Attribute: "*", Note: "an action, with nothing to compare"}}
	}
	if resourceType == bulkEthernets {
		m := bulkItem()
		return explain(nil, m.Attributes, m.attributes(), m.Root, p.sampleRoot(m))
	}
	t := lookUpType(resourceType)
	if t == nil {
		return nil
	}
	candidates := t.candidates(release)
	m := candidates[len(candidates)-1]
	return explain(nil, m.Attributes, m.attributes(), m.Root, p.sampleRoot(m))
}

// sampleRoot returns the schema of a mapping's root, on an Ethernet port where an attribute chooses the interface type.
func (p *Platform) sampleRoot(m *mapping) *model.Schema {
	s := p.schema
	for _, element := range m.root {
		name := element.Name
		if strings.HasPrefix(name, "{") {
			name = "GigabitEthernet"
		}
		if s != nil {
			s = s.Child(name)
		}
	}
	return s
}

func explain(to []platform.Mapping, inOrder []catalog.Attribute, all attributes, base string, parent *model.Schema) []platform.Mapping {
	for _, listed := range inOrder {
		a := all[listed.Name]
		s, path := a.schemaOf(parent), base+"/"+a.Path
		mapping := platform.Mapping{Attribute: a.address, Path: path}
		switch {
		case a.Flags.Has(catalog.Key):
			mapping.Path, mapping.Note = base, "key"
		case a.Name == disabledVLANs:
			to = append(to, platform.Mapping{Attribute: a.address, Path: base + "/vlan[id={id}]", Note: "must be absent"})
			continue
		case strings.HasPrefix(a.Name, trunkVLANs+"_") && a.Flags.Has(catalog.Unreadable):
			to = append(to, platform.Mapping{Attribute: a.address, Path: path, Note: "compared by the list that results"})
			continue
		case s != nil && s.IsKey() && s.Secret:
			mapping.Path, mapping.Note = base, "key; secret, compared by its hash"
		case s != nil && s.IsKey():
			mapping.Path, mapping.Note = base, "key"
		case s != nil && s.Secret && s.ReadSecret != nil:
			mapping.Note = "secret, compared and never shown"
		case s != nil && s.Encoding:
			mapping.Path, mapping.Note = "", "the encoding of a secret, which the device chooses"
		case s != nil && s.Secret:
			mapping.Path, mapping.Note = "", "secret"
		case a.Flags.Has(catalog.Unreadable):
			to = append(to, platform.Mapping{Attribute: a.address, Note: "write-only"})
			continue
		case s != nil:
			mapping.Note = note(a, s)
			for _, key := range s.Keys {
				path += "[" + key + "={" + a.nested.holding(key) + "}]"
			}
			mapping.Path = path
		}
		to = explain(append(to, mapping), a.Attributes, a.nested, path, s)
	}
	return to
}

func note(a *attribute, s *model.Schema) string {
	switch {
	case s.Ordered && !a.Flags.Has(catalog.Unordered):
		return "the whole list, in order"
	case isList(s):
		return "the whole list"
	case s.Shape != model.Leaf:
		return "flag: true is present, false is absent"
	case s.HasDefault:
		return "default " + s.Default
	}
	return ""
}

// Describe implements platform.Platform.
func (*Platform) Describe(finding model.Finding, _ model.Node) platform.Description {
	var description platform.Description
	for _, step := range finding.Path {
		if keys := step.Keys(); len(keys) == 1 && placeOf(step.Schema).isAny(interfaces) {
			description.Context = map[string]string{"interface": step.Schema.Name + keys[0]}
		}
	}
	switch s := finding.Path.Last().Schema; {
	case s == nil:
	case finding.Path.Masked():
		description.Hint = "A key in this path is a secret, so it is shown as a hash."
	case finding.Kind == model.Changed && s.IsSecretLeaf():
		description.Hint = "The device has another secret than the declared one."
	case finding.Kind == model.Changed && s.Shape == model.List:
		description.Hint = "A refresh has emptied an entry in the state, since the device had lost it. Only the number of entries could be compared."
	case s.Adopted():
		description.Hint = "This node is in none of the YANG models that netdrift has, so it was compared as text."
	case finding.Kind == model.Stale && s.Shape == model.LeafList:
		description.Hint = "A write merges into this list, so an earlier entry stays until it is deleted by name."
	}
	return description
}

var interfaces = []string{"native/interface/*", "native/interface/Port-channel-subinterface/*"}
