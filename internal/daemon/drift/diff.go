package drift

import (
	"cmp"
	"slices"

	"github.com/netdrift/netdrift/compare"
	"github.com/netdrift/netdrift/intent"
	"github.com/netdrift/netdrift/internal/assess"
	"github.com/netdrift/netdrift/internal/daemon/intentcache"
	"github.com/netdrift/netdrift/model"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// intentDiff is the step from one expectation to the next, under a tree that stays the same.
type intentDiff struct {
	old, now *assess.Expectation
	tree     model.Node
	next     intentcache.Snapshot

	renamed  map[assess.OwnerName]*model.Owner // By the old name.
	released map[*model.Owner]*pb.Released
	// leftOnDevice leads to the released resources that the device still has.
	leftOnDevice []model.Path
}

func newIntentDiff(old, now *assess.Expectation, next intentcache.Snapshot, tree model.Node) *intentDiff {
	d := &intentDiff{
		old: old, now: now, tree: tree, next: next,
		renamed: map[assess.OwnerName]*model.Owner{}, released: map[*model.Owner]*pb.Released{},
	}
	for claim := range old.Claims.Root().All() { // A resource's top comes before the rest of it.
		owner := claim.Owner()
		if owner == nil || d.successor(assess.NameOf(owner)) != nil || old.DocumentOf(owner).Kind == intent.KindRules {
			continue
		}
		path := claim.Path()
		switch newClaim := now.Claims.Root().At(path); {
		case newClaim != nil && claim.IsTop() && newClaim.IsTop() && d.isRenamed(owner, newClaim.Owner()):
			d.renamed[assess.NameOf(owner)] = newClaim.Owner()
			delete(d.released, owner)
		case newClaim != nil && newClaim.Demand() != model.Passing:
			// Another resource has taken it over.
		case claim.Demand().Positive() || claim.Demand() == model.Removed:
			d.released[owner] = &pb.Released{Resource: owner.Address, OnDevice: d.released[owner].GetOnDevice() || tree.At(path).Exists()}
			if tree.At(path).Exists() && (len(d.leftOnDevice) == 0 || !path.HasPrefix(d.leftOnDevice[len(d.leftOnDevice)-1])) {
				d.leftOnDevice = append(d.leftOnDevice, path)
			}
		}
	}
	return d
}

// isRenamed reports whether the resource that now stands in a vanished one's place is that one, at a new address or in a moved file.
func (d *intentDiff) isRenamed(was, is *model.Owner) bool {
	return d.old.Owners.Get(assess.NameOf(is)) == nil && was.Intent == is.Intent && was.Type == is.Type && was.Release == is.Release &&
		(was.Document == is.Document || was.Address == is.Address)
}

// successor returns what an earlier owner has become, or nil.
func (d *intentDiff) successor(name assess.OwnerName) *model.Owner {
	return cmp.Or(d.now.Owners.Get(name), d.renamed[name])
}

func (d *intentDiff) isReleased(name assess.OwnerName) bool {
	return d.released[d.old.Owners.Get(name)] != nil
}

// isFirstRead reports whether a document may be old, and has only not been read before.
func (d *intentDiff) isFirstRead(name assess.DocumentName) bool {
	return d.old.Documents[name] == nil && d.next.Documents[name].Initial
}

// withdrawals adds what this step withdraws to the earlier withdrawals.
func (d *intentDiff) withdrawals(earlier []model.Withdrawal) []model.Withdrawal {
	all := slices.Concat(earlier, d.old.Planned, d.now.Claims.Withdrawn(d.old.Claims))
	for i := range all {
		all[i].Owner = cmp.Or(d.successor(assess.NameOf(all[i].Owner)), all[i].Owner)
	}
	return all
}

// assignCauses says why each drift arose, if it is new. justMoved holds the owners at which the device has
// just changed to what they now declare.
func (d *intentDiff) assignCauses(found []*Drift, justMoved map[assess.OwnerName]bool) {
	followed := map[assess.OwnerName]bool{}
	for owner, did := range compare.Followed(d.old.Claims, d.now.Claims, d.tree) {
		followed[assess.NameOf(owner)] = did
	}
	for _, drift := range found {
		f, name := drift.Finding, ownerOf(drift.Finding)
		// A state is written after its apply. Code, a plan or a rule comes first, so a device that has part of it may always have had.
		isState := d.now.Documents[name.DocumentName].Kind == intent.KindState && f.Origin != string(model.FromCode)
		switch {
		case drift.onlyInCode && !justMoved[name]:
			f.Cause = pb.CausePending
		case d.isFirstRead(name.DocumentName):
			f.Cause = pb.CauseInitial
		case !followed[name] || !isState && !justMoved[name]:
			f.Cause = pb.CausePending
		case d.old.Documents[name.DocumentName] == nil:
			f.Cause = pb.CauseInitial // The state may be old, and only new to this target.
		default:
			f.Cause = pb.CauseApply
		}
	}
}

// absorbedByState reports whether a finding at path has vanished because a state now has what the device has.
func (d *intentDiff) absorbedByState(name assess.OwnerName, path model.Path) bool {
	was, is := d.old.Owners.Get(name), d.successor(name)
	if was == nil || d.old.DocumentOf(was).Kind != intent.KindState || d.now.SettledByCode(d.old, name, path) {
		return false
	}
	if top := d.now.Claims.Root().At(path); top != nil {
		for claim := range top.All() {
			if by := claim.Owner(); claim.Demand().Positive() {
				return d.now.DocumentOf(by).Kind == intent.KindState && !d.isFirstRead(assess.NameOf(by).DocumentName)
			}
		}
	}
	// Nothing is declared there now. That is a refresh too, unless another release of the provider has moved it.
	return is == nil || is.Release == was.Release
}

// leftBehind reports whether a released resource declared the node.
func (d *intentDiff) leftBehind(path model.Path) bool {
	claim := d.old.Claims.Root().At(path)
	return claim != nil && d.released[claim.Owner()] != nil
}
