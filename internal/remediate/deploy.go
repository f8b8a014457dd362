package remediate

import (
	"context"
	"slices"

	"github.com/netdrift/netdrift/internal/platform/ndo"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// checkDeployment returns the outcome of a write that took: fixed, or saved while NDO has yet to deploy it.
func (s *session) checkDeployment(ctx context.Context, repair *pb.Repair) outcome {
	fixed := newOutcome(Fixed, "", "the fix was written, and the finding is gone")
	writer := s.config.writers[repair.GetTarget()]
	if repair.GetPlatform() != "ndo" || len(repair.GetEdits()) == 0 {
		return fixed
	}
	unknown := newOutcome(Saved, "deploy_unknown", "the fix is saved on NDO, which does not tell whether it is deployed; deploy the template")
	if !writer.deploys {
		return unknown // the config has lost the target since the write
	}
	client, err := writer.ndoClient()
	if err != nil {
		return unknown
	}
	defer client.Close()
	ctx, cancel := context.WithTimeout(ctx, verifyTimeout)
	defer cancel()

	var templates []string
	for _, f := range repair.GetFindings() {
		templates = append(templates, f.GetContext()["template"])
	}
	slices.Sort(templates)
	for _, template := range slices.Compact(templates) {
		switch state, err := ndo.DeployState(ctx, client.Get, repair.GetEdits()[0].GetPath(), template); {
		case err != nil:
			return newOutcome(Saved, unknown.Reason, "the fix is saved on NDO, and its deploy state cannot be read: %v", err)
		case state == ndo.DeployUnknown:
			return unknown
		case state == ndo.Undeployed:
			return newOutcome(Saved, "not_deployed", "the fix is saved on NDO, and reaches the fabric when somebody deploys the template")
		}
	}
	return fixed
}
