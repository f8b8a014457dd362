package aci

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/netdrift/netdrift/internal/text/jsondoc"
	"github.com/netdrift/netdrift/model"
)

const maxRecordBytes = 1 << 20

var (
	errNotObject = errors.New(`expected an object such as {"fvTenant": {"attributes": {…}}}`)
	errNoImdata  = errors.New(`not an APIC's answer: it has no "imdata"`)
)

func tokensOf(data []byte) *jsontext.Decoder {
	return jsontext.NewDecoder(bytes.NewBuffer(data), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
}

func (d *decoder) jsonFile(data []byte) error {
	tokens := tokensOf(data)
	err := d.jsonAnswer(tokens)
	if errors.Is(err, errNoImdata) {
		// The GUI saves one object, and so does an export.
		tokens = tokensOf(data)
		if err = d.jsonObject(tokens, &d.root); errors.Is(err, errNotObject) {
			return errNoImdata
		}
	}
	_, isSyntax := errors.AsType[*jsontext.SyntacticError](err)
	if err == nil && len(bytes.TrimSpace(data[tokens.InputOffset():])) > 0 {
		err, isSyntax = errors.New("more text follows the JSON value"), true
	}
	if isSyntax || errors.Is(err, io.EOF) {
		return fmt.Errorf("not an APIC's answer in JSON: %w", jsondoc.Locate(data, tokens.InputOffset(), err))
	}
	return err
}

// jsonAnswer reads {"totalCount": …, "imdata": […]}.
func (d *decoder) jsonAnswer(tokens *jsontext.Decoder) error {
	totalCount, objects, hasImdata := "", 0, false
	err := eachMember(tokens, func(name string) (err error) {
		switch {
		case name == "imdata" && tokens.PeekKind() == '[':
			hasImdata = true
			return eachElement(tokens, func() error {
				objects++
				if err := d.jsonObject(tokens, &d.root); err != nil {
					return fmt.Errorf("object %d of imdata: %w", objects, err)
				}
				return nil
			})
		case name == "totalCount":
			totalCount, _, err = readScalar(tokens)
			return err
		case name == readMember:
			return d.jsonRecord(tokens, name)
		}
		return tokens.SkipValue()
	})
	switch {
	case !hasImdata && (err == nil || errors.Is(err, errNotObject)):
		return errNoImdata
	case err != nil:
		return err
	}
	return checkCount(totalCount, objects)
}

func (d *decoder) jsonRecord(tokens *jsontext.Decoder, name string) error {
	raw, err := tokens.ReadValue()
	if err != nil {
		return err
	}
	if len(raw) > maxRecordBytes {
		return fmt.Errorf("the member %q is larger than %d MiB", name, maxRecordBytes>>20)
	}
	d.record, err = jsondoc.Parse(raw)
	return err
}

// jsonObject reads {CLASS: {"attributes": …, "children": …}}.
func (d *decoder) jsonObject(tokens *jsontext.Decoder, parent *liveObject) error {
	classes := 0
	err := eachMember(tokens, func(class string) error {
		classes++
		if classes > 1 || !identifier.MatchString(class) {
			return errNotObject
		}
		if operational[class] {
			return tokens.SkipValue()
		}
		return d.jsonBody(tokens, parent, class)
	})
	if err == nil && classes == 0 {
		return errNotObject
	}
	return err
}

func (d *decoder) jsonBody(tokens *jsontext.Decoder, parent *liveObject, class string) error {
	var o *liveObject
	var early jsontext.Value // children that come before the attributes which place their parent
	err := eachMember(tokens, func(name string) (err error) {
		switch {
		case name == "attributes":
			if err := d.jsonAttributes(tokens); err != nil {
				return err
			}
			o, err = d.place(parent, class, &d.scratch)
			return err
		case name == "children" && o != nil:
			return d.jsonChildren(tokens, o)
		case name == "children":
			early, err = tokens.ReadValue()
			return err
		}
		return tokens.SkipValue()
	})
	switch {
	case err != nil || early == nil && o != nil:
		return err
	case early == nil:
		return errNotObject
	case o == nil:
		o, err = d.place(parent, class, nil)
		if err != nil {
			return err
		}
	}
	return d.jsonChildren(tokensOf(early), o)
}

func (d *decoder) jsonChildren(tokens *jsontext.Decoder, parent *liveObject) error {
	switch {
	case tokens.PeekKind() == 'n':
		return tokens.SkipValue()
	case tokens.StackDepth() > model.MaxDepth:
		return fmt.Errorf("the JSON is nested more than %d deep", model.MaxDepth)
	}
	return eachElement(tokens, func() error { return d.jsonObject(tokens, parent) })
}

// jsonAttributes reads an object's attributes into d.scratch, and passes over those that are not scalars.
func (d *decoder) jsonAttributes(tokens *jsontext.Decoder) error {
	d.scratch.Items = d.scratch.Items[:0]
	return eachMember(tokens, func(name string) error {
		value, ok, err := readScalar(tokens)
		if err != nil || !ok {
			return err
		}
		return d.addAttribute(name, value)
	})
}

func readScalar(tokens *jsontext.Decoder) (value string, ok bool, err error) {
	kind := tokens.PeekKind()
	if kind == '{' || kind == '[' || kind == 'n' {
		return "", false, tokens.SkipValue()
	}
	token, err := tokens.ReadToken()
	if err != nil {
		return "", false, err
	}
	if kind == '0' {
		return strings.TrimSuffix(token.String(), ".0"), true, nil // some tools write every number as a float
	}
	return token.String(), true, nil
}

// eachMember calls read with the name of each member of an object. It must consume the value.
func eachMember(tokens *jsontext.Decoder, read func(name string) error) error {
	return within(tokens, '{', '}', func() error {
		name, err := tokens.ReadToken()
		if err != nil {
			return err
		}
		return read(name.String())
	})
}

// eachElement calls read for each element of an array. It must consume the element.
func eachElement(tokens *jsontext.Decoder, read func() error) error {
	return within(tokens, '[', ']', read)
}

func within(tokens *jsontext.Decoder, opener, closer jsontext.Kind, read func() error) error {
	token, err := tokens.ReadToken()
	if err != nil {
		return err
	}
	if token.Kind() != opener {
		return errNotObject
	}
	for tokens.PeekKind() != closer {
		if err := read(); err != nil {
			return err
		}
	}
	_, err = tokens.ReadToken()
	return err
}
