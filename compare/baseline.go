package compare

import (
	"cmp"
	"slices"

	"github.com/netdrift/netdrift/model"
)

// Baseline is what a target's configuration is taken to be where no intent says otherwise.
// The zero Baseline is that of a target which has not been read.
type Baseline struct {
	// Tree is the live tree of the latest comparison, except at the Held paths. It shares all else with that tree.
	Tree model.Node
	// Held leads to the nodes at which Tree keeps its earlier content, or its lack of any, because a finding is open.
	Held []model.Path
}

// Reason says what a change came with. One by hand has none.
type Reason string

// These are the values of Reason.
const (
	ByHand    Reason = ""
	ByApply   Reason = "apply"
	ByUpgrade Reason = "upgrade"
)

// Change is a difference from the baseline that is no finding. It has the form of the finding that it is not.
type Change struct {
	model.Finding
	Reason Reason
}

// BaselineOptions adjust a comparison with a baseline. Each may be left out.
type BaselineOptions struct {
	// Guarded adds to the platform's guarded areas.
	Guarded func(model.Path) bool
	// Strict chooses the nodes that a first baseline leaves out, so that they are findings.
	// It is offered all that lies below a resource, beside a declared entry or in a guarded area.
	Strict func(model.Finding) bool
	// Excuse turns a finding into a change, for the reason that it gives.
	Excuse func(model.Finding) (reason Reason, excused bool)
	// SecretsHidden says that one of the trees was read by an account which may not see secrets.
	SecretsHidden bool
	// ChecksSecret reports whether a claim vouches for the live value of its secret leaf.
	ChecksSecret func(*model.Claim) bool
}

// Outcome is the result of a comparison with a baseline.
type Outcome struct {
	// Findings holds all that are open against the baseline, sorted by path. Their kind is Unmanaged.
	Findings []model.Finding
	// Changes holds the changes since the latest comparison, sorted by path.
	Changes []Change
	// Next is the baseline, moved past all differences but the findings.
	Next Baseline
}

// Compare accounts for each difference between the baseline and a live tree that the claims do not explain.
// It takes time in proportion to the differences. The zero Baseline gives no change, and only strict findings.
func (b Baseline) Compare(claims *model.Claims, live model.Node, options BaselineOptions) Outcome {
	first := !b.Tree.Exists()
	if first && options.Strict == nil || !first && b.Tree.Same(live) {
		return Outcome{Next: Baseline{Tree: live}}
	}
	differences := findDifferences(claims, b.Tree, live, options)
	wasHeld := newPathSet(b.Held...)
	upgraded := isUpgrade(baselinePolicyOf(claims), b.Tree, live)

	var outcome Outcome
	var held []difference
	for _, d := range differences {
		switch d.verdict {
		case asFinding:
			if upgraded && !d.guarded && !wasHeld.overlaps(d.path) {
				outcome.Changes = append(outcome.Changes, Change{d.finding(), ByUpgrade})
			} else if reason, excused := options.excuse(d.finding()); excused {
				outcome.Changes = append(outcome.Changes, Change{d.finding(), reason})
			} else {
				outcome.Findings, held = append(outcome.Findings, d.finding()), append(held, d)
			}
		case asChange:
			reason, _ := options.excuse(d.finding())
			if upgraded {
				reason = ByUpgrade
			}
			outcome.Changes = append(outcome.Changes, Change{d.finding(), reason})
		case asApplied:
			outcome.Changes = append(outcome.Changes, Change{d.finding(), ByApply})
		case keep:
			held = append(held, d)
		default:
		}
	}
	outcome.Findings = inOrder(outcome.Findings)
	slices.SortFunc(outcome.Changes, func(a, b Change) int { return cmp.Compare(a.Identity(), b.Identity()) })
	outcome.Next = hold(b.Tree, live, withRepeats(held, differences))
	return outcome
}

func (o BaselineOptions) excuse(f model.Finding) (Reason, bool) {
	if o.Excuse == nil {
		return ByHand, false
	}
	return o.Excuse(f)
}

func isUpgrade(policy model.BaselinePolicy, before, now model.Node) bool {
	old, current := policy.Version(before), policy.Version(now)
	return old != "" && current != "" && old != current
}
