package drift

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/netdrift/netdrift/alerts"
	"github.com/netdrift/netdrift/collector"
	"github.com/netdrift/netdrift/compare"
	"github.com/netdrift/netdrift/internal/assess"
	"github.com/netdrift/netdrift/model"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// outdatedState is the hint of a finding that only mirrors an absorbed one which has been repaired.
const outdatedState = "the device was repaired after the state had taken in its drift; refresh the state"

// ObserveDevice compares a reading with the applied intent, so whatever changes is the device's doing.
// A failed read changes no finding.
func (t *Tracker) ObserveDevice(now time.Time, reading collector.Reading) {
	t.reading = reading
	if !reading.Tree.Exists() {
		return
	}
	before := t.tree
	t.tree, t.comparedAt = reading.Tree, reading.Started
	switch {
	case !t.compared:
		t.withdrawals = t.checkpoint.ParseWithdrawals(t.Target.Platform.Schema())
		t.compareAll(now)
	case t.linesMoved:
		t.compareAll(now)
	case t.tree.Same(before):
	case t.environmentOf(t.tree) != t.environment, len(t.stillOnDevice(t.withdrawals)) < len(t.withdrawals):
		t.compareAll(now)
	default:
		verdicts := t.secrets.verdicts
		t.reviewSecrets()
		if t.secrets.verdicts != verdicts {
			t.compareAll(now)
		} else {
			t.compareSince(now, before)
		}
	}
}

// compareSince looks only where the tree differs from the one before.
func (t *Tracker) compareSince(now time.Time, before model.Node) {
	e := t.expectation()
	delta := compare.Since(e.Claims, before, t.tree)
	if len(delta.Gone) == 0 && len(delta.Found) == 0 && len(t.absorbed) == 0 {
		return
	}
	gone := make([]string, len(delta.Gone))
	for i, f := range delta.Gone {
		gone[i] = assess.ID(t.Target.Name, f)
	}
	found := t.describe(delta.Found)
	t.Record.Update(now, func(tx *alerts.Tx) { t.takeDeviceChange(tx, gone, found) })
}

// compareAll declares the applied intent again and compares all of it: at the start, and when what it rests on has changed.
func (t *Tracker) compareAll(now time.Time) {
	isFirst := !t.compared
	t.linesMoved = false
	e := t.applied.Expect(t.Target, t.tree)
	t.setExpectation(e, t.withdrawals)
	found := t.describe(compare.All(e.Claims, t.tree, compare.Options{}))
	if isFirst {
		t.start.at, t.start.tree = now, t.tree
		for _, d := range found {
			d.Finding.Cause, d.foundAtStart = t.causeBeforeRestart(d.Finding), true
			if d.onlyInCode && d.Finding.Cause == pb.CauseInitial {
				d.Finding.Cause = pb.CausePending
			}
		}
	}
	t.Record.Update(now, func(tx *alerts.Tx) {
		t.loadAbsorbed(tx)
		t.takeDeviceChange(tx, t.vanished(tx, found), found)
		t.checkpoint.Release = t.Release
		t.save(tx)
		t.report(tx)
	})
}

// causeBeforeRestart returns what the checkpoint tells of a drift's cause, or "" if the device has moved since.
func (t *Tracker) causeBeforeRestart(f *pb.Finding) string {
	cause := t.checkpoint.Causes[f.Id]
	if t.checkpoint.CausesLost || t.checkpoint.Release != t.Release {
		return cmp.Or(cause, pb.CauseInitial) // It may have been there before without being seen.
	}
	return cause
}

// takeDeviceChange records which drifts are gone, and which were found. A found drift without a cause is the device's doing.
func (t *Tracker) takeDeviceChange(tx *alerts.Tx, gone []string, found []*Drift) {
	repaired := t.endAbsorbed(tx)
	applying, arrived := t.clearGone(tx, gone)
	for _, d := range found {
		f := d.Finding
		f.Cause, f.ChangedBy = cmp.Or(f.Cause, pb.CauseDevice), t.author()
		for above := d.Path.Parent(); len(arrived) > 0 && len(above) > 0; above = above.Parent() {
			if arrived[above.Exact()] {
				f.Cause = pb.CauseApply // The node that was pending has come, without this part of it.
			}
		}
		overlaps := func(path model.Path) bool { return d.Path.HasPrefix(path) || path.HasPrefix(d.Path) }
		if slices.ContainsFunc(repaired, overlaps) || f.Cause == pb.CausePending && t.checkpoint.Outdated[f.Id] {
			// The state still has the drift that it took in. Writing that back would undo the repair.
			f.Cause, f.Hint = pb.CausePending, outdatedState
		}
		t.track(tx, d)
	}
	if len(applying) > 0 {
		t.markPartlyApplied(tx.Now(), applying)
		t.baseline.NoteFollowing()
	}
	t.openCapped(tx)
	if len(t.checkpoint.Causes) > 0 || len(repaired) > 0 {
		t.save(tx)
	}
}

