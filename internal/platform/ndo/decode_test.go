package ndo_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/netdrift/netdrift/intent"
	"github.com/netdrift/netdrift/internal/assess"
	"github.com/netdrift/netdrift/model"
)

func TestDecodeRefuses(t *testing.T) {
	for live, want := range map[string]string{
		``: "ends too early",
		`{"api/v1/users/u": {"password": "CANARY-`: "ends too early",
		`{}`:                                       "not a live file of NDO",
		`[]`:                                       "not a live file of NDO",
		`{"totalCount": "0", "imdata": []}`:        "not a live file of NDO",
		`{"api/v1/schemas/s": {}}`:                 "is empty",
		`{"api/v1/schemas/s": null}`:               "is empty",
		`{"api/v1/x": 1, "api/v1/x": 2}`:           "is there twice",
		`{"api/v1/schemas/s": {"sites": 1}}`:       `"api/v1/schemas/s": sites is not a list`,
		`{"api/v1/schemas/s": {"templates": [1]}}`: "templates is not an object",
		`{"api/v1/schemas/s": {"code": 500, "message": "CANARY-"}}`:        "an error answer",
		`{"api/v1/schemas/s": {"code": 401, "message": "User not found"}}`: "an error answer",
		`{"displayName": "s", "templates": []}`:                            "does not give its id",
		`{"api/v1/x": [` + strings.Repeat("0,", 200_000) + `0]}`:           "more than one value for each",
		`{"api/v1/x": "` + strings.Repeat("x", 8<<20+1) + `"}`:             "longer than 8 MiB",
		strings.Repeat(`{"api/":`, 200):                                    "nested more than",
	} {
		if _, err := p.Decode([]byte(live)); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "CANARY-") {
			t.Errorf("%.60s: got %v, want %q", live, err, want)
		}
	}
}

func TestEachAnswerForADeletedDocument(t *testing.T) {
	tree := decode(t, `{"api/v1/templates/a": {"code": 404}, "api/v1/templates/b": {"code": 400, "message": "Template ID b invalid"},
		"api/v1/templates/c": {"error": "mongo: no documents in result"}, "api/v1/templates/d": {"code": 141, "message": "d not found"}}`)
	if tree.HasChildren() {
		t.Errorf("got %v", tree.Sorted())
	}
}

func TestSnapshotsKeepUnknownMembersAndNoSecret(t *testing.T) {
	snapshot, err := p.Encode(decode(t, `{"api/v1/sites": {"sites": [{"password": "CANARY-1"}]}, "api/v1/templates/f": {
		"fabricPolicyTemplate": {"template": {"mcpGlobalPolicy": {"key": "CANARY-2"}}}, "newMember": 12345678901234567890,
		"l3outTemplate": {"bgpPeers": [{"password": {"value": "CANARY-3"}}], "ospf": {"authKey": "CANARY-4"}}}}`))
	if text := string(snapshot); err != nil || strings.Contains(text, "CANARY-") || !strings.Contains(text, `"newMember": 12345678901234567890`) {
		t.Errorf("got %s, %v", snapshot, err)
	}
}

func TestSubtreeRefuses(t *testing.T) {
	const template = "/schemas[id=s1]/templates[name=T]"
	for _, test := range [][3]string{
		{template + "/bd[name=web]", "", `did you mean "bds"?`},
		{template, `{"bds": [{"name": "web", "arpFlod": true}]}`, `did you mean "arpFlood"?`},
		{template, `{"bds": [{"arpFlood": true}]}`, "an entry of bds lacks its name"},
		{template, `{"bds": {"name": "web"}}`, "bds is not a list"},
		{template + "/bds[id=web]", "", "bds[name=…]"},
		{template + "/bds", `[]`, "name one entry"},
		{"/schemas[id=../execute]", "", "one document and its id"},
		{"/schemas", "", "one document and its id"},
		{"/", "", "one document and its id"},
		{"/@documents", "", "unknown name"},
	} {
		if _, _, err := p.Subtree(test[0], []byte(test[1])); err == nil || !strings.Contains(err.Error(), test[2]) {
			t.Errorf("%s %s: got %v, want %q", test[0], test[1], err, test[2])
		}
	}
}

func TestRulesOfAnIntentFile(t *testing.T) {
	const web = "/schemas[id=s1]/templates[name=T]/bds[name=web]"
	document := &intent.Document{Rules: []intent.Rule{
		{Rule: model.Rule{Name: "web", Mode: model.Exact, Path: web, Value: []byte(`{"arpFlood": true, "l3MCast": false,
			"vrfRef": {"schemaId": "s1", "templateName": "T", "vrfName": "v"}, "dhcpLabels": [{"ref": "u"}], "subnets": [{"ip": "10.0.0.1/24"}]}`)}},
		{Rule: model.Rule{Name: "no-lab", Mode: model.Absent, Path: "/schemas[id=s1]/templates[name=T]/bds[name=lab]"}},
		{Rule: model.Rule{Name: "tenant", Mode: model.Merge, Path: "/schemas[id=s1]/templates[name=T]/tenantId", Value: []byte(`"t2"`)}},
	}}
	parts, _, err := assess.SplitByTarget(document, assess.Route{}, []assess.Target{{Name: "ndo", Platform: p}})
	if err != nil {
		t.Fatal(err)
	}
	got := summary(judge(*parts["ndo"], false, decode(t, schemaWith("4.2.1", `, "bds": [{"name": "lab"}, {"name": "web", "uuid": "x",
		"displayName": "web", "arpFlood": false, "vrfRef": "/schemas/s1/templates/T/vrfs/v", "dhcpLabels": [{"ref": "u", "name": "relay"}],
		"subnets": [{"ip": "10.0.0.1/24", "scope": "private"}, {"ip": "10.0.1.1/24"}]}]`, ""))))
	if diff := cmp.Diff([]string{"stale bds", "changed arpFlood true>false", "stale subnets", "changed tenantId t2>t1"}, got); diff != "" {
		t.Error(diff)
	}
}

// Whatever decodes must survive a snapshot, a comparison, and the making of its fixes.
func FuzzDecode(f *testing.F) {
	f.Add(schemaWith("3.7.2", webBD, `, "bds": [{`+webRef+`, "l3Outs": ["dci", "dci"], "subnets": [{"ip": "::1/64"}]}]`))
	f.Add(schemaWith("4.2.1", `, "bds": [{"name": "web", "dhcpLabels": [{"ref": {"bdName": "x"}}]}], "contracts": [{"name": "c",
		"serviceChaining": {"serviceNodes": [{"name": "b", "index": 1}, {"name": "a"}]}}]`, "", relays, `[{"name": "relay", "uuid": "u"}]`))
	part := assess.TargetIntent{Resources: resources(relayedBD, `schema {"id": "s1", "name": "x"}`, `schema_site_bd_l3out {IN, "bd_name": "web", "l3out_name": "wan"}`,
		`schema_template_contract_service_chaining {IN, "contract_name": "c", "service_nodes": [{"name": "a"}, {"name": "b"}, {"name": "c"}]}`)}
	f.Fuzz(func(t *testing.T, live string) {
		tree, err := p.Decode([]byte(strings.ToValidUTF8(live, "?")))
		if err != nil {
			return
		}
		judge(part, true, tree)
		snapshot, err := p.Encode(tree)
		if err != nil {
			t.Fatal(err)
		}
		if tree.HasChildren() && decode(t, string(snapshot)).Digest() != tree.Digest() {
			t.Errorf("the snapshot reads as another tree: %s", snapshot)
		}
	})
}
