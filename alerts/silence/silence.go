// Package silence keeps the silences, which quiet the findings that they select for a time.
package silence

import (
	"cmp"
	"context"
	"crypto/rand"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/netdrift/netdrift/internal/text/selector"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// Kind is the first token of a silence's key in the bucket.
const Kind = "silence"

// Bucket is where silences outlast the daemon.
type Bucket interface {
	// Get gives revision 0 for an absent key.
	Get(ctx context.Context, key string) (value []byte, revision uint64, err error)
	// Put and Delete fail unless the key is at that revision.
	Put(ctx context.Context, key string, value []byte, revision uint64) (uint64, error)
	Delete(ctx context.Context, key string, revision uint64) error
	// Keys lists the keys with that first token, and may include deleted ones.
	Keys(ctx context.Context, kind string) ([]string, error)
}

// Store owns the silences. It is safe across goroutines.
type Store struct {
	bucket  Bucket
	changed func(selector.Selector)

	// writing is held around each use of the bucket, so that a read of a silence cannot overtake its removal.
	writing sync.Mutex

	mu       sync.RWMutex
	silences map[string]*pb.Silence
	// active holds the selectors in force by id, under the one target that they name, or else under anyTarget.
	active map[string]map[string]selector.Selector
}

const anyTarget = ""

// NewStore returns an empty Store. It calls changed with the selector of each silence that starts or ends.
func NewStore(bucket Bucket, changed func(selector.Selector)) *Store {
	return &Store{
		bucket: bucket, changed: changed,
		silences: map[string]*pb.Silence{}, active: map[string]map[string]selector.Selector{},
	}
}

// OnlyTarget returns the name of the one target on which a selector can match, or "" if it can match on several.
func OnlyTarget(s selector.Selector) string {
	if !selector.IsName(s.Target) {
		return anyTarget
	}
	return s.Target
}

// Matches reports whether a silence in force selects a finding, on a target with these labels.
func (s *Store) Matches(finding *pb.Finding, labels map[string]string) bool {
	s.mu.RLock()
	defer s.mu.RUnlock()
	for _, target := range []string{finding.GetTarget(), anyTarget} {
		for _, active := range s.active[target] {
			if active.Matches(finding, labels) {
				return true
			}
		}
	}
	return false
}

// Active counts the silences in force.
func (s *Store) Active() (count int) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	for _, selectors := range s.active {
		count += len(selectors)
	}
	return count
}

// List returns the silences that have not ended, by their start.
func (s *Store) List() []*pb.Silence {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return slices.SortedFunc(maps.Values(s.silences), func(a, b *pb.Silence) int {
		return cmp.Or(a.StartsAt.AsTime().Compare(b.StartsAt.AsTime()), cmp.Compare(a.Id, b.Id))
	})
}

// Add stores a silence, and returns it with its id.
func (s *Store) Add(ctx context.Context, silence *pb.Silence) (*pb.Silence, error) {
	s.writing.Lock()
	defer s.writing.Unlock()
	silence = proto.CloneOf(silence)
	silence.Id = strings.ToLower(rand.Text()[:10])
	value, err := proto.Marshal(silence)
	if err != nil {
		return nil, err
	}
	if _, err := s.bucket.Put(ctx, keyOf(silence.Id), value, 0); err != nil {
		return nil, err
	}
	s.set(silence)
	return silence, nil
}

// Remove ends a silence now, and reports whether there was one.
func (s *Store) Remove(ctx context.Context, id string) (bool, error) {
	s.writing.Lock()
	defer s.writing.Unlock()
	_, revision, err := s.bucket.Get(ctx, keyOf(id))
	if err == nil && revision != 0 {
		err = s.bucket.Delete(ctx, keyOf(id), revision)
	}
	if err != nil {
		return false, err
	}
	s.forget(id)
	return revision != 0, nil
}

// Load reads all stored silences.
func (s *Store) Load(ctx context.Context) error {
	keys, err := s.bucket.Keys(ctx, Kind)
	if err != nil {
		return err
	}
	for _, key := range keys {
		if err := s.Reload(ctx, key); err != nil {
			return err
		}
	}
	return nil
}

// Reload reads the silence under one key, which another instance may have added or removed.
func (s *Store) Reload(ctx context.Context, key string) error {
	s.writing.Lock()
	defer s.writing.Unlock()
	value, _, err := s.bucket.Get(ctx, key)
	if err != nil {
		return err
	}
	silence := &pb.Silence{}
	if proto.Unmarshal(value, silence) != nil || silence.Id == "" {
		s.forget(strings.TrimPrefix(key, Kind+"."))
		return nil
	}
	s.set(silence)
	return nil
}

// Advance starts and ends the silences whose time has come, and removes those that have ended.
func (s *Store) Advance(ctx context.Context) {
	s.mu.RLock()
	silences := slices.Collect(maps.Values(s.silences))
	s.mu.RUnlock()
	for _, silence := range silences {
		s.update(silence.Id)
		if time.Now().After(silence.EndsAt.AsTime()) {
			_, _ = s.Remove(ctx, silence.Id) // It is out of force already, and the next call tries again.
		}
	}
}

func keyOf(id string) string { return Kind + "." + pb.Token(id) }

func (s *Store) set(silence *pb.Silence) {
	s.mu.Lock()
	s.silences[silence.Id] = silence
	s.mu.Unlock()
	s.update(silence.Id)
}

func (s *Store) forget(id string) {
	s.mu.Lock()
	silence := s.silences[id]
	delete(s.silences, id)
	changed := silence != nil && s.setActive(silence, false)
	s.mu.Unlock()
	if changed {
		s.changed(selector.FromProto(silence.Selector))
	}
}

// update puts a silence in or out of force, as its times say.
func (s *Store) update(id string) {
	now := time.Now()
	s.mu.Lock()
	silence := s.silences[id]
	changed := silence != nil && s.setActive(silence, !now.Before(silence.StartsAt.AsTime()) && now.Before(silence.EndsAt.AsTime()))
	s.mu.Unlock()
	if changed {
		s.changed(selector.FromProto(silence.Selector))
	}
}

// setActive reports whether it changed anything. The caller holds s.mu.
func (s *Store) setActive(silence *pb.Silence, active bool) bool {
	chosen := selector.FromProto(silence.Selector)
	target := OnlyTarget(chosen)
	_, wasActive := s.active[target][silence.Id]
	switch {
	case active == wasActive:
		return false
	case !active:
		delete(s.active[target], silence.Id)
	case s.active[target] == nil:
		s.active[target] = map[string]selector.Selector{silence.Id: chosen}
	default:
		s.active[target][silence.Id] = chosen
	}
	return true
}
