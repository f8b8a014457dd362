package config

import (
	"encoding"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v4"

	"github.com/netdrift/netdrift/internal/text/suggest"
)

// field describes the value being decoded, for messages.
type field struct {
	at   place
	name string
	enum string
}

// key is what a mapping's key stands for in a struct.
type key struct {
	value    reflect.Value
	enum     string
	fromFile bool // the NAME_file form of a Secret
}

// foreignKeys are keys of other tools, and what to write here.
var foreignKeys = map[string]string{
	"insecure":             "pin the certificate with tls.fingerprint, or set gnmi.plaintext for no TLS at all",
	"insecure_skip_verify": "certificates are always verified; pin a self-signed one with tls.fingerprint",
	"skip_verify":          "certificates are always verified; pin a self-signed one with tls.fingerprint",
	"host":                 `write it under the protocol, as in gnmi: {address: "192.0.2.1:9339"}`,
	"address":              `write it under the protocol, as in gnmi: {address: "192.0.2.1:9339"}`,
	"port":                 `write it in the address, as in "192.0.2.1:9339"`,
	"user":                 `write "username"`,
	"devices":              `write "targets"`,
}

func (d *Document) decode(f field, node *yaml.Node, into reflect.Value) {
	node = d.visit(f, node)
	if node == nil {
		return
	}
	if f.at.line == 0 {
		f.at.line = node.Line
	}
	f.at.given = true
	d.places[into.Addr().Interface()] = f.at

	_, isText := into.Addr().Interface().(encoding.TextUnmarshaler)
	switch kind := into.Kind(); {
	case node.Style&yaml.TaggedStyle != 0 && !strings.HasPrefix(node.ShortTag(), "!!"):
		d.refuseAt(f.at, "%s starts with !, which YAML reads as a tag; put it in quotes", f.name)
	case d.untrusted && (into.Type() == reflect.TypeFor[Secret]() || into.Type() == reflect.TypeFor[Path]()):
		d.refuseAt(f.at, "only the config may give %s; name credentials, or set it under defaults", f.name)
	case isNull(node):
		d.refuseAt(f.at, "%s has no value; write %s, or remove it", f.name, shape(into.Type()))
	case kind == reflect.Pointer:
		if into.IsNil() {
			into.Set(reflect.New(into.Type().Elem()))
		}
		d.decode(f, node, into.Elem())
	case node.Kind == yaml.MappingNode && kind == reflect.Struct && into.Type() != reflect.TypeFor[Secret]():
		d.decodeStruct(f, node, into)
	case node.Kind == yaml.MappingNode && kind == reflect.Map:
		d.decodeMap(f, node, into)
	case node.Kind == yaml.SequenceNode && kind == reflect.Slice:
		into.Set(reflect.MakeSlice(into.Type(), len(node.Content), len(node.Content)))
		for i, item := range node.Content {
			d.decode(field{place{file: f.at.file}, "an entry of " + f.name, f.enum}, item, into.Index(i))
		}
	case node.Kind == yaml.ScalarNode && (isText || kind != reflect.Struct && kind != reflect.Map && kind != reflect.Slice):
		d.decodeScalar(f, node.Value, into)
	default:
		d.refuseAt(f.at, "%s must be %s", f.name, shape(into.Type()))
	}
}

