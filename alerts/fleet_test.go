package alerts_test

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
	"testing"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/netdrift/netdrift/alerts"
	"github.com/netdrift/netdrift/internal/test/testenv"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// slowWorld takes its time over each write, and hangs on a publish while its broker is down.
type slowWorld struct {
	*world
	storing, publishing struct{ now, most int }
}

func (w *slowWorld) busy(ctx context.Context, calls *struct{ now, most int }, takes time.Duration) error {
	w.change(func() { calls.now++; calls.most = max(calls.most, calls.now) })
	defer w.change(func() { calls.now-- })
	select {
	case <-time.After(takes):
	case <-ctx.Done():
	}
	return ctx.Err()
}

func (w *slowWorld) PutWithTail(ctx context.Context, key string, value []byte, tail [][]byte, revision uint64) (uint64, error) {
	return w.Put(ctx, key, slices.Concat(value, slices.Concat(tail...)), revision)
}

func (w *slowWorld) Put(ctx context.Context, key string, value []byte, revision uint64) (uint64, error) {
	if err := w.busy(ctx, &w.storing, 10*time.Millisecond); err != nil {
		return 0, err
	}
	return w.world.Put(ctx, key, value, revision)
}

func (w *slowWorld) Publish(ctx context.Context, message *nats.Msg) error {
	takes := 10 * time.Millisecond
	w.change(func() {
		if w.brokerDown {
			takes = time.Hour
		}
	})
	if err := w.busy(ctx, &w.publishing, takes); err != nil {
		return err
	}
	return w.world.Publish(ctx, message)
}

func TestAFleetTakesTurnsAndAHangingBrokerStopsNoStoring(t *testing.T) {
	testenv.Bubble(t, func(t *testing.T) {
		const targets = 500
		w := &slowWorld{world: newWorld()}
		w.brokerDown = true
		manager := alerts.NewManager(w, w, slog.New(slog.DiscardHandler))
		var records []*alerts.Record
		for i := range targets {
			record, err := manager.Open(t.Context(), alerts.TargetKey(fmt.Sprint("r", i)))
			if err != nil {
				t.Fatal(err)
			}
			t.Cleanup(func() { record.Close(t.Context()) })
			record.Update(time.Now(), func(tx *alerts.Tx) { tx.SetStatus(&pb.Target{Name: fmt.Sprint("r", i), Platform: "iosxe"}) })
			records = append(records, record)
		}
		time.Sleep(time.Second)
		for _, record := range records {
			raise(record, "a", "1")
		}
		time.Sleep(4 * time.Second)
		w.change(func() {
			w.brokerDown = false
			if w.revision != 2*targets {
				t.Errorf("%d writes were made, want 2 for each of %d targets", w.revision, targets)
			}
		})
		time.Sleep(4 * time.Second)
		w.change(func() {
			if len(w.stream) != 2*targets || w.storing.most > 64 || w.publishing.most > 64 {
				t.Errorf("%d events came, with up to %d writes and %d publishes at once", len(w.stream), w.storing.most, w.publishing.most)
			}
		})
	})
}
