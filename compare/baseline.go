package compare

import (
	"cmp"
	"slices"

	"github.com/netdrift/netdrift/model"
)

// Baseline is what a target's configuration is taken to be where no intent says otherwise.
// The zero Baseline is that of a target which has not been read.
type Baseline struct {
	// Tree is the live tree of the latest comparison, except at the Held paths. It shares all else with that tree.
	Tree model.Node
	// Held leads to the nodes at which Tree keeps its earlier content, or its lack of any, because a finding is open.
	Held []model.Path
}

// Reason says what a change came with. One by hand has none.
type Reason string

// The reasons.
const (
	ByHand    Reason = ""
	ByApply   Reason = "apply"
	ByUpgrade Reason = "upgrade"
)

// Change is a difference from the baseline that is no finding. It has the form of the finding that it is not.
type Change struct {
	model.Finding
	Reason Reason
}

// BaselineOptions adjust a comparison with a baseline. Each may be left out.
type BaselineOptions struct {
	// Guarded adds to the platform's guarded areas.
	Guarded func(model.Path) bool
	// Strict chooses the nodes that a first baseline leaves out, so that they are findings.
	// It is offered all that lies below a resource, beside a declared entry or in a guarded area.
	Strict func(model.Finding) bool
	// Excuse turns a finding into a change, for the reason that it gives.
	Excuse func(model.Finding) (reason Reason, excused bool)
	// SecretsHidden says that one of the trees was read by an account which may not see secrets.
	SecretsHidden bool
	// ChecksSecret reports whether a claim vouches for the live value of its secret leaf.
	ChecksSecret func(*model.Claim) bool
}

// Outcome is the result of a comparison with a baseline.
type Outcome struct {
	// Findings holds all that are open against the baseline, sorted by path. Their kind is Unmanaged.
	Findings []model.Finding
	// Changes holds those since the latest comparison, sorted by path.
	Changes []Change
	// Next is the baseline, moved past all differences but the findings.
	Next Baseline
}

// Compare accounts for each difference between the baseline and a live tree that the claims do not explain.
// It takes time in proportion to the differences. The zero Baseline gives no change, and only strict findings.
func (b Baseline) Compare(claims *model.Claims, live model.Node, options BaselineOptions) Outcome {
	first := !b.Tree.Exists()
	if first && options.Strict == nil || !first && b.Tree.Same(live) {
		return Outcome{Next: Baseline{Tree: live}}
	}
	differences := findDifferences(claims, b.Tree, live, options)
	wasHeld := newPathSet(b.Held...)
	upgraded := isUpgrade(baselinePolicyOf(claims), b.Tree, live)

	var outcome Outcome
	var held []difference
	for _, d := range differences {
		switch d.verdict {
		case asFinding:
			if upgraded && !d.guarded && !wasHeld.overlaps(d.path) {
				outcome.Changes = append(outcome.Changes, Change{d.finding(), ByUpgrade})
			} else if reason, excused := options.excuse(d.finding()); excused {
				outcome.Changes = append(outcome.Changes, Change{d.finding(), reason})
			} else {
				outcome.Findings, held = append(outcome.Findings, d.finding()), append(held, d)
			}
		case asChange:
			reason, _ := options.excuse(d.finding())
			if upgraded {
				reason = ByUpgrade
			}
			outcome.Changes = append(outcome.Changes, Change{d.finding(), reason})
		case asApplied:
			outcome.Changes = append(outcome.Changes, Change{d.finding(), ByApply})
		case keep:
			held = append(held, d)
		default:
		}
	}
	outcome.Findings = inOrder(outcome.Findings)
	slices.SortFunc(outcome.Changes, func(a, b Change) int { return cmp.Compare(a.Identity(), b.Identity()) })
	outcome.Next = hold(b.Tree, live, withTwins(held, differences))
	return outcome
}

func (o BaselineOptions) excuse(f model.Finding) (Reason, bool) {
	if o.Excuse == nil {
		return ByHand, false
	}
	return o.Excuse(f)
}

func isUpgrade(policy model.BaselinePolicy, before, now model.Node) bool {
	old, current := policy.Version(before), policy.Version(now)
	return old != "" && current != "" && old != current
}

// withTwins adds the differences that repeat a held one. If the baseline moved past those, the undoing of an edit would be news.
func withTwins(held, all []difference) []difference {
	paths := newPathSet()
	for _, d := range held {
		paths.add(d.path)
	}
	for _, d := range all {
		if d.verdict == repeated && paths.overlaps(d.repeats) {
			held = append(held, d)
		}
	}
	return held
}

