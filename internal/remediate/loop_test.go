package remediate

import (
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/nats-io/nats.go"

	"github.com/netdrift/netdrift/internal/daemon"
	"github.com/netdrift/netdrift/internal/sim/apic"
	"github.com/netdrift/netdrift/internal/sim/iosxe"
	"github.com/netdrift/netdrift/internal/sim/ndo"
	"github.com/netdrift/netdrift/internal/test/testenv"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// loop is a rig around the real daemon, which watches one target against the state terraform.tfstate.
type loop struct {
	*rig
	daemon *daemon.Daemon
}

// startLoop returns once the target is in sync. reach is the target's part of both configs.
func startLoop(t *testing.T, state []byte, reach string) *loop {
	t.Helper()
	l := &loop{rig: &rig{t: t, dir: t.TempDir()}}
	targets := fmt.Sprintf("targets: [{name: r1, username: rw, password: CANARY-password, %s}]\n", reach)
	l.save("terraform.tfstate", state)
	l.save("netdrift.yaml", []byte(targets+`
listen: 127.0.0.1:0
nats: {listen: "127.0.0.1:0"}
interval: 200ms
confirm: 0s
intents: [{name: core, source: terraform.tfstate, target: r1}]`))
	var err error
	l.daemon, err = daemon.Start(daemon.Options{ConfigPath: filepath.Join(l.dir, "netdrift.yaml"), Log: slog.New(slog.DiscardHandler)})
	l.must(err)
	t.Cleanup(func() { l.daemon.Close() })
	l.base = targets + fmt.Sprintf("daemon: {url: \"http://%s\", token_file: data/token}\nnats: {url: %q}\n", l.daemon.Addr(), l.daemon.NATSURL())

	connection, err := nats.Connect(l.daemon.NATSURL())
	l.must(err)
	t.Cleanup(connection.Close)
	_, err = connection.Subscribe(TypePrefix+">", func(message *nats.Msg) { l.collect(message.Data) })
	l.must(err)
	l.must(connection.Flush())
	l.awaitFindings(0)
	return l
}

func (l *loop) awaitFindings(want int) {
	l.t.Helper()
	testenv.Eventually(l.t, fmt.Sprintf("the target has %d findings", want), func() bool {
		targets := l.daemon.Targets()
		return len(targets) == 1 && targets[0].GetState() != pb.StateUnknown && len(l.daemon.Findings()) == want
	})
}

const routeMap = "/Cisco-IOS-XE-native:native/route-map[name=GITHUB]/Cisco-IOS-XE-route-map:route-map-without-order-seq[seq_no=10]"

func routeMapState(serial int, bgp string) []byte {
	return fmt.Appendf(nil, `{"version": 4, "terraform_version": "1.11.5", "serial": %d, "lineage": "a", "resources": [{
		"mode": "managed", "type": "iosxe_route_map", "name": "github", "provider": "provider[\"terraform.example/ciscodevnet/iosxe\"]",
		"instances": [{"attributes": {"name": "GITHUB", "entries": [{"seq": 10, "operation": "permit", "match_source_protocol_bgp": [%s]}]}}]
	}]}`, serial, bgp)
}

// startRouter returns a router whose route map matches the given AS numbers, and how to reach it.
func startRouter(t *testing.T, options iosxe.Options, bgp string) (device *iosxe.Device, reach string) {
	t.Helper()
	device, err := iosxe.Start(options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(device.Stop)
	if err := device.Merge(routeMap, `{"seq_no": 10, "operation": "permit", "match": {"source-protocol": {"bgp": [`+bgp+`]}}}`); err != nil {
		t.Fatal(err)
	}
	return device, reachOf(device, options)
}

// Over gNMI each fix replaces the whole leaf-list, so one made before the other was written would undo it.
func TestEachFixIsMadeFromTheDeviceAsItIs(t *testing.T) {
	device, reach := startRouter(t, iosxe.Options{}, "65002")
	l := startLoop(t, routeMapState(1, `"65002"`), reach)
	l.must(device.Merge(routeMap+"/match/source-protocol/bgp", "[65003, 65004]"))
	l.awaitFindings(2)
	l.start(writeAll)
	l.expect("fixed", "fixed")
	if config := string(device.Config()); strings.Contains(config, "65003") || strings.Contains(config, "65004") || device.Writes() != 2 {
		t.Errorf("after %d writes the device has %s", device.Writes(), config)
	}
}

func scenario(t *testing.T, folder string) func(name string) []byte {
	folder = testenv.Shared(t, "corpus/"+folder)
	return func(name string) []byte {
		text, err := os.ReadFile(filepath.Join(folder, name))
		if err != nil {
			t.Fatal(err)
		}
		return text
	}
}

func TestAFabricIsRepaired(t *testing.T) {
	file := scenario(t, "aci/scenarios/partial-apply")
	fabric, err := apic.Start(file("live.json"), apic.Options{Username: "rw", Password: "CANARY-password"})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(fabric.Close)
	l := startLoop(t, file("terraform.tfstate"), fmt.Sprintf("apic: {urls: [%q]}, tls: {fingerprint: %q}", fabric.URLs()[0], fabric.Fingerprint()))
	l.start(writeAll)
	l.must(fabric.Load(file("drift-annotation.json")))
	l.expect("fixed")
	if l.awaitFindings(0); fabric.Writes() != 1 {
		t.Errorf("the fabric saw %d writes", fabric.Writes())
	}
}

func TestAnOrchestratorIsRepairedAndNothingDeployed(t *testing.T) {
	file := scenario(t, "ndo/scenarios/site-bd-missing")
	server, err := ndo.Start(file("live-repaired.json"), ndo.Options{Username: "rw", Password: "CANARY-password"})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(server.Close)
	l := startLoop(t, file("repaired.tfstate"), fmt.Sprintf("ndo: {url: %q}, tls: {fingerprint: %q}", server.URL, server.Fingerprint()))
	l.must(server.Load(file("drift-site-bd-deleted.json")))
	l.awaitFindings(2)
	l.start(writeAll)
	if l.awaitFindings(0); server.Deploys() > 0 {
		t.Error("a template was deployed")
	}
}
