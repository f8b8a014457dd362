package daemon

import (
	"context"
	"fmt"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/netdrift/netdrift/alerts/silence"
	"github.com/netdrift/netdrift/internal/daemon/history"
	"github.com/netdrift/netdrift/internal/store"
	"github.com/netdrift/netdrift/internal/text/selector"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// openHistory must be called before the workers start, since they add to the history.
func (d *Daemon) openHistory() error {
	d.logs = d.bucket.HistoryLogs(d.first.History)
	d.rows = history.NewRows(d.logs[store.RowsLog])
	d.configs = history.NewConfigs(d.logs[store.ConfigsLog], d.log)
	d.background(d.configs.Run)
	return nil
}

func (d *Daemon) startCopying() error {
	d.copier = &history.Copier{
		Rows: d.rows, Events: d.broker, Bucket: d.bucket, Earlier: d.alerts.PublishedEvents, Log: d.log,
		IsOurTurn: func() bool { return d.member == nil || d.member.HasLease() && d.member.View().Owns("history") },
	}
	d.background(d.copier.Run)
	return nil
}

// recordSilence adds a row for a silence that has been added or removed, since no record's outbox carries such events.
func (d *Daemon) recordSilence(ctx context.Context, eventType string, s *pb.Silence, author string) {
	chosen := selector.FromProto(s.GetSelector())
	event := &pb.Event{
		Id: s.GetId() + "-" + eventType, Type: eventType, Time: timestamppb.Now(), Target: silence.OnlyTarget(chosen), Author: author,
		Message: fmt.Sprintf("the silence %s of %s was ended early", s.GetId(), chosen),
	}
	if eventType == pb.TypeSilenceAdded {
		event.Message = fmt.Sprintf("the silence %s of %s, from %s until %s: %s", s.GetId(), chosen,
			s.GetStartsAt().AsTime().Format(time.RFC3339), s.GetEndsAt().AsTime().Format(time.RFC3339), s.GetReason())
	}
	if target := d.alerts.Target(event.Target).GetTarget(); target != nil {
		event.Platform, event.Labels = target.Platform, target.Labels
	}
	// The silence is in force, so its row is wanted even if the client has gone.
	if err := d.rows.Add(context.WithoutCancel(ctx), event); err != nil {
		d.log.Error("a silence could not be added to the history", "silence", s.GetId(), "err", err)
	}
}
