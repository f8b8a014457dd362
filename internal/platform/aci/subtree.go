package aci

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/netdrift/netdrift/internal/text/jsondoc"
	"github.com/netdrift/netdrift/internal/text/suggest"
	"github.com/netdrift/netdrift/model"
)

// Subtree reads an intent file's path, /CLASS[dn=DN] or /CLASS[dn=DN]/PROPERTY. An object's content is its
// properties, perhaps with "children", or {"attributes": …, "children": …} as the APIC gives it.
func (p *Platform) Subtree(text string, content []byte) (model.Path, model.Node, error) {
	switch {
	case text == tenantsPath && len(content) == 0:
		uni := p.uniStep()
		return model.Path{uni, uni.Schema.Child(objectPrefix + tenantClass).Step()}, model.Node{}, nil
	case text == "":
		return p.tenants(content)
	}
	path, err := p.parsePath(text)
	if err != nil || len(content) == 0 {
		return path, model.Node{}, err
	}
	value, err := jsondoc.Parse(content)
	if err != nil {
		return nil, model.Node{}, err
	}
	last := path.Last()
	if !isObject(last.Schema) {
		if !value.IsScalar() {
			return nil, model.Node{}, fmt.Errorf("%s is a property, so its value must be one string", last.Schema.Name)
		}
		return path, last.Schema.Leaf(maskValue(p.schema, value.Text)), nil
	}
	top := &liveObject{}
	if err := top.readWritten(className(last.Schema), value); err != nil {
		return nil, model.Node{}, err
	}
	node, err := top.pack(last)
	return path, node, err
}

// tenantsPath is the one path without a DN. It stands for the list of all tenants.
const (
	tenantClass = "fvTenant"
	tenantsPath = "/" + tenantClass
)

func (p *Platform) uniStep() model.Step { return objectStep(p.schema, GuessClass("", "uni"), "uni") }

// tenants reads the parent of tenantsPath, whose content is {"fvTenant": [properties, …]}.
func (p *Platform) tenants(content []byte) (model.Path, model.Node, error) {
	value, err := jsondoc.Parse(content)
	if err != nil || !value.Get(tenantClass).Is(jsondoc.Array) {
		return nil, model.Node{}, errors.New("the value of " + tenantsPath + " must be a list of tenants, each with its name")
	}
	uni := p.uniStep().Empty()
	for tenant := range value.Get(tenantClass).All() {
		name := writtenProperties(tenant).Get("name").String()
		if !tenantName.MatchString(name) {
			return nil, model.Node{}, errors.New("each tenant needs its name")
		}
		_, node, err := p.Subtree(tenantsPath+"[dn=uni/tn-"+name+"]", tenant.JSON())
		if err != nil {
			return nil, model.Node{}, err
		}
		uni = uni.With(nil, node)
	}
	return model.Path{uni.Step}, uni, nil
}

var tenantName = regexp.MustCompile(`^[\w.:-]+$`)

func (p *Platform) parsePath(text string) (model.Path, error) {
	elements, err := model.SplitPath(text)
	if err != nil {
		return nil, err
	}
	if len(elements) == 0 || len(elements) > 2 || len(elements[0].Keys) != 1 || len(elements) == 2 && elements[1].Keys != nil {
		return nil, errors.New("write an ACI path as /CLASS[dn=DN] or /CLASS[dn=DN]/PROPERTY")
	}
	rns := parseDN(elements[0].Keys["dn"])
	if len(rns) < 2 || rns[0] != "uni" {
		return nil, errors.New("the key of an ACI path is a dn that starts with uni/")
	}

	var path model.Path
	parent := p.schema
	for i, rn := range rns {
		class := GuessClass(className(parent), rn)
		if i == len(rns)-1 {
			if err := checkClass(elements[0].Name, rn, class); err != nil {
				return nil, err
			}
			class = elements[0].Name
		} else if class == unknownClass {
			return nil, fmt.Errorf("the class of part %d of the DN is not known: write the rule for that object, with this one in its children", i+1)
		}
		step := objectStep(parent, class, rn)
		if step.Schema == nil {
			return nil, unknownClassError(class)
		}
		path, parent = append(path, step), step.Schema
	}
	if len(elements) == 1 {
		return path, nil
	}
	name := elements[1].Name
	if err := checkProperty(className(parent), name); err != nil {
		return nil, err
	}
	if leaf := parent.Child(name); leaf != nil && classOf(parent).compares(name) {
		return append(path, leaf.Step()), nil
	}
	return nil, fmt.Errorf("%s is not configuration: the APIC sets it", name)
}

