package daemon_test

import (
	"encoding/json"
	"fmt"
	"os"
	"testing"

	sim "github.com/netdrift/netdrift/internal/sim/iosxe"
	"github.com/netdrift/netdrift/internal/test/testenv"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// The remediator acts on the causes device and apply. These tests hold each to what it says.

const planIntent = "intents: [{name: core, source: plan.json, target: r1}]\n"

// plan writes one that takes the resource from before to after. Nil is absent.
func (l *lab) plan(before, after *routeMap) {
	action, values := "update", [2]any{}
	for i, r := range []*routeMap{before, after} {
		if r == nil {
			action = [...]string{"create", "delete"}[i]
		} else {
			values[i] = r.attributes()
		}
	}
	change := ""
	if before != nil || after != nil {
		change = fmt.Sprintf(`{"address":"iosxe_route_map.github","mode":"managed","type":"iosxe_route_map","name":"github",
			"provider_name":"example.com/ciscodevnet/iosxe","change":{"actions":[%q],"before":%s,"after":%s}}`,
			action, must(json.Marshal(values[0])), must(json.Marshal(values[1])))
	}
	l.write("plan.json", `{"format_version":"1.2","planned_values":{},"resource_changes":[`+change+`]}`)
}

func TestAPlanIsPendingUntilTheDeviceMoves(t *testing.T) {
	t.Run("though the device has part of it", func(t *testing.T) {
		l := newLab(t, sim.Quirks{})
		old := new(github("", "65001"))
		l.plan(old, old)
		l.start(planIntent + noConfirms)
		l.plan(old, new(github("Entry 10", "65001", "65002")))
		l.expect("opened r1 missing 65002> pending open")
	})
	t.Run("unless it just has", func(t *testing.T) {
		l := newLab(t, sim.Quirks{OnChange: sim.OnChangeSilent})
		old := new(github("Entry 10", "65001"))
		l.plan(old, old)
		l.start(planIntent + noConfirms + "interval: 1h\n")
		l.addBGP("65002")
		l.plan(old, new(github("Entry 10", "65002")))
		l.expect("opened r1 stale >65001 apply open")
	})
}

func TestWhatAPartialApplyLeavesOutOfANewResource(t *testing.T) {
	l := newLab(t, sim.Quirks{})
	l.ok(l.r1.Delete("/native/route-map[name=GITHUB]"))
	l.plan(nil, nil)
	l.start(planIntent + noConfirms)
	l.plan(nil, new(github("Entry 10", "65001", "65002")))
	l.expect("opened r1 missing > pending open")
	l.ok(l.r1.Load([]byte(testdata("live.before.json"))))
	l.expect("resolved r1 missing > pending open device_fixed", "opened r1 missing 65002> apply open")
}

func TestOldDriftIsNoApplyWhenItsStateFirstReachesTheTarget(t *testing.T) {
	t.Run("by a corrected route", func(t *testing.T) {
		l := newLab(t, sim.Quirks{})
		l.addBGP("65009")
		l.start(noConfirms + "intents: [{name: core, source: core.tfstate}]\n")
		l.configure(noConfirms + oneIntent)
		l.expect("opened r1 stale >65009 initial open")
	})
	t.Run("in a glob", func(t *testing.T) {
		l := newLab(t, sim.Quirks{})
		l.addBGP("65009")
		l.state("other.tfstate")
		l.ok(os.Truncate(l.path("core.tfstate"), 900))
		l.configure(noConfirms + "intents: [{name: core, source: '*.tfstate', target: r1}]\n")
		l.boot()
		testenv.Eventually(t, "r1 is read", func() bool { return l.daemon.Targets()[0].LastRead != nil })
		if r1 := l.daemon.Targets()[0]; r1.Error == "" {
			t.Errorf("r1 is %s, though its state cannot be read", r1.State)
		}
		l.state("core.tfstate", github("Entry 10", "65001"))
		l.expect("opened r1 stale >65009 initial open")
	})
}

func TestARepairUnderAnAbsorbedFindingIsNeverUndone(t *testing.T) {
	l := newLab(t, sim.Quirks{})
	l.addBGP("65009")
	l.start(oneIntent + noConfirms)
	l.expect("opened r1 stale >65009 initial open")
	l.state("core.tfstate", github("Entry 10", "65001", "65009"))
	l.expect("updated r1 stale >65009 initial absorbed absorbed")
	l.removeBGP("65009")
	l.expect("resolved r1 stale >65009 initial absorbed device_fixed", "opened r1 missing 65009> pending open")

	// That the device follows the resource elsewhere does not make this a partial apply.
	l.state("core.tfstate", github("new", "65001", "65009"))
	l.expect("opened r1 changed new>Entry 10 pending open")
	l.describe("r1", "new")
	l.expect("resolved r1 changed new>Entry 10 pending open device_fixed")
	l.expectNothing()
}

func TestANewReleaseBlamesNoDeviceForWhatItIsFirstToSee(t *testing.T) {
	l := newLab(t, sim.Quirks{})
	l.startWithAFinding("")
	l.stop()
	l.describe("r1", "new")
	l.version = "next"
	l.boot()
	l.expect("opened r1 changed Entry 10>new initial open")
	l.expectNothing()
}

func TestAPlanCannotSayThatNoApplyRuns(t *testing.T) {
	l := newLab(t, sim.Quirks{})
	l.plan(nil, new(github("Entry 10", "65001")))
	l.start(planIntent + noConfirms)
	l.describe("r1", "new")
	id := l.expect("opened r1 changed Entry 10>new device open").Finding.Id
	if verdict := must(l.daemon.Verify(t.Context(), "r1", id)); verdict.Lock != pb.LockUnknown {
		t.Errorf("its state's lock is elsewhere, yet the lock is %s", verdict.Lock)
	}
}

func TestAReturnToTheDefaultIsARepair(t *testing.T) {
	l := newLab(t, sim.Quirks{})
	state := func(severity string) {
		l.resource("iosxe_logging", `{"id":"Cisco-IOS-XE-native:native/logging","trap_severity":"`+severity+`"}`)
	}
	l.ok(l.r1.Merge("/native", `{"logging": {"trap": {"severity": "errors"}}}`))
	state("informational")
	l.start(oneIntent + noConfirms)
	l.expect("opened r1 changed informational>errors initial open")
	state("errors")
	l.expect("updated r1 changed informational>errors initial absorbed absorbed")
	l.ok(l.r1.Delete("/native/logging/trap/severity"))
	l.expect("resolved r1 changed informational>errors initial absorbed device_fixed")
	if f := l.next().Finding; f.Cause != pb.CausePending {
		t.Errorf("the remediator would write the drift back: %v", f)
	}
}

func TestOldDriftIsNoApplyWhenItsResourceMoves(t *testing.T) {
	l := newLab(t, sim.Quirks{})
	l.addBGP("65009")
	l.ok(l.r1.Merge("/native", `{"hostname": "r1"}`))
	system := block("iosxe_system", "one", `{"hostname":"r1"}`) // so the other state is not new to the target
	l.blocks("other.tfstate", system)
	l.start(noConfirms + "intents: [{name: core, source: core.tfstate, rename: {router8001: r1}}, {name: other, source: other.tfstate, target: r1}]\n")
	l.expect("opened r1 stale >65009 initial open")
	l.state("core.tfstate")
	l.expect("resolved r1 stale >65009 initial open released")
	l.stop()
	l.boot()
	l.blocks("other.tfstate", system, github("Entry 10", "65001").block())
	l.expect("opened r1 stale >65009 initial open")
}
