package iosxe

import (
	"slices"
	"strings"

	"github.com/netdrift/netdrift/internal/platform/iosxe/running"
	"github.com/netdrift/netdrift/model"
)

// deviceMade lists what a device has without anybody having typed it: by the end of its path, and for an entry by its first key.
// A key that ends in "*" is the beginning of one.
var deviceMade = []struct {
	place string
	keys  []string
}{
	{"native/version", nil},
	{"native/boot-start-marker", nil},
	{"native/boot-end-marker", nil},
	{"native/license/udi", nil},
	{"native/memory/free/low-watermark", nil},
	{"native/call-home/tac-profile", nil},
	{"native/interface/*/logging/event/link-status", nil},
	{"pki/trustpoint", ownTrustpoints},
	{"pki/certificate/chain", ownTrustpoints},
	{"policy/class-map", []string{"system-cpp-*", "non-client-nrt-class"}},
	{"policy/policy-map", []string{"system-cpp-policy"}},
	{"native/vrf/definition", []string{"Mgmt-vrf", "Mgmt-intf"}},
}

var ownTrustpoints = []string{"TP-self-signed-*", "SLA-TrustPoint", "CISCO_IDEVID_*"}

// Foreign implements model.Policy.
func (*Platform) Foreign(path model.Path, node model.Node) bool {
	if len(path) == 0 {
		return false
	}
	if running.Holds(path[0].Schema) {
		return running.DeviceMade(path)
	}
	at, key := placeOf(path.Last().Schema), ""
	if keys := path.Last().Keys(); len(keys) > 0 {
		key = keys[0]
	}
	matchesKey := func(pattern string) bool {
		start, isOpen := strings.CutSuffix(pattern, "*")
		return key == pattern || isOpen && strings.HasPrefix(key, start)
	}
	for _, made := range deviceMade {
		if at.is(made.place) && (made.keys == nil || slices.ContainsFunc(made.keys, matchesKey)) {
			return true
		}
	}
	switch {
	case len(path) == 1: // the other roots mostly repeat native in other models
		return at.name != "native"
	case at.is(spanningTreeVLAN): // an empty entry says only that spanning tree is on, as it is by default
		return !node.HasChildren()
	case at.is("native/line/*"):
		return (key == "0" || (key == "5" || key == "16") && at.name == "vty") && isUntouchedLine(node)
	}
	return false
}

// isUntouchedLine reports whether a terminal line has only what it has from the factory.
func isUntouchedLine(line model.Node) bool {
	for child := range line.Children() {
		switch child.Schema.Name {
		case "last", "stopbits":
		case "login":
			if child.HasChildren() {
				return false
			}
		case "transport":
			inputs := child.Get("input")
			if len(child.Sorted()) > 1 || len(inputs.Sorted()) != 1 || !inputs.Get("input", "ssh").Exists() {
				return false
			}
		default:
			return false
		}
	}
	return true
}

// Reportable implements model.Policy.
func (*Platform) Reportable(model.Path, model.Node) bool { return true }
