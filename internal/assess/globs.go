package assess

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/netdrift/netdrift/internal/platform"
	"github.com/netdrift/netdrift/model"
)

// readGlobs reads a rule with a path, and what makes it one for many entries.
func readGlobs(written model.Rule, p platform.Platform) (Rule, error) {
	globs := &Globs{}
	sampled := written
	sampled.Path, globs.Names = withSamples(written.Path, p)
	if isNameless(written) {
		sampled.Name = sampled.Path
	}
	rule, err := flatten(sampled, p)
	if err != nil {
		return Rule{}, err
	}
	if rule.Name == sampled.Name {
		rule.Name = written.Name
	}
	path, err := p.Schema().ParseExact(rule.Path)
	if err != nil {
		return Rule{}, err
	}
	for i, step := range path {
		if hasGlob(step) || globs.Names[i] != "" {
			globs.Depth = i + 1
		}
	}
	switch hasConditions := len(written.When)+len(written.Unless) > 0; {
	case path.Masked() && strings.Count(sampled.Path, "*") > countGlobs(path):
		return Rule{}, errors.New("a key that is a secret can be matched only by * alone")
	case globs.Depth == 0 && hasConditions:
		return Rule{}, errors.New("`when` and `unless` are about the entries that a glob matches, and the path has none")
	case globs.Depth == 0:
		return rule, nil
	case globs.Depth == len(path) && rule.Bare && rule.Mode == model.Merge:
		return Rule{}, errors.New("this rule asks nothing of the entries that it matches; give a value, or lengthen the path")
	}
	rule.Globs = globs
	entry := p.Format(path[:globs.Depth])
	globs.When, err = readConditions(written.When, entry, p)
	if err == nil {
		globs.Unless, err = readConditions(written.Unless, entry, p)
	}
	return rule, err
}

// countGlobs counts the stars of a path that are still to be seen, or that stand for a whole secret.
func countGlobs(path model.Path) (count int) {
	for _, step := range path {
		for _, key := range step.Keys() {
			if step.Masked() && isAny(step, key) {
				count++
			} else {
				count += strings.Count(key, "*")
			}
		}
	}
	return count
}

// withSamples puts a sample in place of each glob that stands for the name of a list, and returns those globs by their step.
// It leaves a path that it cannot follow to the platform, which says what is wrong with it.
func withSamples(text string, p platform.Platform) (string, map[int]string) {
	lists, ok := p.(platform.SiblingLists)
	elements, err := model.SplitPath(text)
	if !ok || err != nil || !slices.ContainsFunc(elements, func(e model.Element) bool { return strings.Contains(e.Name, "*") }) {
		return text, nil
	}
	names := map[int]string{}
	at := p.Schema()
	for i, element := range elements {
		next := at.Child(element.Name)
		if sample := lists.Sample(at); sample != nil && strings.Contains(element.Name, "*") {
			next, names[i] = sample, element.Name
			text = strings.Replace(text, "/"+element.Name+"[", "/"+sample.Name+"[", 1)
		}
		if next == nil {
			break
		}
		at = next
	}
	return text, names
}

// readConditions reads paths, each with an optional " = value". One that does not start with / starts at entry.
func readConditions(written []string, entry string, p platform.Platform) (conditions []Condition, err error) {
	for _, text := range written {
		where, value, _ := strings.Cut(text, " = ")
		condition := Condition{Absolute: strings.HasPrefix(where, "/")}
		if !condition.Absolute {
			where = entry + "/" + where
		}
		path, _, err := p.Subtree(strings.TrimSpace(where), nil)
		if err != nil {
			return nil, fmt.Errorf("in a condition: %w", err)
		}
		if leaf := path.Last().Schema; isWholeList(path) || value != "" && (leaf.Shape != model.Leaf || leaf.Secret) {
			return nil, fmt.Errorf("a condition cannot ask that of %s; end its path at one entry, a flag, or a leaf that is no secret", leaf.Name)
		}
		condition.RuleNode = RuleNode{Path: path.Exact(), Value: strings.TrimSpace(value)}
		conditions = append(conditions, condition)
	}
	return conditions, nil
}
