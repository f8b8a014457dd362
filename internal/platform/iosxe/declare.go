package iosxe

import (
	"slices"
	"strings"

	"github.com/netdrift/netdrift/internal/platform"
	"github.com/netdrift/netdrift/internal/platform/iosxe/catalog"
	"github.com/netdrift/netdrift/internal/text/jsondoc"
	"github.com/netdrift/netdrift/model"
)

func isAction(resourceType string) bool {
	return resourceType == "iosxe_commit" || resourceType == "iosxe_save_config"
}

// declaration is the work of turning one resource into claims.
type declaration struct {
	*Platform
	top      model.Cursor // at the root of the tree
	resource model.Resource
	live     model.Node
	gaps     platform.Coverage

	statements []model.Cursor
}

// Declare implements platform.Platform.
func (p *Platform) Declare(claims *model.Claims, owner *model.Owner, resource model.Resource, live model.Node) platform.Coverage {
	d := declaration{Platform: p, top: claims.For(owner), resource: resource, live: live}
	values, err := jsondoc.Parse(resource.Attributes)
	switch t := lookUpType(resource.Type); {
	case resource.Type == cliResource:
		return p.declareCLIResource(claims, owner, values, live)
	case isAction(resource.Type):
		d.skip("", platform.Action, "")
	case hasOnlyText(live):
		d.skip("", platform.Unsupported, lacksModels)
	case err != nil || !values.Is(jsondoc.Object):
		d.skip("", platform.Unsupported, "its attributes are not a JSON object")
	case isGeneric(resource.Type):
		d.generic(values)
	case resource.Type == bulkEthernets:
		d.bulk(values)
	case t == nil:
		releases := catalog.Releases()
		d.skip("", platform.Unsupported, "no provider release up to "+releases[len(releases)-1]+" has this type")
	default:
		m := t.infer(resource.Release, values)
		owner.Release = m.release()
		d.mapped(m, values)
	}
	d.closeStatements()
	return d.gaps
}

func (d *declaration) skip(attribute string, reason platform.Reason, detail string) {
	if gap := (platform.Gap{Attribute: strings.Clone(attribute), Reason: reason, Detail: detail}); !slices.Contains(d.gaps, gap) {
		d.gaps = append(d.gaps, gap)
	}
}

// skipUnknown records an attribute without a value: a plan does not know it, or Terraform calls it sensitive.
func (d *declaration) skipUnknown(attribute string) {
	names := strings.Split(attribute, ".")
	sensitive := slices.ContainsFunc(d.resource.Sensitive, func(path []string) bool {
		path = slices.DeleteFunc(slices.Clone(path), isDigits)
		return len(path) <= len(names) && slices.Equal(path, names[:len(path)])
	})
	if sensitive {
		d.skip(attribute, platform.WriteOnly, "Terraform marks it as sensitive, and its value is not at hand")
	} else {
		d.skip(attribute, platform.NotKnown, "")
	}
}

func (d *declaration) mapped(m *mapping, values *jsondoc.Value) {
	root, ok := d.rootOf(m, values)
	if !ok {
		isUnknown := func(a catalog.Attribute) bool {
			return a.Flags.Has(catalog.Key) && values.Get(a.Name).Is(jsondoc.Unknown)
		}
		if slices.ContainsFunc(m.Attributes, isUnknown) {
			d.skip("", platform.NotKnown, "a key is sensitive or not known yet")
		} else {
			d.skip("", platform.Unsupported, "a key is not set, or the interface type is in no known model")
		}
		return
	}
	if d.resource.Type == "iosxe_line" {
		d.divideTerminalLines(values.Get("vty"))
	}
	d.rooted(root, m, values)
}

func (d *declaration) rooted(root model.Path, m *mapping, values *jsondoc.Value) {
	mode := values.Get("delete_mode").String()
	c := d.own(root, mode == "attributes" || mode != "all" && m.Flags.Has(catalog.Kept))
	d.quirks(c, values)
	d.attributes(c, m.attributes(), values, "")
}

