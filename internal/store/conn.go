package store

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

const (
	callTimeout = 5 * time.Second
	setUpEvery  = time.Second
	// pingEvery is a third of the time after which a silent server is left for another.
	pingEvery = 3 * time.Second
	// outdatedEvery is how often isOutdated is asked.
	outdatedEvery = 3 * time.Second
	// failureTimeout is how long an embedded server may fail before it is restarted, and how long a failure shows.
	failureTimeout = 10 * time.Second
	// hangTimeout is how long it may only time out.
	hangTimeout = 2 * time.Minute
)

// conn is a connection to NATS that keeps one stream or bucket set up.
type conn struct {
	nats     *nats.Conn
	js       jetstream.JetStream
	embedded *embedded // nil for an external server
	setUp    func(context.Context) error
	// isOutdated may be nil. It notices that setUp is due although no call has failed.
	isOutdated func(context.Context) bool
	log        *slog.Logger

	stop       context.CancelFunc
	supervisor sync.WaitGroup
	rechecks   chan struct{}

	mu           sync.Mutex
	ready        chan struct{} // closed while setUp is believed to hold
	cause        error
	firstFailure time.Time // since the last success
	lastFailure  time.Time
}

func connect(url string, options []nats.Option, server *embedded, log *slog.Logger) (*conn, error) {
	c := &conn{embedded: server, log: log, ready: make(chan struct{}), rechecks: make(chan struct{}, 1)}
	if server != nil {
		options = append(options, nats.InProcessServer(server))
	}
	options = append(options,
		nats.Name("netdrift"), nats.MaxReconnects(-1), nats.RetryOnFailedConnect(true), nats.IgnoreAuthErrorAbort(),
		nats.ReconnectWait(500*time.Millisecond),
		nats.ReconnectBufSize(-1), // what is retried comes from the store, in order, and never from a buffer
		nats.ConnectHandler(func(*nats.Conn) { c.recheck() }),
		nats.ReconnectHandler(func(*nats.Conn) { c.recheck() }),
		nats.ReconnectErrHandler(func(_ *nats.Conn, err error) { c.fail(err) }),
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) { log.Warn("NATS reports an error", "err", err) }),
	)
	var err error
	c.nats, err = nats.Connect(url, options...)
	if err != nil {
		return nil, err
	}
	c.js, err = jetstream.New(c.nats)
	if err != nil {
		c.nats.Close()
		return nil, err
	}
	return c, nil
}

// supervise runs setUp now, and again whenever a call fails or the connection comes back.
func (c *conn) supervise(setUp func(context.Context) error) {
	var ctx context.Context
	ctx, c.stop = context.WithCancel(context.Background())
	c.setUp = setUp
	if c.embedded != nil {
		c.establish(ctx) // so that subscribers find the stream as soon as the daemon has started
	} else {
		c.recheck()
	}
	c.supervisor.Go(func() {
		for restarts := 0; ; {
			select {
			case <-ctx.Done():
				return
			case <-c.rechecks:
			case <-time.After(outdatedEvery):
				if c.isOutdated == nil || !c.isOutdated(ctx) {
					continue
				}
			}
			if c.establish(ctx) && c.failingFor() == 0 {
				restarts = 0
				continue
			}
			if c.embedded != nil && c.needsRestart() {
				c.restart(restarts > 0)
				restarts++
			}
			select {
			case <-ctx.Done():
			case <-time.After(setUpEvery / 4):
			}
		}
	})
}

func (c *conn) establish(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	err := c.nats.LastError()
	if c.nats.IsConnected() {
		err = c.setUp(ctx)
	} else if err == nil {
		err = nats.ErrNoServers
	}
	if err != nil {
		c.fail(err)
		return false
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if !isClosed(c.ready) {
		close(c.ready)
	}
	return true
}

// needsRestart gives a server that only times out much longer. It is most likely short of CPU, which a restart makes worse.
func (c *conn) needsRestart() bool {
	c.mu.Lock()
	timesOut := errors.Is(c.cause, context.DeadlineExceeded)
	c.mu.Unlock()
	if timesOut {
		return c.failingFor() > hangTimeout
	}
	return c.failingFor() > failureTimeout
}

// restart gives up on the files only if they failed before too, and the server itself says so: a mere timeout may be load.
func (c *conn) restart(again bool) {
	c.mu.Lock()
	cause := c.cause
	c.firstFailure = time.Now()
	c.mu.Unlock()
	_, refused := errors.AsType[*jetstream.APIError](cause)
	c.log.Error("restarting the embedded NATS server", "cause", cause)
	if err := c.embedded.restart(again && refused); err != nil {
		c.fail(err)
	}
}

func (c *conn) recheck() {
	select {
	case c.rechecks <- struct{}{}:
	default:
	}
}

// call runs one request once the connection is ready.
func (c *conn) call(ctx context.Context, request func(context.Context) error) error {
	bounded, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	c.mu.Lock()
	ready, cause := c.ready, c.cause
	c.mu.Unlock()
	select {
	case <-ready:
	case <-bounded.Done():
		return fmt.Errorf("NATS is not available: %w", errors.Join(ctx.Err(), cause, errNotReady))
	}
	err := request(bounded)
	if err != nil && ctx.Err() == nil && !isAnswer(err) {
		c.fail(err)
	}
	return err
}

var errNotReady = errors.New("not ready")

// isAnswer reports whether an error is a healthy server's "no".
func isAnswer(err error) bool {
	return errors.Is(err, jetstream.ErrKeyNotFound) || errors.Is(err, jetstream.ErrKeyExists) ||
		errors.Is(err, jetstream.ErrKeyRevisionMismatch) || isTooLarge(err)
}

// isTooLarge reports whether the server's max_payload or the stream's max_msg_size refused a message.
func isTooLarge(err error) bool {
	const messageExceedsMaximum, headerExceedsMaximum = 10054, 10097
	refusal, ok := errors.AsType[*jetstream.APIError](err)
	return errors.Is(err, nats.ErrMaxPayload) || ok && (refusal.ErrorCode == messageExceedsMaximum || refusal.ErrorCode == headerExceedsMaximum)
}

// markHealthy passes on a write's outcome. Only a write ends a failure early, since a full disk still answers reads.
func (c *conn) markHealthy(err error) error {
	if err != nil {
		return err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.cause != nil {
		c.log.Info("NATS takes writes again")
	}
	c.cause, c.firstFailure, c.lastFailure = nil, time.Time{}, time.Time{}
	return nil
}

func (c *conn) fail(err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if now := time.Now(); now.Sub(c.lastFailure) > failureTimeout {
		c.log.Error("cannot connect or write to NATS; events wait until that is possible again", "err", err)
		c.firstFailure = now
	}
	c.cause, c.lastFailure = err, time.Now()
	if isClosed(c.ready) {
		c.ready = make(chan struct{})
	}
	c.recheck()
}

func (c *conn) failingFor() time.Duration {
	c.mu.Lock()
	defer c.mu.Unlock()
	if time.Since(c.lastFailure) > failureTimeout {
		return 0
	}
	return time.Since(c.firstFailure)
}

// Up reports whether the server is reached and takes what it is given.
func (c *conn) Up() bool {
	c.mu.Lock()
	ready := isClosed(c.ready)
	c.mu.Unlock()
	return ready && c.nats.IsConnected() && c.failingFor() == 0
}

// Close ends the connection, and the server if it is embedded.
func (c *conn) Close() {
	c.stop()
	c.supervisor.Wait()
	c.nats.Close()
	if c.embedded != nil {
		c.embedded.stop()
	}
}

func isClosed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}
