package history

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"slices"
	"sync/atomic"
	"time"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/netdrift/netdrift/internal/daemon/wait"
	"github.com/netdrift/netdrift/internal/store"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

const (
	copyEvery = 250 * time.Millisecond
	copyBatch = 1000
	// The copier stores the time under aliveKey at this interval, so that it can tell afterwards when no daemon ran.
	aliveKey   = "history.alive"
	aliveEvery = 30 * time.Second
)

// Copier makes a row of each event on the stream.
//
// Each row holds how far the stream has been copied, and is appended only directly after the row that the copier last saw.
// So a crash loses nothing, and two instances that both believe it their turn double nothing.
type Copier struct {
	Rows   *Rows
	Events interface {
		Read(ctx context.Context, after store.Position, limit int) ([]store.Message, error)
	}
	Bucket interface {
		Get(ctx context.Context, key string) (value []byte, revision uint64, err error)
		Put(ctx context.Context, key string, value []byte, revision uint64) (uint64, error)
	}
	// Earlier returns the published events that the targets' records still hold. The stream may have dropped them.
	Earlier func(context.Context) ([]*pb.Event, error)
	// IsOurTurn reports whether this instance is the one that copies.
	IsOurTurn func() bool
	Log       *slog.Logger

	failing atomic.Bool
	aliveAt time.Time
}

// Up reports whether the latest attempt to copy succeeded.
func (c *Copier) Up() bool { return !c.failing.Load() }

// Run copies until ctx ends.
func (c *Copier) Run(ctx context.Context) {
	for busy := false; busy || wait.Sleep(ctx, copyEvery); {
		var err error
		busy = false
		if c.IsOurTurn() {
			busy, err = c.copyOnce(ctx)
		}
		failing := err != nil && !errors.Is(err, store.ErrConflict) && ctx.Err() == nil
		if wasFailing := c.failing.Swap(failing); failing && !wasFailing {
			c.Log.Error("the history cannot be written; it catches up from the stream when it can", "err", err)
		}
	}
}

// copyOnce reports whether more is waiting.
func (c *Copier) copyOnce(ctx context.Context) (more bool, err error) {
	if err := c.noteAlive(ctx); err != nil {
		return false, err
	}
	at, err := c.Rows.head(ctx)
	if err != nil {
		return false, err
	}
	var entries []store.LogEntry
	add := func(event *pb.Event, copied store.Position) {
		if entry, err := EncodeRow(event, copied); err == nil {
			entries = append(entries, entry)
		}
	}
	messages, err := c.Events.Read(ctx, at.copied, copyBatch)
	if err != nil {
		return false, err
	}
	isFirst := at.copied.Sequence == 0 && (len(messages) > 0 || at.last == 0)
	// The stream has been deleted, or has dropped messages before they were copied.
	hasGap := len(messages) > 0 && messages[0].Sequence != at.copied.Sequence+1
	if isFirst || hasGap {
		earlier, err := c.notOnStream(ctx, at.copied.Time.Add(-clockSlack))
		if err != nil {
			return false, err
		}
		for _, event := range earlier {
			add(event, at.copied)
		}
	}
	for _, message := range messages {
		add(decodeEvent(message), message.Position)
	}
	if err := c.Rows.log.AppendAfter(ctx, at.last, entries); err != nil {
		return false, err
	}
	return len(messages) == copyBatch, nil
}

// decodeEvent gives a message that is no event a row too, so that the copier gets past it and it is not lost in silence.
func decodeEvent(message store.Message) *pb.Event {
	event := &pb.Event{}
	if err := (protojson.UnmarshalOptions{DiscardUnknown: true}).Unmarshal(message.Body, event); err != nil || event.Kind() == "" {
		return &pb.Event{Type: pb.TypeDaemonUnreadable, Time: timestamppb.New(message.Time), Message: "a message on the stream is no event"}
	}
	return event
}

// notOnStream returns, by time, the earlier events that neither the stream nor the history has.
// It leaves out those before since, which the history may have had and dropped for their age.
func (c *Copier) notOnStream(ctx context.Context, since time.Time) ([]*pb.Event, error) {
	earlier, err := c.Earlier(ctx)
	earlier = slices.DeleteFunc(earlier, func(event *pb.Event) bool { return event.Time.AsTime().Before(since) })
	if err != nil || len(earlier) == 0 {
		return nil, err
	}
	known := make(map[string]bool, len(earlier))
	for _, event := range earlier {
		known[event.Id] = false
	}
	note := func(event *pb.Event) {
		if _, asked := known[event.Id]; asked {
			known[event.Id] = true
		}
	}
	for position := (store.Position{}); ; {
		messages, err := c.Events.Read(ctx, position, copyBatch)
		if err != nil {
			return nil, err
		}
		if len(messages) == 0 {
			break
		}
		for _, message := range messages {
			note(decodeEvent(message))
			position = message.Position
		}
	}
	err = c.Rows.log.Scan(ctx, ">", store.Start{}, func(entry store.LogEntry) bool {
		if event, err := decodeRow(entry.Data); err == nil {
			note(event)
		}
		return true
	})
	earlier = slices.DeleteFunc(earlier, func(event *pb.Event) bool { return known[event.Id] })
	slices.SortFunc(earlier, func(a, b *pb.Event) int {
		return cmp.Or(a.Time.AsTime().Compare(b.Time.AsTime()), cmp.Compare(a.Seq, b.Seq))
	})
	return earlier, err
}

// noteAlive stores the time now and then. If the time before is long ago, it adds a row that says so.
func (c *Copier) noteAlive(ctx context.Context) error {
	now := time.Now()
	if now.Sub(c.aliveAt) < aliveEvery {
		return nil
	}
	value, revision, err := c.Bucket.Get(ctx, aliveKey)
	if err != nil {
		return err
	}
	// If this copier stored that time, the daemon has run ever since, and only the store has been away.
	before, err := time.Parse(time.RFC3339Nano, string(value))
	if err == nil && now.Sub(before) > 2*aliveEvery && !before.Equal(c.aliveAt) {
		err := c.Rows.Add(ctx, &pb.Event{
			Type: pb.TypeDaemonResumed, Time: timestamppb.New(now), Since: timestamppb.New(before),
			Message: "netdrift had not been running since " + before.UTC().Format(time.RFC3339),
		})
		if err != nil {
			return err
		}
	}
	if _, err := c.Bucket.Put(ctx, aliveKey, []byte(now.Format(time.RFC3339Nano)), revision); err != nil {
		return err
	}
	c.aliveAt = now
	return nil
}
