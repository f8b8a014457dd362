package iosxe

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/netdrift/netdrift/internal/client/netconf"
	"github.com/netdrift/netdrift/model"
)

const yangNamespace = "urn:ietf:params:xml:ns:yang:1"

// write answers the operations on datastores.
func (s *netconfServer) write(from *session, operation *element) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	datastore := "running"
	if operation.child("target").child("candidate") != nil {
		datastore = "candidate"
	}
	name, candidate := operation.Name.Local, s.device.options.Candidate
	if holder := s.locks[datastore]; holder != nil && holder != from || name == "lock" && datastore == "candidate" && len(s.pending) > 0 {
		return rpcError("lock-denied", "the configuration database is locked by another session")
	}
	var err error
	switch {
	case name == "lock" && (candidate || datastore == "running"):
		s.locks[datastore] = from
	case name == "unlock":
		delete(s.locks, datastore)
	case name == "edit-config" && !candidate && datastore == "running":
		err = s.device.write(from.user, editing(operation.child("config")))
	case name == "edit-config" && candidate && datastore == "candidate":
		pending := append(s.pending, editing(operation.child("config"))) //nolint:gocritic // kept only if it applies
		if _, err = applyAll(s.device.current(), pending); err == nil {
			s.pending = pending
		}
	case name == "commit" && candidate:
		err = s.commit(from, operation.child("confirmed") != nil)
	case name == "cancel-commit" && s.confirming == from:
		s.rollBack()
	case name == "discard-changes" && candidate:
		s.pending = nil
	default:
		return rpcError("operation-not-supported", "Unsupported capability")
	}
	if err != nil {
		return rpcError("invalid-value", err.Error())
	}
	return ok
}

func (s *netconfServer) commit(from *session, tentative bool) error {
	before := s.device.current()
	if err := s.device.write(from.user, s.pending...); err != nil {
		return err
	}
	s.pending, s.confirming = nil, nil
	if tentative && s.device.options.ConfirmedCommit {
		s.rollback, s.confirming = before, from
	}
	return nil
}

func (s *netconfServer) rollBack() {
	_ = s.device.change(s.confirming.user, func(model.Node) (model.Node, error) { return s.rollback, nil }) // the edit cannot fail
	s.confirming = nil
}

// release frees a session's locks. Its edits stay in the candidate, where they stand in the way of the next lock.
func (s *netconfServer) release(ended *session) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.confirming == ended {
		s.rollBack()
	}
	maps.DeleteFunc(s.locks, func(_ string, holder *session) bool { return holder == ended })
}

func editing(config *element) edit {
	return func(tree model.Node) (model.Node, error) {
		if config == nil {
			return tree, errors.New("edit-config lacks its config")
		}
		return editChildren(tree, nil, config)
	}
}

// editChildren applies the elements inside parent, which stands for the node at path, in their order.
func editChildren(tree model.Node, path model.Path, parent *element) (model.Node, error) {
	for _, e := range parent.children {
		step, err := e.step(cmp.Or(path.Last().Schema, tree.Schema))
		if err != nil {
			return tree, err
		}
		if step.Schema.IsKey() {
			continue
		}
		at := path.Append(step)
		operation := e.attribute(netconf.BaseNamespace, "operation")
		switch exists := tree.At(at).Exists(); {
		case operation == "delete" && !exists, operation == "create" && exists:
			return tree, fmt.Errorf("cannot %s %s", operation, step.Schema.Name)
		case operation == "delete", operation == "remove":
			tree = tree.Without(at)
			continue
		case step.Schema.Shape == model.Leaf || step.Schema.Shape == model.LeafList:
			tree = tree.With(path, step.Schema.Leaf(e.value()))
		case operation == "replace" || !exists:
			tree = tree.With(path, step.Empty())
		}
		tree, err = editChildren(tree, at, e)
		if err != nil {
			return tree, err
		}
		if where := e.attribute(yangNamespace, "insert"); where != "" {
			tree, err = move(tree, at, where, e.anchor(step.Schema))
			if err != nil {
				return tree, err
			}
		}
	}
	return tree, nil
}

