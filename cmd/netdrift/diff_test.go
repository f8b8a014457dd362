package main

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

const (
	tenant     = `aci_tenant.shop {"id": "uni/tn-shop", "name": "shop", "description": "wanted"}`
	liveTenant = `{"totalCount": "1", "imdata": [{"fvTenant": {"attributes": {"dn": "uni/tn-shop", "name": "shop", "descr": "edited"}}}]}`
)

func TestDiff(t *testing.T) {
	windows, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(routerWith("65001, 65002"), "\n", "\r\n"))
	inFolder(t,
		"state", stateOf(peering("iosxe_route_map.peer", "r1")),
		"two", stateOf(peering("iosxe_route_map.one", "r1"), peering("iosxe_route_map.two", "r2")),
		"mixed", stateOf(peering("iosxe_route_map.peer", "r1"), tenant),
		"unplaced", stateOf(`iosxe_vlan.a {"vlan_id": "\u0000unknown"}`), "main.tf", `resource "iosxe_vlan" "a" {}`,
		"port", stateOf(`iosxe_interface_switchport.a {"type": "GigabitEthernet", "name": "1", "access_vlan": "5"}`),
		"bare", `{"native": {"interface": {"GigabitEthernet": [{"name": "1", "switchport-config": {"switchport": {"mode": {"access": {}}}}}]}}}`,
		"yesterday", `{"api/v1/schemas/s": {"id": "s", "_updateVersion": 1}}`, "today", `{"api/v1/schemas/s": {"id": "s", "_updateVersion": 2}}`,
		"nowhere", stateOf(`iosxe_vlan.a {"vlan_id": 5, "device": "\u0000unknown"}`),
		"foreign", stateOf(`aws_vpc.main {}`),
		"future", stateOf(`iosxe_teleport.a {"device": "r1"}`),
		"rules", "version: 1\nrules: [{name: named, labels: {role: edge}, path: /native/hostname, value: edge}]",
		"clean", routerWith("65002"), "stale", routerWith("65001, 65002"), "windows", windows, "fabric", liveTenant, "cut", routerWith("65002")[:90],
	)
	for _, test := range []struct {
		line   string
		status int
		texts  []string
	}{
		{"--intent state --live clean", 0, []string{"r1 (iosxe): in sync", "1 resource checked"}},
		{"--intent state --live stale", 2, []string{"# iosxe_route_map.peer", "+ stale", `actual    "65001"`}},
		{"--intent state --live windows", 2, []string{`actual    "65001"`}},
		{"--intent state --live stale --fix", 2, []string{"gnmi ", "netconf edit-config", "terraform apply -target='iosxe_route_map.peer'"}},
		{"--intent state --live stale --color always", 2, []string{"\x1b[32m+ stale"}},
		{"--intent two --live stale", 1, []string{"--target", "r1, r2"}},
		{"--intent two --live stale --target r2", 2, []string{"iosxe_route_map.two", "1 for no target here"}},
		{"--intent two --live stale --target R2", 1, []string{`did you mean "r2"?`}},
		{"--intent mixed --live fabric", 2, []string{"(aci)", `expected  "wanted"`}},
		{"--intent mixed --live clean", 0, []string{"r1 (iosxe): in sync"}},
		{"--intent stale --live clean", 2, []string{"- missing", `expected  "65001"`}},
		{"--intent clean --live stale --strict", 2, []string{"+ unmanaged"}},
		{"--intent clean --live clean --strict", 0, nil},
		{"--intent rules --live clean", 1, []string{"--label"}},
		{"--intent rules --intent state --live stale --label role=edge", 2, []string{"# named  in rules", "1 stale", "1 changed"}},
		{"--intent foreign --live clean", 1, []string{"neither wants nor withdraws"}},
		{"--intent future --live clean", 1, []string{"none of its resources is supported", "? unsupported iosxe_teleport.a"}},
		{"--intent future --intent state --live clean", 0, []string{"1 unsupported"}},
		{"--intent clean --live state", 1, []string{"pass it as --intent"}},
		{"--intent state --live fabric", 1, []string{"cannot read fabric as iosxe"}},
		{"--intent state --live cut", 1, []string{"cannot read cut as iosxe"}},
		{"--intent state --live absent", 1, []string{"cannot read absent"}},
		{"--intent unplaced --live clean", 1, []string{"can be compared yet"}},
		{"--intent main.tf --live clean", 1, []string{"is Terraform code"}},
		{"--intent https://u:CANARY-1@example.com/state --live clean", 1, []string{"not URLs"}},
		{"--intent state --live clean --release latest", 1, []string{"no provider release"}},
		{"--intent port --live bare", 2, []string{"- missing access_vlan"}},
		{"--intent yesterday --live today --strict", 0, []string{"(ndo): in sync"}},
		{"--intent nowhere --intent state --live clean", 0, []string{"1 for no target here"}},
		{"--intent - --live -", 1, []string{"only one file"}},
		{"--intent state", 1, []string{"needs --live"}},
	} {
		invoke(t, append([]string{"diff"}, strings.Fields(test.line)...)...).wants(test.status, test.texts...)
	}
	pipeInto(t, routerWith("65001"), "diff", "--intent", "-", "--live", "clean").wants(2, `"65001"`)
	pipeInto(t, routerWith("65001"), "diff", "--intent", "state", "--live", "-").wants(2, `"65001"`)
}

