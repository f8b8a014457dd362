package model

import (
	"cmp"
	"fmt"
	"hash/maphash"
	"io"
	"iter"
	"slices"
	"strings"
)

// Node is a place in an immutable tree of configuration, with all below it. It is a small value: copy it freely.
// The zero Node is absent, and has no children.
type Node struct {
	Step

	place int    // in an ordered list
	body  string // a leaf's value, or a small node's records
	block *block // a large node's
}

// Empty returns the node of that step with nothing below it. For the root's step, that is an empty tree.
func (s Step) Empty() Node { return Node{Step: s} }

// Leaf returns a leaf, or an entry of a leaf-list.
func (s *Schema) Leaf(value string) Node {
	switch {
	case s.Shape == LeafList:
		return Node{Step: s.Step(value)}
	case s.Secret:
		return Node{Step: s.Step(), body: s.Seal(value, "")}
	}
	return Node{Step: s.Step(), body: s.Scrubbed(value)}
}

// Exists reports whether n is present.
func (n Node) Exists() bool { return n.Schema != nil }

// Value returns a leaf's or a leaf-list entry's value as it was spelt, else "".
func (n Node) Value() string {
	switch {
	case !n.Exists():
		return ""
	case n.Schema.Shape == Leaf:
		return n.body
	case n.Schema.Shape == LeafList:
		return plainKey(n.key)
	}
	return ""
}

// Place ranks an entry among those of its ordered list.
func (n Node) Place() int { return n.place }

// HasChildren reports whether anything lies below n.
func (n Node) HasChildren() bool { return n.block != nil || n.body != "" && n.Schema.Shape != Leaf }

// Size returns about how many bytes are packed below n.
func (n Node) Size() int { return len(n.body) + n.block.size() }

// Same reports cheaply whether two nodes hold the same below them. It may miss that equal ones are.
func (n Node) Same(other Node) bool {
	if n.block != nil && other.block != nil {
		return n.block.hash == other.block.hash
	}
	return n.Schema == other.Schema && n.block == other.block && n.body == other.body
}

// Hash is cheap, and differs within one process for nodes that are not the Same.
func (n Node) Hash() uint64 {
	switch {
	case !n.Exists():
		return 0
	case n.block != nil:
		return n.block.hash
	}
	return maphash.String(seed, n.body)
}

func (n Node) children() block {
	switch {
	case n.block != nil:
		return *n.block
	case n.HasChildren():
		return block{records: n.body}
	}
	return block{}
}

func (n Node) unpack(r record, below *block) Node {
	child := Node{Step: Step{Schema: n.Schema.children.Load().byIndex[r.index()], key: r.id, id: r.id}, block: below}
	if r.tag&respelt != 0 {
		child.key, r.rest = cutText(r.rest)
	}
	if r.tag&placed != 0 {
		child.place, r.rest = cutNumber(r.rest)
	}
	if below == nil {
		child.body = r.rest
	}
	return child
}

// Child returns the child at step. A step from elsewhere in the schema is taken by its name and keys.
func (n Node) Child(step Step) Node {
	if !n.HasChildren() || step.Schema == nil {
		return Node{}
	}
	if step.Schema.parent != n.Schema {
		own := n.Schema.Child(step.Schema.Name)
		if own == nil {
			return Node{}
		}
		step = own.Step(step.Keys()...)
	}
	children := n.children()
	r, below, ok := children.find(step.Schema.index, step.id, 0)
	if !ok {
		return Node{}
	}
	return n.unpack(r, below)
}

// Get returns the child of that name and keys.
func (n Node) Get(name string, keys ...string) Node {
	if !n.HasChildren() {
		return Node{}
	}
	schema := n.Schema.Child(name)
	if schema == nil {
		return Node{}
	}
	return n.Child(schema.Step(keys...))
}

// At returns the node at path below n.
func (n Node) At(path Path) Node {
	for _, step := range path {
		n = n.Child(step)
	}
	return n
}

// Children yields the children in no particular order.
func (n Node) Children() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		children := n.children()
		children.each(func(r record, below *block) bool { return yield(n.unpack(r, below)) })
	}
}

// Sorted returns the children by name, and the entries of one list by their place or else by their keys.
func (n Node) Sorted() []Node { return slices.SortedFunc(n.Children(), CompareSiblings) }

// CompareSiblings is the order of Sorted.
func CompareSiblings(a, b Node) int {
	if a.Schema != b.Schema {
		if order := cmp.Or(cmp.Compare(a.Schema.Name, b.Schema.Name), cmp.Compare(a.Schema.Shape, b.Schema.Shape)); order != 0 {
			return order
		}
	}
	return cmp.Or(a.place-b.place, len(a.id)-len(b.id), strings.Compare(a.id, b.id))
}

// Differences yields the step of each child that is not the Same in other, or is in only one of the two.
// It takes time in proportion to the differences, not to the children.
func (n Node) Differences(other Node) iter.Seq[Step] {
	if !n.Exists() {
		n, other = other, n
	}
	return func(yield func(Step) bool) {
		a, b := n.children(), other.children()
		differences(&a, &b, 0, func(r record) bool { return yield(n.unpack(r, nil).Step) })
	}
}

// Digest identifies n's content, whatever its spelling, and across processes. That of an absent node is "".
func (n Node) Digest() string { return n.digest(true) }

func (n Node) writeCanonical(w io.Writer, withSecrets bool) {
	value := n.id
	switch {
	case n.Schema.IsSecretLeaf() && withSecrets:
		value = n.body
	case n.Schema.IsSecretLeaf():
		value = n.Schema.canonical(Hidden)
	case n.Schema.Shape == Leaf:
		value = n.Schema.canonical(n.body)
	}
	_, _ = fmt.Fprintf(w, "%q%q(", n.Schema.Name, value) // a hash takes every write
	for _, child := range n.Sorted() {
		child.writeCanonical(w, withSecrets)
	}
	_, _ = io.WriteString(w, ")")
}
