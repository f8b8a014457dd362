package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/netdrift/netdrift/internal/config"
)

func TestInitWritesAConfigThatCoversEveryResource(t *testing.T) {
	t.Setenv("NETDRIFT_PASSWORD", "CANARY-password")
	inFolder(t,
		"terraform.tfstate", stateOf(peering("iosxe_route_map.a", "r1"), peering("iosxe_route_map.b", `odd: "${name}" #1`),
			`iosxe_interface_ethernet.ethernet_unmanaged {"device": "r1", "type": "GigabitEthernet", "name": "1"}`),
		"sites/ams/terraform.tfstate", stateOf(community),
		"dc.tfstate", stateOf(tenant, `mso_tenant.shop {"id": "1", "name": "shop"}`,
			`aci_tenant.b@east {"name": "b"}`, `mso_tenant.b@east {"id": "2", "name": "b"}`),
		"etc/keep", "", "aws.tfstate", stateOf(`aws_vpc.main {}`),
	)
	invoke(t, "init", "terraform.tfstate", "sites/*/terraform.tfstate", "dc.tfstate", "--out", "etc/netdrift.yaml").wants(0, "3 intents and 7 targets")

	r := invoke(t, "validate", "--config", "etc/netdrift.yaml", "--output", "json").wants(0).report()
	var targets []string
	for _, target := range r.GetTargets() {
		targets = append(targets, fmt.Sprint(target.GetName(), " ", target.GetPlatform(), " ", target.GetCoverage().GetChecked()))
	}
	want := []string{"east aci 1", "east-ndo ndo 1", "fabric aci 1", "ndo ndo 1", `odd: "${name}" #1 iosxe 1`, "r1 iosxe 2", "router-sites iosxe 1"}
	if diff := cmp.Diff(want, targets); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	if c, err := config.Load("etc/netdrift.yaml"); err != nil || !cmp.Equal(c.Presets, []string{"nac"}) {
		t.Errorf("got %v, %v", c, err)
	}

	invoke(t, "init").wants(0, "Wrote netdrift.yaml")
	invoke(t, "init").wants(1, "--force")
	invoke(t, "init", "dc.tfstate", "--force").wants(0)
	invoke(t, "validate").wants(0, "netdrift.yaml is valid: 1 intent, 4 targets")
	invoke(t, "init", "aws.tfstate", "--out", "-").wants(1, "holds no resource of the providers")
	invoke(t, "init", "http://127.0.0.1:1/state?token=CANARY-1").wants(1, "would end up in the config")
	t.Chdir("etc")
	invoke(t, "init", "--out", "-").wants(1, "there is no terraform.tfstate here")
}

func TestValidate(t *testing.T) {
	const targets = "targets: [{name: r1, gnmi: {address: 127.0.0.1}}]\n"
	inFolder(t,
		"a", stateOf(`iosxe_system.a {"hostname": "one", "warp": 9}`, `iosxe_teleport.a {}`, `iosxe_save_config.a {}`, `aws_vpc.a {}`,
			`iosxe_username.a {"name": "a", "secret": "CANARY-secret"}`, peering("iosxe_route_map.far", "r9")),
		"b", stateOf(`iosxe_system.b {"hostname": "two"}`),
	)
	for _, test := range []struct {
		intents string
		status  int
		texts   []string
	}{
		{"{name: a, source: a, target: r1}", 0, []string{
			"4 resources assigned", "1 of other providers", `iosxe_route_map.far: there is no target "r9"`, "2 resources checked, 1 unsupported, 1 skipped",
			"? unsupported iosxe_system.a.warp", "? unsupported iosxe_teleport.a", "? action",
		}},
		{"{name: a, source: a, target: r1}, {name: b, source: b, target: r1}", 1, []string{"1 conflict", `"one"  iosxe_system.a.hostname`, `"two"  iosxe_system.b.hostname`}},
		{"{name: b, source: b}", 1, []string{"names no device", "neither wants nor withdraws"}},
		{"{name: b, source: b, target: R1}", 1, []string{`netdrift.yaml:2: no target is named "R1"`}},
		{"{name: c, source: c}", 1, []string{"intent c: ", "not found"}},
		{"{name: c, source: 'ftp://c'}", 1, []string{"intent c: no source starts with ftp://"}},
		{"{name: c, sorce: c}", 1, []string{`netdrift.yaml:2: unknown key "sorce"`}},
	} {
		save(t, defaultConfig, targets+"intents: ["+test.intents+"]")
		invoke(t, "validate").wants(test.status, test.texts...)
	}
	save(t, defaultConfig, targets+"intents: [{name: c, source: absent, token: '${UNSET}'}]")
	invoke(t, "validate", "--syntax-only").wants(0, "is valid")
}

func TestInitInATerraformDirectory(t *testing.T) {
	t.Setenv("NETDRIFT_PASSWORD", "CANARY-password")
	t.Setenv("PATH", "")
	const providers = `
		locals { core = "192.0.2.1" }
		provider "iosxe" {
			password = "CANARY-tf"
			devices  = [{ name = "r1", host = local.core }, { name = "r2", host = "[2001:db8::2]:830" }, { name = "r3", host = var.far }]
		}
		provider "aci" { url = "https://tf:CANARY-tf@apic.example.net:8443/" }
		resource "iosxe_route_map" "a" { count = 1 }`
	inFolder(t, "main.tf", providers+"\nterraform {\nbackend \"local\" { path = \"states/net\" }\n}",
		"states/net", stateOf(peering("iosxe_route_map.a", "r1"), peering("iosxe_route_map.b", "r2"), peering("iosxe_route_map.c", "r3"), tenant),
		"other/main.tf", providers+"\nterraform {\nbackend \"kubernetes\" {}\n}",
		"bare/main.tf", `resource "iosxe_vlan" "a" {}`)

	invoke(t, "init", "--out", "-").wants(0, "directory: .", `gnmi: {address: "192.0.2.1:9339"}`, `netconf: {address: "[2001:db8::2]:830"`,
		`"r3.invalid:9339"`, `apic: {urls: ["https://apic.example.net:8443"]}`)
	invoke(t, "init", "other", "--out", "-").wants(0, `command: [terraform, "-chdir=other", state, pull]`, "name: r2", "its state cannot be read")
	invoke(t, "init", "bare", "--out", "-").wants(1, "does not spell out its devices", "terraform.tfstate: not found")

	save(t, "main.tf", strings.Replace(contentOf(t, "main.tf"), "]:830", "]", 1))
	invoke(t, "init").wants(0, "1 intent and 4 targets")
	invoke(t, "validate").wants(0, "4 resources assigned")
}
