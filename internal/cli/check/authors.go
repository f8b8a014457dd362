package check

import (
	"context"
	"strings"
	"time"

	"github.com/netdrift/netdrift/collector"
	"github.com/netdrift/netdrift/internal/assess"
	"github.com/netdrift/netdrift/model"
)

const (
	// auditSpan is how far back the audit log is searched, since one look cannot tell when a drift began.
	auditSpan    = 30 * 24 * time.Hour
	auditTimeout = 15 * time.Second
)

// addAuthors fills in who made each finding and change, where the target has an audit log.
// A log that cannot be read only leaves the authors out.
func addAuthors(ctx context.Context, source collector.Source, assessment assess.Assessment) {
	var paths []model.Path
	var fields []*string
	for _, finding := range assessment.Findings {
		paths, fields = append(paths, assessment.Paths[finding.GetId()]), append(fields, &finding.ChangedBy)
	}
	for _, change := range assessment.Changes {
		paths, fields = append(paths, assessment.Paths[change.GetId()]), append(fields, &change.ChangedBy)
	}
	auditor, ok := source.(collector.Auditor)
	if !ok || len(paths) == 0 {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, auditTimeout)
	defer cancel()
	authors, _ := auditor.Authors(ctx, time.Now().Add(-auditSpan), paths)
	for i, author := range authors {
		*fields[i] = strings.ToValidUTF8(author, "\uFFFD")
	}
}
