package compare

import (
	"slices"

	"github.com/netdrift/netdrift/model"
)

// maxUnfolded is how many findings inside one absent node are each worth reading. More would bury their cause.
const maxUnfolded = 25

// fold lets the finding about an absent node stand for the many that it causes. Those since start lie at or below top.
func (w *walker) fold(top *model.Claim, start int) {
	if len(w.findings)-start <= maxUnfolded {
		return
	}
	var inside []int
	for i := start; i < len(w.findings); i++ {
		if w.findings[i].Kind == model.Missing {
			inside = append(inside, i)
		}
	}
	w.foldAt(top, inside)
}

// foldAt is given the indexes of the findings at or below a claim.
func (w *walker) foldAt(claim *model.Claim, inside []int) {
	if len(inside) <= maxUnfolded {
		return
	}
	path := claim.Path()
	cause := -1
	if own := slices.IndexFunc(inside, func(i int) bool { return w.findings[i].Claim == claim }); own >= 0 {
		cause = inside[own]
	} else if w.isObject(path) {
		cause = len(w.findings)
		w.findings = append(w.findings, model.Finding{Kind: model.Missing, Path: path, Owner: w.findings[inside[0]].Owner, Claim: claim})
	}
	if cause >= 0 {
		for _, i := range inside {
			if i != cause {
				w.findings[i].Folded = true
				w.findings[cause].Includes++
			}
		}
		return
	}
	byChild := map[*model.Claim][]int{}
	for _, i := range inside {
		child := claim.Child(w.findings[i].Path[len(path)])
		byChild[child] = append(byChild[child], i)
	}
	for _, child := range claim.Children() {
		w.foldAt(child, byChild[child])
	}
}

// isObject reports whether a node is something that a person would delete, and not only a folder of the tree.
func (w *walker) isObject(path model.Path) bool {
	if len(path) == 0 || path.Last().Schema.Shape != model.List {
		return false
	}
	policy, ok := w.policy.(model.BaselinePolicy)
	return !ok || policy.MakerOf(path, path.Last().Empty()) != model.Scaffold
}
