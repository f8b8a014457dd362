// Package cluster divides work among instances. Each holds a lease in a key-value bucket, and a piece of work
// belongs to the holder that ranks first for it by rendezvous hashing, so a join or a leave moves only its own part.
//
// Views may differ for a moment. What keeps two instances from both speaking is the fence in each record, not this package.
package cluster

import (
	"bytes"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"log/slog"
	"maps"
	"strings"
	"sync"
	"time"

	"github.com/klauspost/compress/s2"

	"github.com/netdrift/netdrift/internal/store"
)

const (
	renewalsPerLease = 6
	// grace is how long past its lease an instance keeps its view. NATS may take longer than a lease to elect
	// a leader, and then no instance can renew, and none can take another's work.
	grace       = 30 * time.Second
	leaseFormat = 1 // the first byte of a lease; then, compressed with S2, the keys that its holder knows, one a line
)

// View is who holds a lease at one moment. The zero View is that of an instance which holds none, and owns nothing.
type View struct {
	// settled is set once every running instance has had time to show itself.
	settled bool
	self    string
	members map[string]map[string]bool // the keys that each knows
}

// Owner returns the member that a key belongs to. It chooses among the members whose config has the key, or else among all.
func (v View) Owner(key string) string {
	known := v.Known(key)
	var owner string
	var best [sha256.Size]byte
	for member, keys := range v.members {
		if rank := sha256.Sum256([]byte(member + key)); keys[key] == known && bytes.Compare(rank[:], best[:]) >= 0 {
			owner, best = member, rank
		}
	}
	return owner
}

// Owns reports whether a key belongs to this instance.
func (v View) Owns(key string) bool { return v.self != "" && v.Owner(key) == v.self }

// Gone reports whether it is certain that no member's config has a key.
func (v View) Gone(key string) bool { return v.settled && !v.Known(key) }

// Known reports whether any member's config has a key.
func (v View) Known(key string) bool {
	for _, keys := range v.members {
		if keys[key] {
			return true
		}
	}
	return false
}

// Size returns the number of members.
func (v View) Size() int { return len(v.members) }

// Member is this instance in its cluster.
type Member struct {
	leases  *store.Leases
	cluster string
	id      string // new at each start, so that a restart never meets its own old lease
	life    time.Duration
	changed func()
	log     *slog.Logger

	mu         sync.Mutex
	offer      []byte
	view       View
	values     map[string][]byte
	validUntil time.Time
}

// Join returns a Member that takes part once it runs. It calls changed whenever its View does.
func Join(leases *store.Leases, cluster string, life time.Duration, changed func(), log *slog.Logger) *Member {
	return &Member{leases: leases, cluster: cluster, id: rand.Text()[:16], life: life, changed: changed, log: log}
}

// Offer says which keys this instance's config has.
func (m *Member) Offer(keys []string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.offer = append([]byte{leaseFormat}, s2.Encode(nil, []byte(strings.Join(keys, "\n")))...)
}

// View returns the latest view of the cluster.
func (m *Member) View() View {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.view
}

// HasLease reports whether the others must still count this instance. Without that it may finish work, but take on none.
func (m *Member) HasLease() bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return time.Now().Before(m.validUntil)
}

// Run renews the lease until ctx ends, then gives it up.
func (m *Member) Run(ctx context.Context) {
	every := m.life / renewalsPerLease
	loseLease := time.AfterFunc(m.life+grace, m.loseLease)
	defer loseLease.Stop()
	var validUntil, heldSince time.Time
	for ticker := time.NewTicker(every); ; {
		started := time.Now()
		if m.renew(ctx, 2*every) {
			if time.Now().After(validUntil) {
				heldSince = time.Now()
			}
			validUntil = started.Add(m.life - every)
			loseLease.Reset(m.life + grace)
			// Instances that start together should see each other before they take anything.
			if held := time.Since(heldSince); held > every+every/2 {
				m.readLeases(ctx, 2*every, validUntil, held > m.life)
			}
		}
		select {
		case <-ticker.C:
		case <-ctx.Done():
			ticker.Stop()
			leaving, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
			_ = m.leases.Release(leaving, m.id) // if this fails, the lease lapses
			cancel()
			return
		}
	}
}

// renew takes no lease before there is an offer. The leases' connection logs its own failures.
func (m *Member) renew(ctx context.Context, timeout time.Duration) bool {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	m.mu.Lock()
	offer := m.offer
	m.mu.Unlock()
	return offer != nil && m.leases.Renew(ctx, m.id, offer) == nil
}

func (m *Member) loseLease() {
	m.mu.Lock()
	held := m.view.self != ""
	m.view, m.values = View{}, nil
	m.mu.Unlock()
	if held {
		m.log.Warn("this instance has lost its lease, and watches no target until it has one again")
		m.changed()
	}
}

// readLeases reads the leases. Unless this one has been steady for a whole lease, the others may have suffered
// the same outage, so one that is absent is not yet taken to be gone.
func (m *Member) readLeases(ctx context.Context, timeout time.Duration, validUntil time.Time, steady bool) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	values, err := m.leases.Held(ctx)
	if err != nil {
		return
	}
	m.mu.Lock()
	m.validUntil = validUntil
	for member, value := range m.values {
		if _, present := values[member]; !present && !steady {
			values[member] = value
		}
	}
	resized, settled := len(values) != len(m.values), m.view.settled || steady
	if settled == m.view.settled && maps.EqualFunc(values, m.values, bytes.Equal) {
		m.mu.Unlock()
		return
	}
	m.view, m.values = View{settled: settled, self: m.id, members: map[string]map[string]bool{}}, values
	for member, value := range values {
		m.view.members[member] = readOffer(value)
	}
	m.mu.Unlock()
	if resized {
		m.log.Info("the cluster has changed", "instances", len(values))
	}
	m.changed()
}

func readOffer(value []byte) map[string]bool {
	keys := map[string]bool{}
	if len(value) > 0 && value[0] == leaseFormat {
		text, _ := s2.Decode(nil, value[1:]) // a member that cannot be understood is given no work
		for key := range strings.FieldsSeq(string(text)) {
			keys[key] = true
		}
	}
	return keys
}
