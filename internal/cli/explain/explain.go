// Package explain shows how Terraform resources map to paths on a device.
package explain

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/netdrift/netdrift/intent"
	"github.com/netdrift/netdrift/internal/assess"
	"github.com/netdrift/netdrift/internal/cli/report"
	"github.com/netdrift/netdrift/internal/platform"
	"github.com/netdrift/netdrift/internal/registry"
	"github.com/netdrift/netdrift/internal/text/selector"
	"github.com/netdrift/netdrift/internal/text/suggest"
	"github.com/netdrift/netdrift/model"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// Query asks about a resource type, or about resources in a document.
type Query struct {
	Resource  string // a type or an address; in a document also a glob
	Attribute string // a glob; empty for all
	Release   string
}

// moduleSteps is what an address has before its type.
var moduleSteps = regexp.MustCompile(`^(module\.[^.\[]+(\[("(\\.|[^"\\])*"|\d+)\])?\.)+`)

// Type says where each attribute of a resource type goes.
func (q Query) Type() ([]report.Explanation, error) {
	name, _, _ := strings.Cut(moduleSteps.ReplaceAllString(q.Resource, ""), ".")
	provider, _, _ := strings.Cut(name, "_")
	p := registry.NewPlatforms(model.NewMaskKey()).OfProvider(provider)
	if p == nil {
		return nil, fmt.Errorf("%q is no resource type of the providers %s", name, strings.Join(registry.Providers(), ", "))
	}
	mappings := p.Mappings(name, q.Release)
	if len(mappings) == 0 && q.Release != "" && len(p.Mappings(name, "")) > 0 {
		return nil, fmt.Errorf("release %s of the %s provider has no resource type %q", q.Release, provider, name)
	}
	if len(mappings) == 0 {
		if nearest := suggest.Nearest(name, slices.Values(p.Types())); nearest != "" {
			return nil, fmt.Errorf("the resource type %q is unknown; the nearest is %q", name, nearest)
		}
		return nil, fmt.Errorf("the resource type %q is unknown; docs/%s-resources.md lists the known ones", name, p.Name())
	}
	return q.narrow([]report.Explanation{{Title: name, Platform: p.Name(), Release: q.Release, Mappings: mappings}})
}

// In says what the resources in a document declare, and what of them is not compared.
func (q Query) In(document *intent.Document) ([]report.Explanation, error) {
	platforms := registry.NewPlatforms(model.NewMaskKey())
	var explanations []report.Explanation
	var addresses []string
	for _, resource := range document.Resources {
		addresses = append(addresses, resource.Address)
		if (selector.Selector{Resource: q.Resource}).MatchesResource(resource.Address) {
			resource.Release = cmp.Or(resource.Release, q.Release)
			explanations = append(explanations, declared(platforms.OfProvider(resource.Provider), resource))
		}
	}
	if len(explanations) == 0 {
		return nil, fmt.Errorf("the intent wants no resource %s; %s", q.Resource, suggest.Instead(q.Resource, addresses))
	}
	return q.narrow(explanations)
}

var demands = map[model.Demand]string{
	model.Required:  "must exist",
	model.Forbidden: "must be off",
	model.Removed:   "must be absent",
	model.Disputed:  "declared twice, with different values",
}

func declared(p platform.Platform, resource model.Resource) report.Explanation {
	claims := model.NewClaims(p.Schema(), p)
	owner := &model.Owner{Address: resource.Address, Type: resource.Type, Release: resource.Release}
	gaps := p.Declare(claims, owner, assess.Redact(p, resource), model.Node{})

	e := report.Explanation{Title: resource.Address, Platform: p.Name(), Release: owner.Release}
	for claim := range claims.Root().All() {
		note := demands[claim.Demand()]
		switch shape := claim.Step().Schema.Shape; {
		case claim.IsSecret():
			note = "= " + model.Hidden
		case claim.Demand() == model.Valued:
			note = "= " + strconv.QuoteToGraphic(claim.Value())
		case claim.Demand() == model.Required && shape == model.LeafList:
			note = "holds " + strconv.QuoteToGraphic(claim.Value())
		case claim.Demand() == model.Required && shape != model.List && !claim.IsTop() && len(claim.Children()) > 0:
			continue // what it holds says more
		}
		if note != "" && (claim.Attribute() != "" || claim.IsTop()) {
			e.Mappings = append(e.Mappings, platform.Mapping{Attribute: claim.Attribute(), Path: p.Format(claim.Path()), Note: note})
		}
	}
	for _, gap := range gaps {
		note := strings.TrimSuffix(fmt.Sprintf("%s: %s", strings.ReplaceAll(string(gap.Reason), "_", " "), gap.Detail), ": ")
		e.Mappings = append(e.Mappings, platform.Mapping{Attribute: gap.Attribute, Note: note})
	}
	return e
}

// narrow keeps the attributes that were asked about, at any depth.
func (q Query) narrow(all []report.Explanation) (kept []report.Explanation, err error) {
	if q.Attribute == "" {
		return all, nil
	}
	var attributes []string
	for _, e := range all {
		e.Mappings = slices.DeleteFunc(slices.Clone(e.Mappings), func(m platform.Mapping) bool {
			attributes = append(attributes, m.Attribute[strings.LastIndex(m.Attribute, ".")+1:])
			return !selector.Selector{Attribute: "*." + q.Attribute}.Matches(&pb.Finding{Attribute: "." + m.Attribute}, nil)
		})
		if len(e.Mappings) > 0 {
			kept = append(kept, e)
		}
	}
	if len(kept) == 0 {
		attributes = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(attributes))), func(name string) bool { return name == "" })
		return nil, fmt.Errorf("%s has no attribute %q; %s", q.Resource, q.Attribute, suggest.Instead(q.Attribute, attributes))
	}
	return kept, nil
}
