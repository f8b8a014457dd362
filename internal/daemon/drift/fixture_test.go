package drift_test

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/nats-io/nats.go"
	"google.golang.org/protobuf/encoding/protojson"

	"github.com/netdrift/netdrift/alerts"
	"github.com/netdrift/netdrift/collector"
	"github.com/netdrift/netdrift/compare"
	"github.com/netdrift/netdrift/intent"
	"github.com/netdrift/netdrift/intent/backend"
	"github.com/netdrift/netdrift/internal/assess"
	"github.com/netdrift/netdrift/internal/daemon/drift"
	"github.com/netdrift/netdrift/internal/daemon/intentcache"
	"github.com/netdrift/netdrift/internal/platform/iosxe"
	"github.com/netdrift/netdrift/internal/test/testenv"
	"github.com/netdrift/netdrift/model"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

const (
	settle      = 10 * time.Minute
	maxFindings = 3
)

var router = assess.Target{Name: "r1", Platform: iosxe.New(model.NewMaskKey())}

func TestMain(m *testing.M) {
	// The shared compressors make channels at their first use, which must not belong to one test's bubble.
	tree, _ := router.Platform.Decode([]byte(`{"` + iosxe.NativeRoot + `":{"hostname":"r1"}}`))
	encoded, _ := assess.EncodeBaseline(router.Platform, model.Masker{}, compare.Baseline{Tree: tree})
	_, _ = assess.DecodeBaseline(router.Platform, encoded, tree)
	m.Run()
}

// step is one thing that happens to a tracker. What it leaves empty stays as it is.
type step struct {
	after     time.Duration // How long after the step before it happens.
	restart   bool
	configure func(*fixture) // It takes effect at the restart.
	release   string         // Netdrift's version from this step on.
	// native holds the members of the device's native tree, and author says who changed it.
	native, author string
	// intents holds a document for each intent that changes. The tracker sees the device's change first.
	intents docs
	// provider names the provider release that writes the documents from this step on.
	provider   string
	locked     bool
	lockHidden bool
	unreadable string // An intent that cannot be read during this step, and that declares nothing on the router.
	do         func(*fixture)
	// want holds the events that the step gives, in any order.
	want      []string
	anyEvents bool // It is set where do checks the outcome in place of want.
}

type docs map[string]string

// fixture is a tracker with its record, on a store and a stream in memory.
type fixture struct {
	t              *testing.T
	now            time.Time
	packs          bool
	options        drift.Options
	terraformUsers []string
	manager        *alerts.Manager
	record         *alerts.Record
	tracker        *drift.Tracker
	tree           model.Node
	provider       string
	snapshot       intentcache.Snapshot
	loaded         map[string]bool

	mu       sync.Mutex
	values   map[string][]byte
	revision uint64
	events   []*pb.Event
}

// play runs the steps twice: the second time, the tracker packs its claims after each, as the daemon has it do.
func play(t *testing.T, steps []step) {
	t.Helper()
	for _, packs := range []bool{false, true} {
		testenv.Bubble(t, func(t *testing.T) {
			f := &fixture{
				t: t, now: time.Date(1999, 1, 5, 9, 0, 0, 0, time.UTC), packs: packs,
				options: drift.Options{Target: router}, values: map[string][]byte{}, loaded: map[string]bool{},
			}
			f.start()
			defer func() { f.record.Close(t.Context()) }()
			for i, s := range steps {
				got := f.take(s)
				slices.Sort(got)
				if !s.anyEvents && !slices.Equal(got, slices.Sorted(slices.Values(s.want))) {
					t.Fatalf("step %d gave %q, want %q", i+1, got, s.want)
				}
			}
		})
	}
}

func (f *fixture) start() {
	manager := alerts.NewManager(f, f, slog.New(slog.DiscardHandler))
	f.manager = manager
	f.record = must(manager.Open(f.t.Context(), alerts.TargetKey(router.Name)))
	f.options.Record = f.record
	f.tracker = drift.New(f.now, f.options, drift.Policy{
		Settle: settle, MaxFindings: maxFindings, TerraformUsers: f.terraformUsers,
		Ignores: func(*pb.Finding) bool { return false }, IgnoresChange: func(*pb.Change) bool { return false }, Grade: func(*pb.Finding) {},
	})
}

