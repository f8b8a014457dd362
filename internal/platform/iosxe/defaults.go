package iosxe

// hiddenDefaults holds the defaults of the IOS CLI that no YANG model states, by the end of the leaf's path.
// A resync drops a leaf that has such a value, as the running configuration does.
//
// The table comes from going through the provider's numeric and enumerated attributes that have no default in the
// models. Its values are those of the IOS commands named beside them. They are model-written, and were not read
// from hardware. A default that differs among platforms or releases is left out.
var hiddenDefaults = []struct{ place, value string }{
	{"native/logging/facility", "local7"},                  // logging facility
	{"logging/buffered/severity-level", "debugging"},       // logging buffered
	{"common-config/buffered/severity-level", "debugging"}, // logging buffered
	{"common-config/console/severity", "debugging"},        // logging console
	{"common-config/monitor/severity", "debugging"},        // logging monitor
	{"logging/history/severity-level", "warnings"},         // logging history
	{"logging/history/size", "1"},                          // logging history size
	{"archive/log/config/logging/size", "100"},             // logging size
	{"native/archive/maximum", "10"},                       // maximum
	{"manager/history/size/events", "10"},                  // event manager history size
	{"manager/history/size/traps", "10"},                   // event manager history size

	{"native/username/privilege", "1"},                    // username privilege
	{"native/enable/secret/level", "15"},                  // enable secret level
	{"native/service/password-recovery", "true"},          // service password-recovery
	{"accounting/system/guarantee-first", "true"},         // aaa accounting system guarantee-first
	{"native/radius-server/deadtime", "0"},                // radius-server deadtime
	{"ip/ssh/authentication-retries", "3"},                // ip ssh authentication-retries
	{"line/*/privilege/level/number", "1"},                // privilege level
	{"line/*/session-timeout/session-timeout-value", "0"}, // session-timeout
	{"line/*/escape-character/char", "DEFAULT"},           // escape-character
	{"native/snmp-server/packetsize", "1500"},             // snmp-server packetsize
	{"native/snmp-server/queue-length", "10"},             // snmp-server queue-length

	{"mac/address-table/aging-time/val", "300"},        // mac address-table aging-time
	{"native/system/mtu/size", "1500"},                 // system mtu
	{"errdisable/recovery/interval", "300"},            // errdisable recovery interval
	{"udld/message/time", "15"},                        // udld message time
	{"arp/inspection/log-buffer/entries", "32"},        // ip arp inspection log-buffer
	{"interface/*/ip/arp/inspection/limit/rate", "15"}, // ip arp inspection limit, of an untrusted port
	{"interface/*/arp/timeout", "14400"},               // arp timeout
	{"interface/*/dot1x/max-req", "2"},                 // dot1x max-req
	{"interface/*/dot1x/max-reauth-req", "2"},          // dot1x max-reauth-req
	{"dot1x/critical/recovery/delay", "1000"},          // dot1x critical recovery delay
	{"template_details/load-interval", "300"},          // load-interval
	{"qos/queue-softmax-multiplier/value", "100"},      // qos queue-softmax-multiplier
	{"evpn/*/duplication/limit", "5"},                  // mac and ip duplication
	{"evpn/*/duplication/time", "180"},                 // mac and ip duplication

	{"distance/bgp/extern-as", "20"},                   // distance bgp
	{"distance/bgp/internal-as", "200"},                // distance bgp
	{"distance/bgp/local", "200"},                      // distance bgp
	{"maximum-paths/ebgp", "1"},                        // maximum-paths
	{"maximum-paths/ibgp-leaf", "1"},                   // maximum-paths ibgp
	{"maximum-paths/ibgp/max", "1"},                    // maximum-paths ibgp
	{"ospf/*/redistribute/*/metric-type", "2"},         // redistribute
	{"ospfv3/auto-cost/reference-bandwidth", "100"},    // auto-cost
	{"vrrp-group-v2/timers/advertise/interval", "1"},   // vrrp timers advertise
	{"vrrp-group-v2/preempt/delay/minimum", "0"},       // vrrp preempt
	{"vrrp-group-v2/track/event/decrement", "10"},      // vrrp track
	{"flow/monitor/cache/timeout/active", "1800"},      // cache timeout
	{"flow/monitor/cache/timeout/inactive", "15"},      // cache timeout
	{"crypto/ikev2/profile/lifetime/seconds", "86400"}, // lifetime
}

// onUnlessShown names the flags that are on by default, so that a device shows them only around a setting.
var onUnlessShown = []string{"native/logging/trap", "native/logging/console", "native/logging/monitor"}

func hiddenDefault(at place) string {
	for _, row := range hiddenDefaults {
		if at.is(row.place) {
			return row.value
		}
	}
	return ""
}
