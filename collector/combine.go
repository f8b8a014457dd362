package collector

import (
	"context"
	"errors"

	"github.com/netdrift/netdrift/model"
)

// Combine returns a Source that reads through one protocol and watches through another.
// A watcher that is a SyncChecker also vouches for the reads.
func Combine(reader, watcher Source) Source { return &combined{reader: reader, watcher: watcher} }

type combined struct {
	reader, watcher Source
	lag             LagTracker
}

func (c *combined) Read(ctx context.Context, roots []string) (model.Node, error) {
	read := func() (model.Node, error) { return c.reader.Read(ctx, roots) }
	if checker, ok := c.watcher.(SyncChecker); ok {
		return c.lag.Read(ctx, checker, read)
	}
	return read()
}

func (c *combined) Watch(ctx context.Context, roots []string, sink Sink) error {
	return c.watcher.Watch(ctx, roots, sink)
}

func (c *combined) Unsaved(ctx context.Context) (bool, error) {
	if checker, ok := c.reader.(SaveChecker); ok {
		return checker.Unsaved(ctx)
	}
	return false, errors.ErrUnsupported
}

func (c *combined) Close() error { return errors.Join(c.reader.Close(), c.watcher.Close()) }