// checkClass refuses a class that does not go with its rn. One that the tables lack may have any rn that they lack too.
func checkClass(name, rn, guess string) error {
	format := lookupClass(name).rn
	switch {
	case format.known() && rnPrefix(format.String()) != rnPrefix(rn):
		return fmt.Errorf("the DN of a %s ends in %s", name, format)
	case !format.known() && guess != unknownClass && isTypo(name, guess, 3):
		return &model.NameError{Name: name, Nearest: guess}
	}
	return nil
}

func unknownClassError(name string) error {
	return &model.NameError{Name: name, Nearest: suggest.Nearest(name, maps.Keys(namings().byClass))}
}

// checkProperty refuses only a near miss, for the tables do not list all of a class's properties.
func checkProperty(class, name string) error {
	known := slices.Collect(knownProperties(class))
	nearest := suggest.Nearest(name, slices.Values(known))
	if !identifier.MatchString(name) || !slices.Contains(known, name) && isTypo(name, nearest, 1) {
		return &model.NameError{Name: name, Nearest: nearest}
	}
	return nil
}

func isTypo(name, valid string, edits int) bool {
	bare := strings.ToLower(strings.ReplaceAll(name, "_", ""))
	return len(name) > 3 && levenshtein.ComputeDistance(bare, strings.ToLower(valid)) <= edits
}

func knownProperties(class string) iter.Seq[string] {
	c := lookupClass(class)
	known := setOf(slices.Concat([]string{"annotation", "descr", "name", "nameAlias"}, c.rn.properties, slices.Collect(maps.Keys(c.Defaults)))...)
	var walk func(spec *objectSpec)
	walk = func(spec *objectSpec) {
		for _, attribute := range spec.Attributes {
			if spec.Class == class && attribute.Property != "" {
				known[attribute.Property] = true
			}
		}
		for i := range spec.Children {
			walk(&spec.Children[i].Object)
		}
	}
	for spec := range resourceSpecs.mentioning("class: " + class + "\n") {
		walk(&spec.Object)
	}
	return maps.Keys(known)
}

// readWritten takes an object as a person wrote it. Unlike an APIC's answer, that may hold mistakes.
func (o *liveObject) readWritten(class string, body *jsondoc.Value) error {
	if inner := body.Get(class); inner.Is(jsondoc.Object) && len(body.Items) == 1 {
		body = inner
	}
	if !body.Is(jsondoc.Object) && !body.Is(jsondoc.Null) {
		return fmt.Errorf("the value of a %s must be a map of its properties", class)
	}
	written := writtenProperties(body)
	o.describe(class, written)
	for property := range written.All() {
		if err := checkProperty(class, property.Name); err != nil {
			return err
		}
		if property.Is(jsondoc.Null) {
			return fmt.Errorf(`%s has no value; write "" for an empty one`, property.Name)
		}
		if len(property.Items) > 0 {
			return fmt.Errorf("%s of %s must be one string; objects go in a list named children", property.Name, class)
		}
	}
	children := body.Get("children")
	if !children.Is(jsondoc.Array) && !children.Is(jsondoc.Null) {
		return fmt.Errorf("the children of %s must be a list", class)
	}
	for entry := range children.All() {
		if !entry.Is(jsondoc.Object) || len(entry.Items) != 1 {
			return fmt.Errorf("each child of %s must be a map with one key, its class", class)
		}
		child := &entry.Items[0]
		properties := writtenProperties(child)
		rns := parseDN(cmp.Or(properties.Get("dn").String(), rnFrom(child.Name, properties)))
		switch format := lookupClass(child.Name).rn; {
		case rns == nil && format.known():
			return fmt.Errorf("a %s needs %s", child.Name, strings.Join(format.properties, " and "))
		case rns == nil || !identifier.MatchString(child.Name):
			return unknownClassError(child.Name)
		}
		if err := o.child(rns[len(rns)-1]).readWritten(child.Name, child); err != nil {
			return err
		}
	}
	return nil
}

func writtenProperties(body *jsondoc.Value) *jsondoc.Value {
	properties := object("")
	for member := range body.All() {
		if member.Name == "attributes" && member.Is(jsondoc.Object) {
			properties.Items = append(properties.Items, member.Items...)
		} else if member.Name != "children" {
			properties.Items = append(properties.Items, *member)
		}
	}
	return properties
}
