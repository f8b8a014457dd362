package alerts

import (
	"context"
	"strings"
	"time"

	"github.com/netdrift/netdrift/alerts/silence"
)

// watchFor is how long one watch is trusted. The next lists every key again, so nothing stays missed.
const watchFor = 30 * time.Second

// Follow keeps up with what other instances store, until ctx ends.
func (m *Manager) Follow(ctx context.Context) {
	for seen := map[string]uint64{}; ctx.Err() == nil; pause(ctx, retryEvery) {
		watching, stop := context.WithTimeout(ctx, watchFor)
		err := m.store.Watch(watching, []string{kindTarget, silence.Kind}, func(key string, revision uint64) {
			if seen[key] == revision {
				return
			}
			if err := m.refresh(watching, key, revision); err != nil {
				m.log.Debug("a changed record could not be read", "key", key, "err", err)
				time.AfterFunc(time.Second, stop)
				return
			}
			seen[key] = revision
		})
		stop()
		m.log.Debug("watching the store again", "err", err)
	}
}

func (m *Manager) refresh(ctx context.Context, stored string, revision uint64) error {
	if strings.HasPrefix(stored, silence.Kind+".") {
		return m.silences.Reload(ctx, stored)
	}
	key := Key(stored)
	own := m.ownRecord(key)
	if own != nil && revision <= own.revision.Load() {
		return nil
	}
	record, err := m.load(ctx, key)
	if err != nil {
		return err
	}
	if target := record.stored.Target; target != nil {
		target.LastRead = nil // It is not stored at every read, so it would be out of date.
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	own = m.own[key]
	if own != nil {
		if !own.outrankedBy(record.stored) {
			return nil
		}
		own.cancel(errLost)
	}
	m.keepReplica(record)
	return nil
}

// keepReplica shows a record that is not held here, so that a target stays listed while it moves. The caller holds m.mu.
func (m *Manager) keepReplica(r *Record) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.stored.Checkpoint, r.stored.Outbox, r.stored.Retired = nil, nil, nil
	m.replicas[r.key] = r
}
