package ndo

import (
	"cmp"
	"path"

	"github.com/netdrift/netdrift/internal/platform"
	"github.com/netdrift/netdrift/internal/text/jsondoc"
)

// siteMapping says what the entries of one list of a schema become on an APIC.
// Cisco does not publish this mapping, so it holds only names and properties that are plainly the same on both sides.
type siteMapping struct {
	member string
	keys   []string
	// objects gives an entry's objects, with DNs relative to its parent's. Its children lie below the first.
	objects  func(entry *jsondoc.Value) []platform.SiteObject
	children []siteMapping
}

var (
	byName = []string{"name"}

	templateMappings = []siteMapping{
		{"vrfs", byName, vrfObjects, []siteMapping{
			{"vzAnyProviderContracts", []string{"contractRef"}, named("vzRsAnyToProv", "any/rsanyToProv-", "contractRef"), nil},
			{"vzAnyConsumerContracts", []string{"contractRef"}, named("vzRsAnyToCons", "any/rsanyToCons-", "contractRef"), nil},
		}},
		{"bds", byName, bdObjects, []siteMapping{subnetMapping}},
		{"anps", byName, named("fvAp", "ap-", "name"), []siteMapping{
			{"epgs", byName, epgObjects, []siteMapping{
				subnetMapping,
				{"contractRelationships", []string{"contractRef", "relationshipType"}, epgContractObjects, nil},
			}},
		}},
		{"contracts", byName, contractObjects, []siteMapping{
			{"filterRelationships", []string{"filterRef"}, subjectFilterObjects, nil},
		}},
		{"filters", byName, filterObjects, []siteMapping{{"entries", byName, filterEntryObjects, nil}}},
	}

	siteLocalMappings = []siteMapping{
		{"vrfs", []string{"vrfRef"}, named("fvCtx", "ctx-", "vrfRef"), nil},
		{"bds", []string{"bdRef"}, siteBDObjects, []siteMapping{
			subnetMapping,
			{"l3Outs", nil, l3OutObjects, nil},
		}},
		{"anps", []string{"anpRef"}, named("fvAp", "ap-", "anpRef"), []siteMapping{
			{"epgs", []string{"epgRef"}, named("fvAEPg", "epg-", "epgRef"), []siteMapping{
				subnetMapping,
				{"staticPorts", []string{"path"}, staticPortObjects, nil},
				{"staticLeafs", []string{"path"}, staticLeafObjects, nil},
				{"domainAssociations", []string{"dn"}, domainObjects, nil},
			}},
		}},
	}

	subnetMapping = siteMapping{"subnets", []string{"ip"}, subnetObjects, nil}
)

// nameIn returns a member that is a name, or the name in one that is a reference.
func nameIn(entry *jsondoc.Value, member string) string {
	if text := textOf(entry.Get(member)); text != "" {
		return path.Base(text)
	}
	return ""
}

// spellFlag spells a boolean member as the APIC does. It is empty, and so not compared, if NDO leaves the member out.
func spellFlag(entry *jsondoc.Value, member, on, off string) string {
	return map[string]string{"true": on, "false": off}[entry.Get(member).String()]
}

func vlan(entry *jsondoc.Value) string {
	if id := entry.Get("portEncapVlan").String(); !isZero(id) {
		return "vlan-" + id
	}
	return ""
}

// named maps an entry to an object that has nothing to compare but its name.
func named(class, prefix, member string) func(*jsondoc.Value) []platform.SiteObject {
	return func(entry *jsondoc.Value) []platform.SiteObject {
		return []platform.SiteObject{{Class: class, DN: prefix + nameIn(entry, member)}}
	}
}

func vrfObjects(vrf *jsondoc.Value) []platform.SiteObject {
	dn := "ctx-" + nameIn(vrf, "name")
	return []platform.SiteObject{
		{Class: "fvCtx", DN: dn, Properties: map[string]string{
			"pcEnfPref":           cmp.Or(vrf.Get("pcEnfPref").String(), "enforced"),
			"ipDataPlaneLearning": vrf.Get("ipDataPlaneLearning").String(),
		}},
		{
			Class: "vzAny", DN: dn + "/any", Implied: true, Complete: []string{"vzRsAnyToCons", "vzRsAnyToProv", "vzRsAnyToConsIf"},
			Properties: map[string]string{"prefGrMemb": spellFlag(vrf, "preferredGroup", "enabled", "disabled")},
		},
	}
}

func bdObjects(bd *jsondoc.Value) []platform.SiteObject {
	dn := "BD-" + nameIn(bd, "name")
	return []platform.SiteObject{
		{Class: "fvBD", DN: dn, Complete: []string{"fvSubnet", "fvRsBDToOut"}, Properties: map[string]string{
			"arpFlood":       spellFlag(bd, "arpFlood", "yes", "no"),
			"unicastRoute":   spellFlag(bd, "unicastRouting", "yes", "no"),
			"mcastAllow":     spellFlag(bd, "l3MCast", "yes", "no"),
			"unkMacUcastAct": bd.Get("l2UnknownUnicast").String(),
			"unkMcastAct":    bd.Get("unkMcastAct").String(),
			"v6unkMcastAct":  bd.Get("v6unkMcastAct").String(),
			"multiDstPktAct": bd.Get("multiDstPktAct").String(),
		}},
		{Class: "fvRsCtx", DN: dn + "/rsctx", Implied: true, Properties: map[string]string{"tnFvCtxName": nameIn(bd, "vrfRef")}},
	}
}

