package assess_test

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
	"github.com/netdrift/netdrift/internal/platform/iosxe"
	"github.com/netdrift/netdrift/internal/test/corpus"
	"github.com/netdrift/netdrift/model"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

func platformNamed(t testing.TB, name string) platform.Platform {
	t.Helper()
	p, err := platforms.Named(name)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func decodeWith(t testing.TB, p platform.Platform, text string) model.Node {
	t.Helper()
	tree, err := p.Decode([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return tree
}

// native gives the text of an IOS-XE configuration with these members of native, and a version unless they have one.
func native(members string) string {
	if !strings.Contains(members, `"version"`) {
		members = strings.TrimSuffix(`"version":"17.9",`+members, ",")
	}
	return `{"Cisco-IOS-XE-native:native":{` + members + `}}`
}

// answer gives the text of an APIC's answer from lines such as "fvBD tn-a/BD-b arpFlood=yes".
func answer(objects ...string) string {
	var imdata []string
	for _, object := range objects {
		words := strings.Fields(object)
		attributes := []string{fmt.Sprintf(`"dn":"uni/%s"`, words[1])}
		for _, property := range words[2:] {
			name, value, _ := strings.Cut(property, "=")
			attributes = append(attributes, fmt.Sprintf("%q:%q", name, value))
		}
		imdata = append(imdata, fmt.Sprintf(`{%q:{"attributes":{%s}}}`, words[0], strings.Join(attributes, ",")))
	}
	return `{"imdata":[` + strings.Join(imdata, ",") + `]}`
}

// stateOf reads resources such as `iosxe_vlan {"vlan_id": 1}`.
func stateOf(p platform.Platform, resources ...string) []*assess.TargetIntent {
	if len(resources) == 0 {
		return nil
	}
	part := &assess.TargetIntent{Intent: "state"}
	for i, text := range resources {
		resourceType, attributes, _ := strings.Cut(text, " ")
		resource := model.Resource{Address: fmt.Sprintf("%s.r%d", resourceType, i), Type: resourceType, Attributes: json.RawMessage(attributes)}
		part.Resources = append(part.Resources, assess.Redact(p, resource))
	}
	return []*assess.TargetIntent{part}
}

// summary gives each finding as "severity path expected>actual", and each change as "kind path before>after reason".
func summary(findings []*pb.Finding, changes []*pb.Change) (lines []string) {
	add := func(what, path, old, current, reason string) {
		line := what + " " + strings.TrimPrefix(path, "/native/")
		if old+current != "" {
			line += " " + old + ">" + current
		}
		lines = append(lines, strings.TrimSpace(line+" "+reason))
	}
	for _, f := range findings {
		add(f.GetSeverity(), f.GetPath(), f.GetExpected(), f.GetActual(), "")
	}
	for _, c := range changes {
		add(c.GetKind(), c.GetPath(), c.GetBefore(), c.GetAfter(), c.GetReason())
	}
	return lines
}

func wantSummary(t *testing.T, got []string, want ...string) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty(), cmpopts.SortSlices(strings.Compare)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

type baselineCase struct {
	state       []string
	before, now string
	want        []string
}

func checkBaselineCases(t *testing.T, p platform.Platform, cases map[string]baselineCase) {
	t.Helper()
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			target := assess.Target{Name: "a", Platform: p, Guarded: func(path string) bool { return path == "/native/banner" }}
			got := assess.AssessSince(target, stateOf(p, c.state...), decodeWith(t, p, c.before), decodeWith(t, p, c.now))
			wantSummary(t, summary(got.Findings, got.Changes), c.want...)
		})
	}
}

