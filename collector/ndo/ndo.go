// Package ndo collects the documents of Nexus Dashboard Orchestrator.
//
// A root is the API path of a document, such as api/v1/schemas/ID. In a root, {SCHEMA/TEMPLATE} stands for the id of
// that template's tenant, and needs the schema to be a root too. Only paths on a fixed list are ever requested.
package ndo

import (
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"hash/maphash"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/netdrift/netdrift/collector"
	ndoclient "github.com/netdrift/netdrift/internal/client/ndo"
	"github.com/netdrift/netdrift/model"
)

// Options say where an orchestrator is and how to log in.
type Options struct {
	// URL is the address of the Nexus Dashboard, such as https://nd.example.com.
	URL string
	// Standalone is set for an orchestrator that does not run on Nexus Dashboard.
	Standalone bool
	// TLS verifies the orchestrator. Nil means the system's roots.
	TLS *tls.Config

	Username string
	// Password is called at each login, so that a rotated secret takes effect.
	Password func() (string, error)
	// Domain is the name of the login domain, or empty for the default.
	Domain string

	// Backoff is the first pause after a busy answer. The default is 4 s.
	Backoff time.Duration
}

// Decoder turns documents into a tree. The trees of single documents must merge into that of all.
type Decoder interface {
	// Decode reads one JSON object whose keys are API paths and whose values are NDO's answers.
	Decode(documents []byte) (model.Node, error)
}

// New returns a source for one orchestrator. It does not connect.
func New(options Options, decoder Decoder) (collector.Source, error) {
	client, err := ndoclient.New(ndoclient.Options(options))
	if err != nil {
		return nil, err
	}
	return &source{
		client: client, decoder: decoder, standalone: options.Standalone, seed: maphash.MakeSeed(),
		watchEvery: 5 * time.Second, trustFor: 5 * time.Minute,
	}, nil
}

type source struct {
	client     *ndoclient.Client
	decoder    Decoder
	standalone bool
	seed       maphash.Seed

	watchEvery time.Duration
	// trustFor bounds how long a counter spares a read: it is not known that every edit raises it.
	trustFor time.Duration

	kept     map[string]document      // from the last whole read; only Read uses it
	lastSeen atomic.Pointer[counters] // by that read
}

func (s *source) Close() error {
	s.client.Close()
	return nil
}

// Watch asks for the counters every few seconds, and triggers a read when one is not what the last read saw.
func (s *source) Watch(ctx context.Context, roots []string, sink collector.Sink) error {
	ticker := time.NewTicker(s.watchEvery)
	defer ticker.Stop()
	for {
		seen := s.lastSeen.Load()
		if seen != nil && !slices.ContainsFunc(roots, func(root string) bool { return (*seen)[root] != "" }) {
			return fmt.Errorf("NDO lists no version counter for these documents: %w", errors.ErrUnsupported)
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-ticker.C:
		}
		now, err := s.counters(ctx, roots)
		if err != nil {
			return err
		}
		seen = s.lastSeen.Load()
		if seen == nil || slices.ContainsFunc(roots, func(root string) bool { return now[root] != (*seen)[root] }) {
			sink.Trigger("")
		}
	}
}

// counters holds each schema and template that NDO lists, by its path, with its version counter or "".
type counters map[string]json.Number

const (
	schemasFolder   = "api/v1/schemas/"
	templatesFolder = "api/v1/templates/"
)

// counters reads the lists that the roots need. One that this release or this account lacks lists nothing.
func (s *source) counters(ctx context.Context, roots []string) (counters, error) {
	type summary struct {
		ID, TemplateID string
		Counter        json.Number `json:"_updateVersion"`
	}
	var schemas struct{ Schemas []summary }
	var templates []summary
	for _, list := range []struct {
		folder, name string
		into         any
	}{{schemasFolder, "list-identity", &schemas}, {templatesFolder, "summaries", &templates}} {
		if !slices.ContainsFunc(roots, func(root string) bool { return strings.HasPrefix(root, list.folder) && !isLookup(root) }) {
			continue
		}
		body, err := s.client.Get(ctx, list.folder+list.name)
		if err == nil {
			_ = json.Unmarshal(body, list.into) // what has another shape gives no counter, and is read in full
		} else if !notOffered(err) {
			return nil, err
		}
	}
	listed := counters{}
	for _, schema := range schemas.Schemas {
		listed[schemasFolder+schema.ID] = schema.Counter
	}
	for _, template := range templates {
		listed[templatesFolder+template.TemplateID] = template.Counter
	}
	return listed, nil
}

// notOffered reports that NDO refused a path for good, as it does one that it lacks or that the account may not see.
func notOffered(err error) bool {
	refusal, ok := errors.AsType[*ndoclient.Error](err)
	return ok && refusal.Final()
}
