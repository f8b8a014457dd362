package assess_test

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/encoding/protojson"

	"github.com/netdrift/netdrift/compare"
	"github.com/netdrift/netdrift/intent"
	"github.com/netdrift/netdrift/internal/assess"
	"github.com/netdrift/netdrift/internal/platform"
	"github.com/netdrift/netdrift/internal/platform/iosxe"
	"github.com/netdrift/netdrift/model"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// The hashes and the type 7 are of CANARY-admin and CANARY-radius. The others are of other secrets.
const (
	adminType5  = `"encryption":"5","secret":"$1$aB3x$IQW9v/Q9MPz/N6X1gQbP41"`
	adminType9  = `"encryption":"9","secret":"$9$OsOmQzwozC4ROs$BjfEzo0elKgIrXj4EQIUenPmwcCz4ROmTQCCXeHxM8Y"`
	otherType9  = `"encryption":"9","secret":"$9$4JUS7xtwvE1z5C$ybF.b2iIcvGLj1nKYjiJWqDg8.4VI2eKM5s137UlFUg"`
	radiusType7 = `"key":"08026D60282B3C5A000A080D3F38","encryption":"7"`
	otherType7  = `"encryption":"7","key":"022525752A34366C435A011C17"`
	type6       = `"key":"CANARYtype6one","encryption":"6"`
	otherType6  = `"key":"CANARYtype6two","encryption":"6"`
)

var (
	admin  = managed("username", `{"name":"admin","secret":"CANARY-admin","secret_encryption":"0"}`, "secret")
	radius = managed("radius", `{"name":"one","key":"CANARY-radius"}`, "key")

	leak = regexp.MustCompile(`.{0,30}(CANARY|\$[189]\$|08026D60|022525).{0,30}`)
)

// managed returns a resource with the attributes that Terraform marks, each as a path with dots.
func managed(kind, attributes string, sensitive ...string) model.Resource {
	resource := model.Resource{Address: "iosxe_" + kind + ".it", Type: "iosxe_" + kind, Provider: "iosxe", Attributes: []byte(attributes)}
	for _, path := range sensitive {
		resource.Sensitive = append(resource.Sensitive, strings.Split(path, "."))
	}
	return resource
}

func secrets(user, server string) string {
	return `"username":[{"name":"admin","secret":{` + user + `}}],"radius":{"server":[{"id":"one","key":{` + server + `}}]}`
}

func nativeTree(target assess.Target, members string) model.Node {
	return must(target.Platform.Decode([]byte(`{"Cisco-IOS-XE-native:native":{` + members + `}}`)))
}

// stored takes a document through the form in which the daemon keeps it, which must give nothing away.
func stored(t *testing.T, target assess.Target, document *intent.Document) []*assess.TargetIntent {
	t.Helper()
	parts, _, err := assess.SplitByTarget(document, assess.Route{Intent: "i", Default: target.Name}, []assess.Target{target})
	if err != nil {
		t.Fatal(err)
	}
	text := must(json.Marshal(parts[target.Name]))
	wantNoLeak(t, string(text))
	var part assess.TargetIntent
	if err := json.Unmarshal(text, &part); err != nil {
		t.Fatal(err)
	}
	return []*assess.TargetIntent{&part}
}

func state(resources ...model.Resource) *intent.Document {
	return &intent.Document{Kind: intent.KindState, Resources: resources}
}

func wantNoLeak(t *testing.T, text string) {
	t.Helper()
	if found := leak.FindString(text); found != "" {
		t.Errorf("a secret is given away: %s", found)
	}
}

// outline gives each finding as its kind and last name, and each gap as its attribute. No finding may have values or edits.
func outline(t *testing.T, a assess.Assessment) (lines []string) {
	t.Helper()
	wantNoLeak(t, protojson.Format(&pb.Report{Findings: a.Findings, Changes: a.Changes, Targets: []*pb.Target{a.Status}}))
	for _, f := range a.Findings {
		elements := must(model.SplitPath(f.GetPath()))
		lines = append(lines, f.GetKind()+" "+elements[len(elements)-1].Name)
		if f.GetExpected()+f.GetActual() != "" || len(f.GetFix().GetEdits()) > 0 || f.GetOrigin() == "" {
			t.Errorf("it has values, edits or no origin: %v", f)
		}
	}
	for _, gap := range a.Status.GetCoverage().GetGaps() {
		lines = append(lines, "gap "+gap.GetAttribute())
	}
	slices.Sort(lines)
	return lines
}

