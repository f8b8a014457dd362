// Package catalog holds what netdrift knows of IOS-XE: one schema, the union of several releases of
// Cisco's YANG models, and how each release of the Terraform provider maps its attributes onto it.
//
// The program in ./generate writes it.
//
// The facts are lines of text, one record each, which refer to one another by line number, so that equal
// subtrees are stored once. A record is parsed only when it is asked for. All functions are safe for concurrent use.
package catalog

import (
	_ "embed"
	"iter"
	"strconv"
	"strings"
	"sync"
)

//go:embed catalog.txt
var text string

// Version is the first line of a catalog in the format that this package reads.
const Version = "# netdrift IOS-XE catalog, format 1"

// Ref is the line number of a record. The zero Ref is no record.
type Ref int

var lineStarts = sync.OnceValue(func() []int32 {
	starts := make([]int32, 1, len(text)/32)
	for at := 0; at < len(text); at += strings.IndexByte(text[at:], '\n') + 1 {
		starts = append(starts, int32(at))
	}
	return append(starts, int32(len(text)))
})

// fields splits a record at its tabs. Trailing empty fields are not stored.
func (r Ref) fields() (f [8]string) {
	if r == 0 {
		return f
	}
	starts := lineStarts()
	rest := text[starts[r] : starts[r+1]-1]
	for i := 0; rest != ""; i++ {
		f[i], rest, _ = strings.Cut(rest, "\t")
	}
	return f
}

func (r Ref) name() string {
	line := text[lineStarts()[r]:]
	return line[:strings.IndexAny(line, "\t\n")]
}

func (r Ref) String() string { return strconv.FormatInt(int64(r), 36) }

func parseRef(s string) Ref {
	n, _ := strconv.ParseInt(s, 36, 0) // an empty field is no record
	return Ref(n)
}

// refs is a field that lists records.
type refs string

func (list refs) all() iter.Seq[Ref] {
	return func(yield func(Ref) bool) {
		for s := range strings.FieldsSeq(string(list)) {
			if !yield(parseRef(s)) {
				return
			}
		}
	}
}

// byName holds an index for each field that has been searched. A newer device asks for the same absent names in every read.
var byName sync.Map // field to map[string]Ref

type field struct {
	record Ref
	number int
}

// find returns the record of that name among those that a field lists.
func (f field) find(name string) (Ref, bool) {
	cached, ok := byName.Load(f)
	if !ok {
		index := map[string]Ref{}
		for r := range refs(f.record.fields()[f.number]).all() {
			index[r.name()] = r
		}
		cached, _ = byName.LoadOrStore(f, index)
	}
	index, _ := cached.(map[string]Ref)
	r, ok := index[name]
	return r, ok
}

// index is the last record: the schema's top, the resource types, the modules and the provider releases.
func index() Ref { return Ref(len(lineStarts()) - 2) }

// Releases lists the provider releases, oldest first.
func Releases() []string { return strings.Fields(index().fields()[4]) }

// Module is a YANG module.
type Module struct{ Name, Prefix, Namespace string }

// Modules lists the YANG modules.
func Modules() []Module {
	var modules []Module
	for r := range refs(index().fields()[3]).all() {
		f := r.fields()
		modules = append(modules, Module{f[0], f[1], f[2]})
	}
	return modules
}
