package iosxe

import (
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/netdrift/netdrift/compare"
	"github.com/netdrift/netdrift/internal/platform/iosxe/command"
	"github.com/netdrift/netdrift/internal/platform/iosxe/running"
	"github.com/netdrift/netdrift/internal/test/testenv"
	"github.com/netdrift/netdrift/model"
)

var pairsFolder = flag.String("pairs", "testdata", "a folder with running configurations as NAME.txt, and their models as NAME.json or NAME.xml")

func readFile(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// eachText runs a test for each running configuration of the folder -pairs.
func eachText(t *testing.T, test func(t *testing.T, path, text string)) {
	paths, _ := filepath.Glob(filepath.Join(*pairsFolder, "*.txt"))
	if len(paths) == 0 {
		t.Fatalf("%s holds no text", *pairsFolder)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) { test(t, path, readFile(t, path)) })
	}
}

// flatLines gives each line after its parents, as in "interface Loopback0 > shutdown".
func flatLines(parents string, lines []running.Line) (flat []string) {
	for _, line := range lines {
		text := parents + running.Shown(line.Text)
		flat = append(append(flat, text), flatLines(text+" > ", line.Below)...)
	}
	return slices.Compact(slices.Sorted(slices.Values(flat)))
}

var tableFeatures = regexp.MustCompile(`^(no )?(interface|vlan|ip access-list|access-list|ipv?6? prefix-list|route-map|ipv?6? route|` +
	`router (bgp|ospf)|vrf|username|enable|aaa|tacacs|radius|line|snmp-server|ntp|logging)\b`)

func TestTheTablePrintsWhatADeviceDoes(t *testing.T) {
	eachText(t, func(t *testing.T, path, text string) {
		models, _ := filepath.Glob(strings.TrimSuffix(path, "txt") + "[jx]*")
		if len(models) == 0 {
			return
		}
		shown := flatLines("", running.Lines(parsed(t, text).Get(running.Root)))
		printed := flatLines("", command.Compare(model.Node{}, parsed(t, readFile(t, models[0])).Get("native")).Want)
		for _, line := range printed {
			if !slices.Contains(shown, line) {
				t.Errorf("the device does not show %q", line)
			}
		}
		shown = slices.DeleteFunc(shown, func(line string) bool { return !tableFeatures.MatchString(line) })
		lacking := slices.DeleteFunc(slices.Clone(shown), func(line string) bool { return slices.Contains(printed, line) })
		t.Logf("printed %d lines, and of the table's features %d of %d; not %q", len(printed), len(shown)-len(lacking), len(shown), lacking)
		if len(lacking)*5 > len(shown) {
			t.Error("the table covers less than 80% of the lines of its features")
		}
	})
}

