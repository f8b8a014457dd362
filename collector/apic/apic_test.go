package apic_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/netdrift/netdrift/collector"
	"github.com/netdrift/netdrift/collector/apic"
	"github.com/netdrift/netdrift/internal/assess"
	"github.com/netdrift/netdrift/internal/platform/aci"
	sim "github.com/netdrift/netdrift/internal/sim/apic"
	"github.com/netdrift/netdrift/internal/test/testenv"
	"github.com/netdrift/netdrift/model"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

const username, password = "monitor", "CANARY-password"

// rig is a source that reads a simulated fabric, and an intent to hold against it.
type rig struct {
	*sim.Fabric
	source   collector.Source
	platform *aci.Platform
	parts    []*assess.TargetIntent
}

// newRig makes tenants t0, t1… whose one application profile has that many EPGs, and declares them all.
func newRig(t *testing.T, options sim.Options, tenants, epgs int) *rig {
	t.Helper()
	part := &assess.TargetIntent{}
	var objects []string
	add := func(kind, class, dn, name string) {
		objects = append(objects, fmt.Sprintf(`{%q:{"attributes":{"dn":%q,"name":%q,"descr":"d"}}}`, class, dn, name))
		attributes := fmt.Appendf(nil, `{"id":%q,"name":%q,"description":"d"}`, dn, name)
		part.Resources = append(part.Resources, model.Resource{Address: dn, Type: kind, Attributes: attributes})
	}
	for i := range tenants {
		tenant := fmt.Sprint("t", i)
		add("aci_tenant", "fvTenant", "uni/tn-"+tenant, tenant)
		add("aci_application_profile", "fvAp", "uni/tn-"+tenant+"/ap-p", "p")
		for j := range epgs {
			add("aci_application_epg", "fvAEPg", fmt.Sprint("uni/tn-", tenant, "/ap-p/epg-e", j), fmt.Sprint("e", j))
		}
	}

	options.Username, options.Password = username, password
	fabric, err := sim.Start([]byte(`{"imdata":[`+strings.Join(objects, ",")+`]}`), options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(fabric.Close)
	r := &rig{Fabric: fabric, platform: aci.New(model.NewMaskKey()), parts: []*assess.TargetIntent{part}}
	r.source, err = apic.New(apic.Options{
		URLs: fabric.URLs(), TLS: fabric.ClientTLS(), Backoff: time.Millisecond, Rate: 1e6,
		Credentials: func() (apic.Credentials, error) { return apic.Credentials{Username: username, Password: password}, nil },
	}, r.platform)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = r.source.Close() })
	return r
}

func (r *rig) roots() []string { return assess.Roots(r.platform, r.parts) }

func (r *rig) judge(tree model.Node) []*pb.Finding {
	findings, _ := assess.Assess(assess.Target{Platform: r.platform}, r.parts, tree)
	return findings
}

func (r *rig) findings(t *testing.T) []*pb.Finding {
	t.Helper()
	tree, err := r.source.Read(t.Context(), r.roots())
	if err != nil {
		t.Fatal(err)
	}
	return r.judge(tree)
}

func (r *rig) mustBeInSync(t *testing.T) {
	t.Helper()
	if findings := r.findings(t); len(findings) > 0 {
		t.Fatalf("got %d findings, the first %v", len(findings), findings[0])
	}
}

func (r *rig) count(word string) int {
	return len(slices.DeleteFunc(r.Requests(), func(request string) bool { return !strings.Contains(request, word) }))
}

// on runs a fault at each request of the first controller whose URL holds word.
func (r *rig) on(word string, fault func(http.ResponseWriter, *http.Request) bool) {
	r.Controllers[0].Intercept(func(w http.ResponseWriter, request *http.Request) bool {
		return strings.Contains(request.RequestURI, word) && fault(w, request)
	})
}

func reply(body string) func(http.ResponseWriter, *http.Request) bool {
	return func(w http.ResponseWriter, _ *http.Request) bool {
		_, _ = io.WriteString(w, body)
		return true
	}
}

