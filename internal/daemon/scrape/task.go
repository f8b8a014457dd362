package scrape

import (
	"context"
	"errors"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/netdrift/netdrift/alerts"
	"github.com/netdrift/netdrift/internal/assess"
	"github.com/netdrift/netdrift/internal/config"
	"github.com/netdrift/netdrift/internal/daemon/wait"
)

const (
	// handOverTimeout is how long a task that stops may take to store and publish what it has.
	handOverTimeout = 2 * time.Second
	retryAfter      = time.Second
)

// taskSpec says what a task does. It watches a target, announces an intent's health, or keeps the findings of a target
// whose row in the inventory is awaited. With none of these, it retires a record.
type taskSpec struct {
	target  *config.Target
	intent  string
	awaited bool
}

func (s taskSpec) retires() bool { return s == taskSpec{} }

func (s taskSpec) equal(other taskSpec) bool {
	if s.target == nil || other.target == nil {
		return s == other
	}
	return s.target == other.target || s.target.Equal(*other.target)
}

// task is the goroutine that holds one record.
type task struct {
	taskSpec
	manager  *Manager
	key      alerts.Key
	stop     context.CancelFunc // The Manager sets it to nil once it has called it.
	ended    chan struct{}
	notified chan struct{}
	requests chan call
	// retireAgain is when what a retired record keeps is to be dropped, or zero.
	retireAgain time.Time
}

func newTask(m *Manager, key alerts.Key, spec taskSpec, stop context.CancelFunc) *task {
	return &task{
		taskSpec: spec, manager: m, key: key, stop: stop,
		ended: make(chan struct{}), notified: make(chan struct{}, 1), requests: make(chan call),
	}
}

// run starts the work again whenever it fails, or loses its record to another instance.
func (t *task) run(ctx context.Context) {
	for logged := false; ctx.Err() == nil; wait.Sleep(ctx, retryAfter) {
		if member := t.manager.Member; member != nil && !member.HasLease() {
			continue
		}
		err := t.work(ctx)
		if err == nil && t.retires() && (t.retireAgain.IsZero() || !wait.Sleep(ctx, time.Until(t.retireAgain))) {
			return
		}
		if err != nil && ctx.Err() == nil && !logged {
			t.manager.Log.Error("work on a target or intent cannot start; trying again", "key", t.key, "err", err)
		}
		logged = err != nil
	}
}

func (t *task) work(ctx context.Context) error {
	record, err := t.manager.Alerts.Open(ctx, t.key)
	if err != nil {
		return err
	}
	defer func() {
		closing, cancel := context.WithTimeout(context.WithoutCancel(ctx), handOverTimeout)
		defer cancel()
		record.Close(closing)
	}()
	// In a cluster, the record's earlier holder may have seen newer states than this instance has.
	var since time.Time
	if t.manager.Member != nil && !record.IsNew() {
		since = time.Now()
	}
	switch {
	case t.retires():
		t.retireAgain, err = record.Retire(ctx)
		return err
	case t.awaited:
		awaitRow(ctx, record)
		return nil
	case t.target == nil:
		t.announce(ctx, record, since)
		return nil
	}
	return t.watch(ctx, record, since)
}

var errNoRow = errors.New("the inventory has no usable row for it now, which may be a mistake")

// awaitRow shows a target as unknown, with the findings that it had.
func awaitRow(ctx context.Context, record *alerts.Record) {
	record.Update(time.Now(), func(tx *alerts.Tx) {
		if status := proto.CloneOf(tx.Status()); status != nil {
			assess.Conclude(status, assess.Evidence{ReadError: errNoRow})
			tx.SetStatus(status)
		}
	})
	select {
	case <-ctx.Done():
	case <-record.Lost():
	}
}
