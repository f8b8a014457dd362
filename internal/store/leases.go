package store

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/netdrift/netdrift/internal/config"
)

// Leases is a cluster's bucket of keys that lapse unless they are written again.
type Leases struct{ bucket *Bucket }

const (
	leaseKind = "member"
	// maxLeaseBytes has room for 64 instances whose leases each fill a message.
	maxLeaseBytes = 64 << 20
)

// OpenLeases does not wait for the servers. The connection is its own, so that no flood of writes delays a renewal.
func OpenLeases(settings config.NATS, cluster string, life time.Duration, log *slog.Logger) (*Leases, error) {
	c, err := connectExternal(settings, log.With("nats", "leases"), nats.PingInterval(life/10)) // to leave a silent server in time
	if err != nil {
		return nil, err
	}
	b := &Bucket{conn: c, name: "NETDRIFT_LEASES_" + cluster}
	c.supervise(func(ctx context.Context) error {
		// The bucket's TTL, since a key's own is lost on renewal.
		return b.open(ctx,
			jetstream.KeyValueConfig{Bucket: b.name, Description: "netdrift's instances", TTL: life, MaxBytes: maxLeaseBytes, Replicas: settings.Replicas},
			limits{maxAge: &life, replicas: unlessDefaulted(settings.Defaulted.Replicas, settings.Replicas)})
	})
	return &Leases{b}, nil
}

// Renew takes or renews a lease, with a value of less than a broker's message.
func (l *Leases) Renew(ctx context.Context, name string, value []byte) error {
	return l.bucket.write(ctx, func(ctx context.Context, kv *bucketHandles) error {
		_, err := kv.Put(ctx, leaseKind+"."+name, value)
		return err
	})
}

// Release ends a lease at once.
func (l *Leases) Release(ctx context.Context, name string) error {
	return l.bucket.with(ctx, func(ctx context.Context, kv *bucketHandles) error {
		return kv.stream.Purge(ctx, jetstream.WithPurgeSubject(l.bucket.subject(leaseKind+"."+name)))
	})
}

// Held returns the value of each lease, by name.
func (l *Leases) Held(ctx context.Context) (map[string][]byte, error) {
	keys, err := l.bucket.Keys(ctx, leaseKind)
	if err != nil {
		return nil, err
	}
	held := map[string][]byte{}
	for _, key := range keys {
		err := l.bucket.with(ctx, func(ctx context.Context, kv *bucketHandles) error {
			entry, err := kv.Get(ctx, key)
			if err == nil {
				held[key[len(leaseKind)+1:]] = entry.Value()
			}
			return err
		})
		if err != nil && !errors.Is(err, jetstream.ErrKeyNotFound) { // which has just lapsed
			return nil, err
		}
	}
	return held, nil
}

// Conn returns the connection, on which instances may ask each other things.
func (l *Leases) Conn() *nats.Conn { return l.bucket.nats }

// Close ends the connection.
func (l *Leases) Close() { l.bucket.Close() }
