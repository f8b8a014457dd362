package config

import (
	"encoding/json"
	"flag"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/netdrift/netdrift/internal/test/testenv"
)

var update = flag.Bool("update", false, "rewrite schemas/config.schema.json")

type object = map[string]any

// required lists the keys without which Load refuses a mapping.
var required = map[string][]string{
	"Config": {"intents"}, "Cluster": {"name"}, "Receiver": {"name", "type"}, "Intent": {"name"}, "Target": {"name"},
	"GNMI": {"address"}, "NETCONF": {"address"}, "SSH": {"address"}, "APIC": {"urls"}, "NDO": {"url"},
}

// schemaWriter derives a JSON Schema from the types that Load decodes into.
type schemaWriter struct {
	t           *testing.T
	comments    map[string]string // by package.Type.Field
	definitions object
}

func newSchemaWriter(t *testing.T) *schemaWriter {
	w := &schemaWriter{t: t, comments: map[string]string{}, definitions: object{}}
	sources, _ := filepath.Glob("*.go")
	for _, source := range append(sources, "../text/selector/selector.go") {
		file, err := parser.ParseFile(token.NewFileSet(), source, nil, parser.ParseComments)
		if err != nil {
			t.Fatal(err)
		}
		var owner string
		for node := range ast.Preorder(file) {
			if spec, ok := node.(*ast.TypeSpec); ok {
				owner = file.Name.Name + "." + spec.Name.Name
			} else if field, ok := node.(*ast.Field); ok && field.Tag != nil && len(field.Names) == 1 {
				w.comments[owner+"."+field.Names[0].Name] = strings.TrimSpace(field.Comment.Text())
			}
		}
	}
	return w
}

func orVariable(schema object) object {
	return object{"anyOf": []object{schema, {"type": "string", "pattern": `\$\{`}}}
}

func (w *schemaWriter) of(t reflect.Type, enum string) object {
	define := func(name string, schema object) object {
		w.definitions[name] = schema
		return object{"$ref": "#/definitions/" + name}
	}
	switch kind := t.Kind(); {
	case enum != "" && kind == reflect.String:
		return orVariable(object{"enum": strings.Split(enum, ",")})
	case t == reflect.TypeFor[time.Duration]():
		return define("duration", object{"type": []string{"string", "integer"}, "maximum": 0, "minimum": 0, "pattern": `^(0|([0-9.]+(ns|us|µs|ms|s|m|h|d|w|y))+)$|\$\{`})
	case t == reflect.TypeFor[Secret](), t == reflect.TypeFor[Fingerprint](), t == reflect.TypeFor[Size](), kind == reflect.String:
		return define("text", object{"type": []string{"string", "number", "boolean"}})
	case t == reflect.TypeFor[Strict](), t == reflect.TypeFor[Baseline]():
		return define(strings.ToLower(t.Name()), object{"anyOf": []object{w.of(reflect.TypeFor[bool](), ""), w.mapping(t)}})
	case t == reflect.TypeFor[Inventory]():
		return define("inventory", object{"anyOf": []object{{"type": "string"}, w.mapping(t)}})
	case kind == reflect.Bool:
		return define("switch", orVariable(object{"enum": []any{true, false, "yes", "no", "on", "off"}}))
	case kind == reflect.Int:
		return define("count", orVariable(object{"type": "integer", "minimum": 0}))
	case kind == reflect.Pointer:
		return w.of(t.Elem(), enum)
	case kind == reflect.Slice:
		return object{"type": "array", "items": w.of(t.Elem(), enum)}
	case kind == reflect.Map:
		return object{"type": "object", "additionalProperties": w.of(t.Elem(), enum)}
	}
	return define(strings.ToLower(t.Name()), w.mapping(t))
}

func (w *schemaWriter) mapping(t reflect.Type) object {
	properties := object{}
	for _, field := range reflect.VisibleFields(t) {
		name, _, _ := strings.Cut(field.Tag.Get("yaml"), ",")
		if name == "" {
			continue
		}
		owner := t
		if len(field.Index) > 1 {
			owner = t.FieldByIndex(field.Index[:len(field.Index)-1]).Type
		}
		comment := w.comments[path.Base(owner.PkgPath())+"."+owner.Name()+"."+field.Name]
		if comment == "" {
			w.t.Errorf("%s.%s has no comment to describe it", owner, field.Name)
		}
		property := w.of(field.Type, field.Tag.Get("enum"))
		property["description"], properties[name] = comment, property
		if field.Type == reflect.TypeFor[Secret]() {
			properties[name+"_file"] = object{"type": "string", "description": "A file that holds " + name + ". It is read at each use."}
		}
	}
	schema := object{"type": "object", "properties": properties, "additionalProperties": false}
	if keys := required[t.Name()]; keys != nil {
		schema["required"] = keys
	}
	return schema
}

func TestSchemaIsCurrent(t *testing.T) {
	w := newSchemaWriter(t)
	schema := w.mapping(reflect.TypeFor[Config]())
	schema["$schema"], schema["title"], schema["definitions"] = "http://json-schema.org/draft-07/schema#", "netdrift configuration", w.definitions
	text, err := json.MarshalIndent(schema, "", "  ")
	if err != nil {
		t.Fatal(err)
	}
	file := filepath.Join(testenv.Root(), "schemas", "config.schema.json")
	if *update {
		write(t, file, string(text)+"\n")
	}
	if stored, _ := os.ReadFile(file); string(stored) != string(text)+"\n" {
		t.Error("the schema is out of date; run go test ./internal/config -update")
	}
}

func TestManualNamesEveryKey(t *testing.T) {
	manual, err := os.ReadFile(filepath.Join(testenv.Root(), "docs", "configuration.md"))
	if err != nil {
		t.Fatal(err)
	}
	var walk func(of reflect.Type)
	walk = func(of reflect.Type) {
		switch of.Kind() {
		case reflect.Pointer, reflect.Slice, reflect.Map:
			walk(of.Elem())
		case reflect.Struct:
			for name, key := range keysOf(reflect.New(of).Elem()) {
				if !key.fromFile && !strings.Contains(string(manual), "`"+name+"`") && !strings.Contains(string(manual), "."+name+"`") {
					t.Errorf("docs/configuration.md lacks the key %s of %s", name, of.Name())
				}
				walk(key.value.Type())
			}
		default:
		}
	}
	walk(reflect.TypeFor[Config]())
}
