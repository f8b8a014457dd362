package multisite_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/netdrift/netdrift/internal/cli/check"
	"github.com/netdrift/netdrift/internal/config"
	apicsim "github.com/netdrift/netdrift/internal/sim/apic"
	ndosim "github.com/netdrift/netdrift/internal/sim/ndo"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

const (
	schema = "api/v1/schemas/s1"
	tenant = "uni/tn-shop"
	epg    = tenant + "/ap-app/epg-web"
	port   = "topology/pod-1/paths-101/pathep-[eth1/1]"
)

// documents has a template at the sites east and west. Terraform declares all of it but the contract legacy.
const documents = `{
"api/v1/sites": {"sites": [{"id": "e", "name": "east", "urls": ["URL"]}, {"id": "w", "name": "west", "urls": ["https://192.0.2.1"]}]},
"api/v1/tenants/t1": {"id": "t1", "name": "shop"},
"api/v1/schemas/s1": {"id": "s1", "displayName": "apps", "_updateVersion": 1,
 "templates": [{"name": "T", "tenantId": "t1",
  "vrfs": [{"name": "main"}],
  "bds": [{"name": "web", "arpFlood": true, "vrfRef": "HERE/vrfs/main", "subnets": [{"ip": "10.0.0.1/24", "scope": "private", "shared": true}]}],
  "anps": [{"name": "app", "epgs": [{"name": "web", "bdRef": "HERE/bds/web", "contractRelationships": [
   {"contractRef": "HERE/contracts/https", "relationshipType": "provider"}, {"contractRef": "HERE/contracts/legacy", "relationshipType": "consumer"}]}]}],
  "contracts": [{"name": "https", "scope": "context", "filterRelationships": [{"filterRef": "HERE/filters/tls"}]}],
  "filters": [{"name": "tls", "entries": [{"name": "tcp", "etherType": "ip", "ipProtocol": "tcp", "destinationFrom": "443", "destinationTo": "443"}]}]}],
 "sites": [
  {"siteId": "e", "templateName": "T", "bds": [{"bdRef": "HERE/bds/web", "l3Outs": ["wan"]}], "anps": [{"anpRef": "HERE/anps/app", "epgs": [
   {"epgRef": "HERE/anps/app/epgs/web", "domainAssociations": [{"dn": "uni/phys-servers"}], "staticPorts": [{"path": "` + port + `", "portEncapVlan": 10}]}]}]},
  {"siteId": "w", "templateName": "T", "bds": [{"bdRef": "HERE/bds/web", "l3Outs": ["west"]}]}]}}`

// deployed is that template on the fabric east, with a shadow subnet.
const deployed = `{"imdata": [{"fvTenant": {"attributes": {"dn": "uni/tn-shop", "name": "shop", NDO}, "children": [
 {"fvCtx": {"attributes": {"name": "main", "pcEnfPref": "enforced", NDO}, "children": [{"vzAny": {"attributes": {}}}]}},
 {"fvBD": {"attributes": {"name": "web", "arpFlood": "yes", NDO}, "children": [
  {"fvRsCtx": {"attributes": {"tnFvCtxName": "main"}}}, {"fvRsBDToOut": {"attributes": {"tnL3extOutName": "wan"}}},
  {"fvSubnet": {"attributes": {"ip": "10.0.0.1/24", "scope": "shared"}}},
  {"fvSubnet": {"attributes": {"ip": "10.9.0.1/24", "annotation": "orchestrator:msc-shadow:yes"}}}]}},
 {"fvAp": {"attributes": {"name": "app", NDO}, "children": [{"fvAEPg": {"attributes": {"name": "web", NDO}, "children": [
  {"fvRsBd": {"attributes": {"tnFvBDName": "web"}}}, {"fvRsDomAtt": {"attributes": {"tDn": "uni/phys-servers"}}},
  {"fvRsProv": {"attributes": {"tnVzBrCPName": "https"}}}, {"fvRsCons": {"attributes": {"tnVzBrCPName": "legacy"}}},
  {"fvRsPathAtt": {"attributes": {"tDn": "` + port + `", "encap": "vlan-10"}}}]}}]}},
 {"vzBrCP": {"attributes": {"name": "https", "scope": "context", NDO}, "children": [
  {"vzSubj": {"attributes": {"name": "msc-subject"}, "children": [{"vzRsSubjFiltAtt": {"attributes": {"tnVzFilterName": "tls"}}}]}}]}},
 {"vzFilter": {"attributes": {"name": "tls", NDO}, "children": [
  {"vzEntry": {"attributes": {"name": "tcp", "etherT": "ip", "prot": "tcp", "dFromPort": "https", "dToPort": "https"}}}]}}]}}]}`

