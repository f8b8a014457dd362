package assess

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/netdrift/netdrift/intent"
	"github.com/netdrift/netdrift/internal/platform"
	"github.com/netdrift/netdrift/internal/text/jsondoc"
	"github.com/netdrift/netdrift/internal/text/selector"
	"github.com/netdrift/netdrift/model"
)

// readRule returns the rule for each target that it selects. One that is valid on some of their platforms
// is for those alone, so that a selector by label need not name a platform.
func readRule(written intent.Rule, targets []Target) (map[string]Rule, error) {
	type reading struct {
		rule Rule
		err  error
	}
	readings := map[string]reading{}
	chosen := map[string]Rule{}
	var refusal error
	for _, target := range targets {
		if !selects(written.Selector, target) {
			continue
		}
		r, ok := readings[target.Platform.Name()]
		if !ok || usesLabels(written.Rule) {
			r.rule, r.err = readFor(written.Rule, target)
			readings[target.Platform.Name()] = r
		}
		if r.err == nil {
			chosen[target.Name] = r.rule
		}
		// Of several platforms' refusals, the one with a suggestion is from the platform that was meant.
		if typo, ok := errors.AsType[*model.NameError](r.err); refusal == nil || ok && typo.Nearest != "" {
			refusal = r.err
		}
	}
	if len(chosen) > 0 || refusal == nil {
		return chosen, nil
	}
	line := written.Line
	if typo, ok := errors.AsType[*model.NameError](refusal); ok {
		line = written.LineOf(typo.Name)
	}
	if line == 0 { // a file of CLI text, whose errors name their own line
		return nil, refusal
	}
	if isNameless(written.Rule) {
		return nil, fmt.Errorf("line %d: %w", line, refusal)
	}
	return nil, fmt.Errorf("line %d: rule %s: %w", line, written.Name, refusal)
}

func readFor(written model.Rule, target Target) (Rule, error) {
	if written.CLI != "" {
		return readSnippet(written, target)
	}
	return readGlobs(written, target.Platform)
}

// selects reports whether a rule of an intent file is for a target.
func selects(s intent.Selector, target Target) bool {
	named := len(s.Targets) == 0 || slices.ContainsFunc(s.Targets, func(pattern string) bool { return selector.Glob(pattern, target.Name) })
	return named && selector.Selector{Labels: s.Labels}.MatchesTarget(target.Name, target.Labels)
}

// isNameless reports whether a rule goes by its path, whose keys may be secrets until a platform has read them.
func isNameless(written model.Rule) bool { return written.Name == written.Path }

// readSubtree returns a rule's path, and the node there or, if the path ends in a whole list, its entries.
func readSubtree(written model.Rule, p platform.Platform) (model.Path, []model.Node, error) {
	path, _, err := p.Subtree(written.Path, nil)
	if err == nil {
		err = checkMeaning(written, path)
	}
	if err != nil || len(written.Value) == 0 {
		return path, nil, err
	}
	if !isWholeList(path) {
		_, node, err := p.Subtree(written.Path, written.Value)
		return path, []model.Node{node}, cmp.Or(err, checkKeys(path.Last(), written.Value))
	}
	cut := strings.LastIndexByte(strings.TrimSuffix(written.Path, "/"), '/')
	member := fmt.Appendf(nil, "{%q:%s}", strings.Trim(written.Path[cut:], "/"), written.Value)
	_, parent, err := p.Subtree(written.Path[:cut], member)
	entries := parent.Sorted()
	if len(entries) > 0 { // on NDO, their keys choose among the views of a list
		path = path.Parent().Append(entries[0].Schema.Step())
	}
	return path, entries, err
}

// checkMeaning refuses a rule that would pass, or fail, on every device.
func checkMeaning(written model.Rule, path model.Path) error {
	switch s := path.Last().Schema; {
	case written.Pattern != "" && (s.Shape != model.Leaf || s.Secret):
		return fmt.Errorf("a pattern is for the value of a leaf that is no secret, and %s is none", s.Name)
	case written.Pattern != "":
	case isWholeList(path) && written.Mode == model.Merge && len(written.Value) == 0:
		return fmt.Errorf("%s is a list: name one entry in the path, or give the entries as the value", s.Name)
	case written.Mode == model.Absent && s.HasDefault && s.Default == "true":
		return fmt.Errorf("%s is true when it is absent; to turn it off, write `value: false` and no mode", s.Name)
	}
	return nil
}

// checkKeys refuses content that names another entry than its path does.
func checkKeys(step model.Step, content []byte) error {
	if step.Keys() == nil {
		return nil
	}
	value, _ := jsondoc.Parse(content) // decoding says what is wrong with it
	for i, name := range step.Schema.Keys {
		keys := step.Keys()
		if given := value.Get(name); given.IsScalar() {
			keys[i] = given.Text
			if !step.Schema.Step(keys...).Is(step) {
				return fmt.Errorf("the value gives %s another %s than the path does", step.Schema.Name, name)
			}
		}
	}
	return nil
}

func isWholeList(path model.Path) bool {
	last := path.Last()
	return len(path) > 0 && last.Keys() == nil && (last.Schema.Shape == model.List || last.Schema.Shape == model.LeafList)
}

func flatten(written model.Rule, p platform.Platform) (Rule, error) {
	path, nodes, err := readSubtree(written, p)
	if err != nil {
		return Rule{}, err
	}
	rule := Rule{Name: written.Name, Mode: written.Mode, Path: path.Exact(), Bare: len(written.Value) == 0, Severity: written.Severity, Pattern: written.Pattern}
	// An entry of a list at the top, such as a tenant, holds more than any rule could give.
	rule.OnlyEntries = isWholeList(path) && len(path) > 1 && strings.Count(written.Path, "/") == 1
	if isNameless(written) && (path.Masked() || platform.Hides(rule.Path)) {
		rule.Name = p.Format(path)
	}
	var refusal error
	var walk func(path model.Path, node model.Node)
	walk = func(path model.Path, node model.Node) {
		if node.Exists() && !node.HasChildren() {
			refusal = cmp.Or(refusal, checkFlag(node))
			rule.Nodes = append(rule.Nodes, RuleNode{path.Exact(), node.Value()})
		}
		for _, child := range node.Sorted() {
			walk(path.Append(child.Step), child)
		}
	}
	for _, node := range nodes {
		if node.Exists() {
			walk(path.Parent().Append(node.Step), node)
		}
	}
	return rule, refusal
}

// checkFlag refuses, where a leaf is true or false, the "no" that other YAML readers take for false.
func checkFlag(node model.Node) error {
	s := node.Schema
	isTruth := func(value string) bool { return s.Equal(value, "true") || s.Equal(value, "false") }
	if s.Shape == model.Leaf && (s.Default == "true" || s.Default == "false") && !isTruth(node.Value()) {
		return fmt.Errorf("%s takes true or false", s.Name)
	}
	return nil
}
