package compare

import (
	"cmp"

	"github.com/netdrift/netdrift/model"
)

// scope says what an undeclared node is called here, if anything, and for whom.
type scope struct {
	kind  model.Kind
	owner *model.Owner
}

func (s scope) enter(claim *model.Claim) scope {
	switch demand := claim.Demand(); {
	case demand == model.Tolerated || demand == model.Withheld || demand == model.Disputed:
		return scope{}
	case claim.IsExact():
		return scope{model.Stale, claim.Owner()}
	}
	return s
}

// undeclared judges a child of parent's node on which there is no claim.
func (w *walker) undeclared(parent *model.Claim, step model.Step, node model.Node, within scope) {
	if parent.Withholds(step.Schema) {
		return
	}
	for _, c := range parent.Collections() {
		if c.Whole && c.Schema == step.Schema && (c.Selects == nil || c.Selects(node)) {
			path := parent.Path().Append(step)
			if c.WithForeign || !w.policy.Foreign(path, node) {
				w.findings = append(w.findings, model.Finding{
					Kind: model.Stale, Path: path, Owner: c.Owner, Attribute: c.Attribute, Actual: node.Value(),
				})
			}
			return
		}
	}
	if all := parent.Child(step.Schema.Step()); all != nil && all.Demand() == model.Tolerated {
		return // the list is tolerated as a whole
	}
	if within.kind != "" {
		w.extra(parent.Path().Append(step), node, within)
	}
}

// extra reports the topmost nodes at or below path that are settings and hold nothing foreign.
func (w *walker) extra(path model.Path, node model.Node, within scope) {
	settings, foreign := w.contents(path, node)
	switch {
	case !settings:
	case !foreign && w.policy.Reportable(path, node):
		w.findings = append(w.findings, model.Finding{Kind: within.kind, Path: path, Owner: within.owner, Actual: node.Value()})
	default:
		for child := range node.Children() {
			w.extra(path.Append(child.Step), child, within)
		}
	}
}

// contents reports whether a node amounts to any setting that somebody made, and whether to any that is foreign.
// A container is only the sum of its children, and a leaf at its default says nothing.
func (w *walker) contents(path model.Path, node model.Node) (settings, foreign bool) {
	switch {
	case w.policy.Foreign(path, node):
		return false, true
	case node.Schema.Shape == model.Leaf:
		return !node.Schema.IsDefault(node.Value()), false
	case node.Schema.Shape != model.Container:
		return true, false
	}
	for child := range node.Children() {
		s, f := w.contents(path.Append(child.Step), child)
		settings, foreign = settings || s, foreign || f
	}
	return settings, foreign
}

// onlyTolerates reports whether a claim is there only as the way to twins, which declares nothing in itself.
func onlyTolerates(claim *model.Claim) bool {
	if claim.Demand() != model.Passing || claim.Owner() != nil || len(claim.Collections()) > 0 {
		return false
	}
	for _, child := range claim.Children() {
		if child.Demand() != model.Tolerated && !onlyTolerates(child) {
			return false
		}
	}
	return len(claim.Children()) > 0
}

// holdsTolerated reports whether any node below live is one that a claim tolerates.
func holdsTolerated(claim *model.Claim, live model.Node) bool {
	for node := range live.Children() {
		child := cmp.Or(claim.Child(node.Step), claim.Child(node.Schema.Step()))
		if child != nil && (child.Demand() == model.Tolerated || holdsTolerated(child, node)) {
			return true
		}
	}
	return false
}
