package iosxe

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/netdrift/netdrift/internal/platform/iosxe/running"
	"github.com/netdrift/netdrift/internal/text/jsondoc"
	"github.com/netdrift/netdrift/model"
)

// jsonDecoder turns tokens straight into a tree. Only what the catalog does not have is read as elements.
type jsonDecoder struct {
	packer
	tokens   jsontext.Decoder
	input    bytes.Buffer
	unquoted []byte

	// exacting refuses what a person may have mistyped, where a device would be believed.
	exacting bool
}

var jsonDecoders = sync.Pool{New: func() any { return new(jsonDecoder) }}

// decode returns the node at step, whose children are what read adds. Errors give the place and never the content.
func (p *Platform) decode(step model.Step, data []byte, read func(*jsonDecoder) error) (model.Node, error) {
	if err := checkSize(data); err != nil {
		return model.Node{}, err
	}
	d, _ := jsonDecoders.Get().(*jsonDecoder)
	defer func() {
		d.input = bytes.Buffer{}
		d.tokens.Reset(&d.input)
		jsonDecoders.Put(d)
	}()
	d.definitions, d.input = p.definitions, *bytes.NewBuffer(data)
	d.exacting, d.Declaring = false, false
	d.tokens.Reset(&d.input, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	d.Start(step)
	err := read(d)
	if err == nil && len(bytes.TrimSpace(data[d.tokens.InputOffset():])) > 0 {
		err = errors.New("more text follows the JSON value")
	}
	if err != nil {
		return model.Node{}, jsondoc.Locate(data, d.tokens.InputOffset(), err)
	}
	return d.Finish(), nil
}

// decodeJSON reads a whole document. A file, unlike a device's answer, must show that it is a configuration.
func (p *Platform) decodeJSON(data []byte, isFile bool) (model.Node, error) {
	roots := 0
	tree, err := p.decode(p.schema.Step(), data, func(d *jsonDecoder) error { return d.document(p.schema, &roots) })
	if err != nil {
		return model.Node{}, err
	}
	if isFile && roots == 0 {
		return model.Node{}, errNotIOSXE
	}
	return p.finish(tree), nil
}

func (d *jsonDecoder) document(top *model.Schema, roots *int) error {
	if err := d.enter('{', top); err != nil {
		return err
	}
	for d.tokens.PeekKind() != '}' {
		text, err := d.scalar()
		if err != nil {
			return err
		}
		name := string(text)
		module, local := splitName(name)
		switch root := top.Child(name); {
		case name == "data" || name == "ietf-restconf:data":
			err = d.document(top, roots)
		case name == textMember:
			*roots++
			err = d.runningConfig(top)
		case local == "errors":
			err = errors.New("this is a RESTCONF error, not a configuration")
		case root == nil && module == nativeModule:
			err = errors.New("this is only a part of " + NativeRoot + "; give the whole of it")
		case root != nil && module == "" && local != "native":
			err = d.unknown(top, name) // too common a word to tell the platform by
		case root != nil:
			*roots++
			err = d.member(root)
		default:
			if module != "" && !strings.Contains(name, "/") {
				*roots++
			}
			err = d.unknown(top, name)
		}
		if err != nil {
			return err
		}
	}
	return d.skip()
}

func (d *jsonDecoder) runningConfig(top *model.Schema) error {
	text, err := d.scalar()
	if err != nil {
		return err
	}
	root, err := running.Decode(top, string(text))
	d.Add(root)
	return err
}

// DecodeAt returns tree with the node at path replaced by a JSON_IETF value, as gNMI carries it: the node's content,
// without its name. That is an array for a list without keys, and a whole document for the empty path.
func (p *Platform) DecodeAt(tree model.Node, path model.Path, value []byte) (model.Node, error) {
	if len(path) == 0 {
		return p.decodeJSON(value, false)
	}
	last := path.Last()
	if last.Schema.IsKey() {
		return tree.With(path.Parent().Parent(), existingOrEmpty(tree, path.Parent())), nil
	}
	if last.Schema.Shape == model.Leaf && last.Schema.Parent().Name != eemVariables {
		if text, ok := plainScalar(value); ok {
			return tree.With(path.Parent(), last.Schema.Leaf(string(text))), nil
		}
	}
	holder, err := p.decodeContent(last, value, false)
	if err != nil {
		return model.Node{}, err
	}
	if !holder.Child(last).Exists() {
		tree = tree.Without(path)
	}
	for _, node := range holder.Sorted() {
		tree = tree.With(path.Parent(), node)
	}
	return p.finish(tree), nil
}

func existingOrEmpty(tree model.Node, path model.Path) model.Node {
	if node := tree.At(path); node.Exists() {
		return node
	}
	return path.Last().Empty()
}

// decodeContent reads the content of the node at step. It returns a parent that holds only that node, or those entries.
func (p *Platform) decodeContent(step model.Step, content []byte, exacting bool) (model.Node, error) {
	s := step.Schema
	return p.decode(s.Parent().Step(), content, func(d *jsonDecoder) error {
		d.exacting, d.Declaring = exacting, exacting
		if s.Shape != model.List || step.Keys() == nil {
			return d.member(s)
		}
		if d.tokens.PeekKind() == '[' {
			return d.array(s, func() error { return d.node(step) })
		}
		return d.node(step)
	})
}

// plainScalar reads, without a tokenizer, a string that has no escapes, a whole number or a boolean.
func plainScalar(value []byte) ([]byte, bool) {
	if n := len(value); n >= 2 && value[0] == '"' && value[n-1] == '"' {
		text := value[1 : n-1]
		return text, bytes.IndexByte(text, '\\') < 0 && bytes.IndexByte(text, '"') < 0
	}
	return value, isDigits(string(value)) || string(value) == "true" || string(value) == "false"
}

// member reads the value of a member whose name is s.
func (d *jsonDecoder) member(s *model.Schema) error {
	if d.tokens.PeekKind() == '[' {
		if isList(s) {
			return d.array(s, func() error { return d.item(s) })
		}
		return d.unexpectedKind(s)
	}
	return d.item(s)
}

// item reads a leaf, a container or one entry.
func (d *jsonDecoder) item(s *model.Schema) error {
	isLeaf := holdsValue(s)
	switch kind := d.tokens.PeekKind(); {
	case kind == '{' && !isLeaf:
		return d.node(s.Step())
	case isLeaf && kind != '{' && kind != '[' && kind != 'n':
		text, err := d.scalar()
		if err == nil && d.exacting {
			err = checkValue(s, string(text))
		}
		if err == nil {
			d.Leaf(s, text)
		}
		return err
	}
	return d.unexpectedKind(s)
}

func (d *jsonDecoder) array(s *model.Schema, item func() error) error {
	err := d.enter('[', s)
	for err == nil && d.tokens.PeekKind() != ']' {
		err = item()
	}
	if err != nil {
		return err
	}
	return d.skip()
}

// node reads an object as the node at step.
func (d *jsonDecoder) node(step model.Step) error {
	s := step.Schema
	if err := d.enter('{', s); err != nil {
		return err
	}
	d.OpenAt(step)
	for d.tokens.PeekKind() != '}' {
		name, err := d.scalar()
		if err != nil {
			return err
		}
		if child := s.ChildBytes(name); child != nil {
			err = d.member(child)
		} else {
			err = d.unknown(s, string(name))
		}
		if err != nil {
			return err
		}
	}
	// Another release may key a list by other leaves, so a device's entry stands with the keys that it has.
	if !d.Close() && d.exacting {
		return fmt.Errorf("an entry of %s needs its keys: %s", s.Name, strings.Join(s.Keys, ", "))
	}
	return d.skip()
}

// unexpectedKind reads a value that is not of the kind that the shape of s suggests. Nearly always it is a flag's [null].
func (d *jsonDecoder) unexpectedKind(s *model.Schema) error {
	raw := d.shortValue()
	switch {
	case string(raw) == "null" && !d.exacting, string(raw) == "false" && s.Shape == model.Presence && !d.exacting:
		return d.tokens.SkipValue()
	case s.Shape == model.Presence && (isEmptyValue(raw) || string(raw) == "true" || string(raw) == "null"):
		d.Add(s.Step().Empty())
		return d.tokens.SkipValue()
	case d.exacting && (!isEmptyValue(raw) || !typeOfLeaf(s).has("empty")):
		return fmt.Errorf("%s takes %s", s.Name, jsonForms[s.Shape])
	}
	return d.pack(s.Parent(), &jsonReader{jsonDecoder: d, name: wireName(s)})
}

// shortValue returns, without reading it, the next value if that is null, a boolean, or an array up to its first closing bracket.
func (d *jsonDecoder) shortValue() []byte {
	switch d.tokens.PeekKind() {
	case 'n':
		return []byte("null")
	case 't':
		return []byte("true")
	case 'f':
		return []byte("false")
	case '[':
		rest := bytes.TrimLeft(d.tokens.UnreadBuffer(), ":, \t\r\n")
		return rest[:bytes.IndexByte(rest, ']')+1]
	}
	return nil
}

var jsonForms = map[model.Shape]string{
	model.Container: "an object",
	model.Presence:  "true or an object; to forbid it, declare its path absent",
	model.List:      "a list of objects",
	model.Leaf:      "a single value",
	model.LeafList:  "a list of values",
}

func isEmptyValue(raw []byte) bool {
	return len(raw) > 2 && raw[0] == '[' && string(bytes.TrimSpace(raw[1:len(raw)-1])) == "null"
}

// unknown reads the value of a member that the catalog does not have.
func (d *jsonDecoder) unknown(parent *model.Schema, name string) error {
	if d.exacting {
		return unknownName(parent, name)
	}
	return d.pack(parent, &jsonReader{jsonDecoder: d, name: name})
}

// scalar returns the text of a name, string, number or boolean. It is valid until the next read.
func (d *jsonDecoder) scalar() ([]byte, error) {
	raw, err := d.tokens.ReadValue()
	switch {
	case len(raw) > maxValue:
		return nil, errLongValue
	case err != nil || raw[0] != '"':
		return bytes.TrimSuffix(raw, []byte(".0")), err // some tools write every number as a float
	case bytes.IndexByte(raw, '\\') < 0:
		return raw[1 : len(raw)-1], nil
	}
	d.unquoted, _ = jsontext.AppendUnquote(d.unquoted[:0], raw) // it fails only over invalid UTF-8, which it replaces
	return d.unquoted, nil
}

func (d *jsonDecoder) enter(kind jsontext.Kind, s *model.Schema) error {
	token, err := d.tokens.ReadToken()
	switch {
	case err != nil:
		return err
	case token.Kind() != kind && s.Parent() == nil:
		return errNotIOSXE
	case token.Kind() != kind:
		return fmt.Errorf("an entry of %s is an object", s.Name)
	case d.tokens.StackDepth() > model.MaxDepth:
		return errTooDeep
	}
	return nil
}

func (d *jsonDecoder) skip() error {
	_, err := d.tokens.ReadToken()
	return err
}
