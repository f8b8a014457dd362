package iosxe

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/netdrift/netdrift/compare"
	"github.com/netdrift/netdrift/model"
)

// rewriting holds one resource against several configurations, each with its findings.
type rewriting struct {
	resource string
	around   string // the configuration, with %s for the part that differs
	lives    map[string][]string
}

// isElsewhere reports whether a finding is outside all that a resource declares.
func isElsewhere(f model.Finding) bool { return f.Owner == nil }

func (r rewriting) run(t *testing.T) {
	t.Helper()
	claims, _ := declare(r.resource)
	var before model.Node
	for part, want := range r.lives {
		live := native(t, fmt.Sprintf(r.around, part))
		t.Run(part, func(t *testing.T) {
			wantLines(t, brief(compare.All(claims, live, compare.Options{})), want...)
			if len(want) == 0 {
				wantLines(t, brief(slices.DeleteFunc(compare.All(claims, live, strict), isElsewhere)))
			}
			if diff := incrementalFault(claims, cmp.Or(before, live), live); diff != "" {
				t.Errorf("comparing only the changes gives other findings:\n%s", diff)
			}
		})
		before = live
	}
}

const (
	extendedEntry = `"ip":{"access-list":{"extended":[{"name":"A","access-list-seq-rule":[{"sequence":"10","ace-rule":{%s}}]}]}}`
	standardEntry = `"ip":{"access-list":{"standard":[{"name":"A","access-list-seq-rule":[{"sequence":"10","permit":{"std-ace":{%s}}}]}]}}`
	ipv6Entry     = `"ipv6":{"access-list":{"named-acl":[{"name":"A","access-list-seq-rule":[{"sequence":"10","ace-rule":{%s}}]}]}}`
	trunkPort     = `"interface":{"GigabitEthernet":[{"name":"1","switchport-config":{"switchport":{"mode":{"trunk":{}},"trunk":{"allowed":{%s}}}}}]}`
	bgpNetworks   = `"router":{"bgp":[{"id":1,"address-family":{"no-vrf":{"ipv4":[{"af-name":"unicast","ipv4-unicast":{"network":{%s}}}]}}}]}`
)

func acl(kind, entry string) string {
	return `iosxe_access_list_` + kind + ` {"name":"A","entries":[{"sequence":10,` + entry + `}]}`
}

func switchport(attributes string) string {
	return `iosxe_interface_switchport {` + gigabit1 + `,"mode_trunk":true,` + strings.ReplaceAll(attributes, "~", "trunk_allowed_vlans") + `}`
}

func vlans(list, beside string) string {
	return `"vlan-v2":{"vlan-choices":{"vlans":"` + list + `"}` + beside + `}`
}

