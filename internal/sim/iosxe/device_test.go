package iosxe_test

import (
	"errors"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"github.com/netdrift/netdrift/collector"
	"github.com/netdrift/netdrift/collector/gnmi"
	"github.com/netdrift/netdrift/collector/netconf"
	gnmiwire "github.com/netdrift/netdrift/internal/client/gnmi"
	netconfwire "github.com/netdrift/netdrift/internal/client/netconf"
	"github.com/netdrift/netdrift/internal/platform/iosxe"
	sim "github.com/netdrift/netdrift/internal/sim/iosxe"
	"github.com/netdrift/netdrift/model"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

var platform = iosxe.New(model.MaskKey{})

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func decode(t *testing.T, config []byte) model.Node {
	tree, err := platform.Decode(config)
	must(t, err)
	return tree
}

func start(t *testing.T, options sim.Options) *sim.Device {
	options.NETCONF, options.Username, options.Password = true, "admin", "admin"
	device, err := sim.Start(options)
	must(t, err)
	t.Cleanup(device.Stop)
	return device
}

type protocol struct {
	name    string
	source  collector.Source
	apply   func(*pb.Edit) error
	refused error
}

func connect(t *testing.T, device *sim.Device) []protocol {
	login := netconf.Options{SSH: device.SSH()}
	setter := gnmiwire.NewWriter(gnmiwire.Options{Address: device.GNMIAddress(), Credentials: device.Credentials})
	protocols := []protocol{{
		"gnmi", gnmi.New(gnmi.Options{Address: device.GNMIAddress(), Credentials: device.Credentials}, platform),
		func(e *pb.Edit) error {
			return setter.Set(t.Context(), gnmiwire.Edit{Operation: e.GetOperation(), Path: e.GetPath(), Body: e.GetBody()})
		}, gnmiwire.ErrRefused,
	}, {
		"netconf", netconf.New(login, platform),
		func(e *pb.Edit) error {
			return netconfwire.NewWriter(login).Apply(t.Context(), nil, e.GetBody())
		}, netconfwire.ErrRefused,
	}}
	t.Cleanup(func() { must(t, errors.Join(setter.Close(), protocols[0].source.Close(), protocols[1].source.Close())) })
	return protocols
}

func TestMergeLeavesTheOldEntry(t *testing.T) {
	const bgp = "/native/route-map[name=A]/route-map-without-order-seq[seq_no=10]/match/source-protocol/bgp"
	device := start(t, sim.Options{})
	holds := func(entry string) bool { return strings.Contains(string(device.Config()), entry) }
	must(t, errors.Join(device.Merge(bgp, "[65001]"), device.Merge(bgp, "[65002]")))
	if !holds("65001") || !holds("65002") {
		t.Errorf("after two merges: %s", device.Config())
	}
	must(t, device.Delete(bgp+"[.=65001]"))
	if holds("65001") || !holds("65002") {
		t.Errorf("after a delete: %s", device.Config())
	}
}

func TestWrites(t *testing.T) {
	rename := map[string]*pb.Edit{
		"gnmi":    {Operation: "update", Path: "/Cisco-IOS-XE-native:native/hostname", Body: `"gnmi"`},
		"netconf": {Body: `<native xmlns="http://cisco.com/ns/yang/Cisco-IOS-XE-native"><hostname>netconf</hostname></native>`},
	}
	for _, candidate := range []bool{false, true} {
		device := start(t, sim.Options{Candidate: candidate})
		for _, p := range connect(t, device) {
			renamed := func() bool { return strings.Contains(string(device.Config()), p.name) }
			writes := device.Writes()
			device.SetQuirks(sim.Quirks{RefuseWrites: true})
			if err := p.apply(rename[p.name]); !errors.Is(err, p.refused) || !strings.Contains(err.Error(), "Device refused one or more commands") || renamed() {
				t.Errorf("%s, candidate %t: a refused write gave %v", p.name, candidate, err)
			}
			if device.Writes() == writes {
				t.Errorf("%s: a refused write was not counted", p.name)
			}
			// This needs the locks free and the candidate clean again.
			device.SetQuirks(sim.Quirks{})
			if err := p.apply(rename[p.name]); err != nil || !renamed() {
				t.Errorf("%s, candidate %t: error %v, and %s", p.name, candidate, err, device.Config())
			}
		}
	}
}

// BenchmarkStart shows what an idle device costs, beyond its configuration.
func BenchmarkStart(b *testing.B) {
	b.ReportAllocs()
	for b.Loop() {
		device, err := sim.Start(sim.Options{TLS: true})
		must(b, err)
		device.Stop()
	}
}
