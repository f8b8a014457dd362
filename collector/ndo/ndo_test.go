package ndo

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/testing/protocmp"

	"github.com/netdrift/netdrift/collector"
	"github.com/netdrift/netdrift/internal/assess"
	platform "github.com/netdrift/netdrift/internal/platform/ndo"
	sim "github.com/netdrift/netdrift/internal/sim/ndo"
	"github.com/netdrift/netdrift/internal/test/corpus"
	"github.com/netdrift/netdrift/internal/test/testenv"
	"github.com/netdrift/netdrift/model"
)

var p = platform.New(model.MaskKey{})

const (
	schema = "api/v1/schemas/s0"
	rename = `[{"op": "replace", "path": "/templates/T/displayName", "value": "new"}]`
)

// estate returns a live file of that many schemas and as many templates, and their paths.
func estate(size int) (live []byte, roots []string) {
	var documents []string
	for i := range size {
		roots = append(roots, fmt.Sprint("api/v1/schemas/s", i), fmt.Sprint("api/v1/templates/t", i))
		documents = append(documents, fmt.Sprintf(`%q: {"displayName": "s", "_updateVersion": 1, "templates": [{"name": "T", "displayName": "old",
			"tenantId": "a&b"}], "sites": [{"siteId": "a", "templateName": "T"}]}, %q: {"displayName": "t", "_updateVersion": 1}`, roots[2*i], roots[2*i+1]))
	}
	return []byte("{" + strings.Join(documents, ",") + "}"), roots
}

func start(t *testing.T, live []byte, options sim.Options) (*sim.Server, *source) {
	t.Helper()
	options.Username, options.Password, options.ReadOnly = "monitor", "CANARY-password", true
	server, err := sim.Start(live, options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(server.Close)
	s, err := New(Options{
		URL: server.URL, TLS: server.ClientTLS(), Standalone: options.Standalone, Backoff: time.Microsecond,
		Username: "monitor", Password: func() (string, error) { return "CANARY-password", nil },
	}, p)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { s.Close() })
	s.(*source).watchEvery = time.Millisecond
	return server, s.(*source)
}

