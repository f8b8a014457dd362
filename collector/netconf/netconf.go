// Package netconf collects a device's configuration over NETCONF.
//
// It reads the running datastore with a subtree filter, and never locks it. Notifications only trigger reads.
package netconf

import (
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"hash/maphash"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/netdrift/netdrift/collector"
	netconfclient "github.com/netdrift/netdrift/internal/client/netconf"
	"github.com/netdrift/netdrift/model"
)

// subscribeTimeout bounds the start of a watch, whose own context has no deadline.
const subscribeTimeout = time.Minute

// Options say how to reach a device. The functions and KnownHosts are consulted for each connection.
type Options struct {
	// Address is host:port.
	Address string
	// KnownHosts is the path of an OpenSSH known_hosts file.
	KnownHosts string
	// Fingerprint pins the host key, as "SHA256:…" in the form that ssh-keygen -l prints. It wins over KnownHosts.
	Fingerprint string
	// Credentials gives the login. With an encrypted PrivateKey, the password is the key's passphrase.
	Credentials func() (username, password string, err error)
	// PrivateKey, if set, gives a key in PEM or OpenSSH form.
	PrivateKey func() ([]byte, error)
	// MaxMessage bounds a received message, in bytes. The default is 256 MiB.
	MaxMessage int
}

// Decoder turns a device's XML into a tree, and supplies all that is particular to the platform.
type Decoder interface {
	collector.Completeness
	// PushFilter returns the XPath for a yang-push subscription to the configuration.
	PushFilter() string
	// Decode reads a whole rpc-reply.
	Decode(reply []byte) (model.Node, error)
	// Namespace returns the XML namespace of a YANG module.
	Namespace(module string) string
}

// New returns a source for one device. Its roots have the form "module:name".
func New(options Options, decoder Decoder) collector.Source {
	return &source{options: netconfclient.Options(options), decoder: decoder, dialing: semaphore.NewWeighted(1), seed: maphash.MakeSeed()}
}

type source struct {
	options netconfclient.Options
	decoder Decoder

	// Reads and notifications share one session where the device allows it.
	dialing *semaphore.Weighted
	shared  *netconfclient.Client

	seed   maphash.Seed
	digest uint64
	tree   model.Node
}

func (s *source) Read(ctx context.Context, roots []string) (model.Node, error) {
	tree, err := s.read(ctx, roots)
	if err != nil {
		return model.Node{}, fmt.Errorf("NETCONF %s: %w", s.options.Address, err)
	}
	return tree, nil
}

func (s *source) read(ctx context.Context, roots []string) (model.Node, error) {
	var filter []xml.Name
	for _, root := range slices.Concat(s.decoder.RequiredRoots(), collector.OptionalRoots(s.decoder, roots)) {
		module, name, _ := strings.Cut(root, ":")
		filter = append(filter, xml.Name{Space: s.decoder.Namespace(module), Local: name})
	}
	client, err := s.session(ctx)
	if err != nil {
		return model.Node{}, err
	}
	reply, err := client.GetConfig(ctx, filter)
	if err != nil && client.Err() != nil && ctx.Err() == nil {
		// The session may have ended for no fault of the device's, as it does with a watch.
		if client, err = s.session(ctx); err == nil {
			reply, err = client.GetConfig(ctx, filter)
		}
	}
	if err != nil {
		return model.Node{}, err
	}
	if digest := maphash.Bytes(s.seed, reply.Body); digest != s.digest || !s.tree.Exists() {
		tree, err := s.decoder.Decode(reply.XML)
		if err != nil {
			return model.Node{}, err
		}
		s.digest, s.tree = digest, tree
	}
	return s.tree, s.decoder.CheckComplete(s.tree)
}

func (s *source) Watch(ctx context.Context, _ []string, sink collector.Sink) error {
	return fmt.Errorf("NETCONF %s: %w", s.options.Address, s.watch(ctx, sink))
}

func (s *source) watch(ctx context.Context, sink collector.Sink) error {
	client, err := s.subscribe(ctx)
	if err != nil {
		return err
	}
	// Only the end of its session ends a subscription.
	defer client.Close()
	// The first trigger is for what changed while nobody listened.
	for change := (netconfclient.Change{}); err == nil; change, err = client.NextChange(ctx) {
		sink.Trigger(change.User)
	}
	return err
}

func (s *source) subscribe(ctx context.Context) (*netconfclient.Client, error) {
	ctx, cancel := context.WithTimeout(ctx, subscribeTimeout)
	defer cancel()
	client, err := s.session(ctx)
	if err != nil {
		return nil, err
	}
	own := !client.Supports("interleave")
	if own {
		if client, err = netconfclient.Dial(ctx, s.options); err != nil {
			return nil, err
		}
	}
	err = client.Subscribe(ctx, s.decoder.PushFilter())
	if err == nil {
		return client, nil
	}
	if own {
		_ = client.Close()
	}
	if !errors.Is(err, netconfclient.ErrBusy) && (errors.Is(err, netconfclient.ErrRefused) || errors.Is(err, netconfclient.ErrDenied)) {
		err = fmt.Errorf("%w: %w", errors.ErrUnsupported, err)
	}
	return nil, err
}

func (s *source) session(ctx context.Context) (*netconfclient.Client, error) {
	if err := s.dialing.Acquire(ctx, 1); err != nil {
		return nil, fmt.Errorf("still connecting: %w", err)
	}
	defer s.dialing.Release(1)
	var err error
	if s.shared == nil || s.shared.Err() != nil {
		s.shared, err = netconfclient.Dial(ctx, s.options)
	}
	return s.shared, err
}

func (s *source) Close() error {
	if s.shared == nil {
		return nil
	}
	return s.shared.Close()
}
