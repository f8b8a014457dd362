package daemon

import (
	"context"
	"fmt"
	"slices"

	"google.golang.org/protobuf/encoding/protojson"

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
	added, err := d.alerts.Silences().Add(ctx, silence)
	if err == nil {
		d.recordSilence(ctx, pb.TypeSilenceAdded, added, added.GetAuthor())
	}
	return added, err
}

// RemoveSilence implements web.Backend.
func (d *Daemon) RemoveSilence(ctx context.Context, id, author string) error {
	silences := d.Silences()
	found, err := d.alerts.Silences().Remove(ctx, id)
	if at := slices.IndexFunc(silences, func(s *pb.Silence) bool { return s.Id == id }); found && at >= 0 {
		d.recordSilence(ctx, pb.TypeSilenceRemoved, silences[at], author)
	}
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
