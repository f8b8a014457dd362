package assess_test

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/netdrift/netdrift/compare"
	"github.com/netdrift/netdrift/intent"
	"github.com/netdrift/netdrift/internal/assess"
	"github.com/netdrift/netdrift/model"
)

var (
	switchText   = string(must(os.ReadFile("../platform/iosxe/testdata/switch.txt")))
	switchModels = string(must(os.ReadFile("../platform/iosxe/testdata/switch.json")))
)

// storedParts takes a document through the form in which the daemon keeps it, which must hold no secret.
func storedParts(t *testing.T, target assess.Target, document *intent.Document) []*assess.TargetIntent {
	t.Helper()
	parts, _, err := assess.SplitByTarget(document, assess.Route{Intent: "golden", Default: target.Name}, []assess.Target{target})
	if err != nil {
		t.Fatal(err)
	}
	text, part := must(json.Marshal(parts[target.Name])), &assess.TargetIntent{}
	if err := json.Unmarshal(text, part); err != nil || strings.Contains(string(text), "CANARY") {
		t.Fatalf("got %v from %s", err, text)
	}
	return []*assess.TargetIntent{part}
}

// verdicts gives each finding as "CLI lines => fix" or else by its path, each gap after "?", and each conflict after "!".
func verdicts(t *testing.T, target assess.Target, document *intent.Document, live string) (lines []string) {
	t.Helper()
	findings, status := assess.Assess(target, storedParts(t, target, document), must(target.Platform.Decode([]byte(live))))
	for _, f := range findings {
		line := f.Kind + " " + f.Path
		if len(f.Cli) > 0 {
			line = strings.Join(f.Cli, "|") + " => " + strings.Join(f.Fix.Cli, "|")
		}
		lines = append(lines, strings.TrimSpace(line))
	}
	for _, gap := range status.Coverage.Gaps {
		lines = append(lines, strings.TrimSpace("? "+gap.Attribute))
	}
	for _, conflict := range status.Conflicts {
		lines = append(lines, "! "+conflict.Path)
	}
	return lines
}

func snippet(text string) *intent.Document {
	return must(intent.Parse(strings.NewReader(text), intent.Options{Name: "golden.cfg"}))
}

func TestASnippetInOtherWordsIsNoDrift(t *testing.T) {
	for _, text := range []string{
		"conf t\nint gi1/0/1\n desc desk  101\n sw mo acc\n sw acc vl 10\n no shut\n span portfast edge\nexit\nend\nwr",
		"interface range Gi1/0/1 - 2\n switchport mode access", "interface Te 1/1/1\n switchport trunk allowed vlan 30,10,20",
		"interface vlan 10\n no ip redirects\n ip unreachables\n ip proxy-arp\n no ip helper-address 192.0.2.68\n no switchport port-security",
		"interface lo0\n ipv6 address 2001:db8:0::1/128", "ntp source lo0", "ip route vrf BLUE 0.0.0.0 0.0.0.0 vl10 198.51.100.254",
		"ip domain-name example.net\nno ip domain-lookup\nlogging 192.0.2.14\nlogging trap informational\nno ip http server",
		"line console 0\n exec-timeout 10\nline vty 0 2\n transport input ssh\nline vty 5 15\n transport input ssh telnet", "vlan 20\nvlan 10\n name USERS",
		"ip access-list extended USERS-IN\n permit tcp 198.51.100.0 0.0.0.255 any eq 80\n permit udp any 192.0.2.53 0.0.0.0 eq 53\n deny ip any any log",
		"! netdrift: exact\nip access-list standard MGMT\n 1 permit 192.0.2.0 0.0.0.127\n 2 permit host 198.51.100.9\n 3 deny any log",
		"ip prefix-list OURS permit 203.0.113.0/24 le 26", "router bgp 65000\n network 203.0.113.0 mask 255.255.255.0\n bgp default ipv4-unicast",
		"router ospf 1\n passive-interface Loopback0", "banner login #\nAuthorised use only.\nend\n!\n#", "hostname sw1\nno ntp source Vlan10\nno username guest",
		"tacacs server ise1\n key CANARY-tacacs", "snmp-server community CANARY-community ro MGMT", "username legacy password CANARY two words",
		"! netdrift: exact\nntp server 192.0.2.123 prefer\nntp server 192.0.2.124", "! netdrift: absent\nsnmp-server community public\nip http server",
	} {
		if got := verdicts(t, router, snippet(text), switchText); got != nil {
			t.Errorf("%q gave %q", text, got)
		}
	}
}

