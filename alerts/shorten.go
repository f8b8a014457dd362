package alerts

import (
	"errors"
	"strings"

	"google.golang.org/protobuf/proto"

	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// ErrTooLarge is what a Publisher wraps when the broker refuses a message for its size.
var ErrTooLarge = errors.New("the message is larger than the broker's max_payload or the stream's max_msg_size")

// shorterForms lists the ways to shorten an event, by how much they leave of it. The API still has all of a finding.
var shorterForms = []func(*pb.Event) *pb.Event{withoutDetails, namesOnly}

// withoutDetails leaves out a finding's fix, and all else that can be long but the path and the values.
func withoutDetails(event *pb.Event) *pb.Event {
	event = proto.CloneOf(event)
	if f := event.Finding; f != nil {
		f.Fix, f.Content, f.Cli, f.Context, f.Hint, f.Truncated = nil, nil, nil, nil, "", true
	}
	if c := event.Change; c != nil {
		c.Content, c.Cli, c.Context, c.Truncated = nil, nil, nil, true
	}
	return event
}

// namesOnly leaves what a subscriber needs in order to keep count, and to ask the API for the rest.
func namesOnly(event *pb.Event) *pb.Event {
	const maxMessage = 100
	short := &pb.Event{
		Id: event.Id, Type: event.Type, Time: event.Time, Seq: event.Seq, Target: event.Target, Platform: event.Platform,
		Reason: event.Reason, Intent: event.Intent, Message: strings.ToValidUTF8(event.Message[:min(len(event.Message), maxMessage)], ""),
	}
	if f := event.Finding; f != nil {
		short.Finding = &pb.Finding{Id: f.Id, Target: f.Target, Kind: f.Kind, Cause: f.Cause, Status: f.Status, Severity: f.Severity, Seq: f.Seq, Truncated: true}
	}
	if c := event.Change; c != nil {
		short.Change = &pb.Change{Id: c.Id, Target: c.Target, Kind: c.Kind, Truncated: true}
	}
	return short
}
