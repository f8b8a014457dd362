package assess

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/netdrift/netdrift/compare"
	"github.com/netdrift/netdrift/internal/platform"
	"github.com/netdrift/netdrift/internal/text/selector"
	"github.com/netdrift/netdrift/model"
)

// Globs is the part of a rule that makes it one for many entries.
type Globs struct {
	// Depth counts the steps of the rule's path up to the last one with a glob. Those lead to the rule's entries.
	Depth int `json:"depth"`
	// Names holds the globs that stand for the names of lists, by their step. The path has a sample there.
	Names map[int]string `json:"names,omitempty"`

	When   []Condition `json:"when,omitempty"`
	Unless []Condition `json:"unless,omitempty"`
}

// Condition is a node that must be there, and have a value if one is given.
type Condition struct {
	RuleNode
	// Absolute says that the node does not lie below the rule's entry.
	Absolute bool `json:"absolute,omitempty"`
}

// declareMany declares a rule for each entry of live that its globs and conditions choose.
func (r Rule) declareMany(claims *model.Claims, owner *model.Owner, p platform.Platform, live model.Node) (platform.Coverage, error) {
	path, err := p.Schema().ParseExact(r.Path)
	if err != nil || !live.Exists() {
		return nil, err
	}
	entries := 0
	r.Globs.walk(path[:r.Globs.Depth], nil, live, func(parent model.Path, list *model.Schema) {
		// An entry that goes away is then still explained by this rule, although it has no claim any more.
		if r.Mode == model.Absent && r.Globs.Depth == len(path) && r.Globs.When == nil && r.Globs.Unless == nil {
			claims.For(owner).Walk(parent).Whole(list, func(entry model.Node) bool { return matchesKeys(path.Last(), entry.Step) })
		}
	}, func(entry model.Path) {
		entries++
		holds := func(c Condition) bool { return c.holds(p, entry, live) }
		if slices.ContainsFunc(r.Globs.Unless, holds) || slices.ContainsFunc(r.Globs.When, func(c Condition) bool { return !holds(c) }) {
			return
		}
		if one, ok := r.forEntry(p.Schema(), entry); ok && err == nil {
			err = one.declareOne(claims, owner, p, live)
		}
	})
	if entries == 0 && r.Mode != model.Absent {
		return platform.Coverage{{Attribute: "path", Reason: platform.NotKnown, Detail: "it matches no entry of this target"}}, err
	}
	return nil, err
}

// walk calls visit with each path of live that matches the steps, and visitList for each list in which the last step looked.
func (g *Globs) walk(steps, at model.Path, node model.Node, visitList func(model.Path, *model.Schema), visit func(model.Path)) {
	if len(at) == len(steps) {
		visit(at)
		return
	}
	step := steps[len(at)]
	nameGlob, anyName := g.Names[len(at)]
	if !anyName && !hasGlob(step) {
		if child := node.Child(step); child.Exists() {
			g.walk(steps, at.Append(child.Step), child, visitList, visit)
		}
		return
	}
	if list := node.Schema.Child(step.Schema.Name); list != nil && len(at) == len(steps)-1 && !anyName {
		visitList(at, list)
	}
	for _, child := range node.Sorted() {
		isNamed := child.Schema.Name == step.Schema.Name || anyName
		if isNamed && (!anyName || selector.Glob(nameGlob, child.Schema.Name)) && matchesKeys(step, child.Step) {
			g.walk(steps, at.Append(child.Step), child, visitList, visit)
		}
	}
}

var wildcard = regexp.MustCompile(`(^|[^.)\]]|\d\.)\*`)

// isGlob reports whether a key is meant as a glob. A key may also be a regular expression, whose * has something to repeat.
func isGlob(key string) bool { return wildcard.MatchString(key) }

// isAny reports whether a key is "*". In place of a secret, that is masked as any other key.
func isAny(step model.Step, key string) bool { return key == "*" || key == step.Schema.Mask("*") }

func hasGlob(step model.Step) bool {
	return slices.ContainsFunc(step.Keys(), func(key string) bool { return isGlob(key) || step.Masked() && isAny(step, key) })
}

func matchesKeys(globs, entry model.Step) bool {
	keys := entry.Keys()
	if len(keys) != len(globs.Keys()) {
		return false
	}
	for i, glob := range globs.Keys() {
		matches := isGlob(glob) && selector.Glob(glob, keys[i]) || globs.Masked() && isAny(globs, glob)
		if !matches {
			keys[i] = glob
		}
	}
	return entry.Schema.Step(keys...).Is(entry)
}

