package command

import (
	"slices"
	"strings"

	"github.com/netdrift/netdrift/internal/platform/iosxe/running"
	"github.com/netdrift/netdrift/model"
)

// Difference is the lines in which two versions of native differ, below their parents.
type Difference struct {
	Have, Want []running.Line
	// Whole says that commands which turn Have into Want would leave no other difference.
	Whole bool
}

// Compare takes time in proportion to the differences. It returns no lines if the table knows a statement
// in only one of its two versions, since those lines would tell of a removal that is none.
func Compare(have, want model.Node) Difference {
	c := comparison{said: [2]map[string]bool{{}, {}}, removed: map[string]bool{}}
	top := versions{{node: have}, {node: want}}
	lines := c.rows(table(), top, "")
	if c.misleading {
		return Difference{}
	}
	return Difference{Have: lines[0], Want: lines[1], Whole: c.saysAll(top)}
}

// versions is one place in the tree that a device has, and in the one that is wanted. A node may be absent.
type versions [2]*cursor

func (v versions) child(step model.Step) versions {
	return versions{v[0].child(v[0].node.Child(step)), v[1].child(v[1].node.Child(step))}
}

// differing returns the children that are not the same, in the order of their lists.
func (v versions) differing() []versions {
	var nodes []model.Node
	for step := range v[0].node.Differences(v[1].node) {
		if child := v[1].node.Child(step); child.Exists() {
			nodes = append(nodes, child)
		} else {
			nodes = append(nodes, v[0].node.Child(step))
		}
	}
	slices.SortFunc(nodes, model.CompareSiblings)
	children := make([]versions, len(nodes))
	for i, node := range nodes {
		children[i] = v.child(node.Step)
	}
	return children
}

func (v versions) schema() *model.Schema {
	if v[0].node.Exists() {
		return v[0].node.Schema
	}
	return v[1].node.Schema
}

type comparison struct {
	said       [2]map[string]bool // the nodes that a line stands for
	removed    map[string]bool    // the blocks that only the device has, which go with all that they hold
	misleading bool
}

func (c *comparison) rows(rows []*row, at versions, parent string) (lines [2][]running.Line) {
	children := at.differing()
	var follow func(r *row, p path, children []versions)
	follow = func(r *row, p path, children []versions) {
		for _, child := range children {
			switch {
			case !hasName(p[0], child.schema()):
			case len(p) > 1:
				follow(r, p[1:], child.differing())
			default:
				own := c.row(r, child, parent)
				lines[0], lines[1] = append(lines[0], own[0]...), append(lines[1], own[1]...)
			}
		}
	}
	for _, r := range rows {
		follow(r, r.path, children)
	}
	return lines
}

func (c *comparison) row(r *row, at versions, parent string) (lines [2][]running.Line) {
	if r.template == nil {
		return c.rows(r.below, at, parent)
	}
	var texts [2]string
	var unknown bool
	for side, s := range at {
		if s.node.Exists() {
			texts[side] = c.line(r, s, side)
			unknown = unknown || texts[side] == "" && s.node.HasChildren()
		}
	}
	header := max(texts[0], texts[1])
	if header == "" {
		return lines
	}
	c.misleading = c.misleading || unknown
	var below [2][]running.Line
	if r.below != nil {
		below = c.rows(r.below, at, header)
		if !at[1].node.Exists() {
			c.removed[at[0].identity()] = true
		}
	}
	for side, text := range texts {
		if text != "" && !running.IsDefault(parent, text) {
			lines[side] = []running.Line{{Text: text, Below: below[side]}}
		}
	}
	return lines
}

// line returns the text of a row for one node, or "".
func (c *comparison) line(r *row, at *cursor, side int) string {
	var w writing
	if !w.write(r.template, at, false) {
		return ""
	}
	said := map[string]bool{at.identity(): true}
	for _, s := range w.said {
		said[s.identity()] = true
	}
	if r.below == nil && !eachSetting(at, func(s *cursor) bool { return said[s.identity()] }) {
		return ""
	}
	for identity := range said {
		c.said[side][identity] = true
	}
	return strings.TrimSpace(strings.Join(w.words, " "))
}

// saysAll reports whether each setting in which the versions differ is in a line.
func (c *comparison) saysAll(at versions) bool {
	if at[0].node.Exists() && c.removed[at[0].identity()] {
		return true
	}
	for side, s := range at {
		isEnd := s.node.Exists() && !s.node.HasChildren() && !isDefault(s.node) && !at[1-side].node.HasChildren()
		if isEnd && !c.said[side][s.identity()] {
			return false
		}
	}
	return !slices.ContainsFunc(at.differing(), func(child versions) bool { return !c.saysAll(child) })
}
