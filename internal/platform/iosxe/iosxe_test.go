package iosxe

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/netdrift/netdrift/compare"
	"github.com/netdrift/netdrift/internal/assess"
	"github.com/netdrift/netdrift/internal/platform"
	"github.com/netdrift/netdrift/model"
)

// xe is shared by the tests, as one platform is by all targets.
var xe = New(model.NewMaskKey())

// native decodes the members of a native tree.
func native(t testing.TB, members string) model.Node {
	t.Helper()
	return decode(t, []byte(`{"Cisco-IOS-XE-native:native":{`+members+`}}`))
}

func decode(t testing.TB, data []byte) model.Node {
	t.Helper()
	tree, err := xe.Decode(data)
	if err != nil {
		t.Fatal(err)
	}
	return tree
}

// resourceOf reads `iosxe_vlan {"vlan_id": 1}`, or with a release `iosxe_vlan@0.4.0 {…}`.
func resourceOf(text string) model.Resource {
	head, attributes, _ := strings.Cut(text, " ")
	resourceType, release, _ := strings.Cut(head, "@")
	return model.Resource{Address: resourceType + ".it", Type: resourceType, Release: release, Attributes: json.RawMessage(attributes)}
}

func declare(resources ...string) (*model.Claims, platform.Coverage) {
	return declareOn(model.Node{}, resources...)
}

func declareOn(live model.Node, resources ...string) (*model.Claims, platform.Coverage) {
	claims := model.NewClaims(xe.Schema(), xe)
	var gaps platform.Coverage
	for _, text := range resources {
		resource := xe.Redact(xe.Redact(resourceOf(text)))
		gaps = append(gaps, xe.Declare(claims, &model.Owner{Address: resource.Address}, resource, live)...)
	}
	return claims, gaps
}

// claimsOf takes a whole configuration as intent.
func claimsOf(tree model.Node) *model.Claims {
	return assess.Expect(assess.Target{Platform: xe}, []*assess.TargetIntent{{Intent: "config", Config: tree}}, model.Node{}).Claims
}

// strict leaves out the guarded areas outside of resources, which the baseline's tests cover.
var strict = compare.Options{Strict: true, Chooses: func(f model.Finding) bool { return f.Owner != nil }}

// brief gives each finding as "kind last-element expected>actual".
func brief(findings []model.Finding) []string {
	var lines []string
	for _, f := range findings {
		line := fmt.Sprintf("%s %s", f.Kind, f.Path[len(f.Path)-1:].String()[1:])
		if f.Expected+f.Actual != "" {
			line += " " + f.Expected + ">" + f.Actual
		}
		lines = append(lines, line)
	}
	return lines
}

func wantLines(t *testing.T, got []string, want ...string) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty(), cmpopts.SortSlices(func(a, b string) bool { return a < b })); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

const (
	github    = `iosxe_route_map@0.4.0 {"name":"GITHUB","entries":[{"seq":10,"description":"Entry 10","continue":false,"match_source_protocol_bgp":["65002"]}]}`
	gigabit1  = `"type":"GigabitEthernet","name":"1"`
	unknownJS = `"\u0000unknown"`
)

func routeMap(entry string) string {
	return `"route-map":[{"name":"GITHUB","Cisco-IOS-XE-route-map:route-map-without-order-seq":[{"seq_no":10,` + entry + `}]}]`
}

func trunk(allowed string) string {
	return `"interface":{"GigabitEthernet":[{"name":"1","switchport-config":{"switchport":{"trunk":{"allowed":{` + allowed + `}}}}}]}`
}

