package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/netdrift/netdrift/internal/platform"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// maxListed bounds each list of gaps and of targets in sync, unless the printer is verbose.
const maxListed = 10

// Drift prints the outcome of a comparison: each target with its findings, then a verdict.
func (p *Printer) Drift(r *pb.Report) error {
	findings := map[string][]*pb.Finding{}
	for _, f := range r.GetFindings() {
		findings[f.GetTarget()] = append(findings[f.GetTarget()], f)
	}
	changes := map[string][]*pb.Change{}
	for _, c := range r.GetChanges() {
		changes[c.GetTarget()] = append(changes[c.GetTarget()], c)
	}
	p.warnings(r.GetWarnings())
	for _, in := range r.GetIntents() {
		if in.GetError() != "" || len(in.GetWarnings()) > 0 || len(in.GetUnassigned()) > 0 {
			p.intent(in, p.Verbose)
			p.gap()
		}
	}
	for _, t := range r.GetTargets() {
		// What cannot be compared by its nature is only counted.
		gaps := slices.DeleteFunc(slices.Clone(t.GetCoverage().GetGaps()), func(gap *pb.Gap) bool {
			return !p.Verbose && slices.Contains([]platform.Reason{platform.WriteOnly, platform.Action, platform.NotKnown}, platform.Reason(gap.GetReason()))
		})
		details := len(findings[t.GetName()])+len(changes[t.GetName()])+len(gaps)+len(t.GetConflicts()) > 0
		if details {
			p.gap()
		} else if t.GetState() != pb.StateUnknown && t.GetState() != pb.StateDrifted && len(r.GetTargets()) > maxListed && !p.Verbose {
			continue
		}
		p.heading(t.GetName(), t.GetPlatform(), state(t))
		if details {
			p.byResource(findings[t.GetName()], len(r.GetIntents()) > 1)
			p.changes(changes[t.GetName()])
			p.gap()
			p.notCompared(t, gaps)
			p.gap()
		}
	}
	p.planned(r)
	p.gap()
	p.verdict(r)
	return p.flush()
}

// planned prints what a plan under review asks for. The changes that its apply will make are only counted, since the plan lists them.
func (p *Printer) planned(r *pb.Report) {
	notable := slices.DeleteFunc(slices.Clone(r.GetPlanned()), func(f *pb.Finding) bool { return !p.Verbose && f.GetOnApply() == pb.OnApplyChange })
	for _, findings := range groups(notable, (*pb.Finding).GetTarget) {
		p.gap()
		p.heading(findings[0].GetTarget(), findings[0].GetPlatform(), plain.of("in the plan, and no drift"))
		p.byResource(findings, false)
	}
}

// Coverage prints what the intents declare, and what of that is compared.
func (p *Printer) Coverage(r *pb.Report) error {
	p.warnings(r.GetWarnings())
	for _, in := range r.GetIntents() {
		p.intent(in, true)
	}
	p.gap()
	if len(r.GetTargets()) > maxTargetsListed && !p.Verbose {
		p.fleetCoverage(r.GetTargets())
		p.gap()
		return p.flush()
	}
	for _, t := range r.GetTargets() {
		p.heading(t.GetName(), t.GetPlatform(), plain.of(covered(t.GetCoverage())))
		p.notCompared(t, t.GetCoverage().GetGaps())
	}
	p.gap()
	return p.flush()
}

func state(t *pb.Target) span {
	switch {
	case t.GetState() == pb.StateUnknown:
		return red.of("unknown: " + t.GetError())
	case t.GetCapped() > 0:
		return yellow.f("%s, and %d more past max_findings", Count(t.GetFindings(), "finding"), t.GetCapped())
	case t.GetState() == pb.StateDrifted:
		return yellow.of(Count(t.GetFindings(), "finding"))
	case t.GetState() == pb.StateUnchanged:
		return plain.of("no finding against its baseline, which is all that is compared")
	}
	return green.of("in sync")
}

func (p *Printer) warnings(warnings []string) {
	for _, warning := range warnings {
		p.line(0, yellow.of("Warning: "), plain.of(warning))
	}
	p.gap()
}

func (p *Printer) intent(in *pb.Intent, listUnassigned bool) {
	summary := plain.of(list(Count(in.GetResources(), "resource")+" assigned",
		tally(len(in.GetUnassigned()), "", "for no target here"), tally(in.GetIgnored(), "", "of other providers or data sources")))
	if in.GetError() != "" {
		summary = red.of(in.GetError())
	}
	p.line(0, plain.of("intent "), bold.of(in.GetName()), plain.of(": "), summary)
	for _, warning := range in.GetWarnings() {
		p.line(2, yellow.of("Warning: "), plain.of(warning))
	}
	if listUnassigned {
		p.gaps(in.GetUnassigned())
	}
}

func (p *Printer) notCompared(t *pb.Target, gaps []*pb.Gap) {
	for _, c := range t.GetConflicts() {
		p.conflict(c)
	}
	p.gaps(gaps)
}

