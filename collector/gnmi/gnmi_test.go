package gnmi

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/netdrift/netdrift/collector"
	"github.com/netdrift/netdrift/internal/platform/iosxe"
	sim "github.com/netdrift/netdrift/internal/sim/iosxe"
	"github.com/netdrift/netdrift/internal/test/testenv"
	"github.com/netdrift/netdrift/model"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

var platform = iosxe.New(model.MaskKey{})

const (
	config = `{"Cisco-IOS-XE-native:native": {"version": "17.15", "hostname": "r1",
		"interface": {"Loopback": [{"name": 1, "description": "one"}]},
		"route-map": [{"name": "A/B]", "Cisco-IOS-XE-route-map:route-map-without-order-seq": [
			{"seq_no": 10, "match": {"source-protocol": {"bgp": [65001]}}}]}]}}`
	bgp = `/native/route-map[name=A/B\]]/route-map-without-order-seq[seq_no=10]/match/source-protocol/bgp`
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func start(t *testing.T, quirks sim.Quirks) (*sim.Device, Options) {
	device, err := sim.Start(sim.Options{Config: []byte(config), TLS: true, Username: "monitor", Password: "CANARY-password", Quirks: quirks})
	must(t, err)
	t.Cleanup(device.Stop)
	return device, Options{Address: device.GNMIAddress(), TLS: device.ClientTLS(), Credentials: device.Credentials, SampleInterval: 20 * time.Millisecond}
}

func open(t testing.TB, options Options, decoder Decoder) collector.Source {
	source := New(options, decoder)
	t.Cleanup(func() { _ = source.Close() })
	return source
}

// collect runs a collector that polls only when asked to.
func collect(t *testing.T, source collector.Source) *collector.Collector {
	c := collector.New(source, nil, collector.Options{Interval: time.Hour})
	var running sync.WaitGroup
	running.Go(func() { c.Run(t.Context()) })
	t.Cleanup(running.Wait)
	return c
}

func awaitSame(t *testing.T, c *collector.Collector, device *sim.Device) {
	t.Helper()
	want, err := platform.Decode(device.Config())
	must(t, err)
	testenv.Eventually(t, "the collector holds what the device does", func() bool { return c.Latest().Tree.Digest() == want.Digest() })
}

func TestFollowsChanges(t *testing.T) {
	for name, quirk := range map[string]sim.OnChange{"works": sim.OnChangeWorks, "refused": sim.OnChangeRefused, "silent": sim.OnChangeSilent} {
		t.Run(name, func(t *testing.T) {
			device, options := start(t, sim.Quirks{OnChange: quirk})
			c := collect(t, New(options, platform))
			awaitSame(t, c, device)
			if quirk != sim.OnChangeRefused {
				testenv.Eventually(t, "it subscribes", func() bool { return device.Subscriptions() == 1 })
			}
			if quirk == sim.OnChangeSilent {
				polls := 0
				testenv.Eventually(t, "polls show the subscription to be silent", func() bool {
					polls++
					must(t, device.Replace("/native/hostname", fmt.Sprintf(`"poll%d"`, polls)))
					c.Refresh()
					return device.Subscriptions() == 0
				})
			}
			for _, change := range []func() error{
				func() error { return device.Merge(bgp, `[65002]`) },
				func() error { return device.Delete(bgp + "[.=65001]") },
				func() error { return device.Replace("/native/interface/Loopback[name=1]/description", `"a \"b\""`) },
				func() error { return device.Merge("/native/interface/Loopback[name=1]", `{"shutdown": [null]}`) },
				func() error { return device.Merge("/native/interface/Loopback[name=2]", `{"description": "two"}`) },
				func() error { return device.Delete("/native/interface/Loopback[name=1]") },
				func() error { return device.Delete(bgp) },
				func() error { return device.Merge("/native", `{"of-a-newer-release": {"leaf": 1}}`) },
			} {
				must(t, change())
				awaitSame(t, c, device)
			}
			if device.Writes() != 0 {
				t.Errorf("the collector sent %d writes", device.Writes())
			}
		})
	}
}

func TestReadFails(t *testing.T) {
	for name, c := range map[string]struct {
		quirks sim.Quirks
		change func(*Options)
		want   string
	}{
		"refused login": {quirks: sim.Quirks{RefuseLogin: true}, want: "access denied"},
		"nothing":       {quirks: sim.Quirks{AnswerNothing: true}, want: "lacks native/version"},
		"busy":          {quirks: sim.Quirks{Busy: true}, want: "device busy"},
		"hang":          {quirks: sim.Quirks{Hang: true}, want: "no answer in time"},
		"unpinned":      {change: func(o *Options) { o.TLS = &tls.Config{} }, want: "certificate"},
		"plaintext":     {change: func(o *Options) { o.TLS = nil }, want: "unreachable"},
		"too large":     {change: func(o *Options) { o.MaxMessage = 200 }, want: "larger than"},
		"no password": {change: func(o *Options) {
			o.Credentials = func() (string, string, error) { return "", "", errors.New("no such file") }
		}, want: "credentials: no such file"},
	} {
		t.Run(name, func(t *testing.T) {
			_, options := start(t, c.quirks)
			if c.change != nil {
				c.change(&options)
			}
			ctx := t.Context()
			if c.quirks.Hang {
				var cancel context.CancelFunc
				ctx, cancel = context.WithTimeout(ctx, 50*time.Millisecond)
				defer cancel()
			}
			tree, err := open(t, options, platform).Read(ctx, nil)
			if tree.Exists() || err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "CANARY") {
				t.Errorf("got %v, want %q and no tree", err, c.want)
			}
		})
	}
}

