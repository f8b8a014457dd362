package daemon

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/netdrift/netdrift/intent"
	"github.com/netdrift/netdrift/internal/daemon/scrape"
	"github.com/netdrift/netdrift/internal/registry"
	"github.com/netdrift/netdrift/internal/web"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// Accept implements web.Backend.
func (d *Daemon) Accept(ctx context.Context, asked *pb.AcceptRequest) (*pb.AcceptResponse, error) {
	if asked.Undo && len(asked.Ids) == 0 {
		return nil, fmt.Errorf("%w: undo needs the ids of accepted findings", web.ErrBadRequest)
	}
	for _, name := range asked.Targets {
		if d.alerts.Target(name) == nil {
			return nil, fmt.Errorf("target %q: %w", name, web.ErrNotFound)
		}
	}
	var findings []*pb.Finding
	for _, target := range d.alerts.Targets() {
		if len(asked.Targets) > 0 && !slices.Contains(asked.Targets, target.Name) {
			continue
		}
		detail := d.alerts.Target(target.Name)
		if !asked.Undo {
			findings = append(findings, detail.GetFindings()...)
			continue
		}
		for _, acceptance := range detail.GetAcceptances() {
			findings = append(findings, acceptance.Finding)
		}
	}
	split := splitByTarget
	if len(asked.Plan) > 0 {
		split = d.splitPlan
	}
	requests, err := split(asked, findings)
	if err != nil {
		return nil, err
	}
	all := &pb.AcceptResponse{}
	for _, r := range requests {
		r.Author, r.Reason = asked.Author, asked.Reason
		if asked.Undo {
			r.IDs, r.Undo = nil, r.IDs
		}
		one := &pb.AcceptResponse{}
		if err := d.scrape.Send(ctx, r, one); err != nil {
			return nil, fmt.Errorf("%d findings were accepted, then %s failed: %w", len(all.Accepted), r.Target, err)
		}
		all.Accepted = append(all.Accepted, one.Accepted...)
	}
	return all, nil
}

func splitByTarget(asked *pb.AcceptRequest, findings []*pb.Finding) (requests []scrape.Request, err error) {
	sought := "open finding"
	if asked.Undo {
		sought = "accepted finding"
	}
	for _, id := range asked.Ids {
		if !slices.ContainsFunc(findings, func(f *pb.Finding) bool { return f.Id == id }) {
			return nil, fmt.Errorf("%s %q: %w", sought, id, web.ErrNotFound)
		}
	}
	for _, f := range findings {
		isNew := len(requests) == 0 || requests[len(requests)-1].Target != f.Target
		if isNew && (asked.Baseline || slices.Contains(asked.Ids, f.Id)) {
			requests = append(requests, scrape.Request{Target: f.Target, IDs: asked.Ids, All: asked.Baseline})
		}
	}
	return requests, nil
}

// splitPlan splits a plan as each intent that has absorbed findings would be. Only redacted parts travel on.
func (d *Daemon) splitPlan(asked *pb.AcceptRequest, findings []*pb.Finding) (requests []scrape.Request, err error) {
	plan, err := intent.Parse(bytes.NewReader(asked.Plan), intent.Options{Name: "the plan", Providers: registry.Providers()})
	if err == nil && plan.Kind != intent.KindPlan {
		err = errors.New("this is not a plan; pass the output of terraform show -json PLANFILE")
	}
	if err != nil {
		return nil, fmt.Errorf("%w: %w", web.ErrBadRequest, err)
	}
	concerned := map[string]map[string]bool{}
	for _, f := range findings {
		if f.Status == pb.StatusAbsorbed && concerned[f.Intent] == nil {
			concerned[f.Intent] = map[string]bool{}
		}
		if f.Status == pb.StatusAbsorbed {
			concerned[f.Intent][f.Target] = true
		}
	}
	for _, name := range slices.Sorted(maps.Keys(concerned)) {
		parts, err := d.scrape.Intents().Split(name, plan)
		if err != nil {
			return nil, err
		}
		for _, t := range slices.Sorted(maps.Keys(parts)) {
			if concerned[name][t] {
				requests = append(requests, scrape.Request{Target: t, Plan: parts[t].Data})
			}
		}
	}
	return requests, nil
}
