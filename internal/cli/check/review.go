package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/netdrift/netdrift/intent"
	"github.com/netdrift/netdrift/intent/code"
	"github.com/netdrift/netdrift/internal/assess"
	"github.com/netdrift/netdrift/internal/config"
	"github.com/netdrift/netdrift/internal/platform"
	"github.com/netdrift/netdrift/internal/registry"
	"github.com/netdrift/netdrift/model"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// A review compares each target twice: with its intents as they are, which gives the drift, and with a plan in the place
// of the state from which it was made. What only the second comparison finds is the plan's own change.
type review struct {
	plan  *intent.Document
	parts map[string][]*assess.TargetIntent // each target's intents as the plan would leave them; nil if the plan does not count

	mu    sync.Mutex
	match *stateMatch
}

// stateMatch is a state from which the plan may have been made.
type stateMatch struct {
	intent   config.Intent
	name     string
	state    *intent.Document
	outdates string // as code.Outdates gives it
	shared   int
	tied     bool // another state fits as well
}

// LoadForReview is Load for a check of a plan that is not applied yet.
func LoadForReview(ctx context.Context, c *config.Config, plan *intent.Document) (*Fleet, error) {
	if plan.Kind != intent.KindPlan {
		return nil, errors.New("--plan takes a plan, as `terraform show -json FILE` prints it")
	}
	for i := range c.Intents {
		c.Intents[i].UnderReview = true
	}
	f, err := load(ctx, c, &review{plan: plan})
	if err != nil {
		return nil, err
	}
	switch match := f.review.match; {
	case match == nil && f.unreadableIntent() != nil:
		f.warnings = append(f.warnings, "the plan is not reviewed, since its state could not be read")
	case match == nil:
		return nil, errors.New("the plan was made from none of the states that the config names")
	case match.tied:
		return nil, fmt.Errorf("the plan fits %s and another state equally; use a config that names only its own", match.name)
	case match.outdates != "":
		f.warnings = append(f.warnings, fmt.Sprintf("the plan is not reviewed: %s has another %s than the plan started from; plan again", match.name, match.outdates))
	default:
		return f, f.splitPlan(match)
	}
	return f, nil
}

// consider keeps the state that fits the plan best. A nil review considers nothing.
func (r *review) consider(in config.Intent, name string, document *intent.Document) {
	if r == nil || document.Kind != intent.KindState {
		return
	}
	state := cmp.Or(document.Base, document)
	next := &stateMatch{intent: in, name: name, state: state, outdates: code.Outdates(state, r.plan), shared: sharedResources(r.plan, state)}
	r.mu.Lock()
	defer r.mu.Unlock()
	switch best := r.match; {
	case next.outdates != "" && next.shared == 0:
	case best == nil, best.outdates != "" && (next.outdates == "" || next.shared > best.shared):
		r.match = next
	case next.outdates == "":
		best.tied = true
	}
}

func (f *Fleet) splitPlan(match *stateMatch) error {
	with := code.Additions{Plan: f.review.plan, CompareIgnored: match.intent.CompareIgnored, SkipValues: true}
	if directory := DirectoryOf(match.intent); directory != "" {
		var err error
		with.Directory, err = code.Load(directory)
		if err != nil {
			return fmt.Errorf("directory %s: %w", match.intent.Directory, err)
		}
	}
	route := registry.Route(match.intent)
	route.Document = match.name
	planned, status, err := f.index.Split(code.Join(match.state, with), route)
	if err != nil {
		return err
	}
	for _, gap := range status.GetUnassigned() {
		if p := f.review.plan.Planned[gap.GetResource()]; p != nil && p.Writes {
			f.warnings = append(f.warnings, fmt.Sprintf("the plan's change of %s is not reviewed: %s", gap.GetResource(), gap.GetDetail()))
		}
	}
	f.warnings = append(f.warnings, f.review.plan.Warnings...)

	f.review.parts = map[string][]*assess.TargetIntent{}
	for _, t := range f.targets {
		parts := slices.DeleteFunc(slices.Clone(f.parts[t.Name]), func(part *assess.TargetIntent) bool {
			return part.Intent == route.Intent && part.Document == route.Document
		})
		if planned[t.Name] != nil {
			parts = append(parts, planned[t.Name])
		}
		f.review.parts[t.Name] = parts
	}
	return nil
}

// DirectoryOf returns the path of an intent's code, or "".
func DirectoryOf(in config.Intent) string {
	if in.Directory == "" || filepath.IsAbs(in.Directory) {
		return in.Directory
	}
	return filepath.Join(string(in.Dir), in.Directory)
}

