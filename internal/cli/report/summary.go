package report

import (
	"strings"

	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// maxTargetsListed is the size up to which a fleet's coverage is printed for each target.
const maxTargetsListed = 10

// fleetCoverage prints one paragraph for each platform, and names only a few targets for each problem.
func (p *Printer) fleetCoverage(targets []*pb.Target) {
	for _, group := range groups(targets, (*pb.Target).GetPlatform) {
		total := &pb.Coverage{}
		var undeclared, disputed []*pb.Target
		for _, t := range group {
			c := t.GetCoverage()
			total.Checked += c.GetChecked()
			total.Unsupported += c.GetUnsupported()
			total.Skipped += c.GetSkipped()
			total.Gaps = append(total.Gaps, c.GetGaps()...)
			if c.GetChecked() == 0 {
				undeclared = append(undeclared, t)
			}
			if len(t.GetConflicts()) > 0 {
				disputed = append(disputed, t)
			}
		}
		p.heading(Count(len(group), "target"), group[0].GetPlatform(), plain.of(covered(total)))
		if len(undeclared) > 0 {
			p.line(2, yellow.f("no intent is compared on %s: ", Count(len(undeclared), "target")), plain.of(someNames(undeclared)))
		}
		if len(disputed) > 0 {
			p.line(2, red.f("intents conflict on %s: ", Count(len(disputed), "target")), plain.of(someNames(disputed)))
			p.conflict(disputed[0].GetConflicts()[0])
		}
		p.gaps(total.GetGaps())
	}
	p.line(0, faint.of("--verbose lists each target."))
}

func someNames(targets []*pb.Target) string {
	const shown = 5
	var names []string
	for _, t := range targets[:min(len(targets), shown)] {
		names = append(names, t.GetName())
	}
	if len(targets) > shown {
		names = append(names, "…")
	}
	return strings.Join(names, ", ")
}
