package daemon

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/netdrift/netdrift/alerts"
	"github.com/netdrift/netdrift/compare"
	"github.com/netdrift/netdrift/internal/assess"
	"github.com/netdrift/netdrift/internal/config"
	"github.com/netdrift/netdrift/model"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// outdatedState is the hint of a finding that only mirrors an absorbed one which has been repaired.
const outdatedState = "the device was repaired after the state had taken in its drift; refresh the state"

// followDevice judges a new tree against the intent that is held, so whatever changes is the device's doing.
func (w *watcher) followDevice() {
	before, tree := w.tree, w.reading.Tree
	w.tree, w.judgedAt = tree, w.reading.Started
	switch {
	case !w.hasJudged():
		w.withdrawals = w.notes.withdrawals(w.target.Platform.Schema())
		w.judgeAnew()
	case tree.Same(before):
	case w.target.Platform.Environment(tree) != w.environment || len(w.lingering(w.withdrawals)) < len(w.withdrawals):
		w.judgeAnew()
	default:
		e := w.expected()
		delta := compare.Since(e.Claims, before, tree, e.Options())
		if len(delta.Gone) == 0 && len(delta.Found) == 0 && len(w.absorbed) == 0 {
			return
		}
		gone := make([]string, len(delta.Gone))
		for i, f := range delta.Gone {
			gone[i] = assess.ID(w.target.Name, f)
		}
		found := w.describe(delta.Found)
		w.ledger.Edit(func(page *alerts.Page) { w.takeDeviceChange(page, gone, found, nil) })
	}
}

// judgeAnew declares the held intent again and compares it all: at the start, and when what it rests on has changed.
func (w *watcher) judgeAnew() {
	first := !w.hasJudged()
	expectation := w.expect(w.held)
	w.use(expectation, w.withdrawals)
	found := w.describe(compare.All(expectation.Claims, w.tree, expectation.Options()))
	strict := fmt.Sprint(w.settings.Strict)
	w.ledger.Edit(func(page *alerts.Page) {
		var gone []string
		for _, id := range w.vanished(page, found) {
			entry, _ := page.Entry(id)
			if entry.Finding.GetKind() == string(model.Unmanaged) && strict != w.notes.Strict {
				page.Resolve(id, pb.ReasonIgnored)
			}
			gone = append(gone, id)
		}
		w.noteAbsorbed(page)
		w.takeDeviceChange(page, gone, found, func(f *pb.Finding) string {
			switch {
			case !first:
				return ""
			case w.notes.Unsure, w.notes.Release != w.release, f.Kind == string(model.Unmanaged) && strict != w.notes.Strict:
				// It may have been there before, and not been seen.
				return cmp.Or(w.notes.Causes[f.Id], pb.CauseInitial)
			}
			return w.notes.Causes[f.Id]
		})
		w.notes.Strict, w.notes.Release = strict, w.release
		w.remember(page)
		w.report(page)
	})
}

// takeDeviceChange applies what went and what holds. recalled may know a cause from before a restart.
func (w *watcher) takeDeviceChange(page *alerts.Page, gone []string, found []*drift, recalled func(*pb.Finding) string) {
	cleaned := w.endAbsorbed(page)
	following, arrived := map[assess.OwnerName]bool{}, map[string]bool{}
	for _, id := range gone {
		entry, _ := page.Entry(id)
		f, node := entry.Finding, entry.Node
		if d := w.drifts[id]; d != nil {
			f, node = d.finding, d.path.Exact()
		}
		if _, isAbsorbed := w.absorbed[id]; !isAbsorbed && awaitsApply(f) {
			following[ownerName(f)], arrived[node] = true, true
		}
		w.forget(id)
		if _, isAbsorbed := w.absorbed[id]; !isAbsorbed {
			page.Fix(id)
		}
	}
	for _, d := range found {
		f := d.finding
		f.Cause, f.ChangedBy = pb.CauseDevice, printable(w.reading.Author)
		if recalled != nil {
			f.Cause = cmp.Or(recalled(f), f.Cause)
		}
		for above := d.path.Parent(); len(arrived) > 0 && len(above) > 0; above = above.Parent() {
			if arrived[above.Exact()] {
				f.Cause = pb.CauseApply // the node that was pending has come, without this
			}
		}
		if slices.ContainsFunc(cleaned, d.path.HasPrefix) || f.Cause == pb.CausePending && w.notes.Outdated[f.Id] {
			// The state still has the drift that it took in. Writing that back would undo the repair.
			f.Cause, f.Hint = pb.CausePending, outdatedState
		}
		w.hold(page, d)
	}
	if len(following) > 0 {
		w.markPartlyApplied(following)
	}
	w.fillRoom(page)
	if len(w.notes.Causes) > 0 || len(cleaned) > 0 {
		w.remember(page)
	}
}

