package ndo

import (
	"slices"
	"strings"

	"github.com/netdrift/netdrift/internal/text/jsondoc"
	"github.com/netdrift/netdrift/model"
)

// render gives a node as the JSON that NDO takes. Like the provider, it leaves out empty texts and zeros.
func render(node model.Node) jsondoc.Value {
	s := shapeOf(node.Schema)
	if s.Shape == model.Leaf {
		return s.kind.written(s.member, node.Value())
	}
	object := jsondoc.Value{Kind: jsondoc.Object}
	for i, key := range node.Keys() {
		if name := s.Keys[i]; key != "" && !s.positional() {
			setAt(&object, name, s.find(name, nil).kind.written(name, key))
		}
	}
	scalars := map[*shape][]string{}
	var sent *jsondoc.Value
	for _, child := range node.Sorted() {
		switch c := shapeOf(child.Schema); {
		case child.Schema.Name == sentNode:
			sent, _ = jsondoc.Parse([]byte(child.Value())) // Declare wrote it
		case c.Shape == model.LeafList:
			scalars[c] = append(scalars[c], child.Value())
		case c.Shape == model.List:
			object.Set(c.member, array(append(itemsOf(object.Get(c.member)), render(child))...))
		case c.Shape == model.Container:
			if members := render(child); len(members.Items) > 0 && slices.ContainsFunc(child.Sorted(), saysSomething) {
				overlay(&members, object.Get(c.member)) // a key may lie in it
				object.Set(c.member, members)
			}
		case child.Value() != "" && (child.Value() != "0" || c.Default != "0"):
			object.Set(c.member, render(child))
		}
	}
	for _, c := range s.children {
		if scalars[c] != nil || c.filler != "" {
			object.Set(c.member, c.scalarList(scalars[c]))
		}
	}
	overlay(&object, sent)
	return object
}

func saysSomething(node model.Node) bool {
	return node.Schema.Shape != model.Leaf || node.Value() != "" && !node.Schema.IsDefault(node.Value())
}

func (s *shape) scalarList(texts []string) jsondoc.Value {
	if s.separator != "" {
		return quoted(strings.Join(texts, s.separator))
	}
	if len(texts) == 0 && s.filler != "" {
		texts = []string{s.filler}
	}
	list := array()
	for _, text := range texts {
		list.Items = append(list.Items, quoted(text))
	}
	return list
}

// overlay adds to an object the members of another that it lacks, at any depth.
func overlay(object, extra *jsondoc.Value) {
	for member := range extra.All() {
		if own := object.Get(member.Name); own == nil {
			object.Set(member.Name, *member)
		} else if own.Is(jsondoc.Object) {
			overlay(own, member)
		}
	}
}
