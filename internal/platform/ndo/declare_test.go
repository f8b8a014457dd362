package ndo_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/encoding/protojson"

	"github.com/netdrift/netdrift/intent"
	"github.com/netdrift/netdrift/internal/assess"
	"github.com/netdrift/netdrift/internal/test/testenv"
	"github.com/netdrift/netdrift/model"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// resources reads lines of a type and its attributes. An attribute "?" is unknown, IN places one in the template, and AT at its site.
func resources(lines ...string) (list []model.Resource) {
	expand := strings.NewReplacer(`"?"`, `"\u0000unknown"`,
		"IN", `"schema_id":"s1","template_name":"T"`, "AT", `"schema_id":"s1","template_name":"T","site_id":"a"`)
	for _, line := range lines {
		kind, attributes, _ := strings.Cut(line, " ")
		list = append(list, p.Redact(model.Resource{
			Address: "mso_" + kind + ".x", Type: "mso_" + kind, Provider: "mso", Attributes: []byte(expand.Replace(attributes)),
		}))
	}
	return list
}

// schemaWith returns a live file whose schema has one template at one site, each with those members.
func schemaWith(version, template, site string, others ...string) string {
	return fmt.Sprintf(`{"api/v1/platform/version": {"version": %q}, "api/v1/sites": {"sites": [{"id": "a", "name": "east"}]},
		"api/v1/schemas/s1": {"displayName": "apps", "templates": [{"name": "T", "tenantId": "t1" %s}],
		"sites": [{"siteId": "a", "templateName": "T" %s}]} %s}`, version, template, site, strings.Join(others, ""))
}

func judge(part assess.TargetIntent, strict bool, tree model.Node) ([]*pb.Finding, *pb.Target) {
	target := assess.Target{Name: "ndo", Platform: p}
	if strict {
		target.Strict = func(*pb.Finding) bool { return true }
	}
	return assess.Assess(target, []*assess.TargetIntent{&part}, tree)
}

// summary gives each finding as "kind node expected>actual", and each gap as "reason attribute".
func summary(findings []*pb.Finding, target *pb.Target) (lines []string) {
	for _, f := range findings {
		line := fmt.Sprintf("%s %s %s>%s", f.Kind, filepath.Base(keys.ReplaceAllString(f.Path, "")), f.Expected, f.Actual)
		lines = append(lines, strings.TrimSuffix(line, " >"))
	}
	for _, gap := range target.Coverage.Gaps {
		lines = append(lines, strings.TrimSpace(gap.Reason+" "+gap.Attribute))
	}
	return lines
}

const (
	webBD     = `, "bds": [{"name": "web"}]`
	webRef    = `"bdRef": "/schemas/s1/templates/T/bds/web"`
	relays    = `, "api/v1/templates/objects?type=dhcpRelay&tenant-id=t1&include-common=true": `
	states    = `, "api/v1/schemas/s1/policy-states": {"policyStates": [{"siteId": "a", "templateName": "T", "anps": [%s]}]}`
	relayedBD = `schema_template_bd {IN, "name": "web", "dhcp_policies": [{"name": "relay"}]}`
)

