package iosxe

import (
	"errors"
	"fmt"
	"sync"
	"weak"

	"github.com/netdrift/netdrift/internal/platform/iosxe"
	"github.com/netdrift/netdrift/model"
)

// ConsoleUser is the author of the changes that Go methods make.
const ConsoleUser = "console"

// codec keeps secrets in clear, as a device does.
var codec = sync.OnceValue(iosxe.NewVerbatim)

var errDeviceRefused = errors.New("inconsistent value: Device refused one or more commands")

// An edit makes one tree from another.
type edit func(model.Node) (model.Node, error)

// Load replaces the configuration with a JSON or XML one, adding native/version if that lacks it.
func (d *Device) Load(config []byte) error {
	tree := codec().Schema().Step().Empty()
	if len(config) > 0 {
		var err error
		tree, err = codec().Decode(config)
		if err != nil {
			return fmt.Errorf("simulated device: %w", err)
		}
	}
	if version := must(tree.Schema.ParsePath("/native/version")); !tree.At(version).Exists() {
		tree = tree.With(version.Parent(), version.Last().Schema.Leaf("17.15"))
	}
	return d.change(ConsoleUser, func(model.Node) (model.Node, error) { return tree, nil })
}

// Merge lays JSON content over the node at a gNMI path, as the Terraform provider's writes do:
// leaves are replaced, and the entries of lists and leaf-lists add up. The path "/" takes a whole document.
func (d *Device) Merge(path, content string) error {
	return d.changeAt(path, func(at model.Path) edit { return merging(at, []byte(content)) })
}

// Replace makes JSON content all that the node at a gNMI path holds.
func (d *Device) Replace(path, content string) error {
	return d.changeAt(path, func(at model.Path) edit { return replacing(at, []byte(content)) })
}

// Delete removes the node at a gNMI path. One entry of a leaf-list is written bgp[.=65001].
func (d *Device) Delete(path string) error { return d.changeAt(path, deleting) }

// Config returns the configuration as JSON, secrets included.
func (d *Device) Config() []byte { return codec().EncodeJSON(d.current()) }

func merging(path model.Path, content []byte) edit {
	return func(tree model.Node) (model.Node, error) {
		addition, err := codec().DecodeAt(tree.Empty(), path, content)
		return tree.Merge(addition), err
	}
}

func replacing(path model.Path, content []byte) edit {
	return func(tree model.Node) (model.Node, error) { return codec().DecodeAt(tree, path, content) }
}

func deleting(path model.Path) edit {
	return func(tree model.Node) (model.Node, error) { return tree.Without(path), nil }
}

func (d *Device) changeAt(path string, at func(model.Path) edit) error {
	parsed, err := codec().Schema().ParsePath(path)
	if err == nil {
		err = d.change(ConsoleUser, at(parsed))
	}
	if err != nil {
		return fmt.Errorf("simulated device: %s: %w", path, err)
	}
	return nil
}

// write is a change that came over the network, and so is subject to the quirks.
func (d *Device) write(user string, edits ...edit) error {
	switch quirks := d.currentQuirks(); {
	case quirks.RefuseWrites:
		return errDeviceRefused
	case quirks.IgnoreWrites:
		return nil
	}
	return d.change(user, edits...)
}

// change applies all of the edits or none.
func (d *Device) change(user string, edits ...edit) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	tree, err := applyAll(d.tree, edits)
	if err != nil || tree.Same(d.tree) {
		return err
	}
	d.tree, d.encoded, d.unsaved = tree, weak.Pointer[[]byte]{}, true
	if d.quirks.OnChange == OnChangeWorks {
		for w := range d.watchers {
			w.enqueue(revision{tree: tree, user: user})
		}
	}
	return nil
}

func applyAll(tree model.Node, edits []edit) (_ model.Node, err error) {
	for _, apply := range edits {
		tree, err = apply(tree)
		if err != nil {
			break
		}
	}
	return tree, err
}

func (d *Device) current() model.Node {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.tree
}

// content returns the JSON of the node at path.
func (d *Device) content(path model.Path) []byte {
	d.mu.Lock()
	defer d.mu.Unlock()
	if len(path) != 1 || path[0].Schema.Name != "native" {
		return contentAt(d.tree, path)
	}
	encoded := d.encoded.Value()
	if encoded == nil {
		encoded = new(contentAt(d.tree, path))
		d.encoded = weak.Make(encoded)
	}
	return *encoded
}

// contentAt answers for an absent node as a device does: with success.
func contentAt(tree model.Node, path model.Path) []byte {
	last := path.Last()
	if isCollection(last) {
		if entries := entriesOf(tree.At(path.Parent()), last.Schema); len(entries) > 0 {
			content := []byte{'['}
			for _, entry := range entries {
				content = append(append(content, codec().EncodeJSON(entry)...), ',')
			}
			return append(content[:len(content)-1], ']')
		}
	}
	switch node := tree.At(path); {
	case node.Exists():
		return codec().EncodeJSON(node)
	case last.Schema.Shape == model.Leaf:
		return []byte(`""`)
	default:
		return []byte("{}")
	}
}

func isCollection(step model.Step) bool {
	return step.Schema != nil && step.Keys() == nil && (step.Schema.Shape == model.List || step.Schema.Shape == model.LeafList)
}

func entriesOf(parent model.Node, collection *model.Schema) (entries []model.Node) {
	for _, child := range parent.Sorted() {
		if child.Schema == collection {
			entries = append(entries, child)
		}
	}
	return entries
}

// revision is the configuration after a change.
type revision struct {
	tree model.Node
	user string
	// terminated tells a NETCONF subscription to end.
	terminated bool
}

// watcher is a subscription's queue of changes.
type watcher struct{ revisions chan revision }

// enqueue never blocks: the oldest revision makes room, since the newer ones include it.
func (w *watcher) enqueue(r revision) {
	for {
		select {
		case w.revisions <- r:
			return
		default:
		}
		select {
		case <-w.revisions:
		default:
		}
	}
}

// watch returns the present configuration, and those that follow it until stop is called.
func (d *Device) watch() (now model.Node, later <-chan revision, stop func()) {
	w := &watcher{make(chan revision, 32)}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.watchers[w] = struct{}{}
	return d.tree, w.revisions, func() {
		d.mu.Lock()
		defer d.mu.Unlock()
		delete(d.watchers, w)
	}
}
