package ndo

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/netdrift/netdrift/internal/platform"
	"github.com/netdrift/netdrift/model"
)

// Describe names the schema, template and site, and says what is absent above a missing node.
func (*Platform) Describe(f model.Finding, live model.Node) platform.Description {
	names := namesOf(f, live)
	var hints []string
	if depth := presentDepth(f.Path, live); f.Kind == model.Missing && depth < len(f.Path) {
		hints = append(hints, absenceHint(f.Path, depth, names))
	}
	if fact(live, "deployment", firstKey(f.Path[0]), names["template"]) == pending {
		names["deployment"] = pending
		hints = append(hints, fmt.Sprintf("Template %s has changes that are saved and not deployed, so its sites may differ from NDO.", names["template"]))
	}
	return platform.Description{Context: names, Hint: strings.TrimSpace(strings.Join(hints, " "))}
}

// namesOf gives the names that NDO's pages show, or an id where the name is not known.
func namesOf(f model.Finding, live model.Node) map[string]string {
	names := map[string]string{}
	top := f.Path[0]
	switch top.Schema.Name {
	case "schemas":
		names["schema"] = displayName(f, live)
	case "templates":
		names["template"] = displayName(f, live)
	case "tenants":
		names["tenant"] = displayName(f, live)
	case "sites":
		site := live.Child(top)
		names["site"] = cmp.Or(site.Get("common").Get("name").Value(), site.Get("name").Value(), firstKey(top))
	case deploymentsNode:
		names["schema"] = cmp.Or(live.Get("schemas", firstKey(top)).Get("displayName").Value(), firstKey(top))
	}
	for i, step := range f.Path {
		for k, key := range step.Keys() {
			switch name := keyName(step, k); {
			case name == "siteId":
				names["site"] = cmp.Or(fact(live, "site", key), key)
			case name == "templateName" || name == "template" || i == 1 && step.Schema.Name == "templates":
				names["template"] = key
			}
		}
	}
	return names
}

func keyName(step model.Step, i int) string {
	if i < len(step.Schema.Keys) {
		return step.Schema.Keys[i]
	}
	return scalarKey
}

// displayName returns a document's name on NDO, or for one that is gone the name that intent gives it.
func displayName(f model.Finding, live model.Node) string {
	name := f.Path[0].Schema.Child("displayName").Step()
	text := live.Child(f.Path[0]).Child(name).Value()
	if claim := claimAt(f, 0).Child(name); text == "" && claim != nil {
		text = claim.Value()
	}
	return cmp.Or(text, firstKey(f.Path[0]))
}

// claimAt returns the claim on the node at that step of a finding's path, or nil.
func claimAt(f model.Finding, depth int) *model.Claim {
	claim := f.Claim
	for i := len(f.Path) - 1; claim != nil && i > depth; i-- {
		claim = claim.Parent()
	}
	return claim
}

// presentDepth counts the steps of a path that lead to something, passing over containers, which come with their members.
func presentDepth(p model.Path, live model.Node) int {
	for i, step := range p {
		live = live.Child(step)
		if !live.Exists() && (step.Schema.Shape != model.Container || i == 0) {
			return i
		}
	}
	return len(p)
}

func absenceHint(p model.Path, depth int, names map[string]string) string {
	s := shapeOf(p[depth].Schema)
	switch {
	case s.member == "schemas" && depth == 0:
		return "NDO has no schema of this id that the account can see. An upgrade to NDO 4.2(2) gives schemas new ids."
	case depth == 0:
		return "NDO has no document of this id that the account can see."
	case s.isSite():
		return fmt.Sprintf("Template %s is not associated with site %s; %s does that.", names["template"], names["site"], s.creator)
	case s.siteLocal() && s.creator != "":
		return fmt.Sprintf("The template's %s has no site-local half on site %s; %s creates it.", objectName(p[depth]), names["site"], s.creator)
	case depth < len(p)-1 && s.creator != "":
		return fmt.Sprintf("Its parent, %s, does not exist; %s creates that.", objectName(p[depth]), s.creator)
	}
	return ""
}

// objectName gives an entry as its list and its name: bds/web.
func objectName(step model.Step) string {
	s, name := shapeOf(step.Schema), strings.Join(step.Keys(), " ")
	if s.siteLocal() {
		name = path.Base(name)
	} else if s.isSite() {
		return "the template's association with the site"
	}
	return s.member + "/" + name
}

// applyFails says where the provider is known not to repair a finding.
func applyFails(f model.Finding, live model.Node) string {
	r := table().resources[f.Owner.Type]
	if r == nil {
		return ""
	}
	if isUndeployed(f) {
		return "this resource deploys nothing; deploy the template in NDO, or with an mso_schema_template_deploy_ndo"
	}
	if f.Kind == model.Changed && !f.Owner.Unapplied && slices.Contains(r.Unread, f.Attribute) {
		return "the provider does not read " + f.Attribute + " back, so its plan shows no change"
	}
	if f.Kind != model.Missing {
		return ""
	}
	if depth := presentDepth(f.Path, live); depth < len(f.Path)-1 && !claimAt(f, depth).Demand().Positive() {
		switch s := shapeOf(f.Path[depth].Schema); {
		case s.creator == "mso_schema_site_bd":
			return `it fails with "BdDelta not found" until an mso_schema_site_bd creates the site's bridge domain`
		case s.siteLocal() && (s.member == "anps" || s.member == "epgs"): // the provider makes these on its way
		default:
			return "it fails while " + objectName(f.Path[depth]) + " does not exist, and no resource here creates that"
		}
	}
	switch {
	case f.Owner.Unapplied:
	case f.Claim.IsTop() && r.WhenGone == "unnoticed":
		return "the provider does not notice that the object is gone; add -replace"
	case f.Claim.IsTop() && r.WhenGone == "fails":
		return "the provider fails to plan once the object is gone; remove it from the state first"
	}
	return ""
}
