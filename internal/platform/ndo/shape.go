package ndo

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/netdrift/netdrift/internal/text/jsondoc"
	"github.com/netdrift/netdrift/model"
)

const (
	positionKey = "position" // keys the entries of a list that are matched by their place
	scalarKey   = "."

	// The nodes whose names start with @ are netdrift's own.
	documentsNode = "@documents" // each document's JSON without its secrets, for snapshots and fixes
	factsNode     = "@facts"     // what Declare and Describe look up
	sentNode      = "@sent"      // in claims only: JSON that a fix adds to the entry it creates
	secretNode    = "@secret"    // in claims only: the entry has a secret, so no fix can create it
)

// shape is one node of the tree's schema.
//
// Resources may identify the entries of one list in different ways: DHCP labels by name on NDO 3, and by ref on NDO 4.
// The tree then holds that list once for each way, as dhcpLabels~name and dhcpLabels~ref. Findings show the member alone.
type shape struct {
	model.Definition

	member   string
	kind     memberType
	parent   *shape
	children []*shape

	creator           string // the resource type whose path ends here
	reportable        bool
	nested            string
	filler, separator string
}

// Child implements model.Catalog.
func (lazyCatalog) Child(parent *model.Schema, name string) (model.Definition, bool) {
	if name == sentNode || name == secretNode {
		return model.Definition{Name: name, Shape: model.Leaf, Ref: -1}, true
	}
	for _, child := range shapeOf(parent).children {
		if child.Name == name {
			return child.Definition, true
		}
	}
	return model.Definition{}, false
}

// lazyCatalog lets a schema exist before the table is read.
type lazyCatalog struct{}

func shapeOf(schema *model.Schema) *shape {
	if schema.Ref < 0 {
		return &shape{}
	}
	return table().shapes[schema.Ref]
}

// find returns the child for a member whose entries, if it has any, have these keys.
func (s *shape) find(member string, keys []string) *shape {
	for _, child := range s.children {
		if child.member == member && (slices.Equal(child.Keys, keys) || child.Shape == model.LeafList) {
			return child
		}
	}
	return nil
}

// anyView returns a child for a member, whatever its keys.
func (s *shape) anyView(member string) *shape {
	if s == nil {
		return nil
	}
	for _, child := range s.children {
		if child.member == member {
			return child
		}
	}
	return nil
}

func (s *shape) positional() bool { return len(s.Keys) == 1 && s.Keys[0] == positionKey }

func (s *shape) isKey() bool { return slices.Contains(s.parent.Keys, s.member) }

// isSite reports whether the entries attach a schema's templates to sites.
func (s *shape) isSite() bool { return s.member == "sites" && s.parent.member == "schemas" }

// siteLocal reports whether the entries are the site-local halves of template objects, which NDO 4 makes by itself.
func (s *shape) siteLocal() bool {
	return s.parent != nil && s.parent.isSite() && len(s.Keys) == 1 || s.member == "epgs" && s.parent.siteLocal()
}

// content returns the object that holds a node's members, and the JSON pointer that leads there from the node.
func (s *shape) content(node *jsondoc.Value) (*jsondoc.Value, string) {
	if s.nested != "" {
		if inner := node.At(s.nested, "0"); inner.Is(jsondoc.Object) {
			return inner, "/" + s.nested + "/0"
		}
	}
	return node, ""
}