// own moves to a resource's root. A root that is kept stays on the device when the resource is destroyed.
func (d *declaration) own(root model.Path, kept bool) model.Cursor {
	c := d.top
	for _, step := range root {
		c = c.Child(step)
		d.Pair(c)
	}
	c = c.Own()
	if c.Schema().Shape == model.List || c.Schema().Shape == model.Presence {
		d.noteStatement(c.Require())
	}
	if kept || len(root) == 1 {
		c.Keep()
	}
	return c
}

func (d *declaration) attributes(c model.Cursor, all attributes, values *jsondoc.Value, prefix string) {
	valueAt := func(path string) *jsondoc.Value { return values.Get(all.holding(path)) }
	for value := range values.All() {
		switch a := all[value.Name]; {
		case value.Is(jsondoc.Null):
		case a == nil && strings.HasSuffix(value.Name, writeOnlyVersion):
			d.writeOnly(c, all[strings.TrimSuffix(value.Name, writeOnlyVersion)])
		case a == nil && isBookkeeping(value.Name):
		case a == nil:
			d.skip(prefix+value.Name, platform.Unsupported, "the provider release has no such attribute")
		case a.Path != "":
			d.attribute(c.As(a.address), a, value, valueAt)
		}
	}
}

// attribute declares one attribute. valueAt gives what its siblings put at a path.
func (d *declaration) attribute(c model.Cursor, a *attribute, value *jsondoc.Value, valueAt func(path string) *jsondoc.Value) {
	path, ok := d.resolve(c.Schema(), a.names, value)
	if !ok {
		d.skip(a.address, platform.Unsupported, "no known model has its list here")
		return
	}
	s := setting{path: path, attribute: a.address, flags: a.Flags}
	for i, step := range path.Parent() { // a list with a single entry may be spread over plain attributes
		if step.Schema.Shape != model.List {
			continue
		}
		keyOf := func(_ *jsondoc.Value, key string) *jsondoc.Value {
			return valueAt(strings.Join(a.names[:i+1], "/") + "/" + key)
		}
		path[i], ok = d.stepOf(step.Schema, a.address, nil, keyOf)
		if !ok {
			return
		}
	}
	if path.Last().Schema.Shape != model.List {
		d.set(c, s, value)
		return
	}
	d.list(c, s, value,
		func(entry *jsondoc.Value, key string) *jsondoc.Value { return entry.Get(a.nested.holding(key)) },
		func(c model.Cursor, entry *jsondoc.Value) { d.attributes(c, a.nested, entry, a.address+".") })
}

// resolve finds an attribute's node. Interface types differ, so one may lack it; a single value is then compared as text.
func (d *declaration) resolve(parent *model.Schema, names []string, value *jsondoc.Value) (model.Path, bool) {
	path := make(model.Path, len(names))
	for i, name := range names {
		s := parent.Child(name)
		if s == nil && !value.Is(jsondoc.Array) {
			shape := model.Presence
			if i == len(names)-1 && !value.Is(jsondoc.Bool) {
				shape = model.Leaf
			}
			s = d.definitions.adopt(parent, name, shape)
		}
		if s == nil {
			return nil, false
		}
		path[i], parent = s.Step(), s
	}
	return path, true
}

// holding returns the name of the attribute that maps to a path.
func (all attributes) holding(path string) string {
	if a := all[path]; a != nil && a.Path == path {
		return path
	}
	for name, a := range all {
		if a.Path == path {
			return name
		}
	}
	return ""
}

// setting is the node that an attribute gives a value.
type setting struct {
	path      model.Path // from the cursor
	attribute string
	flags     catalog.Flags
}

// reach moves down a path. To have anything below a presence container, the device must have that too,
// and it keeps the container when only what is below it is withdrawn.
func (d *declaration) reach(c model.Cursor, path model.Path, present bool) model.Cursor {
	for _, step := range path {
		c = c.Child(step)
		if shape := step.Schema.Shape; present && shape != model.Container && !c.Claim().Demand().Positive() {
			require(c).Keep()
		}
		if present && step.Schema.Name == "default" { // the default method list is no entry of a list
			d.noteStatement(c)
		}
		d.Pair(c)
	}
	return c
}

