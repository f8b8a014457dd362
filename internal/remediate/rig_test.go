package remediate

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/netdrift/netdrift/alerts"
	"github.com/netdrift/netdrift/internal/config"
	"github.com/netdrift/netdrift/internal/sim/iosxe"
	"github.com/netdrift/netdrift/internal/store"
	"github.com/netdrift/netdrift/internal/store/storetest"
	"github.com/netdrift/netdrift/internal/test/testenv"
	"github.com/netdrift/netdrift/internal/web/webtest"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

const (
	hostname = "/Cisco-IOS-XE-native:native/hostname"
	writeAll = "dry_run: false\npolicy: {allow: [{target: '*'}]}\n"
)

// rig is the real broker, simulated devices r1, r2…, and a daemon that says what the test wants.
// Its one kind of drift is a device whose hostname is not "wanted".
type rig struct {
	t              *testing.T
	broker         *store.Broker
	daemon         *webtest.Backend
	devices        map[string]*iosxe.Device
	dir            string
	base           string        // of each config
	sweeps         bool          // whether its remediators sweep
	confirmTimeout time.Duration // if not the default
	last           *Remediator   // the one that was started last
	skew           atomic.Int64  // of the remediators' clock

	mu       sync.Mutex
	outcomes []*pb.Event
	seen     int // how many outcomes expect has passed
}

func newRig(t *testing.T, devices int, options iosxe.Options) *rig {
	t.Helper()
	r := &rig{t: t, broker: storetest.Broker(t, webtest.Token), daemon: webtest.New(webtest.State{}), devices: map[string]*iosxe.Device{}, dir: t.TempDir()}
	r.base = fmt.Sprintf("daemon: {url: %q, token: %s}\nnats: {url: %q}\ndefaults: {username: rw, password: CANARY-password}\ntargets:\n",
		r.daemon.Serve(t, nil).URL, webtest.Token, r.broker.URL())
	options.Username, options.Password = "rw", "CANARY-password"
	for i := range devices {
		name := fmt.Sprint("r", i+1)
		device, err := iosxe.Start(options)
		r.must(err)
		t.Cleanup(device.Stop)
		r.devices[name] = device
		r.base += fmt.Sprintf("  - {name: %s, %s}\n", name, reachOf(device, options))
		r.daemon.Change(func(s *webtest.State) {
			s.Targets = append(s.Targets, &pb.Target{Name: name, Findings: 1, Labels: map[string]string{"site": "lab"}})
		})
	}
	r.verdicts(func(*pb.Verdict) error { return nil })

	following, err := r.broker.Follow(t.Context(), r.collect)
	r.must(err)
	t.Cleanup(following.Stop)
	return r
}

func reachOf(device *iosxe.Device, options iosxe.Options) string {
	if options.NETCONF {
		return fmt.Sprintf("netconf: {address: %q, fingerprint: %q}", device.NETCONFAddress(), device.HostKeyFingerprint())
	}
	return fmt.Sprintf("gnmi: {address: %q, plaintext: true}", device.GNMIAddress())
}

func (r *rig) collect(body []byte) {
	if event := new(pb.Event); protojson.Unmarshal(body, event) == nil && strings.HasPrefix(event.GetType(), pb.TypeRemediation) {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.outcomes = append(r.outcomes, event)
	}
}

func (r *rig) save(name string, content []byte) (path string) {
	r.t.Helper()
	path = filepath.Join(r.dir, name)
	r.must(os.WriteFile(path, content, 0o600))
	return path
}

func (r *rig) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

// verdicts has the daemon read the device, and then lets edit change what it says.
func (r *rig) verdicts(edit func(*pb.Verdict) error) {
	r.daemon.Change(func(s *webtest.State) {
		s.Verify = func(v *pb.Verdict) error {
			if f := v.GetFinding(); f != nil && r.repaired(f.GetTarget()) {
				v.Finding = nil
				r.resolve(f.GetTarget())
			}
			return edit(v)
		}
	})
}

func (r *rig) repaired(target string) bool {
	return bytes.Contains(r.devices[target].Config(), []byte(`"wanted"`))
}

func (r *rig) resolve(target string) {
	r.daemon.Change(func(s *webtest.State) {
		s.Findings = slices.DeleteFunc(slices.Clone(s.Findings), func(f *pb.Finding) bool { return f.GetTarget() == target })
	})
}

func (r *rig) now() time.Time { return time.Now().Add(time.Duration(r.skew.Load())) }

var lastSeq atomic.Uint32

