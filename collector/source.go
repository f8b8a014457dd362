// Package collector keeps a target's tree current. One loop reads, listens and retries;
// each subpackage is a Source for one protocol.
package collector

import (
	"context"
	"slices"
	"time"

	"github.com/netdrift/netdrift/model"
)

// Source is one way to reach one device. Making it does no I/O, and nothing it does writes to the device.
// Read and Watch run at the same time, but each only once at a time.
type Source interface {
	// Read returns all that lies under the roots, connecting if need be. It returns a tree only if the answer is
	// complete: what the tree lacks, the device lacks. An error names the cause, and no secret.
	Read(ctx context.Context, roots []string) (model.Node, error)

	// Watch tells sink of changes until ctx ends or the connection fails, and is then called again, with backoff.
	// It returns errors.ErrUnsupported if the device offers no way to watch, or refuses them all.
	Watch(ctx context.Context, roots []string, sink Sink) error

	// Close ends the connections, once Read and Watch have returned.
	Close() error
}

// Completeness is what a platform knows about the whole configuration of its devices.
type Completeness interface {
	// RequiredRoots returns the roots that every read asks for, because CheckComplete looks at them.
	RequiredRoots() []string
	// CheckComplete fails for a tree that cannot be a device's whole configuration.
	CheckComplete(tree model.Node) error
}

// OptionalRoots returns those of roots that are not among the required ones.
func OptionalRoots(platform Completeness, roots []string) []string {
	required := platform.RequiredRoots()
	return slices.DeleteFunc(slices.Clone(roots), func(root string) bool { return slices.Contains(required, root) })
}

// Sink takes what a Source hears.
type Sink interface {
	// Trigger asks for a read. The author of the change may be empty.
	Trigger(author string)

	// Push edits the latest tree. If edit fails, or there is no tree yet, a read follows instead.
	// It waits for a read in flight, whose answer could undo it, and calls edit before it returns.
	Push(edit func(tree model.Node) (model.Node, error))
}

// Auditor is a Source that can look up who changed things.
type Auditor interface {
	// Authors returns, for each path, the user who last changed it since that time, or "".
	Authors(ctx context.Context, since time.Time, paths []model.Path) ([]string, error)
}
