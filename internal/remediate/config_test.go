package remediate

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/netdrift/netdrift/internal/config"
	"github.com/netdrift/netdrift/internal/test/testenv"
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
		f := &pb.Finding{Target: want.target, Kind: want.kind, Cause: want.cause}
		if got := c.Policy.action(f, map[string]string{"role": want.role}); got != want.action {
			t.Errorf("%+v: got %q", want, got)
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
