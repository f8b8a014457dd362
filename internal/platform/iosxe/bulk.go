package iosxe

import (
	"strings"
	"sync"

	"github.com/netdrift/netdrift/internal/platform"
	"github.com/netdrift/netdrift/internal/platform/iosxe/catalog"
	"github.com/netdrift/netdrift/internal/text/jsondoc"
)

// What provider 1.1 adds to the last release whose definition files are in the catalog. Its changelog names both.
const (
	// bulkEthernets has a map of items. Each is an iosxe_interface_ethernet under the key TYPE;NAME.
	bulkEthernets = "iosxe_interface_ethernets"
	bulkItems     = "items"
)

// laterAttributes holds the attributes that the newest mapping of a type lacks, by the address of their list.
var laterAttributes = map[string]map[string]catalog.Attribute{
	"iosxe_policy_map": {
		"classes.actions.": {Name: "police_cir_exceed_transmit", Path: "police-policy-map/police/actions/exceed-transmit/exceed-action/transmit"},
	},
}

// addLater adds a type's laterAttributes to the index of its attributes.
func (all attributes) addLater(resourceType, prefix string) {
	for _, a := range all {
		a.nested.addLater(resourceType, a.address+".")
	}
	if later, ok := laterAttributes[resourceType][prefix]; ok && all[later.Name] == nil {
		all[later.Name] = indexAttributes([]catalog.Attribute{later}, prefix)[later.Name]
	}
}

// bulkItem is the mapping of one item.
var bulkItem = sync.OnceValue(func() *mapping {
	single := lookUpType("iosxe_interface_ethernet").mappings
	item := *single[len(single)-1]
	index := indexAttributes(item.Attributes, bulkItems+".")
	item.attributes = func() attributes { return index }
	return &item
})

func (p *Platform) redactBulk(values *jsondoc.Value) {
	for value := range values.All() {
		if value.Name != bulkItems && !isBookkeeping(value.Name) {
			value.Conceal()
		}
	}
	for item := range values.Get(bulkItems).All() {
		p.redactAttributes(p.sampleRoot(bulkItem()), bulkItem().attributes(), item)
	}
}

func (d *declaration) bulk(values *jsondoc.Value) {
	items := values.Get(bulkItems)
	if items.Is(jsondoc.Unknown) {
		d.skip("", platform.NotKnown, "its items are not known yet")
		return
	}
	for value := range values.All() {
		if value.Name != bulkItems && !value.Is(jsondoc.Null) && !isBookkeeping(value.Name) {
			d.skip(value.Name, platform.Unsupported, "the provider release has no such attribute")
		}
	}
	for item := range items.All() {
		kind, name, _ := strings.Cut(item.Name, ";")
		address := bulkItems + "." + item.Name
		if !item.Is(jsondoc.Object) {
			d.skipUnknown(address)
			continue
		}
		item.Set("type", jsondoc.Value{Kind: jsondoc.String, Text: kind})
		item.Set("name", jsondoc.Value{Kind: jsondoc.String, Text: name})
		if root, ok := d.rootOf(bulkItem(), item); ok {
			d.rooted(root, bulkItem(), item)
		} else {
			d.skip(address, platform.Unsupported, "its key is not TYPE;NAME, or the interface type is in no known model")
		}
	}
}
