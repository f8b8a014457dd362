// Package remediate repairs drift. It is a subscriber of the daemon's events, with its own config and
// its own credentials, and the only part of netdrift that writes to a device.
package remediate

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"google.golang.org/protobuf/encoding/protojson"

	"github.com/netdrift/netdrift/alerts"
	"github.com/netdrift/netdrift/internal/config"
	"github.com/netdrift/netdrift/internal/registry"
	"github.com/netdrift/netdrift/internal/store"
	"github.com/netdrift/netdrift/internal/web"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

const (
	ackWait       = 30 * time.Second
	pollWait      = 10 * time.Second
	resubscribe   = time.Second
	takenWait     = time.Second
	maxRetryShift = 4 // after errors, the wait doubles up to 16 times retry_after
)

// Remediator handles one event at a time. Any number with one name may run at once.
type Remediator struct {
	config  *Config
	targets map[string]*config.Target
	clients registry.Clients
	daemon  *web.Client
	logger  *slog.Logger
	now     func() time.Time

	stream jetstream.JetStream
	ledger ledger

	ready    atomic.Bool
	outcomes *prometheus.CounterVec
	errors   prometheus.Counter
}

// New does no I/O. The registerer may be nil.
func New(c *Config, logger *slog.Logger, registerer prometheus.Registerer) (*Remediator, error) {
	daemon, err := c.Daemon.client()
	if err != nil {
		return nil, err
	}
	metrics := promauto.With(registerer)
	r := &Remediator{
		config: c, targets: map[string]*config.Target{}, daemon: daemon, logger: logger, now: time.Now,
		outcomes: metrics.NewCounterVec(prometheus.CounterOpts{
			Name: "netdrift_remediation_outcomes_total", Help: "Outcomes that this remediator has published.",
		}, []string{"outcome"}),
		errors: metrics.NewCounter(prometheus.CounterOpts{
			Name: "netdrift_remediation_errors_total", Help: "Times that an event had to wait because the daemon or NATS gave no answer.",
		}),
	}
	for _, name := range []string{Fixed, Delegated, DryRun, Skipped, Deferred, Halted, Failed} {
		r.outcomes.WithLabelValues(name)
	}
	for i := range c.Targets {
		r.targets[c.Targets[i].Name] = &c.Targets[i]
	}
	return r, nil
}

// Ready reports whether the remediator has its consumer.
func (r *Remediator) Ready() bool { return r.ready.Load() }

// group names the consumer and the ledger. A dry run has its own, so that it takes
// neither events nor allowance from remediators that write.
func (r *Remediator) group() string {
	if r.config.DryRun {
		return r.config.Name + "-dry-run"
	}
	return r.config.Name
}

// Run handles events until ctx ends. It waits out a broker or a daemon that is away.
func (r *Remediator) Run(ctx context.Context) error {
	defer r.daemon.Close()
	options, err := r.config.NATS.ClientOptions()
	if err != nil {
		return err
	}
	if !r.config.NATS.HasLogin() {
		options = append(options, nats.TokenHandler(func() string {
			token, _ := r.config.Daemon.Token.Read() // the daemon's client reports that
			return store.RemediatorToken(token)
		}))
	}
	connection, err := nats.Connect(r.config.NATS.URL, append(options,
		nats.Name("netdrift remediate"), nats.MaxReconnects(-1), nats.RetryOnFailedConnect(true), nats.IgnoreAuthErrorAbort(),
		nats.ReconnectBufSize(-1), // a write to the ledger must not arrive long after it was given up
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) {
			r.logger.Warn("NATS reports an error", "err", err)
		}))...)
	if err != nil {
		return fmt.Errorf("connecting to NATS at %s: %w", r.config.NATS.URL, err)
	}
	defer connection.Close()
	if r.stream, err = jetstream.New(connection); err != nil {
		return err
	}

	for logged := ""; ; {
		err := r.consume(ctx)
		if ctx.Err() != nil {
			return nil
		}
		if !connection.IsConnected() {
			err = errors.Join(errors.New("not connected"), connection.LastError())
		}
		if r.ready.Swap(false) || err.Error() != logged {
			logged = err.Error()
			r.logger.Warn("cannot read events; trying again", "url", r.config.NATS.URL, "err", err)
		}
		select {
		case <-ctx.Done():
		case <-time.After(resubscribe):
		}
	}
}

