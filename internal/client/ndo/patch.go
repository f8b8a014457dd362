package ndo

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// ErrMoved says that a patch does not fit the document: an entry is absent, or is not where it was.
var ErrMoved = errors.New("the document has changed since the patch was made")

// Operation is one step of a JSON Patch (RFC 6902): add, replace, remove or test.
type Operation struct {
	Op    string          `json:"op"`
	Path  string          `json:"path"`
	Value json.RawMessage `json:"value,omitempty"`
}

// Patched returns a document with the operations applied. As on NDO, a pointer may pick a list's entry by its name.
func Patched(document []byte, patch []Operation) ([]byte, error) {
	return patched(document, patch, false)
}

// patched can also refuse to add what is there already, which JSON Patch has no way to ask.
func patched(document []byte, patch []Operation, onlyNew bool) ([]byte, error) {
	tree, err := parse(document)
	if err != nil {
		return nil, err
	}
	for _, op := range patch {
		if !slices.Contains([]string{"add", "replace", "remove", "test"}, op.Op) || !strings.HasPrefix(op.Path, "/") {
			return nil, fmt.Errorf("%q at %q is not an operation that NDO takes", op.Op, op.Path)
		}
		var value any
		if op.Op != "remove" {
			value, err = parse(op.Value)
		}
		verb := op.Op
		if verb == "add" && onlyNew {
			verb = "create"
		}
		if err == nil {
			tree, err = edit(tree, verb, strings.Split(op.Path, "/")[1:], value)
		}
		if err != nil {
			return nil, fmt.Errorf("%s %s: %w", op.Op, op.Path, err)
		}
	}
	return json.Marshal(tree)
}

func parse(data []byte) (tree any, err error) {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	return tree, decoder.Decode(&tree)
}

var unescape = strings.NewReplacer("~1", "/", "~0", "~")

// edit returns node after one operation at the pointer's tokens.
func edit(node any, op string, tokens []string, value any) (any, error) {
	if len(tokens) == 0 {
		if op != "test" {
			return value, nil
		}
		if !reflect.DeepEqual(node, value) && fmt.Sprint(node) != fmt.Sprint(value) {
			return nil, ErrMoved
		}
		return node, nil
	}
	token, last := unescape.Replace(tokens[0]), len(tokens) == 1
	adds := last && (op == "add" || op == "create")
	var err error
	switch node := node.(type) {
	case map[string]any:
		child, present := node[token]
		switch {
		case adds && op == "create" && child != nil && child != "":
			err = ErrMoved
		case adds:
			node[token] = value
		case !present:
			err = ErrMoved
		case last && op == "remove":
			delete(node, token)
		default:
			node[token], err = edit(child, op, tokens[1:], value)
		}
		return node, err
	case []any:
		i := position(node, token)
		switch {
		case adds && op == "create" && slices.ContainsFunc(node, func(entry any) bool { return repeats(value, entry) }):
			return nil, ErrMoved
		case adds && i >= 0 && i <= len(node):
			return slices.Insert(node, i, value), nil
		case i < 0 || i >= len(node):
			return nil, ErrMoved
		case last && op == "remove":
			return slices.Delete(node, i, i+1), nil
		}
		node[i], err = edit(node[i], op, tokens[1:], value)
		return node, err
	}
	return nil, ErrMoved
}

// repeats reports whether a new entry says nothing, short of its own lists, that an old one does not.
func repeats(fresh, old any) bool {
	switch fresh := fresh.(type) {
	case []any:
		return true
	case map[string]any:
		if ref, ok := old.(string); ok {
			return sameRef(fresh, ref)
		}
		members, _ := old.(map[string]any)
		for name, value := range fresh {
			if !repeats(value, members[name]) {
				return false
			}
		}
		return true
	}
	return fresh == old
}

// sameRef compares a reference as it is written, an object of names, with one as it is read, /kind/name/kind/name.
func sameRef(object map[string]any, ref string) bool {
	var written, read []string
	for _, name := range object {
		written = append(written, fmt.Sprint(name))
	}
	for pair := range slices.Chunk(strings.Split(ref, "/")[1:], 2) {
		read = append(read, pair[len(pair)-1])
	}
	slices.Sort(written)
	slices.Sort(read)
	return slices.Equal(written, read)
}

func position(list []any, token string) int {
	if token == "-" {
		return len(list)
	}
	if i, err := strconv.Atoi(token); err == nil {
		return i
	}
	return slices.IndexFunc(list, func(entry any) bool {
		members, _ := entry.(map[string]any)
		return nameOf(members) == token
	})
}

// nameOf returns what a pointer calls an entry: its name, its site and template, or the name of its template object.
func nameOf(entry map[string]any) string {
	if name, ok := entry["name"].(string); ok {
		return name
	}
	if site, ok := entry["siteId"].(string); ok {
		return fmt.Sprint(site, "-", entry["templateName"])
	}
	for _, kind := range []string{"epg", "externalEpg", "anp", "bd", "contract", "serviceGraph", "l3out", "vrf"} {
		if ref, ok := entry[kind+"Ref"].(string); ok && ref != "" {
			return path.Base(ref)
		}
	}
	return ""
}
