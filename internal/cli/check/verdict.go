// Package check does the work of the commands that run once and keep nothing: diff, check, validate and snapshot.
package check

import (
	"errors"
	"fmt"
	"slices"

	"github.com/netdrift/netdrift/internal/cli/report"
	"github.com/netdrift/netdrift/internal/config"
	"github.com/netdrift/netdrift/internal/platform"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// maxDoubts keeps a fleet that is all down from burying the cause.
const maxDoubts = 10

// Doubts returns why a report cannot be trusted to be whole, one cause a line, or nil.
func Doubts(r *pb.Report) error {
	var doubts []error
	for _, in := range r.GetIntents() {
		if in.GetError() != "" {
			doubts = append(doubts, fmt.Errorf("intent %s: %s", in.GetName(), in.GetError()))
		}
	}
	for _, t := range r.GetTargets() {
		if t.GetError() != "" {
			doubts = append(doubts, fmt.Errorf("target %s: %s", t.GetName(), t.GetError()))
		}
	}
	if more := len(doubts) - maxDoubts; more > 0 {
		doubts = append(doubts[:maxDoubts], fmt.Errorf("and %d more", more))
	}
	return errors.Join(doubts...)
}

// conclude sets a target's state from the findings that are left. With none, a doubt makes it unknown,
// and so does an intent of which nothing could be compared.
func conclude(status *pb.Target, findings int, doubt string) {
	isAction := func(gap *pb.Gap) bool { return gap.GetReason() == string(platform.Action) }
	switch coverage := status.GetCoverage(); {
	case doubt != "" || coverage.GetChecked() > 0:
	case coverage.GetUnsupported() > 0:
		doubt = "none of its resources is supported"
	case len(slices.DeleteFunc(slices.Clone(coverage.GetGaps()), isAction)) > 0:
		doubt = "none of its resources can be compared yet; --verbose says why"
	}
	status.Findings = uint32(findings)
	switch {
	case findings > 0:
		status.State = pb.StateDrifted
	case doubt != "":
		status.State, status.Error = pb.StateUnknown, doubt
	default:
		status.State = pb.StateInSync
	}
}

// Faults returns what makes a config invalid, given the report on its coverage, or nil.
func Faults(c *config.Config, coverage *pb.Report) error {
	faults := []error{Doubts(coverage)}
	for _, warning := range c.Warnings {
		faults = append(faults, errors.New(warning))
	}
	conflicts := 0
	for _, t := range coverage.GetTargets() {
		conflicts += len(t.GetConflicts())
	}
	if conflicts > 0 {
		faults = append(faults, fmt.Errorf("the intents have %s", report.Count(conflicts, "conflict")))
	}
	return errors.Join(faults...)
}
