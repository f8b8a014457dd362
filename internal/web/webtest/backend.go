// Package webtest is a daemon's stand-in, for tests that must dictate what it says.
package webtest

import (
	"context"
	"fmt"
	"log/slog"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/netdrift/netdrift/internal/web"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// Token is every Backend's token.
const Token = "test-token"

// State is what a Backend knows, and what it has been asked to do.
type State struct {
	Targets  []*pb.Target
	Findings []*pb.Finding
	History  []*pb.Event
	Intents  []*pb.Intent
	Silences []*pb.Silence
	Repairs  []*pb.Repair
	// IgnoreRules and Acceptances are those of every target.
	Acceptances []*pb.Acceptance
	IgnoreRules []*pb.IgnoreRule
	// Verify, if set, may change the verdict, which starts as the finding under a free lock.
	Verify    func(*pb.Verdict) error
	ReloadErr error

	Accepted          []*pb.AcceptRequest
	Reloads, Verifies int
	Watchers          []chan *pb.Event
}

// Backend implements web.Backend.
type Backend struct {
	mu    sync.Mutex
	state State
}

// New returns a backend that knows state.
func New(state State) *Backend { return &Backend{state: state} }

// Serve serves the backend until the test ends. With no now, it uses the real clock.
func (b *Backend) Serve(t testing.TB, now func() time.Time) *httptest.Server {
	server := httptest.NewServer(web.NewHandler(web.Options{
		Backend: b, History: b, Gatherer: prometheus.NewRegistry(), Logger: slog.New(slog.NewTextHandler(t.Output(), nil)), Now: now,
	}))
	t.Cleanup(server.Close)
	return server
}

// Change edits the state. Replace its slices and messages: those that were handed out are shared.
func (b *Backend) Change(edit func(*State)) {
	b.mu.Lock()
	defer b.mu.Unlock()
	edit(&b.state)
}

// State returns the state as it is now.
func (b *Backend) State() (state State) {
	b.Change(func(s *State) { state = *s })
	return state
}

// Emit gives an event to everyone who watches.
func (b *Backend) Emit(event *pb.Event) {
	b.Change(func(s *State) {
		for _, watcher := range s.Watchers {
			watcher <- event
		}
	})
}

func (b *Backend) Token() (string, error)  { return Token, nil }
func (b *Backend) Targets() []*pb.Target   { return b.State().Targets }
func (b *Backend) Findings() []*pb.Finding { return b.State().Findings }
func (b *Backend) Intents() []*pb.Intent   { return b.State().Intents }
func (b *Backend) Silences() []*pb.Silence { return b.State().Silences }

func (b *Backend) Target(name string) (*pb.TargetDetail, bool) {
	s := b.State()
	i := slices.IndexFunc(s.Targets, func(t *pb.Target) bool { return t.GetName() == name })
	if i < 0 {
		return nil, false
	}
	return &pb.TargetDetail{
		Target: s.Targets[i], Findings: of(name, s.Findings), History: of(name, s.History), IgnoreRules: s.IgnoreRules, Acceptances: s.Acceptances,
	}, true
}

func of[T interface{ GetTarget() string }](target string, all []T) []T {
	return slices.DeleteFunc(slices.Clone(all), func(item T) bool { return item.GetTarget() != target })
}

func (b *Backend) AddSilence(_ context.Context, silence *pb.Silence) (*pb.Silence, error) {
	b.Change(func(s *State) {
		silence.Id = fmt.Sprint("s", len(s.Silences)+1)
		s.Silences = append(s.Silences, silence)
	})
	return silence, nil
}

func (b *Backend) RemoveSilence(_ context.Context, id, _ string) (err error) {
	b.Change(func(s *State) {
		rest := slices.DeleteFunc(slices.Clone(s.Silences), func(silence *pb.Silence) bool { return silence.GetId() == id })
		if len(rest) == len(s.Silences) {
			err = fmt.Errorf("silence %s: %w", id, web.ErrNotFound)
		}
		s.Silences = rest
	})
	return err
}

func (b *Backend) Accept(_ context.Context, request *pb.AcceptRequest) (*pb.AcceptResponse, error) {
	b.Change(func(s *State) { s.Accepted = append(s.Accepted, request) })
	others := func(f *pb.Finding) bool {
		return !request.GetBaseline() && !slices.Contains(request.GetIds(), f.GetId())
	}
	return &pb.AcceptResponse{Accepted: slices.DeleteFunc(slices.Clone(b.Findings()), others)}, nil
}

func (b *Backend) Reload(context.Context) error {
	b.Change(func(s *State) { s.Reloads++ })
	return b.State().ReloadErr
}

func (b *Backend) Events(ctx context.Context) (<-chan *pb.Event, error) {
	events := make(chan *pb.Event, 100)
	b.Change(func(s *State) { s.Watchers = append(s.Watchers, events) })
	context.AfterFunc(ctx, func() {
		b.Change(func(s *State) {
			s.Watchers = slices.DeleteFunc(slices.Clone(s.Watchers), func(w chan *pb.Event) bool { return w == events })
			close(events)
		})
	})
	return events, nil
}
