package iosxe

import (
	"cmp"
	"slices"
	"strings"

	"github.com/netdrift/netdrift/internal/platform"
	"github.com/netdrift/netdrift/model"
)

const (
	netconfNamespace = "urn:ietf:params:xml:ns:netconf:base:1.0"
	yangNamespace    = "urn:ietf:params:xml:ns:yang:1"

	setSaves = "From IOS-XE 17.3, a gNMI Set also saves the whole running configuration, with everybody's unsaved changes."
)

// transition is the edits that turn one tree into another: the parts of one gNMI Set, and one edit-config.
type transition struct {
	set    []platform.Edit
	config xmlWriter
	// nodes holds the paths that are written or removed.
	nodes []model.Path
	// needsSecret is set if the Set would have to write a secret back, and so cannot be made.
	needsSecret bool
	// writesSecret is set if neither protocol could do without one.
	writesSecret bool

	// targets holds the identities of the paths that are written whole. An edit names no container above those,
	// since a container that comes and goes with its content may gain other content meanwhile.
	targets map[string]bool
	// replaced is set below a list that the Set replaces, where it needs no further edits.
	replaced bool
}

func transitionBetween(from, to model.Node, targets map[string]bool) *transition {
	t := &transition{targets: targets}
	t.children(nil, from, to)
	return t
}

func (t *transition) edits() []platform.Edit {
	editConfig := platform.Edit{Protocol: "netconf", Operation: "edit-config", Body: t.config.String()}
	if t.needsSecret {
		return []platform.Edit{editConfig}
	}
	return append(t.set, editConfig)
}

// children handles what differs below the node at path. Either side may be absent.
func (t *transition) children(path model.Path, from, to model.Node) {
	var differing []model.Step
	for step := range from.Differences(to) {
		differing = append(differing, step)
	}
	// What goes comes first, as it must where two nodes are cases of one choice.
	stays := func(step model.Step) int {
		if to.Child(step).Exists() {
			return 1
		}
		return 0
	}
	slices.SortFunc(differing, func(a, b model.Step) int {
		return cmp.Or(stays(a)-stays(b), cmp.Compare(a.Schema.Name, b.Schema.Name), slices.Compare(a.Keys(), b.Keys()))
	})

	var lists []*model.Schema
	for _, step := range differing {
		switch s := step.Schema; {
		case s.Shape != model.LeafList && !s.Ordered:
			t.node(path.Append(step), from.Child(step), to.Child(step))
		case !slices.Contains(lists, s):
			lists = append(lists, s)
			t.list(path.Append(s.Step()), from, to)
		}
	}
}

// node handles one node. The attributes place it in its list.
func (t *transition) node(path model.Path, from, to model.Node, attributes ...string) {
	step := path.Last()
	passedThrough := step.Schema.Shape == model.Container && !t.targets[path.Identity()]
	switch {
	case from.Exists() && to.Exists() && from.Same(to):
		if attributes != nil {
			t.config.node(step.Empty(), attributes...)
		}
	case passedThrough || from.Exists() && to.Exists() && !holdsValue(step.Schema):
		t.config.open(step, attributes...)
		t.children(path, from, to)
		t.config.close(step.Schema)
	case to.Exists():
		t.writesSecret = t.writesSecret || involvesSecret(to)
		t.config.node(to, attributes...)
		t.add("update", path, new(jsonEncoder).encode(to))
	default:
		t.config.node(step.Empty(), "xmlns:nc", netconfNamespace, "nc:operation", "remove")
		t.add("delete", path, nil)
	}
}

// list handles a leaf-list or an ordered list, given the parent on both sides.
func (t *transition) list(list model.Path, from, to model.Node) {
	schema := list.Last().Schema
	old, wanted := entriesOf(from, schema), entriesOf(to, schema)
	removed := slices.DeleteFunc(slices.Clone(old), func(entry model.Node) bool { return to.Child(entry.Step).Exists() })
	moves := movesWithin(wanted, from)

	// gNMI cannot name one entry of a leaf-list, nor place an entry.
	wasReplaced := t.replaced
	switch isLeafList := schema.Shape == model.LeafList; {
	case isLeafList && len(wanted) == 0:
		t.add("delete", list, nil)
		t.replaced = true
	case len(moves) > 0 || isLeafList && len(removed) > 0:
		t.needsSecret = t.needsSecret || slices.ContainsFunc(wanted, involvesSecret)
		t.add("replace", list, new(jsonEncoder).encodeArray(wanted))
		t.replaced = true
	case isLeafList:
		added := slices.DeleteFunc(slices.Clone(wanted), func(entry model.Node) bool { return from.Child(entry.Step).Exists() })
		if len(added) > 0 {
			t.add("update", list, new(jsonEncoder).encodeArray(added))
		}
		t.replaced = true
	}

	write := func(entry model.Node, attributes ...string) {
		t.node(list.Parent().Append(entry.Step), from.Child(entry.Step), to.Child(entry.Step), attributes...)
	}
	for _, entry := range removed {
		write(entry)
	}
	for i, entry := range wanted {
		if !moves[i] {
			write(entry)
		}
	}
	for i, entry := range slices.Backward(wanted) {
		if moves[i] {
			write(entry, insertBefore(wanted[i+1].Step)...)
		}
	}
	t.replaced = wasReplaced
}

// movesWithin returns the indexes of the wanted entries that have to be put before their successor, last one first.
// The others are in order in parent already, or are new and belong at the end.
func movesWithin(wanted []model.Node, parent model.Node) map[int]bool {
	moves := map[int]bool{}
	nextPlace, anyOld := 0, false
	for i, entry := range slices.Backward(wanted) {
		switch old := parent.Child(entry.Step); {
		case !entry.Schema.Ordered:
		case old.Exists() && (!anyOld || old.Place() < nextPlace):
			nextPlace, anyOld = old.Place(), true
		case anyOld:
			moves[i] = true
		}
	}
	return moves
}

// add notes a node that is written, and adds its part to the Set.
func (t *transition) add(operation string, path model.Path, body []byte) {
	if !t.replaced {
		t.nodes = append(t.nodes, path)
		t.set = append(t.set, platform.Edit{Protocol: "gnmi", Operation: operation, Path: wirePath(path), Body: string(body), Warning: setSaves})
	}
}

// insertBefore returns the attributes of RFC 7950 that place an entry.
func insertBefore(next model.Step) []string {
	attributes := []string{"xmlns:yang", yangNamespace, "yang:insert", "before"}
	if next.Schema.Shape == model.LeafList {
		return append(attributes, "yang:value", next.Empty().Value())
	}
	var predicates strings.Builder
	for _, key := range keyLeaves(next) {
		quote := "'"
		if strings.Contains(key.value, quote) {
			quote = `"`
		}
		predicates.WriteString("[k:" + localName(key.schema) + "=" + quote + key.value + quote + "]")
	}
	return append(attributes, "xmlns:k", namespaceOf(next.Schema.Module), "yang:key", predicates.String())
}
