package running

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/netdrift/netdrift/internal/platform/iosxe/password"
	"github.com/netdrift/netdrift/model"
)

// The names in a tree, as in /cli/line[command=interface Loopback0]/line[command=description]/text.
const (
	// Root is the top node of a running configuration.
	Root = "cli"

	lineList  = "line"
	entryList = "entry" // lines whose order has meaning
	keyLeaf   = "command"
	textLeaf  = "text" // the whole line, with model.Hidden for each secret
)

const module = "netdrift"

// secretLeaves hold the seals of a line's secrets, in order. Any further seal stays in the text.
var secretLeaves = []string{"secret", "secret2", "secret3"}

// Define is a model.Catalog for Root and all below it.
func Define(parent *model.Schema, name string) (model.Definition, bool) {
	definition := model.Definition{Name: name, Module: module}
	switch {
	case parent.Parent() == nil:
		definition.Shape = model.Presence
		return definition, name == Root
	case parent.Shape == model.Leaf:
		return definition, false
	case name == lineList || name == entryList:
		definition.Shape, definition.Keys, definition.Ordered = model.List, []string{keyLeaf}, name == entryList
		return definition, true
	}
	definition.Shape = model.Leaf
	if slices.Contains(secretLeaves, name) {
		definition.Secret, definition.ReadSecret = true, password.Read
	}
	return definition, parent.Shape == model.List && (name == keyLeaf || name == textLeaf || definition.Secret)
}

// Holds reports whether a node is Root, or lies below it.
func Holds(s *model.Schema) bool { return s != nil && s.Module == module }

// SecretSchema returns a leaf below a platform's root, whose Seal and SealDeclared are a Sealer.
func SecretSchema(root *model.Schema) *model.Schema {
	return root.Child(Root).Child(lineList).Child(secretLeaves[0])
}

type keyedLine struct {
	key     string
	isEntry bool
	isCopy  bool
	line    *Line
}

// keyed gives each line of a block a key of its own, so that no line hides another. A block that is opened twice is one.
func keyed(parent string, lines []Line) []keyedLine {
	m, inEntries := modeBelow(parent), holdsEntries(parent)
	all := make([]keyedLine, 0, len(lines))
	places := make(map[string]int, len(lines))
	var remarks map[string]int // how often each has come, since a remark may be repeated
	for i := range lines {
		line := &lines[i]
		c := m.lookUp(line.Text)
		key := c.key
		at, taken := places[key]
		if taken && isProse(line.Text) {
			if remarks == nil {
				remarks = map[string]int{}
			}
			remarks[line.Text]++
			key, taken = line.Text+" ("+strconv.Itoa(remarks[line.Text]+1)+")", false
		}
		for other := line.Text; taken && all[at].line.Text != line.Text; other += " (2)" {
			key = other
			at, taken = places[key]
		}
		if !taken {
			places[key] = len(all)
			all = append(all, keyedLine{key: key, isEntry: c.isEntry(inEntries), line: line})
			continue
		}
		first := &all[at]
		if !first.isCopy { // the caller's lines stay as they are
			first.line, first.isCopy = &Line{Text: line.Text, Below: slices.Clone(first.line.Below)}, true
		}
		first.line.Below = append(first.line.Below, line.Below...)
	}
	return all
}

// listOf returns the list in which a line stands below a node.
func listOf(parent *model.Schema, isEntry bool) *model.Schema {
	if isEntry {
		return parent.Child(entryList)
	}
	return parent.Child(lineList)
}

// Decode reads a running configuration as the node Root, below a platform's root.
func Decode(root *model.Schema, text string) (model.Node, error) {
	lines, err := Parse(text, SecretSchema(root).Seal)
	if err != nil {
		return model.Node{}, err
	}
	return build(root, lines), nil
}

// Encode writes the node Root as a text that Decode reads, with seals in place of secrets.
func Encode(root model.Node) string { return strings.Join(append(Rows(Lines(root)), "end\n"), "\n") }

func build(root *model.Schema, lines []Line) model.Node {
	var builder model.Builder
	var add func(schema *model.Schema, parent string, lines []Line)
	add = func(schema *model.Schema, parent string, lines []Line) {
		for _, k := range keyed(parent, lines) {
			list := listOf(schema, k.isEntry)
			builder.OpenAt(list.Step(k.key))
			text, secrets := cutSecrets(k.line.Text)
			builder.Leaf(list.Child(textLeaf), []byte(text))
			for i, seal := range secrets {
				builder.Add(list.Child(secretLeaves[i]).Leaf(seal))
			}
			if len(k.line.Below) > 0 {
				add(list, k.line.Text, k.line.Below)
			}
			builder.Close()
		}
	}
	top := root.Child(Root)
	builder.Start(top.Step())
	add(top, "", lines)
	return builder.Finish()
}