// forEntry returns the rule for one entry. It reports false for an entry of a kind that lacks the rule's nodes.
func (r Rule) forEntry(root *model.Schema, entry model.Path) (Rule, bool) {
	one := Rule{Mode: r.Mode, Bare: r.Bare, Pattern: r.Pattern}
	path, ok := below(root, entry, r.Path)
	one.Path = path.Exact()
	for _, end := range r.Nodes {
		at, found := below(root, entry, end.Path)
		one.Nodes, ok = append(one.Nodes, RuleNode{at.Exact(), end.Value}), ok && found
	}
	return one, ok
}

// below returns an exact path with entry in place of its first steps.
func below(root *model.Schema, entry model.Path, exact string) (model.Path, bool) {
	written, err := root.ParseExact(exact)
	if err != nil || len(written) < len(entry) {
		return nil, false
	}
	path := entry
	for _, step := range written[len(entry):] {
		if parent := path.Last().Schema; step.Schema.Parent() != parent && parent != nil {
			own := parent.Child(step.Schema.Name)
			if own == nil {
				return nil, false
			}
			step = own.Step(step.Keys()...)
		}
		path = path.Append(step)
	}
	return path, true
}

// holds judges a condition as it would a rule, so that defaults, spellings and twins count.
func (c Condition) holds(p platform.Platform, entry model.Path, live model.Node) bool {
	if c.Absolute {
		entry = nil
	}
	path, ok := below(p.Schema(), entry, c.Path)
	if !ok {
		return false
	}
	claims := model.NewClaims(p.Schema(), p)
	cursor := walkPaired(claims.For(&model.Owner{}), path, p).Own()
	switch {
	case path.Last().Schema.Shape != model.Leaf || c.Value == "":
		cursor.Require()
	case isGlob(c.Value):
		cursor.Using(selector.Glob).Want(c.Value)
	default:
		cursor.Want(c.Value)
	}
	return len(compare.All(claims, live, compare.Options{})) == 0
}

// walkPaired moves down a path, and links each node on the way with its twins.
func walkPaired(cursor model.Cursor, path model.Path, p platform.Platform) model.Cursor {
	for _, step := range path {
		cursor = cursor.Child(step)
		if pairer, ok := p.(model.Pairer); ok {
			pairer.Pair(cursor)
		}
	}
	return cursor
}

// declarePattern wants a leaf whose value matches the rule's pattern or, with the mode absent, none that does.
func (r Rule) declarePattern(claims *model.Claims, owner *model.Owner, path model.Path, live model.Node) error {
	pattern, err := platform.NewPattern(r.Pattern)
	if err != nil {
		return err
	}
	node := live.At(path)
	value := node.Value()
	if leaf := path.Last().Schema; !node.Exists() && leaf.HasDefault {
		value = leaf.Default
	}
	matches := (node.Exists() || value != "") && pattern.Matches(value)
	leaf := claims.For(owner).Walk(path).Own()
	if r.Mode == model.Absent {
		if matches {
			leaf.Remove()
		} else {
			leaf.Tolerate()
		}
		return nil
	}
	platform.WantMatch(leaf, node, matches, pattern.String())
	return nil
}

// lookedAt returns the nodes of a live tree on which the rule's claims depend.
func (r Rule) lookedAt(root *model.Schema) (paths []model.Path) {
	path, err := root.ParseExact(r.Path)
	switch {
	case err != nil || r.CLI != nil || r.Globs == nil && r.Pattern == "":
		return nil
	case r.Globs == nil:
		return []model.Path{path}
	}
	end := 0
	for end < r.Globs.Depth && r.Globs.Names[end] == "" && !hasGlob(path[end]) {
		end++
	}
	for _, c := range slices.Concat(r.Globs.When, r.Globs.Unless) {
		if at, err := root.ParseExact(c.Path); err == nil && c.Absolute {
			paths = append(paths, at[:min(len(at), 1)]) // its twin may be anywhere below its root
		}
	}
	return append(paths, path[:end])
}

// environmentOf returns a function that sums up all that the claims of a target look up in a tree.
func environmentOf(p platform.Platform, parts []*TargetIntent) func(live model.Node) string {
	var paths []model.Path
	for _, part := range parts {
		for _, rule := range part.Rules {
			paths = append(paths, rule.lookedAt(p.Schema())...)
		}
	}
	if paths == nil {
		return p.Environment
	}
	return func(live model.Node) string {
		var sum strings.Builder
		sum.WriteString(p.Environment(live))
		for _, path := range paths {
			fmt.Fprintf(&sum, " %x", live.At(path).Hash())
		}
		return sum.String()
	}
}
