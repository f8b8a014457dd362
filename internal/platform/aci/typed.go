package aci

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/netdrift/netdrift/internal/platform"
	"github.com/netdrift/netdrift/internal/text/jsondoc"
	"github.com/netdrift/netdrift/model"
)

// providerRelease is the release that the tables describe. Its deprecated attributes cover the older ones.
const providerRelease = "2.20.0"

// typed interprets a resource whose type is in the table.
func (d *declaration) typed(spec *resourceSpec, attributes *jsondoc.Value) {
	rns := idDN(attributes.Get(cmp.Or(spec.DNAttribute, "id")))
	choice := attributes.Get(spec.ClassBy.Attribute)
	top := &declared{class: spec.chooseClass(choice.String(), rns), presence: required}
	if spec.ChildrenOnly {
		top.presence = borrowed
	}
	d.setAll(top, &spec.Object, attributes, "")
	if rns == nil && !choice.Is(jsondoc.Unknown) {
		rns = spec.buildDN(top, attributes)
	}
	if rns == nil {
		d.skip(platform.NotKnown, "its DN is not known yet")
		return
	}
	top.rns = rns
	d.tops = append(d.tops, top)
	d.addChildren(top, rns, spec.Object.Children, attributes, "")
	d.listUnused(attributes, spec.uses, "")
}

func (r *resourceSpec) chooseClass(choice string, rns []string) *class {
	if name := r.ClassBy.Classes[choice]; name != "" {
		return lookupClass(name)
	}
	if len(rns) > 1 { // after an import, only the id may tell
		guess := GuessClass(GuessClass("", rns[len(rns)-2]), rns[len(rns)-1])
		if slices.Contains(slices.Collect(maps.Values(r.ClassBy.Classes)), guess) {
			return lookupClass(guess)
		}
	}
	return lookupClass(r.Object.Class)
}

func (r *resourceSpec) buildDN(top *declared, attributes *jsondoc.Value) []string {
	parent := cmp.Or(r.ClassBy.ParentDN[attributes.Get(r.ClassBy.Attribute).String()], r.ParentDN)
	for _, name := range r.Parent {
		if value := attributes.Get(name); value.String() != "" {
			parent = value.Text
			break
		} else if value.Is(jsondoc.Unknown) {
			parent = ""
		}
	}
	rn, ok := r.Object.rn(top)
	if !ok || parent == "" || r.DNFromIDOnly || r.DNAttribute != "" {
		return nil
	}
	if r.Between != "" {
		parent += "/" + r.Between
	}
	return parseDN(parent + "/" + rn)
}

func (s *objectSpec) rn(o *declared) (string, bool) {
	return o.class.rn.fill(func(property string) string { return cmp.Or(o.value(property), s.Fixed[property]) })
}

// setAll gives an object the properties that an entry's attributes set.
func (d *declaration) setAll(o *declared, spec *objectSpec, entry *jsondoc.Value, block string) {
	for _, attribute := range spec.Attributes {
		value := entry
		if attribute.Name != "." {
			value = entry.Get(attribute.Name)
		}
		if isEmpty(value) {
			if value.IsSet() && value.Text == "" && slices.Contains(o.class.Bitmask, attribute.Property) && o.class.compares(attribute.Property) {
				o.noFlags = append(o.noFlags, property{name: attribute.Property, attribute: joinAttribute(block, attribute.Name)})
			}
			continue
		}
		p := property{attribute.Property, attribute.convert(value), joinAttribute(block, attribute.Name), attribute.Deprecated}
		if attribute.Pattern == "" {
			d.set(o, p)
			continue
		}
		pattern, whole := parseTemplate(attribute.Pattern), p.value
		parts := pattern.match(whole)
		if parts == nil {
			parts = pattern.match(whole + "/0") // an interface may leave out its sub-port
		}
		for _, p.name = range pattern.properties {
			p.value = cmp.Or(parts[p.name], model.Unknown)
			if parts == nil && whole != model.Unknown {
				d.gap(p.attribute, platform.Unsupported, "it is not of the form "+attribute.Pattern)
			}
			d.set(o, p)
		}
	}
}

// convert spells an attribute's value as the APIC does.
func (a attributeSpec) convert(value *jsondoc.Value) string {
	if value.Is(jsondoc.Array) {
		var elements []string
		for element := range value.All() {
			if !isEmpty(element) {
				elements = append(elements, a.convert(element))
			}
		}
		if slices.Contains(elements, model.Unknown) {
			return model.Unknown
		}
		return strings.Join(elements, ",")
	}
	switch {
	case !value.IsScalar():
		return model.Unknown
	case a.Form == formNameOfDN && strings.Contains(value.Text, "/"):
		rns := SplitDN(value.Text)
		_, name, _ := strings.Cut(rns[len(rns)-1], "-")
		return name
	}
	return cmp.Or(a.Values[value.Text], value.Text)
}

