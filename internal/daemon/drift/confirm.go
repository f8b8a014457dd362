package drift

import (
	"time"

	"github.com/netdrift/netdrift/alerts"
	"github.com/netdrift/netdrift/intent/backend"
	"github.com/netdrift/netdrift/internal/assess"
	"github.com/netdrift/netdrift/internal/daemon/intentcache"
	"github.com/netdrift/netdrift/model"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// Next is what a Tracker needs before it can go on. A zero time asks for nothing.
type Next struct {
	// ReadAfter asks for a read of the device that begins after that time. ReadPaths says for which nodes, or is nil for all.
	ReadAfter time.Time
	ReadPaths []model.Path
	// PollAfter asks the same of the target's own documents, and PollAllAfter of every intent.
	PollAfter, PollAllAfter time.Time
	// At is when to call again.
	At time.Time
}

func (n *Next) callAt(at time.Time) {
	if n.At.IsZero() || at.Before(n.At) {
		n.At = at
	}
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}

// HasUnconfirmed reports whether Confirm has anything to do.
func (t *Tracker) HasUnconfirmed() bool { return len(t.drifts.unconfirmed) > 0 }

// Confirm returns the drifts that have lasted, that a later read still shows, and that no new state or running apply explains.
// Pass them to Open. Do not call it while a new intent waits for ApplyIntent.
func (t *Tracker) Confirm(now time.Time) (due []*Drift, next Next) {
	if t.reading.Err != nil {
		return nil, Next{}
	}
	t.heldBack = false
	_, baselineIsBehind := t.baseline.Due(t.tree)
	for _, d := range t.drifts.unconfirmed {
		dueAt := t.dueAt(d)
		if now.Before(dueAt) {
			next.callAt(dueAt)
			continue
		}
		awaitsRead := t.policy.Confirm > 0 && t.reading.StartedAt(d.Path).Before(dueAt)
		if awaitsRead {
			next.ReadAfter, next.ReadPaths = later(next.ReadAfter, dueAt), append(next.ReadPaths, d.Path)
		}
		if baselineIsBehind && againstBaseline(d.Finding) {
			continue // CompareBaseline has said when to call again.
		}
		var awaitsIntents bool
		if assess.NeedsEveryIntent(d.Finding) {
			awaitsIntents = t.awaitsEveryIntent(now, d, &next)
		} else {
			awaitsIntents = t.awaitsOwnIntents(now, d, &next)
		}
		if !awaitsRead && !awaitsIntents {
			due = append(due, d)
		}
	}
	return due, next
}

// dueAt returns when a drift has lasted long enough to open.
func (t *Tracker) dueAt(d *Drift) time.Time {
	return d.Since.Add(max(t.policy.Confirm, t.Target.Hold(d.Finding)))
}

// awaitsOwnIntents reports whether a drift must wait for a poll of the target's documents, or for an apply to end.
// A source that does not answer is waited for only so long, since its last good version is in force.
func (t *Tracker) awaitsOwnIntents(now time.Time, d *Drift, next *Next) bool {
	own := t.intents.Own
	if !own.PolledAt.Before(t.dueAt(d)) {
		d.pollRequested = time.Time{}
	} else if d.pollRequested.IsZero() {
		d.pollRequested = now
		next.PollAfter = now
	}
	timeout := intentcache.SourceTimeout
	if own.Unreadable != nil {
		timeout = intentcache.LockInterval
	}
	if !now.Before(d.pollRequested.Add(timeout)) && !t.awaitsUnlock(now, d, own.Locks) {
		return false
	}
	// The request is repeated even if it has been made, because a reload drops it.
	next.PollAfter = later(next.PollAfter, now.Add(-intentcache.LockInterval))
	next.callAt(now.Add(intentcache.LockInterval))
	return true
}

// awaitsEveryIntent is awaitsOwnIntents for a drift that any intent could explain by declaring it.
// It waits for as long as an intent cannot be read.
func (t *Tracker) awaitsEveryIntent(now time.Time, d *Drift, next *Next) bool {
	all, dueAt := t.intents.All, t.dueAt(d)
	if all.Unreadable != nil {
		t.heldBack = true
		return true
	}
	if !all.PolledAt.Before(dueAt) && !t.awaitsUnlock(now, d, all.Locks) {
		return false
	}
	next.PollAllAfter = later(next.PollAllAfter, dueAt)
	next.callAt(now.Add(intentcache.LockInterval))
	return true
}

func (t *Tracker) awaitsUnlock(now time.Time, d *Drift, locks intentcache.Locks) bool {
	return locks.Worst == backend.LockApply && now.Before(d.Since.Add(t.policy.Settle))
}

// Open opens the drifts that Confirm has returned, after the caller has filled in their authors.
func (t *Tracker) Open(now time.Time, due []*Drift) {
	t.Record.Update(now, func(tx *alerts.Tx) {
		var reported []*Drift
		for _, d := range due {
			f := d.Finding
			delete(t.absorbed, f.Id)
			f.IntentSerial = t.applied.Documents[assess.OwnerOf(f).DocumentName].Serial
			switch _, recorded := tx.Entry(f.Id); {
			case t.policy.Ignores(f):
				t.drifts.setConfirmed(d)
				tx.Resolve(f.Id, pb.ReasonIgnored)
			case !recorded && t.predatesUpgrade(d):
				t.drifts.setConfirmed(d)
				tx.Suppress(f, t.storedNode(d), d.digest, alerts.Acceptance{Reason: acceptedAtUpgrade})
			default:
				reported = append(reported, d)
			}
		}
		t.openWithinLimit(tx, reported)
		if len(t.checkpoint.Causes) > 0 {
			t.save(tx)
		}
	})
}
