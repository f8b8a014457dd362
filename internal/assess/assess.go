package assess

import (
	"slices"
	"strings"

	"github.com/netdrift/netdrift/compare"
	"github.com/netdrift/netdrift/intent"
	"github.com/netdrift/netdrift/internal/platform"
	"github.com/netdrift/netdrift/model"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// Assessment is the result of comparing a target once.
type Assessment struct {
	Findings []*pb.Finding
	Changes  []*pb.Change
	Status   *pb.Target
	// Paths holds the node of each finding and change, by its id.
	Paths map[string]model.Path
}

// Assess compares a tree once with its intents alone.
func Assess(target Target, parts []*TargetIntent, tree model.Node) ([]*pb.Finding, *pb.Target) {
	assessment := AssessSince(target, parts, model.Node{}, tree)
	return assessment.Findings, assessment.Status
}

// AssessSince compares a tree once with its intents and, unless that is absent, with an earlier tree as its baseline.
// Where a snapshot's secrets were masked under another key, the entries that those identify are listed as gaps.
func AssessSince(target Target, parts []*TargetIntent, earlier, tree model.Node) Assessment {
	earlier, tree = unmaskTree(target.Platform, earlier), unmaskTree(target.Platform, tree)
	e := Expect(target, parts, tree)
	if why := whyIncomparable(target.Platform, earlier, tree); why != "" {
		e.cover("the baseline", platform.Coverage{{Reason: platform.Unsupported, Detail: why}})
		earlier = model.Node{}
	}
	var baseline compare.Baseline
	if earlier.Exists() && !target.NoBaseline {
		e.UseBaseline()
		earlier = e.withMasksOf("baseline", earlier, tree)
		baseline = e.CompareBaseline(baseline, earlier, nil).Next
	} else if target.Strict != nil {
		e.UseBaseline()
	}
	outcome := e.CompareBaseline(baseline, tree, nil)
	found := append(compare.All(e.Claims, tree, compare.Options{}), outcome.Findings...)
	slices.SortStableFunc(found, func(a, b model.Finding) int { return strings.Compare(a.Identity(), b.Identity()) })

	// Nothing ties an entry that a snapshot masks under another key to a declared one, unless the baseline lacks it.
	isUnmatchable := func(f model.Finding) bool {
		if f.Owner == nil || f.Origin == model.FromBaseline || e.DocumentOf(f.Owner).Kind == intent.KindSnapshot {
			return false
		}
		if node := f.Path.Exact(); !f.Path.Last().Masked() && e.Masker.Mask(node) == node {
			return tree.Schema.HoldsForeignMask(f.Actual) && e.Masker.Mask(f.Expected) != f.Expected
		}
		isNew := baseline.Tree.Exists() && tree.At(f.Path).Exists() && !earlier.At(f.Path).Exists()
		return !isNew && tree.MaskedElsewhere()
	}

	e.coverForeignMasks(e.Claims.Root(), tree)
	assessment := Assessment{Paths: map[string]model.Path{}}
	for _, f := range found {
		switch {
		case f.Folded:
		case isUnmatchable(f):
			e.Coverage.Gaps = append(e.Coverage.Gaps, &pb.Gap{
				Resource: f.Owner.Address, Attribute: f.Attribute, Reason: reasonMasked,
				Detail: "the snapshot masks a secret at " + e.Masker.Mask(e.showPath(f.Path)),
			})
		default:
			finding := e.Describe(f, tree)
			e.markPending(finding, f)
			assessment.Findings = append(assessment.Findings, finding)
			assessment.Paths[ID(target.Name, f)] = f.Path
		}
	}
	for _, change := range outcome.Changes {
		assessment.Changes = append(assessment.Changes, e.DescribeChange(change, tree))
		assessment.Paths[ID(target.Name, change.Finding)] = change.Path
	}
	assessment.Status = &pb.Target{
		Name: target.Name, Platform: target.Platform.Name(), Labels: target.Labels, Coverage: e.Coverage, Conflicts: e.Conflicts(),
	}
	Conclude(assessment.Status, Evidence{Findings: len(assessment.Findings)})
	return assessment
}
