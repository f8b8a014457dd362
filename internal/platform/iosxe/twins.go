package iosxe

import (
	"slices"
	"strings"

	"github.com/netdrift/netdrift/internal/platform/iosxe/catalog"
	"github.com/netdrift/netdrift/model"
)

// twinRow names two nodes by the end of the path to where they part, and the two ways from there.
type twinRow struct{ fork, old, new string }

// Cisco often deprecates a node and models its setting anew. A device then shows either node, or both.
// The catalog pairs the siblings whose names give them away, such as vlan and vlan-v2. These are the others,
// and those whose insides differ.
var twinTable = []twinRow{
	{"route-map-without-order-seq", "description", "descriptions"},
	{"match", "route-type/local", "bgp-route-map-match/route-type/local"},
	{"match", "as-path/access-list", "bgp-route-map-match/as-path/access-list"},
	{"match", "community/name", "bgp-route-map-match/bgp-community/community-list"},
	{"match", "extcommunity/name", "bgp-route-map-match/extcommunity/extcommunity-list"},
	{"match", "local-preference/values", "bgp-route-map-match/local-preference/values"},
	{"set", "as-path/prepend/as-container", "bgp-route-map-set/as-path/prepend/as-container"},
	{"set", "as-path/prepend/last-as-cont", "bgp-route-map-set/as-path/prepend/last-as-cont"},
	{"set", "as-path/tag", "bgp-route-map-set/as-path/tag"},
	{"set", "community/none", "bgp-route-map-set/bgp-community/none"},
	{"set", "community/community-well-known", "bgp-route-map-set/bgp-community/community-well-known"},
	{"set", "comm-list/delete", "bgp-route-map-set/comm-list/delete"},
	{"set", "comm-list/comm-list-standard", "bgp-route-map-set/comm-list/comm-list-standard"},
	{"set", "comm-list/comm-list-expanded", "bgp-route-map-set/comm-list/comm-list-expanded"},
	{"set", "comm-list/comm-list-name", "bgp-route-map-set/comm-list/comm-list-name"},
	{"set", "extcommunity/rt", "bgp-route-map-set/extcommunity/rt"},
	{"set", "extcommunity/soo", "bgp-route-map-set/extcommunity/soo"},
	{"set", "extcommunity/vpn-distinguisher", "bgp-route-map-set/extcommunity/vpn-distinguisher"},
	{"set", "local-preference", "bgp-route-map-set/local-preference"},
	{"set", "weight", "bgp-route-map-set/weight"},
	{"set/ip/next-hop", "address", "address-ordered"},
	{"set", "tag/tag-val", "tag-val"},
	{"match/tag", "tag_value", "tag-val"},

	{"ace-rule", "host", "host-address"},
	{"ace-rule", "dst-host", "dst-host-address"},
	{"std-ace", "host", "host-address"},
	{"std-ace", "ipv4-prefix", "ipv4-address-prefix"},

	{"interface/*", "switchport", "switchport-config/switchport"},
	{"trunk/allowed", "vlan/vlans", "vlan-v2/vlan-choices/vlans"},
	{"trunk/allowed", "vlan/none", "vlan-v2/vlan-choices/none"},
	{"interface/*/bfd", "interval", "interval-interface"},
	{"ip/pim", "sparse-mode", "pim-mode-choice-cfg/sparse-mode"},
	{"ip/pim", "dense-mode", "pim-mode-choice-cfg/dense-mode"},
	{"ip/pim", "sparse-dense-mode", "pim-mode-choice-cfg/sparse-dense-mode"},
	{"security-association/lifetime", "seconds", "seconds-case"},
	{"protection/ipsec", "profile", "profile-option/name"},
	{"Port-channel/evpn", "ethernet-segment", "ethernet-segment-num/ethernet-segment"},
	{"member", "evpn-instance/evpn-instance", "evi-member/evpn-instance/manual-evi-config/evi"},
	{"member", "evpn-instance/vni", "evi-member/evpn-instance/manual-evi-config/vni"},
	{"address/local", "interface-options/Loopback", "interface-options-local/Loopback"},
	{"auto-route-target_cont", "auto-route-target", "auto-route-target-boolean"},

	{"native/router", "ospf", "router-ospf/ospf/process-id"},
	{"native/router", "eigrp", "router-eigrp/eigrp/classic-mode"},
	{"native/logging", "buffered", "buffered-config/common-config/buffered"},
	{"native/logging", "console-conf/console", "console-config/console"},
	{"native/logging", "monitor-conf/monitor", "monitor-config/monitor"},
	{"native/ip", "domain-lookup-conf/domain-lookup", "domain/lookup"},
	{"native/ip/http", "access-class", "access-class-group/access-list-number"},
	{"server-list", "burst", "burst-opt"},
	{"server-list", "iburst", "iburst-opt"},
	{"service/timestamps", "debug", "debug-config"},
	{"service/timestamps", "log", "log-config"},
	{"native/ip/ssh", "version", "ssh-version"},
	{"native", "snmp-server/ifindex/persist", "snmp/ifmib/ifindex/persist"},
	{"native/snmp-server", "source-interface/traps", "trap-source"},
	{"accounting/*", "wait-start", "start-stop"},
	{"accounting/*/*", "wait-start", "start-stop"},

	// Releases of the provider with the same attributes put these in different places.
	{"interval-multihop-v2", "microseconds", "ms-unit/microseconds"},
	{"interval-multihop-v2", "both", "ms-unit/both"},
	{"interval-multihop-v2", "min-tx", "ms-unit/min-tx"},
	{"interval-multihop-v2", "min-rx", "ms-unit/min-rx"},
	{"interval-multihop-v2", "multiplier", "ms-unit/multiplier"},
	{"snmp-server/enable", "bgp/cbgp2", "enable-choice/traps/Cisco-IOS-XE-bgp:bgp/cbgp2"},
}

