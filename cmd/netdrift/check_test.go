package main

import (
	"encoding/json"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/netdrift/netdrift/internal/sim/apic"
	"github.com/netdrift/netdrift/internal/sim/iosxe"
	"github.com/netdrift/netdrift/internal/sim/ndo"
	"github.com/netdrift/netdrift/internal/store"
	"github.com/netdrift/netdrift/internal/test/corpus"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

const (
	simUser, simPassword = "monitor", "CANARY-login"

	simLogin = "defaults: {username: " + simUser + ", password: " + simPassword + "}\n"
)

func startRouter(t *testing.T, config string) *iosxe.Device {
	t.Helper()
	device, err := iosxe.Start(iosxe.Options{Config: []byte(config), Username: simUser, Password: simPassword, TLS: true, NETCONF: true})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		device.Stop()
		if device.Writes() > 0 {
			t.Error("a command wrote to the device")
		}
	})
	return device
}

func overGNMI(d *iosxe.Device) string {
	return fmt.Sprintf("gnmi: {address: %q}, tls: {fingerprint: %q}", d.GNMIAddress(), d.Fingerprint())
}

func overNETCONF(d *iosxe.Device) string {
	return fmt.Sprintf("netconf: {address: %q, fingerprint: %q}", d.NETCONFAddress(), d.HostKeyFingerprint())
}

func TestCheckAFleet(t *testing.T) {
	r1, r2 := startRouter(t, routerWith("65001, 65002")), startRouter(t, routerWith("65002"))
	fleet := simLogin + fmt.Sprintf(`
intents: [{name: core, source: "*.tfstate"}]
targets:
  - {name: r1, labels: {site: ams}, %s}
  - {name: r2, labels: {site: fra}, %s}
  - {name: spare, %[1]s, %[3]s}
`, overGNMI(r1), overNETCONF(r2), overNETCONF(r1))
	inFolder(t, defaultConfig, fleet, "a.tfstate", stateOf(peering("iosxe_route_map.peer", "r1")), "b.tfstate", stateOf(peering("iosxe_route_map.peer", "r2")))

	invoke(t, "check").wants(2, "r1 (iosxe): 1 finding", "r2 (iosxe): in sync", "passed over 1 target", "1 stale on 1 of 2 targets")
	invoke(t, "check", "r2").wants(0, "No drift on 1 target")
	invoke(t, "check", "--label", "site=f*").wants(0, "r2 (iosxe): in sync")
	invoke(t, "check", "r*", "--fix").wants(2, "terraform apply -target")
	invoke(t, "check", "spare").wants(1, "no intent declares anything on it")
	invoke(t, "check", "spaer").wants(1, `did you mean "spare"?`)
	invoke(t, "check", "--label", "site=lon").wants(1, "no target has labels.site=lon")

	t.Run("ignore rules apply", func(t *testing.T) {
		save(t, "ignoring.yaml", fleet+"ignore: [{labels: {site: ams}, path: /native/route-map}]")
		invoke(t, "check", "--config", "ignoring.yaml").wants(0, "No drift on 2 targets")
	})
	t.Run("an unknown target outweighs drift", func(t *testing.T) {
		defer r2.SetQuirks(iosxe.Quirks{})
		for _, quirks := range []iosxe.Quirks{{RefuseLogin: true}, {AnswerNothing: true}} {
			r2.SetQuirks(quirks)
			r := invoke(t, "check", "--output", "json").wants(1, "netdrift: target r2: ").report()
			if len(r.GetFindings()) != 1 || r.GetTargets()[1].GetState() != pb.StateUnknown {
				t.Errorf("with %+v: %v", quirks, r)
			}
		}
		r2.SetQuirks(iosxe.Quirks{Hang: true})
		invoke(t, "check", "r2", "--timeout", "100ms").wants(1, "no whole answer in 100ms")
	})
	t.Run("an intent that declares nothing cannot tell", func(t *testing.T) {
		save(t, "empty", stateOf())
		save(t, "emptied.yaml", strings.Replace(fleet, "intents: [", "intents: [{name: gone, source: empty}, ", 1))
		invoke(t, "check", "r2", "--config", "emptied.yaml").wants(1, "intent gone: it neither wants nor withdraws", "Unknown: an intent")
	})
	t.Run("an unreadable state is not an empty one", func(t *testing.T) {
		save(t, "c.tfstate", `{"version": 4, "resour`)
		if r := invoke(t, "check", "r*", "--output", "json").wants(1, "c.tfstate: truncated").report(); len(r.GetFindings()) > 0 {
			t.Errorf("what that state may declare was reported: %v", r.GetFindings())
		}
		invoke(t, "snapshot", "r1").wants(1, "c.tfstate: truncated")
	})
}