// take does what a worker would, and returns the events.
func (f *fixture) take(s step) (events []string) {
	f.now = f.now.Add(cmp.Or(s.after, time.Second))
	f.options.Release, f.provider = cmp.Or(s.release, f.options.Release), cmp.Or(s.provider, f.provider)
	if s.configure != nil {
		s.configure(f)
	}
	if s.restart {
		f.record.Close(f.t.Context())
		f.start()
	}
	if s.native != "" {
		f.tree = must(f.options.Target.Platform.Decode([]byte(`{"Cisco-IOS-XE-native:native": {` + s.native + `}}`)))
	}
	f.snapshot = intentcache.Snapshot{Documents: maps.Clone(f.snapshot.Documents)}
	for name, text := range s.intents {
		f.declare(name, text)
	}
	health := intentcache.Health{PolledAt: f.now}
	if s.locked {
		health.Worst = backend.LockApply
	}
	health.AnyUnknown = s.lockHidden
	status := intentcache.Status{Own: health, All: health}
	if s.unreadable != "" {
		status.All.Unreadable = &assess.UnreadableIntent{Name: s.unreadable}
	}

	differs := f.tracker.ObserveIntents(f.snapshot, status)
	f.tracker.ObserveDevice(f.now, collector.Reading{Tree: f.tree, Started: f.now, Author: s.author})
	if differs {
		f.tracker.ApplyIntent(f.now, f.snapshot)
	}
	f.settleDown()
	if s.do != nil {
		s.do(f)
		f.settleDown()
	}
	if f.packs {
		f.tracker.Pack()
	}

	synctest.Wait()
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, event := range f.events {
		if event.Type != pb.TypeTargetAdded {
			events = append(events, brief(event))
		}
	}
	f.events = nil
	return events
}

func (f *fixture) settleDown() {
	f.tracker.CompareBaseline(f.now, false)
	f.tracker.Commit(f.now)
	due, _ := f.tracker.Confirm(f.now)
	f.tracker.Open(f.now, due)
	f.tracker.Report(f.now)
}

func (f *fixture) declare(intentName, text string) {
	route := assess.Route{Intent: intentName, Default: router.Name, Release: f.provider}
	text, terraform, hasCode := strings.Cut(text, codeFollows)
	document := must(intent.Parse(strings.NewReader(text), intent.Options{}))
	if hasCode {
		document = joinedWith(f.t, document, terraform)
	}
	parts, _, err := assess.SplitByTarget(document, route, []assess.Target{f.options.Target})
	if err != nil {
		f.t.Fatal(err)
	}
	name := assess.DocumentName{Intent: intentName}
	delete(f.snapshot.Documents, name)
	if part := parts[router.Name]; part != nil {
		packed := must(intentcache.Pack(part, f.options.Target.Platform))
		packed.Initial = !f.loaded[intentName]
		if f.snapshot.Documents == nil {
			f.snapshot.Documents = map[assess.DocumentName]intentcache.PackedIntent{}
		}
		f.snapshot.Documents[name] = packed
	}
	f.loaded[intentName] = true
}

func (f *fixture) status() (status *pb.Target) {
	f.record.Update(f.now, func(tx *alerts.Tx) { status = tx.Status() })
	return status
}

// brief gives an event as "opened stale >65001 apply", with its status if that is not open, and its reason.
func brief(e *pb.Event) string {
	text := e.Type[strings.LastIndexByte(e.Type, '.')+1:]
	if f := e.Finding; f != nil {
		text = fmt.Sprintf("%s %s %s>%s %s", text, f.Kind, f.Expected, f.Actual, f.Cause)
		if f.Status != pb.StatusOpen && f.Status != e.Reason {
			text += " " + f.Status
		}
	}
	if c := e.Change; c != nil {
		return strings.TrimSpace(fmt.Sprintf("change %s %s %s>%s %s", text, c.Path[strings.LastIndexByte(c.Path, '/')+1:], c.Before, c.After, c.Reason))
	}
	return strings.TrimSpace(text + " " + e.Reason)
}

