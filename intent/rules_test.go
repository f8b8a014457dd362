package intent_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/netdrift/netdrift/intent"
	"github.com/netdrift/netdrift/model"
)

const exampleRules = "../examples/intent.yaml"

func TestRulesInYAMLAndJSON(t *testing.T) {
	want := []intent.Rule{{
		Rule:     model.Rule{Name: "ntp", Mode: model.Exact, Path: "/native/ntp", Value: []byte(`{"ntp:server":[{"ip":"😀","vrf":7}],"on":[null]}`)},
		Selector: intent.Selector{Targets: []string{"edge-*"}, Labels: map[string]string{"pod": "1"}},
		Line:     4,
	}, {
		Rule: model.Rule{Name: "/a", Mode: model.Merge, Path: "/a"},
		Line: 8,
	}}
	for _, text := range []string{`version: 1
definitions: [&vrf {vrf: 7, ip: overridden}]
rules:
- path: /native/ntp
  <<: {name: ntp, mode: exact, targets: edge-*, labels: {pod: 1}}
  value:
    {"ntp:server": [{ip: 😀, <<: *vrf}], on: [~]}
- path: /a
---
`, `{
	"rules": [{
		"name": "ntp", "mode": "exact", "targets": ["edge-*"], "labels": {"pod": 1},
		"path": "\/native\/ntp",

		"value":
			{"ntp:server": [{"ip": "\ud83d\ude00", "vrf": 7}], "on": [null]}
	}, {"path": "/a"}],
	"version": 1
}`} {
		doc := parse(t, text)
		equal(t, doc.Kind, intent.KindRules)
		equal(t, doc.Rules, want)
		rule := doc.Rules[0]
		equal(t, []int{rule.LineOf("server"), rule.LineOf("other:ip"), rule.LineOf("native")}, []int{7, 7, 4})
	}
}

func TestScalarsStayAsTyped(t *testing.T) {
	doc := parse(t, "version: 1\nrules:\n- path: /a\n  value: [65000.10, 010, 0x1F, 1e3, 65000:100, 2026-01-02, no, 1_000, +5, -5, 18446744073709551615, True, '7', !!str 8]")
	equal(t, string(doc.Rules[0].Value),
		`["65000.10","010","0x1F","1e3","65000:100","2026-01-02","no","1_000","+5",-5,18446744073709551615,true,"7","8"]`)
}

func TestBadRules(t *testing.T) {
	const start = "version: 1\nrules:\n- path: /a\n"
	bomb := func(format string) string {
		var text strings.Builder
		text.WriteString("version: 1\ndefinitions:\n- &a0 {a: b}\n")
		for i := range 30 {
			fmt.Fprintf(&text, "- &a%d "+format+"\n", i+1, fmt.Sprintf("[*a%[1]d, *a%[1]d, *a%[1]d]", i))
		}
		return text.String() + "rules: [{path: /a, value: *a30}]"
	}
	for _, test := range []struct{ text, words string }{
		{"rules: []", "line 1: an intent file needs `version: 1`"},
		{"version: 2\nrules: []", "version 1 only"},
		{`{"version": 2, "rules": []}`, "version 1 only"},
		{"version: 1\nrules:", "line 2: an intent file needs a list"},
		{`{"version": 1, "rule": []}`, "did you mean `rules`?"},
		{start + "  Traget: r1", "line 4: a rule has no such key"},
		{start + "  target: r1", "did you mean `targets`?"},
		{start + "  CANARY-slipped: 1", "its keys are name,"},
		{start + "  path: /b", "line 4: this key is already set at line 3"},
		{start + "- name: x", "line 4: a rule needs a `path`"},
		{start + "- path: native", "starts with /"},
		{start + "- CANARY", "line 4: a rule must be a mapping"},
		{start + "  mode: replace", "merge, exact or absent"},
		{start + "  mode: exact", "needs a `value`"},
		{start + "  mode: absent\n  value: CANARY", "line 5: an absent rule takes no"},
		{start + "  value:", "`value` is empty"},
		{start + "  name: [a]", "`name` must be text"},
		{start + "  name: a\n- {path: /b, name: a}", "line 5: the rule at line 3 has the same name"},
		{start + "  targets: []", "`targets` is empty"},
		{start + "  targets:", "a name or a glob"},
		{start + "  targets: 'r[1'", "a name or a glob"},
		{start + "  labels: [a]", "must be a mapping"},
		{start + "  value: *CANARY", "line 4: an alias names no anchor"},
		{start + "  value: !CANARY x", "line 4: YAML tags"},
		{start + "  value: {{ CANARY }}", "line 4: a key must be text"},
		{start + "  value: \"CANARY", "line 4"},
		{start + "  value: CANARY\xfc\n", "line 4: not UTF-8"},
		{start + "  value:\n\tkey: CANARY", "line 5: a tab"},
		{"```yaml\n" + start + "```", "line 1: a Markdown fence"},
		{"version:\u00a01\nrules: []", "line 1 has a no-break space"},
		{start + "---\nversion: 1", "second YAML document"},
		{start + "  value: &loop [*loop]", "limit of 100 levels"},
		{start + "  value: &loop {<<: *loop}", "limit of 100 levels"},
		{start + "  value: " + strings.Repeat("[", 101) + "[]" + strings.Repeat("]", 101), "limit of 100 levels"},
		{start + "  value: " + strings.Repeat("[", 1<<20), "limit of 100 levels"},
		{bomb("%s"), "aliases written out"},
		{bomb("{<<: %s}"), "aliases written out"},
		{start + strings.Repeat("#\n", 3<<20), "limit of 4 MiB"},
		{`{"version": 1, "rules": []` + strings.Repeat(" ", 5<<20) + "}", "limit of 4 MiB"},
	} {
		t.Run(test.words, func(t *testing.T) {
			_, err := intent.Parse(strings.NewReader(test.text), intent.Options{})
			wantError(t, err, nil, test.words)
		})
	}
}

// FuzzRuleValue puts the fuzzer's effort where aliases, merges and scalars are turned into JSON.
func FuzzRuleValue(f *testing.F) {
	f.Add(`{a: &x [1, 0.10, ~, true, "é"], b: *x, <<: {c: d}}`)
	f.Fuzz(func(t *testing.T, value string) {
		const format = "version: 1\nrules:\n- path: /a\n  value: %s"
		doc, err := intent.Parse(strings.NewReader(fmt.Sprintf(format, value)), intent.Options{})
		if err != nil || len(doc.Rules[0].Value) > 1<<20 {
			return
		}
		again := parse(t, fmt.Sprintf(`{"version": 1, "rules": [{"path": "/a", "value": %s}]}`, doc.Rules[0].Value))
		equal(t, string(again.Rules[0].Value), string(doc.Rules[0].Value))
	})
}
