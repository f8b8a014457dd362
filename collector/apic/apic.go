// Package apic reads an ACI fabric through the REST API of its controllers.
//
// A root is the DN of a subtree, such as uni/tn-shop or uni/infra. Only its configurable properties
// are read, unless the root ends in ?rsp-prop-include=all.
package apic

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"hash/maphash"
	"strings"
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
type Decoder interface {
	Decode(answer []byte) (model.Node, error)
}

// New returns a source that is also a collector.Auditor. It does not connect.
func New(options Options, decoder Decoder) (collector.Source, error) {
	if options.Credentials == nil {
		return nil, errors.New("no APIC credentials are given")
	}
	client, err := apicclient.New(apicclient.Config{
		URLs: options.URLs, TLS: options.TLS, Backoff: options.Backoff,
		Credentials: func() (apicclient.Credentials, error) {
			credentials, err := options.Credentials()
			return apicclient.Credentials(credentials), err
		},
	})
	if err != nil {
		return nil, err
	}
	return &source{client: client, decoder: decoder, seed: maphash.MakeSeed(), tooBig: map[apicclient.Query]time.Time{}}, nil
}

type source struct {
	client  *apicclient.Client
	decoder Decoder

	// These belong to Read.
	tooBig   map[apicclient.Query]time.Time // when each was last refused
	seed     maphash.Seed
	lastHash uint64
	lastTree model.Node
}

var _ collector.Auditor = (*source)(nil)

const readAttempts = 3

// Read implements collector.Source. It starts over when its answers do not fit together.
func (s *source) Read(ctx context.Context, roots []string) (model.Node, error) {
	for attempt := 1; ; attempt++ {
		objects, err := (&cycle{source: s}).read(ctx, roots)
		switch {
		case err == nil:
			return s.decode(objects)
		case !errors.Is(err, errMoved) || attempt == readAttempts:
			return model.Node{}, err
		}
	}
}

// decode joins objects into one answer. One that has not changed is not decoded again.
func (s *source) decode(objects []apicclient.Object) (model.Node, error) {
	var hash maphash.Hash
	hash.SetSeed(s.seed)
	size := 0
	for _, object := range objects {
		_, _ = hash.Write(object) // never fails
		size += len(object) + 1
	}
	if s.lastTree.Exists() && hash.Sum64() == s.lastHash {
		return s.lastTree, nil
	}

	answer := append(make([]byte, 0, size+16), `{"imdata":[`...)
	for i, object := range objects {
		if i > 0 {
			answer = append(answer, ',')
		}
		answer = append(answer, object...)
	}
	tree, err := s.decoder.Decode(append(answer, "]}"...))
	if err != nil {
		return model.Node{}, fmt.Errorf("decode the APIC's answer: %w", err)
	}
	s.lastHash, s.lastTree = hash.Sum64(), tree
	return tree, nil
}

// Close implements collector.Source.
func (s *source) Close() error {
	s.client.Close()
	return nil
}

func queryOf(root string) apicclient.Query {
	dn, all := strings.CutSuffix(root, "?rsp-prop-include=all")
	return apicclient.Query{DN: dn, ConfigOnly: !all}
}
