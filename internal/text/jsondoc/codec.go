package jsondoc

import (
	"bytes"
	"errors"
	"fmt"
	"hash/maphash"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/netdrift/netdrift/model"
)

type parser struct {
	decoder jsontext.Decoder
	source  string  // one copy of the input, which strings without escapes share
	items   []Value // of every open array and object

	// With dropsNulls, members that are null are only counted in outline.
	dropsNulls bool
	outline    uint64
}

var parsers = sync.Pool{New: func() any { return new(parser) }}

// Parse reads one JSON value, nested at most model.MaxDepth deep. Its errors give the place and never the content.
// The strings of the result share memory: clone those that are kept for long.
func Parse(data []byte) (*Value, error) {
	value, _, err := parse(data, false)
	return value, err
}

// ParseSparse is Parse without the members that are null, which are most of a Terraform resource.
// Within one process, documents have the same outline if they have the same names at each depth, null or not.
func ParseSparse(data []byte) (value *Value, outline uint64, err error) { return parse(data, true) }

var outlineSeed = maphash.MakeSeed()

func parse(data []byte, dropsNulls bool) (_ *Value, outline uint64, _ error) {
	p, _ := parsers.Get().(*parser)
	p.dropsNulls, p.outline = dropsNulls, 0
	defer func() {
		clear(p.items)
		p.decoder.Reset(&bytes.Buffer{})
		p.items, p.source = p.items[:0], ""
		parsers.Put(p)
	}()
	p.source = string(data)
	p.decoder.Reset(bytes.NewBuffer(data), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	value, err := p.value()
	if err == nil && len(bytes.TrimLeft(data[p.decoder.InputOffset():], " \t\r\n")) > 0 {
		err = errors.New("more text follows the JSON value")
	}
	if err != nil {
		return nil, 0, Locate(data, p.decoder.InputOffset(), err)
	}
	return &value, p.outline, nil
}

// Locate turns an error met at an offset of a JSON text into one that gives the line and column, and quotes nothing.
func Locate(data []byte, offset int64, err error) error {
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		offset = syntax.ByteOffset
		if !errors.Is(err, io.ErrUnexpectedEOF) {
			err = errors.New("this is not valid JSON")
		}
	}
	if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) {
		err = errors.New("the JSON ends too early")
	}
	before := data[:min(offset, int64(len(data)))]
	line, column := bytes.Count(before, []byte("\n"))+1, len(before)-bytes.LastIndexByte(before, '\n')
	return fmt.Errorf("line %d, column %d: %w", line, column, err)
}

func (p *parser) value() (Value, error) {
	switch kind := p.decoder.PeekKind(); kind {
	case '{':
		return p.compound(Object, '}')
	case '[':
		return p.compound(Array, ']')
	case 'n':
		_, err := p.decoder.ReadToken()
		return Value{}, err
	default:
		text, err := p.scalar()
		switch {
		case text == model.Unknown:
			return Value{Kind: Unknown, Text: text}, err
		case kind == '"':
			return Value{Kind: String, Text: text}, err
		case kind == '0':
			return Value{Kind: Number, Text: strings.TrimSuffix(text, ".0")}, err // some tools write every number as a float
		}
		return Value{Kind: Bool, Text: text}, err
	}
}

func (p *parser) scalar() (string, error) {
	raw, err := p.decoder.ReadValue()
	if err != nil {
		return "", err
	}
	end := int(p.decoder.InputOffset())
	switch {
	case raw[0] != '"':
		return p.source[end-len(raw) : end], nil
	case bytes.IndexByte(raw, '\\') < 0:
		return p.source[end-len(raw)+1 : end-1], nil
	}
	text, _ := jsontext.AppendUnquote(nil, raw) // it fails only over invalid UTF-8, which it replaces
	return string(text), nil
}

func (p *parser) compound(kind Kind, closer jsontext.Kind) (Value, error) {
	if _, err := p.decoder.ReadToken(); err != nil {
		return Value{}, err
	}
	if p.decoder.StackDepth() > model.MaxDepth {
		return Value{}, fmt.Errorf("the JSON is nested more than %d deep", model.MaxDepth)
	}
	offset, start := p.decoder.InputOffset()-1, len(p.items)
	var long []Value // A long array or object gets its whole room at once. Growing it would take five times as much.
	for p.decoder.PeekKind() != closer {
		item, err := p.item(kind)
		switch {
		case err != nil:
			return Value{}, err
		case p.dropsNulls && kind == Object && item.Kind == Null:
		case long != nil:
			long = append(long, item)
		case len(p.items)-start == longCompound:
			long = append(append(make([]Value, 0, countItems(p.source[offset:])), p.items[start:]...), item)
		default:
			p.items = append(p.items, item)
		}
	}
	value := Value{Kind: kind, Items: long}
	if long == nil {
		value.Items = slices.Clone(p.items[start:])
	}
	p.items = slices.Delete(p.items, start, len(p.items)) // which also lets go of what they hold
	_, err := p.decoder.ReadToken()
	return value, err
}

// item reads an element of an array, or a member of an object.
func (p *parser) item(of Kind) (Value, error) {
	if of == Array {
		return p.value()
	}
	name, err := p.scalar()
	if err != nil {
		return Value{}, err
	}
	if p.dropsNulls {
		p.outline += maphash.String(outlineSeed, name) * uint64(2*p.decoder.StackDepth()+1)
	}
	member, err := p.value()
	member.Name = name
	return member, err
}

// longCompound is the number of items from which they are worth counting first.
const longCompound = 4096

// countItems counts those of the array or object with which a text starts, up to any mistake in it.
func countItems(text string) (count int) {
	tokens := jsontext.NewDecoder(strings.NewReader(text), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	opener, _ := tokens.ReadToken()
	isObject := opener.Kind() == '{'
	for kind := tokens.PeekKind(); kind != ']' && kind != '}' && tokens.SkipValue() == nil; kind = tokens.PeekKind() {
		count++
	}
	if isObject {
		return count / 2
	}
	return count
}

// JSON returns v as compact JSON.
func (v *Value) JSON() []byte { return v.AppendJSON(nil) }

// AppendJSON appends v as compact JSON.
func (v *Value) AppendJSON(to []byte) []byte {
	switch {
	case v.Is(Null):
		return append(to, "null"...)
	case v.Kind == Unknown:
		return appendQuoted(to, model.Unknown)
	case v.Kind == String:
		return appendQuoted(to, v.Text)
	case v.Kind == Array:
		return append(v.appendItems(append(to, '[')), ']')
	case v.Kind == Object:
		return append(v.appendItems(append(to, '{')), '}')
	}
	return append(to, v.Text...)
}

func (v *Value) appendItems(to []byte) []byte {
	for i := range v.Items {
		if i > 0 {
			to = append(to, ',')
		}
		if v.Kind == Object {
			to = append(appendQuoted(to, v.Items[i].Name), ':')
		}
		to = v.Items[i].AppendJSON(to)
	}
	return to
}

func appendQuoted(to []byte, text string) []byte {
	to, _ = jsontext.AppendQuote(to, text) // it fails only over invalid UTF-8, which it replaces
	return to
}
