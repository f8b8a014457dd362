package backend

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/netdrift/netdrift/intent"
)

const (
	maxRedirects = 5
	maxAnswer    = 16 << 20 // of an API, as opposed to a document

	rateLimitTries = 3
	maxRateWait    = 10 * time.Second
)

// client makes HTTP requests whose errors have one of our causes, and show no URL: URLs can be signed.
type client struct{ http *http.Client }

func newClient(config *tls.Config) client {
	return client{&http.Client{
		Transport: &http.Transport{
			Proxy:               http.ProxyFromEnvironment,
			TLSClientConfig:     config.Clone(),
			TLSHandshakeTimeout: 10 * time.Second,
			IdleConnTimeout:     90 * time.Second,
		},
		CheckRedirect: checkRedirect,
	}}
}

func checkRedirect(next *http.Request, via []*http.Request) error {
	switch first := via[0].URL; {
	case len(via) > maxRedirects:
		return errors.New("too many redirects")
	case first.Scheme == "https" && next.URL.Scheme != "https":
		return errors.New("refused a redirect from HTTPS to plain HTTP")
	case next.URL.Host != first.Host:
		clear(next.Header) // any of them may be a credential
	}
	return nil
}

// send returns the answer if its status is 200, and errUnchanged for 304.
func (c client) send(request *http.Request) (*http.Response, error) {
	for try := 1; ; try++ {
		response, err := c.http.Do(request)
		if err != nil {
			return nil, transportError(err)
		}
		if response.StatusCode == http.StatusOK {
			response.Body = transfer{response.Body}
			return response, nil
		}
		_, _ = io.CopyN(io.Discard, response.Body, 1<<16) // keeps the connection
		response.Body.Close()
		seconds, err := strconv.ParseFloat(response.Header.Get("X-RateLimit-Reset"), 64)
		retry := response.StatusCode == http.StatusTooManyRequests && request.Body == nil && try < rateLimitTries &&
			err == nil && seconds <= maxRateWait.Seconds()
		if !retry || !sleep(request.Context(), time.Duration(seconds*float64(time.Second))) {
			return nil, statusError(response.StatusCode, response.Header.Get("X-Ms-Error-Code"))
		}
	}
}

func (c client) query(request *http.Request, answer any) error {
	response, err := c.send(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	err = json.UnmarshalRead(io.LimitReader(response.Body, maxAnswer), answer)
	if err != nil {
		return fmt.Errorf("%w: the server's answer is cut short, or not that of the expected API", intent.ErrUnreachable)
	}
	return nil
}

func (c client) close() error { //nolint:unparam // it implements store
	c.http.CloseIdleConnections()
	return nil
}

// statusError words an HTTP status, and the backend's own code for it if there is one.
func statusError(status int, code string) error {
	if code == "" {
		code = http.StatusText(status)
	}
	answer := fmt.Sprintf("the server answered %d %.40s", status, code)
	switch {
	case status == http.StatusNotModified:
		return errUnchanged
	case status == http.StatusNoContent:
		return fmt.Errorf("%w: %s, so no state has been written yet", intent.ErrEmpty, answer)
	case status == http.StatusUnauthorized, status == http.StatusForbidden, status == http.StatusProxyAuthRequired:
		return fmt.Errorf("%w: %s", intent.ErrDenied, answer)
	case status == http.StatusNotFound, status == http.StatusGone:
		return fmt.Errorf("%w: %s", intent.ErrAbsent, answer)
	case status == http.StatusRequestTimeout, status == http.StatusTooManyRequests, status >= http.StatusInternalServerError:
		return fmt.Errorf("%w: %s", intent.ErrUnreachable, answer)
	}
	return errors.New(answer)
}

func transportError(err error) error {
	if withURL, ok := errors.AsType[*url.Error](err); ok {
		err = withURL.Err
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return fmt.Errorf("%w: no answer in time: %w", intent.ErrUnreachable, context.DeadlineExceeded)
	}
	return fmt.Errorf("%w: %w", intent.ErrUnreachable, err)
}

// transfer gives a cause to the failures of a download that has begun.
type transfer struct{ io.ReadCloser }

func (t transfer) Read(p []byte) (int, error) {
	n, err := t.ReadCloser.Read(p)
	switch {
	case err == nil:
		return n, nil
	case errors.Is(err, io.ErrUnexpectedEOF):
		return n, fmt.Errorf("%w: the transfer broke off", intent.ErrTruncated)
	case errors.Is(err, io.EOF):
		return n, io.EOF
	}
	return n, transportError(err)
}
