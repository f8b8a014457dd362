package iosxe

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/netdrift/netdrift/compare"
	"github.com/netdrift/netdrift/internal/platform/iosxe/running"
	"github.com/netdrift/netdrift/model"
)

// paged puts a paging mark before every 20th row.
func paged(text, mark string) string {
	rows := strings.Split(text, "\n")
	for i := 20; i < len(rows); i += 20 {
		rows[i] = mark + rows[i]
	}
	return strings.Join(rows, "\n")
}

func TestATextEqualsItselfHoweverItWasKept(t *testing.T) {
	eachText(t, func(t *testing.T, _, text string) {
		tree := parsed(t, text)
		encoded, err := xe.Encode(tree)
		if err != nil {
			t.Fatal(err)
		}
		plain := regexp.MustCompile(`</?(rpc-reply|data|cli-config-data-block)[^>]*>`).ReplaceAllString(text, "")
		wipe := strings.Repeat("\b", 9)
		for name, variant := range map[string]string{
			"encoded":            string(encoded),
			"CRLF":               strings.ReplaceAll(text, "\n", "\r\n"),
			"prompts":            "sw1#terminal length 0\nsw1#show running-config\n" + plain + "\n\nsw1#",
			"login":              "Keep out.\nBuilding configuration...\n" + plain,
			"timestamp":          "! Last configuration change at 10:00:00 UTC Tue Mar 3 2026 by bob\n" + plain,
			"paged":              paged(plain, " --More-- "+wipe+"        "+wipe),
			"paged and copied":   paged(plain, " --More--         "),
			"paged on own lines": paged(plain, " --More-- \n"),
			"with syslog":        strings.Replace(plain, "\nhostname", "\n*Mar  2 09:12:44.123: %SYS-5-CONFIG_I: Configured from console\nhostname", 1),
			"clock period":       strings.Replace(plain, "\nhostname", "\nntp clock-period 17180000\nhostname", 1),
		} {
			live := parsed(t, variant)
			if found := append(compare.All(claimsOf(tree), live, strict), sinceBaseline(tree, live)...); len(found) > 0 || live.Digest() != tree.Digest() {
				t.Errorf("%s: %q", name, brief(found))
			}
		}
		secrets := regexp.MustCompile(`(?m)CANARY|\$\d\$|(password|secret|key) [057-9] \S+`)
		if leak := secrets.Find(encoded); leak != nil {
			t.Errorf("a secret is kept: %s", leak)
		}
	})
}

func TestTextAndModelsAreEncodedTogether(t *testing.T) {
	tree := parsed(t, readFile(t, "testdata/switch.json")).With(nil, parsed(t, readFile(t, "testdata/switch.txt")).Get(running.Root))
	encoded, err := xe.Encode(tree)
	if err != nil || strings.Contains(string(encoded), "CANARY") {
		t.Fatalf("got %v and %s", err, encoded)
	}
	if decode(t, encoded).Digest() != tree.Digest() {
		t.Error("it is another tree after decoding")
	}
	// With the models at hand, the baseline watches only those.
	edited := tree.With(nil, parsed(t, "hostname other\nend").Get(running.Root))
	wantLines(t, brief(sinceBaseline(tree, edited)))
}

func TestATextWithoutItsEndIsRefused(t *testing.T) {
	text := readFile(t, "testdata/switch.txt")
	for cut := strings.Index(text, "hostname"); cut < len(text)-len("end\n"); cut += 37 {
		if _, err := xe.Decode([]byte(text[:cut])); err == nil {
			t.Fatalf("took the first %d bytes", cut)
		}
	}
	if _, err := xe.Decode([]byte("hostname a\n")); !errors.Is(err, running.ErrNoEnd) {
		t.Errorf("got %v", err)
	}
}

// paste enters commands as a device would, as far as the tests need. It shares nothing with how fixes are made.
func paste(lines, commands []running.Line) []running.Line {
	replaces := regexp.MustCompile(`^(hostname|description|switchport (access vlan|mode|trunk \w+ vlan)|exec-timeout|router-id|set \S+|name|` +
		`snmp-server location|ip domain name|stopbits|rd|ntp source|logging buffered|neighbor \S+ (remote-as|update-source)|net|` +
		`ip ssh version|aaa \S+ \S+ \S+|spanning-tree mode|transport input|channel-group|vrf forwarding|address ipv4|encapsulation|` +
		`privilege level|length|license boot level|diagnostic bootup level|snmp-server trap-source|is-type|metric-style|service timestamps \S+) `)
	lines = slices.Clone(lines)
	for _, c := range commands {
		word, rest, _ := strings.Cut(c.Text, " ")
		text := c.Text
		at := slices.IndexFunc(lines, func(line running.Line) bool { return line.Text == text })
		switch {
		case text == "exit-address-family":
		case at >= 0:
			lines[at].Below = paste(lines[at].Below, c.Below)
		case word == "no" || word == "default":
			count := len(lines)
			lines = slices.DeleteFunc(lines, func(line running.Line) bool {
				if _, after, _ := strings.Cut(line.Text, " "); strings.HasPrefix(after, "remark") && !strings.Contains(rest, "remark") {
					return false
				}
				exact := slices.ContainsFunc(lines, func(line running.Line) bool { return line.Text == rest })
				return line.Text == rest || word == "default" && line.Text == "no "+rest || !exact && strings.HasPrefix(line.Text, rest+" ")
			})
			if len(lines) == count && word == "no" {
				lines = append(lines, running.Line{Text: text})
			}
		default:
			start := replaces.FindString(text)
			lines = slices.DeleteFunc(lines, func(line running.Line) bool {
				return start != "" && strings.HasPrefix(line.Text, start) || line.Text == "no "+text
			})
			lines = append(lines, running.Line{Text: text, Below: paste(nil, c.Below)})
		}
	}
	// A device sorts numbered entries.
	number := func(line running.Line) (n int) { _, _ = fmt.Sscanf(line.Text, "%d ", &n); return n }
	slices.SortStableFunc(lines, func(a, b running.Line) int { return number(a) - number(b) })
	return lines
}

