package main

import (
	"testing"

	"github.com/netdrift/netdrift/internal/web/webtest"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

func TestApproveShowsTheWriteAndRecordsWhoAllowedIt(t *testing.T) {
	backend, _ := standIn(t)
	backend.Change(func(s *webtest.State) {
		s.Repairs = []*pb.Repair{{
			Id: "4be1c07a92d3", Target: "r1", State: pb.RepairProposed, Action: "fix",
			Findings: []*pb.Finding{{Kind: "stale", Path: "/native/a/bgp", Actual: "65001", Resource: "iosxe_route_map.a"}},
			Edits:    []*pb.Edit{{Protocol: "gnmi", Operation: "replace", Path: "/native/a/bgp", Body: "[65002]"}},
		}}
	})
	invoke(t, "approve").wants(0, "4be1c07a92d3", `"65001"`, "[65002]")
	invoke(t, "approve", "--reject").wants(1, "name the repair")
	invoke(t, "approve", "0000").wants(1, "not found")
	invoke(t, "approve", "4be1c07a92d3", "--author", "ana", "--reason", "CHG0042").wants(0, "approved", "ana: CHG0042")
	invoke(t, "approve").wants(0, "No repair waits")
	invoke(t, "repairs", "--target", "r*").wants(0, "4be1c07a92d3  approved")
	invoke(t, "repairs", "--state", "fixed").wants(0, "There are no repairs")
}
