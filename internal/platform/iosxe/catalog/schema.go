package catalog

import (
	"iter"
	"strings"
)

// Flags is a set of one-letter facts about a record.
type Flags string

// Has reports whether the set holds a flag.
func (f Flags) Has(flag Flags) bool { return strings.Contains(string(f), string(flag)) }

// The flags of a Node. It has exactly one of the first four.
const (
	Container  Flags = "C"
	List       Flags = "L"
	Leaf       Flags = "V"
	LeafList   Flags = "A"
	Presence   Flags = "p" // a container that means something when it is empty
	Ordered    Flags = "o" // ordered-by user
	Deprecated Flags = "d" // or obsolete
	Secret     Flags = "s" // some provider release calls it sensitive
	Unreadable Flags = "u" // some provider release sends it and never reads it back
)

// Node is a data node of the schema. Choices and cases are no nodes, as in data: see Ref.Cases.
type Node struct {
	Name    string // has its module in front only where a sibling has the same name
	Flags   Flags
	Module  string // empty where it is the parent's
	Keys    []string
	Type    Ref
	Default string
}

// Top returns the node above all modules' roots.
func Top() Ref { return parseRef(index().fields()[1]) }

// Node reads the record of a schema node.
func (r Ref) Node() Node {
	f := r.fields()
	if flags := Flags(f[1]); flags.Has(Leaf) || flags.Has(LeafList) {
		return Node{Name: f[0], Flags: flags, Module: f[2], Type: parseRef(f[3]), Default: f[4]}
	}
	return Node{Name: f[0], Flags: Flags(f[1]), Module: f[2], Keys: strings.Fields(f[3])}
}

// Child finds a schema node's child by its Name.
func (r Ref) Child(name string) (Ref, bool) { return field{r, 5}.find(name) }

// Twins names the siblings that a schema node succeeds, or that succeed it.
func (r Ref) Twins() []string { return strings.Fields(r.fields()[6]) }

// Cases yields each choice that a schema node lies in, below its parent, with the case that holds it.
func (r Ref) Cases() iter.Seq2[string, string] {
	return func(yield func(choice, name string) bool) {
		for pair := range strings.FieldsSeq(r.fields()[7]) {
			if choice, name, _ := strings.Cut(pair, "="); !yield(choice, name) {
				return
			}
		}
	}
}

// Children yields a schema node's children.
func (r Ref) Children() iter.Seq[Ref] { return refs(r.fields()[5]).all() }

// Type is a leaf's YANG type, with typedefs, leafrefs and nested unions resolved.
type Type struct {
	// Members are a union's alternatives in order, or the one type. Each is a built-in type's name,
	// or that of a typedef whose values have several spellings. An integer carries its bounds: "uint8 0 63".
	Members []string

	// Numbers gives the number for each name that only spells one, such as "80" for the port "www".
	Numbers map[string]string
}

// Type reads the record of a type.
func (r Ref) Type() Type {
	f := r.fields()
	t := Type{Members: strings.Split(f[0], "|"), Numbers: map[string]string{}}
	for pair := range strings.FieldsSeq(f[1]) {
		name, number, _ := strings.Cut(pair, "=")
		t.Numbers[name] = number
	}
	return t
}
