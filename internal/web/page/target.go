package page

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/netdrift/netdrift/internal/platform"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

const maxListedAcceptances = 100

// targetPage is what one target's page shows beside its findings.
type targetPage struct {
	*targetRow
	Coverage    *coverage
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
		targetRow: &targetRow{Target: detail.GetTarget()}, Coverage: coverageOf(detail.GetTarget().GetCoverage()),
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

// coverage is what is and is not compared on a target, with each gap once.
type coverage struct {
	*pb.Coverage
	// Resources counts all that belong to the target, and InPart those compared ones that have a gap.
	Resources   uint32
	InPart      int
	HasBaseline bool
	Reasons     []*gapReason
}

// gapReason is the gaps that have one reason.
type gapReason struct {
	Reason, Meaning string
	Count           int
	Resources       []*resourceGaps
}

// resourceGaps is the attributes of one resource that are left out for one reason. With none, it is the whole resource.
type resourceGaps struct {
	Resource, Detail string
	Attributes       []string
}

func (r *gapReason) add(gap *pb.Gap) {
	r.Count++
	i := slices.IndexFunc(r.Resources, func(known *resourceGaps) bool {
		return known.Resource == gap.GetResource() && known.Detail == gap.GetDetail()
	})
	if i < 0 {
		i = len(r.Resources)
		r.Resources = append(r.Resources, &resourceGaps{Resource: gap.GetResource(), Detail: gap.GetDetail()})
	}
	if gap.GetAttribute() != "" {
		r.Resources[i].Attributes = append(r.Resources[i].Attributes, gap.GetAttribute())
	}
}

// gapMeanings says in plain words why something is not compared.
var gapMeanings = map[string]string{
	string(platform.Unsupported): "Not supported by netdrift",
	string(platform.WriteOnly):   "Not given back by the device",
	string(platform.NotKnown):    "The intent gives no value yet",
	string(platform.Action):      "Actions, which configure nothing",
	string(platform.Foreign):     "Owned by another system",
	"masked":                     "Masked in the snapshot",
}

func hasBaseline(c *pb.Coverage) bool {
	return c.GetComparedWith() == pb.WithBaseline || c.GetComparedWith() == pb.WithIntentAndBaseline
}

func coverageOf(c *pb.Coverage) *coverage {
	if c == nil {
		return nil
	}
	summary := &coverage{Coverage: c, Resources: c.GetChecked() + c.GetUnsupported() + c.GetSkipped(), HasBaseline: hasBaseline(c)}
	type key struct{ resource, attribute, reason, detail string }
	listed, reasons := map[key]bool{}, map[string]*gapReason{}
	inPart, notAtAll := map[string]bool{}, map[string]bool{}
	for _, gap := range c.GetGaps() {
		k := key{gap.GetResource(), gap.GetAttribute(), gap.GetReason(), gap.GetDetail()}
		if listed[k] {
			continue
		}
		listed[k] = true
		if k.attribute == "" {
			notAtAll[k.resource] = true
		} else {
			inPart[k.resource] = true
		}
		reason := reasons[k.reason]
		if reason == nil {
			reason = &gapReason{Reason: k.reason, Meaning: cmp.Or(gapMeanings[k.reason], spaced(k.reason))}
			reasons[k.reason] = reason
			summary.Reasons = append(summary.Reasons, reason)
		}
		reason.add(gap)
	}
	for resource := range inPart {
		if !notAtAll[resource] {
			summary.InPart++
		}
	}
	slices.SortFunc(summary.Reasons, func(a, b *gapReason) int { return cmp.Compare(a.Meaning, b.Meaning) })
	return summary
}
