package iosxe

import (
	"fmt"
	"strings"

	"github.com/netdrift/netdrift/model"
)

// element is a node of a document before the schema has seen it. As in XML, each entry of a list is an element.
type element struct {
	name     string // with "module:" in front where the module changes
	text     string
	identity string // if the text begins with an XML prefix: the text with that prefix's module in its place
	isParent bool   // its children are read next
}

func (e *element) isLeaf() bool { return !e.isParent && strings.TrimSpace(e.text) != "" }

// elementReader reads a document depth first, and so never holds more of it than one value.
type elementReader interface {
	// next returns the next child of the innermost parent that has not ended, or reports false once as that ends.
	next() (e element, ok bool, err error)
}

// packer packs elements into a tree.
type packer struct {
	model.Builder
	definitions definitions
}

// pack adds elements to the open node, whose schema is parent, until their parent ends.
func (b *packer) pack(parent *model.Schema, from elementReader) error {
	children := siblings{packer: b, parent: parent}
	for {
		e, ok, err := from.next()
		switch {
		case err != nil:
			return err
		case !ok:
			return children.finish()
		}
		if err := children.add(e, from); err != nil {
			return err
		}
	}
}

// siblings packs the children of one node. XML cannot tell a list of one entry from a single node, so JSON is not
// asked either: a name that the catalog lacks is a list's where it is repeated.
type siblings struct {
	*packer
	parent *model.Schema

	// unknown holds the first element of each such name, since that waits to see whether another follows.
	unknown map[string]*firstOfName
	order   []*firstOfName
}

type firstOfName struct {
	element
	node     model.Node // its content, unless it is a leaf
	repeated bool
	// last is "=" and the text of the latest entry without children. A repeat of it would only take up room.
	last string
}

func (c *siblings) add(e element, from elementReader) error {
	switch s := c.parent.Child(e.name); {
	case s == nil, holdsValue(s) && e.isParent, !holdsValue(s) && e.isLeaf():
		return c.addUnknown(e, from)
	case holdsValue(s):
		c.Leaf(s, []byte(e.value(s)))
	default:
		c.Open(s)
		if e.isParent {
			if err := c.pack(s, from); err != nil {
				return err
			}
		}
		c.Close()
	}
	return nil
}

// addUnknown adds an element that the catalog does not have, or has in another shape.
func (c *siblings) addUnknown(e element, from elementReader) (err error) {
	first := c.unknown[e.name]
	if first == nil {
		return c.holdFirst(e, from)
	}
	if !first.repeated {
		first.repeated = true
		if err := c.addAdopted(first.element, first.node, true); err != nil {
			return err
		}
		first.node = model.Node{}
	}
	var node model.Node
	if !e.isLeaf() {
		node, err = c.content(e, model.List, from)
		if err != nil {
			return err
		}
	}
	if !e.isParent {
		if first.last == "="+e.text {
			return nil
		}
		first.last = "=" + e.text
	}
	return c.addAdopted(e, node, true)
}

func (c *siblings) holdFirst(e element, from elementReader) (err error) {
	if len(c.order) >= model.MaxAdopted {
		return c.errTooManyNames()
	}
	if c.unknown == nil {
		c.unknown = map[string]*firstOfName{}
	}
	first := &firstOfName{element: e}
	c.unknown[e.name], c.order = first, append(c.order, first)
	if !e.isLeaf() {
		first.node, err = c.content(e, model.Presence, from)
	}
	return err
}

func (c *siblings) finish() error {
	for _, first := range c.order {
		if first.repeated {
			continue
		}
		if err := c.addAdopted(first.element, first.node, false); err != nil {
			return err
		}
	}
	return nil
}

// content reads all below an unknown element, as a node of that shape.
func (c *siblings) content(e element, shape model.Shape, from elementReader) (model.Node, error) {
	s := c.definitions.adopt(c.parent, e.name, shape)
	if s == nil {
		return model.Node{}, c.errTooManyNames()
	}
	if !e.isParent {
		return s.Step().Empty(), nil
	}
	below := packer{definitions: c.definitions}
	below.Start(s.Step())
	err := below.pack(s, from)
	return below.Finish(), err
}

// addAdopted adds an unknown leaf, or else node. An entry of a list whose keys are not known is named by its content.
func (c *siblings) addAdopted(e element, node model.Node, repeated bool) error {
	shape := model.Presence
	switch {
	case e.isLeaf() && repeated:
		shape = model.LeafList
	case e.isLeaf():
		shape = model.Leaf
	case repeated:
		shape = model.List
	}
	s := node.Schema
	if s == nil || s.Shape != shape {
		s = c.definitions.adopt(c.parent, e.name, shape)
	}
	switch {
	case s == nil:
		return c.errTooManyNames()
	case e.isLeaf():
		c.Leaf(s, []byte(e.value(s)))
		return nil
	case node.Schema != s:
		node = copyAt(s.Step(), node)
	}
	if repeated {
		node.Step = s.Step(node.Digest()[:12])
	}
	c.Add(node)
	return nil
}

func (c *siblings) errTooManyNames() error {
	return fmt.Errorf("too many names below %q are in no known model", c.parent.Name)
}

// value returns the text as a leaf's value. White space counts only in a string, and there not if it is indentation.
func (e *element) value(s *model.Schema) string {
	trimmed := strings.TrimSpace(e.text)
	if e.identity == "" && trimmed == e.text && trimmed != "" {
		return e.text
	}
	switch t := typeOfLeaf(s); {
	case e.identity != "" && (t.has("identityref") || s.Adopted()):
		return e.identity
	case trimmed == "" && t.isOnly("boolean"): // an older release has a flag there
		return "true"
	case t.has("string") && !isIndented(e.text), placeOf(s).is("banner"):
		return e.text
	}
	return trimmed
}

// isIndented reports whether a tool that lays out XML has put a tag of this text on a line of its own.
func isIndented(text string) bool {
	unpadded := strings.TrimRight(text, " \t")
	return strings.HasPrefix(text, "\n") || unpadded != text && strings.HasSuffix(unpadded, "\n")
}
