package aci

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/netdrift/netdrift/internal/platform"
	"github.com/netdrift/netdrift/internal/text/jsondoc"
	"github.com/netdrift/netdrift/model"
)

var _ platform.Codifier = (*Platform)(nil)

// An amendment is one way to change a resource: an edit to one of the entries of a nested attribute.
type amendment struct {
	block     string // "" for the resource itself
	attribute string // what the edit sets
	value     func(old *jsondoc.Value) jsondoc.Value
}

// Amend implements platform.Codifier. The tables do not lead from a DN back to an entry, so it proposes each entry in turn.
func (p *Platform) Amend(resource model.Resource, finding model.Finding, live model.Node) iter.Seq[platform.Draft] {
	return func(yield func(platform.Draft) bool) {
		at := objectPath(finding.Path)
		object := live.At(at)
		if !object.Exists() || finding.Owner == nil || finding.Owner.Address != resource.Address {
			return
		}
		property := ""
		if len(at) < len(finding.Path) {
			property = finding.Path.Last().Schema.Name
		}
		var amendments []amendment
		if spec := resourceSpecs.get(resource.Type); spec != nil {
			amendments = spec.amendments(object, property)
		} else if payload := platform.AttributesOf(resource).Get("payload").String(); payload != "" {
			amendments = payloadAmendments(payload, object, property)
		} else {
			amendments = genericAmendments(resource.Type, finding, object, property)
		}
		for _, a := range amendments {
			top := splitAttribute(joinAttribute(a.block, a.attribute))[0]
			for _, place := range platform.Entries(platform.AttributesOf(resource), a.block) {
				attributes := platform.AttributesOf(resource)
				entry := attributes.At(place...)
				entry.Set(a.attribute, a.value(entry.Get(a.attribute)))
				for _, synonym := range p.Synonyms(resource.Type, top) {
					attributes.Delete(synonym)
				}
				if !yield(platform.Draft{Type: resource.Type, Attributes: attributes, Changed: []string{top}}) {
					return
				}
			}
		}
	}
}

func genericAmendments(resourceType string, finding model.Finding, object model.Node, property string) []amendment {
	value := func(*jsondoc.Value) jsondoc.Value { return propertyOf(object, property) }
	addToContent := func(old *jsondoc.Value) jsondoc.Value {
		content := jsondoc.Value{Kind: jsondoc.Object}
		if old.Is(jsondoc.Object) {
			content = *old
		}
		content.Set(property, value(nil))
		return content
	}
	switch {
	case property == "annotation" && resourceType == restManagedType:
		return []amendment{{"", "annotation", value}, {"", "content", addToContent}, {"child", "content", addToContent}}
	case property != "":
		return []amendment{{"", "content", addToContent}, {"child", "content", addToContent}}
	case finding.Kind == model.Stale && resourceType == restManagedType:
		child := jsondoc.Value{Kind: jsondoc.Object}
		child.Set("rn", platform.Text(rnOf(object.Step)))
		child.Set("class_name", platform.Text(className(object.Schema)))
		child.Set("content", contentOf(object))
		return []amendment{{"", "child", func(old *jsondoc.Value) jsondoc.Value { return platform.Appended(old, child) }}}
	}
	return nil
}

// payloadAmendments sets a property in the body of an aci_rest, on each object of the class in turn.
func payloadAmendments(payload string, object model.Node, property string) (found []amendment) {
	body, err := jsondoc.Parse([]byte(payload)) // Redact has turned YAML into JSON.
	if err != nil || property == "" {
		return nil
	}
	var visit func(value *jsondoc.Value)
	visit = func(value *jsondoc.Value) {
		if attributes := value.Get("attributes"); value.Name == className(object.Schema) && attributes.Is(jsondoc.Object) {
			before := slices.Clone(attributes.Items)
			attributes.Set(property, propertyOf(object, property))
			text := platform.Text(string(body.JSON()))
			if strings.Contains(text.Text, `\u0000`) { // Part of it is a secret that netdrift does not hold.
				text = jsondoc.Value{Kind: jsondoc.Unknown, Text: model.Unknown}
			}
			found = append(found, amendment{"", "payload", func(*jsondoc.Value) jsondoc.Value { return text }})
			attributes.Items = before
		}
		for item := range value.All() {
			visit(item)
		}
	}
	visit(body)
	return found
}

// amendments lists the attributes that could hold one property of an object or, with no property, the whole object.
func (r *resourceSpec) amendments(object model.Node, property string) []amendment {
	class := className(object.Schema)
	var found []amendment
	addProperty := func(spec *objectSpec, block string) {
		for _, a := range spec.Attributes {
			if a.Name != "." && (a.Property == property || slices.Contains(parseTemplate(a.Pattern).properties, property)) {
				found = append(found, amendment{block, a.Name, func(old *jsondoc.Value) jsondoc.Value { return a.read(object, old) }})
			}
		}
	}
	var visit func(children []childSpec, block string)
	visit = func(children []childSpec, block string) {
		for i := range children {
			child := &children[i]
			switch {
			case child.Object.Class != class:
			case property != "":
				addProperty(&child.Object, joinAttribute(block, child.Each))
				if child.Each != "" && !child.Many {
					found = append(found, child.addition(object, block)...)
				}
			default:
				found = append(found, child.addition(object, block)...)
			}
			visit(child.Object.Children, joinAttribute(block, child.Each))
		}
	}
	if property != "" && (r.Object.Class == class || r.ClassBy.Attribute != "") {
		addProperty(&r.Object, "")
	}
	visit(r.Object.Children, "")
	return found
}

