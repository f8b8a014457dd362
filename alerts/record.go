package alerts

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"google.golang.org/protobuf/proto"

	recordpb "github.com/netdrift/netdrift/alerts/internal/record"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

const (
	recordVersion = 1

	kindTarget = "target"
	kindIntent = "intent"
)

// Key names a record.
type Key string

// TargetKey names a target's record.
func TargetKey(name string) Key { return Key(kindTarget + "." + pb.Token(name)) }

// IntentKey names an intent's record, which has events and a checkpoint but no findings.
func IntentKey(name string) Key { return Key(kindIntent + "." + pb.Token(name)) }

// Record owns the open findings and the unsent events of one target or intent, under one mutex.
// Updates take effect at once, and are stored and published in the background.
type Record struct {
	manager *Manager
	key     Key

	ctx     context.Context // it bounds the background writes, which no call waits for
	cancel  context.CancelCauseFunc
	writers sync.WaitGroup

	revision  atomic.Uint64
	lastTally atomic.Pointer[tally]
	// Only the running flush changes these.
	savedAt  time.Time // when our latest successful write began, or zero
	openedAt uint32    // the record's seq then, until the stream has been asked whether it has gone further

	mu      sync.Mutex
	stored  *recordpb.Record // without its entries
	entries map[string]*recordpb.Entry
	shown   int                   // How many entries are findings to the outside.
	classes map[findingClass]bool // The classes of all findings that it has shown.
	changes uint64                // How many change events this instance has emitted.
	// storedAsOf is a time at which the store had all that the record had.
	storedAsOf time.Time
	dirty      bool
	flushing   bool
	idle       chan struct{} // closed when the running flush ends
	closed     bool
}

// errLost means that another instance has taken a record over.
var errLost = errors.New("another instance has taken over")

// Open takes over a record, from whoever held it. The caller must Close it.
func (m *Manager) Open(ctx context.Context, key Key) (*Record, error) {
	r, err := m.load(ctx, key)
	if err != nil {
		return nil, err
	}
	r.stored.Version, r.stored.Holder = recordVersion, rand.Text()[:12]
	r.stored.Fence++
	if r.stored.Target != nil {
		r.openedAt = r.stored.Seq
	}
	r.dirty = r.revision.Load() != 0 // the next update writes, which fences off the earlier holder
	r.ctx, r.cancel = context.WithCancelCause(context.WithoutCancel(ctx))
	m.mu.Lock()
	defer m.mu.Unlock()
	m.own[key] = r
	return r, nil
}

func (m *Manager) load(ctx context.Context, key Key) (*Record, error) {
	value, revision, err := m.store.Get(ctx, string(key))
	if err != nil {
		return nil, err
	}
	stored := &recordpb.Record{}
	if err := proto.Unmarshal(value, stored); err != nil {
		m.damaged.Add(1)
		m.log.Error("a stored record is damaged; what it held will be found again", "key", key)
		stored = &recordpb.Record{}
	}
	if stored.Version > recordVersion {
		return nil, fmt.Errorf("the record %s has version %d, which needs a newer release", key, stored.Version)
	}
	r := &Record{
		manager: m, key: key, stored: stored,
		entries: map[string]*recordpb.Entry{}, classes: map[findingClass]bool{},
	}
	for _, entry := range stored.Entries {
		r.set(entry.GetFinding().GetId(), entry)
	}
	r.dirty = false
	r.revision.Store(revision)
	stored.Entries, stored.Epoch = nil, cmp.Or(stored.Epoch, rand.Text()[:12])
	return r, nil
}

func (r *Record) outrankedBy(stored *recordpb.Record) bool {
	return stored.Holder != r.stored.Holder && stored.Fence >= r.stored.Fence
}

// IsNew reports whether nobody has held the record before.
func (r *Record) IsNew() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.stored.Fence == 1
}

// Lost is closed when another instance has taken the record over. Updates then go nowhere.
func (r *Record) Lost() <-chan struct{} { return r.ctx.Done() }

// Update makes changes that happen at one time, and are stored together. The Tx is valid only during the call.
func (r *Record) Update(now time.Time, update func(*Tx)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.closed {
		update(&Tx{record: r, policy: r.manager.policy.Load(), now: now})
		r.startFlush()
	}
}

// Close gives the record up, after trying until ctx ends to store and publish what is left.
func (r *Record) Close(ctx context.Context) {
	r.mu.Lock()
	r.closed = true
	r.mu.Unlock()
	_ = r.drain(ctx) // What is stored goes out with the next holder.
	r.cancel(context.Canceled)
	r.writers.Wait()
	r.saveLast()

	r.manager.mu.Lock()
	defer r.manager.mu.Unlock()
	if r.manager.own[r.key] != r {
		return
	}
	delete(r.manager.own, r.key)
	if other := r.manager.replicas[r.key]; other == nil || other.revision.Load() <= r.revision.Load() {
		r.manager.keepReplica(r)
	}
}

// AwaitStored returns once all that has been changed in a record so far is in the store.
func (m *Manager) AwaitStored(ctx context.Context, key Key) error {
	r := m.ownRecord(key)
	if r == nil {
		return errLost
	}
	for called := time.Now(); ; pause(ctx, 2*time.Millisecond) {
		r.mu.Lock()
		stored := !r.flushing || r.storedAsOf.After(called)
		r.mu.Unlock()
		if stored || ctx.Err() != nil {
			return cmp.Or(context.Cause(r.ctx), ctx.Err())
		}
	}
}

func (r *Record) drain(ctx context.Context) error {
	r.mu.Lock()
	idle, flushing := r.idle, r.flushing
	r.mu.Unlock()
	if flushing {
		select {
		case <-idle:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return context.Cause(r.ctx)
}

// set replaces an entry, or with nil removes it. Entries and findings are never changed in place, so readers may keep them.
func (r *Record) set(id string, entry *recordpb.Entry) {
	if isShown(r.entries[id]) {
		r.shown--
	}
	if isShown(entry) {
		r.shown++
		r.classes[classOf(entry.Finding)] = true
	}
	if entry == nil {
		delete(r.entries, id)
	} else {
		r.entries[id] = entry
	}
	r.dirty = true
}

func isShown(entry *recordpb.Entry) bool {
	return entry != nil && !entry.Accepted && (!entry.Gone || entry.Finding.Flapping)
}

// detail returns the target that the record describes, or nil for the record of an intent.
func (r *Record) detail(whole bool) *pb.TargetDetail {
	r.mu.Lock()
	defer r.mu.Unlock()
	t := r.stored.Target
	if t == nil {
		return nil
	}
	target := &pb.Target{
		Name: t.Name, Platform: t.Platform, Labels: t.Labels, State: t.State, Error: t.Error, LastRead: t.LastRead,
		Capped: t.Capped, Coverage: t.Coverage, Conflicts: t.Conflicts, Instance: t.Instance, Reason: t.Reason, Unsaved: t.Unsaved,
	}
	target.SetFindings(uint32(r.shown)) // MaxFindings bounds the count.
	detail := &pb.TargetDetail{Target: target}
	if whole {
		for _, entry := range r.entries {
			if isShown(entry) {
				detail.Findings = append(detail.Findings, entry.Finding)
			}
		}
		slices.SortFunc(detail.Findings, byPlace)
		detail.History, detail.Acceptances = slices.Clone(r.stored.History), r.acceptances()
	}
	return detail
}

func byPlace(a, b *pb.Finding) int {
	return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Actual, b.Actual), cmp.Compare(a.Id, b.Id))
}