// addChildren declares the objects below parent, which lies at dn.
func (d *declaration) addChildren(parent *declared, dn []string, specs []childSpec, entry *jsondoc.Value, block string) {
	byRN := map[string]*declared{}
	for i := range specs {
		spec := &specs[i]
		if spec.givesWay(specs, entry) {
			continue
		}
		attribute := joinAttribute(block, spec.Each)
		found := false
		for _, own := range spec.entries(entry) {
			child, known := d.child(spec, dn, own, attribute)
			switch {
			case !known:
				parent.collections = append(parent.collections, collection{spec.Object.Class, attribute, true})
			case child == nil:
			case spec.Sibling || spec.DN != "":
				d.tops = append(d.tops, child)
			case byRN[child.rns[0]] != nil:
				byRN[child.rns[0]].merge(child)
			default:
				byRN[child.rns[0]] = child
				parent.children = append(parent.children, child)
			}
			found = found || child != nil
		}
		if found && spec.Many {
			parent.collections = append(parent.collections, collection{spec.Object.Class, attribute, false})
		}
	}
}

// child returns the object that one entry declares, or nil. It is not known if a plan cannot tell which that is.
func (d *declaration) child(spec *childSpec, parentDN []string, entry *jsondoc.Value, block string) (child *declared, known bool) {
	if entry.Is(jsondoc.Unknown) {
		d.unknown(block)
		return nil, false
	}
	child = &declared{class: lookupClass(spec.Object.Class), attribute: block}
	d.setAll(child, &spec.Object, entry, block)
	if spec.Each == "" && len(child.properties) > 0 {
		child.attribute = child.properties[0].attribute
	}
	rn, ok := spec.Object.rn(child)
	if !ok {
		return nil, !slices.ContainsFunc(child.properties, func(p property) bool { return p.value == model.Unknown })
	}
	child.rns = []string{rn}
	dn := append(slices.Clip(parentDN), rn)
	switch {
	case spec.DN != "":
		dn = SplitDN(spec.DN)
		child.rns = dn
	case spec.Sibling:
		dn = slices.Delete(dn, len(dn)-2, len(dn)-1)
		child.rns = dn
	}
	d.addChildren(child, dn, spec.Object.Children, entry, block)

	isKnown := func(p property) bool { return p.value != model.Unknown || child.class.isSecret(p.name) }
	isRequired := func(below *declared) bool { return below.presence == required }
	chosen, undecided := spec.chosenBy(entry)
	switch {
	case chosen || slices.ContainsFunc(child.properties, isKnown) || slices.ContainsFunc(child.children, isRequired):
		child.presence = required
	case !undecided && len(child.properties)+len(child.children)+len(child.collections) == 0:
		return nil, true
	}
	return child, true
}

func (c *childSpec) chosenBy(entry *jsondoc.Value) (chosen, undecided bool) {
	chosen = c.Always || len(c.When) > 0
	for name, want := range c.When {
		chosen = chosen && entry.Get(name).String() == want
		undecided = undecided || entry.Get(name).Is(jsondoc.Unknown)
	}
	return chosen, undecided
}

// entries returns the values from which the spec's objects take their attributes.
func (c *childSpec) entries(enclosing *jsondoc.Value) []*jsondoc.Value {
	if c.Each == "" {
		return []*jsondoc.Value{enclosing}
	}
	value := enclosing.Get(c.Each)
	entries := []*jsondoc.Value{value}
	if value.Is(jsondoc.Array) {
		entries = slices.Collect(value.All())
	}
	return slices.DeleteFunc(entries, isEmpty)
}

// givesWay chooses between a current and a deprecated attribute for one class.
// A plan knows only the one that the configuration uses, and a state repeats the same in both.
func (c *childSpec) givesWay(siblings []childSpec, entry *jsondoc.Value) bool {
	hasEntries := func(spec *childSpec) bool { return slices.ContainsFunc(spec.entries(entry), (*jsondoc.Value).IsSet) }
	for i := range siblings {
		rival := &siblings[i]
		if rival.Object.Class != c.Object.Class || rival.Deprecated == c.Deprecated || rival.Each == "" || c.Each == "" {
			continue
		}
		if c.Deprecated && (hasEntries(rival) || !hasEntries(c) && entry.Get(rival.Each).IsSet()) || !hasEntries(c) && hasEntries(rival) {
			return true
		}
	}
	return false
}

// listUnused notes each attribute that is set, and that the table has no use for.
func (d *declaration) listUnused(entry *jsondoc.Value, known uses, block string) {
	for member := range entry.All() {
		use := known[member.Name]
		switch {
		case entry.Is(jsondoc.Array):
			d.listUnused(member, known, block)
		case isEmpty(member):
		case use == nil:
			d.gap(joinAttribute(block, member.Name), platform.Unsupported, "")
		case use.block != nil:
			d.listUnused(member, use.block, joinAttribute(block, member.Name))
		}
	}
}
