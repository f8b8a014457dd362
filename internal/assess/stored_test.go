package assess_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/netdrift/netdrift/compare"
	"github.com/netdrift/netdrift/intent"
	"github.com/netdrift/netdrift/internal/assess"
	"github.com/netdrift/netdrift/internal/registry"
	"github.com/netdrift/netdrift/internal/test/testenv"
	"github.com/netdrift/netdrift/model"
)

// sensitiveName is one of the demo's networks, in which Terraform marks the name of one resource.
type sensitiveName struct {
	files, resourceType, name string
	// from and to make a drift below that name.
	from, to string
}

func (c sensitiveName) file(suffix string) string {
	text := must(os.ReadFile(filepath.Join(testenv.Root(), "internal/cli/demo/files", c.files+suffix)))
	return strings.ReplaceAll(string(text), c.name, "CANARY_name")
}

func (c sensitiveName) state(marked bool) *intent.Document {
	document := must(intent.Parse(strings.NewReader(c.file(".tfstate")), intent.Options{}))
	for i, resource := range document.Resources {
		if marked && resource.Type == c.resourceType {
			document.Resources[i].Sensitive = [][]string{{"name"}}
		}
		document.Resources[i].Device, document.Resources[i].Alias = "", ""
	}
	return document
}

func TestASensitiveNameIsStoredNowhere(t *testing.T) {
	for platformName, c := range map[string]sensitiveName{
		"iosxe": {"router", "iosxe_route_map", "GITHUB", "Entry 10", "Entry 11"},
		"aci":   {"aci", "aci_tenant", "sales", `"enforced"`, `"unenforced"`},
		"ndo":   {"ndo", "mso_schema_template_bd", "net-198_51_100", `"l2Stretch":true`, `"l2Stretch":false`},
	} {
		t.Run(platformName, func(t *testing.T) {
			key := model.NewMaskKey()
			newProcess := func(key model.MaskKey) assess.Target {
				return assess.Target{Name: "r1", Platform: must(registry.NewPlatforms(key).Named(platformName))}
			}
			first := newProcess(key)
			live, drifted := c.file(".json"), strings.Replace(c.file(".json"), c.from, c.to, 1)
			tree := decodeWith(t, first.Platform, live)
			e := assess.Expect(first, stored(t, first, c.state(true)), tree)
			snapshot := string(must(e.Storable(tree).Encode(first.Platform)))
			baseline := must(assess.EncodeBaseline(first.Platform, e.Masker, e.CompareBaseline(compare.Baseline{}, tree, nil).Next))
			header, compressed, _ := strings.Cut(string(baseline), "\n")
			wantNoLeak(t, snapshot+header+string(must(must(zstd.NewReader(nil)).DecodeAll([]byte(compressed), nil))))

			for name, reader := range map[string]struct {
				key    model.MaskKey
				marked bool
			}{"the same key": {key, true}, "no longer marked": {key, false}, "another key": {model.NewMaskKey(), true}} {
				t.Run(name, func(t *testing.T) {
					target := newProcess(reader.key)
					p := target.Platform
					split, _, _ := assess.SplitByTarget(c.state(reader.marked), assess.Route{Default: "r1"}, []assess.Target{target})
					parts := []*assess.TargetIntent{split["r1"]}
					count := func(earlier model.Node, text string) int {
						got := assess.AssessSince(target, parts, earlier, decodeWith(t, p, text))
						t.Log(summary(got.Findings, got.Changes))
						return len(got.Findings) + len(got.Changes)
					}
					equal(t, count(decodeWith(t, p, snapshot), live), 0)
					equal(t, count(decodeWith(t, p, snapshot), drifted), 1)
					if reader.marked {
						equal(t, count(model.Node{}, snapshot), 0)
					}
					if reader.key == key {
						tree := decodeWith(t, p, live)
						outcome := assess.Expect(target, parts, tree).CompareBaseline(must(assess.DecodeBaseline(p, baseline, tree)), tree, nil)
						equal(t, len(outcome.Findings)+len(outcome.Changes), 0)
					}
				})
			}
		})
	}
}

func TestALeafThatRepeatsASensitiveValueIsNotPassedInSilence(t *testing.T) {
	vlans := func(second string) *intent.Document {
		other := managed("vlan", `{"vlan_id":20,"name":"`+second+`"}`)
		other.Address = "iosxe_vlan.other"
		return state(managed("vlan", `{"vlan_id":10,"name":"CANARY-users"}`, "name"), other)
	}
	tree := nativeTree(router, `"vlan":{"vlan-list":[{"id":10,"name":"CANARY-users"},{"id":20,"name":"CANARY-users"}]}`)
	snapshot := must(assess.Expect(router, stored(t, router, vlans("guests")), tree).Storable(tree).Encode(router.Platform))

	elsewhere := assess.Target{Name: "r1", Platform: must(registry.NewPlatforms(model.NewMaskKey()).Named("iosxe"))}
	got := assess.AssessSince(elsewhere, stored(t, elsewhere, vlans("guests")), model.Node{}, decodeWith(t, elsewhere.Platform, string(snapshot)))
	equal(t, outline(t, got), []string{"gap name", "gap name"})
}

func TestADocumentIsMaskedWordByWord(t *testing.T) {
	root := router.Platform.Schema()
	masker := root.NewMasker([]string{"65001", "192.0.2.1", "name", `a "b"`, "10"})
	for text, want := range map[string]string{
		`{"name": [65001, 650010, 10], "peer": "192.0.2.1/32 192.0.2.10"}`: `{"name": ["*", 650010, 10], "peer": "*/32 192.0.2.10"}`,
		`{"dn": "uni/tn-name/ap-names", "descr": "a \"b\""}`:               `{"dn": "uni/tn-*/ap-names", "descr": "*"}`,
		"router bgp 65001\n neighbor 192.0.2.1 remote-as 65002\n":          "router bgp *\n neighbor * remote-as 65002\n",
	} {
		masked := assess.MaskDocument(masker, []byte(text))
		equal(t, anyMask.ReplaceAllString(string(masked), "*"), want)
		equal(t, string(assess.UnmaskDocument(root, masked)), strings.Replace(text, "[65001", `["65001"`, 1))
	}
	secret := root.Remember("CANARY-password")
	equal(t, root.Unmask(secret), secret)
}

var anyMask = regexp.MustCompile(`secret:[0-9a-f]{22}`)
