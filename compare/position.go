package compare

import (
	"github.com/netdrift/netdrift/model"
)

// position is a node's place in both trees and among the claims.
type position struct {
	path  model.Path
	claim *model.Claim // nil if nothing is declared at or below the node

	// declaredAs is the path under which intent knows the node. It differs from path inside the twin of a declared node.
	declaredAs model.Path
	parent     *model.Claim
	echo       *model.Claim // in place of claim, one that only leads to the twins of declared nodes
	top        *model.Claim // the root of the nearest resource above
	owner      *model.Owner
	twins      []twinPair // of this node and of those above it

	guarded   bool
	tolerated bool // intent or another system answers for the node, so a difference is at most a change
	applied   bool // the node lies in a declared one that the baseline lacks
	entering  bool // the node lies in an entry that only one of the trees has
}

// under gives a position the claim on its node, and what follows from that claim.
func (at position) under(claim *model.Claim) position {
	if claim == nil || claim.IsEcho() || onlyTolerates(claim) && !leadsToTolerated(claim) {
		at.claim, at.echo = nil, claim
		return at
	}
	at.claim, at.echo = claim, nil
	if claim.IsTop() {
		at.top = claim
	}
	if at.top != nil && claim.Owner() != nil {
		at.owner = claim.Owner()
	}
	at.tolerated = at.tolerated || claim.Demand() == model.Tolerated || claim.Demand() == model.Disputed
	return at
}

// leadsToTolerated reports whether something at or below a claim is tolerated in its own right, and not as a twin.
func leadsToTolerated(claim *model.Claim) bool {
	for below := range claim.All() {
		if below.Demand() == model.Tolerated && !below.IsEcho() {
			return true
		}
	}
	return false
}

// child returns the position one step below another.
func (w *differ) child(at position, step model.Step) position {
	next := at
	next.path, next.parent = at.path.Append(step), at.claim
	next.guarded = at.guarded || w.areas.beginAt(next.path)
	claim := at.echo.Child(step)
	if at.claim != nil {
		if own, ok := ownStep(at.claim, step); ok {
			step, claim = own, at.claim.Child(own)
		}
		whole := at.claim.Child(step.Schema.Step())
		isTolerated := whole != nil && whole.Demand() == model.Tolerated && !whole.IsEcho()
		next.tolerated = next.tolerated || claim == nil && (isTolerated || at.claim.Withholds(step.Schema))
	}
	next.declaredAs = at.declaredAs.Append(step)
	return w.withTwins(next.under(claim))
}