// hold returns live with the content that before has at the held differences.
func hold(before, live model.Node, held []difference) Baseline {
	next := Baseline{Tree: live}
	var lists []model.Path // the ordered ones that get an entry back
	seen := newPathSet()
	for _, d := range held {
		next.Held = append(next.Held, d.path)
		switch {
		case d.isReordering():
			next.Tree = withOrder(next.Tree, d.path, before, live)
		case !d.was.Exists():
			next.Tree = next.Tree.Without(d.path)
		default:
			next.Tree = next.Tree.With(d.path.Parent(), d.was)
			if list := d.path.Parent().Append(d.was.Schema.Step()); d.was.Schema.Ordered && !seen.has(list) {
				lists = append(lists, list)
				seen.add(list)
			}
		}
	}
	for _, list := range lists {
		isList := func(d difference) bool { return len(d.path) == len(list) && d.path.HasPrefix(list) }
		if slices.ContainsFunc(held, isList) {
			next.Tree = withOrder(next.Tree, list, before, live)
		} else {
			next.Tree = withOrder(next.Tree, list, live, before)
		}
	}
	return next
}

// withOrder sorts the entries of a list as the tree first has them. An entry that only the tree second has
// follows its predecessor there.
func withOrder(tree model.Node, list model.Path, first, second model.Node) model.Node {
	schema, parent := list.Last().Schema, tree.At(list.Parent())
	leading, other := first.At(list.Parent()), second.At(list.Parent())
	rank := func(entry model.Node) (place, after int) {
		if own := leading.Child(entry.Step); own.Exists() {
			return own.Place(), -1
		}
		place, after = -1, other.Child(entry.Step).Place()
		nearest := -1
		for sibling := range other.Children() {
			if own := leading.Child(sibling.Step); sibling.Schema == schema && own.Exists() && nearest < sibling.Place() && sibling.Place() < after {
				nearest, place = sibling.Place(), own.Place()
			}
		}
		return place, after
	}
	type ranked struct {
		node         model.Node
		place, after int
	}
	var builder model.Builder
	var entries []ranked
	builder.Start(parent.Step)
	for _, child := range parent.Sorted() {
		if child.Schema != schema {
			builder.Add(child)
			continue
		}
		place, after := rank(child)
		entries = append(entries, ranked{child, place, after})
	}
	slices.SortFunc(entries, func(a, b ranked) int { return cmp.Or(a.place-b.place, a.after-b.after) })
	for _, entry := range entries {
		builder.Add(entry.node)
	}
	if len(list) == 1 {
		return builder.Finish()
	}
	return tree.With(list.Parent().Parent(), builder.Finish())
}

// IsGuarded reports whether the node at path lies in a guarded area, or holds a setting that does.
// more adds to the platform's areas, and may be nil.
func IsGuarded(claims *model.Claims, more func(model.Path) bool, path model.Path, node model.Node) bool {
	areas := guardedAreas{baselinePolicyOf(claims), more}
	for depth := range path {
		if areas.beginAt(path[:depth+1]) {
			return true
		}
	}
	return areas.lieBelow(path, node)
}

type guardedAreas struct {
	policy model.BaselinePolicy
	more   func(model.Path) bool
}

// beginAt reports whether a guarded area begins at path. Every secret is one, on any platform.
func (g guardedAreas) beginAt(path model.Path) bool {
	last := path.Last()
	return last.Schema.Secret || last.Masked() || g.policy.Guarded(path) || g.more != nil && g.more(path)
}

func (g guardedAreas) lieBelow(path model.Path, node model.Node) bool {
	for child := range node.Children() {
		below := path.Append(child.Step)
		if model.SaysNothing(g.policy, below, child) {
			continue
		}
		if g.beginAt(below) || g.lieBelow(below, child) {
			return true
		}
	}
	return false
}

func isDefault(node model.Node) bool {
	return node.Schema.Shape == model.Leaf && node.Schema.IsDefault(node.Value())
}

func baselinePolicyOf(claims *model.Claims) model.BaselinePolicy {
	if policy, ok := claims.Policy().(model.BaselinePolicy); ok {
		return policy
	}
	return plainPolicy{claims.Policy()}
}

// plainPolicy serves a platform that has no guarded areas, no twins and no versions.
type plainPolicy struct{ model.Policy }

func (p plainPolicy) MakerOf(path model.Path, node model.Node) model.Maker {
	if p.Foreign(path, node) {
		return model.Device
	}
	return model.Operator
}

func (plainPolicy) Guarded(model.Path) bool                       { return false }
func (plainPolicy) Immaterial(_ model.Path, _, _ model.Node) bool { return false }
func (plainPolicy) Twins(model.Path) []model.Path                 { return nil }
func (plainPolicy) Manages(*model.Owner, model.Path) bool         { return true }
func (plainPolicy) Version(model.Node) string                     { return "" }
