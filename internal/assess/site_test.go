package assess_test

import (
	"testing"
	"time"

	"github.com/netdrift/netdrift/internal/assess"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

func TestOnlyAnUndeployedTemplateWithoutADeployResourceIsHeld(t *testing.T) {
	const state = "/deployments[schema=s][template=T]/state"
	target := assess.Target{DeployHold: time.Hour}
	for finding, want := range map[*pb.Finding]time.Duration{
		{Origin: "ndo", Path: state}: time.Hour,
		{Path: state}:                0,
		{Origin: "ndo", Path: "/fvBD[dn=uni/tn-a/BD-b]"}: 0,
	} {
		if got := target.Hold(finding); got != want {
			t.Errorf("%v: got %s", finding, got)
		}
	}
}
