package scrape

import (
	"time"

	"golang.org/x/time/rate"

	"github.com/netdrift/netdrift/internal/daemon/drift"
	"github.com/netdrift/netdrift/internal/daemon/history"
	"github.com/netdrift/netdrift/model"
)

// A burst of changes gives the history a version each. A target that never rests gets one at each versionEvery.
const (
	versionBurst = 10
	versionEvery = 30 * time.Second
	// versionRenewal is how often an unchanged configuration is offered, so that the history can keep it from expiring.
	versionRenewal = 24 * time.Hour
)

// versions passes a target's configuration to the history when it has changed.
type versions struct {
	series  *history.Series
	limiter *rate.Limiter
	added   model.Node
	addedAt time.Time
}

func newVersions(series *history.Series) versions {
	return versions{series: series, limiter: rate.NewLimiter(rate.Every(versionEvery), versionBurst)}
}

// add returns when to call again, if the latest tree has to wait.
func (v *versions) add(now time.Time, tracker *drift.Tracker) drift.Next {
	tree := tracker.Tree()
	if !tree.Exists() || v.added.Exists() && tree.Same(v.added) && now.Sub(v.addedAt) < versionRenewal {
		return drift.Next{}
	}
	if !v.limiter.AllowN(now, 1) {
		return drift.Next{At: now.Add(versionEvery)}
	}
	v.series.Add(tracker.MaskedTree(), now)
	v.added, v.addedAt = tree, now
	return drift.Next{}
}
