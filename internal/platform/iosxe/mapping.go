package iosxe

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/netdrift/netdrift/internal/platform/iosxe/catalog"
	"github.com/netdrift/netdrift/internal/text/jsondoc"
	"github.com/netdrift/netdrift/model"
)

// resourceType is every way in which releases of the provider have mapped one type.
type resourceType struct {
	mappings []*mapping // oldest first
	inferred sync.Map   // a resource's outline to its *mapping
}

// mapping says where the attributes of a resource type go in some releases of the provider.
type mapping struct {
	catalog.Mapping
	root       []model.Element
	attributes func() attributes
}

// attributes holds, by name, the attributes of a resource or of the entries of one of its lists.
type attributes map[string]*attribute

type attribute struct {
	catalog.Attribute
	address string   // with the names of the enclosing lists: entries.description
	names   []string // the elements of Path
	nested  attributes
}

var resourceTypes sync.Map // name to *resourceType

// lookUpType returns nil for a type that no release has.
func lookUpType(name string) *resourceType {
	cached, ok := resourceTypes.Load(name)
	if !ok {
		t := &resourceType{}
		for _, m := range catalog.Mappings(name) {
			root, _ := model.SplitPath(m.Root) // the generator wrote it
			index := func() attributes {
				all := indexAttributes(m.Attributes, "")
				if releases := catalog.Releases(); slices.Contains(m.Releases, releases[len(releases)-1]) {
					all.addLater(name, "")
				}
				return all
			}
			t.mappings = append(t.mappings, &mapping{m, root, sync.OnceValue(index)})
		}
		if len(t.mappings) == 0 {
			return nil
		}
		cached, _ = resourceTypes.LoadOrStore(name, t)
	}
	t, _ := cached.(*resourceType)
	return t
}

func indexAttributes(list []catalog.Attribute, prefix string) attributes {
	if len(list) == 0 {
		return nil
	}
	index := make(attributes, len(list))
	for _, a := range list {
		address := prefix + a.Name
		index[a.Name] = &attribute{a, address, strings.Split(a.Path, "/"), indexAttributes(a.Attributes, address+".")}
	}
	return index
}

// beside returns the path of another leaf below the parent of the attribute's node.
func (a *attribute) beside(name string) string {
	return a.Path[:strings.LastIndexByte(a.Path, '/')+1] + name
}

// writeOnlyVersion ends the name of the attribute which shows that a secret was given as a write-only value.
const writeOnlyVersion = "_wo_version"

// isBookkeeping reports whether an attribute steers the provider, and so is no configuration.
func isBookkeeping(name string) bool {
	return name == "id" || name == "device" || name == "delete_mode" || strings.HasSuffix(name, "_wo") || strings.HasSuffix(name, writeOnlyVersion)
}

// release names the mapping by the newest release that has it.
func (m *mapping) release() string { return m.Releases[len(m.Releases)-1] }

// candidates returns the mappings that a release may have: its own, or else those of the releases around it.
func (t *resourceType) candidates(release string) []*mapping {
	if release == "" {
		return t.mappings
	}
	next := slices.IndexFunc(t.mappings, func(m *mapping) bool { return compareReleases(m.release(), release) >= 0 })
	switch {
	case next < 0:
		return t.mappings[len(t.mappings)-1:]
	case next == 0 || compareReleases(t.mappings[next].Releases[0], release) <= 0:
		return t.mappings[next : next+1]
	}
	return t.mappings[next-1 : next+1]
}

func compareReleases(a, b string) int {
	for a, b = strings.TrimPrefix(a, "v"), strings.TrimPrefix(b, "v"); a != b; {
		var x, y string
		x, a, _ = strings.Cut(a, ".")
		y, b, _ = strings.Cut(b, ".")
		m, _ := strconv.Atoi(x) // what is no number is the oldest
		n, _ := strconv.Atoi(y)
		if m != n {
			return cmp.Compare(m, n)
		}
	}
	return 0
}

// infer returns the mapping of the release that wrote a resource. A state does not name the release,
// but it holds every attribute that the release has, null or not. Of equally good ones the newest is taken.
func (t *resourceType) infer(release string, values *jsondoc.Value) *mapping {
	candidates := t.candidates(release)
	if len(candidates) == 1 {
		return candidates[0]
	}
	var best *mapping
	least, root := math.MaxInt, rootNames(values.Get("id").String())
	for _, m := range candidates {
		if mismatch := m.mismatch(root, values); mismatch <= least {
			best, least = m, mismatch
		}
	}
	return best
}

