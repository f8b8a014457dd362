package codify

import (
	"iter"
	"slices"

	"github.com/netdrift/netdrift/intent"
	"github.com/netdrift/netdrift/internal/assess"
	"github.com/netdrift/netdrift/model"
)

// outcome is a target's intents, and how its tree compares with them.
type outcome struct {
	*assess.Expectation
	parts    []*assess.TargetIntent // the last holds the new resources
	findings map[string]model.Finding
}

// position is where a resource stands among the parts.
type position struct{ part, index int }

func (o *outcome) resource(at position) *model.Resource { return &o.parts[at.part].Resources[at.index] }

func (o *outcome) nameOf(at position) assess.OwnerName {
	part := o.parts[at.part]
	return assess.NameOf(&model.Owner{Intent: part.Intent, Document: part.Document, Address: o.resource(at).Address})
}

// resources yields the position of an owner's resource, if it has one.
func (o *outcome) resources(owner *model.Owner) iter.Seq[position] { return o.positions(owner, true) }

// others yields the positions of all other resources.
func (o *outcome) others(owner *model.Owner) iter.Seq[position] { return o.positions(owner, false) }

func (o *outcome) positions(owner *model.Owner, own bool) iter.Seq[position] {
	return func(yield func(position) bool) {
		for p, part := range o.parts {
			for i := range part.Resources {
				at := position{p, i}
				if isOwn := owner != nil && o.nameOf(at) == assess.NameOf(owner); isOwn == own && !yield(at) {
					return
				}
			}
		}
	}
}

// with returns the parts with a resource replaced, added after the last, or with nil removed.
// The resource's earlier version is dropped too, so that it withdraws nothing.
func (o *outcome) with(at position, resource *model.Resource) []*assess.TargetIntent {
	parts, part := slices.Clone(o.parts), *o.parts[at.part]
	parts[at.part] = &part
	rest := part.Resources[at.index:]
	if len(rest) > 0 {
		address := rest[0].Address
		part.Before = slices.DeleteFunc(slices.Clone(part.Before), func(r model.Resource) bool { return r.Address == address })
		rest = rest[1:]
	}
	part.Resources = slices.Clone(part.Resources[:at.index])
	if resource != nil {
		part.Resources = append(part.Resources, *resource)
	}
	part.Resources = append(part.Resources, rest...)
	return parts
}

// ownerAround returns the resource that declares the nearest node on the way to a path, or nil.
func (o *outcome) ownerAround(path model.Path) (owner *model.Owner) {
	claim := o.Claims.Root()
	for _, step := range path {
		claim = claim.Child(step)
		if claim != nil && claim.Owner() != nil && claim.Owner().Type != "" {
			owner = claim.Owner()
		}
	}
	return owner
}

func (o *outcome) placeOf(owner *model.Owner) *intent.Place {
	for at := range o.resources(owner) {
		return o.parts[at.part].Places.Block(owner.Address)
	}
	return nil
}
