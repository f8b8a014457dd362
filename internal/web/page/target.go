package page

import (
	"context"
	"fmt"
	"slices"

	"github.com/netdrift/netdrift/internal/web/page/coverage"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

const maxListedAcceptances = 100

// targetPage is what one target's page shows beside its findings.
type targetPage struct {
	*targetRow
	Coverage    *coverage.Summary
	IgnoreRules []*pb.IgnoreRule
	// Acceptances are the latest of the Accepted that there are.
	Acceptances []*pb.Acceptance
	Accepted    int
	// History is the newest first.
	History []*entry
}

func (s *site) fillTarget(_ context.Context, v *view) error {
	name := v.Parameters.Get("name")
	detail, ok := s.Backend.Target(name)
	if !ok {
		return fmt.Errorf("%w %q", errNoTarget, name)
	}
	events := slices.Clone(detail.GetHistory())
	slices.Reverse(events)
	v.Title = name
	v.Target = targetPage{
		targetRow: &targetRow{Target: detail.GetTarget()}, Coverage: coverage.Summarize(detail.GetTarget().GetCoverage()),
		IgnoreRules: detail.GetIgnoreRules(), History: entriesOf(events),
	}
	acceptances := slices.SortedStableFunc(slices.Values(detail.GetAcceptances()), func(a, b *pb.Acceptance) int {
		return b.GetTime().AsTime().Compare(a.GetTime().AsTime())
	})
	v.Target.Acceptances, v.Target.Accepted = acceptances[:min(len(acceptances), maxListedAcceptances)], len(acceptances)
	for _, f := range detail.GetFindings() {
		v.Target.count(f)
	}
	return s.showFindings(v, detail.GetFindings(), []*pb.Target{detail.GetTarget()})
}
