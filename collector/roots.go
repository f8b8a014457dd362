package collector

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/netdrift/netdrift/model"
)

// rootGap is the least time between two reads of single roots. The requests that come meanwhile merge.
const rootGap = time.Second

// RootReader is a Source that can read some roots again, and take the others from its last read.
type RootReader interface {
	// ReadRoots is Read, but needs to ask the device only for the stale roots.
	ReadRoots(ctx context.Context, roots, stale []string) (model.Node, error)
	// RootFinder returns a function that gives those of the roots which hold a path. Both are safe for concurrent use.
	RootFinder(roots []string) func(model.Path) []string
}

// TriggerRoots asks a sink for a read of these roots. With none, or where the sink cannot do that, it asks for a full read.
func TriggerRoots(to Sink, roots []string) {
	if own, ok := to.(sink); ok {
		own.refreshRoots(roots)
	} else {
		to.Trigger("")
	}
}

// rootTimes holds when single roots were last read. It is not changed once a Reading has it.
type rootTimes struct {
	rootsOf func(model.Path) []string
	started map[string]time.Time
}

// StartedAt returns when the latest read of a path began. That is Started, unless its root was read alone since.
func (r Reading) StartedAt(path model.Path) time.Time {
	if r.roots == nil {
		return r.Started
	}
	var oldest time.Time
	for i, root := range r.roots.rootsOf(path) {
		if at := r.roots.started[root]; i == 0 || at.Before(oldest) {
			oldest = at
		}
	}
	if oldest.After(r.Started) {
		return oldest
	}
	return r.Started
}

// RefreshPaths asks for a read of the roots of these paths that starts after this call.
// It does nothing, and reports false, if there are no paths or the source reads only in full.
func (c *Collector) RefreshPaths(paths []model.Path) bool {
	times := c.Latest().roots
	if times == nil || len(paths) == 0 {
		return false
	}
	for _, path := range paths {
		c.refreshRoots(times.rootsOf(path))
	}
	return true
}

func (c *Collector) refreshRoots(roots []string) {
	if len(roots) == 0 {
		c.Refresh()
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.stale == nil {
		c.stale = map[string]bool{}
	}
	for _, root := range roots {
		c.stale[root] = true
	}
	signal(c.hasStale)
}

// newRootTimes returns the times that go with a full read, or nil if the source reads only in full.
func (c *Collector) newRootTimes(roots []string) *rootTimes {
	if reader, ok := c.source.(RootReader); ok {
		return &rootTimes{rootsOf: reader.RootFinder(roots)}
	}
	return nil
}

// readStaleRoots serves the requests for single roots until ctx ends.
func (c *Collector) readStaleRoots(ctx context.Context, reader RootReader) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-c.hasStale:
		}
		started := time.Now()
		if err := c.readRoots(ctx, reader); err != nil && ctx.Err() == nil {
			c.options.Log.Debug("reading single roots failed, so a full read follows", "err", err)
			c.Refresh()
		}
		// A slow controller gets at least as long a rest as the read took.
		took := time.Since(started)
		if !sleep(ctx, max(rootGap-took, took), nil) {
			return
		}
	}
}

func (c *Collector) readRoots(ctx context.Context, reader RootReader) error {
	c.editing.Lock()
	defer c.editing.Unlock()
	c.mu.Lock()
	roots, stale, before, started := c.roots, slices.Sorted(maps.Keys(c.stale)), c.reading, time.Now()
	c.stale = nil
	c.mu.Unlock()
	if len(stale) == 0 || !before.Tree.Exists() {
		return nil // a full read has taken the requests, or is being retried
	}

	ctx, cancel := context.WithTimeout(ctx, c.options.Timeout)
	defer cancel()
	tree, err := reader.ReadRoots(ctx, roots, stale)
	c.usage.countRead(time.Since(started))
	if err != nil {
		return err
	}
	times := &rootTimes{rootsOf: before.roots.rootsOf, started: map[string]time.Time{}}
	maps.Copy(times.started, before.roots.started)
	for _, root := range stale {
		times.started[root] = started
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.reading.Tree, c.reading.roots = tree, times
	signal(c.changed)
	return nil
}
