package intentcache

import (
	"cmp"
	"maps"
	"time"

	"github.com/netdrift/netdrift/intent/backend"
	"github.com/netdrift/netdrift/internal/assess"
)

// SourceTimeout is how long a source that does not answer may hold up a target's first read, and its findings.
const SourceTimeout = 30 * time.Second

// Status says how far a target can rely on its Snapshot.
type Status struct {
	// Own is the health of the documents that declare anything on the target, and of the intents that have never been read.
	Own Health
	// All is the health of every intent, since any could come to name the target.
	All Health
	// Missing lists the target's documents that have dropped out of their glob. Pass it to ReportMissing.
	Missing []assess.DocumentName
}

// Health sums up some documents.
type Health struct {
	// Unreadable names an intent among them that cannot be read, or is nil.
	Unreadable *assess.UnreadableIntent
	// PolledAt is a time after which each of them was polled, with its lock.
	PolledAt time.Time
	Locks
}

// Locks sums up the locks of some documents.
type Locks struct {
	// Worst is the state of the most weight.
	Worst backend.LockState
	// AnyUnknown is set if any document hides its lock.
	AnyUnknown bool
}

func (l *Locks) add(lock backend.LockState) {
	l.Worst = max(l.Worst, lock)
	l.AnyUnknown = l.AnyUnknown || lock == backend.LockUnknown
}

// Snapshot returns what the intents now declare on a target. Where a document has not been read after since,
// the target's current part of it stays in force.
func (c *Cache) Snapshot(target string, current Snapshot, since time.Time) (Snapshot, Status) {
	c.mu.Lock()
	defer c.mu.Unlock()
	now := time.Now()
	snapshot := Snapshot{Documents: map[assess.DocumentName]PackedIntent{}, fromCache: true}
	status := Status{Own: Health{PolledAt: now}}
	for name, initial := range c.documentsOf(target, current) {
		part, declares := current.Documents[name]
		p := c.pollers[name.Intent]
		if p == nil {
			if declares && c.listener.KnownElsewhere(name.Intent) {
				snapshot.Documents[name] = part
			}
			continue
		}
		d := p.state.documents[name.Document]
		switch {
		case d != nil && d.version != nil && d.readAt.After(since):
			initial = initial || part.Initial || !current.fromCache
			part, declares = d.byTarget[target]
			part.Initial = initial
			if !declares {
				continue
			}
		case d == nil && p.state.polledAt.After(since) && p.state.listErr == nil:
			if p.state.renamed[name.Document] || !p.source.Matches(name.Document) {
				continue // It has another name now, or the config no longer asks for it.
			}
			if !p.state.missing[name.Document] {
				status.Missing = append(status.Missing, name)
			}
		}
		if declares {
			snapshot.Documents[name] = part
		}
		status.Own.add(p, d)
	}

	all := c.overallCondition()
	neverRead := all.neverRead(now)
	status.Own.Unreadable = cmp.Or(status.Own.Unreadable, neverRead)
	status.All = Health{Unreadable: cmp.Or(status.Own.Unreadable, all.failing), PolledAt: c.sweeps.completed, Locks: all.Locks}
	if len(c.pollers) == 0 {
		status.All.PolledAt = now
	}
	return snapshot, status
}

// documentsOf returns the documents that declare anything on a target, or did in its current snapshot, as byTarget has them.
func (c *Cache) documentsOf(target string, current Snapshot) map[assess.DocumentName]bool {
	names := make(map[assess.DocumentName]bool, len(current.Documents))
	for name := range current.Documents {
		names[name] = false
	}
	maps.Copy(names, c.byTarget[target])
	return names
}

// add takes in one document of a poller's. A nil document is one that the source has not listed.
func (h *Health) add(p *poller, d *document) {
	s := p.state
	polledAt, readable := s.polledAt, false
	if d != nil {
		polledAt, readable = d.lockReadAt, d.err == nil && s.listErr == nil
		h.Locks.add(d.lock)
	}
	if polledAt.Before(h.PolledAt) {
		h.PolledAt = polledAt
	}
	if s.isPolled() && !readable {
		h.Unreadable = firstByName(h.Unreadable, p, cmp.Or(s.failingSince, s.polledAt))
	}
}

// firstByName chooses among unreadable intents, so that a target's error does not change from one step to the next.
func firstByName(chosen *assess.UnreadableIntent, p *poller, since time.Time) *assess.UnreadableIntent {
	if chosen != nil && chosen.Name <= p.settings.Name {
		return chosen
	}
	return &assess.UnreadableIntent{Name: p.settings.Name, Since: since}
}

// overall sums up the conditions of all intents, so that no target has to go through them.
type overall struct {
	Locks
	locked []*poller
	// These name an intent whose latest poll failed, such an intent that has never been read, and an intent that has not answered yet.
	failing, failingFromStart, unanswered *assess.UnreadableIntent
	// loadingUntil is when the last intent that has not answered stops being waited for.
	loadingUntil time.Time
}

func (c *Cache) overallCondition() *overall {
	if c.overall != nil {
		return c.overall
	}
	all := &overall{}
	for _, p := range c.pollers {
		condition := p.state.condition()
		all.Worst, all.AnyUnknown = max(all.Worst, condition.Worst), all.AnyUnknown || condition.AnyUnknown
		if condition.Worst >= backend.LockOther {
			all.locked = append(all.locked, p)
		}
		if !condition.polled {
			all.unanswered = firstByName(all.unanswered, p, p.started)
			if deadline := p.started.Add(SourceTimeout); deadline.After(all.loadingUntil) {
				all.loadingUntil = deadline
			}
		}
		if p.state.isFailing() {
			all.failing = firstByName(all.failing, p, condition.failingSince)
		}
		if p.state.isFailing() && !condition.loaded {
			all.failingFromStart = firstByName(all.failingFromStart, p, condition.failingSince)
		}
	}
	if deadline := c.progressAt.Add(SourceTimeout); all.unanswered != nil && deadline.After(all.loadingUntil) {
		all.loadingUntil = deadline
	}
	c.overall = all
	return all
}

// neverRead returns an intent that has failed or timed out before it was ever read, or nil. It may name any target.
func (o *overall) neverRead(now time.Time) *assess.UnreadableIntent {
	if o.failingFromStart == nil && now.After(o.loadingUntil) {
		return o.unanswered
	}
	return o.failingFromStart
}

// noteProgress keeps a large fleet's intents from counting as unanswered while they are still being parsed.
func (c *Cache) noteProgress() {
	c.mu.Lock()
	defer c.mu.Unlock()
	// Once the wait is over it does not begin again, or an intent that does not answer would look readable for a while.
	if now := time.Now(); now.Sub(c.progressAt) >= time.Second && now.Before(c.overallCondition().loadingUntil) {
		c.progressAt, c.overall = now, nil
	}
}

// Loading reports whether an intent's first answer is still worth waiting for.
func (c *Cache) Loading() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return time.Now().Before(c.overallCondition().loadingUntil)
}
