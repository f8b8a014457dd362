package aci

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/netdrift/netdrift/internal/assess"
	"github.com/netdrift/netdrift/model"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// mo writes a managed object. Its attributes are "name=value" pairs, and what starts with a brace is a child.
func mo(class string, parts ...string) string {
	var attributes, children []string
	for _, part := range parts {
		if name, value, _ := strings.Cut(part, "="); strings.HasPrefix(part, "{") {
			children = append(children, part)
		} else {
			attributes = append(attributes, fmt.Sprintf("%q:%q", name, value))
		}
	}
	return fmt.Sprintf(`{%q:{"attributes":{%s},"children":[%s]}}`, class, strings.Join(attributes, ","), strings.Join(children, ","))
}

func answer(objects ...string) string { return `{"imdata":[` + strings.Join(objects, ",") + `]}` }

func tenant(parts ...string) string { return mo("fvTenant", append(parts, "dn=uni/tn-a", "name=a")...) }

// resource takes attributes in JSON, with ? for an unknown value.
func resource(kind, attributes string) model.Resource {
	return model.Resource{Address: kind + ".x", Type: kind, Provider: "aci", Attributes: []byte(strings.ReplaceAll(attributes, "?", `"\u0000unknown"`))}
}

func managed(class, dn, content string) model.Resource {
	return resource(restManagedType, fmt.Sprintf(`{"class_name":%q,"dn":%q,"content":{%s}}`, class, dn, content))
}

func resources(all ...model.Resource) []model.Resource { return all }

var tenantA = resource("aci_tenant", `{"id":"uni/tn-a","name":"a"}`)

// scene is an intent and a fabric.
type scene struct {
	want, before []model.Resource
	live         string
	strict       bool
}

func decode(t testing.TB, p *Platform, live string) model.Node {
	t.Helper()
	tree, err := p.Decode([]byte(live))
	if err != nil {
		t.Fatal(err)
	}
	return tree
}

func (s scene) assess(t testing.TB) ([]*pb.Finding, *pb.Target) {
	t.Helper()
	p := New(model.NewMaskKey())
	part := &assess.TargetIntent{}
	for _, r := range s.want {
		part.Resources = append(part.Resources, assess.Redact(p, r))
	}
	for _, r := range s.before {
		part.Before = append(part.Before, assess.Redact(p, r))
	}
	target := assess.Target{Name: "fabric", Platform: p}
	if s.strict {
		target.Strict = func(*pb.Finding) bool { return true }
	}
	tree := decode(t, p, s.live)
	findings, status := assess.Assess(target, []*assess.TargetIntent{part}, tree)
	snapshot, _ := p.Encode(tree)
	if output := fmt.Sprintf("%v %v %s %v", findings, status, snapshot, attributesOf(part)); strings.Contains(output, "CANARY") {
		t.Errorf("a secret got out: %s", output)
	}
	return findings, status
}

func attributesOf(part *assess.TargetIntent) (all []string) {
	for _, r := range slices.Concat(part.Resources, part.Before) {
		all = append(all, string(r.Attributes))
	}
	return all
}

// expect checks the findings, each given as its kind and path.
func (s scene) expect(t *testing.T, want ...string) {
	t.Helper()
	findings, _ := s.assess(t)
	var got []string
	for _, f := range findings {
		got = append(got, f.Kind+" "+f.Path)
	}
	slices.Sort(got)
	slices.Sort(want)
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("findings (-want +got):\n%s", diff)
	}
}

func (s scene) only(t *testing.T) *pb.Finding {
	t.Helper()
	findings, _ := s.assess(t)
	if len(findings) != 1 {
		t.Fatalf("want one finding, got %v", findings)
	}
	return findings[0]
}

