package drift

import (
	"cmp"
	"slices"
	"time"

	"github.com/netdrift/netdrift/alerts"
	"github.com/netdrift/netdrift/compare"
	"github.com/netdrift/netdrift/internal/assess"
	"github.com/netdrift/netdrift/internal/daemon/baseline"
	"github.com/netdrift/netdrift/internal/daemon/drift/checkpoint"
	"github.com/netdrift/netdrift/model"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// Change is a difference from the baseline that is no finding.
type Change struct {
	Change *pb.Change
	Path   model.Path
}

// restoreBaseline takes up the stored baseline. Under another setting of strict or baseline, that starts anew.
func (t *Tracker) restoreBaseline(tx *alerts.Tx, encoded []byte) {
	if !t.Target.NoBaseline && t.Strict == t.checkpoint.Strict {
		t.baseline = baseline.Restore(encoded)
		t.start.wasOpen = map[string]bool{}
		for _, entry := range tx.Entries() {
			t.start.wasOpen[entry.Finding.Id] = true
		}
		return
	}
	checkpoint.DropBaseline(tx)
	for _, entry := range tx.Entries() {
		if t.Target.NoBaseline && againstBaseline(entry.Finding) {
			tx.Resolve(entry.Finding.Id, pb.ReasonIgnored)
		}
	}
}

// CompareBaseline accounts for what the intents do not explain. It returns the changes, whose authors the caller
// may fill in before it calls Commit. With hurry, it does not wait for a flood of changes to settle.
// Do not call it while a new intent waits for ApplyIntent, since that may explain more.
func (t *Tracker) CompareBaseline(now time.Time, hurry bool) (changes []*Change, next Next) {
	t.forgetStart(now)
	from, due := t.baseline.Due(t.tree)
	switch {
	case t.Target.NoBaseline || !t.compared || !due:
		return nil, Next{}
	case len(t.secrets.missing) > 0:
		return nil, Next{} // Nothing tells which values to mask until their intent has been read.
	case !t.baseline.Exists() && t.Target.Strict != nil && t.intents.All.Unreadable != nil:
		return nil, Next{} // What strict leaves out of the first baseline depends on every intent.
	case now.Before(from) && !hurry:
		return nil, Next{At: from}
	}
	if t.baseline.HasApplies() && !t.hasPending() {
		t.baseline.ForgetApplies(now)
	}
	e := t.expectation()
	result := t.baseline.Compare(now, e, t.tree, func(f model.Finding) bool { return t.mayBeApply(now, f) })
	if result.First && t.start.upgraded && t.Strict == t.checkpoint.Strict {
		t.acceptNewlyStrict(&result)
	}
	for _, change := range result.Changes {
		if change.Reason == compare.ByHand && t.start.wasOpen[assess.ID(t.Target.Name, change.Finding)] {
			continue // The stored baseline lags at a finding, whose resource may not be compared now.
		}
		described := e.DescribeChange(change, t.tree)
		described.ChangedBy = t.author()
		if !t.policy.IgnoresChange(described) {
			t.changes = append(t.changes, &Change{described, change.Path})
		}
	}
	if result.Encoded != nil {
		t.unsavedBaseline = result.Encoded
	}
	t.takeBaselineFindings(now, result)
	return t.changes, Next{}
}

// Commit emits the changes, and stores the baseline that has moved past them, in one write.
func (t *Tracker) Commit(now time.Time) {
	if t.unsavedBaseline == nil && len(t.changes) == 0 {
		return
	}
	t.Record.Update(now, func(tx *alerts.Tx) {
		for _, c := range t.changes {
			tx.Emit(&pb.Event{Type: c.Change.EventType(), Change: c.Change})
		}
		if t.unsavedBaseline != nil {
			t.saveBaseline(tx, t.unsavedBaseline)
		}
	})
	t.changes, t.unsavedBaseline = nil, nil
}

func (t *Tracker) saveBaseline(tx *alerts.Tx, encoded []byte) {
	t.checkpoint.SetBaseline(tx, encoded, t.Strict)
	t.save(tx)
}

func (t *Tracker) hasPending() bool {
	for _, d := range t.drifts.all {
		if awaitsApply(d.Finding) {
			return true
		}
	}
	return false
}

// mayBeApply reports whether a difference from the baseline is recent enough to be an apply's, and not known to be by hand.
func (t *Tracker) mayBeApply(now time.Time, f model.Finding) bool {
	id := assess.ID(t.Target.Name, f)
	d := t.drifts.all[id]
	if d == nil {
		return !t.wasByHand(&pb.Finding{ChangedBy: t.author()}, false) && !t.start.wasOpen[id]
	}
	return d.Finding.Cause == pb.CauseDevice && !d.foundAtStart && now.Sub(d.Since) <= t.policy.Settle &&
		!t.wasByHand(d.Finding, t.drifts.unconfirmed[id] == nil)
}

// acceptNewlyStrict takes into the first baseline what strict finds now, and did not under the first release.
func (t *Tracker) acceptNewlyStrict(result *baseline.Result) {
	isNew := func(f model.Finding) bool { return f.Origin == model.FromBaseline }
	t.baseline.Accept(t.expectation(), isNew)
	result.Findings, result.Encoded = slices.DeleteFunc(result.Findings, isNew), t.baseline.Encode(t.expectation())
}

// takeBaselineFindings makes the drifts against the baseline those of a comparison.
func (t *Tracker) takeBaselineFindings(now time.Time, result baseline.Result) {
	atStart := !result.Compared.Exists()
	open := make(map[string]model.Finding, len(result.Findings))
	var moved []model.Finding
	for _, f := range result.Findings {
		id := assess.ID(t.Target.Name, f)
		open[id] = f
		parent := f.Path.Parent()
		if result.ClaimsMoved || t.drifts.all[id] == nil || !result.Compared.At(parent).Same(t.tree.At(parent)) {
			moved = append(moved, f)
		}
	}
	hadAny := len(t.baselineFindings) > 0
	t.baselineFindings = open
	if !atStart && !hadAny && len(moved) == 0 {
		return
	}
	found := t.describe(moved)
	t.Record.Update(now, func(tx *alerts.Tx) {
		if result.Lost != nil {
			tx.Emit(&pb.Event{Type: pb.TypeTargetRebaselined, Message: result.Lost.Error() + "; the configuration as it is now is the new baseline"})
		}
		t.endBaselineFindings(tx, result)
		for _, d := range found {
			f := d.Finding
			f.Cause, f.ChangedBy, d.foundAtStart = pb.CauseDevice, t.author(), atStart
			if result.First || atStart && t.start.causesLost {
				f.Cause = pb.CauseInitial
			}
			f.Cause = cmp.Or(t.start.causes[f.Id], f.Cause)
			t.track(tx, d)
		}
		t.openCapped(tx)
	})
	t.start.causes, t.start.wasOpen = nil, nil
}

// endBaselineFindings ends the drifts against the baseline that the latest comparison did not find.
func (t *Tracker) endBaselineFindings(tx *alerts.Tx, result baseline.Result) {
	isOver := func(f *pb.Finding) bool {
		_, holds := t.baselineFindings[f.Id]
		return againstBaseline(f) && !holds
	}
	for _, entry := range tx.Entries() {
		f := entry.Finding
		if d := t.drifts.all[f.Id]; !isOver(f) || d != nil && !againstBaseline(d.Finding) {
			continue // In the second case an intent now declares the node otherwise, which will update the finding.
		}
		path, err := t.Target.Platform.Schema().ParseExact(t.nodeOf(entry))
		wentBack := err != nil || digestAt(result.Before, path) == digestAt(t.tree, path)
		switch {
		case result.First:
			tx.Resolve(f.Id, pb.ReasonIgnored)
		case wentBack:
			tx.Clear(f.Id)
		case !result.ClaimsMoved && !slices.ContainsFunc(result.Changes, isByApply):
			tx.Resolve(f.Id, pb.ReasonDeviceChanged)
		case tx.Now().Sub(entry.MovedAt) <= t.policy.Settle && !t.wasByHand(f, true):
			tx.Resolve(f.Id, pb.ReasonAssumedApply)
		default:
			tx.Resolve(f.Id, pb.ReasonIntentChanged)
		}
	}
	for id, d := range t.drifts.all {
		if isOver(d.Finding) {
			t.drifts.remove(id)
		}
	}
}

func isByApply(change compare.Change) bool { return change.Reason == compare.ByApply }