func TestSecretsAreComparedInEveryEncoding(t *testing.T) {
	both := state(admin, radius)
	writeOnly := state(managed("username", `{"name":"admin","secret":"CANARY-unsent","secret_wo_version":1}`), radius)
	hashed := state(managed("username", `{"name":"admin",`+strings.Replace(adminType9, "encryption", "secret_encryption", 1)+`}`), radius)
	generic := state(managed("yang", `{"path":"/native/username[name=admin]","attributes":{"secret/secret":"CANARY-admin"}}`))
	for name, c := range map[string]struct {
		intent *intent.Document
		live   string
		want   []string
	}{
		"in clear":                 {both, secrets(`"secret":"CANARY-admin"`, `"key":"CANARY-radius"`), nil},
		"types 5 and 7":            {both, secrets(adminType5, radiusType7), nil},
		"type 9":                   {both, secrets(adminType9, radiusType7), nil},
		"other secrets":            {both, secrets(otherType9, otherType7), []string{"changed key", "changed secret"}},
		"type 6":                   {both, secrets(adminType9, type6), []string{"gap key"}},
		"one is removed":           {both, secrets(adminType9, ``), []string{"missing key"}},
		"none is shown":            {both, secrets(``, ``), []string{"gap key", "gap secret"}},
		"none, beside a user":      {state(radius), secrets(``, ``), []string{"gap key"}},
		"the only one is removed":  {state(radius), `"radius":{"server":[{"id":"one"}]}`, []string{"missing key"}},
		"stars":                    {both, secrets(`"secret":"*****"`, `"key":"*****"`), []string{"gap key", "gap secret"}},
		"one word for all":         {both, secrets(`"secret":"WITHHELD"`, `"key":"WITHHELD"`), []string{"gap key", "gap secret"}},
		"write-only":               {writeOnly, secrets(otherType9, radiusType7), []string{"gap secret"}},
		"write-only and removed":   {writeOnly, secrets(``, radiusType7), []string{"gap secret", "missing secret"}},
		"a declared hash":          {hashed, secrets(adminType9, radiusType7), nil},
		"a declared hash, changed": {hashed, secrets(otherType9, radiusType7), []string{"changed secret"}},
		"a generic resource":       {generic, secrets(adminType9, ``), nil},
		"a generic one, changed":   {generic, secrets(otherType9, ``), []string{"changed secret"}},
		"a rule":                   {rules(`{name: r, path: "/native/username[name=admin]/secret/secret", value: CANARY-admin}`), secrets(adminType9, ``), nil},
		"a rule, changed": {
			rules(`{name: r, path: "/native/username[name=admin]/secret/secret", value: CANARY-admin}`), secrets(otherType9, ``), []string{"changed secret"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			tree := nativeTree(router, c.live)
			snapshot := must(router.Platform.Encode(tree))
			wantNoLeak(t, string(snapshot))
			for _, tree := range []model.Node{tree, must(router.Platform.Decode(snapshot))} {
				equal(t, outline(t, assess.AssessSince(router, stored(t, router, c.intent), model.Node{}, tree)), c.want)
			}
		})
	}
}

func TestASnapshotUnderAnotherKeyShowsOnlyPresence(t *testing.T) {
	elsewhere := assess.Target{Platform: iosxe.New(model.NewMaskKey())}
	tree := must(router.Platform.Decode(must(elsewhere.Platform.Encode(nativeTree(elsewhere, secrets(otherType9, ``))))))
	got := assess.AssessSince(router, stored(t, router, state(admin, radius)), model.Node{}, tree)
	equal(t, outline(t, got), []string{"gap secret", "missing key"})
}

func TestSecretsAgainstTheBaseline(t *testing.T) {
	none := state(managed("system", `{}`))
	for name, c := range map[string]struct {
		intent      *intent.Document
		before, now string
		want        []string
	}{
		"type 7 comes by itself": {none, secrets(adminType9, `"key":"CANARY-radius"`), secrets(adminType9, radiusType7), nil},
		"undeclared":             {none, secrets(adminType9, radiusType7), secrets(otherType9, otherType7), []string{"unmanaged key", "unmanaged secret"}},
		"a new salt":             {state(admin), secrets(adminType9, ``), secrets(adminType5, ``), nil},
		"declared, once":         {state(admin), secrets(adminType9, ``), secrets(otherType9, ``), []string{"changed secret"}},
		"type 6":                 {state(radius), secrets(adminType9, type6), secrets(adminType9, otherType6), []string{"gap key", "unmanaged key"}},
		"the account loses them": {none, secrets(adminType9, radiusType7), secrets(``, ``), nil},
		"the account gains them": {none, secrets(`"secret":"****"`, ``), secrets(adminType9, radiusType7), nil},
	} {
		t.Run(name, func(t *testing.T) {
			got := assess.AssessSince(router, stored(t, router, c.intent), nativeTree(router, c.before), nativeTree(router, c.now))
			equal(t, outline(t, got), c.want)
			equal(t, len(got.Changes), 0)
		})
	}
}