// The corpus has no case of these. Every finding that has a fix is also repaired.
func TestBeyondTheCorpus(t *testing.T) {
	for name, test := range map[string]struct {
		resources, before []string
		live              string
		strict, noFix     bool
		want              []string
	}{
		"a superuser of NDO 5.2": {
			resources: []string{`tenant {"id": "t1", "user_associations": [{"user_id": "u1"}]}`},
			live:      schemaWith("5.2(1a)", "", "", `, "api/v1/tenants/t1": {"userAssociations": [{"userId": "u2"}]}`),
			strict:    true,
			want:      []string{"missing userAssociations"},
		},
		"an extra user before NDO 5.2": {
			resources: []string{`tenant {"id": "t1", "user_associations": []}`},
			live:      schemaWith("5.1.1a", "", "", `, "api/v1/tenants/t1": {"userAssociations": [{"userId": "u2"}]}`),
			want:      []string{"stale userAssociations"},
		},
		"a bare schema": {
			resources: []string{`schema_template_bd {IN, "name": "web"}`, `tenant {"id": "t1"}`},
			live:      `{"id": "s1", "templates": [{"name": "T", "bds": [{"name": "web"}]}]}`,
			want:      []string{"unknown"},
		},
		"a set in one string": {
			resources: []string{`fabric_resource_policies_port_channel_interface {"template_id": "f1", "name": "pc", "interfaces": ["1/1", "1/2"]}`},
			live:      `{"api/v1/templates/f1": {"fabricResourceTemplate": {"template": {"portChannels": [{"name": "pc", "memberInterfaces": "1/3, 1/1"}]}}}}`,
			want:      []string{"missing memberInterfaces 1/2>", "stale memberInterfaces >1/3"},
		},
		"a set with other spellings": {
			resources: []string{`tenant_policies_netflow_record {"template_id": "f1", "name": "r", "match_parameters": ["source_ip", "ip_protocol", "dscp"]}`},
			live:      `{"api/v1/templates/f1": {"tenantPolicyTemplate": {"template": {"netFlowRecords": [{"name": "r", "match": ["dscp", "proto"]}]}}}}`,
			want:      []string{"missing match srcIP>"},
		},
		"keys that nest": {
			resources: []string{`tenant_policies_ipsla_track_list {"template_id": "f1", "name": "l", "type": "weight", "threshold_up": 5,
				"members": [{"destination_ip": "2001:DB8:0::1", "scope_uuid": "u", "ipsla_monitoring_policy_uuid": "m", "scope_type": "bd"},
				{"destination_ip": "192.0.2.1", "scope_uuid": "u", "ipsla_monitoring_policy_uuid": "m", "scope_type": "bd"}]}`},
			live: `{"api/v1/templates/f1": {"tenantPolicyTemplate": {"template": {"ipslaTrackLists": [{"name": "l", "type": "weight", "weightUp": 4,
				"trackListMembers": [{"trackMember": {"destIP": "2001:db8::1", "scope": "u", "ipslaMonitoringRef": "m", "scopeType": "bd"}}]}]}}}}`,
			want: []string{"missing trackListMembers", "changed weightUp 5>4"},
		},
		"a region under vpcs": {
			resources: []string{`schema_site_vrf_region {AT, "vrf_name": "v", "region_name": "eu", "vpn_gateway": true, "cidr": [{"cidr_ip": "10.0.0.0/16", "primary": true}]}`},
			live: schemaWith("4.2.1", "", `, "vrfs": [{"vrfRef": "/schemas/s1/templates/T/vrfs/v", "regions": [
				{"name": "eu", "vpcs": [{"isVpnGatewayRouter": true, "cidrs": [{"ip": "10.0.0.0/16", "primary": false}]}]}]}]`),
			want: []string{"changed primary true>false"},
		},
		"an external EPG's first selector": {
			resources: []string{`schema_template_external_epg {IN, "external_epg_name": "e", "selector_name": "s", "selector_ip": "10.0.0.0/8"}`},
			live:      schemaWith("4.2.1", `, "externalEpgs": [{"name": "e", "selectors": [{"name": "s", "expressions": [{"key": "ipAddress", "value": "10.0.0.0/9"}]}]}]`, ""),
			strict:    true,
			want:      []string{"changed value 10.0.0.0/8>10.0.0.0/9"},
		},
		"two entries of a deleted filter": {
			resources: []string{
				`schema_template_filter_entry {IN, "name": "f", "display_name": "F", "entry_name": "a", "destination_from": "https", "tcp_session_rules": []}`,
				`schema_template_filter_entry {IN, "name": "f", "display_name": "F", "entry_name": "b", "tcp_session_rules": ["established"]}`,
			},
			live: schemaWith("4.2.1", `, "filters": []`, ""),
			want: []string{"missing filters", "missing filters"},
		},
		"a named port, and the filler of an empty list": {
			resources: []string{`schema_template_filter_entry {IN, "name": "f", "entry_name": "a", "destination_from": "443", "tcp_session_rules": ["established"]}`},
			live:      schemaWith("4.2.1", `, "filters": [{"name": "f", "entries": [{"name": "a", "destinationFrom": "https", "tcpSessionRules": ["unspecified"]}]}]`, ""),
			want:      []string{"missing tcpSessionRules established>"},
		},
		"names that a pointer must escape or cannot use": {
			resources: []string{`schema_template_bd {IN, "name": "0", "arp_flooding": true}`, `schema_template_bd {IN, "name": "a/b~]", "arp_flooding": true}`},
			live:      schemaWith("4.2.1", `, "bds": [{"name": "a/b~]", "arpFlood": false}, {"name": "0"}]`, ""),
			want:      []string{"missing arpFlood true>", "changed arpFlood true>false"},
		},
		"an empty name asks for no reference": {
			resources: []string{`schema_template_anp_epg {IN, "anp_name": "p", "name": "e", "bd_name": ""}`},
			live:      schemaWith("4.2.1", `, "anps": [{"name": "p", "epgs": [{"name": "e", `+webRef+`}]}]`, ""),
			want:      []string{"changed bdRef >/schemas/s1/templates/T/bds/web"},
		},
		"a tenant's own relay hides that of common": {
			resources: []string{relayedBD},
			live: schemaWith("4.2.1", `, "bds": [{"name": "web", "dhcpLabels": [{"ref": "own", "name": "relay"}]}]`, "", relays,
				`[{"name": "relay", "uuid": "own", "tenantId": "t1"}, {"name": "relay", "uuid": "common", "tenantId": "t0"}]`),
		},
		"without the list of relays": {
			resources: []string{relayedBD},
			live:      schemaWith("4.2.1", `, "bds": [{"name": "web", "dhcpLabels": [{"ref": "own"}]}]`, ""),
			want:      []string{"unsupported dhcp_policies.name", "unknown dhcp_policies"},
		},
		"an unknown key makes nothing stale": {
			resources: []string{`tenant {"id": "t1", "description": "?", "user_associations": [{"user_id": "?"}]}`},
			live:      `{"api/v1/tenants/t1": {"description": "d", "userAssociations": [{"userId": "u1"}]}}`,
			want:      []string{"unknown description", "unknown user_associations"},
		},
		"the built-in administrator": {
			resources: []string{`tenant {"id": "t1", "user_associations": [{"user_id": "u1"}]}`},
			live:      `{"api/v1/tenants/t1": {"userAssociations": [{"userId": "0000ffff0000000000000020"}, {"userId": "u1"}, {"userId": "u2"}]}}`,
			want:      []string{"stale userAssociations"},
		},
		"what cannot be compared is listed": {
			resources: []string{
				`schema_template_bd {IN, "name": "web", "uuid": "u", "new_key": "CANARY-new", "new_and_unset": ""}`,
				`schema_template_bd {"schema_id": "?", "template_name": "T", "name": "web"}`,
				`schema_template_bd {"schema_id": "../execute", "template_name": "T", "name": "web"}`,
				`schema_template_bd {"schema_id": "s1", "name": "web"}`,
				`of_the_future {"token": "CANARY-future"}`,
				`rest {"path": "api/v1/users", "payload": "CANARY-payload"}`,
				`service_node_type {"id": "n1", "name": "n"}`,
			},
			live: schemaWith("4.2.1", webBD, ""),
			want: []string{"unsupported new_key", "unknown", "unsupported", "unsupported", "unsupported", "action", "unsupported"},
		},
		"strict passes over the halves that NDO made": {
			resources: []string{`schema_site {AT}`},
			live: schemaWith("4.2.1", "", `, "bds": [{`+webRef+`, "mac": "00:22:bd:f8:19:ff", "l3Outs": ["wan"]},
				{"bdRef": "/schemas/s1/templates/T/bds/db", "hostBasedRouting": true}, {"bdRef": "/schemas/s1/templates/T/bds/idle"}]`),
			strict: true,
			want:   []string{"unmanaged bds", "unmanaged l3Outs >wan", "action deployment"},
		},
		"a destroyed site BD stays on NDO 4": {
			before: []string{`schema_site_bd {AT, "bd_name": "web", "host_route": false}`},
			live:   schemaWith("4.2.1", webBD, `, "bds": [{`+webRef+`, "hostBasedRouting": false}]`),
		},
		"and not on NDO 3": {
			before: []string{`schema_site_bd {AT, "bd_name": "web", "host_route": false}`},
			live:   schemaWith("3.7.2", webBD, `, "bds": [{`+webRef+`, "hostBasedRouting": false}]`),
			want:   []string{"stale bds"},
		},
		"deployed": {
			resources: []string{`schema_site {AT}`, `schema_template_deploy_ndo {IN}`},
			live:      schemaWith("4.2.1", "", "", fmt.Sprintf(states, "")),
		},
		"saved and not deployed": {
			resources: []string{`schema_site {AT}`, `schema_template_deploy_ndo {IN}`},
			live:      schemaWith("4.2.1", "", "", fmt.Sprintf(states, `{"epgs": [{"state": "modified"}]}`)),
			noFix:     true,
			want:      []string{"changed state deployed>saved, not deployed"},
		},
		"an undeploy, and a deploy of which NDO does not tell": {
			resources: []string{`schema_template_deploy {IN, "undeploy": true}`, `schema_template_deploy {"schema_id": "s1", "template_name": "U"}`},
			live:      schemaWith("4.2.1", "", "", fmt.Sprintf(states, `{"state": "created"}`)),
			want:      []string{"action", "action"},
		},
		"no site-local half without its template object": {
			resources: []string{`schema_site_bd {AT, "bd_name": "web"}`},
			live:      schemaWith("3.7.2", "", ""),
			noFix:     true,
			want:      []string{"missing bds"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			part := assess.TargetIntent{Resources: resources(test.resources...), Before: resources(test.before...)}
			for i := range part.Resources {
				part.Resources[i].Address += fmt.Sprint(i)
				if strings.Contains(string(part.Resources[i].Attributes), "CANARY-") {
					t.Errorf("a secret is left in %s", part.Resources[i].Attributes)
				}
			}
			findings, target := judge(part, test.strict, decode(t, test.live))
			if diff := cmp.Diff(test.want, summary(findings, target)); diff != "" {
				t.Fatal(diff)
			}
			if len(findings) == 0 {
				return
			}
			if (len(findings[0].Fix.Edits) == 0) != test.noFix {
				t.Fatalf("the fix is %v", findings[0].Fix)
			}
			err := startOrchestrator(t, test.live).repair(t, func(tree model.Node) []*pb.Finding {
				findings, _ := judge(part, test.strict, tree)
				return findings
			})
			if err != nil && !test.noFix {
				t.Error(err)
			}
		})
	}
}

