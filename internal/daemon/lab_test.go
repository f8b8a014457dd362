package daemon_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"google.golang.org/protobuf/encoding/protojson"

	"github.com/netdrift/netdrift/internal/daemon"
	sim "github.com/netdrift/netdrift/internal/sim/iosxe"
	"github.com/netdrift/netdrift/internal/test/testenv"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

func TestMain(m *testing.M) {
	if path := os.Getenv("NETDRIFT_TEST_LOCK"); path != "" {
		holdLock(path)
		return
	}
	testenv.VerifyNoLeaks(m)
}

const (
	entry10    = "/native/route-map[name=GITHUB]/route-map-without-order-seq[seq_no=10]"
	protocol   = entry10 + "/match/source-protocol"
	oneIntent  = "intents: [{name: core, source: core.tfstate, target: r1, rename: {router8001: r1}}]\n"
	noConfirms = "confirm: 0s\n"
)

// lab is a daemon, its files, its simulated routers and a subscriber.
type lab struct {
	t       *testing.T
	dir     string
	routers map[string]*sim.Device
	r1      *sim.Device
	daemon  *daemon.Daemon
	nats    string // the config's section
	serial  int
	version string // of netdrift

	mu     sync.Mutex
	events []*pb.Event
	read   int // how many of the drift events the test has expected
	hangUp func()
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func testdata(name string) string {
	return string(must(os.ReadFile(filepath.Join("testdata", "stale-bgp", name))))
}

// newLab has r1, and further routers, in the state before story 1's apply.
func newLab(t *testing.T, quirks sim.Quirks, more ...string) *lab {
	t.Parallel()
	l := &lab{t: t, dir: t.TempDir(), routers: map[string]*sim.Device{}, nats: "{listen: '127.0.0.1:0'}", serial: 10}
	for _, name := range append(more, "r1") {
		l.r1 = must(sim.Start(sim.Options{Config: []byte(testdata("live.before.json")), Username: "monitor", Password: "CANARY-login", Quirks: quirks}))
		l.routers[name] = l.r1
		t.Cleanup(l.r1.Stop)
	}
	l.write("core.tfstate", testdata("before.tfstate"))
	t.Cleanup(l.stop)
	return l
}

func (l *lab) path(name string) string { return filepath.Join(l.dir, name) }

func (l *lab) write(name, content string) {
	l.t.Helper()
	l.ok(os.WriteFile(l.path(name), []byte(content), 0o600)) // in place, as Terraform does
}

func (l *lab) ok(err error) {
	l.t.Helper()
	if err != nil {
		l.t.Fatal(err)
	}
}

func (l *lab) configure(settings string) {
	var text strings.Builder
	fmt.Fprintf(&text, "listen: 127.0.0.1:0\nnats: %s\n%stargets:\n", l.nats, settings)
	for name, router := range l.routers {
		fmt.Fprintf(&text, "- {name: %s, labels: {site: lab}, username: monitor, password: CANARY-login, gnmi: {address: %q, plaintext: true}}\n",
			name, router.GNMIAddress())
	}
	l.write("netdrift.yaml", text.String())
}

// start runs the daemon with these settings, and waits until it has read everything.
func (l *lab) start(settings string) {
	l.t.Helper()
	l.configure(settings)
	l.boot()
	for name := range l.routers {
		l.metric(`netdrift_target_readable{target="` + name + `"} 1`)
	}
}

func (l *lab) boot() {
	l.t.Helper()
	log := slog.New(slog.NewTextHandler(noSecrets{l.t}, &slog.HandlerOptions{Level: slog.LevelDebug}))
	var err error
	l.daemon, err = daemon.Start(daemon.Options{ConfigPath: l.path("netdrift.yaml"), Version: l.version, Log: log})
	l.ok(err)
	if url := l.daemon.NATSURL(); url != "" {
		l.subscribe(url)
	}
}

// subscribe reads the stream from its start, as a program of a user's would.
func (l *lab) subscribe(url string) {
	conn := must(nats.Connect(url))
	js := must(jetstream.New(conn))
	var consumer jetstream.Consumer
	testenv.Eventually(l.t, "the stream exists", func() bool {
		var err error
		consumer, err = js.CreateConsumer(l.t.Context(), pb.Stream, jetstream.ConsumerConfig{AckPolicy: jetstream.AckNonePolicy})
		return err == nil
	})
	l.mu.Lock()
	l.events = nil
	l.mu.Unlock()
	consuming := must(consumer.Consume(func(message jetstream.Msg) {
		event := &pb.Event{}
		if err := protojson.Unmarshal(message.Data(), event); err != nil || event.Subject() != message.Subject() {
			l.t.Errorf("a bad event on %s: %v", message.Subject(), err)
		}
		_, _ = noSecrets{l.t}.Write(message.Data())
		l.mu.Lock()
		defer l.mu.Unlock()
		l.events = append(l.events, event)
	}))
	l.hangUp = func() { consuming.Stop(); <-consuming.Closed(); conn.Close() }
}

func (l *lab) stop() {
	if l.hangUp != nil {
		l.hangUp()
		l.hangUp = nil
	}
	if l.daemon != nil {
		l.daemon.Close()
		l.daemon = nil
	}
}

// noSecrets passes output to the test's log.
type noSecrets struct{ t *testing.T }

func (w noSecrets) Write(text []byte) (int, error) {
	if strings.Contains(string(text), "CANARY-") {
		w.t.Errorf("a secret came out: %s", text)
	}
	w.t.Logf("%.400s", strings.TrimSpace(string(text)))
	return len(text), nil
}

func (l *lab) heard(prefix string) []*pb.Event {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(l.events), func(e *pb.Event) bool { return !strings.HasPrefix(e.Type, prefix) })
}

