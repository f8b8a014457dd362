package remediate

import (
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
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
	l.save("terraform.tfstate", state)
	l.startDaemon(reach, "intents: [{name: core, source: terraform.tfstate, target: r1}]")
	return l
}

func (l *loop) startDaemon(reach, settings string) {
	t := l.t
	t.Helper()
	targets := fmt.Sprintf("targets: [{name: r1, username: rw, password: CANARY-password, %s}]\n", reach)
	l.save("netdrift.yaml", []byte(targets+`
listen: 127.0.0.1:0
nats: {listen: "127.0.0.1:0"}
interval: 200ms
confirm: 0s
`+settings))
	var err error
	l.daemon, err = daemon.Start(daemon.Options{ConfigPath: filepath.Join(l.dir, "netdrift.yaml"), Log: slog.New(slog.DiscardHandler)})
	l.must(err)
	t.Cleanup(func() { l.daemon.Close() })
	l.base = targets + fmt.Sprintf("daemon: {url: \"http://%s\", token_file: data/token}\nnats: {url: %q}\n", l.daemon.Addr(), l.daemon.NATSURL())

	connection, err := nats.Connect(l.daemon.NATSURL())
	l.must(err)
	t.Cleanup(connection.Close)
	_, err = connection.Subscribe(pb.TypeRemediation+">", func(message *nats.Msg) { l.collect(message.Data) })
	l.must(err)
	l.must(connection.Flush())
	l.awaitFindings(0)
}

func (l *loop) awaitFindings(want int) {
	l.t.Helper()
	testenv.Eventually(l.t, fmt.Sprintf("the target has %d findings", want), func() bool {
		targets := l.daemon.Targets()
		return len(targets) == 1 && targets[0].GetState() != pb.StateUnknown && len(l.findings()) == want
	})
}

// findings returns those about what the state declares.
func (l *loop) findings() []*pb.Finding {
	return slices.DeleteFunc(slices.Clone(l.daemon.Findings()), func(f *pb.Finding) bool { return f.GetOrigin() != "" })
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
	l.awaitOutcome("fixed")
	l.awaitFindings(0)
	if fabric.Writes() != 1 {
		t.Errorf("the fabric saw %d writes", fabric.Writes())
	}
}

func TestADeletedTenantComesBackInOnePost(t *testing.T) {
	file := scenario(t, "aci/scenarios/multi-tenant")
	fabric, err := apic.Start(file("live.json"), apic.Options{Username: "rw", Password: "CANARY-password"})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(fabric.Close)
	l := startLoop(t, file("terraform.tfstate"), fmt.Sprintf("apic: {urls: [%q]}, tls: {fingerprint: %q}", fabric.URLs()[0], fabric.Fingerprint()))
	l.must(fabric.Delete("admin", "uni/tn-blue"))
	testenv.Eventually(t, "the deletion is found", func() bool { return len(l.findings()) > 0 })

	// Without its bridge domain, the tenant is not restored at all.
	stop := l.start("dry_run: false\nname: strict\npolicy: {allow: [{target: r1}], deny: [{resource: aci_bridge_domain}]}")
	l.awaitOutcome("skipped/partial")
	stop()
	if fabric.Writes() != 0 {
		t.Fatalf("the fabric saw %d writes", fabric.Writes())
	}

	l.start(writeAll + "limits: {per_target: 1}")
	l.awaitOutcome("fixed")
	l.awaitFindings(0)
	if fabric.Writes() != 1 {
		t.Errorf("the fabric saw %d writes", fabric.Writes())
	}
}

func TestAnOrchestratorIsNotFixedUntilItDeploys(t *testing.T) {
	file := scenario(t, "ndo/scenarios/site-bd-missing")
	server, err := ndo.Start(file("live-repaired.json"), ndo.Options{Username: "rw", Password: "CANARY-password"})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(server.Close)
	l := startLoop(t, file("repaired.tfstate"), fmt.Sprintf("ndo: {url: %q}, tls: {fingerprint: %q}", server.URL, server.Fingerprint()))
	l.must(server.Load(file("drift-site-bd-deleted.json")))
	l.awaitFindings(2)
	l.sweeps = true
	l.start(writeAll + "sweep: 50ms")
	saved := l.awaitOutcome("saved/not_deployed")
	l.awaitFindings(0)
	if state := l.repair(saved).GetState(); state != pb.RepairSaved || server.Deploys() > 0 {
		t.Errorf("the repair is %s, after %d deploys", state, server.Deploys())
	}
	server.Deploy()
	if fixed := l.awaitOutcome("fixed"); fixed.GetRepair().GetId() != saved.GetRepair().GetId() {
		t.Errorf("%v is not about the repair that was saved", fixed)
	}
}

// awaitOutcome takes the first such outcome that it has not returned before, and leaves the others.
func (l *loop) awaitOutcome(want string) (event *pb.Event) {
	l.t.Helper()
	testenv.Eventually(l.t, "the outcome "+want+" is published", func() bool {
		l.mu.Lock()
		defer l.mu.Unlock()
		i := slices.IndexFunc(l.outcomes[l.seen:], func(event *pb.Event) bool { return nameOf(event) == want })
		if i >= 0 {
			event = l.outcomes[l.seen+i]
			l.outcomes = slices.Delete(l.outcomes, l.seen+i, l.seen+i+1)
		}
		return i >= 0
	})
	return event
}

// repair returns the stored repair that an outcome is about.
func (l *loop) repair(outcome *pb.Event) *pb.Repair {
	l.t.Helper()
	repair, err := l.daemon.Repair(l.t.Context(), outcome.GetRepair().GetId())
	l.must(err)
	return repair
}
