package collector

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"github.com/netdrift/netdrift/internal/client/trace"
	"github.com/netdrift/netdrift/model"
)

const (
	firstRetry = time.Second
	lastRetry  = time.Minute
	// warnAfter is the backoff at which a failing subscription is worth a warning.
	warnAfter = 8 * time.Second
	// readGap keeps a device that triggers without pause from being read without pause.
	readGap = 200 * time.Millisecond
	// slotTimeout is how long one read may hold a slot of a shared semaphore.
	slotTimeout = 2 * time.Second
)

// Options tune a Collector.
type Options struct {
	// Interval is the time between full reads.
	Interval time.Duration
	// Phase is the part of an interval, from 0 to 1, by which the second read comes early. It spreads a fleet's reads.
	Phase float64
	// Timeout bounds one read. The default is 2 minutes.
	Timeout time.Duration
	// Connecting, if not nil, is a semaphore that collectors share. It bounds the reads that have to connect.
	Connecting chan struct{}
	// Refreshing likewise bounds the reads ahead of schedule, which a change to a whole fleet sets off.
	Refreshing chan struct{}
	Log        *slog.Logger
}

// Reading is what is known of a target.
type Reading struct {
	// Tree is from the latest whole read, with the changes pushed since. It is absent if Err is set.
	Tree model.Node
	// Err says why the target is unknown.
	Err error
	// Started is when the latest full read began. Nothing in Tree is older.
	Started time.Time
	// Author is who is said to have made the latest change, or "". Several are listed with commas between.
	Author string
	// Save is what the device last said about unsaved configuration.
	Save SaveState

	roots *rootTimes // nil unless the source is a RootReader
}

// Collector keeps one target's Reading current.
type Collector struct {
	source  Source
	options Options

	changed  chan struct{}
	refresh  chan struct{}
	rewatch  chan struct{}
	hasStale chan struct{}

	usage         usageCounters
	nextSaveCheck time.Time // Only Run uses it.

	// editing is held by a read or a push, from its start until its tree is stored.
	editing sync.Mutex

	mu       sync.Mutex
	roots    []string
	stale    map[string]bool // the roots to read again
	endWatch context.CancelCauseFunc
	reading  Reading
	authors  []string
	authorAt time.Time
}

// New returns a Collector that reads roots from source once it runs.
func New(source Source, roots []string, options Options) *Collector {
	options.Timeout = cmp.Or(options.Timeout, 2*time.Minute)
	options.Log = cmp.Or(options.Log, slog.New(slog.DiscardHandler))
	return &Collector{
		source: source, options: options, roots: roots,
		changed: make(chan struct{}, 1), refresh: make(chan struct{}, 1), rewatch: make(chan struct{}, 1),
		hasStale: make(chan struct{}, 1), endWatch: func(error) {},
	}
}

// Changed signals that there is a newer Reading. Signals merge, so a slow receiver holds up nothing.
func (c *Collector) Changed() <-chan struct{} { return c.changed }

// Latest returns the newest Reading, which is zero before the first read ends.
func (c *Collector) Latest() Reading {
	c.mu.Lock()
	defer c.mu.Unlock()
	reading := c.reading
	if reading.Author != "" && time.Since(c.authorAt) > authorLife {
		reading.Author = ""
	}
	return reading
}

// Refresh asks for a read that starts after this call.
func (c *Collector) Refresh() { signal(c.refresh) }

// SetRoots changes what is read. Only a Reading that started after this call covers them.
func (c *Collector) SetRoots(roots []string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !slices.Equal(roots, c.roots) {
		c.roots = roots
		signal(c.rewatch)
		c.endWatch(errRootsChanged)
	}
}

// Run reads and watches until ctx ends, then closes the source.
func (c *Collector) Run(ctx context.Context) {
	ctx = trace.With(ctx, &c.usage.trace)
	var watcher sync.WaitGroup
	defer func() {
		watcher.Wait()
		if err := c.source.Close(); err != nil {
			c.options.Log.Debug("closing the connection failed", "err", err)
		}
	}()
	// Watching starts after a good read, so that a dead or refusing device is tried by one loop only.
	startWatching := sync.OnceFunc(func() {
		watcher.Go(func() { c.watch(ctx) })
		if reader, ok := c.source.(RootReader); ok {
			watcher.Go(func() { c.readStaleRoots(ctx, reader) })
		}
	})

	var retry backoff
	interval := c.options.Interval
	origin := time.Now().Add(-time.Duration(float64(interval) * c.options.Phase))
	for semaphore := c.options.Connecting; ; {
		var next, gap time.Duration
		connected := c.read(ctx, semaphore)
		if connected {
			retry = backoff{}
			startWatching()
			c.checkSaved(ctx)
			// Full reads keep to their schedule, or whatever has a fleet read at once would leave it in step for good.
			next = interval - time.Since(origin)%interval
			gap = min(next, readGap)
		} else {
			next = min(retry.next(), interval)
			gap = min(next, firstRetry)
		}
		due := time.Now().Add(next)
		if !sleep(ctx, gap, nil) || !sleep(ctx, next-gap, c.refresh) {
			return
		}
		switch {
		case !connected:
			semaphore = c.options.Connecting
		case time.Now().Before(due):
			semaphore = c.options.Refreshing
		default:
			semaphore = nil
		}
	}
}