// echoTable is like twinTable, for nodes that come with each other and yet cannot stand in for each other.
var echoTable = []twinRow{
	{"native", "tacacs-server/host", "tacacs/server"},
	{"native/router", "ospf", "router-ospf/ospf/process-id-vrf"},
	{"interface/*/ip", "ospf", "router-ospf/ospf"},
	{"ipv6/address", "link-local-address", "link-local-address-container"},
	{"native/ip", "community-list", "ip-community-list/community-list"},
	{"native/ip/pim", "rp-address", "rp-address-conf"},
	{"system/bootfile", "filename-list", "filename-list-ordered-by-user"},
	{"system/flash", "flash-list", "flash-list-ordered-by-user"},

	// A statement is declared whole, so its twins must all be known.
	{"match", "community/community-list", "bgp-route-map-match/bgp-community"},
	{"match", "community/name", "community/community-list"},
	{"match", "community/name", "bgp-route-map-match/bgp-community/exact-match"},
	{"match", "extcommunity/extcommunity-list", "bgp-route-map-match/extcommunity"},
	{"match", "extcommunity/name", "extcommunity/extcommunity-list"},
	{"set", "as-path/replace", "bgp-route-map-set/as-path/replace"},
}

// methodEchoes are the method lists that an older model has in one shape and a newer in another.
// Each node of the first comes with those of the second.
var methodEchoes = []struct {
	fork     string
	old, new []string
}{
	{"authentication/enable/default", []string{"group", "enable", "line", "none"}, []string{"group1", "group2", "group3", "group4"}},
	{"authentication/dot1x/*", []string{"group", "cache", "local"}, []string{"a1-config", "a2-config", "a3-config", "a4-config"}},
	{"authorization/commands", []string{"group", "local", "none", "if-authenticated"}, []string{"a1", "a2", "a3", "a4"}},
	{"accounting/commands", []string{"action-type", "broadcast", "group", "group-config"}, []string{"commands-config"}},
	{"accounting/network", []string{"start-stop"}, []string{"mode", "a1", "a2", "a3", "a4", "a1-config", "a2-config", "a3-config", "a4-config"}},
}

