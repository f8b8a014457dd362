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

// findAuthors fills in who made the drifts that are the device's doing, where the target has an audit log.
func (w *worker) findAuthors(ctx context.Context, drifts []*drift.Drift) {
	auditor, ok := w.source.(collector.Auditor)
	if !ok {
		return
	}
	var asked []*drift.Drift
	var paths []model.Path
	since := time.Now()
	for _, d := range drifts {
		if d.Finding.Cause != pb.CauseDevice || d.Finding.ChangedBy != "" {
			continue
		}
		asked, paths = append(asked, d), append(paths, d.Path)
		if d.Since.Before(since) {
			since = d.Since
		}
	}
	if len(asked) == 0 {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, auditTimeout)
	defer cancel()
	authors, err := auditor.Authors(ctx, since.Add(-w.target.Interval-auditSlack), paths)
	if err != nil {
		w.log.Debug("the audit log could not be read", "err", err)
		return
	}
	for i, author := range authors {
		asked[i].Finding.ChangedBy = strings.ToValidUTF8(author, "\uFFFD")
	}
}
