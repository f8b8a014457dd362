package remediate

import (
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"testing"
	"time"

	"github.com/netdrift/netdrift/internal/sim/iosxe"
	"github.com/netdrift/netdrift/internal/test/testenv"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

const (
	systems = routeMap + "/match/source-protocol/bgp"
	askAll  = "dry_run: false\npolicy: {allow: [{target: '*', approval: true}]}\n"
)

var ana = &pb.Decision{Author: "ana", Reason: "CHG0042"}

// driftedRouter returns a router whose route map should match 65002 and matches these instead, with that many findings.
func driftedRouter(t *testing.T, options iosxe.Options, bgp string, findings int) (*loop, *iosxe.Device) {
	t.Helper()
	device, reach := startRouter(t, options, "65002")
	l := startLoop(t, routeMapState(1, `"65002"`), reach)
	l.must(device.Replace(systems, bgp))
	l.awaitFindings(findings)
	return l, device
}

func has(device *iosxe.Device, text string) bool {
	return strings.Contains(string(device.Config()), text)
}

func (l *loop) undo(outcome *pb.Event, force bool) error {
	request := UndoRequest{ID: outcome.GetRepair().GetId(), Decision: ana, Force: force}
	var err error
	testenv.Eventually(l.t, "no remediator is at work", func() bool {
		_, err = Undo(l.t.Context(), l.config(writeAll), request, slog.New(slog.DiscardHandler))
		return !strings.Contains(fmt.Sprint(err), "at work")
	})
	return err
}

func TestOneCauseIsOneWriteCountedOnce(t *testing.T) {
	t.Parallel()
	l, device := driftedRouter(t, iosxe.Options{}, "[65003, 65004]", 3)
	l.start(writeAll + "limits: {per_target: 1}")
	first, last := l.expect("fixed"), l.expect("fixed", "fixed")
	if !has(device, "[65002]") || device.Writes() != 1 || first.GetRepair().GetId() != last.GetRepair().GetId() || last.GetAuthor() != "remediator" {
		t.Errorf("after %d writes the device has %s; the last outcome is %v", device.Writes(), device.Config(), last)
	}
}

// Removing the wrong AS without adding the right one would leave a clause that matches everything.
func TestHalfOfACauseIsNotRepaired(t *testing.T) {
	t.Parallel()
	l, device := driftedRouter(t, iosxe.Options{}, "[65003]", 2)
	l.start("dry_run: false\npolicy: {allow: [{kind: stale}]}")
	l.awaitOutcome("skipped/partial")
	if device.Writes() != 0 {
		t.Errorf("the device has %s", device.Config())
	}
}

func loopbacks(count int) (state []byte, config string) {
	var resources, entries []string
	for i := range count {
		resources = append(resources, fmt.Sprintf(`{"mode": "managed", "type": "iosxe_interface_loopback", "name": "l%[1]d",
			"provider": "provider[\"terraform.example/ciscodevnet/iosxe\"]", "instances": [{"attributes": {"name": %[1]d, "description": "ok"}}]}`, i))
		entries = append(entries, fmt.Sprintf(`{"name": %d, "description": "ok"}`, i))
	}
	return fmt.Appendf(nil, `{"version": 4, "serial": 1, "lineage": "a", "resources": [%s]}`, strings.Join(resources, ",")),
		`{"Loopback": [` + strings.Join(entries, ",") + `]}`
}

func TestAWreckIsLeftToAPerson(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		declared, left int
		want           string
	}{
		{6, 0, "halted/wreck"},   // most of a small device
		{60, 35, "halted/wreck"}, // much of a large one
		{8, 5, "fixed"},
	} {
		t.Run(fmt.Sprint(c.left, "of", c.declared), func(t *testing.T) {
			device, reach := startRouter(t, iosxe.Options{}, "1")
			state, all := loopbacks(c.declared)
			if err := device.Merge("/native/interface", all); err != nil {
				t.Fatal(err)
			}
			l := startLoop(t, state, reach)
			_, rest := loopbacks(c.left)
			l.must(device.Replace("/native/interface", rest))
			l.awaitFindings(c.declared - c.left)
			l.start(writeAll)
			for range c.declared - c.left {
				l.awaitOutcome(c.want)
			}
			if wrote := device.Writes(); wrote > 1 || (wrote == 1) != (c.want == "fixed") {
				t.Errorf("the device saw %d writes", wrote)
			}
		})
	}
}

func TestAnUndoPutsTheDriftBackAndLeavesIt(t *testing.T) {
	t.Parallel()
	for name, options := range map[string]iosxe.Options{"gnmi": {}, "confirmed commit": {NETCONF: true, Candidate: true, ConfirmedCommit: true}} {
		t.Run(name, func(t *testing.T) {
			l, device := driftedRouter(t, options, "[65002, 65003]", 1)
			drifted := string(device.Config())
			l.sweeps = true
			l.start(writeAll + "sweep: 50ms")
			fixed := l.awaitOutcome("fixed")
			l.awaitFindings(0)

			l.must(l.undo(fixed, false))
			if undone := l.awaitOutcome("undone"); undone.GetAuthor() != "ana" || undone.GetMessage() != "CHG0042" {
				t.Errorf("the event is %v", undone)
			}
			l.awaitOutcome("skipped/left")
			if got := string(device.Config()); got != drifted {
				t.Errorf("the device has %s, want %s", got, drifted)
			}
			if err := l.undo(fixed, false); !strings.Contains(fmt.Sprint(err), "is undone") {
				t.Errorf("a second undo gave %v", err)
			}
		})
	}
}