// resources are in the order of a state, in which a site's half comes before the template's.
var resources = []string{
	`schema_site "site_id": "e"`,
	`schema_site_anp_epg_domain "site_id": "e", "anp_name": "app", "epg_name": "web", "domain_dn": "uni/phys-servers"`,
	`schema_site_anp_epg_static_port "site_id": "e", "anp_name": "app", "epg_name": "web", "pod": "pod-1", "leaf": "101", "path": "eth1/1", "vlan": 10`,
	`schema_site_bd "site_id": "e", "bd_name": "web"`,
	`schema_site_bd_l3out "site_id": "e", "bd_name": "web", "l3out_name": "wan"`,
	`schema_site_bd_l3out "site_id": "w", "bd_name": "web", "l3out_name": "west"`,
	`schema_template_anp_epg "anp_name": "app", "name": "web"`,
	`schema_template_anp_epg_contract "anp_name": "app", "epg_name": "web", "contract_name": "https", "relationship_type": "provider"`,
	`schema_template_bd "name": "web"`,
	`schema_template_bd_subnet "bd_name": "web", "ip": "10.0.0.1/24"`,
	`schema_template_contract "contract_name": "https", "filter_relationship": [{"filter_type": "bothWay", "filter_name": "tls"}]`,
	`schema_template_filter_entry "name": "tls", "entry_name": "tcp"`,
	`schema_template_vrf "template": "T", "name": "main"`,
}

var expand = strings.NewReplacer("HERE", "/schemas/s1/templates/T", "NDO", `"annotation": "orchestrator:msc-shadow:no"`)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

type lab struct {
	apic   *apicsim.Fabric
	ndo    *ndosim.Server
	config string
}

// newLab starts the fabric and its orchestrator. NDO knows the fabric by url, or with "" by its real address.
func newLab(t *testing.T, url, site string) *lab {
	t.Helper()
	l := &lab{config: filepath.Join(t.TempDir(), "netdrift.yaml")}
	var err error
	l.apic, err = apicsim.Start([]byte(expand.Replace(deployed)), apicsim.Options{Username: "u", Password: "p"})
	must(t, err)
	t.Cleanup(l.apic.Close)
	if url == "" {
		url = l.apic.URLs()[0]
	}
	l.ndo, err = ndosim.Start([]byte(strings.Replace(expand.Replace(documents), "URL", url, 1)), ndosim.Options{Username: "u", Password: "p"})
	must(t, err)
	t.Cleanup(l.ndo.Close)

	var blocks []json.RawMessage
	for i, line := range resources {
		kind, attributes, _ := strings.Cut(line, " ")
		blocks = append(blocks, fmt.Appendf(nil, `{"mode": "managed", "type": "mso_%s", "name": "r%d", "provider": "provider[\"example.com/ciscodevnet/mso\"]",
			"instances": [{"attributes": {"schema_id": "s1", "template_name": "T", %s}}]}`, kind, i, attributes))
	}
	list, err := json.Marshal(blocks)
	must(t, err)
	state := fmt.Appendf(nil, `{"version": 4, "serial": 1, "lineage": "l", "resources": %s}`, list)
	text := fmt.Appendf(nil, `
listen: 127.0.0.1:0
nats: {listen: "127.0.0.1:0"}
confirm: 0s
intents: [{name: multisite, source: state.json, target: ndo}]
defaults: {username: u, password: p, tls: {fingerprint: %q}}
targets: [{name: east, apic: {urls: [%q], site: %q}}, {name: ndo, ndo: {url: %q}}]
`, l.apic.Fingerprint(), l.apic.URLs()[0], site, l.ndo.URL)
	must(t, errors.Join(os.WriteFile(l.config, text, 0o600), os.WriteFile(filepath.Join(filepath.Dir(l.config), "state.json"), state, 0o600)))
	return l
}

// check returns each finding as "target kind resource-type", and the fabric's status.
func (l *lab) check(t *testing.T) ([]string, *pb.Target) {
	t.Helper()
	c, err := config.Load(l.config)
	must(t, err)
	fleet, err := check.Load(t.Context(), c)
	must(t, err)
	report, err := fleet.Check(t.Context(), check.Options{Targets: []string{"*"}, Parallel: 2})
	must(t, err)
	var lines []string
	for _, f := range report.GetFindings() {
		kind, _, _ := strings.Cut(f.GetResource(), ".")
		lines = append(lines, f.GetTarget()+" "+f.GetKind()+" "+kind)
		if f.GetTarget() == "east" && (f.GetOrigin() != "ndo" || len(f.GetFix().GetEdits()) > 0 || f.GetContext()["site"] != "east" || f.GetChangedBy() != "alice") {
			t.Errorf("a finding on the fabric must name its site and author, and have no edit: %v", f)
		}
	}
	return lines, report.GetTargets()[0]
}