func (f *fixture) Get(_ context.Context, key string) ([]byte, uint64, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.values[key], f.revision, nil
}

func (f *fixture) PutWithTail(ctx context.Context, key string, value []byte, tail [][]byte, revision uint64) (uint64, error) {
	return f.Put(ctx, key, slices.Concat(value, slices.Concat(tail...)), revision)
}

func (f *fixture) Put(_ context.Context, key string, value []byte, _ uint64) (uint64, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.revision++
	f.values[key] = value
	return f.revision, nil
}

func (f *fixture) Publish(_ context.Context, message *nats.Msg) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	event := &pb.Event{}
	f.events = append(f.events, event)
	return protojson.Unmarshal(message.Data, event)
}

func (*fixture) Delete(context.Context, string, uint64) error                { return nil }
func (*fixture) Keys(context.Context, string) ([]string, error)              { return nil, nil }
func (*fixture) Watch(context.Context, []string, func(string, uint64)) error { return nil }
func (*fixture) Latest(context.Context, string) ([]byte, error)              { return nil, nil }

// Stream keeps no event, so that none is missed on it.
func (*fixture) Stream() alerts.Stream { return alerts.Stream{MaxAge: time.Nanosecond} }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// bare is a device with nothing on it.
const bare = `"version": "17.15"`

// onDevice is a device with one route map. An empty description is absent.
func onDevice(description string, bgp ...string) string {
	entry := fmt.Sprintf(`"seq_no": 10, "operation": "permit", "match": {"source-protocol": {"bgp": [%s]}}`, strings.Join(bgp, ","))
	if description != "" {
		entry += fmt.Sprintf(`, "description": %q`, description)
	}
	return bare + `, "route-map": [{"name": "MAP", "Cisco-IOS-XE-route-map:route-map-without-order-seq": [{` + entry + `}]}]`
}

// resource is a Terraform resource. The zero resource is absent.
type resource struct{ kind, name, attributes string }

// routeMap is the resource that onDevice answers to.
func routeMap(description string, bgp ...string) resource {
	entry := fmt.Sprintf(`"seq": 10, "operation": "permit", "match_source_protocol_bgp": %s`, must(json.Marshal(bgp)))
	if description != "" {
		entry += fmt.Sprintf(`, "description": %q`, description)
	}
	return resource{"iosxe_route_map", "one", `{"id": "Cisco-IOS-XE-native:native/route-map=MAP", "name": "MAP", "entries": [{` + entry + `}]}`}
}

func logging(attributes string) resource {
	return resource{"iosxe_logging", "one", `{"id": "Cisco-IOS-XE-native:native/logging", ` + attributes + `}`}
}

func (r resource) named(name string) resource {
	r.name = name
	return r
}

func state(resources ...resource) string {
	var blocks []string
	for _, r := range resources {
		blocks = append(blocks, fmt.Sprintf(`{"mode": "managed", "type": %q, "name": %q,
			"provider": "provider[\"example.com/ciscodevnet/iosxe\"]", "instances": [{"attributes": %s}]}`, r.kind, r.name, r.attributes))
	}
	return `{"version": 4, "serial": 1, "lineage": "a", "resources": [` + strings.Join(blocks, ",") + `]}`
}

// core is the state of the intent of that name.
func core(resources ...resource) docs { return docs{"core": state(resources...)} }

// plan takes a resource from before to after.
func plan(before, after resource) docs {
	action, r, change := "update", cmp.Or(before, after), ""
	if before == (resource{}) {
		action = "create"
	} else if after == (resource{}) {
		action = "delete"
	}
	if r != (resource{}) {
		change = fmt.Sprintf(`{"address": "%s.%s", "mode": "managed", "type": %[1]q, "name": %[2]q, "provider_name": "example.com/ciscodevnet/iosxe",
			"change": {"actions": [%q], "before": %s, "after": %s}}`, r.kind, r.name, action, cmp.Or(before.attributes, "null"), cmp.Or(after.attributes, "null"))
	}
	return docs{"core": `{"format_version": "1.2", "planned_values": {}, "resource_changes": [` + change + `]}`}
}

func events(briefs ...string) []string { return briefs }