// gaps prints one line for the gaps that differ only in their resource.
func (p *Printer) gaps(gaps []*pb.Gap) {
	grouped := groups(gaps, func(gap *pb.Gap) [4]string {
		if p.Verbose {
			return [4]string{gap.GetReason(), gap.GetAttribute(), gap.GetDetail(), gap.GetResource()}
		}
		return [4]string{gap.GetReason(), gap.GetAttribute(), gap.GetDetail()}
	})
	// What netdrift lacks matters most, and must not be the part that is cut.
	slices.SortStableFunc(grouped, func(a, b []*pb.Gap) int { return rank(a[0]) - rank(b[0]) })
	for i, group := range grouped {
		if i == maxListed && !p.Verbose {
			p.line(2, faint.f("… and %d more; --verbose lists them", len(slices.Concat(grouped[i:]...))))
			return
		}
		gap, tone, more := group[0], faint, ""
		if rank(gap) == 0 {
			tone = yellow
		}
		if len(group) > 1 {
			more = " and " + Count(len(group)-1, "other")
		}
		if gap.GetDetail() != "" {
			more += ": " + gap.GetDetail()
		}
		p.line(2, tone.f("? %-11s ", strings.ReplaceAll(gap.GetReason(), "_", " ")),
			plain.of(strings.TrimSuffix(gap.GetResource()+"."+gap.GetAttribute(), ".")), faint.of(more))
	}
}

func rank(gap *pb.Gap) int {
	if gap.GetReason() == string(platform.Unsupported) {
		return 0
	}
	return 1
}

func (p *Printer) verdict(r *pb.Report) {
	states, total := map[string]int{}, &pb.Coverage{}
	for _, t := range r.GetTargets() {
		states[t.GetState()]++
		total.Checked += t.GetCoverage().GetChecked()
		total.Unsupported += t.GetCoverage().GetUnsupported()
		total.Skipped += t.GetCoverage().GetSkipped()
		total.Gaps = append(total.Gaps, t.GetCoverage().GetGaps()...)
	}
	of := func(n int) string {
		if n == len(r.GetTargets()) {
			return Count(n, "target")
		}
		return fmt.Sprintf("%d of %d targets", n, len(r.GetTargets()))
	}
	if len(r.GetFindings()) > 0 {
		var kinds []string
		for _, group := range groups(r.GetFindings(), (*pb.Finding).GetKind) {
			kinds = append(kinds, tally(len(group), "", group[0].GetKind()))
		}
		where := of(len(groups(r.GetFindings(), (*pb.Finding).GetTarget)))
		if critical := count(r.GetFindings(), isCritical); critical > 0 {
			where += fmt.Sprintf("; %d critical", critical)
		}
		p.line(0, (bold + ";" + yellow).of("Drift:"), plain.f(" %s on %s.", list(kinds...), where))
	}
	switch {
	case states[pb.StateUnknown] > 0:
		p.line(0, (bold + ";" + red).of("Unknown:"), plain.f(" %s could not be judged.", of(states[pb.StateUnknown])))
	case slices.ContainsFunc(r.GetIntents(), func(in *pb.Intent) bool { return in.GetError() != "" }):
		p.line(0, (bold + ";" + red).of("Unknown:"), plain.of(" an intent could not be used."))
	case len(r.GetFindings()) == 0 && states[pb.StateDrifted] == 0 && len(states) > 0:
		p.line(0, (bold + ";" + green).of("No drift"), plain.f(" on %s.", Count(len(r.GetTargets()), "target")))
	}
	if summary := planSummary(r); summary != "" {
		p.line(0, bold.of("Plan: "), plain.of(summary))
	}
	if total.GetChecked()+total.GetUnsupported()+total.GetSkipped() > 0 {
		p.line(0, faint.of(covered(total)+"."))
	}
	if len(r.GetChanges()) > 0 {
		p.line(0, plain.f("%s since the baseline, outside of intent and the guarded areas.", Count(len(r.GetChanges()), "change")))
	}
	switch without := count(r.GetTargets(), lacksBaseline); {
	case without == len(r.GetTargets()) && without > 0:
		p.line(0, faint.of("Additions were not looked for: there is no baseline."))
	case without > 0:
		p.line(0, faint.f("Additions were not looked for on %s, for lack of a baseline.", of(without)))
	}
}

func isCritical(f *pb.Finding) bool { return f.GetSeverity() == pb.SeverityCritical }

func lacksBaseline(t *pb.Target) bool { return t.GetCoverage().GetComparedWith() == pb.WithIntent }

func count[T any](items []T, counts func(T) bool) (n int) {
	for _, item := range items {
		if counts(item) {
			n++
		}
	}
	return n
}

func covered(c *pb.Coverage) string {
	attributes := 0
	for _, gap := range c.GetGaps() {
		if gap.GetAttribute() != "" {
			attributes++
		}
	}
	return list(Count(c.GetChecked(), "resource")+" checked", tally(c.GetUnsupported(), "", "unsupported"),
		tally(c.GetSkipped(), "", "skipped"), tally(attributes, "attribute", "not compared"))
}

// tally gives "3 resources checked", or with no noun "3 checked". It is empty for none.
func tally[N int | uint32](n N, noun, what string) string {
	switch {
	case n == 0:
		return ""
	case noun == "":
		return fmt.Sprintf("%d %s", n, what)
	}
	return Count(n, noun) + " " + what
}

func list(parts ...string) string {
	parts = slices.DeleteFunc(parts, func(part string) bool { return part == "" })
	if len(parts) == 0 {
		return "nothing"
	}
	return strings.Join(parts, ", ")
}
