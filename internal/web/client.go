package web

import (
	"bufio"
	"bytes"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"maps"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
	"unicode"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/emptypb"

	"github.com/netdrift/netdrift/internal/web/login"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

const (
	callTimeout = 2 * time.Minute // Verify reads a device
	maxAnswer   = 256 << 20
	maxEvent    = 8 << 20
)

// ErrUnreachable is wrapped by a Client's error when no answer came.
var ErrUnreachable = errors.New("cannot reach the daemon")

var lenient = protojson.UnmarshalOptions{DiscardUnknown: true}

// ClientOptions says how to reach a daemon.
type ClientOptions struct {
	// URL may hold a login for basic auth.
	URL string
	TLS *tls.Config
	// Token may be nil. If it fails, a request that only reads is still tried, since not every daemon asks for a token then.
	Token func() (string, error)
}

// Client calls a daemon's API. It is safe across goroutines.
type Client struct {
	base  string
	login *url.Userinfo
	token func() (string, error)
	http  *http.Client
}

// NewClient returns a client, without connecting to the daemon.
func NewClient(options ClientOptions) (*Client, error) {
	base, err := url.Parse(options.URL)
	if err != nil || base.Host == "" || base.Scheme != "http" && base.Scheme != "https" || base.RawQuery != "" {
		return nil, errors.New(`the daemon's URL must look like "http://127.0.0.1:9475"`)
	}
	c := &Client{login: base.User, token: options.Token, http: &http.Client{
		Transport: &http.Transport{TLSClientConfig: options.TLS, IdleConnTimeout: time.Minute},
		// A redirect would take the token along.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
	base.User, base.Fragment = nil, ""
	c.base = strings.TrimRight(base.String(), "/")
	return c, nil
}

// Close drops idle connections.
func (c *Client) Close() { c.http.CloseIdleConnections() }

// Findings yields every finding that passes the filter, and fetches each page when it is needed.
func (c *Client) Findings(ctx context.Context, filter url.Values) iter.Seq2[*pb.Finding, error] {
	return list(ctx, c, "/findings", filter, (*pb.Report).GetFindings)
}

// Targets yields every target that passes the filter.
func (c *Client) Targets(ctx context.Context, filter url.Values) iter.Seq2[*pb.Target, error] {
	return list(ctx, c, "/targets", filter, (*pb.Report).GetTargets)
}

func list[T any](ctx context.Context, c *Client, path string, filter url.Values, items func(*pb.Report) []*T) iter.Seq2[*T, error] {
	return func(yield func(*T, error) bool) {
		parameters := url.Values{"page_size": {strconv.Itoa(maxPageSize)}}
		maps.Copy(parameters, filter)
		for {
			page := new(pb.Report)
			if err := c.call(ctx, http.MethodGet, path+"?"+parameters.Encode(), nil, page); err != nil {
				yield(nil, err)
				return
			}
			for _, item := range items(page) {
				if !yield(item, nil) {
					return
				}
			}
			if page.GetNextPageToken() == "" {
				return
			}
			parameters.Set("page_token", page.GetNextPageToken())
		}
	}
}

// Finding returns a finding as the daemon last saw it, or ErrNotFound.
func (c *Client) Finding(ctx context.Context, target, id string) (*pb.Finding, error) {
	finding := new(pb.Finding)
	return finding, c.call(ctx, http.MethodGet, findingPath(target, id), nil, finding)
}

// Verify has the daemon look at a finding's intent and read its device once more.
func (c *Client) Verify(ctx context.Context, target, id string) (*pb.Verdict, error) {
	verdict := new(pb.Verdict)
	return verdict, c.call(ctx, http.MethodPost, findingPath(target, id)+"/verify", nil, verdict)
}

// Intents returns the state of every intent.
func (c *Client) Intents(ctx context.Context) ([]*pb.Intent, error) {
	list := new(pb.Report)
	err := c.call(ctx, http.MethodGet, "/intents", nil, list)
	return list.GetIntents(), err
}

// Silences returns the silences that have not ended.
func (c *Client) Silences(ctx context.Context) (*pb.Silences, error) {
	silences := new(pb.Silences)
	return silences, c.call(ctx, http.MethodGet, "/silences", nil, silences)
}

// Acceptances returns what is accepted on the targets that pass the filter.
func (c *Client) Acceptances(ctx context.Context, filter url.Values) (*pb.Acceptances, error) {
	acceptances := new(pb.Acceptances)
	return acceptances, c.call(ctx, http.MethodGet, "/acceptances?"+filter.Encode(), nil, acceptances)
}

// AddSilence returns the silence with its id.
func (c *Client) AddSilence(ctx context.Context, silence *pb.Silence) (*pb.Silence, error) {
	added := new(pb.Silence)
	return added, c.call(ctx, http.MethodPost, "/silences", silence, added)
}

// RemoveSilence ends a silence now.
func (c *Client) RemoveSilence(ctx context.Context, id, author string) error {
	return c.call(ctx, http.MethodDelete, "/silences/"+segment(id)+"?author="+url.QueryEscape(author), nil, new(emptypb.Empty))
}

// Accept acknowledges findings until they change.
func (c *Client) Accept(ctx context.Context, request *pb.AcceptRequest) (*pb.AcceptResponse, error) {
	response := new(pb.AcceptResponse)
	return response, c.call(ctx, http.MethodPost, "/accept", request, response)
}

// Events calls connected once the daemon has begun to send, and then each for every event that passes the filter.
// It always returns an error: that of each, or why the stream ended.
func (c *Client) Events(ctx context.Context, filter url.Values, connected func(), each func(*pb.Event) error) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	silent := time.AfterFunc(3*heartbeat, cancel)
	defer silent.Stop()
	body, err := c.open(ctx, http.MethodGet, "/events?"+filter.Encode(), nil)
	if err != nil {
		return err
	}
	defer body.Close()
	connected()

	lines := bufio.NewScanner(body)
	lines.Buffer(nil, maxEvent)
	for ; lines.Scan(); silent.Reset(3 * heartbeat) {
		if len(lines.Bytes()) == 0 {
			continue
		}
		event := new(pb.Event)
		if lenient.Unmarshal(lines.Bytes(), event) != nil {
			break // a line that the end of the connection cut short
		}
		if err := each(event); err != nil {
			return err
		}
	}
	return fmt.Errorf("%w at %s: its events ended", ErrUnreachable, c.base)
}

func findingPath(target, id string) string {
	return "/targets/" + segment(target) + "/findings/" + segment(id)
}

// segment also escapes dots, so that the name ".." stays a name.
func segment(name string) string { return strings.ReplaceAll(url.PathEscape(name), ".", "%2E") }

func (c *Client) call(ctx context.Context, method, path string, request, answer proto.Message) error {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	body, err := c.open(ctx, method, path, request)
	if err != nil {
		return err
	}
	defer body.Close()
	text, err := io.ReadAll(io.LimitReader(body, maxAnswer))
	if err != nil {
		return fmt.Errorf("%w at %s: %w", ErrUnreachable, c.base, err)
	}
	if err := lenient.Unmarshal(text, answer); err != nil {
		return fmt.Errorf("%s does not answer like netdrift: %w", c.base, err)
	}
	return nil
}

func (c *Client) open(ctx context.Context, method, path string, message proto.Message) (io.ReadCloser, error) {
	request, err := c.newRequest(ctx, method, path, message)
	if err != nil {
		return nil, err
	}
	response, err := c.http.Do(request)
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return nil, fmt.Errorf("%w at %s: %w", ErrUnreachable, c.base, failed.Err)
	}
	if response.StatusCode != http.StatusOK {
		defer response.Body.Close()
		return nil, c.refusal(response)
	}
	return response.Body, nil
}

func (c *Client) newRequest(ctx context.Context, method, path string, message proto.Message) (*http.Request, error) {
	var body []byte
	if message != nil {
		var err error
		body, err = snakeCase.Marshal(message)
		if err != nil {
			return nil, err
		}
	}
	request, err := http.NewRequestWithContext(ctx, method, c.base+"/api/v1"+path, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	if c.login != nil {
		password, _ := c.login.Password()
		request.SetBasicAuth(c.login.Username(), password)
	}
	if method != http.MethodGet {
		request.Header.Set("Content-Type", "application/json")
	}
	token, err := c.readToken()
	if err != nil && method != http.MethodGet {
		return nil, err
	}
	if token != "" {
		request.Header.Set(login.TokenHeader, token)
	}
	return request, nil
}

func (c *Client) readToken() (string, error) {
	if c.token == nil {
		return "", nil
	}
	token, err := c.token()
	if strings.ContainsFunc(token, unicode.IsControl) {
		err = errors.New("it is not one line of text")
	}
	if err != nil {
		return "", fmt.Errorf("cannot get the daemon's token: %w", err)
	}
	return token, nil
}

// refusal gives ErrNotFound only on the API's own word: a proxy's 404 says nothing about a finding.
func (c *Client) refusal(response *http.Response) error {
	text, _ := io.ReadAll(io.LimitReader(response.Body, 64<<10))
	var answer failure
	switch {
	case json.Unmarshal(text, &answer) == nil && answer.Error != "":
		if _, err := c.readToken(); err != nil && response.StatusCode == http.StatusUnauthorized {
			return err
		}
		kinds := map[int]error{http.StatusBadRequest: ErrBadRequest, http.StatusNotFound: ErrNotFound}
		return problem{kinds[response.StatusCode], answer.Error}
	case response.StatusCode == http.StatusUnauthorized:
		return fmt.Errorf("%s wants a valid login; write it in the URL, as https://USER:PASSWORD@HOST", c.base)
	}
	line, _, _ := bytes.Cut(text, []byte("\n"))
	return fmt.Errorf("%s answered %s: %.200q", c.base, response.Status, line)
}
