package ndo

import (
	"bytes"
	"embed"
	"fmt"
	"io/fs"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v4"

	"github.com/netdrift/netdrift/model"
)

// The types in this file mirror the files in table/, whose README explains each key.

//go:embed members.yaml table/*.yaml
var tableFiles embed.FS

// table is read when it is first needed. The files are part of the binary, and a test loads them.
var table = sync.OnceValue(func() *catalog {
	c, err := loadCatalog()
	if err != nil {
		panic(fmt.Errorf("the table of NDO resources: %w", err))
	}
	return c
})

type resourceType struct {
	block `yaml:",inline"`

	Path           choice
	Let            map[string]choice
	Owns           string
	Tolerates      string
	NeverUnmanaged bool `yaml:"never_unmanaged"`
	Nested         string
	Permanent      bool
	WriteOnly      []string `yaml:"write_only"`
	NotCompared    []string `yaml:"not_compared"`
	Action         string
	WhenGone       string `yaml:"when_gone"`
	Unread         []string
	Since          string
	Untried        bool

	// names holds every attribute name that the type mentions, at any depth.
	names map[string]bool
}

// block is what a resource, or an entry of one of its lists, declares below its node.
type block struct {
	Fields map[string]choice
	Sent   map[string]choice
	Lists  []list
}

type list struct {
	block `yaml:",inline"`

	Member, From      string
	Key               map[string]choice
	When, Select      guard
	Shared, Ordered   bool
	Values            map[string]string
	Filler, Separator string
}

// choice is one or more values, of which the first that is not empty counts.
type choice []value

type value struct {
	From, Is  string
	Values    map[string]string
	Lookup    string
	When      guard
	Default   string
	IfPresent bool `yaml:"if_present"`
	Older     string
	Suffix    bool
	Untried   bool
}

// guard holds a condition for each attribute.
type guard map[string]condition

type condition struct {
	state  string // set or unset
	oneOf  []string
	Not    []string
	Prefix string
}

func (c *choice) UnmarshalYAML(node *yaml.Node) error {
	nodes := []*yaml.Node{node}
	if node.Kind == yaml.SequenceNode {
		nodes = node.Content
	}
	*c = make(choice, len(nodes))
	for i, node := range nodes {
		if node.Kind == yaml.ScalarNode {
			(*c)[i].From = node.Value
		} else if err := node.Load(&(*c)[i], yaml.WithKnownFields()); err != nil {
			return err
		}
	}
	return nil
}

func (c *condition) UnmarshalYAML(node *yaml.Node) error {
	type plain condition
	switch node.Kind {
	case yaml.ScalarNode:
		return node.Load(&c.state)
	case yaml.SequenceNode:
		return node.Load(&c.oneOf)
	default:
		return node.Load((*plain)(c), yaml.WithKnownFields())
	}
}

// catalog is the table, and the shapes of the tree that follow from it.
type catalog struct {
	resources map[string]*resourceType
	places    map[string]string
	types     map[string]memberType
	watched   map[string]string          // the members that no resource manages, by their path, with their defaults
	routes    map[string][]model.Element // each path of the table, parsed
	shapes    []*shape                   // by model.Definition.Ref; the first is the root
}

func loadCatalog() (*catalog, error) {
	var shared struct {
		Places  map[string]string
		Types   map[memberType][]string
		Watched map[string]string
	}
	if err := readYAML("members.yaml", &shared); err != nil {
		return nil, err
	}
	c := &catalog{
		resources: map[string]*resourceType{}, places: shared.Places, watched: shared.Watched,
		types: map[string]memberType{}, routes: map[string][]model.Element{},
	}
	for kind, members := range shared.Types {
		for _, member := range members {
			c.types[member] = kind
		}
	}
	files, err := fs.Glob(tableFiles, "table/*.yaml")
	if err != nil {
		return nil, err
	}
	for _, file := range files {
		if err := readYAML(file, &c.resources); err != nil {
			return nil, err
		}
	}
	for _, r := range c.resources {
		c.prepare(r)
	}
	return c, c.deriveShapes()
}

func readYAML[T any](file string, into *T) error {
	data, err := tableFiles.ReadFile(file)
	if err != nil {
		return err
	}
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	decoder.KnownFields(true)
	if err := decoder.Decode(into); err != nil {
		return fmt.Errorf("%s: %w", file, err)
	}
	return nil
}

// prepare writes out a type's abbreviations, and collects the names of its attributes.
func (c *catalog) prepare(r *resourceType) {
	r.names = map[string]bool{}
	note := func(attributes ...string) {
		for _, attribute := range attributes {
			for name := range strings.SplitSeq(attribute, ".") {
				r.names[name] = true
			}
		}
	}
	visit := func(values choice) {
		for i := range values {
			values[i].From = c.expand(values[i].From)
			note(values[i].attributes()...)
			note(sorted(values[i].When)...)
		}
	}
	visitAll := func(groups ...map[string]choice) {
		for _, group := range groups {
			for _, values := range group {
				visit(values)
			}
		}
	}
	var visitBlock func(block)
	visitBlock = func(b block) {
		visitAll(b.Fields, b.Sent)
		for _, l := range b.Lists {
			note(slices.Concat([]string{l.From}, sorted(l.When), sorted(l.Select))...)
			visitAll(l.Key)
			visitBlock(l.block)
		}
	}
	visit(r.Path)
	visitAll(r.Let)
	visitBlock(r.block)
}

var abbreviation = regexp.MustCompile(`\$(\w+)(?:\((\w+)\))?`)

func (c *catalog) expand(text string) string {
	if !strings.Contains(text, "$") {
		return text
	}
	return abbreviation.ReplaceAllStringFunc(text, func(match string) string {
		parts := abbreviation.FindStringSubmatch(match)
		if parts[1] == "home" {
			return fmt.Sprintf("/schemas/{%s_schema_id|schema_id}/templates/{%[1]s_template_name|template_name}", parts[2])
		}
		return c.expand(c.places[parts[1]])
	})
}

var placeholder = regexp.MustCompile(`\{([^}]*)\}`)

// attributes returns the attributes that the value is made of. Findings name the last of them.
func (v value) attributes() []string {
	if !strings.Contains(v.From, "{") {
		return []string{v.From}
	}
	var names []string
	for _, match := range placeholder.FindAllStringSubmatch(v.From, -1) {
		alternatives := strings.Split(match[1], "|")
		slices.Reverse(alternatives)
		names = append(names, alternatives...)
	}
	return names
}

func sorted[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }
