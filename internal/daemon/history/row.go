// Package history keeps what happened for months: a row for each event, and each target's masked configuration over time.
// Both lie in logs of the store, so the instances of a cluster share them.
package history

import (
	"encoding/binary"
	"errors"
	"fmt"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/netdrift/netdrift/internal/store"
	"github.com/netdrift/netdrift/internal/text/selector"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// A row's subject is KIND.TARGET, where KIND is the second token of the event's type. Its data is rowFormat, the position
// in the stream of events up to which all has been copied (two numbers of eight bytes), and the event as protobuf.
const (
	rowFormat     = 1
	rowHeaderSize = 17
	// noTarget stands in a subject for an event that is about no one target. No name becomes this token.
	noTarget = "="
)

// EncodeRow returns the entry of the log that holds an event.
func EncodeRow(event *pb.Event, copied store.Position) (store.LogEntry, error) {
	data := binary.BigEndian.AppendUint64([]byte{rowFormat}, copied.Sequence)
	var nanoseconds int64
	if !copied.Time.IsZero() {
		nanoseconds = copied.Time.UnixNano()
	}
	data = binary.BigEndian.AppendUint64(data, uint64(nanoseconds))
	data, err := proto.MarshalOptions{}.MarshalAppend(data, withoutFixes(event))
	target := noTarget
	if event.GetTarget() != "" {
		target = pb.Token(event.GetTarget())
	}
	return store.LogEntry{Subject: pb.Token(event.Kind()) + "." + target, Data: data}, err
}

// withoutFixes leaves out what is of use only while a finding is open, and is most of its size.
func withoutFixes(event *pb.Event) *pb.Event {
	if event.GetFinding().GetFix() == nil {
		return event
	}
	event = proto.CloneOf(event)
	event.Finding.Fix = nil
	return event
}

func checkRow(data []byte) error {
	switch {
	case len(data) < rowHeaderSize:
		return errors.New("a row of the history is damaged")
	case data[0] != rowFormat:
		return fmt.Errorf("a row of the history has format %d, which needs a newer release", data[0])
	}
	return nil
}

func decodeRow(data []byte) (*pb.Event, error) {
	if err := checkRow(data); err != nil {
		return nil, err
	}
	event := &pb.Event{}
	return event, proto.Unmarshal(data[rowHeaderSize:], event)
}

func positionOf(data []byte) (store.Position, error) {
	if err := checkRow(data); err != nil {
		return store.Position{}, err
	}
	position := store.Position{Sequence: binary.BigEndian.Uint64(data[1:])}
	if nanoseconds := int64(binary.BigEndian.Uint64(data[9:])); nanoseconds != 0 {
		position.Time = time.Unix(0, nanoseconds)
	}
	return position, nil
}

// subjectOf returns the subject of the rows of one kind on the targets that a glob may match. Either may be empty.
func subjectOf(kind, targetGlob string) string {
	if kind == "" {
		kind = "*"
	}
	if !selector.IsName(targetGlob) {
		return kind + ".*"
	}
	return kind + "." + pb.Token(targetGlob)
}
