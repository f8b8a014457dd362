package apic

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/coder/websocket"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/sync/errgroup"
)

const (
	subscriptionLifetime = 600 * time.Second
	maxEventBytes        = 32 << 20
)

// ErrNoSubscriptions means that a controller which answers queries refuses a websocket or a subscription.
var ErrNoSubscriptions = errors.New("the APIC offers no subscriptions")

// Subscribe reports changes to what the queries select, until the context ends or the subscription breaks.
// It calls ready once all that the APIC accepts are in place, and event with the objects of each message. Nothing is replayed.
func (c *Client) Subscribe(ctx context.Context, queries []Query, ready func(), event func([]Object)) error {
	// Subscriptions belong to one controller's session, so find one that works and stay with it.
	if _, err := c.Get(ctx, Query{DN: "uni", ConfigOnly: true}); err != nil {
		return err
	}
	to := c.controllers[c.current.Load()]
	s, cookies, err := c.socketSession(ctx, to)
	if err != nil {
		return err
	}
	socket, err := c.dial(ctx, to, s.token)
	if err != nil {
		return err
	}
	defer socket.CloseNow() //nolint:errcheck // nothing is left to lose
	socket.SetReadLimit(maxEventBytes)

	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return listen(ctx, socket, event) })
	group.Go(func() error {
		refreshes, err := c.subscribeEach(ctx, to, queries, cookies)
		if err != nil {
			return err
		}
		ready()
		return c.keepAlive(ctx, to, refreshes, min(s.lifetime, subscriptionLifetime)/3)
	})
	return group.Wait()
}

// subscribeEach returns the requests that refresh the subscriptions. It passes over a query that the APIC refuses,
// such as one for a subtree that is too big, and fails only if it refuses them all.
func (c *Client) subscribeEach(ctx context.Context, to *controller, queries []Query, cookies []string) ([]request, error) {
	var refreshes []request
	refusal := ErrNoSubscriptions
	for i, query := range queries {
		if i > 0 {
			if err := sleep(ctx, c.subscriptionGap()); err != nil {
				return nil, err
			}
		}
		r := query.request("subscription=yes", fmt.Sprintf("refresh-timeout=%.0f", subscriptionLifetime.Seconds()))
		r.optional = true
		answer, err := c.sendWithRetry(ctx, to, r.with(cookies...))
		switch {
		case IsRefusal(err) || IsTooBig(err):
			refusal = fmt.Errorf("%w: %w", ErrNoSubscriptions, err)
		case err != nil:
			return nil, fmt.Errorf("subscribe: %w", err)
		case answer.subscription != "":
			refresh := request{method: http.MethodGet, target: "/api/subscriptionRefresh.json?id=" + escape(answer.subscription)}
			refreshes = append(refreshes, refresh.with(cookies...))
		}
	}
	if len(refreshes) == 0 {
		return nil, refusal
	}
	return refreshes, nil
}

// subscriptionGap is 100 ms at the default rate. The APIC's web server has been seen to fail without such a pause.
func (c *Client) subscriptionGap() time.Duration {
	return time.Duration(2 * float64(time.Second) / float64(c.pace.Limit()))
}

// socketSession returns the session that opens a socket, and the cookies that tie a request to it.
func (c *Client) socketSession(ctx context.Context, to *controller) (session, []string, error) {
	credentials, err := c.currentCredentials()
	if err != nil {
		return session{}, nil, err
	}
	if credentials.Key == nil {
		s, err := c.session(ctx, to, credentials, "")
		return s, nil, err
	}
	s, err := sessionIn(c.sendWithRetry(ctx, to, request{method: http.MethodGet, target: "/api/webtokenSession.json"}))
	if err != nil {
		return session{}, nil, fmt.Errorf("get a token for the websocket: %w", err)
	}
	return s, []string{"APIC-WebSocket-Session=" + s.token}, nil
}

func (c *Client) dial(ctx context.Context, to *controller, token string) (*websocket.Conn, error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	//nolint:bodyclose // the library closes it
	socket, response, err := websocket.Dial(ctx, to.base+"/socket"+escape(token), &websocket.DialOptions{HTTPClient: c.http})
	if err != nil && response != nil && response.StatusCode < http.StatusInternalServerError {
		return nil, fmt.Errorf("%w: the websocket got HTTP %d", ErrNoSubscriptions, response.StatusCode)
	} else if err != nil {
		return nil, fmt.Errorf("open the websocket of %s: %w", to.host, withoutURL(err))
	}
	return socket, nil
}

func listen(ctx context.Context, socket *websocket.Conn, event func([]Object)) error {
	for {
		_, data, err := socket.Read(ctx)
		if err != nil {
			return fmt.Errorf("read the websocket: %w", err)
		}
		var message struct {
			Objects []jsontext.Value `json:"imdata"`
		}
		if json.Unmarshal(data, &message, lenient) != nil {
			return fmt.Errorf("the websocket sent %s in place of an event", describe(data))
		}
		event(objectsOf(message.Objects))
	}
}

// keepAlive refreshes subscriptions, and through those requests the session that holds them.
func (c *Client) keepAlive(ctx context.Context, to *controller, refreshes []request, period time.Duration) error {
	for {
		if err := sleep(ctx, period); err != nil {
			return err
		}
		for _, refresh := range refreshes {
			if _, err := c.sendWithRetry(ctx, to, refresh); err != nil {
				return fmt.Errorf("refresh a subscription: %w", err)
			}
			if err := sleep(ctx, c.subscriptionGap()); err != nil {
				return err
			}
		}
	}
}
