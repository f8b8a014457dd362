package iosxe

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/netdrift/netdrift/internal/platform/iosxe/running"
	"github.com/netdrift/netdrift/model"
)

var _ model.BaselinePolicy = (*Platform)(nil)

// guardedAreas lists, by the end of their paths, the nodes at and below which every difference from the baseline is a finding.
var guardedAreas = []string{
	// Users and what they may do.
	"native/username", "native/user-name", "native/enable", "native/privilege", "native/parser", "native/password", "native/security",
	"native/key", "native/login", "service/password-encryption", "service/password-recovery", "native/config-register",
	// AAA.
	"native/aaa", "native/tacacs", "native/tacacs-server", "native/radius", "native/radius-server", "native/ldap",
	"native/ip/tacacs", "native/ip/radius", "native/ipv6/tacacs", "native/ipv6/radius",
	// Management access. An applet or a scheduled command acts with full rights.
	"native/line", "native/transport", "native/transport-map", "native/control-plane-host", "native/snmp-server", "native/snmp", "native/wsma",
	"native/ip/ssh", "native/ip/http", "native/ip/scp", "native/ip/rcmd", "native/ip/finger", "native/tftp-server", "native/tftp-server-config",
	"native/vstack", "service/tcp-small-servers", "service/udp-small-servers", "service/finger", "native/crypto/pki/trustpoint",
	"native/netconf", "native/netconf-yang", "native/restconf", "native/gnxi", "native/event/manager", "native/kron",
	// Logging.
	"native/logging", "native/archive/log", "service/timestamps",
	// The binding of an ACL.
	"ip/access-group", "mac/access-group", "ipv6/traffic-filter", "native/vlan/filter", "native/ntp/access-group",
}

// Guarded implements model.BaselinePolicy.
func (*Platform) Guarded(path model.Path) bool {
	if running.Holds(path.Last().Schema) {
		return running.Guarded(path)
	}
	return placeOf(path.Last().Schema).isAny(guardedAreas)
}

// bareLeaves names what a port shows before anybody has configured it.
var bareLeaves = []string{"negotiation", "shutdown", "logging", "mop", "media-type"}

// ownACLs begin the names of the ACLs that a device installs for its features, or downloads from a RADIUS server.
var ownACLs = []string{"xACSACLx-", "sl_def_acl", "IP-Adm-V", "implicit_deny", "implicit_permit", "preauth_v", "CISCO-CWA-URL-REDIRECT-ACL", "meraki-fqdn-dns"}

// isMadeAtRunTime reports whether a device writes a node into its own configuration as it runs.
func isMadeAtRunTime(at place, node model.Node) bool {
	switch {
	case node.Schema.Shape == model.Leaf:
		return strings.Contains(at.name, "trustpoint") && strings.HasPrefix(node.Value(), "TP-self-signed-")
	case node.Schema.Shape != model.List || len(node.Keys()) == 0:
		return false
	case at.is("access-list/*"):
		return slices.ContainsFunc(ownACLs, func(start string) bool { return strings.HasPrefix(node.Keys()[0], start) })
	}
	return at.is("mac-address/*") && node.Get("sticky").Exists() // an address that port security has learnt
}

// MakerOf implements model.BaselinePolicy.
func (p *Platform) MakerOf(path model.Path, node model.Node) model.Maker {
	at := placeOf(node.Schema)
	switch {
	case running.Holds(node.Schema):
		return running.MakerOf(path, node)
	case at.isAny([]string{"policy/class-map", "policy/policy-map", "native/vrf/definition"}):
		return model.Operator // even those that come with the device, which Foreign keeps from being findings
	case at.is("ip/http/server") || at.is("ip/http/secure-server"):
		return model.Deliberate // the models call them on by default, which depends on the hardware
	case p.Foreign(path, node), isMadeAtRunTime(at, node), node.Value() == "1" && at.isAny(inVLAN1):
		return model.Device
	case at.is("native/interface/*") && isPhysical(node.Step):
		isSetting := func(child model.Node) bool { return !slices.Contains(bareLeaves, child.Schema.Name) }
		if !slices.ContainsFunc(node.Sorted(), isSetting) {
			return model.Factory
		}
	}
	return model.Operator
}

