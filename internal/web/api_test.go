package web_test

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/encoding/protojson"

	"github.com/netdrift/netdrift/internal/web"
	"github.com/netdrift/netdrift/internal/web/webtest"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

const bearer = "Authorization: Bearer " + webtest.Token

// list returns the names of the targets, or the first four digits of each finding's id, and the whole answer.
func list(t *testing.T, url string) (items []string, report *pb.Report) {
	t.Helper()
	status, body := ask(t, http.MethodGet, url, "")
	report = new(pb.Report)
	if err := protojson.Unmarshal([]byte(body), report); status != http.StatusOK || err != nil {
		t.Fatalf("%s: %d %s", url, status, body)
	}
	for _, target := range report.GetTargets() {
		items = append(items, target.GetName())
	}
	for _, finding := range report.GetFindings() {
		items = append(items, finding.GetId()[:4])
	}
	return items, report
}

func TestFilters(t *testing.T) {
	server := webtest.New(fleet(t, 0)).Serve(t, noon)
	for query, want := range map[string]string{
		"targets":                                "ams-edge-1 ams-edge-2 fabric fra-core-1",
		"targets?state=unknown":                  "fra-core-1",
		"targets?label=site=fra&label=role=*":    "fra-core-1",
		"targets?target=ams-*&state=in_sync":     "ams-edge-2",
		"targets?platform=aci":                   "fabric",
		"targets?q=DENIED":                       "fra-core-1",
		"findings":                               "a81d 0be4 5f0c c771",
		"findings?kind=&status=":                 "a81d 0be4 5f0c c771",
		"findings?label=site=fra":                "c771",
		"findings?status=open&cause=device":      "a81d",
		"findings?path=/native/route-map":        "5f0c",
		"findings?path=/native/route":            "",
		"findings?resource=module.edge.*":        "a81d",
		"findings?attribute=servers&intent=core": "0be4",
		"findings?id=0be4419c6d2fa753":           "0be4",
		"findings?q=absorbed":                    "0be4",
		"findings?q=netops+10g":                  "a81d",
		"findings?since=2030-01-31T11:23:00Z":    "a81d 5f0c",
		"findings?until=2030-01-30T09:00:00Z":    "0be4 c771",
	} {
		if got, report := list(t, server.URL+"/api/v1/"+query); strings.Join(got, " ") != want || int(report.GetTotal()) != len(got) {
			t.Errorf("%s: got %v of %d, want %s", query, got, report.GetTotal(), want)
		}
	}
}

func TestPagingSurvivesChanges(t *testing.T) {
	state := fleet(t, 0)
	backend := webtest.New(state)
	address := backend.Serve(t, noon).URL + "/api/v1/findings?page_size=2&page_token="
	first, report := list(t, address)
	if state.Findings[0].GetId()[:4] != "5f0c" {
		t.Error("the backend's own slice was sorted")
	}
	backend.Change(func(s *webtest.State) { s.Findings = []*pb.Finding{s.Findings[0], s.Findings[3]} }) // the first page has resolved
	second, report := list(t, address+report.GetNextPageToken())
	if got := strings.Join(append(first, second...), " "); got != "a81d 0be4 5f0c c771" || report.GetNextPageToken() != "" {
		t.Errorf("got %s, and the token %q", got, report.GetNextPageToken())
	}
}

func TestClientReadsEveryPage(t *testing.T) {
	state := fleet(t, 2500)
	var got []string
	for target, err := range newClient(t, webtest.New(state).Serve(t, noon).URL).Targets(t.Context(), nil) {
		if err != nil {
			t.Fatal(err)
		}
		got = append(got, target.GetName())
	}
	if len(slices.Compact(got)) != len(state.Targets) {
		t.Errorf("got %d targets, want %d", len(got), len(state.Targets))
	}
}