// move puts an entry first or last in its list, or before or after an anchor.
func move(tree model.Node, entry model.Path, where string, anchor model.Step) (model.Node, error) {
	parent, list := entry.Parent(), entry.Last().Schema
	others := entriesOf(tree.Without(entry).At(parent), list)
	beside := slices.IndexFunc(others, func(other model.Node) bool { return other.Is(anchor) })
	places := map[string]int{"first": 0, "last": len(others)}
	if beside >= 0 {
		places["before"], places["after"] = beside, beside+1
	}
	place, found := places[where]
	if !found || !list.Ordered {
		return tree, fmt.Errorf("cannot insert %s %s the given entry", list.Name, where)
	}
	entries := slices.Insert(others, place, tree.At(entry))
	tree = tree.Without(parent.Append(list.Step()))
	for _, next := range entries {
		tree = tree.With(parent, next)
	}
	return tree, nil
}

// element is parsed XML. Its methods take a nil one as empty.
type element struct {
	xml.StartElement
	text     string
	children []*element
}

func parseXML(message []byte) (*element, error) {
	decoder := xml.NewDecoder(bytes.NewReader(message))
	for open := []*element{{}}; len(open) <= model.MaxDepth; {
		token, err := decoder.Token()
		if err != nil {
			return nil, err
		}
		switch top := open[len(open)-1]; token := token.(type) {
		case xml.StartElement:
			child := &element{StartElement: token.Copy()}
			top.children, open = append(top.children, child), append(open, child)
		case xml.CharData:
			top.text += string(token)
		case xml.EndElement:
			open = open[:len(open)-1]
			if len(open) == 1 {
				return top, nil
			}
		}
	}
	return nil, errors.New("the XML is nested too deeply")
}

func (e *element) child(name string) *element {
	if e != nil {
		if at := slices.IndexFunc(e.children, func(child *element) bool { return child.Name.Local == name }); at >= 0 {
			return e.children[at]
		}
	}
	return nil
}

func (e *element) attribute(namespace, name string) string {
	for _, attr := range e.Attr {
		if attr.Name == (xml.Name{Space: namespace, Local: name}) {
			return attr.Value
		}
	}
	return ""
}

// value is a leaf's text. An identity gets its module's name in place of a prefix.
func (e *element) value() string {
	if prefix, identity, found := strings.Cut(e.text, ":"); found && e.attribute("xmlns", prefix) != "" {
		return codec().Module(e.attribute("xmlns", prefix)) + ":" + identity
	}
	return e.text
}

var keyPredicate = regexp.MustCompile(`\[[^=]+=(?:'([^']*)'|"([^"]*)")\]`)

// anchor names the entry beside which the element is to be inserted.
func (e *element) anchor(list *model.Schema) model.Step {
	if list.Shape == model.LeafList {
		return list.Step(e.attribute(yangNamespace, "value"))
	}
	var keys []string
	for _, match := range keyPredicate.FindAllStringSubmatch(e.attribute(yangNamespace, "key"), -1) {
		keys = append(keys, match[1]+match[2])
	}
	return list.Step(keys...)
}

// step finds the element in the schema, and like a device insists on its namespace and its keys.
func (e *element) step(parent *model.Schema) (model.Step, error) {
	schema := parent.Child(codec().Module(e.Name.Space) + ":" + e.Name.Local)
	if schema == nil || codec().Namespace(schema.Module) != e.Name.Space {
		return model.Step{}, fmt.Errorf("unknown element %s in namespace %s", e.Name.Local, e.Name.Space)
	}
	if schema.Shape == model.LeafList {
		return schema.Step(e.value()), nil
	}
	var keys []string
	for _, name := range schema.Keys {
		key := e.child(name)
		if key == nil {
			return model.Step{}, fmt.Errorf("%s lacks its key %s", schema.Name, name)
		}
		keys = append(keys, key.value())
	}
	return schema.Step(keys...), nil
}
