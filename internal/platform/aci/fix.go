package aci

import (
	"slices"
	"strings"

	"github.com/netdrift/netdrift/internal/platform"
	"github.com/netdrift/netdrift/model"
)

// A delete takes the whole subtree, and with one of these the traffic that depends on it.
var neverDeleted = map[string]string{
	"fvTenant": "a tenant", "fvCtx": "a VRF", "fvBD": "a bridge domain", "fvAp": "an application profile",
	"fvAEPg": "an EPG", "fvESg": "an endpoint security group", "l3extInstP": "an external EPG", "l3extOut": "an L3Out",
	"cloudApp": "an application profile", "cloudEPg": "an EPG", "cloudCtxProfile": "a cloud context profile",
	"fabricNodeIdentP": "a fabric node",
}

// Fix gives one POST that touches only what drifted.
func (*Platform) Fix(finding model.Finding, live model.Node) platform.Fix {
	fix := platform.Fix{ApplyFails: applyFails(finding)}
	at, body, refusal := repair(finding, live)
	fix.Refusal = refusal
	if refusal == "" {
		fix.Edits = post(at, body, live.At(at))
	}
	return fix
}

func applyFails(finding model.Finding) string {
	switch {
	case finding.Kind == model.Unmanaged || finding.Owner == nil:
	case isFromNDO(finding.Owner):
		return "NDO already has what Terraform declares, so a plan shows no change; deploy the template again"
	case wantsInvalidAnnotation(finding):
		return "the APIC refuses its annotation, so correct that first"
	case finding.Owner.Type == restType && (!finding.Owner.Unapplied || finding.Kind == model.Stale):
		return "aci_rest does not read the object back, so a plan shows no change; use -replace"
	case finding.Owner.Type == restManagedType && finding.Kind == model.Stale && finding.Claim == nil:
		return "aci_rest_managed reads only the children that it declares, so a plan shows no change"
	}
	return ""
}

// repair returns the object to post and where, or why there is none.
func repair(finding model.Finding, live model.Node) (at model.Path, body model.Node, refusal string) {
	at = objectPath(finding.Path)
	switch {
	case isFromNDO(finding.Owner):
		return nil, body, "NDO deploys the object, so the repair is to deploy its template again"
	case len(at) < 2 || rnOf(at[0]) != "uni":
		return nil, body, "it is not below uni"
	case at.Masked() || finding.Path.Last().Schema.Secret || strings.Contains(finding.Expected, "/"+communityPrefix):
		return nil, body, "it involves a secret"
	case slices.ContainsFunc(at, func(step model.Step) bool { return strings.HasPrefix(rnOf(step), namelessPrefix) }):
		return nil, body, "the answer does not give its DN"
	case ownedByNDO(nearestLive(at, live)):
		return nil, body, "Nexus Dashboard Orchestrator manages the object"
	case finding.Kind == model.Changed || finding.Kind == model.Missing:
		return restore(finding, live)
	case len(at) == len(finding.Path):
		body, refusal = remove(at, live.At(at))
		return at, body, refusal
	}
	leaf := finding.Path.Last().Schema
	if !classOf(leaf.Parent()).hasKnownDefault(leaf.Name) {
		return nil, body, "the property's default is not known"
	}
	return at, at.Last().Empty().With(nil, leaf.Leaf(leaf.Default)), ""
}

// restore posts a declared property, or a declared object with all that its resource wants below it.
func restore(finding model.Finding, live model.Node) (at model.Path, body model.Node, refusal string) {
	body, complete := finding.Claim.Wanted(finding.Owner)
	switch {
	case !complete || !body.Exists():
		return nil, body, "part of it is secret, disputed or not known yet"
	case wantsInvalidAnnotation(finding):
		return nil, body, "the APIC would refuse the annotation"
	}
	// Wrap it in its object, and in the absent containers above that, which no resource makes by itself.
	claim := finding.Claim
	for at = finding.Path; !isObject(body.Schema) || len(at) > 2 && !live.At(at.Parent()).Exists(); {
		claim = claim.Parent()
		if isObject(body.Schema) && claim.Demand() == model.Required {
			break // its own finding restores it
		}
		if class := classOf(claim.Step().Schema); isObject(body.Schema) && (!class.known() || len(class.rn.properties) > 0) {
			return nil, body, dnOf(at.Parent()) + " above it is absent, and no resource declares that"
		}
		at, body = at.Parent(), claim.Step().Empty().With(nil, body)
	}
	return at, body, ""
}

// remove deletes an object. A relation that the APIC keeps is emptied instead.
func remove(at model.Path, node model.Node) (body model.Node, refusal string) {
	class, body := classOf(node.Schema), node.Empty()
	switch root := rnOf(at[1]); {
	case root == "userext":
		return body, "deleting below uni/userext can lock users out"
	case root == "tn-infra" || root == "tn-mgmt":
		return body, "deleting in tenant " + tenantOf(at) + " can cut the fabric off"
	case class.isRelation() && class.TargetName != "" && len(class.rn.properties) == 0 && madeWithParent(at):
		return withProperty(body, class.TargetName, ""), ""
	case class.BuiltIn || containers[class.name] || staysByDesign(class, SplitDN(dnOf(at))):
		return body, "the APIC does not delete a built-in object"
	}
	if precious := preciousIn(node); precious != "" {
		return body, "it would delete " + precious
	}
	return withProperty(body, "status", "deleted"), ""
}

// madeWithParent reports whether the APIC makes a relation by itself. The table lists few such relations.
func madeWithParent(relation model.Path) bool {
	parent := className(relation.Parent().Last().Schema)
	return classOf(relation.Last().Schema).BuiltIn || className(relation.Last().Schema) == "l3extRsEctx" ||
		className(relation.Last().Schema) == "fvRsVrfValidationPol" || parent == "l3extLIfP" || parent == "infraAccPortGrp" || parent == "infraAccBndlGrp"
}

// preciousIn names something in a subtree that no fix may delete.
func preciousIn(node model.Node) string {
	if ownedByNDO(node) {
		return "an object that Nexus Dashboard Orchestrator manages"
	}
	precious := neverDeleted[className(node.Schema)]
	for child := range node.Children() {
		if precious == "" && isObject(child.Schema) {
			precious = preciousIn(child)
		}
	}
	return precious
}
