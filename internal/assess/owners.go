package assess

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/netdrift/netdrift/model"
)

// Owners holds resources and rules by their names.
type Owners struct {
	byName map[OwnerName]*model.Owner
	// sorted takes the place of byName once they are packed. It needs a tenth of the memory.
	sorted []*model.Owner
}

// newOwners returns an owner for each resource. They last as long as the claims, so they and their addresses are two objects in all.
// Hundreds of small ones would each keep a page of the heap in use, among those that declaring leaves behind.
func newOwners(part *TargetIntent, resources []model.Resource) []model.Owner {
	addresses := make([]string, len(resources))
	for i, resource := range resources {
		addresses[i] = resource.Address
	}
	owners, joined := make([]model.Owner, len(resources)), strings.Join(addresses, "")
	for i, resource := range resources {
		owners[i] = model.Owner{
			Intent: part.Intent, Document: part.Document,
			Address: joined[:len(resource.Address)], Type: resource.Type, Release: resource.Release, Tainted: resource.Tainted,
		}
		joined = joined[len(resource.Address):]
	}
	return owners
}

// Get returns the owner of that name, or nil.
func (o *Owners) Get(name OwnerName) *model.Owner {
	if o.byName != nil {
		return o.byName[name]
	}
	at, found := slices.BinarySearchFunc(o.sorted, name, compareOwner)
	if !found {
		return nil
	}
	return o.sorted[at]
}

// All returns the owners, sorted by name. The caller must not change the slice.
func (o *Owners) All() []*model.Owner {
	if o.byName == nil {
		return o.sorted
	}
	all := slices.AppendSeq(make([]*model.Owner, 0, len(o.byName)), maps.Values(o.byName))
	slices.SortFunc(all, func(a, b *model.Owner) int { return compareOwner(a, NameOf(b)) })
	return all
}

func compareOwner(owner *model.Owner, name OwnerName) int {
	return cmp.Or(cmp.Compare(owner.Address, name.Address), cmp.Compare(owner.Document, name.Document), cmp.Compare(owner.Intent, name.Intent))
}

// Pack frees the memory that only declaring and comparing need. Call it whenever the expectation is put aside:
// it is cheap after the first time. The expectation reads as before, but is no longer safe across goroutines.
func (e *Expectation) Pack() {
	isFirst := e.Owners.byName != nil
	e.Owners = Owners{sorted: e.Owners.All()}
	e.shared.byFinding = nil
	e.Claims.Pack()
	if e.code.stored != nil {
		e.code.stored.Pack()
	}
	if !isFirst {
		return
	}
	// A claim leads to all others of its trie, so those that are kept must come from one that is not unpacked further.
	for _, claims := range [][]*model.Claim{e.secrets, e.sensitive} {
		for i, claim := range claims {
			claims[i] = e.Claims.Root().At(claim.Path())
		}
	}
	e.Claims.Pack()
}