func TestAHashIsUndecidedUntilItIsChecked(t *testing.T) {
	target := router
	target.Hashes = map[platform.Hash]bool{}
	parts := stored(t, target, state(admin))
	for live, want := range map[string]int{adminType9: 0, otherType9: 1} {
		tree := nativeTree(target, secrets(live, ``))
		e := assess.Expect(target, parts, tree)
		found, before := compare.All(e.Claims, tree, compare.Options{}), e.SecretState(tree)
		if len(found) != 1 || !e.Undecided(found[0], tree) {
			t.Fatalf("before the check: %v", found)
		}
		hash := e.Hashes(tree)[0]
		target.Hashes[hash], _ = target.Platform.(platform.SecretReader).CheckHash(hash)
		found = compare.All(e.Claims, tree, compare.Options{})
		if len(found) != want || want > 0 && e.Undecided(found[0], tree) || e.SecretState(tree) == before {
			t.Errorf("after the check: %v", found)
		}
	}
}

func TestSensitiveValuesAreComparedAndNotShown(t *testing.T) {
	vlan := managed("vlan", `{"vlan_id":10,"name":"CANARY-users"}`, "name")
	acl := managed("access_list_standard",
		`{"id":"native/ip/access-list/standard=CANARY-acl","name":"CANARY-acl","entries":[{"sequence":10,"permit_host":"192.0.2.5"}]}`, "name", "entries")
	vlanLive := func(name string) string { return `"vlan":{"vlan-list":[{"id":10,"name":"` + name + `"}]}` }
	aclLive := func(sequence int, host string) string {
		return fmt.Sprintf(`"ip":{"access-list":{"standard":[{"name":"CANARY-acl","access-list-seq-rule":[
			{"sequence":"%d","permit":{"std-ace":{"host-address":%q}}}]}]}}`, sequence, host)
	}
	for name, c := range map[string]struct {
		resource model.Resource
		live     string
		want     []string
	}{
		"equal":          {vlan, vlanLive("CANARY-users"), nil},
		"changed":        {vlan, vlanLive("CANARY-guests"), []string{"changed name"}},
		"a list":         {acl, aclLive(10, "192.0.2.5"), nil},
		"in a list":      {acl, aclLive(10, "192.0.2.6"), []string{"changed host-address"}},
		"other entries":  {acl, aclLive(20, "192.0.2.5"), []string{"missing access-list-seq-rule", "stale access-list-seq-rule"}},
		"a key is gone":  {acl, `"hostname":"r1"`, []string{"missing standard"}},
		"a flag is gone": {managed("vlan", `{"vlan_id":10,"shutdown":true}`, "shutdown"), vlanLive("x"), []string{"missing shutdown"}},
	} {
		t.Run(name, func(t *testing.T) {
			got := assess.AssessSince(router, stored(t, router, state(c.resource)), model.Node{}, nativeTree(router, c.live))
			equal(t, outline(t, got), c.want)
			if text := fmt.Sprint(got.Findings); strings.Contains(text, "192.0.2.") {
				t.Errorf("an address is shown: %s", text)
			}
		})
	}

	t.Run("a fix would hold it", func(t *testing.T) {
		findings, _ := assess.Assess(router, stored(t, router, state(vlan)), nativeTree(router, `"hostname":"r1"`))
		equal(t, len(findings), 1)
		wantNoLeak(t, findings[0].String())
	})
	t.Run("the baseline masks it, and knows it again", func(t *testing.T) {
		tree := nativeTree(router, vlanLive("CANARY-users"))
		baseline := assess.Expect(router, stored(t, router, state(vlan)), tree).CompareBaseline(compare.Baseline{}, tree, nil).Next
		wantNoLeak(t, string(must(router.Platform.Encode(baseline.Tree))))
		released := assess.Expect(router, nil, tree).CompareBaseline(baseline, tree, nil)
		equal(t, len(released.Findings)+len(released.Changes), 0)
	})
	t.Run("another process lacks it", func(t *testing.T) {
		restarted := assess.Target{Name: "r1", Platform: iosxe.New(model.MaskKey{})}
		parts, tree := stored(t, router, state(vlan)), nativeTree(restarted, vlanLive("other"))
		equal(t, outline(t, assess.AssessSince(restarted, parts, model.Node{}, tree)), []string{"gap name"})
		name := assess.OwnerName{DocumentName: assess.DocumentName{Intent: "i"}, Address: vlan.Address}
		equal(t, assess.Expect(restarted, parts, tree).Masked(name), true)
	})
}

