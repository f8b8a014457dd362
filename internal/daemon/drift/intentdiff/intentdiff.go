// Package intentdiff tells what a new intent means for a target: which resources were renamed or released,
// what is withdrawn, and why each of its findings arose.
package intentdiff

import (
	"cmp"
	"maps"
	"slices"

	"github.com/netdrift/netdrift/compare"
	"github.com/netdrift/netdrift/intent"
	"github.com/netdrift/netdrift/internal/assess"
	"github.com/netdrift/netdrift/internal/daemon/intentcache"
	"github.com/netdrift/netdrift/model"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// Diff is the step from one expectation to the next, under a tree that stays the same.
type Diff struct {
	Old, New *assess.Expectation
	tree     model.Node
	next     intentcache.Snapshot

	renamed  map[assess.OwnerName]*model.Owner // By the old name.
	released map[*model.Owner]*pb.Released
	followed map[assess.OwnerName]bool // It is nil until isFollowed needs it.
	// LeftOnDevice leads to the released resources that the device still has.
	LeftOnDevice []model.Path
}

// New compares two expectations. now is what next expects of the tree.
func New(old, now *assess.Expectation, next intentcache.Snapshot, tree model.Node) *Diff {
	d := &Diff{
		Old: old, New: now, next: next, tree: tree,
		renamed: map[assess.OwnerName]*model.Owner{}, released: map[*model.Owner]*pb.Released{},
	}
	for claim := range old.Claims.Root().All() { // A resource's top comes before the rest of it.
		owner := claim.Owner()
		if owner == nil || d.Successor(assess.NameOf(owner)) != nil || old.DocumentOf(owner).Kind == intent.KindRules {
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
			if tree.At(path).Exists() && (len(d.LeftOnDevice) == 0 || !path.HasPrefix(d.LeftOnDevice[len(d.LeftOnDevice)-1])) {
				d.LeftOnDevice = append(d.LeftOnDevice, path)
			}
		}
	}
	return d
}

// isRenamed reports whether the resource that now stands in a vanished one's place is that one, at a new address or in a moved file.
func (d *Diff) isRenamed(was, is *model.Owner) bool {
	return d.Old.Owners.Get(assess.NameOf(is)) == nil && was.Intent == is.Intent && was.Type == is.Type && was.Release == is.Release &&
		(was.Document == is.Document || was.Address == is.Address)
}

// Successor returns what an earlier owner has become, or nil.
func (d *Diff) Successor(name assess.OwnerName) *model.Owner {
	return cmp.Or(d.New.Owners.Get(name), d.renamed[name])
}

// IsReleased reports whether a resource has left the intent.
func (d *Diff) IsReleased(name assess.OwnerName) bool {
	return d.released[d.Old.Owners.Get(name)] != nil
}

// isFirstRead reports whether a document may be old, and has only not been read before.
func (d *Diff) isFirstRead(name assess.DocumentName) bool {
	return d.Old.Documents[name] == nil && d.next.Documents[name].Initial
}

// Withdrawals adds what this step withdraws to the earlier withdrawals.
func (d *Diff) Withdrawals(earlier []model.Withdrawal) []model.Withdrawal {
	all := slices.Concat(earlier, d.Old.Planned, d.New.Claims.Withdrawn(d.Old.Claims))
	for i := range all {
		all[i].Owner = cmp.Or(d.Successor(assess.NameOf(all[i].Owner)), all[i].Owner)
	}
	return all
}

// Cause says why a finding arose, if it is new. onlyInCode says that the state does not declare it.
// justMoved says that the device has just changed, at the finding's resource, to what that now declares.
func (d *Diff) Cause(f *pb.Finding, onlyInCode, justMoved bool) string {
	name := assess.OwnerOf(f)
	// A state is written after its apply. Code, a plan or a rule comes first, so a device that has part of it may always have had.
	isState := d.New.Documents[name.DocumentName].Kind == intent.KindState && f.Origin != string(model.FromCode)
	switch {
	case onlyInCode && !justMoved:
		return pb.CausePending
	case d.isFirstRead(name.DocumentName):
		return pb.CauseInitial
	case !d.isFollowed(name) || !isState && !justMoved:
		return pb.CausePending
	case d.Old.Documents[name.DocumentName] == nil:
		return pb.CauseInitial // The state may be old, and only new to this target.
	default:
		return pb.CauseApply
	}
}

// isFollowed reports whether the device has some of what has changed in a resource.
func (d *Diff) isFollowed(name assess.OwnerName) bool {
	if d.followed == nil {
		d.followed = map[assess.OwnerName]bool{}
		for owner, did := range compare.Followed(d.Old.Claims, d.New.Claims, d.tree) {
			d.followed[assess.NameOf(owner)] = did
		}
	}
	return d.followed[name]
}

// AbsorbedByState reports whether a finding at path has vanished because a state now has what the device has.
func (d *Diff) AbsorbedByState(name assess.OwnerName, path model.Path) bool {
	was, is := d.Old.Owners.Get(name), d.Successor(name)
	if was == nil || d.Old.DocumentOf(was).Kind != intent.KindState || d.New.SettledByCode(d.Old, name, path) {
		return false
	}
	if top := d.New.Claims.Root().At(path); top != nil {
		for claim := range top.All() {
			if by := claim.Owner(); claim.Demand().Positive() {
				return d.New.DocumentOf(by).Kind == intent.KindState && !d.isFirstRead(assess.NameOf(by).DocumentName)
			}
		}
	}
	// Nothing is declared there now. That is a refresh too, unless another release of the provider has moved it.
	return is == nil || is.Release == was.Release
}

// LeftBehind reports whether a released resource declared the node.
func (d *Diff) LeftBehind(path model.Path) bool {
	claim := d.Old.Claims.Root().At(path)
	return claim != nil && d.released[claim.Owner()] != nil
}

// ReleaseEvents returns an event for each released resource, in the order of their addresses.
func (d *Diff) ReleaseEvents() (events []*pb.Event) {
	byAddress := func(a, b *model.Owner) int { return cmp.Compare(a.Address, b.Address) }
	for _, owner := range slices.SortedFunc(maps.Keys(d.released), byAddress) {
		message := owner.Address + " has left its state, and is gone from the device"
		if d.released[owner].OnDevice {
			message = owner.Address + " has left its state, and is still on the device"
		}
		events = append(events, &pb.Event{Type: pb.TypeIntentReleased, Intent: owner.Intent, Released: d.released[owner], Message: message})
	}
	return events
}
