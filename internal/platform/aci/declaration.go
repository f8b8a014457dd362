package aci

import (
	"slices"
	"strings"

	"github.com/netdrift/netdrift/internal/platform"
	"github.com/netdrift/netdrift/internal/text/jsondoc"
	"github.com/netdrift/netdrift/model"
)

// The resource types that name their class themselves.
const (
	restManagedType = "aci_rest_managed"
	restType        = "aci_rest"
)

// declaration is what one resource says of a fabric, before any tree is looked at.
type declaration struct {
	tops []*declared
	gaps platform.Coverage

	sensitive [][]string
}

// declared is an object as a resource wants it.
type declared struct {
	class     *class
	rns       []string // from the enclosing object, or for a top its whole DN
	attribute string
	presence  presence
	kept      bool // destroying the resource leaves it

	properties  []property
	noFlags     []property // sets of flags that the provider read back empty; they alone do not declare an object
	children    []*declared
	collections []collection
}

type presence uint8

const (
	mentioned presence = iota // all that is said of it is unknown
	required
	deleted
	borrowed  // it is another resource's, and only what lies below is declared
	tolerated // a resource of an unsupported type manages it
)

type property struct {
	name, value, attribute string
	deprecated             bool
}

// collection is all objects of one class below another.
type collection struct {
	class, attribute string
	unknown          bool // a plan does not know which are wanted; otherwise only the declared are
}

func interpret(resource model.Resource) *declaration {
	d := &declaration{sensitive: resource.Sensitive}
	attributes, err := jsondoc.Parse(resource.Attributes)
	switch spec := resourceSpecs.get(resource.Type); {
	case err != nil || !attributes.Is(jsondoc.Object):
		d.skip(platform.Unsupported, "its attributes are not a JSON object")
	case spec != nil:
		d.typed(spec, attributes)
	case resource.Type == restManagedType:
		d.restManaged(attributes)
	case resource.Type == restType:
		d.rest(attributes)
	default:
		d.skip(platform.Unsupported, "provider "+providerRelease+" has no such type")
		if rns := idDN(attributes.Get("id")); len(rns) > 1 {
			d.tops = append(d.tops, &declared{rns: rns, presence: tolerated})
		}
	}
	return d
}

// skip gives up on the whole resource.
func (d *declaration) skip(reason platform.Reason, detail string) {
	d.tops, d.gaps = nil, platform.Coverage{{Reason: reason, Detail: detail}}
}

func (d *declaration) gap(attribute string, reason platform.Reason, detail string) {
	if !slices.ContainsFunc(d.gaps, func(gap platform.Gap) bool { return gap.Attribute == attribute }) {
		d.gaps = append(d.gaps, platform.Gap{Attribute: attribute, Reason: reason, Detail: detail})
	}
}

// unknown notes an attribute whose value a plan does not have yet, or that was removed as sensitive.
func (d *declaration) unknown(attribute string) {
	isMarked := func(path []string) bool {
		return len(path) > 0 && slices.Contains(splitAttribute(attribute), path[len(path)-1])
	}
	if slices.ContainsFunc(d.sensitive, isMarked) {
		d.gap(attribute, platform.WriteOnly, "Terraform marks it as sensitive")
	} else {
		d.gap(attribute, platform.NotKnown, "")
	}
}

// set gives an object a property, and notes why it cannot be compared if so.
func (d *declaration) set(o *declared, p property) {
	switch {
	case o.class.startsAction(p.name, p.value):
		d.gap(p.attribute, platform.WriteOnly, "it triggers an action, and does not stay set")
		return
	case o.class.isComputed(p.name):
		if p.name != "dn" && p.name != "rn" && p.name != "status" {
			d.gap(p.attribute, platform.Foreign, "the APIC computes it")
		}
		return
	case !identifier.MatchString(p.name):
		d.gap(p.attribute, platform.Unsupported, "no property can have that name")
		return
	case o.class.isSecret(p.name):
		d.gap(p.attribute, platform.WriteOnly, "")
	case p.value == model.Unknown:
		d.unknown(p.attribute)
	}
	o.set(p)
}

// set keeps the better of two values for one property: known before unknown, then current before deprecated.
func (o *declared) set(p property) {
	at := slices.IndexFunc(o.properties, func(old property) bool { return old.name == p.name })
	if at < 0 {
		o.properties = append(o.properties, p)
	} else if old := o.properties[at]; p.value != model.Unknown && (old.value == model.Unknown || old.deprecated && !p.deprecated) {
		o.properties[at] = p
	}
}

// value returns a property's value, or "" if it is unset or unknown.
func (o *declared) value(name string) string {
	for _, p := range o.properties {
		if p.name == name && p.value != model.Unknown {
			return p.value
		}
	}
	return ""
}

// merge adds what another declaration of the same object says.
func (o *declared) merge(other *declared) {
	o.presence = max(o.presence, other.presence)
	for _, p := range other.properties {
		o.set(p)
	}
	o.noFlags = append(o.noFlags, other.noFlags...)
	o.children = append(o.children, other.children...)
	o.collections = append(o.collections, other.collections...)
}

// isEmpty reports whether an attribute declares nothing: null, "", [], [""] and the string {} do not.
func isEmpty(value *jsondoc.Value) bool {
	if value.Is(jsondoc.Array) || value.Is(jsondoc.Object) {
		return !slices.ContainsFunc(value.Items, func(item jsondoc.Value) bool { return !isEmpty(&item) })
	}
	return value.Is(jsondoc.Null) || value.Text == "" || value.Text == "{}"
}

// idDN reads an id as a DN. Old releases of the provider quoted it, or stored something else.
func idDN(id *jsondoc.Value) []string {
	if rns := parseDN(strings.Trim(id.String(), `"`)); len(rns) > 0 && (rns[0] == "uni" || rns[0] == "topology") {
		return rns
	}
	return nil
}

func joinAttribute(block, name string) string {
	switch {
	case name == "." || name == "":
		return block
	case block == "":
		return name
	}
	return block + "." + name
}

func splitAttribute(attribute string) []string { return strings.Split(attribute, ".") }
