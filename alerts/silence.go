package alerts

import (
	"cmp"
	"context"
	"crypto/rand"
	"maps"
	"slices"
	"strings"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/netdrift/netdrift/internal/text/selector"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// Load reads the stored silences.
func (b *Book) Load(ctx context.Context) error {
	keys, err := b.store.Keys(ctx, kindSilence)
	for i := 0; i < len(keys) && err == nil; i++ {
		err = b.refresh(ctx, keys[i], 0)
	}
	return err
}

// Silences returns those that have not ended, by their start.
func (b *Book) Silences() []*pb.Silence {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.SortedFunc(maps.Values(b.silences), func(a, b *pb.Silence) int {
		return cmp.Or(a.StartsAt.AsTime().Compare(b.StartsAt.AsTime()), cmp.Compare(a.Id, b.Id))
	})
}

// AddSilence stores a silence, and returns it with its id.
func (b *Book) AddSilence(ctx context.Context, silence *pb.Silence) (*pb.Silence, error) {
	b.storingSilence.Lock()
	defer b.storingSilence.Unlock()
	silence = proto.CloneOf(silence)
	silence.Id = strings.ToLower(rand.Text()[:10])
	value, err := proto.Marshal(silence)
	if err == nil {
		_, err = b.store.Put(ctx, silenceKey(silence.Id), value, 0)
	}
	if err != nil {
		return nil, err
	}
	b.setSilence(silence.Id, silence)
	return silence, nil
}

// RemoveSilence ends a silence now, and reports whether there was one.
func (b *Book) RemoveSilence(ctx context.Context, id string) (bool, error) {
	b.storingSilence.Lock()
	defer b.storingSilence.Unlock()
	_, revision, err := b.store.Get(ctx, silenceKey(id))
	if err == nil && revision != 0 {
		err = b.store.Delete(ctx, silenceKey(id), revision)
	}
	if err != nil {
		return false, err
	}
	b.setSilence(id, nil)
	return revision != 0, nil
}

func silenceKey(id string) string { return kindSilence + "." + pb.Token(id) }

func (b *Book) loadSilence(ctx context.Context, id string) error {
	b.storingSilence.Lock()
	defer b.storingSilence.Unlock()
	value, _, err := b.store.Get(ctx, silenceKey(id))
	if err != nil {
		return err
	}
	silence := &pb.Silence{}
	if proto.Unmarshal(value, silence) != nil || silence.Id == "" {
		silence = nil
	}
	b.setSilence(id, silence)
	return nil
}

func (b *Book) setSilence(id string, silence *pb.Silence) {
	b.mu.Lock()
	if delete(b.silences, id); silence != nil {
		b.silences[id] = silence
	}
	b.mu.Unlock()
	b.applySilences()
}

func (b *Book) expireSilences(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, retryEvery)
	defer cancel()
	for _, silence := range b.Silences() {
		if time.Now().After(silence.EndsAt.AsTime()) {
			_, _ = b.RemoveSilence(ctx, silence.Id) // it is out of force, and is tried again in a second
		}
	}
}

// applySilences brings every finding's status in line with the silences now in force.
func (b *Book) applySilences() {
	b.silencing.Lock()
	defer b.silencing.Unlock()
	now := time.Now()
	active := slices.DeleteFunc(b.Silences(), func(s *pb.Silence) bool {
		return now.Before(s.StartsAt.AsTime()) || !now.Before(s.EndsAt.AsTime())
	})
	if slices.Equal(active, *b.active.Swap(&active)) {
		return
	}
	for _, ledger := range b.ledgers(false) {
		ledger.Edit((*Page).restate)
	}
}

func (p *Page) restate() {
	for id, stored := range p.ledger.entries {
		if !isShown(stored) || stored.Finding.Status == pb.StatusAbsorbed {
			continue
		}
		if status := p.status(stored.Finding); status != stored.Finding.Status {
			entry := p.draft(id)
			entry.Finding.Status = status
			p.tell(entry, pb.TypeUpdated, "")
		}
	}
}

func (p *Page) status(finding *pb.Finding) string {
	for _, silence := range *p.ledger.book.active.Load() {
		if selector.FromProto(silence.Selector).Matches(finding, p.Status().GetLabels()) {
			return pb.StatusSilenced
		}
	}
	return pb.StatusOpen
}