func TestCheckOffersThePinOfACertificateItCannotVerify(t *testing.T) {
	router := startRouter(t, routerWith("65002"))
	fabric, err := apic.Start([]byte(liveTenant), apic.Options{Username: simUser, Password: simPassword})
	if err != nil {
		t.Fatal(err)
	}
	defer fabric.Close()
	inFolder(t, "state", stateOf(peering("iosxe_route_map.peer", "r1"), tenant), defaultConfig, simLogin+fmt.Sprintf(`
intents: [{name: a, source: state, target: dc}]
targets: [{name: r1, gnmi: {address: %q}}, {name: dc, apic: {urls: [%q]}}]
`, router.GNMIAddress(), fabric.URLs()[0]))

	invoke(t, "check").wants(1, `fingerprint: "sha256:`+router.Fingerprint(), `fingerprint: "sha256:`+fabric.Fingerprint())
}

func TestSnapshotMasksSecrets(t *testing.T) {
	router := startRouter(t, routerWith("65002"))
	inFolder(t, "state", stateOf(community), "raw", routerWith("65002"),
		defaultConfig, simLogin+"intents: [{name: a, source: state, target: r1}]\ntargets: [{name: r1, "+overGNMI(router)+"}]")

	invoke(t, "check").wants(0)
	if _, err := os.Stat("data"); err == nil {
		t.Error("a command that keeps nothing made state_dir")
	}
	invoke(t, "snapshot", "r1", "--out", "saved").wants(0)
	if info, _ := os.Stat("saved"); info.Mode().Perm() != 0o600 || strings.Contains(contentOf(t, "saved"), "CANARY-") {
		t.Errorf("the snapshot has mode %v and holds:\n%s", info.Mode(), contentOf(t, "saved"))
	}
	invoke(t, "diff", "--intent", "state", "--live", "saved").wants(0, "? masked")
	invoke(t, "diff", "--intent", "saved", "--live", "saved", "--strict").wants(0)
	invoke(t, "diff", "--intent", "saved", "--live", "raw", "--strict").wants(0, "? masked")

	repeats := func() bool {
		first := invoke(t, "snapshot", "r1").wants(0).stdout
		return first == invoke(t, "snapshot", "r1").stdout
	}
	if !repeats() {
		t.Error("with no daemon, two snapshots cannot be compared: their masks differ")
	}
	dir, err := store.OpenDir("data")
	if err != nil {
		t.Fatal(err)
	}
	defer dir.Close()
	if _, err := dir.MaskKey(slog.New(slog.DiscardHandler)); err != nil {
		t.Fatal(err)
	}
	if !repeats() {
		t.Error("under the daemon's key, two snapshots differ")
	}
}

func TestSnapshotMasksSensitiveValues(t *testing.T) {
	named := func(name string) string { return strings.Replace(routerWith("65002"), `"router"`, `"`+name+`"`, 1) }
	router := startRouter(t, named("CANARY-name"))
	state := strings.Replace(stateOf(`iosxe_system.this {"hostname": "CANARY-name"}`),
		`{"attributes":`, `{"sensitive_attributes": [[{"type": "get_attr", "value": "hostname"}]], "attributes":`, 1)
	inFolder(t, "state", state, "other state", strings.ReplaceAll(state, "CANARY-name", "CANARY-other"), "renamed", named("edge"),
		defaultConfig, simLogin+"intents: [{name: a, source: state, target: r1}]\ntargets: [{name: r1, "+overGNMI(router)+"}]")

	invoke(t, "snapshot", "r1", "--out", "saved").wants(0)
	if strings.Contains(contentOf(t, "saved"), "CANARY-") {
		t.Errorf("the snapshot holds:\n%s", contentOf(t, "saved"))
	}
	invoke(t, "doctor", "--record", "recorded")
	if strings.Contains(contentOf(t, "recorded"), "CANARY-") {
		t.Errorf("the recording holds:\n%s", contentOf(t, "recorded"))
	}
	invoke(t, "diff", "--config", defaultConfig, "--intent", "state", "--live", "saved").wants(0)
	invoke(t, "diff", "--config", defaultConfig, "--intent", "other state", "--live", "saved").wants(2, "hostname")
	invoke(t, "diff", "--intent", "state", "--live", "saved").wants(0, "? masked")

	fixed := invoke(t, "diff", "--config", defaultConfig, "--intent", "saved", "--live", "renamed", "--fix").wants(2, "hostname", "it involves a secret")
	if strings.Contains(fixed.stdout, "configuration mode") {
		t.Errorf("a fix would write a mask:\n%s", fixed.stdout)
	}
}

