package netconf

import (
	"context"
	"strings"
	"testing"
	"time"

	"golang.org/x/crypto/ssh"

	"github.com/netdrift/netdrift/collector"
	"github.com/netdrift/netdrift/collector/gnmi"
	"github.com/netdrift/netdrift/internal/client/trace"
	sim "github.com/netdrift/netdrift/internal/sim/iosxe"
	"github.com/netdrift/netdrift/internal/test/testenv"
)

// eachReader runs a test with NETCONF alone, and with gNMI beside it.
func eachReader(t *testing.T, quirks sim.Quirks, test func(*testing.T, *sim.Device, collector.Source)) {
	for _, reader := range []string{"netconf", "gnmi"} {
		t.Run(reader, func(t *testing.T) {
			device, options := start(t, quirks)
			source := New(options, platform)
			if reader == "gnmi" {
				source = collector.Combine(gnmi.New(gnmi.Options{Address: device.GNMIAddress(), Credentials: device.Credentials}, platform), source)
			}
			t.Cleanup(func() { _ = source.Close() })
			test(t, device, source)
		})
	}
}

func TestADirtyCandidateMakesTheTargetUnknown(t *testing.T) {
	eachReader(t, sim.Quirks{DirtyCandidate: true}, func(t *testing.T, _ *sim.Device, source collector.Source) {
		// A first read would wait some seconds for the lag to pass, so it is ended once the device has told of it.
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		ctx = trace.With(ctx, &trace.Trace{Observe: func(exchange trace.Exchange) {
			if exchange.Request == "is-syncing" {
				cancel()
			}
		}})
		if tree, err := source.Read(ctx, nil); tree.Exists() || err == nil || !strings.Contains(err.Error(), "<discard-changes/>") {
			t.Errorf("got %v", err)
		}
	})
}

func TestUnsavedConfigurationIsFollowed(t *testing.T) {
	eachReader(t, sim.Quirks{}, func(t *testing.T, device *sim.Device, source collector.Source) {
		c := collectEvery(t, source, 10*time.Millisecond)
		await := func(state collector.SaveState) {
			t.Helper()
			testenv.Eventually(t, "the state follows the device", func() bool { return c.Latest().Save == state })
		}
		await(collector.Saved)
		must(t, device.Replace("/native/hostname", `"r2"`))
		await(collector.Unsaved)
		device.Save()
		await(collector.Saved)
		device.SetQuirks(sim.Quirks{OldRelease: true})
		await(collector.SaveUnknown)

		if usage := c.Usage(); usage.Requests <= usage.Reads || usage.ReceivedBytes == 0 || usage.ReadTime == 0 || c.Latest().Err != nil {
			t.Errorf("got the usage %+v, and %v", usage, c.Latest().Err)
		}
	})
}

func TestATerminatedSubscriptionIsRenewed(t *testing.T) {
	device, options := start(t, sim.Quirks{})
	c := collect(t, New(options, platform))
	subscribed := func() bool { return device.Subscriptions() == 2 }
	testenv.Eventually(t, "both subscriptions stand", subscribed)
	device.TerminateSubscriptions()
	testenv.Eventually(t, "they end", func() bool { return !subscribed() })
	testenv.Eventually(t, "they stand again", subscribed)
	must(t, device.Replace("/native/hostname", `"r2"`))
	testenv.Eventually(t, "a change is heard of", func() bool { return hostname(c.Latest().Tree) == "r2" })
}

func TestHardenedKeyExchanges(t *testing.T) {
	for _, exchange := range []string{ssh.KeyExchangeDH16SHA512, ssh.KeyExchangeDHGEXSHA256} {
		device, err := sim.Start(sim.Options{NETCONF: true, Username: "u", Password: "p", KeyExchanges: []string{exchange}})
		must(t, err)
		t.Cleanup(device.Stop)
		if _, err := open(t, Options{SSH: device.SSH()}).Read(t.Context(), nil); err != nil {
			t.Errorf("%s: %v", exchange, err)
		}
	}
}
