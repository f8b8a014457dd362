package platform

import "github.com/netdrift/netdrift/model"

// Elsewhere is the reason of a resource that declares nothing on this target, which therefore does not count it.
const Elsewhere Reason = "elsewhere"

// Orchestrator is a Platform whose targets deploy objects to other targets, their sites.
type Orchestrator interface {
	// OnSites returns a resource as the sites of the named orchestrator see it: its attributes are then a SiteResource.
	// It reports false for a resource that deploys nothing which a site's platform compares.
	OnSites(resource model.Resource, orchestrator string) (model.Resource, bool)
}

// SiteResource says which nodes of an orchestrator's tree a resource owns.
type SiteResource struct {
	Orchestrator string   `json:"orchestrator"` // the target's name
	Schema       string   `json:"schema"`       // the id
	Nodes        []string `json:"nodes"`        // each as a Path.Identity
	Sensitive    bool     `json:"sensitive,omitempty"`
}

// Site is what an orchestrator has deployed to one fabric.
type Site struct {
	// Nodes holds what each node of the orchestrator's tree becomes on the fabric, by its Path.Identity.
	Nodes map[string]SiteNode
	// Gaps says why the fabric cannot be compared with the orchestrator, in whole or in part.
	Gaps Coverage
}

// SiteNode is what one entry of a template becomes on a fabric.
type SiteNode struct {
	Site     string `json:"site"`
	Schema   string `json:"schema"`
	Template string `json:"template"`
	// Undeployed says why the fabric need not have these objects now, or is empty.
	Undeployed string `json:"undeployed,omitempty"`
	// Local is set for the site's half of an object, which only adds to what the template's half gives.
	Local   bool         `json:"local,omitempty"`
	Objects []SiteObject `json:"objects"`
}

// AnySubject stands in a SiteObject's DN for the subject that NDO makes in a contract. Its name depends on the release.
const AnySubject = "subj-*"

// SiteObject is one managed object.
type SiteObject struct {
	DN    string `json:"dn"`
	Class string `json:"class"`
	// Implied is set for an object that the APIC makes with its parent, so that only its properties matter.
	Implied    bool              `json:"implied,omitempty"`
	Properties map[string]string `json:"properties,omitempty"`
	// Complete lists the classes below it of which the template has every object.
	Complete []string `json:"complete,omitempty"`
}

// SiteAware is a Platform on which a finding can rest on what an orchestrator has saved or deployed.
type SiteAware interface {
	RestsOnTemplate(finding model.Finding) bool
}

// Deployable is a Platform to which an orchestrator deploys resources.
type Deployable interface {
	// AwaitsOrchestrator reports whether a resource is not compared only because its orchestrator cannot say now what is deployed.
	AwaitsOrchestrator(resource model.Resource, live model.Node) bool
}
