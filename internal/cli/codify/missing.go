package codify

import (
	"slices"
	"strings"

	"github.com/netdrift/netdrift/internal/platform"
	"github.com/netdrift/netdrift/internal/text/jsondoc"
	"github.com/netdrift/netdrift/model"
)

// drop stops declaring what the device lacks: a whole resource, or the least of it that ends the finding.
func (s *Session) drop(f model.Finding, label string) bool {
	for at := range s.now.resources(f.Owner) {
		resource := *s.now.resource(at)
		if f.Claim != nil && f.Claim.IsTop() && s.try(f, s.now.with(at, nil), -1) {
			s.record(s.now.parts[at.part], resource, label).Removed = true
			return true
		}
		for _, draft := range append(removals(resource, f.Attribute), clearings(resource, f)...) {
			if s.amend(f, at, draft, label) {
				return true
			}
		}
	}
	return false
}

// removals returns drafts that each lack one value on the way to a nested attribute, the innermost first.
func removals(resource model.Resource, attribute string) (drafts []platform.Draft) {
	names := strings.Split(attribute, ".")
	add := func(place []string, remove func(value *jsondoc.Value)) {
		attributes := platform.AttributesOf(resource)
		remove(attributes.At(place...))
		drafts = append(drafts, platform.Draft{Type: resource.Type, Attributes: attributes, Changed: names[:1]})
	}
	attributes := platform.AttributesOf(resource)
	for depth, name := range slices.Backward(names) {
		for _, entry := range platform.Entries(attributes, strings.Join(names[:depth], ".")) {
			place := append(slices.Clip(entry), name)
			value := attributes.At(place...)
			for i := 0; value.Is(jsondoc.Array) && i < len(value.Items); i++ {
				add(place, func(list *jsondoc.Value) { list.Items = slices.Delete(list.Items, i, i+1) })
			}
			if value.IsSet() {
				add(place, func(value *jsondoc.Value) { *value = jsondoc.Value{Name: name} })
			}
		}
	}
	return drafts
}

// clearings returns drafts for an absent node that several attributes share. Each draft lacks them all in one entry.
func clearings(resource model.Resource, f model.Finding) (drafts []platform.Draft) {
	if f.Claim == nil {
		return nil
	}
	var below [][]string // the attributes, each as its names
	for claim := range f.Claim.All() {
		if claim.Owner() == f.Owner && claim.Attribute() != "" {
			below = append(below, strings.Split(claim.Attribute(), "."))
		}
	}
	if len(below) == 0 {
		return nil
	}
	outermost := slices.MinFunc(below, func(a, b []string) int { return len(a) - len(b) })
	depth := len(outermost) - 1
	for _, entry := range platform.Entries(platform.AttributesOf(resource), strings.Join(outermost[:depth], ".")) {
		draft := platform.Draft{Type: resource.Type, Attributes: platform.AttributesOf(resource)}
		for _, names := range below {
			if object := draft.Attributes.At(entry...); object.Get(names[depth]).IsSet() {
				object.Set(names[depth], jsondoc.Value{})
				draft.Changed = append(draft.Changed, names[0])
			}
		}
		drafts = append(drafts, draft)
	}
	return drafts
}
