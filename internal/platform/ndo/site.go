package ndo

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/netdrift/netdrift/internal/platform"
	"github.com/netdrift/netdrift/internal/text/jsondoc"
	"github.com/netdrift/netdrift/model"
)

var _ platform.Orchestrator = (*Platform)(nil)

// OnSites implements platform.Orchestrator.
func (p *Platform) OnSites(resource model.Resource, orchestrator string) (model.Resource, bool) {
	claims := model.NewClaims(p.schema, p)
	declare(claims.For(&model.Owner{}), resource, model.Node{})
	owned := platform.SiteResource{Orchestrator: orchestrator, Sensitive: len(resource.Sensitive) > 0}
	for claim := range claims.Root().All() {
		if claim.Demand() != model.Required {
			continue
		}
		if path := claim.Path(); isDeployed(path) {
			owned.Schema, owned.Nodes = firstKey(path[0]), append(owned.Nodes, path.Identity())
		}
	}
	if len(owned.Nodes) == 0 {
		return resource, false
	}
	if owned.Sensitive {
		owned.Nodes = nil
	}
	attributes, err := json.Marshal(owned)
	return model.Resource{Address: resource.Address, Type: resource.Type, Provider: resource.Provider, Attributes: attributes}, err == nil
}

// isDeployed reports whether a path leads to an entry that has a siteMapping.
func isDeployed(path model.Path) bool {
	if len(path) < 3 || path[0].Schema.Name != "schemas" {
		return false
	}
	mappings := templateMappings
	if shapeOf(path[1].Schema).isSite() {
		mappings = siteLocalMappings
	}
	for _, step := range path[2:] {
		i := slices.IndexFunc(mappings, func(m siteMapping) bool { return m.member == shapeOf(step.Schema).member })
		if i < 0 {
			return false
		}
		mappings = mappings[i].children
	}
	return true
}

// SiteRoots returns what must be read for Site to cover a schema.
func (*Platform) SiteRoots(schemaID string) []string {
	schema := "api/v1/schemas/" + schemaID
	return []string{schema, schema + "/policy-states", "api/v1/tenants", dashboardSites}
}

// Fabric says which of NDO's sites a fabric is.
type Fabric struct {
	Site string   // the site's name or id; if it is empty, the URLs decide
	URLs []string // of its controllers
}

// Site returns what the schemas in a tree put on one fabric.
//
// The objects follow what NDO has saved, and a resource only says which of them Terraform owns. So an edit on NDO is one
// finding there, and what differs on the fabric is always repaired by deploying again.
func (p *Platform) Site(live model.Node, fabric Fabric) platform.Site {
	site := platform.Site{Nodes: map[string]platform.SiteNode{}}
	id, name, gap := p.findSite(live, fabric)
	if id == "" {
		site.Gaps = platform.Coverage{gap}
		return site
	}
	for schema := range live.Children() {
		_, apiPath := documentOf(schema.Step)
		if schema.Schema.Name != "schemas" || extentOf(live, schema.Step) != whole {
			continue
		}
		document := p.document(live, apiPath)
		for local := range document.Get("sites").All() {
			if local.Get("siteId").String() == id {
				addTemplate(&site, live, schema.Step, document, local, name)
			}
		}
	}
	return site
}

func (p *Platform) findSite(live model.Node, fabric Fabric) (id, name string, gap platform.Gap) {
	var names []string
	for _, list := range []string{dashboardSites, standaloneSites} {
		for site := range p.document(live, list).Get("sites").All() {
			common := cmp.Or(site.Get("common"), site)
			id, name := site.Get("id").String(), common.Get("name").String()
			matches := fabric.Site == id || fabric.Site == name
			if fabric.Site == "" {
				matches = slices.ContainsFunc(itemsOf(common.Get("urls")), func(address jsondoc.Value) bool {
					return slices.ContainsFunc(fabric.URLs, func(own string) bool { return hostAndPort(own) == hostAndPort(address.Text) })
				})
			}
			isCloud := !isEmpty(common.Get("cloudProviders")) || strings.Contains(strings.ToLower(common.Get("platformType").String()), "cloud")
			switch {
			case matches && isCloud:
				return "", "", platform.Gap{Reason: platform.Unsupported, Detail: "its site " + name + " is a cloud site, which has other objects"}
			case matches:
				return id, name, gap
			}
			names = append(names, name)
		}
	}
	if fabric.Site != "" {
		return "", "", platform.Gap{Reason: platform.NotVisible, Detail: fmt.Sprintf("it shows no site %q, only %q", fabric.Site, names)}
	}
	detail := fmt.Sprintf("none of its sites has this fabric's address; set apic.site to one of %q, or to none", names)
	return "", "", platform.Gap{Reason: platform.Unsupported, Detail: detail}
}

func hostAndPort(address string) string {
	u, err := url.Parse("https://" + strings.TrimPrefix(address, "https://"))
	if err != nil {
		return address
	}
	return net.JoinHostPort(strings.ToLower(u.Hostname()), cmp.Or(u.Port(), "443"))
}

// tenantName is what the APIC allows, and so keeps a name from reaching beyond its place in a DN or a URL.
var tenantName = regexp.MustCompile(`^[\w.:-]{1,64}$`)

// addTemplate adds the objects of one template. local is the template's half at the site.
func addTemplate(site *platform.Site, live model.Node, schema model.Step, document, local *jsondoc.Value, siteName string) {
	name := local.Get("templateName").String()
	templates := childSchema(schema.Schema, "templates", byName)
	i := indexOf(templates.Step(name), document.Get("templates"))
	if i < 0 {
		return
	}
	template := &document.Get("templates").Items[i]
	tenant := live.Get("tenants", template.Get("tenantId").String()).Get("name").Value()
	if !tenantName.MatchString(tenant) {
		detail := "its account does not see the tenant of template " + name + ", so that template is not compared"
		site.Gaps = append(site.Gaps, platform.Gap{Reason: platform.Denied, Detail: detail})
		return
	}

	node := platform.SiteNode{Site: siteName, Schema: document.Get("displayName").String(), Template: name}
	switch fact(live, "deployment", firstKey(schema), name) {
	case deployed:
	case pending:
		node.Undeployed = "template " + name + " has changes that are saved and not deployed"
	default:
		node.Undeployed = unknownDeployment(name)
	}
	addEntries(site, node, model.Path{schema, templates.Step(name)}, "uni/tn-"+tenant, template, templateMappings)
	sites := childSchema(schema.Schema, "sites", []string{"siteId", "templateName"})
	addEntries(site, node, model.Path{schema, entryStep(sites, local, 0)}, "uni/tn-"+tenant, local, siteLocalMappings)
}

func addEntries(site *platform.Site, node platform.SiteNode, path model.Path, dn string, parent *jsondoc.Value, mappings []siteMapping) {
	for _, m := range mappings {
		list := childSchema(path.Last().Schema, m.member, m.keys)
		for entry := range parent.Get(m.member).All() {
			node.Objects, node.Local = m.objects(entry), shapeOf(list).siteLocal()
			if len(node.Objects) == 0 {
				continue
			}
			for i := range node.Objects {
				node.Objects[i].DN = dn + "/" + node.Objects[i].DN
				maps.DeleteFunc(node.Objects[i].Properties, func(_, value string) bool { return value == "" })
			}
			below := path.Append(entryStep(list, entry, 0))
			site.Nodes[below.Identity()] = node
			addEntries(site, node, below, node.Objects[0].DN, entry, m.children)
		}
	}
}
