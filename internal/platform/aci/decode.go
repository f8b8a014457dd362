package aci

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/netdrift/netdrift/internal/text/jsondoc"
	"github.com/netdrift/netdrift/model"
)

const (
	maxLiveBytes = 512 << 20

	// namelessPrefix starts the stand-in rn of an object that came without one, and whose class is unknown.
	namelessPrefix = "?"
	// derivedMark is the one piece of bookkeeping that is kept, and only on unknown classes:
	// it shows that the answer held all objects, not only those that someone configured.
	derivedMark = "lcOwn"
)

// operational holds the classes that are never configuration, and that come and go all the time.
var operational = setOf("faultInst", "faultDelegate", "faultCounts", "faultSummary", "healthInst", "fvCEp", "fvIp")

var errNotObject = errors.New(`expected an object such as {"fvTenant": {"attributes": {…}}}`)

// Decode reads an APIC's answer in JSON, with objects nested, or flat and in any order, or both.
func (p *Platform) Decode(data []byte) (model.Node, error) {
	if len(data) > maxLiveBytes {
		return model.Node{}, fmt.Errorf("it is larger than %d MiB", maxLiveBytes>>20)
	}
	document, err := jsondoc.Parse(data)
	if err != nil {
		return model.Node{}, fmt.Errorf("not an APIC's answer in JSON: %w", err)
	}
	objects, err := objectsIn(document)
	if err != nil {
		return model.Node{}, err
	}
	root := &liveObject{}
	for i := range objects {
		if err := root.add(&objects[i], root); err != nil {
			return model.Node{}, fmt.Errorf("object %d of imdata: %w", i+1, err)
		}
	}
	return root.pack(p.schema.Step())
}

func objectsIn(document *jsondoc.Value) ([]jsondoc.Value, error) {
	imdata := document.Get("imdata")
	if !imdata.Is(jsondoc.Array) {
		if _, _, err := splitObject(document); err != nil {
			return nil, errors.New(`not an APIC's answer: it has no "imdata"`)
		}
		return []jsondoc.Value{*document}, nil // as the GUI saves one
	}
	if refusal := imdata.At("0", "error", "attributes"); refusal != nil {
		code, _ := strconv.Atoi(refusal.Get("code").String()) // the text may quote a secret
		return nil, fmt.Errorf("it holds the APIC's error %d in place of configuration", code)
	}
	if total, _ := strconv.Atoi(document.Get("totalCount").String()); total > len(imdata.Items) {
		return nil, fmt.Errorf("the answer is partial: it counts %d objects and holds %d", total, len(imdata.Items))
	}
	return imdata.Items, nil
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

// rnFrom returns the rn that an object's attributes give or imply, else "".
func rnFrom(class string, attributes *jsondoc.Value) string {
	if rn := attributes.Get("rn").String(); rn != "" {
		return rn
	}
	rn, ok := RN(class, func(property string) string { return attributes.Get(property).String() })
	// The APIC allows some naming properties to be empty, but never to be left out.
	for _, property := range lookupClass(class).rn.properties {
		if !ok && !attributes.Get(property).IsScalar() {
			return ""
		}
	}
	return rn
}

// liveObject is an object on its way into a tree, which can be packed only when all have found their parents.
type liveObject struct {
	class      string // empty while it is known only from the DNs below it
	rn         string
	depth      int
	attributes *jsondoc.Value
	children   []*liveObject
	byRN       map[string]*liveObject
}

func (o *liveObject) child(rn string) *liveObject {
	child := o.byRN[rn]
	if child == nil {
		if o.byRN == nil {
			o.byRN = map[string]*liveObject{}
		}
		child = &liveObject{rn: rn, depth: o.depth + 1}
		o.byRN[rn], o.children = child, append(o.children, child)
	}
	return child
}

// add places an object, and those below it, under o or where its DN says.
func (o *liveObject) add(object *jsondoc.Value, root *liveObject) error {
	class, body, err := splitObject(object)
	if err != nil || operational[class] {
		return err
	}
	attributes := body.Get("attributes")
	at, dn := root, attributes.Get("dn").String()
	switch {
	case dn != "":
	case o != root || class == "polUni":
		at, dn = o, cmp.Or(rnFrom(class, attributes), namelessPrefix+strconv.Itoa(len(o.children)))
	case class == "fvTenant":
		dn = "uni/" + rnFrom(class, attributes)
	default:
		return fmt.Errorf("this %s has no dn", class)
	}
	rns := parseDN(dn)
	if rns == nil || at.depth+len(rns) > maxDNDepth {
		return fmt.Errorf("the DN of a %s is malformed, or more than %d deep", class, maxDNDepth)
	}
	for _, rn := range rns {
		at = at.child(rn)
	}
	at.describe(class, attributes)
	for child := range body.Get("children").All() {
		if err := at.add(child, root); err != nil {
			return err
		}
	}
	return nil
}

// describe takes what one answer says of the object. Another may have said some of it before.
func (o *liveObject) describe(class string, attributes *jsondoc.Value) {
	o.class = class
	if o.attributes == nil {
		o.attributes = attributes
		return
	}
	for attribute := range attributes.All() {
		o.attributes.Set(attribute.Name, *attribute)
	}
}

func (o *liveObject) pack(step model.Step) (model.Node, error) {
	var builder model.Builder
	builder.Start(step)
	if err := o.fill(&builder, step.Schema, false); err != nil {
		return model.Node{}, err
	}
	return builder.Finish(), nil
}

var errBadName = errors.New("a property's name is malformed, or there are more names than any APIC has")

func (o *liveObject) fill(b *model.Builder, schema *model.Schema, belowNDO bool) error {
	class := classOf(schema)
	for attribute := range o.attributes.All() {
		if !attribute.IsScalar() || !class.compares(attribute.Name) {
			continue
		}
		leaf := schema.Child(attribute.Name)
		if leaf == nil || leaf.Shape != model.Leaf {
			return fmt.Errorf("%s: %w", class.name, errBadName)
		}
		b.Leaf(leaf, []byte(maskValue(schema, attribute.Text)))
	}
	if !class.known() && cmp.Or(o.attributes.Get(derivedMark), o.attributes.Get("modTs")) != nil {
		if leaf := schema.Child(derivedMark); leaf != nil {
			b.Leaf(leaf, []byte("local"))
		}
	}
	if belowNDO {
		b.Add(schema.Child(ndoMark).Step().Empty())
	}
	// NDO makes the tenant as well, but many teams fill it by other means.
	belowNDO = belowNDO || class.name != "fvTenant" && annotatedByNDO(o.attributes.Get("annotation").String())

	for _, child := range o.children {
		if child.class == "" {
			child.class = GuessClass(class.name, child.rn)
		}
		step := objectStep(schema, child.class, child.rn)
		if step.Schema == nil {
			return fmt.Errorf("%s: %w", class.name, errBadName)
		}
		b.OpenAt(step)
		if err := child.fill(b, step.Schema, belowNDO); err != nil {
			return err
		}
		b.Close()
	}
	return nil
}

func annotatedByNDO(annotation string) bool { return strings.HasPrefix(annotation, "orchestrator:msc") }
