package main

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/netdrift/netdrift/internal/sim/apic"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// switchWith gives a configuration with a declared VLAN, an enable secret, and more members of native.
func switchWith(secret, more string) string {
	return `{"Cisco-IOS-XE-native:native": {"version": "17.9", "vlan": {"Cisco-IOS-XE-vlan:vlan-list": [{"id": 10}]},
		"enable": {"secret": {"type": "0", "secret": "CANARY-` + secret + `"}}` + more + `}}`
}

const (
	declaredVLAN = `iosxe_vlan.users {"vlan_id": 10, "device": "sw1"}`
	guestUser    = `, "username": [{"name": "guest", "privilege": 15}]`
	newHostname  = `, "hostname": "lab"`
)

func TestDiffWithABaseline(t *testing.T) {
	inFolder(t,
		"state", stateOf(declaredVLAN), "old", switchWith("a", ""), "user", switchWith("a", guestUser), "renamed", switchWith("a", newHostname),
		"fabric", liveTenant, "named", switchWith("a", `, "hostname": "lab\u00a01"`), "cyrillic", switchWith("a", `, "hostname": "l\u0430b"`),
		"nac", stateOf(declaredVLAN, `iosxe_interface_ethernet.ethernet_unmanaged {"type": "GigabitEthernet", "name": "1", "device": "sw1"}`),
		"empty", `<rpc-reply xmlns="urn:ietf:params:xml:ns:netconf:base:1.0"><data/></rpc-reply>`, "text", "version 17.9\nhostname lab\nend\n",
		"bare", `{"Cisco-IOS-XE-native:native": {}}`,
		"telemetry", `{"Cisco-IOS-XE-mdt-cfg:mdt-config-data": {"mdt-subscription": [{"subscription-id": 1}]}}`,
		"rules.yaml", `
intents: []
defaults: {baseline: {guarded: [/native/hostname]}, username: u, password: "${UNSET}"}
targets: [{name: sw1, labels: {site: lab}, gnmi: {address: sw1.example.net}}]
severity: [{labels: {site: lab}, path: /native/username, set: info}]`,
	)
	for _, test := range []struct {
		line   string
		status int
		texts  []string
	}{
		{"--intent state --live user", 0, []string{"Additions were not looked for"}},
		{"--intent state --live user --strict", 2, []string{"username[name=guest]"}},
		{"--intent state --baseline old --live user", 2, []string{"# in no resource", "+ unmanaged  (critical)", "+ username guest privilege 15", "1 critical"}},
		{"--intent state --baseline old --live renamed", 0, []string{"in sync", `after     "lab"`, "1 change since the baseline"}},
		{"--baseline old --live old", 0, []string{"its baseline, which is all that is compared"}},
		{"--baseline old --live user --ignore /native/username", 0, nil},
		{"--baseline old --live user --ignore *", 1, []string{"would ignore everything"}},
		{"--baseline renamed --live named", 0, []string{`"lab\u00a01"`}},
		{"--baseline renamed --live cyrillic", 0, []string{`"l\u0430b"`}},
		{"--intent state --baseline old --live user --config rules.yaml", 2, []string{"+ unmanaged  (info)"}},
		{"--intent state --baseline old --live renamed --config rules.yaml", 2, []string{"+ unmanaged  (critical)"}},
		{"--intent nac --live old", 0, []string{"in sync"}},
		{"--intent state --baseline fabric --live old", 1, []string{"cannot read the baseline fabric as iosxe"}},
		{"--intent state --baseline absent --live old", 1, []string{"cannot read absent"}},
		{"--baseline empty --live user", 1, []string{"cannot read the baseline empty"}},
		{"--baseline bare --live user", 2, []string{"username[name=guest]"}},
		{"--intent state --live bare", 2, []string{"- missing"}},
		{"--baseline text --live text", 0, nil},
		{"--baseline text --live user", 1, []string{"no root in common"}},
		{"--baseline telemetry --live telemetry", 0, nil},
		{"--live old", 1, []string{"intent", "baseline"}},
	} {
		t.Run(test.line, func(t *testing.T) {
			invoke(t, append([]string{"diff"}, strings.Fields(test.line)...)...).wants(test.status, test.texts...)
		})
	}
	r := invoke(t, "diff", "--baseline", "old", "--live", "renamed", "--output", "json").wants(0).report()
	if len(r.GetChanges()) != 1 || r.GetChanges()[0].GetPath() != "/native/hostname" || r.GetTargets()[0].GetState() != pb.StateUnchanged {
		t.Errorf("got %v", r)
	}
}

