package iosxe

import (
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
		text = e.appendNode(nil, tree)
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
	return new(jsonEncoder).appendNode(nil, node)
}

type jsonEncoder struct {
	keepsOrder bool
	open       []model.Node // the children of each node that is being written
	members    map[*model.Schema]jsonMember
}

// jsonMember is what the encoder has looked up about a schema node.
type jsonMember struct {
	name []byte // quoted, and with its colon
	leafType
}

func (e *jsonEncoder) member(s *model.Schema) jsonMember {
	member, known := e.members[s]
	if !known {
		if e.members == nil {
			e.members = map[*model.Schema]jsonMember{}
		}
		member = jsonMember{name: append(appendQuoted(nil, wireName(s)), ':')}
		if holdsValue(s) {
			member.leafType = typeOfLeaf(s)
		}
		e.members[s] = member
	}
	return member
}

// openChildren returns a node's children with the entries of each list together, and in their order.
func (e *jsonEncoder) openChildren(node model.Node) []model.Node {
	above := len(e.open)
	for child := range node.Children() {
		e.open = append(e.open, child)
	}
	children := e.open[above:]
	if !e.keepsOrder || !areListsTogether(children) {
		slices.SortFunc(children, model.CompareSiblings)
	}
	return children
}

func areListsTogether(siblings []model.Node) bool {
	for i := 1; i < len(siblings); i++ {
		s := siblings[i].Schema
		isOfList := func(n model.Node) bool { return n.Schema == s }
		if siblings[i-1].Schema == s && siblings[i-1].Place() > siblings[i].Place() ||
			siblings[i-1].Schema != s && isList(s) && slices.ContainsFunc(siblings[:i], isOfList) {
			return false
		}
	}
	return true
}

func (e *jsonEncoder) appendNode(to []byte, node model.Node) []byte {
	s := node.Schema
	switch {
	case holdsValue(s):
		return e.member(s).appendJSON(to, node.Value())
	case s.Shape == model.Presence && !node.HasChildren() && !hasFlag(s, catalog.Container):
		return append(to, "[null]"...)
	}
	to = append(to, '{')
	start := len(to)
	appendName := func(s *model.Schema) {
		if len(to) > start {
			to = append(to, ',')
		}
		to = append(to, e.member(s).name...)
	}
	for _, key := range keyLeaves(node.Step) {
		appendName(key.schema)
		to = e.member(key.schema).appendJSON(to, key.value)
	}
	above := len(e.open)
	for children := e.openChildren(node); len(children) > 0; {
		first, n := children[0].Schema, 1
		for n < len(children) && children[n].Schema == first {
			n++
		}
		appendName(first)
		if isList(first) {
			to = e.appendArray(to, children[:n])
		} else {
			to = e.appendNode(to, children[0])
		}
		children = children[n:]
	}
	e.open = e.open[:above]
	return append(to, '}')
}

func (e *jsonEncoder) appendArray(to []byte, entries []model.Node) []byte {
	to = append(to, '[')
	for i, entry := range entries {
		if i > 0 {
			to = append(to, ',')
		}
		to = e.appendNode(to, entry)
	}
	return append(to, ']')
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
