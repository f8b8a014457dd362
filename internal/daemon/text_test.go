package daemon_test

import (
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	sim "github.com/netdrift/netdrift/internal/sim/iosxe"
	"github.com/netdrift/netdrift/internal/test/openssh"
	"github.com/netdrift/netdrift/internal/test/testenv"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

var switchText = string(must(os.ReadFile("../platform/iosxe/testdata/switch.txt")))

// awaitLines waits for an event whose finding or change has these CLI lines.
func (l *lab) awaitLines(eventType string, lines ...string) (found *pb.Event) {
	l.t.Helper()
	testenv.Eventually(l.t, fmt.Sprintf("%s comes with %q", eventType, lines), func() bool {
		events := l.heard(eventType)
		at := slices.IndexFunc(events, func(e *pb.Event) bool {
			return slices.Equal(slices.Concat(e.GetFinding().GetCli(), e.GetChange().GetCli()), lines)
		})
		if at >= 0 {
			found = events[at]
		}
		return at >= 0
	})
	return found
}

func TestADeviceWithOnlySSHIsWatchedAgainstASnippetAndItsBaseline(t *testing.T) {
	device := openssh.Start(t, switchText)
	l := newLab(t, sim.Quirks{})
	l.write("golden.cfg", "int gi1/0/1\n no shut\ntacacs server ise1\n key CANARY-tacacs\n")
	l.write("rules.yaml", "version: 1\nrules: [{name: guard, each: interface *, when: spanning-tree portfast, cli: spanning-tree bpduguard enable}]")
	l.write("netdrift.yaml", fmt.Sprintf(`{listen: "127.0.0.1:0", nats: %s, confirm: 0s, interval: 200ms,
		intents: [{name: golden, source: golden.cfg}, {name: rules, source: rules.yaml}],
		targets: [{name: sw1, username: %s, key_file: %s, ssh: {address: %q, known_hosts: %s}}]}`,
		l.nats, device.Username, device.KeyFile, device.Address, device.KnownHosts))
	l.boot()
	l.metric(`netdrift_target_up{target="sw1"} 1`)

	shut := []string{"  interface GigabitEthernet1/0/1", "-  no shutdown", "+  shutdown"}
	unguarded := []string{"  interface GigabitEthernet1/0/3", "-  spanning-tree bpduguard enable"}
	guest := []string{"+ username guest privilege 15 secret (secret)"}
	device.Configure(strings.NewReplacer(
		" spanning-tree portfast\n", " spanning-tree portfast\n shutdown\n", "1/0/3\n", "1/0/3\n spanning-tree portfast\n",
		"username legacy", "username guest privilege 15 secret 0 CANARY-guest\nusername legacy", " name USERS", " name STAFF",
	).Replace(switchText))
	if f := l.awaitLines(pb.TypeOpened, shut...).GetFinding(); f.GetCause() != "device" || f.GetFix().GetCli()[1] != " no shutdown" {
		t.Errorf("got %v", f)
	}
	l.awaitLines(pb.TypeOpened, unguarded...)
	if f := l.awaitLines(pb.TypeOpened, guest...).GetFinding(); f.GetSeverity() != pb.SeverityCritical {
		t.Errorf("got %v", f)
	}
	l.awaitLines("netdrift.change.", "  vlan 10", "-  name USERS", "+  name STAFF")

	// The baseline outlasts a restart, and a text that is cut short ends nothing.
	l.stop()
	device.Configure(switchText[:len(switchText)/2])
	l.boot()
	l.await("netdrift.target.", `no last line "end"`)
	if events := l.heard(pb.TypeResolved); len(events) > 0 {
		t.Errorf("got %v", events)
	}
	device.Configure(switchText)
	for _, lines := range [][]string{shut, unguarded, guest} {
		l.awaitLines(pb.TypeResolved, lines...)
	}
	l.awaitLines("netdrift.change.", "  vlan 10", "-  name STAFF", "+  name USERS")
	if opened := l.heard(pb.TypeOpened); len(opened) != 3 {
		t.Errorf("got %v", opened)
	}

	l.stop()
	for _, command := range device.Commands() {
		if !strings.HasPrefix(command, "show ") && !strings.HasPrefix(command, "terminal ") {
			t.Errorf("the device was sent %q", command)
		}
	}
	l.ok(filepath.WalkDir(l.path("data"), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && strings.Contains(string(must(os.ReadFile(path))), "CANARY") {
			t.Errorf("%s holds a secret", path)
		}
		return err
	}))
}

func TestTheInventoryIsRefreshed(t *testing.T) {
	l := newLab(t, sim.Quirks{})
	var answer atomic.Value
	answer.Store("[{name: sw1}]")
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, answer.Load()) }))
	defer server.Close()
	for name, text := range map[string]string{"sw1": switchText, "sw2": switchText, "golden.cfg": "ntp source Lo0"} {
		l.write(name, text)
	}
	l.write("netdrift.yaml", fmt.Sprintf(`{listen: "127.0.0.1:0", nats: %s, intents: [{name: golden, source: golden.cfg}],
		defaults: {backup: {folder: .}}, inventory: {url: %q, interval: 1ms}}`, l.nats, server.URL))
	l.boot()
	l.metric(`netdrift_target_up{target="sw1"} 1`)

	answer.Store("[{name: sw1}, {name: sw2}, {nme: sw3}]")
	l.metric(`netdrift_target_up{target="sw2"} 1`)
	l.metric(`netdrift_inventory_targets{state="skipped"} 1`)

	l.stop()
	server.Close()
	l.boot()
	l.metric(`netdrift_inventory_up 0`)
	l.metric(`netdrift_target_up{target="sw2"} 1`)
}
