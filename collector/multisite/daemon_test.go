package multisite_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/netdrift/netdrift/internal/daemon"
	"github.com/netdrift/netdrift/internal/test/testenv"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

func TestTheDaemonFollowsAFabricThroughADeploy(t *testing.T) {
	l := newLab(t, "", "")
	d, err := daemon.Start(daemon.Options{ConfigPath: l.config})
	must(t, err)
	defer d.Close()
	testenv.Eventually(t, "it has subscribed to the tenant, and read after that", func() bool {
		requests := l.apic.Requests()
		isSubscription := func(request string) bool { return strings.Contains(request, "tn-shop.json?query-target=subtree") }
		return slices.ContainsFunc(requests, isSubscription) && strings.HasPrefix(requests[len(requests)-1], "GET /api/mo/uni.json")
	})

	// A deploy changes the bridge domain, and then somebody changes the VRF.
	must(t, l.ndo.Edit(schema, `[{"op": "replace", "path": "/templates/T/bds/web/arpFlood", "value": false}]`))
	must(t, l.apic.Set("ndo", tenant+"/BD-web", "arpFlood", "no"))
	l.ndo.Deploy()
	must(t, l.apic.Set("alice", tenant+"/ctx-main", "pcEnfPref", "unenforced"))
	testenv.Eventually(t, "a finding opens", func() bool { return len(d.Findings()) > 0 })
	findings := d.Findings()
	if f := findings[0]; len(findings) != 1 || !strings.HasPrefix(f.GetResource(), "mso_schema_template_vrf.") ||
		f.GetChangedBy() != "alice" || f.GetCause() != pb.CauseDevice {
		t.Errorf("got %v", findings)
	}

	must(t, l.apic.Set("ndo", tenant+"/ctx-main", "pcEnfPref", "enforced"))
	testenv.Eventually(t, "it is resolved", func() bool { return len(d.Findings()) == 0 })
}
