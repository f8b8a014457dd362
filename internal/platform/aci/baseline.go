package aci

import (
	"slices"
	"strings"

	"github.com/netdrift/netdrift/model"
)

var _ model.BaselinePolicy = (*Platform)(nil)

// The guarded areas: every difference from the baseline at or below one of these is a finding.
var (
	// guardedPackages hold the classes for users, roles and AAA, certificates, management access, SNMP and logging.
	guardedPackages = setOf("aaa", "pki", "comm", "snmp", "syslog", "tacacs")
	// guardedClasses let traffic pass without a contract of its own, or open the management network.
	guardedClasses = setOf("vzRsAnyToCons", "vzRsAnyToProv", "vzRsAnyToConsIf", "mgmtInstP", "vzOOBBrCP", "mgmtRsOoBProv")
	// guardedProperties say whether contracts are enforced.
	guardedProperties = setOf("pcEnfPref", "pcEnfDir", "prefGrMemb")
)

// Guarded implements model.BaselinePolicy.
func (*Platform) Guarded(path model.Path) bool {
	schema := path.Last().Schema
	if !isObject(schema) {
		return guardedProperties[schema.Name]
	}
	return guardedClasses[className(schema)] || guardedPackages[packageOf(className(schema))]
}

// MakerOf implements model.BaselinePolicy.
func (p *Platform) MakerOf(path model.Path, node model.Node) model.Maker {
	if !isObject(node.Schema) {
		return makerOfProperty(node.Schema)
	}
	switch class := className(node.Schema); {
	case ownedByNDO(node):
		return model.Operator // Foreign keeps it from being a finding
	case p.Foreign(path, node), class == "aaaRemoteUser": // the APIC records each user who logs in through AAA
		return model.Device
	case isFromFactory(path):
		return model.Factory
	case !p.Reportable(path, node), len(path) == 1:
		return model.Scaffold
	case class == "fvTenant":
		return model.Shared
	}
	return model.Operator
}

func makerOfProperty(leaf *model.Schema) model.Maker {
	switch {
	case leaf.Name == ndoMark || leaf.Name == derivedMark || !isObject(leaf.Parent()):
		return model.Device
	case !leaf.Secret && !classOf(leaf.Parent()).hasKnownDefault(leaf.Name):
		// An APIC answers with every property, so one that comes or goes is a new release's, and may be at its default.
		return model.Factory
	}
	return model.Operator
}

// factoryObjects lists what a new fabric has beside the nameless objects and those named default: the rns below each DN.
var factoryObjects = map[string][]string{
	"uni":           {"tn-common", "tn-infra", "tn-mgmt"},
	"uni/tn-common": {"flt-arp", "flt-icmp", "flt-est"},
	"uni/tn-infra":  {"ap-access", "ctx-overlay-1", "ctx-ave-ctrl", "BD-ave-ctrl", "ap-ave-ctrl"},
	"uni/tn-mgmt":   {"ctx-oob", "ctx-inb", "BD-inb"},
	"uni/userext": {
		"user-admin", "domain-all", "domain-common", "domain-mgmt", "logindomain-fallback",
		"role-aaa", "role-access-admin", "role-admin", "role-fabric-admin", "role-nw-svc-admin", "role-nw-svc-params", "role-ops",
		"role-port-mgmt", "role-read-all", "role-tenant-admin", "role-tenant-ext-admin", "role-vmm-admin",
	},

	"uni/tn-common/flt-arp":    {"e-arp"},
	"uni/tn-common/flt-icmp":   {"e-icmp"},
	"uni/tn-common/flt-est":    {"e-est"},
	"uni/tn-infra/ap-ave-ctrl": {"epg-ave-ctrl"},
	"uni/userext/user-admin":   {"userdomain-all"},

	"uni/userext/user-admin/userdomain-all": {"role-admin"},
}

// factoryClasses holds the classes whose objects a fabric comes with, under any name.
var factoryClasses = setOf("qosClass", "isisLvlComp", "aaaDomainRef")

// isFromFactory reports whether a new fabric has an object of this DN.
func isFromFactory(object model.Path) bool {
	if len(object) < 2 {
		return false
	}
	parent, rn := object.Parent(), rnOf(object.Last())
	switch {
	case slices.Contains(factoryObjects[dnOf(parent)], rn):
		return true
	case len(parent) > 1 && !isFromFactory(parent):
		return false
	}
	return factoryClasses[className(object.Last().Schema)] || strings.HasSuffix(rn, "-default") || !strings.Contains(rn, "-")
}

// Immaterial implements model.BaselinePolicy. The top nodes whose names start with @ are netdrift's own.
func (*Platform) Immaterial(path model.Path, _, _ model.Node) bool {
	return len(path) == 1 && strings.HasPrefix(path[0].Schema.Name, "@")
}

// Twins implements model.BaselinePolicy. An APIC shows each setting once.
func (*Platform) Twins(model.Path) []model.Path { return nil }

// Manages implements model.BaselinePolicy. Other clients of the APIC write ownerKey and ownerTag to find objects again.
// Neither has any effect on the fabric, so where no resource declares one, a new value is a change and not a finding.
func (*Platform) Manages(_ *model.Owner, path model.Path) bool {
	last := path.Last().Schema
	return last == nil || last.Name != "ownerKey" && last.Name != "ownerTag"
}

// Version implements model.BaselinePolicy. The APIC's release is no part of its configuration.
func (*Platform) Version(model.Node) string { return "" }
