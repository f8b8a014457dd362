package compare

import (
	"cmp"
	"slices"

	"github.com/netdrift/netdrift/model"
)

// difference is one node that is added, removed or changed, or one list that is in another order.
type difference struct {
	path     model.Path
	was, now model.Node // both are absent for a list in another order
	verdict  verdict
	owner    *model.Owner
	guarded  bool
	origin   model.Origin

	oldOrder, newOrder string
	repeats            model.Path // the twin, for a repeated difference
}

// node returns the live node, or the baseline's node if the live tree has none.
func (d difference) node() model.Node { return cmp.Or(d.now, d.was) }

// isWholeEntry reports whether something other than a leaf came or went.
func (d difference) isWholeEntry() bool {
	return d.was.Exists() != d.now.Exists() && d.node().Schema.Shape != model.Leaf
}

func (d difference) isReordering() bool { return !d.was.Exists() && !d.now.Exists() }

func (d difference) finding() model.Finding {
	return model.Finding{
		Kind: model.Unmanaged, Path: d.path, Owner: d.owner, Origin: d.origin, Before: d.was,
		Expected: cmp.Or(d.oldOrder, d.was.Value()), Actual: cmp.Or(d.newOrder, d.now.Value()),
	}
}

// differ walks a baseline beside a live tree, where the two differ.
type differ struct {
	BaselineOptions

	claims       *model.Claims
	policy       model.BaselinePolicy
	areas        guardedAreas
	before, live model.Node
	first        bool // there is no baseline yet

	// reported holds the paths of the findings that the claims give where the trees differ, and wasStale those that were stale.
	reported, wasStale pathSet
	resourceLists      map[*model.Schema]bool // whether an entry of the list is the root of a resource
	twinEdits          map[string]twinEdit
	kinds              map[*model.Claim]map[string]bool

	found  []difference
	passed int // counts the nodes that were passed over as the device's or another system's
}

func findDifferences(claims *model.Claims, before, live model.Node, options BaselineOptions) []difference {
	policy := baselinePolicyOf(claims)
	w := differ{
		BaselineOptions: options, claims: claims, policy: policy, areas: guardedAreas{policy, options.Guarded},
		before: before, live: live, first: !before.Exists(), reported: newPathSet(), wasStale: newPathSet(),
		resourceLists: map[*model.Schema]bool{}, twinEdits: map[string]twinEdit{}, kinds: map[*model.Claim]map[string]bool{},
	}
	for _, f := range run(claims, live, before) {
		w.reported.add(f.Path)
	}
	if !w.first {
		for _, f := range run(claims, before, live) {
			if f.Kind == model.Stale {
				w.wasStale.add(f.Path)
			}
			// A line that stood in place of a hidden default is put right by going away.
			if f.Kind == model.Changed && f.Claim.MayBeAbsent() && w.kindOf(f.Path.Parent()) != "" {
				w.wasStale.add(f.Path.Parent())
			}
		}
	}
	w.children(position{}.under(claims.Root()), before, live)
	return w.found
}

func (w *differ) children(at position, was, now model.Node) {
	var moved []*model.Schema
	wasRespelt, isRespelt := respeltChildren(at.claim, was), respeltChildren(at.claim, now)
	for step := range now.Differences(was) {
		old, current := was.Child(step), now.Child(step)
		if isRespelt(current) || !current.Exists() && wasRespelt(old) {
			continue // the claims have judged it under another name
		}
		if old.Exists() && current.Exists() {
			if old.Place() != current.Place() && !slices.Contains(moved, step.Schema) {
				moved = append(moved, step.Schema)
			}
			if old.Same(current) {
				continue
			}
		}
		w.node(w.child(at, step), old, current)
	}
	for _, list := range moved {
		w.order(at, list, was, now)
	}
}

// respeltChildren returns a test for the children of a node that are compared with a claim in another spelling.
func respeltChildren(claim *model.Claim, node model.Node) func(child model.Node) bool {
	respelt := node
	if claim != nil && node.Exists() {
		respelt, _ = claim.Respelt(node)
	}
	if respelt.Same(node) {
		return func(model.Node) bool { return false }
	}
	return func(child model.Node) bool { return child.Exists() && !respelt.Child(child.Step).Same(child) }
}

