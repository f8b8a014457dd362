package ndo

import (
	"cmp"
	"iter"
	"regexp"
	"slices"
	"strings"

	"github.com/netdrift/netdrift/internal/platform"
	"github.com/netdrift/netdrift/internal/text/jsondoc"
	"github.com/netdrift/netdrift/model"
)

// This file reads the table backwards: from what NDO has to the attributes that would declare it.

var _ platform.Codifier = (*Platform)(nil)

// WritesBlocks implements platform.Codifier. The provider gives every list of objects as blocks.
func (*Platform) WritesBlocks(_, _ string) bool { return true }

// Amend implements platform.Codifier.
func (p *Platform) Amend(resource model.Resource, finding model.Finding, live model.Node) iter.Seq[platform.Draft] {
	return func(yield func(platform.Draft) bool) {
		d := &declaration{resource: table().resources[resource.Type], live: live}
		if d.resource == nil || d.resource.Action != "" {
			return
		}
		s := &scope{declaration: d, attributes: platform.AttributesOf(resource)}
		path := s.locate(p.schema)
		if path == nil || !s.amend(d.resource.block, path, finding) {
			return
		}
		draft, before := platform.Draft{Type: resource.Type, Attributes: s.attributes}, platform.AttributesOf(resource)
		for attribute := range s.attributes.All() {
			if string(attribute.JSON()) != string(before.Get(attribute.Name).JSON()) {
				draft.Changed = append(draft.Changed, attribute.Name)
			}
		}
		yield(draft)
	}
}

// follow is move for a path.
func (s *scope) follow(at model.Path, elements []model.Element) model.Path {
	if len(elements) > 0 && elements[0].Name == ".." {
		at, elements = at.Parent(), elements[1:]
	}
	rest, _ := s.route(at.Last().Schema, elements)
	return at.Append(rest...)
}

// listAt returns the path of the node that holds a list, and the list's schema.
func (s *scope) listAt(at model.Path, l *list) (model.Path, *model.Schema) {
	member := table().routes[l.Member]
	parent := s.follow(at, member[:len(member)-1])
	return parent, childSchema(parent.Last().Schema, member[len(member)-1].Name, sorted(l.Key))
}

func (s *scope) entry(attributes *jsondoc.Value, position int) *scope {
	return &scope{declaration: s.declaration, attributes: attributes, outer: s, position: position}
}

// amend changes the scope's attributes, which declare a block at a path, so that they declare what NDO has at the finding's node.
func (s *scope) amend(b block, at model.Path, finding model.Finding) bool {
	for _, member := range sorted(b.Fields) {
		if path := s.follow(at, table().routes[member]); len(path) == len(finding.Path) && finding.Path.HasPrefix(path) {
			return s.assign(b.Fields[member], finding.Actual)
		}
	}
	for i := range b.Lists {
		l := &b.Lists[i]
		parent, schema := s.listAt(at, l)
		holds, _ := s.holds(l.When)
		if holds && len(finding.Path) > len(parent) && finding.Path.HasPrefix(parent) && finding.Path[len(parent)].Schema == schema &&
			s.amendList(l, finding.Path[:len(parent)+1], finding) {
			return true
		}
	}
	return false
}

// amendList amends the entry at a path, or adds it.
func (s *scope) amendList(l *list, at model.Path, finding model.Finding) bool {
	entries := []*jsondoc.Value{s.attributes}
	if l.From != "" {
		entries = slices.Collect(s.own(l.From).All())
	}
	for i, attributes := range entries {
		entry := s.entry(attributes, i)
		if selected, _ := entry.holds(l.Select); selected && at.Last().Schema.Step(entry.keys(l)...).Is(at.Last()) {
			return entry.amend(l.block, at, finding)
		}
	}
	return l.From != "" && s.live.At(at).Exists() && s.addEntry(l, at)
}

// addEntry adds to a list's attribute the entry that NDO has at a path.
func (s *scope) addEntry(l *list, at model.Path) bool {
	old := s.own(l.From)
	value := quoted(platform.SpellingOf(l.Values, at.Last().Keys()[0]))
	if l.Key == nil && old.Is(jsondoc.Array) {
		old.Items = slices.DeleteFunc(old.Items, func(item jsondoc.Value) bool { return item.Text == l.Filler })
	} else if l.Key != nil {
		value = jsondoc.Value{Kind: jsondoc.Object}
		entry := s.entry(&value, len(itemsOf(old)))
		entry.satisfy(l.Select)
		for i, member := range sorted(l.Key) {
			if member != positionKey && !entry.assign(l.Key[member], at.Last().Keys()[i]) {
				return false
			}
		}
		entry.read(l.block, at)
	}
	s.set(l.From, platform.Appended(old, value))
	return true
}

// read sets the attributes that declare all of a block, as far as the table allows.
func (s *scope) read(b block, at model.Path) {
	for _, member := range sorted(b.Fields) {
		if leaf := s.live.At(s.follow(at, table().routes[member])); leaf.Exists() && leaf.Value() != "" {
			s.assign(b.Fields[member], leaf.Value())
		}
	}
	for i := range b.Lists {
		l := &b.Lists[i]
		parent, schema := s.listAt(at, l)
		if holds, _ := s.holds(l.When); !holds || l.From == "" {
			continue
		}
		for _, entry := range s.live.At(parent).Sorted() {
			if entry.Schema == schema {
				s.addEntry(l, parent.Append(entry.Step))
			}
		}
	}
}

