package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/netdrift/netdrift/internal/platform/iosxe/catalog"
)

// definition is one of the provider's definition files.
type definition struct {
	Name                    string
	Path                    string
	NoDelete                bool `yaml:"no_delete"`
	DefaultDeleteAttributes bool `yaml:"default_delete_attributes"`
	Attributes              []attributeDefinition
}

type attributeDefinition struct {
	YangName     string `yaml:"yang_name"`
	YangScope    string `yaml:"yang_scope"`
	XPath        string `yaml:"xpath"`
	TFName       string `yaml:"tf_name"`
	Type         string
	TypeYangBool string   `yaml:"type_yang_bool"`
	EnumValues   []string `yaml:"enum_values"`
	ID           bool
	Reference    bool
	Sensitive    bool
	WriteOnly    bool `yaml:"write_only"`
	NoDelete     bool `yaml:"no_delete"`
	Attributes   []attributeDefinition
}

// mapping is a definition resolved against the schema.
type mapping struct {
	catalog.Mapping
	resourceType, release string
}

var (
	pathElement  = regexp.MustCompile(`^(?:([\w-]+):)?([\w%-]+)(?:=(.*)|(\[.*\]))?$`)
	keyValues    = regexp.MustCompile(`\[[^=]+=([^\]]*)\]`)
	modulePrefix = regexp.MustCompile(`[\w-]+:`)
)

// namesFromXPath is the first release that derives an attribute's name from its data path.
var namesFromXPath = version("0.7.0")

func loadMappings(dir string, top *node) ([]*mapping, error) {
	files, err := filepath.Glob(filepath.Join(dir, "*.yaml"))
	if err != nil {
		return nil, err
	}
	var mappings []*mapping
	for _, file := range files {
		source, err := os.ReadFile(file)
		if err != nil {
			return nil, err
		}
		var d definition
		if err := yaml.Unmarshal(source, &d); err != nil {
			return nil, fmt.Errorf("%s: %w", file, err)
		}
		m := &mapping{resourceType: "iosxe_" + strings.ReplaceAll(strings.ToLower(d.Name), " ", "_"), release: filepath.Base(dir)}
		if err := m.resolve(d, top); err != nil {
			return nil, fmt.Errorf("%s: %w", file, err)
		}
		mappings = append(mappings, m)
	}
	return mappings, nil
}

// resolve fills the root's placeholders with the leading attributes, and maps the others.
func (m *mapping) resolve(d definition, top *node) error {
	m.Flags = flagIf(d.NoDelete || d.DefaultDeleteAttributes, catalog.Kept)
	rest := slices.Clone(d.Attributes)
	fill := func(list, key string) (attributeDefinition, error) {
		i := slices.IndexFunc(rest, func(a attributeDefinition) bool {
			return a.ID || a.Reference || a.dataPath() == key && (a.YangScope == "" || a.YangScope == list)
		})
		if i < 0 {
			return attributeDefinition{}, fmt.Errorf("no attribute fills the key %s of %s", key, list)
		}
		a := rest[i]
		rest = slices.Delete(rest, i, i+1)
		m.Attributes = append(m.Attributes, catalog.Attribute{Name: m.attributeName(a), Flags: catalog.Key})
		return a, nil
	}

	roots := []*node{top} // several, where an attribute chooses the interface type
	for element := range strings.SplitSeq(strings.Trim(d.Path, "/"), "/") {
		parts := pathElement.FindStringSubmatch(element)
		if parts == nil {
			return fmt.Errorf("cannot read %q in the path", element)
		}
		label, names := "", []string{parts[2]}
		if parts[2] == "%s" {
			a, err := fill("interface", "type")
			if err != nil {
				return err
			}
			label, names = "{"+m.attributeName(a)+"}", a.EnumValues
		}
		roots = descend(roots, parts[1], names)
		if len(roots) == 0 {
			return fmt.Errorf("no model has %s of the path %s", element, d.Path)
		}
		list := roots[0]
		m.Root += "/" + cmp.Or(label, list.label())
		values := strings.FieldsFunc(parts[3]+keyValues.ReplaceAllString(parts[4], "$1,"), func(r rune) bool { return r == ',' })
		if len(values) != len(list.keys) {
			return fmt.Errorf("%s has the keys %v, unlike %s", list.name, list.keys, element)
		}
		for i, value := range values {
			if strings.HasPrefix(value, "%") {
				a, err := fill(list.name, list.keys[i])
				if err != nil {
					return err
				}
				value = "{" + m.attributeName(a) + "}"
			}
			m.Root += "[" + list.keys[i] + "=" + value + "]"
		}
	}
	m.Attributes = append(m.Attributes, m.attributes(rest, roots)...)
	return nil
}