func TestBadRequestsSayWhy(t *testing.T) {
	backend := webtest.New(fleet(t, 0))
	server := backend.Serve(t, noon)
	silence := func(old, changed string) string {
		return strings.Replace(`{"selector": {"target": "r1"}, "author": "a", "reason": "r", "ends_at": "2030-01-31T14:00:00Z"}`, old, changed, 1)
	}
	for _, c := range []struct {
		request, body string
		status        int
		want          string
	}{
		{"GET findings?knd=stale", "", 400, "kind"},
		{"GET findings?kind=stail", "", 400, "stale"},
		{"GET findings?status=closed", "", 400, "is no status"},
		{"GET findings?kind=stale&kind=missing", "", 400, "more than once"},
		{"GET findings?label=site", "", 400, "NAME=VALUE"},
		{"GET findings?since=yesterday", "", 400, "must be a time"},
		{"GET findings?page_size=0", "", 400, "from 1 to 1000"},
		{"GET findings?page_token=abc", "", 400, "page_token"},
		{"GET findings?q=%zz", "", 400, "malformed"},
		{"GET findings?path=/" + strings.Repeat("p", 5000), "", 400, "limit of 4 KiB"},
		{"GET findings?q=" + strings.Repeat("w+", 33), "", 400, "32 words"},
		{"POST accept", `{"baseline": true, "author": "` + strings.Repeat("a", 257) + `"}`, 400, "at most 256 bytes"},
		{"POST accept", `{"baseline": true, "reason": "` + strings.Repeat("r", 2049) + `"}`, 400, "at most 2 KiB"},
		{"POST accept", `{"ids": ["` + strings.Repeat("i", 129) + `"]}`, 400, "at most 128 bytes"},
		{"POST accept", `{"ids": [` + strings.Repeat(`"i",`, 50_000) + `"i"]}`, 400, "at most 50000 ids"},
		{"GET events?page_size=1", "", 400, "no parameter"},
		{"GET targets/nobody", "", 404, "no target is named"},
		{"GET targets/fabric/findings/5f0c2a9d41b7e386", "", 404, "no finding"},
		{"DELETE silences/nothing", "", 404, "not found"},
		{"POST silences", "{", 400, "no Silence in JSON"},
		{"POST silences", silence(`"target"`, `"tagret"`), 400, "tagret"},
		{"POST silences", silence(`"target": "r1"`, `"labels": {}`), 400, "selector is empty"},
		{"POST silences", silence(`"target": "r1"`, `"kind": "stail"`), 400, "is no kind"},
		{"POST silences", silence(`"a"`, `" "`), 400, "author"},
		{"POST silences", silence(`"r"`, `""`), 400, "reason"},
		{"POST silences", silence(`"ends_at"`, `"starts_at"`), 400, "needs ends_at"},
		{"POST silences", silence(`14:`, `11:`), 400, "after it starts"},
		{"POST silences", silence(`"ends_at": "2030`, `"starts_at": "2020-01-01T00:00:00Z", "ends_at": "2021`), 400, "ended already"},
		{"POST silences", silence(`{`, `{"id": "x", `), 400, "id"},
		{"POST silences", silence(`"r"`, `"`+strings.Repeat("r", 9000)+`"`), 400, "at most 8 KiB"},
		{"POST silences", strings.Repeat(" ", 1<<20+1), 400, "limit of 1 MiB"},
		{"POST accept", `{}`, 400, "exactly one"},
		{"POST accept", `{"ids": ["a"], "baseline": true}`, 400, "exactly one"},
		{"POST accept", `{"ids": ["a"], "plan": "e30="}`, 400, "exactly one"},
		{"POST accept", `{"baseline": true, "targets": ["nobody"]}`, 404, "nobody"},
	} {
		method, path, _ := strings.Cut(c.request, " ")
		if status, body := ask(t, method, server.URL+"/api/v1/"+path, c.body, bearer); status != c.status || !strings.Contains(body, c.want) {
			t.Errorf("%s %.80s: got %d %s, want %d and %q", c.request, c.body, status, body, c.status, c.want)
		}
	}
	if s := backend.State(); len(s.Silences)+len(s.Accepted) > 0 {
		t.Errorf("a bad request reached the daemon: %v %v", s.Silences, s.Accepted)
	}
	if status, body := ask(t, http.MethodPost, server.URL+"/api/v1/silences", "\ufeff"+silence("", ""), bearer); status != 200 || !strings.Contains(body, "T12:00:00Z") {
		t.Errorf("a good silence gave %d %s, want it to start now", status, body)
	}
}