// brief gives an event as "opened r1 stale >65001 apply open", with its reason if it has one.
func brief(e *pb.Event) string {
	f := e.Finding
	return strings.TrimSpace(fmt.Sprintf("%s %s %s %s>%s %s %s %s",
		strings.TrimPrefix(e.Type, "netdrift.drift."), e.Target, f.Kind, f.Expected, f.Actual, f.Cause, f.Status, e.Reason))
}

// expect waits for just these drift events to come next, in any order, and returns the last.
func (l *lab) expect(want ...string) *pb.Event {
	l.t.Helper()
	testenv.Eventually(l.t, fmt.Sprint("these events come: ", want), func() bool { return len(l.heard("netdrift.drift.")) >= l.read+len(want) })
	events := l.heard("netdrift.drift.")[l.read:][:len(want)]
	l.read += len(want)
	var got []string
	for _, event := range events {
		got = append(got, brief(event))
	}
	if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
		l.t.Fatalf("got events %q, want %q", got, want)
	}
	return events[len(events)-1]
}

// next waits for one more drift event, whatever it is.
func (l *lab) next() *pb.Event {
	l.t.Helper()
	testenv.Eventually(l.t, "an event comes", func() bool { return len(l.heard("netdrift.drift.")) > l.read })
	l.read++
	return l.heard("netdrift.drift.")[l.read-1]
}

// await waits for a health event whose reason or message holds text.
func (l *lab) await(eventType, text string) (found *pb.Event) {
	l.t.Helper()
	testenv.Eventually(l.t, eventType+" comes with "+text, func() bool {
		for _, event := range l.heard(eventType) {
			if strings.Contains(event.Reason+" "+event.Message, text) {
				found = event
			}
		}
		return found != nil
	})
	return found
}

// catchUp returns once the daemon has judged the routers and the states as they now are.
func (l *lab) catchUp() {
	l.t.Helper()
	for name := range l.routers {
		_, _ = l.verify(name, "none") // it answers, or fails, only after a read and a look
	}
}

