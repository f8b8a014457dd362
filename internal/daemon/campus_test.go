package daemon_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	sim "github.com/netdrift/netdrift/internal/sim/iosxe"
	"github.com/netdrift/netdrift/internal/test/corpus"
	"github.com/netdrift/netdrift/internal/test/testenv"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// campusEdit is a change by hand on the campus. Its outcome is the severity of its findings, or the kind of its changes.
type campusEdit struct{ device, name, outcome, under string }

var campusEdits = []campusEdit{
	{"sw1", "add-user", "critical", "username[name=guest]"},
	{"sw1", "http-server", "critical", "ip/http"},
	{"sw1", "change-enable-secret", "critical", "enable"},
	{"sw1", "remove-enable-secret", "critical", "enable"},
	{"sw1", "remove-tacacs-key", "critical", "tacacs/server[name=ise1]"},
	{"sw1", "user-nopassword", "critical", "username[name=breakglass]"},
	{"sw1", "aaa-none", "critical", "aaa/authentication/login[name=default]"},
	{"sw1", "add-snmp-rw", "critical", "snmp-server/"},
	{"sw1", "shut-port", "warning", "interface/GigabitEthernet[name=1/0/1]/shutdown"},
	{"sw1", "shut-port-declared", "warning", "interface/GigabitEthernet[name=1/0/2]/shutdown"},
	{"sw1", "access-vlan", "warning", "interface/GigabitEthernet[name=1/0/1]"},
	{"sw1", "spare-port-trunk", "added", "interface/GigabitEthernet[name=1/0/5]"},
	{"rt1", "add-acl", "info", "ip/access-list/extended[name=TEMP]"},
	{"rt1", "remove-bgp-password", "critical", "router/bgp[id=65000]/neighbor[id=192.0.2.201]"},
	{"rt1", "add-bgp-neighbor", "warning", "router/bgp[id=65000]/neighbor[id=192.0.2.66]"},
	{"rt1", "add-acl-line", "warning", "ip/access-list/extended[name=EDGE-IN]/access-list-seq-rule[sequence=5]"},
	{"rt1", "narrow-acl-line", "warning", "ip/access-list/extended[name=EDGE-IN]/access-list-seq-rule[sequence=90]"},
	{"rt1", "acl-second-port", "warning", "ip/access-list/extended[name=EDGE-IN]/access-list-seq-rule[sequence=20]"},
	{"rt1", "prefix-le-32", "warning", "ip/prefix-lists/"},
	{"rt1", "unbind-acl", "critical", "interface/GigabitEthernet[name=1]"},
}

// newCampus has a device for each edit, named after it, so that one daemon sees all of them at once.
func newCampus(t *testing.T, protocol string) *lab {
	t.Parallel()
	l := &lab{t: t, dir: t.TempDir(), routers: map[string]*sim.Device{}}
	var intents, targets strings.Builder
	for _, edit := range campusEdits {
		run := corpus.Campus(edit.device, edit.device+".json")
		device := must(sim.Start(sim.Options{Config: run.LiveFile(t), Username: "monitor", Password: "CANARY-login", NETCONF: true}))
		t.Cleanup(device.Stop)
		l.routers[edit.name] = device

		state := must(os.ReadFile(filepath.Join(run.Folder, run.Intent)))
		l.write(edit.name+".tfstate", string(state))
		fmt.Fprintf(&intents, "- {name: %[1]s, source: %[1]s.tfstate, rename: {%s: %[1]s}}\n", edit.name, edit.device)
		access := fmt.Sprintf("{address: %q, plaintext: true}", device.GNMIAddress())
		if protocol == "netconf" {
			access = fmt.Sprintf("{address: %q, fingerprint: %q}", device.NETCONFAddress(), device.HostKeyFingerprint())
		}
		fmt.Fprintf(&targets, "- {name: %s, username: monitor, password: CANARY-login, %s: %s}\n", edit.name, protocol, access)
	}
	l.write("netdrift.yaml", "listen: 127.0.0.1:0\nnats: {listen: '127.0.0.1:0'}\n"+noConfirms+"intents:\n"+intents.String()+"targets:\n"+targets.String())
	t.Cleanup(l.stop)
	return l
}

// outcomes gives what has been published of a target's findings and changes, each as an outcome and a path.
func (l *lab) outcomes(target string) (lines []string) {
	for _, e := range l.heard("") {
		switch {
		case e.Target != target:
		case e.Change != nil:
			lines = append(lines, strings.TrimPrefix(e.Type, "netdrift.change.")+" "+e.Change.Path)
		case e.Finding != nil:
			lines = append(lines, e.Finding.Severity+" "+e.Finding.Path)
		}
	}
	return lines
}

func (l *lab) awaitAllInSync() {
	l.t.Helper()
	testenv.Eventually(l.t, "every target is in sync", func() bool {
		targets := l.daemon.Targets()
		return len(targets) == len(l.routers) && !slices.ContainsFunc(targets, func(t *pb.Target) bool { return t.State != pb.StateInSync })
	})
}

func TestEveryChangeOnTheCampusIsFoundLive(t *testing.T) {
	for _, protocol := range []string{"gnmi", "netconf"} {
		for when, whileDown := range map[string]bool{"while running": false, "while down": true} {
			t.Run(protocol+" "+when, func(t *testing.T) {
				l := newCampus(t, protocol)
				l.boot()
				l.awaitAllInSync()
				l.expectNothing()

				if whileDown {
					l.stop()
				}
				for _, edit := range campusEdits {
					l.ok(l.routers[edit.name].Load(corpus.Campus(edit.device, "drift-"+edit.name+".json").LiveFile(t)))
				}
				if whileDown {
					l.boot()
				}
				for _, edit := range campusEdits {
					testenv.Eventually(t, edit.name+" is published", func() bool { return len(l.outcomes(edit.name)) > 0 })
				}

				for _, edit := range campusEdits {
					want := edit.outcome + " /native/" + edit.under
					if got := l.outcomes(edit.name); slices.ContainsFunc(got, func(line string) bool { return !strings.HasPrefix(line, want) }) {
						t.Errorf("%s gave %q, want only %s…", edit.name, got, want)
					}
					l.ok(l.routers[edit.name].Load(corpus.Campus(edit.device, edit.device+".json").LiveFile(t)))
				}
				l.awaitAllInSync()
			})
		}
	}
}