// displacesReported reports whether a node is the other case of a choice that makes a declared sibling missing.
func (w *differ) displacesReported(at position) bool {
	schema := at.path.Last().Schema
	if at.parent == nil || len(schema.Cases) == 0 {
		return false
	}
	return slices.ContainsFunc(at.parent.Children(), func(sibling *model.Claim) bool {
		return sibling.RestsOnDefault() && sibling.Step().Schema.Excludes(schema) && w.reported.has(sibling.Path())
	})
}

func (w *differ) node(at position, was, now model.Node) {
	node := cmp.Or(now, was)
	oneSided := !was.Exists() || !now.Exists()
	switch {
	case w.policy.Immaterial(at.path, w.before, w.live):
	case w.reported.has(at.declaredAs):
		// What went with a missing node must be known when the node comes back.
		if !now.Exists() && was.HasChildren() {
			w.found = append(w.found, difference{path: at.path, was: was, verdict: keep})
		}
	case !was.Exists() && w.displacesReported(at):
		w.found = append(w.found, difference{path: at.path, now: now, verdict: keep})
	case !now.Exists() && w.wasStale.has(at.declaredAs):
	case w.SecretsHidden && isOnlySecret(node):
		if was.Exists() {
			w.found = append(w.found, difference{path: at.path, was: was, now: now, verdict: keep})
		}
	case at.claim != nil && at.claim.Demand().Negative() && !now.Exists():
	case oneSided && w.repeatsWholeTwin(at, was, now):
	case node.Schema.Shape == model.Leaf:
		w.leaf(at, was, now)
	case at.claim != nil && at.claim.Demand() == model.Valued: // an entry that stands in for a leaf
	case oneSided && at.claim != nil:
		w.declaredNode(at, was, now)
	case oneSided:
		w.undeclaredNode(at, was, now)
	default:
		w.commonNode(at, was, now)
	}
}

func isOnlySecret(node model.Node) bool {
	if node.Schema.Secret || node.Masked() {
		return true
	}
	for child := range node.Children() {
		if !isOnlySecret(child) {
			return false
		}
	}
	return node.HasChildren() && node.Schema.Shape != model.List
}

func (w *differ) leaf(at position, was, now model.Node) {
	node := cmp.Or(now, was)
	switch {
	case was.Exists() && now.Exists() && node.Schema.Equal(was.Value(), now.Value()):
	case model.IsMask(was.Value()) && now.Exists() && was.Value() == node.Schema.MaskValue(now.Value()): // it is no longer sensitive
	case model.SaysNothing(w.policy, at.path, was) && model.SaysNothing(w.policy, at.path, now):
		if !isDefault(node) {
			w.passed++
		}
	case w.explains(at.claim, was, now):
	case (w.first || at.entering) && !w.claims.Policy().Reportable(at.path, node):
	default:
		w.add(at, difference{was: was, now: now})
	}
}

// explains reports whether a claim that holds accounts for the difference in its leaf.
func (w *differ) explains(claim *model.Claim, was, now model.Node) bool {
	switch {
	case claim == nil || claim.Demand() == model.Passing || claim.Demand() == model.Removed:
		return false
	case claim.Step().Schema.Secret && was.Exists() && now.Exists():
		return w.ChecksSecret != nil && w.ChecksSecret(claim)
	}
	// A value that cannot be compared with intent can still be compared with the one before it.
	return claim.Demand().Positive() || !was.Exists() && claim.Demand() == model.Withheld || w.first
}

// declaredNode handles a node that only one tree has, and at or below which something is declared.
func (w *differ) declaredNode(at position, was, now model.Node) {
	isEntry := cmp.Or(now, was).Schema.Shape != model.Container
	switch {
	case now.Exists():
		at.applied = at.applied || (isEntry || at.claim.IsTop()) && isMet(at.claim, now)
	case isEntry && !at.claim.Demand().Positive():
		w.add(at, difference{was: was})
		return
	}
	at.entering = at.entering || isEntry
	w.children(at, was, now)
}

