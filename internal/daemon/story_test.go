package daemon_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	sim "github.com/netdrift/netdrift/internal/sim/iosxe"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// applyLeaving65001 does what the provider does, with the daemon down so that it sees neither half alone.
func (l *lab) applyLeaving65001() {
	l.t.Helper()
	l.stop()
	l.addBGP("65002")
	l.write("core.tfstate", testdata("terraform.tfstate"))
	l.boot()
}

func TestTheLeftoverEntry(t *testing.T) {
	for name, quirks := range map[string]sim.Quirks{
		"pushed":  {},
		"refused": {OnChange: sim.OnChangeRefused, EmptySamples: true},
		"silent":  {OnChange: sim.OnChangeSilent},
	} {
		t.Run(name, func(t *testing.T) {
			l := newLab(t, quirks)
			interval := "interval: 300ms\n"
			if name == "pushed" {
				interval = "interval: 1h\n"
			}
			l.start(oneIntent + interval + "confirm: 100ms\n")
			unlock := l.lock()
			l.addBGP("65002")
			l.write("core.tfstate", testdata("terraform.tfstate"))
			unlock()

			opened := l.expect("opened r1 stale >65001 apply open")
			if f := opened.Finding; f.Path != protocol+"/bgp" || f.Resource != "iosxe_route_map.github" || f.Intent != "core" ||
				f.IntentSerial != 2 || opened.Labels["site"] != "lab" || len(f.Fix.Edits) == 0 {
				t.Errorf("the event lacks something: %v", opened)
			}
			l.metric(`netdrift_findings{cause="apply",kind="stale",platform="iosxe",severity="warning",status="open",target="r1"} 1`)

			l.removeBGP("65001")
			if resolved := l.expect("resolved r1 stale >65001 apply open device_fixed"); resolved.Finding.Id != opened.Finding.Id || resolved.Seq <= opened.Seq {
				t.Errorf("the resolution does not follow the opening: %v", resolved)
			}
			l.metric(`netdrift_findings{cause="apply",kind="stale",platform="iosxe",severity="warning",status="open",target="r1"} 0`)
			l.expectNothing()
			if l.r1.Writes() > 0 {
				t.Error("the daemon wrote to the device")
			}
		})
	}
}

func TestARefreshDoesNotHideIt(t *testing.T) {
	l := newLab(t, sim.Quirks{})
	l.start(oneIntent + noConfirms)
	l.applyLeaving65001()
	l.expect("opened r1 stale >65001 apply open")

	l.write("core.tfstate", testdata("refreshed.tfstate"))
	l.expect("updated r1 stale >65001 apply absorbed absorbed")
	l.stop()
	l.boot()
	l.metric(`netdrift_findings{cause="apply",kind="stale",platform="iosxe",severity="warning",status="absorbed",target="r1"} 1`)
	l.describe("r1", "Entry 10") // a write elsewhere does not end it
	l.expectNothing()

	// The refreshed state still has 65001. That shows, under a cause which no remediator acts on by default.
	l.removeBGP("65001")
	l.expect("resolved r1 stale >65001 apply absorbed device_fixed", "opened r1 missing 65001> pending open")
	l.state("core.tfstate", github("Entry 10", "65002"))
	l.expect("resolved r1 missing 65001> pending open intent_changed")
	l.expectNothing()
}

func TestAbsorbedCanBeTurnedOff(t *testing.T) {
	l := newLab(t, sim.Quirks{})
	l.start(oneIntent + noConfirms + "absorbed: resolve\n")
	l.applyLeaving65001()
	l.expect("opened r1 stale >65001 apply open")
	l.write("core.tfstate", testdata("refreshed.tfstate"))
	l.expect("resolved r1 stale >65001 apply open absorbed")
}

