package iosxe

import (
	"slices"
	"strings"

	"github.com/netdrift/netdrift/internal/platform"
	"github.com/netdrift/netdrift/internal/platform/iosxe/catalog"
	"github.com/netdrift/netdrift/internal/text/jsondoc"
	"github.com/netdrift/netdrift/model"
)

// keyFinder gives the value that an entry in a resource has for one of the keys of its list.
type keyFinder func(entry *jsondoc.Value, key string) *jsondoc.Value

// list declares all entries of a list, or with no functions of a leaf-list.
func (d *declaration) list(c model.Cursor, s setting, entries *jsondoc.Value,
	keyOf keyFinder, declare func(model.Cursor, *jsondoc.Value),
) {
	if d.withholds(c, s, entries) {
		return
	}
	if entries.IsScalar() {
		entries = &jsondoc.Value{Kind: jsondoc.Array, Items: []jsondoc.Value{*entries}}
	}
	list := s.path.Last().Schema
	c = d.reach(c, s.path.Parent(), len(entries.Items) > 0)
	var steps []model.Step
	listed := map[*model.Claim]bool{}
	whole, nulled := true, 0
	for entry := range entries.All() {
		if entry.Is(jsondoc.Object) && isNulled(entry) {
			nulled++
			continue
		}
		step, ok := d.stepOf(list, s.attribute, entry, keyOf)
		if !ok {
			whole = false
			continue
		}
		for _, step := range d.splitStep(step) {
			at := c.Child(step).Require()
			d.noteStatement(at)
			d.Pair(at)
			if s.flags.Has(catalog.Kept) || placeOf(list).isAny(keptEntries) {
				at.Keep()
			}
			if placeOf(list).is(spanningTreeVLAN) {
				at.Optional() // the device drops an entry that sets nothing
			}
			if declare != nil {
				declare(at, entry)
			}
			if list.Ordered && !listed[at.Claim()] {
				steps, listed[at.Claim()] = append(steps, step), true
			}
		}
	}
	if hasNamedKeys(list) {
		c.Respelling(rekey)
	}
	switch {
	case !whole:
		c.WithholdAll(list)
	case nulled > 0:
		d.skip(s.attribute, platform.NotKnown, "a refresh has emptied an entry that the device had lost, so such entries are only counted")
		c.Unnamed(list, nulled, ownedEntries(list, entries, keyOf))
	default:
		c.Whole(list, ownedEntries(list, entries, keyOf))
	}
	if !s.flags.Has(catalog.Unordered) {
		c.InOrder(steps)
	}
}

// isNulled reports whether a value is what a refresh leaves of one that the device lacks: nothing but null and false.
func isNulled(value *jsondoc.Value) bool {
	if value.Is(jsondoc.Array) || value.Is(jsondoc.Object) {
		return !slices.ContainsFunc(value.Items, func(item jsondoc.Value) bool { return !isNulled(&item) })
	}
	return value.Is(jsondoc.Null) || value.Is(jsondoc.Bool) && value.Text == "false"
}

// stepOf names an entry by the keys that the model gives its list, which are not always those that the provider marks.
func (d *declaration) stepOf(list *model.Schema, attribute string, entry *jsondoc.Value, keyOf keyFinder) (model.Step, bool) {
	keys := make([]string, max(len(list.Keys), 1))
	for i := range keys {
		key := entry
		if list.Shape == model.List && !entry.Is(jsondoc.Unknown) {
			key = keyOf(entry, list.Keys[i])
		}
		switch {
		case key.Is(jsondoc.Unknown):
			d.skipUnknown(attribute)
			return model.Step{}, false
		case key.String() == "":
			d.skip(attribute, platform.Unsupported, "an entry lacks a key")
			return model.Step{}, false
		}
		keys[i] = strings.Clone(key.Text)
	}
	return list.Step(keys...), true
}
