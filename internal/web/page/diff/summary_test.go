package diff

import (
	"slices"
	"strings"
	"testing"

	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

func TestASummaryIsTheFirstLineThatDiffers(t *testing.T) {
	for cli, want := range map[string][]string{
		"  vlan 10\n-  name A\n+  name B": {":vlan 10", "found: name B"},
		"  vlan 10\n-  name A":            {":vlan 10", "wanted: name A"},
		"+ vlan 10\n+  name B":            {"found:vlan 10"},
	} {
		var got []string
		for _, line := range OfFinding(&pb.Finding{Cli: strings.Split(cli, "\n")}).Summary() {
			got = append(got, line.Class+":"+line.Text)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", cli, got, want)
		}
	}
}