func TestWhatASnippetFinds(t *testing.T) {
	for text, want := range map[string][]string{
		"int gi1/0/2\n no shut":       {"interface GigabitEthernet1/0/2|-  no shutdown|+  shutdown => interface GigabitEthernet1/0/2| no shutdown"},
		"int gi1/0/1\n sw acc vlan 1": {"interface GigabitEthernet1/0/1|-  switchport access vlan 1|+  switchport access vlan 10 => interface GigabitEthernet1/0/1| switchport access vlan 1"},
		"int vl10\n no ip proxy-arp":  {"interface Vlan10|-  no ip proxy-arp => interface Vlan10| no ip proxy-arp"},
		"int lo9\n ip addr 192.0.2.9 255.255.255.255\n vrf forwarding BLUE\n no shut": {
			"- interface Loopback9|-  vrf forwarding BLUE|-  ip address 192.0.2.9 255.255.255.255|-  no shutdown => " +
				"interface Loopback9| vrf forwarding BLUE| ip address 192.0.2.9 255.255.255.255| no shutdown",
		},
		"no ntp server 192.0.2.124":           {"+ ntp server 192.0.2.124 => no ntp server 192.0.2.124"},
		"no username legacy":                  {"+ username legacy password (secret) => no username legacy"},
		"line vty 0 15\n transport input ssh": {"line vty 5 15|-  transport input ssh|+  transport input telnet ssh => line vty 5 15| transport input ssh"},
		"ip access-list standard MGMT\n permit 192.0.2.0 0.0.0.127\n permit host 192.0.2.200\n deny any log": {
			"ip access-list standard MGMT|-  15 permit host 192.0.2.200 => ip access-list standard MGMT| 15 permit host 192.0.2.200",
		},
		"ip access-list standard MGMT\n deny any log\n permit 198.51.100.9": {
			"ip access-list standard MGMT|-  90 deny any log|-  20 permit 198.51.100.9|+  20 permit 198.51.100.9|+  90 deny any log =>",
		},
		"policy-map MARK\n class VIDEO\n class class-default": {
			"policy-map MARK|-  class VIDEO => policy-map MARK| no class class-default| class VIDEO| class class-default|  set dscp default",
		},
		"! netdrift: exact\nntp server 192.0.2.123 prefer\n!\nlogging host 192.0.2.14": {"+ ntp server 192.0.2.124 => no ntp server 192.0.2.124"},
		"! netdrift: exact\ninterface Gi1/0/2\n switchport mode access\n switchport access vlan 10": {
			"interface GigabitEthernet1/0/2|+  shutdown => interface GigabitEthernet1/0/2| no shutdown",
		},
		"! netdrift: absent\nrouter ospf 1\n passive-interface default":     {"router ospf 1|+  passive-interface default => router ospf 1| no passive-interface default"},
		"! netdrift: absent\nservice pad":                                   {"- no service pad => no service pad"},
		"! netdrift: absent\nsnmp-server community CANARY-community":        {"+ snmp-server community (secret) RO MGMT =>"},
		"tacacs server ise1\n key CANARY-other":                             {"tacacs server ise1|-  key (secret)|+  key (secret) =>"},
		"enable secret CANARY-guess":                                        {"- enable secret (secret)|+ enable secret (secret) =>"},
		"snmp-server location {{ site }}\nhostname {{ target }}":            {"- hostname r1|+ hostname sw1 => hostname r1", "- snmp-server location lab|+ snmp-server location hall 2 => snmp-server location lab"},
		"! netdrift: exact\ninterface Gi1/0/1\n description {{ rack }}":     {"? {{ rack }}"},
		"cdp run\nno new-feature on\nshutdown\ncrypto key generate rsa":     {"? shutdown", "? crypto key generate rsa", "? cdp run", "? no new-feature on"},
		"tacacs server ise1\n key 6 CANARYCANARYCANARYCANARY\n timeout 600": {"tacacs server ise1|-  timeout 600 => tacacs server ise1| timeout 600", "? secret"},
	} {
		t.Run(text, func(t *testing.T) { equal(t, verdicts(t, router, snippet(text), switchText), want) })
	}
}

