package daemon

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	"github.com/netdrift/netdrift/alerts"
	"github.com/netdrift/netdrift/intent"
	"github.com/netdrift/netdrift/internal/assess"
	"github.com/netdrift/netdrift/internal/registry"
	"github.com/netdrift/netdrift/internal/web"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

var _ web.Backend = (*Daemon)(nil)

// requestTime bounds what is asked of one target.
const requestTime = time.Minute

// Ready is true from the start, since a restart would mend no device and no broker.
func (d *Daemon) Ready() bool { return true }

// Token implements web.Backend.
func (d *Daemon) Token() (string, error) {
	if token := d.fleet.config.Load().Web.Token; token.IsSet() {
		return token.Read()
	}
	return d.dir.Token()
}

// Targets implements web.Backend.
func (d *Daemon) Targets() []*pb.Target { return d.book.Targets() }

// Target implements web.Backend.
func (d *Daemon) Target(name string) (*pb.TargetDetail, bool) {
	detail := d.book.Target(name)
	return detail, detail != nil
}

// Findings implements web.Backend.
func (d *Daemon) Findings() []*pb.Finding { return d.book.Findings() }

// Intents implements web.Backend.
func (d *Daemon) Intents() []*pb.Intent {
	statuses := d.library.statuses()
	for _, status := range statuses {
		if more := len(status.Unassigned) - maxListed; more > 0 {
			status.Unassigned = status.Unassigned[:maxListed]
			status.Warnings = append(status.Warnings, fmt.Sprintf("%d more resources belong to no target; netdrift validate lists them", more))
		}
	}
	return statuses
}

// Silences implements web.Backend.
func (d *Daemon) Silences() []*pb.Silence { return d.book.Silences() }

// AddSilence implements web.Backend.
func (d *Daemon) AddSilence(ctx context.Context, silence *pb.Silence) (*pb.Silence, error) {
	return d.book.AddSilence(ctx, silence)
}

// RemoveSilence implements web.Backend.
func (d *Daemon) RemoveSilence(ctx context.Context, id string) error {
	found, err := d.book.RemoveSilence(ctx, id)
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
	if d.book.Target(name) == nil || id == "" {
		return nil, fmt.Errorf("target %q: %w", name, web.ErrNotFound)
	}
	verdict := &pb.Verdict{}
	if err := d.send(ctx, request{Target: name, Verify: id}, verdict); err != nil {
		return nil, err
	}
	drifted := map[string]bool{}
	for _, f := range d.book.Findings() {
		if f.Status == pb.StatusOpen && f.Cause != pb.CauseInitial && time.Since(f.FirstSeen.AsTime()) < d.fleet.config.Load().Settle {
			drifted[f.Target] = true
		}
	}
	verdict.RecentlyDriftedTargets = assess.Count(len(drifted))
	return verdict, nil
}

// Accept implements web.Backend.
func (d *Daemon) Accept(ctx context.Context, asked *pb.AcceptRequest) (*pb.AcceptResponse, error) {
	for _, name := range asked.Targets {
		if d.book.Target(name) == nil {
			return nil, fmt.Errorf("target %q: %w", name, web.ErrNotFound)
		}
	}
	findings := slices.DeleteFunc(d.book.Findings(), func(f *pb.Finding) bool {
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
		if err := d.send(ctx, r, one); err != nil {
			return nil, fmt.Errorf("%d findings were accepted, then %s failed: %w", len(all.Accepted), r.Target, err)
		}
		all.Accepted = append(all.Accepted, one.Accepted...)
	}
	return all, nil
}

func splitByTarget(asked *pb.AcceptRequest, findings []*pb.Finding) (requests []request, err error) {
	for _, id := range asked.Ids {
		if !slices.ContainsFunc(findings, func(f *pb.Finding) bool { return f.Id == id }) {
			return nil, fmt.Errorf("finding %q: %w", id, web.ErrNotFound)
		}
	}
	for _, f := range findings {
		isNew := len(requests) == 0 || requests[len(requests)-1].Target != f.Target
		if isNew && (asked.Baseline || slices.Contains(asked.Ids, f.Id)) {
			requests = append(requests, request{Target: f.Target, IDs: asked.Ids, Baseline: asked.Baseline})
		}
	}
	return requests, nil
}

// splitPlan divides a plan as each intent that has absorbed findings would be. Only redacted shares travel on.
func (d *Daemon) splitPlan(asked *pb.AcceptRequest, findings []*pb.Finding) (requests []request, err error) {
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
		shares, err := d.library.divideAs(name, plan)
		if err != nil {
			return nil, err
		}
		for _, t := range slices.Sorted(maps.Keys(shares)) {
			if concerned[name][t] {
				requests = append(requests, request{Target: t, Plan: shares[t].packed})
			}
		}
	}
	return requests, nil
}

// send takes a request to the target's watcher, wherever that runs.
func (d *Daemon) send(ctx context.Context, r request, answer proto.Message) error {
	ctx, cancel := context.WithTimeout(ctx, requestTime)
	defer cancel()
	key, ask := alerts.TargetKey(r.Target), d.answer
	if member := d.fleet.member; member != nil && d.fleet.job(key) == nil {
		ask = func(ctx context.Context, body []byte) ([]byte, error) { return member.Ask(ctx, string(key), body) }
	}
	body, err := ask(ctx, mustJSON(r))
	if err != nil {
		return err
	}
	return proto.Unmarshal(body, answer)
}

func (d *Daemon) answer(ctx context.Context, body []byte) ([]byte, error) {
	var r request
	if err := json.Unmarshal(body, &r); err != nil {
		return nil, err
	}
	result := d.fleet.serve(ctx, r)
	if result.err != nil {
		return nil, result.err
	}
	return proto.Marshal(result.answer)
}