// assign sets attributes so that the first value of a choice which can give a text does. It reports whether one could.
// A value that is in use is tried first, so that the attribute which is written stays the one that counts.
func (s *scope) assign(values choice, text string) bool {
	current, _, _ := s.choose(values)
	for _, v := range slices.Concat(choice{current}, values) {
		before := platform.AttributesOf(model.Resource{Attributes: s.attributes.JSON()})
		before.Name = s.attributes.Name
		s.satisfy(v.When)
		switch written := s.spellingOf(v, text); {
		case v.Is != "" || v.From == "" || strings.HasPrefix(v.From, "@"):
		case strings.Contains(v.From, "{"):
			s.unfill(v.From, written)
		default:
			s.set(v.From, platform.Literal(written))
		}
		if _, got, _ := s.choose(values); got == text {
			return true
		}
		*s.attributes = *before
	}
	return false
}

// spellingOf is the reverse of a value's spellings and look-up.
func (s *scope) spellingOf(v value, text string) string {
	if v.Lookup == "" {
		return platform.SpellingOf(v.Values, text)
	}
	for item := range s.live.Get(factsNode).Children() {
		if words := strings.Fields(firstKey(item.Step)); item.Get("value").Value() == text && words[0] == v.Lookup {
			return words[len(words)-1]
		}
	}
	return text
}

// satisfy sets the attributes that a guard asks a value of, unless they have one.
func (s *scope) satisfy(g guard) {
	for _, name := range sorted(g) {
		if len(g[name].oneOf) > 0 && !strings.HasPrefix(name, "@") && s.find(name).String() == "" {
			s.set(name, platform.Literal(g[name].oneOf[0]))
		}
	}
}

// unfill is the reverse of fill. It sets only the attributes that do not give their part of the text already.
func (s *scope) unfill(template, text string) {
	pattern := regexp.QuoteMeta(placeholder.ReplaceAllString(template, "\x00"))
	parts := regexp.MustCompile("^" + strings.ReplaceAll(pattern, "\x00", "(.+?)") + "$").FindStringSubmatch(text)
	if parts == nil {
		return
	}
	for i, hole := range placeholder.FindAllStringSubmatch(template, -1) {
		name, _, _ := strings.Cut(hole[1], "|")
		if have, _ := s.fill(hole[0]); have == parts[i+1] || strings.HasPrefix(name, "@") {
			continue
		}
		if values, isNamed := s.resource.Let[name]; isNamed {
			s.assign(values, parts[i+1])
		} else {
			s.set(name, quoted(parts[i+1]))
		}
	}
}

// set gives an attribute of this scope a value, and makes the blocks on the way to it.
func (s *scope) set(name string, v jsondoc.Value) {
	at := s.attributes
	for part := range strings.FieldsFuncSeq(name, func(r rune) bool { return r == '.' }) {
		switch {
		case at.Get(part) != nil:
		case part == "0":
			*at = jsondoc.Value{Name: at.Name, Kind: jsondoc.Array, Items: []jsondoc.Value{{}}}
		default:
			at.Kind, at.Text = jsondoc.Object, ""
			at.Set(part, jsondoc.Value{})
		}
		at = at.Get(part)
	}
	if at.Is(jsondoc.String) && v.IsScalar() {
		v.Kind = jsondoc.String
	}
	v.Name = at.Name
	*at = v
}

// Create implements platform.Codifier. It proposes the types whose node is the finding's, and then those of the nodes above it.
func (*Platform) Create(path model.Path, live model.Node, _ []model.Resource) iter.Seq[platform.Draft] {
	return func(yield func(platform.Draft) bool) {
		names := sorted(table().resources)
		// Where two types can declare an entry, the one that netdrift names in its hints is the usual one.
		rank := func(name string) int { return slices.Index([]string{shapeOf(path.Last().Schema).creator}, name) }
		slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(rank(b), rank(a)) })
		for at := path; len(at) > 0; at = at.Parent() {
			for _, name := range names {
				if draft, ok := draftAt(name, at, live); ok && !yield(draft) {
					return
				}
			}
			if at.Last().Schema.Shape == model.List {
				return
			}
		}
	}
}

func draftAt(name string, path model.Path, live model.Node) (platform.Draft, bool) {
	r := table().resources[name]
	for _, v := range r.Path {
		elements := table().routes[v.From]
		fits := slices.EqualFunc(elements, path, func(element model.Element, step model.Step) bool {
			return element.Name == shapeOf(step.Schema).member && len(element.Keys) == len(step.Keys())
		})
		if !fits || r.Action != "" {
			continue
		}
		s := &scope{declaration: &declaration{resource: r, live: live}, attributes: &jsondoc.Value{Kind: jsondoc.Object}}
		s.satisfy(v.When)
		for i, element := range elements {
			for k, key := range sorted(element.Keys) {
				s.unfill(element.Keys[key], path[i].Keys()[k])
			}
		}
		s.read(r.block, path)
		draft := platform.Draft{Type: name, Attributes: s.attributes}
		if id, ok := s.fill(importIDs[name]); ok && id != "" {
			draft.ImportID = &id
		}
		return draft, true
	}
	return platform.Draft{}, false
}
