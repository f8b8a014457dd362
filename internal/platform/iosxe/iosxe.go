// Package iosxe is the platform of Cisco IOS-XE devices and the Terraform provider CiscoDevNet/iosxe.
//
// Its trees follow Cisco's YANG models, and its paths are gNMI paths without module names.
// What the models and the provider's definitions say is in package catalog. What they leave unsaid is here:
// values.go has the spellings, twins.go the settings that have two nodes, policy.go what a device makes itself,
// resync.go, defaults.go, acl.go, trunk.go and networks.go how it rewrites what it was given, and quirks.go what the provider does by hand.
// A running configuration as text is the root /cli, which package running builds. Package command shows nodes as CLI lines.
package iosxe

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/netdrift/netdrift/internal/platform"
	"github.com/netdrift/netdrift/internal/platform/iosxe/running"
	"github.com/netdrift/netdrift/model"
)

const (
	nativeModule = "Cisco-IOS-XE-native"

	// NativeRoot is the root of a device's own configuration, in the form that Roots gives.
	NativeRoot = nativeModule + ":native"

	// maxDocument bounds what is decoded at once. The largest stacks have a few megabytes of configuration.
	maxDocument = 512 << 20
	// maxValue bounds one name or value. A certificate or a banner has a few kilobytes.
	maxValue = 8 << 20
)

// Platform implements platform.Platform.
type Platform struct {
	schema      *model.Schema
	definitions definitions
	twins       sync.Map // *model.Schema to []twin
	hashes      sync.Map // platform.Hash to whether it matches
	successors  atomic.Pointer[successors]
}

var (
	_ platform.Platform     = (*Platform)(nil)
	_ platform.SecretReader = (*Platform)(nil)
	_ model.Pairer          = (*Platform)(nil)
)

// New returns the platform. It reads the catalog only as far as it comes to need it.
func New(key model.MaskKey) *Platform {
	return &Platform{schema: model.NewSchema(definitions{}, key)}
}

// NewVerbatim returns a platform whose trees hold just what was decoded, secrets included, as a device's do.
// It is for simulators.
func NewVerbatim() *Platform {
	verbatim := definitions{verbatim: true}
	return &Platform{schema: model.NewSchema(verbatim, model.MaskKey{}), definitions: verbatim}
}

// Name implements platform.Platform.
func (*Platform) Name() string { return "iosxe" }

// Provider implements platform.Platform.
func (*Platform) Provider() string { return "iosxe" }

// Schema implements platform.Platform. Its children go by their names with or without "module:" in front.
func (p *Platform) Schema() *model.Schema { return p.schema }

// Format implements platform.Platform.
func (*Platform) Format(path model.Path) string { return path.String() }

// Decode reads RFC 7951 JSON, what "gnmic get" prints, a running configuration, or XML: a reply to get-config,
// its data element, or the native element alone.
func (p *Platform) Decode(data []byte) (model.Node, error) {
	if err := checkSize(data); err != nil {
		return model.Node{}, err
	}
	switch start := bytes.TrimSpace(data); {
	case len(start) == 0:
		return model.Node{}, errors.New("the configuration is empty")
	case start[0] == '<' && holdsTextElement(data):
		return p.decodeTextElement(data)
	case start[0] == '<':
		return p.decodeXML(data)
	case start[0] == '{':
		return p.decodeJSON(data, true)
	case isArrayOfObjects(start):
		return p.decodeGNMIc(data)
	}
	return p.decodeTextFile(data)
}

// finish does to a decoded tree what needs more than one node at a time.
func (p *Platform) finish(tree model.Node) model.Node {
	if p.definitions.verbatim {
		return tree
	}
	return hideVariables(p.splitRangeKeys(tree))
}

var errNotIOSXE = errors.New("this is not an IOS-XE configuration: expected a JSON object with " +
	NativeRoot + ", the XML of a NETCONF get-config reply, or the text of show running-config")

func checkSize(data []byte) error {
	if len(data) > maxDocument {
		return fmt.Errorf("the configuration is larger than %d MiB", maxDocument>>20)
	}
	return nil
}

var errLongValue = fmt.Errorf("a value is longer than %d MiB", maxValue>>20)

var errTooDeep = fmt.Errorf("the configuration is nested more than %d deep", model.MaxDepth)

// Roots returns native and the other top nodes that the intent names, each as "module:name".
func (p *Platform) Roots(resources []model.Resource, rules []model.Path) []string {
	roots := map[*model.Schema]bool{p.schema.Child("native"): true}
	for _, resource := range resources {
		if top := p.topOf(resource); top != nil {
			roots[top] = true
		}
	}
	for _, path := range rules {
		if len(path) > 0 && !running.Holds(path[0].Schema) {
			roots[path[0].Schema] = true
		}
	}
	var names []string
	for root := range roots {
		names = append(names, wireName(root))
	}
	slices.Sort(names)
	return slices.Compact(names)
}
