package intentcache

import (
	"maps"
	"time"
)

const (
	// LockInterval is how often a lock is read while a finding waits for it.
	LockInterval = 2 * time.Second
	// restPerIntent is the time between two sweeps for each intent, so that sweeps cost the same however many intents there are.
	restPerIntent = time.Millisecond
)

// A sweep is one poll of every intent, with every lock. All targets that ask meanwhile share the next one.
type sweep struct {
	started time.Time
	pending int             // How many pollers have yet to answer.
	targets map[string]bool // The targets to notify at its end.
}

// sweeps is guarded by the cache's lock.
type sweeps struct {
	completed time.Time // When the latest sweep that has ended began.
	running   *sweep
	queued    map[string]bool // The targets that wait for the next sweep.
	resting   bool
}

// PollAll has every intent read with its locks in a poll that begins after a time, and the target notified afterwards.
// If that has happened already, only the intents that were locked are read again.
func (c *Cache) PollAll(target string, after time.Time) {
	c.mu.Lock()
	defer c.mu.Unlock()
	s := &c.sweeps
	switch {
	case !s.completed.Before(after):
		for _, p := range c.overallCondition().locked {
			p.request.targets[target] = true
			if time.Since(p.state.polledAt) >= LockInterval/2 {
				p.wake()
			}
		}
	case s.running != nil && !s.running.started.Before(after):
		s.running.targets[target] = true
	default:
		c.queue(map[string]bool{target: true})
	}
}

func (c *Cache) queue(targets map[string]bool) {
	s := &c.sweeps
	if s.queued == nil {
		s.queued = map[string]bool{}
	}
	maps.Copy(s.queued, targets)
	if s.running != nil || s.resting || len(s.queued) == 0 || len(c.pollers) == 0 {
		return
	}
	s.running, s.queued = &sweep{started: time.Now(), pending: len(c.pollers), targets: s.queued}, nil
	for _, p := range c.pollers {
		p.request.sweep = s.running
		p.wake()
	}
}

// advanceSweep counts a poller's answer to a sweep. If that was the last, it returns the targets to notify.
func (c *Cache) advanceSweep(p *poller, answered *sweep) map[string]bool {
	s := &c.sweeps
	if answered == nil || answered != s.running {
		return nil
	}
	if !p.state.hasAllLocks() {
		p.request.sweep = answered
		p.wake()
		return nil
	}
	answered.pending--
	if answered.pending > 0 {
		return nil
	}
	s.completed, s.running, s.resting = answered.started, nil, true
	time.AfterFunc(time.Duration(len(c.pollers))*restPerIntent, func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		s.resting = false
		c.queue(nil)
	})
	return answered.targets
}

// restartSweep forgets the sweeps so far, which did not cover the pollers that there are now.
func (c *Cache) restartSweep() {
	s := &c.sweeps
	var waiting map[string]bool
	if s.running != nil {
		waiting = s.running.targets
	}
	s.completed, s.running = time.Time{}, nil
	c.queue(waiting)
}
