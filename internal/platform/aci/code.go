package aci

import (
	"slices"
	"strings"
	"sync"

	"github.com/netdrift/netdrift/internal/platform"
	"github.com/netdrift/netdrift/internal/text/jsondoc"
	"github.com/netdrift/netdrift/model"
)

var (
	_ platform.Synonymist = (*Platform)(nil)
	_ platform.Linker     = (*Platform)(nil)
)

// synonyms holds, by resource type, the attributes that share a property with each attribute.
var synonyms sync.Map

// Synonyms implements platform.Synonymist.
func (p *Platform) Synonyms(resourceType, attribute string) []string {
	spec := resourceSpecs.get(resourceType)
	if spec == nil {
		return nil
	}
	cached, ok := synonyms.Load(resourceType)
	if !ok {
		cached, _ = synonyms.LoadOrStore(resourceType, findSynonyms(spec, p.Mappings(resourceType, "")))
	}
	byAttribute, _ := cached.(map[string][]string)
	return byAttribute[attribute]
}

func findSynonyms(spec *resourceSpec, mappings []platform.Mapping) map[string][]string {
	byPath := map[string][]string{}
	for _, mapping := range mappings {
		if top := splitAttribute(mapping.Attribute)[0]; mapping.Path != "" && top != "id" {
			byPath[mapping.Path] = append(byPath[mapping.Path], top)
		}
	}
	byPath["(parent)"] = spec.Parent
	found := map[string][]string{}
	for _, names := range byPath {
		for _, name := range names {
			others := slices.DeleteFunc(slices.Concat(found[name], names), func(other string) bool { return other == name })
			found[name] = slices.Compact(slices.Sorted(slices.Values(others)))
		}
	}
	return found
}

// Link implements platform.Linker. It gives a resource its parent's DN, which is the parent's id.
func (*Platform) Link(resources []model.Resource) {
	index := map[string]*model.Resource{}
	for i := range resources {
		index[resources[i].Address] = &resources[i]
	}
	dns := map[*model.Resource][]string{}
	var link func(resource *model.Resource) []string
	link = func(resource *model.Resource) []string {
		if dn, seen := dns[resource]; seen {
			return dn
		}
		dns[resource] = nil // This ends a circle of references.
		if spec := resourceSpecs.get(resource.Type); spec != nil {
			for _, name := range spec.Parent {
				if parent := index[resource.References[name].Address]; parent != nil {
					spec.setParent(resource, name, link(parent))
				}
			}
		}
		if tops := interpret(*resource).tops; len(tops) > 0 {
			dns[resource] = tops[0].rns
		}
		return dns[resource]
	}
	for i := range resources {
		if len(resources[i].References) > 0 {
			link(&resources[i])
		}
	}
}

func (r *resourceSpec) setParent(resource *model.Resource, attribute string, dn []string) {
	// A plan lists "${aci_tenant.a.id}/ap-b" as it lists the bare id. The names of the attributes tell which is meant.
	isTenant := len(dn) == 2 && strings.HasPrefix(dn[1], "tn-")
	wantsOther := slices.ContainsFunc(r.Parent, func(name string) bool { return name != "parent_dn" }) && !slices.Contains(r.Parent, "tenant_dn")
	attributes, _ := jsondoc.Parse(resource.Attributes) // What cannot be read has nothing unknown.
	if dn != nil && attributes.Get(attribute).Is(jsondoc.Unknown) && (!isTenant || !wantsOther) {
		attributes.Set(attribute, jsondoc.Value{Kind: jsondoc.String, Text: strings.Join(dn, "/")})
		resource.Attributes, resource.InferredParent = attributes.JSON(), !resource.References[attribute].Exact
	}
}

// awaitParent gives up on an object whose DN was inferred, while the fabric lacks the parent that would bear that DN out.
// The parent is missing itself, and its finding stands for what is to come below it.
func (d *declaration) awaitParent(live model.Node) {
	if len(d.tops) == 0 || !live.Exists() {
		return
	}
	rns := d.tops[0].rns
	for _, rn := range rns[:len(rns)-1] {
		step, problem := locate(live.Schema, live, "", rn)
		if problem != "" || !live.Child(step).Exists() {
			d.skip(platform.NotKnown, "its DN is not known until its parent is created")
			return
		}
		live = live.Child(step)
	}
}
