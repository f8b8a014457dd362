// Package repairs keeps the record of each repair: what was proposed, who approved it, what was written, and how to
// undo it. The remediators and the daemon's API share these records through the bucket NETDRIFT_REMEDIATION.
package repairs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/klauspost/compress/s2"
	"github.com/nats-io/nats.go/jetstream"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/timestamppb"

	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

const (
	// keyPrefix holds a character that no remediator's name can, since the bucket's other keys start with such a name.
	keyPrefix = "=repair."
	// version is the first byte of a value. The rest is a pb.Repair, compressed with S2.
	version = 1
	// maxSize bounds a value once it is decompressed.
	maxSize = 16 << 20
)

var (
	// ErrNotFound means that there is no such repair, or that the bucket has dropped it for its age.
	ErrNotFound = errors.New("there is no such repair")
	// ErrChanged means that somebody else wrote the record first.
	ErrChanged = errors.New("somebody else has just changed the repair")
	// ErrNotWaiting means that a repair cannot be approved or rejected in its state.
	ErrNotWaiting = errors.New("it is not waiting for approval")

	validID = regexp.MustCompile(`^[0-9a-f]{1,64}$`)
)

// Store reads and writes the records. Each write is a compare-and-swap.
type Store struct {
	Bucket jetstream.KeyValue
	Stream jetstream.JetStream
}

// Record is a repair with the revision at which it was read.
type Record struct {
	*pb.Repair
	revision uint64
}

// Get returns one repair, or ErrNotFound.
func (s Store) Get(ctx context.Context, id string) (*Record, error) {
	if !validID.MatchString(id) {
		return nil, fmt.Errorf("%w: %q", ErrNotFound, id)
	}
	entry, err := s.Bucket.Get(ctx, keyPrefix+id)
	switch {
	case errors.Is(err, jetstream.ErrKeyNotFound):
		return nil, fmt.Errorf("%w: %q", ErrNotFound, id)
	case err != nil:
		return nil, fmt.Errorf("reading the repair %s: %w", id, err)
	}
	repair, err := decode(entry)
	if err != nil {
		return nil, err
	}
	return &Record{repair, entry.Revision()}, nil
}

// List returns the repairs, newest first. It passes over a record that it cannot read, for which Get says why.
func (s Store) List(ctx context.Context) ([]*pb.Repair, error) {
	ids, err := s.ids(ctx)
	if err != nil {
		return nil, fmt.Errorf("listing the repairs: %w", err)
	}
	byID, err := s.readAll(ctx)
	if err != nil {
		return nil, fmt.Errorf("listing the repairs: %w", err)
	}
	// A watch misses a record that is overwritten while it starts.
	for _, id := range ids {
		if byID[id] != nil {
			continue
		}
		if record, err := s.Get(ctx, id); err == nil {
			byID[id] = record.Repair
		}
	}
	return slices.SortedFunc(maps.Values(byID), func(a, b *pb.Repair) int {
		return cmp.Or(b.GetTime().AsTime().Compare(a.GetTime().AsTime()), cmp.Compare(a.GetId(), b.GetId()))
	}), ctx.Err()
}

// ids returns the ids of all records, as of one moment.
func (s Store) ids(ctx context.Context) ([]string, error) {
	stream, err := s.Stream.Stream(ctx, "KV_"+s.Bucket.Bucket())
	if err != nil {
		return nil, err
	}
	prefix := "$KV." + s.Bucket.Bucket() + "." + keyPrefix
	info, err := stream.Info(ctx, jetstream.WithSubjectFilter(prefix+"*"))
	if err != nil {
		return nil, err
	}
	var ids []string
	for subject := range info.State.Subjects {
		ids = append(ids, strings.TrimPrefix(subject, prefix))
	}
	return ids, nil
}

// readAll returns the records by id, with one request for all of them.
func (s Store) readAll(ctx context.Context) (map[string]*pb.Repair, error) {
	watcher, err := s.Bucket.Watch(ctx, keyPrefix+"*", jetstream.IgnoreDeletes())
	if err != nil {
		return nil, err
	}
	defer func() { _ = watcher.Stop() }()

	byID := map[string]*pb.Repair{}
	for {
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case entry := <-watcher.Updates():
			if entry == nil { // which marks the end of what is stored
				return byID, nil
			}
			if repair, err := decode(entry); err == nil {
				byID[repair.GetId()] = repair
			}
		}
	}
}

func decode(entry jetstream.KeyValueEntry) (*pb.Repair, error) {
	value := entry.Value()
	if len(value) == 0 || value[0] != version {
		return nil, fmt.Errorf("%s in %s is not a record of version %d; upgrade netdrift", entry.Key(), entry.Bucket(), version)
	}
	damaged := fmt.Errorf("%s in %s is damaged", entry.Key(), entry.Bucket())
	if size, err := s2.DecodedLen(value[1:]); err != nil || size > maxSize {
		return nil, damaged
	}
	repair := new(pb.Repair)
	data, err := s2.Decode(nil, value[1:])
	if err != nil || proto.Unmarshal(data, repair) != nil {
		return nil, damaged
	}
	return repair, nil
}

// Save writes a record in a new state. It returns ErrChanged if the stored one is not the one that was read.
func (s Store) Save(ctx context.Context, record *Record, state string, now time.Time) error {
	record.State, record.Time = state, timestamppb.New(now)
	data, err := proto.Marshal(record.Repair)
	if err != nil {
		return err
	}
	key, value := keyPrefix+record.GetId(), append([]byte{version}, s2.EncodeBest(nil, data)...)
	revision, err := Put(ctx, s.Bucket, key, value, record.revision)
	if err == nil {
		record.revision = revision
	}
	return err
}

// Put writes a value that was read at a revision, or with 0 a new one. It returns ErrChanged if that is out of date.
func Put(ctx context.Context, bucket jetstream.KeyValue, key string, value []byte, revision uint64) (uint64, error) {
	var err error
	if revision == 0 {
		revision, err = bucket.Create(ctx, key, value)
	} else {
		revision, err = bucket.Update(ctx, key, value, revision)
	}
	switch {
	case errors.Is(err, jetstream.ErrKeyExists) || errors.Is(err, jetstream.ErrKeyRevisionMismatch):
		return 0, ErrChanged
	case err != nil:
		return 0, fmt.Errorf("writing %s to %s: %w", key, bucket.Bucket(), err)
	}
	return revision, nil
}

// Decide approves or rejects a proposed repair, and announces that. An approval can be taken back until the write starts.
// After an error it may be repeated.
func (s Store) Decide(ctx context.Context, id, state string, decision *pb.Decision, now time.Time) (*pb.Repair, error) {
	record, err := s.Get(ctx, id)
	if err != nil {
		return nil, err
	}
	switch was := record.GetState(); {
	case was == state && proto.Equal(record.GetDecision(), decision):
	case was == pb.RepairProposed || was == pb.RepairApproved && state == pb.RepairRejected:
		record.Decision = decision
		if err := s.Save(ctx, record, state, now); err != nil {
			return nil, err
		}
	default:
		return nil, fmt.Errorf("the repair %s is %s, so %w", id, was, ErrNotWaiting)
	}
	return record.Repair, s.Announce(ctx, record.Repair, decision.GetAuthor(), decision.GetReason())
}
