package assess_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/proto"

	"github.com/netdrift/netdrift/intent"
	"github.com/netdrift/netdrift/internal/assess"
	"github.com/netdrift/netdrift/internal/platform/aci"
	"github.com/netdrift/netdrift/internal/platform/iosxe"
	"github.com/netdrift/netdrift/model"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

var (
	router = assess.Target{Name: "r1", Platform: iosxe.New(model.MaskKey{}), Labels: map[string]string{"site": "lab"}}
	fabric = assess.Target{Name: "dc1", Platform: aci.New(model.MaskKey{}), Labels: map[string]string{"site": "lab"}}
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func loopback(number int, attributes string) model.Resource {
	return model.Resource{
		Address: fmt.Sprintf(`iosxe_interface_loopback.all["%d"]`, number), Type: "iosxe_interface_loopback", Provider: "iosxe",
		Attributes: fmt.Appendf(nil, `{"name": %d, %s}`, number, attributes),
	}
}

func rules(lines ...string) *intent.Document {
	return must(intent.Parse(strings.NewReader("version: 1\nrules:\n- "+strings.Join(lines, "\n- ")), intent.Options{}))
}

// verdictOf takes a document through its stored form, as the daemon does, and holds it against the members of native.
func verdictOf(t *testing.T, document *intent.Document, native string) []*pb.Finding {
	t.Helper()
	parts, _, err := assess.SplitByTarget(document, assess.Route{Intent: "core", Default: "r1"}, []assess.Target{router})
	stored := &assess.TargetIntent{}
	if err != nil || json.Unmarshal(must(json.Marshal(parts["r1"])), stored) != nil {
		t.Fatal(err)
	}
	tree := must(router.Platform.Decode([]byte(`{"Cisco-IOS-XE-native:native": {"version": "17.15", ` + native + `}}`)))
	findings, _ := assess.Assess(router, []*assess.TargetIntent{stored}, tree)
	return findings
}

func briefs(findings []*pb.Finding) (lines []string) {
	for _, f := range findings {
		lines = append(lines, f.Kind+" "+strings.TrimPrefix(f.Path, "/native/interface/"))
	}
	return lines
}

func TestAResourceFindsItsTarget(t *testing.T) {
	route := assess.Route{Default: "default", Rename: map[string]string{"old": "renamed", "aci.old": "its provider's", "mso": "unaliased"}}
	for want, resource := range map[string]model.Resource{
		"device":         {Device: "device", InstanceKey: "key", Alias: "alias"},
		"key":            {InstanceKey: "key", Alias: "alias"},
		"alias":          {Provider: "mso", Alias: "alias"},
		"renamed":        {Provider: "iosxe", Alias: "old"},
		"its provider's": {Provider: "aci", Alias: "old"},
		"unaliased":      {Provider: "mso"},
		"default":        {Provider: "iosxe"},
	} {
		equal(t, route.TargetOf(resource), want)
	}
}

func TestDivideDropsNothingInSilenceAndKeepsNoSecret(t *testing.T) {
	user := func(device string) model.Resource {
		return model.Resource{Type: "iosxe_username", Provider: "iosxe", Device: device, Attributes: []byte(`{"name": "ops", "secret": "CANARY"}`)}
	}
	parts, report, err := assess.SplitByTarget(&intent.Document{
		Resources: []model.Resource{user("r1"), user("r9"), user("dc1"), user("")}, Before: []model.Resource{user("r1")},
		Ignored: intent.Ignored{Providers: map[string]int{"aws": 1}, DataSources: 2},
	}, assess.Route{}, []assess.Target{router, fabric})
	if err != nil {
		t.Fatal(err)
	}
	var details []string
	for _, gap := range report.Unassigned {
		details = append(details, gap.Detail)
	}
	equal(t, details, []string{`there is no target "r9"`, `target "dc1" is of platform aci`, "it names no device, and its intent has no target"})
	equal(t, []uint32{report.Resources, report.Ignored}, []uint32{1, 3})
	if stored := string(must(json.Marshal(parts))); strings.Contains(stored, "CANARY") || strings.Count(stored, `"ops"`) != 2 {
		t.Errorf("the parts are %s", stored)
	}
}

func TestARuleIsForThePlatformsThatKnowItsPath(t *testing.T) {
	const rule = "{name: name, labels: {site: lab}, path: /native/%s, mode: merge, value: r1}"
	fleet := []assess.Target{fabric, router}
	if parts, _, err := assess.SplitByTarget(rules(fmt.Sprintf(rule, "hostname")), assess.Route{}, fleet); err != nil || len(parts) != 1 || parts["r1"] == nil {
		t.Errorf("got %v and %v", parts, err)
	}
	if _, _, err := assess.SplitByTarget(rules(fmt.Sprintf(rule, "hostnam")), assess.Route{}, fleet); err == nil || !strings.Contains(err.Error(), `did you mean "hostname"`) {
		t.Errorf("a typo should be explained by the platform that came nearest: %v", err)
	}
}

func TestTheModesOfARule(t *testing.T) {
	const live = `"interface": {"Loopback": [{"name": 1, "description": "one", "shutdown": [null]}, {"name": 2}]}`
	for rule, want := range map[string][]string{
		`Loopback[name=1]", mode: merge, value: {description: one}`: nil,
		`Loopback[name=1]", mode: exact, value: {description: one}`: {"stale Loopback[name=1]/shutdown"},
		`Loopback[name=3]", mode: merge, value: {}`:                 {"missing Loopback[name=3]"},
		`Loopback[name=2]", mode: absent`:                           {"stale Loopback[name=2]"},
		`Loopback", mode: absent`:                                   {"stale Loopback[name=1]", "stale Loopback[name=2]"},
	} {
		t.Run(rule, func(t *testing.T) {
			equal(t, briefs(verdictOf(t, rules(`{name: rule, path: "/native/interface/`+rule+`}`), live)), want)
		})
	}
}

func TestAPlanWithdrawsWhatItDropsAndNobodyElseDeclares(t *testing.T) {
	heir := loopback(3, `"description": "x"`)
	heir.Address = "iosxe_interface_loopback.heir"
	findings := verdictOf(t, &intent.Document{
		Kind:      intent.KindPlan,
		Before:    []model.Resource{loopback(1, `"description": "x"`), loopback(2, `"description": "x"`), loopback(3, `"description": "x"`)},
		Resources: []model.Resource{loopback(1, `"description": null`), heir},
	}, `"interface": {"Loopback": [{"name": 1, "description": "x"}, {"name": 2}, {"name": 3, "description": "x"}]}`)
	equal(t, briefs(findings), []string{"stale Loopback[name=1]/description", "stale Loopback[name=2]"})
}

func TestAFindingFitsAnEventWhateverTheDeviceSends(t *testing.T) {
	describe := func(description string) *pb.Finding {
		document := &intent.Document{Kind: intent.KindState, Resources: []model.Resource{loopback(1, `"description": "x"`)}}
		return verdictOf(t, document, `"interface": {"Loopback": [{"name": 1, "description": "`+description+`"}]}`)[0]
	}
	long := strings.Repeat("é\xff", 1<<18)
	a, b := describe(long+"a"), describe(long+"b")
	if size := len(must(proto.Marshal(a))); size > 16<<10 || !a.Truncated {
		t.Errorf("it takes %d bytes, and truncated is %t", size, a.Truncated)
	}
	if a.Id != b.Id || a.Actual == b.Actual {
		t.Error("a change past the cut should update the same finding")
	}
	equal(t, a.Fix.Terraform, `terraform apply -target='iosxe_interface_loopback.all["1"]'`)
}

// Subscribers and stored records hold ids, so no release may change them.
func TestIDsStayTheSame(t *testing.T) {
	findings := verdictOf(t, rules("{name: name, path: /native/hostname, mode: merge, value: r1}"), `"hostname": "r2"`)
	equal(t, findings[0].Id, "f01203db17966eb7")
}
