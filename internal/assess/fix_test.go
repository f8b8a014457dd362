package assess_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/netdrift/netdrift/internal/assess"
	"github.com/netdrift/netdrift/internal/platform/iosxe"
	"github.com/netdrift/netdrift/model"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// findingsInLeafList compares a route map that should match only AS 65002 with one that matches these.
func findingsInLeafList(t *testing.T, systems ...string) []*pb.Finding {
	t.Helper()
	p := iosxe.New(model.NewMaskKey())
	tree, err := p.Decode([]byte(`{"Cisco-IOS-XE-native:native": {"version": "17.15", "route-map": [{"name": "A", "route-map-without-order-seq": [
		{"seq_no": 10, "operation": "permit", "match": {"source-protocol": {"bgp": [` + strings.Join(systems, ",") + `]}}}]}]}}`))
	if err != nil {
		t.Fatal(err)
	}
	resource := model.Resource{
		Address: "iosxe_route_map.a", Type: "iosxe_route_map", Provider: "iosxe",
		Attributes: []byte(`{"name": "A", "entries": [{"seq": 10, "operation": "permit", "match_source_protocol_bgp": ["65002"]}]}`),
	}
	findings, _ := assess.Assess(assess.Target{Name: "r1", Platform: p}, []*assess.TargetIntent{{Intent: "tf", Resources: []model.Resource{resource}}}, tree)
	return findings
}

func TestEveryFixForOneLeafListWritesTheSameList(t *testing.T) {
	many := make([]string, 400)
	for i := range many {
		many[i] = fmt.Sprint(1000 + i)
	}
	for _, systems := range [][]string{{"65003", "65004"}, many} {
		findings, size := findingsInLeafList(t, systems...), 0
		for _, f := range findings {
			edits := f.GetFix().GetEdits()
			if len(edits) != 2 || edits[0].GetOperation() != "replace" || edits[0].GetBody() != "[65002]" ||
				!strings.Contains(edits[0].GetWarning(), "apply it once") || !strings.Contains(edits[0].GetWarning(), "saves") {
				t.Fatalf("among %d findings, one has the edits %.500v", len(findings), fmt.Sprint(edits))
			}
			size += len(edits[1].GetBody())
		}
		if len(findings) != len(systems)+1 || size > 2<<20 {
			t.Errorf("%d findings have %d bytes of NETCONF edits", len(findings), size)
		}
	}
}