func TestWhatADeviceRewrites(t *testing.T) {
	const (
		none  = `"vlan-v2":{"vlan-choices":{"none":[null]}}`
		all   = `"vlan-v2":{"vlan-choices":{"all":true}}`
		add30 = `,"add-vlans":{"add":[{"vlans":"30"}]}`
	)
	for name, r := range map[string]rewriting{
		"an ICMP name and a code": {acl("extended", `"icmp_named_msg_type":"unreachable","icmp_msg_code":4`), extendedEntry, map[string][]string{
			`"msg-type":3,"msg-code":4`:         nil,
			`"named-msg-type":"packet-too-big"`: nil,
			`"named-msg-type":"unreachable"`:    {"missing msg-code 4>"},
			`"msg-type":5,"msg-code":4`:         {"missing named-msg-type unreachable>", "stale msg-type >5"},
		}},
		"an ICMPv6 number": {acl("ipv6", `"icmp_msg_type":135,"source_prefix":"2001:DB8::1/128"`), ipv6Entry, map[string][]string{
			`"named-msg-type":"nd-ns","source-host":"2001:db8::1"`: nil,
			`"msg-type-case":136,"source-host":"2001:db8::1"`:      {"changed msg-type-case 135>136"},
		}},
		"a bare host": {acl("standard", `"permit_host":"192.0.2.9"`), standardEntry, map[string][]string{
			`"ipv4-address-prefix":"192.0.2.9","ipv4-prefix":"192.0.2.9"`: nil,
			`"ipv4-address-prefix":"192.0.2.8","ipv4-prefix":"192.0.2.8"`: {"changed host-address 192.0.2.9>192.0.2.8"},
		}},
		"wildcards": {
			acl("extended", `"source_prefix":"0.0.0.0","source_prefix_mask":"255.255.255.255","destination_prefix":"10.0.0.5","destination_prefix_mask":"0.0.0.255"`),
			extendedEntry, map[string][]string{
				`"any":[null],"dest-ipv4-address":"10.0.0.0","dest-mask":"0.0.0.255"`:   nil,
				`"any":[null],"dest-ipv4-address":"10.0.0.5","dest-mask":"0.0.255.255"`: {"changed dest-mask 0.0.0.255>0.0.255.255"},
			},
		},
		"le 32 after ge": {
			`iosxe_prefix_list {"prefixes":[{"name":"P","seq":5,"ip":"10.0.0.0/8","ge":24,"le":32}]}`,
			`"ip":{"prefix-lists":{"prefixes":[{"name":"P","no":5,"ip":"10.0.0.0/8",%s}]}}`,
			map[string][]string{`"ge":24`: nil, `"le":32`: {"missing ge 24>"}},
		},
		"a trunk with all VLANs": {switchport(`"~_all":true`), trunkPort, map[string][]string{
			``: nil, all: nil, vlans("1-4094", ""): nil,
			none: {"missing all true>"}, vlans("30", ""): {"missing all true>"},
			`"vlan":{"vlans":"30"}`: {"missing all true>"}, `"vlan-v2":{"remove":"30"}`: {"missing all true>"},
		}},
		"a trunk with the full range": {switchport(`"~":"1-4094"`), trunkPort, map[string][]string{
			``: nil, all: nil, none: {"changed vlans 1-4094>none"}, vlans("1-100", ""): {"changed vlans 1-4094>1-100"},
		}},
		"a trunk with an added VLAN": {switchport(`"~":"10,20","~_add":[{"vlans":"30"}]`), trunkPort, map[string][]string{
			vlans("10,20", add30): nil, vlans("10,20,30", ""): nil, vlans("10,20", ""): {"changed vlans 10,20,30>10,20"},
		}},
		"a VLAN added by hand": {switchport(`"~":"10,20"`), trunkPort, map[string][]string{
			vlans("10,20", ""): nil, vlans("10,20", add30): {"changed vlans 10,20>10,20,30"},
		}},
		"except": {switchport(`"~_except":"999"`), trunkPort, map[string][]string{
			`"vlan-v2":{"except":"999"}`: nil, vlans("1-998,1000-4094", ""): nil, ``: {"missing trunk"},
		}},
		"add and remove without a list": {switchport(`"~_remove":"40","~_add":[{"vlans":"30"}]`), trunkPort, map[string][]string{
			vlans("10,30", ""): nil, vlans("10", ""): {"changed vlans with 30, without 40>10"}, all: {"changed vlans with 30, without 40>1-4094"},
		}},
		"a classful network": {
			`iosxe_bgp_address_family_ipv4 {"asn":"1","af_name":"unicast","ipv4_unicast_networks":[{"network":"10.0.0.0"}],
				"ipv4_unicast_networks_mask":[{"network":"198.51.100.0","mask":"255.255.255.0","route_map":"M"}]}`,
			bgpNetworks, map[string][]string{
				`"no-mask":[{"number":"10.0.0.0"},{"number":"198.51.100.0","route-map":"M"}]`:                                             nil,
				`"no-mask":[{"number":"10.0.0.0"},{"number":"198.51.100.0","route-map":"N"}]`:                                             {"changed route-map M>N"},
				`"with-mask":[{"number":"10.0.0.0","mask":"255.0.0.0"},{"number":"198.51.100.0","mask":"255.255.255.0","route-map":"M"}]`: nil,
				`"no-mask":[{"number":"10.0.0.0"}]`: {"missing with-mask[number=198.51.100.0][mask=255.255.255.0]"},
			},
		},
		"logging": {
			`iosxe_logging {"trap":true,"trap_severity":"6","facility":"local7","console_severity":"7","buffered_severity":"debugging"}`,
			`"logging":{%s}`, map[string][]string{
				``: nil, `"trap":{"severity":"informational"}`: nil,
				`"trap":{"severity":"errors"},"facility":"local1"`: {"changed severity 6>errors", "changed facility local7>local1"},
			},
		},
		"the source of traps": {`iosxe_snmp_server {"source_interface_traps_vlan":40}`, `"snmp-server":{"trap-source":{%s}}`, map[string][]string{
			`"Vlan":40`: nil, `"Vlan":41`: {"changed Vlan 40>41"},
		}},
		"another case of a choice": {
			`iosxe_device_tracking {"policies":[{"name":"P","device_role_node_legacy":true}]}`,
			`"device-tracking":{"policy":[{"word":"P","device-role":{%s}}]}`,
			map[string][]string{``: nil, `"node":true`: nil, `"router":[null]`: {"missing node true>"}},
		},
	} {
		t.Run(name, r.run)
	}
}

