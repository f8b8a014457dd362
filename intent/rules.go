package intent

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	"go.yaml.in/yaml/v4"

	"github.com/netdrift/netdrift/model"
)

// Rule is one statement of an intent file, with the targets that it is for and its place in the file.
type Rule struct {
	model.Rule
	Selector Selector `json:"selector,omitzero"`
	Line     int      `json:"line"` // of its path or its CLI text

	memberLines map[string]int
}

// LineOf returns the first line on which the rule's value has a member of that name, with or without
// a module prefix. For any other name, such as one in the path, it returns the line of the path.
func (r Rule) LineOf(member string) int { return cmp.Or(r.memberLines[localName(member)], r.Line) }

func localName(member string) string { return member[strings.LastIndexByte(member, ':')+1:] }

// Selector chooses targets. Names and label values are globs, with *, ? and [a-z].
type Selector struct {
	Targets []string          `json:"targets,omitempty"` // one must match, if there are any
	Labels  map[string]string `json:"labels,omitempty"`  // all must match
}

// IsZero reports whether the selector sets no condition, and so matches every target.
func (s Selector) IsZero() bool { return len(s.Targets) == 0 && len(s.Labels) == 0 }

var (
	fileKeys   = []string{"version", "rules", "definitions", "$schema"}
	ruleKeys   = []string{"name", "description", "targets", "labels", "path", "cli", "mode", "value", "pattern", "each", "when", "unless", "severity"}
	severities = []string{"critical", "warning", "info"}
	modes      = []string{string(model.Merge), string(model.Exact), string(model.Absent)}
)

func readRules(root *yaml.Node) (*Document, error) {
	w := &walker{}
	file, err := w.fields(root, "an intent file", fileKeys)
	if err != nil {
		return nil, err
	}
	switch version := file["version"]; {
	case version == nil:
		return nil, errorAt(root, "an intent file needs `version: 1`")
	case version.Value != "1":
		return nil, errorAt(version, "this program reads intent files of version 1 only")
	}
	list := file["rules"]
	if list == nil || list.Kind != yaml.SequenceNode {
		return nil, errorAt(cmp.Or(list, root), "an intent file needs a list of `rules`; write `rules: []` for none")
	}

	doc := &Document{Kind: KindRules}
	named := map[string]int{}
	for _, node := range list.Content {
		rule, err := w.rule(node)
		if err != nil {
			return nil, err
		}
		if line, taken := named[rule.Name]; taken {
			return nil, errorAt(node, "the rule at line %d has the same name", line)
		}
		if rule.Name == "" {
			rule.Name = rule.Path
		} else {
			named[rule.Name] = node.Line
		}
		doc.Rules = append(doc.Rules, rule)
	}
	if len(doc.Rules) == 0 {
		doc.Warnings = []string{"the intent file has no rules"}
	}
	return doc, nil
}

func (w *walker) rule(node *yaml.Node) (Rule, error) {
	var rule Rule
	fields, err := w.fields(node, "a rule", ruleKeys)
	if err != nil {
		return rule, err
	}
	for _, key := range []string{"name", "path", "cli", "mode", "pattern", "severity"} {
		if field := fields[key]; field != nil && !isText(field) {
			return rule, errorAt(field, "`%s` must be text", key)
		}
	}
	rule.Mode = model.Merge
	if err := readSubject(&rule, node, fields); err != nil {
		return rule, err
	}
	if err := w.readOptions(&rule, fields); err != nil {
		return rule, err
	}
	if name := fields["name"]; name != nil {
		rule.Name = name.Value
	}
	if mode := fields["mode"]; mode != nil {
		if !slices.Contains(modes, mode.Value) {
			return rule, errorAt(mode, "`mode` must be merge, exact or absent")
		}
		rule.Mode = model.Mode(mode.Value)
	}
	rule.Selector, err = w.selector(fields["targets"], fields["labels"])
	if err != nil {
		return rule, err
	}

	switch value := fields["value"]; {
	case value != nil && (rule.CLI != "" || rule.Pattern != ""):
		return rule, errorAt(value, "a rule with `cli` or `pattern` takes no `value`")
	case rule.Pattern != "" && rule.Mode == model.Exact:
		return rule, errorAt(node, "a rule with a `pattern` is merge or absent")
	case value == nil && rule.Mode == model.Exact && rule.CLI == "":
		return rule, errorAt(node, "an exact rule needs a `value`; write `value: {}` for a node with nothing below it")
	case value == nil:
		return rule, nil
	case rule.Mode == model.Absent:
		return rule, errorAt(value, "an absent rule takes no `value`; name the node in `path`")
	case isNull(value):
		return rule, errorAt(value, "`value` is empty; check the indentation below it, or leave it out")
	}
	rule.memberLines = map[string]int{}
	rule.Value, err = w.appendJSON(nil, fields["value"], rule.memberLines, 0)
	return rule, err
}

