// Package ndo speaks the REST API of Nexus Dashboard Orchestrator, on Nexus Dashboard or standalone.
//
// On NDO a GET can deploy a template, so neither Client nor Writer sends a path that is not on its allow-list.
package ndo

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"sync"
	"time"

	"github.com/netdrift/netdrift/internal/client/login"
	"github.com/netdrift/netdrift/internal/client/rest"
)

const (
	maxAnswer = 64 << 20
	retries   = 2

	// id admits no dot, slash or percent sign: a proxy may decode an escaped "../" before it routes.
	id = `[\w-]{1,128}`
)

var readable = regexp.MustCompile(`^api/(?:v2/sites(?:/` + id + `)?|v1/(?:` +
	`platform/(?:version|systemConfig|remote-locations/` + id + `)` +
	`|sites|tenants|users|audit-records\?[\w=&:.%-]+|(?:schemas|templates|tenants|sites|users|labels)/` + id +
	`|schemas/` + id + `/policy-states` +
	`|templates/objects\?type=\w+&tenant-id=[\w.~%+-]*&include-common=true))$`)

// Options says where an orchestrator is and how to log in.
type Options struct {
	// URL is the address of the Nexus Dashboard, such as https://nd.example.com.
	URL string
	// Standalone is set for an orchestrator that does not run on Nexus Dashboard.
	Standalone bool
	// TLS verifies the orchestrator. Nil means the system's roots.
	TLS *tls.Config
	// Route is the way there, if not the direct one.
	Route rest.Route
	// Logins, if set, pauses credentials that have been refused.
	Logins *login.Guard

	Username string
	// Password is called at each login, so that a rotated secret takes effect.
	Password func() (string, error)
	// Domain is the name of the login domain, or empty for the default.
	Domain string

	// Backoff is the first pause after a busy answer. The default is 4 s.
	Backoff time.Duration
}

// Client reads documents. It is safe for concurrent use.
type Client struct {
	options Options
	http    *http.Client
	api     string // what stands before "api/v1/"

	mu      sync.Mutex // held during a login, so that there is one at a time
	token   string
	renewAt time.Time
}

// New checks the options. It does not connect.
func New(options Options) (*Client, error) {
	var err error
	options.URL, err = rest.BaseURL(options.URL)
	if err != nil {
		return nil, err
	}
	if options.Username == "" || options.Password == nil {
		return nil, errors.New("NDO needs a username and a password")
	}
	options.Backoff = cmp.Or(options.Backoff, 4*time.Second)
	c := &Client{options: options, http: rest.Client(options.TLS, options.Route), api: options.URL + "/mso/"}
	if options.Standalone {
		c.api = options.URL + "/"
	}
	return c, nil
}

// Close drops idle connections.
func (c *Client) Close() { c.http.CloseIdleConnections() }

// Get returns the JSON at an API path such as "api/v1/schemas/ID". What NDO refuses is an *Error.
func (c *Client) Get(ctx context.Context, path string) ([]byte, error) {
	if !readable.MatchString(path) {
		return nil, fmt.Errorf("%q is not a path that netdrift reads", path)
	}
	return c.call(ctx, http.MethodGet, path, nil)
}

// call sends a request with a token. It logs in again once, and repeats what NDO was too busy for.
func (c *Client) call(ctx context.Context, method, path string, body []byte) ([]byte, error) {
	var refused string
	for attempt := 0; ; {
		token, err := c.session(ctx, refused)
		if err != nil {
			return nil, err
		}
		answer, err := c.send(ctx, method, c.api+path, token, body)
		if err != nil {
			return nil, fmt.Errorf("%s %s: %w", method, path, err)
		}
		failure := checkAnswer(method, answer)
		if failure == nil {
			return answer.Body, nil
		}
		password, _ := c.options.Password() // One that cannot be read now was not sent lately.
		failure.Message = login.Redact(failure.Message, password, token)
		switch {
		case failure.expired() && refused == "":
			refused = token
		case attempt < retries && (failure.turnedAway() || method == http.MethodGet && failure.transient()):
			if err := rest.Pause(ctx, attempt, c.options.Backoff, answer.Header); err != nil {
				return nil, fmt.Errorf("%s %s: %w after %w", method, path, err, failure)
			}
			attempt++
		default:
			return nil, fmt.Errorf("%s %s: %w", method, path, failure)
		}
	}
}

func (c *Client) send(ctx context.Context, method, url, token string, body []byte) (rest.Answer, error) {
	request, err := http.NewRequestWithContext(ctx, method, url, bytes.NewReader(body))
	if err != nil {
		return rest.Answer{}, err
	}
	request.Header.Set("Accept", "application/json")
	request.Header.Set("Content-Type", "application/json")
	if token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	return rest.Do(c.http, request, maxAnswer)
}