func TestReadsAtOnceAfterARestart(t *testing.T) {
	device, options := start(t, sim.Quirks{})
	source := open(t, options, platform)
	_, err := source.Read(t.Context(), nil)
	must(t, err)
	device.Stop()
	for range 3 {
		if _, err := source.Read(t.Context(), nil); err == nil || !strings.Contains(err.Error(), "unreachable") {
			t.Fatalf("a stopped device gave %v", err)
		}
	}
	must(t, device.Restart())
	_, err = source.Read(t.Context(), nil)
	must(t, err)
}

func TestReadsOtherRootsAndLargeAnswers(t *testing.T) {
	device, options := start(t, sim.Quirks{})
	long := strings.Repeat("x", 5<<20)
	must(t, device.Replace("/native/banner/motd/banner", `"`+long+`"`))
	must(t, device.Merge("/", `{"Cisco-IOS-XE-mdt-cfg:mdt-config-data": {"mdt-subscription": [{"subscription-id": 7}]}}`))
	tree, err := open(t, options, platform).Read(t.Context(), []string{"Cisco-IOS-XE-mdt-cfg:mdt-config-data", "not-on-the-device:root"})
	must(t, err)
	if tree.Get("native").Get("banner").Get("motd").Get("banner").Value() != long || !tree.Get("mdt-config-data").Get("mdt-subscription", "7").Exists() {
		t.Error("the tree lacks the banner or the second root")
	}
}

type countingDecoder struct {
	Decoder
	calls atomic.Int32
}

func (d *countingDecoder) DecodeAt(tree model.Node, path model.Path, content []byte) (model.Node, error) {
	d.calls.Add(1)
	return d.Decoder.DecodeAt(tree, path, content)
}

// recorder is a Sink over one tree.
type recorder struct {
	tree          model.Node
	pushes, reads atomic.Int32
}

func (r *recorder) Trigger(string) { r.reads.Add(1) }

func (r *recorder) Push(edit func(model.Node) (model.Node, error)) {
	defer r.pushes.Add(1)
	if tree, err := edit(r.tree); err != nil {
		r.Trigger("")
	} else {
		r.tree = tree
	}
}

func TestUnchangedAnswersAreNotParsed(t *testing.T) {
	_, options := start(t, sim.Quirks{OnChange: sim.OnChangeRefused})
	decoder := &countingDecoder{Decoder: platform}
	source, sink := open(t, options, decoder), &recorder{}
	for range 3 {
		var err error
		sink.tree, err = source.Read(t.Context(), nil)
		must(t, err)
	}
	var watching sync.WaitGroup
	watching.Go(func() { _ = source.Watch(t.Context(), nil, sink) })
	t.Cleanup(watching.Wait)
	testenv.Eventually(t, "three samples arrive", func() bool { return sink.pushes.Load() >= 3 })
	if decoder.calls.Load() != 1 || sink.reads.Load() != 0 {
		t.Errorf("%d decodes and %d triggers, want 1 and 0", decoder.calls.Load(), sink.reads.Load())
	}
}

func TestWatchUnsupported(t *testing.T) {
	_, options := start(t, sim.Quirks{OnChange: sim.OnChangeRefused, RefuseSample: true})
	if err := open(t, options, platform).Watch(t.Context(), nil, &recorder{}); !errors.Is(err, errors.ErrUnsupported) {
		t.Errorf("got %v", err)
	}
}
