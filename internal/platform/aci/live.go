package aci

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"iter"
	"strconv"
	"strings"

	"github.com/netdrift/netdrift/internal/text/jsondoc"
	"github.com/netdrift/netdrift/model"
)

const (
	// namelessPrefix starts the stand-in rn of an object that came without one, and whose class is unknown.
	namelessPrefix = "?"
	// derivedMark is the one piece of bookkeeping that is kept, and only on unknown classes:
	// it shows that the answer held all objects, not only those that someone configured.
	derivedMark = "lcOwn"
)

// operational holds the classes that are never configuration, and that come and go all the time.
var operational = setOf("faultInst", "faultDelegate", "faultCounts", "faultSummary", "healthInst", "fvCEp", "fvIp")

var errBadName = errors.New("a property's name is malformed, or there are more names than any APIC has")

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
	properties packedProperties
	children   []*liveObject
	byRN       map[string]*liveObject // only for an object with many children
	standIns   map[string]int         // how many children go by each stand-in rn
}

// fewChildren are searched in turn, which takes less memory than a map.
const fewChildren = 8

func (o *liveObject) find(rn string) *liveObject {
	if o.byRN != nil {
		return o.byRN[rn]
	}
	for _, child := range o.children {
		if child.rn == rn {
			return child
		}
	}
	return nil
}

// child returns the child of that rn, which it adds if need be.
func (o *liveObject) child(rn string) *liveObject {
	if child := o.find(rn); child != nil {
		return child
	}
	child := &liveObject{rn: rn, depth: o.depth + 1}
	o.children = append(o.children, child)
	if len(o.children) == fewChildren {
		o.byRN = map[string]*liveObject{}
		for _, sibling := range o.children {
			o.byRN[sibling.rn] = sibling
		}
	}
	if o.byRN != nil {
		o.byRN[rn] = child
	}
	return child
}

func (d *decoder) addAttribute(name, value string) error {
	switch {
	case len(value) > maxValueBytes:
		return errLongValue
	case len(d.scratch.Items) > maxNamesPerClass:
		return errBadName
	}
	d.scratch.Items = append(d.scratch.Items, text(name, value))
	return nil
}

// place puts an object under parent, or where its DN says, and returns it.
func (d *decoder) place(parent *liveObject, class string, attributes *jsondoc.Value) (*liveObject, error) {
	at, dn := &d.root, attributes.Get("dn").String()
	switch {
	case class == "error" && parent == &d.root:
		return nil, refusalError(attributes)
	case dn != "":
	case parent != &d.root || class == "polUni":
		at, dn = parent, rnFrom(class, attributes)
		if dn == "" {
			dn = parent.standInRN(class, attributes)
		}
	case class == "fvTenant":
		dn = "uni/" + rnFrom(class, attributes)
	default:
		return nil, fmt.Errorf("this %s has no dn", class)
	}
	rns := parseDN(dn)
	if rns == nil || at.depth+len(rns) > maxDNDepth {
		return nil, fmt.Errorf("the DN of a %s is malformed, or more than %d deep", class, maxDNDepth)
	}
	for _, rn := range rns {
		if at.find(rn) == nil {
			d.allowance--
		}
		at = at.child(rn)
	}
	if d.allowance < 0 {
		return nil, errors.New("it has far more objects for its size than an APIC's file has")
	}
	at.describe(class, attributes)
	return at, nil
}

// standInRN names a child whose rn cannot be built. The name does not depend on siblings of other classes or names,
// so that adding one does not make the rest look changed.
func (o *liveObject) standInRN(class string, attributes *jsondoc.Value) string {
	rn := namelessPrefix + class
	if name := cmp.Or(attributes.Get("name").String(), attributes.Get("tDn").String()); name != "" {
		rn += "-" + fmt.Sprintf("%08x", crc32.ChecksumIEEE([]byte(name))) // the name itself may be a secret
	}
	if o.standIns == nil {
		o.standIns = map[string]int{}
	}
	o.standIns[rn]++
	if count := o.standIns[rn]; count > 1 {
		return rn + "#" + strconv.Itoa(count)
	}
	return rn
}

// describe takes what one answer says of the object. Another may have said some of it before.
func (o *liveObject) describe(class string, attributes *jsondoc.Value) {
	var packed []byte
	add := func(name, value string) {
		packed = append(binary.BigEndian.AppendUint32(packed, uint32(len(name))), name...)
		packed = append(binary.BigEndian.AppendUint32(packed, uint32(len(value))), value...)
	}
	for name, value := range o.properties.all() {
		if attributes.Get(name) == nil {
			add(name, value)
		}
	}
	for attribute := range attributes.All() {
		if attribute.IsScalar() && attribute.Name != "dn" {
			add(attribute.Name, attribute.Text)
		}
	}
	o.class, o.properties = class, packedProperties(packed)
}

// packedProperties holds names and values in turn, each after its length. A map would take several times the memory.
type packedProperties string

func (p packedProperties) all() iter.Seq2[string, string] {
	cut := func(rest string) (string, string) {
		end := 4 + binary.BigEndian.Uint32([]byte(rest[:4]))
		return rest[4:end], rest[end:]
	}
	return func(yield func(name, value string) bool) {
		for rest := string(p); rest != ""; {
			var name, value string
			name, rest = cut(rest)
			value, rest = cut(rest)
			if !yield(name, value) {
				return
			}
		}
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

func (o *liveObject) fill(b *model.Builder, schema *model.Schema, belowNDO bool) error {
	class := classOf(schema)
	annotation, hasBookkeeping := "", false
	for name, value := range o.properties.all() {
		hasBookkeeping = hasBookkeeping || name == derivedMark || name == "modTs"
		if name == "annotation" {
			annotation = value
		}
		if !class.compares(name) {
			continue
		}
		leaf := schema.Child(name)
		if leaf == nil || leaf.Shape != model.Leaf {
			return fmt.Errorf("%s: %w", class.name, errBadName)
		}
		b.Leaf(leaf, []byte(maskValue(schema, value)))
	}
	if !class.known() && hasBookkeeping {
		if leaf := schema.Child(derivedMark); leaf != nil {
			b.Leaf(leaf, []byte("local"))
		}
	}
	if belowNDO {
		b.Add(schema.Child(ndoMark).Step().Empty())
	}
	// NDO makes the tenant as well, but many teams fill it by other means.
	belowNDO = belowNDO || class.name != "fvTenant" && annotatedByNDO(annotation)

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
