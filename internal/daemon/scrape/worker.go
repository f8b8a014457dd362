package scrape

import (
	"context"
	"fmt"
	"hash/fnv"
	"log/slog"
	"math"
	"reflect"
	"sync"
	"time"

	"github.com/netdrift/netdrift/alerts"
	"github.com/netdrift/netdrift/collector"
	"github.com/netdrift/netdrift/internal/config"
	"github.com/netdrift/netdrift/internal/daemon/drift"
	"github.com/netdrift/netdrift/internal/daemon/intentcache"
	"github.com/netdrift/netdrift/internal/platform"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// batchTime is how long pushed changes gather after a step, so that a flood is compared in batches.
const batchTime = 10 * time.Millisecond

// worker watches one target. Its goroutine owns the timer, the staged snapshot and the requests in flight,
// and it alone calls the tracker.
type worker struct {
	*task
	config    *config.Config
	record    *alerts.Record
	tracker   *drift.Tracker
	source    collector.Source
	collector *collector.Collector
	intents   *intentcache.Cache
	versions  versions
	log       *slog.Logger
	// since is a time before which the cache may have read older documents than the record holds.
	since time.Time

	// staged is a new intent, which waits for a read that starts after stagedAt. An apply changes the device before the state.
	staged   *intentcache.Snapshot
	stagedAt time.Time

	// checkedHashes brings the checks that run in the background. It is nil while none do.
	checkedHashes chan map[platform.Hash]bool
	background    sync.WaitGroup

	timer                        *time.Timer
	wakeAt                       time.Time // When the timer fires.
	readRequested, pollRequested time.Time
	verifications                []*call
}

// watch runs the target's worker until ctx ends or the record is lost.
func (t *task) watch(ctx context.Context, record *alerts.Record, since time.Time) error {
	m := t.manager
	c := m.applied.Load()
	target, err := c.platforms.Assessed(*t.target)
	if err != nil {
		return err
	}
	source, err := c.platforms.Source(*t.target)
	if err != nil {
		return err
	}
	w := &worker{task: t, config: c.Config, record: record, source: source, intents: m.intents, since: since, log: m.Log.With("target", target.Name)}
	w.versions = newVersions(m.Configs.Series(target.Name, target.Platform))
	w.tracker = drift.New(time.Now(), drift.Options{
		Target: target, Record: record, Instance: c.Cluster.Instance, Release: m.Release, Strict: fmt.Sprint(t.target.Strict),
	}, w.policy())
	if !since.IsZero() {
		w.intents.RequestPoll(target.Name, w.tracker.Applied())
	}
	if !w.awaitIntents(ctx) {
		_ = source.Close() // It has never connected.
		return nil
	}

	w.collector = collector.New(source, w.tracker.Roots(intentcache.Snapshot{}), collector.Options{
		Interval: t.target.Interval, Timeout: t.target.Timeout, Phase: phase(target.Name), Log: w.log,
		Connecting: m.connecting, Refreshing: m.refreshing,
	})
	defer m.collectors.add(target.Name, w.collector)()
	w.reconfigure()
	w.stageIntent()
	ctx, stop := context.WithCancel(ctx)
	defer w.background.Wait()
	defer stop()
	w.background.Go(func() { w.collector.Run(ctx) })
	w.loop(ctx)
	return nil
}

// awaitIntents holds off the first read until the intents have answered, since they say what to read.
func (w *worker) awaitIntents(ctx context.Context) bool {
	for w.intents.Loading() {
		select {
		case <-w.notified:
		case <-time.After(time.Second):
		case <-ctx.Done():
			return false
		}
	}
	return true
}

func (w *worker) loop(ctx context.Context) {
	w.timer = time.NewTimer(time.Hour)
	defer w.timer.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-w.record.Lost():
			return
		case <-w.collector.Changed():
		case <-w.timer.C:
			w.wakeAt = time.Time{}
		case <-w.notified:
			w.reconfigure()
			w.stageIntent()
		case c := <-w.requests:
			w.serve(c)
		}
		started := time.Now()
		waiting := w.stepInTurn(ctx)
		if !waiting {
			time.Sleep(batchTime - time.Since(started))
		}
	}
}

// stepInTurn waits for a slot, so that a change to a whole fleet does not starve the store of CPU.
// A step needs a deep stack, which a goroutine of its own gives back at once.
func (w *worker) stepInTurn(ctx context.Context) (waiting bool) {
	select {
	case w.manager.stepping <- struct{}{}:
		defer func() { <-w.manager.stepping }()
	case <-ctx.Done():
		return true
	}
	var step sync.WaitGroup
	step.Go(func() {
		waiting = w.step(ctx)
		w.tracker.Pack()
	})
	step.Wait()
	return waiting
}

