// Package scrape schedules the daemon's work: one worker for each target, and one announcer for each intent.
package scrape

import (
	"context"
	"log/slog"
	"maps"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/netdrift/netdrift/alerts"
	"github.com/netdrift/netdrift/internal/config"
	"github.com/netdrift/netdrift/internal/daemon/cluster"
	"github.com/netdrift/netdrift/internal/daemon/history"
	"github.com/netdrift/netdrift/internal/daemon/intentcache"
	"github.com/netdrift/netdrift/internal/daemon/wait"
	"github.com/netdrift/netdrift/internal/registry"
)

const (
	maxConnecting = 32
	// maxRefreshing bounds the memory of the answers that are on their way.
	maxRefreshing = 256
	// stepsPerCore leaves room for small targets beside a few fabrics, whose steps take seconds.
	stepsPerCore = 4
	// restPerTask is the time between two notifications of all tasks, for each task, so that they cost the same in any fleet.
	restPerTask = 50 * time.Microsecond
)

// Options hold what a Manager works with.
type Options struct {
	Alerts  *alerts.Manager
	Configs *history.Configs
	// Member is nil for a daemon that runs alone.
	Member *cluster.Member
	// IntentDir is where parsed intents are kept for a restart. It may be empty.
	IntentDir string
	// Release is netdrift's version.
	Release string
	Log     *slog.Logger
}

// Manager owns the running tasks and the view of the cluster. It runs one task for each target and
// intent that belongs to this instance, and retires the records of those that have left the config.
type Manager struct {
	Options
	intents *intentcache.Cache
	applied atomic.Pointer[applied]

	reassign, notifyAll chan struct{}
	// These semaphores bound the reads that connect, and the reads out of turn, across all targets.
	connecting, refreshing chan struct{}
	// stepping bounds the workers that compare at once.
	stepping chan struct{}
	// hashing lets one target at a time check its salted hashes, so that they never take more than one core.
	hashing chan struct{}

	heartbeat  atomic.Int64 // When the loop last turned, in Unix seconds.
	collectors runningCollectors

	mu    sync.Mutex
	tasks map[alerts.Key]*task
}

// applied is the config in force, with the platforms that its targets use.
type applied struct {
	*config.Config
	platforms *registry.Platforms
}

// NewManager returns a Manager with an empty cache of intents. Apply must be called before its tasks can run.
func NewManager(options Options) *Manager {
	m := &Manager{
		Options: options, tasks: map[alerts.Key]*task{},
		reassign: make(chan struct{}, 1), notifyAll: make(chan struct{}, 1),
		connecting: make(chan struct{}, maxConnecting), refreshing: make(chan struct{}, maxRefreshing),
		stepping: make(chan struct{}, stepsPerCore*runtime.GOMAXPROCS(0)), hashing: make(chan struct{}, 1),
	}
	m.intents = intentcache.New(m, intentcache.Options{Dir: options.IntentDir, Release: options.Release})
	m.heartbeat.Store(time.Now().Unix())
	return m
}

// Intents returns the cache from which the workers take their intents.
func (m *Manager) Intents() *intentcache.Cache { return m.intents }

// Apply makes the tasks follow a config, which must not be changed afterwards.
func (m *Manager) Apply(c *config.Config, platforms *registry.Platforms) {
	m.applied.Store(&applied{c, platforms})
	if m.Member != nil {
		var keys []string
		for _, key := range slices.Sorted(maps.Keys(configured(c))) {
			keys = append(keys, string(key))
		}
		m.Member.Offer(keys)
	}
	m.Reassign()
}

// Reassign has the tasks brought in line with the config and the cluster.
func (m *Manager) Reassign() { wait.Signal(m.reassign) }

// Heartbeat returns when the Manager's loop last turned.
func (m *Manager) Heartbeat() time.Time { return time.Unix(m.heartbeat.Load(), 0) }

// Run calls prepare until that succeeds, and then runs the tasks until ctx ends.
func (m *Manager) Run(ctx context.Context, prepare func(context.Context) error) {
	for prepare(ctx) != nil {
		m.heartbeat.Store(time.Now().Unix())
		if !wait.Sleep(ctx, retryAfter) {
			return
		}
	}
	var running sync.WaitGroup
	defer running.Wait()
	running.Go(func() { m.relayNotifyAll(ctx) })
	ticker := time.NewTicker(time.Second)
	defer ticker.Stop()
	var stored []alerts.Key
	for listed := false; ctx.Err() == nil; {
		if !listed {
			m.assign(ctx, &running, stored) // The targets need not wait for the listing.
			if keys, err := m.Alerts.Stored(ctx); err == nil {
				stored, listed = keys, true
				m.assign(ctx, &running, stored)
			}
		}
		m.heartbeat.Store(time.Now().Unix())
		select {
		case <-m.reassign:
			listed = false
		case <-ticker.C:
		case <-ctx.Done():
		}
	}
}

