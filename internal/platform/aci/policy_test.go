package aci

import (
	"os"
	"slices"
	"testing"

	"github.com/netdrift/netdrift/internal/assess"
	"github.com/netdrift/netdrift/internal/test/testenv"
	"github.com/netdrift/netdrift/model"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

func capture(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(testenv.Shared(t, "captures/apic/"+name))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestARealTenantShowsNoneOfTheAPICsOwnChildren(t *testing.T) {
	live := capture(t, "tenant-export.json")
	// All that a person made there: each object with a name of its own, and each relation that points somewhere.
	var declared []model.Resource
	var walk func(path model.Path, node model.Node)
	walk = func(path model.Path, node model.Node) {
		class := className(node.Schema)
		named := len(lookupClass(class).rn.properties) > 0 && class != "drawInst"
		if named || slices.Contains([]string{"fvRsCtx", "fvRsBd", "vzRsIf"}, class) {
			declared = append(declared, managed(class, dnOf(path), ""))
		}
		for child := range node.Children() {
			if isObject(child.Schema) {
				walk(path.Append(child.Step), child)
			}
		}
	}
	walk(nil, decode(t, New(model.NewMaskKey()), live))
	if len(declared) < 40 {
		t.Fatalf("only %d objects are declared", len(declared))
	}
	scene{want: declared, live: live, strict: true}.expect(t)

	const forgotten = "uni/tn-sdglab_tenant/ap-sdglab_ap/epg-netapp_epg/rsbd"
	declared = slices.DeleteFunc(declared, func(r model.Resource) bool {
		return string(r.Attributes) == string(managed("fvRsBd", forgotten, "").Attributes)
	})
	scene{want: declared, live: live, strict: true}.expect(t, "unmanaged /fvRsBd[dn="+forgotten+"]")
}

func TestARealShadowBridgeDomainIsForeign(t *testing.T) {
	s := scene{want: resources(managed("fvTenant", "uni/tn-TENANT-LAB", "")), live: capture(t, "bd-ndo-shadow.json"), strict: true}
	s.expect(t)
	// So is what NDO put below it, although those objects carry no annotation.
	s.want = append(s.want, managed("fvBD", "uni/tn-TENANT-LAB/BD-BD-RM-0094-TEST", `"arpFlood":"yes"`))
	s.expect(t)
}

func TestWhatStrictReports(t *testing.T) {
	vrf := managed("fvCtx", "uni/tn-a/ctx-v", "")
	for name, c := range map[string]struct {
		inVRF []string
		want  []string
	}{
		"empty relations":        {inVRF: []string{mo("fvRsBgpCtxPol", "tnBgpCtxPolName="), mo("fvRsNewer", "rn=rsnewer", "tnNewName=")}},
		"what they resolve to":   {inVRF: []string{mo("fvRsVrfValidationPol", "tnL3extVrfValidationPolName=", "tDn=uni/tn-common/x-default")}},
		"a default vzAny":        {inVRF: []string{mo("vzAny", "matchT=AtleastOne", "prefGrMemb=disabled", "pcTag=any")}},
		"derived objects":        {inVRF: []string{mo("fvRtCtx", "rn=rtctx-[uni/tn-a/BD-b]", "modTs=never"), mo("faultInst", "code=F1")}},
		"NDO's objects":          {inVRF: []string{mo("fvSiteAssociated"), mo("tagTag", "key=k", "annotation=orchestrator:msc-shadow:no")}},
		"a relation that is set": {[]string{mo("fvRsBgpCtxPol", "tnBgpCtxPolName=p")}, []string{"unmanaged /fvRsBgpCtxPol[dn=uni/tn-a/ctx-v/rsbgpCtxPol]"}},
		"a changed vzAny":        {[]string{mo("vzAny", "prefGrMemb=enabled")}, []string{"unmanaged /vzAny[dn=uni/tn-a/ctx-v/any]"}},
		"a contract on vzAny": {
			[]string{mo("vzAny", mo("vzRsAnyToCons", "tnVzBrCPName=c"))}, []string{"unmanaged /vzRsAnyToCons[dn=uni/tn-a/ctx-v/any/rsanyToCons-c]"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			live := answer(tenant(mo("fvCtx", append(c.inVRF, "name=v")...), mo("vnsSvcCont"), mo("fvEpTags"), mo("drawCont", mo("drawInst", "oDn=x"))))
			scene{want: resources(tenantA, vrf), live: live, strict: true}.expect(t, c.want...)
		})
	}
}

func TestATenantOfNDOsCanHoldUnmanagedObjects(t *testing.T) {
	live := answer(tenant("annotation=orchestrator:msc", mo("fvBD", "name=ndo", "annotation=orchestrator:msc"), mo("fvBD", "name=manual")))
	scene{want: resources(tenantA), live: live, strict: true}.expect(t, "unmanaged /fvBD[dn=uni/tn-a/BD-manual]")
}

func TestStrictCanBeLimitedToClasses(t *testing.T) {
	p := New(model.NewMaskKey())
	live := answer(tenant(mo("fvBD", "name=b"), mo("fvAp", "name=p", mo("fvAEPg", "name=e", mo("fvRsCons", "tnVzBrCPName=c")))))
	target := assess.Target{Platform: p, Strict: func(f *pb.Finding) bool { return f.Context["class"] == "fvRsCons" }}
	part := &assess.TargetIntent{Resources: resources(tenantA, managed("fvAEPg", "uni/tn-a/ap-p/epg-e", ""))}
	findings, _ := assess.Assess(target, []*assess.TargetIntent{part}, decode(t, p, live))
	if len(findings) != 1 || findings[0].Context["dn"] != "uni/tn-a/ap-p/epg-e/rscons-c" {
		t.Errorf("got %v", findings)
	}
}

func TestRecoveryEventsThatAreOffAreNotStale(t *testing.T) {
	const dn = "uni/infra/edrErrDisRecoverPol-default"
	scene{
		want: resources(resource("aci_error_disable_recovery", `{"id":"`+dn+`","edr_event":[{"event":"event-mcp-loop","recover":"yes"}]}`)),
		live: answer(mo("edrErrDisRecoverPol", "dn="+dn, mo("edrEventP", "event=event-mcp-loop", "recover=yes"),
			mo("edrEventP", "event=event-ep-move", "recover=no"), mo("edrEventP", "event=event-bpduguard", "recover=yes"))),
	}.expect(t, "stale /edrEventP[dn="+dn+"/edrEventP-event-bpduguard]")
}
