package backend_test

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"io"
	"log"
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/netdrift/netdrift/intent"
	"github.com/netdrift/netdrift/intent/backend"
)

// server answers by path, as the test last said, and counts the requests.
type server struct {
	*httptest.Server
	trust *tls.Config

	mu       sync.Mutex
	handlers map[string]http.HandlerFunc
	requests map[string]int
}

func newServer(t *testing.T) *server {
	s := &server{handlers: map[string]http.HandlerFunc{}, requests: map[string]int{}}
	s.Server = httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		handler := s.handlers[r.URL.EscapedPath()]
		s.requests[r.Method+" "+r.URL.EscapedPath()]++
		s.mu.Unlock()
		if handler == nil {
			handler = http.NotFound
		}
		handler(w, r)
	}))
	s.Config.ErrorLog = log.New(io.Discard, "", 0)
	s.StartTLS()
	t.Cleanup(s.Close)
	s.trust = &tls.Config{RootCAs: x509.NewCertPool(), MinVersion: tls.VersionTLS12}
	s.trust.RootCAs.AddCert(s.Certificate())
	return s
}

func (s *server) handle(path string, handler http.HandlerFunc) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.handlers[path] = handler
}

// takeRequests returns the requests since it was last called.
func (s *server) takeRequests() map[string]int {
	s.mu.Lock()
	defer s.mu.Unlock()
	defer clear(s.requests)
	return maps.Clone(s.requests)
}

func answer(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	}
}

func authorized(authorization, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != authorization {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		fmt.Fprint(w, body)
	}
}

func TestHTTPPollsByETag(t *testing.T) {
	s := newServer(t)
	source := open(t, backend.Options{Location: s.URL + "/state?signature=CANARY", TLS: s.trust})
	serve := func(etag, body string) {
		s.handle("/state", func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("ETag", etag)
			http.ServeContent(w, r, "", time.Time{}, strings.NewReader(body))
		})
	}
	serve(`"a"`, state(1))
	wantFetch(t, source, "1")
	serve(`"a"`, "must not be downloaded")
	wantFetch(t, source, "unchanged")
	serve(`"b"`, state(2))
	wantFetch(t, source, "2")
	wantLock(t, source, s.URL+"/state", backend.LockUnknown)
	equal(t, s.takeRequests(), map[string]int{"GET /state": 3})
}

func TestHTTPFailures(t *testing.T) {
	s := newServer(t)
	opts := backend.Options{Location: strings.Replace(s.URL, "//", "//user:CANARY@", 1) + "/state?signature=CANARY", TLS: s.trust}
	source := open(t, opts)
	for _, test := range []struct {
		handler http.HandlerFunc
		cause   error
		words   string
	}{
		{answer(401, "CANARY"), intent.ErrDenied, "401"},
		{answer(403, "CANARY"), intent.ErrDenied, "403"},
		{answer(200, "<!DOCTYPE html>CANARY"), intent.ErrDenied, "login form"},
		{answer(404, "CANARY"), intent.ErrAbsent, "404"},
		{answer(204, ""), intent.ErrEmpty, "204"},
		{answer(200, ""), intent.ErrEmpty, "no content"},
		{answer(304, ""), nil, "no condition"},
		{answer(422, ""), nil, "422"},
		{answer(503, "CANARY"), intent.ErrUnreachable, "503"},
		{answer(200, state(1)[:200]), intent.ErrTruncated, "unfinished"},
		{func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Length", "9999")
			fmt.Fprint(w, state(1))
		}, intent.ErrTruncated, "broke off"},
		{http.RedirectHandler("http://"+s.Listener.Addr().String()+"/?CANARY", http.StatusFound).ServeHTTP, intent.ErrUnreachable, "plain HTTP"},
	} {
		s.handle("/state", answer(200, state(1)))
		wantFetch(t, source, "1")
		s.handle("/state", test.handler)
		wantFailure(t, source, test.cause, test.words)
	}

	wantFailure(t, open(t, backend.Options{Location: opts.Location}), intent.ErrUnreachable, "certificate")
	// A handler that returned when the client hangs up could still get its empty answer through.
	hasFailed := make(chan struct{})
	s.handle("/state", func(http.ResponseWriter, *http.Request) { <-hasFailed })
	opts.Timeout = 100 * time.Millisecond
	wantFailure(t, open(t, opts), intent.ErrUnreachable, "no answer in time")
	close(hasFailed)
	s.Close()
	wantFailure(t, source, intent.ErrUnreachable, "unreachable")
}

