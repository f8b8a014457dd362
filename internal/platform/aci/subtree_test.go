package aci

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/netdrift/netdrift/intent"
	"github.com/netdrift/netdrift/internal/assess"
	"github.com/netdrift/netdrift/model"
)

func TestRulesOfAnIntentFile(t *testing.T) {
	p := New(model.NewMaskKey())
	live := decode(t, p, answer(tenant(mo("fvBD", "name=b", "arpFlood=no", "descr=d", mo("fvRsMldsn"),
		mo("fvSubnet", "ip=10.0.0.1/24", "scope=private"), mo("fvSubnet", "ip=10.0.1.1/24")))))
	const bd = "/fvBD[dn=uni/tn-a/BD-b]"
	const children = `"children":[{"fvSubnet":{"ip":"10.0.0.1/24","scope":"private"}}]`
	for _, c := range []struct {
		mode        model.Mode
		path, value string
		want        []string
	}{
		{model.Merge, bd + "/arpFlood", `true`, []string{"changed " + bd + "/arpFlood"}},
		{model.Merge, bd, `{"arpFlood":"no",` + children + `}`, nil},
		{model.Merge, bd, mo("fvBD", "descr=e"), []string{"changed " + bd + "/descr"}},
		{model.Merge, "/fvCtx[dn=uni/tn-a/ctx-v]", ``, []string{"missing /fvCtx[dn=uni/tn-a/ctx-v]"}},
		{model.Exact, bd, `{` + children + `}`, []string{`stale /fvSubnet[dn=uni/tn-a/BD-b/subnet-[10.0.1.1/24\]]`}},
		{model.Absent, `/fvSubnet[dn=uni/tn-a/BD-b/subnet-[10.0.0.1/24\]]`, ``, []string{`stale /fvSubnet[dn=uni/tn-a/BD-b/subnet-[10.0.0.1/24\]]`}},
	} {
		target := assess.Target{Name: "fabric", Platform: p}
		rule := intent.Rule{Rule: model.Rule{Name: "r", Mode: c.mode, Path: c.path, Value: []byte(c.value)}}
		parts, _, err := assess.SplitByTarget(&intent.Document{Rules: []intent.Rule{rule}}, assess.Route{}, []assess.Target{target})
		if err != nil || parts["fabric"] == nil {
			t.Fatalf("%s: no part: %v", c.path, err)
		}
		findings, _ := assess.Assess(target, []*assess.TargetIntent{parts["fabric"]}, live)
		var got []string
		for _, f := range findings {
			got = append(got, f.Kind+" "+f.Path)
		}
		if diff := cmp.Diff(c.want, got); diff != "" {
			t.Errorf("%s %s %s:\n%s", c.mode, c.path, c.value, diff)
		}
	}
}

func TestMistakesInARule(t *testing.T) {
	const bd = "/fvBD[dn=uni/tn-a/BD-b]"
	for _, c := range [][3]string{
		{"/native/hostname", ``, "/CLASS[dn=DN]"},
		{"/fvBD[name=b]", ``, "starts with uni/"},
		{"/fvBd[dn=uni/tn-a/BD-b]", ``, `did you mean "fvBD"`},
		{"/fvCtx[dn=uni/tn-a/BD-b]", ``, "ends in ctx-{name}"},
		{"/tagTag[dn=uni/tn-a/thing-x/tagKey-k]", ``, "part 3 of the DN"},
		{bd + "/arpflood", `"yes"`, `did you mean "arpFlood"`},
		{bd + "/pcTag", `"1"`, "the APIC sets it"},
		{bd + "/descr", `[]`, "one string"},
		{bd, `"yes"`, "a map of its properties"},
		{bd, `{"unicast_route":"yes"}`, `did you mean "unicastRoute"`},
		{bd, `{"fvSubnet":[{"ip":"x"}]}`, "a list named children"},
		{bd, `{"children":[{"fvSubnet":{}}]}`, "needs ip"},
		{bd, `{"children":[{"fvSubnett":{"ip":"x"}}]}`, `did you mean "fvSubnet"`},
	} {
		if _, _, err := New(model.MaskKey{}).Subtree(c[0], []byte(c[1])); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%s %s: got %v, want %q", c[0], c[1], err, c[2])
		}
	}
}
