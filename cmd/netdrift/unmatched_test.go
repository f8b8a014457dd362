package main

import (
	"strings"
	"testing"
)

func TestValidateWarnsOfPatternsThatMatchNothing(t *testing.T) {
	state := strings.Replace(stateOf(peering("iosxe_route_map.peer", "r1")), `"mode"`, `"module": "module.edge[0]", "mode"`, 1)
	for _, test := range []struct{ setting, warning string }{
		{`ignore: [{resource: "iosxe_route_*", attribute: entries.description, path: /native/route-map}]`, ""},
		{`ignore: [{resource: module.edge.iosxe_route_map.peer, labels: {site: "emea*"}}]`, ""},
		{`presets: [nac]`, ""},
		{`defaults: {strict: {resources: [iosxe_route_map], classes: ["fvRs*", fvBD]}}`, ""},
		{`ignore: [{target: r2}]`, "{target=r2} matches nothing: it selects no target"},
		{`ignore: [{resource: "iosxe_rout_*"}]`, "{resource=iosxe_rout_*} matches nothing: no resource has such an address"},
		{`ignore: [{attribute: entry.seq}]`, "no resource that it selects has such an attribute"},
		{`ignore: [{path: /native/route-maps}]`, `unknown name "route-maps"`},
		{`defaults: {strict: {resources: ["iosxe_vlan.*"]}}`, `strict: "iosxe_vlan.*" matches nothing`},
		{`defaults: {strict: {classes: [fvRsprov]}}`, `"fvRsprov" is no ACI class that netdrift knows; the nearest is "fvRsProv"`},
	} {
		inFolder(t, "terraform.tfstate", state, "netdrift.yaml", test.setting+`
intents: [{name: tf, source: terraform.tfstate}]
targets: [{name: r1, labels: {site: emea/ams}, gnmi: {address: "127.0.0.1:1", plaintext: true}}]`)
		warnings := strings.Join(invoke(t, "validate", "-o", "json").report().GetWarnings(), "\n")
		if !strings.Contains(warnings, test.warning) || test.warning == "" && warnings != "" {
			t.Errorf("%s: the warnings are %q, want %q", test.setting, warnings, test.warning)
		}
	}
}

func TestIntentRulesSelectTargetsAsEverythingElseDoes(t *testing.T) {
	inFolder(t, "rules.yaml", `version: 1
rules: [{targets: ["r[12]", "edge-?"], labels: {site: "emea*"}, path: "/native/username[name=guest]", mode: absent}]`,
		"netdrift.yaml", `intents: [{name: rules, source: rules.yaml}]
targets:
  - {name: r1, labels: {site: emea/ams}, gnmi: {address: "127.0.0.1:1"}}
  - {name: edge-7, labels: {site: emea-lon}, gnmi: {address: "127.0.0.1:2"}}
  - {name: r3, labels: {site: emea/ams}, gnmi: {address: "127.0.0.1:3"}}
  - {name: r2, gnmi: {address: "127.0.0.1:4"}}`)
	var covered []string
	for _, target := range invoke(t, "validate", "-o", "json").report().GetTargets() {
		if target.GetCoverage().GetChecked() > 0 {
			covered = append(covered, target.GetName())
		}
	}
	if got := strings.Join(covered, " "); got != "r1 edge-7" {
		t.Errorf("the rule covers %q", got)
	}
}
