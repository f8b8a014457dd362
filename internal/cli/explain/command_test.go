package explain

import (
	"slices"
	"testing"
)

func TestACommandLeadsToItsNodeAndItsAttribute(t *testing.T) {
	for line, want := range map[string][2]string{
		"ip http server":                  {"/native/ip/http/server", "iosxe_system.ip_http_server"},
		"no ip http server":               {"/native/ip/http/server", "iosxe_system.ip_http_server"},
		"shut":                            {"/native/interface/GigabitEthernet[name=…]/shutdown", "iosxe_interface_ethernet.shutdown"},
		"neighbor 192.0.2.1 remote-as 10": {"/native/router/bgp[id=…]/neighbor[id=…]/remote-as", "iosxe_bgp_neighbor.remote_as"},
		"match source-protocol bgp 65001": {
			"/native/route-map[name=…]/route-map-without-order-seq[seq_no=…]/match/source-protocol", "iosxe_route_map.entries.match_source_protocol_bgp",
		},
	} {
		nodes, err := Command(line)
		if err != nil || !IsCommand(line) || nodes[0].Path != want[0] || !slices.Contains(nodes[0].Attributes, want[1]) {
			t.Errorf("%q gave %+v, %v", line, nodes, err)
		}
	}
	if nodes, err := Command("frobnicate now"); err == nil || IsCommand("module.a.iosxe_vlan.b") {
		t.Errorf("got %+v", nodes)
	}
}