func (c *catalog) deriveShapes() error {
	root := &shape{}
	c.shapes = []*shape{root}
	for _, own := range []string{documentsNode, factsNode} {
		c.add(c.add(c.add(root, own, model.Container, nil), "item", model.List, []string{"name"}), "value", model.Leaf, nil)
	}
	for _, name := range sorted(c.resources) {
		if err := c.deriveResource(name, c.resources[name]); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	for _, route := range sorted(c.watched) {
		leaf, err := c.walk(root, c.expand(route), model.Leaf, nil)
		if err != nil {
			return fmt.Errorf("%s: %w", route, err)
		}
		leaf.Default = c.watched[route]
	}
	for _, s := range c.shapes[1:] {
		if slices.ContainsFunc(s.parent.children, func(other *shape) bool { return other != s && other.member == s.member }) {
			s.Name = s.member + "~" + strings.Join(s.Keys, "~")
		}
	}
	return nil
}

func (c *catalog) deriveResource(name string, r *resourceType) error {
	for _, path := range r.Path {
		s, err := c.walk(c.shapes[0], path.From, model.Container, nil)
		if err != nil {
			return err
		}
		s.nested = cmp.Or(s.nested, r.Nested)
		if r.Owns != "lists" && r.Action == "" {
			s.creator, s.reportable = name, s.Shape != model.Container && !r.NeverUnmanaged
		}
		if r.Owns == "parent" {
			s.parent.creator = name
		}
		if _, err := c.walk(s, r.Tolerates, model.List, nil); err != nil {
			return err
		}
		if err := c.deriveBlock(s, r.block); err != nil {
			return err
		}
	}
	return nil
}

func (c *catalog) deriveBlock(parent *shape, b block) error {
	for _, member := range sorted(b.Fields) {
		leaf, err := c.walk(parent, member, model.Leaf, nil)
		if err != nil {
			return err
		}
		for _, v := range b.Fields[member] {
			leaf.Default = cmp.Or(v.Default, leaf.Default)
			if v.Older != "" {
				c.add(leaf.parent, v.Older, model.Leaf, nil)
			}
		}
	}
	for member := range b.Sent {
		if err := c.parse(member); err != nil {
			return err
		}
	}
	for _, l := range b.Lists {
		form := model.List
		if l.Key == nil {
			form = model.LeafList
		}
		s, err := c.walk(parent, l.Member, form, sorted(l.Key))
		if err != nil {
			return err
		}
		s.Ordered, s.filler, s.separator = l.Ordered, l.Filler, l.Separator
		if err := c.deriveBlock(s, l.block); err != nil {
			return err
		}
	}
	return nil
}

func (c *catalog) parse(route string) (err error) {
	c.routes[route], err = model.SplitPath(route)
	return err
}

// walk adds the shapes along a route. Unless the route gives the last one keys, it has that form and those keys.
func (c *catalog) walk(s *shape, route string, form model.Shape, keys []string) (*shape, error) {
	if err := c.parse(route); err != nil {
		return nil, err
	}
	for i, element := range c.routes[route] {
		switch {
		case element.Name == "..":
			s = s.parent
		case element.Keys[scalarKey] != "":
			s = c.add(s, element.Name, model.LeafList, nil)
		case element.Keys != nil:
			s = c.add(s, element.Name, model.List, sorted(element.Keys))
		case i < len(c.routes[route])-1:
			s = c.add(s, element.Name, model.Container, nil)
		default:
			s = c.add(s, element.Name, form, keys)
		}
	}
	return s, nil
}

func (c *catalog) add(parent *shape, member string, form model.Shape, keys []string) *shape {
	if s := parent.find(member, keys); s != nil {
		return s
	}
	s := &shape{member: member, parent: parent, kind: c.typeOf(parent.member + "/" + member)}
	s.Definition = model.Definition{Name: member, Shape: form, Keys: keys, Ref: len(c.shapes), Canonical: s.kind.canonical()}
	if form == model.Leaf {
		s.HasDefault, s.Default = true, s.kind.zero()
	}
	c.shapes, parent.children = append(c.shapes, s), append(parent.children, s)
	for _, key := range keys {
		c.add(s, key, model.Leaf, nil)
	}
	return s
}

// typeOf takes a member's name, after those of the members that it lies in.
func (c *catalog) typeOf(route string) memberType {
	names := strings.Split(route, "/")
	return cmp.Or(c.types[strings.Join(names[max(len(names)-2, 0):], "/")], c.types[names[len(names)-1]])
}