func TestFindingsAsCommands(t *testing.T) {
	wanted := readFile(t, "testdata/switch.json")
	for _, test := range []struct{ name, old, new, diff, fix string }{
		{
			"the defining case", `"bgp": [65001]`, `"bgp": [65001, 65002]`,
			"  route-map OUT permit 10|-  match source-protocol bgp 65001|+  match source-protocol bgp 65001 65002",
			"route-map OUT permit 10| no match source-protocol bgp 65002",
		},
		{"a switch", `"server": false`, `"server": true`, "- no ip http server|+ ip http server", "no ip http server"},
		{"a hidden default", `"redirects": false`, `"redirects": true`, "  interface Vlan10|-  no ip redirects", "interface Vlan10| no ip redirects"},
		{"a flag", `{"name": "1/0/3"}`, `{"name": "1/0/3", "shutdown": [null]}`, "  interface GigabitEthernet1/0/3|+  shutdown", "interface GigabitEthernet1/0/3| no shutdown"},
		{
			"a word of an entry", `"dst-eq": "www"`, `"dst-eq": 22`,
			"  ip access-list extended USERS-IN|-  10 permit tcp 198.51.100.0 0.0.0.255 any eq www|+  10 permit tcp 198.51.100.0 0.0.0.255 any eq 22",
			"ip access-list extended USERS-IN| no 10| 10 permit tcp 198.51.100.0 0.0.0.255 any eq www",
		},
		{"a word that the table lacks", `"dst-eq": "www"`, `"dst-eq": "www", "reflect": "R"`, "", ""},
		{
			"a header", `"operation": "permit"`, `"operation": "deny"`,
			"- route-map OUT permit 10|+ route-map OUT deny 10", "route-map OUT permit 10",
		},
		{
			"a user is removed without the secret", `{"name": "legacy"`, `{"name": "guest", "secret": {"secret": "CANARY"}}, {"name": "legacy"`,
			"+ username guest secret (secret)", "no username guest",
		},
		{
			"a privilege is set without the secret", `{"name": "legacy"`, `{"name": "legacy", "privilege": 15`,
			"- username legacy password (secret)|+ username legacy privilege 15 password (secret)", "username legacy privilege 1",
		},
		{
			"a secret is not written", `"password": {"enctype": 0, "text": "CANARY-bgp"},`, ``,
			"  router bgp 65000|-  neighbor 192.0.2.2 password (secret)", "",
		},
		{
			"an address family is left", `"activate": [null], `, ``,
			"  router bgp 65000|   address-family ipv4|-   neighbor 192.0.2.2 activate",
			"router bgp 65000| address-family ipv4|  neighbor 192.0.2.2 activate| exit-address-family",
		},
		{"a port cannot be removed", `{"name": "1/0/3"}`, `{"name": "1/0/3"}, {"name": "1/0/9", "mtu": 9000}`, "+ interface GigabitEthernet1/0/9|+  mtu 9000", ""},
		{"a value with a line break", `"hall 2"`, `"hall 2\nusername x"`, "- snmp-server location hall 2", ""},
	} {
		t.Run(test.name, func(t *testing.T) {
			live := parsed(t, strings.Replace(wanted, test.old, test.new, 1))
			findings := compare.All(claimsOf(parsed(t, wanted)), live, strict)
			if len(findings) != 1 {
				t.Fatalf("got %q", brief(findings))
			}
			commands := xe.Commands(findings[0], live)
			wantLines(t, []string{strings.Join(commands.Diff, "|"), strings.Join(commands.Fix, "|")}, test.diff, test.fix)
		})
	}
}

func parsed(t *testing.T, text string) model.Node {
	t.Helper()
	return decode(t, []byte(text))
}

func TestEachChangeOfTheCampusIsShownAsCommands(t *testing.T) {
	folder := filepath.Dir(testenv.Shared(t, "cases/campus/live/sw1.json"))
	paths, _ := filepath.Glob(filepath.Join(folder, "*-*.json"))
	for _, path := range paths {
		live := parsed(t, readFile(t, path))
		earlier := parsed(t, readFile(t, filepath.Join(folder, live.Get("native").Get("hostname").Value()+".json")))
		differences := sinceBaseline(earlier, live)
		if len(differences) == 0 {
			t.Errorf("%s shows no difference", path)
		}
		for _, f := range differences {
			commands := xe.Commands(f, live)
			t.Logf("%s: %q %q", filepath.Base(path), commands.Diff, commands.Fix)
			if text := strings.Join(commands.Diff, "\n"); text == "" || regexp.MustCompile(`CANARY|\$9\$|secret:`).MatchString(text) {
				t.Errorf("%s: %s is shown as %q", path, f.Path, text)
			}
		}
	}
}

// sinceBaseline returns the findings and the changes, with no intent.
func sinceBaseline(earlier, live model.Node) []model.Finding {
	outcome := compare.Baseline{Tree: earlier}.Compare(model.NewClaims(xe.Schema(), xe), live, compare.BaselineOptions{})
	for _, change := range outcome.Changes {
		outcome.Findings = append(outcome.Findings, change.Finding)
	}
	return outcome.Findings
}
