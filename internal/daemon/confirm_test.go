package daemon

import (
	"testing"
	"time"

	"github.com/netdrift/netdrift/internal/assess"
	"github.com/netdrift/netdrift/internal/config"
)

// A drift can wait long for a slow device or under a lock, and a reload then forgets all looks.
func TestAnOldDriftStillWaitsForALook(t *testing.T) {
	f := &feed{asked: make(chan struct{}, 1), wanted: map[string]bool{}, waiting: map[string]bool{}}
	w := &watcher{
		config:  &config.Config{Settle: time.Hour},
		library: &library{feeds: map[string]*feed{"core": f}},
		held:    edition{shares: map[assess.DocumentName]share{{Intent: "core", Document: "core.tfstate"}: {}}},
		waiting: map[string]*drift{"id": {since: time.Now().Add(-2 * sourcePatience)}},
	}
	if next := w.confirm(t.Context()); next.IsZero() || len(w.waiting) == 0 || !f.wanted["core.tfstate"] {
		t.Errorf("it did not wait for the lock to be looked at: next at %v, asked for %v", next, f.wanted)
	}
}
