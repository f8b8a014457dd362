// Package platform says what netdrift needs to know about a kind of device. Each subpackage is one kind.
package platform

import "github.com/netdrift/netdrift/model"

// Platform is all that is particular to one kind of device and its Terraform provider.
// It is built with New(model.MaskKey), cheaply, and is safe across goroutines.
type Platform interface {
	model.Policy

	// Name is the platform's name in configs, events and metrics.
	Name() string
	// Provider is the type of its Terraform provider.
	Provider() string
	// Schema is the root of its trees.
	Schema() *model.Schema

	// Decode reads a whole live file, given as UTF-8, and refuses one of another platform. Secrets are dropped at once.
	Decode(data []byte) (model.Node, error)
	// Encode writes a tree in a form that Decode reads.
	Encode(tree model.Node) ([]byte, error)
	// Subtree reads an intent file's path, in the form that Format gives, and the JSON content of that node.
	// With no content the node is absent. A name that the platform lacks gives a *model.NameError with Nearest set.
	Subtree(path string, content []byte) (model.Path, model.Node, error)

	// Redact returns the resource without its secrets: each is sealed where the device gives it back, is its mask
	// where it identifies an entry, and is else model.Unknown. It may be applied twice. All other methods are given
	// redacted resources. What Terraform only marks as sensitive is left to assess.Redact.
	Redact(resource model.Resource) model.Resource
	// Roots returns, sorted, what a collector must read to judge these resources, and the paths of these rules.
	Roots(resources []model.Resource, rules []model.Path) []string
	// Declare adds one resource's claims, as owner, whose Release it may fill in, and says what it left out.
	// It may look things up in live, which is absent when no device was read: it then declares what it can.
	Declare(claims *model.Claims, owner *model.Owner, resource model.Resource, live model.Node) Coverage
	// Environment sums up what Declare looks up in a tree. Claims are declared anew when it changes.
	Environment(live model.Node) string
	// Types returns the resource types that it knows, in any release.
	Types() []string
	// Mappings says where each attribute of a resource type goes, in a provider release or with "" the newest.
	// It is empty for a type that the platform does not know.
	Mappings(resourceType, release string) []Mapping

	// Format gives a path as findings show it.
	Format(path model.Path) string
	// Describe gives what helps a person to find and understand a finding.
	Describe(finding model.Finding, live model.Node) Description
	// Fix gives the smallest edit that repairs a finding.
	Fix(finding model.Finding, live model.Node) Fix
}

// Reason says why something is not compared.
type Reason string

// These are the values of Reason.
const (
	Unsupported Reason = "unsupported" // netdrift does not know where it goes
	WriteOnly   Reason = "write_only"  // a secret, or a value that the device does not give back
	NotKnown    Reason = "unknown"     // a plan does not know it yet
	Action      Reason = "action"      // the resource does something and configures nothing
	Foreign     Reason = "foreign"     // another system owns it
)

// Coverage is what Declare left out of one resource. The zero Coverage is a resource that is checked in full.
type Coverage []Gap

// Gap is an attribute that is set and not compared, or with no Attribute a whole resource.
type Gap struct {
	Attribute string
	Reason    Reason
	Detail    string // never a value
}

// Mapping is where one attribute goes.
type Mapping struct {
	Attribute string
	Path      string // with placeholders for keys; empty if it is not compared
	Note      string
}

// Description is what a platform adds to a finding.
type Description struct {
	// Context holds the names that users search for: dn and class on ACI; schema, template and site on NDO.
	Context map[string]string
	Hint    string
}

// Fix is a repair. With no Edits there is none, and Refusal says why.
type Fix struct {
	// Edits holds the whole repair once for each protocol. Those of one protocol are applied in order.
	Edits   []Edit
	Refusal string
	// ApplyFails says why terraform apply would not repair the finding, where the provider is known not to.
	ApplyFails string
}

// Edit is one write, in the platform's own terms.
type Edit struct {
	Protocol  string // gnmi, netconf, apic or ndo
	Operation string // update, replace or delete; edit-config; POST; PATCH
	Path      string // a gNMI path or a URL's path
	Body      string
	Warning   string // what else the write does
}
