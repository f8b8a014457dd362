package aci

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/netdrift/netdrift/internal/platform"
	"github.com/netdrift/netdrift/model"
)

// A fabric that is a site of an orchestrator has under siteNode what that has deployed to it.
// It holds these lists, whose entries each have a key and a value.
const (
	siteNode = "@ndo"

	siteEntries = "node"   // by the orchestrator's name and a node of its tree: a platform.SiteNode in JSON
	siteDNs     = "dn"     // by the DN of each object: the key of its node
	siteGaps    = "gaps"   // by the orchestrator's name: a platform.Coverage in JSON
	siteDigests = "digest" // by the orchestrator's name: a hash of all that it gives

	// siteRootPrefix starts the root ndo:ORCHESTRATOR/SCHEMA, which stands for the tenants of that schema.
	siteRootPrefix = "ndo:"
	// ndoProvider is the Terraform provider of the resources that reach a fabric through NDO.
	ndoProvider = "mso"
)

// siteParents are the classes whose presence decides how the objects below them are declared.
var siteParents = setOf("fvCtx", "fvBD", "fvAp", "fvAEPg", "vzBrCP", "vzSubj", "vzFilter")

// defineSiteNode defines what lies below siteNode.
func defineSiteNode(parent *model.Schema, name string) (model.Definition, bool) {
	if parent.Name == siteNode {
		return model.Definition{Name: name, Shape: model.List, Keys: []string{"key"}}, true
	}
	return model.Definition{Name: name, Shape: model.Leaf}, true
}

// SiteTree returns a tree that holds only what an orchestrator has deployed, to be merged into the fabric's.
// It also returns the roots to read for comparing that.
func (p *Platform) SiteTree(orchestrator string, site platform.Site) (tree model.Node, roots []string) {
	top := p.schema.Child(siteNode)
	var builder model.Builder
	builder.Start(p.schema.Step())
	builder.Open(top)
	digest := sha256.New()
	add := func(list, key string, value []byte) {
		builder.OpenAt(top.Child(list).Step(key))
		builder.Leaf(top.Child(list).Child("value"), value)
		builder.Close()
		digest.Write([]byte(key))
		digest.Write(value)
	}
	tenants, seen := map[string]bool{}, map[string]bool{}
	for _, identity := range slices.Sorted(maps.Keys(site.Nodes)) {
		node, key := site.Nodes[identity], orchestrator+" "+identity
		value, _ := json.Marshal(node) // it holds only strings and booleans
		add(siteEntries, key, value)
		for _, o := range node.Objects {
			tenants["uni/"+SplitDN(o.DN)[1]] = true
			if dn := canonicalDN(o.DN); !seen[dn] {
				seen[dn] = true
				add(siteDNs, dn, []byte(key))
			}
		}
	}
	gaps, _ := json.Marshal(site.Gaps) // it holds only strings
	add(siteGaps, orchestrator, gaps)
	add(siteDigests, orchestrator, hex.AppendEncode(nil, digest.Sum(nil)))
	builder.Close()
	return builder.Finish(), slices.Sorted(maps.Keys(tenants))
}

func siteValue(live model.Node, list, key string) string {
	return live.Get(siteNode).Get(list, key).Get("value").Value()
}

// siteValues returns the values of one of the short lists, by key.
func siteValues(live model.Node, list string) map[string]string {
	values := map[string]string{}
	for entry := range live.Get(siteNode).Children() {
		if entry.Schema.Name == list {
			values[entry.Keys()[0]] = entry.Get("value").Value()
		}
	}
	return values
}

func siteEntry(live model.Node, key string) (node platform.SiteNode, ok bool) {
	err := json.Unmarshal([]byte(siteValue(live, siteEntries, key)), &node)
	return node, err == nil
}

// unreadSites lists why the fabric is not compared with its orchestrators.
func unreadSites(live model.Node) (gaps platform.Coverage) {
	for _, name := range slices.Sorted(maps.Keys(siteValues(live, siteGaps))) {
		for _, gap := range gapsOfOrchestrator(live, name) {
			gap.Attribute = "what " + name + " deploys"
			gaps = append(gaps, gap)
		}
	}
	return gaps
}

func gapsOfOrchestrator(live model.Node, name string) (gaps platform.Coverage) {
	_ = json.Unmarshal([]byte(siteValue(live, siteGaps, name)), &gaps) // SiteTree wrote it
	return gaps
}

func siteResourceOf(resource model.Resource) (owned platform.SiteResource) {
	_ = json.Unmarshal(resource.Attributes, &owned) // what has another form owns nothing
	return owned
}

func isFromNDO(owner *model.Owner) bool {
	return owner != nil && strings.HasPrefix(owner.Type, ndoProvider+"_")
}

// RestsOnTemplate implements platform.SiteAware.
func (*Platform) RestsOnTemplate(finding model.Finding) bool { return isFromNDO(finding.Owner) }

// AwaitsOrchestrator implements platform.Deployable.
func (*Platform) AwaitsOrchestrator(resource model.Resource, live model.Node) bool {
	if !strings.HasPrefix(resource.Type, ndoProvider+"_") {
		return false
	}
	owned := siteResourceOf(resource)
	if owned.Sensitive {
		return false
	}
	for _, identity := range owned.Nodes {
		if node, _ := siteEntry(live, owned.Orchestrator+" "+identity); node.Undeployed != "" {
			return true
		}
	}
	hides := func(gap platform.Gap) bool { return gap.Reason == platform.NotVisible || gap.Reason == platform.Denied }
	return slices.ContainsFunc(gapsOfOrchestrator(live, owned.Orchestrator), hides)
}

