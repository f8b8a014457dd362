package compare

import (
	"cmp"
	"slices"

	"github.com/netdrift/netdrift/model"
)

// withRepeats adds the differences that repeat a held difference. If the baseline moved past them, undoing an edit would be reported.
func withRepeats(held, all []difference) []difference {
	paths := newPathSet()
	for _, d := range held {
		paths.add(d.path)
	}
	for _, d := range all {
		if d.verdict == repeated && paths.overlaps(d.repeats) {
			held = append(held, d)
		}
	}
	return held
}

// hold returns live with the content that before has at the held differences.
func hold(before, live model.Node, held []difference) Baseline {
	next := Baseline{Tree: live}
	var lists []model.Path // the ordered ones that get an entry back
	seen := newPathSet()
	for _, d := range held {
		next.Held = append(next.Held, d.path)
		switch {
		case d.isReordering():
			next.Tree = withOrder(next.Tree, d.path, before, live)
		case !d.was.Exists():
			next.Tree = next.Tree.Without(d.path)
		default:
			next.Tree = next.Tree.With(d.path.Parent(), d.was)
			if list := d.path.Parent().Append(d.was.Schema.Step()); d.was.Schema.Ordered && !seen.has(list) {
				lists = append(lists, list)
				seen.add(list)
			}
		}
	}
	for _, list := range lists {
		isList := func(d difference) bool { return len(d.path) == len(list) && d.path.HasPrefix(list) }
		if slices.ContainsFunc(held, isList) {
			next.Tree = withOrder(next.Tree, list, before, live)
		} else {
			next.Tree = withOrder(next.Tree, list, live, before)
		}
	}
	return next
}

// withOrder sorts the entries of a list as the tree first has them. An entry that only the tree second has
// follows its predecessor there.
func withOrder(tree model.Node, list model.Path, first, second model.Node) model.Node {
	schema, parent := list.Last().Schema, tree.At(list.Parent())
	leading, other := first.At(list.Parent()), second.At(list.Parent())
	rank := func(entry model.Node) (place, after int) {
		if own := leading.Child(entry.Step); own.Exists() {
			return own.Place(), -1
		}
		place, after = -1, other.Child(entry.Step).Place()
		nearest := -1
		for sibling := range other.Children() {
			if own := leading.Child(sibling.Step); sibling.Schema == schema && own.Exists() && nearest < sibling.Place() && sibling.Place() < after {
				nearest, place = sibling.Place(), own.Place()
			}
		}
		return place, after
	}
	type ranked struct {
		node         model.Node
		place, after int
	}
	var builder model.Builder
	var entries []ranked
	builder.Start(parent.Step)
	for _, child := range parent.Sorted() {
		if child.Schema != schema {
			builder.Add(child)
			continue
		}
		place, after := rank(child)
		entries = append(entries, ranked{child, place, after})
	}
	slices.SortFunc(entries, func(a, b ranked) int { return cmp.Or(a.place-b.place, a.after-b.after) })
	for _, entry := range entries {
		builder.Add(entry.node)
	}
	if len(list) == 1 {
		return builder.Finish()
	}
	return tree.With(list.Parent().Parent(), builder.Finish())
}