func TestBaselineOfARouter(t *testing.T) {
	type lines = []string
	const (
		vlan10   = `iosxe_vlan {"vlan_id":10}`
		loopback = `iosxe_interface_loopback {"name":0}`
		system   = `iosxe_system {"hostname":"r1","ip_domain_name":null}`
	)
	port := func(members string) string {
		return native(`"interface":{"GigabitEthernet":[{"name":"1"` + members + `}]}`)
	}
	accessVLAN := func(id int) string { return fmt.Sprintf(`"switchport":{"access":{"vlan":{"vlan":%d}}}`, id) }
	bothForms := func(id int) string {
		return port("," + accessVLAN(id) + `,"switchport-config":{` + accessVLAN(id) + `}`)
	}
	vty := func(ranges ...string) string {
		return native(`"line":{"vty":[` + strings.Join(ranges, `,"length":0},`) + `,"length":0}]}`)
	}
	checkBaselineCases(t, platformNamed(t, "iosxe"), map[string]baselineCase{
		"what was there is no finding": {lines{vlan10}, native(`"vlan":{"vlan-list":[{"id":10},{"id":20}]}`), native(`"vlan":{"vlan-list":[{"id":20},{"id":10}]}`), nil},
		"beside a declared entry": {
			lines{vlan10}, native(`"vlan":{"vlan-list":[{"id":10},{"id":20}]}`), native(`"vlan":{"vlan-list":[{"id":10},{"id":30}]}`),
			lines{"info vlan/vlan-list[id=20]", "info vlan/vlan-list[id=30]"},
		},
		"inside an undeclared entry": {
			lines{vlan10}, native(`"vlan":{"vlan-list":[{"id":10},{"id":20,"name":"a"}]}`), native(`"vlan":{"vlan-list":[{"id":10},{"id":20,"name":"b"}]}`),
			lines{"changed vlan/vlan-list[id=20]/name a>b"},
		},
		"below a resource": {
			lines{vlan10}, native(`"vlan":{"vlan-list":[{"id":10,"name":"a"}]}`), native(`"vlan":{"vlan-list":[{"id":10,"name":"b"}]}`),
			lines{"warning vlan/vlan-list[id=10]/name a>b"},
		},
		"a resource that spans the tree has a say only at its attributes": {
			lines{system}, native(`"hostname":"r1"`), native(`"hostname":"r1","ip":{"domain":{"name":"x"}},"cdp":{"holdtime":20}`),
			lines{"warning ip", "added cdp"},
		},
		"a guarded area, with no intent": {nil, native(`"ip":{"http":{"server":false}}`), native(`"ip":{"http":{"server":true}}`), lines{"critical ip/http/server false>true"}},
		"an area that the config guards": {nil, native(``), native(`"banner":{"motd":{"banner":"x"}}`), lines{"critical banner"}},
		"an entry that holds a guarded setting": {
			nil, native(``), native(`"interface":{"Loopback":[{"name":1,"ip":{"access-group":{"in":{"acl":{"acl-name":"A","in":[null]}}}}},{"name":2}]}`),
			lines{"critical interface/Loopback[name=1]", "added interface/Loopback[name=2]"},
		},
		"a secret has no values": {
			nil, native(`"enable":{"secret":{"secret":"CANARY-a"}}`), native(`"enable":{"secret":{"secret":"CANARY-b"}}`), lines{"critical enable/secret/secret"},
		},
		"an account that may not see secrets": {
			nil, native(`"username":[{"name":"a","secret":{"secret":"CANARY-a"}}]`), native(`"username":[{"name":"a"}]`), nil,
		},
		"what comes with a new resource": {
			lines{loopback}, native(``), native(`"interface":{"Loopback":[{"name":0,"description":"x"}]}`),
			lines{"added interface/Loopback[name=0]/description >x apply"},
		},
		"what goes with a missing resource": {
			lines{loopback}, native(`"interface":{"Loopback":[{"name":0,"description":"x"}]}`), native(``), lines{"warning interface/Loopback[name=0]"},
		},
		"a new software version": {
			lines{vlan10}, native(`"vlan":{"vlan-list":[{"id":10}]}`),
			native(`"version":"17.12","vlan":{"vlan-list":[{"id":10,"name":"x"}]},"ip":{"http":{"server":true}}`),
			lines{"added vlan/vlan-list[id=10]/name >x upgrade", "critical ip"},
		},
		"a twin appears":            {nil, port("," + accessVLAN(5)), bothForms(5), nil},
		"a setting moves to a twin": {nil, port("," + accessVLAN(5)), port(`,"switchport-config":{` + accessVLAN(5) + `}`), nil},
		"an edit in both twins": {
			nil, bothForms(5), bothForms(6), lines{"changed interface/GigabitEthernet[name=1]/switchport-config/switchport/access/vlan/vlan 5>6"},
		},
		"a declared edit in both twins": {lines{`iosxe_interface_switchport {"type":"GigabitEthernet","name":"1","access_vlan":"6"}`}, bothForms(5), bothForms(6), nil},
		"an entry in only the old twin": {
			lines{`iosxe_tacacs {"name":"a"}`}, native(`"tacacs":{"server":[{"name":"a"}]}`),
			native(`"tacacs":{"server":[{"name":"a"}]},"tacacs-server":{"host":[{"name":"a"},{"name":"192.0.2.66"}]}`),
			lines{"critical tacacs-server/host[name=192.0.2.66]"},
		},
		"a resync divides terminal lines":         {nil, vty(`{"first":0,"last":15`), vty(`{"first":0,"last":4`, `{"first":5,"last":15`), nil},
		"a resync drops what goes without saying": {nil, port(`,"mtu":1500,` + accessVLAN(1)), port(``), nil},
		"what the device writes as it runs": {
			lines{`iosxe_access_list_extended {"name":"A"}`, `iosxe_interface_ethernet {"type":"GigabitEthernet","name":"1"}`},
			native(`"ntp":{"clock-period":1},"ip":{"http":{"secure-trustpoint":"TP-self-signed-1"},"access-list":{"extended":[{"name":"A"}]}},
				"interface":{"GigabitEthernet":[{"name":"1","switchport-config":{"switchport":{"nonegotiate":[null]}}}]}`),
			native(`"ntp":{"clock-period":2},"ip":{"http":{"secure-trustpoint":"TP-self-signed-2"},"access-list":{"extended":[{"name":"A"},{"name":"sl_def_acl"}]}},
				"interface":{"GigabitEthernet":[{"name":"1","switchport-config":{"switchport":{"nonegotiate":[null],"port-security-config":{"port-security":{"mac-address-config":{"mac-address":{
					"hw-address-access":[{"hw-address":"0000.5e00.5301","sticky":"sticky"}]}}}}}}}]}`),
			nil,
		},
		"a line card brings a port": {
			lines{`iosxe_interface_ethernet {"type":"GigabitEthernet","name":"1"}`}, port(``), port(`},{"name":"2","shutdown":[null]`),
			lines{"added interface/GigabitEthernet[name=2]"},
		},
		"another order that has meaning": {
			nil, native(`"ip":{"name-server":{"no-vrf-ordered":["192.0.2.1","192.0.2.2"]}}`), native(`"ip":{"name-server":{"no-vrf-ordered":["192.0.2.2","192.0.2.1"]}}`),
			lines{"changed ip/name-server/no-vrf-ordered 192.0.2.1, 192.0.2.2>192.0.2.2, 192.0.2.1"},
		},
	})
}

