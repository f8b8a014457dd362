package daemon

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"google.golang.org/protobuf/encoding/protojson"

	"github.com/netdrift/netdrift/intent"
	"github.com/netdrift/netdrift/internal/assess"
	"github.com/netdrift/netdrift/internal/daemon/scrape"
	"github.com/netdrift/netdrift/internal/registry"
	"github.com/netdrift/netdrift/internal/web"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

var _ web.Backend = (*Daemon)(nil)

// maxUnassigned bounds the resources that an intent's status lists.
const maxUnassigned = 200

// Token implements web.Backend.
func (d *Daemon) Token() (string, error) {
	if token := d.config.Load().Web.Token; token.IsSet() {
		return token.Read()
	}
	return d.dir.Token()
}

// Targets implements web.Backend.
func (d *Daemon) Targets() []*pb.Target { return d.alerts.Targets() }

// Target implements web.Backend.
func (d *Daemon) Target(name string) (*pb.TargetDetail, bool) {
	detail := d.alerts.Target(name) // The message itself is new at each call.
	if detail == nil {
		return nil, false
	}
	for _, rule := range d.config.Load().Ignore {
		if rule.MatchesTarget(name, detail.Target.GetLabels()) {
			detail.IgnoreRules = append(detail.IgnoreRules, &pb.IgnoreRule{Selector: rule.Proto(), Reason: rule.Reason})
		}
	}
	return detail, true
}

// Findings implements web.Backend.
func (d *Daemon) Findings() []*pb.Finding { return d.alerts.Findings() }

// Intents implements web.Backend.
func (d *Daemon) Intents() []*pb.Intent {
	statuses := d.scrape.Intents().Statuses()
	for _, status := range statuses {
		if more := len(status.Unassigned) - maxUnassigned; more > 0 {
			status.Unassigned = status.Unassigned[:maxUnassigned]
			status.Warnings = append(status.Warnings, fmt.Sprintf("%d more resources belong to no target; netdrift validate lists them", more))
		}
	}
	return statuses
}

// Silences implements web.Backend.
func (d *Daemon) Silences() []*pb.Silence { return d.alerts.Silences().List() }

// AddSilence implements web.Backend.
func (d *Daemon) AddSilence(ctx context.Context, silence *pb.Silence) (*pb.Silence, error) {
	return d.alerts.Silences().Add(ctx, silence)
}

// RemoveSilence implements web.Backend.
func (d *Daemon) RemoveSilence(ctx context.Context, id string) error {
	found, err := d.alerts.Silences().Remove(ctx, id)
	if err == nil && !found {
		return fmt.Errorf("silence %q: %w", id, web.ErrNotFound)
	}
	return err
}

// Events implements web.Backend.
func (d *Daemon) Events(ctx context.Context) (<-chan *pb.Event, error) {
	ctx, stop := context.WithCancel(ctx)
	heard := make(chan *pb.Event, 4096)
	following, err := d.broker.Follow(ctx, func(body []byte) {
		event := &pb.Event{}
		if (protojson.UnmarshalOptions{DiscardUnknown: true}).Unmarshal(body, event) != nil {
			return
		}
		select {
		case heard <- event:
		default:
			stop()
		}
	})
	if err != nil {
		stop()
		return nil, err
	}
	events := make(chan *pb.Event)
	go func() {
		defer close(events)
		defer following.Stop()
		defer stop()
		for ctx.Err() == nil {
			select {
			case event := <-heard:
				select {
				case events <- event:
				case <-ctx.Done():
				}
			case <-ctx.Done():
			}
		}
	}()
	return events, nil
}

// Verify implements web.Backend.
func (d *Daemon) Verify(ctx context.Context, name, id string) (*pb.Verdict, error) {
	if d.alerts.Target(name) == nil || id == "" {
		return nil, fmt.Errorf("target %q: %w", name, web.ErrNotFound)
	}
	verdict := &pb.Verdict{}
	if err := d.scrape.Send(ctx, scrape.Request{Target: name, Verify: id}, verdict); err != nil {
		return nil, err
	}
	drifted := map[string]bool{}
	for _, f := range d.alerts.Findings() {
		if f.Status == pb.StatusOpen && f.Cause != pb.CauseInitial && time.Since(f.FirstSeen.AsTime()) < d.config.Load().Settle {
			drifted[f.Target] = true
		}
	}
	verdict.RecentlyDriftedTargets = assess.Count(len(drifted))
	return verdict, nil
}

// Accept implements web.Backend.
func (d *Daemon) Accept(ctx context.Context, asked *pb.AcceptRequest) (*pb.AcceptResponse, error) {
	for _, name := range asked.Targets {
		if d.alerts.Target(name) == nil {
			return nil, fmt.Errorf("target %q: %w", name, web.ErrNotFound)
		}
	}
	findings := slices.DeleteFunc(d.alerts.Findings(), func(f *pb.Finding) bool {
		return len(asked.Targets) > 0 && !slices.Contains(asked.Targets, f.Target)
	})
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
		r.Author = asked.Author
		one := &pb.AcceptResponse{}
		if err := d.scrape.Send(ctx, r, one); err != nil {
			return nil, fmt.Errorf("%d findings were accepted, then %s failed: %w", len(all.Accepted), r.Target, err)
		}
		all.Accepted = append(all.Accepted, one.Accepted...)
	}
	return all, nil
}

func splitByTarget(asked *pb.AcceptRequest, findings []*pb.Finding) (requests []scrape.Request, err error) {
	for _, id := range asked.Ids {
		if !slices.ContainsFunc(findings, func(f *pb.Finding) bool { return f.Id == id }) {
			return nil, fmt.Errorf("finding %q: %w", id, web.ErrNotFound)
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
