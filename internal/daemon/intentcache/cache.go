// Package intentcache follows every intent's source, and tells each target what the intents declare on it.
//
// One poller goroutine owns each intent's documents, locks and errors. It publishes them as an immutable state,
// and others reach it only by requests.
package intentcache

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/netdrift/netdrift/intent"
	"github.com/netdrift/netdrift/intent/backend"
	"github.com/netdrift/netdrift/internal/assess"
	"github.com/netdrift/netdrift/internal/config"
	"github.com/netdrift/netdrift/internal/registry"
)

// Listener is told when the cache has news. Its methods must not block.
type Listener interface {
	NotifyTarget(name string)
	NotifyIntent(name string)
	NotifyAll()
	// KnownElsewhere reports whether another instance may still have an intent that this one's config lacks.
	KnownElsewhere(intent string) bool
}

// Options may be left empty.
type Options struct {
	// Dir is a folder that the cache has to itself. With one, a restart does not parse again what has not changed.
	Dir string
	// Release is netdrift's version.
	Release string
}

// Cache holds the pollers and their latest states. It is safe across goroutines.
type Cache struct {
	listener Listener
	options  Options
	running  sync.WaitGroup
	// states holds each intent's latest state by its name, so that Statuses waits for no lock.
	states sync.Map

	mu      sync.Mutex
	fleet   *assess.Fleet
	pollers map[string]*poller
	// byTarget holds the documents that declare anything on each target, and whether they did when their intent was first read.
	byTarget map[string]map[assess.DocumentName]bool
	// overall is nil until it is asked for, and again whenever an intent's condition changes.
	overall *overall
	sweeps  sweeps
	// progressAt is about when the first poll of any intent last gave a document.
	progressAt time.Time
}

// New returns a Cache that follows no intent yet.
func New(listener Listener, options Options) *Cache {
	return &Cache{
		listener: listener, options: options, fleet: assess.NewFleet(nil),
		pollers: map[string]*poller{}, byTarget: map[string]map[assess.DocumentName]bool{},
	}
}

// Apply makes the cache follow these intents for these targets. If a source cannot be opened, it changes nothing.
// An intent is read anew only if its settings have changed, or if a target that it may name has.
func (c *Cache) Apply(intents []config.Intent, targets []assess.Target) error {
	if err := c.follow(intents, assess.NewFleet(targets)); err != nil {
		return err
	}
	c.removeSavedExcept(intents)
	return nil
}

func (c *Cache) follow(intents []config.Intent, fleet *assess.Fleet) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	changedTargets := changedBetween(c.fleet.Targets(), fleet.Targets())
	pollers := make(map[string]*poller, len(intents))
	var fresh []*poller
	for _, settings := range intents {
		p := c.pollers[settings.Name]
		if p == nil || !p.settings.Equal(settings) || p.dependsOn(changedTargets) {
			source, err := registry.OpenIntent(settings)
			if err != nil {
				for _, unused := range fresh {
					_ = unused.source.Close() // It has read nothing.
				}
				return err
			}
			p = newPoller(c, settings, source)
			fresh = append(fresh, p)
		}
		pollers[settings.Name] = p
	}

	for name, old := range c.pollers {
		if pollers[name] != old {
			old.stop()
			c.index(name, old.state, &state{})
		}
		if pollers[name] == nil {
			c.states.Delete(name)
		}
	}
	for _, p := range fresh {
		c.states.Store(p.settings.Name, p.state)
		var ctx context.Context
		ctx, p.stop = context.WithCancel(context.Background())
		c.running.Go(func() { p.run(ctx) })
	}
	if !maps.Equal(c.pollers, pollers) {
		c.pollers, c.overall = pollers, nil
		c.restartSweep()
	}
	c.fleet = fleet
	return nil
}

// changedBetween returns the names of the targets that were added or removed, or that rules now select differently.
func changedBetween(old, now []assess.Target) map[string]bool {
	before := make(map[string]assess.Target, len(old))
	changed := make(map[string]bool, len(old))
	for _, t := range old {
		before[t.Name], changed[t.Name] = t, true
	}
	for _, t := range now {
		changed[t.Name] = true
		if was, ok := before[t.Name]; ok && was.Platform == t.Platform && maps.Equal(was.Labels, t.Labels) && slices.Equal(was.Orchestrators, t.Orchestrators) {
			delete(changed, t.Name)
		}
	}
	return changed
}

