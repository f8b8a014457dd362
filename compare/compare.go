// Package compare finds where a tree of live configuration differs from the claims on it, and from its baseline.
// It is pure: no I/O, no clock, and no knowledge of any platform.
package compare

import (
	"cmp"
	"slices"

	"github.com/netdrift/netdrift/model"
)

// Options widen a comparison.
type Options struct {
	// Strict also reports what is unmanaged: what a comparison with an empty baseline finds.
	Strict bool
	// Chooses narrows Strict to some findings, unless it is nil.
	Chooses func(model.Finding) bool
}

// All returns every finding, sorted by path.
func All(claims *model.Claims, tree model.Node, options Options) []model.Finding {
	findings := run(claims, tree, model.Node{})
	if options.Strict {
		chooses := func(f model.Finding) bool { return options.Chooses == nil || options.Chooses(f) }
		unmanaged := Baseline{}.Compare(claims, tree, BaselineOptions{Strict: chooses}).Findings
		findings = inOrder(append(findings, unmanaged...))
	}
	return findings
}

// Delta is how the findings change between two trees.
type Delta struct {
	Gone  []model.Finding // held before, and no longer do
	Found []model.Finding // hold now, where the trees differ; some may have held before too
}

// Since returns what turns All of before into All of now. It looks only where the trees differ.
// It is never strict: Baseline.Compare follows what is unmanaged.
func Since(claims *model.Claims, before, now model.Node) Delta {
	if before.Same(now) {
		return Delta{}
	}
	delta := Delta{Gone: run(claims, before, now), Found: run(claims, now, before)}
	if len(delta.Gone) > 0 && len(delta.Found) > 0 {
		found := make(map[string]bool, len(delta.Found))
		for _, finding := range delta.Found {
			found[finding.Identity()] = true
		}
		delta.Gone = slices.DeleteFunc(delta.Gone, func(f model.Finding) bool { return found[f.Identity()] })
	}
	return delta
}

// run holds the claims against tree. If other exists, it looks only where the two trees differ.
func run(claims *model.Claims, tree, other model.Node) []model.Finding {
	w := walker{tree: tree, policy: claims.Policy()}
	w.visit(claims.Root(), tree, other, scope{})
	return inOrder(w.findings)
}

// inOrder sorts findings by path. It drops repeats, since a claim with a twin can be visited from both sides.
func inOrder(findings []model.Finding) []model.Finding {
	if len(findings) < 2 {
		return findings
	}
	identities := make([]string, len(findings))
	order := make([]int, len(findings))
	for i, finding := range findings {
		identities[i], order[i] = finding.Identity(), i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(identities[a], identities[b]) })
	order = slices.CompactFunc(order, func(a, b int) bool { return identities[a] == identities[b] })
	sorted := make([]model.Finding, len(order))
	for i, at := range order {
		sorted[i] = findings[at]
	}
	return sorted
}

// Followed returns the owners that declare something new since before, which the device has taken on.
// It tells an apply that went only part of the way from one that has not reached the device.
func Followed(before, now *model.Claims, tree model.Node) map[*model.Owner]bool {
	followed := map[*model.Owner]bool{}
	var walk func(old, claim *model.Claim, live model.Node)
	walk = func(old, claim *model.Claim, live model.Node) {
		wasPositive := old != nil && old.Demand().Positive()
		switch claim.Demand() {
		case model.Required:
			followed[claim.Owner()] = followed[claim.Owner()] || !wasPositive && live.Exists()
		case model.Valued:
			isNew := !wasPositive || !claim.Accepts(old.Value())
			followed[claim.Owner()] = followed[claim.Owner()] || isNew && live.Exists() && claim.Accepts(live.Value())
		case model.Forbidden, model.Removed:
			followed[claim.Owner()] = followed[claim.Owner()] || wasPositive && !live.Exists()
		default:
		}
		for _, child := range claim.Children() {
			walk(old.Child(child.Step()), child, live.Child(child.Step()))
		}
	}
	walk(before.Root(), now.Root(), tree)
	return followed
}
