package daemon

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/netdrift/netdrift/alerts"
	"github.com/netdrift/netdrift/collector"
	"github.com/netdrift/netdrift/intent/backend"
	"github.com/netdrift/netdrift/model"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

const (
	// lockEvery is how often a held lock is looked at, and how long a source that is already failing is waited for.
	lockEvery = 2 * time.Second
	// auditTime bounds the look-up of authors, and auditSlack allows for the controller's clock.
	auditTime  = 5 * time.Second
	auditSlack = 2 * time.Minute
)

// confirm opens the drifts that have lasted, that a later read still shows, and that no new state or running apply explains.
// It returns when it should be called again, or zero.
func (w *watcher) confirm(ctx context.Context) (next time.Time) {
	if w.reading.Err != nil || w.next != nil {
		return time.Time{} // a read is on its way
	}
	now := time.Now()
	again := func(at time.Time) {
		if next.IsZero() || at.Before(next) {
			next = at
		}
	}
	patience := sourcePatience
	if w.outlook.unreadable != "" {
		patience = lockEvery
	}
	var ripe []*drift
	for _, d := range w.waiting {
		due := d.since.Add(w.config.Confirm)
		if now.Before(due) {
			again(due)
			continue
		}
		unread := w.config.Confirm > 0 && w.reading.Started.Before(due)
		if unread {
			w.askRead(due)
		}
		if !w.outlook.lookedAt.Before(due) {
			d.asked = time.Time{}
		} else if d.asked.IsZero() {
			d.asked = now
			w.askLook(now)
		}
		unlooked := now.Before(d.asked.Add(patience))
		locked := w.outlook.lock == backend.LockApply && now.Before(d.since.Add(w.config.Settle))
		switch {
		case unlooked, locked:
			w.askLook(now.Add(-lockEvery)) // also when it has been asked for, since a reload drops that
			again(now.Add(lockEvery))
		case !unread:
			ripe = append(ripe, d)
		}
	}
	if len(ripe) > 0 {
		w.open(ctx, ripe)
	}
	return next
}

// askRead and askLook ask for one that starts after a time, unless they already have.
func (w *watcher) askRead(after time.Time) {
	if w.askedRead.Before(after) {
		w.askedRead = time.Now()
		w.collector.Refresh()
	}
}

func (w *watcher) askLook(after time.Time) {
	if w.askedLook.Before(after) {
		w.askedLook = time.Now()
		w.library.ask(w.target.Name, w.held)
	}
}

func (w *watcher) open(ctx context.Context, drifts []*drift) {
	slices.SortFunc(drifts, byPath)
	w.findAuthors(ctx, drifts)
	w.ledger.Edit(func(page *alerts.Page) {
		for _, d := range drifts {
			id := d.finding.Id
			delete(w.waiting, id)
			delete(w.absorbed, id)
			d.finding.IntentSerial = w.held.shares[ownerName(d.finding).DocumentName].serial
			switch {
			case w.config.Ignores(d.finding, w.target.Labels):
				page.Resolve(id, pb.ReasonIgnored)
			case !page.Raise(d.finding, d.path.Exact()):
				w.capped[id] = d
			}
		}
		if len(w.notes.Causes) > 0 {
			w.remember(page)
		}
	})
}

// fillRoom opens capped findings as others make room.
func (w *watcher) fillRoom(page *alerts.Page) {
	for id, d := range w.capped {
		if !page.Raise(d.finding, d.path.Exact()) {
			return
		}
		delete(w.capped, id)
	}
}

func (w *watcher) findAuthors(ctx context.Context, drifts []*drift) {
	auditor, ok := w.source.(collector.Auditor)
	if !ok {
		return
	}
	var asked []*drift
	var paths []model.Path
	since := time.Now()
	for _, d := range drifts {
		if d.finding.Cause == pb.CauseDevice && d.finding.ChangedBy == "" {
			asked, paths = append(asked, d), append(paths, d.path)
			since = slices.MinFunc([]time.Time{since, d.since}, time.Time.Compare)
		}
	}
	if len(asked) == 0 {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, auditTime)
	defer cancel()
	authors, err := auditor.Authors(ctx, since.Add(-w.settings.Interval-auditSlack), paths)
	if err != nil {
		w.log.Debug("the audit log could not be read", "err", err)
		return
	}
	for i, author := range authors {
		asked[i].finding.ChangedBy = printable(author)
	}
}

func (w *watcher) summarizeFlood() string {
	counts := map[string]int{}
	for _, d := range w.capped {
		counts[d.finding.Kind]++
	}
	var parts []string
	for _, kind := range slices.Sorted(maps.Keys(counts)) {
		parts = append(parts, fmt.Sprint(counts[kind], " ", kind))
	}
	return fmt.Sprintf("%d findings past max_findings are only counted: %s", len(w.capped), strings.Join(parts, ", "))
}

func byPath(a, b *drift) int {
	return cmp.Or(cmp.Compare(a.finding.Path, b.finding.Path), cmp.Compare(a.finding.Id, b.finding.Id))
}