func TestFiveThousandResourcesTakeOneRequestATenant(t *testing.T) {
	r := newRig(t, sim.Options{}, 20, 248)
	r.mustBeInSync(t)
	const want = 1 + 20 + 3 + 1 // the login, the tenants, the lists and uni
	if resources, requests := len(r.parts[0].Resources), len(r.Requests()); resources != 5000 || requests != want || r.Writes() > 0 {
		t.Errorf("%d resources took %d requests and %d writes", resources, requests, r.Writes())
	}
}

func TestATenantThatIsTooBigIsSplit(t *testing.T) {
	r := newRig(t, sim.Options{MaxObjects: 260}, 1, 250)
	for i := range 250 { // with these, only a page of 100 EPGs fits
		dn := fmt.Sprint("uni/tn-t0/ap-p/epg-e", i)
		if err := r.Post("alice", dn, `{"fvRsBd":{"attributes":{"tnFvBDName":"b"}}}`); err != nil {
			t.Fatal(err)
		}
	}
	r.mustBeInSync(t)
	if r.count("page=2&page-size=100") == 0 {
		t.Errorf("did not page: %q", r.Requests())
	}
	r.ResetRequests()
	r.mustBeInSync(t)
	if slices.Contains(r.Requests(), "GET /api/mo/uni/tn-t0.json?rsp-subtree=full&rsp-prop-include=config-only") {
		t.Error("asked again for what was too big")
	}
	if err := r.Delete("alice", "uni/tn-t0"); err != nil {
		t.Fatal(err)
	}
	if findings := r.findings(t); len(findings) != 1 || findings[0].Includes != 251 {
		t.Errorf("got %d findings", len(findings))
	}

	t.Run("a controller dies between pages", func(t *testing.T) {
		r := newPagedRig(t, 2)
		var dead atomic.Bool
		r.on("", func(_ http.ResponseWriter, request *http.Request) bool {
			if dead.Load() || strings.Contains(request.RequestURI, "page=1&") {
				dead.Store(true)
				panic(http.ErrAbortHandler)
			}
			return false
		})
		r.mustBeInSync(t)
		if !slices.ContainsFunc(r.Controllers[1].Requests(), func(s string) bool { return strings.Contains(s, "page=0&") }) {
			t.Error("the paging did not start over")
		}
	})
	t.Run("an object goes between pages", func(t *testing.T) {
		r := newPagedRig(t, 1)
		remove := sync.OnceFunc(func() { _ = r.Delete("alice", "uni/tn-t0/ap-p/epg-e0") })
		r.on("page=1&", func(http.ResponseWriter, *http.Request) bool { remove(); return false })
		if findings := r.findings(t); len(findings) != 1 || findings[0].Context["dn"] != "uni/tn-t0/ap-p/epg-e0" {
			t.Errorf("got %v", findings)
		}
	})
	t.Run("pages repeat", func(t *testing.T) {
		r := newPagedRig(t, 1)
		r.on("page=1&", func(_ http.ResponseWriter, request *http.Request) bool {
			request.URL.RawQuery = strings.Replace(request.URL.RawQuery, "page=1&", "page=0&", 1)
			return false
		})
		if _, err := r.source.Read(t.Context(), r.roots()); err == nil || !strings.Contains(err.Error(), "hold 15 of 25") {
			t.Errorf("got %v", err)
		}
	})
}

// newPagedRig has a tenant whose 25 EPGs can be listed, and read only in pages of ten.
func newPagedRig(t *testing.T, controllers int) *rig {
	t.Helper()
	r := newRig(t, sim.Options{MaxObjects: 25, Controllers: controllers}, 1, 25)
	for _, epg := range []string{"e1", "e9"} {
		if err := r.Post("alice", "uni/tn-t0/ap-p/epg-"+epg, `{"fvRsBd":{"attributes":{"tnFvBDName":"b"}}}`); err != nil {
			t.Fatal(err)
		}
	}
	return r
}

