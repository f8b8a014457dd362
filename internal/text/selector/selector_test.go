package selector

import (
	"math/rand/v2"
	"reflect"
	"regexp"
	"strings"
	"testing"

	netdriftv1 "github.com/netdrift/netdrift/proto/netdrift/v1"
)

func TestMatches(t *testing.T) {
	finding := &netdriftv1.Finding{
		Id: "9b2e", Target: "leaf1", Kind: "stale", Cause: "apply", Attribute: "entries[0].match_bgp",
		Resource: `module.site["a"].iosxe_route_map.peers["x"]`, Path: "/native/route-map[name=GITHUB]/match/bgp",
	}
	labels := map[string]string{"site": "ams"}

	for want, selectors := range map[bool][]Selector{
		true: {
			{},
			{ID: "9b2e", Origin: "intent"},
			{Target: "leaf*", Kind: "stale", Cause: "*"},
			{Labels: map[string]string{"site": "a*"}},
			{Resource: `module.site["a"].*`},
			{Resource: "*.peers"},
			{Attribute: "entries"},
			{Attribute: "*.match_bgp"},
			{Path: "/"},
			{Path: "/native/"},
			{Path: "/native/route-map"},
			{Path: "/native/route-map[name=GIT*]"},
			{Path: "*/match"},
		},
		false: {
			{Target: "leaf"},
			{ID: "9b"},
			{Origin: "baseline"},
			{Target: "leaf1", Kind: "missing"},
			{Cause: "device"},
			{Labels: map[string]string{"rack": "*"}},
			{Resource: "*.peer"},
			{Resource: `module.site["b"]`},
			{Attribute: "entr"},
			{Path: "/native/route"},
			{Path: "/native/route-map[name=GIT]"},
			{Path: "*/bgp/deeper"},
		},
	} {
		for _, s := range selectors {
			if got := s.Matches(finding, labels); got != want {
				t.Errorf("{%s} gave %t", s, got)
			}
			if back := FromProto(s.Proto()); !reflect.DeepEqual(back, s) {
				t.Errorf("{%s} came back from the API's form as {%s}", s, back)
			}
		}
	}
}

func TestGlobAgreesWithARegularExpression(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	word := func(letters string) string {
		text := make([]byte, random.IntN(8))
		for i := range text {
			text[i] = letters[random.IntN(len(letters))]
		}
		return string(text)
	}
	for range 5000 {
		pattern, text := word("ab/[**"), word("aab/[")
		reference := regexp.MustCompile("^" + strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, ".*") + `($|[/\[])`)
		if got := globStart(pattern, text, "/["); got != reference.MatchString(text) {
			t.Fatalf("%q on %q gave %t", pattern, text, got)
		}
	}
}