func TestCredentialsDoNotFollowARedirect(t *testing.T) {
	s, other := newServer(t), newServer(t)
	s.handle("/state", func(w http.ResponseWriter, r *http.Request) {
		equal(t, r.Header.Get("Private-Token")+r.Header.Get("Authorization"), "aBearer b")
		http.Redirect(w, r, other.URL+"/blob", http.StatusFound)
	})
	other.handle("/blob", func(w http.ResponseWriter, r *http.Request) {
		equal(t, r.Header.Get("Private-Token")+r.Header.Get("Authorization")+r.Referer(), "")
		fmt.Fprint(w, state(1))
	})
	wantFetch(t, open(t, backend.Options{
		Location: s.URL + "/state", TLS: s.trust, Headers: map[string]string{"Private-Token": "a"}, Token: secret("b"),
	}), "1")
}

func TestGitLab(t *testing.T) {
	for project, api := range map[string]struct{ variable, shape string }{
		"42":          {`"gid://gitlab/Project/42"`, `{"data":{"projects":{"nodes":[%s]}}}`},
		"net%2Finfra": {`"net/infra"`, `{"data":{"project":%s}}`},
	} {
		s, path := newServer(t), "/git/api/v4/projects/"+project+"/terraform/state/core"
		source := open(t, backend.Options{Location: s.URL + path, TLS: s.trust, Username: "u", Password: secret("t")})
		publish := func(serial int, lockedAt string) {
			s.handle(path, authorized("Basic dTp0", state(serial)))
			s.handle("/git/api/graphql", func(w http.ResponseWriter, r *http.Request) {
				if query := string(must(io.ReadAll(r.Body))); !strings.Contains(query, api.variable) || !strings.Contains(query, `"core"`) {
					t.Errorf("got the query %s", query)
				}
				found := fmt.Sprintf(`{"terraformState":{"lockedAt":%s,"latestVersion":{"id":"v%d"}}}`, lockedAt, serial)
				authorized("Bearer t", fmt.Sprintf(api.shape, found))(w, r)
			})
		}
		publish(1, "null")
		wantFetch(t, source, "1")
		wantFetch(t, source, "unchanged")
		wantLock(t, source, s.URL+path, backend.LockFree)
		equal(t, s.takeRequests(), map[string]int{"GET " + path: 1, "POST /git/api/graphql": 3})

		publish(2, `"2026-01-01T00:00:00Z"`)
		wantFetch(t, source, "2")
		wantLock(t, source, s.URL+path, backend.LockApply)

		publish(3, "null")
		s.handle("/git/api/graphql", answer(200, `{"errors":[{"message":"no"}]}`))
		wantFetch(t, source, "3")
		wantLock(t, source, s.URL+path, backend.LockUnknown)
	}
}

