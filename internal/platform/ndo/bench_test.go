package ndo_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/netdrift/netdrift/internal/assess"
)

// BenchmarkStaticPorts decodes, compares and describes one EPG's ports, of which a third each have changed, gone and been added.
// Ten times the ports must take about ten times as long.
func BenchmarkStaticPorts(b *testing.B) {
	for _, ports := range []int{1000, 10_000} {
		var declared, saved []string
		for i := range ports {
			if i%3 != 0 {
				declared = append(declared, fmt.Sprintf(`{"pod": "pod-1", "leaf": "101", "path": "eth1/%d", "vlan": 1}`, i))
			}
			if i%3 != 1 {
				saved = append(saved, fmt.Sprintf(`{"path": "topology/pod-1/paths-101/pathep-[eth1/%d]", "portEncapVlan": 2}`, i))
			}
		}
		part := assess.TargetIntent{Resources: resources(
			`schema_site_anp_epg_bulk_staticport {AT, "anp_name": "a", "epg_name": "e", "static_ports": [` + strings.Join(declared, ",") + `]}`)}
		live := []byte(schemaWith("4.4", "", `, "anps": [{"anpRef": "/schemas/s1/templates/T/anps/a",
			"epgs": [{"epgRef": "/schemas/s1/templates/T/anps/a/epgs/e", "staticPorts": [`+strings.Join(saved, ",")+`]}]}]`))
		b.Run(fmt.Sprint(ports), func(b *testing.B) {
			for b.Loop() {
				tree, err := p.Decode(live)
				if findings, _ := judge(part, false, tree); err != nil || len(findings) != ports {
					b.Fatalf("got %d findings, and %v", len(findings), err)
				}
			}
		})
	}
}