// twin is the way from a node to another one for the same setting.
type twin struct {
	up       int
	down     []*model.Schema
	standsIn bool // it is compared when the node is absent; else it is only never stale or unmanaged
}

func (p *Platform) twinsOf(s *model.Schema) []twin {
	cached, ok := p.twins.Load(s)
	if !ok {
		cached, _ = p.twins.LoadOrStore(s, findTwins(s))
	}
	twins, _ := cached.([]twin)
	return twins
}

func findTwins(s *model.Schema) []twin {
	if s.Adopted() || s.Parent() == nil {
		return nil
	}
	var twins []twin
	add := func(fork, from, to string, standsIn bool) {
		if !strings.HasSuffix(from, s.Name) || !placeOf(s).is(fork+"/"+from) {
			return
		}
		t, at := twin{up: strings.Count(from, "/") + 1, standsIn: standsIn}, s
		for range t.up {
			at = at.Parent()
		}
		for name := range strings.SplitSeq(to, "/") {
			at = at.Child(name)
			if at == nil {
				return
			}
			t.down = append(t.down, at)
		}
		// A leaf's value can name an entry, but an entry says nothing of a leaf's value.
		t.standsIn = t.standsIn && (s.Shape == at.Shape ||
			s.Shape == model.Leaf && at.Shape == model.List || s.Shape == model.Presence && at.Shape == model.Container)
		twins = append(twins, t)
	}
	for _, row := range twinTable {
		add(row.fork, row.old, row.new, true)
		add(row.fork, row.new, row.old, true)
	}
	for _, row := range echoTable {
		add(row.fork, row.old, row.new, false)
		add(row.fork, row.new, row.old, false)
	}
	for _, row := range methodEchoes {
		for _, old := range row.old {
			for _, successor := range row.new {
				add(row.fork, old, successor, false)
				add(row.fork, successor, old, false)
			}
		}
	}
	for _, name := range refOf(s).Twins() {
		sibling := s.Parent().Child(name)
		if !slices.ContainsFunc(twins, func(t twin) bool { return t.down[0] == sibling }) {
			twins = append(twins, twin{up: 1, down: []*model.Schema{sibling}, standsIn: alike(s, sibling)})
		}
	}
	return twins
}

// alike reports whether two nodes hold their setting in the same way.
func alike(a, b *model.Schema) bool {
	if a.Shape != b.Shape || hasFlag(a, catalog.Container) {
		return false
	}
	return slices.Equal(a.Keys, b.Keys) && (a.Shape != model.Leaf || refOf(a).Node().Type == refOf(b).Node().Type)
}

// Pair implements model.Pairer.
func (p *Platform) Pair(c model.Cursor) {
	if hasNamedKeys(c.Schema()) {
		c.Up().Respelling(rekey)
	}
	if twin := classfulTwin(c.Claim().Step()); twin != nil && !c.Claim().Demand().Negative() {
		c.Twin(c.Up().Claim().Path().Append(twin...))
	}
	twins := p.twinsOf(c.Schema())
	if len(twins) == 0 {
		return
	}
	claim := c.Claim()
	for _, t := range twins {
		path := claim.Path()
		keys := path.Last().Keys()
		if claim.Demand() == model.Valued {
			keys = []string{claim.Value()}
		}
		path = slices.Clip(path[:len(path)-t.up])
		for _, s := range t.down {
			path = append(path, s.Step())
		}
		last := path.Last().Schema
		c.Echo(path)
		switch {
		case !t.standsIn || claim.Demand().Negative() || claim.Twin() != nil:
		case !isList(last):
			c.Twin(path)
		case len(keys) == max(len(last.Keys), 1):
			c.Twin(path.Parent().Append(last.Step(keys...)))
		}
	}
}