func TestChangesNeedTheTokenAndOurOwnSite(t *testing.T) {
	backend := webtest.New(fleet(t, 0))
	server := backend.Serve(t, noon)
	for _, request := range []string{
		"POST /-/reload", "PUT /-/reload", "POST /api/v1/silences", "DELETE /api/v1/silences/s1", "POST /api/v1/accept",
		"POST /api/v1/targets/fabric/findings/c7719e02f4ab6d18/verify",
	} {
		method, path, _ := strings.Cut(request, " ")
		for _, c := range []struct {
			want    int
			headers []string
		}{
			{401, nil},
			{401, []string{"Authorization: Bearer wrong"}},
			{401, []string{"Netdrift-Token: " + webtest.Token[1:]}},
			{403, []string{bearer, "Sec-Fetch-Site: cross-site"}},
			{403, []string{bearer, "Origin: http://other.example"}},
		} {
			if status, _ := ask(t, method, server.URL+path, `{"baseline": true}`, c.headers...); status != c.want {
				t.Errorf("%s with %q: got %d, want %d", request, c.headers, status, c.want)
			}
		}
	}
	if status, _ := ask(t, http.MethodGet, server.URL+"/-/reload", "", bearer); status != http.StatusMethodNotAllowed {
		t.Errorf("GET /-/reload gave %d", status)
	}
	if s := backend.State(); s.Reloads+s.Verifies+len(s.Accepted) > 0 {
		t.Errorf("a refused request reached the daemon: %+v", s)
	}
}

func TestProbesAndReload(t *testing.T) {
	backend := webtest.New(webtest.State{ReloadErr: errors.New("netdrift.yaml:3: unknown key")})
	server := backend.Serve(t, noon)
	expect := func(method, path string, want int, text string) {
		t.Helper()
		if status, body := ask(t, method, server.URL+path, "", bearer); status != want || !strings.Contains(body, text) {
			t.Errorf("%s %s: got %d %q, want %d %q", method, path, status, body, want, text)
		}
	}
	expect("HEAD", "/-/healthy", 200, "")
	expect("GET", "/metrics", 200, "")
	expect("POST", "/-/reload", 500, "netdrift.yaml:3")
	backend.Change(func(s *webtest.State) { s.ReloadErr = nil })
	expect("GET", "/-/ready", 200, "is ready")
	expect("PUT", "/-/reload", 200, "reloaded")
}

func TestClientReachesTargetsOfAnyName(t *testing.T) {
	for _, name := range []string{"..", "a/b c", "r1.lab?x#%41", "é"} {
		state := webtest.State{Targets: []*pb.Target{{Name: name}}, Findings: []*pb.Finding{{Id: "f", Target: name}}}
		client := newClient(t, webtest.New(state).Serve(t, noon).URL)
		if verdict, err := client.Verify(t.Context(), name, "f"); err != nil || verdict.GetFinding().GetTarget() != name {
			t.Errorf("%q: got %v, %v", name, verdict, err)
		}
		if _, err := client.Finding(t.Context(), name, "g"); !errors.Is(err, web.ErrNotFound) {
			t.Errorf("%q: an absent finding gave %v", name, err)
		}
	}
}

func TestAWrongURLIsNotAnAbsentFinding(t *testing.T) {
	client := newClient(t, webtest.New(fleet(t, 0)).Serve(t, noon).URL+"/prefix")
	if _, err := client.Finding(t.Context(), "fabric", "c7719e02f4ab6d18"); err == nil || errors.Is(err, web.ErrNotFound) {
		t.Errorf("got %v", err)
	}
}

func TestEventsAreFilteredButBlindnessIsNot(t *testing.T) {
	state := fleet(t, 0)
	backend := webtest.New(state)
	client := newClient(t, backend.Serve(t, noon).URL)
	emit := func() {
		backend.Emit(&pb.Event{Id: "other kind", Target: "ams-edge-1", Finding: state.Findings[1]})
		backend.Emit(&pb.Event{Id: "other target", Target: "fabric"})
		backend.Emit(&pb.Event{Id: "stale", Target: "ams-edge-1", Finding: state.Findings[0]})
		backend.Emit(&pb.Event{Id: "target unknown", Target: "ams-edge-2"})
		backend.Emit(&pb.Event{Id: "intent unknown", Intent: "core"})
	}
	var got []string
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	err := client.Events(ctx, url.Values{"target": {"ams-*"}, "kind": {"stale"}}, emit, func(e *pb.Event) error {
		got = append(got, e.GetId())
		if e.GetIntent() != "" {
			return io.EOF
		}
		return nil
	})
	if diff := cmp.Diff([]string{"stale", "target unknown", "intent unknown"}, got); diff != "" || !errors.Is(err, io.EOF) {
		t.Errorf("%v\n%s", err, diff)
	}
}
