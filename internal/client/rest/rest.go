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
	"strconv"
	"strings"
	"time"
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

// Client returns a client that uses no proxy and follows no redirect,
// so that credentials go only to the configured host, and only the paths asked for are requested.
func Client(config *tls.Config) *http.Client {
	return &http.Client{
		Timeout:       2 * time.Minute,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		Transport: &http.Transport{
			DialContext:         (&net.Dialer{Timeout: 10 * time.Second}).DialContext,
			TLSClientConfig:     config.Clone(),
			TLSHandshakeTimeout: 10 * time.Second,
			IdleConnTimeout:     90 * time.Second,
			MaxIdleConnsPerHost: 4,
		},
	}
}

// Answer is a response that was read to its end.
type Answer struct {
	Status int
	Header http.Header
	Body   []byte
}

// Do sends a request and reads an answer of at most limit bytes. Its errors leave out the URL.
func Do(client *http.Client, request *http.Request, limit int64) (Answer, error) {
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
