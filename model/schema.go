package model

import (
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
)

// Shape is the form of a node.
type Shape uint8

// The shapes. An entry of a List or a LeafList is a direct child of the node that holds the list.
const (
	Container Shape = iota // exists only through its children
	Presence               // means something even when empty: a flag, or a container that is one
	List
	Leaf
	LeafList
)

// Definition is what a platform knows about one node.
type Definition struct {
	Name       string // as it stands in a path; unique among its siblings
	Module     string
	Shape      Shape
	Keys       []string // of a List: leaves whose own definitions say how they compare and whether they are secret
	Ordered    bool     // the order of the entries has meaning
	Secret     bool     // the value is never kept: a key is masked, and a leaf is sealed
	Encoding   bool     // a Secret leaf that only says how the secret beside it is encoded; it is kept as Hidden
	HasDefault bool
	Default    string

	// Canonical maps every spelling of a value to one. Nil compares as text.
	Canonical func(string) string

	// Scrub replaces the secrets inside a value by Hidden, before it is kept or compared. It may be applied twice,
	// and does not change its argument. Nil keeps values as they are.
	Scrub func([]byte) []byte

	// ReadSecret returns the text by which a Secret leaf's value is compared, and the Scheme of its Seal.
	// The text is empty where the device shows a mask. Nil is for a secret that the device does not give back,
	// which is never compared with a declared one.
	ReadSecret func(value, encoding string) (text, scheme string)

	// Cases holds the choices that the node lies in, among its siblings.
	Cases []Case

	// Respell is for a node whose children can say one thing in several ways. It returns live, spelt as declared is
	// wherever the two mean the same. Nil compares the children as they are.
	Respell func(live, declared Node) Node

	// Ref is the Catalog's own handle on this node.
	Ref int
}

// Catalog supplies definitions. Each is asked for once, when first met.
type Catalog interface {
	// Child defines the child of parent that goes by name. Several names may lead to one Definition.Name.
	Child(parent *Schema, name string) (Definition, bool)
}

// MaxAdopted bounds the undefined names that devices can add below one node.
const MaxAdopted = 2048

// Schema is one place in a platform's tree. It grows as nodes are met, so a large model costs only what is used.
type Schema struct {
	Definition

	parent  *Schema
	index   int // among the parent's children; trees store this in place of the name
	key     int // 1 + its place among the parent's keys, or 0
	adopted bool
	source  *schemaSource

	aboveSecret atomic.Bool // a secret leaf has been met somewhere below

	growing  sync.Mutex
	children atomic.Pointer[schemaChildren]
}

type schemaSource struct {
	catalog    Catalog
	maskKey    MaskKey
	remembered sync.Map // from a mask to the text, which exists nowhere else
	unmasked   sync.Map // the same for the masks of Maskers
}

type schemaChildren struct {
	byIndex []*Schema
	byName  map[string]*Schema
	adopted map[adoptedName]*Schema
}

type adoptedName struct {
	name, keys string
	shape      Shape
}

var noChildren = &schemaChildren{byName: map[string]*Schema{}, adopted: map[adoptedName]*Schema{}}

// NewSchema returns the nameless root of a platform's tree.
func NewSchema(catalog Catalog, key MaskKey) *Schema {
	root := &Schema{Definition: Definition{Shape: Presence}, source: &schemaSource{catalog: catalog, maskKey: key}}
	root.children.Store(noChildren)
	return root
}

// Parent returns nil for the root.
func (s *Schema) Parent() *Schema { return s.parent }

// IsKey reports whether s is a key of its list. A tree holds those in the entry's Step, not as children.
func (s *Schema) IsKey() bool { return s.key > 0 }

// Adopted reports whether s came from Adopt.
func (s *Schema) Adopted() bool { return s.adopted }

// Child returns the child that the catalog knows by that name, or nil.
func (s *Schema) Child(name string) *Schema {
	if child := s.children.Load().byName[name]; child != nil {
		return child
	}
	return s.define(name)
}

// ChildBytes is Child without the allocation, for decoders.
func (s *Schema) ChildBytes(name []byte) *Schema {
	if child := s.children.Load().byName[string(name)]; child != nil {
		return child
	}
	return s.define(string(name))
}

func (s *Schema) define(name string) *Schema {
	definition, ok := s.source.catalog.Child(s, name)
	if !ok {
		return nil
	}
	s.growing.Lock()
	defer s.growing.Unlock()
	next := *s.children.Load()
	child := next.byName[definition.Name]
	if child == nil {
		child = s.newChild(&next, definition)
	}
	next.byName = maps.Clone(next.byName)
	next.byName[name], next.byName[definition.Name] = child, child
	s.children.Store(&next)
	return child
}

// Adopt returns a child that the catalog does not know, such as one of a newer release.
// Children of one name, shape and keys are the same. It returns nil when s has too many.
func (s *Schema) Adopt(definition Definition) *Schema {
	name := adoptedName{definition.Name, strings.Join(definition.Keys, " "), definition.Shape}
	if child := s.children.Load().adopted[name]; child != nil {
		return child
	}
	s.growing.Lock()
	defer s.growing.Unlock()
	next := *s.children.Load()
	if child := next.adopted[name]; child != nil || len(next.adopted) >= MaxAdopted {
		return child
	}
	child := s.newChild(&next, definition)
	child.adopted = true
	next.adopted = maps.Clone(next.adopted)
	next.adopted[name] = child
	s.children.Store(&next)
	return child
}

func (s *Schema) newChild(into *schemaChildren, definition Definition) *Schema {
	child := &Schema{
		Definition: definition,
		parent:     s,
		index:      len(into.byIndex),
		key:        slices.Index(s.Keys, definition.Name) + 1,
		source:     s.source,
	}
	child.children.Store(noChildren)
	if child.IsSecretLeaf() {
		for above := s; above != nil; above = above.parent {
			above.aboveSecret.Store(true)
		}
	}
	into.byIndex = append(slices.Clip(into.byIndex), child)
	return child
}

// Equal reports whether two spellings are one value. Two secrets that cannot be compared count as equal.
func (s *Schema) Equal(a, b string) bool {
	switch {
	case a == b:
		return true
	case s.IsSecretLeaf():
		return sameSecret(a, b)
	case IsMask(a) || IsMask(b):
		return s.IsForeignMask(a) || s.IsForeignMask(b) || s.MaskValue(a) == s.MaskValue(b)
	}
	return s.Canonical != nil && s.Canonical(a) == s.Canonical(b)
}

// IsDefault reports whether a leaf has this value when it is absent.
func (s *Schema) IsDefault(value string) bool { return s.HasDefault && s.Equal(s.Default, value) }

func (s *Schema) canonical(value string) string {
	if s.Canonical == nil {
		return value
	}
	return s.Canonical(value)
}
