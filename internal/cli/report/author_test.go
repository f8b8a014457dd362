package report

import (
	"strings"
	"testing"

	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

func TestAFindingOfCheckNamesItsAuthor(t *testing.T) {
	r := &pb.Report{
		Findings: []*pb.Finding{{Id: "1", Target: "dc", Kind: "missing", Path: "/fvBD[dn=uni/tn-a/BD-b]", ChangedBy: "alice"}},
		Targets:  []*pb.Target{{Name: "dc", Platform: "aci", State: pb.StateDrifted, Findings: 1}},
	}
	if text := printed(t, func(p *Printer) error { return p.Drift(r) }); !strings.Contains(text, "changed by alice") {
		t.Errorf("got %s", text)
	}
}
