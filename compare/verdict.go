package compare

import (
	"slices"

	"github.com/netdrift/netdrift/model"
)

// verdict says what becomes of a difference between a baseline and a live tree.
type verdict uint8

const (
	follow    verdict = iota // nothing is reported, and the baseline moves on
	keep                     // nothing is reported, and the baseline keeps what it has
	repeated                 // a twin shows the same difference, and this one shares its fate
	asChange                 // a change
	asApplied                // a change that came with a new resource
	asFinding                // a finding, unless something excuses it
)

// add records a difference at a position, with its verdict.
func (w *differ) add(at position, d difference) {
	d.path, d.owner, d.origin = at.path, at.owner, model.FromBaseline
	d.guarded = at.guarded || w.areas.lieBelow(at.path, d.node())
	d.repeats = w.repeatedFrom(at, d)
	w.found = append(w.found, w.classify(at, d))
}

// classify gives a difference its verdict, and a finding its owner.
func (w *differ) classify(at position, d difference) difference {
	manager := w.managerOf(at)
	matters := d.guarded || manager != nil || d.isWholeEntry() && w.liesAmongDeclared(at)
	isExempt := at.tolerated || w.comesWithDevice(d)
	switch {
	case d.repeats != nil:
		d.verdict = repeated
	case !isExempt && w.Strict != nil && (matters || at.owner != nil) && w.Strict(d.finding()):
		d.verdict = asFinding
		if at.owner != nil && d.now.Exists() && !d.was.Exists() {
			d.origin = "" // intent alone shows it, since it lies below a resource
		}
	case w.first:
		d.verdict = follow
	case isExempt:
		d.verdict = asChange
	case at.applied:
		d.verdict = asApplied
	case matters:
		d.verdict, d.owner = asFinding, manager
	default:
		d.verdict, d.owner = asChange, nil
	}
	return d
}

// comesWithDevice reports whether a node came or went as hardware and releases bring theirs. The removal of a guarded entry is never that.
func (w *differ) comesWithDevice(d difference) bool {
	if d.was.Exists() == d.now.Exists() || d.guarded && d.isWholeEntry() && !d.now.Exists() {
		return false
	}
	return w.policy.MakerOf(d.path, d.node()) == model.Factory
}

// managerOf returns the resource that has a say at a position, or nil.
func (w *differ) managerOf(at position) *model.Owner {
	if at.top == nil {
		return nil
	}
	for _, owner := range append([]*model.Owner{at.owner}, at.top.Owners()...) {
		if w.policy.Manages(owner, at.declaredAs) {
			return owner
		}
	}
	return nil
}

// liesAmongDeclared reports whether an entry holds something declared, or intent declares others of its list or class.
func (w *differ) liesAmongDeclared(at position) bool {
	list := at.declaredAs.Last().Schema
	isDeclared := func(claim *model.Claim) bool { return claim.Demand().Positive() }
	switch {
	case at.claim != nil:
		for claim := range at.claim.All() {
			if isDeclared(claim) {
				return true
			}
		}
		return false
	case list.Shape != model.List && list.Shape != model.LeafList:
		return false
	case w.first && w.policy.MakerOf(at.path, w.live.At(at.path)) == model.Shared:
		return false
	}
	if kind := w.kindOf(at.path); kind != "" {
		return w.declaredKinds(at.parent)[kind]
	}
	known, ok := w.resourceLists[list]
	if !ok && !w.first { // strict leaves alone the parts of a tree in which nothing is declared
		known = holdsResource(w.claims.Root(), at.declaredAs)
		w.resourceLists[list] = known
	}
	return known || at.parent != nil &&
		slices.ContainsFunc(at.parent.Children(), func(c *model.Claim) bool { return c.Step().Schema == list && isDeclared(c) })
}

func (w *differ) kindOf(path model.Path) string {
	if mixed, ok := w.policy.(model.MixedLists); ok {
		return mixed.KindOf(path)
	}
	return ""
}

// declaredKinds returns the kinds of the entries that are declared directly below a claim, which may be nil.
func (w *differ) declaredKinds(parent *model.Claim) map[string]bool {
	if parent != nil && w.kinds[parent] == nil {
		w.kinds[parent] = map[string]bool{}
		for _, child := range parent.Children() {
			if child.Demand().Positive() {
				w.kinds[parent][w.kindOf(child.Path())] = true
			}
		}
	}
	return w.kinds[parent]
}

// holdsResource reports whether the root of a resource lies at path below claim, whatever the keys on the way.
func holdsResource(claim *model.Claim, path model.Path) bool {
	if len(path) == 0 {
		return claim.IsTop() && !claim.Demand().Negative()
	}
	return slices.ContainsFunc(claim.Children(), func(child *model.Claim) bool {
		return child.Step().Schema == path[0].Schema && holdsResource(child, path[1:])
	})
}
