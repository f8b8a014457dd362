// Package gnmi collects a device's configuration over gNMI.
//
// It reads with Get, and watches with an ON_CHANGE subscription, or with a SAMPLE one where the device refuses
// that or proves silent on it.
package gnmi

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"hash/maphash"
	"net"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/netdrift/netdrift/collector"
	gnmiclient "github.com/netdrift/netdrift/internal/client/gnmi"
	"github.com/netdrift/netdrift/internal/client/login"
	"github.com/netdrift/netdrift/model"
)

// Options say how to reach a device.
type Options struct {
	// Address is host:port.
	Address string
	// TLS is nil for plaintext.
	TLS *tls.Config
	// Credentials is asked before each call. It is nil where a client certificate is the whole login.
	Credentials func() (username, password string, err error)
	// SampleInterval is the period of a SAMPLE subscription. The default is 10 s.
	SampleInterval time.Duration
	// MaxMessage bounds a received message, in bytes. The default is 256 MiB.
	MaxMessage int
	// Dial, if set, opens the TCP connection, as a jump host does.
	Dial func(ctx context.Context, network, address string) (net.Conn, error)
	// Logins, if set, pauses credentials that have been refused.
	Logins *login.Guard
}

// Decoder turns JSON_IETF values into a tree, and supplies all that is particular to the platform.
type Decoder interface {
	collector.Completeness
	// Subscribable reports whether a root is quiet enough to subscribe to.
	Subscribable(root string) bool
	// UnsavedPath returns the leaf that tells of unsaved configuration, in gNMI string form.
	UnsavedPath() string
	// Schema is the root of the trees.
	Schema() *model.Schema
	// DecodeAt returns node with what lies at path below it replaced by JSON content, which it does not keep.
	// For a whole tree and the empty path, the content is a document.
	DecodeAt(node model.Node, path model.Path, content []byte) (model.Node, error)
}

// New returns a source for one device. Its roots have the form "module:name".
func New(options Options, decoder Decoder) collector.Source {
	client := gnmiclient.NewClient(gnmiclient.Options{
		Address: options.Address, TLS: options.TLS, Credentials: options.Credentials, MaxMessage: options.MaxMessage,
		Dial: options.Dial, Logins: options.Logins,
	})
	return &source{
		address:        options.Address,
		sampleInterval: cmp.Or(options.SampleInterval, 10*time.Second),
		client:         client,
		decoder:        decoder,
		seed:           maphash.MakeSeed(),
		known:          map[string]snapshot{},
	}
}

type source struct {
	address        string
	sampleInterval time.Duration
	client         *gnmiclient.Client
	decoder        Decoder

	capable  bool // The device is known to speak JSON_IETF. Only Read uses it.
	sampling bool // ON_CHANGE was refused or stayed silent. Only Watch uses it.
	onChange atomic.Pointer[subscription]

	seed  maphash.Seed
	mu    sync.Mutex
	known map[string]snapshot // by root
}

func (s *source) Read(ctx context.Context, roots []string) (model.Node, error) {
	tree, err := s.read(ctx, roots)
	if err != nil {
		return model.Node{}, fmt.Errorf("gNMI %s: %w", s.address, err)
	}
	return tree, nil
}

func (s *source) read(ctx context.Context, roots []string) (model.Node, error) {
	if err := s.checkEncoding(ctx); err != nil {
		return model.Node{}, err
	}
	tree, changed, err := s.getRequired(ctx)
	if err != nil {
		return model.Node{}, err
	}
	if subscription := s.onChange.Load(); subscription != nil {
		subscription.noteRead(changed)
	}
	// Each root has a Get of its own, since a device refuses a whole request over one module that it lacks.
	for _, root := range collector.OptionalRoots(s.decoder, roots) {
		part, _, err := s.get(ctx, root)
		if err != nil && !s.lacks(ctx, root, err) {
			return model.Node{}, fmt.Errorf("%s: %w", root, err)
		}
		tree = graft(tree, part)
	}
	return tree, nil
}

// getRequired reads the roots that every device has, and reports whether they differ from the last answer.
func (s *source) getRequired(ctx context.Context) (tree model.Node, changed bool, err error) {
	for _, root := range s.decoder.RequiredRoots() {
		part, partChanged, err := s.get(ctx, root)
		if err != nil {
			return model.Node{}, false, err
		}
		tree, changed = graft(tree, part), changed || partChanged
	}
	return tree, changed, s.decoder.CheckComplete(tree)
}

func (s *source) required(root string) bool { return slices.Contains(s.decoder.RequiredRoots(), root) }

func (s *source) get(ctx context.Context, root string) (tree model.Node, changed bool, err error) {
	err = s.client.Get(ctx, root, func(reply *gnmiclient.Message) (err error) {
		tree, changed, err = s.snapshot(root, reply.Changes, false)
		return err
	})
	return tree, changed, err
}

func (s *source) checkEncoding(ctx context.Context) error {
	if s.capable {
		return nil
	}
	capabilities, err := s.client.Capabilities(ctx)
	if errors.Is(err, gnmiclient.ErrRefused) {
		err = nil // The Get will tell.
	} else if err == nil && !capabilities.JSONIETF {
		err = errors.New("the device does not offer the JSON_IETF encoding")
	}
	s.capable = err == nil
	return err
}

// lacks reports whether a failed Get proves that the device has no such root.
func (s *source) lacks(ctx context.Context, root string, failure error) bool {
	if !errors.Is(failure, gnmiclient.ErrRefused) {
		return errors.Is(failure, gnmiclient.ErrNotFound)
	}
	module, _, _ := strings.Cut(root, ":")
	capabilities, err := s.client.Capabilities(ctx)
	return err == nil && len(capabilities.Modules) > 0 && !slices.Contains(capabilities.Modules, module)
}

// Unsaved implements collector.SaveChecker.
func (s *source) Unsaved(ctx context.Context) (bool, error) {
	value, err := s.client.GetLeaf(ctx, s.decoder.UnsavedPath())
	if err != nil && !refused(err) && !errors.Is(err, gnmiclient.ErrDenied) {
		return false, err
	}
	// A release without the leaf answers with success and "".
	unsaved, err := strconv.ParseBool(strings.Trim(value, "\" \n"))
	if err != nil {
		return false, errors.ErrUnsupported
	}
	return unsaved, nil
}

func (s *source) Close() error { return s.client.Close() }
