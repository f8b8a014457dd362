package iosxe

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/netdrift/netdrift/internal/text/jsondoc"
	"github.com/netdrift/netdrift/model"
)

// A device gives a write back as it was made, until a resync or a reload puts it in the form of the CLI.
// That form leaves out defaults which no model states, and divides terminal lines in its own way.

// inVLAN1 names the leaves that are 1 while they are absent.
var inVLAN1 = []string{"switchport/access/vlan/vlan", "switchport/access/vlan", "switchport/trunk/native/vlan/vlan-id"}

// Environment implements platform.Platform.
func (*Platform) Environment(live model.Node) string {
	environment := []string{systemMTU(live), textEnvironment(live)}
	for _, entry := range live.Get("native").Get("line").Sorted() {
		if entry.Schema.Name == "vty" {
			environment = append(append(environment, entry.Keys()...), entry.Get("last").Value())
		}
	}
	return strings.Join(environment, " ")
}

func systemMTU(live model.Node) string {
	return cmp.Or(live.Get("native").Get("system").Get("mtu").Get("size").Value(), "1500")
}

// goesWithoutSaying reports whether a port that lacks a leaf has this value for it.
func (d *declaration) goesWithoutSaying(leaf *model.Schema, value string) bool {
	at := placeOf(leaf)
	if at.is("native/interface/*/mtu") {
		return (isEthernet(at.parent) || at.parent.Name == "Port-channel") && leaf.Equal(value, systemMTU(d.live))
	}
	return value == "1" && at.isAny(inVLAN1) || at.name == "vlans" && at.isBelow("allowed") && isAllVLANs(value)
}

// divideTerminalLines cuts each declared range of lines where the device does, as it shows "line vty 0 15" as 0 4 and 5 15.
// Each part must have all the settings of its range.
func (d *declaration) divideTerminalLines(ranges *jsondoc.Value) {
	lines := d.live.Get("native").Get("line")
	var parts []jsondoc.Value
	for declared := range ranges.All() {
		rest := *declared
		for {
			first := rest.Get("first").String()
			shown := cmp.Or(lines.Get("vty", first).Get("last").Value(), first)
			from, _ := strconv.Atoi(first) // what is no number is not cut
			cut, _ := strconv.Atoi(shown)
			last, _ := strconv.Atoi(rest.Get("last").String())
			next := strconv.Itoa(cut + 1)
			if cut < from || cut >= last || !lines.Get("vty", first).Exists() || !lines.Get("vty", next).Exists() {
				break
			}
			parts, rest = append(parts, withRange(rest, first, shown)), withRange(rest, next, strconv.Itoa(last))
		}
		parts = append(parts, rest)
	}
	if len(parts) > 0 {
		ranges.Items = parts
	}
}

// withRange returns the settings of some lines for others. A single line has no last.
func withRange(lines jsondoc.Value, first, last string) jsondoc.Value {
	lines.Items = slices.Clone(lines.Items)
	lines.Get("first").Text, lines.Get("last").Text = first, last
	if first == last {
		lines.Get("last").Kind = jsondoc.Null
	}
	return lines
}
