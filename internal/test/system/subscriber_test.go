//go:build linux

package system

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// subscriber folds the stream as docs/events.md says to, and fails the test over any event that is out of turn.
// It asks for each message by its number, so it sees just what the stream holds, whatever happens to the brokers.
type subscriber struct {
	t    *testing.T
	js   jetstream.JetStream
	read uint64

	all      []*pb.Event
	open     map[string]*pb.Finding
	seq      map[string]uint32 // by target or intent
	expected int               // how many of the drift events the test has accounted for

	// byID outlasts the stream, so that an id which is used for a second event is noticed.
	byID map[string]*pb.Event
	// unannounced holds the targets whose first events were on a lost stream, until they are announced anew.
	unannounced map[string]bool
}

func (l *lab) subscribe(options ...nats.Option) {
	var urls []string
	for _, b := range l.brokers {
		urls = append(urls, b.address)
	}
	if urls == nil {
		urls = []string{l.daemons[0].nats}
	}
	options = append(options, nats.RetryOnFailedConnect(true), nats.MaxReconnects(-1), nats.ReconnectWait(100*time.Millisecond), nats.ReconnectBufSize(-1))
	conn := must(nats.Connect(strings.Join(urls, ","), options...))
	l.t.Cleanup(conn.Close)
	byID := map[string]*pb.Event{}
	if l.events != nil {
		byID = l.events.byID
	}
	l.events = &subscriber{t: l.t, js: must(jetstream.New(conn)), open: map[string]*pb.Finding{}, seq: map[string]uint32{}, byID: byID}
}

// resubscribe starts again from the first message of a stream that has been replaced.
func (l *lab) resubscribe() {
	l.subscribe()
	l.events.unannounced = map[string]bool{}
	for _, r := range l.routers {
		l.events.unannounced[r.name] = true
	}
}

// catchUp reads to the stream's end.
func (s *subscriber) catchUp() error {
	ctx, cancel := context.WithTimeout(s.t.Context(), 3*time.Second)
	defer cancel()
	stream, err := s.js.Stream(ctx, pb.Stream)
	if err != nil {
		return fmt.Errorf("the stream cannot be read: %w", err)
	}
	for ; s.read < stream.CachedInfo().State.LastSeq; s.read++ {
		message, err := stream.GetMsg(ctx, s.read+1)
		if err != nil {
			return fmt.Errorf("message %d cannot be read: %w", s.read+1, err)
		}
		event := &pb.Event{}
		if err := protojson.Unmarshal(message.Data, event); err != nil || event.Subject() != message.Subject || neverLogged.Match(message.Data) {
			s.t.Errorf("a bad event on %s: %v: %s", message.Subject, err, message.Data)
		}
		s.fold(event)
	}
	return nil
}

func (s *subscriber) fold(event *pb.Event) {
	s.all = append(s.all, event)
	if earlier := s.byID[event.Id]; earlier != nil && !proto.Equal(earlier, event) {
		s.t.Errorf("two events have one id:\n%v\n%v", earlier, event)
	}
	s.byID[event.Id] = event

	source := event.Target
	if source == "" {
		source = "intent " + event.Intent
	}
	if event.Type == pb.TypeTargetAdded {
		delete(s.unannounced, event.Target)
	} else if event.Seq <= s.seq[source] {
		s.t.Errorf("%s: seq %d follows %d: %v", source, event.Seq, s.seq[source], event)
	}
	s.seq[source] = event.Seq

	isOpen := s.open[event.GetFinding().GetId()] != nil
	if event.Finding != nil && isOpen == (event.Type == pb.TypeOpened) && !s.unannounced[event.Target] {
		s.t.Errorf("out of turn: %s, as event %s", brief(event), event.Id)
	}
	foldInto(s.open, event)
}

// foldInto applies an event to the open findings, which are by id.
func foldInto(open map[string]*pb.Finding, event *pb.Event) {
	switch {
	case event.Type == pb.TypeTargetAdded:
		maps.DeleteFunc(open, func(_ string, f *pb.Finding) bool { return f.Target == event.Target })
	case event.Type == pb.TypeResolved:
		delete(open, event.Finding.Id)
	case event.Finding != nil:
		open[event.Finding.Id] = event.Finding
	}
}

