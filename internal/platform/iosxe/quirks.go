package iosxe

import (
	"strconv"
	"strings"

	"github.com/netdrift/netdrift/internal/text/jsondoc"
	"github.com/netdrift/netdrift/model"
)

const (
	spanningTreeVLAN = "native/spanning-tree/vlan"
	disabledVLANs    = "disabled_vlans"
)

var allVLANs = ranges{{1, 4094}}

// keptEntries names the lists whose entries the provider empties and does not remove.
var keptEntries = []string{"native/line/aux"}

// quirks declares what the provider's definitions do not say. It may take the attributes that it covers out of values.
func (d *declaration) quirks(c model.Cursor, values *jsondoc.Value) {
	switch d.resource.Type {
	case "iosxe_spanning_tree":
		d.disabledVLANs(c.As(disabledVLANs), values.Get(disabledVLANs))
	case "iosxe_interface_switchport":
		d.trunkArithmetic(c, values)
	}
}

// disabledVLANs declares the VLANs whose entries the provider deletes, which turns spanning tree off for them.
func (d *declaration) disabledVLANs(c model.Cursor, vlans *jsondoc.Value) {
	if vlans.Is(jsondoc.Unknown) {
		d.skipUnknown(disabledVLANs)
	}
	for vlan := range vlans.All() {
		if !vlan.Get("id").IsSet() {
			d.skipUnknown(disabledVLANs)
			continue
		}
		for _, step := range d.splitStep(c.Schema().Child("vlan").Step(vlan.Get("id").Text)) {
			c.Child(step).Remove()
		}
	}
}

// ownedEntries narrows a list that a resource does not own whole. The resource for prefix lists is rooted at all of them,
// yet it is commonly used once for each, so it owns only the names that it declares.
func ownedEntries(list *model.Schema, entries *jsondoc.Value, keyOf keyFinder) func(model.Node) bool {
	if list.Shape != model.List || !placeOf(list).is("prefix-lists/*") {
		return nil
	}
	names := map[string]bool{}
	for entry := range entries.All() {
		names[strings.Clone(keyOf(entry, list.Keys[0]).String())] = true
	}
	return func(entry model.Node) bool { return len(entry.Keys()) > 0 && names[entry.Keys()[0]] }
}

// splitStep returns a step for each VLAN in the key of a spanning-tree entry, and any other step as it is.
// A device joins the entries of equal VLANs under a range as their key, so both sides are taken apart.
func (p *Platform) splitStep(step model.Step) []model.Step {
	if p.definitions.verbatim || !placeOf(step.Schema).is(spanningTreeVLAN) || len(step.Keys()) != 1 {
		return []model.Step{step}
	}
	vlans, ok := parseRanges(step.Keys()[0])
	if !ok || len(vlans.without(allVLANs)) > 0 {
		return []model.Step{step}
	}
	var steps []model.Step
	for _, span := range vlans {
		for id := span.first; id <= span.last; id++ {
			steps = append(steps, step.Schema.Step(strconv.Itoa(id)))
		}
	}
	return steps
}

// splitRangeKeys applies splitStep to a tree.
func (p *Platform) splitRangeKeys(tree model.Node) model.Node {
	native := tree.Get("native")
	before := native.Get("spanning-tree")
	after, budget := before, 4*allVLANs[0].last // overlapping ranges must not multiply the work without bound
	for _, entry := range before.Sorted() {
		steps := p.splitStep(entry.Step)
		budget -= len(steps)
		if len(steps) == 1 || budget < 0 {
			continue
		}
		after = after.Without(model.Path{entry.Step})
		for _, step := range steps {
			entry.Step = step
			after = after.With(nil, after.Child(step).Merge(entry))
		}
	}
	if after.Same(before) {
		return tree
	}
	return tree.With(model.Path{native.Step}, after)
}
