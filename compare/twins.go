package compare

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/netdrift/netdrift/model"
)

// A device may show one setting under two nodes, or move it from one to the other. The insides of twins
// differ too much to be mapped, so they are matched by their words: the values, keys and flags in them.

// twinPair ties a node to one of its twins.
type twinPair struct {
	node, twin model.Path
	// leads says that the twin is the one to report what both show.
	leads bool
}

// twinEdit holds the words that came and went in a twin.
type twinEdit struct{ added, removed words }

type words map[string]bool

// withTwins gives a position its node's twins. Inside the twin of a declared node, that node's claims apply.
func (w *differ) withTwins(at position) position {
	twins := w.policy.Twins(at.path)
	if len(twins) == 0 && at.echo != nil && at.echo.IsEcho() {
		at.tolerated = true
	}
	ownIsDeclared := at.claim != nil
	for _, twin := range twins {
		if keys := at.path.Last().Keys(); len(keys) > 0 && len(keys) == max(len(twin.Last().Schema.Keys), 1) && isList(twin.Last().Schema) {
			twin = twin.Parent().Append(twin.Last().Schema.Step(keys...))
		}
		declared := position{top: at.top, owner: at.owner}.under(w.claims.Root().At(twin))
		pair := twinPair{node: at.path, twin: twin}
		pair.leads = w.twinLeads(at, twin, ownIsDeclared, declared.claim != nil)
		at.twins = append(slices.Clip(at.twins), pair)

		if declared.claim == nil || at.claim != nil {
			continue
		}
		at.top, at.owner = declared.top, declared.owner
		if standIn := declared.claim.Twin(); len(standIn) == len(at.path) && standIn.HasPrefix(at.path) {
			at.claim, at.declaredAs = declared.claim, twin
		}
	}
	return at
}

// twinLeads reports whether the twin, and not the node at a position, is the one to report what both show.
// It must give the opposite answer from the twin's side, or an edit would be reported twice or never.
func (w *differ) twinLeads(at position, twin model.Path, ownIsDeclared, twinIsDeclared bool) bool {
	for _, outer := range at.twins {
		if len(outer.node) < len(at.path) && twin.HasPrefix(outer.twin) {
			return outer.leads
		}
	}
	isStale := func(path model.Path) bool { return w.reported.has(path) || w.wasStale.has(path) }
	if own, other := ownIsDeclared || isStale(at.path), twinIsDeclared || isStale(twin); own != other {
		return other
	}
	return namesOf(twin) > namesOf(at.path) // a newer node's name mostly extends the older one's
}

func namesOf(path model.Path) string {
	var names strings.Builder
	for _, step := range path {
		names.WriteString("/" + step.Schema.Name)
	}
	return names.String()
}

func isList(schema *model.Schema) bool {
	return schema.Shape == model.List || schema.Shape == model.LeafList
}

// nodesIn returns what a tree has of the twin: its node, or the entries of its list that go with the pair's own node.
func (p twinPair) nodesIn(tree model.Node) []model.Node {
	last, ownKeys := p.twin.Last(), p.node.Last().Keys()
	if node := tree.At(p.twin); node.Exists() {
		return []model.Node{node}
	} else if !isList(last.Schema) || last.Keys() != nil {
		return nil
	}
	return slices.DeleteFunc(tree.At(p.twin.Parent()).Sorted(), func(entry model.Node) bool {
		return entry.Schema != last.Schema || len(ownKeys) > 0 && entry.Keys()[0] != ownKeys[0]
	})
}

