package notify

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/netdrift/netdrift/internal/client/rest"
	"github.com/netdrift/netdrift/internal/config"
	"github.com/netdrift/netdrift/internal/text/selector"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

const requestTimeout = 10 * time.Second

// endpoint is a receiver's HTTP side. Its URL is a secret, which no error or log line holds.
type endpoint struct {
	receiver config.Receiver
	log      *slog.Logger

	failing                atomic.Bool
	sent, failed, rejected atomic.Uint64
}

// statusError is an answer other than success. It leaves out the answer's body, which may quote the URL.
type statusError struct {
	status int
	header http.Header
}

func (e *statusError) Error() string {
	return fmt.Sprintf("the receiver answered %d %s", e.status, http.StatusText(e.status))
}

// isRejection reports whether a receiver refused the content itself, so that sending it again would only hold up what follows.
func isRejection(err error) bool {
	answer, ok := errors.AsType[*statusError](err)
	return ok && slices.Contains([]int{http.StatusBadRequest, http.StatusRequestEntityTooLarge, http.StatusUnprocessableEntity}, answer.status)
}

// selects reports whether the receiver's selectors let a finding through.
func (e *endpoint) selects(f *pb.Finding, labels map[string]string) bool {
	matches := func(s selector.Selector) bool { return s.Matches(f, labels) }
	return (len(e.receiver.Match) == 0 || slices.ContainsFunc(e.receiver.Match, matches)) && !slices.ContainsFunc(e.receiver.Except, matches)
}

// postJSON sends a body, and logs and counts the outcome. It returns an error only if a retry may help.
func postJSON[Body any](ctx context.Context, e *endpoint, body Body) error {
	text, err := json.Marshal(body)
	if err == nil {
		err = e.post(ctx, text)
	}
	wasFailing := e.failing.Swap(err != nil)
	switch {
	case isRejection(err):
		e.rejected.Add(1)
		e.log.Error("a receiver rejected a notification, which is dropped", "err", err)
		return nil
	case err != nil:
		e.failed.Add(1)
		if !wasFailing {
			e.log.Error("cannot notify a receiver; its notifications wait", "err", err)
		}
		return err
	}
	e.sent.Add(1)
	if wasFailing {
		e.log.Info("a receiver takes notifications again")
	}
	return nil
}

// post reads the URL, the token and the certificates anew, so that rotating them needs no reload.
func (e *endpoint) post(ctx context.Context, body []byte) error {
	address, err := e.receiver.Address()
	if err != nil {
		return fmt.Errorf("url: %w", err)
	}
	if e.receiver.Type == config.ReceiverAlertmanager && !strings.HasSuffix(address.Path, alertsPath) {
		address = address.JoinPath(alertsPath)
	}
	token, err := e.receiver.Token.Read()
	if err != nil {
		return fmt.Errorf("token: %w", err)
	}
	tls, err := e.receiver.TLS.Config()
	if err != nil {
		return fmt.Errorf("tls: %w", err)
	}

	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address.String(), bytes.NewReader(body))
	if err != nil {
		return errors.New("url: it is not valid") // The error would quote it.
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "netdrift")
	if token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	// Unlike a device, a chat service often lies behind a proxy. A redirect is not followed, since it would take the token along.
	transport := &http.Transport{Proxy: http.ProxyFromEnvironment, TLSClientConfig: tls, DisableKeepAlives: true}
	response, err := transport.RoundTrip(withLogin(request))
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode/100 != 2 {
		return &statusError{response.StatusCode, response.Header}
	}
	return nil
}

// withLogin turns a login in the URL into basic auth, which a transport does not do by itself.
func withLogin(request *http.Request) *http.Request {
	if login := request.URL.User; login != nil {
		password, _ := login.Password()
		request.SetBasicAuth(login.Username(), password)
	}
	return request
}

// backOff waits before the next attempt: up to a minute, and as long as the receiver has asked within that.
func backOff(ctx context.Context, attempt int, err error) {
	var header http.Header
	if answer, ok := errors.AsType[*statusError](err); ok {
		header = answer.header
	}
	_ = rest.Pause(ctx, attempt, time.Second, header) // The caller sees that ctx has ended.
}