// visit follows an alias, and returns nil once aliases have multiplied the document past its limit.
func (d *Document) visit(f field, node *yaml.Node) *yaml.Node {
	d.values++
	if d.values > maxValues {
		d.mistakes = []mistake{{place{file: f.at.file}, fmt.Sprintf("more than the limit of %d values, with aliases expanded", maxValues)}}
		return nil
	}
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

func (d *Document) decodeStruct(f field, node *yaml.Node, into reflect.Value) {
	keys := keysOf(into)
	for _, k := range keys {
		d.places[k.value.Addr().Interface()] = place{file: f.at.file, line: f.at.line}
	}
	d.eachPair(f, node, func(child field, value *yaml.Node) {
		k, known := keys[child.name]
		switch {
		case !known:
			d.refuseAt(child.at, "%s", unknownKey(child.name, f.name, slices.Sorted(maps.Keys(keys))))
		case d.Given(k.value.Addr().Interface()):
			d.refuseAt(child.at, "%[1]s and %[1]s_file are both set; keep one", strings.TrimSuffix(child.name, "_file"))
		case k.fromFile:
			d.decodeSecretFile(child, value, k.value.Addr().Interface().(*Secret))
		default:
			child.enum = k.enum
			d.decode(child, value, k.value)
		}
	})
}

func (d *Document) decodeMap(f field, node *yaml.Node, into reflect.Value) {
	into.Set(reflect.MakeMap(into.Type()))
	d.eachPair(f, node, func(child field, value *yaml.Node) {
		entry := reflect.New(into.Type().Elem()).Elem()
		d.decode(child, value, entry)
		into.SetMapIndex(reflect.ValueOf(child.name), entry)
	})
}

func (d *Document) decodeSecretFile(f field, node *yaml.Node, into *Secret) {
	var path Path
	d.decode(f, node, reflect.ValueOf(&path).Elem())
	*into, d.places[into] = Secret{file: string(path)}, d.places[&path]
	if path != "" {
		d.need(into, f.name, func() error { _, err := into.Read(); return err })
	}
}

// eachPair yields a mapping's own pairs, then those that << merges in and that it does not override.
func (d *Document) eachPair(f field, node *yaml.Node, yield func(field, *yaml.Node)) {
	taken := map[string]bool{}
	for queue := []*yaml.Node{node}; len(queue) > 0; queue = queue[1:] {
		mapping := d.visit(f, queue[0])
		if mapping == nil {
			return
		}
		if mapping.Kind != yaml.MappingNode {
			d.refuseAt(f.at, "<< in %s must name a mapping", f.name)
			return
		}
		lines := map[string]int{}
		for pair := range slices.Chunk(mapping.Content, 2) {
			name, value := d.visit(f, pair[0]), pair[1]
			if name == nil {
				return
			}
			at := place{file: f.at.file, line: name.Line}
			switch {
			case lines[name.Value] != 0:
				d.refuseAt(at, "%q is already set at line %d; keep one", name.Value, lines[name.Value])
			case name.Value == "<<" && value.Kind == yaml.SequenceNode:
				queue = append(queue, value.Content...)
			case name.Value == "<<":
				queue = append(queue, value)
			case !taken[name.Value]:
				yield(field{at: at, name: name.Value}, value)
			}
			lines[name.Value], taken[name.Value] = name.Line, true
		}
	}
}

func (d *Document) decodeScalar(f field, text string, into reflect.Value) {
	var err error
	if !d.untrusted {
		text, err = expand(text)
	}
	if err != nil && d.mode == Full {
		d.refuseAt(f.at, "%s: %v", f.name, err)
		return
	}
	f.at.deferred = err != nil
	d.places[into.Addr().Interface()] = f.at

	switch value := into.Addr().Interface().(type) {
	case encoding.TextUnmarshaler:
		err = value.UnmarshalText([]byte(text))
	case *Path:
		*value, err = resolvePath(f.at.file, text)
	case *time.Duration:
		*value, err = ParseDuration(text)
	default:
		err = setPlain(into, text, f.enum)
	}
	if err != nil {
		d.refuseAt(f.at, "%s: %v", f.name, err)
	}
}

// setPlain takes a scalar as it was typed, so that the name 007 or the release 0.10 stays what it is.
func setPlain(into reflect.Value, text, enum string) error {
	switch {
	case into.Kind() == reflect.Bool:
		value, err := parseBool(text)
		into.SetBool(value)
		return err
	case into.CanInt():
		value, err := strconv.ParseUint(text, 10, into.Type().Bits()-1)
		if err != nil {
			return fmt.Errorf("%q is not a whole number of 0 or more", text)
		}
		into.SetInt(int64(value))
	case enum != "" && !slices.Contains(strings.Split(enum, ","), text):
		return fmt.Errorf("%q is unknown; %s", text, suggest.Instead(text, strings.Split(enum, ",")))
	default:
		into.SetString(text)
	}
	return nil
}

func keysOf(value reflect.Value) map[string]key {
	keys := map[string]key{}
	for declared, member := range value.Fields() {
		name, option, _ := strings.Cut(declared.Tag.Get("yaml"), ",")
		switch {
		case option == "inline":
			maps.Copy(keys, keysOf(member))
		case name == "" || name == "-":
		case declared.Type == reflect.TypeFor[Secret]():
			keys[name], keys[name+"_file"] = key{value: member}, key{value: member, fromFile: true}
		default:
			keys[name] = key{value: member, enum: declared.Tag.Get("enum")}
		}
	}
	return keys
}

var afterKey = regexp.MustCompile(`(?s)[:= ].*`)

func unknownKey(name, parent string, known []string) string {
	// What follows the name in password:abc may be a secret.
	if bare := afterKey.ReplaceAllString(name, ""); bare != name {
		return fmt.Sprintf("write a colon and a space after %q", bare)
	}
	advice := foreignKeys[strings.ReplaceAll(name, "-", "_")]
	if advice == "" {
		advice = suggest.Instead(name, known)
	}
	if parent == "the file" {
		return fmt.Sprintf("unknown key %q; %s", name, advice)
	}
	return fmt.Sprintf("unknown key %q in %s; %s", name, parent, advice)
}

// shape describes what a type looks like in YAML.
func shape(t reflect.Type) string {
	switch kind := t.Kind(); {
	case kind == reflect.Pointer:
		return shape(t.Elem())
	case t == reflect.TypeFor[Secret]():
		return "text, in quotes if it starts with a sign"
	case t == reflect.TypeFor[time.Duration]():
		return "a duration such as 30s"
	case kind == reflect.Struct:
		keys := slices.Sorted(maps.Keys(keysOf(reflect.New(t).Elem())))
		return "a mapping with keys from " + strings.Join(keys, ", ")
	case kind == reflect.Map:
		return "a mapping such as {name: value}"
	case kind == reflect.Slice:
		return `a list, in [ ] or with "- " before each entry`
	case kind == reflect.Bool:
		return "true or false"
	}
	return "a single value"
}

func isNull(node *yaml.Node) bool { return node.Kind == yaml.ScalarNode && node.ShortTag() == "!!null" }