// clearGone ends the drifts that the device no longer has. Of those that were pending, it returns the owners and the nodes.
func (t *Tracker) clearGone(tx *alerts.Tx, gone []string) (owners map[assess.OwnerName]bool, nodes map[string]bool) {
	owners, nodes = map[assess.OwnerName]bool{}, map[string]bool{}
	for _, id := range gone {
		entry, _ := tx.Entry(id)
		f, node := entry.Finding, t.nodeOf(entry)
		if d := t.drifts.all[id]; d != nil {
			f, node = d.Finding, d.Path.Exact()
		}
		t.drifts.remove(id)
		if _, isAbsorbed := t.absorbed[id]; isAbsorbed {
			continue
		}
		if awaitsApply(f) {
			owners[assess.OwnerOf(f)], nodes[node] = true, true
		}
		tx.Clear(id)
	}
	return owners, nodes
}

// awaitsApply reports whether a finding is pending because the device is behind the intent, and not the state behind the device.
func awaitsApply(f *pb.Finding) bool {
	return f.GetCause() == pb.CausePending && f.GetHint() != outdatedState
}

// markPartlyApplied changes the cause of what is still pending in the resources that the device has begun to follow.
func (t *Tracker) markPartlyApplied(now time.Time, applying map[assess.OwnerName]bool) {
	for _, d := range t.drifts.all {
		if awaitsApply(d.Finding) && applying[assess.OwnerOf(d.Finding)] {
			d.Finding.Cause, d.Since, d.pollRequested = pb.CauseApply, now, time.Time{}
			t.grade(d)
			t.drifts.setUnconfirmed(d)
		}
	}
}

// track records that a drift is there. If the record has it already, it is brought up to date. Otherwise it awaits confirmation.
func (t *Tracker) track(tx *alerts.Tx, d *Drift) {
	f, id := d.Finding, d.Finding.Id
	known := t.drifts.all[id]
	entry, recorded := tx.Entry(id)
	if d.folded && !recorded {
		t.drifts.remove(id)
		return
	}
	unchanged := known != nil && alerts.SameDrift(known.Finding, f) && known.digest == d.digest
	recorded = entry.Is(f, d.digest)
	if unchanged {
		carryOver(known.Finding, f)
	} else if recorded {
		carryOver(entry.Finding, f)
	}
	t.grade(d)
	d.Since = tx.Now()
	if t.drifts.unconfirmed[id] != nil {
		// The wait goes on, or a value that never rests would never be reported.
		d.Since, d.pollRequested, d.foundAtStart = known.Since, known.pollRequested, known.foundAtStart && unchanged
	}
	switch {
	case d.undecided:
		t.drifts.setConfirmed(d)
	case t.policy.Ignores(f):
		t.drifts.setConfirmed(d)
		tx.Resolve(id, pb.ReasonIgnored)
	case recorded && f.Cause == entry.Finding.Cause:
		t.drifts.setConfirmed(d)
		t.upsert(tx, d)
		delete(t.absorbed, id)
	case unchanged && t.drifts.capped[id] != nil:
		t.drifts.setCapped(d)
	default:
		t.drifts.setUnconfirmed(d)
	}
}

// author returns who is said to have made the latest change on the device.
func (t *Tracker) author() string { return strings.ToValidUTF8(t.reading.Author, "\uFFFD") }

// carryOver copies what could be told only at the moment when a drift appeared.
func carryOver(from, to *pb.Finding) {
	to.Cause, to.ChangedBy = from.Cause, from.ChangedBy
	if from.Hint == outdatedState {
		to.Hint = outdatedState
	}
}

// vanished returns the ids of the recorded and the tracked drifts that a whole comparison with the claims did not find.
func (t *Tracker) vanished(tx *alerts.Tx, found []*Drift) (ids []string) {
	seen := make(map[string]bool, len(found))
	for _, d := range found {
		seen[d.Finding.Id] = true
	}
	for _, entry := range tx.Entries() {
		if id := entry.Finding.Id; !seen[id] && !againstBaseline(entry.Finding) {
			ids, seen[id] = append(ids, id), true
		}
	}
	for id, d := range t.drifts.all {
		if !seen[id] && !againstBaseline(d.Finding) {
			ids = append(ids, id)
		}
	}
	return t.withoutUndecided(tx, ids, found)
}
