package aci

import (
	"slices"

	"go.yaml.in/yaml/v4"

	"github.com/netdrift/netdrift/internal/text/jsondoc"
	"github.com/netdrift/netdrift/model"
)

// Redact implements platform.Platform. It also removes the value of every attribute that is not compared,
// for a newer provider may keep a secret there.
func (p *Platform) Redact(resource model.Resource) model.Resource {
	attributes, err := jsondoc.Parse(resource.Attributes)
	if err != nil || !attributes.Is(jsondoc.Object) {
		resource.Attributes = []byte("null")
		return resource
	}
	r := redactor{p.schema}
	switch spec := resourceSpecs.get(resource.Type); {
	case spec != nil:
		r.entry(attributes, spec.uses)
	case resource.Type == restManagedType:
		r.entry(attributes, restManagedUses)
		r.content(attributes.Get("class_name").String(), attributes.Get("content"))
		hideValue(attributes.Get("content_on_destroy"))
		for child := range attributes.Get("child").All() {
			r.content(child.Get("class_name").String(), child.Get("content"))
			r.rn(child.Get("rn"))
		}
	case resource.Type == restType:
		r.payload(attributes.Get("payload"))
		r.path(attributes.Get("path"))
		r.content(attributes.Get("class_name").String(), attributes.Get("content"))
		for _, name := range []string{"id", "dn"} {
			r.values(attributes.Get(name))
		}
		concealUnused(attributes, restUses)
	default:
		r.entry(attributes, uses{"id": {}})
	}
	resource.Attributes = attributes.JSON()
	return resource
}

type redactor struct{ schema *model.Schema }

// entry redacts a resource's attributes, or a block of them.
func (r redactor) entry(entry *jsondoc.Value, known uses) {
	if !entry.Is(jsondoc.Object) {
		for item := range entry.All() {
			r.entry(item, known)
		}
		r.values(entry)
		return
	}
	concealUnused(entry, known)
	for member := range entry.All() {
		if use := known[member.Name]; use != nil && use.block != nil {
			r.entry(member, use.block)
		} else if use != nil {
			r.value(member, use.secret, use.naming)
		}
	}
}

// content redacts properties that go by their own names.
func (r redactor) content(class string, content *jsondoc.Value) {
	if !content.Is(jsondoc.Object) {
		hideValue(content)
		return
	}
	c := lookupClass(class)
	for member := range content.All() {
		if member.Name == "rn" {
			r.rn(member)
		}
		// A plan may know a secret and not yet its class.
		r.value(member, class == "" || c.isSecret(member.Name), slices.Contains(c.rn.properties, member.Name))
	}
}

func (r redactor) value(value *jsondoc.Value, secret, naming bool) {
	switch {
	case !secret:
		r.values(value)
	case naming && value.String() != "":
		value.Kind, value.Text = jsondoc.String, r.schema.Mask(value.Text)
	default:
		hideValue(value)
	}
}

// values masks the secrets inside any DN.
func (r redactor) values(value *jsondoc.Value) {
	if value.Is(jsondoc.String) {
		value.Text = maskValue(r.schema, value.Text)
	}
	for item := range value.All() {
		r.values(item)
	}
}

func (r redactor) rn(value *jsondoc.Value) {
	if value.Is(jsondoc.String) {
		value.Text = maskDN(r.schema, value.Text)
	}
}

// path masks the DN in a URL, and leaves its ending as it is.
func (r redactor) path(path *jsondoc.Value) {
	if target := restPath.FindStringSubmatch(path.String()); target != nil && target[1] != "" {
		path.Text = "/api/mo/" + maskDN(r.schema, target[1]) + ".json"
	} else {
		r.rn(path)
	}
}

// unreadablePayload replaces one in which secrets cannot be found.
const unreadablePayload = "(neither JSON nor YAML)"

// payload redacts the body of an aci_rest, and leaves it as JSON.
func (r redactor) payload(payload *jsondoc.Value) {
	if payload.String() == "" {
		hideValue(payload)
		return
	}
	body, err := jsondoc.Parse([]byte(payload.Text))
	if err != nil {
		body = fromYAML(payload.Text)
	}
	payload.Kind, payload.Text = jsondoc.String, unreadablePayload
	if body.Is(jsondoc.Object) {
		if imdata := body.Get("imdata"); imdata.Is(jsondoc.Array) {
			body = object("", *imdata)
			r.objects(&body.Items[0])
		} else {
			r.object(body)
		}
		payload.Text = string(body.JSON())
	}
}

func (r redactor) objects(list *jsondoc.Value) {
	for item := range list.All() {
		r.object(item)
	}
}

func (r redactor) object(object *jsondoc.Value) {
	class, body, err := splitObject(object)
	if err != nil {
		*object = jsondoc.Value{Kind: jsondoc.Object}
		return
	}
	concealUnused(body, uses{"attributes": {}, "children": {}})
	r.content(class, body.Get("attributes"))
	r.objects(body.Get("children"))
}

func concealUnused(entry *jsondoc.Value, known uses) {
	for member := range entry.All() {
		if known[member.Name] == nil {
			hideValue(member)
		}
	}
}

// hideValue removes a value. An empty one stays, so that it still declares nothing.
func hideValue(value *jsondoc.Value) {
	if !isEmpty(value) {
		value.Conceal()
	}
}

// fromYAML returns nil for text that is not plain YAML. Aliases, which can blow a document up, are refused.
func fromYAML(source string) *jsondoc.Value {
	var document yaml.Node
	if yaml.Unmarshal([]byte(source), &document) != nil || len(document.Content) != 1 {
		return nil
	}
	plain := true
	var convert func(node *yaml.Node, depth int) jsondoc.Value
	convert = func(node *yaml.Node, depth int) (value jsondoc.Value) {
		switch {
		case node.Kind == yaml.AliasNode || depth > model.MaxDepth:
			plain = false
		case node.Kind == yaml.MappingNode:
			value.Kind = jsondoc.Object
			for pair := range slices.Chunk(node.Content, 2) {
				member := convert(pair[1], depth+1)
				member.Name = pair[0].Value
				value.Items = append(value.Items, member)
			}
		case node.Kind == yaml.SequenceNode:
			value.Kind = jsondoc.Array
			for _, item := range node.Content {
				value.Items = append(value.Items, convert(item, depth+1))
			}
		case node.ShortTag() != "!!null":
			value = text("", node.Value)
		}
		return value
	}
	if value := convert(document.Content[0], 1); plain {
		return &value
	}
	return nil
}