func TestFindings(t *testing.T) {
	const bgp65002 = `,"match":{"source-protocol":{"bgp":[65002]}}`
	for name, c := range map[string]struct {
		resource, live string
		want           []string
	}{
		"the leftover entry": {
			github, routeMap(`"description":"Entry 10","descriptions":[{"description-leaf":"Entry 10"}],"match":{"source-protocol":{"bgp":[65002,"65001"]}}`),
			[]string{"stale bgp >65001"},
		},
		"an access list shows its hosts twice": {
			`iosxe_access_list_extended {"name":"A","entries":[{"sequence":10,"source_host":"192.0.2.1","destination_host":"192.0.2.2"}]}`,
			`"ip":{"access-list":{"extended":[{"name":"A","access-list-seq-rule":[{"sequence":10,"ace-rule":
				{"host":"192.0.2.1","host-address":"192.0.2.1","dst-host":"192.0.2.3"}}]}]}}`,
			[]string{"changed dst-host-address 192.0.2.2>192.0.2.3"},
		},
		"a switch comes with 32 terminal lines": {
			`iosxe_line {"vty":[{"first":0,"last":15}]}`,
			`"line":{"vty":[{"first":0,"last":15},{"first":16,"last":31,"transport":{"input":{"input":["ssh"]}}}]}`, nil,
		},
		"a plan that went through a tool which knows only floats": {
			`iosxe_vlan {"vlan_id":10.0,"name":"1.0"}`, `"vlan":{"vlan-list":[{"id":10,"name":"1"}]}`, []string{"changed name 1.0>1"},
		},
		"a range of lines comes back in two": {
			`iosxe_line {"vty":[{"first":0,"last":15,"exec_timeout_minutes":5}]}`,
			`"line":{"vty":[{"first":0,"last":4,"exec-timeout":{"minutes":5}},{"first":5,"last":15,"exec-timeout":{"minutes":5}}]}`, nil,
		},
		"one line of a range was changed": {
			`iosxe_line {"vty":[{"first":0,"last":4,"exec_timeout_minutes":5}]}`,
			`"line":{"vty":[{"first":0,"last":1,"exec-timeout":{"minutes":5}},{"first":2,"exec-timeout":{"minutes":0}},
				{"first":3,"exec-timeout":{"minutes":5}},{"first":4,"exec-timeout":{"minutes":5}}]}`, []string{"changed minutes 5>0"},
		},
		"a range of lines ends early": {
			`iosxe_line {"vty":[{"first":0,"last":15}]}`,
			`"line":{"vty":[{"first":0,"last":4},{"first":5,"last":9}]}`, []string{"changed last 15>9"},
		},
		"VLAN 1 is not shown": {
			`iosxe_interface_switchport {` + gigabit1 + `,"mode_access":true,"access_vlan":"1","trunk_native_vlan":1}`,
			`"interface":{"GigabitEthernet":[{"name":"1","switchport-config":{"switchport":{"mode":{"access":{}}}}}]}`, nil,
		},
		"another VLAN is": {
			`iosxe_interface_switchport {` + gigabit1 + `,"access_vlan":"1"}`,
			`"interface":{"GigabitEthernet":[{"name":"1","switchport":{"access":{"vlan":{"vlan":20}}}}]}`, []string{"changed vlan 1>20"},
		},
		"the usual MTU is not shown": {
			`iosxe_interface_ethernet {` + gigabit1 + `,"mtu":1500}`, `"interface":{"GigabitEthernet":[{"name":"1"}]}`, nil,
		},
		"unless the system has another": {
			`iosxe_interface_ethernet {` + gigabit1 + `,"mtu":1500}`,
			`"system":{"mtu":{"size":9100}},"interface":{"GigabitEthernet":[{"name":"1"}]}`, []string{"missing mtu 1500>"},
		},
		"a device adds the type of a password": {
			`iosxe_bgp_neighbor {"asn":"1","ip":"192.0.2.1","password":"cisco"}`,
			`"router":{"bgp":[{"id":1,"neighbor":[{"id":"192.0.2.1","password":{"enctype":7,"text":"0822455D0A16"}}]}]}`, nil,
		},
		"timestamps as 17.3 shows them": {
			`iosxe_service {"timestamps_debug":true,"timestamps_debug_datetime":true,"timestamps_debug_datetime_msec":true}`,
			`"service":{"timestamps":{"debug":{"datetime":{"msec":{}}}}}`, nil,
		},
		"a twin stands in":          {github, routeMap(`"descriptions":[{"description-leaf":"Entry 10"}]` + bgp65002), nil},
		"a twin with another value": {github, routeMap(`"descriptions":[{"description-leaf":"other"}]` + bgp65002), []string{"missing description Entry 10>"}},
		"a flag that is to be off":  {github, routeMap(`"description":"Entry 10","continue":{}` + bgp65002), []string{"changed continue false>true"}},
		"the way to a twin declares nothing": {
			`iosxe_route_map@0.18.0 {"name":"GITHUB","entries":[{"seq":10,"set_weight_legacy":5}]}`,
			routeMap(`"set":{"weight":5,"bgp-route-map-set":{"local-preference":7}}`),
			[]string{"stale bgp-route-map-set"},
		},
		"both twins declared": {
			`iosxe_route_map@0.18.0 {"name":"GITHUB","entries":[{"seq":10,"set_weight":5,"set_weight_legacy":5}]}`,
			routeMap(`"set":{"weight":5}`), []string{"missing bgp-route-map-set"},
		},
		"an old device has only the old node": {
			`iosxe_interface_switchport {` + gigabit1 + `,"access_vlan":"10"}`,
			`"interface":{"GigabitEthernet":[{"name":"1","switchport":{"access":{"vlan":{"vlan":20}}}}]}`, []string{"changed vlan 10>20"},
		},
		"a trunk's old node with another range": {
			`iosxe_interface_switchport@0.18.0 {` + gigabit1 + `,"trunk_allowed_vlans":"10,11"}`,
			trunk(`"vlan":{"vlans":"10-12"}`), []string{"changed vlans 10,11>10-12"},
		},
		"except comes back as its result": {
			`iosxe_interface_switchport {` + gigabit1 + `,"trunk_allowed_vlans_except":"999"}`,
			trunk(`"vlan-v2":{"vlan-choices":{"vlans":"1-998,1000-4094"}}`), nil,
		},
		"except with another result": {
			`iosxe_interface_switchport {` + gigabit1 + `,"trunk_allowed_vlans_except":"999"}`,
			trunk(`"vlan-v2":{"vlan-choices":{"vlans":"1-4094"}}`), []string{"changed vlans 1-998,1000-4094>1-4094"},
		},
		"add and remove come back as their result": {
			`iosxe_interface_switchport {` + gigabit1 + `,"trunk_allowed_vlans":"1-5","trunk_allowed_vlans_add":[{"vlans":"6"}],"trunk_allowed_vlans_remove":"3"}`,
			trunk(`"vlan-v2":{"vlan-choices":{"vlans":"1,2,4-6"}}`), nil,
		},
		"wait-start is stored as start-stop": {
			`iosxe_aaa_accounting {"execs":[{"name":"default","wait_start_group1":"T"}]}`,
			`"aaa":{"accounting":{"exec":[{"name":"default","start-stop":{"group1":{"group":"T"}}}]}}`, nil,
		},
		"ifindex persist is stored elsewhere": {
			`iosxe_yang {"path":"/native/snmp-server","attributes":{"ifindex/persist":""}}`, `"snmp":{"ifmib":{"ifindex":{"persist":[null]}}}`, nil,
		},
		"spanning-tree entries collapse, and empty ones vanish": {
			`iosxe_spanning_tree {"vlans":[{"id":"10","priority":4096},{"id":"11-12","priority":4096},{"id":"30"}]}`,
			`"spanning-tree":{"vlan":[{"id":"10-13","priority":4096},{"id":"40-50"}]}`, []string{"stale vlan[id=13]"},
		},
		"a disabled VLAN has no entry": {
			`iosxe_spanning_tree {"disabled_vlans":[{"id":"10"},{"id":"11"}]}`,
			`"spanning-tree":{"vlan":[{"id":"11","priority":0}]}`, []string{"stale vlan[id=11]"},
		},
		"a default does not excuse its presence container": {
			`iosxe_yang {"path":"/native/ip/ssh","attributes":{"bulk-mode/window-size":"131072"}}`, `"ip":{"ssh":{"time-out":120}}`,
			[]string{"missing bulk-mode"},
		},
		"factory lines are not stale": {
			`iosxe_line {"vty":[{"first":0,"last":4}]}`,
			`"line":{"vty":[{"first":0,"last":4},{"first":5,"last":15,"login":{},"transport":{"input":{"input":["ssh"]}}}]}`, nil,
		},
		"a line that somebody opened is": {
			`iosxe_line {"vty":[{"first":0,"last":4}]}`,
			`"line":{"vty":[{"first":0,"last":4},{"first":5,"last":15,"transport":{"input":{"input":["telnet"]}}}]}`, []string{"stale vty[first=5]"},
		},
		"a subinterface's type has two elements": {
			`iosxe_interface_ospf {"type":"Port-channel-subinterface/Port-channel","name":"1.2","cost":5}`,
			`"interface":{"Port-channel-subinterface":{"Port-channel":[{"name":"1.2","ip":{"router-ospf":{"ospf":{"cost":6}}}}]}}`, []string{"changed cost 5>6"},
		},
		"an attribute inside an entry that another attribute names": {
			`iosxe_interface_tunnel@1.0.0 {"name":1,"ip_nhrp_maps":[{"dest_ipv4":"192.0.2.1","nbma_ipv4":"192.0.2.2"}]}`,
			`"interface":{"Tunnel":[{"name":1,"ip":{"nhrp-v4":{"nhrp":{"map":{"dest-ipv4":[{"dest-ipv4":"192.0.2.1"}]}}}}}]}`,
			[]string{"missing nbma-ipv4[nbma-ipv4=192.0.2.2]"},
		},
		"a node of a newer release is text": {
			`iosxe_yang {"path":"/ios:native/username[name='a]b']","attributes":{"future/size":"1","future/on":""}}`,
			`"username":[{"name":"a]b","future":{"size":2,"on":[null]}}]`, []string{"changed size 1>2"},
		},
		"an unknown list declares nothing": {
			`iosxe_route_map {"name":"GITHUB","entries":` + unknownJS + `}`, routeMap(`"description":"x"`), nil,
		},
		"an unknown key makes nothing stale": {
			`iosxe_route_map {"name":"GITHUB","entries":[{"seq":` + unknownJS + `}]}`, routeMap(`"description":"x"`), nil,
		},
	} {
		t.Run(name, func(t *testing.T) {
			live := native(t, c.live)
			claims, _ := declareOn(live, c.resource)
			wantLines(t, brief(compare.All(claims, live, strict)), c.want...)
			ends(nil, live, func(path model.Path, _ model.Node) {
				less := live.Without(path)
				if xe.Environment(less) == xe.Environment(live) {
					again, _ := declareOn(less, c.resource)
					wantLines(t, brief(compare.All(claims, less, strict)), brief(compare.All(again, less, strict))...)
				}
				if diff := incrementalFault(claims, live, less) + incrementalFault(claims, less, live); diff != "" {
					t.Errorf("as %s comes and goes:\n%s", path, diff)
				}
			})
		})
	}
}

