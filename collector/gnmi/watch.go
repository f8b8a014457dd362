package gnmi

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"github.com/netdrift/netdrift/collector"
	gnmiclient "github.com/netdrift/netdrift/internal/client/gnmi"
	"github.com/netdrift/netdrift/model"
)

var (
	errSilent = errors.New("a read found a change that the subscription never told")
	errUnsure = errors.New("only a read can tell what the notification means")
)

func (s *source) Watch(ctx context.Context, roots []string, sink collector.Sink) error {
	required := s.decoder.RequiredRoots()
	roots = slices.DeleteFunc(slices.Concat(required, collector.OptionalRoots(s.decoder, roots)), func(root string) bool {
		return !s.decoder.Subscribable(root)
	})
	var err error
	if !s.sampling {
		err = s.subscribe(ctx, roots, gnmiclient.OnChange, sink)
		s.sampling = errors.Is(err, errSilent) || refused(err)
	}
	if s.sampling {
		err = s.subscribe(ctx, roots, s.sampleInterval, sink)
		if refused(err) && len(roots) > len(required) {
			err = s.subscribe(ctx, required, s.sampleInterval, sink)
		}
		if refused(err) {
			s.sampling, err = false, fmt.Errorf("%w: %w", errors.ErrUnsupported, err)
		}
	}
	return fmt.Errorf("gNMI %s: %w", s.address, err)
}

func refused(err error) bool {
	return errors.Is(err, gnmiclient.ErrRefused) || errors.Is(err, gnmiclient.ErrNotFound)
}

func (s *source) subscribe(ctx context.Context, roots []string, period time.Duration, sink collector.Sink) error {
	ctx, end := context.WithCancelCause(ctx)
	defer end(nil)
	sub := &subscription{source: s, roots: roots}
	if period == gnmiclient.OnChange {
		sub.silence = time.AfterFunc(time.Hour, func() {
			if !sub.notified.Load() {
				end(errSilent)
			}
		})
		sub.silence.Stop()
		defer sub.silence.Stop()
		s.onChange.Store(sub)
		defer s.onChange.Store(nil)
	}
	pending := coalescer{push: func(changes []gnmiclient.Change) {
		sink.Push(func(tree model.Node) (model.Node, error) { return sub.edit(tree, changes) })
	}}
	defer pending.close()
	err := s.client.Subscribe(ctx, roots, period, func(message *gnmiclient.Message) error {
		sub.synced = sub.synced || message.Synced
		// Some releases send samples that hold only a timestamp. That is not "all deleted".
		if len(message.Changes) > 0 {
			if sub.synced {
				sub.notified.Store(true)
			}
			pending.add(message.Changes)
		}
		return nil
	})
	return cmp.Or(context.Cause(ctx), err)
}

// subscription applies what it is sure of, and leaves the rest to a read.
type subscription struct {
	source *source
	roots  []string

	synced bool
	path   model.Path // scratch

	notified atomic.Bool // The subscription has told of a change since the last read.
	silence  *time.Timer // ends a subscription that has missed a change
}

// noteRead is told after each read whether that found a change. A device may accept ON_CHANGE and never fire it,
// which shows when a change is found and the subscription, given a sample's time, still says nothing.
func (s *subscription) noteRead(changed bool) {
	if s.notified.Swap(false) {
		s.silence.Stop()
	} else if changed {
		s.silence.Reset(s.source.sampleInterval)
	}
}

func (s *subscription) edit(tree model.Node, changes []gnmiclient.Change) (model.Node, error) {
	var replaced []string
	for i, change := range changes {
		var err error
		s.path, err = resolve(s.path[:0], tree.Schema, change)
		if err == nil && len(s.path) > 1 {
			tree, err = s.editBelowRoot(tree, change)
		} else if root := s.rootOf(change); root != "" && !slices.Contains(replaced, root) {
			replaced = append(replaced, root)
			tree, err = s.replaceRoot(tree, root, changes[i:i+1])
		} else {
			err = errUnsure
		}
		if err != nil {
			return model.Node{}, err
		}
	}
	return tree, nil
}

// rootOf names the root that an update holds whole, or else is empty.
func (s *subscription) rootOf(change gnmiclient.Change) string {
	if depth, top := locate(change); depth == 1 && !change.Deleted {
		for _, root := range s.roots {
			if bytes.Equal(localName([]byte(root)), localName(top)) {
				return root
			}
		}
	}
	return ""
}

func (s *subscription) replaceRoot(tree model.Node, root string, update []gnmiclient.Change) (model.Node, error) {
	part, changed, err := s.source.snapshot(root, update, true)
	if err != nil {
		return model.Node{}, err
	}
	required := s.source.required(root)
	if required && !part.HasChildren() || !required && changed {
		return model.Node{}, errUnsure // Nothing shows whether this sample is complete.
	}
	tree = graft(tree, part)
	return tree, s.source.decoder.CheckComplete(tree)
}

func (s *subscription) editBelowRoot(tree model.Node, change gnmiclient.Change) (model.Node, error) {
	if change.Deleted {
		rest := tree.Without(s.path)
		if rest.Same(tree) {
			return model.Node{}, errUnsure // The tree may have it under another key, as it has a range of VLANs.
		}
		return rest, s.source.decoder.CheckComplete(rest)
	}
	// An object may hold all of its node or only what changed, and "" also stands for an absent leaf.
	schema, content := s.path.Last().Schema, bytes.TrimSpace(change.JSON)
	if len(content) == 0 || schema.Shape == model.List || content[0] == '{' || string(content) == `""` {
		return model.Node{}, errUnsure
	}
	return s.set(tree, s.path, content)
}

// set replaces the value at path below node, going down the tree only once.
func (s *subscription) set(node model.Node, path model.Path, content []byte) (model.Node, error) {
	if path[0].Schema.IsKey() {
		return node, nil
	}
	if !slices.ContainsFunc(path, func(step model.Step) bool { return step.Schema.Shape == model.List }) {
		return s.source.decoder.DecodeAt(node, path, content)
	}
	child := node.Child(path[0])
	if !child.Exists() {
		return model.Node{}, errUnsure // A new entry comes leaf by leaf, without its place in an ordered list.
	}
	child, err := s.set(child, path[1:], content)
	if err != nil {
		return model.Node{}, err
	}
	return node.With(nil, child), nil
}
