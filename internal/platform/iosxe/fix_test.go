package iosxe

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/netdrift/netdrift/compare"
	"github.com/netdrift/netdrift/internal/assess"
	"github.com/netdrift/netdrift/internal/platform"
	"github.com/netdrift/netdrift/internal/test/corpus"
	"github.com/netdrift/netdrift/model"
)

func TestFixRemovesExactlyTheLeftoverEntry(t *testing.T) {
	claims, _ := declare(github)
	live := native(t, routeMap(`"description":"Entry 10","match":{"source-protocol":{"bgp":[65001,65002]}}`))
	fix := xe.Fix(compare.All(claims, live, strict)[0], live)
	want := []platform.Edit{
		{
			Protocol: "gnmi", Operation: "replace", Body: "[65002]", Warning: setSaves,
			Path: "/Cisco-IOS-XE-native:native/route-map[name=GITHUB]/Cisco-IOS-XE-route-map:route-map-without-order-seq[seq_no=10]/match/source-protocol/bgp",
		},
		{
			Protocol: "netconf", Operation: "edit-config",
			Body: `<native xmlns="http://cisco.com/ns/yang/Cisco-IOS-XE-native"><route-map><name>GITHUB</name>` +
				`<route-map-without-order-seq xmlns="http://cisco.com/ns/yang/Cisco-IOS-XE-route-map"><seq_no>10</seq_no><match><source-protocol>` +
				`<bgp xmlns:nc="urn:ietf:params:xml:ns:netconf:base:1.0" nc:operation="remove">65001</bgp>` +
				`</source-protocol></match></route-map-without-order-seq></route-map></native>`,
		},
	}
	if !slices.Equal(fix.Edits, want) || !strings.Contains(fix.ApplyFails, "only merge") {
		t.Errorf(" got %+v\nwant %+v", fix, want)
	}
}

func TestFix(t *testing.T) {
	const servers = `iosxe_system {"ip_name_servers":["192.0.2.1","192.0.2.2","192.0.2.3"]}`
	for name, c := range map[string]struct{ resource, live, want string }{
		"an entry in the middle": {servers, `"ip":{"name-server":{"no-vrf-ordered":["192.0.2.1","192.0.2.3"]}}`, `yang:insert="before" yang:value="192.0.2.3">192.0.2.2<`},
		"an entry at the end":    {servers, `"ip":{"name-server":{"no-vrf-ordered":["192.0.2.1","192.0.2.2"]}}`, `update ["192.0.2.3"]`},
		"an order": {
			`iosxe_policy_map {"name":"Q","classes":[{"name":"A"},{"name":"B"}]}`,
			`"policy":{"policy-map":[{"name":"Q","class":[{"name":"B"},{"name":"A"}]}]}`, `yang:key="[k:name=&#39;B&#39;]"><name>A</name></class></policy-map>`,
		},
		"a spanning-tree VLAN keeps its entry": {
			`iosxe_spanning_tree {"vlans":[]}`, `"spanning-tree":{"vlan":[{"id":"5","priority":0}]}`, `<id>5</id><priority xmlns:nc=`,
		},
		"a BGP network": {
			`iosxe_bgp_address_family_ipv4 {"asn":"1","af_name":"unicast","ipv4_unicast_networks":[]}`,
			fmt.Sprintf(bgpNetworks, `"no-mask":[{"number":"10.0.0.0"}]`), withdrawsPrefix,
		},
		"a trunk that was cut":     {switchport(`"~_all":true`), fmt.Sprintf(trunkPort, vlans("30", "")), ">true</all>"},
		"a trunk without its list": {switchport(`"~_add":[{"vlans":"30"}]`), fmt.Sprintf(trunkPort, vlans("10", "")), "whole list is not known"},
		"a number of entries": {
			`iosxe_access_list_extended {"name":"A","entries":[{"sequence":null}]}`, `"ip":{"access-list":{"extended":[{"name":"A"}]}}`, "not known",
		},
		"a password to write":  {`iosxe_username {"name":"a","secret":"s"}`, ``, "part of what is to be written is secret"},
		"a password to remove": {`iosxe_key_chain {"name":"a","keys":[]}`, `"key":{"chain":[{"name":"a","key":[{"id":"1","key-string":{"key":"s"}}]}]}`, refusedSecret},
		"a community":          {`iosxe_snmp_server {"snmp_communities":[]}`, `"snmp-server":{"community-config":[{"name":"s"}]}`, refusedSecret},
		"aaa new-model":        {`iosxe_aaa {"new_model":false}`, `"aaa":{"new-model":[null]}`, "aaa new-model"},
		"the auxiliary line":   {`iosxe_line {"aux":[]}`, `"line":{"aux":[{"first":"0","monitor":[null]}]}`, "auxiliary line"},
		"a port":               {`iosxe_system {}`, `"interface":{"GigabitEthernet":[{"name":"1","description":"a"}]}`, "physical interface"},
	} {
		t.Run(name, func(t *testing.T) {
			claims, _ := declare(c.resource)
			live := native(t, c.live)
			found := compare.All(claims, live, strict)
			if len(found) != 1 {
				t.Fatalf("findings: %q", brief(found))
			}
			fix := xe.Fix(found[0], live)
			got := []string{fix.Refusal}
			for _, edit := range fix.Edits {
				got = append(got, edit.Operation+" "+edit.Body)
			}
			if !strings.Contains(strings.Join(got, "\n"), c.want) {
				t.Errorf("got %s\nwant %s in it", got, c.want)
			}
		})
	}
}

