package main

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/netdrift/netdrift/internal/cli/doctor"
	"github.com/netdrift/netdrift/internal/cli/report"
	apicsim "github.com/netdrift/netdrift/internal/sim/apic"
	iosxesim "github.com/netdrift/netdrift/internal/sim/iosxe"
	ndosim "github.com/netdrift/netdrift/internal/sim/ndo"
)

// The configurations differ from the states below, and every name and address in them holds "corp" or 198.51.100.
const (
	patientDevice = `{"Cisco-IOS-XE-native:native": {"version": "17.15", "hostname": "corp-edge",
		"username": [{"name": "corpadmin", "password": {"encryption": "0", "password": "CANARY-user"}}],
		"snmp-server": {"Cisco-IOS-XE-snmp:community-config": [{"name": "CANARY-community"}]},
		"interface": {"Loopback": [{"name": 1, "description": "to Corp HQ", "vrf": {"forwarding": "corp"},
			"ip": {"address": {"primary": {"address": "198.51.100.7", "mask": "255.255.255.0"}}}}]}}}`
	patientFabric = `{"imdata": [{"fvTenant": {"attributes": {"dn": "uni/tn-corp", "name": "corp", "descr": "corp shop"}, "children": [
		{"fvBD": {"attributes": {"name": "corp-web", "rn": "BD-corp-web"}, "children": [
			{"fvSubnet": {"attributes": {"ip": "198.51.100.1/24", "rn": "subnet-[198.51.100.1/24]"}}}]}}]}}]}`
	patientText = "version 17.15\nhostname corp-edge\nenable password CANARY-enable\nend\n"
	patientNDO  = `{"api/v1/tenants/0123456789abcdef01234567": {"id": "0123456789abcdef01234567", "name": "corp", "description": "corp shop"},
		"api/v1/schemas/89abcdef0123456789abcdef": {"id": "89abcdef0123456789abcdef", "displayName": "Corp", "_updateVersion": 1, "templates": [
			{"name": "corp1", "vrfs": [{"name": "corp", "vrfRef": "/schemas/89abcdef0123456789abcdef/templates/corp1/vrfs/corp"}]}]}}`
)

var patientStates = map[string]string{
	"iosxe": `"type": "iosxe_interface_loopback", "instances": [{"attributes": {"name": 1, "description": "declared"}}]`,
	"aci":   `"type": "aci_tenant", "instances": [{"attributes": {"id": "uni/tn-corp", "name": "corp", "description": "declared"}}]`,
	"mso": `"type": "mso_tenant", "instances": [{"attributes": {"id": "0123456789abcdef01234567", "name": "corp", "description": "declared"}}]},
		{"mode": "managed", "name": "a", "provider": "provider[\"registry.terraform.io/ciscodevnet/mso\"]", "type": "mso_schema_template_vrf",
		"instances": [{"attributes": {"schema_id": "89abcdef0123456789abcdef", "template": "corp1", "name": "corp"}}]`,
}

// A patient starts a simulator, and returns its Terraform provider and the keys of a target that reaches it.
type patient func(t *testing.T) (provider, target string)

const patientPassword = "CANARY-login"

func started[T any](t *testing.T, server T, err error) T {
	if err != nil {
		t.Fatal(err)
	}
	return server
}

func device(protocol string, quirks iosxesim.Quirks, change ...func(*iosxesim.Device)) patient {
	return func(t *testing.T) (string, string) {
		d, err := iosxesim.Start(iosxesim.Options{
			Config: []byte(patientDevice), TLS: true, NETCONF: true, Username: "corpmon", Password: patientPassword, Quirks: quirks,
		})
		t.Cleanup(started(t, d, err).Stop)
		for _, apply := range change {
			apply(d)
		}
		sections := map[string]string{
			"gnmi":    fmt.Sprintf("gnmi: {address: %q}, tls: {fingerprint: %q}", d.GNMIAddress(), d.Fingerprint()),
			"netconf": fmt.Sprintf("netconf: {address: %q, fingerprint: %q}", d.NETCONFAddress(), d.HostKeyFingerprint()),
		}
		sections["ssh"] = "ssh" + strings.TrimPrefix(sections["netconf"], "netconf") // That server gives no shell.
		sections["both"] = sections["gnmi"] + ", " + sections["netconf"]
		return "iosxe", sections[protocol]
	}
}

