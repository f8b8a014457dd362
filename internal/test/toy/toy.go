// Package toy is a small schema for the tests of model and compare, which know no platform.
package toy

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/netdrift/netdrift/model"
)

// catalog defines every name alike wherever it stands, by the part before any digit.
type catalog struct{}

var definitions = map[string]model.Definition{
	"box":       {Shape: model.Container},
	"flag":      {Shape: model.Presence},
	"list":      {Shape: model.List, Keys: []string{"name"}},
	"pair":      {Shape: model.List, Keys: []string{"name", "seq"}},
	"queue":     {Shape: model.List, Keys: []string{"name"}, Ordered: true},
	"community": {Shape: model.List, Keys: []string{"password"}},
	"set":       {Shape: model.LeafList, Canonical: strings.ToLower},
	"name":      {Shape: model.Leaf, Canonical: strings.ToLower},
	"seq":       {Shape: model.Leaf},
	"leaf":      {Shape: model.Leaf, Canonical: strings.ToLower},
	"mtu":       {Shape: model.Leaf, HasDefault: true, Default: "1500"},
	"password":  {Shape: model.Leaf, Secret: true},
}

func (catalog) Child(_ *model.Schema, name string) (model.Definition, bool) {
	definition, ok := definitions[strings.TrimRight(name, "0123456789")]
	definition.Name = name
	return definition, ok
}

// Schema is a root under which box, list, leaf, leaf2 and so on may stand anywhere.
type Schema struct {
	*model.Schema
	t testing.TB
}

// New returns a schema whose methods fail the test over a bad path.
func New(t testing.TB) Schema { return Schema{model.NewSchema(catalog{}, model.NewMaskKey()), t} }

// Foreign makes every entry named "builtin" the device's own.
func (Schema) Foreign(_ model.Path, node model.Node) bool {
	return len(node.Keys()) > 0 && node.Keys()[0] == "builtin"
}

// Reportable allows everything.
func (Schema) Reportable(model.Path, model.Node) bool { return true }

// Path parses a path.
func (s Schema) Path(text string) model.Path {
	s.t.Helper()
	path, err := s.ParsePath(text)
	if err != nil {
		s.t.Fatal(err)
	}
	return path
}

// Tree builds one from lines such as "/box/leaf x", "/list[name=a]" and "/set[.=1]".
func (s Schema) Tree(lines ...string) model.Node {
	s.t.Helper()
	tree := s.Step().Empty()
	for _, line := range lines {
		tree = s.With(tree, line)
	}
	return tree
}

// With returns the tree with one line added, which is a path and, for a leaf, a value.
func (s Schema) With(tree model.Node, line string) model.Node {
	s.t.Helper()
	text, value, _ := strings.Cut(line, " ")
	path := s.Path(text)
	node := path.Last().Empty()
	if node.Schema.Shape == model.Leaf {
		node = node.Schema.Leaf(value)
	} else if tree.At(path).Exists() {
		return tree
	}
	return tree.With(path.Parent(), node)
}

// RandomLine returns a line from a space whose lists have up to width entries.
func RandomLine(r *rand.Rand, width int) string {
	var line strings.Builder
	for depth := r.IntN(3); depth > 0; depth-- {
		switch r.IntN(3) {
		case 0:
			fmt.Fprintf(&line, "/box%d", r.IntN(2))
		case 1:
			fmt.Fprintf(&line, "/list[name=e%d]", r.IntN(width))
		default:
			fmt.Fprintf(&line, "/queue[name=q%d]", r.IntN(4))
		}
	}
	switch r.IntN(5) {
	case 0:
		fmt.Fprintf(&line, "/set[.=v%d]", r.IntN(width))
	case 1:
		fmt.Fprintf(&line, "/flag%d", r.IntN(2))
	case 2:
		fmt.Fprintf(&line, "/mtu %d", 1500+r.IntN(2))
	default:
		fmt.Fprintf(&line, "/leaf%d %s", r.IntN(3), strings.Repeat("x", 1+r.IntN(3)*r.IntN(3)*r.IntN(200)))
	}
	return line.String()
}

// Lines is the reverse of Tree, sorted.
func Lines(tree model.Node) (lines []string) {
	var walk func(model.Path, model.Node)
	walk = func(path model.Path, node model.Node) {
		switch {
		case node.Schema.Shape == model.Leaf:
			lines = append(lines, path.Exact()+" "+node.Value())
		case !node.HasChildren() && len(path) > 0:
			lines = append(lines, path.Exact())
		}
		for _, child := range node.Sorted() {
			walk(path.Append(child.Step), child)
		}
	}
	walk(nil, tree)
	return lines
}