// plannedParts returns a target's intents as a plan under review would leave them, or nil.
func (f *Fleet) plannedParts(target string) []*assess.TargetIntent {
	if f.review == nil {
		return nil
	}
	return f.review.parts[target]
}

// reviewPlan says of each finding what the apply will do about it, and returns the differences that are no drift.
// Those that the plan adopts move from the findings to them.
func (f *Fleet) reviewPlan(t assess.Target, now *assess.Assessment, baseline, tree model.Node, evidence assess.Evidence) (planned []*pb.Finding) {
	if f.plannedParts(t.Name) == nil {
		return nil
	}
	after := assess.AssessSince(t, f.plannedParts(t.Name), baseline, tree)
	applyRules(f.config, &after, evidence)
	own := map[string]*pb.Finding{}
	for _, finding := range after.Findings {
		own[finding.GetId()] = finding
	}

	var drift []*pb.Finding
	for _, finding := range now.Findings {
		path := now.Paths[finding.GetId()]
		overlaps := func(other *pb.Finding) bool {
			otherPath := after.Paths[other.GetId()]
			return other.GetOrigin() == string(model.FromCode) && (otherPath.HasPrefix(path) || path.HasPrefix(otherPath))
		}
		isUnknownAfter := func(gap *pb.Gap) bool {
			isAbout := gap.GetAttribute() == "" || model.Attributes{gap.GetAttribute()}.Contains(finding.GetAttribute())
			return gap.GetReason() == string(platform.NotKnown) && gap.GetResource() == finding.GetResource() && isAbout
		}
		switch later := own[finding.GetId()]; {
		case later != nil:
			finding.OnApply, finding.Fix.TerraformCaveat = f.review.effect(finding, later), later.GetFix().GetTerraformCaveat()
			delete(own, finding.GetId())
		case slices.ContainsFunc(after.Findings, overlaps), slices.ContainsFunc(after.Status.GetCoverage().GetGaps(), isUnknownAfter):
			finding.OnApply = pb.OnApplyOverwrite
		default: // Its fix would undo what the plan keeps.
			finding.OnApply, finding.Fix = pb.OnApplyAdopt, nil
			planned = append(planned, finding)
			continue
		}
		drift = append(drift, finding)
	}
	for _, finding := range after.Findings {
		if own[finding.GetId()] != nil && finding.GetKind() != string(model.Unmanaged) {
			finding.OnApply, finding.Hint = pb.OnApplyChange, ""
			if finding.GetFix().GetTerraformCaveat() != "" {
				finding.OnApply = pb.OnApplyLeave
			}
			planned = append(planned, finding)
		}
	}

	now.Findings, evidence.Findings = drift, len(drift)
	if len(f.parts[t.Name]) == 0 { // Only the plan declares anything here.
		now.Status.Coverage = after.Status.GetCoverage()
	}
	assess.Conclude(now.Status, evidence)
	return planned
}

// effect says what the apply will do about a finding that holds both now and against the plan.
func (r *review) effect(now, later *pb.Finding) string {
	attribute, _, _ := strings.Cut(later.GetAttribute(), ".")
	planned := r.plan.Planned[later.GetResource()]
	// A provider sends all that a resource declares, but removes only what it has seen leave an attribute.
	isSent := later.GetKind() == string(model.Changed) || later.GetKind() == string(model.Missing)
	switch {
	case planned == nil || !planned.Writes || later.GetFix().GetTerraformCaveat() != "" || later.GetKind() == string(model.Unmanaged):
		return pb.OnApplyLeave
	case !isSent && later.GetOrigin() != string(model.FromCode) && !code.Changes(r.plan, later.GetResource(), attribute):
		return pb.OnApplyLeave
	case now.GetKind() != later.GetKind() || now.GetExpected() != later.GetExpected():
		return pb.OnApplyOverwrite
	}
	return pb.OnApplyRepair
}

// leftoverWarnings tells of what a plan asks for and its apply will not do.
func leftoverWarnings(planned []*pb.Finding) (warnings []string) {
	for _, f := range planned {
		if f.GetOnApply() != pb.OnApplyLeave {
			continue
		}
		what := strings.TrimSuffix(f.GetResource()+"."+f.GetAttribute(), ".")
		outcome := fmt.Sprintf("%s will not be applied on %s", what, f.GetTarget())
		if f.GetKind() == string(model.Stale) {
			outcome = fmt.Sprintf("%s will stay on %s, although the plan takes it out of %s", cmp.Or(f.GetActual(), f.GetPath()), f.GetTarget(), what)
		}
		warnings = append(warnings, outcome+": "+f.GetFix().GetTerraformCaveat())
	}
	return warnings
}
