package iosxe

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/netdrift/netdrift/model"
)

// maxTag bounds a start tag, whose attributes take many times their size in memory.
const maxTag = 64 << 10

var errNoData = errors.New("this NETCONF reply holds no data: it is an error, or does not answer a get-config")

// decodeXML reads the modules' roots, with or without NETCONF's envelope. Its errors give the place and never the content.
func (p *Platform) decodeXML(data []byte) (model.Node, error) {
	r := newXMLReader(data)
	tree, err := p.readEnvelope(r, true)
	switch {
	case errors.Is(err, errNoData), errors.Is(err, errNotIOSXE):
		return model.Node{}, err
	case err != nil:
		return model.Node{}, r.locate(err)
	}
	return p.finish(tree), nil
}

// readEnvelope reads the top elements of a document, or the children of an rpc-reply.
func (p *Platform) readEnvelope(r *xmlReader, isTop bool) (tree model.Node, err error) {
	bare := packer{definitions: p.definitions}
	bare.Start(p.schema.Step())
	roots, hasRoot := siblings{packer: &bare, parent: p.schema}, false
	for {
		e, ok, err := r.next()
		if err != nil {
			return model.Node{}, err
		}
		if !ok {
			break
		}
		_, name := splitName(e.name)
		switch {
		case tree.Exists():
			err = r.skip(e)
		case name == "data" || name == "config":
			tree, err = p.readRoots(e, r)
		case name == "rpc-reply" && isTop && e.isParent:
			tree, err = p.readEnvelope(r, false)
		case name == "rpc-reply" && isTop:
			err = errNoData
		case name == "hello" || !isTop:
			err = r.skip(e)
		default:
			hasRoot = hasRoot || p.schema.Child(e.name) != nil
			err = roots.add(e, r)
		}
		if err != nil {
			return model.Node{}, err
		}
	}
	switch {
	case tree.Exists():
		return tree, nil
	case !isTop:
		return model.Node{}, errNoData
	case !hasRoot:
		return model.Node{}, errNotIOSXE
	}
	err = roots.finish()
	return bare.Finish(), err
}

func (p *Platform) readRoots(data element, r *xmlReader) (model.Node, error) {
	b := packer{definitions: p.definitions}
	b.Start(p.schema.Step())
	if data.isParent {
		if err := b.pack(p.schema, r); err != nil {
			return model.Node{}, err
		}
	}
	return b.Finish(), nil
}

// xmlReader is the elementReader of XML.
type xmlReader struct {
	*xml.Decoder
	data     []byte
	open     []openElement
	prefixes []xml.Attr // the declarations in scope
	// firstChild is the start tag that showed an element to be a parent.
	firstChild *xml.StartElement
}

type openElement struct {
	namespace     string
	outerPrefixes int
}

func newXMLReader(data []byte) *xmlReader {
	data = bytes.TrimSuffix(bytes.TrimSpace(data), []byte("]]>]]>")) // a saved reply may keep its frame
	r := &xmlReader{Decoder: xml.NewDecoder(bytes.NewReader(data)), data: data, open: []openElement{{}}}
	r.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil } // it is UTF-8 by now
	return r
}

func (r *xmlReader) locate(err error) error {
	if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
		err = errors.New("this is not valid XML")
		if strings.Contains(syntax.Msg, "EOF") {
			err = errors.New("the XML ends too early")
		}
	}
	line, column := r.InputPos()
	return fmt.Errorf("line %d, column %d: %w", line, column, err)
}

func (r *xmlReader) token() (xml.Token, error) {
	rest := r.data[r.InputOffset():]
	isTag := len(rest) > maxTag && rest[0] == '<' && rest[1] != '!'
	if isTag && bytes.IndexByte(rest[:maxTag], '>') < 0 {
		return nil, fmt.Errorf("a tag is longer than %d KiB", maxTag>>10)
	}
	return r.Token()
}

func (r *xmlReader) next() (element, bool, error) {
	if start := r.firstChild; start != nil {
		r.firstChild = nil
		return r.element(*start)
	}
	for {
		token, err := r.token()
		if errors.Is(err, io.EOF) {
			return element{}, false, nil // inside an element, the decoder calls that a syntax error
		}
		if err != nil {
			return element{}, false, err
		}
		switch token := token.(type) {
		case xml.StartElement:
			return r.element(token)
		case xml.EndElement:
			r.leave()
			return element{}, false, nil
		}
	}
}

// element reads from a start tag to its end tag, or to the start tag of a child.
func (r *xmlReader) element(start xml.StartElement) (element, bool, error) {
	e := element{name: start.Name.Local}
	if namespace := start.Name.Space; namespace != r.open[len(r.open)-1].namespace && namespace != "" {
		e.name = moduleOf(namespace) + ":" + e.name
	}
	if err := r.enter(start); err != nil {
		return element{}, false, err
	}
	var text []byte
	for {
		token, err := r.token()
		if err != nil {
			return element{}, false, err
		}
		switch token := token.(type) {
		case xml.StartElement:
			e.isParent, r.firstChild = true, &token
			return e, true, nil
		case xml.CharData:
			if len(text)+len(token) > maxValue {
				return element{}, false, errLongValue
			}
			text = append(text, token...)
		case xml.EndElement:
			e.text = string(text)
			e.identity = r.identity(e.text)
			r.leave()
			return e, true, nil
		}
	}
}

func (r *xmlReader) enter(start xml.StartElement) error {
	if len(r.open) > model.MaxDepth {
		return errTooDeep
	}
	r.open = append(r.open, openElement{start.Name.Space, len(r.prefixes)})
	for _, attribute := range start.Attr {
		if attribute.Name.Space == "xmlns" {
			r.prefixes = append(r.prefixes, attribute)
		}
	}
	if len(r.prefixes) > model.MaxDepth {
		return fmt.Errorf("the XML has more than %d prefixes in scope", model.MaxDepth)
	}
	return nil
}

func (r *xmlReader) leave() {
	last := len(r.open) - 1
	r.prefixes, r.open = r.prefixes[:r.open[last].outerPrefixes], r.open[:last]
}

// identity returns a text that begins with a prefix in scope with that prefix's module in its place, or else "".
func (r *xmlReader) identity(text string) (identity string) {
	prefix, name, ok := strings.Cut(strings.TrimSpace(text), ":")
	for _, declared := range r.prefixes {
		if ok && declared.Name.Local == prefix {
			identity = moduleOf(declared.Value) + ":" + name
		}
	}
	return identity
}

// skip reads past all that lies below an element.
func (r *xmlReader) skip(e element) error {
	for e.isParent {
		child, ok, err := r.next()
		if err != nil || !ok {
			return err
		}
		if err := r.skip(child); err != nil {
			return err
		}
	}
	return nil
}
