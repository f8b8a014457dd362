package compare

import "github.com/netdrift/netdrift/model"

// Touched is the part of a tree in which an apply has worked, as far as two versions of the claims show.
type Touched struct{ paths pathSet }

// TouchedBy returns where the claims differ: the root of each resource that came, went or changed.
// A resource that spans a whole tree counts only at the nodes whose claims differ.
func TouchedBy(before, now *model.Claims) Touched {
	touched := Touched{newPathSet()}
	var walk func(claim, other, top *model.Claim)
	walk = func(claim, other, top *model.Claim) {
		if claim.IsTop() {
			top = claim
		}
		if !asksTheSame(claim, other) {
			if top == nil || top.Parent() == nil || top.Parent().Parent() == nil && top.Step().Keys() == nil {
				touched.paths.add(claim.Path())
			} else {
				touched.paths.add(top.Path())
			}
		}
		for _, child := range claim.Children() {
			walk(child, other.Child(child.Step()), top)
		}
	}
	walk(before.Root(), now.Root(), nil)
	walk(now.Root(), before.Root(), nil)
	return touched
}

// asksTheSame reports whether the other claim, which may be nil, asks all that the first does.
func asksTheSame(claim, other *model.Claim) bool {
	isWholeTree := claim.Parent() == nil || claim.Parent().Parent() == nil && claim.Step().Keys() == nil
	switch {
	case isWholeTree, claim.Demand() == model.Removed, claim.Demand() == model.Passing && !claim.IsTop():
		return true
	case other == nil || other.Demand() != claim.Demand():
		return false
	}
	return claim.Demand() != model.Valued || claim.Step().Schema.Equal(claim.Value(), other.Value())
}

// Covers reports whether a path lies at, below or above a place where the apply worked.
func (t Touched) Covers(path model.Path) bool { return t.paths.overlaps(path) }
