package intent

import (
	"cmp"
	"path"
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
	Line     int      `json:"line"` // of its path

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
	fileKeys = []string{"version", "rules", "definitions", "$schema"}
	ruleKeys = []string{"name", "description", "targets", "labels", "path", "mode", "value"}
	modes    = []string{string(model.Merge), string(model.Exact), string(model.Absent)}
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
	for _, key := range []string{"name", "path", "mode"} {
		if field := fields[key]; field != nil && !isText(field) {
			return rule, errorAt(field, "`%s` must be text", key)
		}
	}
	if fields["path"] == nil || !strings.HasPrefix(fields["path"].Value, "/") {
		return rule, errorAt(cmp.Or(fields["path"], node), "a rule needs a `path` that starts with /")
	}
	rule.Path, rule.Line, rule.Mode = strings.TrimSpace(fields["path"].Value), fields["path"].Line, model.Merge
	if name := fields["name"]; name != nil {
		rule.Name = name.Value
	}
	if mode := fields["mode"]; mode != nil {
		if !slices.Contains(modes, mode.Value) {
			return rule, errorAt(mode, "`mode` must be merge, exact or absent")
		}
		rule.Mode = model.Mode(mode.Value)
	}
	if rule.Selector, err = w.selector(fields["targets"], fields["labels"]); err != nil {
		return rule, err
	}

	switch value := fields["value"]; {
	case value == nil && rule.Mode == model.Exact:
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
		if selector.Labels[pair.key.Value], err = w.glob(pair.value, "a label's value"); err != nil {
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
		if fields[key], err = w.visit(pair.value, 0); err != nil {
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
