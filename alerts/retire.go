package alerts

import (
	"context"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	recordpb "github.com/netdrift/netdrift/alerts/internal/record"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// keepRetired is how long a target that has left the config keeps its findings and its checkpoint.
// An inventory may lose a target by mistake, and nothing could find an absorbed drift or a baseline again.
const keepRetired = 7 * 24 * time.Hour

// Retire resolves the findings of a target or intent that is no longer configured, and returns once that is published.
// If it keeps anything for the target's return, it says when to call again in order to drop that.
// The record is emptied and not deleted, since its fence must still stop an earlier holder.
func (r *Record) Retire(ctx context.Context) (again time.Time, err error) {
	r.mu.Lock()
	stored, now := r.stored, time.Now()
	isRetired := stored.Target == nil && len(stored.Checkpoint) == 0 && len(stored.Outbox) == 0
	again = keptUntil(stored.Retired)
	r.mu.Unlock()
	if isRetired && (again.IsZero() || now.Before(again)) {
		return again, nil
	}
	r.Update(now, func(tx *Tx) {
		if stored.Target != nil {
			tx.retireTarget()
		} else if !now.Before(again) {
			stored.Retired = nil
		}
		again = keptUntil(stored.Retired)
		stored.Target, stored.Checkpoint, stored.History, r.dirty, r.closed = nil, nil, nil, true, true
	})
	return again, r.drain(ctx)
}

func (tx *Tx) retireTarget() {
	stored := tx.record.stored
	retired := &recordpb.Retired{At: timestamppb.New(tx.now), Checkpoint: stored.Checkpoint}
	for id, entry := range tx.record.entries {
		if !entry.Gone || entry.Accepted {
			retired.Entries = append(retired.Entries, entry)
		}
		tx.Resolve(id, pb.ReasonTargetRemoved)
	}
	tx.Emit(&pb.Event{Type: pb.TypeTargetRemoved})
	stored.Retired = retired
}

// Resume gives a target that is back in the config what it had when it left. Call it before SetStatus,
// which then announces the findings again.
func (tx *Tx) Resume() {
	stored := tx.record.stored
	if tx.now.Before(keptUntil(stored.Retired)) && stored.Target == nil {
		stored.Checkpoint = stored.Retired.Checkpoint
		for _, entry := range stored.Retired.Entries {
			tx.record.set(entry.Finding.Id, entry)
		}
	}
	stored.Retired = nil
}

// keptUntil is zero where nothing is kept.
func keptUntil(retired *recordpb.Retired) time.Time {
	if retired == nil {
		return time.Time{}
	}
	return retired.At.AsTime().Add(keepRetired)
}
