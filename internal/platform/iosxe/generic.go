package iosxe

import (
	"errors"
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/netdrift/netdrift/internal/platform"
	"github.com/netdrift/netdrift/internal/platform/iosxe/catalog"
	"github.com/netdrift/netdrift/internal/text/jsondoc"
	"github.com/netdrift/netdrift/model"
)

// isGeneric reports whether resources of the type give their own paths.
func isGeneric(resourceType string) bool {
	return resourceType == "iosxe_restconf" || resourceType == "iosxe_yang"
}

// genericRoot returns the path of a generic resource. Its attributes may repeat the keys of the entry that it ends at.
// They then give the values that the path leaves out, or the names that no model has.
func (p *Platform) genericRoot(values *jsondoc.Value) (model.Path, error) {
	text, leaves := values.Get("path").String(), values.Get("attributes")
	locations, err := splitLocations(text)
	if err != nil {
		return nil, err
	}
	var names []string
	for _, key := range locations[len(locations)-1].inTurn {
		names = append(names, nameOfValue(leaves, key))
	}
	if slices.Contains(names, "") {
		names = nil
	}
	path, err := p.locate(p.schema, text, model.Presence, names)
	if err != nil || path.Last().Schema.Shape != model.List || path.Last().Keys() != nil {
		return path, err
	}
	list := path.Last().Schema
	keys := make([]string, len(list.Keys))
	for i, name := range list.Keys {
		keys[i] = strings.Clone(genericKey(leaves, name).String())
	}
	if !slices.Contains(keys, "") {
		path[len(path)-1] = list.Step(keys...)
	}
	return path, nil
}

// nameOfValue returns the name of the one leaf directly below an entry that has a value, or "".
func nameOfValue(leaves *jsondoc.Value, value string) (name string) {
	for leaf := range leaves.All() {
		if leaf.String() != value || strings.Contains(leaf.Name, "/") {
			continue
		}
		if name != "" {
			return ""
		}
		_, name = splitName(strings.Clone(leaf.Name))
	}
	return name
}

// listKeys returns the keys that one of a generic resource's lists names.
func listKeys(list *jsondoc.Value) []string {
	names := strings.FieldsFunc(strings.Clone(list.Get("key").String()), func(r rune) bool { return r == ',' || r == ' ' })
	for i := range names {
		_, names[i] = splitName(names[i])
	}
	return names
}

func (d *declaration) generic(values *jsondoc.Value) {
	if values.Get("path").Is(jsondoc.Unknown) {
		d.skip("", platform.NotKnown, "its path is sensitive or not known yet")
		return
	}
	root, err := d.genericRoot(values)
	if last := root.Last(); err == nil && (last.Schema.Shape == model.Leaf || last.Schema.Shape == model.List && last.Keys() == nil) {
		err = errors.New("its path leads to neither a container nor an entry whose keys the attributes give")
	}
	if err != nil {
		d.skip("", platform.Unsupported, err.Error())
		return
	}
	var flags catalog.Flags
	if values.Get("delete").String() == "false" {
		flags = catalog.Kept
	}
	c := d.own(root, flags.Has(catalog.Kept))
	for _, name := range []string{"attributes", "lists"} {
		if values.Get(name).Is(jsondoc.Unknown) {
			d.skipUnknown(name)
			for child := range childNames(c.Schema()) { // any of them may be meant
				withhold(c, c.Schema().Child(child))
			}
		}
	}
	d.genericLeaves(c, values.Get("attributes"), "attributes", flags)
	for list := range values.Get("lists").All() {
		d.genericList(c, list, flags)
	}
}

func (d *declaration) genericLeaves(c model.Cursor, leaves *jsondoc.Value, prefix string, flags catalog.Flags) {
	for leaf := range leaves.All() {
		if leaf.Is(jsondoc.Null) {
			continue
		}
		shape := model.Leaf
		if leaf.Text == "" {
			shape = model.Presence
		}
		s, ok := d.genericSetting(c, prefix, leaf.Name, shape, nil, flags)
		switch {
		case !ok:
		case s.path.Last().Schema.Shape == model.List:
			d.reach(c.As(s.attribute), s.path, s.path.Last().Keys() != nil)
		default:
			d.set(c.As(s.attribute), s, leaf)
		}
	}
}

func (d *declaration) genericList(c model.Cursor, list *jsondoc.Value, flags catalog.Flags) {
	if !list.Get("name").IsSet() {
		d.skipUnknown("lists")
		return
	}
	s, ok := d.genericSetting(c, "lists", list.Get("name").Text, model.List, listKeys(list), flags)
	if !ok {
		return
	}
	c = c.As(s.attribute)
	switch shape, items, values := s.path.Last().Schema.Shape, list.Get("items"), list.Get("values"); {
	case items.Is(jsondoc.Null) && values.Is(jsondoc.Null):
	case shape == model.LeafList && !values.Is(jsondoc.Null):
		d.set(c, s, values)
	case shape == model.List && !items.Is(jsondoc.Null):
		d.list(c, s, items, genericKey, func(c model.Cursor, item *jsondoc.Value) { d.genericLeaves(c, item, s.attribute, flags) })
	default:
		d.skip(s.attribute, platform.Unsupported, "a list takes items, and a leaf-list takes values")
	}
}

