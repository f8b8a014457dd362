package report

import (
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// Repairs prints a line for each repair.
func (p *Printer) Repairs(repairs []*pb.Repair) error {
	for _, repair := range repairs {
		p.repairHeading(repair)
	}
	return p.flush()
}

// RepairsInFull prints each repair with its findings and its write.
func (p *Printer) RepairsInFull(repairs ...*pb.Repair) error {
	for _, repair := range repairs {
		p.gap()
		p.repairHeading(repair)
		p.byResource(repair.GetFindings(), true)
		p.gap()
		if len(repair.GetEdits()) == 0 {
			p.line(2, bold.of("action "), plain.of(repair.GetAction()))
			continue
		}
		p.line(2, bold.of("write"))
		p.lastEdits = nil
		p.edits(&pb.Fix{Edits: repair.GetEdits()})
		p.line(2, bold.of("undo"))
		p.edits(&pb.Fix{Edits: repair.GetUndo(), Refusal: repair.GetUndoRefusal()})
	}
	return p.flush()
}

func (p *Printer) repairHeading(repair *pb.Repair) {
	tone := yellow
	switch repair.GetState() {
	case pb.RepairFixed, pb.RepairDelegated:
		tone = green
	case pb.RepairFailed:
		tone = red
	}
	spans := []span{
		bold.of(repair.GetId()), tone.f("  %-9s  ", repair.GetState()), bold.of(repair.GetTarget()),
		plain.f("  %s, %s ago", Count(len(repair.GetFindings()), "finding"), age(p.Now.Sub(repair.GetTime().AsTime()))),
	}
	if decision := repair.GetDecision(); decision != nil {
		spans = append(spans, faint.f("  %s: %s", decision.GetAuthor(), decision.GetReason()))
	}
	p.line(0, spans...)
}
