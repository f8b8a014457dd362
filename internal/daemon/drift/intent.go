package drift

import (
	"slices"
	"time"

	"github.com/netdrift/netdrift/alerts"
	"github.com/netdrift/netdrift/compare"
	"github.com/netdrift/netdrift/internal/assess"
	"github.com/netdrift/netdrift/internal/daemon/baseline"
	"github.com/netdrift/netdrift/internal/daemon/drift/intentdiff"
	"github.com/netdrift/netdrift/internal/daemon/intentcache"
	"github.com/netdrift/netdrift/model"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// ApplyIntent compares the tree with the next intent, so whatever changes is the intent's doing.
// The tree must be from a read that began after that intent was known, since an apply changes the device first.
func (t *Tracker) ApplyIntent(now time.Time, next intentcache.Snapshot) {
	rootsRead := t.Roots(intentcache.Snapshot{})
	diff := intentdiff.New(t.expectation(), next.Expect(t.Target, t.tree), next, t.tree)
	t.applied = next
	if t.baseline.Exists() {
		t.baseline.NoteApply(baseline.Apply{
			Touched: compare.TouchedBy(diff.Old.Claims, diff.New.Claims), Released: diff.LeftOnDevice, Until: now.Add(t.policy.Settle),
		})
	}
	t.setExpectation(diff.New, diff.Withdrawals(t.withdrawals))
	found := t.describe(compare.All(diff.New.Claims, t.tree, compare.Options{}))

	t.Record.Update(now, func(tx *alerts.Tx) {
		justMoved := t.endVanished(tx, diff, found)
		for _, d := range found {
			d.Finding.Cause = diff.Cause(d.Finding, d.onlyInCode, justMoved[assess.OwnerOf(d.Finding)])
		}
		t.recogniseReleased(found)
		for _, d := range found {
			// What a resource leaves behind may only be on its way to another state.
			if t.drifts.all[d.Finding.Id] == nil && diff.LeftBehind(d.Path) {
				tx.Suppress(d.Finding, t.storedNode(d), d.digest, alerts.Acceptance{Reason: "a resource that has left its state declared it"})
			}
			t.track(tx, d)
		}
		for _, event := range diff.ReleaseEvents() {
			tx.Emit(event)
		}
		t.loadAbsorbed(tx)
		t.openCapped(tx)
		t.checkpoint.SetApplied(tx, t.applied, diff.New.Masker)
		t.checkpoint.Roots = diff.New.Masker.MaskAll(t.rootsStillNeeded(rootsRead))
		t.save(tx)
		t.report(tx)
	})
}

// endVanished ends the drifts that the new intent does not give.
// It returns the owners at which the device had only just moved, to where the intent now is.
func (t *Tracker) endVanished(tx *alerts.Tx, diff *intentdiff.Diff, found []*Drift) (justMoved map[assess.OwnerName]bool) {
	stillDiffers := make(map[string]bool, len(found))
	for _, d := range found {
		stillDiffers[d.Path.Exact()] = true
	}
	justMoved = map[assess.OwnerName]bool{}
	for _, id := range t.vanished(tx, found) {
		d, unconfirmed := t.drifts.all[id], t.drifts.unconfirmed[id] != nil
		if unconfirmed && !stillDiffers[d.Path.Exact()] {
			t.endUnconfirmed(tx, d, diff)
		}
		entry, recorded := tx.Entry(id)
		if d != nil && d.Finding.Cause == pb.CauseDevice && (unconfirmed || tx.Now().Sub(entry.MovedAt) <= t.policy.Settle) {
			justMoved[assess.OwnerOf(d.Finding)] = true
		}
		if d != nil && diff.IsReleased(assess.OwnerOf(d.Finding)) {
			t.checkpoint.AddReleased(id)
		}
		if recorded {
			t.endRecorded(tx, entry, diff, stillDiffers[t.nodeOf(entry)])
		}
		t.drifts.remove(id)
	}
	return justMoved
}

// endRecorded resolves a finding that the new intent no longer gives, or keeps it as absorbed.
// It is replaced if its node now has a finding under another id.
func (t *Tracker) endRecorded(tx *alerts.Tx, entry alerts.Entry, diff *intentdiff.Diff, replaced bool) {
	f := entry.Finding
	path, err := t.Target.Platform.Schema().ParseExact(t.nodeOf(entry))
	disputes := func(c model.Conflict) bool { return path.HasPrefix(c.Path) }
	latest := t.drifts.unconfirmed[f.Id]
	switch {
	case diff.IsReleased(assess.OwnerOf(f)):
		tx.Resolve(f.Id, pb.ReasonReleased)
	case f.Status == pb.StatusAbsorbed:
	case slices.ContainsFunc(diff.New.Claims.Conflicts(), disputes):
		tx.Resolve(f.Id, pb.ReasonConflict)
	case f.Hint == outdatedState, err != nil, replaced, !diff.AbsorbedByState(assess.OwnerOf(f), path):
		tx.Resolve(f.Id, pb.ReasonIntentChanged)
	case f.Origin == string(model.FromCode) && f.Cause == pb.CausePending:
		tx.Resolve(f.Id, pb.ReasonIntentChanged) // The state never differed, so it has taken nothing in.
	case latest != nil && !alerts.SameDrift(latest.Finding, f):
		// The device has only just moved there, to where the state now is.
		tx.Resolve(f.Id, pb.ReasonAssumedApply)
	case entry.Accepted, tx.Now().Sub(entry.MovedAt) <= t.policy.Settle && !t.wasByHand(f, true):
		tx.Resolve(f.Id, pb.ReasonAssumedApply)
	case t.policy.ResolveAbsorbed:
		tx.Resolve(f.Id, pb.ReasonAbsorbed)
	default:
		tx.Absorb(f.Id, digestAt(t.tree, path))
	}
}

// recogniseReleased keeps the drift that a resource brings along from another state from passing for a partial apply.
func (t *Tracker) recogniseReleased(found []*Drift) {
	for _, d := range found {
		if at := slices.Index(t.checkpoint.Released, d.Finding.Id); at >= 0 {
			d.Finding.Cause = pb.CauseInitial
			t.checkpoint.Released = slices.Delete(t.checkpoint.Released, at, at+1)
		}
	}
}

// endUnconfirmed handles a drift that a new state has hidden before it could open. Mostly that state is from the apply
// which made the drift, and there is nothing to say. If it is known not to be, the drift opens in order to be absorbed.
func (t *Tracker) endUnconfirmed(tx *alerts.Tx, d *Drift, diff *intentdiff.Diff) {
	f, owner := d.Finding, assess.OwnerOf(d.Finding)
	if t.policy.Ignores(f) || diff.IsReleased(owner) || !diff.AbsorbedByState(owner, d.Path) {
		return
	}
	claim := diff.New.Claims.Root().At(d.Path)
	// One apply left it behind, and the next has copied it into the same resource.
	isLeftover := f.Cause == pb.CauseApply && claim != nil && claim.Demand().Positive() && claim.Owner() == diff.Successor(owner)
	switch {
	case !t.policy.ResolveAbsorbed && (isLeftover || f.Cause == pb.CauseDevice && t.wasByHand(f, false)):
		tx.Upsert(t.complete(d, diff.Old), t.storedNode(d), d.digest)
	case d.foundAtStart && f.Cause == pb.CauseDevice:
		tx.Emit(movedWithState(t.complete(d, diff.Old)))
	}
}

// rootsStillNeeded returns the roots that hold withdrawals or absorbed findings. If they were not read, those would look repaired.
func (t *Tracker) rootsStillNeeded(read []string) []string {
	var paths []model.Path
	for _, withdrawal := range t.withdrawals {
		paths = append(paths, withdrawal.Path)
	}
	for _, a := range t.absorbed {
		paths = append(paths, a.path)
	}
	return slices.DeleteFunc(t.Target.Platform.Roots(nil, paths), func(root string) bool { return !slices.Contains(read, root) })
}
