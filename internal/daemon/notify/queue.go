package notify

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"google.golang.org/protobuf/encoding/protojson"

	"github.com/netdrift/netdrift/internal/daemon/wait"
	"github.com/netdrift/netdrift/internal/store"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

const (
	pollEvery = 500 * time.Millisecond
	readLimit = 1000
	// maxBurst bounds the events that are held for one message.
	maxBurst = 20_000
	// A burst that never pauses is sent after this many times the receiver's wait.
	maxWaits = 10
	// sendTimeout bounds the requests of one burst, and so how long a claim can be in use.
	sendTimeout = 2 * requestTimeout
	// claimLife is how long a claim must have stood before its holder counts as dead.
	claimLife = sendTimeout + 10*time.Second
	// stopGrace is how long a request may still take once the daemon stops. To cut it off would mean to repeat it.
	stopGrace = 3 * time.Second

	cursorVersion = 1
)

// sender is what is particular to a type of receiver.
type sender interface {
	wants(event *pb.Event) bool
	// send returns an error if the events should be sent again.
	send(ctx context.Context, events []*pb.Event) error
}

// cursor is stored for each receiver, under the key notify.NAME.
type cursor struct {
	Version int `json:"version"`
	// Sent is the last event that needs no more sending.
	Sent store.Position `json:"sent"`
	// Through is the end of a burst that was tried, so that a retry sends the same message.
	Through *store.Position `json:"through,omitempty"`
	// Claimed is set while an instance is sending that burst.
	Claimed bool `json:"claimed,omitempty"`
}

// queue feeds one receiver from the stream. Only its own goroutine uses it.
type queue struct {
	stream   Stream
	store    Store
	endpoint *endpoint
	sender   sender
	start    time.Time // where a new cursor starts

	cursor   cursor
	revision uint64
	failures int // of the receiver, in a row
}

func (q *queue) run(ctx context.Context) {
	for ctx.Err() == nil {
		if err := q.serveBurst(ctx); err != nil {
			// The store and the broker log their own outages, and to lose a claim to another instance is no fault.
			q.endpoint.log.Debug("a burst of notifications is tried again", "err", err)
			wait.Sleep(ctx, pollEvery)
		}
	}
}

// serveBurst waits for the next burst, and sends it unless another instance does.
func (q *queue) serveBurst(ctx context.Context) error {
	if err := q.awaitCursor(ctx); err != nil {
		return err
	}
	events, end, err := q.gather(ctx)
	if err != nil {
		return err
	}
	if len(events) == 0 {
		return q.save(ctx, cursor{Sent: end})
	}

	sending, cancel := withGrace(ctx)
	defer cancel()
	if err := q.save(sending, cursor{Sent: q.cursor.Sent, Through: &end, Claimed: true}); err != nil {
		return err
	}
	bounded, cancelBounded := context.WithTimeout(sending, sendTimeout)
	defer cancelBounded()
	if err := q.sender.send(bounded, events); err != nil {
		q.release(sending, cursor{Sent: q.cursor.Sent, Through: &end})
		backOff(ctx, q.failures, err)
		q.failures++
		return nil
	}
	q.failures = 0
	q.release(sending, cursor{Sent: end})
	return nil
}

// withGrace returns a context that ends stopGrace after ctx does.
func withGrace(ctx context.Context) (context.Context, context.CancelFunc) {
	later, cancel := context.WithCancel(context.WithoutCancel(ctx))
	stop := context.AfterFunc(ctx, func() {
		wait.Sleep(later, stopGrace)
		cancel()
	})
	return later, func() {
		stop()
		cancel()
	}
}

// awaitCursor loads the cursor once no living instance holds a claim on it. It times a claim on its own clock, so the instances' clocks may differ.
func (q *queue) awaitCursor(ctx context.Context) error {
	var claim uint64
	var claimSeen time.Time
	for {
		if err := q.load(ctx); err != nil {
			return err
		}
		if q.revision != claim {
			claim, claimSeen = q.revision, time.Now()
		}
		if !q.cursor.Claimed || time.Since(claimSeen) > claimLife {
			return nil
		}
		if !wait.Sleep(ctx, pollEvery) {
			return ctx.Err()
		}
	}
}

// gather returns the events of the next burst that the receiver wants, and the position at which the burst ends.
// It returns no events if the stream has moved on by others only.
func (q *queue) gather(ctx context.Context) (events []*pb.Event, end store.Position, err error) {
	pause, through := q.endpoint.receiver.Wait, q.cursor.Through
	var first, last time.Time // when wanted events were seen
	for end = q.cursor.Sent; ; {
		messages, err := q.stream.Read(ctx, end, readLimit)
		if err != nil {
			return nil, end, err
		}
		for _, message := range messages {
			end = message.Position
			if event := q.decode(message); event != nil && q.sender.wants(event) {
				events, last = append(events, event), time.Now()
			}
			if len(events) == maxBurst || through != nil && end.Equal(*through) {
				return events, end, nil
			}
		}
		if first.IsZero() {
			first = last
		}
		switch {
		case len(messages) == readLimit:
			continue
		case len(events) == 0 && !end.Equal(q.cursor.Sent),
			len(events) > 0 && (time.Since(last) >= pause || time.Since(first) >= maxWaits*pause):
			return events, end, nil
		}
		if !wait.Sleep(ctx, pollEvery) {
			return nil, end, ctx.Err()
		}
	}
}

func (q *queue) decode(message store.Message) *pb.Event {
	event := new(pb.Event)
	if err := (protojson.UnmarshalOptions{DiscardUnknown: true}).Unmarshal(message.Body, event); err != nil {
		q.endpoint.log.Warn("a message on the stream is no event, and is passed over", "sequence", message.Sequence)
		return nil
	}
	if event.Finding != nil {
		event.Finding.Fix = nil // No notification shows the fix, which is most of an event's size.
	}
	return event
}

func (q *queue) key() string { return "notify." + pb.Token(q.endpoint.receiver.Name) }

// load reads the cursor. It stores a new one in place of one that is absent or damaged.
func (q *queue) load(ctx context.Context) error {
	value, revision, err := q.store.Get(ctx, q.key())
	if err != nil {
		return err
	}
	q.cursor, q.revision = cursor{}, revision
	if json.Unmarshal(value, &q.cursor) != nil {
		return q.save(ctx, cursor{Sent: store.Position{Time: q.start}})
	}
	if q.cursor.Version > cursorVersion {
		err := fmt.Errorf("the stored value %s has version %d, which needs a newer release", q.key(), q.cursor.Version)
		if !q.endpoint.failing.Swap(true) {
			q.endpoint.log.Error("cannot notify a receiver", "err", err)
		}
		return err
	}
	return nil
}

// save fails if another instance has written the cursor since it was loaded.
func (q *queue) save(ctx context.Context, next cursor) error {
	next.Version = cursorVersion
	value, err := json.Marshal(next)
	if err != nil {
		return err
	}
	revision, err := q.store.Put(ctx, q.key(), value, q.revision)
	if err != nil {
		return err
	}
	q.cursor, q.revision = next, revision
	return nil
}

// release ends this instance's claim. It outwaits a store that is away, since a claim that lapses has its burst sent again.
func (q *queue) release(ctx context.Context, next cursor) {
	for q.save(ctx, next) != nil && wait.Sleep(ctx, pollEvery) {
		_, revision, err := q.store.Get(ctx, q.key())
		if err == nil && revision != q.revision {
			return
		}
	}
}