// backedUp is a device that is read from the file of a backup tool too.
func backedUp(text string) patient {
	return func(t *testing.T) (string, string) {
		folder := t.TempDir()
		if err := os.WriteFile(filepath.Join(folder, "corp1"), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		return device("netconf", iosxesim.Quirks{}).with("", fmt.Sprintf("backup: {folder: %q}", folder))(t)
	}
}

func fabric(roles map[string]string, change ...func(*apicsim.Fabric)) patient {
	return func(t *testing.T) (string, string) {
		f, err := apicsim.Start([]byte(patientFabric), apicsim.Options{Username: "corpmon", Password: patientPassword, Roles: roles})
		t.Cleanup(started(t, f, err).Close)
		for _, apply := range change {
			apply(f)
		}
		return "aci", fmt.Sprintf("apic: {urls: [%q]}, tls: {fingerprint: %q}", f.URLs()[0], f.Fingerprint())
	}
}

func orchestrator(options ndosim.Options, change ...func(*ndosim.Server)) patient {
	return func(t *testing.T) (string, string) {
		options.Username, options.Password = "corpmon", patientPassword
		s, err := ndosim.Start([]byte(patientNDO), options)
		t.Cleanup(started(t, s, err).Close)
		for _, apply := range change {
			apply(s)
		}
		return "mso", fmt.Sprintf("ndo: {url: %q}, tls: {fingerprint: %q}", s.URL, s.Fingerprint())
	}
}

// with edits the keys of the patient's target: it replaces old by new, or with no old adds new.
func (p patient) with(old, new string) patient {
	return func(t *testing.T) (string, string) {
		provider, target := p(t)
		if old == "" {
			return provider, target + ", " + new
		}
		return provider, strings.Replace(target, old, new, 1)
	}
}

// unpinned removes what makes the patient's certificate trusted.
func (p patient) unpinned() patient { return p.with("tls: {fingerprint", "labels: {fingerprint") }

// admit writes a config for the patient, and returns its path and one for a recording.
func (p patient) admit(t *testing.T) (config, recording string) {
	provider, target := p(t)
	dir := t.TempDir()
	for name, text := range map[string]string{
		"a.tfstate": fmt.Sprintf(`{"version": 4, "serial": 1, "resources": [{"mode": "managed", "name": "a",
			"provider": "provider[\"registry.terraform.io/ciscodevnet/%s\"]", %s}]}`, provider, patientStates[provider]),
		"c.yaml": fmt.Sprintf("intents: [{name: a, source: a.tfstate, target: corp1}]\ndefaults: {username: corpmon, password: %s}\n"+
			"targets: [{name: corp1, %s}]", patientPassword, target),
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return filepath.Join(dir, "c.yaml"), filepath.Join(dir, "recording.json")
}

// faults lists the steps that are not ok, each as "step:fault", and returns their cures.
func (o outcome) faults() (faults, cures string) {
	o.t.Helper()
	var printed struct{ Targets []doctor.Target }
	if err := json.Unmarshal([]byte(o.stdout), &printed); err != nil {
		o.t.Fatalf("%s\n%v", o, err)
	}
	var found []string
	failed := false
	for _, e := range printed.Targets[0].Endpoints {
		for _, step := range e.Steps {
			if step.Status != report.StepOK {
				found, cures = append(found, step.Name+":"+step.Fault), cures+strings.Join(step.Cure, "\n")
			}
			failed = failed || step.Status == report.StepFailed
		}
	}
	if failed != (o.status == 1) {
		o.t.Errorf("the exit status does not fit the steps: %s", o)
	}
	return strings.Join(found, " "), cures
}

func answering(status int) func(http.ResponseWriter, *http.Request) bool {
	return func(w http.ResponseWriter, r *http.Request) bool {
		if r.Method == http.MethodGet {
			w.WriteHeader(status)
			_, _ = io.WriteString(w, `{"imdata": []}`)
		}
		return r.Method == http.MethodGet
	}
}

type illness struct {
	patient      patient
	faults, cure string
}

// examine checks that doctor names the fault and its cure, and that a recording of the run replays to the same fault.
func (c illness) examine(t *testing.T, flags ...string) {
	config, recording := c.patient.admit(t)
	o := invoke(t, append([]string{"doctor", "-o", "json", "--config", config, "--record", recording}, flags...)...)
	if faults, cures := o.faults(); faults != c.faults || !strings.Contains(cures, c.cure) {
		t.Fatalf("want %q with the cure %q: %s", c.faults, c.cure, o)
	}
	if saved, err := os.ReadFile(recording); err != nil || strings.Contains(string(saved), "CANARY") {
		t.Errorf("the recording holds a secret, or: %v\n%s", err, saved)
	}
	want := strings.NewReplacer("tls_mismatch", "untrusted", "jump_host", "unreachable", "proxy", "unreachable").Replace(c.faults)
	o = invoke(t, "doctor", "-o", "json", "--replay", recording)
	if faults, _ := o.faults(); faults != want {
		t.Errorf("want %q: %s", want, o)
	}
}

func TestDoctorNamesEachFaultAndItsCure(t *testing.T) {
	type quirks = iosxesim.Quirks
	const (
		unproven      = "notifications:on_change_unproven"
		wrongPassword = "password: CANARY-wrong"
		anotherKey    = "SHA256:AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA"
	)
	stop := (*iosxesim.Device).Stop
	maskSecrets := func(d *iosxesim.Device) { _ = d.Delete("/native/username[name=corpadmin]/password"); d.Save() }
	edit := func(d *iosxesim.Device) { _ = d.Replace("/native/hostname", `"edited"`) }
	plainNDO := orchestrator(ndosim.Options{})
	for name, c := range map[string]illness{
		"healthy device": {device("both", quirks{}), "", ""},
		"healthy APIC":   {fabric(nil), "", ""},
		"healthy NDO":    {plainNDO, "", ""},

		"gNMI down":          {device("gnmi", quirks{}, stop), "reach:unreachable", "gnxi secure-server"},
		"gNMI unpinned":      {device("gnmi", quirks{}).unpinned(), "identity:untrusted", `fingerprint: "sha256:`},
		"gNMI without TLS":   {device("gnmi", quirks{}).with("gnmi: {", "gnmi: {plaintext: true, "), "identity:tls_mismatch", "gnmi.plaintext"},
		"gNMI login":         {device("both", quirks{RefuseLogin: true}), "login:login_refused", "yang-interfaces aaa"},
		"gNMI rights":        {device("gnmi", quirks{DenyReads: true}), "rights:denied", "username corpmon privilege 15"},
		"gNMI empty":         {device("gnmi", quirks{AnswerNothing: true}), "rights:empty_answer", "populate-read-rules"},
		"gNMI busy":          {device("gnmi", quirks{Busy: true}), "read:busy", "clear netconf-yang session"},
		"gNMI too large":     {device("gnmi", quirks{}).with("gnmi: {", "gnmi: {max_message_size: 200, "), "read:too_large", "max_message_size"},
		"gNMI strange":       {device("gnmi", quirks{EchoPassword: true}), "read:other", "--record"},
		"gNMI silent":        {device("gnmi", quirks{OnChange: iosxesim.OnChangeSilent}), unproven, "netconf-yang"},
		"gNMI samples":       {device("gnmi", quirks{OnChange: iosxesim.OnChangeRefused}), "notifications:sampling", "netconf-yang"},
		"gNMI polls":         {device("gnmi", quirks{OnChange: iosxesim.OnChangeRefused, RefuseSample: true}), "notifications:no_notifications", "syslog"},
		"NETCONF down":       {device("netconf", quirks{}, stop), "reach:unreachable", "netconf-yang"},
		"NETCONF host key":   {device("netconf", quirks{}).with(`fingerprint: "`, `fingerprint: "`+anotherKey+`"}, labels: {was: "`), "identity:untrusted", `fingerprint: "SHA256:`},
		"NETCONF login":      {device("netconf", quirks{}).with("", wrongPassword), "login:login_refused", "yang-interfaces aaa"},
		"NETCONF rights":     {device("netconf", quirks{DenyReads: true}), "rights:denied", "populate-read-rules"},
		"NETCONF empty":      {device("netconf", quirks{AnswerNothing: true}), "rights:empty_answer", "wait 5 minutes"},
		"NETCONF polls":      {device("netconf", quirks{OnChange: iosxesim.OnChangeRefused}), "notifications:no_notifications", "create-subscription"},
		"secrets are hidden": {device("netconf", quirks{}, maskSecrets), "secrets:secrets_hidden", "privilege 15"},
		"unsaved":            {device("both", quirks{}, edit), "saved:unsaved", "write memory"},
		"an old release":     {device("netconf", quirks{OldRelease: true}), "saved:save_unknown", "device-hardware-oper"},
		"jump host down": {
			device("netconf", quirks{}).with("", "jump_host: {address: '127.0.0.1:1', username: u, password: p, fingerprint: '"+anotherKey+"'}"),
			"reach:jump_host", "AllowTcpForwarding",
		},

		"SSH down":            {device("ssh", quirks{}, stop), "reach:unreachable", "transport input ssh"},
		"SSH login":           {device("ssh", quirks{RefuseLogin: true}), "login:login_refused", "vty"},
		"SSH without a shell": {device("ssh", quirks{}), "rights:denied", "never sends enable"},
		"a whole backup":      {backedUp(patientText), "", ""},
		"a cut backup":        {backedUp("version 17.15\n"), "read:backup_unusable", "backup tool"},

		"APIC down":       {fabric(nil, (*apicsim.Fabric).Close), "reach:unreachable", "proxy_url"},
		"APIC proxy down": {fabric(nil).with("apic: {", "apic: {proxy_url: '127.0.0.1:1', "), "reach:proxy", "CONNECT"},
		"APIC unpinned":   {fabric(nil).unpinned(), "identity:untrusted", "tls.ca_file"},
		"APIC login":      {fabric(nil).with("", wrongPassword), "login:login_refused", "domain"},
		"APIC read-all":   {fabric(map[string]string{"all": "read-all"}), "rights:partly_hidden", "role admin"},
		"APIC refusing":   {fabric(nil, func(f *apicsim.Fabric) { f.Controllers[0].Intercept(answering(http.StatusForbidden)) }), "rights:denied", "role admin"},
		"APIC starting":   {fabric(nil, func(f *apicsim.Fabric) { f.Hide("uni") }), "rights:empty_answer", "acidiag"},

		"NDO down":         {orchestrator(ndosim.Options{}, (*ndosim.Server).Close), "reach:unreachable", "proxy_url"},
		"NDO login":        {plainNDO.with("", wrongPassword), "login:login_refused", "password"},
		"NDO login domain": {orchestrator(ndosim.Options{Domain: "radius"}), "login:login_refused", "domain"},
		"NDO standalone":   {orchestrator(ndosim.Options{Standalone: true}), "login:wrong_service", "ndo.standalone"},
		"NDO hides a list": {orchestrator(ndosim.Options{}, func(s *ndosim.Server) { s.Deny("api/v1/tenants") }), "rights:partly_hidden", "tenants"},
		"NDO refusing":     {orchestrator(ndosim.Options{}, func(s *ndosim.Server) { s.Intercept(answering(http.StatusForbidden)) }), "rights:denied", "read-only role"},
	} {
		t.Run(name, func(t *testing.T) { c.examine(t) })
	}
}

// These faults last until the time is up, so they wait together.
func TestDoctorNamesFaultsThatTakeTime(t *testing.T) {
	if testing.Short() {
		t.Skip("it waits for timeouts")
	}
	type quirks = iosxesim.Quirks
	var waiting sync.WaitGroup
	defer waiting.Wait()
	for name, c := range map[string]illness{
		"gNMI hangs":    {device("gnmi", quirks{Hang: true}), "read:timeout", "yang-management process"},
		"NETCONF hangs": {device("netconf", quirks{Hang: true}), "read:timeout", "yang-management process"},
		"NETCONF busy":  {device("netconf", quirks{Busy: true}), "read:busy", "clear netconf-yang session"},
		"dirty":         {device("both", quirks{DirtyCandidate: true}), "read:dirty_candidate", "<discard-changes/>"},
		"locked":        {device("netconf", quirks{Locked: true}), "read:lagging", "show netconf-yang datastores"},
		"APIC busy":     {fabric(nil, func(f *apicsim.Fabric) { f.Controllers[0].Intercept(apicsim.Throttle) }), "read:busy", "throttle"},
		"NDO busy": {
			orchestrator(ndosim.Options{}, func(s *ndosim.Server) { s.Intercept(answering(http.StatusServiceUnavailable)) }), "read:busy", "health",
		},
	} {
		waiting.Go(func() { t.Run(name, func(t *testing.T) { c.examine(t, "--timeout", "3s") }) })
	}
}

func TestARecordingReplaysToTheSameFindings(t *testing.T) {
	for name, p := range map[string]patient{
		"gnmi": device("gnmi", iosxesim.Quirks{}), "netconf": device("netconf", iosxesim.Quirks{}), "backup": backedUp(patientText),
		"apic": fabric(nil), "ndo": orchestrator(ndosim.Options{}),
	} {
		t.Run(name, func(t *testing.T) {
			var config, recording string
			findings := func(flags ...string) (lines []string) {
				for _, f := range invoke(t, append([]string{"check", "-o", "json", "--config", config}, flags...)...).wants(2).report().GetFindings() {
					lines = append(lines, fmt.Sprint(f.GetId(), f.GetKind(), f.GetPath(), f.GetExpected(), f.GetActual()))
				}
				return lines
			}
			var live []string
			var anonymous string
			outer := t
			t.Run("on the device", func(t *testing.T) { // whose end stops it
				config, recording = patient(func(*testing.T) (string, string) { return p(t) }).admit(outer)
				anonymous, live = recording+".anonymous", findings()
				invoke(t, "doctor", "--config", config, "--record", recording).wants(0, "corp1", "ok      read")
				invoke(t, "doctor", "--config", config, "--record", anonymous, "--anonymize").wants(0)
			})
			if replayed := findings("--replay", recording); !slices.Equal(replayed, live) {
				t.Errorf("the replay found %q, and the device had %q", replayed, live)
			}

			saved, _ := os.ReadFile(anonymous)
			for _, private := range []string{"corp", "198.51", "canary"} {
				if strings.Contains(strings.ToLower(string(saved)), private) {
					t.Errorf("%q is left in\n%s", private, saved)
				}
			}
			invoke(t, "doctor", "--replay", anonymous).wants(0, "ok      read")
		})
	}
}

func TestABadRecordingIsNamed(t *testing.T) {
	for text, want := range map[string]string{
		"":                           "not a recording",
		`{"imdata": []}`:             "not a recording",
		`{"netdrift_recording": 99}`: "run a newer release",
		`{"netdrift_recording": 1, "targets": [null]}`:                                               "target 1 lacks",
		`{"netdrift_recording": 1, "targets": [{"name": "a", "endpoints": [{"protocol": "snmp"}]}]}`: "no simulator",
	} {
		path := filepath.Join(t.TempDir(), "r.json")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		invoke(t, "doctor", "--replay", path).wants(1, want)
	}
}