// KindOf implements model.MixedLists.
func (*Platform) KindOf(path model.Path) string { return running.KindOf(path) }

// sequenceKeys name the keys by which a device sorts a list, whatever order it is sent or shown in.
var sequenceKeys = []string{"sequence", "seq", "seq_no", "no", "ordering-seq", "sequence-number"}

// Immaterial implements model.BaselinePolicy.
func (*Platform) Immaterial(path model.Path, before, now model.Node) bool {
	last := path.Last()
	at := placeOf(last.Schema)
	switch {
	case len(path) == 1 && at.name == running.Root && now.Get("native").Exists() && (!before.Exists() || before.Get("native").Exists()):
		return true // the text repeats native
	case len(path) == 1 && at.name == "native":
		hasOnlyText := func(tree model.Node) bool { return !tree.Child(last).Exists() && tree.Get(running.Root).Exists() }
		return hasOnlyText(before) || hasOnlyText(now)
	case len(path) == 1:
		// The intent decides which roots are read, so a root that only one of the trees has is no change on the device.
		return before.Exists() && (!before.Child(last).Exists() || !now.Child(last).Exists())
	case running.Holds(last.Schema):
		return running.OnlyRegrouped(path, before.Get(running.Root), now.Get(running.Root))
	case last.Schema.Shape == model.List && last.Keys() == nil:
		return slices.ContainsFunc(last.Schema.Keys, func(key string) bool { return slices.Contains(sequenceKeys, key) })
	case at.is("native/ntp/clock-period"):
		return before.At(path).Exists() && now.At(path).Exists() // a device keeps correcting it
	case at.is("native/line/vty"):
		return before.Exists() && maps.Equal(terminalLines(before), terminalLines(now))
	case at.is("native/interface/*/mtu") && (isEthernet(at.parent) || at.parent.Name == "Port-channel"):
		return !now.At(path).Exists() && last.Schema.Equal(before.At(path).Value(), systemMTU(now)) // a resync leaves it out
	}
	return isRespelt(path, before, now)
}

// maxTerminalLines is above what any device has, and bounds the work for a range that is not real.
const maxTerminalLines = 1024

// terminalLines returns the digest of each vty line's settings, by its number, however the device divides them into ranges.
func terminalLines(tree model.Node) map[int]string {
	lines := map[int]string{}
	for entry := range tree.Get("native").Get("line").Children() {
		if entry.Schema.Name != "vty" {
			continue
		}
		first, _ := strconv.Atoi(entry.Keys()[0]) // the models allow only numbers
		last, _ := strconv.Atoi(entry.Get("last").Value())
		settings := entry.Without(model.Path{entry.Schema.Child("last").Step()})
		settings.Step = entry.Schema.Step("0")
		digest := settings.Digest()
		for line := first; line <= min(max(first, last), maxTerminalLines); line++ {
			lines[line] = digest
		}
	}
	return lines
}

// Twins implements model.BaselinePolicy.
func (p *Platform) Twins(path model.Path) []model.Path {
	var paths []model.Path
	for _, t := range p.twinsOf(path.Last().Schema) {
		twin := slices.Clone(path[:len(path)-t.up])
		for _, schema := range t.down {
			twin = append(twin, schema.Step())
		}
		paths = append(paths, twin)
	}
	return paths
}

// Manages implements model.BaselinePolicy.
func (*Platform) Manages(owner *model.Owner, path model.Path) bool {
	t := lookUpType(owner.Type)
	if t == nil {
		return true
	}
	candidates := t.candidates(owner.Release)
	m := candidates[len(candidates)-1]
	if len(m.root) > 1 {
		return true
	}
	for _, a := range m.attributes() {
		if a.Path != "" && sharesStart(a.names, path[1:]) {
			return true
		}
	}
	return false
}

// sharesStart reports whether the shorter of an attribute's path and a node's is the start of the other.
func sharesStart(names []string, path model.Path) bool {
	for i := range min(len(names), len(path)) {
		if _, name := splitName(names[i]); !strings.EqualFold(name, localName(path[i].Schema)) {
			return false
		}
	}
	return true
}

// Version implements model.BaselinePolicy.
func (*Platform) Version(tree model.Node) string {
	return cmp.Or(tree.Get("native").Get("version").Value(), running.Version(tree.Get(running.Root)))
}
