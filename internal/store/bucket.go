package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/netdrift/netdrift/internal/config"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// Bucket holds values of any size, written by compare-and-swap.
type Bucket struct {
	*conn
	name     string
	replicas int
	existed  bool // so its absence is a loss; only open uses it
	handles  atomic.Pointer[bucketHandles]
	chunked  sync.Map // from a key that may have chunks to the chunksOf its latest revision
	damaged  atomic.Uint64
	syncer   *syncer // It is nil where NATS is another's to run.
}

type bucketHandles struct {
	jetstream.KeyValue
	stream jetstream.Stream
}

// MaskKeyName is the key under which a cluster's bucket holds the key for masks.
const MaskKeyName = "key.mask"

// OpenBucket returns the bucket of a daemon with this config.
func OpenBucket(c *config.Config, dir *Dir, log *slog.Logger) (*Bucket, error) {
	if c.Cluster.Name == "" {
		return OpenPrivate(dir, log)
	}
	return OpenShared(c.NATS, c.Cluster.Name, log)
}

// OpenPrivate returns the bucket of a daemon that runs alone. Its server has no port.
func OpenPrivate(dir *Dir, log *slog.Logger) (*Bucket, error) {
	log = log.With("nats", "store")
	const name = "NETDRIFT_STATE"
	path := filepath.Join(dir.path, "store")
	_, unused := os.Stat(streamFolder(path, "KV_"+name))
	embedded, err := startEmbedded(path, &server.Options{DontListen: true}, log)
	if err != nil {
		return nil, fmt.Errorf("state_dir: %w", err)
	}
	c, err := connect("", nil, embedded, log)
	if err != nil {
		embedded.stop()
		return nil, err
	}
	b := openBucket(c, name, config.NATS{}, unused == nil)
	// A record is cleared of the events that the stream has taken, so those must be on the disk first.
	b.syncer = &syncer{folders: []string{streamFolder(filepath.Join(dir.path, "events"), pb.Stream), streamFolder(path, "KV_"+name)}}
	return b, nil
}

// OpenShared returns a cluster's bucket. It does not wait for the servers.
func OpenShared(settings config.NATS, cluster string, log *slog.Logger) (*Bucket, error) {
	c, err := connectExternal(settings, log.With("nats", "store"))
	if err != nil {
		return nil, err
	}
	return openBucket(c, "NETDRIFT_STATE_"+cluster, settings, false), nil
}

func openBucket(c *conn, name string, settings config.NATS, existed bool) *Bucket {
	b := &Bucket{conn: c, name: name, replicas: settings.Replicas, existed: existed}
	c.supervise(func(ctx context.Context) error {
		maxBytes := int64(settings.StoreMaxBytes)
		return b.open(ctx,
			jetstream.KeyValueConfig{Bucket: name, Description: "netdrift's findings and memory", MaxBytes: maxBytes, Replicas: settings.Replicas},
			limits{
				maxBytes: unlessDefaulted(settings.Defaulted.StoreMaxBytes, maxBytes),
				replicas: unlessDefaulted(settings.Defaulted.Replicas, settings.Replicas),
			})
	})
	return b
}

// open creates the bucket as wanted, or sets the limits of the one that exists.
func (b *Bucket) open(ctx context.Context, want jetstream.KeyValueConfig, limits limits) error {
	stream, err := b.js.Stream(ctx, "KV_"+b.name)
	if errors.Is(err, jetstream.ErrStreamNotFound) {
		if b.existed {
			b.existed = false
			b.damaged.Add(1)
			b.log.Error("the store is damaged or gone; what it held will be found again", "bucket", b.name)
		}
		if _, err = b.js.CreateKeyValue(ctx, want); err == nil {
			stream, err = b.js.Stream(ctx, "KV_"+b.name)
		}
	}
	if err != nil {
		return err
	}
	has := stream.CachedInfo().Config
	changed := limits.apply(&has)
	// A direct read may be answered by a replica that lags. Without them, every read goes to the leader.
	if changed || has.AllowDirect && has.Replicas > 1 {
		has.AllowDirect = false
		stream, err = b.js.UpdateStream(ctx, has)
		if err != nil {
			return err
		}
	}
	kv, err := b.js.KeyValue(ctx, b.name)
	if err != nil {
		return err
	}
	b.existed = true
	b.handles.Store(&bucketHandles{kv, stream})
	return nil
}

func (b *Bucket) with(ctx context.Context, request func(context.Context, *bucketHandles) error) error {
	return b.call(ctx, func(ctx context.Context) error { return request(ctx, b.handles.Load()) })
}

// write is with, for a request whose success shows that the store works. It returns once the write is on the disk.
func (b *Bucket) write(ctx context.Context, request func(context.Context, *bucketHandles) error) error {
	err := b.with(ctx, request)
	if err == nil && b.syncer != nil {
		err = b.syncer.sync()
	}
	return b.markHealthy(err)
}