// step gives the tracker the latest reading and intent, and reports whether anything waits for an answer.
func (w *worker) step(ctx context.Context) (waiting bool) {
	reading := w.collector.Latest()
	w.tracker.ObserveDevice(time.Now(), reading)
	if w.staged != nil && reading.Tree.Exists() && reading.Started.After(w.stagedAt) {
		w.tracker.ApplyIntent(time.Now(), *w.staged)
		w.staged = nil
		w.collector.SetRoots(w.tracker.Roots(intentcache.Snapshot{}))
	}
	w.checkHashes(ctx)
	if w.staged == nil {
		w.compareBaseline(ctx, len(w.verifications) > 0)
		w.request(w.versions.add(time.Now(), w.tracker))
	}
	if w.tracker.HasUnconfirmed() || len(w.verifications) > 0 {
		w.stageIntent()
		waiting = w.staged != nil || w.confirm(ctx)
	}
	w.tracker.Report(time.Now())
	if w.staged == nil || reading.Err != nil {
		w.answerVerifications()
	}
	return waiting || len(w.verifications) > 0
}

// compareBaseline reports the changes, and leaves the findings to be confirmed.
func (w *worker) compareBaseline(ctx context.Context, hurry bool) {
	changes, next := w.tracker.CompareBaseline(time.Now(), hurry)
	w.request(next)
	w.findChangeAuthors(ctx, changes)
	w.tracker.Commit(time.Now())
}

// confirm opens the drifts that are due, and reports whether others wait for an answer.
func (w *worker) confirm(ctx context.Context) (waiting bool) {
	due, next := w.tracker.Confirm(time.Now())
	w.request(next)
	if len(due) > 0 {
		w.findAuthors(ctx, due)
		w.tracker.Open(time.Now(), due)
	}
	return !next.At.IsZero() || !next.ReadAfter.IsZero()
}

// request asks for what the tracker needs, unless that has been asked for since the time that it names.
func (w *worker) request(next drift.Next) {
	if w.readRequested.Before(next.ReadAfter) {
		// A read of some paths does nothing for a drift elsewhere that has become due meanwhile.
		w.readRequested = next.ReadAfter
		if !w.collector.RefreshPaths(next.ReadPaths) {
			w.readRequested = time.Now()
			w.collector.Refresh()
		}
	}
	if w.pollRequested.Before(next.PollAfter) {
		w.pollRequested = time.Now()
		w.intents.RequestPoll(w.target.Name, w.tracker.Applied())
	}
	if !next.PollAllAfter.IsZero() {
		w.intents.PollAll(w.target.Name, next.PollAllAfter)
	}
	if !next.At.IsZero() && (w.wakeAt.IsZero() || next.At.Before(w.wakeAt)) {
		w.wakeAt = next.At
		w.timer.Reset(time.Until(next.At))
	}
}

// stageIntent asks the cache whether the intent has moved, and if so has the device read.
func (w *worker) stageIntent() {
	current := w.tracker.Applied()
	if w.staged != nil {
		current = *w.staged
	}
	offered, status := w.intents.Snapshot(w.target.Name, current, w.since)
	if len(status.Missing) > 0 {
		w.intents.ReportMissing(status.Missing)
	}
	switch differs := w.tracker.ObserveIntents(offered, status); {
	case !differs:
		w.staged = nil
	case w.staged != nil && offered.Same(*w.staged):
		w.staged = &offered
	default:
		w.collector.SetRoots(w.tracker.Roots(offered))
		w.staged, w.stagedAt = &offered, time.Now()
		w.collector.Refresh()
	}
}

// reconfigure takes on a reloaded config. The target's own settings are the same in it, or another worker would have started.
func (w *worker) reconfigure() {
	old := w.config
	w.config = w.manager.applied.Load().Config
	if w.config != old {
		sameRules := reflect.DeepEqual(old.Ignore, w.config.Ignore) && reflect.DeepEqual(old.Severity, w.config.Severity)
		w.tracker.Reconfigure(time.Now(), w.policy(), !sameRules)
	}
}

func (w *worker) policy() drift.Policy {
	c, labels := w.config, w.target.Labels
	return drift.Policy{
		Confirm: c.Confirm, Settle: c.Settle, ResolveAbsorbed: c.Absorbed == "resolve",
		MaxFindings: c.MaxFindings, TerraformUsers: w.target.TerraformUsers,
		Ignores:       func(f *pb.Finding) bool { return c.Ignores(f, labels) },
		IgnoresChange: func(change *pb.Change) bool { return c.IgnoresChange(change, labels) },
		Grade:         func(f *pb.Finding) { c.Grade(f, labels) },
	}
}

// phase gives each target a fixed place within its interval, from 0 to 1.
func phase(name string) float64 {
	hash := fnv.New32a()
	hash.Write([]byte(name))
	// The multiplication spreads names that differ only at their end.
	return float64(hash.Sum32()*2654435761) / math.MaxUint32
}