func siteBDObjects(bd *jsondoc.Value) []platform.SiteObject {
	properties := map[string]string{"hostBasedRouting": spellFlag(bd, "hostBasedRouting", "yes", "no")}
	return []platform.SiteObject{{Class: "fvBD", DN: "BD-" + nameIn(bd, "bdRef"), Properties: properties}}
}

func l3OutObjects(name *jsondoc.Value) []platform.SiteObject {
	return []platform.SiteObject{{Class: "fvRsBDToOut", DN: "rsBDToOut-" + name.String()}}
}

func subnetObjects(subnet *jsondoc.Value) []platform.SiteObject {
	scope := subnet.Get("scope").String()
	if scope != "" {
		scope += spellFlag(subnet, "shared", ",shared", "")
	}
	return []platform.SiteObject{{Class: "fvSubnet", DN: "subnet-[" + subnet.Get("ip").String() + "]", Properties: map[string]string{"scope": scope}}}
}

func epgObjects(epg *jsondoc.Value) []platform.SiteObject {
	dn := "epg-" + nameIn(epg, "name")
	return []platform.SiteObject{
		{
			Class: "fvAEPg", DN: dn,
			Complete: []string{"fvRsCons", "fvRsProv", "fvRsConsIf", "fvRsSecInherited", "fvRsPathAtt", "fvRsNodeAtt", "fvRsDomAtt", "fvSubnet"},
			Properties: map[string]string{
				"pcEnfPref":  epg.Get("intraEpg").String(),
				"prefGrMemb": spellFlag(epg, "preferredGroup", "include", "exclude"),
			},
		},
		{Class: "fvRsBd", DN: dn + "/rsbd", Implied: true, Properties: map[string]string{"tnFvBDName": nameIn(epg, "bdRef")}},
	}
}

func epgContractObjects(relationship *jsondoc.Value) []platform.SiteObject {
	switch relationship.Get("relationshipType").String() {
	case "provider":
		return named("fvRsProv", "rsprov-", "contractRef")(relationship)
	case "consumer":
		return named("fvRsCons", "rscons-", "contractRef")(relationship)
	}
	return nil
}

func staticPortObjects(port *jsondoc.Value) []platform.SiteObject {
	return []platform.SiteObject{{Class: "fvRsPathAtt", DN: "rspathAtt-[" + port.Get("path").String() + "]", Properties: map[string]string{
		"encap":       vlan(port),
		"mode":        port.Get("mode").String(),
		"instrImedcy": port.Get("deploymentImmediacy").String(),
	}}}
}

func staticLeafObjects(leaf *jsondoc.Value) []platform.SiteObject {
	properties := map[string]string{"encap": vlan(leaf)}
	return []platform.SiteObject{{Class: "fvRsNodeAtt", DN: "rsnodeAtt-[" + leaf.Get("path").String() + "]", Properties: properties}}
}

func domainObjects(domain *jsondoc.Value) []platform.SiteObject {
	return []platform.SiteObject{{Class: "fvRsDomAtt", DN: "rsdomAtt-[" + domain.Get("dn").String() + "]"}}
}

func contractObjects(contract *jsondoc.Value) []platform.SiteObject {
	dn := "brc-" + nameIn(contract, "name")
	objects := []platform.SiteObject{{Class: "vzBrCP", DN: dn, Properties: map[string]string{"scope": contract.Get("scope").String()}}}
	if contract.Get("filterType").String() == "oneWay" || len(itemsOf(contract.Get("filterRelationships"))) == 0 {
		return objects
	}
	objects[0].Complete = []string{"vzSubj"}
	return append(objects, platform.SiteObject{Class: "vzSubj", DN: dn + "/" + platform.AnySubject, Implied: true, Complete: []string{"vzRsSubjFiltAtt"}})
}

func subjectFilterObjects(relationship *jsondoc.Value) []platform.SiteObject {
	return []platform.SiteObject{{
		Class: "vzRsSubjFiltAtt", DN: platform.AnySubject + "/rssubjFiltAtt-" + nameIn(relationship, "filterRef"),
		Properties: map[string]string{"action": relationship.Get("action").String()},
	}}
}

func filterObjects(filter *jsondoc.Value) []platform.SiteObject {
	return []platform.SiteObject{{Class: "vzFilter", DN: "flt-" + nameIn(filter, "name"), Complete: []string{"vzEntry"}}}
}

func filterEntryObjects(entry *jsondoc.Value) []platform.SiteObject {
	orAny := func(member string) string { return cmp.Or(entry.Get(member).String(), "unspecified") }
	return []platform.SiteObject{{Class: "vzEntry", DN: "e-" + nameIn(entry, "name"), Properties: map[string]string{
		"etherT":      orAny("etherType"),
		"prot":        orAny("ipProtocol"),
		"sFromPort":   orAny("sourceFrom"),
		"sToPort":     orAny("sourceTo"),
		"dFromPort":   orAny("destinationFrom"),
		"dToPort":     orAny("destinationTo"),
		"stateful":    spellFlag(entry, "stateful", "yes", "no"),
		"applyToFrag": spellFlag(entry, "matchOnlyFragments", "yes", "no"),
	}}}
}