// descend returns what the names lead to from each parent. A name may have several elements.
func descend(parents []*node, module string, names []string) []*node {
	var found []*node
	for _, parent := range parents {
		for _, name := range names {
			n := parent
			for element := range strings.SplitSeq(name, "/") {
				if n != nil {
					n = n.child(cmp.Or(module, n.module), element)
				}
			}
			if n != nil {
				found = append(found, n)
			}
		}
	}
	return found
}

// attributes maps definitions below parents, and marks the schema's secrets on the way.
func (m *mapping) attributes(definitions []attributeDefinition, parents []*node) []catalog.Attribute {
	var all []catalog.Attribute
	for _, a := range definitions {
		nodes, labels := parents, []string(nil)
		elements := strings.FieldsFunc(a.dataPath(), func(r rune) bool { return r == '/' })
		for i, element := range elements {
			module, name := splitName(element)
			next := descend(nodes, module, []string{name})
			if len(next) == 0 {
				next = a.graft(nodes, module, name, i == len(elements)-1)
			}
			nodes, labels = next, append(labels, next[0].label())
		}
		for _, n := range nodes {
			n.secret = n.secret || a.Sensitive
			n.unreadable = n.unreadable || a.WriteOnly
		}
		mapped := catalog.Attribute{Name: m.attributeName(a), Flags: a.flags(), Path: strings.Join(labels, "/")}
		if mapped.Path == "" {
			nodes = []*node{{}} // written by hand in the provider: its attributes are in no schema
		}
		if a.isList() {
			mapped.Attributes = m.attributes(a.Attributes, nodes)
		}
		all = append(all, mapped)
	}
	return all
}

// graft adds a node that the provider writes although no model at hand has it.
func (a attributeDefinition) graft(parents []*node, module, name string, last bool) []*node {
	var grafted []*node
	for _, parent := range parents {
		n := &node{keyword: "container", name: name, module: cmp.Or(module, parent.module)}
		switch {
		case !last:
		case a.isList():
			n.keyword = "list"
			for _, nested := range a.Attributes {
				if nested.ID {
					n.keys = append(n.keys, nested.dataPath())
				}
			}
		case a.TypeYangBool == "presence":
			n.presence = true
		case strings.HasSuffix(a.Type, "List"), strings.HasSuffix(a.Type, "Set"):
			n.keyword, n.leafType = "leaf-list", &leafType{members: []string{"string"}}
		default:
			member := map[string]string{"Int64": "uint32", "Bool": "empty"}[a.Type]
			n.keyword, n.leafType = "leaf", &leafType{members: []string{cmp.Or(a.TypeYangBool, member, "string")}}
		}
		parent.children = append(parent.children, n)
		grafted = append(grafted, n)
	}
	return grafted
}

func (a attributeDefinition) dataPath() string { return cmp.Or(a.XPath, a.YangName) }

func (a attributeDefinition) isList() bool { return a.Type == "List" || a.Type == "Set" }

func (a attributeDefinition) flags() catalog.Flags {
	return flagIf(a.isList(), catalog.List) +
		flagIf(strings.HasSuffix(a.Type, "Set"), catalog.Unordered) +
		flagIf(a.Sensitive, catalog.Secret) +
		flagIf(a.WriteOnly, catalog.Unreadable) +
		flagIf(a.NoDelete, catalog.Kept)
}

func flagIf(set bool, flag catalog.Flags) catalog.Flags {
	if set {
		return flag
	}
	return ""
}

func (m *mapping) attributeName(a attributeDefinition) string {
	path := a.dataPath()
	if slices.Compare(version(m.release), namesFromXPath) < 0 {
		path = a.YangName
	}
	path = strings.Trim(modulePrefix.ReplaceAllString(path, ""), "/")
	return cmp.Or(a.TFName, strings.ToLower(strings.NewReplacer("/", "_", "-", "_").Replace(path)))
}
