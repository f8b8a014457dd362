package report

import (
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

func TestWhatIsPastIsNotToldAsOpenNow(t *testing.T) {
	opened := time.Date(2020, 1, 1, 9, 0, 0, 0, time.UTC)
	f := &pb.Finding{Id: "f00", Target: "r1", Kind: "stale", Status: pb.StatusOpen, Cause: pb.CauseDevice, FirstSeen: timestamppb.New(opened)}
	rows := &pb.History{Events: []*pb.Event{
		{Type: pb.TypeResolved, Time: timestamppb.New(opened.Add(3 * time.Hour)), Target: "r1", Finding: f, Reason: pb.ReasonAccepted, Message: "accepted by ops"},
		{Type: pb.TypeOpened, Time: timestamppb.New(opened), Target: "r1", Finding: f},
	}}
	text := printed(t, func(p *Printer) error { return p.History(rows) })
	for _, want := range []string{"r1  accepted by ops\n", "f00  cause device, first seen 3h earlier\n", "f00  open, cause device\n"} {
		if !strings.Contains(text, want) {
			t.Errorf("the history lacks %q:\n%s", want, text)
		}
	}
	text = printed(t, func(p *Printer) error { return p.Acceptances([]*pb.Acceptance{{Finding: f}}) })
	if !strings.Contains(text, "f00  cause device\n") {
		t.Errorf("the acceptance is listed as:\n%s", text)
	}
}
