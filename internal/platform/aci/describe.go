package aci

import (
	"regexp"
	"strings"

	"github.com/netdrift/netdrift/internal/platform"
	"github.com/netdrift/netdrift/model"
)

// Describe gives a finding's DN, class and tenant, and a hint where the likely cause is known.
func (*Platform) Describe(finding model.Finding, live model.Node) platform.Description {
	object := objectPath(finding.Path)
	if len(object) == 0 {
		return platform.Description{}
	}
	context := map[string]string{"dn": dnOf(object), "class": className(object.Last().Schema)}
	if tenant := tenantOf(object); tenant != "" {
		context["tenant"] = tenant
	}
	description := platform.Description{Context: context, Hint: hint(finding, object, live)}
	if isFromNDO(finding.Owner) {
		return describeOnSite(description, finding, live)
	}
	return description
}

var validAnnotation = regexp.MustCompile(`^[a-zA-Z0-9_.:-]{0,128}$`)

func hint(finding model.Finding, object model.Path, live model.Node) string {
	absent := firstAbsent(object, live)
	switch {
	case wantsInvalidAnnotation(finding):
		return "the APIC refuses this annotation: it takes one value of at most 128 letters, digits and _.:- (no comma); " +
			"for several labels use annotations or tags"
	case absent < 2 && tenantOf(object) != "" && accountOf(live).known():
		return "tenant " + tenantOf(object) + " is deleted"
	case absent < 2 && tenantOf(object) != "":
		return "tenant " + tenantOf(object) + " is deleted, or the account may only be unable to see it: " +
			"RBAC hides what lies outside its security domains"
	case absent < len(object)-1:
		return dnOf(object[:absent+1]) + " above it is absent too"
	case ownedByNDO(nearestLive(object, live)):
		return "Nexus Dashboard Orchestrator manages this object, and undoes other changes when it next deploys"
	case finding.Kind == model.Changed && namesTarget(finding.Path.Last().Schema.Name) && finding.Actual == "":
		return "the relation is unset, so it points at the object named default, here or in tenant common"
	}
	return ""
}

func wantsInvalidAnnotation(finding model.Finding) bool {
	claim := finding.Claim
	if claim != nil && isObject(claim.Step().Schema) {
		if leaf := claim.Step().Schema.Child("annotation"); leaf != nil {
			claim = claim.Child(leaf.Step())
		}
	}
	return claim != nil && claim.Demand() == model.Valued &&
		claim.Step().Schema.Name == "annotation" && !validAnnotation.MatchString(claim.Value())
}

func tenantOf(object model.Path) string {
	if len(object) < 2 || className(object[1].Schema) != "fvTenant" {
		return ""
	}
	return strings.TrimPrefix(rnOf(object[1]), "tn-")
}

// firstAbsent returns how many steps of a path the tree has.
func firstAbsent(path model.Path, live model.Node) int {
	for i, step := range path {
		live = live.Child(step)
		if !live.Exists() {
			return i
		}
	}
	return len(path)
}

// nearestLive returns the object at path, else the closest above it that exists, short of a tenant.
func nearestLive(object model.Path, live model.Node) model.Node {
	depth := firstAbsent(object, live)
	if depth < len(object) && depth <= 2 {
		return live
	}
	return live.At(object[:depth])
}