func (r *Remediator) consume(ctx context.Context) error {
	consumer, err := r.stream.CreateOrUpdateConsumer(ctx, pb.Stream, jetstream.ConsumerConfig{
		Durable: r.group(), FilterSubject: "netdrift.drift.>", AckPolicy: jetstream.AckExplicitPolicy, AckWait: ackWait,
		MaxAckPending: -1, // deferred events are pending, and must not hold up the others
	})
	if err != nil {
		return fmt.Errorf("making the consumer %s on the stream %s: %w", r.group(), pb.Stream, err)
	}
	kv, err := store.OpenRemediationBucket(ctx, r.stream, r.config.NATS.Replicas)
	if err != nil {
		return err
	}
	r.ledger = ledger{kv, r.group()}
	r.ready.Store(true)
	r.logger.Info("waiting for events", "consumer", r.group(), "dry_run", r.config.DryRun)

	for ctx.Err() == nil {
		poll, cancel := context.WithTimeout(ctx, pollWait)
		message, err := consumer.Next(jetstream.FetchContext(poll))
		cancel()
		if errors.Is(err, nats.ErrTimeout) || errors.Is(err, context.DeadlineExceeded) {
			_, err = consumer.Info(ctx) // a consumer that is gone is as quiet as one that is idle
		} else if err == nil {
			r.handle(ctx, message)
		}
		if err != nil {
			return err
		}
	}
	return ctx.Err()
}

// handle ignores the errors of acknowledgements: a message that comes again is met by the ledger.
func (r *Remediator) handle(ctx context.Context, message jetstream.Msg) {
	event := new(pb.Event)
	meta, err := message.Metadata()
	if err == nil {
		err = protojson.UnmarshalOptions{DiscardUnknown: true}.Unmarshal(message.Data(), event)
	}
	if err != nil || event.Subject() != message.Subject() || event.GetTarget() == "" || event.GetFinding().GetId() == "" {
		r.logger.Warn("dropped a message that is no drift event", "subject", message.Subject())
		_ = message.Term()
		return
	}
	if event.GetType() != pb.TypeOpened && event.GetType() != pb.TypeUpdated {
		_ = message.Ack()
		return
	}

	j, stop := &job{event: event, message: meta.Sequence.Stream}, keepAlive(message)
	o, err := r.decide(ctx, j)
	if err == nil && !o.known {
		err = r.announce(context.WithoutCancel(ctx), j, o)
	}
	stop()
	switch {
	case err == nil && o.Name != Deferred:
		_ = message.DoubleAck(context.WithoutCancel(ctx))
	case err == nil:
		// Until a long wait is over it looks now and then, for the limits may be raised or the finding be gone.
		_ = message.NakWithDelay(min(o.wait, r.config.Limits.RetryAfter<<maxRetryShift))
	case errors.Is(err, errTaken) || ctx.Err() != nil:
		_ = message.NakWithDelay(min(takenWait, r.config.Limits.RetryAfter))
	default:
		r.errors.Inc()
		r.logger.Warn("cannot decide yet; trying again", "target", event.GetTarget(), "finding", event.GetFinding().GetId(), "err", err)
		_ = message.NakWithDelay(r.config.Limits.RetryAfter << min(meta.NumDelivered-1, maxRetryShift))
	}
}

// keepAlive stops the broker from giving a message to another remediator while this one lives.
func keepAlive(message jetstream.Msg) (stop func()) {
	done := make(chan struct{})
	go func() {
		for tick := time.Tick(ackWait / 3); ; {
			select {
			case <-done:
				return
			case <-tick:
				_ = message.InProgress()
			}
		}
	}()
	return func() { done <- struct{}{} }
}

func (r *Remediator) announce(ctx context.Context, j *job, o outcome) error {
	if _, err := r.stream.PublishMsg(ctx, alerts.Message(o.event(r.group(), j, r.now()))); err != nil {
		return fmt.Errorf("publishing the outcome %s: %w", o.Name, err)
	}
	r.outcomes.WithLabelValues(o.Name).Inc()
	level, f := slog.LevelInfo, j.event.GetFinding()
	if o.Name == Failed || o.Name == Halted {
		level = slog.LevelError
	}
	r.logger.Log(ctx, level, "remediation", "outcome", o.Name, "reason", o.Reason, "message", o.Message,
		"target", j.event.GetTarget(), "finding", f.GetId(), "kind", f.GetKind(), "path", f.GetPath())
	return nil
}
