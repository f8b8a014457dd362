package apic_test

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/netdrift/netdrift/internal/assess"
	"github.com/netdrift/netdrift/internal/platform"
	sim "github.com/netdrift/netdrift/internal/sim/apic"
	"github.com/netdrift/netdrift/model"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (r *rig) read(t *testing.T, roots []string) model.Node {
	t.Helper()
	tree, err := r.source.Read(t.Context(), roots)
	must(t, err)
	return tree
}

func (r *rig) declare(class, dn string) {
	attributes := fmt.Appendf(nil, `{"dn":%q,"class_name":%q}`, dn, class)
	r.parts[0].Resources = append(r.parts[0].Resources, model.Resource{Address: dn, Type: "aci_rest_managed", Attributes: attributes})
}

func TestWhatTheAccountMayNotReadIsNeverMissing(t *testing.T) {
	const record, trustPoint, cdp, bd = "uni/tn-t0/recordpol-r", "uni/userext/pkiext/tp-c", "uni/infra/cdpIfP-on", "uni/tn-t0/BD-b"
	for _, c := range []struct {
		roles map[string]string
		want  string // of each absent object in turn: those four, then the tenant t1
	}{
		{map[string]string{"all": "admin"}, "missing missing missing missing missing"},
		{map[string]string{"all": "read-all"}, "denied denied missing missing missing"},
		{map[string]string{"t0": "admin"}, "missing denied denied missing not_visible"},
		{map[string]string{"all": "home-made"}, "denied denied not_visible not_visible not_visible"},
	} {
		r := newRig(t, sim.Options{Roles: c.roles}, 2, 0)
		must(t, r.Delete("alice", "uni/tn-t1"))
		r.declare("netflowRecordPol", record)
		r.declare("pkiTP", trustPoint)
		r.declare("cdpIfPol", cdp)
		r.declare("fvBD", bd)
		snapshot, err := r.platform.Encode(r.read(t, r.roots()))
		must(t, err)
		tree, err := r.platform.Decode(snapshot)
		must(t, err)

		verdicts := map[string]string{}
		findings, status := assess.Assess(assess.Target{Platform: r.platform}, r.parts, tree)
		for _, f := range findings {
			verdicts[f.Resource] += f.Kind
		}
		for _, gap := range status.Coverage.Gaps {
			verdicts[gap.Resource] += gap.Reason
		}
		if got := strings.Join([]string{verdicts[record], verdicts[trustPoint], verdicts[cdp], verdicts[bd], verdicts["uni/tn-t1"]}, " "); got != c.want {
			t.Errorf("%v: got %s", c.roles, got)
		}
	}
}

func TestClaimsAreDeclaredAnewWhenAnObjectMayHaveBeenHidden(t *testing.T) {
	r := newRig(t, sim.Options{Roles: map[string]string{"t0": "read-all"}}, 1, 1)
	environment := func() string { return r.platform.Environment(r.read(t, r.roots())) }
	first := environment()
	must(t, r.Delete("alice", "uni/tn-t0/ap-p/epg-e0"))
	if environment() != first {
		t.Error("an object that the account sees changed the environment")
	}
	must(t, r.Delete("alice", "uni/tn-t0"))
	if environment() == first {
		t.Error("a tenant that may be hidden did not")
	}
}

// changedDNs returns the topmost objects that differ once a baseline is rescoped.
func (r *rig) changedDNs(baseline, live model.Node) (changed []string) {
	var walk func(path model.Path, old, now model.Node)
	walk = func(path model.Path, old, now model.Node) {
		for step := range old.Differences(now) {
			a, b := old.Child(step), now.Child(step)
			if a.Exists() && b.Exists() && step.Keys() != nil {
				walk(path.Append(step), a, b)
			} else if a.Digest() != b.Digest() {
				changed = append(changed, r.platform.Format(path.Append(step)))
			}
		}
	}
	walk(nil, platform.Rescope(r.platform, baseline, live), live)
	slices.Sort(changed)
	return changed
}

func TestTheListsShowANewTenantAndUserWithoutAnyIntent(t *testing.T) {
	r := newRig(t, sim.Options{}, 2, 1)
	lists := r.platform.Roots(nil, nil)
	onlyLists, withTenants := r.read(t, lists), r.read(t, r.roots())
	if changed := slices.Concat(r.changedDNs(onlyLists, withTenants), r.changedDNs(withTenants, onlyLists)); len(changed) > 0 {
		t.Errorf("other roots alone changed %q", changed)
	}

	must(t, errors.Join(
		r.Post("alice", "uni", `{"fvTenant":{"attributes":{"name":"new"}}}`), r.Delete("alice", "uni/tn-t1"),
		r.Post("alice", "uni/userext/user-admin", `{"aaaUserDomain":{"attributes":{"name":"mgmt"}}}`),
	))
	want := []string{"/aaaUserDomain[dn=uni/userext/user-admin/userdomain-mgmt]", "/fvTenant[dn=uni/tn-new]", "/fvTenant[dn=uni/tn-t1]"}
	for _, baseline := range []model.Node{onlyLists, withTenants} {
		for _, roots := range [][]string{lists, r.roots(), append(r.roots(), "uni/userext", "uni/infra")} {
			if got := r.changedDNs(baseline, r.read(t, roots)); !slices.Equal(got, want) {
				t.Errorf("with the roots %q: got %q", roots, got)
			}
		}
	}
}

func TestARefusedListIsNoChangeAndCostsNoLogin(t *testing.T) {
	r := newRig(t, sim.Options{}, 1, 0)
	r.Deny("aaaUser")
	denied := r.read(t, r.roots())
	r.Deny()
	allowed := r.read(t, r.roots())
	r.on("/class/aaaUser", reply(`{"totalCount":"0","imdata":[]}`))
	emptied := r.read(t, r.roots())

	if changed := slices.Concat(r.changedDNs(denied, allowed), r.changedDNs(allowed, emptied)); len(changed) > 0 || r.count("aaaLogin") != 1 {
		t.Errorf("changed %q, after %d logins", changed, r.count("aaaLogin"))
	}
	for i, tree := range []model.Node{allowed, denied, emptied} {
		if gaps := platform.Unread(r.platform, tree); len(gaps) != min(i, 1) || i > 0 && gaps[0].Attribute != "users" {
			t.Errorf("tree %d: got %v", i, gaps)
		}
	}
	r.on("/class/aaaUser", func(http.ResponseWriter, *http.Request) bool { panic(http.ErrAbortHandler) })
	if _, err := r.source.Read(t.Context(), r.roots()); err == nil {
		t.Error("a broken connection passed for a refusal")
	}
}
