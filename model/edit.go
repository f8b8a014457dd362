package model

// With returns a tree in which child replaces its namesake below the node at parent, which is made if need be.
// The two trees share all else. A new entry of an ordered list goes last, and an empty Container is removed.
func (n Node) With(parent Path, child Node) Node {
	if len(parent) == 0 {
		return n.put(n.positioned(child))
	}
	next := n.Child(parent[0])
	if !next.Exists() {
		next = n.positioned(parent[0].Empty())
	}
	return n.put(next.With(parent[1:], child))
}

// Without returns a tree that lacks the node at path, and the containers that held only that.
// A list's step without keys removes all its entries.
func (n Node) Without(path Path) Node {
	if len(path) == 0 {
		return n.Empty()
	}
	step := path[0]
	next := n.Child(step)
	switch {
	case next.Exists() && len(path) > 1:
		return n.put(next.Without(path[1:]))
	case next.Exists():
		return n.remove(next.Step)
	case len(path) == 1 && step.key == "":
		for child := range n.Children() {
			if child.Schema == step.Schema {
				n = n.remove(child.Step)
			}
		}
	}
	return n
}

// Renamed returns a node in which the entry at one step has the keys of another. The entry keeps its place.
func (n Node) Renamed(from, to Step) Node {
	entry := n.Child(from)
	entry.Step = to
	return n.remove(from).put(entry)
}

// Merge returns n with other laid over it, as a NETCONF merge does: leaves are replaced, and entries add up.
func (n Node) Merge(other Node) Node {
	if !n.HasChildren() {
		other.place = n.place
		return other
	}
	for _, child := range other.Sorted() {
		n = n.With(nil, n.Child(child.Step).Merge(child))
	}
	return n
}

// Sharing returns n in the memory of other, wherever the two hold the same. A tree that has been read again
// then costs only its differences, while a baseline or the history still holds the one before.
func (n Node) Sharing(other Node) Node {
	n.block = n.block.sharing(other.block)
	return n
}

// positioned gives an entry of an ordered list the place that it has below n, or else the last.
func (n Node) positioned(child Node) Node {
	if !child.Schema.Ordered {
		return child
	}
	if old := n.Child(child.Step); old.Exists() {
		child.place = old.place
		return child
	}
	child.place = 0
	for sibling := range n.Children() {
		child.place = max(child.place, sibling.place+1)
	}
	return child
}

func (n Node) put(child Node) Node {
	if child.Schema.Shape == Container && !child.HasChildren() {
		return n.remove(child.Step)
	}
	var scratch [inlineLimit + 128]byte
	children := n.children()
	return n.holding(children.put(child.Schema.index, child.id, appendRecord(scratch[:0], child), child.block, 0))
}

func (n Node) remove(step Step) Node {
	children := n.children()
	return n.holding(children.put(step.Schema.index, step.id, nil, nil, 0))
}

func (n Node) holding(children block) Node {
	if len(children.records) <= inlineLimit && len(children.blocks) == 0 {
		n.body, n.block = children.records, nil
	} else {
		n.body, n.block = "", seal(children, 0)
	}
	return n
}