// cutSecrets divides a line into the values of its leaves.
func cutSecrets(line string) (text string, secrets []string) {
	if !holdsSecret(line) {
		return line, nil
	}
	text = seals().ReplaceAllStringFunc(line, func(seal string) string {
		if len(secrets) == len(secretLeaves) {
			return seal
		}
		secrets = append(secrets, seal)
		return model.Hidden
	})
	return text, secrets
}

// textOf undoes cutSecrets. A line that a claim only passes through has just its key.
func textOf(node model.Node) string {
	leaf := node.Get(textLeaf)
	if !leaf.Exists() {
		return strings.Join(node.Keys(), "")
	}
	if !holdsSecret(leaf.Value()) {
		return leaf.Value()
	}
	names := secretLeaves
	return seals().ReplaceAllStringFunc(leaf.Value(), func(seal string) string {
		if len(names) > 0 {
			seal, names = cmp.Or(node.Get(names[0]).Value(), seal), names[1:]
		}
		return seal
	})
}

// children returns the lines directly below a node, in an order in which a device takes them.
func children(node model.Node) []model.Node {
	return chosenChildren(node, func(model.Node) bool { return true })
}

func chosenChildren(node model.Node, chooses func(model.Node) bool) []model.Node {
	type ranked struct {
		node      model.Node
		text, key string
		rank      int
	}
	m := modeBelow(textOf(node))
	var all []ranked
	for child := range node.Children() {
		if child.Schema.Shape != model.List || !chooses(child) {
			continue
		}
		text := textOf(child)
		c := m.lookUp(text)
		r := ranked{node: child, key: c.key, text: text, rank: 1}
		if child.Keys()[0] == c.key { // of several lines with one key, this one came first
			r.text = ""
		}
		switch {
		case child.Schema.Ordered:
			r.rank = 2
		case c.is(first):
			r.rank = 0
		case c.is(block):
			r.rank = 3
		}
		all = append(all, r)
	}
	slices.SortFunc(all, func(a, b ranked) int {
		return cmp.Or(a.rank-b.rank, a.node.Place()-b.node.Place(), compareNaturally(a.key, b.key), strings.Compare(a.text, b.text))
	})
	nodes := make([]model.Node, len(all))
	for i, r := range all {
		nodes[i] = r.node
	}
	return nodes
}

// compareNaturally puts port 2 before port 10.
func compareNaturally(a, b string) int {
	at := 0
	for at < len(a) && at < len(b) && a[at] == b[at] {
		at++
	}
	return cmp.Or(leadingDigits(a[at:])-leadingDigits(b[at:]), strings.Compare(a[at:], b[at:]))
}

// Lines returns the lines below a node. A tree keeps the order only of those lines whose order has meaning.
func Lines(node model.Node) []Line {
	var lines []Line
	for _, child := range children(node) {
		lines = append(lines, lineOf(child))
	}
	return lines
}

func lineOf(node model.Node) Line { return Line{Text: textOf(node), Below: Lines(node)} }

// Differing returns the lines in which two versions of Root differ, below their parents.
func Differing(a, b model.Node) (inA, inB []Line) {
	unnumbered := false
	var steps []model.Step
	for step := range a.Differences(b) {
		if step.Schema.Shape == model.List {
			steps = append(steps, step)
		}
	}
	slices.SortFunc(steps, func(x, y model.Step) int { return compareNaturally(x.Keys()[0], y.Keys()[0]) })
	for _, step := range steps {
		x, y := a.Child(step), b.Child(step)
		switch {
		case step.Schema.Ordered && y.Exists() && (x.Exists() && x.Place() != y.Place() || !x.Exists() && !isNumbered(textOf(y))):
			unnumbered = true
		case !y.Exists():
			inA = append(inA, lineOf(x))
		case !x.Exists():
			inB = append(inB, lineOf(y))
		default:
			belowX, belowY := Differing(x, y)
			inA, inB = append(inA, Line{Text: textOf(x), Below: belowX}), append(inB, Line{Text: textOf(y), Below: belowY})
		}
	}
	if unnumbered { // where a line belongs can be told only from the others
		return Lines(a), Lines(b)
	}
	return inA, inB
}

// Version returns the software release that a running configuration states, or "".
func Version(root model.Node) string {
	return strings.TrimPrefix(root.Get(lineList, "version").Get(textLeaf).Value(), "version ")
}

// IsNumbered reports whether a node is a line whose sequence number gives its place.
func IsNumbered(node model.Node) bool { return Holds(node.Schema) && isNumbered(textOf(node)) }