func (s scene) expectGaps(t *testing.T, want ...string) {
	t.Helper()
	_, status := s.assess(t)
	var got []string
	for _, gap := range status.Coverage.Gaps {
		got = append(got, strings.TrimSpace(gap.Reason+" "+gap.Attribute))
	}
	slices.Sort(got)
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("gaps (-want +got):\n%s", diff)
	}
}

func TestAFindingNamesItsObject(t *testing.T) {
	f := scene{
		want: resources(resource("aci_subnet", `{"id":"uni/tn-a/BD-b/subnet-[10.0.0.1/24]","scope":["public"]}`)),
		live: answer(tenant(mo("fvBD", "name=b", mo("fvSubnet", "ip=10.0.0.1/24", "scope=private")))),
	}.only(t)
	if want := `/fvSubnet[dn=uni/tn-a/BD-b/subnet-[10.0.0.1/24\]]/scope`; f.Path != want || f.Attribute != "scope" {
		t.Errorf("got %s of %s, want %s", f.Path, f.Attribute, want)
	}
	want := map[string]string{"dn": "uni/tn-a/BD-b/subnet-[10.0.0.1/24]", "class": "fvSubnet", "tenant": "a"}
	if diff := cmp.Diff(want, f.Context); diff != "" {
		t.Error(diff)
	}
}

func TestHints(t *testing.T) {
	bd := resource("aci_bridge_domain", `{"id":"uni/tn-a/BD-b","relation_to_vrf":{"vrf_name":"v"}}`)
	for want, s := range map[string]scene{
		"may only be unable to see it": {want: resources(tenantA), live: answer()},
		"tenant a is deleted":          {want: resources(bd), live: answer(mo("polUni", "dn=uni"))},
		"uni/tn-a/ap-p above it":       {want: resources(managed("fvAEPg", "uni/tn-a/ap-p/epg-e", "")), live: answer(tenant())},
		"refuses this annotation":      {want: resources(managed("fvBD", "uni/tn-a/BD-b", `"annotation":"a,b"`)), live: answer(tenant())},
		"the relation is unset":        {want: resources(bd), live: answer(tenant(mo("fvBD", "name=b", mo("fvRsCtx", "tnFvCtxName="))))},
		"Nexus Dashboard Orchestrator": {want: resources(bd), live: answer(tenant(mo("fvBD", "name=b", "annotation=orchestrator:msc")))},
	} {
		if f := s.only(t); !strings.Contains(f.Hint, want) {
			t.Errorf("the hint for %s is %q, want %q in it", f.Path, f.Hint, want)
		}
	}
}

func TestRoots(t *testing.T) {
	p := New(model.NewMaskKey())
	rule, _, err := p.Subtree("/fvBD[dn=uni/tn-rule/BD-b]/arpFlood", nil)
	if err != nil {
		t.Fatal(err)
	}
	got := p.Roots(resources(
		tenantA,
		managed("fvBD", "uni/tn-a/BD-b", ""),
		managed("physDomP", "uni/phys-p", ""),
		managed("cdpIfPol", "uni/infra/cdpIfP-on", ""),
		managed("fabricNodeBlk", "uni/fabric/maintgrp-odd/nodeblk-1", ""),
		managed("pkiExportEncryptionKey", "uni/exportcryptkey", ""),
		managed("fvNewThing", "uni/tn-new/thing-x", ""),
		managed("tagTag", "uni/tn-below/thing-x/tagKey-k", ""),
		resource("aci_vrf", `{"id":?,"parent_dn":?,"name":"v"}`),
	), []model.Path{rule})
	want := []string{
		"uni/exportcryptkey" + allProperties, "uni/fabric", "uni/fabric/maintgrp-odd" + allProperties, "uni/infra", "uni/phys-p",
		"uni/tn-a", "uni/tn-below" + allProperties, "uni/tn-new" + allProperties, "uni/tn-rule",
	}
	want = slices.Sorted(slices.Values(append(want, "uni/tn-*?class=fvTenant", "uni/userext/role-*?class=aaaRole", usersRoot)))
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
