package iosxe

import (
	"bytes"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/netdrift/netdrift/internal/platform/iosxe/catalog"
	"github.com/netdrift/netdrift/internal/platform/iosxe/running"
	"github.com/netdrift/netdrift/model"
)

// Encode writes a tree as indented RFC 7951 JSON or, if that is all it holds, as a running configuration.
func (*Platform) Encode(tree model.Node) ([]byte, error) {
	text, isJSON := new(jsonEncoder).document(tree)
	if !isJSON {
		return text, nil
	}
	err := text.Indent(jsontext.WithIndent("  "), jsontext.AllowDuplicateNames(true))
	return append(text, '\n'), err
}

// EncodeCompact is Encode for what only Decode reads. It has no indentation, and keeps the order in which the device
// gave its nodes, so that those which have not changed decode to the Same as the device's.
func (*Platform) EncodeCompact(tree model.Node) []byte {
	text, _ := (&jsonEncoder{keepsOrder: true}).document(tree)
	return text
}

func (e *jsonEncoder) document(tree model.Node) (text jsontext.Value, isJSON bool) {
	cli := tree.Get(running.Root)
	if cli.Exists() {
		tree = tree.Without(model.Path{cli.Step})
	}
	text = jsontext.Value(`{"` + NativeRoot + `":{}}`)
	switch {
	case tree.HasChildren():
		text = e.encode(tree)
	case cli.Exists():
		return []byte(running.Encode(cli)), false
	}
	if cli.Exists() {
		text, _ = jsontext.AppendQuote(append(text[:len(text)-1], `,"`+textMember+`":`...), running.Encode(cli)) // it is valid UTF-8
		text = append(text, '}')
	}
	return text, true
}

// EncodeJSON is the inverse of DecodeAt: the JSON_IETF content of a node, or for the top of a tree a whole document.
func (*Platform) EncodeJSON(node model.Node) []byte {
	if !node.Exists() {
		return []byte("{}")
	}
	return new(jsonEncoder).encode(node)
}

type jsonEncoder struct {
	keepsOrder bool
	sorted     []model.Node // the children of each node that is being written in sorted order
}

// jsonMember is what the encoder has looked up about a schema node, and about those below it that it has met.
type jsonMember struct {
	schema *model.Schema
	name   []byte // quoted, and with its colon
	leafType
	children []*jsonMember
	// objects counts those of this schema that have been begun, and writtenIn is the number of the parent's latest with this member.
	objects, writtenIn int
}

func (m *jsonMember) child(s *model.Schema) *jsonMember {
	for _, child := range m.children {
		if child.schema == s {
			return child
		}
	}
	child := &jsonMember{schema: s, name: append(appendQuoted(nil, wireName(s)), ':')}
	if holdsValue(s) {
		child.leafType = typeOfLeaf(s)
	}
	m.children = append(m.children, child)
	return child
}

func (e *jsonEncoder) encode(node model.Node) []byte {
	top := &jsonMember{schema: node.Schema}
	if holdsValue(node.Schema) {
		top.leafType = typeOfLeaf(node.Schema)
	}
	// JSON takes about twice a tree's bytes. Growing a large buffer step by step would allocate five times its size.
	return e.appendNode(make([]byte, 0, node.Size()*5/2), top, node)
}

// encodeArray returns the entries of one list.
func (e *jsonEncoder) encodeArray(entries []model.Node) []byte {
	texts := make([][]byte, len(entries))
	for i, entry := range entries {
		texts[i] = e.encode(entry)
	}
	return slices.Concat([]byte("["), bytes.Join(texts, []byte(",")), []byte("]"))
}

func (e *jsonEncoder) appendNode(to []byte, m *jsonMember, node model.Node) []byte {
	s := node.Schema
	switch {
	case holdsValue(s):
		return m.appendJSON(to, node.Value())
	case s.Shape == model.Presence && !node.HasChildren() && !hasFlag(s, catalog.Container):
		return append(to, "[null]"...)
	}
	to = append(to, '{')
	if s.Shape == model.List {
		for _, key := range keyLeaves(node.Step) {
			member := m.child(key.schema)
			to = append(member.appendJSON(append(to, member.name...), key.value), ',')
		}
	}
	to = e.appendChildren(to, m, node)
	return append(bytes.TrimSuffix(to, []byte(",")), '}')
}

