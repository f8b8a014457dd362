package daemon

import (
	"cmp"
	"slices"

	"github.com/netdrift/netdrift/compare"
	"github.com/netdrift/netdrift/intent"
	"github.com/netdrift/netdrift/internal/assess"
	"github.com/netdrift/netdrift/model"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// revision is the step from one expectation to the next, under a tree that stays the same.
type revision struct {
	old, now *assess.Expectation
	tree     model.Node
	known    []string // the intents that had been read before it

	renamed  map[assess.OwnerName]*model.Owner // by the old name
	released map[*model.Owner]*pb.Released
}

func newRevision(old, now *assess.Expectation, tree model.Node, known []string) *revision {
	r := &revision{
		old: old, now: now, tree: tree, known: known,
		renamed: map[assess.OwnerName]*model.Owner{}, released: map[*model.Owner]*pb.Released{},
	}
	for claim := range old.Claims.Root().All() { // a resource's top comes before the rest of it
		owner := claim.Owner()
		if owner == nil || r.successor(assess.NameOf(owner)) != nil || old.DocumentOf(owner).Kind == intent.KindRules {
			continue
		}
		path := claim.Path()
		switch heir := now.Claims.Root().At(path); {
		case heir != nil && claim.IsTop() && heir.IsTop() && r.isRenamed(owner, heir.Owner()):
			r.renamed[assess.NameOf(owner)] = heir.Owner()
			delete(r.released, owner)
		case heir != nil && heir.Demand() != model.Passing:
			// Another resource has taken it over.
		case claim.Demand().Positive() || claim.Demand() == model.Removed:
			r.released[owner] = &pb.Released{Resource: owner.Address, OnDevice: r.released[owner].GetOnDevice() || tree.At(path).Exists()}
		}
	}
	return r
}

// isRenamed reports whether the resource that now stands in a vanished one's place is that one, at a new address or in a moved file.
func (r *revision) isRenamed(was, is *model.Owner) bool {
	return r.old.Owners[assess.NameOf(is)] == nil && was.Intent == is.Intent && was.Type == is.Type && was.Release == is.Release &&
		(was.Document == is.Document || was.Address == is.Address)
}

// successor returns what an earlier owner has become, or nil.
func (r *revision) successor(name assess.OwnerName) *model.Owner {
	return cmp.Or(r.now.Owners[name], r.renamed[name])
}

func (r *revision) isReleased(name assess.OwnerName) bool {
	return r.released[r.old.Owners[name]] != nil
}

// isFirstRead reports whether a document may be old, and has only not been read before.
func (r *revision) isFirstRead(name assess.DocumentName) bool {
	return r.old.Documents[name] == nil && !slices.Contains(r.known, name.Intent)
}

// withdrawals adds this step's to the earlier ones.
func (r *revision) withdrawals(earlier []model.Withdrawal) []model.Withdrawal {
	all := slices.Concat(earlier, r.old.Planned, r.now.Claims.Withdrawn(r.old.Claims))
	for i := range all {
		all[i].Owner = cmp.Or(r.successor(assess.NameOf(all[i].Owner)), all[i].Owner)
	}
	return all
}

// assignCauses says why each drift arose, if it is new. justMoved holds the owners at which the device has
// just changed to what they now declare.
func (r *revision) assignCauses(found []*drift, justMoved map[assess.OwnerName]bool) {
	followed := map[assess.OwnerName]bool{}
	for owner, did := range compare.Followed(r.old.Claims, r.now.Claims, r.tree) {
		followed[assess.NameOf(owner)] = did
	}
	for _, d := range found {
		f, name := d.finding, ownerName(d.finding)
		// A state is written after its apply. A plan or a rule comes first, so a device that has part of it may always have had.
		isState := r.now.Documents[name.DocumentName].Kind == intent.KindState
		switch {
		case r.isFirstRead(name.DocumentName):
			f.Cause = pb.CauseInitial
		case !followed[name] || !isState && !justMoved[name]:
			f.Cause = pb.CausePending
		case r.old.Documents[name.DocumentName] == nil:
			f.Cause = pb.CauseInitial // the state may be old, and only new to this target
		default:
			f.Cause = pb.CauseApply
		}
	}
}

// tookIn reports whether a finding at path has vanished because a state now has what the device has.
func (r *revision) tookIn(name assess.OwnerName, path model.Path) bool {
	was, is := r.old.Owners[name], r.successor(name)
	if was == nil || r.old.DocumentOf(was).Kind != intent.KindState {
		return false
	}
	if top := r.now.Claims.Root().At(path); top != nil {
		for claim := range top.All() {
			if by := claim.Owner(); claim.Demand().Positive() {
				return r.now.DocumentOf(by).Kind == intent.KindState && !r.isFirstRead(assess.NameOf(by).DocumentName)
			}
		}
	}
	// Nothing is declared there now. That is a refresh too, unless another release of the provider has moved it.
	return is == nil || is.Release == was.Release
}

// leftBehind reports whether a released resource declared the node.
func (r *revision) leftBehind(path model.Path) bool {
	claim := r.old.Claims.Root().At(path)
	return claim != nil && r.released[claim.Owner()] != nil
}
