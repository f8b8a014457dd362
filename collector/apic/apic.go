// Package apic reads an ACI fabric through the REST API of its controllers.
//
// A root is the DN of a subtree, such as uni/tn-shop or uni/infra. Only its configurable properties
// are read, unless the root ends in ?rsp-prop-include=all. A root such as uni/tn-*?class=fvTenant is the list
// of a class, whose DNs start that way. With &rsp-subtree=full its objects come with their subtrees.
package apic

import (
	"hash/maphash"
	"time"

	"github.com/netdrift/netdrift/collector"
	apicclient "github.com/netdrift/netdrift/internal/client/apic"
	"github.com/netdrift/netdrift/model"
)

// Options say where a fabric is and how to log in.
type Options = apicclient.Config

// Credentials identify a user.
type Credentials = apicclient.Credentials

// Decoder turns an APIC's answer into a tree. Its objects are nested, or flat with a dn, and may come twice.
// The trees of several answers must merge into that of all. One answer has only the member "netdrift", a readRecord.
type Decoder interface {
	Decode(answer []byte) (model.Node, error)
}

// New returns a source that is also a collector.Auditor and a collector.RootReader. It does not connect.
func New(options Options, decoder Decoder) (collector.Source, error) {
	client, err := apicclient.New(options)
	if err != nil {
		return nil, err
	}
	return &source{
		client: client, decoder: decoder, credentials: options.Credentials,
		seed: maphash.MakeSeed(), tooBig: map[apicclient.Query]time.Time{},
	}, nil
}

type source struct {
	client      *apicclient.Client
	decoder     Decoder
	credentials func() (Credentials, error)

	recent recentRecords

	// These belong to Read and ReadRoots.
	tooBig map[apicclient.Query]time.Time // when each was last refused
	seed   maphash.Seed
	roots  []string        // of the last good read
	parts  map[string]part // what that read had, by root
}

var _ collector.Auditor = (*source)(nil)

// Close implements collector.Source.
func (s *source) Close() error {
	s.client.Close()
	return nil
}
