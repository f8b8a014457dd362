package intentcache

import (
	"context"
	"fmt"
	"maps"
	"time"

	"github.com/netdrift/netdrift/intent"
	"github.com/netdrift/netdrift/intent/backend"
	"github.com/netdrift/netdrift/internal/assess"
	"github.com/netdrift/netdrift/internal/config"
	"github.com/netdrift/netdrift/internal/daemon/wait"
	"github.com/netdrift/netdrift/internal/registry"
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
	for current := (&state{}); ; {
		asked, targets, started := p.cache.take(p)
		current = p.poll(ctx, current, asked, targets, started)
		if ctx.Err() != nil {
			return
		}
		p.cache.publish(p, current, asked)

		// However often targets ask, the source rests as long as it worked.
		if !wait.Sleep(ctx, min(time.Since(started), time.Second)) {
			return
		}
		interval := p.settings.Interval
		if current.isFailing() {
			interval = min(interval, retryEvery)
		}
		select {
		case <-ctx.Done():
			return
		case <-p.woken:
		case <-changes:
		case <-time.After(interval):
		}
	}
}

// poll reads the locks and then the documents. In that order, a free lock means that the state is final.
func (p *poller) poll(ctx context.Context, old *state, asked request, targets []assess.Target, started time.Time) *state {
	locks := p.readLocks(ctx, old, asked)
	next := &state{polledAt: started, missing: map[string]bool{}}
	next.documents, next.listErr = p.fetch(ctx, old.documents, targets)

	allRead := next.listErr == nil
	for name, d := range next.documents {
		if lock, ok := locks[name]; ok {
			d.lock, d.lockReadAt = lock, started
			if d.version != nil && d.lockIsElsewhere {
				d.lock = max(lock, backend.LockUnknown)
			}
		}
		if next.listErr == nil && d.err == nil {
			d.readAt = started
		}
		allRead = allRead && d.version != nil
	}
	next.loaded = old.loaded || allRead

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

// fetch returns new documents, and leaves the old ones as they are.
func (p *poller) fetch(ctx context.Context, old map[string]*document, targets []assess.Target) (map[string]*document, error) {
	documents := make(map[string]*document, len(old))
	listErr := p.source.Fetch(ctx, func(result backend.Result) {
		d := &document{}
		if was := old[result.Name]; was != nil {
			*d = *was
		}
		switch {
		case result.Document == nil:
		case d.version != nil && d.digest == result.Document.Digest:
			d.refused = nil
		default:
			var split *version
			split, d.refused = p.split(result, targets)
			if d.refused == nil {
				d.version = split
			}
		}
		d.err = result.Err
		if d.err == nil {
			d.err = d.refused
		}
		documents[result.Name] = d
	})
	if listErr != nil {
		for name, d := range old {
			documents[name] = new(*d)
		}
	}
	return documents, listErr
}

func (p *poller) split(result backend.Result, targets []assess.Target) (*version, error) {
	parsed, route := result.Document, registry.Route(p.settings)
	route.Document = result.Name
	parts, report, err := assess.SplitByTarget(parsed, route, targets)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", result.Name, err)
	}
	isTerraform := parsed.Kind == intent.KindState || parsed.Kind == intent.KindPlan
	v := &version{
		digest: parsed.Digest, lineage: parsed.Lineage, serial: parsed.Serial, report: report,
		byTarget:        make(map[string]PackedIntent, len(parts)),
		lockIsElsewhere: isTerraform && parsed.Lineage == "",
		mayGainTargets:  !isTerraform || len(report.Unassigned) > 0 || len(parsed.Before) > 0,
	}
	for _, t := range targets {
		part := parts[t.Name]
		if part == nil {
			continue
		}
		v.byTarget[t.Name], err = Pack(part, t.Platform)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", result.Name, err)
		}
	}
	return v, nil
}
