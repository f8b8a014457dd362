package intentcache

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/netdrift/netdrift/intent/backend"
	"github.com/netdrift/netdrift/internal/assess"
	"github.com/netdrift/netdrift/internal/config"
	"github.com/netdrift/netdrift/internal/daemon/wait"
)

// retryEvery bounds the time between polls of an intent that cannot be read.
const retryEvery = 10 * time.Second

// poller follows one intent's source. Its goroutine owns the intent's documents, locks and errors.
type poller struct {
	cache    *Cache
	settings config.Intent
	source   backend.Source
	started  time.Time
	woken    chan struct{}
	stop     func()
	saved    savedVersions

	// The cache's lock guards these.
	state   *state
	request request
	polling bool
}

// request is what has been asked of a poller's next poll.
type request struct {
	locks   map[string]bool // The documents whose lock it reads.
	missing map[string]bool // The documents that were reported missing.
	targets map[string]bool // The targets to notify afterwards.
	all     bool            // Every document is read, and not only those of locks.
	sweep   *sweep          // If it is not nil, every lock is read.
}

func newRequest() request {
	return request{locks: map[string]bool{}, missing: map[string]bool{}, targets: map[string]bool{}}
}

func newPoller(cache *Cache, settings config.Intent, source backend.Source) *poller {
	return &poller{
		cache: cache, settings: settings, source: source, started: time.Now(),
		woken: make(chan struct{}, 1), state: &state{}, request: newRequest(),
	}
}

func (p *poller) wake() { wait.Signal(p.woken) }

// dependsOn reports whether the documents may split differently now that these targets have changed.
func (p *poller) dependsOn(targets map[string]bool) bool {
	if len(targets) == 0 {
		return false
	}
	if p.polling {
		return true // It may be splitting among the old targets.
	}
	for _, d := range p.state.documents {
		if d.refused != nil || d.version != nil && d.mayGainTargets {
			return true
		}
		for name := range d.parts() {
			if targets[name] {
				return true
			}
		}
	}
	return false
}

func (p *poller) run(ctx context.Context) {
	defer func() { _ = p.source.Close() }() // It has only read.
	// The watch starts before the first poll, or a write just after that would go unnoticed.
	changes := p.source.Changes()
	var pollAllAt time.Time
	for current := (&state{}); ; {
		asked, fleet, started := p.cache.take(p)
		var next *state
		if started.Before(pollAllAt) && len(changes) == 0 {
			next = p.pollSome(ctx, current, asked, fleet, started)
		}
		if next == nil || next.hasErrors() {
			next = p.poll(ctx, cmp.Or(next, current), asked, fleet, started)
			pollAllAt = time.Now().Add(p.intervalAfter(next))
		}
		if ctx.Err() != nil {
			return
		}
		current = next
		p.cache.publish(p, current, asked)

		// However often targets ask, the source rests as long as it worked.
		if !wait.Sleep(ctx, min(time.Since(started), time.Second)) {
			return
		}
		select {
		case <-ctx.Done():
			return
		case <-p.woken:
		case <-changes:
			pollAllAt = time.Time{}
		case <-time.After(time.Until(pollAllAt)):
		}
	}
}

func (p *poller) intervalAfter(s *state) time.Duration {
	if s.isFailing() {
		return min(p.settings.Interval, retryEvery)
	}
	return p.settings.Interval
}

// pollSome reads only the documents that targets have asked for, so that confirming a finding costs no more in a large glob.
// It returns nil, and reads nothing, if the request needs a poll of all.
func (p *poller) pollSome(ctx context.Context, old *state, asked request, fleet *assess.Fleet, started time.Time) *state {
	names := slices.Sorted(maps.Keys(asked.locks))
	isUnknown := func(name string) bool { return old.documents[name] == nil }
	source, isSeparable := p.source.(backend.Separable)
	areSome := len(names) > 0 && len(names) < len(old.documents) && !slices.ContainsFunc(names, isUnknown)
	if !isSeparable || !areSome || asked.all || asked.sweep != nil || old.isFailing() {
		return nil
	}
	locks := p.readLocks(ctx, old, asked)
	names = slices.Sorted(maps.Keys(locks))
	f := &fetching{poller: p, fleet: fleet, old: old.documents, now: maps.Clone(old.documents)}
	source.Refetch(ctx, names, f.take)
	f.splits.Wait()
	next := *old
	next.documents = f.now
	for _, name := range names {
		f.now[name].setLock(locks[name], started)
		if f.now[name].err == nil {
			f.now[name].readAt = started
		}
	}
	return &next
}

// poll reads the locks and then the documents. In that order, a free lock means that the state is final.
func (p *poller) poll(ctx context.Context, old *state, asked request, fleet *assess.Fleet, started time.Time) *state {
	locks := p.readLocks(ctx, old, asked)
	next := &state{polledAt: started, missing: map[string]bool{}}
	next.documents, next.listErr = p.fetchAll(ctx, old, fleet)

	allRead := next.listErr == nil
	for name, d := range next.documents {
		if lock, ok := locks[name]; ok {
			d.setLock(lock, started)
		}
		if next.listErr == nil && d.err == nil {
			d.readAt = started
		}
		allRead = allRead && d.version != nil
	}
	next.loaded = old.loaded || allRead

	next.noteRenames(old)
	maps.Copy(next.missing, old.missing)
	maps.Copy(next.missing, asked.missing)
	maps.DeleteFunc(next.missing, func(name string, _ bool) bool { return next.documents[name] != nil })

	if next.hasErrors() {
		next.failingSince = started
		if old.isFailing() {
			next.failingSince = old.failingSince
		}
	}
	return next
}

// readLocks reads the locks that were asked for, and those that were held, so that none is remembered as held for good.
func (p *poller) readLocks(ctx context.Context, old *state, asked request) map[string]backend.LockState {
	for name, d := range old.documents {
		if asked.sweep != nil || d.lock >= backend.LockOther {
			asked.locks[name] = true
		}
	}
	locks := make(map[string]backend.LockState, len(asked.locks))
	for name := range asked.locks {
		locks[name] = p.source.Lock(ctx, name)
	}
	return locks
}
