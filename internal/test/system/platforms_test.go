//go:build linux

package system

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/netdrift/netdrift/internal/sim/apic"
	"github.com/netdrift/netdrift/internal/sim/ndo"
	"github.com/netdrift/netdrift/internal/test/testenv"
)

// controllers are the demo's APIC and NDO, which agree with their states.
type controllers struct {
	t            *testing.T
	fabric       *apic.Fabric
	orchestrator *ndo.Server
}

func demoFile(name string) string {
	return filepath.Join(testenv.Root(), "internal/cli/demo/files", name)
}

func (l *lab) addControllers() controllers {
	c := controllers{
		l.t,
		must(apic.Start(must(os.ReadFile(demoFile("aci.json"))), apic.Options{Username: username, Password: password})),
		must(ndo.Start(must(os.ReadFile(demoFile("ndo.json"))), ndo.Options{Username: username, Password: password})),
	}
	l.t.Cleanup(c.fabric.Close)
	l.t.Cleanup(c.orchestrator.Close)
	const target = "- {name: %s, username: " + username + ", password: " + password + ", tls: {fingerprint: %q}, %s}\n"
	l.moreTargets += fmt.Sprintf(target, "fabric", c.fabric.Fingerprint(), fmt.Sprintf("apic: {urls: [%q]}", c.fabric.URLs()[0]))
	l.moreTargets += fmt.Sprintf(target, "orchestrator", c.orchestrator.Fingerprint(), fmt.Sprintf("ndo: {url: %q}", c.orchestrator.URL))
	l.intents += fmt.Sprintf("- {name: tenants, source: %q, target: fabric}\n- {name: sites, source: %q, target: orchestrator}\n",
		demoFile("aci.tfstate"), demoFile("ndo.tfstate"))
	return c
}

// drift changes one value on each, or puts it back.
func (c controllers) drift(drifted bool) {
	annotation, live := "atag", must(os.ReadFile(demoFile("ndo.json")))
	if drifted {
		annotation, live = "btag", bytes.Replace(live, []byte(`"l2Stretch":true`), []byte(`"l2Stretch":false`), 1)
	}
	check(c.t, c.fabric.Set("admin", "uni/tn-sales", "annotation", annotation))
	check(c.t, c.orchestrator.Load(live))
}

func TestEveryPlatformIsWatchedWithoutAWrite(t *testing.T) {
	l := newLab(t, 3)
	c := l.addControllers()
	d := l.startAlone()
	d.awaitMetric(targetUp("fabric"), 1)
	d.awaitMetric(targetUp("orchestrator"), 1)
	l.driftEverywhere()
	c.drift(true)
	l.expect("opened fabric changed atag>btag device open", "opened orchestrator changed true>false device open")
	l.awaitAgreement()
	for _, f := range must(d.findings()) {
		must(d.api.Verify(t.Context(), f.Target, f.Id))
	}

	c.fabric.ExpireTokens()
	c.orchestrator.ExpireTokens()
	c.drift(false)
	l.expect("resolved fabric changed atag>btag device open device_fixed", "resolved orchestrator changed true>false device open device_fixed")
	d.stop()

	for _, r := range l.routers {
		if r.Writes() > 0 {
			t.Errorf("%s was written to, or locked", r.name)
		}
	}
	sessions := []string{"POST /api/aaaLogin.json", "POST /api/aaaLogout.json", "POST /login", "POST /logout"}
	for _, request := range append(c.fabric.Requests(), c.orchestrator.Requests()...) {
		request, _, _ = strings.Cut(request, "?")
		if !strings.HasPrefix(request, "GET ") && !slices.Contains(sessions, request) {
			t.Errorf("the daemon sent %s", request)
		}
	}
}