// heard returns the events so far whose type starts with prefix.
func (s *subscriber) heard(prefix string) []*pb.Event {
	return slices.DeleteFunc(slices.Clone(s.all), func(e *pb.Event) bool { return !strings.HasPrefix(e.Type, prefix) })
}

// brief gives an event as "resolved r1 changed first>second device open device_fixed".
func brief(e *pb.Event) string {
	f := e.Finding
	return strings.TrimSpace(fmt.Sprintf("%s %s %s %s>%s %s %s %s",
		strings.TrimPrefix(e.Type, "netdrift.drift."), e.Target, f.Kind, f.Expected, f.Actual, f.Cause, f.Status, e.Reason))
}

// expect waits for just these drift events to come next, in any order.
func (l *lab) expect(want ...string) {
	l.t.Helper()
	s := l.events
	var got []string
	await(l.t, func() error {
		err := s.catchUp()
		got = nil
		for _, event := range s.heard("netdrift.drift.")[s.expected:] {
			got = append(got, brief(event))
		}
		return errors.Join(err, unless(len(got) >= len(want), "got the events %q, want %q", got, want))
	})
	s.expected += len(got)
	if diff := cmp.Diff(slices.Sorted(slices.Values(want)), slices.Sorted(slices.Values(got))); diff != "" {
		l.t.Fatalf("events (-want +got):\n%s", diff)
	}
}

// expectNothing checks that no drift event comes, once the daemons have read every router and the state again.
func (l *lab) expectNothing() {
	l.t.Helper()
	daemons := l.runningDaemons()
	for _, r := range l.routers {
		await(l.t, func() error {
			_, err := daemons[0].api.Verify(l.t.Context(), r.name, "none")
			if err != nil && (strings.Contains(err.Error(), "cannot be read") || strings.Contains(err.Error(), "is unknown")) {
				return nil // it has tried
			}
			return err
		})
	}
	for _, d := range daemons {
		d.awaitMetric("netdrift_events_pending", 0)
	}
	l.expect()
}

// awaitEvent waits until the latest event of a type has this reason, and returns it.
func (l *lab) awaitEvent(eventType, reason string) (latest *pb.Event) {
	l.t.Helper()
	await(l.t, func() error {
		err := l.events.catchUp()
		if heard := l.events.heard(eventType); len(heard) > 0 {
			latest = heard[len(heard)-1]
		}
		return errors.Join(err, unless(latest != nil && latest.Reason == reason, "want %s %s, and the latest is %v", eventType, reason, latest))
	})
	return latest
}

// awaitAgreement waits until the subscriber holds exactly what check reports, and each daemon's API and the history show the same.
func (l *lab) awaitAgreement() (count int) {
	l.t.Helper()
	var truth []*pb.Finding
	await(l.t, func() (err error) { truth, err = l.daemons[0].check(); return err })
	await(l.t, func() error {
		if err := l.events.catchUp(); err != nil {
			return err
		}
		return compareFindings("check", truth, "the subscriber", slices.Collect(maps.Values(l.events.open)))
	})
	l.awaitAPIs()
	l.awaitHistory()
	return len(truth)
}

// awaitAPIs waits until each daemon's API shows what the subscriber holds.
func (l *lab) awaitAPIs() {
	l.t.Helper()
	for _, d := range l.runningDaemons() {
		await(l.t, func() error {
			shown, err := d.findings()
			return errors.Join(err, l.events.catchUp(), compareFindings("the subscriber", slices.Collect(maps.Values(l.events.open)), d.name, shown))
		})
	}
}

func compareFindings(wantName string, want []*pb.Finding, gotName string, got []*pb.Finding) error {
	lines := func(findings []*pb.Finding) (lines []string) {
		for _, f := range findings {
			lines = append(lines, fmt.Sprintf("%s %s %s %s>%s %s", f.Target, f.Path, f.Kind, f.Expected, f.Actual, f.Id))
		}
		return slices.Sorted(slices.Values(lines))
	}
	diff := cmp.Diff(lines(want), lines(got))
	return unless(diff == "", "findings (-%s +%s):\n%s", wantName, gotName, diff)
}
