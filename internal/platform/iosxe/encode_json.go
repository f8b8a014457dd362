package iosxe

import (
	"github.com/go-json-experiment/json/jsontext"

	"github.com/netdrift/netdrift/internal/platform/iosxe/catalog"
	"github.com/netdrift/netdrift/internal/platform/iosxe/running"
	"github.com/netdrift/netdrift/model"
)

// Encode writes a tree as indented RFC 7951 JSON or, if that is all it holds, as a running configuration.
func (p *Platform) Encode(tree model.Node) ([]byte, error) {
	cli := tree.Get(running.Root)
	if cli.Exists() {
		tree = tree.Without(model.Path{cli.Step})
	}
	text := jsontext.Value(`{"` + NativeRoot + `":{}}`)
	switch {
	case tree.HasChildren():
		text = p.EncodeJSON(tree)
	case cli.Exists():
		return []byte(running.Encode(cli)), nil
	}
	if cli.Exists() {
		text, _ = jsontext.AppendQuote(append(text[:len(text)-1], `,"`+textMember+`":`...), running.Encode(cli)) // it is valid UTF-8
		text = append(text, '}')
	}
	err := text.Indent(jsontext.WithIndent("  "), jsontext.AllowDuplicateNames(true))
	return append(text, '\n'), err
}

// EncodeJSON is the inverse of DecodeAt: the JSON_IETF content of a node, or for the top of a tree a whole document.
func (*Platform) EncodeJSON(node model.Node) []byte {
	if !node.Exists() {
		return []byte("{}")
	}
	return appendJSON(nil, node)
}

func appendJSON(to []byte, node model.Node) []byte {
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
	for children := node.Sorted(); len(children) > 0; {
		first, n := children[0].Schema, 1
		for n < len(children) && children[n].Schema == first {
			n++
		}
		if appendName(first); isList(first) {
			to = appendJSONArray(to, children[:n])
		} else {
			to = appendJSON(to, children[0])
		}
		children = children[n:]
	}
	return append(to, '}')
}

func appendJSONArray(to []byte, entries []model.Node) []byte {
	to = append(to, '[')
	for i, entry := range entries {
		if i > 0 {
			to = append(to, ',')
		}
		to = appendJSON(to, entry)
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
