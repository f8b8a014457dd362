package daemon_test

import (
	"testing"

	sim "github.com/netdrift/netdrift/internal/sim/iosxe"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

func TestAWithdrawalFollowsARenamedResource(t *testing.T) {
	renamed := routeMap{name: "renamed", bgp: []string{"65001"}}
	t.Run("afterwards", func(t *testing.T) {
		l := newLab(t, sim.Quirks{})
		l.start(oneIntent + noConfirms)
		l.state("core.tfstate", github("", "65001"))
		l.expect("opened r1 stale >Entry 10 pending open")
		l.state("core.tfstate", renamed)
		if f := l.expect("updated r1 stale >Entry 10 pending open").Finding; f.Resource != "iosxe_route_map.renamed" {
			t.Errorf("it names %s", f.Resource)
		}
	})
	t.Run("at once", func(t *testing.T) {
		l := newLab(t, sim.Quirks{})
		l.start(oneIntent + noConfirms)
		l.state("core.tfstate", renamed)
		l.expect("opened r1 stale >Entry 10 pending open")
		if released := l.heard(pb.TypeIntentReleased); len(released) > 0 {
			t.Errorf("nothing has left the state: %v", released)
		}
	})
}

func TestAWithdrawalOutlastsItsPlan(t *testing.T) {
	l := newLab(t, sim.Quirks{})
	with, without := new(github("Entry 10", "65001")), new(github("", "65001"))
	l.plan(with, without)
	l.start(planIntent + noConfirms)
	l.expect("opened r1 stale >Entry 10 initial open")
	l.plan(without, without)
	l.expectNothing()
	l.ok(l.r1.Delete(entry10 + "/description"))
	l.expect("resolved r1 stale >Entry 10 initial open device_fixed")
}

func TestWhatAPlanFailedToDeleteIsReleased(t *testing.T) {
	l := newLab(t, sim.Quirks{})
	l.plan(new(github("Entry 10", "65001")), nil)
	l.start(planIntent + noConfirms)
	l.expect("opened r1 stale > initial open")
	l.plan(nil, nil)
	l.expect("resolved r1 stale > initial open released")
	l.await(pb.TypeIntentReleased, "is still on the device")
}

// resource writes a state that has one.
func (l *lab) resource(resourceType, attributes string) {
	l.blocks("core.tfstate", block(resourceType, "one", attributes))
}

func TestAWithdrawalKeepsItsRootRead(t *testing.T) {
	const subscription = "/mdt-config-data/mdt-subscription[subscription-id=1]"
	l := newLab(t, sim.Quirks{})
	l.ok(l.r1.Merge(subscription, `{"base": {"stream": "yang-push"}}`))
	l.resource("iosxe_restconf", `{"path":"Cisco-IOS-XE-mdt-cfg:mdt-config-data/mdt-subscription=1","delete":true,"attributes":{"subscription-id":"1"}}`)
	l.start(oneIntent + noConfirms)
	l.resource("iosxe_restconf", `{"path":"Cisco-IOS-XE-native:native/route-map=GITHUB","delete":true,"attributes":{"name":"GITHUB"}}`)
	l.expect("opened r1 stale > apply open")
	l.expectNothing()
	l.stop()
	l.boot()
	l.expectNothing()
	l.ok(l.r1.Delete(subscription))
	l.catchUp()
	l.expect("resolved r1 stale > apply open device_fixed")
}

func TestAProviderUpgradeHidesNoDrift(t *testing.T) {
	l := newLab(t, sim.Quirks{})
	release := func(name string) string {
		return noConfirms + "intents: [{name: core, source: core.tfstate, target: r1, release: " + name + "}]\n"
	}
	state := func(history string) {
		l.resource("iosxe_logging", `{"id":"Cisco-IOS-XE-native:native/logging","history_size":`+history+`}`)
	}
	l.ok(l.r1.Merge("/native", `{"logging": {"history": {"size": 20}}}`))
	state("10")
	l.start(release("0.13.0"))
	l.expect("opened r1 changed 10>20 initial open")
	l.stop()
	state("20") // the first run of a new release refreshes, like any other
	l.start(release("0.18.0"))
	l.expect("updated r1 changed 10>20 initial absorbed absorbed")
}

func TestWhatANewIntentDeclaresIsNotAbsorbed(t *testing.T) {
	l := newLab(t, sim.Quirks{})
	l.addBGP("65009")
	l.start(oneIntent + noConfirms)
	l.expect("opened r1 stale >65009 initial open")
	l.state("other.tfstate", github("Entry 10", "65009"))
	l.configure(noConfirms + "intents: [{name: core, source: core.tfstate, rename: {router8001: r1}}, {name: other, source: other.tfstate, target: r1}]\n")
	l.expect("resolved r1 stale >65009 initial open intent_changed")
}

func TestAFloodIsAnnouncedOnce(t *testing.T) {
	l := newLab(t, sim.Quirks{})
	l.addBGP("1, 2, 3")
	l.start(oneIntent + noConfirms + "max_findings: 1\n")
	l.next()
	l.await(pb.TypeTargetFlooded, "2 stale")
	l.stop()
	l.boot()
	l.expectNothing()
	l.metric(`netdrift_findings_capped{target="r1"} 2`)
	if floods := l.heard(pb.TypeTargetFlooded); len(floods) != 1 {
		t.Errorf("it was announced %d times", len(floods))
	}
}

func TestALeftoverOutlastsAnApplyThatFollowsAtOnce(t *testing.T) {
	l := newLab(t, sim.Quirks{})
	l.start(oneIntent + noConfirms)
	defer l.lock()()
	l.addBGP("65002")
	l.write("core.tfstate", testdata("terraform.tfstate"))
	l.expectNothing()
	l.write("core.tfstate", testdata("refreshed.tfstate"))
	l.catchUp()
	if findings := l.daemon.Findings(); len(findings) != 1 {
		t.Fatalf("the refresh has hidden it: %v", findings)
	}
	l.expect("opened r1 stale >65001 apply open", "updated r1 stale >65001 apply absorbed absorbed")
}

func TestARepairIsRememberedBeforeItsMirrorOpens(t *testing.T) {
	l := newLab(t, sim.Quirks{})
	l.addBGP("65009")
	l.start(oneIntent + noConfirms)
	l.expect("opened r1 stale >65009 initial open")
	l.state("core.tfstate", github("Entry 10", "65001", "65009"))
	l.expect("updated r1 stale >65009 initial absorbed absorbed")
	unlock := l.lock()
	l.removeBGP("65009")
	l.expect("resolved r1 stale >65009 initial absorbed device_fixed")
	l.stop()
	unlock()
	l.boot()
	l.expect("opened r1 missing 65009> pending open")
	l.state("core.tfstate", github("Entry 10", "65001"))
	l.expect("resolved r1 missing 65009> pending open intent_changed")
}