func TestBaselineOfAFabric(t *testing.T) {
	type lines = []string
	const tenant, epg = `aci_tenant {"id":"uni/tn-a","name":"a"}`, `aci_rest_managed {"dn":"uni/tn-a/ap-p/epg-e","class_name":"fvAEPg"}`
	checkBaselineCases(t, platformNamed(t, "aci"), map[string]baselineCase{
		"a tenant": {lines{tenant}, answer("fvTenant tn-a name=a"), answer("fvTenant tn-a name=a", "fvTenant tn-b"), lines{"info /fvTenant[dn=uni/tn-b]"}},
		"a class that is declared elsewhere": {
			lines{epg}, answer("fvAEPg tn-a/ap-p/epg-e", "fvAp tn-a/ap-q"), answer("fvAEPg tn-a/ap-p/epg-e", "fvAEPg tn-a/ap-q/epg-f"),
			lines{"info /fvAEPg[dn=uni/tn-a/ap-q/epg-f]"},
		},
		"an undeclared property": {
			lines{epg}, answer("fvAEPg tn-a/ap-p/epg-e shutdown=no"), answer("fvAEPg tn-a/ap-p/epg-e shutdown=yes"),
			lines{"warning /fvAEPg[dn=uni/tn-a/ap-p/epg-e]/shutdown no>yes"},
		},
		"contract enforcement": {
			nil, answer("fvCtx tn-common/ctx-default pcEnfPref=enforced"), answer("fvCtx tn-common/ctx-default pcEnfPref=unenforced"),
			lines{"critical /fvCtx[dn=uni/tn-common/ctx-default]/pcEnfPref enforced>unenforced"},
		},
		"a user, and not one who only logged in": {
			nil, answer("aaaUser userext/user-admin"), answer("aaaUser userext/user-admin", "aaaUser userext/user-x", "aaaRemoteUser userext/remoteuser-y"),
			lines{"critical /aaaUser[dn=uni/userext/user-x]"},
		},
		"a user under NDO's annotation": {
			nil, answer("aaaUser userext/user-admin"), answer("aaaUser userext/user-admin", "aaaUser userext/user-x annotation=orchestrator:msc"),
			lines{"critical /aaaUser[dn=uni/userext/user-x]"},
		},
		"what NDO deploys": {
			lines{tenant}, answer("fvTenant tn-a name=a"), answer("fvTenant tn-a name=a", "fvBD tn-a/BD-b annotation=orchestrator:msc"),
			lines{"added /fvBD[dn=uni/tn-a/BD-b]"},
		},
	})
}