// parse returns a resource's attributes. Of a known type, it also infers the mapping, and leaves out what is null.
func (t *resourceType) parse(resource model.Resource) (*mapping, *jsondoc.Value, error) {
	if t == nil {
		values, err := jsondoc.Parse(resource.Attributes)
		return nil, values, err
	}
	values, names, err := jsondoc.ParseSparse(resource.Attributes)
	if err != nil {
		return nil, nil, err
	}
	key := outline{resource.Release, rootNames(values.Get("id").String()), names}
	cached, ok := t.inferred.Load(key)
	if !ok {
		whole, _ := jsondoc.Parse(resource.Attributes) // It has just been parsed.
		cached, _ = t.inferred.LoadOrStore(key, t.infer(resource.Release, whole))
	}
	m, _ := cached.(*mapping)
	return m, values, nil
}

// outline is the part of a resource from which the provider's release is inferred.
type outline struct {
	release, root string
	names         uint64
}

// fullestEntry returns the entry of a list of objects that shows the most of its own lists, or nil.
func fullestEntry(list *jsondoc.Value) (fullest *jsondoc.Value) {
	if !list.Is(jsondoc.Array) {
		return nil
	}
	most := -1
	for entry := range list.All() {
		lists := 0
		for member := range entry.All() {
			lists += min(len(member.Items), 1)
		}
		if entry.Is(jsondoc.Object) && lists > most {
			fullest, most = entry, lists
		}
	}
	return fullest
}

// rootNames reduces a resource's id, which is a RESTCONF path, to the names in it.
func rootNames(id string) string {
	var names strings.Builder
	for element := range strings.FieldsFuncSeq(id, func(r rune) bool { return r == '/' }) {
		name, _, _ := strings.Cut(element, "=")
		_, name = splitName(name)
		names.WriteString("/" + name)
	}
	return names.String()
}

// A name that the release lacks rules it out more surely than one that the resource lacks, which may have been trimmed.
const (
	lackingName = 1
	wrongRoot   = 1 << 10
	foreignName = 1 << 11
)

// mismatch scores how badly a resource fits the mapping. The mapping with the lowest score is inferred.
func (m *mapping) mismatch(rootNames string, values *jsondoc.Value) int {
	mismatch := m.attributes().mismatch(values)
	var root strings.Builder
	for _, element := range m.root {
		root.WriteString("/" + fill(element.Name, values))
	}
	if rootNames != "" && rootNames != root.String() {
		mismatch += wrongRoot
	}
	return mismatch
}

func (all attributes) mismatch(values *jsondoc.Value) int {
	mismatch := len(all) * lackingName
	for value := range values.All() {
		if a := all[value.Name]; a != nil {
			mismatch -= lackingName
			if entry := fullestEntry(value); entry != nil {
				mismatch += a.nested.mismatch(entry)
			}
		} else if !isBookkeeping(value.Name) {
			mismatch += foreignName
		}
	}
	return mismatch
}

// fill replaces the placeholder "{attribute}" with that attribute's value, or with "" if it has none.
func fill(text string, values *jsondoc.Value) string {
	if name, ok := strings.CutPrefix(text, "{"); ok {
		return values.Get(strings.TrimSuffix(name, "}")).String()
	}
	return text
}

// rootOf returns the path of a resource's root. It reports false if a key has no value or an interface type is not known.
func (p *Platform) rootOf(m *mapping, values *jsondoc.Value) (model.Path, bool) {
	path, s := make(model.Path, 0, len(m.root)), p.schema
	for _, element := range m.root {
		for name := range strings.SplitSeq(fill(element.Name, values), "/") {
			s = s.Child(name)
			if s == nil {
				return nil, false
			}
			keys := make([]string, len(s.Keys))
			for i, key := range s.Keys {
				keys[i] = strings.Clone(fill(element.Keys[key], values))
				if keys[i] == "" {
					return nil, false
				}
			}
			path = append(path, s.Step(keys...))
		}
	}
	return path, true
}

// topOf returns the top node that a resource lies under, or nil.
func (p *Platform) topOf(resource model.Resource) *model.Schema {
	if t := lookUpType(resource.Type); t != nil {
		return p.schema.Child(t.mappings[0].root[0].Name)
	}
	if isGeneric(resource.Type) {
		values, _ := jsondoc.Parse(resource.Attributes) // what cannot be read has no path
		if path, err := p.genericRoot(values); err == nil {
			return path[0].Schema
		}
	}
	return nil
}

// schemaOf returns the node that an attribute maps to below parent, or nil.
func (a *attribute) schemaOf(parent *model.Schema) *model.Schema {
	for _, name := range a.names {
		if parent != nil {
			parent = parent.Child(name)
		}
	}
	return parent
}
