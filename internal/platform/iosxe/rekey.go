package iosxe

import (
	"slices"

	"github.com/netdrift/netdrift/model"
)

// A device's answer does not tell the keys of a list that no model has, so a tree holds its entries by their content.
// A generic resource can name those keys. The entries are then given them just before they are compared.

// adoptList returns the schema of a list that no model has, with the keys that a resource names.
// It returns nil if a key may be a secret, since nothing would mask it.
func (d definitions) adoptList(parent *model.Schema, name string, keys []string) *model.Schema {
	bare := d.adopt(parent, name, model.List)
	isHidden := func(key string) bool { return key == removedKey || place{bare, key}.mayBeSecret() }
	if bare == nil || slices.ContainsFunc(keys, isHidden) {
		return nil
	}
	definition := bare.Definition
	definition.Keys = keys
	return parent.Adopt(definition)
}

func hasNamedKeys(s *model.Schema) bool { return s.Adopted() && len(s.Keys) > 0 }

// rekey gives the entries below a live node the keys by which the claims name them.
func rekey(claim *model.Claim, live model.Node) model.Node {
	lists := map[string]*model.Schema{}
	note := func(list *model.Schema) {
		if hasNamedKeys(list) {
			lists[list.Name] = list
		}
	}
	for _, child := range claim.Children() {
		note(child.Step().Schema)
	}
	for _, collection := range claim.Collections() {
		note(collection.Schema)
	}
	var builder model.Builder
	builder.Start(live.Step)
	for child := range live.Children() {
		list := lists[child.Schema.Name]
		if list == nil || list.Parent() != live.Schema || !child.HasChildren() {
			builder.Add(child)
			continue
		}
		keys := make([]string, len(list.Keys))
		for leaf := range child.Children() {
			if at := slices.Index(list.Keys, leaf.Schema.Name); at >= 0 {
				keys[at] = leaf.Value()
			}
		}
		builder.Add(copyAt(list.Step(keys...), child))
	}
	return builder.Finish()
}

// copyUnder returns a node, with all below it, as one of another schema whose children have the same names.
func copyUnder(s *model.Schema, node model.Node) model.Node {
	if s.Shape == model.Leaf {
		return s.Leaf(node.Value())
	}
	keys := node.Keys()
	if s.Name != node.Schema.Name {
		keys = nil // it is another list, whose keys the caller does not need
	}
	return copyAt(s.Step(keys...), node)
}

func copyAt(step model.Step, node model.Node) model.Node {
	var builder model.Builder
	builder.Start(step)
	for _, child := range node.Sorted() {
		s := step.Schema.Child(child.Schema.Name)
		if child.Schema.Adopted() {
			s = step.Schema.Adopt(child.Schema.Definition)
		}
		if s != nil && !s.IsKey() {
			builder.Add(copyUnder(s, child))
		}
	}
	return builder.Finish()
}
