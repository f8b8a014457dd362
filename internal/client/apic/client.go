// Package apic is a client for the REST API of a cluster of Cisco APICs.
//
// A Client only reads, and is safe for concurrent use. Writing takes a Writer.
package apic

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"github.com/netdrift/netdrift/internal/client/login"
	"github.com/netdrift/netdrift/internal/client/rest"
)

const (
	requestTimeout = 100 * time.Second // the APIC's web server gives up after 90 s
	maxAnswerBytes = 256 << 20
	busyRetries    = 4

	// defaultRate is half of the most that the APIC's own throttle can be set to allow.
	defaultRate = 20
)

// Config says where a cluster is and how to log in.
type Config struct {
	// URLs are the controllers, such as https://apic1.example.com. One is used until it fails.
	URLs []string
	// TLS verifies the controllers. Nil means the system's roots.
	TLS *tls.Config
	// Route is the way there, if not the direct one.
	Route rest.Route
	// Logins, if set, pauses credentials that have been refused.
	Logins *login.Guard
	// Credentials is called for every login and signature, so that a rotated secret takes effect.
	Credentials func() (Credentials, error)
	// Backoff is the first pause after a busy answer; each further one doubles. The default is 500 ms.
	Backoff time.Duration
	// Rate is the most requests that are sent in a second. The default is 20.
	Rate int
}

// Client reads from one cluster.
type Client struct {
	http        *http.Client
	credentials func() (Credentials, error)
	logins      *login.Guard
	backoff     time.Duration
	pace        *rate.Limiter
	controllers []*controller
	current     atomic.Int32 // index into controllers
}

// New checks the configuration. It does not connect.
func New(config Config) (*Client, error) {
	if len(config.URLs) == 0 {
		return nil, errors.New("no APIC URL is given")
	}
	if config.Credentials == nil {
		return nil, errors.New("no APIC credentials are given")
	}
	c := &Client{http: rest.Client(config.TLS, config.Route), logins: config.Logins, credentials: config.Credentials, backoff: cmp.Or(config.Backoff, 500*time.Millisecond)}
	perSecond := cmp.Or(config.Rate, defaultRate)
	c.pace = rate.NewLimiter(rate.Limit(perSecond), perSecond/2+1)
	for i, address := range config.URLs {
		base, err := rest.BaseURL(address)
		if err != nil {
			return nil, fmt.Errorf("APIC %d: %w", i+1, err)
		}
		c.controllers = append(c.controllers, &controller{base: base, host: strings.TrimPrefix(base, "https://")})
	}
	return c, nil
}

// Close drops idle connections. Sessions are left to expire.
func (c *Client) Close() { c.http.CloseIdleConnections() }

// Get runs a query. It logs in, waits out a busy controller and moves to the next one as needed.
// An answer without objects means that the APIC shows none: every other empty answer is an error.
func (c *Client) Get(ctx context.Context, query Query) (Answer, error) {
	return c.anywhere(ctx, query.request())
}

// A request is one call, before it has a controller and a login.
type request struct {
	method  string
	target  string // escaped path and query
	body    []byte
	cookies []string
	secrets []string // what an error must not quote
	paged   bool     // the answer may hold fewer objects than it counts
	// optional is set where the account may lack the right. Only a refusal that blames the token then leads to a new login.
	optional bool
}

// anywhere sends a request to the current controller, or to the next that works.
func (c *Client) anywhere(ctx context.Context, r request) (Answer, error) {
	var failures []error
	first := int(c.current.Load())
	for i := range c.controllers {
		index := (first + i) % len(c.controllers)
		answer, err := c.sendWithRetry(ctx, c.controllers[index], r)
		// A verdict would be the same everywhere, and a wrong password tried on each could lock the account.
		if err == nil || isVerdict(err) || errors.Is(ctx.Err(), context.Canceled) {
			return answer, err
		}
		// Move on even when time is up, or a controller that hangs would use up every deadline.
		c.current.Store(int32((index + 1) % len(c.controllers)))
		failures = append(failures, fmt.Errorf("%s: %w", c.controllers[index].host, err))
		if ctx.Err() != nil {
			break
		}
	}
	return Answer{}, errors.Join(failures...)
}

// sendWithRetry sends a request to one controller, and again while that is busy.
func (c *Client) sendWithRetry(ctx context.Context, to *controller, r request) (Answer, error) {
	for try := 0; ; try++ {
		answer, err := c.authorized(ctx, to, r)
		busy, ok := errors.AsType[*busyError](err)
		if !ok || try == busyRetries {
			return answer, err
		}
		if err := rest.Pause(ctx, try, c.backoff, busy.header); err != nil {
			return Answer{}, err
		}
	}
}

// send makes one HTTP exchange and judges its answer.
func (c *Client) send(ctx context.Context, to *controller, r request) (Answer, error) {
	if err := sleep(ctx, c.pace.Reserve().Delay()); err != nil {
		return Answer{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	req, err := http.NewRequestWithContext(ctx, r.method, to.base+r.target, bytes.NewReader(r.body))
	if err != nil {
		return Answer{}, withoutURL(err)
	}
	if r.body != nil {
		req.Header.Set("Content-Type", "application/json")
	}
	if r.cookies != nil {
		req.Header.Set("Cookie", strings.Join(r.cookies, "; "))
	}
	response, err := rest.Do(c.http, req, maxAnswerBytes)
	if err != nil {
		return Answer{}, err
	}
	answer, err := checkAnswer(response, r)
	answer.Controller = to.host
	return answer, err
}

// withoutURL strips the URL from an error of net/http, for a DN or a socket's path can hold a secret.
func withoutURL(err error) error {
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		return wrapped.Err
	}
	return err
}

func sleep(ctx context.Context, d time.Duration) error {
	if d <= 0 {
		return nil
	}
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