func TestBaselineOfAnOrchestrator(t *testing.T) {
	schema := func(version int, members string) string {
		return fmt.Sprintf(`{"api/v1/schemas/s":{"id":"s","_updateVersion":%d,"templates":[{"name":"t",%s}]}}`, version, members)
	}
	const vrf = "/schemas[id=s]/templates[name=t]/vrfs[name=v]"
	checkBaselineCases(t, platformNamed(t, "ndo"), map[string]baselineCase{
		"NDO's own counter": {nil, schema(1, `"vrfs":[{"name":"v"}]`), schema(2, `"vrfs":[{"name":"v"}]`), nil},
		"an object":         {nil, schema(1, `"vrfs":[]`), schema(2, `"vrfs":[{"name":"v"}]`), []string{"added " + vrf}},
		"contract enforcement": {
			nil, schema(1, `"vrfs":[{"name":"v","preferredGroup":false}]`), schema(2, `"vrfs":[{"name":"v","preferredGroup":true}]`),
			[]string{"critical " + vrf + "/preferredGroup false>true"},
		},
		"a member that no resource manages": {
			nil, schema(1, `"vrfs":[{"name":"v"}]`), schema(2, `"vrfs":[{"name":"v","pcEnfPref":"unenforced"}]`),
			[]string{"critical " + vrf + "/pcEnfPref >unenforced"},
		},
		"a list with two views": {
			nil, schema(1, `"bds":[{"name":"b"}]`), schema(2, `"bds":[{"name":"b","dhcpLabels":[{"name":"d"}]}]`),
			[]string{"added /schemas[id=s]/templates[name=t]/bds[name=b]/dhcpLabels[name=d]"},
		},
	})
}

