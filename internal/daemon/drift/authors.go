package drift

import (
	"slices"
	"strings"

	"github.com/netdrift/netdrift/internal/text/selector"
	"github.com/netdrift/netdrift/model"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// usualTerraformUsers stand in for Policy.TerraformUsers where that is empty.
var usualTerraformUsers = []string{"*terraform*", "*tofu*", "tf", "tf-*", "tf_*", "*-tf", "*_tf"}

// wasByHand reports whether the author of a drift is known, and is known not to be Terraform's account.
//
// Where the config does not name that account, another name proves nothing by itself. It does if the drift has opened
// and the states show their locks, because it then opened while no apply was running.
func (t *Tracker) wasByHand(f *pb.Finding, hasOpened bool) bool {
	users := t.policy.TerraformUsers
	if f.ChangedBy == "" || len(users) == 0 && (!hasOpened || t.intents.Own.AnyUnknown) {
		return false
	}
	if len(users) == 0 {
		users = usualTerraformUsers
	}
	for author := range strings.SplitSeq(strings.ToLower(f.ChangedBy), ", ") {
		if slices.ContainsFunc(users, func(glob string) bool { return selector.Glob(strings.ToLower(glob), author) }) {
			return false
		}
	}
	return true
}

// movedWithState returns the event for a drift that arose, and that a state took in, while the daemon was down.
func movedWithState(f *pb.Finding) *pb.Event {
	change := &pb.Change{
		Id: f.Id, Target: f.Target, Platform: f.Platform, Path: f.Path, Kind: pb.ChangeChanged, Reason: pb.ChangeWithState,
		Before: f.Expected, After: f.Actual, Context: f.Context, Content: f.Content, Cli: f.Cli, Truncated: f.Truncated,
	}
	switch model.Kind(f.Kind) {
	case model.Missing:
		change.Kind = pb.ChangeRemoved
	case model.Stale:
		change.Kind = pb.ChangeAdded
	default:
	}
	return &pb.Event{
		Type: change.EventType(), Change: change,
		Message: "the device and the state of " + f.Resource + " both changed while netdrift was not watching; " +
			"it cannot tell whether that was an apply, or a change by hand that a refresh has copied",
	}
}
