package remediate

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/netdrift/netdrift/internal/daemon/wait"
	"github.com/netdrift/netdrift/internal/remediate/repairs"
	"github.com/netdrift/netdrift/internal/store"
	"github.com/netdrift/netdrift/internal/web"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

const (
	resubscribeWait = time.Second
	// leaseMargin is how long a lease lasts beyond the deadline of the work under it, for clocks that differ.
	leaseMargin = time.Minute
)

// session is a remediator under one config.
type session struct {
	*Remediator
	config      *Config
	daemon      *web.Client
	natsOptions []nats.Option
	isReload    bool // false for the config that the process started with

	// These are set before subscribed first is, and never change afterwards.
	connection *nats.Conn
	stream     jetstream.JetStream
	store      groupStore
	repairs    repairs.Store

	subscribed atomic.Bool
	schedule   schedule
}

func (r *Remediator) newSession(c *Config) (*session, error) {
	daemon, daemonErr := c.Daemon.client()
	options, natsErr := c.NATS.ClientOptions()
	if err := errors.Join(daemonErr, natsErr); err != nil {
		return nil, err
	}
	if !c.NATS.HasLogin() {
		options = append(options, nats.TokenHandler(func() string {
			token, _ := c.Daemon.Token.Read() // the daemon's client reports an unreadable token
			return store.RemediatorToken(token)
		}))
	}
	options = append(options,
		nats.Name(store.RemediatorClient+c.group()),
		nats.ReconnectBufSize(-1), // a write to the bucket must not arrive long after it was given up
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) {
			r.logger.Warn("NATS reports an error", "err", err)
		}))
	return &session{Remediator: r, config: c, daemon: daemon, natsOptions: options}, nil
}

func (s *session) ready() bool { return s.subscribed.Load() && s.connection.IsConnected() }

func (s *session) connect(options ...nats.Option) error {
	var err error
	s.connection, err = nats.Connect(s.config.NATS.URL, append(options, s.natsOptions...)...)
	if err != nil {
		return fmt.Errorf("connecting to NATS at %s: %w", s.config.NATS.URL, err)
	}
	s.stream, err = jetstream.New(s.connection)
	return err
}

func (s *session) close() {
	s.subscribed.Store(false)
	s.connection.Close()
	s.daemon.Close()
}

// openBucket makes the bucket if the broker lacks it. The first handle stays good, since it holds only the bucket's name.
func (s *session) openBucket(ctx context.Context) error {
	bucket, err := store.OpenRemediationBucket(ctx, s.stream, s.config.NATS.Replicas)
	if err == nil && s.store.bucket == nil {
		s.store = groupStore{bucket, s.config.group()}
		s.repairs = repairs.Store{Bucket: bucket, Stream: s.stream}
	}
	return err
}

func (s *session) run(ctx context.Context) error {
	if err := s.connect(nats.MaxReconnects(-1), nats.RetryOnFailedConnect(true), nats.IgnoreAuthErrorAbort()); err != nil {
		return err
	}
	defer s.close()
	for _, warning := range s.config.Warnings {
		s.logger.Warn("check the config", "detail", warning)
	}

	var sweeper sync.WaitGroup
	defer sweeper.Wait()
	sweeper.Go(func() { s.sweepUntilDone(ctx) })

	// A pause from before the start is lifted, where the broker allows that. A later one stops all repairs.
	resume, logged := !s.isReload, ""
	for {
		err := s.consume(ctx, resume)
		if ctx.Err() != nil {
			return nil
		}
		if !s.connection.IsConnected() {
			err = errors.Join(errors.New("not connected"), s.connection.LastError())
		}
		wasSubscribed := s.subscribed.Swap(false)
		resume = resume && !wasSubscribed
		if wasSubscribed || err.Error() != logged {
			logged = err.Error()
			s.logger.Warn("cannot read events; trying again", "url", s.config.NATS.URL, "err", err)
		}
		wait.Sleep(ctx, resubscribeWait)
	}
}

// underLease runs work while it holds the target's lease, and then saves what work has made of the state.
// Before a write, work must call extendLease.
func (s *session) underLease(ctx context.Context, state *targetState, work func() error) error {
	if s.now().Before(state.LeasedUntil) {
		return errTaken
	}
	if err := s.extendLease(ctx, state, 2*verifyTimeout); err != nil {
		return err
	}
	err := work()
	state.LeasedUntil = time.Time{}
	if saveErr := s.store.saveTargetState(context.WithoutCancel(ctx), state); saveErr != nil {
		return saveErr
	}
	return err
}

// extendLease saves the state with a lease for that much more work. It fails for a remediator that has lost the lease.
func (s *session) extendLease(ctx context.Context, state *targetState, work time.Duration) error {
	state.LeasedUntil = s.now().Add(work + leaseMargin)
	// A lease that was taken although the call was cancelled would hold up the target until it ran out.
	return s.store.saveTargetState(context.WithoutCancel(ctx), state)
}

// verify has the daemon read the target once more.
func (s *session) verify(ctx context.Context, target string, request *pb.VerifyRequest) (*pb.Verdict, error) {
	ctx, cancel := context.WithTimeout(ctx, verifyTimeout)
	defer cancel()
	return s.daemon.VerifyTarget(ctx, target, request)
}