func TestAnOrdinaryApply(t *testing.T) {
	t.Run("with a lock", func(t *testing.T) {
		l := newLab(t, sim.Quirks{})
		l.start(oneIntent + noConfirms)
		unlock := l.lock()
		l.describe("r1", "new")
		l.expectNothing()
		l.state("core.tfstate", github("new", "65001"))
		unlock()
		l.expectNothing()
	})
	t.Run("without", func(t *testing.T) {
		l := newLab(t, sim.Quirks{})
		l.start(oneIntent + noConfirms)
		l.describe("r1", "new")
		l.expect("opened r1 changed Entry 10>new device open")
		l.state("core.tfstate", github("new", "65001"))
		l.expect("resolved r1 changed Entry 10>new device open assumed_apply")
		l.expectNothing()
	})
	t.Run("seen first in the state", func(t *testing.T) {
		l := newLab(t, sim.Quirks{OnChange: sim.OnChangeSilent})
		l.start(oneIntent + noConfirms + "interval: 1h\n")
		l.describe("r1", "new")
		l.state("core.tfstate", github("new", "65001"))
		l.expectNothing()
	})
	t.Run("whose lock is never freed", func(t *testing.T) {
		l := newLab(t, sim.Quirks{})
		l.start(oneIntent + noConfirms + "settle: 300ms\n")
		defer l.lock()()
		l.describe("r1", "new")
		l.expect("opened r1 changed Entry 10>new device open")
	})
}

func TestAHalfTypedChangeMakesNoNoise(t *testing.T) {
	l := newLab(t, sim.Quirks{})
	l.start(oneIntent + "confirm: 1h\n")
	l.describe("r1", "oops")
	l.expectNothing()
	l.describe("r1", "Entry 10")
	l.expectNothing()
}

func TestAResourceMovesBetweenStates(t *testing.T) {
	l := newLab(t, sim.Quirks{})
	l.state("other.tfstate")
	l.start(noConfirms + "intents: [{name: core, source: core.tfstate, rename: {router8001: r1}}, {name: other, source: other.tfstate, target: r1}]\n")
	l.state("core.tfstate")
	if released := l.await(pb.TypeIntentReleased, "iosxe_route_map.github"); !released.Released.OnDevice || released.Intent != "core" {
		t.Errorf("it is still on the device: %v", released)
	}
	l.metric(`netdrift_resources{coverage="checked",target="r1"} 0`)
	l.state("other.tfstate", github("Entry 10", "65001"))
	l.metric(`netdrift_resources{coverage="checked",target="r1"} 1`)
	l.expectNothing()

	l.describe("r1", "new")
	if event := l.expect("opened r1 changed Entry 10>new device open"); event.Finding.Intent != "other" {
		t.Errorf("it belongs to the other intent now: %v", event)
	}
	l.state("other.tfstate")
	l.expect("resolved r1 changed Entry 10>new device open released")
}

func TestARolloutSkipsADevice(t *testing.T) {
	l := newLab(t, sim.Quirks{OnChange: sim.OnChangeSilent}, "r2")
	both := func(description string) []routeMap {
		return []routeMap{{"a", "r1", description, []string{"65001"}}, {"b", "r2", description, []string{"65001"}}}
	}
	l.state("core.tfstate", both("Entry 10")...)
	l.start(oneIntent + noConfirms + "interval: 1h\n")
	l.describe("r1", "new")
	l.state("core.tfstate", both("new")...)
	l.expect("opened r2 changed new>Entry 10 pending open")
	l.describe("r2", "new")
	l.catchUp()
	l.expect("resolved r2 changed new>Entry 10 pending open device_fixed")
}

func TestWhatIsPendingBecomesAPartialApply(t *testing.T) {
	l := newLab(t, sim.Quirks{})
	l.start(oneIntent + noConfirms)
	l.write("core.tfstate", testdata("terraform.tfstate"))
	l.expect("opened r1 missing 65002> pending open", "opened r1 stale >65001 pending open")
	l.addBGP("65002")
	l.expect("resolved r1 missing 65002> pending open device_fixed", "updated r1 stale >65001 apply open")
}

func plan(description string) []byte {
	attributes := must(json.Marshal(github(description, "65001").attributes()))
	return fmt.Appendf(nil, `{"format_version":"1.2","planned_values":{},"resource_changes":[{"address":"iosxe_route_map.github","mode":"managed",
		"type":"iosxe_route_map","name":"github","provider_name":"example.com/ciscodevnet/iosxe",
		"change":{"actions":["no-op"],"before":%s,"after":%[1]s}}]}`, attributes)
}

