package notify

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
	"time"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/netdrift/netdrift/internal/config"
	"github.com/netdrift/netdrift/internal/store"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

const pageURL = "https://drift.example"

// daemon stands in for the stream, the store and the fleet, which all instances of a cluster share.
type daemon struct {
	mu        sync.Mutex
	messages  []store.Message
	values    map[string][]byte
	revisions map[string]uint64
	storeDown bool
	targets   []*pb.Target
	findings  []*pb.Finding
}

func newDaemon() *daemon { return &daemon{values: map[string][]byte{}, revisions: map[string]uint64{}} }

func (d *daemon) change(edit func()) {
	d.mu.Lock()
	defer d.mu.Unlock()
	edit()
}

func (d *daemon) publish(events ...*pb.Event) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, event := range events {
		event.Id, event.Time = fmt.Sprint("e", len(d.messages)+1), timestamppb.Now()
		body, _ := protojson.Marshal(event)
		position := store.Position{Sequence: uint64(len(d.messages) + 1), Time: time.Now().Add(time.Nanosecond)}
		d.messages = append(d.messages, store.Message{Position: position, Body: body})
	}
}

func (d *daemon) Read(_ context.Context, after store.Position, limit int) ([]store.Message, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	rest := d.messages[after.Sequence:]
	for after.Sequence == 0 && len(rest) > 0 && !rest[0].Time.After(after.Time) {
		rest = rest[1:]
	}
	return rest[:min(len(rest), limit)], nil
}

func (d *daemon) Get(_ context.Context, key string) ([]byte, uint64, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.values[key], d.revisions[key], nil
}

func (d *daemon) Put(_ context.Context, key string, value []byte, revision uint64) (uint64, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.storeDown || d.revisions[key] != revision {
		return 0, errors.New("the write is refused")
	}
	d.values[key], d.revisions[key] = value, revision+1
	return revision + 1, nil
}

func (d *daemon) Targets() (targets []*pb.Target) {
	d.change(func() { targets = d.targets })
	return targets
}

func (d *daemon) Findings() (findings []*pb.Finding) {
	d.change(func() { findings = d.findings })
	return findings
}

// run starts a Notifier, and returns it with what stops it. The test's end does too.
func run(t *testing.T, options Options, receivers ...config.Receiver) (*Notifier, func()) {
	if options.Log == nil {
		options.Log = slog.New(slog.DiscardHandler)
	}
	n := New(options)
	n.Apply(receivers, pageURL)
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() { n.Run(ctx) })
	stop := func() {
		cancel()
		running.Wait()
	}
	t.Cleanup(stop)
	return n, stop
}

func (d *daemon) options() Options { return Options{Stream: d, Store: d, Fleet: d} }

// hook is a receiver that keeps the bodies that it is sent. It must be made outside a bubble.
type hook struct {
	url string

	mu       sync.Mutex
	statuses []int // the next answers; after them it answers 200
	bodies   []string
	requests []*http.Request
	onPost   func()
}

func newHook(t *testing.T, statuses ...int) *hook {
	h := &hook{statuses: statuses}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		h.mu.Lock()
		defer h.mu.Unlock()
		h.bodies, h.requests = append(h.bodies, string(body)), append(h.requests, r)
		if h.onPost != nil {
			h.onPost()
		}
		if len(h.statuses) > 0 {
			w.Header().Set("Retry-After", "30")
			http.Error(w, "cannot POST "+r.URL.Path, h.statuses[0])
			h.statuses = h.statuses[1:]
		}
	}))
	t.Cleanup(server.Close)
	h.url = server.URL + "/services/CANARY-path"
	return h
}

func (h *hook) receiver(kind string) config.Receiver {
	r := config.Receiver{Name: kind, Type: kind, URL: config.NewSecret(h.url)}
	if kind != config.ReceiverAlertmanager {
		r.Wait, r.Events = 10*time.Second, []string{config.EventsFindings, config.EventsHealth}
	}
	return r
}

func (h *hook) received() []string {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Clone(h.bodies)
}

func decodeAll[T any](t *testing.T, bodies []string) []T {
	t.Helper()
	values := make([]T, len(bodies))
	for i, body := range bodies {
		if err := json.Unmarshal([]byte(body), &values[i]); err != nil {
			t.Fatal(err)
		}
	}
	return values
}

func (h *hook) titles(t *testing.T) (titles []string) {
	t.Helper()
	for _, m := range decodeAll[message](t, h.received()) {
		titles = append(titles, m.Title)
	}
	return titles
}

// ntpDrift is the same drift on whichever target.
func ntpDrift(target string) *pb.Finding {
	return &pb.Finding{
		Id: "ntp-" + target, Target: target, Platform: "iosxe", Kind: "changed", Path: "/native/ntp/source", Resource: "iosxe_ntp.main", Attribute: "source",
		Expected: "Loopback0", Actual: "Vlan1", Cause: pb.CauseDevice, Status: pb.StatusOpen, Severity: pb.SeverityWarning, ChangedBy: "alice",
		FirstSeen: timestamppb.Now(),
	}
}

func eventOf(eventType string, f *pb.Finding) *pb.Event {
	event := &pb.Event{Type: eventType, Target: f.GetTarget(), Platform: f.GetPlatform(), Labels: map[string]string{"site": "ams"}, Finding: f}
	if eventType == pb.TypeResolved {
		event.Reason = pb.ReasonDeviceFixed
	}
	return event
}

func opened(target string) *pb.Event { return eventOf(pb.TypeOpened, ntpDrift(target)) }