func read(t *testing.T, s *source, roots ...string) model.Node {
	t.Helper()
	tree, err := s.Read(t.Context(), roots)
	if err != nil {
		t.Fatal(err)
	}
	return tree
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// answer makes the simulator give one answer for the paths that end so.
func answer(server *sim.Server, suffix string, status int, body string) {
	server.Intercept(func(w http.ResponseWriter, r *http.Request) bool {
		if !strings.HasSuffix(r.URL.Path, suffix) {
			return false
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
		return true
	})
}

func TestAReadGivesTheFindingsOfTheCorpusAndOfItsSnapshot(t *testing.T) {
	dashboard, onDashboard := start(t, []byte("{}"), sim.Options{})
	standalone, onStandalone := start(t, []byte("{}"), sim.Options{Standalone: true})
	for _, run := range corpus.Runs(t, "ndo") {
		server, s := dashboard, onDashboard
		if strings.Contains(run.Folder, "standalone") {
			server, s = standalone, onStandalone
		}
		s.trustFor = 0 // cases are unrelated, whatever their counters say
		must(t, server.Load(run.LiveFile(t)))
		_, parts := run.TargetIntents(t, p)
		tree := read(t, s, assess.Roots(p, parts)...)
		findings := run.Assess(t, p, tree)
		if err := run.Check(findings); err != nil {
			t.Error(err)
		}
		snapshot, err := p.Encode(tree)
		must(t, err)
		saved, err := p.Decode(snapshot)
		must(t, err)
		if diff := cmp.Diff(findings, run.Assess(t, p, saved), protocmp.Transform()); diff != "" {
			t.Errorf("%s: %s", run, diff)
		}
	}
	for _, request := range slices.Concat(dashboard.Requests(), standalone.Requests()) {
		if !strings.HasPrefix(request, "GET ") && !strings.HasSuffix(request, "/login") || strings.Contains(request, "execute") {
			t.Errorf("sent %s", request)
		}
	}
}

func TestRequestsOfACycle(t *testing.T) {
	live, roots := estate(20)
	const fixed = 3 // the version, and the lists of schemas and of templates
	for _, noCounters := range []bool{false, true} {
		server, s := start(t, live, sim.Options{NoCounters: noCounters})
		cycle := func(what string, documents int) model.Node {
			t.Helper()
			if noCounters {
				documents = max(documents, len(roots))
			}
			server.ResetRequests()
			tree := read(t, s, roots...)
			if got := len(server.Requests()); got != documents+fixed {
				t.Errorf("%s, no counters %v: %d requests, want %d", what, noCounters, got, documents+fixed)
			}
			return tree
		}
		first := cycle("the first, with its login", len(roots)+1)
		if !cycle("unchanged", 0).Same(first) {
			t.Error("the same documents gave another tree")
		}
		must(t, server.Edit(schema, rename))
		if got := cycle("one changed", 1).Get("schemas", "s0").Get("templates", "T").Get("displayName").Value(); got != "new" {
			t.Errorf("read %q", got)
		}
		server.Delete(schema)
		if cycle("one deleted", 1).Get("schemas", "s0").Exists() {
			t.Error("a deleted schema is still there")
		}
		s.trustFor = 0
		cycle("once the counters are too old", len(roots))
	}
}

func TestAFaultyAnswerIsNeverAnAbsentDocument(t *testing.T) {
	live, roots := estate(1)
	const notFound = `{"code": 404, "message": "Item not found"}`
	for _, test := range []struct {
		path   string
		status int
		body   string
	}{
		{schema, 200, `<html>Please log in</html>`},
		{schema, 404, `<html>Not Found</html>`},
		{schema, 200, `{}`},
		{schema, 200, `null`},
		{schema, 200, `{"displayName": "s", "templ`},
		{schema, 401, `{"error": "Token has expired"}`},
		{schema, 403, `{"code": 403, "message": "Permission denied"}`},
		{schema, 429, ``},
		{schema, 500, `{"error": "There was a problem proxying the request"}`},
		{schema, 404, notFound}, // while the list of schemas has it
		{"", 404, notFound},     // for every path, as from a Nexus Dashboard without the orchestrator
		{"version", 404, notFound},
		{"version", 200, `{}`},
		{"list-identity", 503, ``},
		{"policy-states", 503, ``},
	} {
		server, s := start(t, live, sim.Options{})
		answer(server, test.path, test.status, test.body)
		if tree, err := s.Read(t.Context(), append(roots, schema+statesSuffix)); err == nil || tree.Exists() || strings.Contains(err.Error(), "CANARY-") {
			t.Errorf("%v: got %v", test, err)
		}
		server.Intercept(nil)
		if !read(t, s, roots...).Get("schemas", "s0").Exists() {
			t.Errorf("%v: no recovery", test)
		}
	}
}

func TestAnOrchestratorThatDiesWithinACycle(t *testing.T) {
	live, roots := estate(5)
	server, s := start(t, live, sim.Options{})
	var requests atomic.Int32
	server.Intercept(func(w http.ResponseWriter, _ *http.Request) bool {
		if requests.Add(1) > 7 {
			_, _ = io.WriteString(w, `{"displayName": `)
			_ = http.NewResponseController(w).Flush()
			panic(http.ErrAbortHandler)
		}
		return false
	})
	if tree, err := s.Read(t.Context(), roots); err == nil || tree.Exists() {
		t.Errorf("got a tree, and %v", err)
	}
}

func TestAnExpiredTokenCostsOneLogin(t *testing.T) {
	live, roots := estate(5)
	server, s := start(t, live, sim.Options{ExpiryStatus: 500, NoCounters: true})
	first := read(t, s, roots...)
	server.ResetRequests()
	var once atomic.Bool
	server.Intercept(func(_ http.ResponseWriter, r *http.Request) bool {
		if strings.HasSuffix(r.URL.Path, "/s2") && !once.Swap(true) {
			server.ExpireTokens()
		}
		return false
	})
	tree := read(t, s, roots...)
	logins := slices.DeleteFunc(server.Requests(), func(r string) bool { return r != "POST /login" })
	if !tree.Same(first) || len(logins) != 1 {
		t.Errorf("the same tree: %v; %d logins", tree.Same(first), len(logins))
	}
}

func TestPolicyStatesAreFollowedUntilTheDeploy(t *testing.T) {
	live, _ := estate(1)
	server, s := start(t, live, sim.Options{})
	var got []string
	for _, event := range []func(){func() {}, func() {}, func() { must(t, server.Edit(schema, rename)) }, server.Deploy, func() {}} {
		event()
		server.ResetRequests()
		state := read(t, s, schema, schema+statesSuffix).Get("deployments", "s0", "T").Get("state").Value()
		got = append(got, fmt.Sprint(state, " ", slices.Contains(server.Requests(), "GET /mso/"+schema+statesSuffix)))
	}
	if diff := cmp.Diff([]string{"deployed true", "deployed false", "saved, not deployed true", "deployed true", "deployed false"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestWhatOnlySomeReleasesOfferIsOptional(t *testing.T) {
	live, _ := estate(1)
	for _, path := range []string{"list-identity", "policy-states", "v2/sites"} {
		for _, status := range []int{403, 404, 405, 500} {
			server, s := start(t, live, sim.Options{})
			answer(server, path, status, `{"error": "no"}`)
			if !read(t, s, schema, schema+statesSuffix, dashboardSites).Get("schemas", "s0").Exists() {
				t.Errorf("%s, %d: no schema", path, status)
			}
		}
	}
}

func TestATenantsIDIsEscaped(t *testing.T) {
	live, _ := estate(1)
	server, s := start(t, live, sim.Options{})
	read(t, s, schema, "api/v1/templates/objects?type=dhcpRelay&tenant-id={s0/T}&include-common=true")
	if want := "GET /mso/api/v1/templates/objects?type=dhcpRelay&tenant-id=a%26b&include-common=true"; !slices.Contains(server.Requests(), want) {
		t.Errorf("sent %q", server.Requests())
	}
}

func TestACounterTriggersARead(t *testing.T) {
	live, roots := estate(1)
	server, s := start(t, live, sim.Options{})
	c := collector.New(s, roots, collector.Options{Interval: time.Hour})
	ctx, stop := context.WithCancel(t.Context())
	done := make(chan struct{})
	go func() { c.Run(ctx); close(done) }()
	defer func() { stop(); <-done }()

	name := func() string {
		return c.Latest().Tree.Get("schemas", "s0").Get("templates", "T").Get("displayName").Value()
	}
	testenv.Eventually(t, "the first read", func() bool { return name() == "old" })
	must(t, server.Edit(schema, rename))
	testenv.Eventually(t, "the change is read", func() bool { return name() == "new" })
}

func TestNoWatchWithoutCounters(t *testing.T) {
	live, roots := estate(1)
	_, s := start(t, live, sim.Options{NoCounters: true})
	read(t, s, roots...)
	if err := s.Watch(t.Context(), roots, nil); !errors.Is(err, errors.ErrUnsupported) {
		t.Errorf("got %v", err)
	}
}
