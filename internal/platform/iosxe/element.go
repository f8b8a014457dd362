package iosxe

import (
	"fmt"
	"slices"
	"strings"

	"github.com/netdrift/netdrift/internal/text/jsondoc"
	"github.com/netdrift/netdrift/model"
)

// element is a node of a document before the schema has seen it. As in XML, each entry of a list is an element.
type element struct {
	name     string // with "module:" in front where the module changes
	text     string
	identity string // if the text begins with an XML prefix: the text with that prefix's module in its place
	children []element
}

func (e *element) isBlank() bool { return strings.TrimSpace(e.text) == "" }

// appendElements appends a JSON member as the elements that XML would have for it.
func appendElements(to []element, name string, value *jsondoc.Value) []element {
	if strings.HasPrefix(name, "@") {
		return to // an annotation is no configuration
	}
	e := element{name: name, text: value.String()}
	for item := range value.All() {
		if value.Is(jsondoc.Array) {
			to = appendElements(to, name, item)
		} else {
			e.children = appendElements(e.children, item.Name, item)
		}
	}
	if value.Is(jsondoc.Array) {
		return to
	}
	return append(to, e)
}

// packer packs elements into a tree.
type packer struct {
	model.Builder
	definitions definitions
}

// pack adds elements to the open node, whose schema is parent.
func (b *packer) pack(parent *model.Schema, elements []element) error {
	var unknown []element
	for i := range elements {
		e := &elements[i]
		switch s := parent.Child(e.name); {
		case s == nil:
			unknown = append(unknown, *e)
		case holdsValue(s):
			if len(e.children) > 0 {
				unknown = append(unknown, *e)
			} else {
				b.Leaf(s, []byte(e.value(s)))
			}
		case len(e.children) == 0 && !e.isBlank():
			unknown = append(unknown, *e)
		default:
			b.Open(s)
			if err := b.pack(s, e.children); err != nil {
				return err
			}
			b.Close()
		}
	}
	return b.packUnknown(parent, unknown)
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

// packUnknown adds elements that the catalog does not have, or has in another shape. XML cannot tell a list of
// one entry from a single node, so JSON is not asked either: a name is a list's where it is repeated.
func (b *packer) packUnknown(parent *model.Schema, elements []element) error {
	if len(elements) == 0 {
		return nil
	}
	count := map[string]int{}
	for _, e := range elements {
		count[e.name]++
	}
	for e := range slices.Values(elements) {
		isLeaf, repeated := len(e.children) == 0 && !e.isBlank(), count[e.name] > 1
		shape := model.Presence
		switch {
		case isLeaf && repeated:
			shape = model.LeafList
		case isLeaf:
			shape = model.Leaf
		case repeated:
			shape = model.List
		}
		s := b.definitions.adopt(parent, e.name, shape)
		if s == nil {
			return fmt.Errorf("too many names below %q are in no known model", parent.Name)
		}
		if isLeaf {
			b.Leaf(s, []byte(e.value(s)))
		} else if err := b.packUnknownNode(s, e.children); err != nil {
			return err
		}
	}
	return nil
}

// packUnknownNode names an entry of a list whose keys are not known by its content.
func (b *packer) packUnknownNode(s *model.Schema, children []element) error {
	below := packer{definitions: b.definitions}
	below.Start(s.Step())
	if err := below.packUnknown(s, children); err != nil {
		return err
	}
	node := below.Finish()
	if s.Shape == model.List {
		node.Step = s.Step(node.Digest()[:12])
	}
	b.Add(node)
	return nil
}