// declareOnSite adds the claims of a resource that NDO deploys.
func declareOnSite(root model.Cursor, owned platform.SiteResource, live model.Node) platform.Coverage {
	if owned.Sensitive && live.Get(siteNode).Exists() {
		return platform.Coverage{{Reason: platform.WriteOnly, Detail: "Terraform marks a part of it as sensitive, so only NDO is compared"}}
	}
	d, found := &declaration{}, false
	for _, identity := range owned.Nodes {
		node, ok := siteEntry(live, owned.Orchestrator+" "+identity)
		if !ok {
			continue // it is for another site, or NDO lacks it, which is a finding there
		}
		if node.Undeployed != "" {
			return platform.Coverage{{Reason: platform.Action, Detail: node.Undeployed}}
		}
		found = true
		for _, o := range node.Objects {
			d.claimOnSite(place{cursor: root, live: live, tree: live}, o, node.Local)
		}
	}
	if !found {
		return platform.Coverage{{Reason: platform.Elsewhere}}
	}
	return d.gaps
}

func (d *declaration) claimOnSite(at place, o platform.SiteObject, local bool) {
	rns := parseDN(o.DN)
	for i, rn := range rns {
		class := ""
		if i == len(rns)-1 {
			class = o.Class
		}
		if rn == platform.AnySubject {
			rn = subjectOfNDO(at)
			if rn == "" {
				if at.live.Exists() {
					d.gap("filters", platform.Unsupported, "the contract has no subject on the fabric")
				}
				return
			}
		}
		if isMissingFromNDO(at) {
			return // one finding stands for all that went with that object
		}
		if !d.descend(&at, class, rn, "") {
			return
		}
	}
	if len(rns) == 0 || !d.ownOnSite(&at, o, local) {
		return
	}

	schema := at.cursor.Schema()
	for _, name := range slices.Sorted(maps.Keys(o.Properties)) {
		leaf := schema.Child(name)
		if leaf == nil {
			continue
		}
		// An older APIC lacks some of the properties.
		cursor := at.cursor.Child(leaf.Step()).Optional().Keep()
		if o.Class == "fvSubnet" {
			cursor.Using(sameScope)
		}
		cursor.Want(o.Properties[name])
	}
	deployed := at.tree.Get(siteNode)
	for _, class := range o.Complete {
		if list := schema.Child(objectPrefix + class); list != nil {
			at.cursor.WholeWithForeign(list, func(child model.Node) bool {
				return !isDeployed(deployed, o.DN+"/"+rnOf(child.Step)) && !annotatedByNDO(child.Get("annotation").Value())
			})
		}
	}
}

// ownOnSite requires the object under the cursor. It reports false if the account may be unable to see it.
func (d *declaration) ownOnSite(at *place, o platform.SiteObject, local bool) bool {
	if o.Implied {
		return true
	}
	if d.unseen(*at, o.Class, "") {
		return false
	}
	if !local && isFromNDO(at.cursor.Claim().Owner()) {
		at.cursor.Overrule() // the template's half of an object is the one to name
	}
	at.cursor.Own().Require().Keep()
	if isMissingFromNDO(*at) {
		excuseBelow(at.cursor)
	}
	return true
}

func isMissingFromNDO(at place) bool {
	claim := at.cursor.Claim()
	return !at.live.Exists() && claim.Demand() == model.Required && isFromNDO(claim.Owner())
}

// excuseBelow keeps the objects that were declared before their missing parent from being findings of their own.
func excuseBelow(parent model.Cursor) {
	for _, claim := range parent.Claim().Children() {
		child := parent.Child(claim.Step())
		if isFromNDO(claim.Owner()) {
			child.Optional()
		}
		excuseBelow(child)
	}
}

func isDeployed(site model.Node, dn string) bool { return site.Get(siteDNs, canonicalDN(dn)).Exists() }

// subjectOfNDO returns the rn of the subject that NDO made in the contract under the cursor, or "" if it has no subject.
// That is the one with NDO's annotation or with one of the template's filters, or else the first.
func subjectOfNDO(contract place) (rn string) {
	prefix := strings.Join(contract.rns, "/") + "/" + platform.AnySubject + "/"
	for _, subject := range contract.live.Sorted() {
		if className(subject.Schema) != "vzSubj" {
			continue
		}
		hasFilter := slices.ContainsFunc(subject.Sorted(), func(child model.Node) bool {
			return isDeployed(contract.tree.Get(siteNode), prefix+rnOf(child.Step))
		})
		if hasFilter || annotatedByNDO(subject.Get("annotation").Value()) {
			return rnOf(subject.Step)
		}
		if rn == "" {
			rn = rnOf(subject.Step)
		}
	}
	return rn
}

// sameScope compares a subnet's scopes. A subnet that is not public is private, whether or not the APIC says so.
func sameScope(want, got string) bool {
	return canonicalBits(want, "private") == canonicalBits(got, "private")
}

// describeOnSite names the site and the template that a finding's object belongs to.
func describeOnSite(description platform.Description, finding model.Finding, live model.Node) platform.Description {
	for object := objectPath(finding.Path); len(object) > 0; object = object.Parent() {
		node, ok := siteEntry(live, siteValue(live, siteDNs, canonicalDN(dnOf(object))))
		if !ok {
			continue
		}
		description.Context["site"], description.Context["schema"], description.Context["template"] = node.Site, node.Schema, node.Template
		description.Hint = "site " + node.Site + " differs from template " + node.Template + " of schema " + node.Schema + "; deploy that template again from NDO"
		if finding.Kind == model.Stale {
			description.Hint += ", and in its drift reconciliation choose to overwrite the site"
		}
		break
	}
	return description
}