func TestWhatHasNoRootToCompareWithIsListed(t *testing.T) {
	equal(t, verdicts(t, router, snippet("hostname x"), switchModels), []string{"?"})
	equal(t, verdicts(t, router, rules("{path: /native/hostname, value: x}"), switchText), []string{"?"})
	equal(t, verdicts(t, router, &intent.Document{Resources: []model.Resource{loopback(7, `"description": "x"`)}}, switchText), []string{"?"})
}

func TestTheResourceThatSendsCLI(t *testing.T) {
	document := &intent.Document{Resources: []model.Resource{{
		Address: "iosxe_cli.x", Type: "iosxe_cli", Provider: "iosxe",
		Attributes: []byte(`{"cli": "int lo0\n description core\nusername legacy password CANARY two words\n"}`),
	}}}
	equal(t, verdicts(t, router, document, switchText), []string{"interface Loopback0|-  description core => interface Loopback0| description core"})
	equal(t, verdicts(t, router, document, switchModels), []string{"?"})
}

func TestTheHardeningExample(t *testing.T) {
	document := must(intent.Parse(strings.NewReader(string(must(os.ReadFile("../../examples/hardening.yaml")))), intent.Options{}))
	findings, status := assess.Assess(router, storedParts(t, router, document), must(router.Platform.Decode([]byte(switchText))))
	var got []string
	for _, f := range findings {
		got = append(got, f.Resource+" "+f.Severity+" "+f.Origin+": "+strings.Join(f.Cli, "|"))
	}
	slices.Sort(got)
	equal(t, got, []string{
		"bpdu-guard-on-access-ports warning cli:   interface GigabitEthernet1/0/2|-  spanning-tree bpduguard enable",
		"no-negotiated-trunks info cli:   interface TenGigabitEthernet1/1/1|-  switchport nonegotiate",
		"no-proxy-arp info cli:   interface Vlan10|-  no ip proxy-arp",
		"no-telnet critical cli:   line vty 5 15|-  transport input (matching ssh|none)|+  transport input telnet ssh",
		"passwords-are-hashed critical cli: + username legacy password (secret)",
		`sessions-time-out critical cli:   line vty 0 4|-  exec-timeout (matching ([1-9]|1[0-5]) \d+|0 [1-9]\d*)|+  exec-timeout 30 0`,
		`terminal-lines-have-an-acl critical cli:   line vty 5 15|-  access-class (matching \S+ in.*)`,
	})
	equal(t, len(status.Coverage.Gaps)+len(status.Conflicts), 0)
}

