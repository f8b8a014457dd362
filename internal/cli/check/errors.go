// Package check does the work of the commands that run once and keep nothing: diff, check, validate and snapshot.
package check

import (
	"errors"
	"fmt"

	"github.com/netdrift/netdrift/internal/cli/report"
	"github.com/netdrift/netdrift/internal/config"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// maxErrors keeps a fleet that is all down from burying the cause.
const maxErrors = 10

// Errors returns why a report cannot be trusted to be whole, one cause a line, or nil.
func Errors(r *pb.Report) error {
	var errs []error
	for _, in := range r.GetIntents() {
		if in.GetError() != "" {
			errs = append(errs, fmt.Errorf("intent %s: %s", in.GetName(), in.GetError()))
		}
	}
	for _, t := range r.GetTargets() {
		if t.GetError() != "" {
			errs = append(errs, fmt.Errorf("target %s: %s", t.GetName(), t.GetError()))
		}
	}
	if more := len(errs) - maxErrors; more > 0 {
		errs = append(errs[:maxErrors], fmt.Errorf("and %d more", more))
	}
	return errors.Join(errs...)
}

// Faults returns what makes a config invalid, given the report on its coverage, or nil.
func Faults(c *config.Config, coverage *pb.Report) error {
	faults := []error{Errors(coverage)}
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
