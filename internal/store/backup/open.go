package backup

import (
	"context"
	"errors"
	"fmt"
	"log/slog"

	"github.com/netdrift/netdrift/internal/config"
	"github.com/netdrift/netdrift/internal/store"
	"github.com/netdrift/netdrift/model"
)

// Stopped is the store of a daemon that is not running.
type Stopped struct {
	Stored
	dir       *store.Dir
	clustered bool
}

// OpenStopped opens what a config stores. It fails with store.ErrInUse while the daemon of that state_dir runs.
func OpenStopped(c *config.Config) (*Stopped, error) {
	dir, err := store.OpenDir(string(c.StateDir))
	if err != nil {
		return nil, err
	}
	bucket, err := store.OpenBucket(c, dir, slog.New(slog.DiscardHandler))
	if err != nil {
		return nil, errors.Join(err, dir.Close())
	}
	return &Stopped{Stored: Stored{Bucket: bucket, Logs: bucket.HistoryLogs(c.History)}, dir: dir, clustered: c.Cluster.Name != ""}, nil
}

// CheckNoInstanceRuns returns an error while an instance of the config's cluster holds a lease.
// The lock of state_dir keeps out only the instance that uses it.
func CheckNoInstanceRuns(ctx context.Context, c *config.Config) error {
	if c.Cluster.Name == "" {
		return nil
	}
	leases, err := store.OpenLeases(c.NATS, c.Cluster.Name, c.Cluster.Lease, slog.New(slog.DiscardHandler))
	if err != nil {
		return err
	}
	defer leases.Close()
	held, err := leases.Held(ctx)
	if err == nil && len(held) > 0 {
		err = fmt.Errorf("the cluster %s is still running: stop every instance, and allow %s for the lease of one that was killed", c.Cluster.Name, c.Cluster.Lease)
	}
	return err
}

// Close lets go of the store and of the directory.
func (s *Stopped) Close() error {
	s.Bucket.Close()
	return s.dir.Close()
}

// MaskKey returns the key under which the stored secrets are masked.
func (s *Stopped) MaskKey(ctx context.Context) (model.MaskKey, error) {
	shared, _, err := s.Bucket.Get(ctx, store.MaskKeyName)
	if err != nil {
		return model.MaskKey{}, err
	}
	if s.clustered && len(shared) == len(model.MaskKey{}) {
		return model.MaskKey(shared), nil
	}
	return s.dir.MaskKey(slog.New(slog.DiscardHandler))
}

// SetMaskKey stores the backup's mask key. Call it after Restore.
func (s *Stopped) SetMaskKey(ctx context.Context, key model.MaskKey) error {
	if s.clustered {
		if _, err := s.Bucket.Put(ctx, store.MaskKeyName, key[:], 0); err != nil {
			return err
		}
	}
	return s.dir.SetMaskKey(key, slog.New(slog.DiscardHandler))
}
