package iosxe

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/netdrift/netdrift/internal/platform"
	"github.com/netdrift/netdrift/internal/platform/iosxe/catalog"
	"github.com/netdrift/netdrift/internal/text/jsondoc"
	"github.com/netdrift/netdrift/model"
)

var _ platform.Codifier = (*Platform)(nil)

const (
	firstReleaseThatImportsByKeys = "0.7.0" // Earlier ones take a RESTCONF path.
	firstReleaseWithYANGResource  = "0.10.0"
)

// WritesBlocks implements platform.Codifier. The provider has no nested blocks.
func (*Platform) WritesBlocks(_, _ string) bool { return false }

// Amend implements platform.Codifier.
func (p *Platform) Amend(resource model.Resource, finding model.Finding, live model.Node) iter.Seq[platform.Draft] {
	return func(yield func(platform.Draft) bool) {
		values := platform.AttributesOf(resource)
		if isGeneric(resource.Type) {
			p.amendGeneric(resource.Type, values, finding, live, yield)
			return
		}
		t := lookUpType(resource.Type)
		if t == nil {
			return
		}
		m := t.infer(resource.Release, values)
		root, ok := p.rootOf(m, values)
		if !ok || !finding.Path.HasPrefix(root) {
			return
		}
		changed := amendEntry(values, m.Attributes, live.At(root), finding.Path[len(root):], finding)
		if len(changed) > 0 {
			yield(platform.Draft{Type: resource.Type, Attributes: values, Changed: changed})
		}
	}
}

// amendEntry sets those attributes of a resource, or of an entry of one of its lists, that map to the finding's node.
// rest leads there from node. It returns the attributes' names.
func amendEntry(values *jsondoc.Value, all []catalog.Attribute, node model.Node, rest model.Path, finding model.Finding) (changed []string) {
	for _, a := range all {
		names := strings.Split(a.Path, "/")
		shared := min(len(names), len(rest))
		if a.Path == "" || !slices.EqualFunc(names[:shared], rest[:shared], isNamed) {
			continue
		}
		var value jsondoc.Value
		switch old := values.Get(a.Name); {
		case len(rest) >= len(names) && isList(rest[shared-1].Schema) && (old.Is(jsondoc.Array) || !old.IsSet()):
			value = amendList(old, a, node.At(rest[:shared-1]), rest[shared-1:], finding)
		case len(rest) == len(names) && finding.Kind == model.Changed && !rest.Last().Schema.Secret:
			value = platform.Literal(finding.Actual) // The device may show it at a twin.
		case len(rest) <= len(names) && !old.IsSet(), len(rest) == len(names):
			value = readAttribute(a, node)
		}
		if !value.Is(jsondoc.Null) {
			values.Set(a.Name, value)
			changed = append(changed, a.Name)
		}
	}
	return changed
}

func isNamed(name string, step model.Step) bool {
	return step.Schema.Parent().Child(name) == step.Schema
}

// amendList returns a list with the entry at rest[0] added or amended, or null if the attribute does not reach the finding.
func amendList(old *jsondoc.Value, a catalog.Attribute, parent model.Node, rest model.Path, finding model.Finding) jsondoc.Value {
	step := rest[0]
	if step.Schema.Shape == model.LeafList {
		return withEntry(old, platform.Literal(strings.Join(step.Keys(), "")), parent, step)
	}
	for entry := range old.All() {
		keys := make([]string, len(step.Schema.Keys))
		for i, key := range step.Schema.Keys {
			if at := slices.IndexFunc(a.Attributes, func(nested catalog.Attribute) bool { return nested.Path == key }); at >= 0 {
				keys[i] = entry.Get(a.Attributes[at].Name).String()
			}
		}
		if step.Schema.Step(keys...).Is(step) {
			if len(amendEntry(entry, a.Attributes, parent.Child(step), rest[1:], finding)) == 0 {
				return jsondoc.Value{}
			}
			return *old
		}
	}
	entry := parent.Child(step)
	if !entry.Exists() {
		entry = step.Empty()
	}
	return withEntry(old, readEntry(a.Attributes, entry), parent, step)
}

// withEntry returns a list with the value for the entry at step. In an ordered list it goes where the device has it.
func withEntry(old *jsondoc.Value, value jsondoc.Value, parent model.Node, step model.Step) jsondoc.Value {
	list := platform.Appended(old, value)
	if !step.Schema.Ordered {
		return list
	}
	earlier, place := 0, parent.Child(step).Place()
	for sibling := range parent.Children() {
		if sibling.Schema == step.Schema && sibling.Place() < place {
			earlier++
		}
	}
	last := len(list.Items) - 1
	list.Items = slices.Insert(list.Items[:last], min(earlier, last), value)
	return list
}

// readEntry returns the attributes that say what a node holds.
func readEntry(all []catalog.Attribute, node model.Node) jsondoc.Value {
	entry := jsondoc.Value{Kind: jsondoc.Object}
	for _, a := range all {
		if value := readAttribute(a, node); !value.Is(jsondoc.Null) {
			entry.Set(a.Name, value)
		}
	}
	return entry
}

