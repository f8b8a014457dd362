package aci

import (
	"fmt"
	"testing"
)

func TestWhatTheAPICGivesBackInAnotherForm(t *testing.T) {
	for _, c := range []struct {
		class, property, declared, live string
		drift                           bool
	}{
		{"ipNexthopP", "pref", "0", "unspecified", false},
		{"ipNexthopP", "pref", "1", "unspecified", true},
		{"fvEpRetPol", "localEpAgeIntvl", "0", "infinite", false},
		{"fvEpRetPol", "moveFreq", "0", "none", false},
		{"trigRecurrWindowP", "timeCap", "00:00:00:00.000", "unlimited", false},
		{"bgpPeerPfxPol", "restartTime", "65535", "infinite", false},
		{"bgpPeerPfxPol", "restartTime", "0", "infinite", true},
		{"newPol", "limit", "0", "unlimited", false},
		{"newPol", "limit", "0", "1", true},
		{"newPol", "mode", "disabled", "unspecified", true},
		{"newPol", "markDscp", "0", "unspecified", true},
		{"newPol", "descr", "0", "none", true},
		{"stormctrlIfPol", "uucRate", "0.50", "0.500000", false},
		{"stormctrlIfPol", "rate", "100.0", "10.000000", true},
		{"statsThrDoubleP", "critHighSet", "95.50", "95.500000", false},
		{"newPol", "version", "1.10", "1.1", true},
		{"licenseLicPolicy", "regAdminState", "register", "none", false},
		{"configExportP", "adminSt", "triggered", "untriggered", false},
		{"macsecKeyPol", "startTime", "now", "2026-03-02T09:15:07.000+00:00", false},
		{"macsecKeyPol", "startTime", "2026-03-01T00:00:00.000+00:00", "2026-03-02T09:15:07.000+00:00", true},
		{"newPol", "descr", "now", "later", true},
		{"pkiTP", "certChain", "A\r\nB\r\n", "A\nB", false},
		{"l3extOut", "annotation", "orchestrator:terraform", "orchestrator:msc-shadow:no", false},
		{"l3extOut", "annotation", "orchestrator:terraform", "", true},
	} {
		const dn = "uni/tn-a/out-x" // the class decides, whatever the DN
		findings, _ := scene{
			want: resources(managed(c.class, dn, fmt.Sprintf("%q:%q", c.property, c.declared))),
			live: answer(mo(c.class, "dn="+dn, c.property+"="+c.live)),
		}.assess(t)
		if (len(findings) > 0) != c.drift {
			t.Errorf("%v: got %v", c, findings)
		}
	}
}

func TestASetOfFlagsThatWasReadBackEmptyIsDeclared(t *testing.T) {
	for attributes, want := range map[string]int{
		`"ep_move_detect_mode":""`: 1, `"ep_move_detect_mode":null`: 0, `"description":""`: 0,
		`"ep_move_detect_mode":"","endpoint_move_detection_mode":"garp"`: 0,
	} {
		findings, _ := scene{
			want: resources(resource("aci_bridge_domain", `{"id":"uni/tn-a/BD-b",`+attributes+`}`)),
			live: answer(tenant(mo("fvBD", "name=b", "descr=d", "epMoveDetectMode=garp"))),
		}.assess(t)
		if len(findings) != want {
			t.Errorf("%s: got %v", attributes, findings)
		}
	}
}