func TestAFaultIsARetryOrUnknownAndNeverMissing(t *testing.T) {
	r := newRig(t, sim.Options{}, 2, 1)
	for name, fault := range map[string]func(http.ResponseWriter, *http.Request) bool{
		"an empty imdata with a count": sim.Stall,
		"throttling":                   sim.Throttle,
		"an HTML page":                 reply("<html>Sign in</html>"),
		"half an answer":               reply(`{"totalCount":"1","imdata":[{"fvTenant":{"attributes":{"dn":"uni/tn-t1"}`),
		"an expired token":             func(http.ResponseWriter, *http.Request) bool { r.ExpireTokens(); return false },
	} {
		r.on("tn-t1", fault)
		if tree, err := r.source.Read(t.Context(), r.roots()); err == nil || tree.Exists() || !strings.Contains(err.Error(), "uni/tn-t1") {
			t.Errorf("%s: got %v", name, err)
		}
		var struck atomic.Bool
		r.on("tn-t1", func(w http.ResponseWriter, request *http.Request) bool {
			return !struck.Swap(true) && fault(w, request)
		})
		if tree, err := r.source.Read(t.Context(), r.roots()); err == nil && len(r.judge(tree)) > 0 {
			t.Errorf("%s, once: got %v", name, r.judge(tree))
		}
		r.mustBeInSync(t)
	}

	r.on("/api/mo/", reply(`{"totalCount":"0","imdata":[]}`))
	if _, err := r.source.Read(t.Context(), r.roots()); err == nil || !strings.Contains(err.Error(), "does not show uni") {
		t.Errorf("a controller that shows nothing: got %v", err)
	}
}

func TestAnUnknownClassIsReadWithAllProperties(t *testing.T) {
	r := newRig(t, sim.Options{}, 1, 0)
	if err := r.Post("alice", "uni/tn-t0", `{"fvNewThing":{"attributes":{"rn":"thing-x","size":"1"}}}`); err != nil {
		t.Fatal(err)
	}
	r.parts[0].Resources = append(r.parts[0].Resources, model.Resource{
		Type: "aci_rest_managed", Attributes: []byte(`{"dn":"uni/tn-t0/thing-x","class_name":"fvNewThing","content":{"size":"2"}}`),
	})
	if findings := r.findings(t); len(findings) != 1 || findings[0].Path != "/fvNewThing[dn=uni/tn-t0/thing-x]/size" {
		t.Errorf("got %v", findings)
	}
}

func TestAnEventTriggersARead(t *testing.T) {
	r := newRig(t, sim.Options{Controllers: 2}, 2, 1)
	c := collector.New(r.source, r.roots(), collector.Options{Interval: time.Hour})
	ctx, stop := context.WithCancel(t.Context())
	var running sync.WaitGroup
	running.Go(func() { c.Run(ctx) })
	defer running.Wait()
	defer stop()

	change := func(description string, subscriptions, findings int) {
		testenv.Eventually(t, "it has subscribed, and read after that", func() bool {
			requests := r.Requests()
			return r.count("subscription=yes") >= subscriptions && strings.HasPrefix(requests[len(requests)-1], "GET /api/mo/uni.json")
		})
		if err := r.Set("alice", "uni/tn-t1/ap-p/epg-e0", "descr", description); err != nil {
			t.Fatal(err)
		}
		testenv.Eventually(t, "the change is read", func() bool {
			tree := c.Latest().Tree
			return tree.Exists() && len(r.judge(tree)) == findings
		})
	}
	change("by hand", 2, 1)
	r.Controllers[0].Close()
	r.ExpireTokens()
	change("d", 4, 0)
	if r.Writes() > 0 {
		t.Errorf("wrote: %q", r.Requests())
	}
}

func TestWithoutWebsocketsThereIsOnlyPolling(t *testing.T) {
	r := newRig(t, sim.Options{}, 1, 0)
	r.on("/socket", func(w http.ResponseWriter, request *http.Request) bool { http.NotFound(w, request); return true })
	if err := r.source.Watch(t.Context(), r.roots(), nil); !errors.Is(err, errors.ErrUnsupported) {
		t.Errorf("got %v", err)
	}
}
