package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/netdrift/netdrift/internal/test/openssh"
	"github.com/netdrift/netdrift/internal/test/testenv"
)

func switchText(t *testing.T) string {
	text, err := os.ReadFile(filepath.Join(testenv.Root(), "internal/platform/iosxe/testdata/switch.txt"))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestDiffTakesCLIText(t *testing.T) {
	text := switchText(t)
	inFolder(t, "old.txt", text, "new.txt", strings.Replace(text, "no ip http server", "ip http server", 1), "cut.txt", text[:900],
		"empty.txt", "\n", "pasted.cfg", "hostname sw1\nno\u00a0ip http server\n", "indented.cfg", "interface Vlan1\n\u00a0description a\n",
		"prose.cfg", "snmp-server location hall\u00a02\nbanner motd #keep\u00a0out#\n",
		"golden.cfg", "no ip http server\nsnmp-server location hall {{ hall }}\n", "models", `{"Cisco-IOS-XE-native:native": {"version": "17.15"}}`)
	for _, test := range []struct {
		arguments string
		status    int
		text      string
	}{
		{"--intent old.txt --live old.txt", 0, "in sync"},
		{"--intent old.txt --live new.txt", 2, "- no ip http server\n      + ip http server"},
		{"--baseline old.txt --live new.txt", 2, "(critical)"},
		{"--intent golden.cfg --live new.txt --label hall=2 --fix", 2, "cli in configuration mode"},
		{"--intent golden.cfg --live old.txt --verbose", 0, "the target has no such label"},
		{"--intent pasted.cfg --live old.txt", 1, "line 2: it holds a no-break space"},
		{"--intent indented.cfg --live old.txt", 1, "line 2: it holds a no-break space"},
		{"--intent prose.cfg --live old.txt", 2, `keep\u00a0out`},
		{"--intent golden.cfg --live empty.txt", 1, "empty.txt is empty"},
		{"--intent old.txt --live cut.txt", 1, "cut short"},
		{"--intent cut.txt --live old.txt", 1, "cut short"},
		{"--intent old.txt --live models", 1, "not read as CLI text"},
		{"--baseline old.txt --live models", 1, "CLI text"},
	} {
		t.Run(test.arguments, func(t *testing.T) {
			invoke(t, append([]string{"diff"}, strings.Fields(test.arguments)...)...).wants(test.status, test.text)
		})
	}
}

func TestAStartWithoutTerraform(t *testing.T) {
	device := openssh.Start(t, switchText(t))
	t.Chdir(t.TempDir())
	invoke(t, "init", "--ssh", "a:CANARY@sw1").wants(1, "USER@HOST")
	invoke(t, "init", "--ssh", device.Username+"@"+device.Address).wants(0, "netdrift run")
	written, err := os.ReadFile(defaultConfig)
	if err != nil {
		t.Fatal(err)
	}
	save(t, defaultConfig, strings.NewReplacer(
		"password: ${NETDRIFT_PASSWORD}", "key_file: "+device.KeyFile, "~/.ssh/known_hosts", device.KnownHosts,
	).Replace(string(written)))
	invoke(t, "doctor").wants(0, "the host key is trusted")
	invoke(t, "snapshot", "--dir", "before").wants(0)
	invoke(t, "check", "--baseline", "before").wants(0)
	device.Configure(strings.Replace(switchText(t), "CANARY-community RO", "CANARY-community RW", 1))
	invoke(t, "check", "--baseline", "before").wants(2, "+ snmp-server community (secret) RW MGMT")
	device.Configure("% Invalid input detected at '^' marker.\n")
	invoke(t, "doctor").wants(1, "privilege 15")
}

func TestATextSnapshotIsNamedAsText(t *testing.T) {
	inFolder(t, "backups/sw1", switchText(t), "before/sw1.json", routerWith("65001"),
		defaultConfig, "intents: []\ntargets: [{name: sw1, backup: {folder: backups}}]")
	invoke(t, "snapshot", "--dir", "before").wants(0)
	if files, _ := filepath.Glob("before/*"); len(files) != 1 || filepath.Base(files[0]) != "sw1.cfg" {
		t.Fatalf("the snapshots are %q", files)
	}
	invoke(t, "check", "--baseline", "before").wants(0)
	save(t, "backups/sw1", strings.Replace(switchText(t), "no ip http server", "ip http server", 1))
	invoke(t, "check", "--baseline", "before").wants(2, "+ ip http server")
}
