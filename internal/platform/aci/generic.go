package aci

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/netdrift/netdrift/internal/platform"
	"github.com/netdrift/netdrift/internal/text/jsondoc"
	"github.com/netdrift/netdrift/model"
)

var (
	restManagedUses = uses{
		"id": {}, "dn": {}, "class_name": {}, "content": {}, "annotation": {}, "child": {}, "content_on_destroy": {}, "escape_html": {},
	}
	restUses = uses{"id": {}, "dn": {}, "path": {}, "class_name": {}, "content": {}, "payload": {}}
)

// restManaged interprets aci_rest_managed: one object, and all its children of some classes.
func (d *declaration) restManaged(attributes *jsondoc.Value) {
	class, rns := attributes.Get("class_name").String(), parseDN(attributes.Get("dn").String())
	if rns == nil {
		rns = idDN(attributes.Get("id"))
	}
	if rns == nil || class == "" {
		d.skip(platform.NotKnown, "its DN or class is not known yet")
		return
	}
	top := &declared{class: lookupClass(class), rns: rns, presence: required, kept: !isEmpty(attributes.Get("content_on_destroy"))}
	d.tops = append(d.tops, top)
	d.setContent(top, attributes.Get("content"), "content")
	if annotation := attributes.Get("annotation"); !annotation.Is(jsondoc.Null) && !top.class.NoAnnotation {
		d.set(top, property{name: "annotation", value: annotation.Text, attribute: "annotation"})
	}
	if attributes.Get("child").Is(jsondoc.Unknown) {
		d.unknown("child")
	}
	for block := range attributes.Get("child").All() {
		class, rns := block.Get("class_name").String(), parseDN(block.Get("rn").String())
		if class == "" || rns == nil {
			d.unknown("child")
		}
		if class == "" {
			continue
		}
		if c := (collection{class, "child", rns == nil}); !slices.Contains(top.collections, c) && len(rns) < 2 {
			top.collections = append(top.collections, c)
		}
		if rns != nil {
			child := &declared{class: lookupClass(class), rns: rns, attribute: "child", presence: required}
			d.setContent(child, block.Get("content"), "child.content")
			top.children = append(top.children, child)
		}
	}
	d.listUnused(attributes, restManagedUses, "")
}

// setContent sets properties that go by their own names. Here an empty string is sent, and so counts.
func (d *declaration) setContent(o *declared, content *jsondoc.Value, block string) {
	if content.Is(jsondoc.Unknown) {
		d.unknown(block)
	}
	for member := range content.All() {
		switch {
		case member.Name == "status" && member.Text == "deleted":
			o.presence = deleted
		case member.Text == "" && o.class.isSecret(member.Name):
		case member.IsScalar() || member.Is(jsondoc.Unknown):
			d.set(o, property{name: member.Name, value: member.Text, attribute: joinAttribute(block, member.Name)})
		}
	}
}

// restPath matches the URL of an aci_rest, and captures its DN.
var restPath = regexp.MustCompile(`^/?api/(?:node/)?mo(?:/(.*?))?/?\.(?:json|xml)(?:\?.*)?$`)

// rest interprets aci_rest: a body that was posted once. It says nothing of what else may be there.
func (d *declaration) rest(attributes *jsondoc.Value) {
	body, block := object("", *object(attributes.Get("class_name").String(), *object("attributes"))), "content"
	if content := attributes.Get("content"); !isEmpty(content) {
		body.Items[0].Set("attributes", *content)
	} else if payload := attributes.Get("payload"); !isEmpty(payload) {
		body, _ = jsondoc.Parse([]byte(payload.Text)) // Redact has turned YAML into JSON
		block = "payload"
	}
	target := restPath.FindStringSubmatch(attributes.Get("path").String())
	isUnknown := func(name string) bool { return attributes.Get(name).Is(jsondoc.Unknown) }
	switch {
	case slices.ContainsFunc([]string{"path", "class_name", "content", "payload"}, isUnknown):
		d.skip(platform.NotKnown, "its request is not known yet, or is marked as sensitive")
		return
	case target == nil:
		d.skip(platform.Unsupported, "its path is not of the form /api/mo/DN.json")
		return
	}
	bodies := []*jsondoc.Value{body}
	if imdata := body.Get("imdata"); imdata.Is(jsondoc.Array) {
		bodies = slices.Collect(imdata.All())
	}
	for _, body := range bodies {
		class, content, err := splitObject(body)
		if err != nil {
			d.skip(platform.Unsupported, "its body is not a managed object in JSON or YAML")
			return
		}
		if rns := restDN(class, content.Get("attributes"), target[1], attributes.Get("id")); rns != nil {
			d.tops = append(d.tops, d.posted(class, rns, content, block))
		} else {
			d.skip(platform.Unsupported, "neither its path nor its body gives the object's DN")
			return
		}
	}
	d.listUnused(attributes, restUses, "")
}

// splitObject opens {CLASS: {"attributes": …, "children": …}}.
func splitObject(object *jsondoc.Value) (class string, body *jsondoc.Value, err error) {
	if !object.Is(jsondoc.Object) || len(object.Items) != 1 {
		return "", nil, errNotObject
	}
	body = &object.Items[0]
	attributes, children := body.Get("attributes"), body.Get("children")
	if !identifier.MatchString(body.Name) || !attributes.Is(jsondoc.Object) && (attributes != nil || children == nil) ||
		!children.Is(jsondoc.Array) && !children.Is(jsondoc.Null) {
		return "", nil, errNotObject
	}
	return body.Name, body, nil
}

// restDN finds where a posted object lies. The URL may name the object or its parent.
func restDN(class string, content *jsondoc.Value, url string, id *jsondoc.Value) []string {
	if dn := content.Get("dn").String(); dn != "" {
		return parseDN(dn)
	}
	rns, rn := SplitDN(url), rnFrom(class, content)
	switch last, format := rns[len(rns)-1], lookupClass(class).rn; {
	case format.known() && rnPrefix(last) == rnPrefix(format.String()) && (rn == "" || format.match(last) != nil || rn == last):
		return parseDN(url)
	case rn == "":
		return idDN(id)
	case rn == last:
		return parseDN(url)
	case url == "" && class == "polUni":
		return []string{rn}
	}
	return parseDN(cmp.Or(url, "uni") + "/" + rn)
}

// posted declares an object of a request's body, and those below it.
func (d *declaration) posted(class string, rns []string, body *jsondoc.Value, block string) *declared {
	o := &declared{class: lookupClass(class), rns: rns, attribute: block, presence: required}
	if class == "polUni" {
		o.presence = borrowed // it only wraps the rest
	}
	d.setContent(o, body.Get("attributes"), block)
	for entry := range body.Get("children").All() {
		class, below, err := splitObject(entry)
		if err != nil {
			d.gap(block, platform.Unsupported, "a child in it is not a managed object")
			continue
		}
		rn := rnFrom(class, below.Get("attributes"))
		if dn := parseDN(below.At("attributes", "dn").String()); dn != nil {
			rn = dn[len(dn)-1]
		}
		if rns := parseDN(rn); rns != nil && !strings.Contains(rn, model.Unknown) {
			o.children = append(o.children, d.posted(class, rns, below, block))
		} else {
			d.gap(joinAttribute(block, class), platform.Unsupported, "its rn is not given, and cannot be built")
			o.collections = append(o.collections, collection{class, block, true})
		}
	}
	return o
}
