// Package syslog listens for the messages by which IOS-XE tells of a change of configuration. Each asks for a read
// of its target, and names the user as a hint. A message is never taken for the change itself, since it can be forged.
package syslog

import (
	"context"
	"log/slog"
	"net/netip"
	"sync"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/netdrift/netdrift/internal/config"
)

const (
	// readGap is the least time between two reads that syslog asks of one target.
	readGap = 5 * time.Second
	// lookUpEvery is how often host names are resolved again.
	lookUpEvery = 10 * time.Minute
)

// What becomes of a message, as the metric's label has it.
const (
	resultChange        = "change"
	resultOther         = "other"
	resultUnknownSender = "unknown_sender"
)

// Target is what the Receiver needs of a target's collector.
type Target interface {
	// NoteAuthor says who is behind what the next reads find.
	NoteAuthor(author string)
	// Refresh asks for a read.
	Refresh()
}

// Receiver turns messages into reads. It is safe across goroutines.
type Receiver struct {
	// find returns nil for a target that this instance does not watch.
	find func(name string) Target
	log  *slog.Logger

	senders  atomic.Pointer[senders]
	reloaded chan struct{}
	messages *prometheus.CounterVec
	warned   atomic.Bool

	mu     sync.Mutex
	config *config.Config
	// owed has an entry for each target that was read less than readGap ago, with the number of reads still to come.
	owed map[string]int
}

// NewReceiver returns a receiver, without opening a port.
func NewReceiver(c *config.Config, find func(name string) Target, log *slog.Logger) *Receiver {
	r := &Receiver{
		find: find, log: log, config: c, reloaded: make(chan struct{}, 1), owed: map[string]int{},
		messages: prometheus.NewCounterVec(prometheus.CounterOpts{
			Name: "netdrift_syslog_messages_total", Help: "Syslog messages, by what became of them.",
		}, []string{"result"}),
	}
	for _, result := range []string{resultChange, resultOther, resultUnknownSender} {
		r.messages.WithLabelValues(result)
	}
	r.senders.Store(newSenders(c, nil))
	return r
}

// Metrics returns the Receiver's counters.
func (r *Receiver) Metrics() prometheus.Collector { return r.messages }

// Apply follows a reloaded config. Addresses count at once, and new host names when they have been resolved.
func (r *Receiver) Apply(c *config.Config) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.config = c
	r.senders.Store(newSenders(c, r.senders.Load().resolved))
	r.warned.Store(false)
	select {
	case r.reloaded <- struct{}{}:
	default:
	}
}

// resolveNames keeps the addresses of host names current until ctx ends.
func (r *Receiver) resolveNames(ctx context.Context) {
	for {
		resolved := r.senders.Load().lookUp(ctx)
		r.mu.Lock()
		r.senders.Store(newSenders(r.config, resolved))
		r.mu.Unlock()
		select {
		case <-ctx.Done():
			return
		case <-r.reloaded:
		case <-time.After(lookUpEvery):
		}
	}
}

// receive handles one message.
func (r *Receiver) receive(sender netip.Addr, message string) {
	senders := r.senders.Load()
	if !senders.knows(sender) {
		r.dropUnknown(sender)
		return
	}
	author, changed := parseChange(message)
	if !changed {
		r.messages.WithLabelValues(resultOther).Inc()
		return
	}
	name := senders.targetOf(sender, message)
	if name == "" {
		r.dropUnknown(sender)
		return
	}
	r.messages.WithLabelValues(resultChange).Inc()
	if target := r.find(name); target != nil {
		target.NoteAuthor(author)
		r.requestRead(name, target)
	}
}

// dropUnknown counts a message that fits no target, and warns of the first since the config was loaded.
func (r *Receiver) dropUnknown(sender netip.Addr) {
	r.messages.WithLabelValues(resultUnknownSender).Inc()
	if !r.warned.Swap(true) {
		r.log.Warn("a syslog message fits no target; set syslog_sources on the target, or syslog.relays", "sender", sender)
	}
}

// requestRead asks for a read now, unless there was one within readGap. Each message is followed by a read
// at least readGap later too, because the APIs show a change some seconds after the CLI has logged it.
func (r *Receiver) requestRead(name string, target Target) {
	r.mu.Lock()
	defer r.mu.Unlock()
	_, recent := r.owed[name]
	r.owed[name] = 2
	if !recent {
		r.read(name, target)
	}
}

// read pays one of the reads that a target is owed, and looks again after readGap. The caller holds the lock.
func (r *Receiver) read(name string, target Target) {
	target.Refresh()
	r.owed[name]--
	time.AfterFunc(readGap, func() {
		target := r.find(name)
		r.mu.Lock()
		defer r.mu.Unlock()
		if target == nil || r.owed[name] == 0 {
			delete(r.owed, name)
		} else {
			r.read(name, target)
		}
	})
}
