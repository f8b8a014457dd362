package web_test

import (
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/netdrift/netdrift/internal/web"
	"github.com/netdrift/netdrift/internal/web/webtest"
)

const readToken = "read-token"

// privateDaemon is the handler of a daemon that listens beyond loopback.
type privateDaemon struct {
	http.Handler
	backend *webtest.Backend
	now     time.Time
}

func newPrivateDaemon(t *testing.T) *privateDaemon {
	d := &privateDaemon{backend: webtest.New(fleet(t, 0)), now: noon()}
	d.Handler = web.NewHandler(web.Options{
		Backend: d.backend, History: d.backend, Gatherer: prometheus.NewRegistry(), Logger: slog.New(slog.DiscardHandler), Now: func() time.Time { return d.now },
		Private: true, ReadToken: func() (string, error) { return readToken, nil }, ExternalURL: "http://proxy.example/drift",
	})
	return d
}

// send takes a request such as "GET /", a form, and headers such as "Name: value".
func (d *privateDaemon) send(request, form string, headers ...string) *httptest.ResponseRecorder {
	method, path, _ := strings.Cut(request, " ")
	r := httptest.NewRequest(method, path, strings.NewReader(form))
	r.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	for _, header := range headers {
		name, value, _ := strings.Cut(header, ": ")
		r.Header.Set(name, value)
	}
	w := httptest.NewRecorder()
	d.ServeHTTP(w, r)
	return w
}

// cookieFor signs in, and returns the header that a browser would then send.
func (d *privateDaemon) cookieFor(token string) string {
	cookie, _, _ := strings.Cut(d.send("POST /login", "name=ann&token="+token).Header().Get("Set-Cookie"), ";")
	return "Cookie: " + cookie
}

func TestBeyondLoopbackOnlyProbesAndMetricsNeedNoLogin(t *testing.T) {
	d := newPrivateDaemon(t)
	for _, path := range []string{"/-/healthy", "/-/ready", "/metrics", "/login", "/static/page.css"} {
		if got := d.send("GET "+path, "").Code; got != http.StatusOK {
			t.Errorf("%s gave %d", path, got)
		}
	}
	writer := d.cookieFor(webtest.Token)
	for _, path := range []string{
		"/", "/findings", "/target?name=fabric", "/history", "/intents", "/silences", "/api/v1/history", "/api/v1/report",
		"/api/v1/targets", "/api/v1/targets/fabric", "/api/v1/findings", "/api/v1/intents", "/api/v1/silences", "/%61pi/v1/findings",
	} {
		for header, want := range map[string]int{
			"Accept: */*": 401, "Authorization: Bearer wrong": 401, "Authorization: Basic YTpi": 401, d.cookieFor("wrong"): 401, writer + "0": 401,
			bearer: 200, "Netdrift-Token: " + readToken: 200, writer: 200, d.cookieFor(readToken): 200,
		} {
			got := d.send("GET "+path, "", header)
			if got.Code != want || want == 401 && strings.Contains(got.Body.String(), "ams-edge") {
				t.Errorf("%s with %s gave %d, want %d:\n%s", path, header, got.Code, want, got.Body)
			}
		}
	}
	d.now = d.now.Add(8 * 24 * time.Hour)
	if got := d.send("GET /", "", writer).Code; got != http.StatusUnauthorized {
		t.Errorf("a session of eight days gave %d", got)
	}
}

func TestFormsNeedAWriterOnOurOwnSite(t *testing.T) {
	d := newPrivateDaemon(t)
	writer := d.cookieFor(webtest.Token)
	const form = "target=r1&for=1h&reason=work&from=silences"
	for _, path := range []string{"/silence", "/silences", "/unsilence", "/accept", "/unaccept"} {
		for _, headers := range [][]string{
			nil, {d.cookieFor(readToken)}, {"Netdrift-Token: " + readToken},
			{writer, "Sec-Fetch-Site: cross-site"}, {writer, "Sec-Fetch-Site: same-site"}, {writer, "Origin: http://other.example"}, {writer, "Origin: null"},
		} {
			if got := d.send("POST "+path, form, headers...).Code; got != http.StatusForbidden {
				t.Errorf("%s with %q gave %d", path, headers, got)
			}
		}
	}
	for _, header := range []string{writer, "Netdrift-Token: " + readToken} {
		if got := d.send("POST /api/v1/accept", `{"baseline": true}`, header).Code; got != http.StatusUnauthorized {
			t.Errorf("the API took %s: %d", header, got)
		}
	}
	for bad, want := range map[string]string{
		"target=r1&for=1h&reason=+": "give a reason", "for=1h&reason=r": "selector is empty", "target=r1&for=soon&reason=r": "not a duration",
		"reason=" + strings.Repeat("r", 70_000): "limit of 64 KiB",
	} {
		if got := d.send("POST /silences", bad, writer); got.Code/100 != 4 || !strings.Contains(got.Body.String(), want) {
			t.Errorf("%.40s gave %d, want %q in:\n%s", bad, got.Code, want, got.Body)
		}
	}
	if s := d.backend.State(); len(s.Silences)+len(s.Accepted) > 0 {
		t.Fatalf("a refused form reached the daemon: %v %v", s.Silences, s.Accepted)
	}

	got := d.send("POST /silences", form, writer, "Origin: http://proxy.example")
	if silences := d.backend.Silences(); got.Header().Get("Location") != "silences" || len(silences) != 1 || silences[0].GetAuthor() != "ann" {
		t.Errorf("a form without the script gave %d and %v", got.Code, silences)
	}
}

func TestSigningInLeadsOnlyToOurOwnPages(t *testing.T) {
	d := newPrivateDaemon(t)
	for next, want := range map[string]string{
		"target?id=1&name=r1": "target?id=1&name=r1", "./?q=a+b%2F": "./?q=a+b%2F",
		"": "./", "//other.example": "./", "https://other.example": "./", `/\other.example`: "./", "javascript:x": "./",
	} {
		got := d.send("POST /login", "name=ann&token="+webtest.Token+"&next="+url.QueryEscape(next)).Header()
		if cookie := got.Get("Set-Cookie"); got.Get("Location") != want || !strings.Contains(cookie, "HttpOnly") || strings.Contains(cookie, webtest.Token) {
			t.Errorf("%q gave %v", next, got)
		}
	}
}

func TestTheClientReadsWithItsTokenWhereItHasOne(t *testing.T) {
	private := httptest.NewServer(newPrivateDaemon(t))
	defer private.Close()
	open := webtest.New(fleet(t, 0)).Serve(t, noon)
	absent := errors.New("set NETDRIFT_TOKEN")
	for _, c := range []struct {
		url, token string
		err        error
		want       string
	}{
		{private.URL, webtest.Token, nil, "<nil>"},
		{private.URL, readToken, nil, "<nil>"},
		{private.URL, "wrong", nil, "reading needs the daemon's token"},
		{private.URL, "", absent, "set NETDRIFT_TOKEN"},
		{open.URL, "", absent, "<nil>"},
	} {
		client, _ := web.NewClient(web.ClientOptions{URL: c.url, Token: func() (string, error) { return c.token, c.err }})
		if _, err := client.Intents(t.Context()); !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("with the token %q: got %v, want %s", c.token, err, c.want)
		}
		client.Close()
	}
}
