package aci

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"

	"github.com/netdrift/netdrift/model"
)

var errNotAPICXML = errors.New("not an APIC's XML, which starts with <polUni>, <imdata>, <fvTenant> or an object with a dn")

// xmlFile reads XML in which each element is an object, and its attributes are the properties.
func (d *decoder) xmlFile(data []byte) error {
	for tag := range bytes.SplitSeq(data, []byte("<")) {
		if len(tag) > maxValueBytes { // the library would hold all of it, at many times its size
			return errLongValue
		}
	}
	tokens := xml.NewDecoder(bytes.NewReader(data))
	// The text is UTF-8 by now, whatever its declaration says.
	tokens.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil }
	err := d.xmlElements(tokens)
	if _, isSyntax := errors.AsType[*xml.SyntaxError](err); isSyntax {
		err = errors.New("this is not valid XML, or it ends too early") // the library's text may quote a secret
	}
	if err != nil {
		line, column := tokens.InputPos()
		return fmt.Errorf("line %d, column %d: %w", line, column, err)
	}
	return nil
}

func (d *decoder) xmlElements(tokens *xml.Decoder) error {
	var open []*liveObject // nil for an element that is passed over
	totalCount, tops, started := "", 0, false
	for {
		token, err := tokens.Token()
		switch {
		case errors.Is(err, io.EOF) && !started:
			return errNotAPICXML
		case errors.Is(err, io.EOF):
			return checkCount(totalCount, tops)
		case err != nil:
			return err
		}
		if _, isEnd := token.(xml.EndElement); isEnd {
			open = open[:len(open)-1]
		}
		element, isStart := token.(xml.StartElement)
		if !isStart {
			continue
		}
		if len(open) == model.MaxDepth {
			return fmt.Errorf("the XML is nested more than %d deep", model.MaxDepth)
		}
		if err := d.xmlAttributes(element); err != nil {
			return err
		}

		parent, class := &d.root, element.Name.Local
		if len(open) > 0 {
			parent = open[len(open)-1]
		}
		var o *liveObject
		switch {
		case !started && class == "imdata":
			o, totalCount = parent, d.scratch.Get("totalCount").String()
		case !started && class != "polUni" && class != "fvTenant" && d.scratch.Get("dn").String() == "":
			return errNotAPICXML
		case parent == nil || operational[class]:
		case !identifier.MatchString(class):
			return errors.New("an element's name is not that of a class")
		default:
			o, err = d.place(parent, class, &d.scratch)
			if err != nil {
				return err
			}
		}
		if started && parent == &d.root {
			tops++
		}
		open, started = append(open, o), true
	}
}

func (d *decoder) xmlAttributes(element xml.StartElement) error {
	d.scratch.Items = d.scratch.Items[:0]
	for _, attribute := range element.Attr {
		if attribute.Name.Space != "" || attribute.Name.Local == "xmlns" {
			continue
		}
		if err := d.addAttribute(attribute.Name.Local, attribute.Value); err != nil {
			return err
		}
	}
	return nil
}
