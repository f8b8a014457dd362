package ndo_test

import (
	"errors"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/netdrift/netdrift/internal/client/ndo"
	sim "github.com/netdrift/netdrift/internal/sim/ndo"
)

const (
	schema = "api/v1/schemas/s1"
	live   = `{
	"api/v1/tenants/t1": {"name": "shop", "description": "old", "_updateVersion": 1},
	"api/v1/platform/systemConfig": {"systemConfigs": {"id": "c1", "changeControl": {"enable": false}}},
	"api/v1/schemas/s1": {"displayName": "apps", "_updateVersion": 1, "sites": [
		{"siteId": "a", "templateName": "T", "bds": [{"bdRef": "/schemas/s1/templates/T/bds/web", "l3Outs": ["wan", "dci"]}]}]}}`
)

// start returns a simulator and the options that reach it.
func start(t *testing.T, options sim.Options) (*sim.Server, ndo.Options) {
	t.Helper()
	options.Username, options.Password = "monitor", "CANARY-password"
	server, err := sim.Start([]byte(live), options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(server.Close)
	return server, ndo.Options{
		URL: server.URL, TLS: server.ClientTLS(), Standalone: options.Standalone, Domain: options.Domain,
		Username: "monitor", Password: func() (string, error) { return "CANARY-password", nil }, Backoff: time.Microsecond,
	}
}

func connect(t *testing.T, options ndo.Options) ndo.Writer {
	t.Helper()
	writer, err := ndo.NewWriter(options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(writer.Close)
	return writer
}

func TestLogin(t *testing.T) {
	wrongPassword := func(o *ndo.Options) { o.Password = func() (string, error) { return "CANARY-wrong", nil } }
	wrongDomain := func(o *ndo.Options) { o.Domain = "ldap" }
	wrongKind := func(o *ndo.Options) { o.Standalone = !o.Standalone }
	for name, test := range map[string]struct {
		server sim.Options
		spoil  func(*ndo.Options)
		want   string
	}{
		"dashboard":                {},
		"dashboard, domain":        {server: sim.Options{Domain: "radius"}},
		"dashboard, wrong domain":  {spoil: wrongDomain, want: "check the URL and the login domain"},
		"dashboard, wrong secret":  {spoil: wrongPassword, want: "credentials were refused"},
		"dashboard as standalone":  {spoil: wrongKind, want: `"standalone"`},
		"standalone":               {server: sim.Options{Standalone: true}},
		"standalone, domain":       {server: sim.Options{Standalone: true, Domain: "radius"}},
		"standalone, wrong domain": {sim.Options{Standalone: true}, wrongDomain, `no login domain "ldap"`},
		"standalone as dashboard":  {sim.Options{Standalone: true}, wrongKind, `"standalone"`},
		"untrusted certificate":    {spoil: func(o *ndo.Options) { o.TLS = nil }, want: "certificate"},
	} {
		t.Run(name, func(t *testing.T) {
			_, options := start(t, test.server)
			if test.spoil != nil {
				test.spoil(&options)
			}
			_, err := connect(t, options).Get(t.Context(), schema)
			if (err == nil) != (test.want == "") || err != nil && (!strings.Contains(err.Error(), test.want) || strings.Contains(err.Error(), "CANARY-")) {
				t.Errorf("got %v, want %q", err, test.want)
			}
		})
	}
}

func TestAnExpiredTokenIsReplaced(t *testing.T) {
	for _, status := range []int{401, 403, 500} {
		server, options := start(t, sim.Options{ExpiryStatus: status})
		client := connect(t, options)
		for range 2 {
			if _, err := client.Get(t.Context(), schema); err != nil {
				t.Fatalf("%d: %v", status, err)
			}
			server.ExpireTokens()
		}
		get := "GET /mso/" + schema
		if diff := cmp.Diff([]string{"POST /login", get, get, "POST /login", get}, server.Requests()); diff != "" {
			t.Errorf("%d: %s", status, diff)
		}
	}
}

func TestAnswers(t *testing.T) {
	for _, test := range []struct {
		status int
		body   string
		tries  int32
		gone   bool
	}{
		{404, `{"code":404,"message":"Item not found"}`, 1, true},
		{200, `{"code":404,"message":"Item not found"}`, 1, true},
		{400, `{"code":400,"message":"Template ID s1 invalid"}`, 1, true},
		{500, `{"error":"mongo: no documents in result"}`, 1, true},
		{404, `<html>Not Found</html>`, 1, false},
		{404, `{}`, 1, false},
		{401, `{"error":"User not found"}`, 2, false},
		{500, `{"error":"service not found"}`, 1, false},
		{503, `{"error":"backend not found"}`, 3, false},
		{500, `{"error":"There was a problem proxying the request"}`, 3, false},
		{429, ``, 3, false},
		{400, `{"code":400,"message":"save post processing in progress"}`, 3, false},
		{200, `<html>Upgrade in progress</html>`, 3, false},
		{200, `{"displayName":"ap`, 3, false},
		{200, ``, 3, false},
		{302, ``, 1, false},
	} {
		server, options := start(t, sim.Options{})
		var tries atomic.Int32
		server.Intercept(func(w http.ResponseWriter, r *http.Request) bool {
			if r.Method != http.MethodGet {
				return false
			}
			tries.Add(1)
			w.Header().Set("Location", "/mso/api/v1/execute/schema/s1/template/T")
			w.WriteHeader(test.status)
			_, _ = io.WriteString(w, test.body)
			return true
		})
		_, err := connect(t, options).Get(t.Context(), schema)
		if err == nil || errors.Is(err, ndo.ErrGone) != test.gone || tries.Load() != test.tries {
			t.Errorf("%d %s: got %v after %d tries; want gone=%v after %d", test.status, test.body, err, tries.Load(), test.gone, test.tries)
		}
	}
}

func TestPathsOffTheAllowListAreNeverSent(t *testing.T) {
	server, options := start(t, sim.Options{})
	client := connect(t, options)
	for _, path := range []string{
		"api/v1/execute/schema/s1/template/T",
		"api/v1/task",
		"api/v1/schemas/../execute/schema/s1/template/T",
		"api/v1/schemas/..%2Fexecute%2Fschema%2Fs1%2Ftemplate%2FT",
		"api/v1/schemas/s1?undeploy=a",
		"api/v1/schemas/s1\n",
		"api/v1/schemas/",
		"api/v1/templates/objects?type=dhcpRelay&tenant-id=t&undeploy=a&include-common=true",
	} {
		if _, err := client.Get(t.Context(), path); err == nil {
			t.Errorf("read %q", path)
		}
		for _, method := range []string{"GET", "PATCH", "PUT", "POST", "DELETE"} {
			if client.Apply(t.Context(), method, path, []byte("[]")) == nil {
				t.Errorf("sent %s %q", method, path)
			}
		}
	}
	if requests := server.Requests(); len(requests) > 0 {
		t.Errorf("sent %q", requests)
	}
}

func TestApply(t *testing.T) {
	const removeWAN = `[{"op":"test","path":"/sites/a-T/bds/web/l3Outs/0","value":"wan"},{"op":"remove","path":"/sites/a-T/bds/web/l3Outs/0"}]`
	server, options := start(t, sim.Options{})
	writer := connect(t, options)
	for _, edit := range [][3]string{
		{"PATCH", schema, removeWAN},
		{"PUT", "api/v1/tenants/t1", `[{"op":"replace","path":"/description","value":"new"}]`},
		{"PATCH", "api/v1/platform/systemConfig/c1", `[{"op":"replace","path":"/changeControl/enable","value":true}]`},
	} {
		if err := writer.Apply(t.Context(), edit[0], edit[1], []byte(edit[2])); err != nil {
			t.Fatal(err)
		}
	}
	if err := writer.Apply(t.Context(), "PATCH", schema, []byte(removeWAN)); !errors.Is(err, ndo.ErrMoved) {
		t.Errorf("the same patch again, which would now remove dci: got %v", err)
	}
	for _, want := range []string{`"l3Outs":["dci"]`, `"description":"new","name":"shop"`, `"enable":true`} {
		if !strings.Contains(string(server.Live()), want) {
			t.Errorf("no %s in %s", want, server.Live())
		}
	}
}

func TestAWriteIsNotRepeatedWhenItsOutcomeIsUnknown(t *testing.T) {
	server, options := start(t, sim.Options{})
	var patches atomic.Int32
	server.Intercept(func(w http.ResponseWriter, r *http.Request) bool {
		if r.Method == http.MethodPatch {
			patches.Add(1)
			w.WriteHeader(http.StatusGatewayTimeout)
		}
		return r.Method == http.MethodPatch
	})
	err := connect(t, options).Apply(t.Context(), "PATCH", schema, []byte(`[{"op":"add","path":"/sites/a-T/bds/web/l3Outs/-","value":"x"}]`))
	if err == nil || patches.Load() != 1 {
		t.Errorf("got %v after %d patches", err, patches.Load())
	}
}
