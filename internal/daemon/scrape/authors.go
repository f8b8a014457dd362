package scrape

import (
	"context"
	"strings"
	"time"

	"github.com/netdrift/netdrift/collector"
	"github.com/netdrift/netdrift/internal/daemon/drift"
	"github.com/netdrift/netdrift/model"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

const (
	auditTimeout = 5 * time.Second
	// auditSlack allows for a controller's clock that differs from ours.
	auditSlack = 2 * time.Minute
)

// findAuthors fills in who made the drifts that are the device's doing.
func (w *worker) findAuthors(ctx context.Context, drifts []*drift.Drift) {
	var paths []model.Path
	var authors []*string
	since := time.Now()
	for _, d := range drifts {
		if d.Finding.Cause != pb.CauseDevice || d.Finding.ChangedBy != "" {
			continue
		}
		paths, authors = append(paths, d.Path), append(authors, &d.Finding.ChangedBy)
		if d.Since.Before(since) {
			since = d.Since
		}
	}
	w.audit(ctx, since, paths, authors)
}

func (w *worker) findChangeAuthors(ctx context.Context, changes []*drift.Change) {
	var paths []model.Path
	var authors []*string
	for _, c := range changes {
		if c.Change.ChangedBy == "" {
			paths, authors = append(paths, c.Path), append(authors, &c.Change.ChangedBy)
		}
	}
	w.audit(ctx, time.Now(), paths, authors)
}

// audit sets the author of each path that was seen to differ at a time, from the target's audit log if it has one.
func (w *worker) audit(ctx context.Context, seen time.Time, paths []model.Path, authors []*string) {
	auditor, ok := w.source.(collector.Auditor)
	if len(paths) == 0 {
		return
	}
	if !ok {
		// A syslog message can name the user just after a push has shown the change.
		for _, author := range authors {
			*author = strings.ToValidUTF8(w.collector.Latest().Author, "\uFFFD")
		}
		return
	}
	<-w.manager.stepping // Other targets need not wait for the network.
	defer func() { w.manager.stepping <- struct{}{} }()
	ctx, cancel := context.WithTimeout(ctx, auditTimeout)
	defer cancel()
	names, err := auditor.Authors(ctx, seen.Add(-w.target.Interval-auditSlack), paths)
	if err != nil {
		w.log.Debug("the audit log could not be read", "err", err)
		return
	}
	for i, name := range names {
		*authors[i] = strings.ToValidUTF8(name, "\uFFFD")
	}
}