func TestDiffAsJSON(t *testing.T) {
	inFolder(t, "state", stateOf(peering("iosxe_route_map.peer", "r1")), "live", routerWith("65001, 65002"))
	line := []string{"diff", "--intent", "state", "--live", "live", "--output", "json"}

	found := invoke(t, line...).wants(2, `"actual": "65001"`, `"intent_serial": 7`).report().GetFindings()
	if len(found) != 1 || found[0].GetFix() != nil {
		t.Errorf("got %v", found)
	}
	if fix := invoke(t, append(line, "--fix")...).report().GetFindings()[0].GetFix(); len(fix.GetEdits()) == 0 {
		t.Errorf("got the fix %v", fix)
	}
	save(t, "live", "")
	if failed := invoke(t, line...).wants(1, "empty"); failed.stdout != "" {
		t.Errorf("an error went to standard output: %s", failed)
	}
}

func TestExplain(t *testing.T) {
	inFolder(t, "state", stateOf(peering("iosxe_route_map.peer", "r1"), community,
		`iosxe_username.admin {"name": "admin", "secret": "CANARY-secret"}`))

	invoke(t, "explain", "iosxe_route_map", "match_source_protocol_bgp").wants(0, "match/source-protocol/bgp")
	invoke(t, "explain", `module.a["x.y"].module.b[0].aci_tenant.shop`).wants(0, "# aci_tenant", "/descr")
	invoke(t, "explain", "mso_schema_site_bd").wants(0, "(ndo)", "host_route")
	invoke(t, "explain", "iosxe_route_map.peer", "--intent", "state").wants(0, "[name=PEER]", `holds "65002"`, `= "permit"`)
	invoke(t, "explain", "*", "--intent", "state").wants(0, "secret  = (secret)", "[name=secret:")

	invoke(t, "explain").wants(1, "needs a resource type")
	invoke(t, "explain", "aws_vpc").wants(1, "iosxe, aci, mso")
	invoke(t, "explain", "iosxe_teleport").wants(1, "is unknown")
	for typo, name := range map[string]string{"iosxe_routemap": "iosxe_route_map", "aci_tennant": "aci_tenant", "mso_shema": "mso_schema"} {
		invoke(t, "explain", typo).wants(1, `"`+name+`"`)
	}
	invoke(t, "explain", "aci_tenant", "descripton").wants(1, `did you mean "description"?`)
	invoke(t, "explain", "iosxe_route_map.pear", "--intent", "state").wants(1, `did you mean "iosxe_route_map.peer"?`)
}
