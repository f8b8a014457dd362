package aci

import (
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/netdrift/netdrift/internal/text/jsondoc"
	"github.com/netdrift/netdrift/model"
)

// Encode writes a tree as an APIC's nested answer.
func (*Platform) Encode(tree model.Node) ([]byte, error) {
	imdata := jsondoc.Value{Name: "imdata", Kind: jsondoc.Array}
	for _, top := range tree.Sorted() {
		if isObject(top.Schema) {
			imdata.Items = append(imdata.Items, encodeObject(top, text("dn", rnOf(top.Step))))
		}
	}
	document := object("", text("totalCount", strconv.Itoa(len(imdata.Items))), imdata)
	if record := encodeRead(tree); len(record.Items) > 0 {
		document.Items = append(document.Items, record)
	}
	answer := jsontext.Value(document.JSON())
	if err := answer.Indent(jsontext.WithIndent("  ")); err != nil {
		return nil, err
	}
	return append(answer, '\n'), nil
}

// encodeObject gives an object as the APIC sends and takes it. Its attributes come first, as a POST needs.
func encodeObject(node model.Node, name jsondoc.Value) jsondoc.Value {
	attributes := object("attributes", name)
	children := jsondoc.Value{Name: "children", Kind: jsondoc.Array}
	for _, child := range node.Sorted() {
		switch {
		case isObject(child.Schema):
			children.Items = append(children.Items, encodeObject(child, text("rn", rnOf(child.Step))))
		case child.Schema.Shape == model.Leaf:
			attributes.Items = append(attributes.Items, text(child.Schema.Name, child.Value()))
		}
	}
	body := object(className(node.Schema), *attributes)
	if len(children.Items) > 0 {
		body.Items = append(body.Items, children)
	}
	return *object("", *body)
}

func text(name, value string) jsondoc.Value {
	return jsondoc.Value{Name: name, Kind: jsondoc.String, Text: value}
}

func object(name string, members ...jsondoc.Value) *jsondoc.Value {
	return &jsondoc.Value{Name: name, Kind: jsondoc.Object, Items: members}
}
