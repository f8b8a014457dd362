// Package ndo collects the documents of Nexus Dashboard Orchestrator.
//
// A root is the API path of a document, such as api/v1/schemas/ID. In a root, {SCHEMA/TEMPLATE} stands for the id of
// that template's tenant, and needs the schema to be a root too. Only paths on a fixed list are ever requested.
package ndo

import (
	"errors"
	"hash/maphash"
	"sync/atomic"
	"time"

	"github.com/netdrift/netdrift/collector"
	ndoclient "github.com/netdrift/netdrift/internal/client/ndo"
	"github.com/netdrift/netdrift/model"
)

// Options say where an orchestrator is and how to log in.
type Options = ndoclient.Options

// Decoder turns documents into a tree.
type Decoder interface {
	// Decode reads one JSON object whose keys are API paths and whose values are NDO's answers.
	Decode(documents []byte) (model.Node, error)
	// Join merges the trees of single documents, by their paths. That of a document which does not exist is absent.
	Join(documents map[string]model.Node) model.Node
}

// New returns a source for one orchestrator. It is also a collector.Auditor. It does not connect.
func New(options Options, decoder Decoder) (collector.Source, error) {
	client, err := ndoclient.New(options)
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

	kept atomic.Pointer[map[string]document] // from the last good read, by path
}

// last returns what the last good read kept of a document.
func (s *source) last(path string) document {
	if kept := s.kept.Load(); kept != nil {
		return (*kept)[path]
	}
	return document{}
}

func (s *source) Close() error {
	s.client.Close()
	return nil
}

// notOffered reports that NDO refused a path for good, as it does one that it lacks or that the account may not see.
func notOffered(err error) bool {
	refusal, ok := errors.AsType[*ndoclient.Error](err)
	return ok && refusal.Final()
}
