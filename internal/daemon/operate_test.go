package daemon_test

import (
	"os"
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	sim "github.com/netdrift/netdrift/internal/sim/iosxe"
	"github.com/netdrift/netdrift/internal/test/testenv"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

func TestReload(t *testing.T) {
	l := newLab(t, sim.Quirks{}, "r2")
	l.startWithAFinding("interval: 1h\n")
	r2 := l.routers["r2"]
	l.catchUp()
	testenv.Eventually(t, "r2 is subscribed to", func() bool { return r2.Subscriptions() == 1 })
	reads := r2.Reads()

	l.write("netdrift.yaml", "intervall: 1s\n")
	l.metric("netdrift_config_last_reload_successful 0")
	if len(l.daemon.Findings()) != 1 {
		t.Fatal("a bad config changed the findings")
	}

	delete(l.routers, "r1")
	l.configure(oneIntent + noConfirms + "interval: 1h\n")
	l.expect("resolved r1 stale >65009 device open target_removed")
	l.metric("netdrift_config_last_reload_successful 1")
	testenv.Eventually(t, "r1's series go", func() bool { return !strings.Contains(l.metrics(), `"r1"`) })
	if r2.Reads() != reads || r2.Subscriptions() != 1 {
		t.Error("the unchanged target lost its connection")
	}
}

func TestAConfigMapSwapReloads(t *testing.T) {
	l := newLab(t, sim.Quirks{})
	mount := func(version, settings string) {
		l.ok(os.RemoveAll(l.path("netdrift.yaml")))
		l.configure(settings)
		l.ok(os.Mkdir(l.path(version), 0o700))
		l.ok(os.Rename(l.path("netdrift.yaml"), l.path(version+"/netdrift.yaml")))
		l.ok(os.Symlink(version, l.path("..next")))
		l.ok(os.Rename(l.path("..next"), l.path("..data")))
		l.ok(os.Symlink("..data/netdrift.yaml", l.path("netdrift.yaml")))
	}
	l.addBGP("65009")
	mount("..1", oneIntent+noConfirms)
	l.boot()
	l.expect("opened r1 stale >65009 initial open")
	mount("..2", oneIntent+noConfirms+"ignore: [{kind: stale}]\n")
	l.expect("resolved r1 stale >65009 initial open ignored")

	// What was ignored keeps its cause, so that no remediator takes it for a fresh change.
	l.stop()
	mount("..3", oneIntent+noConfirms)
	l.boot()
	l.expect("opened r1 stale >65009 initial open")
}

func TestATargetRemovedWhileDownIsResolved(t *testing.T) {
	l := newLab(t, sim.Quirks{}, "r2")
	l.startWithAFinding("")
	l.stop()
	delete(l.routers, "r1")
	l.start(oneIntent)
	l.expect("resolved r1 stale >65009 device open target_removed")
	l.await(pb.TypeTargetRemoved, "")
}

func TestASilenceOutlastsARestart(t *testing.T) {
	l := newLab(t, sim.Quirks{})
	l.startWithAFinding("")
	silence := must(l.daemon.AddSilence(t.Context(), &pb.Silence{
		Selector: &pb.Selector{Labels: map[string]string{"site": "lab"}}, Author: "ops", Reason: "change window",
		StartsAt: timestamppb.Now(), EndsAt: timestamppb.New(time.Now().Add(time.Hour)),
	}))
	l.expect("updated r1 stale >65009 device silenced")
	l.stop()
	l.boot()
	l.describe("r1", "new")
	l.expect("opened r1 changed Entry 10>new device silenced")
	l.ok(l.daemon.RemoveSilence(t.Context(), silence.Id, "noc"))
	l.expect("updated r1 stale >65009 device open", "updated r1 changed Entry 10>new device open")
}

func TestABaselineHoldsUntilAFindingChanges(t *testing.T) {
	l := newLab(t, sim.Quirks{})
	l.describe("r1", "old")
	l.start(oneIntent + noConfirms)
	l.expect("opened r1 changed Entry 10>old initial open")
	must(l.daemon.Accept(t.Context(), &pb.AcceptRequest{Baseline: true, Author: "ops"}))
	if event := l.expect("resolved r1 changed Entry 10>old initial open accepted"); event.Message != "accepted by ops" {
		t.Errorf("it does not say by whom: %v", event)
	}
	l.stop()
	l.boot()
	l.expectNothing()
	l.describe("r1", "new")
	l.expect("opened r1 changed Entry 10>new device open")
}

func TestAFloodIsCappedAndSummedUp(t *testing.T) {
	l := newLab(t, sim.Quirks{})
	l.start(oneIntent + noConfirms + "max_findings: 2\n")
	l.addBGP("1, 2, 3, 4, 5")
	l.await(pb.TypeTargetFlooded, "3 stale")
	l.metric(`netdrift_findings_capped{target="r1"} 3`)
	for _, f := range l.daemon.Findings() {
		l.removeBGP(f.Actual)
	}
	l.metric(`netdrift_findings_capped{target="r1"} 1`)
	l.metric(`netdrift_findings{cause="device",kind="stale",platform="iosxe",severity="warning",status="open",target="r1"} 2`)
}

func TestVerifyReadsAgain(t *testing.T) {
	l := newLab(t, sim.Quirks{OnChange: sim.OnChangeSilent})
	l.addBGP("65009")
	l.start(oneIntent + noConfirms + "interval: 1h\n")
	id := l.expect("opened r1 stale >65009 initial open").Finding.Id
	if verdict := must(l.verify("r1", id)); verdict.Finding.GetId() != id || verdict.Lock != pb.LockFree || verdict.RecentlyDriftedTargets != 0 {
		t.Errorf("it holds, with no lock, and is no fresh drift: %v", verdict)
	}
	unlock := l.lock()
	if verdict := must(l.verify("r1", id)); verdict.Lock != pb.LockHeld {
		t.Errorf("the state is locked: %v", verdict)
	}
	unlock()
	l.removeBGP("65009")
	if verdict := must(l.verify("r1", id)); verdict.Finding != nil {
		t.Errorf("it no longer holds: %v", verdict)
	}
}

func TestACappedFindingThatChangesIsConfirmedAgain(t *testing.T) {
	l := newLab(t, sim.Quirks{})
	l.startWithAFinding("max_findings: 1\n")
	l.ok(l.r1.Merge(entry10, `{"description": "new", "operation": "deny"}`))
	l.expect("opened r1 changed Entry 10>new device open") // One of the two opens, since it is news.
	l.metric(`netdrift_findings_capped{target="r1"} 1`)
	l.configure(oneIntent + "confirm: 1h\nmax_findings: 2\n")
	l.ok(l.daemon.Reload(t.Context()))
	l.catchUp()
	l.ok(l.r1.Delete(entry10 + "/operation"))
	l.catchUp()
	l.removeBGP("65009")
	l.expect(resolvedStale)
	l.expectNothing()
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