func TestTwinsHoldForATreeAsIntent(t *testing.T) {
	port := func(old, current string) model.Node {
		return native(t, `"interface":{"GigabitEthernet":[{"name":"1","switchport":{`+old+`},"switchport-config":{"switchport":{`+current+`}}}]}`)
	}
	const access, more = `"access":{"vlan":{"vlan":10}}`, `"access":{"vlan":{"vlan":10}},"nonegotiate":[null]`
	wantLines(t, brief(compare.All(claimsOf(port("", access)), port(access, access), strict)))
	wantLines(t, brief(compare.All(claimsOf(port("", access)), port(access, ""), strict)))
	wantLines(t, brief(compare.All(claimsOf(port(access, access)), port(access, more), strict)), "unmanaged nonegotiate")
}

func TestWithdrawn(t *testing.T) {
	const loopback = `iosxe_interface_loopback {"name":1,"description":"d"`
	for name, c := range map[string]struct {
		before, now string
		want        []string
	}{
		"a destroyed entry":             {loopback + `}`, "", []string{"/native/interface/Loopback[name=1]"}},
		"delete_mode leaves the root":   {loopback + `,"delete_mode":"attributes"}`, "", []string{"/native/interface/Loopback[name=1]/description"}},
		"no_delete leaves the root":     {`iosxe_system {"hostname":"a"}`, "", []string{"/native/hostname"}},
		"no_delete leaves an attribute": {`iosxe_spanning_tree {"extend_system_id":true}`, `iosxe_spanning_tree {}`, nil},
		"an aux line is emptied":        {`iosxe_line {"aux":[{"first":"0","monitor":true}]}`, `iosxe_line {}`, []string{"/native/line/aux[first=0]/monitor"}},
		"delete = false leaves all":     {`iosxe_yang {"path":"/native/username=a","delete":false,"attributes":{"privilege":"1"}}`, "", nil},
		"unknown attributes withdraw nothing": {
			`iosxe_yang {"path":"/native/username=a","attributes":{"privilege":"1"}}`, `iosxe_yang {"path":"/native/username=a","attributes":` + unknownJS + `}`, nil,
		},
	} {
		t.Run(name, func(t *testing.T) {
			before, gaps := declare(c.before)
			now, _ := declare(c.now)
			var got []string
			for _, w := range now.Withdrawn(before) {
				got = append(got, w.Path.String())
			}
			wantLines(t, got, c.want...)
			if len(gaps) > 0 {
				t.Errorf("gaps: %v", gaps)
			}
		})
	}
}