func TestAnEmergencyFixIsCodifiedLater(t *testing.T) {
	l := newLab(t, sim.Quirks{})
	l.start(oneIntent + noConfirms + "settle: 1ns\n")
	l.describe("r1", "hotfix")
	l.expect("opened r1 changed Entry 10>hotfix device open")
	l.state("core.tfstate", github("hotfix", "65001"))
	l.expect("updated r1 changed Entry 10>hotfix device absorbed absorbed")

	if answer := must(l.daemon.Accept(t.Context(), &pb.AcceptRequest{Plan: plan("Entry 10")})); len(answer.Accepted) > 0 {
		t.Fatal("a plan that undoes the fix accepted it")
	}
	must(l.daemon.Accept(t.Context(), &pb.AcceptRequest{Plan: plan("hotfix")}))
	l.expect("resolved r1 changed Entry 10>hotfix device absorbed accepted")
	l.expectNothing()
}

func TestAWithdrawnValueIsStaleUntilItIsGone(t *testing.T) {
	l := newLab(t, sim.Quirks{})
	l.start(oneIntent + noConfirms)
	l.state("core.tfstate", github("", "65001"))
	l.expect("opened r1 stale >Entry 10 pending open")

	l.stop()
	l.state("core.tfstate", routeMap{name: "github", bgp: []string{"65001"}, device: "r1"})
	l.boot()
	l.expectNothing()

	l.ok(l.r1.Delete(entry10 + "/description"))
	l.expect("resolved r1 stale >Entry 10 pending open device_fixed")
	l.expectNothing()
}

func TestAProviderUpgradeIsNoFinding(t *testing.T) {
	l := newLab(t, sim.Quirks{})
	l.ok(l.r1.Merge("/native", `{"logging": {"buffered": {"size": {"size-value": 16000}, "size-value": 16000}}}`))
	l.write("core.tfstate", `{"version":4,"serial":1,"lineage":"x","resources":[{"mode":"managed","type":"iosxe_logging","name":"all",
		"provider":"provider[\"example.com/ciscodevnet/iosxe\"]",
		"instances":[{"attributes":{"id":"Cisco-IOS-XE-native:native/logging","buffered_size":16000}}]}]}`)
	release := func(name string) string {
		return noConfirms + "intents: [{name: core, source: core.tfstate, target: r1, release: " + name + "}]\n"
	}
	l.start(release("0.13.0"))
	l.configure(release("0.18.0"))
	l.ok(l.daemon.Reload(t.Context()))
	l.expectNothing()
	l.ok(l.r1.Merge("/native/logging/buffered", `{"size-value": 4096}`))
	l.expect("opened r1 changed 16000>4096 device open")
}

func TestIntentsThatDisagree(t *testing.T) {
	l := newLab(t, sim.Quirks{})
	l.state("other.tfstate", github("mine", "65001"))
	l.start(noConfirms + "intents: [{name: core, source: core.tfstate, rename: {router8001: r1}}, {name: other, source: other.tfstate, target: r1}]\n")
	if conflict := l.await(pb.TypeTargetConflict, "description").Conflict; conflict.Parties[0].Intent != "core" || conflict.Parties[1].Value != "mine" {
		t.Errorf("it must name both owners: %v", conflict)
	}
	l.metric(`netdrift_conflicts{target="r1"} 1`)
	l.expectNothing()
}

func TestAStateIsReplaced(t *testing.T) {
	l := newLab(t, sim.Quirks{})
	l.state("core.tfstate", github("Entry 10", "65001"))
	l.start(oneIntent)
	l.write("core.tfstate", testdata("before.tfstate"))
	l.await(pb.TypeIntentReplaced, "serial_went_back")
	l.stop()
	l.write("core.tfstate", strings.Replace(testdata("before.tfstate"), "e8f1237a", "00000000", 1))
	l.boot()
	l.await(pb.TypeIntentReplaced, "lineage_changed")
}

func TestRulesOnTopOfAState(t *testing.T) {
	l := newLab(t, sim.Quirks{})
	rules := func(leaf string) string {
		return "version: 1\nrules:\n- {name: hostname, labels: {site: lab}, path: /native/" + leaf + ", mode: merge, value: r1}\n"
	}
	l.write("rules.yaml", rules("hostname"))
	l.start(noConfirms + "intents: [{name: rules, source: rules.yaml}]\n")
	l.expect("opened r1 missing r1> initial open")

	l.write("rules.yaml", rules("hostnam"))
	l.await(pb.TypeIntentUnknown, `line 3`)
	l.await(pb.TypeIntentUnknown, `"hostname"`)
	l.expectNothing()

	l.write("rules.yaml", strings.Replace(rules("hostname"), "mode: merge, value: r1", "mode: absent", 1))
	l.expect("resolved r1 missing r1> initial open intent_changed")
}