// readSubject reads what a rule is about: a path, or lines of the CLI.
func readSubject(rule *Rule, node *yaml.Node, fields map[string]*yaml.Node) error {
	switch path, cli := fields["path"], fields["cli"]; {
	case path != nil && cli != nil:
		return errorAt(cli, "a rule has either `path` or `cli`")
	case cli != nil && fields["name"] == nil:
		return errorAt(node, "a rule with `cli` needs a `name`")
	case cli != nil && (cli.Style&yaml.FoldedStyle != 0 || strings.TrimSpace(cli.Value) == ""):
		return errorAt(cli, "write the lines below `cli: |`, which keeps them apart")
	case cli != nil:
		rule.CLI, rule.Line = cli.Value, cli.Line
	case path == nil || !strings.HasPrefix(path.Value, "/"):
		return errorAt(cmp.Or(path, node), "a rule needs a `path` that starts with /, or `cli`")
	case fields["each"] != nil:
		return errorAt(fields["each"], "`each` goes with `cli`; in a `path`, write a glob in a key")
	default:
		rule.Path, rule.Line = strings.TrimSpace(path.Value), path.Line
	}
	return nil
}

// readOptions reads the keys with which one rule matches many entries or values, and its severity.
func (w *walker) readOptions(rule *Rule, fields map[string]*yaml.Node) error {
	if severity := fields["severity"]; severity != nil {
		if !slices.Contains(severities, severity.Value) {
			return errorAt(severity, "`severity` must be critical, warning or info")
		}
		rule.Severity = severity.Value
	}
	if pattern := fields["pattern"]; pattern != nil {
		if _, err := regexp.Compile(pattern.Value); err != nil || pattern.Value == "" {
			return errorAt(pattern, "`pattern` is not a regular expression in RE2's syntax")
		}
		rule.Pattern = pattern.Value
	}
	var errs [3]error
	rule.Each, errs[0] = w.texts(fields["each"], "each")
	rule.When, errs[1] = w.texts(fields["when"], "when")
	rule.Unless, errs[2] = w.texts(fields["unless"], "unless")
	return cmp.Or(errs[:]...)
}

// texts reads one text or a list of them. The node may be nil.
func (w *walker) texts(node *yaml.Node, key string) (texts []string, err error) {
	if node == nil {
		return nil, nil
	}
	items := []*yaml.Node{node}
	if node.Kind == yaml.SequenceNode {
		items = node.Content
	}
	for _, item := range items {
		item, err = w.visit(item, 0)
		if err != nil {
			return nil, err
		}
		if !isText(item) || strings.TrimSpace(item.Value) == "" {
			return nil, errorAt(item, "`%s` must be text, or a list of texts", key)
		}
		texts = append(texts, strings.TrimSpace(item.Value))
	}
	return texts, nil
}

func (w *walker) selector(targets, labels *yaml.Node) (Selector, error) {
	var selector Selector
	if targets != nil {
		patterns := []*yaml.Node{targets}
		if targets.Kind == yaml.SequenceNode {
			patterns = targets.Content
		}
		if len(patterns) == 0 {
			return selector, errorAt(targets, "`targets` is empty; leave it out to choose every target")
		}
		for _, node := range patterns {
			pattern, err := w.glob(node, "a target")
			if err != nil {
				return selector, err
			}
			selector.Targets = append(selector.Targets, pattern)
		}
	}
	if labels == nil {
		return selector, nil
	}
	pairs, err := w.pairs(labels, "`labels`", 0)
	if err != nil {
		return selector, err
	}
	selector.Labels = map[string]string{}
	for _, pair := range pairs {
		selector.Labels[pair.key.Value], err = w.glob(pair.value, "a label's value")
		if err != nil {
			return selector, err
		}
	}
	return selector, nil
}

func (w *walker) glob(node *yaml.Node, what string) (string, error) {
	node, err := w.visit(node, 0)
	if err != nil {
		return "", err
	}
	if _, err := path.Match(node.Value, ""); err != nil || !isText(node) {
		return "", errorAt(node, "%s must be a name or a glob", what)
	}
	return node.Value, nil
}

// fields reads a mapping that may hold only the given keys.
func (w *walker) fields(node *yaml.Node, what string, keys []string) (map[string]*yaml.Node, error) {
	pairs, err := w.pairs(node, what, 0)
	if err != nil {
		return nil, err
	}
	fields := map[string]*yaml.Node{}
	for _, pair := range pairs {
		key := pair.key.Value
		if !slices.Contains(keys, key) {
			return nil, errorAt(pair.key, "%s has no such key; %s", what, suggest(key, keys))
		}
		fields[key], err = w.visit(pair.value, 0)
		if err != nil {
			return nil, err
		}
	}
	return fields, nil
}

// suggest does not repeat the wrong key, which may be a secret that slipped out of a value.
func suggest(wrong string, keys []string) string {
	for _, key := range keys {
		if len(wrong) < 2*len(key) && levenshtein.ComputeDistance(strings.ToLower(wrong), key) <= 2 {
			return "did you mean `" + key + "`?"
		}
	}
	return "its keys are " + strings.Join(keys, ", ")
}