func TestEveryChangeOnTheCampusIsReported(t *testing.T) {
	p := platformNamed(t, "iosxe")
	for live, want := range map[string]string{
		"sw1 add-user":             "critical username[name=guest]",
		"sw1 http-server":          "critical ip/http",
		"sw1 change-enable-secret": "critical enable",
		"sw1 remove-enable-secret": "critical enable",
		"sw1 remove-tacacs-key":    "critical tacacs/server[name=ise1]",
		"sw1 user-nopassword":      "critical username[name=breakglass]",
		"sw1 aaa-none":             "critical aaa/authentication/login[name=default]",
		"sw1 add-snmp-rw":          "critical snmp-server/",
		"sw1 shut-port":            "warning interface/GigabitEthernet[name=1/0/1]/shutdown",
		"sw1 shut-port-declared":   "warning interface/GigabitEthernet[name=1/0/2]/shutdown",
		"sw1 access-vlan":          "warning interface/GigabitEthernet[name=1/0/1]",
		"sw1 spare-port-trunk":     "added interface/GigabitEthernet[name=1/0/5]",
		"rt1 add-acl":              "info ip/access-list/extended[name=TEMP]",
		"rt1 remove-bgp-password":  "critical router/bgp[id=65000]/neighbor[id=192.0.2.201]",
		"rt1 add-bgp-neighbor":     "warning router/bgp[id=65000]/neighbor[id=192.0.2.66]",
		"rt1 add-acl-line":         "warning ip/access-list/extended[name=EDGE-IN]/access-list-seq-rule[sequence=5]",
		"rt1 narrow-acl-line":      "warning ip/access-list/extended[name=EDGE-IN]/access-list-seq-rule[sequence=90]",
		"rt1 acl-second-port":      "warning ip/access-list/extended[name=EDGE-IN]/access-list-seq-rule[sequence=20]",
		"rt1 prefix-le-32":         "warning ip/prefix-lists/",
		"rt1 unbind-acl":           "critical interface/GigabitEthernet[name=1]",
	} {
		t.Run(live, func(t *testing.T) {
			name, edit, _ := strings.Cut(live, " ")
			run := corpus.Campus(name, "drift-"+edit+".json")
			target, parts := run.TargetIntents(t, p)
			got := assess.AssessSince(target, parts, corpus.Campus(name, name+".json").Tree(t, p), run.Tree(t, p))
			lines := summary(got.Findings, got.Changes)
			if len(lines) == 0 || slices.ContainsFunc(lines, func(line string) bool { return !strings.HasPrefix(line, want) }) {
				t.Errorf("got %q, want only %s…", lines, want)
			}
		})
	}
}

func TestAFindingShowsAnEntrysContent(t *testing.T) {
	p := platformNamed(t, "iosxe")
	for live, want := range map[string]string{
		"rt1 add-acl-line": "ace-rule/action=permit", "rt1 unbind-acl": "acl-name=EDGE-IN", "sw1 add-user": "secret/secret=(secret)",
	} {
		name, edit, _ := strings.Cut(live, " ")
		run := corpus.Campus(name, "drift-"+edit+".json")
		target, parts := run.TargetIntents(t, p)
		got := assess.AssessSince(target, parts, corpus.Campus(name, name+".json").Tree(t, p), run.Tree(t, p)).Findings
		if len(got) != 1 || !slices.ContainsFunc(got[0].GetContent(), func(line string) bool { return strings.HasSuffix(line, want) }) {
			t.Errorf("%s: got %v, want content with %s", live, got, want)
		}
	}
}

func TestADeletedTenantStandsForWhatWentWithIt(t *testing.T) {
	p := platformNamed(t, "aci")
	var domains []string
	for i := range 30 {
		domains = append(domains, fmt.Sprintf(`aci_rest_managed {"dn":"uni/tn-a/BD-%d","class_name":"fvBD"}`, i))
	}
	for name, state := range map[string][]string{"declared": append(domains, `aci_tenant {"id":"uni/tn-a","name":"a"}`), "undeclared": domains} {
		findings, _ := assess.Assess(assess.Target{Platform: p}, stateOf(p, state...), decodeWith(t, p, answer()))
		if len(findings) != 1 || findings[0].GetPath() != "/fvTenant[dn=uni/tn-a]" || findings[0].GetIncludes() != 30 {
			t.Errorf("%s: got %v", name, findings)
		}
	}
}

