package daemon

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/netdrift/netdrift/internal/assess"
	"github.com/netdrift/netdrift/internal/daemon/scrape"
	"github.com/netdrift/netdrift/internal/remediate/repairs"
	"github.com/netdrift/netdrift/internal/web"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// repairsTimeout bounds a request about repairs, which the broker answers.
const repairsTimeout = 20 * time.Second

// VerifyTarget implements web.Backend.
func (d *Daemon) VerifyTarget(ctx context.Context, name string, request *pb.VerifyRequest) (*pb.Verdict, error) {
	if d.alerts.Target(name) == nil {
		return nil, fmt.Errorf("target %q: %w", name, web.ErrNotFound)
	}
	verdict := &pb.Verdict{}
	if err := d.scrape.Send(ctx, scrape.Request{Target: name, VerifyRequest: request}, verdict); err != nil {
		return nil, err
	}
	if request.GetDeviceOnly() {
		return verdict, nil
	}
	drifted := map[string]bool{}
	for _, f := range d.alerts.Findings() {
		isRecent := f.Status == pb.StatusOpen && f.Cause != pb.CauseInitial && time.Since(f.FirstSeen.AsTime()) < d.config.Load().Settle
		if isRecent && f.Origin == verdict.GetFinding().GetOrigin() {
			drifted[f.Target] = true
		}
	}
	verdict.RecentlyDriftedTargets = assess.Count(len(drifted))
	return verdict, nil
}

// Repairs implements web.Backend.
func (d *Daemon) Repairs(ctx context.Context) (all []*pb.Repair, err error) {
	err = d.withRepairs(ctx, func(ctx context.Context, store repairs.Store) error {
		all, err = store.List(ctx)
		return err
	})
	if errors.Is(err, web.ErrNotFound) {
		return nil, nil
	}
	return all, err
}

// Repair implements web.Backend.
func (d *Daemon) Repair(ctx context.Context, id string) (repair *pb.Repair, err error) {
	err = d.withRepairs(ctx, func(ctx context.Context, store repairs.Store) error {
		record, err := store.Get(ctx, id)
		if err == nil {
			repair = record.Repair
		}
		return err
	})
	return repair, err
}

// Decide implements web.Backend.
func (d *Daemon) Decide(ctx context.Context, id, state string, decision *pb.Decision) (repair *pb.Repair, err error) {
	err = d.withRepairs(ctx, func(ctx context.Context, store repairs.Store) error {
		repair, err = store.Decide(ctx, id, state, decision, time.Now())
		return err
	})
	return repair, err
}

// withRepairs runs work on the remediators' records, and gives its error the status that the API answers with.
func (d *Daemon) withRepairs(ctx context.Context, work func(context.Context, repairs.Store) error) error {
	ctx, cancel := context.WithTimeout(ctx, repairsTimeout)
	defer cancel()
	bucket, stream, err := d.broker.Remediation(ctx)
	if err == nil {
		err = work(ctx, repairs.Store{Bucket: bucket, Stream: stream})
	}
	switch {
	case errors.Is(err, jetstream.ErrBucketNotFound):
		return fmt.Errorf("%w: no remediator has used this broker", web.ErrNotFound)
	case errors.Is(err, repairs.ErrNotFound):
		return fmt.Errorf("%w: %w", web.ErrNotFound, err)
	case errors.Is(err, repairs.ErrNotWaiting):
		return fmt.Errorf("%w: %w", web.ErrBadRequest, err)
	}
	return err
}
