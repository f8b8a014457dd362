package assess

import (
	"slices"

	"github.com/netdrift/netdrift/compare"
	"github.com/netdrift/netdrift/internal/platform"
	"github.com/netdrift/netdrift/model"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// Excuse reports whether a difference from the baseline is known to be no drift, and so a change, and for what reason.
type Excuse = func(model.Finding) (compare.Reason, bool)

// CompareBaseline accounts for each difference between a baseline and the live tree that the intents do not explain.
// The zero baseline becomes the live tree, less what strict asks for. excuse may be nil.
func (e *Expectation) CompareBaseline(baseline compare.Baseline, live model.Node, excuse Excuse) compare.Outcome {
	masked := e.MaskSensitive(live) // a baseline is stored
	if baseline.Tree.Exists() && baseline.Tree.Same(masked) {
		return compare.Outcome{Next: compare.Baseline{Tree: masked}}
	}
	baseline.Tree = platform.Rescope(e.Target.Platform, baseline.Tree, masked)
	outcome := baseline.Compare(e.Claims, masked, compare.BaselineOptions{
		Guarded: e.guarded(), Strict: e.strict(live), Excuse: excuse,
		SecretsHidden: e.review(live).hidden || platform.HidesSecrets(e.Target.Platform, live) || platform.HidesSecrets(e.Target.Platform, baseline.Tree),
		ChecksSecret:  func(claim *model.Claim) bool { return e.checksSecret(claim, live) },
	})
	e.noteUndeclared(live, outcome.Findings)
	return outcome
}

func (e *Expectation) guarded() func(model.Path) bool {
	if e.Target.Guarded == nil {
		return nil
	}
	return func(path model.Path) bool { return e.Target.Guarded(e.Target.Platform.Format(path)) }
}

func (e *Expectation) strict(live model.Node) func(model.Finding) bool {
	if e.Target.Strict == nil {
		return nil
	}
	return func(f model.Finding) bool {
		finding := &pb.Finding{Context: e.Target.Platform.Describe(f, live).Context}
		if f.Owner != nil {
			finding.Resource = f.Owner.Address
		}
		return e.Target.Strict(finding)
	}
}

// Accept moves a baseline to the live content at the findings that accepts chooses, and nowhere else.
// The outcome holds what stays open. Restore takes undo to bring the accepted findings back.
func (e *Expectation) Accept(baseline compare.Baseline, live model.Node, accepts func(model.Finding) bool) (outcome compare.Outcome, undo []Patch) {
	const accepted compare.Reason = "accepted"
	outcome = e.CompareBaseline(baseline, live, func(f model.Finding) (compare.Reason, bool) {
		if accepts(f) {
			return accepted, true
		}
		return compare.ByHand, false
	})
	outcome.Changes = slices.DeleteFunc(outcome.Changes, func(c compare.Change) bool { return c.Reason == accepted })

	stillHeld := map[string]bool{}
	for _, path := range outcome.Next.Held {
		stillHeld[path.Identity()] = true
	}
	for _, path := range baseline.Held {
		if !stillHeld[path.Identity()] {
			undo = append(undo, patchAt(baseline.Tree, path))
		}
	}
	return outcome, undo
}

// UseBaseline notes in the coverage that the target is compared with a baseline.
func (e *Expectation) UseBaseline() {
	e.Coverage.ComparedWith = pb.WithIntentAndBaseline
	if len(e.Documents) == 0 {
		e.Coverage.ComparedWith = pb.WithBaseline
	}
}

// DescribeChange gives a change as people see it.
func (e *Expectation) DescribeChange(change compare.Change, tree model.Node) *pb.Change {
	f := e.describe(change.Finding, tree)
	f.Fix = &pb.Fix{Cli: e.addCommands(change.Finding, tree, f)}
	e.hideSensitive(change.Finding, f)
	return &pb.Change{
		Id: f.GetId(), Target: f.GetTarget(), Platform: f.GetPlatform(), Path: f.GetPath(), Kind: f.GetDifference(),
		Before: f.GetExpected(), After: f.GetActual(), Context: f.GetContext(), Reason: string(change.Reason),
		Content: f.GetContent(), Cli: f.GetCli(), Truncated: f.GetTruncated(),
	}
}

// changeKind says how the node of an unmanaged finding differs from the baseline. A list in another order has changed.
func changeKind(f model.Finding, tree model.Node) string {
	switch was, is := f.Before.Exists(), tree.At(f.Path).Exists(); {
	case is && !was:
		return pb.ChangeAdded
	case was && !is:
		return pb.ChangeRemoved
	}
	return pb.ChangeChanged
}

// baselineHint says what happened, which the values of a finding about a flag, an entry or a secret do not show.
func baselineHint(f model.Finding, tree model.Node) string {
	if f.Origin != model.FromBaseline {
		return ""
	}
	switch changeKind(f, tree) {
	case pb.ChangeAdded:
		return "It is not in the baseline, and no intent declares it."
	case pb.ChangeRemoved:
		return "It is in the baseline, and gone from the device."
	}
	return "It differs from the baseline, and no intent declares its value."
}