// expectNothing checks that the daemon, once it has caught up, has published no drift event that was not expected.
func (l *lab) expectNothing() {
	l.t.Helper()
	l.catchUp()
	l.metric("netdrift_events_pending 0")
	for name := range l.routers {
		if detail, _ := l.daemon.Target(name); len(detail.History) > 0 {
			last := detail.History[len(detail.History)-1].Id
			testenv.Eventually(l.t, "the last event arrives", func() bool {
				return slices.ContainsFunc(l.heard(""), func(e *pb.Event) bool { return e.Id == last })
			})
		}
	}
	for _, event := range l.heard("netdrift.drift.")[l.read:] {
		l.t.Fatalf("an event too many: %s", brief(event))
	}
}

func (l *lab) metrics() string {
	request := must(http.NewRequestWithContext(context.Background(), http.MethodGet, "http://"+l.daemon.Addr()+"/metrics", nil))
	request.Close = true
	response, err := http.DefaultClient.Do(request)
	l.ok(err)
	defer func() { _ = response.Body.Close() }()
	return string(must(io.ReadAll(response.Body)))
}

func (l *lab) metric(line string) {
	l.t.Helper()
	testenv.Eventually(l.t, "the metrics have "+line, func() bool { return strings.Contains(l.metrics(), "\n"+line+"\n") })
}

// routeMap is story 1's resource with other values. An empty description is null.
type routeMap struct {
	name, device, description string
	bgp                       []string
}

func (r routeMap) attributes() map[string]any {
	var state struct {
		Resources []struct {
			Instances []struct{ Attributes map[string]any }
		}
	}
	if err := json.Unmarshal([]byte(testdata("before.tfstate")), &state); err != nil {
		panic(err)
	}
	attributes := state.Resources[0].Instances[0].Attributes
	entry := attributes["entries"].([]any)[0].(map[string]any)
	entry["match_source_protocol_bgp"], entry["description"] = r.bgp, nil
	if r.description != "" {
		entry["description"] = r.description
	}
	if r.device != "" {
		attributes["device"] = r.device
	}
	return attributes
}

func github(description string, bgp ...string) routeMap {
	return routeMap{name: "github", description: description, bgp: bgp}
}

func (r routeMap) block() string {
	return block("iosxe_route_map", r.name, string(must(json.Marshal(r.attributes()))))
}

// block is a resource as a state has it.
func block(resourceType, name, attributes string) string {
	return fmt.Sprintf(`{"mode":"managed","type":%q,"name":%q,
		"provider":"provider[\"example.com/ciscodevnet/iosxe\"]","instances":[{"attributes":%s}]}`, resourceType, name, attributes)
}

func (l *lab) state(file string, resources ...routeMap) {
	var blocks []string
	for _, r := range resources {
		blocks = append(blocks, r.block())
	}
	l.blocks(file, blocks...)
}

// blocks writes a state with a higher serial.
func (l *lab) blocks(file string, blocks ...string) {
	l.serial++
	l.write(file, fmt.Sprintf(`{"version":4,"serial":%d,"lineage":"e8f1237a-7b1c-e5bd-4bea-551272029a22","resources":[%s]}`, l.serial, strings.Join(blocks, ",")))
}

func (l *lab) describe(router, text string) {
	l.t.Helper()
	l.ok(l.routers[router].Merge(entry10, fmt.Sprintf(`{"description": %q}`, text)))
}

func (l *lab) addBGP(as string) {
	l.t.Helper()
	l.ok(l.r1.Merge(protocol, `{"bgp": [`+as+`]}`))
}

func (l *lab) removeBGP(as string) {
	l.t.Helper()
	l.ok(l.r1.Delete(protocol + "/bgp[.=" + as + "]"))
}

func (l *lab) verify(target, id string) (*pb.Verdict, error) {
	return l.daemon.VerifyTarget(l.t.Context(), target, &pb.VerifyRequest{Ids: []string{id}})
}
