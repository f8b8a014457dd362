// Package apic reads an ACI fabric through the REST API of its controllers.
//
// A root is the DN of a subtree, such as uni/tn-shop or uni/infra. Only its configurable properties
// are read, unless the root ends in ?rsp-prop-include=all. A root such as uni/tn-*?class=fvTenant is the list
// of a class, whose DNs start that way. With &rsp-subtree=full its objects come with their subtrees.
package apic

import (
	"crypto/tls"
	"errors"
	"hash/maphash"
	"time"

	"github.com/netdrift/netdrift/collector"
	apicclient "github.com/netdrift/netdrift/internal/client/apic"
	"github.com/netdrift/netdrift/model"
)

// Options say where a fabric is and how to log in.
type Options struct {
	// URLs are the controllers, such as https://apic1.example.com. One is used until it fails.
	URLs []string
	// TLS verifies the controllers. Nil means the system's roots.
	TLS *tls.Config
	// Credentials is called for every request, so that a rotated secret takes effect.
	Credentials func() (Credentials, error)
	// Backoff is the first pause after a busy answer; each further one doubles. The default is 500 ms.
	Backoff time.Duration
	// Rate is the most requests that are sent in a second. The default is 20.
	Rate int
}

// Credentials identify a user: by Key if there is one, else by Password.
type Credentials struct {
	Username string
	Password string
	Domain   string // the login domain, for a remote user

	Key             []byte // an RSA private key in PEM
	CertificateName string // of the user's certificate on the APIC; the default is the user's name
}

// Decoder turns an APIC's answer into a tree. Its objects are nested, or flat with a dn, and may come twice.
// The trees of several answers must merge into that of all. One answer has only the member "netdrift", a readRecord.
type Decoder interface {
	Decode(answer []byte) (model.Node, error)
}

// New returns a source that is also a collector.Auditor and a collector.RootReader. It does not connect.
func New(options Options, decoder Decoder) (collector.Source, error) {
	if options.Credentials == nil {
		return nil, errors.New("no APIC credentials are given")
	}
	client, err := apicclient.New(apicclient.Config{
		URLs: options.URLs, TLS: options.TLS, Backoff: options.Backoff, Rate: options.Rate,
		Credentials: func() (apicclient.Credentials, error) {
			credentials, err := options.Credentials()
			return apicclient.Credentials(credentials), err
		},
	})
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
