package report

import (
	"time"

	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// History prints rows with their dates, and how to get the next ones.
func (p *Printer) History(history *pb.History) error {
	if len(history.GetEvents()) == 0 {
		p.line(0, plain.of("Nothing in the history matches."))
	}
	for _, e := range history.GetEvents() {
		p.event(e, time.DateTime)
	}
	if token := history.GetNextPageToken(); token != "" {
		p.gap()
		p.line(0, faint.of("There is more: raise --limit, or add --page-token "+token))
	}
	return p.flush()
}