func TestCoverageLeavesNothingOutInSilence(t *testing.T) {
	for resource, want := range map[string][]string{
		`iosxe_cli {"cli":"x"}`:                    {" action"},
		`iosxe_teleport {"name":"x"}`:              {" unsupported"},
		`iosxe_vlan []`:                            {" unsupported"},
		`iosxe_vlan {"name":"x"}`:                  {" unsupported"},
		`iosxe_vlan {"vlan_id":` + unknownJS + `}`: {" unknown"},
		`iosxe_vlan {"vlan_id":1,"colour":"red","name":` + unknownJS + `}`:            {"colour unsupported", "name unknown"},
		`iosxe_username {"name":"a","secret":"s","secret_wo_version":1}`:              {"secret write_only"},
		`iosxe_interface_mpls {"type":"Warp","name":"1"}`:                             {" unsupported"},
		`iosxe_yang {"path":"/Acme:things/thing=1"}`:                                  {" unsupported"},
		`iosxe_yang {"path":"/native/route-map[name=a"}`:                              {" unsupported"},
		`iosxe_yang {"path":"/native/ip","lists":[{"name":"x","values":["1"]}]}`:      {"lists.x unsupported"},
		`iosxe_yang {"path":"/native/ip/route/ip-route-interface-forwarding-list=1"}`: {" unsupported"},
	} {
		t.Run(resource, func(t *testing.T) {
			_, gaps := declare(resource)
			var got []string
			for _, gap := range gaps {
				got = append(got, gap.Attribute+" "+string(gap.Reason))
			}
			wantLines(t, got, want...)
		})
	}
}

