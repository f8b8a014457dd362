package command

import (
	"slices"
	"strings"

	"github.com/netdrift/netdrift/model"
)

// cursor is a node with the chain of its ancestors.
type cursor struct {
	node   model.Node
	parent *cursor
}

func (s *cursor) child(node model.Node) *cursor { return &cursor{node, s} }

func (s *cursor) identity() string {
	var steps model.Path
	for ; s.parent != nil; s = s.parent {
		steps = append(steps, s.node.Step)
	}
	slices.Reverse(steps)
	return steps.Identity()
}

func hasName(names []string, s *model.Schema) bool {
	return names[0] == "*" || slices.Contains(names, s.Name)
}

// follow returns the nodes at a path. A key counts as a leaf, and so does a default at the end of the path, if asked for.
func (s *cursor) follow(p path, withDefault bool) (found []*cursor) {
	if len(p) == 0 {
		return []*cursor{s}
	}
	switch p[0][0] {
	case ".":
		return s.follow(p[1:], withDefault)
	case "..":
		return s.parent.follow(p[1:], withDefault)
	}
	for i, key := range s.node.Schema.Keys {
		if len(p) == 1 && slices.Contains(p[0], key) {
			return []*cursor{s.child(s.node.Schema.Child(key).Leaf(s.node.Keys()[i]))}
		}
	}
	for _, child := range s.childrenNamed(p[0]) {
		found = append(found, s.child(child).follow(p[1:], withDefault)...)
	}
	if leaf := s.node.Schema.Child(p[0][0]); found == nil && withDefault && len(p) == 1 && leaf != nil && leaf.HasDefault && leaf.Shape == model.Leaf {
		return []*cursor{s.child(leaf.Leaf(leaf.Default))}
	}
	return found
}

func (s *cursor) childrenNamed(names []string) []model.Node {
	if only := s.node.Schema.Child(names[0]); len(names) == 1 && names[0] != "*" && (only == nil || only.Shape != model.List && only.Shape != model.LeafList) {
		if child := s.node.Get(names[0]); child.Exists() {
			return []model.Node{child}
		}
		return nil
	}
	return slices.DeleteFunc(s.node.Sorted(), func(child model.Node) bool { return !hasName(names, child.Schema) })
}

// writing is a line as far as it is written, and the nodes that it has said.
type writing struct {
	words []string
	said  []*cursor
}

// write appends the words of a template. It reports false if the node lacks something that the template needs.
func (w *writing) write(template []token, at *cursor, optional bool) bool {
	for _, t := range template {
		switch {
		case t.keyword != "":
			w.words = append(w.words, t.keyword)
		case t.choices != nil:
			if !w.choose(t, at, optional) && !t.optional {
				return false
			}
		case !w.fill(t, at, optional):
			return false
		}
	}
	return true
}

func (w *writing) choose(t token, at *cursor, optional bool) bool {
	words, said := len(w.words), len(w.said)
	for _, choice := range t.choices {
		if w.write(choice, at, optional || t.optional) {
			return true
		}
		w.words, w.said = w.words[:words], w.said[:said]
	}
	return false
}

func (w *writing) fill(t token, at *cursor, optional bool) bool {
	var values []string // twins give the same value twice
	filled := false
	for _, s := range at.follow(t.path, !optional) {
		value := valueOf(s.node)
		switch {
		case t.form == '=' && !s.node.Schema.Equal(value, t.equals):
			continue
		case t.form == '!' && s.node.Schema.Equal(value, t.equals), t.form == '+' && !s.node.HasChildren():
			continue
		case t.form != '=' && optional && isDefault(s.node):
			continue
		case t.form == '@' && s.node.Schema.Shape == model.Container:
			continue
		case t.form == '@':
			value = s.node.Schema.Name + s.node.Value() + strings.Join(keysOf(s.node), "")
		case t.form == '^':
			value = strings.ToUpper(value)
		}
		if strings.ContainsAny(value, "\r\n") { // it would become a command of its own
			return false
		}
		w.said, filled = append(w.said, s), true
		if !t.isCondition() && !slices.Contains(values, value) {
			values = append(values, value)
		}
	}
	w.words = append(w.words, values...)
	return filled
}

func keysOf(node model.Node) []string {
	if node.Schema.Shape != model.List {
		return nil
	}
	return node.Keys()
}

func valueOf(node model.Node) string {
	if node.Schema.Shape == model.Leaf || node.Schema.Shape == model.LeafList {
		return node.Value()
	}
	return node.Schema.Name
}

// isDefault reports whether a leaf says nothing. So it is with the type of a secret, which a seal includes.
func isDefault(node model.Node) bool {
	return node.Schema.Shape == model.Leaf && (node.Schema.Encoding || node.Schema.IsDefault(node.Value()))
}

// eachSetting calls visit for the ends of a subtree that say something, until it returns false.
func eachSetting(at *cursor, visit func(*cursor) bool) bool {
	if !at.node.HasChildren() {
		return isDefault(at.node) || visit(at)
	}
	for child := range at.node.Children() {
		if !eachSetting(at.child(child), visit) {
			return false
		}
	}
	return true
}