func (c *Collector) read(ctx context.Context, semaphore chan struct{}) bool {
	if semaphore != nil {
		release, ok := acquire(ctx, semaphore)
		if !ok {
			return false
		}
		defer release()
	}
	c.editing.Lock()
	defer c.editing.Unlock()
	c.mu.Lock()
	select {
	case <-c.refresh:
	default:
	}
	c.stale = nil
	roots, started := c.roots, time.Now()
	c.mu.Unlock()

	readCtx, cancel := context.WithTimeout(ctx, c.options.Timeout)
	tree, err := c.source.Read(readCtx, roots)
	c.usage.countRead(time.Since(started))
	if err != nil && time.Since(started) >= c.options.Timeout {
		err = fmt.Errorf("no whole answer in %s: %w", c.options.Timeout, err)
	}
	cancel()
	if ctx.Err() != nil {
		return false
	}

	c.mu.Lock()
	defer c.mu.Unlock()
	c.reading.Tree, c.reading.Err, c.reading.Started = tree.Sharing(c.reading.Tree), err, started
	c.reading.roots = c.newRootTimes(roots)
	if err != nil {
		c.reading.Tree = model.Node{}
	}
	signal(c.changed)
	return err == nil
}

// acquire waits for a slot of the semaphore. The slot is freed after slotTimeout at the latest,
// so that hanging devices do not hold up the rest.
func acquire(ctx context.Context, semaphore chan struct{}) (release func(), ok bool) {
	select {
	case semaphore <- struct{}{}:
	case <-ctx.Done():
		return nil, false
	}
	free := sync.OnceFunc(func() { <-semaphore })
	timeout := time.AfterFunc(slotTimeout, free)
	return func() {
		timeout.Stop()
		free()
	}, true
}

func (c *Collector) watch(ctx context.Context) {
	for retry, warned := (backoff{}), false; ; {
		started := time.Now()
		rootsChanged, err := c.watchOnce(ctx)
		if time.Since(started) > lastRetry {
			retry, warned = backoff{}, false
		}
		wait := retry.next()
		switch {
		case ctx.Err() != nil:
			return
		case rootsChanged:
			wait = 0
		case errors.Is(err, errors.ErrUnsupported):
			c.options.Log.Info("the target offers no notifications; polling goes on", "err", err)
			wait = time.Hour
		case retry.ceiling >= warnAfter && !warned && c.Latest().Err == nil:
			c.options.Log.Warn("the target can be read but not subscribed to; polling goes on", "err", err)
			warned = true
		default:
			c.options.Log.Debug("the subscription ended", "err", err)
			c.Refresh() // it may have missed a change, or the device may be down
		}
		if !sleep(ctx, wait, c.rewatch) {
			return
		}
	}
}

func (c *Collector) watchOnce(ctx context.Context) (rootsChanged bool, err error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	c.mu.Lock()
	select {
	case <-c.rewatch:
	default:
	}
	roots := c.roots
	c.endWatch = cancel
	c.mu.Unlock()

	err = c.source.Watch(ctx, roots, sink{c})
	return errors.Is(context.Cause(ctx), errRootsChanged), err
}

var errRootsChanged = errors.New("the roots have changed")

type sink struct{ *Collector }

func (s sink) Push(edit func(model.Node) (model.Node, error)) {
	s.editing.Lock()
	defer s.editing.Unlock()
	before := s.reading.Tree
	if !before.Exists() {
		s.Refresh()
		return
	}
	tree, err := edit(before)
	if err != nil {
		s.options.Log.Debug("a pushed change was not usable, so a read follows", "err", err)
		s.Refresh()
	} else if !tree.Same(before) {
		s.mu.Lock()
		s.reading.Tree = tree
		s.mu.Unlock()
		signal(s.changed)
	}
}

// backoff doubles from firstRetry to lastRetry, with jitter so that a fleet does not retry in step.
type backoff struct{ ceiling time.Duration }

func (b *backoff) next() time.Duration {
	b.ceiling = min(max(2*b.ceiling, firstRetry), lastRetry)
	return b.ceiling/2 + rand.N(b.ceiling/2) // jitter needs no secrecy
}

// sleep waits for d or for wake, and reports false if ctx ended first.
func sleep(ctx context.Context, d time.Duration, wake <-chan struct{}) bool {
	timer := time.NewTimer(d)
	defer timer.Stop()
	select {
	case <-timer.C:
	case <-wake:
	case <-ctx.Done():
	}
	return ctx.Err() == nil
}

func signal(c chan<- struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}
