// Package rest holds what the HTTPS clients of the controllers have in common.
package rest

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/netdrift/netdrift/internal/client/trace"
)

const maxPause = time.Minute

// BaseURL checks a controller's address and returns it without a trailing slash.
// Its error does not quote the address, which may hold a password.
func BaseURL(address string) (string, error) {
	u, err := url.Parse(address)
	if err == nil && u.User != nil {
		return "", errors.New("the URL holds a login; move it to username and password")
	}
	if err != nil || u.Scheme != "https" || u.Hostname() == "" || u.RawQuery != "" || u.Fragment != "" {
		return "", errors.New(`a controller's URL must look like "https://controller.example.net"`)
	}
	return strings.TrimRight(u.String(), "/"), nil
}

// Route is the way to a controller. The zero Route is a direct connection.
type Route struct {
	// Proxy, if set, is asked for the proxy's address at each request.
	Proxy func(*http.Request) (*url.URL, error)
	// Dial, if set, opens the TCP connections, as a jump host does.
	Dial func(ctx context.Context, network, address string) (net.Conn, error)
}

// Client returns a client that takes no proxy from the environment and follows no redirect,
// so that credentials go only to the configured host, and only the paths asked for are requested.
func Client(config *tls.Config, route Route) *http.Client {
	if route.Dial == nil {
		route.Dial = (&net.Dialer{Timeout: 10 * time.Second}).DialContext
	}
	return &http.Client{
		Timeout:       2 * time.Minute,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		Transport: &http.Transport{
			Proxy:                  route.Proxy,
			OnProxyConnectResponse: checkProxyAnswer,
			DialContext:            route.Dial,
			TLSClientConfig:        config.Clone(),
			TLSHandshakeTimeout:    10 * time.Second,
			IdleConnTimeout:        90 * time.Second,
			MaxIdleConnsPerHost:    4,
		},
	}
}

// checkProxyAnswer says that it was the proxy that refused, where net/http would give only the status text.
func checkProxyAnswer(_ context.Context, proxy *url.URL, request *http.Request, response *http.Response) error {
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("the proxy %s refuses to connect to %s (HTTP %d)", proxy.Host, request.Host, response.StatusCode)
	}
	return nil
}

// Answer is a response that was read to its end.
type Answer struct {
	Status int
	Header http.Header
	Body   []byte
}

// Do sends a request and reads an answer of at most limit bytes. Its errors leave out the URL.
func Do(client *http.Client, request *http.Request, limit int64) (Answer, error) {
	answer, err := do(client, request, limit)
	exchange := trace.Exchange{Protocol: "https", Request: request.Method + " " + pathStart(request.URL.Path), Bytes: len(answer.Body)}
	if err == nil {
		exchange.Status = strconv.Itoa(answer.Status)
	}
	trace.From(request.Context()).Exchanged(exchange)
	return answer, err
}

// pathStart keeps as much of a path as says what kind of thing it names. What follows can be a name or a secret.
func pathStart(path string) string { return kindOfPath.FindString(path) }

var kindOfPath = regexp.MustCompile(`^(/mso)?(/api(/v\d+|/node)?(/mo/uni|/class)?)?(/[A-Za-z]+(\.json)?)?`)

func do(client *http.Client, request *http.Request, limit int64) (Answer, error) {
	response, err := client.Do(request)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return Answer{}, failure.Err
	} else if err != nil {
		return Answer{}, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, limit+1))
	if err != nil {
		return Answer{}, fmt.Errorf("the answer broke off: %w", err)
	}
	if int64(len(body)) > limit {
		return Answer{}, fmt.Errorf("the answer is larger than %d bytes", limit)
	}
	return Answer{response.StatusCode, response.Header, body}, nil
}

// Pause waits before a retry: base, doubled for each earlier attempt, or what Retry-After asks if that is longer.
func Pause(ctx context.Context, attempt int, base time.Duration, header http.Header) error {
	pause := base << min(attempt, 16)
	pause += rand.N(pause/4 + 1)
	if seconds, err := strconv.ParseUint(header.Get("Retry-After"), 10, 16); err == nil {
		pause = max(pause, time.Duration(seconds)*time.Second)
	}
	select {
	case <-time.After(min(pause, maxPause)):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