// serve starts a simulator with a live file, and returns each way to write its target.
func serve(t *testing.T, platform string, run corpus.Run) []string {
	t.Helper()
	live, standalone := run.LiveFile(t), strings.Contains(run.Folder, "standalone")
	switch platform {
	case "aci":
		fabric, err := apic.Start(live, apic.Options{Username: simUser, Password: simPassword})
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(fabric.Close)
		return []string{fmt.Sprintf("apic: {urls: [%q]}, tls: {fingerprint: %q}", fabric.URLs()[0], fabric.Fingerprint())}
	case "ndo":
		server, err := ndo.Start(live, ndo.Options{Username: simUser, Password: simPassword, Standalone: standalone})
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(server.Close)
		return []string{fmt.Sprintf("ndo: {url: %q, standalone: %t}, tls: {fingerprint: %q}", server.URL, standalone, server.Fingerprint())}
	}
	router := startRouter(t, string(live))
	return []string{overGNMI(router), overNETCONF(router)}
}

// summary leaves out what masks name, since their key differs from run to run.
func summary(r *pb.Report) (findings []string) {
	for _, f := range r.GetFindings() {
		if !strings.Contains(f.GetPath()+f.GetExpected()+f.GetActual(), "secret:") {
			findings = append(findings, fmt.Sprint(f.GetId(), " ", f.GetKind(), " ", f.GetPath(), " ", f.GetResource()))
		}
	}
	slices.Sort(findings)
	return findings
}

// sample keeps of each scenario its first run, and the one with the most findings.
func sample(runs []corpus.Run) (kept []corpus.Run) {
	byFolder := map[string][]corpus.Run{}
	for _, run := range runs {
		byFolder[run.Folder] = append(byFolder[run.Folder], run)
	}
	for folder, runs := range byFolder {
		if filepath.Base(folder) != "large" {
			kept = append(kept, runs[0], slices.MaxFunc(runs, func(a, b corpus.Run) int { return len(a.Findings) - len(b.Findings) }))
		}
	}
	return kept
}

// Each scenario gives the same findings from its file, from a simulator, and from that one's snapshot.
// No command shows any of its secrets.
func TestScenariosThroughEveryCommand(t *testing.T) {
	for _, platform := range []string{"iosxe", "aci", "ndo"} {
		for _, run := range sample(corpus.Runs(t, platform+"/scenarios")) {
			t.Run(run.String(), func(t *testing.T) {
				t.Parallel()
				intent, config := filepath.Join(run.Folder, run.Intent), filepath.Join(t.TempDir(), defaultConfig)
				diff := []string{"diff", "--intent", intent, "--target", run.Target, fmt.Sprint("--strict=", run.Strict), "--fix", "--verbose", "--live"}
				invoke(t, append(diff, filepath.Join(run.Folder, run.Live))...)
				fromFile := invoke(t, append(diff, filepath.Join(run.Folder, run.Live), "--output", "json")...).report()
				name := fromFile.GetTargets()[0].GetName()
				invoke(t, "explain", "*", "--intent", intent)
				invoke(t, "init", intent, "--out", "-")

				source, _ := json.Marshal(intent)
				for _, protocol := range serve(t, platform, run) {
					save(t, config, simLogin+fmt.Sprintf("intents: [{name: a, source: %s, target: %q}]\ntargets: [{name: %[2]q, strict: %t, %s}]", source, name, run.Strict, protocol))
					invoke(t, "validate", "--config", config, "--verbose").wants(0)
					checked := invoke(t, "check", "--config", config, "--fix", "--output", "json")
					snapshot := invoke(t, "snapshot", name, "--config", config).wants(0).stdout
					for _, got := range []outcome{checked, pipeInto(t, snapshot, append(diff, "-", "--output", "json")...)} {
						if difference := cmp.Diff(summary(fromFile), summary(got.report())); difference != "" || got.stderr != "" {
							t.Errorf("%.8s, %.5s (-file +got):\n%s%s", protocol, got.line, difference, got.stderr)
						}
					}
				}
			})
		}
	}
}