// awaitsApply reports whether a finding is pending because the device is behind the intent, and not the state behind the device.
func awaitsApply(f *pb.Finding) bool {
	return f.GetCause() == pb.CausePending && f.GetHint() != outdatedState
}

// markPartlyApplied changes the cause of what is still pending in resources that the device has begun to follow.
func (w *watcher) markPartlyApplied(following map[assess.OwnerName]bool) {
	for id, d := range w.drifts {
		if awaitsApply(d.finding) && following[ownerName(d.finding)] {
			d.finding.Cause, d.since, d.asked = pb.CauseApply, time.Now(), time.Time{}
			delete(w.capped, id)
			w.waiting[id] = d
		}
	}
}

// hold records that a drift is there. One that the ledger already has is brought up to date, and any other waits.
func (w *watcher) hold(page *alerts.Page, d *drift) {
	f, id := d.finding, d.finding.Id
	known := w.drifts[id]
	entry, listed := page.Entry(id)
	same := known != nil && alerts.SameDrift(known.finding, f)
	listed = listed && alerts.SameDrift(entry.Finding, f)
	if same {
		carryOver(known.finding, f)
	} else if listed {
		carryOver(entry.Finding, f)
	}
	wasWaiting, wasCapped := w.waiting[id] != nil, w.capped[id] != nil
	if d.since = time.Now(); wasWaiting {
		d.since, d.asked = known.since, known.asked // or a value that never rests would never be reported
	}
	w.forget(id)
	w.drifts[id] = d
	switch {
	case w.config.Ignores(f, w.target.Labels):
		page.Resolve(id, pb.ReasonIgnored)
	case listed && f.Cause == entry.Finding.Cause:
		page.Raise(f, d.path.Exact())
		delete(w.absorbed, id)
	case wasCapped && same:
		w.capped[id] = d
	default:
		w.waiting[id] = d
	}
}

// carryOver copies what only the moment at which a drift appeared could tell.
func carryOver(from, to *pb.Finding) {
	if to.Cause, to.ChangedBy = from.Cause, from.ChangedBy; from.Hint == outdatedState {
		to.Hint = outdatedState
	}
}

func (w *watcher) forget(id string) {
	delete(w.drifts, id)
	delete(w.waiting, id)
	delete(w.capped, id)
}

// vanished returns the ids, in the ledger or only here, that a whole comparison did not find.
func (w *watcher) vanished(page *alerts.Page, found []*drift) (ids []string) {
	seen := make(map[string]bool, len(found))
	for _, d := range found {
		seen[d.finding.Id] = true
	}
	for _, entry := range page.Entries() {
		if id := entry.Finding.Id; !seen[id] {
			ids, seen[id] = append(ids, id), true
		}
	}
	for id := range w.drifts {
		if !seen[id] {
			ids = append(ids, id)
		}
	}
	return ids
}

func (w *watcher) describe(findings []model.Finding) []*drift {
	drifts := make([]*drift, 0, len(findings))
	for _, f := range findings {
		if finding := w.expected().Describe(f, w.tree); finding != nil {
			drifts = append(drifts, &drift{finding: finding, path: f.Path})
		}
	}
	return drifts
}

// remember stores the notes, which must agree with the findings of the same edit.
func (w *watcher) remember(page *alerts.Page) {
	if w.hasJudged() {
		w.notes.setWithdrawals(w.withdrawals)
		w.notes.Causes, w.notes.Outdated, w.notes.Unsure = map[string]string{}, map[string]bool{}, false
		for id, d := range w.drifts {
			if _, listed := page.Entry(id); !listed && d.finding.Cause != pb.CauseDevice {
				w.notes.Causes[id] = d.finding.Cause
				if d.finding.Hint == outdatedState {
					w.notes.Outdated[id] = true
				}
			}
		}
		if len(w.notes.Causes) > maxCauses {
			w.notes.Causes, w.notes.Outdated, w.notes.Unsure = nil, nil, true
		}
	}
	page.Remember(notesName, mustJSON(w.notes))
}

// reconfigure takes on a reloaded config, in which this target's own settings are the same.
func (w *watcher) reconfigure(c *config.Config) {
	old := w.config
	if w.config = c; old == c || !w.hasJudged() {
		return
	}
	if !reflect.DeepEqual(old.Ignore, c.Ignore) {
		w.judgeAnew()
	}
	w.ledger.Edit(w.fillRoom)
}

func ownerName(f *pb.Finding) assess.OwnerName {
	return assess.OwnerName{DocumentName: assess.DocumentName{Intent: f.Intent, Document: f.Document}, Address: f.Resource}
}

func printable(text string) string { return strings.ToValidUTF8(text, "\uFFFD") }