// repeatsWholeTwin reports whether a node that only one tree has says nothing beyond its twin. It then records the node as repeated.
func (w *differ) repeatsWholeTwin(at position, was, now model.Node) bool {
	node, own, other := now, w.live, w.before
	if !now.Exists() {
		node, own, other = was, w.before, w.live
	}
	for _, pair := range at.twins {
		if len(pair.node) != len(at.path) {
			continue
		}
		beside, opposite := wordsInside(pair.nodesIn(own)...), wordsInside(pair.nodesIn(other)...)
		var repeats bool
		switch {
		case len(opposite) == 0: // both twins came, or went
			repeats = pair.leads && len(beside) > 0
		case len(beside) == 0: // the setting moved
			repeats = maps.Equal(wordsInside(node), opposite)
		default: // the device shows the twin in both trees
			repeats = node.Schema.Shape != model.Leaf || beside.hasAny(wordsInside(node))
		}
		if repeats {
			w.found = append(w.found, difference{path: at.path, was: was, now: now, verdict: repeated, repeats: pair.twinRoot()})
			return true
		}
	}
	return false
}

// twinRoot returns the path at or below which the differences of the twin lie.
func (p twinPair) twinRoot() model.Path {
	if last := p.twin.Last(); isList(last.Schema) && last.Keys() == nil {
		return p.twin.Parent()
	}
	return p.twin
}

// repeatedFrom returns the twin that shows a difference too and leads in reporting it, or nil.
func (w *differ) repeatedFrom(at position, d difference) model.Path {
	for _, pair := range at.twins {
		if !pair.leads {
			continue
		}
		if len(pair.node) == len(at.path) && w.reported.has(pair.twin) {
			return pair.twin
		}
		if d.isReordering() {
			if len(pair.nodesIn(w.before)) > 0 && len(pair.nodesIn(w.live)) > 0 {
				return pair.twinRoot()
			}
			continue
		}
		edit := w.editOf(pair)
		isWholeTwin := len(pair.node) == len(at.path) && len(edit.added)+len(edit.removed) > 0 && cmp.Or(d.now, d.was).Schema.Shape == model.Leaf
		if isWholeTwin || edit.added.hasAny(wordsOf(d.now)) || edit.removed.hasAny(wordsOf(d.was)) {
			return pair.twinRoot()
		}
	}
	return nil
}

func (w *differ) editOf(pair twinPair) twinEdit {
	key := pair.node.Identity() + pair.twin.Identity()
	edit, ok := w.twinEdits[key]
	if ok {
		return edit
	}
	edit = twinEdit{words{}, words{}}
	for _, node := range slices.Concat(pair.nodesIn(w.before), pair.nodesIn(w.live)) {
		path := pair.twin.Parent().Append(node.Step)
		edit.collect(w.before.At(path), w.live.At(path))
	}
	w.twinEdits[key] = edit
	return edit
}

func (e twinEdit) collect(was, now model.Node) {
	if was.Exists() && now.Exists() && now.Schema.Shape != model.Leaf {
		for step := range now.Differences(was) {
			e.collect(was.Child(step), now.Child(step))
		}
	} else if !was.Same(now) {
		e.removed.add(was)
		e.added.add(now)
	}
}

func wordsOf(node model.Node) words {
	all := words{}
	all.add(node)
	return all
}

// wordsInside leaves out the nodes' own names, which differ between twins.
func wordsInside(nodes ...model.Node) words {
	all := words{}
	for _, node := range nodes {
		all.addAs("", node)
	}
	return all
}

func (all words) add(node model.Node) {
	if node.Exists() {
		all.addAs(node.Schema.Name, node)
	}
}

func (all words) addAs(name string, node model.Node) {
	if isDefault(node) {
		return
	}
	switch value := node.Value(); {
	case node.Schema.Shape == model.Presence && !node.HasChildren(), value == "true":
		all[name] = true
	case value == "false":
		all["no "+name] = true
	case node.Schema.Shape == model.Leaf && node.Schema.Canonical != nil:
		all[node.Schema.Canonical(value)] = true
	case node.Schema.Shape == model.Leaf:
		all[cmp.Or(value, name)] = true
	}
	for _, key := range node.Keys() {
		all[key] = true
	}
	for child := range node.Children() {
		all.add(child)
	}
}

func (all words) hasAny(some words) bool {
	for word := range some {
		if all[word] {
			return true
		}
	}
	return false
}