func TestAStatementIsDeclaredWhole(t *testing.T) {
	acl := `{"name":"A","entries":[{"sequence":10,"ace_rule_action":"permit","ace_rule_protocol":"tcp","destination_port_equal":"443"%s}]}`
	entry := func(more string) string {
		return `"ip":{"access-list":{"extended":[{"name":"A","access-list-seq-rule":[{"sequence":"10","ace-rule":{"action":"permit","protocol":"tcp","dst-eq":443` + more + `}}]}]}}`
	}
	routeMap := managed("route_map", `{"name":"M","entries":[{"seq":10,"set_local_preference":200}]}`)
	clause := func(more string) string {
		return `"route-map":[{"name":"M","route-map-without-order-seq":[{"seq_no":10,"set":{"bgp-route-map-set":{"local-preference":200}` + more + `}]}]`
	}
	login := managed("aaa_authentication", `{"logins":[{"name":"default","a1_group":"ISE"}]}`)
	commands := managed("aaa_authorization", `{"commands":[{"level":15,"list_name":"default","a1_local":true}]}`)
	route := managed("static_route", `{"prefix":"0.0.0.0","mask":"0.0.0.0","next_hops":[{"next_hop":"192.0.2.1"}]}`)
	hop := func(metric string) string {
		return `"ip":{"route":{"ip-route-interface-forwarding-list":[{"prefix":"0.0.0.0","mask":"0.0.0.0","fwd-list":[{"fwd":"192.0.2.1","metric":` + metric + `}]}]}}`
	}
	for name, c := range map[string]struct {
		resource   model.Resource
		live, want string
	}{
		"a second port":        {managed("access_list_extended", fmt.Sprintf(acl, "")), entry(`,"dst-eq-port2":22`), "dst-eq-port2"},
		"an unknown attribute": {managed("access_list_extended", fmt.Sprintf(acl, `,"later":1`)), entry(`,"dst-eq-port2":22`), ""},
		"a twin and a default": {routeMap, clause(`,"local-preference":200},"operation":"permit"`), ""},
		"deny":                 {routeMap, clause(`},"operation":"deny"`), "operation"},
		"a fallback method":    {login, `"aaa":{"authentication":{"login":[{"name":"default","a1":{"group":"ISE"},"a2":{"none":[null]}}]}}`, "a2"},
		"an older model's twin": {
			commands, `"aaa":{"authorization":{"commands":[{"level":15,"list-name":"default","a1":{"local":[null]},"local":[null]}]}}`, "",
		},
		"a route's distance":   {route, hop("250"), "metric"},
		"its default distance": {route, hop("1"), ""},
	} {
		t.Run(name, func(t *testing.T) {
			findings, _ := assess.Assess(router, stored(t, router, state(c.resource)), nativeTree(router, c.live))
			var got, want []string
			for _, f := range findings {
				got = append(got, f.GetKind()+" "+f.GetOrigin()+" "+f.GetPath()[strings.LastIndex(f.GetPath(), "/")+1:])
			}
			if c.want != "" {
				want = []string{"stale statement " + c.want}
			}
			equal(t, got, want)
		})
	}
}

func TestAForEachKeyThatIsASecretIsMasked(t *testing.T) {
	at := func(address string, resource model.Resource) model.Resource {
		resource.Address = address
		return resource
	}
	document := state(
		at(`module.m["CANARY-ro"].iosxe_vlan.it`, managed("vlan", `{"vlan_id":10}`)),
		at(`module.m["CANARY-ro"].iosxe_snmp_server.it`, managed("snmp_server", `{"snmp_communities":[{"name":"CANARY-ro"}]}`)),
		at(`iosxe_vtp.it["CANARY-vtp"]`, managed("vtp", `{"password":"CANARY-vtp","domain":"lab"}`)),
		at(`iosxe_username.it["admin"]`, admin),
	)
	findings, _ := assess.Assess(router, stored(t, router, document), nativeTree(router, `"hostname":"r1"`))
	var addresses []string
	for _, f := range findings {
		wantNoLeak(t, f.String())
		addresses = append(addresses, regexp.MustCompile(`secret:\w+`).ReplaceAllString(f.GetResource(), "…"))
	}
	slices.Sort(addresses)
	equal(t, addresses, []string{`iosxe_username.it["admin"]`, `iosxe_vtp.it["…"]`, `module.m["…"].iosxe_snmp_server.it`, `module.m["…"].iosxe_vlan.it`})
}