func TestARewriteIsNoChangeAgainstTheBaseline(t *testing.T) {
	const kept = `"with-mask":[{"number":"10.8.0.0","mask":"255.255.0.0"}`
	for _, c := range []struct {
		around, before, now string
		differs             bool
	}{
		{extendedEntry, `"msg-type":8,"ipv4-address":"10.0.0.1","mask":"0.0.0.0"`, `"named-msg-type":"echo","host-address":"10.0.0.1"`, false},
		{extendedEntry, `"ipv4-address":"10.0.0.1","mask":"0.0.0.0"`, `"host-address":"10.0.0.2"`, true},
		{trunkPort, vlans("10", `,"add-vlans":{"add":[{"vlans":"30"}]}`), vlans("10,30", ""), false},
		{trunkPort, vlans("1-4094", ""), ``, false},
		{trunkPort, ``, vlans("10", ""), true},
		{bgpNetworks, kept + `,{"number":"10.0.0.0","mask":"255.0.0.0"}]`, kept + `],"no-mask":[{"number":"10.0.0.0"}]`, false},
		{bgpNetworks, kept + `]`, kept + `],"no-mask":[{"number":"10.0.0.0"}]`, true},
		{`"hostname":"r1","logging":{%s}`, `"trap":{"severity":"informational"},"facility":"local7"`, ``, false},
	} {
		claims, _ := declare()
		baseline := compare.Baseline{Tree: native(t, fmt.Sprintf(c.around, c.before))}
		outcome := baseline.Compare(claims, native(t, fmt.Sprintf(c.around, c.now)), compare.BaselineOptions{})
		if differs := len(outcome.Findings)+len(outcome.Changes) > 0; differs != c.differs {
			t.Errorf("from %s to %s: %q, and %d changes", c.before, c.now, brief(outcome.Findings), len(outcome.Changes))
		}
	}
}