func TestCheckWithSnapshots(t *testing.T) {
	before, after := startRouter(t, switchWith("a", "")), startRouter(t, switchWith("b", guestUser+newHostname))
	fleet := func(intents, sw1, sw2 string) string {
		return simLogin + fmt.Sprintf("intents: [%s]\ntargets: [{name: sw1, %s}, {name: sw/2, %s}]\n", intents, sw1, sw2)
	}
	const state, golden = "{name: core, source: state}", "{name: golden, source: snapshots/sw1.json, target: sw1}"
	inFolder(t, "state", stateOf(declaredVLAN),
		defaultConfig, fleet(state, overGNMI(before), overGNMI(before)),
		"later.yaml", fleet(state, overNETCONF(after), overGNMI(after)+", baseline: false"),
		"golden.yaml", fleet(golden, overNETCONF(before), overGNMI(before)),
		"golden-later.yaml", fleet(golden, overGNMI(after), overGNMI(before)),
		"wrong.yaml", fleet("{name: golden, source: wrong.yaml, target: sw1}", overGNMI(before), overGNMI(before)),
	)
	invoke(t, "check", "--baseline", "snapshots").wants(1, "snapshot --dir snapshots")
	invoke(t, "snapshot").wants(1, "or --dir")
	invoke(t, "snapshot", "--dir", "snapshots").wants(0, "Wrote 2 snapshots")

	invoke(t, "check", "--baseline", "snapshots").wants(0, "sw1 (iosxe): in sync", "sw/2 (iosxe): no finding against its baseline")
	invoke(t, "check", "-c", "later.yaml").wants(0, "Additions were not looked for")
	invoke(t, "check", "-c", "later.yaml", "--strict").wants(2, "username[name=guest]")
	invoke(t, "check", "-c", "later.yaml", "--baseline", "snapshots").
		wants(2, "2 unmanaged", "/native/enable/secret/secret", "username[name=guest]", "1 change", "passed over 1 target")

	invoke(t, "check", "-c", "golden.yaml").wants(0, "sw1 (iosxe): in sync")
	invoke(t, "check", "-c", "golden-later.yaml", "--strict").wants(2, "# golden", "/native/enable/secret/secret", "/native/hostname")
	invoke(t, "check", "-c", "wrong.yaml").wants(1, "nor a saved configuration of iosxe")

	save(t, "snapshots/sw1.json", "{")
	invoke(t, "check", "--baseline", "snapshots").wants(1, "cannot read the baseline snapshots/sw1.json")
}

func TestASnapshotOfAFabricAsItsIntent(t *testing.T) {
	fabric, err := apic.Start([]byte(liveTenant), apic.Options{Username: simUser, Password: simPassword})
	if err != nil {
		t.Fatal(err)
	}
	defer fabric.Close()
	target := fmt.Sprintf("targets: [{name: dc, apic: {urls: [%q]}, tls: {fingerprint: %q}}]\n", fabric.URLs()[0], fabric.Fingerprint())
	inFolder(t, defaultConfig, simLogin+target+"intents: []", "golden.yaml", simLogin+target+"intents: [{name: golden, source: dc.json, target: dc}]")
	invoke(t, "snapshot", "dc", "--out", "dc.json").wants(0)
	invoke(t, "check", "-c", "golden.yaml").wants(0, "dc (aci): in sync")

	snapshot, err := os.ReadFile("dc.json")
	if err != nil {
		t.Fatal(err)
	}
	save(t, "dc.json", strings.Replace(string(snapshot), "edited", "wanted", 1))
	invoke(t, "check", "-c", "golden.yaml").wants(2, `expected  "wanted"`)
}
