package gnmi

import (
	"bytes"
	"errors"
	"fmt"
	"hash/maphash"
	"slices"

	gnmiclient "github.com/netdrift/netdrift/internal/client/gnmi"
	"github.com/netdrift/netdrift/model"
)

// snapshot is a tree that holds one root, and the digest of the bytes that it came from.
type snapshot struct {
	digest uint64
	tree   model.Node
	// overtaken is the digest of what a read has replaced, until the subscription has caught up.
	// A sample that brings it back may have been taken before that read.
	overtaken uint64
}

// snapshot decodes updates that together are all of a root. Nearly every read brings the bytes of the one before,
// and then costs only their hash.
func (s *source) snapshot(root string, updates []gnmiclient.Change, sampled bool) (tree model.Node, changed bool, err error) {
	var hash maphash.Hash
	hash.SetSeed(s.seed)
	for _, update := range updates {
		// A sample and a Get spell the root's own path differently, and should still match.
		if depth, _ := locate(update); depth > 1 {
			_, _ = hash.Write(update.Prefix)
			_, _ = hash.Write(update.Path)
		}
		_, _ = hash.Write(update.JSON)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	last, seen := s.known[root]
	switch digest := hash.Sum64(); {
	case seen && digest == last.digest:
		if sampled {
			s.known[root] = snapshot{digest: digest, tree: last.tree}
		}
		return last.tree, false, nil
	case sampled && digest == last.overtaken:
		return model.Node{}, false, errUnsure
	}
	empty := s.decoder.Schema().Step().Empty()
	tree = empty
	for _, update := range updates {
		part, err := s.decode(empty, root, update)
		if err != nil {
			return model.Node{}, false, err
		}
		tree = tree.Merge(part)
	}
	next := snapshot{digest: hash.Sum64(), tree: tree.Sharing(last.tree)}
	if !sampled {
		next.overtaken = last.digest
	}
	s.known[root] = next
	return next.tree, seen && !tree.Same(last.tree), nil
}

// decode places an update by its own path, which need not be the one that was asked for.
func (s *source) decode(empty model.Node, root string, update gnmiclient.Change) (model.Node, error) {
	if update.JSON == nil {
		return model.Node{}, errors.New("the device sent a value that is not JSON_IETF")
	}
	if depth, _ := locate(update); depth == 1 {
		if top := empty.Schema.Child(root); top != nil && s.required(root) {
			return s.decoder.DecodeAt(empty, model.Path{top.Step()}, update.JSON) // A required root is large, so it is not copied.
		}
		// As part of a document, a root that the schema lacks is kept too.
		return s.decoder.DecodeAt(empty, nil, slices.Concat(fmt.Appendf(nil, "{%q:", root), update.JSON, []byte("}")))
	}
	path, err := resolve(nil, empty.Schema, update)
	if err != nil {
		return model.Node{}, err
	}
	return s.decoder.DecodeAt(empty, path, update.JSON)
}

// graft puts the roots of part into tree, in place of their namesakes.
func graft(tree, part model.Node) model.Node {
	if !tree.Exists() {
		return part
	}
	for root := range part.Children() {
		if !tree.Child(root.Step).Same(root) {
			tree = tree.With(nil, root)
		}
	}
	return tree
}

// locate returns the number of elements in a change's path, and the first one's name.
func locate(change gnmiclient.Change) (depth int, top []byte) {
	for _, path := range [...]gnmiclient.Path{change.Prefix, change.Path} {
		_ = path.Elems(func(elem gnmiclient.Elem) error {
			if depth == 0 {
				top = elem.Name
			}
			depth++
			return nil
		})
	}
	return depth, top
}

// resolve appends the steps of a change's path.
func resolve(path model.Path, at *model.Schema, change gnmiclient.Change) (model.Path, error) {
	for _, part := range [...]gnmiclient.Path{change.Prefix, change.Path} {
		if err := part.Elems(func(elem gnmiclient.Elem) error {
			if len(path) == model.MaxDepth {
				return fmt.Errorf("the device sent a path of more than %d elements", model.MaxDepth)
			}
			if last := path.Last(); last.Schema != nil && last.Schema.Shape == model.List && last.Is(last.Schema.Step()) {
				return fmt.Errorf("the device sent a path through %s without its keys", at.Name)
			}
			child := at.ChildBytes(elem.Name)
			if child == nil {
				return fmt.Errorf("the device sent a path with the unknown name %.80q", elem.Name)
			}
			step, err := keyedStep(child, elem)
			path, at = append(path, step), child
			return err
		}); err != nil {
			return nil, err
		}
	}
	return path, nil
}

func keyedStep(schema *model.Schema, elem gnmiclient.Elem) (model.Step, error) {
	keys, given := append(make([]string, 0, 4), schema.Keys...), 0
	for name, value := range elem.Keys {
		at := slices.Index(schema.Keys, string(localName(name)))
		if at < 0 {
			return model.Step{}, fmt.Errorf("the device sent the unknown key %.80q for %s", name, schema.Name)
		}
		keys[at] = string(value)
		given++
	}
	if given != 0 && given != len(keys) {
		return model.Step{}, fmt.Errorf("the device sent %d keys for %s, which has %d", given, schema.Name, len(keys))
	}
	return schema.Step(keys[:given]...), nil
}

func localName(name []byte) []byte { return name[bytes.IndexByte(name, ':')+1:] }