const smallNode = 1 << 10

// appendChildren ends each member with a comma.
func (e *jsonEncoder) appendChildren(to []byte, m *jsonMember, node model.Node) []byte {
	// What follows may start again, which a device could nest without end in nodes that no model has.
	if !e.keepsOrder || node.Schema.Adopted() {
		above := len(e.sorted)
		for child := range node.Children() {
			e.sorted = append(e.sorted, child)
		}
		slices.SortFunc(e.sorted[above:], model.CompareSiblings)
		to = e.appendAll(to, m, e.sorted[above:])
		e.sorted = e.sorted[:above]
		return to
	}
	// A large node's lists are mostly interleaved. A small one's seldom are, so it is written until that shows.
	if node.Size() > smallNode {
		return e.appendAll(to, m, byList(node))
	}
	object := jsonObject{text: to}
	m.objects++
	for child := range node.Children() {
		member := m.child(child.Schema)
		if member != object.open && member.writtenIn == m.objects || member == object.open && child.Place() < object.place {
			return e.appendAll(to, m, byList(node))
		}
		member.writtenIn = m.objects
		e.add(&object, member, child)
	}
	return object.close()
}

func (e *jsonEncoder) appendAll(to []byte, m *jsonMember, children []model.Node) []byte {
	object := jsonObject{text: to}
	for _, child := range children {
		e.add(&object, m.child(child.Schema), child)
	}
	return object.close()
}

// byList returns a node's children with the entries of each list together, and otherwise in the order that they have.
func byList(node model.Node) []model.Node {
	var lists [][]model.Node
	for child := range node.Children() {
		at := slices.IndexFunc(lists, func(list []model.Node) bool { return list[0].Schema == child.Schema })
		if at < 0 {
			at, lists = len(lists), append(lists, nil)
		}
		lists[at] = append(lists[at], child)
	}
	for _, list := range lists {
		if list[0].Schema.Ordered {
			slices.SortFunc(list, model.CompareSiblings)
		}
	}
	return slices.Concat(lists...)
}

// jsonObject is the members of an object as they are written.
type jsonObject struct {
	text  []byte
	open  *jsonMember // the latest, whose list may get more entries
	place int
}

func (e *jsonEncoder) add(o *jsonObject, member *jsonMember, child model.Node) {
	if member != o.open {
		o.text = append(o.close(), member.name...)
		if isList(child.Schema) {
			o.text = append(o.text, '[')
		}
	}
	o.text, o.open, o.place = append(e.appendNode(o.text, member, child), ','), member, child.Place()
}

func (o *jsonObject) close() []byte {
	if o.open != nil && isList(o.open.schema) {
		return append(o.text[:len(o.text)-1], "],"...)
	}
	return o.text
}

func (t leafType) appendJSON(to []byte, value string) []byte {
	switch {
	case value == "" && t.has("empty"):
		return append(to, "[null]"...)
	case t.isBare(value):
		return append(to, value...)
	}
	return appendQuoted(to, value)
}

func appendQuoted(to []byte, text string) []byte {
	to, _ = jsontext.AppendQuote(to, text) // it fails only over invalid UTF-8, which it replaces
	return to
}

type keyLeaf struct {
	schema *model.Schema
	value  string
}

// keyLeaves returns the leaves that a tree holds in an entry's step, less those that the device left out.
func keyLeaves(step model.Step) []keyLeaf {
	var leaves []keyLeaf
	for i, value := range step.Keys() {
		if i < len(step.Schema.Keys) && value != "" && !step.Schema.Adopted() {
			leaves = append(leaves, keyLeaf{step.Schema.Child(step.Schema.Keys[i]), value})
		}
	}
	return leaves
}
