package remediate

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/netdrift/netdrift/internal/config"
	"github.com/netdrift/netdrift/internal/test/testenv"
	"github.com/netdrift/netdrift/internal/text/selector"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

func load(t *testing.T, text string, mode config.Mode) (*Config, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "remediate.yaml")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return Load(path, mode)
}

func TestConfigMistakes(t *testing.T) {
	const good = "daemon: {token: t}\npolicy: {allow: [{kind: stale, action: a}]}\nactions: {a: {command: [x]}}\n"
	if c, err := load(t, good, config.Full); err != nil || !c.DryRun {
		t.Fatalf("got %+v, %v; want a dry run that needs no targets", c, err)
	}
	for _, c := range []struct{ old, changed, want string }{
		{"{token: t}", "{url: 'http://localhost'}", ":1: daemon needs token"},
		{"{token: t}", "{token: t, url: 'u:CANARY@localhost'}", ":1: the daemon's URL must look like"},
		{"allow", "deny", `unknown key "action"`},
		{"[{kind: stale, action: a}]", "[]", ":2: the policy allows nothing"},
		{"kind: stale, ", "", `:2: this rule has no selector`},
		{"stale", "stail", ":2: \"stail\" is no kind"},
		{"action: a", "action: b", `:2: no action is named "b"`},
		{", action: a", "", "there are no targets"},
		{"{a: {", "{fix: {", ":3: fix is the built-in action"},
		{"command: [x]", "timeout: 1s", `:3: the action "a" needs either`},
		{"command: [x]", "webhook: {url: 'https://localhost'}", ":3: a webhook needs secret"},
		{"command: [x]", "webhook: {url: CANARY, secret: s}", ":3: a webhook needs a url"},
		{"command: [x]", `webhook: {url: 'https://localhost', secret: s, body: '{"a": "{{.Path}}"}'}`, ":3: body: it does not give JSON"},
		{"command: [x]", `webhook: {url: 'https://localhost', secret: s, body: '{{.Nothing}}'}`, "Nothing"},
		{"", "dryrun: false\n", "dry_run"},
		{"", "name: a.b\n", ":1: name must be"},
		{"", "listen: 9476\n", ":1: listen must be"},
		{"", "nats: {listen: ':4222'}\n", ":1: the remediator runs no broker"},
		{"", "limits: {per_hour: 0}\n", ":1: per_hour must be from 1"},
		{"", "limits: {missing_percent: 101}\n", ":1: missing_percent must be"},
		{"", "sweep: 0s\n", ":1: sweep must be"},
		{"", "limits: {window: 2h}\n", ":1: window must be"},
		{"", "limits: {retry_after: 0s}\n", ":1: retry_after must be"},
	} {
		_, err := load(t, strings.Replace(good, c.old, c.changed, 1), config.Full)
		if got := fmt.Sprint(err); !strings.Contains(got, c.want) || strings.Contains(got, "CANARY") {
			t.Errorf("with %q: got %s, want %s", c.changed, got, c.want)
		}
	}
}

func TestPolicy(t *testing.T) {
	c, err := load(t, `
daemon: {token: t}
actions: {chat: {command: [x]}}
targets: []
policy:
  allow: [{target: lab-*, cause: "*"}, {kind: stale}, {target: "*", action: chat}]
  deny: [{labels: {role: core}}]`, config.Full)
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []struct{ target, kind, cause, role, action string }{
		{"lab-1", "changed", "initial", "", "fix"},
		{"r1", "stale", "apply", "edge", "fix"},
		{"r1", "stale", "pending", "", ""},
		{"r1", "changed", "device", "", "chat"},
		{"lab-1", "stale", "device", "core", ""},
	} {
		f := &pb.Finding{Target: want.target, Kind: want.kind, Cause: want.cause, Resource: "a.b"}
		got := ""
		if rule, _ := c.Policy.rule(f, map[string]string{"role": want.role}); rule != nil {
			got = rule.Action
		}
		if got != want.action {
			t.Errorf("%+v: got %q", want, got)
		}
	}
}

func TestAnExistingPolicyAllowsNothingNew(t *testing.T) {
	allows := func(policy string, f *pb.Finding) bool {
		c, err := load(t, "daemon: {token: t}\ntargets: []\npolicy: "+policy, config.Full)
		if err != nil {
			t.Fatal(err)
		}
		f.Target, f.Cause = "r1", pb.CauseDevice
		rule, _ := c.Policy.rule(f, nil)
		return rule != nil
	}
	for _, origin := range selector.Origins[1:] {
		f := &pb.Finding{Kind: "unmanaged", Resource: "iosxe_vlan.a", Origin: origin}
		if allows("{allow: [{target: '*', kind: '*', cause: '*', resource: '*', path: /}]}", f) {
			t.Errorf("a rule that names no origin allows %s", origin)
		}
		if !allows("{allow: [{origin: "+origin+"}]}", f) {
			t.Errorf("a rule that names %s does not allow it", origin)
		}
	}
	inModule := &pb.Finding{Resource: "module.x[0].iosxe_aaa.main"}
	for policy, want := range map[string]bool{
		"{allow: [{resource: 'iosxe_aaa*'}]}":                        false,
		"{allow: [{resource: module.x.iosxe_aaa.main}]}":             false,
		"{allow: [{target: 'r?'}]}":                                  false,
		"{allow: [{resource: '*iosxe_aaa*'}]}":                       true,
		"{allow: [{target: '*'}], deny: [{resource: 'iosxe_aaa*'}]}": false,
	} {
		if got := allows(policy, inModule); got != want {
			t.Errorf("%s gave %t", policy, got)
		}
	}
}

func TestWritingOverGNMIIsAChoice(t *testing.T) {
	const entry = "[{name: %s, gnmi: {address: '127.0.0.1:1', plaintext: true}}]"
	inventory := filepath.Join(t.TempDir(), "inventory.yaml")
	if err := os.WriteFile(inventory, fmt.Appendf(nil, entry, "shared"), 0o600); err != nil {
		t.Fatal(err)
	}
	for setting, want := range map[string]string{"": "own, warns", "gnmi_writes: true": "own shared", "gnmi_writes: false": ""} {
		c, err := load(t, fmt.Sprintf("daemon: {token: t}\n%sinventory: %q\ntargets: "+entry+"\n%s", writeAll, inventory, "own", setting), config.Full)
		if err != nil {
			t.Fatal(err)
		}
		written := slices.DeleteFunc([]string{"own", "shared"}, func(target string) bool {
			_, refusal := c.admit(&pb.Finding{Target: target, Resource: "a.b", Cause: pb.CauseDevice, Status: pb.StatusOpen}, nil)
			return refusal.Reason == "gnmi"
		})
		got := strings.Join(written, " ")
		if len(c.Warnings) > 0 {
			got += ", warns"
		}
		if got != want {
			t.Errorf("with %q: got %q, want %q", setting, got, want)
		}
	}
}

func TestTheManualsConfigsLoad(t *testing.T) {
	manual, err := os.ReadFile(filepath.Join(testenv.Root(), "docs", "remediation.md"))
	examples := regexp.MustCompile("(?s)```yaml\n(.*?)```").FindAllStringSubmatch(string(manual), -1)
	if err != nil || len(examples) == 0 {
		t.Fatalf("no examples: %v", err)
	}
	for _, example := range examples {
		if _, err := load(t, example[1], config.SyntaxOnly); err != nil {
			t.Errorf("%v in:\n%s", err, example[1])
		}
	}
}