// isMet reports whether a node has anything that is declared to be there.
func isMet(claim *model.Claim, node model.Node) bool {
	return node.Exists() && (claim.Demand().Positive() ||
		slices.ContainsFunc(claim.Children(), func(child *model.Claim) bool { return isMet(child, node.Child(child.Step())) }))
}

// undeclaredNode handles a node that only one tree has, and of which nothing is declared.
func (w *differ) undeclaredNode(at position, was, now model.Node) {
	node := cmp.Or(now, was)
	maker, policy := w.policy.MakerOf(at.path, node), w.claims.Policy()
	if maker == model.Device || policy.Foreign(at.path, node) {
		w.passed++
		if maker == model.Device || w.first {
			return
		}
		at.tolerated = true
	}
	reportable := !w.first && !at.entering || policy.Reportable(at.path, node)
	switch {
	case node.Schema.Shape == model.Container:
		found, passed := len(w.found), w.passed
		w.children(at, was, now)
		if w.passed == passed && policy.Reportable(at.path, node) {
			w.mergeSince(found, at, was, now)
		}
	case !reportable || maker == model.Scaffold || maker == model.Factory && w.first:
		at.entering = true
		w.children(at, was, now)
	default:
		w.add(at, difference{was: was, now: now})
	}
}

// mergeSince replaces the differences found inside a container by one for the container, if they all have one verdict.
func (w *differ) mergeSince(start int, at position, was, now model.Node) {
	inside := w.found[start:]
	if len(inside) == 0 || inside[0].verdict < asChange {
		return
	}
	whole := inside[0]
	differs := func(d difference) bool {
		isGuardedApart := d.guarded != whole.guarded && d.origin == model.FromBaseline
		return d.verdict != whole.verdict || d.owner != whole.owner || d.origin != whole.origin || isGuardedApart
	}
	if !slices.ContainsFunc(inside, differs) {
		whole.path, whole.was, whole.now = at.path, was, now
		whole.guarded = slices.ContainsFunc(inside, func(d difference) bool { return d.guarded })
		w.found = append(w.found[:start], whole)
	}
}

// commonNode handles a node that both trees have, with different content.
func (w *differ) commonNode(at position, was, now model.Node) {
	if policy := w.claims.Policy(); at.claim == nil {
		oldMaker, newMaker := w.policy.MakerOf(at.path, was), w.policy.MakerOf(at.path, now)
		switch {
		case oldMaker == model.Device && newMaker == model.Device:
			return
		case policy.Foreign(at.path, was) && policy.Foreign(at.path, now):
			at.tolerated = true
		case oldMaker == model.Device && newMaker == model.Operator && !w.reportsLeaves(at.path, now):
			// An object that the device keeps empty is made by filling it in.
			w.add(at, difference{was: was, now: now})
			return
		}
	}
	w.children(at, was, now)
}

func (w *differ) reportsLeaves(path model.Path, node model.Node) bool {
	for child := range node.Children() {
		if child.Schema.Shape == model.Leaf && !w.claims.Policy().Reportable(path.Append(child.Step), child) {
			return false
		}
	}
	return true
}

// order reports a list whose entries have changed places, unless intent speaks for that list.
func (w *differ) order(at position, list *model.Schema, was, now model.Node) {
	isList := func(collection *model.Collection) bool { return collection.Schema.Name == list.Name }
	if at.claim != nil && slices.ContainsFunc(at.claim.Collections(), isList) {
		return
	}
	inBoth := func(parent, other model.Node) []model.Node {
		return slices.DeleteFunc(parent.Sorted(), func(entry model.Node) bool { return entry.Schema != list || !other.Child(entry.Step).Exists() })
	}
	old, current := inBoth(was, now), inBoth(now, was)
	at = w.child(at, list.Step())
	if !slices.EqualFunc(old, current, func(a, b model.Node) bool { return a.Is(b.Step) }) && !w.policy.Immaterial(at.path, w.before, w.live) {
		w.add(at, difference{oldOrder: listKeys(old), newOrder: listKeys(current)})
	}
}
