package backend

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"

	"github.com/netdrift/netdrift/intent"
)

// httpBackend is Terraform's http backend, or any URL that serves a document.
type httpBackend struct {
	client
	url  *url.URL
	opts Options
}

func openHTTP(opts Options) (store, error) {
	address, err := url.Parse(opts.Location)
	if err != nil || address.Host == "" {
		return nil, errors.New("the source is not a valid URL") // which may hold a password
	}
	w := &httpBackend{client: newClient(opts.TLS), url: address, opts: opts}
	if state := asGitLab(w); state != nil {
		return state, nil
	}
	return w, nil
}

func (w *httpBackend) list(context.Context) ([]string, error) {
	return []string{w.url.Scheme + "://" + w.url.Host + w.url.EscapedPath()}, nil
}

func (w *httpBackend) matches(string) bool { return false }

func (w *httpBackend) request(ctx context.Context, method, address string, body io.Reader) (*http.Request, error) {
	request, err := http.NewRequestWithContext(ctx, method, address, body)
	if err != nil {
		return nil, transportError(err)
	}
	for name, value := range w.opts.Headers {
		request.Header.Set(name, value)
	}
	password, passwordErr := reveal(w.opts.Password)
	token, tokenErr := reveal(w.opts.Token)
	if token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	} else if w.opts.Username != "" || password != "" {
		request.SetBasicAuth(w.opts.Username, password)
	}
	return request, cmp.Or(passwordErr, tokenErr)
}

func (w *httpBackend) read(ctx context.Context, _, known string) (io.ReadCloser, string, error) {
	request, err := w.request(ctx, http.MethodGet, w.url.String(), nil)
	if err != nil {
		return nil, "", err
	}
	if known != "" {
		request.Header.Set("If-None-Match", known)
	}
	response, err := w.send(request)
	if errors.Is(err, errUnchanged) && known == "" {
		return nil, "", errors.New("the server answered 304 Not Modified to a request with no condition")
	} else if err != nil {
		return nil, "", err
	}
	body := bufio.NewReader(response.Body)
	start, err := body.Peek(512)
	if isWebPage(start) {
		err = fmt.Errorf("%w: the server answered with a web page, perhaps a login form", intent.ErrDenied)
	}
	if err != nil && !errors.Is(err, io.EOF) {
		response.Body.Close()
		return nil, "", err
	}
	return readCloser{body, response.Body.Close}, response.Header.Get("ETag"), nil
}

func isWebPage(start []byte) bool {
	return strings.HasPrefix(http.DetectContentType(start), "text/html")
}

// lock cannot tell: the protocol's only way to see a lock is to take it.
func (w *httpBackend) lock(context.Context, string) LockState { return LockUnknown }