func genericKey(item *jsondoc.Value, key string) *jsondoc.Value {
	for member := range item.All() {
		if _, name := splitName(member.Name); name == key {
			return member
		}
	}
	return nil
}

func (d *declaration) genericSetting(c model.Cursor, prefix, name string, shape model.Shape, keys []string, flags catalog.Flags) (setting, bool) {
	s := setting{attribute: prefix + "." + name, flags: flags}
	var err error
	s.path, err = d.locate(c.Schema(), name, shape, keys)
	if err != nil {
		d.skip(s.attribute, platform.Unsupported, err.Error())
		return s, false
	}
	if hasFlag(s.path.Last().Schema, catalog.Unreadable) {
		s.flags += catalog.Unreadable
	}
	return s, true
}

// location is one element of a path as a generic resource has it: list=a,b as in RESTCONF, or list[x=a][y='b'] as in XPath.
type location struct {
	name   string
	inTurn []string
	byName map[string]string
}

var (
	locationName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^/?([\w.:-]+)(=[^/]*)?`) })
	predicate    = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:\[| and )\s*(?:[\w.-]+:)?([\w.-]+)\s*=\s*(?:'([^']*)'|"([^"]*)"|((?:\\.|[^\]\\])*))\]?`)
	})
	escapedCharacter = strings.NewReplacer(`\\`, `\`, `\]`, `]`)
	errLocation      = errors.New("its path is neither a RESTCONF path nor a simple XPath")
)

func splitLocations(text string) ([]location, error) {
	var all []location
	for text != "" && text != "/" {
		match := locationName().FindStringSubmatch(text)
		if match == nil || len(all) == model.MaxDepth {
			return nil, errLocation
		}
		l := location{name: strings.Clone(match[1]), byName: map[string]string{}}
		if keys, ok := strings.CutPrefix(match[2], "="); ok {
			for key := range strings.SplitSeq(keys, ",") {
				if plain, err := url.PathUnescape(key); err == nil {
					key = plain
				}
				l.inTurn = append(l.inTurn, key)
			}
		}
		for text = text[len(match[0]):]; text != "" && text[0] != '/'; text = text[len(match[0]):] {
			match = predicate().FindStringSubmatch(text)
			if match == nil || !isClosed(match[0], text) {
				return nil, errLocation
			}
			l.byName[strings.Clone(match[1])] = match[2] + match[3] + escapedCharacter.Replace(match[4])
		}
		all = append(all, l)
	}
	if len(all) == 0 {
		return nil, errLocation
	}
	return all, nil
}

// isClosed reports whether the predicate at the start of text ends in its bracket, or goes on with another key.
func isClosed(predicate, text string) bool {
	return strings.HasSuffix(predicate, "]") || strings.HasPrefix(text[len(predicate):], " and ")
}

func (l location) hasKeys() bool { return len(l.inTurn)+len(l.byName) > 0 }

// locate resolves a generic resource's path below parent. A name that no model has is adopted, at the end in the given shape,
// and a list only if the path names its keys or, at the end, lastKeys does. Errors quote no key.
func (p *Platform) locate(parent *model.Schema, text string, shape model.Shape, lastKeys []string) (model.Path, error) {
	locations, err := splitLocations(text)
	if err != nil {
		return nil, err
	}
	var path model.Path
	for i, l := range locations {
		s, isLast := parent.Child(l.name), i == len(locations)-1
		keys := slices.Sorted(maps.Keys(l.byName))
		if isLast && len(keys) == 0 {
			keys = lastKeys
		}
		switch {
		case s != nil:
		case parent.Parent() == nil && !strings.Contains(l.name, ":"):
			return nil, fmt.Errorf("the path begins with %s, which lacks its module", l.name)
		case len(keys) > 0:
			s = p.definitions.adoptList(parent, l.name, keys)
		case l.hasKeys() || isLast && shape == model.List:
			return nil, fmt.Errorf("the list %s is in no known model, and the resource does not name its keys", l.name)
		case isLast:
			s = p.definitions.adopt(parent, l.name, shape)
		default:
			s = p.definitions.adopt(parent, l.name, model.Presence)
		}
		if s == nil {
			return nil, fmt.Errorf("%s is in no known model", l.name)
		}
		step, ok := l.step(s)
		if !ok || s.Shape == model.List && !l.hasKeys() && !isLast {
			return nil, fmt.Errorf("the keys of %s are: %s", s.Name, strings.Join(s.Keys, ", "))
		}
		path, parent = append(path, step), s
	}
	return path, nil
}

func (l location) step(s *model.Schema) (model.Step, bool) {
	if !l.hasKeys() {
		return s.Step(), true
	}
	keys := l.inTurn
	for _, name := range s.Keys {
		if key, ok := l.byName[name]; ok {
			keys = append(keys, key)
		}
	}
	if s.Shape == model.LeafList {
		for _, value := range l.byName {
			keys = append(keys, value)
		}
		return s.Step(keys...), len(keys) == 1
	}
	return s.Step(keys...), len(keys) == len(s.Keys) && len(keys) > 0
}