func TestRedactLeavesNoSecret(t *testing.T) {
	for _, text := range []string{
		`iosxe_username@0.4.0 {"name":"a","secret":"CANARY-1","password":"CANARY-2"}`,
		`iosxe_snmp_server@0.4.0 {"snmp_communities":[{"name":"CANARY-1"}]}`,
		`iosxe_vlan {"vlan_id":1,"of_a_later_release":{"x":["CANARY-1"]}}`,
		`iosxe_of_a_later_release {"id":"CANARY-1","x":"CANARY-2"}`,
		`iosxe_cli {"cli":"username a secret CANARY-1"}`,
		`iosxe_restconf {"id":"native/snmp-server/community-config=CANARY-1","path":"native/snmp-server/community-config=CANARY-1","attributes":{"name":"CANARY-1"}}`,
		`iosxe_yang {"path":"/native/snmp-server","attributes":{"community-config[name=CANARY-1]/permission":"ro","new[token=CANARY-2]/x":"CANARY-3"}}`,
		`iosxe_yang {"path":"/native/snmp-server","lists":[{"name":"community-config","items":[{"name":"CANARY-1"}]},{"name":"new","values":["CANARY-2"]}]}`,
		`iosxe_yang {"path":"/Acme:things/thing=CANARY-1","attributes":{"x":"CANARY-2"}}`,
		`iosxe_yang {"path":"/Acme:things","attributes":{"admin-password":"CANARY-1","secret/text":"CANARY-2"}}`,
		`iosxe_vlan {"name":"CANARY-1`,
	} {
		redacted := xe.Redact(resourceOf(text))
		_, gaps := declare(text)
		if shown := fmt.Sprintf("%s %v", redacted.Attributes, gaps); strings.Contains(shown, "CANARY") {
			t.Errorf("%s\nbecame %s", text, shown)
		}
		if again := xe.Redact(redacted); string(again.Attributes) != string(redacted.Attributes) {
			t.Errorf("a second redaction turns %s into %s", redacted.Attributes, again.Attributes)
		}
	}
}

