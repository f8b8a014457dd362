package report

import (
	"time"

	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// Acceptances prints the accepted findings by target, each with who accepted it, when and why.
func (p *Printer) Acceptances(acceptances []*pb.Acceptance) error {
	if len(acceptances) == 0 {
		p.line(0, plain.of("Nothing is accepted."))
	}
	for _, group := range groups(acceptances, func(a *pb.Acceptance) string { return a.GetFinding().GetTarget() }) {
		first := group[0].GetFinding()
		p.gap()
		p.heading(first.GetTarget(), first.GetPlatform(), plain.of(Count(len(group), "accepted finding")))
		for _, acceptance := range group {
			p.gap()
			p.finding(acceptance.GetFinding(), facts(acceptance.GetFinding(), "", ""))
			p.field("accepted", plain.of(whoAndWhen(acceptance)))
			if acceptance.GetReason() != "" {
				p.field("reason", plain.of(acceptance.GetReason()))
			}
		}
	}
	return p.flush()
}

func whoAndWhen(acceptance *pb.Acceptance) string {
	if acceptance.GetTime() == nil {
		return "under a release that kept no author"
	}
	author := acceptance.GetAuthor()
	if author == "" {
		author = "netdrift"
	}
	return "by " + author + " at " + acceptance.GetTime().AsTime().Format(time.RFC3339)
}