// addition returns the amendment that declares an object through this spec.
func (c *childSpec) addition(object model.Node, block string) []amendment {
	entry := jsondoc.Value{Kind: jsondoc.Object}
	for _, a := range c.Object.Attributes {
		value := a.read(object, nil)
		if a.Name == "." {
			entry = value
		} else if !isEmpty(&value) && (a.Pattern != "" || isSetting(object, a.Property)) && (!a.Deprecated || c.Deprecated) {
			entry.Set(a.Name, value)
		}
	}
	switch {
	case c.Each != "":
		return []amendment{{block, c.Each, func(old *jsondoc.Value) jsondoc.Value {
			if c.Many {
				return platform.Appended(old, entry)
			} else if old.Is(jsondoc.Array) {
				return platform.Appended(nil, entry)
			}
			return entry
		}}}
	case len(entry.Items) > 0: // The rest of the object follows as findings of their own.
		first := entry.Items[0]
		return []amendment{{block, first.Name, func(*jsondoc.Value) jsondoc.Value { return first }}}
	}
	return nil
}

// read is the reverse of convert. old is the attribute's present value, which shows its form.
func (a attributeSpec) read(object model.Node, old *jsondoc.Value) jsondoc.Value {
	if a.Pattern != "" {
		text, _ := parseTemplate(a.Pattern).fill(func(property string) string { return propertyOf(object, property).Text })
		return platform.Text(text)
	}
	value := propertyOf(object, a.Property)
	switch {
	case value.Is(jsondoc.Unknown):
		return value
	case a.Form == formList || old.Is(jsondoc.Array):
		list := jsondoc.Value{Kind: jsondoc.Array}
		for element := range strings.FieldsFuncSeq(value.Text, func(r rune) bool { return r == ',' }) {
			list.Items = append(list.Items, platform.Text(platform.SpellingOf(a.Values, element)))
		}
		return list
	case a.Form == formNameOfDN && strings.Contains(old.String(), "/") && value.Text != "":
		rns := SplitDN(old.Text)
		rns[len(rns)-1] = rnPrefix(rns[len(rns)-1]) + value.Text
		return platform.Text(strings.Join(rns, "/"))
	}
	return platform.Text(platform.SpellingOf(a.Values, value.Text))
}

// propertyOf returns what an object has for a property, also if only its rn shows that.
func propertyOf(object model.Node, property string) jsondoc.Value {
	leaf := object.Get(property)
	if leaf.Exists() && leaf.Schema.Secret {
		return jsondoc.Value{Kind: jsondoc.Unknown, Text: model.Unknown}
	}
	return platform.Text(cmp.Or(leaf.Value(), NamingProperties(className(object.Schema), rnOf(object.Step))[property]))
}

// isSetting reports whether a property says something that a new object would not have by itself.
func isSetting(object model.Node, property string) bool {
	class, leaf := classOf(object.Schema), object.Get(property)
	if slices.Contains(class.rn.properties, property) {
		return true
	}
	return leaf.Exists() && leaf.Schema.Shape == model.Leaf && !leaf.Schema.IsKey() && identifier.MatchString(property) &&
		class.compares(property) && !leaf.Schema.IsDefault(leaf.Value())
}

func contentOf(object model.Node) jsondoc.Value {
	names := slices.Clone(classOf(object.Schema).rn.properties)
	for child := range object.Children() {
		names = append(names, child.Schema.Name)
	}
	content := jsondoc.Value{Kind: jsondoc.Object}
	for _, name := range slices.Sorted(slices.Values(names)) {
		if isSetting(object, name) {
			content.Set(name, propertyOf(object, name))
		}
	}
	return content
}

// Create implements platform.Codifier with aci_rest_managed, which fits every class.
func (*Platform) Create(path model.Path, live model.Node, _ []model.Resource) iter.Seq[platform.Draft] {
	return func(yield func(platform.Draft) bool) {
		at := objectPath(path)
		object := live.At(at)
		if len(at) == 0 || !object.Exists() || isNameless(object) {
			return
		}
		dn, content := dnOf(at), contentOf(object)
		attributes := &jsondoc.Value{Kind: jsondoc.Object}
		attributes.Set("dn", platform.Text(dn))
		attributes.Set("class_name", platform.Text(className(object.Schema)))
		if annotation := content.Get("annotation"); annotation != nil { // The provider refuses it in content.
			attributes.Set("annotation", *annotation)
			content.Delete("annotation")
		}
		attributes.Set("content", content)
		yield(platform.Draft{Type: restManagedType, Attributes: attributes, ImportID: &dn})
	}
}

// WritesBlocks implements platform.Codifier. The types that have annotations and tags are written with the provider's
// newer framework, which keeps blocks only for deprecated attributes.
func (*Platform) WritesBlocks(resourceType, attribute string) bool {
	spec := resourceSpecs.get(resourceType)
	if spec == nil || !spec.Object.Labels {
		return attribute != "annotations" && attribute != "tags"
	}
	return slices.ContainsFunc(spec.Object.Children, func(child childSpec) bool { return child.Each == attribute && child.Deprecated })
}
