package iosxe

import (
	"slices"

	"github.com/netdrift/netdrift/model"
)

// longList is the length past which a finding about one entry of a leaf-list does not repeat the others, in a gNMI fix
// or in lines of the CLI. Each of many findings would take time and room in proportion to the whole list.
// A Repair covers all of them at once, and so has no such limit.
const longList = 256

func inLongList(finding model.Finding, live model.Node) bool {
	entry := finding.Path.Last()
	if entry.Schema == nil || entry.Schema.Shape != model.LeafList || entry.Keys() == nil {
		return false
	}
	if finding.Claim != nil && len(finding.Claim.Parent().Children()) > longList {
		return true
	}
	siblings := 0
	for range live.At(finding.Path.Parent()).Children() {
		siblings++
		if siblings > longList {
			return true
		}
	}
	return false
}

// aroundEntry narrows a finding and its tree to the finding's entry, and the one before which that belongs.
func (p *Platform) aroundEntry(finding model.Finding, live model.Node) (model.Finding, model.Node) {
	parent := live.At(finding.Path.Parent())
	if !parent.Exists() {
		return finding, live
	}
	steps := []model.Step{finding.Path.Last()}
	if finding.Kind == model.Missing {
		if next, ok := p.successorsIn(finding.Claim.Parent(), parent)[finding.Claim]; ok {
			steps = append(steps, next)
		}
		list := model.NewClaims(p.schema, p).For(finding.Owner).Walk(finding.Path.Parent())
		list.InOrder(steps)
		finding.Claim = list.Child(steps[0]).Require().Claim()
	}
	few := parent.Empty()
	for _, step := range steps {
		if entry := parent.Child(step); entry.Exists() {
			few = few.With(nil, entry)
		}
	}
	return finding, live.With(finding.Path.Parent().Parent(), few)
}

// successors holds, for each declared entry that a node lacks, the next one in the declared order that it has.
type successors struct {
	claim *model.Claim
	live  model.Node
	next  map[*model.Claim]model.Step
}

// successorsIn keeps its last answer, since the findings of one list come together.
func (p *Platform) successorsIn(claim *model.Claim, live model.Node) map[*model.Claim]model.Step {
	if last := p.successors.Load(); last != nil && last.claim == claim && last.live.Same(live) {
		return last.next
	}
	next := map[*model.Claim]model.Step{}
	for _, collection := range claim.Collections() {
		var present model.Step
		for _, step := range slices.Backward(collection.Order) {
			if live.Child(step).Exists() {
				present = step
			} else if present.Schema != nil {
				next[claim.Child(step)] = present
			}
		}
	}
	p.successors.Store(&successors{claim, live, next})
	return next
}
