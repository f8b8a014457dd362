package aci

import (
	"fmt"
	"strings"
	"testing"

	"github.com/netdrift/netdrift/model"
)

// Every scene checks that no CANARY is in its findings, coverage, snapshot or stored resources.

func TestACommunityIsMatchedAndNeverShown(t *testing.T) {
	const policy = "uni/fabric/snmppol-default"
	const dn = policy + "/community-CANARY-1"
	community := mo("snmpCommunityP", "name=CANARY-1", "descr=d")
	marked := managed("snmpCommunityP", dn, `"name":"CANARY-1","descr":"d"`)
	marked.Sensitive = [][]string{{"dn"}, {"content", "name"}}
	for name, r := range map[string]model.Resource{
		"state":     resource("aci_snmp_community", `{"id":"`+dn+`","parent_dn":"`+policy+`","name":"CANARY-1","description":"d"}`),
		"plan":      resource("aci_snmp_community", `{"id":?,"parent_dn":"`+policy+`","name":"CANARY-1","description":"d"}`),
		"sensitive": marked,
		"child": resource(restManagedType, `{"dn":"`+policy+`","class_name":"snmpPol",
			"child":[{"rn":"community-CANARY-1","class_name":"snmpCommunityP","content":{"name":"CANARY-1","descr":"d"}}]}`),
		"path":    resource(restType, `{"path":"/api/mo/`+dn+`.json","id":"\"`+dn+`\"","class_name":"snmpCommunityP","content":{"descr":"d"}}`),
		"payload": resource(restType, fmt.Sprintf(`{"path":"/api/mo/%s.json","payload":%q}`, policy, community)),
	} {
		t.Run(name, func(t *testing.T) {
			scene{want: resources(r), live: answer(mo("snmpPol", "dn="+policy, community)), strict: true}.expect(t)
			for _, live := range []string{mo("snmpPol", "dn="+policy), mo("snmpCommunityP", "dn="+dn, "name=CANARY-1", "descr=other")} {
				if f := (scene{want: resources(r), live: answer(live)}).only(t); !strings.Contains(f.Path, "community-secret:") || len(f.Fix.Edits) > 0 {
					t.Errorf("got %v", f)
				}
			}
			p := New(model.NewMaskKey())
			if once := p.Redact(r); string(p.Redact(once).Attributes) != string(once.Attributes) {
				t.Errorf("redacting twice changes %s", once.Attributes)
			}
		})
	}
}

func TestSecretsAreNeitherComparedNorKept(t *testing.T) {
	for _, c := range [][3]string{
		{"snmpTrapDest", "uni/fabric/snmpgroup-g/trapdest-h-port-162", "secName"},
		{"vnsCCredSecret", "uni/tn-a/lDevVip-d/cCredSecret", "value"},
		{"aaaUser", "uni/userext/user-u", "pwd"},
		{"newPol", "uni/fabric/new-x", "sharedSecret"},
		{"newPol", "uni/fabric/new-x", "key"},
		{"newPol", "uni/fabric/new-x", "encryptionKey"},
		{"aaaDuoProviderGroup", "uni/userext/duoext/duoprovidergroup-a", "skey"},
	} {
		class, dn, property := c[0], c[1], c[2]
		s := scene{want: resources(managed(class, dn, `"`+property+`":"CANARY-1"`)), live: answer(mo(class, "dn="+dn, property+"=CANARY-2"))}
		s.expect(t)
		s.expectGaps(t, "write_only content."+property)
	}
}

func TestWhatTerraformMarksIsComparedAndNotShown(t *testing.T) {
	r := resource("aci_tenant", `{"id":"uni/tn-a","description":"CANARY-1","name_alias":"x"}`)
	r.Sensitive = [][]string{{"description"}, {"no", "such", "0"}}
	s := scene{want: resources(r), live: answer(tenant("descr=other", "nameAlias=y"))}
	s.expect(t, "changed /fvTenant[dn=uni/tn-a]/descr", "changed /fvTenant[dn=uni/tn-a]/nameAlias")
	s.expectGaps(t)
}

func TestAMarkedPropertyThatIsNeverAnsweredIsNoFinding(t *testing.T) {
	r := managed("newPol", "uni/fabric/new-x", `"phrase":"CANARY-1"`)
	r.Sensitive = [][]string{{"content", "phrase"}}
	scene{want: resources(r), live: answer(mo("newPol", "dn=uni/fabric/new-x"))}.expect(t)
}

func FuzzResource(f *testing.F) {
	f.Add("aci_contract", `{"id":"uni","filter":[{"filter_name":"f","filter_entry":[{"filter_entry_name":"e"}]}]}`)
	f.Add("aci_interface_config", `{"node":1,"interface":"1/2","port_type":"fabric"}`)
	f.Add(restManagedType, `{"dn":"uni/tn-a","class_name":"fvTenant","annotation":[],"content":{"rn":1},"child":[{"rn":"a/b","class_name":"x y"}]}`)
	f.Add(restType, `{"path":"/api/mo.json","payload":"polUni: {children: [{fvTenant: {attributes: {name: a}}}, 1]}"}`)
	f.Fuzz(func(t *testing.T, kind, attributes string) {
		p := New(model.MaskKey{})
		r := p.Redact(model.Resource{Type: kind, Attributes: []byte(attributes)})
		claims := model.NewClaims(p.Schema(), p)
		gaps := p.Declare(claims, &model.Owner{}, r, model.Node{})
		if len(p.Roots(resources(r), nil)) == 0 && len(gaps) == 0 && len(claims.Root().Children()) == 0 {
			t.Error("the resource is neither checked nor listed")
		}
	})
}
