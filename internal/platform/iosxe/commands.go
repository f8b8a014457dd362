package iosxe

import (
	"slices"

	"github.com/netdrift/netdrift/internal/platform"
	"github.com/netdrift/netdrift/internal/platform/iosxe/command"
	"github.com/netdrift/netdrift/internal/platform/iosxe/running"
	"github.com/netdrift/netdrift/model"
)

// Commands implements platform.CLI.
func (p *Platform) Commands(finding model.Finding, live model.Node) platform.Commands {
	if len(finding.Path) == 0 || inLongList(finding, live) {
		return platform.Commands{}
	}
	have := withFinding(finding, live)
	want, complete := repaired(finding, have)
	top := finding.Path[0]
	var difference command.Difference
	switch {
	case p.IsText(finding.Path):
		difference.Have, difference.Want = running.Differing(have.Child(top), want.Child(top))
		difference.Whole = true
	case top.Schema.Name == "native":
		difference = command.Compare(have.Child(top), want.Child(top))
	}
	commands := platform.Commands{Diff: running.Diff(difference.Have, difference.Want)}
	if complete && difference.Whole && !p.isHarmfulRemoval(finding.Path, have, want) {
		commands.Fix = running.Fix(difference.Have, difference.Want)
	}
	return commands
}

// isHarmfulRemoval is whyNotRemove for the CLI, which can remove a secret without knowing it.
func (p *Platform) isHarmfulRemoval(path model.Path, have, want model.Node) bool {
	node := have.At(path)
	if p.IsText(path) {
		return running.DeviceMade(path)
	}
	if !node.Exists() || want.At(path).Exists() {
		return false
	}
	why := p.whyNotRemove(path, node)
	return why != "" && why != refusedSecret
}

// withFinding returns live with the finding's node at its path, where the device shows it under a twin.
func withFinding(f model.Finding, live model.Node) model.Node {
	last := f.Path.Last()
	switch {
	case live.At(f.Path).Exists() || f.Kind != model.Changed && f.Kind != model.Stale && (f.Kind != model.Unmanaged || f.Origin == model.FromBaseline):
		return live
	case last.Schema.Shape == model.Leaf:
		return live.With(f.Path.Parent(), last.Schema.Leaf(f.Actual))
	}
	return live.With(f.Path.Parent(), last.Empty())
}

// repaired returns the tree in which the finding is gone. It is not complete if intent does not know a part of it.
func repaired(f model.Finding, live model.Node) (tree model.Node, complete bool) {
	parent := f.Path.Parent()
	switch {
	case f.Order != nil:
		return inOrder(live, f.Path, f.Order), true
	case f.Kind == model.Unmanaged && f.Before.Exists():
		return withEntryAt(live, parent, f.Before), true
	case f.Kind == model.Unmanaged && !live.At(f.Path).Exists(): // a list in another order
		return live, false
	case f.Kind == model.Unmanaged || f.Kind == model.Stale || f.Claim.Demand().Negative():
		return live.Without(f.Path), true
	}
	wanted, complete := declared(f.Claim, f.Owner)
	if !wanted.Exists() {
		return live, false
	}
	tree = withoutRivals(live, f.Claim).With(parent, wanted)
	if f.Kind == model.Missing && wanted.Schema.Ordered && !running.IsNumbered(wanted) {
		tree = inOrder(tree, parent.Append(wanted.Schema.Step()), orderAround(f.Claim, tree))
	}
	return tree, complete && f.Includes == 0
}

// withEntryAt puts a node of the baseline back, and an entry of an ordered list at its former place.
func withEntryAt(live model.Node, parent model.Path, node model.Node) model.Node {
	tree := live.With(parent, node)
	if !node.Schema.Ordered || running.IsNumbered(node) || live.At(parent).Child(node.Step).Exists() {
		return tree
	}
	for _, entry := range entriesOf(live.At(parent), node.Schema) {
		if entry.Place() >= node.Place() {
			return inOrder(tree, parent.Append(node.Schema.Step()), []model.Step{node.Step, entry.Step})
		}
	}
	return tree
}

// declared returns all that an owner wants at and below a claim, with model.Hidden for a secret that intent does not give.
func declared(claim *model.Claim, owner *model.Owner) (node model.Node, complete bool) {
	schema := claim.Step().Schema
	switch demand := claim.Demand(); {
	case demand == model.Valued:
		return schema.Leaf(claim.Value()), !platform.IsPattern(claim.Value()) && !describesVLANs(claim)
	case schema.Shape == model.Leaf && schema.Secret && (demand == model.Withheld || demand == model.Required):
		return schema.Leaf(model.Hidden), true
	case demand == model.Withheld || demand == model.Disputed || schema.Shape == model.Leaf:
		return model.Node{}, !demand.Positive() && demand != model.Withheld && demand != model.Disputed
	}
	var builder model.Builder
	builder.Start(claim.Step())
	complete = true
	places := map[*model.Claim]int{}
	for _, collection := range claim.Collections() {
		for i, step := range collection.Order {
			places[claim.Child(step)] = i
		}
	}
	for _, child := range slices.SortedStableFunc(slices.Values(claim.Children()), func(a, b *model.Claim) int { return places[a] - places[b] }) {
		if child.OwnedBy(owner) {
			below, ok := declared(child, owner)
			builder.Add(below)
			complete = complete && ok
		}
	}
	node = builder.Finish()
	if !node.HasChildren() && (!claim.Demand().Positive() || schema.Shape == model.Container) {
		return model.Node{}, complete
	}
	return node, complete
}