// drift changes a device and tells the daemon. It returns the event, and does not publish it.
func (r *rig) drift(target string, edits ...func(*pb.Finding)) *pb.Event {
	r.t.Helper()
	r.must(r.devices[target].Merge(hostname, `"drifted"`))
	f := &pb.Finding{
		Id: "id-" + target, Target: target, Platform: "iosxe", Kind: "changed", Path: "/native/hostname", Resource: "iosxe_system.this",
		Expected: "wanted", Actual: "drifted", Cause: pb.CauseDevice, Status: pb.StatusOpen, FirstSeen: timestamppb.New(r.now()), Seq: lastSeq.Add(1),
		Fix: &pb.Fix{Edits: []*pb.Edit{
			{Protocol: "gnmi", Operation: "update", Path: hostname, Body: `"wanted"`},
			{Protocol: "netconf", Operation: "edit-config", Body: `<native xmlns="http://cisco.com/ns/yang/Cisco-IOS-XE-native"><hostname>wanted</hostname></native>`},
		}},
	}
	for _, edit := range edits {
		edit(f)
	}
	r.resolve(target)
	r.daemon.Change(func(s *webtest.State) { s.Findings = append(s.Findings, f) })
	return &pb.Event{Type: pb.TypeOpened, Target: target, Platform: "iosxe", Labels: map[string]string{"site": "lab"}, Seq: f.GetSeq(), Finding: proto.CloneOf(f)}
}

// publish gives the event a new id, so that the stream takes it even a second time.
func (r *rig) publish(event *pb.Event) {
	r.t.Helper()
	event.Id = rand.Text()
	r.must(r.broker.Publish(r.t.Context(), alerts.Message(event)))
}

func (r *rig) config(settings string) *Config {
	r.t.Helper()
	c, err := Load(r.save("remediate.yaml", []byte(r.base+settings)), config.Full)
	r.must(err)
	c.Limits.RetryAfter = 10 * time.Millisecond
	c.confirmTimeout = cmp.Or(r.confirmTimeout, c.confirmTimeout)
	if !r.sweeps {
		c.firstSweep = time.Hour
	}
	return c
}

// start runs a remediator until stop is called or the test ends.
func (r *rig) start(settings string) (stop func()) {
	r.t.Helper()
	var log bytes.Buffer
	remediator, err := New(r.config(settings), slog.New(slog.NewTextHandler(&log, nil)), nil)
	r.must(err)
	remediator.now, r.last = r.now, remediator

	ctx, cancel := context.WithCancel(r.t.Context())
	ended := make(chan error)
	go func() { ended <- remediator.Run(ctx) }()
	stop = sync.OnceFunc(func() {
		cancel()
		if err := <-ended; err != nil || r.t.Failed() || strings.Contains(log.String(), "CANARY") {
			r.t.Errorf("Run gave %v, and logged:\n%s", err, &log)
		}
	})
	r.t.Cleanup(stop)
	testenv.Eventually(r.t, "the remediator is ready", remediator.Ready)
	return stop
}

// next returns the next outcome as "name/reason", and its event.
func (r *rig) next() (name string, event *pb.Event) {
	r.t.Helper()
	testenv.Eventually(r.t, "an outcome is published", func() bool {
		r.mu.Lock()
		defer r.mu.Unlock()
		if r.seen < len(r.outcomes) {
			event = r.outcomes[r.seen]
		}
		return event != nil
	})
	r.seen++
	if strings.Contains(event.String(), "CANARY") {
		r.t.Errorf("a secret is in %v", event)
	}
	return nameOf(event), event
}

func nameOf(outcome *pb.Event) string {
	return strings.TrimSuffix(strings.TrimPrefix(outcome.GetType(), pb.TypeRemediation)+"/"+outcome.GetReason(), "/")
}

// expect waits for these outcomes in order, and returns the last.
func (r *rig) expect(outcomes ...string) (event *pb.Event) {
	r.t.Helper()
	for _, want := range outcomes {
		var got string
		got, event = r.next()
		if got != want {
			r.t.Fatalf("got the outcome %s (%s), want %s", got, event.GetMessage(), want)
		}
	}
	return event
}

func (r *rig) expectWrites(want int) {
	r.t.Helper()
	got := 0
	for _, device := range r.devices {
		got += device.Writes()
	}
	if got != want {
		r.t.Fatalf("the devices saw %d writes, want %d", got, want)
	}
}

// awaitVerifies waits until the daemon has been asked that many more times.
func (r *rig) awaitVerifies(more int) {
	r.t.Helper()
	want := r.daemon.State().Verifies + more
	testenv.Eventually(r.t, "the daemon is asked again", func() bool { return r.daemon.State().Verifies >= want })
}