func TestEachEditOnTheAPICIsOneFinding(t *testing.T) {
	l := newLab(t, "", "")
	if findings, status := l.check(t); len(findings) > 0 || status.GetState() != pb.StateInSync || status.GetCoverage().GetChecked() != 11 {
		t.Fatalf("as deployed: got %q and %v", findings, status)
	}
	add := func(dn, class, property, value string) func() error {
		return func() error {
			return l.apic.Post("alice", dn, fmt.Sprintf(`{%q:{"attributes":{%q:%q}}}`, class, property, value))
		}
	}
	set := func(dn, property, value string) func() error {
		return func() error { return l.apic.Set("alice", dn, property, value) }
	}
	for i, c := range []struct {
		edit func() error
		want string
	}{
		{set(tenant+"/BD-web", "status", "deleted"), "missing mso_schema_template_bd"},
		{set(tenant+"/ctx-main", "pcEnfPref", "unenforced"), "changed mso_schema_template_vrf"},
		{add(epg, "fvRsCons", "tnVzBrCPName", "any"), "stale mso_schema_template_anp_epg"},
		{add(epg, "fvRsPathAtt", "tDn", "topology/pod-1/paths-101/pathep-[eth1/2]"), "stale mso_schema_template_anp_epg"},
		{set(epg+"/rspathAtt-["+port+"]", "encap", "vlan-11"), "changed mso_schema_site_anp_epg_static_port"},
		{set(epg, "status", "deleted"), "missing mso_schema_template_anp_epg"},
		{set(tenant+"/BD-web/rsctx", "tnFvCtxName", "other"), "changed mso_schema_template_bd"},
		{set(tenant+"/BD-web/subnet-[10.0.0.1/24]", "scope", "public,shared"), "changed mso_schema_template_bd_subnet"},
		{add(tenant+"/ctx-main/any", "vzRsAnyToCons", "tnVzBrCPName", "any"), "stale mso_schema_template_vrf"},
		{add(tenant+"/brc-https/subj-msc-subject", "vzRsSubjFiltAtt", "tnVzFilterName", "any"), "stale mso_schema_template_contract"},
		{add(tenant+"/brc-https", "vzSubj", "name", "a"), "stale mso_schema_template_contract"},
		{set(tenant+"/flt-tls/e-tcp", "dFromPort", "unspecified"), "changed mso_schema_template_filter_entry"},
	} {
		must(t, errors.Join(l.apic.Load([]byte(expand.Replace(deployed))), c.edit()))
		if findings, _ := l.check(t); !slices.Equal(findings, []string{"east " + c.want}) {
			t.Errorf("edit %d: got %q, want %s", i, findings, c.want)
		}
	}
	if l.apic.Writes() > 0 || l.ndo.Deploys() > 0 {
		t.Error("something was written")
	}
}

func TestASaveAndItsDeployAreNoFindingOnTheFabric(t *testing.T) {
	l := newLab(t, "", "")
	must(t, l.ndo.Edit(schema, `[{"op": "replace", "path": "/templates/T/bds/web/arpFlood", "value": false}]`))
	if findings, _ := l.check(t); !slices.Equal(findings, []string{"ndo changed mso_schema_site"}) {
		t.Errorf("saved: got %q", findings)
	}
	must(t, l.apic.Set("ndo", tenant+"/BD-web", "arpFlood", "no"))
	l.ndo.Deploy()
	if findings, status := l.check(t); len(findings) > 0 || status.GetState() != pb.StateInSync {
		t.Errorf("deployed: got %q and %v", findings, status)
	}
}

func TestAFabricSaysWhyItIsNotComparedWithNDO(t *testing.T) {
	const elsewhere = "https://192.0.2.2"
	for _, c := range []struct{ url, site, deny, want string }{
		{elsewhere, "east", "", ""},
		{elsewhere, "", "", `set apic.site to one of ["east" "west"]`},
		{elsewhere, "north", "", `no site "north"`},
		{"", "", schema, "it cannot be read"},
		{"", "", schema + "/policy-states", "does not tell whether template T is deployed"},
		{"", "", "api/v1/tenants", "does not see the tenant"},
	} {
		l := newLab(t, c.url, c.site)
		l.ndo.Deny(c.deny)
		must(t, l.apic.Delete("alice", tenant+"/BD-web"))
		findings, status := l.check(t)
		gaps := status.GetCoverage().GetGaps()
		explained := len(gaps) > 0 && strings.Contains(gaps[0].GetDetail(), c.want)
		if compared := len(findings) == 1; compared != (c.want == "") || !compared && (!explained || status.GetState() == pb.StateInSync) {
			t.Errorf("%v: got %q and %v", c, findings, status)
		}
	}
}
