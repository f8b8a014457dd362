package report

import (
	"fmt"
	"strings"
	"testing"

	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

func TestAFindingInTextIsPrintedAsItsLines(t *testing.T) {
	var out strings.Builder
	p := New(&out)
	p.Fixes = true
	err := p.Findings([]*pb.Finding{{
		Target: "sw1", Platform: "iosxe", Resource: "golden", Kind: "changed", Path: "/cli/line[command=hostname]/text",
		Expected: "hostname a", Actual: "hostname b\x1b", Cli: []string{"- hostname a", "+ hostname b\x1b"},
		Fix: &pb.Fix{Cli: []string{"hostname a"}, Refusal: "it never sends CLI"},
	}})
	const want = `  ~ changed
      - hostname a
      + hostname b\x1b
      path      /cli/line[command=hostname]/text
      fix       cli in configuration mode
                  hostname a
`
	if err != nil || !strings.HasSuffix(out.String(), want) {
		t.Errorf("got %v and\n%s", err, out.String())
	}
}

func TestTheCoverageOfAFleetIsASummary(t *testing.T) {
	r := &pb.Report{}
	for i := range 300 {
		coverage := &pb.Coverage{Checked: uint32(min(i, 2)), Gaps: []*pb.Gap{{Resource: fmt.Sprint("r", i), Attribute: "key", Reason: "write_only"}}}
		r.Targets = append(r.Targets, &pb.Target{Name: fmt.Sprint("sw", i), Platform: "iosxe", Coverage: coverage})
	}
	var out strings.Builder
	err := New(&out).Coverage(r)
	for _, want := range []string{"300 targets (iosxe): 597 resources checked", "no intent is compared on 1 target: sw0", "r0.key and 299 others"} {
		if err != nil || !strings.Contains(out.String(), want) || strings.Count(out.String(), "\n") > 6 {
			t.Errorf("got %v, and no %q in\n%s", err, want, out.String())
		}
	}
}