func TestAnApplyGivesNoFindingInEitherOrder(t *testing.T) {
	p := platformNamed(t, "iosxe")
	const admin, guest = `iosxe_username {"name":"admin"}`, `iosxe_username {"name":"guest"}`
	one, two := native(`"username":[{"name":"admin"}]`), native(`"username":[{"name":"admin"},{"name":"guest","privilege":1}]`)
	for name, c := range map[string]struct {
		oldState, newState []string
		oldTree, newTree   string
	}{
		"create":  {[]string{admin}, []string{admin, guest}, one, two},
		"destroy": {[]string{admin, guest}, []string{admin}, two, one},
		"import":  {[]string{admin}, []string{admin, guest}, two, two},
		"a provider upgrade that moves a setting to its twin": {
			[]string{`iosxe_route_map {"name":"M","entries":[{"seq":10,"set_weight_legacy":5}]}`},
			[]string{`iosxe_route_map {"name":"M","entries":[{"seq":10,"set_weight":5,"set_weight_legacy":null}]}`},
			native(`"route-map":[{"name":"M","route-map-without-order-seq":[{"seq_no":10,"set":{"weight":5}}]}]`),
			native(`"route-map":[{"name":"M","route-map-without-order-seq":[{"seq_no":10,"set":{"bgp-route-map-set":{"weight":5}}}]}]`),
		},
		"update with a side effect": {
			[]string{`iosxe_aaa {"new_model":false}`}, []string{`iosxe_aaa {"new_model":true}`},
			native(``), native(`"aaa":{"new-model":[null],"session-id":"common"}`),
		},
	} {
		for _, deviceFirst := range []bool{true, false} {
			t.Run(fmt.Sprintf("%s, device first %t", name, deviceFirst), func(t *testing.T) {
				target, oldTree, newTree := assess.Target{Platform: p}, decodeWith(t, p, c.oldTree), decodeWith(t, p, c.newTree)
				old, current := assess.Expect(target, stateOf(p, c.oldState...), oldTree), assess.Expect(target, stateOf(p, c.newState...), newTree)
				touched := compare.TouchedBy(old.Claims, current.Claims)
				byApply := func(f model.Finding) (compare.Reason, bool) { return compare.ByApply, touched.Covers(f.Path) }

				baseline := old.CompareBaseline(compare.Baseline{}, oldTree, nil).Next
				if deviceFirst {
					baseline = old.CompareBaseline(baseline, newTree, nil).Next
				} else {
					baseline = current.CompareBaseline(baseline, oldTree, byApply).Next
				}
				outcome := current.CompareBaseline(baseline, newTree, byApply)
				if len(outcome.Findings) > 0 || !outcome.Next.Tree.Same(newTree) {
					t.Errorf("findings %v, held %v", outcome.Findings, outcome.Next.Held)
				}
				if elsewhere, _ := p.Schema().ParsePath("/native/enable"); touched.Covers(elsewhere) {
					t.Error("the apply excuses what it did not touch")
				}
			})
		}
	}
}

func TestAcceptingCoversThatContentOnly(t *testing.T) {
	p := platformNamed(t, "iosxe")
	strict := assess.Target{Platform: p, Strict: func(*pb.Finding) bool { return true }}
	e := assess.Expect(strict, stateOf(p, `iosxe_system {"hostname":"r1"}`), model.Node{})
	open := func(outcome compare.Outcome) (paths []string) {
		for _, f := range outcome.Findings {
			paths = append(paths, f.Path.String())
		}
		return paths
	}
	live := decodeWith(t, p, native(`"hostname":"r1","ip":{"domain":{"name":"x"}},"username":[{"name":"a"}]`))
	first := e.CompareBaseline(compare.Baseline{}, live, nil)
	wantSummary(t, open(first), "/native/ip", "/native/username[name=a]")

	accepted, undo := e.Accept(first.Next, live, func(f model.Finding) bool { return f.Path.String() == "/native/ip" })
	wantSummary(t, open(accepted), "/native/username[name=a]")
	wantSummary(t, open(e.CompareBaseline(assess.Restore(p, accepted.Next, undo), live, nil)), open(first)...)

	later := decodeWith(t, p, native(`"hostname":"r1","ip":{"domain":{"name":"y"},"http":{"server":true}}`))
	wantSummary(t, open(e.CompareBaseline(accepted.Next, later, nil)), "/native/ip/domain/name", "/native/ip/http")
}

