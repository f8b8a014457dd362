// Package alerts keeps the findings. They open, update and resolve once each, across restarts and
// across the instances of a cluster, and leave as events on NATS and as metrics.
//
// Each target has a Record, stored as one record with its findings and its unsent events. A change is
// written by compare-and-swap, then published, then cleared. So no event is lost to a crash or an absent
// broker, and an instance that has lost a target can publish nothing new about it.
package alerts

import (
	"cmp"
	"context"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/netdrift/netdrift/alerts/silence"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// Store holds values under keys of two tokens, such as target.r1. Get gives no value for a damaged key.
type Store interface {
	silence.Bucket
	// PutWithTail is Put of the value followed by the pieces of a tail, which seldom changes.
	PutWithTail(ctx context.Context, key string, value []byte, tail [][]byte, revision uint64) (uint64, error)
	// Watch names each key of those kinds, at first and whenever it changes, until ctx ends or it fails.
	Watch(ctx context.Context, kinds []string, changed func(key string, revision uint64)) error
}

// Publisher is the stream of events.
type Publisher interface {
	// Publish returns once the stream has a message. It wraps ErrTooLarge if the message can never fit.
	Publish(ctx context.Context, message *nats.Msg) error
	// Latest returns the body of the last message on a subject, which may hold wildcards, or nil.
	Latest(ctx context.Context, subject string) ([]byte, error)
	// Stream returns what is known of the stream, without asking the broker.
	Stream() Stream
}

// Policy holds the settings that a reload may change.
type Policy struct {
	// MaxFindings is about how many findings one target has at most. It sizes the outbox.
	MaxFindings int
	// A finding with FlapChanges within FlapWindow stays open and quiet until it has been steady for FlapHold.
	FlapChanges          int
	FlapWindow, FlapHold time.Duration
}

// Manager holds the records and the silences. It is safe across goroutines, and is a prometheus.Collector.
type Manager struct {
	store     Store
	publisher Publisher
	log       *slog.Logger
	policy    atomic.Pointer[Policy]
	silences  *silence.Store

	// These semaphores bound how many records store, and publish, at once. A whole fleet would time out in the server's queue.
	storing, publishing chan struct{}

	published, shortened, dropped, damaged atomic.Uint64

	mu       sync.Mutex
	own      map[Key]*Record
	replicas map[Key]*Record // The latest copies of the records that are not held here.
}

// NewManager returns an empty Manager. Load its silences before Open, and keep Run running.
func NewManager(store Store, publisher Publisher, log *slog.Logger) *Manager {
	m := &Manager{
		store: store, publisher: publisher, log: log,
		storing: make(chan struct{}, maxInFlight), publishing: make(chan struct{}, maxInFlight),
		own: map[Key]*Record{}, replicas: map[Key]*Record{},
	}
	m.policy.Store(&Policy{})
	m.silences = silence.NewStore(store, m.silenceChanged)
	return m
}

// SetPolicy replaces the policy for all later updates.
func (m *Manager) SetPolicy(policy Policy) { m.policy.Store(&policy) }

// Damaged counts the records that could not be read, or had lost their latest changes.
func (m *Manager) Damaged() uint64 { return m.damaged.Load() }

// Run starts and ends silences and releases damped findings as time passes, until ctx ends.
func (m *Manager) Run(ctx context.Context) {
	ticker := time.NewTicker(time.Second)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		for _, record := range m.records(false) {
			record.Update(time.Now(), (*Tx).age)
		}
		bounded, cancel := context.WithTimeout(ctx, retryEvery)
		m.silences.Advance(bounded)
		cancel()
	}
}

func (m *Manager) ownRecord(key Key) *Record {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.own[key]
}

func (m *Manager) records(withReplicas bool) []*Record {
	m.mu.Lock()
	defer m.mu.Unlock()
	records := slices.Collect(maps.Values(m.own))
	for key, record := range m.replicas {
		if withReplicas && m.own[key] == nil {
			records = append(records, record)
		}
	}
	return records
}

// Targets returns the state of every target, by name. Like all that a Manager returns, the result must not be changed.
func (m *Manager) Targets() []*pb.Target {
	var targets []*pb.Target
	for _, record := range m.records(true) {
		if target := record.detail(false).GetTarget(); target != nil {
			targets = append(targets, target)
		}
	}
	slices.SortFunc(targets, func(a, b *pb.Target) int { return cmp.Compare(a.Name, b.Name) })
	return targets
}

// Target returns one target with its findings and history, or nil.
func (m *Manager) Target(name string) *pb.TargetDetail {
	m.mu.Lock()
	record := cmp.Or(m.own[TargetKey(name)], m.replicas[TargetKey(name)])
	m.mu.Unlock()
	if record == nil {
		return nil
	}
	return record.detail(true)
}

// Findings returns the findings of every target, by target and path.
func (m *Manager) Findings() []*pb.Finding {
	var findings []*pb.Finding
	for _, record := range m.records(true) {
		findings = append(findings, record.detail(true).GetFindings()...)
	}
	slices.SortStableFunc(findings, func(a, b *pb.Finding) int { return cmp.Compare(a.Target, b.Target) })
	return findings
}

// Stored lists the keys that may have a record.
func (m *Manager) Stored(ctx context.Context) ([]Key, error) {
	var keys []Key
	for _, kind := range []string{kindTarget, kindIntent} {
		stored, err := m.store.Keys(ctx, kind)
		if err != nil {
			return nil, err
		}
		for _, key := range stored {
			keys = append(keys, Key(key))
		}
	}
	return keys, nil
}

// PublishedEvents returns the latest events of every stored record, without those that wait to be published.
func (m *Manager) PublishedEvents(ctx context.Context) (events []*pb.Event, err error) {
	keys, err := m.Stored(ctx)
	if err != nil {
		return nil, err
	}
	for _, key := range keys {
		record, err := m.load(ctx, key)
		if err != nil {
			return nil, err
		}
		for _, event := range record.stored.History {
			if waiting := record.stored.Outbox; len(waiting) == 0 || event.Seq < waiting[0].Seq {
				events = append(events, event)
			}
		}
	}
	return events, nil
}

func pause(ctx context.Context, d time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
}