func withCommands(t *testing.T, tree model.Node, rows []string) model.Node {
	t.Helper()
	commands, err := running.ParseSnippet(strings.Join(rows, "\n"), running.SecretSchema(xe.Schema()).Seal)
	if err != nil {
		t.Fatal(err)
	}
	return parsed(t, strings.Join(running.Rows(paste(running.Lines(tree.Get(running.Root)), commands)), "\n")+"\nend")
}

func TestOneEditedLineIsOneFindingAndItsFixEndsIt(t *testing.T) {
	eachText(t, func(t *testing.T, _, text string) {
		wanted := parsed(t, text)
		claims, rows := claimsOf(wanted), running.Rows(running.Lines(wanted.Get(running.Root)))
		depth := func(i int) int { return len(rows[i]) - len(strings.TrimLeft(rows[i], " ")) }
		// These have one value, so that another value is the same setting.
		valued := regexp.MustCompile(`^ *(hostname|description|switchport access vlan|router-id|name|stopbits|set local-preference|\d+ (permit|deny)) `)
		var editable []int
		inBanner, top := false, ""
		for i, row := range rows {
			if depth(i) == 0 {
				top = row
			}
			marked := strings.Contains(row, "^C")
			isOwn := regexp.MustCompile(`^(version|boot-|crypto pki|license udi|memory free|class-map|policy-map)`).MatchString(top)
			if !inBanner && !marked && !isOwn && (i+1 == len(rows) || depth(i+1) <= depth(i)) {
				editable = append(editable, i)
			}
			inBanner = inBanner != marked
		}

		random, fixed := rand.New(rand.NewPCG(17, 1)), 0
		const rounds = 100
		for range rounds {
			i := editable[random.IntN(len(editable))]
			edited, indent := slices.Clone(rows), rows[i][:depth(i)]
			var kind model.Kind
			var changed []string
			switch choice := random.IntN(3); {
			case choice == 0:
				line := indent + fmt.Sprintf("feature-%d on", random.IntN(1000))
				edited, kind, changed = slices.Insert(edited, i, line), model.Unmanaged, []string{"+ " + line}
			case choice == 1 && valued.MatchString(rows[i]):
				edited[i] += "1"
				kind, changed = model.Changed, []string{"- " + rows[i], "+ " + edited[i]}
			default:
				edited, kind, changed = slices.Delete(edited, i, i+1), model.Missing, []string{"- " + running.Shown(rows[i])}
			}
			live := parsed(t, strings.Join(edited, "\n")+"\nend")
			findings, differences := compare.All(claims, live, strict), sinceBaseline(wanted, live)
			if len(findings) != 1 || findings[0].Kind != kind || len(differences) != 1 {
				t.Fatalf("%q gave %q, and against the baseline %q", changed, brief(findings), brief(differences))
			}
			for _, f := range []model.Finding{findings[0], differences[0]} {
				commands := xe.Commands(f, live)
				wantLines(t, slices.DeleteFunc(commands.Diff, func(row string) bool { return row[0] == ' ' }), changed...)
				if commands.Fix == nil {
					if !strings.Contains(changed[0], model.Hidden) && !strings.Contains(f.Path.String(), "entry") {
						t.Errorf("%q has no fix", changed)
					}
					continue
				}
				fixed++
				if left := compare.All(claims, withCommands(t, live, commands.Fix), strict); len(left) > 0 {
					t.Fatalf("after %q, the fix %q leaves %q", changed, commands.Fix, brief(left))
				}
			}
		}
		t.Logf("%d of %d findings had a fix", fixed, 2*rounds)
	})
}

func TestTheBaselineOfAText(t *testing.T) {
	text := readFile(t, "testdata/switch.txt")
	for _, test := range []struct {
		old, new string
		want     []string
	}{
		{"no ip http server", "ip http server", []string{"finding - no ip http server|+ ip http server"}},
		{"username legacy", "username guest secret 0 x\nusername legacy", []string{"finding + username guest secret (secret)"}},
		{"CANARY-bgp", "other", []string{"finding   router bgp 65000|-  neighbor 192.0.2.2 password (secret)|+  neighbor 192.0.2.2 password (secret)"}},
		{" ip access-group USERS-IN in\n", "", []string{"finding   interface Vlan10|-  ip access-group USERS-IN in"}},
		{" name USERS", " name STAFF", []string{"change   vlan 10|-  name USERS|+  name STAFF"}},
		{"key 7 05282721007E77440D041413081F", "key CANARY-tacacs", nil},
		{"0D06092A", "0D06092B", nil},
		{"version 17.15", "version 17.18", nil},
		{"line vty 5 15\n", "line vty 5\n length 0\n transport input telnet ssh\nline vty 6 15\n", nil},
	} {
		live := parsed(t, strings.Replace(text, test.old, test.new, 1))
		outcome := compare.Baseline{Tree: parsed(t, text)}.Compare(model.NewClaims(xe.Schema(), xe), live, compare.BaselineOptions{})
		var got []string
		for _, f := range outcome.Findings {
			got = append(got, "finding "+strings.Join(xe.Commands(f, live).Diff, "|"))
		}
		for _, change := range outcome.Changes {
			got = append(got, "change "+strings.Join(xe.Commands(change.Finding, live).Diff, "|"))
		}
		wantLines(t, got, test.want...)
	}
}
