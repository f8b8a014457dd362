package iosxe

import (
	"github.com/go-json-experiment/json/jsontext"

	"github.com/netdrift/netdrift/internal/platform/iosxe/catalog"
	"github.com/netdrift/netdrift/internal/platform/iosxe/running"
	"github.com/netdrift/netdrift/model"
)

// Encode writes a tree as indented RFC 7951 JSON or, if that is all it holds, as a running configuration.
func (p *Platform) Encode(tree model.Node) ([]byte, error) {
	text, isJSON := p.encode(tree)
	if !isJSON {
		return text, nil
	}
	err := text.Indent(jsontext.WithIndent("  "), jsontext.AllowDuplicateNames(true))
	return append(text, '\n'), err
}

// EncodeCompact is Encode without the indentation, for what only Decode reads.
func (p *Platform) EncodeCompact(tree model.Node) []byte {
	text, _ := p.encode(tree)
	return text
}

func (p *Platform) encode(tree model.Node) (text jsontext.Value, isJSON bool) {
	cli := tree.Get(running.Root)
	if cli.Exists() {
		tree = tree.Without(model.Path{cli.Step})
	}
	text = jsontext.Value(`{"` + NativeRoot + `":{}}`)
	switch {
	case tree.HasChildren():
		text = p.EncodeJSON(tree)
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
	open []model.Node // the children of each node that is being written
}

func (e *jsonEncoder) appendNode(to []byte, node model.Node) []byte {
	s := node.Schema
	switch {
	case holdsValue(s):
		return appendJSONValue(to, s, node.Value())
	case s.Shape == model.Presence && !node.HasChildren() && !hasFlag(s, catalog.Container):
		return append(to, "[null]"...)
	}
	to = append(to, '{')
	start := len(to)
	appendName := func(s *model.Schema) {
		if len(to) > start {
			to = append(to, ',')
		}
		to = append(appendQuoted(to, wireName(s)), ':')
	}
	for _, key := range keyLeaves(node.Step) {
		appendName(key.schema)
		to = appendJSONValue(to, key.schema, key.value)
	}
	above := len(e.open)
	e.open = node.AppendSorted(e.open)
	for children := e.open[above:]; len(children) > 0; {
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

func appendJSONValue(to []byte, s *model.Schema, value string) []byte {
	switch t := typeOfLeaf(s); {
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