// Close stops the pollers, and waits for them.
func (c *Cache) Close() {
	_ = c.follow(nil, assess.NewFleet(nil)) // It opens nothing, so it cannot fail.
	c.running.Wait()
}

// publish takes in the outcome of a poll, and notifies the targets that it concerns.
func (c *Cache) publish(p *poller, next *state, answered request) {
	c.mu.Lock()
	if c.pollers[p.settings.Name] != p {
		c.mu.Unlock()
		return
	}
	old := p.state
	p.state, p.polling = next, false
	c.states.Store(p.settings.Name, next)
	if old.condition() != next.condition() {
		c.overall = nil
	}
	concerned := c.index(p.settings.Name, old, next)
	maps.Copy(concerned, answered.targets)
	maps.Copy(concerned, c.advanceSweep(p, answered.sweep))
	c.mu.Unlock()

	c.listener.NotifyIntent(p.settings.Name)
	for target := range concerned {
		c.listener.NotifyTarget(target)
	}
	if next.concernsAll(old) {
		c.listener.NotifyAll()
	}
}

// index brings byTarget up to date with an intent's next state, and returns the targets for which anything has changed.
func (c *Cache) index(intentName string, old, next *state) (concerned map[string]bool) {
	concerned = map[string]bool{}
	for name, was := range old.documents {
		now := next.documents[name]
		if now != nil && now.version == was.version && (now.err == nil) == (was.err == nil) {
			continue
		}
		for target := range was.parts() {
			concerned[target] = true
			if _, stays := now.parts()[target]; !stays {
				delete(c.byTarget[target], assess.DocumentName{Intent: intentName, Document: name})
			}
		}
	}
	for name, now := range next.documents {
		if was := old.documents[name]; was != nil && was.version == now.version {
			continue
		}
		document := assess.DocumentName{Intent: intentName, Document: name}
		for target := range now.parts() {
			concerned[target] = true
			if c.byTarget[target] == nil {
				c.byTarget[target] = map[assess.DocumentName]bool{}
			}
			c.byTarget[target][document] = c.byTarget[target][document] || !old.loaded
		}
	}
	return concerned
}

// RequestPoll has a target's documents and their locks read once more, and the target notified afterwards.
func (c *Cache) RequestPoll(target string, current Snapshot) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for name := range c.documentsOf(target, current) {
		if p := c.pollers[name.Intent]; p != nil {
			p.request.locks[name.Document], p.request.targets[target] = true, true
			p.wake()
		}
	}
}

// PollIntent has one intent read once more.
func (c *Cache) PollIntent(name string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if p := c.pollers[name]; p != nil {
		p.request.all = true
		p.wake()
	}
}

// ReportMissing tells the pollers that something still rests on documents which their sources no longer list.
// Their intents are then unreadable, since a token that has lost a right looks just like a deleted state.
func (c *Cache) ReportMissing(documents []assess.DocumentName) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, name := range documents {
		if p := c.pollers[name.Intent]; p != nil {
			p.request.missing[name.Document], p.request.all = true, true
			p.wake()
		}
	}
}

// Split splits a document as one of an intent's own would be.
func (c *Cache) Split(intentName string, document *intent.Document) (map[string]PackedIntent, error) {
	c.mu.Lock()
	p, fleet := c.pollers[intentName], c.fleet
	c.mu.Unlock()
	if p == nil {
		return map[string]PackedIntent{}, nil
	}
	split, err := p.split(backend.Result{Document: document}, fleet)
	if err != nil {
		return nil, err
	}
	return split.byTarget, nil
}

// take hands a poller what has been asked of it, and the targets among which it splits its documents.
func (c *Cache) take(p *poller) (asked request, fleet *assess.Fleet, started time.Time) {
	c.mu.Lock()
	defer c.mu.Unlock()
	asked, p.request, p.polling = p.request, newRequest(), true
	return asked, c.fleet, time.Now()
}
