// Package aci is the platform for Cisco ACI fabrics and the Terraform provider CiscoDevNet/aci.
//
// A tree mirrors the APIC's: each managed object is an entry of a list named for its class, keyed by its
// relative name (rn), and holds its properties and the objects below it. Findings show the last object alone,
// with its whole distinguished name (DN).
package aci

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/netdrift/netdrift/internal/platform"
	"github.com/netdrift/netdrift/model"
)

const (
	// objectPrefix tells a class from a property in the schema, for the two are spelt alike.
	objectPrefix = "mo:"
	// rnKey is the key of every object.
	rnKey = "rn"
	// ndoMark is a flag on each object that lies below one of NDO's, which its own properties do not show.
	ndoMark = "(ndo)"

	// The APIC's model has far fewer names than these, which bound what answers can add to the schema.
	maxNamesPerClass = 2048
	maxNames         = 1 << 17
)

// ownNodes are the top nodes that netdrift keeps for its own use, beside the APIC's objects.
var ownNodes = []string{readNode, siteNode}

// Platform implements platform.Platform.
type Platform struct{ schema *model.Schema }

var _ platform.Platform = (*Platform)(nil)

// New returns the platform. Its tables are read when first needed.
func New(key model.MaskKey) *Platform {
	return &Platform{model.NewSchema(&catalog{names: map[*model.Schema]int{}}, key)}
}

// Name implements platform.Platform.
func (*Platform) Name() string { return "aci" }

// Provider implements platform.Platform.
func (*Platform) Provider() string { return "aci" }

// Schema implements platform.Platform.
func (p *Platform) Schema() *model.Schema { return p.schema }

// Format gives a path as /fvBD[dn=uni/tn-a/BD-b]/arpFlood.
func (*Platform) Format(path model.Path) string {
	object := objectPath(path)
	if len(object) == 0 {
		return path.String()
	}
	text := "/" + className(object.Last().Schema) + "[dn=" + keyEscaper.Replace(dnOf(object)) + "]"
	if len(object) < len(path) {
		text += "/" + path.Last().Schema.Name
	}
	return text
}

var keyEscaper = strings.NewReplacer(`\`, `\\`, `]`, `\]`)

// catalog allows any class below any other, and any property on it: the tables know only part of the APIC's model.
type catalog struct {
	mu    sync.Mutex
	names map[*model.Schema]int
	total int
}

var identifier = regexp.MustCompile(`^[A-Za-z_]\w{0,95}$`)

func (c *catalog) Child(parent *model.Schema, name string) (model.Definition, bool) {
	bare, isClass := strings.CutPrefix(name, objectPrefix)
	switch {
	case parent.Parent() == nil && slices.Contains(ownNodes, name):
		return model.Definition{Name: name, Shape: model.Container}, true
	case parent.Name == siteNode, parent.Parent() != nil && parent.Parent().Name == siteNode:
		return defineSiteNode(parent, name)
	case parent.Name == readNode:
		return model.Definition{Name: name, Shape: model.LeafList}, slices.Contains(readLists, name)
	case !isObject(parent) && (!isClass || parent.Parent() != nil):
		return model.Definition{}, false
	case name == ndoMark:
		return model.Definition{Name: name, Shape: model.Presence}, true
	case name == rnKey:
		return model.Definition{Name: name, Shape: model.Leaf, Canonical: classOf(parent).canonicalRN}, true
	case !identifier.MatchString(bare) || !c.admit(parent):
		return model.Definition{}, false
	case isClass:
		return model.Definition{Name: strings.Clone(name), Shape: model.List, Keys: []string{rnKey}}, true
	}
	owner := classOf(parent)
	return model.Definition{
		Name: strings.Clone(name), Shape: model.Leaf, Secret: owner.isSecret(name),
		HasDefault: true, Default: owner.Defaults[name], Canonical: owner.canonical(name),
	}, true
}

func (c *catalog) admit(parent *model.Schema) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.names[parent] == maxNamesPerClass || c.total == maxNames {
		return false
	}
	c.names[parent]++
	c.total++
	return true
}

func isObject(schema *model.Schema) bool { return schema != nil && schema.Shape == model.List }

func className(schema *model.Schema) string { return strings.TrimPrefix(schema.Name, objectPrefix) }

func classOf(schema *model.Schema) *class { return lookupClass(className(schema)) }

// objectStep names an object below parent. Its Schema is nil if the class cannot be one's name.
func objectStep(parent *model.Schema, class, rn string) model.Step {
	schema := parent.Child(objectPrefix + class)
	if schema == nil {
		return model.Step{}
	}
	return schema.Step(strings.Clone(maskDN(parent, rn)))
}

// objectPath cuts a path down to its last object.
func objectPath(path model.Path) model.Path {
	if isObject(path.Last().Schema) {
		return path
	}
	return path.Parent()
}

func rnOf(step model.Step) string { return strings.Join(step.Keys(), "") }

func dnOf(object model.Path) string {
	rns := make([]string, len(object))
	for i, step := range object {
		rns[i] = rnOf(step)
	}
	return strings.Join(rns, "/")
}