// readAttribute returns null for an attribute whose node is absent.
func readAttribute(a catalog.Attribute, node model.Node) jsondoc.Value {
	if a.Path == "" || !node.Exists() {
		return jsondoc.Value{}
	}
	var found []model.Node
	for name := range strings.SplitSeq(a.Path, "/") {
		if found != nil {
			node = found[0] // A list with a single entry may be spread over plain attributes.
		}
		s := node.Schema.Child(name)
		if at := slices.Index(node.Schema.Keys, name); s != nil && at >= 0 && at < len(node.Keys()) {
			return platform.Literal(node.Keys()[at])
		}
		found = slices.DeleteFunc(node.Sorted(), func(child model.Node) bool { return child.Schema != s })
		if len(found) == 0 {
			return jsondoc.Value{}
		}
	}
	if s := found[0].Schema; !isList(s) {
		return readValue(found[0])
	}
	list := jsondoc.Value{Kind: jsondoc.Array}
	for _, entry := range found {
		if entry.Schema.Shape == model.LeafList {
			list.Items = append(list.Items, platform.Literal(entry.Value()))
		} else {
			list.Items = append(list.Items, readEntry(a.Attributes, entry))
		}
	}
	return list
}

// readValue returns a leaf's value, or true for a flag.
func readValue(node model.Node) jsondoc.Value {
	switch {
	case node.Schema.Shape != model.Leaf:
		return platform.Literal("true")
	case node.Schema.Secret && node.Schema.IsDefault(node.Value()):
		return jsondoc.Value{} // The device chooses a secret's encryption type.
	case node.Schema.Secret:
		return jsondoc.Value{Kind: jsondoc.Unknown, Text: model.Unknown}
	}
	return platform.Literal(node.Value())
}

// Create implements platform.Codifier. It proposes the types whose root is nearest to the node, and then the generic one.
func (p *Platform) Create(path model.Path, live model.Node, declared []model.Resource) iter.Seq[platform.Draft] {
	return func(yield func(platform.Draft) bool) {
		like := commonSettings(declared)
		type candidate struct {
			draft    platform.Draft
			distance int
		}
		var candidates []candidate
		for _, name := range catalog.Types() {
			t := lookUpType(name)
			mappings := t.candidates(like.Release)
			m := mappings[len(mappings)-1]
			if isAction(name) || like.Release != "" && !slices.Contains(m.Releases, like.Release) || like.Release == "" && !m.isCurrent() {
				continue
			}
			root, keys := m.findRoot(path, live)
			if root == nil {
				continue
			}
			draft := m.draft(name, keys, root, like)
			changed := amendEntry(draft.Attributes, m.Attributes, live.At(root), path[min(len(root), len(path)):], model.Finding{Kind: model.Unmanaged})
			if len(changed) > 0 || len(root) >= len(path) && root.Last().Schema.Shape != model.Container {
				candidates = append(candidates, candidate{draft, max(len(path)-len(root), len(root)-len(path))})
			}
		}
		slices.SortStableFunc(candidates, func(a, b candidate) int {
			return cmp.Or(a.distance-b.distance, len(b.draft.Attributes.Items)-len(a.draft.Attributes.Items))
		})
		for _, c := range candidates {
			if !yield(c.draft) {
				return
			}
		}
		if draft, ok := genericDraft(path, live, like); ok {
			yield(draft)
		}
	}
}

// commonSettings returns the device that resources name, and the newest release of the provider that could have written them all.
func commonSettings(declared []model.Resource) (like model.Resource) {
	for _, resource := range declared {
		like.Device = cmp.Or(like.Device, resource.Device)
		if t := lookUpType(resource.Type); t != nil {
			release := t.infer(resource.Release, platform.AttributesOf(resource)).release()
			if like.Release == "" || compareReleases(release, like.Release) < 0 {
				like.Release = release
			}
		}
	}
	return like
}

func (m *mapping) isCurrent() bool {
	return m.release() == slices.MaxFunc(catalog.Releases(), compareReleases)
}

// findRoot returns a node of the tree that a resource of this mapping could have as its root, above or below path,
// with the attributes that name it. Below path it takes the first entry of each list.
func (m *mapping) findRoot(path model.Path, live model.Node) (model.Path, *jsondoc.Value) {
	values := &jsondoc.Value{Kind: jsondoc.Object}
	var root model.Path
	for _, element := range m.root {
		attribute, isPlaceholder := strings.CutPrefix(element.Name, "{")
		var next model.Node
		if len(root) < len(path) {
			next = live.Child(path[len(root)])
		} else if !isPlaceholder {
			if at := slices.IndexFunc(live.Sorted(), func(child model.Node) bool { return isNamed(element.Name, child.Step) }); at >= 0 {
				next = live.Sorted()[at]
			}
		}
		if !next.Exists() || !isPlaceholder && !isNamed(element.Name, next.Step) || next.Schema.Shape == model.Leaf {
			return nil, nil
		}
		if isPlaceholder {
			values.Set(strings.TrimSuffix(attribute, "}"), platform.Text(next.Schema.Name))
		}
		for i, key := range next.Keys() {
			if name, ok := strings.CutPrefix(element.Keys[next.Schema.Keys[min(i, len(next.Schema.Keys)-1)]], "{"); ok {
				values.Set(strings.TrimSuffix(name, "}"), platform.Literal(key))
			}
		}
		root, live = append(root, next.Step), next
	}
	return root, values
}

func (m *mapping) draft(name string, keys *jsondoc.Value, root model.Path, like model.Resource) platform.Draft {
	var id []string
	for key := range keys.All() {
		id = append(id, key.Text)
	}
	if like.Device != "" {
		id = append(id, like.Device)
	}
	draft := platform.Draft{Type: name, Attributes: withDevice(keys, like), ImportID: new(strings.Join(id, ",")), Release: m.release()}
	if compareReleases(m.release(), firstReleaseThatImportsByKeys) < 0 {
		draft.ImportID = new(restconfPath(root))
	}
	return draft
}

func withDevice(values *jsondoc.Value, like model.Resource) *jsondoc.Value {
	if like.Device != "" {
		values.Items = slices.Insert(values.Items, 0, jsondoc.Value{Name: "device", Kind: jsondoc.String, Text: like.Device})
	}
	return values
}
