package iosxe

import (
	"fmt"
	"strings"
	"testing"

	"github.com/netdrift/netdrift/compare"
	"github.com/netdrift/netdrift/internal/assess"
	"github.com/netdrift/netdrift/internal/platform"
	"github.com/netdrift/netdrift/model"
)

func TestSecretsInsideCommands(t *testing.T) {
	for _, command := range []string{
		"username a privilege 15 secret 0 §", "enable password level 5 §", "snmp-server community § ro", "tacacs-server key 7 §",
		"crypto isakmp key § address 192.0.2.1", "pre-shared-key local §", "key-string §", "ip ospf message-digest-key 1 md5 7 §",
		"snmp-server host 192.0.2.1 vrf m version 2c §", "snmp-server user u g v3 auth sha § priv aes 128 §",
		"copy run scp://backup:§@192.0.2.1/r1.cfg", "mailer:§@192.0.2.1", "-e DB_PASSWORD=§ -v a:b",
		"key chain OSPF", "crypto key generate rsa", "set community 65000:1", "show run | include secret | count",
		"copy run scp://backup@192.0.2.1/a", "copy run http://[2001:db8::1]:80/a", "show monkey business",
	} {
		want := strings.ReplaceAll(command, "§", model.Hidden)
		for _, secret := range []string{"CANARY-1", "CAN@RY/:2", "1234", model.Hidden} {
			if got := hideInCommand([]byte(strings.ReplaceAll(command, "§", secret))); string(got) != want {
				t.Errorf("got %s, want %s", got, want)
			}
		}
	}
}

func TestTextAroundASecretIsStillCompared(t *testing.T) {
	const (
		archive = `iosxe_yang {"path":"/native/archive","attributes":{"path":"scp://u:CANARY-1@a/x"}}`
		boot    = `iosxe_yang {"path":"/native/boot/system/bootfile","lists":[{"name":"filename-list","items":[{"filename":"ftp://u:CANARY-1@a/x"}]}]}`
		entry   = `iosxe_yang {"path":"/native/boot/system/bootfile/filename-list[filename='ftp://u:CANARY-1@a/x']"}`
		applet  = `iosxe_eem {"applets":[{"name":"A","actions":[{"name":"1","cli_command":"username a secret CANARY-1"}]}]}`

		variables = `"event":{"manager":{"environment":[{"name":"_ftp_pw","value":"CANARY-2"},{"name":"host","value":"a"}]}}`
	)
	action := func(command string) string {
		return `"event":{"manager":{"applet":[{"name":"A","action-config":{"action":[{"name":"1","cli-choice":{"command":"` + command + `"}}]}}]}}`
	}
	for _, c := range []struct {
		resource, live string
		want           []string
	}{
		{archive, `"archive":{"path":"scp://u:CANARY-2@a/x"}`, nil},
		{archive, `"archive":{"path":"scp://u:CANARY-1@b/x"}`, []string{"changed path scp://u:(secret)@a/x>scp://u:(secret)@b/x"}},
		{entry, `"boot":{"system":{"bootfile":{"filename-list":[{"filename":"ftp://u:CANARY-1@a/x"}]}}}`, nil},
		{
			boot, `"boot":{"system":{"bootfile":{"filename-list":[{"filename":"ftp://u:CANARY-1@b/x"}]}}}`,
			[]string{"missing filename-list[filename=ftp://u:(secret)@a/x]", "stale filename-list[filename=ftp://u:(secret)@b/x]"},
		},
		{applet, action("username a secret CANARY-1"), nil},
		{`iosxe_eem {"applets":[]}`, action("username a secret CANARY-1"), []string{"stale applet[name=A]"}},
		{`iosxe_eem {"environment_variables":[{"name":"_ftp_pw","value":"CANARY-1"},{"name":"host","value":"b"}]}`, variables, []string{"changed value b>a"}},
		{`iosxe_eem {"environment_variables":[{"name":"_ftp_pw","value":"CANARY-1"}]}`, ``, []string{"missing manager"}},
		{`iosxe_yang {"path":"/native/event/manager/environment[name=_ftp_pw]","attributes":{"name":"_ftp_pw","value":"CANARY-1"}}`, variables, nil},
		{
			`iosxe_yang {"path":"/native/event/manager","lists":[{"name":"environment","items":[{"name":"_ftp_pw","value":"CANARY-1"}]}]}`,
			variables, []string{"stale environment[name=host]"},
		},
		{applet, action("username b secret CANARY-1"), []string{"changed command username a secret (secret)>username b secret (secret)"}},
	} {
		claims, _ := declare(c.resource)
		live := native(t, c.live)
		found := compare.All(claims, live, compare.Options{})
		wantLines(t, brief(found), c.want...)
		part := &assess.TargetIntent{Resources: []model.Resource{xe.Redact(resourceOf(c.resource))}}
		described, _ := assess.Assess(assess.Target{Platform: xe}, []*assess.TargetIntent{part}, live)
		for _, finding := range described {
			if hasFix := finding.GetFix().GetEdits() != nil; hasFix != strings.Contains(finding.GetPath(), "[name=host]") {
				t.Errorf("%s has the fix %v", finding.GetPath(), finding.GetFix())
			}
		}
		snapshot, _ := xe.Encode(live)
		if kept := fmt.Sprintf("%s %s", snapshot, xe.Redact(resourceOf(c.resource)).Attributes); strings.Contains(kept, "CANARY") {
			t.Errorf("a secret is kept in %s", kept)
		}
		wantLines(t, brief(compare.All(claims, decode(t, snapshot), compare.Options{})), c.want...)
	}
	if _, gaps := declare(applet); len(gaps) != 1 || gaps[0].Reason != platform.WriteOnly {
		t.Errorf("gaps: %v", gaps)
	}
}

func TestSecretsThatOnlyTheirPlaceGivesAway(t *testing.T) {
	for _, members := range []string{
		`"crypto":{"ikev2":{"keyring":[{"name":"k","peer":[{"name":"p","pre-shared-key":{"local-option":{"hex":"CANARY"},"remote-option":{"hex":"CANARY"}}}]}]}}`,
		`"crypto":{"key":{"export":{"ec":[{"label":"l","pem":{"terminal":{"des":"CANARY","pk-3des":"CANARY"},"url":{"url-3des":"CANARY"}}}]}}}`,
		`"later":{"radsec-key":"CANARY","access-token":"CANARY","trap-community":"CANARY","password":{"type":{"zero":"CANARY"}},"key":{"text":"CANARY"}}`,
		`"later":{"upload":"https://u:CANARY@a/x","command":"enable secret CANARY"}`,
	} {
		if snapshot, _ := xe.Encode(native(t, members)); strings.Contains(string(snapshot), "CANARY") {
			t.Errorf("a secret is kept in %s", snapshot)
		}
	}
}
