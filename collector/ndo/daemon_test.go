package ndo_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	ndoclient "github.com/netdrift/netdrift/internal/client/ndo"
	"github.com/netdrift/netdrift/internal/daemon"
	sim "github.com/netdrift/netdrift/internal/sim/ndo"
	"github.com/netdrift/netdrift/internal/test/testenv"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

const (
	state = `{"version": 4, "terraform_version": "1.11.5", "serial": 1, "lineage": "l", "resources": [
		{"mode": "managed", "type": "mso_schema_site_bd_l3out", "name": "wan", "provider": "provider[\"example.com/ciscodevnet/mso\"]", "instances": [
			{"attributes": {"schema_id": "s1", "template_name": "T", "site_id": "a", "bd_name": "web", "l3out_name": "wan"}}]}]}`
	documents = `{"api/v1/sites": {"sites": [{"id": "a", "name": "east"}]}, "api/v1/schemas/s1": {"displayName": "apps", "_updateVersion": 1,
		"templates": [{"name": "T", "bds": [{"name": "web"}]}],
		"sites": [{"siteId": "a", "templateName": "T", "bds": [{"bdRef": "/schemas/s1/templates/T/bds/web", "l3Outs": ["wan"]}]}]}}`
	config = `{listen: "127.0.0.1:0", nats: {listen: "127.0.0.1:0"}, state_dir: data, interval: 1s, confirm: 0s,
		intents: [{name: sites, source: terraform.tfstate, target: ndo}],
		targets: [{name: ndo, ndo: {url: %q}, tls: {fingerprint: %q}, username: u, password: p}]}`
)

func TestTheDaemonOpensAndResolvesAFinding(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	server, err := sim.Start([]byte(documents), sim.Options{Username: "u", Password: "p"})
	must(err)
	defer server.Close()
	folder := t.TempDir()
	must(os.WriteFile(filepath.Join(folder, "terraform.tfstate"), []byte(state), 0o600))
	text := strings.ReplaceAll(fmt.Sprintf(config, server.URL, server.Fingerprint()), "\t", " ")
	must(os.WriteFile(filepath.Join(folder, "netdrift.yaml"), []byte(text), 0o600))
	daemon, err := daemon.Start(daemon.Options{ConfigPath: filepath.Join(folder, "netdrift.yaml")})
	must(err)
	defer daemon.Close()
	becomes := func(state string, findings int) {
		t.Helper()
		testenv.Eventually(t, "the target is "+state, func() bool {
			targets := daemon.Targets()
			return len(targets) == 1 && targets[0].State == state && len(daemon.Findings()) == findings
		})
	}
	becomes(pb.StateInSync, 0)

	must(server.Edit("api/v1/schemas/s1", `[{"op": "remove", "path": "/sites/a-T/bds/web"}]`))
	becomes(pb.StateDrifted, 2) // the declared L3Out, and against the baseline its undeclared parent
	findings := daemon.Findings()
	finding := findings[slices.IndexFunc(findings, func(f *pb.Finding) bool { return f.Origin == "" })]
	if !strings.Contains(finding.Hint, "on site east; mso_schema_site_bd") || finding.Cause != "device" {
		t.Errorf("got %v", finding)
	}
	for _, request := range server.Requests() {
		if !strings.HasPrefix(request, "GET ") && request != "POST /login" {
			t.Errorf("the daemon sent %s", request)
		}
	}

	writer, err := ndoclient.NewWriter(ndoclient.Options{
		URL: server.URL, TLS: server.ClientTLS(), Username: "u", Password: func() (string, error) { return "p", nil },
	})
	must(err)
	defer writer.Close()
	edit := finding.Fix.Edits[0]
	must(writer.Apply(t.Context(), edit.Operation, edit.Path, []byte(edit.Body)))
	becomes(pb.StateInSync, 0)
}