func TestMoreWaysToDeclare(t *testing.T) {
	const staff, guest = `{"profile":"STAFF","data":{"ssid":"staff"}}`, `{"profile":"GUEST","data":{"ssid":"guest"}}`
	const wlans = `"hostname":"r1"},"Acme:wlans":{"wlan":[%s]`
	lines := func(sequences ...string) string {
		return `{"sequence":"` + strings.Join(sequences, `"},{"sequence":"`) + `"}`
	}
	for name, r := range map[string]rewriting{
		"bulk ethernets": {
			`iosxe_interface_ethernets {"items":{"GigabitEthernet;1/0/1":{"description":"a","shutdown":false},"TenGigabitEthernet;1":{"mtu":null}}}`,
			`"interface":{"GigabitEthernet":[{"name":"1/0/1",%s}],"TenGigabitEthernet":[{"name":"1"}]}`, map[string][]string{
				`"description":"a"`: nil, `"description":"b","shutdown":[null]`: {"changed description a>b", "changed shutdown false>true"},
			},
		},
		"an attribute of provider 1.1": {
			`iosxe_policy_map {"name":"P","classes":[{"name":"C","actions":[{"type":"police","police_cir_exceed_transmit":true}]}]}`,
			`"policy":{"policy-map":[{"name":"P","class":[{"name":"C","action-list":[{"action-type":"police"%s}]}]}]}`, map[string][]string{
				`,"police-policy-map":{"police":{"actions":{"exceed-transmit":{"exceed-action":{"transmit":[null]}}}}}`: nil,
				``: {"missing police-policy-map"},
			},
		},
		"keys in the attributes": {
			`iosxe_restconf {"path":"native/router/bgp=1/address-family/no-vrf/ipv4=unicast/ipv4-unicast/network/with-mask",
				"attributes":{"number":"10.8.0.0","mask":"255.255.0.0"}}`,
			bgpNetworks, map[string][]string{
				`"with-mask":[{"number":"10.8.0.0","mask":"255.255.0.0"}]`: nil, ``: {"missing with-mask[number=10.8.0.0][mask=255.255.0.0]"},
			},
		},
		"a list that names its key": {
			`iosxe_yang {"path":"/Acme:wlans","lists":[{"name":"wlan","key":"profile","items":[{"profile":"STAFF","data/ssid":"staff"}]}]}`,
			wlans, map[string][]string{
				staff: nil, staff + "," + guest: {"stale wlan[profile=GUEST]"},
				`{"profile":"STAFF","data":{"ssid":"other"}}`: {"changed ssid staff>other"},
			},
		},
		"a path that names its key": {`iosxe_yang {"path":"/Acme:wlans/wlan[profile=STAFF]","attributes":{"data/ssid":"staff"}}`, wlans, map[string][]string{
			staff + "," + guest: nil, guest: {"missing wlan[profile=STAFF]"},
		}},
		"attributes that name the key in a path": {
			`iosxe_restconf {"path":"Acme:wlans/wlan=STAFF","attributes":{"profile":"STAFF","data/ssid":"staff"}}`, wlans,
			map[string][]string{staff + "," + guest: nil, guest: {"missing wlan[profile=STAFF]"}},
		},
		"an entry that a refresh nulled": {
			`iosxe_access_list_extended {"name":"A","entries":[{"sequence":10},{"sequence":null,"log":false}]}`,
			`"ip":{"access-list":{"extended":[{"name":"A","access-list-seq-rule":[%s]}]}}`, map[string][]string{
				lines("10", "20"):     nil,
				lines("10"):           {"changed access-list-seq-rule 2 entries>1 entry"},
				lines("1", "2", "10"): {"changed access-list-seq-rule 2 entries>3 entries"},
			},
		},
	} {
		t.Run(name, r.run)
	}
}

func TestEveryHiddenDefaultHasALeaf(t *testing.T) {
	used := map[string]bool{}
	var walk func(parent *model.Schema, all attributes)
	walk = func(parent *model.Schema, all attributes) {
		for _, a := range all {
			s := a.schemaOf(parent)
			for _, row := range hiddenDefaults {
				if s != nil && s.Parent() != nil && placeOf(s).is(row.place) && s.IsDefault(row.value) {
					used[row.place] = true
				}
			}
			walk(s, a.nested)
		}
	}
	for _, name := range xe.Types() {
		if known := lookUpType(name); known != nil {
			for _, m := range known.mappings {
				walk(xe.sampleRoot(m), m.attributes())
			}
		}
	}
	for _, row := range hiddenDefaults {
		if !used[row.place] {
			t.Errorf("no attribute has the default %s at %s", row.value, row.place)
		}
	}
}

func TestDecodeReadsWhatGNMIcPrints(t *testing.T) {
	output := func(source, path string) string {
		return `{"source":"` + source + `","updates":[{"Path":"` + path + `","values":{"native":{"hostname":"r1"}}}]}`
	}
	for text, want := range map[string]string{
		"[" + output("a", NativeRoot) + "]":                                 "",
		"[" + output("a", "rfc7951:"+NativeRoot) + "]":                      "",
		"[" + output("a", "rfc7951:/"+NativeRoot) + "]":                     "",
		"[" + output("a", NativeRoot+"/ip") + "]":                           "only a part",
		"[" + output("a", NativeRoot) + "," + output("b", NativeRoot) + "]": "several devices",
		`[{"source":"a"}]`: "gnmic get",
		`[1]`:              "not an IOS-XE configuration",
		"[\n{":             "line 2, column 2: the JSON ends too early",
	} {
		tree, err := xe.Decode([]byte(text))
		if want == "" && tree.Get("native").Get("hostname").Value() != "r1" || want != "" && !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}
