package scrape

import (
	"time"

	"golang.org/x/time/rate"

	"github.com/netdrift/netdrift/internal/daemon/drift"
	"github.com/netdrift/netdrift/internal/daemon/history"
	"github.com/netdrift/netdrift/model"
)

// A burst of changes gives the history a version at each versionGap. A target that never rests gets one at each versionEvery.
const (
	// versionGap passes over the steps of one paste or apply, each of which would cost a whole encoding.
	versionGap   = 2 * time.Second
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
	// latest is the tree that waits, and latestAt when it was first seen, from which time on the history gives it.
	latest   model.Node
	latestAt time.Time
}

func newVersions(series *history.Series) versions {
	return versions{series: series, limiter: rate.NewLimiter(rate.Every(versionEvery), versionBurst)}
}

// add returns when to call again, if the latest tree has to wait.
func (v *versions) add(now time.Time, tracker *drift.Tracker) drift.Next {
	tree := tracker.Tree()
	if !tree.Exists() || v.added.Exists() && tree.Same(v.added) && now.Sub(v.addedAt) < versionRenewal {
		v.latest = model.Node{}
		return drift.Next{}
	}
	if !v.latest.Exists() || !tree.Same(v.latest) {
		v.latest, v.latestAt = tree, now
	}
	if next := v.addedAt.Add(versionGap); now.Before(next) {
		return drift.Next{At: next}
	}
	storable, ok := tracker.Storable()
	if !ok {
		return drift.Next{}
	}
	if !v.limiter.AllowN(now, 1) {
		return drift.Next{At: now.Add(versionEvery)}
	}
	v.series.Add(storable, v.latestAt)
	v.added, v.addedAt, v.latest = tree, now, model.Node{}
	return drift.Next{}
}