func TestRulesThatMatchManyNodes(t *testing.T) {
	const guard = `{path: "/native/interface/*[name=*]/spanning-tree/bpduguard/enable", `
	for rule, want := range map[string][]string{
		guard + "when: switchport-config/switchport/mode/access}": {
			"interface GigabitEthernet1/0/2|-  spanning-tree bpduguard enable => interface GigabitEthernet1/0/2| spanning-tree bpduguard enable",
		},
		guard + "when: switchport/access/vlan/vlan = 10, unless: shutdown}": nil,
		guard + "when: [description = desk*, /native/hostname = sw1]}":      nil,
		guard + "when: [switchport/mode/access, /native/hostname = other]}": nil,
		`{path: "/native/interface/Gig*[name=1/0/*]/description", pattern: "desk .*", when: switchport/mode/access}`: {
			"interface GigabitEthernet1/0/2|-  description (matching desk .*) =>",
		},
		`{path: "/native/line/vty[first=*]/exec-timeout/minutes", pattern: "[1-9]|10"}`: {
			"line vty 0 4|-  exec-timeout (matching [1-9]|10) 0|+  exec-timeout 30 0 =>",
		},
		`{path: "/native/hostname", pattern: "sw.*", mode: absent}`: {"+ hostname sw1 => no hostname sw1"},
		`{path: "/native/username[name=leg*]", mode: absent}`:       {"+ username legacy password (secret) => no username legacy"},
		`{path: "/native/ntp/server/server-list[ip-address=192.0.2.*]", value: {prefer: true}}`: {
			"- ntp server 192.0.2.124 prefer|+ ntp server 192.0.2.124 => no ntp server 192.0.2.124|ntp server 192.0.2.124 prefer",
		},
		`{path: "/native/snmp-server/community-config[name=*]/access-list-name", value: OTHER}`: {
			"- snmp-server community (secret) RO OTHER|+ snmp-server community (secret) RO MGMT =>",
		},
		`{path: "/native/username[name=x*]/privilege", value: 1}`: {"? path"},
	} {
		t.Run(rule, func(t *testing.T) { equal(t, verdicts(t, router, rules(rule), switchModels), want) })
	}
}

func TestRulesForAllTenants(t *testing.T) {
	const live = `{"imdata": [
		{"fvTenant": {"attributes": {"dn": "uni/tn-a", "name": "a"}, "children": [{"fvBD": {"attributes": {"name": "x", "arpFlood": "yes"}}}]}},
		{"fvTenant": {"attributes": {"dn": "uni/tn-common", "name": "common"}}},
		{"fvTenant": {"attributes": {"dn": "uni/tn-extra", "name": "extra"}, "children": [{"fvBD": {"attributes": {"name": "y", "arpFlood": "no"}}}]}}]}`
	for rule, want := range map[string][2]string{
		`{path: /fvTenant, mode: exact, value: [{name: a}]}`:       {"stale /fvTenant[dn=uni/tn-extra]", "uni/tn-*?class=fvTenant"},
		`{path: "/fvBD[dn=uni/tn-*/BD-*]/arpFlood", value: "yes"}`: {"changed /fvBD[dn=uni/tn-extra/BD-y]/arpFlood", "uni/tn-*?class=fvTenant&rsp-subtree=full"},
	} {
		equal(t, verdicts(t, fabric, rules(rule), live), want[:1])
		roots := assess.Roots(fabric.Platform, storedParts(t, fabric, rules(rule)))
		equal(t, slices.DeleteFunc(roots, func(root string) bool { return strings.HasPrefix(root, "uni/userext") }), want[1:])
	}
}

func TestAPatternGivesWayToAValue(t *testing.T) {
	const pattern = `{name: p, cli: snmp-server location, pattern: "%s"}`
	for _, test := range []struct{ pattern, value, want string }{
		{"hall.*", "hall 3", "- snmp-server location hall 3|+ snmp-server location hall 2 => snmp-server location hall 3"},
		{"hall 3", "hall 3", "- snmp-server location hall 3|+ snmp-server location hall 2 => snmp-server location hall 3"},
		{"roof", "hall 2", "! /cli/line[command=snmp-server location]/text"},
	} {
		document := rules(strings.Replace(pattern, "%s", test.pattern, 1), "{name: v, cli: snmp-server location "+test.value+"}")
		equal(t, verdicts(t, router, document, switchText), []string{test.want})
	}
}