func TestTheMissingSiteBridgeDomain(t *testing.T) {
	part := assess.TargetIntent{Resources: resources(`schema_site_bd_l3out {AT, "bd_name": "web", "l3out_name": "wan"}`)}
	findings, _ := judge(part, false, decode(t, schemaWith("3.7.2", webBD, `, "bds": []`, fmt.Sprintf(states, `{"state": "created"}`))))
	if len(findings) != 1 {
		t.Fatalf("got %v", findings)
	}
	f := findings[0]
	got := []string{f.Path, f.Hint, fmt.Sprint(f.Context), f.Fix.TerraformCaveat, f.Fix.Edits[0].Path, f.Fix.Edits[0].Body}
	want := []string{
		"/schemas[id=s1]/sites[siteId=a][templateName=T]/bds[bdRef=/schemas/s1/templates/T/bds/web]/l3Outs",
		"The template's bds/web has no site-local half on site east; mso_schema_site_bd creates it. " +
			"Template T has changes that are saved and not deployed, so its sites may differ from NDO.",
		"map[deployment:saved, not deployed schema:apps site:east template:T]",
		`it fails with "BdDelta not found" until an mso_schema_site_bd creates the site's bridge domain`,
		"api/v1/schemas/s1",
		`[{"op":"add","path":"/sites/a-T/bds/-","value":{"bdRef":{"schemaId":"s1","templateName":"T","bdName":"web"},"l3Outs":["wan"]}}]`,
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestADeletedSchemaKeepsItsName(t *testing.T) {
	part := assess.TargetIntent{Resources: resources(`schema {"id": "s2", "name": "old"}`)}
	findings, _ := judge(part, false, decode(t, schemaWith("4.2.1", "", "")))
	if len(findings) != 1 || findings[0].Context["schema"] != "old" || !strings.Contains(findings[0].Hint, "account can see") {
		t.Errorf("got %v", findings)
	}
}

func TestRoots(t *testing.T) {
	rule, _, err := p.Subtree("/tenants[id=t9]/description", nil)
	if err != nil {
		t.Fatal(err)
	}
	got := p.Roots(resources(
		relayedBD, `schema_site {AT}`, `site {"id": "a"}`, `label {"id": "a/b"}`, `rest {"path": "api/v1/execute/schema/s1/template/T"}`,
		`schema_template_service_graph {"schema_id": "s2", "template_name": "T", "service_graph_name": "g", "service_node": [{"type": "firewall"}]}`,
	), []model.Path{rule})
	want := []string{
		"api/v1/schemas/list-identity", "api/v1/schemas/s1", "api/v1/schemas/s1/policy-states", "api/v1/schemas/s2", "api/v1/schemas/service-node-types",
		"api/v1/templates/objects?type=dhcpRelay&tenant-id={s1/T}&include-common=true",
		"api/v1/templates/summaries", "api/v1/tenants", "api/v1/tenants/t9", "api/v1/users", "api/v2/sites", "api/v2/sites/a",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestPublicStates(t *testing.T) {
	for file, want := range map[string]struct{ checked, skipped uint32 }{
		"mso-site-tf012": {1, 0}, "mso-subnet-tf012": {4, 0}, "mso-count-tf012": {5, 0}, "mso-schema-tf014": {14, 4},
	} {
		data, err := os.ReadFile(testenv.Shared(t, "states/public/"+file+".tfstate"))
		if err != nil {
			t.Fatal(err)
		}
		document, err := intent.Parse(strings.NewReader(string(data)), intent.Options{Name: file, Providers: []string{"mso"}})
		if err != nil {
			t.Fatal(err)
		}
		var part assess.TargetIntent
		for _, resource := range document.Resources {
			part.Resources = append(part.Resources, p.Redact(resource))
		}
		findings, target := judge(part, true, decode(t, schemaWith("2.2.3", "", "")))
		c := target.Coverage
		if c.Checked != want.checked || c.Skipped != want.skipped || c.Unsupported+c.UnsupportedAttributes > 0 || len(findings) < int(c.Checked) {
			t.Errorf("%s: %d findings, and %v", file, len(findings), c)
		}
		if strings.Contains(protojson.Format(&pb.Report{Findings: findings, Targets: []*pb.Target{target}}), "CANARY-") {
			t.Errorf("%s: a secret is in the report", file)
		}
	}
}