func TestTerraformEnterprise(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	const workspace, version = "/api/v2/organizations/o/workspaces/net-a", "/api/v2/workspaces/ws-1/current-state-version"
	s := newServer(t)
	host := s.Listener.Addr().String()
	opts := backend.Options{Location: "tfe://" + host + "/o/net-a", TLS: s.trust}
	source := open(t, opts)
	describe := func(current, holder string) {
		s.handle(workspace, authorized("Bearer t", fmt.Sprintf(`{"data":{"id":"ws-1","attributes":{"locked":%t},
			"relationships":{"current-state-version":{"data":%s},"locked-by":{"data":%s}}}}`, holder != "null", current, holder)))
	}
	wantFailure(t, source, intent.ErrDenied, "no token")
	t.Setenv("TF_TOKEN_"+strings.ReplaceAll(host, ".", "_"), "t")
	wantFailure(t, source, intent.ErrAbsent, "no such workspace")
	describe("null", "null")
	wantFailure(t, source, intent.ErrEmpty, "no state yet")
	describe(`{"id":"sv-1"}`, "null")
	wantFailure(t, source, intent.ErrDenied, "may not download")

	s.handle(version, authorized("Bearer t", `{"data":{"id":"sv-1","attributes":{"hosted-state-download-url":"`+s.URL+`/blob"}}}`))
	s.handle("/blob", func(w http.ResponseWriter, _ *http.Request) {
		s.handle("/blob", authorized("Bearer t", state(1)))
		w.Header().Set("X-RateLimit-Reset", "0.01")
		w.WriteHeader(http.StatusTooManyRequests)
	})
	wantFetch(t, source, "1")
	s.takeRequests()
	wantFetch(t, source, "unchanged")
	equal(t, s.takeRequests(), map[string]int{"GET " + workspace: 1})

	wantLock(t, source, "o/net-a", backend.LockFree)
	describe(`{"id":"sv-1"}`, `{"id":"user-1","type":"users"}`)
	wantLock(t, source, "o/net-a", backend.LockApply)
	describe(`{"id":"sv-1"}`, `{"id":"run-1","type":"runs"}`)
	for status, want := range map[string]backend.LockState{"planning": backend.LockOther, "planned": backend.LockOther, "applying": backend.LockApply} {
		s.handle("/api/v2/runs/run-1", answer(200, `{"data":{"attributes":{"status":"`+status+`"}}}`))
		wantLock(t, source, "o/net-a", want)
	}

	s.handle("/api/v2/organizations/o/workspaces", func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, map[string]string{
			"1": `{"data":[{"attributes":{"name":"subnet-b"}}],"links":{"next":"more"}}`,
			"2": `{"data":[{"attributes":{"name":"net-a"}}],"links":{"next":null}}`,
		}[r.FormValue("page[number]")])
	})
	opts.Location = "tfe://" + host + "/o/net-*"
	equal(t, fetched(t, open(t, opts)), map[string]string{"o/net-a": "1"})
	opts.Token = secret("CANARY")
	wantFailure(t, open(t, opts), intent.ErrDenied, "401")
}

// TestWhatMinIOCannotPlay covers DynamoDB, and the answers that only AWS gives.
func TestWhatMinIOCannotPlay(t *testing.T) {
	s := newServer(t)
	opts := backend.Options{Location: "s3://b/k", TLS: s.trust, S3: backend.S3Options{
		Endpoint: s.URL, DynamoDBEndpoint: s.URL, DynamoDBTable: "locks", Workspace: "lab", WorkspaceKeyPrefix: "ws",
	}}
	wantFailure(t, open(t, opts), intent.ErrDenied, "no usable credentials")

	opts.S3.AccessKey, opts.S3.SecretKey = "a", secret("CANARY")
	source := open(t, opts)
	refusal := func(status int, code string) http.HandlerFunc {
		return answer(status, "<Error><Code>"+code+"</Code><Message>CANARY</Message></Error>")
	}
	s.handle("/b/ws/lab/k", refusal(403, "AccessDenied"))
	wantFailure(t, source, intent.ErrDenied, "s3:ListBucket")
	s.handle("/b/ws/lab/k", refusal(400, "ExpiredToken"))
	wantFailure(t, source, intent.ErrDenied, "ExpiredToken")
	s.handle("/b/ws/lab/k", refusal(301, "PermanentRedirect"))
	wantFailure(t, source, nil, "another region")

	s.handle("/b/ws/lab/k.tflock", refusal(403, "AccessDenied"))
	for item, want := range map[string]backend.LockState{
		`{}`: backend.LockFree,
		`{"Item":{"Info":{"S":"{\"Operation\":\"OperationTypePlan\"}"}}}`:  backend.LockOther,
		`{"Item":{"Info":{"S":"{\"Operation\":\"OperationTypeApply\"}"}}}`: backend.LockApply,
	} {
		s.handle("/", func(w http.ResponseWriter, r *http.Request) {
			if query := string(must(io.ReadAll(r.Body))); !strings.Contains(query, `"LockID":{"S":"b/ws/lab/k"}`) {
				t.Errorf("got the query %s", query)
			}
			equal(t, r.Header.Get("X-Amz-Target"), "DynamoDB_20120810.GetItem")
			fmt.Fprint(w, item)
		})
		wantLock(t, source, "s3://b/ws/lab/k", want)
	}
	s.handle("/", answer(400, `{"__type":"AccessDeniedException"}`))
	wantLock(t, source, "s3://b/ws/lab/k", backend.LockUnknown)
	opts.S3.DynamoDBTable = ""
	wantLock(t, open(t, opts), "s3://b/ws/lab/k", backend.LockUnknown)
}
