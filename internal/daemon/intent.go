package daemon

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/netdrift/netdrift/alerts"
	"github.com/netdrift/netdrift/compare"
	"github.com/netdrift/netdrift/internal/assess"
	"github.com/netdrift/netdrift/model"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// followIntent judges the tree, which has just been judged against the held intent, against the next one.
// So whatever changes is the intent's doing.
func (w *watcher) followIntent() {
	old, read := w.expected(), w.roots(w.held)
	r := newRevision(old, w.expect(*w.next), w.tree, w.held.known)
	w.held, w.next = *w.next, nil
	w.use(r.now, r.withdrawals(w.withdrawals))
	found := w.describe(compare.All(r.now.Claims, w.tree, r.now.Options()))
	nodes := make(map[string]bool, len(found))
	for _, d := range found {
		nodes[d.path.Exact()] = true
	}

	w.ledger.Edit(func(page *alerts.Page) {
		justMoved := map[assess.OwnerName]bool{}
		for _, id := range w.vanished(page, found) {
			if d := w.waiting[id]; d != nil && w.isHiddenLeftover(d, r) && !nodes[d.path.Exact()] {
				page.Raise(d.finding, d.path.Exact())
			}
			entry, listed := page.Entry(id)
			if d := w.drifts[id]; d != nil && d.finding.Cause == pb.CauseDevice && (w.waiting[id] != nil || time.Since(entry.MovedAt) <= w.config.Settle) {
				justMoved[ownerName(d.finding)] = true
			}
			if d := w.drifts[id]; d != nil && r.isReleased(ownerName(d.finding)) {
				w.notes.Released = append(w.notes.Released[max(0, len(w.notes.Released)+1-maxCauses):], id)
			}
			if listed {
				w.outgrow(page, entry, r, nodes[entry.Node])
			}
			w.forget(id)
		}
		r.assignCauses(found, justMoved)
		w.recogniseReleased(found)
		for _, d := range found {
			// What a resource leaves behind may only be on its way to another state.
			if w.drifts[d.finding.Id] == nil && r.leftBehind(d.path) {
				page.Excuse(d.finding, d.path.Exact())
			}
			w.hold(page, d)
		}
		w.announceReleased(page, r.released)
		w.noteAbsorbed(page)
		w.fillRoom(page)
		w.notes.setEdition(page, w.held)
		w.notes.Roots = w.rememberedAmong(read)
		w.remember(page)
		w.report(page)
	})
	w.collector.SetRoots(w.roots(w.held))
}

// recogniseReleased keeps the drift that a resource brings along from another state from passing for a partial apply.
func (w *watcher) recogniseReleased(found []*drift) {
	for _, d := range found {
		if at := slices.Index(w.notes.Released, d.finding.Id); at >= 0 {
			d.finding.Cause, w.notes.Released = pb.CauseInitial, slices.Delete(w.notes.Released, at, at+1)
		}
	}
}

// isHiddenLeftover reports whether one apply left a drift, and the next has copied it into the same resource
// before it could open. It then opens only to be absorbed.
func (w *watcher) isHiddenLeftover(d *drift, r *revision) bool {
	name, claim := ownerName(d.finding), r.now.Claims.Root().At(d.path)
	return d.finding.Cause == pb.CauseApply && w.config.Absorbed != "resolve" && !w.config.Ignores(d.finding, w.target.Labels) &&
		claim != nil && claim.Demand().Positive() && claim.Owner() == r.successor(name) && r.tookIn(name, d.path)
}

// rememberedAmong returns the roots that hold withdrawals or absorbed findings. Unread, those would look repaired.
func (w *watcher) rememberedAmong(roots []string) []string {
	var paths []model.Path
	for _, withdrawal := range w.withdrawals {
		paths = append(paths, withdrawal.Path)
	}
	for _, a := range w.absorbed {
		paths = append(paths, a.path)
	}
	return slices.DeleteFunc(w.target.Platform.Roots(nil, paths), func(root string) bool { return !slices.Contains(roots, root) })
}

func (w *watcher) announceReleased(page *alerts.Page, released map[*model.Owner]*pb.Released) {
	byAddress := func(a, b *model.Owner) int { return cmp.Compare(a.Address, b.Address) }
	for _, owner := range slices.SortedFunc(maps.Keys(released), byAddress) {
		message := owner.Address + " has left its state, and is gone from the device"
		if released[owner].OnDevice {
			message = owner.Address + " has left its state, and is still on the device"
		}
		w.announce(page, &pb.Event{Type: pb.TypeIntentReleased, Intent: owner.Intent, Released: released[owner], Message: message})
	}
}

// outgrow ends a finding that the new intent no longer gives, or keeps it as absorbed.
// It is replaced if its node now has a finding under another id.
func (w *watcher) outgrow(page *alerts.Page, entry alerts.Entry, r *revision, replaced bool) {
	f := entry.Finding
	path, err := w.target.Platform.Schema().ParseExact(entry.Node)
	disputed := func(c model.Conflict) bool { return path.HasPrefix(c.Path) }
	switch {
	case r.isReleased(ownerName(f)):
		page.Resolve(f.Id, pb.ReasonReleased)
	case f.Status == pb.StatusAbsorbed:
	case slices.ContainsFunc(r.now.Claims.Conflicts(), disputed):
		page.Resolve(f.Id, pb.ReasonConflict)
	case f.Hint == outdatedState, err != nil, replaced, !r.tookIn(ownerName(f), path):
		page.Resolve(f.Id, pb.ReasonIntentChanged)
	case w.waiting[f.Id] != nil && !alerts.SameDrift(w.waiting[f.Id].finding, f):
		// The device has only just moved there, to where the state now is.
		page.Resolve(f.Id, pb.ReasonAssumedApply)
	default:
		page.Outgrow(f.Id, digestAt(w.tree, path))
	}
}
