package aci

import (
	"testing"

	"github.com/netdrift/netdrift/internal/assess"
	"github.com/netdrift/netdrift/model"
)

func TestAnotherToolsLabelIsAChangeAndNotAFinding(t *testing.T) {
	p := New(model.NewMaskKey())
	parts := []*assess.TargetIntent{{Resources: resources(tenantA)}}
	before, now := decode(t, p, answer(tenant())), decode(t, p, answer(tenant("ownerTag=x", "descr=x")))
	got := assess.AssessSince(assess.Target{Platform: p}, parts, before, now)
	if len(got.Findings) != 1 || len(got.Changes) != 1 || got.Changes[0].GetPath() != "/fvTenant[dn=uni/tn-a]/ownerTag" {
		t.Errorf("got %v and %v", got.Findings, got.Changes)
	}
}
