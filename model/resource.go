package model

import "encoding/json"

// Unknown is the string that stands in a resource's attributes for a value that cannot be compared:
// one that a plan does not know yet, or a secret that was removed. It declares nothing.
const Unknown = "\x00unknown"

// Resource is one managed Terraform resource instance.
type Resource struct {
	Address     string `json:"address"`                // module.site["a"].iosxe_vlan.users[0]
	Type        string `json:"type"`                   // iosxe_vlan
	Provider    string `json:"provider"`               // the provider's type, without host or namespace: iosxe
	Alias       string `json:"alias,omitempty"`        // of the provider configuration
	InstanceKey string `json:"instance_key,omitempty"` // of a provider configuration with for_each
	Device      string `json:"device,omitempty"`       // the attribute of that name
	Tainted     bool   `json:"tainted,omitempty"`

	// Release names the provider release that wrote the resource. Empty means that it is inferred.
	Release string `json:"release,omitempty"`

	// Attributes is a JSON object. In a state of version 3 every scalar is a string.
	Attributes json.RawMessage `json:"attributes"`

	// Sensitive lists the attributes that Terraform marks, each as names and list indexes from the top.
	Sensitive [][]string `json:"sensitive,omitempty"`

	// Ignores holds what the resource's block has under ignore_changes.
	Ignores Attributes `json:"ignores,omitempty"`

	// Uncreated is set if the state lacks the resource, which only its code or a plan beside it has.
	Uncreated bool `json:"uncreated,omitempty"`

	// References holds, for attributes that are not known yet, the instance whose id each refers to.
	References map[string]Reference `json:"-"`

	// InferredParent is set if the resource was located by a Reference that is not Exact.
	InferredParent bool `json:"inferred_parent,omitempty"`
	// Unmasked is set where Attributes lacks those values. Schema.Recall gives the whole attributes for it.
	Unmasked string `json:"unmasked,omitempty"`
}

// Reference leads from an attribute to the id of another instance.
type Reference struct {
	Address string
	// Exact is set if the attribute is that id and nothing more. The code shows that, and a plan does not.
	Exact bool
}

// Mode says how a Rule holds its subtree.
type Mode string

// The modes of a Rule.
const (
	Merge  Mode = "merge"  // the subtree must be present
	Exact  Mode = "exact"  // the subtree must be present, and nothing else below it
	Absent Mode = "absent" // the node must not be there
)

// Rule is one statement of an intent file.
type Rule struct {
	Name  string          `json:"name"` // stands where a finding has a resource's address
	Mode  Mode            `json:"mode"`
	Path  string          `json:"path"`            // in the form that findings use
	Value json.RawMessage `json:"value,omitempty"` // the node's content, in the platform's JSON

	// CLI is, in place of Path, lines of the device's command line. Each holds the globs for the headers above them.
	CLI  string   `json:"cli,omitempty"`
	Each []string `json:"each,omitempty"`

	// When and Unless are conditions on each entry that the rule matches: lines of the CLI, or paths with an optional " = value".
	When   []string `json:"when,omitempty"`
	Unless []string `json:"unless,omitempty"`
	// Pattern is, in place of a value, a regular expression for all of it.
	Pattern  string `json:"pattern,omitempty"`
	Severity string `json:"severity,omitempty"` // of its findings; empty for the default
}
