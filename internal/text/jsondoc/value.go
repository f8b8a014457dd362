// Package jsondoc holds a JSON document as a tree of concrete values, with numbers exact and members in order.
package jsondoc

import (
	"iter"
	"slices"
	"strconv"

	"github.com/netdrift/netdrift/model"
)

// Kind is the type of a Value.
type Kind uint8

// The kinds. Unknown is the string model.Unknown.
const (
	Null Kind = iota
	Unknown
	Bool
	Number
	String
	Array
	Object
)

// Value is one JSON value. Its methods take a nil Value as null, so that look-ups can be chained.
type Value struct {
	Name  string // as a member of an object
	Kind  Kind
	Text  string  // of a scalar: a string's content, or a number or boolean as written
	Items []Value // an array's elements, or an object's members
}

// Get returns the member of that name, or for an array the element of that index, or nil.
func (v *Value) Get(name string) *Value {
	if v.Is(Array) {
		if i, err := strconv.Atoi(name); err == nil && i >= 0 && i < len(v.Items) {
			return &v.Items[i]
		}
		return nil
	}
	for item := range v.All() {
		if item.Name == name {
			return item
		}
	}
	return nil
}

// At follows names and indexes.
func (v *Value) At(path ...string) *Value {
	for _, name := range path {
		v = v.Get(name)
	}
	return v
}

// All yields the elements or members.
func (v *Value) All() iter.Seq[*Value] {
	return func(yield func(*Value) bool) {
		for i := 0; v != nil && i < len(v.Items) && yield(&v.Items[i]); i++ {
		}
	}
}

// Is reports whether v is of that kind.
func (v *Value) Is(kind Kind) bool {
	if v == nil {
		return kind == Null
	}
	return v.Kind == kind
}

// IsSet reports whether v is neither null nor unknown.
func (v *Value) IsSet() bool { return !v.Is(Null) && !v.Is(Unknown) }

// IsScalar reports whether v is a boolean, a number or a string.
func (v *Value) IsScalar() bool { return v.Is(Bool) || v.Is(Number) || v.Is(String) }

// String returns a scalar's text, else "".
func (v *Value) String() string {
	if !v.IsScalar() {
		return ""
	}
	return v.Text
}

// Set adds a member to an object, or replaces its namesake.
func (v *Value) Set(name string, member Value) {
	member.Name = name
	if old := v.Get(name); old != nil {
		*old = member
		return
	}
	v.Items = append(v.Items, member)
}

// Delete removes a member from an object.
func (v *Value) Delete(name string) {
	v.Items = slices.DeleteFunc(v.Items, func(member Value) bool { return member.Name == name })
}

// Conceal makes every scalar in v unknown, and reports whether there was one.
func (v *Value) Conceal() (changed bool) {
	if v.IsScalar() {
		v.Kind, v.Text = Unknown, model.Unknown
		return true
	}
	for item := range v.All() {
		changed = item.Conceal() || changed
	}
	return changed
}