// applySet does what a device does with the gNMI edits of a fix.
func applySet(t *testing.T, tree model.Node, fix platform.Fix) model.Node {
	t.Helper()
	for _, edit := range fix.Edits {
		if edit.Protocol != "gnmi" {
			continue
		}
		path, err := xe.Schema().ParsePath(edit.Path)
		if err != nil {
			t.Fatal(err)
		}
		switch edit.Operation {
		case "delete":
			tree = tree.Without(path)
		case "replace":
			tree, err = xe.DecodeAt(tree, path, []byte(edit.Body))
		default:
			var patch model.Node
			patch, err = xe.DecodeAt(tree.Empty(), path, []byte(edit.Body))
			tree = tree.Merge(patch)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return tree
}

func TestFixesRepairTheCorpus(t *testing.T) {
	drifted, repaired := 0, 0
	for _, run := range corpus.Runs(t, "iosxe") {
		if len(run.Findings) == 0 || run.Excepted {
			continue
		}
		drifted++
		live := run.Tree(t, xe)
		target, parts := run.TargetIntents(t, xe)
		e := assess.Expect(target, parts, live)
		found := compare.All(e.Claims, live, compare.Options{Strict: e.Target.Strict != nil})
		if slices.ContainsFunc(found, func(f model.Finding) bool { return xe.Fix(f, live).Refusal != "" }) {
			continue
		}
		fixed := live
		for _, finding := range found {
			fixed = applySet(t, fixed, xe.Fix(finding, fixed))
		}
		if left := compare.All(e.Claims, fixed, compare.Options{Strict: e.Target.Strict != nil}); len(left) > 0 {
			t.Errorf("%s: the fixes leave %q", run, brief(left))
		}
		for _, change := range compare.All(claimsOf(live), fixed, strict) {
			concerns := func(f model.Finding) bool {
				return change.Path.HasPrefix(f.Path) || f.Path.HasPrefix(change.Path) || change.Path.String() == f.Path.String()
			}
			if !slices.ContainsFunc(found, concerns) {
				t.Errorf("%s: the fixes also change %s", run, change.Path)
			}
		}
		repaired++
	}
	t.Logf("%d of %d drift runs have a fix for every finding", repaired, drifted)
	if repaired*100 < drifted*95 {
		t.Error("that is less than 95%")
	}
}

func TestAFixInALongListNamesOnlyItsEntry(t *testing.T) {
	entries := func(from, to int) string {
		var quoted []string
		for i := from; i < to; i++ {
			quoted = append(quoted, fmt.Sprintf(`"1:%d"`, i))
		}
		return strings.Join(quoted, ",")
	}
	claims, _ := declare(`iosxe_route_map {"name":"M","entries":[{"seq":10,"set_interfaces":[` + entries(0, longList+9) + `]}]}`)
	live := native(t, `"route-map":[{"name":"M","route-map-without-order-seq":[{"seq_no":10,"set":{"interface-list":[`+entries(2, longList+10)+`]}}]}]`)
	found := compare.All(claims, live, compare.Options{})
	wants := []string{`yang:value="1:2">1:0<`, `yang:value="1:2">1:1<`, fmt.Sprintf(`"remove">1:%d<`, longList+9)}
	if len(found) != len(wants) {
		t.Fatalf("findings: %q", brief(found))
	}
	for i, finding := range found {
		edits := xe.Fix(finding, live).Edits
		if len(edits) != 1 || !strings.Contains(edits[0].Body, wants[i]) || strings.Contains(edits[0].Body, "1:100") {
			t.Errorf("got %v, want only %s", edits, wants[i])
		}
	}
	if edits := xe.Repair(found, live).Edits; edits[0].Protocol != "gnmi" || strings.Count(edits[0].Body, ",") != longList+8 {
		t.Errorf("the repair of all is %v", edits)
	}
}

func TestAFixOfADisplacedDefaultReplacesTheOtherCase(t *testing.T) {
	claims, _ := declare(switchport(`"~_all":true`))
	live := native(t, fmt.Sprintf(trunkPort, vlans("30", "")))
	found := compare.All(claims, live, compare.Options{})
	wantLines(t, xe.Commands(found[0], live).Fix, "interface GigabitEthernet1", " no switchport trunk allowed vlan")
	if undo := fmt.Sprint(xe.Repair(found, live).Undo); !strings.Contains(undo, "<vlans>30</vlans>") {
		t.Errorf("the undo does not bring the list back: %s", undo)
	}
}
