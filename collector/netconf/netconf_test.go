package netconf

import (
	"context"
	"crypto/ed25519"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"go.uber.org/goleak"
	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/knownhosts"
	"golang.org/x/text/encoding/unicode"

	"github.com/netdrift/netdrift/collector"
	"github.com/netdrift/netdrift/collector/gnmi"
	"github.com/netdrift/netdrift/internal/platform/iosxe"
	sim "github.com/netdrift/netdrift/internal/sim/iosxe"
	"github.com/netdrift/netdrift/internal/test/testenv"
	"github.com/netdrift/netdrift/model"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

var platform = iosxe.New(model.MaskKey{})

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func start(t *testing.T, quirks sim.Quirks) (*sim.Device, Options) {
	device, err := sim.Start(sim.Options{NETCONF: true, Username: "monitor", Password: "CANARY-password", Quirks: quirks})
	must(t, err)
	t.Cleanup(device.Stop)
	return device, Options{SSH: device.SSH()}
}

func open(t *testing.T, options Options) collector.Source {
	source := New(options, platform)
	t.Cleanup(func() { _ = source.Close() })
	return source
}

// collect runs a collector that never polls.
func collect(t *testing.T, source collector.Source) *collector.Collector {
	return collectEvery(t, source, time.Hour)
}

func collectEvery(t *testing.T, source collector.Source, interval time.Duration) *collector.Collector {
	c := collector.New(source, nil, collector.Options{Interval: interval, Timeout: 15 * time.Second})
	var running sync.WaitGroup
	running.Go(func() { c.Run(t.Context()) })
	t.Cleanup(running.Wait)
	return c
}

func hostname(tree model.Node) string { return tree.Get("native").Get("hostname").Value() }

func writeFile(t *testing.T, path, content string) string {
	must(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func TestNotificationsTriggerReads(t *testing.T) {
	for _, reader := range []string{"netconf", "gnmi"} {
		t.Run(reader, func(t *testing.T) {
			device, options := start(t, sim.Quirks{})
			source := New(options, platform)
			if reader == "gnmi" {
				source = collector.Combine(gnmi.New(gnmi.Options{Address: device.GNMIAddress(), Credentials: device.Credentials}, platform), source)
			}
			c := collect(t, source)
			for _, name := range []string{"before-restart", "after-restart"} {
				testenv.Eventually(t, "both subscriptions stand", func() bool { return device.Subscriptions() == 2 })
				must(t, device.Replace("/native/hostname", `"`+name+`"`))
				testenv.Eventually(t, "the change is read, with its author", func() bool {
					return hostname(c.Latest().Tree) == name && c.Latest().Author == sim.ConsoleUser
				})
				must(t, device.Restart())
			}
			if device.Writes() != 0 {
				t.Errorf("the collector sent %d writes or locks", device.Writes())
			}
		})
	}
}

func TestRefusedSubscriptionsLeaveReadsWorking(t *testing.T) {
	_, options := start(t, sim.Quirks{OnChange: sim.OnChangeRefused})
	source := open(t, options)
	if err := source.Watch(t.Context(), nil, nil); !errors.Is(err, errors.ErrUnsupported) {
		t.Errorf("got %v", err)
	}
	_, err := source.Read(t.Context(), nil)
	must(t, err)
}

func TestRead(t *testing.T) {
	stranger, err := ssh.NewPublicKey(ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize)).Public())
	must(t, err)
	knownAs := func(o *Options, key ssh.PublicKey) {
		o.SSH.Fingerprint, o.SSH.KnownHosts = "", writeFile(t, filepath.Join(t.TempDir(), "known_hosts"), knownhosts.Line([]string{o.SSH.Address}, key)+"\r\n")
	}
	for name, c := range map[string]struct {
		quirks sim.Quirks
		change func(*sim.Device, *Options)
		want   string
	}{
		"known host": {change: func(d *sim.Device, o *Options) { knownAs(o, d.HostKey()) }},
		"known host, saved by PowerShell": {change: func(d *sim.Device, o *Options) {
			knownAs(o, d.HostKey())
			text, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(knownhosts.Line([]string{o.SSH.Address}, d.HostKey()) + "\r\n")
			writeFile(t, o.SSH.KnownHosts, text)
		}},
		"a damaged known_hosts": {change: func(d *sim.Device, o *Options) {
			knownAs(o, d.HostKey())
			writeFile(t, o.SSH.KnownHosts, "\ufeff# keys\nrouter ssh-rsa\n")
		}, want: "/known_hosts:"},
		"another key":   {change: func(_ *sim.Device, o *Options) { knownAs(o, stranger) }, want: "does not match any valid entry of"},
		"another pin":   {change: func(_ *sim.Device, o *Options) { o.SSH.Fingerprint = ssh.FingerprintSHA256(stranger) }, want: "does not match the pinned"},
		"no trust":      {change: func(_ *sim.Device, o *Options) { o.SSH.Fingerprint = "" }, want: "set known_hosts or fingerprint"},
		"stopped":       {change: func(d *sim.Device, _ *Options) { d.Stop() }, want: "unreachable"},
		"too large":     {change: func(_ *sim.Device, o *Options) { o.MaxMessage = 100 }, want: "larger than the limit"},
		"refused login": {quirks: sim.Quirks{RefuseLogin: true}, want: "access denied"},
		"nothing":       {quirks: sim.Quirks{AnswerNothing: true}, want: "lacks native/version"},
		"busy":          {quirks: sim.Quirks{Busy: true}, want: "Sync is in progress"},
		"hang":          {quirks: sim.Quirks{Hang: true}, want: "no answer in time"},
	} {
		t.Run(name, func(t *testing.T) {
			device, options := start(t, c.quirks)
			if c.change != nil {
				c.change(device, &options)
			}
			ctx := t.Context()
			if c.quirks.Hang {
				var cancel context.CancelFunc
				ctx, cancel = context.WithTimeout(ctx, 200*time.Millisecond)
				defer cancel()
			}
			source := open(t, options)
			tree, err := source.Read(ctx, nil)
			if tree.Exists() != (c.want == "") || err != nil && (!strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "CANARY")) {
				t.Fatalf("got %v, want %q", err, c.want)
			}
			if c.change == nil {
				device.SetQuirks(sim.Quirks{})
				_, err := source.Read(t.Context(), nil)
				must(t, err)
			}
		})
	}
}