func TestRoots(t *testing.T) {
	rule, err := xe.Schema().ParsePath("/openconfig-interfaces:interfaces")
	if err != nil {
		t.Fatal(err)
	}
	var resources []model.Resource
	for _, text := range []string{github, `iosxe_mdt_subscription {}`, `iosxe_yang {"path":"/Acme:things/x"}`, `iosxe_restconf {"path":"ietf-interfaces:interfaces"}`, `iosxe_cli {}`} {
		resources = append(resources, resourceOf(text))
	}
	want := []string{"Acme:things", "Cisco-IOS-XE-mdt-cfg:mdt-config-data", NativeRoot, "ietf-interfaces:interfaces", "openconfig-interfaces:interfaces"}
	if got := xe.Roots(resources, []model.Path{rule}); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestSubtree(t *testing.T) {
	for _, c := range []struct{ path, content, want string }{
		{"/native/hostname", `"r1"`, `"r1"`},
		{"/native/interface/Loopback[name=1]", `{"shutdown":true,"description":7}`, `{"name":1,"description":"7","shutdown":[null]}`},
		{"/native/ip/name-server", `{"no-vrf-ordered":["192.0.2.2","192.0.2.1"]}`, `{"no-vrf-ordered":["192.0.2.2","192.0.2.1"]}`},
		{"/native/enable/secret", `{"secret":"CANARY"}`, `{"secret":"` + xe.Schema().Mask("CANARY") + `"}`},
		{"/native/ntp", `{}`, `{}`},
		{"/native/hostnme", `"r1"`, `did you mean "hostname"?`},
		{"/native/interface/Loopback[name=1]", `{"descripton":"x"}`, `did you mean "description"?`},
		{"/native/interface/Loopback[name=1]", `{"shutdown":false}`, "declare its path absent"},
		{"/native/interface", `{"Loopback":[{"description":"x"}]}`, "needs its keys: name"},
		{"/native/interface/Loopback", `[]`, "name one entry"},
		{"/native/interface/Loopback[name=1]/name", `1`, "is a key"},
		{"/native/hostname", `{"a":1}`, "takes a single value"},
		{"/", `{}`, "must name a node"},
	} {
		_, node, err := xe.Subtree(c.path, []byte(c.content))
		if got := string(xe.EncodeJSON(node)); err == nil && got != c.want || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s %s: got %s, %v; want %s", c.path, c.content, got, err, c.want)
		}
	}
}
