package collector

import (
	"context"

	"github.com/netdrift/netdrift/model"
)

// RootReader is a Source that can read some roots again, and take the others from its last read.
type RootReader interface {
	// ReadRoots is Read, but needs to ask the device only for the stale roots.
	ReadRoots(ctx context.Context, roots, stale []string) (model.Node, error)
	// RootFinder returns a function that gives those of the roots which hold a path. Both are safe for concurrent use.
	RootFinder(roots []string) func(model.Path) []string
}