func TestAnUpgradeEndsNoOpenFinding(t *testing.T) {
	p := platformNamed(t, "iosxe")
	e := assess.Expect(assess.Target{Platform: p}, stateOf(p, `iosxe_vlan {"vlan_id":10}`), model.Node{})
	var outcome compare.Outcome
	for _, members := range []string{
		`"vlan":{"vlan-list":[{"id":10}]}`, `"vlan":{"vlan-list":[{"id":10},{"id":66}]}`, `"version":"17.12","vlan":{"vlan-list":[{"id":10},{"id":66}]}`,
	} {
		outcome = e.CompareBaseline(outcome.Next, decodeWith(t, p, native(members)), nil)
	}
	if len(outcome.Findings) != 1 || len(outcome.Changes) > 0 {
		t.Errorf("findings %v, changes %v", outcome.Findings, outcome.Changes)
	}
}

func TestASnapshotMaskedUnderAnotherKey(t *testing.T) {
	p := platformNamed(t, "iosxe")
	const known = `"enable":{"secret":{"secret":"CANARY-e"}},"snmp-server":{"community-config":[{"name":"CANARY-a","permission":"ro"}`
	elsewhere := iosxe.New(model.NewMaskKey())
	snapshot, err := elsewhere.Encode(decodeWith(t, elsewhere, native(known+`]}`)))
	if err != nil {
		t.Fatal(err)
	}
	for more, findings := range map[string]int{``: 0, `,{"name":"CANARY-b","permission":"rw"}`: 1} {
		got := assess.AssessSince(assess.Target{Platform: p}, nil, decodeWith(t, p, string(snapshot)), decodeWith(t, p, native(known+more+`]}`)))
		if len(got.Findings) != findings || findings > 0 && !slices.Contains(got.Findings[0].GetContent(), "permission=rw") {
			t.Errorf("with %q: got %v", more, got.Findings)
		}
		if gaps := got.Status.GetCoverage().GetGaps(); len(gaps) != 1 || gaps[0].GetReason() != "masked" {
			t.Errorf("the secrets are not listed as uncompared: %v", gaps)
		}
	}
}

func TestAStoredBaselineOfAnotherFormatIsRefused(t *testing.T) {
	for text, want := range map[string]string{"{\"version\":2}\n": "format 2", `{"version":1`: "damaged", "{\"version\":1}\n{": "cannot be read"} {
		if _, err := assess.DecodeBaseline(platformNamed(t, "iosxe"), []byte(text), model.Node{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestAnUnmanagedSettingNamesItsAttribute(t *testing.T) {
	port := func(members string) string {
		return native(`"interface":{"GigabitEthernet":[{"name":"1"` + members + `}]}`)
	}
	const ethernet, domain = `iosxe_interface_ethernet {"type":"GigabitEthernet","name":"1"}`, `aci_bridge_domain {"id":"uni/tn-a/BD-b","name":"b"}`
	for want, c := range map[string]struct{ platform, resource, before, now string }{
		"description":    {"iosxe", ethernet, port(`,"description":"a"`), port(`,"description":"b"`)},
		"vrf_forwarding": {"iosxe", ethernet, port(``), port(`,"vrf":{"forwarding":"a"}`)},
		"arp_flooding":   {"aci", domain, answer("fvBD tn-a/BD-b name=b arpFlood=no"), answer("fvBD tn-a/BD-b name=b arpFlood=yes")},
	} {
		p := platformNamed(t, c.platform)
		got := assess.AssessSince(assess.Target{Platform: p}, stateOf(p, c.resource), decodeWith(t, p, c.before), decodeWith(t, p, c.now)).Findings
		if len(got) != 1 || got[0].GetAttribute() != want {
			t.Errorf("got %v, want the attribute %s", got, want)
		}
	}
}