// Clear removes every key.
func (b *Bucket) Clear(ctx context.Context) error {
	return b.write(ctx, func(ctx context.Context, kv *bucketHandles) error { return kv.stream.Purge(ctx) })
}

// Damaged counts the values that could not be read and were passed over, and the times that the whole bucket was lost.
func (b *Bucket) Damaged() uint64 { return b.damaged.Load() }

// Get returns a key's value and revision. An absent key has revision 0, and a damaged value is nil.
func (b *Bucket) Get(ctx context.Context, key string) (value []byte, revision uint64, err error) {
	for {
		var entry jetstream.KeyValueEntry
		err = b.with(ctx, func(ctx context.Context, kv *bucketHandles) (err error) {
			entry, err = kv.Get(ctx, key)
			return err
		})
		switch {
		case errors.Is(err, jetstream.ErrKeyNotFound):
			return nil, 0, nil
		case err != nil:
			return nil, 0, err
		case entry.Revision() == revision:
			b.damaged.Add(1)
			b.log.Error("a stored value is damaged; what it held will be found again", "key", key)
			return nil, revision, nil
		}
		// Chunks vanish when their value is replaced, so only a second failure of one revision is damage.
		revision = entry.Revision()
		value, err = b.unpack(ctx, key, revision, entry.Value())
		if !errors.Is(err, errDamaged) {
			return value, revision, err
		}
	}
}

// Put writes a value if the key is at that revision, or absent for 0, and returns the new revision.
func (b *Bucket) Put(ctx context.Context, key string, value []byte, revision uint64) (next uint64, err error) {
	return b.PutWithTail(ctx, key, value, nil, revision)
}

// PutWithTail is Put for a value whose end is large and seldom changes. The tail is written only when it has changed.
// Get returns the value with all pieces of the tail after it.
func (b *Bucket) PutWithTail(ctx context.Context, key string, value []byte, tail [][]byte, revision uint64) (next uint64, err error) {
	had := b.chunksAt(key, revision)
	stored, has, err := b.pack(ctx, key, value, tail, had)
	if err == nil {
		err = b.write(ctx, func(ctx context.Context, kv *bucketHandles) (err error) {
			if revision == 0 {
				next, err = kv.Create(ctx, key, stored)
			} else {
				next, err = kv.Update(ctx, key, stored, revision)
			}
			return err
		})
	}
	if err != nil && has.name != "" {
		b.chunked.LoadOrStore(key, chunksOf{}) // The next write removes them.
	}
	if err != nil {
		return 0, err
	}
	if _, mayHaveChunks := b.chunked.Load(key); mayHaveChunks && (has.name == "" || has.name != had.name) {
		b.dropChunks(ctx, key, has.name, cmp.Or(has.first, next))
	}
	b.noteChunks(key, next, has)
	return next, nil
}

// Delete removes a key if it is at that revision.
func (b *Bucket) Delete(ctx context.Context, key string, revision uint64) error {
	err := b.write(ctx, func(ctx context.Context, kv *bucketHandles) error {
		return kv.Delete(ctx, key, jetstream.LastRevision(revision))
	})
	if _, mayHaveChunks := b.chunked.LoadAndDelete(key); err == nil && mayHaveChunks {
		b.dropChunks(ctx, key, "", revision)
	}
	return err
}

// Keys returns the keys whose first token is kind. It may include deleted ones.
func (b *Bucket) Keys(ctx context.Context, kind string) (keys []string, err error) {
	err = b.call(ctx, func(ctx context.Context) error {
		// A handle of its own, since Info writes to the one that it is called on.
		stream, err := b.js.Stream(ctx, "KV_"+b.name)
		if err != nil {
			return err
		}
		info, err := stream.Info(ctx, jetstream.WithSubjectFilter(b.subject(kind+".>")))
		if err != nil {
			return err
		}
		for _, subject := range slices.Sorted(maps.Keys(info.State.Subjects)) {
			keys = append(keys, strings.TrimPrefix(subject, b.subject("")))
		}
		return nil
	})
	return keys, err
}

func (b *Bucket) subject(key string) string { return "$KV." + b.name + "." + key }

// Watch names every key whose first token is among kinds, and again when it changes, until ctx ends or the watch breaks.
func (b *Bucket) Watch(ctx context.Context, kinds []string, changed func(key string, revision uint64)) error {
	var filters []string
	for _, kind := range kinds {
		filters = append(filters, kind+".>")
	}
	var watcher jetstream.KeyWatcher
	err := b.with(ctx, func(_ context.Context, kv *bucketHandles) (err error) {
		watcher, err = kv.WatchFiltered(ctx, filters, jetstream.MetaOnly())
		return err
	})
	if err != nil {
		return err
	}
	for entry := range watcher.Updates() { // closed when ctx ends
		if entry != nil && ctx.Err() == nil {
			changed(entry.Key(), entry.Revision())
		}
	}
	return errors.Join(ctx.Err(), errors.New("the watch has ended"))
}