// assign stops the tasks that are no longer wanted as they are, and starts the rest. A successor waits for its predecessor.
func (m *Manager) assign(ctx context.Context, running *sync.WaitGroup, stored []alerts.Key) {
	wanted := m.wanted(stored)
	m.mu.Lock()
	defer m.mu.Unlock()
	for key, t := range m.tasks {
		spec, isWanted := wanted[key]
		switch {
		case isWanted && t.stop != nil && spec.equal(t.taskSpec):
			delete(wanted, key)
			wait.Signal(t.notified)
		case t.stop != nil:
			t.stop()
			t.stop = nil
		case !isWanted && wait.IsClosed(t.ended):
			delete(m.tasks, key)
		}
	}
	for key, spec := range wanted {
		ctx, stop := context.WithCancel(ctx)
		predecessor, t := m.tasks[key], newTask(m, key, spec, stop)
		m.tasks[key] = t
		running.Go(func() {
			defer close(t.ended)
			if predecessor != nil {
				<-predecessor.ended
			}
			t.run(ctx)
		})
	}
}

func configured(c *config.Config) map[alerts.Key]taskSpec {
	specs := make(map[alerts.Key]taskSpec, len(c.Targets)+len(c.Intents))
	for i := range c.Targets {
		specs[alerts.TargetKey(c.Targets[i].Name)] = taskSpec{target: &c.Targets[i]}
	}
	for _, name := range c.AwaitedTargets() {
		specs[alerts.TargetKey(name)] = taskSpec{awaited: true}
	}
	for _, in := range c.Intents {
		specs[alerts.IntentKey(in.Name)] = taskSpec{intent: in.Name}
	}
	return specs
}

func (m *Manager) wanted(stored []alerts.Key) map[alerts.Key]taskSpec {
	specs := configured(m.applied.Load().Config)
	for _, key := range stored {
		if _, ok := specs[key]; !ok {
			specs[key] = taskSpec{}
		}
	}
	if m.Member == nil {
		return specs
	}
	view := m.Member.View()
	for key, spec := range specs {
		// While a new config rolls out, a record is retired only once no instance knows it.
		agreed := view.Known(string(key))
		if spec.retires() {
			agreed = view.Gone(string(key))
		}
		if !agreed || !view.Owns(string(key)) {
			delete(specs, key)
		}
	}
	return specs
}

// runningTask returns the worker or announcer of that key on this instance, or nil.
func (m *Manager) runningTask(key alerts.Key) *task {
	m.mu.Lock()
	defer m.mu.Unlock()
	if t := m.tasks[key]; t != nil && t.stop != nil && !t.retires() && !t.awaited {
		return t
	}
	return nil
}

// KnownElsewhere implements intentcache.Listener.
func (m *Manager) KnownElsewhere(intent string) bool {
	return m.Member != nil && !m.Member.View().Gone(string(alerts.IntentKey(intent)))
}

// NotifyTarget implements intentcache.Listener.
func (m *Manager) NotifyTarget(name string) { m.notify(alerts.TargetKey(name)) }

// NotifyIntent implements intentcache.Listener.
func (m *Manager) NotifyIntent(name string) { m.notify(alerts.IntentKey(name)) }

// NotifyAll implements intentcache.Listener.
func (m *Manager) NotifyAll() { wait.Signal(m.notifyAll) }

func (m *Manager) notify(key alerts.Key) {
	if t := m.runningTask(key); t != nil {
		wait.Signal(t.notified)
	}
}

// relayNotifyAll merges the calls of NotifyAll, of which there is one for each intent at the start.
func (m *Manager) relayNotifyAll(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-m.notifyAll:
		}
		m.mu.Lock()
		rest := time.Duration(len(m.tasks)) * restPerTask
		for _, t := range m.tasks {
			wait.Signal(t.notified)
		}
		m.mu.Unlock()
		wait.Sleep(ctx, rest)
	}
}