func TestClaimsFollowTheEntriesThatARuleMatches(t *testing.T) {
	for _, test := range []struct{ rule, live, old, new string }{
		{`{path: "/native/interface/*[name=*]/shutdown", mode: absent}`, switchModels, `{"name": "1/0/3"}`, `{"name": "1/0/3"}, {"name": "1/0/4"}`},
		{`{name: r, each: "interface *", cli: no shutdown}`, switchText, "interface Vlan10", "interface Vlan9\ninterface Vlan10"},
	} {
		before, after := must(router.Platform.Decode([]byte(test.live))), must(router.Platform.Decode([]byte(strings.Replace(test.live, test.old, test.new, 1))))
		environment := assess.Expect(router, storedParts(t, router, rules(test.rule)), before).Environment
		if environment(before) == environment(after) || environment(before) != environment(must(router.Platform.Decode([]byte(test.live)))) {
			t.Errorf("%s: the environment does not follow the tree", test.rule)
		}
	}
}

// The baseline has the drift, since it follows all that intent explains. The repair must not look like a change by hand.
func TestARepairIsNoFindingAgainstTheBaseline(t *testing.T) {
	for _, test := range []struct{ rule, old, new string }{
		{`{name: r, cli: "interface Gi1/0/2\n no shutdown"}`, " shutdown\n", ""},
		{`{name: r, cli: username, pattern: ".* password .*", mode: absent}`, "username legacy password 0 CANARY two words\n", ""},
		{`{name: r, each: "line vty *", cli: exec-timeout, pattern: "10 0"}`, " exec-timeout 30 0\n", ""},
		{`{name: r, each: "line vty *", cli: transport input, pattern: ssh}`, "telnet ssh", "ssh"},
		{`{name: r, cli: "ntp server 192.0.2.123 prefer", mode: exact}`, "ntp server 192.0.2.124\n", ""},
		{`{name: r, cli: "logging host 192.0.2.15"}`, "logging host", "logging host 192.0.2.15\nlogging host"},
	} {
		before, after := must(router.Platform.Decode([]byte(switchText))), must(router.Platform.Decode([]byte(strings.Replace(switchText, test.old, test.new, 1))))
		parts := storedParts(t, router, rules(test.rule))
		if findings, _ := assess.Assess(router, parts, before); len(findings) != 1 {
			t.Errorf("%s finds %q", test.rule, briefs(findings))
		}
		equal(t, briefs(assess.AssessSince(router, parts, before, after).Findings), nil)
	}
}

func TestOnlyLinesOfADeclaredKindAreFindingsAgainstTheBaseline(t *testing.T) {
	before := must(router.Platform.Decode([]byte(switchText)))
	after := must(router.Platform.Decode([]byte(strings.Replace(switchText, "ntp source", "ntp server 192.0.2.9\nip name-server 192.0.2.53\nvlan 99\nntp source", 1))))
	e := assess.Expect(router, storedParts(t, router, snippet("ntp server 192.0.2.124\nvlan 10")), after)
	outcome := e.CompareBaseline(compare.Baseline{Tree: before}, after, nil)
	var got []string
	for _, f := range outcome.Findings {
		got = append(got, e.Describe(f, after).Cli...)
	}
	equal(t, got, []string{"+ ntp server 192.0.2.9", "+ vlan 99"})
	equal(t, e.DescribeChange(outcome.Changes[0], after).Cli, []string{"+ ip name-server 192.0.2.53"})
}

func TestRulesThatAreRefused(t *testing.T) {
	for rule, want := range map[string]string{
		`{path: "/native/username[name=*]"}`:                                         "asks nothing",
		`{path: "/native/snmp-server/community-config[name=CANARY*]", mode: absent}`: "only by * alone",
		`{path: /native/hostname, value: a, when: x}`:                                "the path has none",
		`{path: /native/ntp, pattern: a}`:                                            "a pattern is for the value of a leaf",
		`{path: "/native/username[name=*]/privilege", value: 1, when: privilige}`:    `did you mean "privilege"`,
		`{name: r, cli: "! netdrift: exactly\nhostname a"}`:                          "line 3: rule r: in the CLI text, line 1: write merge, exact or absent",
		`{name: r, cli: "! nothing"}`:                                                "holds no command",
	} {
		_, _, err := assess.SplitByTarget(rules(rule), assess.Route{}, []assess.Target{router})
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "CANARY") {
			t.Errorf("%s gave %v, not %q", rule, err, want)
		}
	}
}