// require declares that a flag is on, or that an entry exists.
func require(c model.Cursor) model.Cursor {
	if s := c.Schema(); s.Parent().Name == "logging" && placeOf(s).isAny(onUnlessShown) {
		c.Optional()
	}
	return c.Require()
}

// withholds declares a setting that cannot be compared, and reports whether s is one.
func (d *declaration) withholds(c model.Cursor, s setting, value *jsondoc.Value) bool {
	schema := s.path.Last().Schema
	switch {
	case schema.Verifies(value.String()):
		return false
	case schema.IsSecretLeaf(), s.flags.Has(catalog.Unreadable):
		d.skip(s.attribute, platform.WriteOnly, "")
	case value.Is(jsondoc.Unknown):
		d.skipUnknown(s.attribute)
	default:
		return false
	}
	d.Pair(withhold(d.reach(c, s.path.Parent(), false), schema))
	return true
}

// writeOnly declares a secret that Terraform sent and did not store, so that only its presence can be checked.
func (d *declaration) writeOnly(c model.Cursor, a *attribute) {
	if a == nil {
		return
	}
	path, ok := d.resolve(c.Schema(), a.names, nil)
	if !ok || path.Last().Schema.IsKey() {
		return
	}
	d.skip(a.address, platform.WriteOnly, "")
	secret := path.Last().Schema
	c = d.reach(c.As(a.address), path.Parent(), false).Child(path.Last())
	if secret.ReadSecret == nil {
		c.Withhold()
		return
	}
	d.Pair(c.Require())
	// Provider 0.18.0 sends only the encoding unless the stored attribute is set too.
	if encoding := encodingOf(secret); encoding != nil && c.Claim().Twin() == nil {
		c.Twin(c.Up().Claim().Path().Append(encoding.Step()))
	}
}

// withhold moves to a child that cannot be compared. For a list that goes for all its entries.
func withhold(parent model.Cursor, child *model.Schema) model.Cursor {
	if isList(child) {
		parent.WithholdAll(child)
	}
	return parent.Child(child.Step()).Withhold()
}

// set declares a leaf, a flag or a leaf-list.
func (d *declaration) set(c model.Cursor, s setting, value *jsondoc.Value) {
	step := s.path.Last()
	if step.Schema.IsKey() {
		d.reach(c, s.path.Parent(), true)
		return
	}
	if step.Schema.Encoding || d.withholds(c, s, value) {
		return
	}
	if platform.Hides(value.Text) {
		d.skip(s.attribute, platform.WriteOnly, "only the text around the secret in it is compared")
	}
	isFlag := step.Schema.Shape != model.Leaf
	switch {
	case step.Schema.Shape == model.LeafList:
		d.list(c, s, value, nil, nil)
		return
	case !value.IsScalar():
		d.skip(s.attribute, platform.Unsupported, "it has several values where the model has one")
		return
	case step.Schema.Secret: // an account that may not see it may not see its containers either
		c = d.reach(c, s.path.Parent(), false).Child(step).Want(strings.Clone(value.Text))
	case isFlag && value.Text == "false":
		c = d.reach(c, s.path.Parent(), false).Child(step).Forbid()
	case step.Schema.Shape == model.Container: // an empty one does not exist on a device
		c = d.reach(c, s.path.Parent(), true).Child(step)
	case isFlag:
		c = require(d.reach(c, s.path.Parent(), true).Child(step))
	case value.Text == "":
		c = d.reach(c, s.path.Parent(), false).Child(step).Want("").Optional()
	case d.goesWithoutSaying(step.Schema, value.Text):
		c = d.reach(c, s.path.Parent(), false).Child(step).Want(strings.Clone(value.Text)).Optional()
	default:
		c = d.reach(c, s.path.Parent(), true).Child(step).Want(strings.Clone(value.Text))
	}
	d.Pair(c)
	if s.flags.Has(catalog.Kept) {
		c.Keep()
	}
}
