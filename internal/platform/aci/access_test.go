package aci

import (
	"testing"

	"github.com/netdrift/netdrift/model"
)

// signed is an answer that a collector has read with the certificate of the user netdrift.
func signed(refused string, objects ...string) string {
	live := answer(append(objects, tenant())...)
	return live[:len(live)-1] + `,"netdrift":{"roots":["uni/tn-a"],"signer":["netdrift"],"refused":["` + refused + `"]}}`
}

func userWith(roles ...string) string {
	domain := []string{"name=all"}
	for _, role := range roles {
		domain = append(domain, mo("aaaUserRole", "name="+role))
	}
	return mo("aaaUser", "dn=uni/userext/user-netdrift", mo("aaaUserDomain", domain...))
}

func TestAnAccountThatSignsFindsItsRolesInTheListOfUsers(t *testing.T) {
	want := resources(managed("netflowRecordPol", "uni/tn-a/recordpol-r", ""))
	for live, missing := range map[string]int{signed("", userWith("admin")): 1, signed("", userWith("read-all")): 0, signed(usersRoot): 0} {
		if findings, status := (scene{want: want, live: live}).assess(t); len(findings) != missing {
			t.Errorf("%s: got %v and %v", live, findings, status)
		}
	}
}

func TestOnlyRolesThatShowMoreOrLessStartTheBaselineAnew(t *testing.T) {
	p := New(model.NewMaskKey())
	admin := decode(t, p, signed("", userWith("admin")))
	for live, anew := range map[string]bool{signed("", userWith("admin", "ops")): false, signed("", userWith("read-all")): true} {
		if tree := decode(t, p, live); p.Rescope(admin, tree).Same(tree) != anew {
			t.Errorf("%s: want %t", live, anew)
		}
	}
}
