package history_test

import (
	"context"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/netdrift/netdrift/alerts"
	"github.com/netdrift/netdrift/internal/assess"
	"github.com/netdrift/netdrift/internal/config"
	"github.com/netdrift/netdrift/internal/daemon/history"
	"github.com/netdrift/netdrift/internal/platform/iosxe"
	"github.com/netdrift/netdrift/internal/store"
	"github.com/netdrift/netdrift/internal/store/storetest"
	"github.com/netdrift/netdrift/internal/test/testenv"
	"github.com/netdrift/netdrift/internal/text/selector"
	"github.com/netdrift/netdrift/internal/web/filter"
	"github.com/netdrift/netdrift/model"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

var (
	quiet = slog.New(slog.DiscardHandler)
	keep  = config.History{MaxAge: time.Hour, MaxBytes: 1 << 30}
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newBucket(t *testing.T) *store.Bucket {
	dir := must(store.OpenDir(t.TempDir()))
	t.Cleanup(func() { _ = dir.Close() })
	bucket := must(store.OpenPrivate(dir, quiet))
	t.Cleanup(bucket.Close)
	return bucket
}

// run keeps a loop running until the result is called, or the test ends.
func run(t *testing.T, loop func(context.Context)) (stop func()) {
	ctx, cancel := context.WithCancel(t.Context())
	var running sync.WaitGroup
	running.Go(func() { loop(ctx) })
	stop = func() { cancel(); running.Wait() }
	t.Cleanup(stop)
	return stop
}

func change(id int, target, author string, at time.Time) *pb.Event {
	return &pb.Event{
		Id: fmt.Sprint(id), Type: pb.TypeChangeChanged, Time: timestamppb.New(at), Target: target, Platform: "iosxe",
		Change: &pb.Change{Target: target, Path: fmt.Sprint("/native/leaf", id%2), ChangedBy: author},
	}
}

func idsOf(events []*pb.Event) (ids []string) {
	for _, event := range events {
		ids = append(ids, event.Id)
	}
	return ids
}

func all(t *testing.T, rows *history.Rows, f *filter.Filter) (events []*pb.Event) {
	t.Helper()
	if err := rows.Scan(t.Context(), f, func(e *pb.Event) bool { events = append(events, e); return true }); err != nil {
		t.Fatal(err)
	}
	return events
}

func TestTwoCopiersThatAreStoppedAtAnyMomentLoseAndDoubleNothing(t *testing.T) {
	bucket, broker := newBucket(t), storetest.Broker(t, "token")
	rows := history.NewRows(bucket.Log("HISTORY", keep))
	now := time.Now()
	// The stream has dropped the first of the events that a record still holds.
	held := []*pb.Event{change(1, "r1", "", now), change(0, "r1", "", now.Add(-time.Hour))}
	want := []string{"0"}
	publish := func(count int) {
		for range count {
			event := change(len(want), "r1", "", now)
			if err := broker.Publish(t.Context(), alerts.Message(event)); err != nil {
				t.Fatal(err)
			}
			want = append(want, event.Id)
		}
	}
	start := func() (stop func()) {
		copier := &history.Copier{
			Rows: rows, Events: broker, Bucket: bucket, IsOurTurn: func() bool { return true }, Log: quiet,
			Earlier: func(context.Context) ([]*pb.Event, error) { return slices.Clone(held), nil },
		}
		return run(t, copier.Run)
	}
	for range 3 {
		publish(400)
		before := len(all(t, rows, &filter.Filter{}))
		stopA, stopB := start(), start()
		testenv.Eventually(t, "they copy", func() bool { return len(all(t, rows, &filter.Filter{})) > before })
		stopA()
		stopB()
	}
	start()
	publish(1)
	testenv.Eventually(t, "the last is copied", func() bool {
		return slices.Contains(idsOf(all(t, rows, &filter.Filter{})), want[len(want)-1])
	})
	if got := idsOf(all(t, rows, &filter.Filter{})); !slices.Equal(got, want) {
		t.Errorf("the history has %d rows, want %d in order: %v", len(got), len(want), got)
	}
}

func TestEventsThatAreLostWithTheStreamAreTakenFromTheRecords(t *testing.T) {
	bucket, now := newBucket(t), time.Now()
	rows := history.NewRows(bucket.Log("HISTORY", keep))
	// copyFromNewStream publishes one event on a stream of its own, while the records hold the earlier ones.
	copyFromNewStream := func(event *pb.Event, earlier ...*pb.Event) {
		broker := storetest.Broker(t, "token")
		if err := broker.Publish(t.Context(), alerts.Message(event)); err != nil {
			t.Fatal(err)
		}
		copier := &history.Copier{
			Rows: rows, Events: broker, Bucket: bucket, Log: quiet, IsOurTurn: func() bool { return true },
			Earlier: func(context.Context) ([]*pb.Event, error) { return append(slices.Clone(earlier), event), nil },
		}
		stop := run(t, copier.Run)
		defer stop()
		testenv.Eventually(t, "it is copied", func() bool { return slices.Contains(idsOf(all(t, rows, &filter.Filter{})), event.Id) })
	}
	expired, copied, lost := change(0, "r1", "", now.AddDate(-2, 0, 0)), change(1, "r1", "", now), change(2, "r1", "", now)
	copyFromNewStream(copied)
	copyFromNewStream(change(3, "r1", "", now), expired, copied, lost)
	if got, want := idsOf(all(t, rows, &filter.Filter{})), []string{"1", "2", "3"}; !slices.Equal(got, want) {
		t.Errorf("the history has %v, want %v", got, want)
	}
}

func TestATimeWithoutADaemonIsARow(t *testing.T) {
	bucket := newBucket(t)
	rows, stopped := history.NewRows(bucket.Log("HISTORY", keep)), time.Now().Add(-time.Hour)
	must(bucket.Put(t.Context(), "history.alive", []byte(stopped.Format(time.RFC3339Nano)), 0))
	copier := &history.Copier{
		Rows: rows, Events: storetest.Broker(t, "token"), Bucket: bucket, Log: quiet,
		Earlier: func(context.Context) ([]*pb.Event, error) { return nil, nil }, IsOurTurn: func() bool { return true },
	}
	run(t, copier.Run)
	testenv.Eventually(t, "the row comes", func() bool { return len(all(t, rows, &filter.Filter{})) > 0 })
	if row := all(t, rows, &filter.Filter{})[0]; row.Type != pb.TypeDaemonResumed || !row.Since.AsTime().Equal(stopped) {
		t.Errorf("the row is %v", row)
	}
}

func TestPagesHoldWhatAScanDoesInReverse(t *testing.T) {
	rows, start := history.NewRows(newBucket(t).Log("HISTORY", keep)), time.Now().Add(-time.Hour)
	for id := range 120 {
		event := change(id, []string{"r1.lab", "r2", "s1"}[id%3], []string{"alice", "bob, carol", "", ""}[id%4], start.Add(time.Duration(id)*time.Second))
		if err := rows.Add(t.Context(), event); err != nil {
			t.Fatal(err)
		}
	}
	for name, c := range map[string]struct {
		filter.Filter
		count int
	}{
		"all":          {count: 120},
		"one target":   {filter.Filter{Selector: selector.Selector{Target: "r1.lab"}}, 40},
		"some targets": {filter.Filter{Selector: selector.Selector{Target: "r*"}}, 80},
		"a set":        {filter.Filter{Selector: selector.Selector{Target: "[rs]?"}}, 80},
		"an author":    {filter.Filter{Author: "carol"}, 30},
		"a path":       {filter.Filter{Selector: selector.Selector{Path: "/native/leaf1"}}, 60},
		"a time":       {filter.Filter{Since: start.Add(10 * time.Second), Until: start.Add(19 * time.Second)}, 10},
		"a severity":   {filter.Filter{Selector: selector.Selector{Severity: pb.SeverityCritical}}, 0},
		"another type": {filter.Filter{Type: "drift"}, 0},
	} {
		var paged []string
		for token, pages := "", 0; pages == 0 || token != "" && pages < 100; pages++ {
			page := must(rows.Page(t.Context(), &c.Filter, 7, token))
			paged, token = append(paged, idsOf(page.Events)...), page.NextPageToken
		}
		slices.Reverse(paged)
		if scanned := idsOf(all(t, rows, &c.Filter)); len(scanned) != c.count || !slices.Equal(paged, scanned) {
			t.Errorf("%s: a scan gives %v and the pages give %v, want %d rows", name, scanned, paged, c.count)
		}
	}
}

func TestEveryVersionOfAConfigurationComesBack(t *testing.T) {
	log, p := newBucket(t).Log("CONFIGS", keep), iosxe.New(model.NewMaskKey())
	configs := history.NewConfigs(log, quiet)
	run(t, configs.Run)
	// Text that does not compress makes a whole version take several entries.
	random := rand.New(rand.NewPCG(1, 2))
	var loopbacks []string
	for i := range 4700 {
		text := make([]byte, 200)
		for j := range text {
			text[j] = byte('a' + random.IntN(26))
		}
		loopbacks = append(loopbacks, fmt.Sprintf(`{"name": %d, "description": %q}`, i, text))
	}
	tree := must(p.Decode([]byte(`{"Cisco-IOS-XE-native:native": {"version": "17.15", "interface": {"Loopback": [` + strings.Join(loopbacks, ",") + `]}}}`)))
	hostname := must(p.Schema().ParsePath("/native/hostname"))
	start := time.Now()
	at := func(i int) time.Time { return start.Add(time.Duration(i) * time.Second) }
	named := func(i int) model.Node {
		return tree.With(hostname.Parent(), hostname.Last().Schema.Leaf(fmt.Sprint("name", i)))
	}

	series := configs.Series("r1", p)
	for i := range 4 {
		if i == 3 {
			series = configs.Series("r1", p) // The daemon has restarted.
		}
		series.Add(assess.Storable{Tree: named(i)}, at(i))
		testenv.Eventually(t, "it is stored", func() bool {
			_, readAt, err := configs.At(t.Context(), "r1", at(i))
			return err == nil && readAt.Equal(at(i))
		})
		if i == 2 {
			if delta := must(log.Last(t.Context(), "r1")); len(delta.Data) > 100 {
				t.Errorf("a change of one leaf takes %d bytes", len(delta.Data))
			}
		}
	}
	for i := range 4 {
		content, _, err := configs.At(t.Context(), "r1", at(i).Add(time.Second/2))
		if err != nil || string(content) != string(must(p.Encode(named(i)))) {
			t.Errorf("version %d did not come back: %v", i, err)
		}
	}
	if content, _, err := configs.At(t.Context(), "r1", at(-1)); content != nil || err != nil {
		t.Errorf("before the first version there are %d bytes: %v", len(content), err)
	}
}
