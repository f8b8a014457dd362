package apic_test

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/netdrift/netdrift/collector"
	sim "github.com/netdrift/netdrift/internal/sim/apic"
	"github.com/netdrift/netdrift/internal/test/testenv"
	"github.com/netdrift/netdrift/model"
)

func TestAnEventReadsOnlyItsRootThoughAnotherSubscriptionWasRefused(t *testing.T) {
	r := newRig(t, sim.Options{}, 3, 1)
	r.on("tn-t0.json?query-target=subtree", func(w http.ResponseWriter, request *http.Request) bool {
		w.WriteHeader(http.StatusForbidden)
		return reply(`{"imdata":[{"error":{"attributes":{"code":"403","text":"Access denied"}}}]}`)(w, request)
	})
	c := collector.New(r.source, r.roots(), collector.Options{Interval: time.Hour})
	ctx, stop := context.WithCancel(t.Context())
	var running sync.WaitGroup
	running.Go(func() { c.Run(ctx) })
	defer running.Wait()
	defer stop()
	testenv.Eventually(t, "it has subscribed, and read after that", func() bool {
		requests := r.Requests()
		return r.count("subscription=yes") == len(r.roots()) && strings.HasPrefix(requests[len(requests)-1], "GET /api/mo/uni.json")
	})

	r.ResetRequests()
	changed, quiet := r.path(t, "/fvAp[dn=uni/tn-t1/ap-p]/descr"), r.path(t, "/fvAp[dn=uni/tn-t2/ap-p]/descr")
	edited := time.Now()
	must(t, r.Set("alice", "uni/tn-t1/ap-p", "descr", "by hand"))
	testenv.Eventually(t, "the change is read", func() bool { return c.Latest().StartedAt(changed).After(edited) })
	if reading := c.Latest(); len(r.judge(reading.Tree)) != 1 || reading.StartedAt(quiet).After(edited) {
		t.Errorf("got %v, and the quiet tenant counts as read at %v", r.judge(reading.Tree), reading.StartedAt(quiet))
	}

	must(t, r.Post("alice", "uni", `{"fvTenant":{"attributes":{"name":"new"}}}`))
	c.RefreshPaths([]model.Path{quiet})
	added := r.path(t, "/fvTenant[dn=uni/tn-new]")
	testenv.Eventually(t, "both are read", func() bool {
		return c.Latest().Tree.At(added).Exists() && c.Latest().StartedAt(quiet).After(edited)
	})
	var paths []string
	for _, request := range r.Requests() {
		path, _, _ := strings.Cut(request, "?")
		paths = append(paths, path)
	}
	slices.Sort(paths)
	if !slices.Equal(paths, []string{"GET /api/class/fvTenant.json", "GET /api/mo/uni/tn-t1.json", "GET /api/mo/uni/tn-t2.json"}) {
		t.Errorf("sent %q", paths)
	}

	// An event outdates the page of the audit log that is kept.
	author := func() string {
		authors, err := r.source.(collector.Auditor).Authors(ctx, edited, []model.Path{changed})
		must(t, err)
		return authors[0]
	}
	if first, second := author(), author(); first != "alice" || second != "alice" {
		t.Errorf("got %q and %q", first, second)
	}
	must(t, r.Set("bob", "uni/tn-t1/ap-p", "descr", "again"))
	testenv.Eventually(t, "that is read", func() bool { return c.Latest().Tree.At(changed).Value() == "again" })
	if got := author(); got != "bob" {
		t.Errorf("got %q", got)
	}
}
