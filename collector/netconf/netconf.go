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
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/netdrift/netdrift/collector"
	netconfclient "github.com/netdrift/netdrift/internal/client/netconf"
	"github.com/netdrift/netdrift/model"
)

// subscribeTimeout bounds the start of a watch, whose own context has no deadline.
const subscribeTimeout = time.Minute

// Options say how to reach a device.
type Options = netconfclient.Options

// Decoder turns a device's XML into a tree, and supplies all that is particular to the platform.
type Decoder interface {
	collector.Completeness
	// PushFilter returns the XPath for a yang-push subscription to the configuration.
	PushFilter() string
	// IsOwnUser reports whether a notification's user is a process of the device, and so names no person.
	IsOwnUser(name string) bool
	// SyncRequest returns the RPC that asks whether the API's copy of the configuration is current.
	SyncRequest() string
	// CheckSync reads the reply to that, and returns why the copy lags, or nil.
	CheckSync(reply []byte) error
	// UnsavedPath returns the leaf that tells of unsaved configuration, in the form "/module:top/…/leaf".
	UnsavedPath() string
	// Decode reads a whole rpc-reply.
	Decode(reply []byte) (model.Node, error)
	// Namespace returns the XML namespace of a YANG module.
	Namespace(module string) string
}

// New returns a source for one device. Its roots have the form "module:name".
func New(options Options, decoder Decoder) collector.Source {
	return &source{options: options, decoder: decoder, dialing: semaphore.NewWeighted(1), seed: maphash.MakeSeed()}
}

type source struct {
	options netconfclient.Options
	decoder Decoder

	// Reads and notifications share one session where the device allows it.
	dialing *semaphore.Weighted
	shared  atomic.Pointer[netconfclient.Client]

	lag           collector.LagTracker
	syncChecked   bool
	nextSyncCheck time.Time

	seed   maphash.Seed
	digest uint64
	tree   model.Node
}

func (s *source) Read(ctx context.Context, roots []string) (model.Node, error) {
	tree, err := s.lag.Read(ctx, s, func() (model.Node, error) { return s.read(ctx, roots) })
	if err != nil {
		return model.Node{}, fmt.Errorf("NETCONF %s: %w", s.options.SSH.Address, err)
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
		client, err = s.session(ctx)
		if err == nil {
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
		s.digest, s.tree = digest, tree.Sharing(s.tree)
	}
	return s.tree, s.decoder.CheckComplete(s.tree)
}

func (s *source) Watch(ctx context.Context, _ []string, sink collector.Sink) error {
	return fmt.Errorf("NETCONF %s: %w", s.options.SSH.Address, s.watch(ctx, sink))
}

func (s *source) watch(ctx context.Context, sink collector.Sink) error {
	client, err := s.subscribe(ctx)
	if err != nil {
		return err
	}
	// Only the end of its session ends a subscription, so one that the device has terminated is renewed on a new session.
	defer client.Close()
	// The first trigger is for what changed while nobody listened.
	for change := (netconfclient.Change{}); err == nil; change, err = client.NextChange(ctx) {
		if s.decoder.IsOwnUser(change.User) {
			change.User = ""
		}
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
		client, err = netconfclient.Dial(ctx, s.options)
		if err != nil {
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
	if refused(err) {
		err = fmt.Errorf("%w: %w", errors.ErrUnsupported, err)
	}
	return nil, err
}

func (s *source) session(ctx context.Context) (*netconfclient.Client, error) {
	if err := s.dialing.Acquire(ctx, 1); err != nil {
		return nil, fmt.Errorf("still connecting: %w", err)
	}
	defer s.dialing.Release(1)
	if client := s.shared.Load(); client != nil && client.Err() == nil {
		return client, nil
	}
	client, err := netconfclient.Dial(ctx, s.options)
	s.shared.Store(client)
	return client, err
}

func (s *source) Close() error {
	if client := s.shared.Load(); client != nil {
		return client.Close()
	}
	return nil
}