func TestAnUndoOverwritesNoLaterChangeUnlessForced(t *testing.T) {
	t.Parallel()
	l, device := driftedRouter(t, iosxe.Options{}, "[65002, 65003]", 1)
	stop := l.start(writeAll)
	fixed := l.expect("fixed")
	stop()
	l.must(device.Merge(systems, "[65009]"))
	if err := l.undo(fixed, false); !strings.Contains(fmt.Sprint(err), "has changed since") || has(device, "65003") {
		t.Fatalf("got %v, and the device has %s", err, device.Config())
	}
	if err := l.undo(fixed, true); err != nil || !has(device, "65003") {
		t.Errorf("got %v, and the device has %s", err, device.Config())
	}
}

func TestACommitIsConfirmedOnlyAfterTheDaemonHasReadTheDevice(t *testing.T) {
	t.Parallel()
	r := newRig(t, 1, iosxe.Options{NETCONF: true, Candidate: true, ConfirmedCommit: true})
	r.verdicts(func(*pb.Verdict) error {
		if !r.repaired("r1") {
			return nil
		}
		return errors.New("the write has cut the daemon off")
	})
	r.confirmTimeout = 300 * time.Millisecond
	r.start(writeAll)
	r.publish(r.drift("r1"))
	r.expect("failed/rolled_back")
	if r.repaired("r1") {
		t.Fatal("the commit was kept")
	}

	// The drift that the rollback brings back is not tried again.
	r.publish(r.drift("r1"))
	r.expect("skipped/left")
}

func TestApproval(t *testing.T) {
	t.Parallel()
	l, device := driftedRouter(t, iosxe.Options{}, "[65002, 65003]", 1)
	decide := func(proposal *pb.Event, state string) error {
		_, err := l.daemon.Decide(t.Context(), proposal.GetRepair().GetId(), state, ana)
		return err
	}
	stop := l.start(askAll)
	first := l.expect("proposed")
	if edits := l.repair(first).GetEdits(); len(edits) != 1 || edits[0].GetBody() != "[65002]" {
		t.Fatalf("the proposal has the edits %v", edits)
	}

	// The drift grows after the approval, so the write would not be the one that was approved.
	stop()
	l.must(decide(first, pb.RepairApproved))
	l.must(device.Merge(systems, "[65004]"))
	l.awaitFindings(2)
	l.sweeps = true
	l.start(askAll)
	second := l.awaitOutcome("proposed")
	l.awaitOutcome("proposed") // of its other finding
	l.awaitOutcome("withdrawn")
	if err := decide(first, pb.RepairApproved); err == nil || device.Writes() != 0 {
		t.Fatalf("approving the outdated proposal gave %v, after %d writes", err, device.Writes())
	}

	l.must(decide(second, pb.RepairApproved))
	if fixed := l.awaitOutcome("fixed"); fixed.GetRepair().GetDecision().GetAuthor() != "ana" || !has(device, "[65002]") {
		t.Errorf("the device has %s after %v", device.Config(), fixed)
	}
	l.awaitFindings(0)

	l.must(device.Merge(systems, "[65005]"))
	third := l.awaitOutcome("proposed")
	l.must(decide(third, pb.RepairRejected))
	if rejected := l.awaitOutcome("rejected"); rejected.GetAuthor() != "ana" || rejected.GetMessage() != "CHG0042" {
		t.Errorf("the event is %v", rejected)
	}
	if err := decide(third, pb.RepairApproved); err == nil || device.Writes() != 1 {
		t.Errorf("approving a rejected repair gave %v, after %d writes", err, device.Writes())
	}
}

func TestAProposalEndsWithItsDrift(t *testing.T) {
	t.Parallel()
	l, device := driftedRouter(t, iosxe.Options{}, "[65002, 65003]", 1)
	l.start(askAll)
	l.expect("proposed")
	l.must(device.Replace(systems, "[65002]"))
	l.expect("withdrawn")
}

func TestWhatOnlyTheBaselineKnowsIsRemovedOnlyByARuleThatNamesIt(t *testing.T) {
	t.Parallel()
	device, reach := startRouter(t, iosxe.Options{}, "65002")
	l := startLoop(t, routeMapState(1, `"65002"`), reach)
	l.must(device.Merge("/native/route-map[name=BY-HAND]/route-map-without-order-seq[seq_no=10]", `{"seq_no": 10, "operation": "permit"}`))
	stop := l.start("dry_run: false\npolicy: {allow: [{target: '*', kind: '*', cause: '*'}]}")
	if skip := l.expect("skipped/policy"); !strings.Contains(skip.GetMessage(), "does not name its origin, baseline") {
		t.Errorf("the outcome is %v", skip)
	}
	stop()

	l.sweeps = true
	l.start("dry_run: false\npolicy: {allow: [{origin: baseline, path: /native/route-map}]}")
	l.awaitOutcome("fixed")
	if has(device, "BY-HAND") || device.Writes() != 1 {
		t.Errorf("after %d writes the device has %s", device.Writes(), device.Config())
	}
}
