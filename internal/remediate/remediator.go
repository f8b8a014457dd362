// Package remediate repairs drift. It is a subscriber of the daemon's events, with its own config and
// its own credentials, and the only part of netdrift that writes to a device.
package remediate

import (
	"context"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
)

// Remediator handles one finding at a time. Any number with one name may run at once.
type Remediator struct {
	logger   *slog.Logger
	now      func() time.Time
	outcomes *prometheus.CounterVec
	errors   prometheus.Counter
	reloaded prometheus.Gauge

	// busy is held while a finding or a repair is being handled.
	busy    sync.Mutex
	current atomic.Pointer[session]
	reloads chan *session
}

// New does no I/O. The registerer may be nil.
func New(c *Config, logger *slog.Logger, registerer prometheus.Registerer) (*Remediator, error) {
	metrics := promauto.With(registerer)
	r := &Remediator{
		logger: logger, now: time.Now, reloads: make(chan *session),
		outcomes: metrics.NewCounterVec(prometheus.CounterOpts{
			Name: "netdrift_remediation_outcomes_total", Help: "Outcomes that this remediator has published.",
		}, []string{"outcome"}),
		errors: metrics.NewCounter(prometheus.CounterOpts{
			Name: "netdrift_remediation_errors_total", Help: "Times that a finding had to wait because the daemon or NATS gave no answer.",
		}),
		reloaded: metrics.NewGauge(prometheus.GaugeOpts{
			Name: "netdrift_remediation_config_last_reload_successful", Help: "Whether the remediator's latest config is in force.",
		}),
	}
	r.reloaded.Set(1)
	for _, name := range []string{Fixed, Saved, Delegated, Proposed, Withdrawn, DryRun, Skipped, Deferred, Halted, Failed} {
		r.outcomes.WithLabelValues(name)
	}
	first, err := r.newSession(c)
	if err != nil {
		return nil, err
	}
	r.current.Store(first)
	return r, nil
}

// Ready reports whether events can reach the remediator.
func (r *Remediator) Ready() bool { return r.current.Load().ready() }

// Run handles events and sweeps until ctx ends. It waits out a broker or a daemon that is away.
func (r *Remediator) Run(ctx context.Context) error {
	for {
		running, stop := context.WithCancel(ctx)
		ended := make(chan error)
		go func() { ended <- r.current.Load().run(running) }()

		select {
		case err := <-ended:
			stop()
			return err
		case next := <-r.reloads:
			// The work in hand ends first, so that a reload interrupts no command.
			r.busy.Lock()
			stop()
			r.busy.Unlock()
			<-ended
			r.current.Store(next)
		}
	}
}

// Reload hands a new config to Run, which puts it in force once the finding in hand is done, and then sweeps.
// After an error the old config stays.
func (r *Remediator) Reload(ctx context.Context, c *Config) error {
	next, err := r.newSession(c)
	if err != nil {
		return err
	}
	next.isReload = true
	select {
	case r.reloads <- next:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// exclusively runs work while no other finding is being handled, unless ctx ends first.
func (r *Remediator) exclusively(ctx context.Context, work func() error) error {
	r.busy.Lock()
	defer r.busy.Unlock()
	if err := ctx.Err(); err != nil {
		return err
	}
	return work()
}
