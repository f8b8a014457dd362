package running

import (
	"cmp"
	"slices"
	"strings"

	"github.com/netdrift/netdrift/internal/platform"
	"github.com/netdrift/netdrift/model"
)

const defaultVaries = "the device shows nothing of it, and its default depends on the model"

// Declare claims the lines of a snippet that holds no secret, and lists those that cannot be judged. top is at the root
// of a tree, and live is that tree's Root. What a line means depends on how the device shows it, so the claims hold only for live.
func Declare(top model.Cursor, snippet platform.Snippet, live model.Node) (platform.Coverage, error) {
	d := declaration{Snippet: snippet}
	seal := SecretSchema(top.Schema()).Seal
	var errs [3]error
	d.lines, errs[0] = ParseSnippet(snippet.Text, seal)
	d.when, errs[1] = ParseSnippet(snippet.When, seal)
	d.unless, errs[2] = ParseSnippet(snippet.Unless, seal)
	if err := cmp.Or(errs[:]...); err != nil {
		return nil, err
	}
	if slices.ContainsFunc(slices.Concat(d.when, d.unless), holdsPlaceholder) {
		return platform.Coverage{{Reason: platform.NotKnown, Detail: "its condition needs a label that the target lacks"}}, nil
	}
	blocks := d.each(func() model.Cursor { return top.Child(live.Step) }, live, d.Each)
	if blocks == 0 && d.Mode != model.Absent {
		d.skip("each", platform.NotKnown, "it matches no block of this target")
	}
	return d.gaps, nil
}

type declaration struct {
	platform.Snippet
	lines, when, unless []Line

	gaps   platform.Coverage
	listed map[platform.Gap]bool
}

// place leads to the claim on a block. It is a function, since a block that a cursor has reached counts as declared.
type place func() model.Cursor

func (at place) below(step model.Step) place { return func() model.Cursor { return at().Child(step) } }

func (d *declaration) skip(text string, reason platform.Reason, detail string) {
	row, _, _ := strings.Cut(Shown(text), "\n")
	gap := platform.Gap{Attribute: row, Reason: reason, Detail: detail}
	if d.listed == nil {
		d.listed = map[platform.Gap]bool{}
	}
	if !d.listed[gap] {
		d.gaps, d.listed[gap] = append(d.gaps, gap), true
	}
}

// each declares the lines below the blocks that the tests choose, and returns how many those are.
func (d *declaration) each(at place, node model.Node, tests []func(string) bool) (blocks int) {
	if len(tests) > 0 {
		chosen := slices.DeleteFunc(slices.Collect(node.Children()), func(child model.Node) bool {
			return child.Schema.Shape != model.List || !tests[0](textOf(child))
		})
		slices.SortFunc(chosen, func(x, y model.Node) int { return strings.Compare(x.Keys()[0], y.Keys()[0]) }) // as claims are
		for _, child := range chosen {
			blocks += d.each(at.below(child.Step), child, tests[1:])
		}
		return blocks
	}
	var b *liveBlock
	if len(d.Each) == 0 {
		b = topLines(node, slices.Concat(d.lines, d.when, d.unless))
	} else {
		b = newLiveBlock(textOf(node), node)
	}
	if slices.ContainsFunc(d.when, func(c Line) bool { return !b.meets(c) }) || slices.ContainsFunc(d.unless, b.meets) {
		return 1
	}
	if b.header != "" && d.Mode == model.Exact {
		at().Own().Exactly()
	}
	d.block(at, b, d.lines, d.Mode, true)
	return 1
}

// wantedLine is a line of a snippet as a device would show it.
type wantedLine struct {
	Line
	command command
	live    *liveLine // that says the same, or nil
}

// block declares lines below one parent. The snippet owns its top-level lines.
func (d *declaration) block(at place, b *liveBlock, lines []Line, mode model.Mode, onTop bool) {
	wanted := d.resolve(b, lines, mode)
	numberEntries(b, wanted)
	orders := map[string][]model.Step{}
	for _, w := range wanted {
		if w.Mode != model.Absent && !w.command.negated && d.Pattern == nil && w.command.isEntry(holdsEntries(b.header)) {
			family := ""
			if b.header == "" {
				family = w.command.family()
			}
			orders[family] = append(orders[family], stepOf(at().Schema(), b, w))
		}
	}
	for _, order := range orders {
		at().InOrder(order)
	}

	// Claims are kept sorted, so a long snippet is declared fastest in this order.
	slices.SortStableFunc(wanted, func(x, y *wantedLine) int { return strings.Compare(x.command.key, y.command.key) })
	families := map[string]bool{}
	for _, w := range wanted {
		switch {
		case w.Mode == model.Absent:
			d.absent(at, b, w)
		case d.Pattern != nil && len(w.Below) == 0:
			d.matching(at, b, w)
		default:
			d.present(at, b, w, onTop)
		}
		family := w.command.family()
		if onTop && b.header == "" && w.Mode == model.Exact && family != "" && !families[family] && (len(w.Below) == 0 || w.command.words != nil) {
			families[family] = true
			forbid(at, w.Text, func(text string) bool { return b.mode.lookUp(b.mode.canonical(text)).family() == family })
		}
	}
}

// resolve spells lines out, and finds each on the device. It leaves out those that cannot be judged.
func (d *declaration) resolve(b *liveBlock, lines []Line, mode model.Mode) (wanted []*wantedLine) {
	taken := map[*liveLine]bool{}
	for _, line := range lines {
		line.Mode = cmp.Or(line.Mode, mode)
		if placeholder().FindString(line.Text) == line.Text {
			d.skip(line.Text, platform.NotKnown, "the target has no such label")
			continue
		}
		for _, text := range b.headers(b.mode.expand(line.Text)) {
			w := &wantedLine{Line: line, command: b.mode.lookUp(text), live: b.find(text, taken)}
			w.Text = text
			if why := whyNotJudged(b, w); why != "" {
				d.skip(text, platform.Unsupported, why)
				continue
			}
			wanted, taken[w.live] = append(wanted, w), true
		}
	}
	return wanted
}

func whyNotJudged(b *liveBlock, w *wantedLine) string {
	kind, numbers := span(w.Text)
	switch {
	case w.live != nil:
	case startsWith(w.Text, "default") || startsWith(w.Text, "crypto key"):
		return "it is a command that the configuration does not show"
	case startsWith(w.Text, "snmp-server user") && slices.Contains(strings.Fields(w.Text), "v3"):
		return "a device does not show its SNMPv3 users"
	case startsWith(w.command.text, allowedVLANs+" add") || startsWith(w.command.text, allowedVLANs+" remove"):
		return "it edits a list; write the whole list"
	case b.header == "" && w.command.words == nil && needsParent(w.Text):
		return "it belongs below a parent, so indent it"
	case b.header == "" && kind == "vlan " && len(numbers) > 0 && numbers[0] < 1006 && b.hidesVLANs():
		return "the device shows no VLANs, as under VTP"
	}
	return ""
}

func needsParent(text string) bool {
	return slices.ContainsFunc([]string{"interface", "line"}, func(parent string) bool {
		c := modeBelow(parent).lookUp(text)
		return c.words != nil && !startsWith(c.text, "password")
	})
}

// numberEntries gives each entry that the device lacks a free sequence number after the entry before it,
// if the device numbers its entries and the snippet's own number is none or belongs to another entry.
func numberEntries(b *liveBlock, wanted []*wantedLine) {
	taken := map[*liveLine]bool{}
	for _, w := range wanted {
		taken[w.live] = true
	}
	last := map[string]int{}
	for _, w := range wanted {
		list := listName(b, w.Text)
		own, text := cutNumber(w.Text)
		switch {
		case list == "" || w.Mode == model.Absent || w.command.negated:
		case w.live != nil:
			last[list], _ = cutNumber(w.live.text)
		case own > last[list] && (b.byKey[w.command.key] == nil || !taken[b.byKey[w.command.key]]):
			last[list] = own
		default:
			if number, sibling := freeNumber(b, list, last[list]); number > 0 {
				text, last[list] = withNumber(text, number, sibling), number
			}
			w.Text, w.command = text, b.mode.lookUp(text)
		}
	}
}

// listName tells apart the numbered lists of a block. It is "" for a line that is in none.
func listName(b *liveBlock, text string) string {
	if b.header == "" && (startsWith(text, "ip prefix-list") || startsWith(text, "ipv6 prefix-list")) && !strings.Contains(text, " description ") {
		return firstWords(text, 3)
	}
	if holdsEntries(b.header) && !isProse(text) {
		return b.header
	}
	return ""
}

// freeNumber returns a number between after and the device's next entry, with an entry of the list. It is 0 if there is none.
func freeNumber(b *liveBlock, list string, after int) (number int, sibling string) {
	next := after + 20
	for _, line := range b.lines {
		if n, _ := cutNumber(line.text); n > 0 && listName(b, line.text) == list {
			sibling = line.text
			if n > after {
				next = min(next, n)
			}
		}
	}
	if sibling == "" || next-after < 2 {
		return 0, ""
	}
	return (after + next) / 2, sibling
}

// stepOf names the node of a line: the one that the device has for its setting, or else the one that it would have.
func stepOf(parent *model.Schema, b *liveBlock, w *wantedLine) model.Step {
	if live := cmp.Or(w.live, b.byKey[b.mode.lookUp(b.mode.canonical(w.Text)).key]); live != nil {
		return live.node.Step
	}
	return listOf(parent, w.command.isEntry(holdsEntries(b.header))).Step(w.command.key)
}

func (d *declaration) present(at place, b *liveBlock, w *wantedLine, onTop bool) {
	c := w.command
	shown := cmp.Or(w.live, b.byKey[b.mode.lookUp(b.mode.canonical(w.Text)).key])
	if family := b.byKey["address-family ipv4"]; shown == nil && family != nil && startsWith(b.header, "router bgp") {
		// A device moves what belongs to IPv4 below that family, once it has any other.
		below := newLiveBlock(family.text, family.node)
		w.live = below.find(w.Text, nil)
		if w.live != nil {
			d.present(at.below(family.node.Step), below, w, onTop)
			return
		}
	}
	optional := b.hides(w.Text)
	switch {
	case w.live != nil:
	case shown != nil && optional && b.hides(shown.canonical):
		w.live = shown
	case c.negated && !optional && !b.hides(c.text) && (c.text != c.key || !c.is(one) || slices.Contains(c.words, "*")):
		d.absent(at, b, &wantedLine{Line: Line{Text: c.text}, command: b.mode.lookUp(c.text)})
		if matches := b.matcher(c.text); c.words == nil && !slices.ContainsFunc(b.lines, func(l *liveLine) bool { _, ok := matches(l.text); return ok }) {
			d.skip(w.Text, platform.Unsupported, "the device shows neither form, and netdrift does not know its default")
		}
		return
	case shown == nil && c.is(varies):
		d.skip(w.Text, platform.Unsupported, defaultVaries)
		optional = true
	}
	optional = optional || c.negated && c.words != nil && !b.hides(c.text)

	line := at().Child(stepOf(at().Schema(), b, w))
	if onTop {
		line = line.Own()
	}
	line.Keep() // Terraform leaves the lines of a resource that it destroys
	text, secrets := cutSecrets(w.Text)
	if w.live != nil {
		text, _ = cutSecrets(w.live.text)
	}
	if leaf := line.Child(line.Schema().Child(textLeaf).Step()).Want(text); optional {
		leaf.Optional()
	} else {
		line.Require()
	}
	if w.live != nil || shown == nil { // a line with other words is one finding, whatever its secrets
		for i, seal := range secrets {
			line.Child(line.Schema().Child(secretLeaves[i]).Step()).Want(seal)
		}
	}
	if w.Mode == model.Exact && (len(w.Below) > 0 || c.is(block)) && !slices.ContainsFunc(w.Below, holdsPlaceholder) {
		line.Exactly()
	}
	if len(w.Below) > 0 && !c.negated {
		var node model.Node
		if shown != nil {
			node = shown.node
		}
		d.block(func() model.Cursor { return line }, newLiveBlock(w.Text, node), w.Below, w.Mode, false)
	}
}

func holdsPlaceholder(line Line) bool {
	return placeholder().FindString(line.Text) == line.Text || slices.ContainsFunc(line.Below, holdsPlaceholder)
}

// absent forbids the lines that begin with a line's words. A line that has lines below it only leads to them, and is not forbidden.
func (d *declaration) absent(at place, b *liveBlock, w *wantedLine) {
	if len(w.Below) > 0 {
		if w.live != nil {
			d.block(at.below(w.live.node.Step), newLiveBlock(w.live.text, w.live.node), w.Below, model.Absent, true)
		}
		return
	}
	matches := b.matcher(w.Text)
	isForbidden := func(text string) bool {
		rest, ok := matches(text)
		return ok && (d.Pattern == nil || d.Pattern.Matches(rest))
	}
	if !w.command.negated && b.byKey[w.command.key] == nil && d.Pattern == nil && b.hides(w.Text) && w.Text == w.command.key {
		// The setting is on, although no line shows it.
		d.present(at, b, &wantedLine{Line: Line{Text: "no " + w.Text}, command: b.mode.lookUp("no " + w.Text)}, true)
		return
	}
	if b.byKey[w.command.key] == nil && w.command.is(varies) {
		d.skip(w.Text, platform.Unsupported, defaultVaries)
	}
	forbid(at, w.Text, isForbidden)
	for _, line := range b.lines {
		if isForbidden(line.text) { // this way, another owner who wants the line is a conflict
			at().Child(line.node.Step).Own().Remove()
		}
	}
}

// forbid makes the lines of a block stale that are like a sample, that a test chooses, and that nobody declares.
func forbid(at place, sample string, chooses func(text string) bool) {
	isTop, wanted := at().Schema().Name == Root, topic(sample)
	for _, name := range []string{lineList, entryList} {
		at().Whole(at().Schema().Child(name), func(line model.Node) bool {
			return (!isTop || topic(line.Keys()[0]) == wanted) && chooses(textOf(line))
		})
	}
}

// matching wants a line that begins with a line's words, and that every such line goes on as the pattern says.
func (d *declaration) matching(at place, b *liveBlock, w *wantedLine) {
	matches := b.matcher(w.Text)
	fits := func(text string) bool {
		rest, ok := matches(text)
		return ok && d.Pattern.Matches(rest)
	}
	want := func(step model.Step, live model.Node, holds bool) {
		line := at().Child(step).Own()
		text := line.Child(line.Schema().Child(textLeaf).Step())
		platform.WantMatch(text, live.Get(textLeaf), holds, Shown(w.Text)+" "+d.Pattern.String())
	}
	found := false
	for _, line := range b.lines {
		if _, ok := matches(line.text); ok || line.canonical == "no "+w.Text {
			want(line.node.Step, line.node, fits(line.text))
			found = true
		}
	}
	step, hidden := stepOf(at().Schema(), b, w), slices.IndexFunc(b.mode.defaults[w.command.key], fits)
	switch {
	case found:
	case w.command.is(varies):
		d.skip(w.Text, platform.Unsupported, defaultVaries)
	case hidden >= 0 && at().Claim().Child(step) == nil:
		text := b.mode.defaults[w.command.key][hidden]
		d.present(at, b, &wantedLine{Line: Line{Text: text}, command: b.mode.lookUp(text)}, true)
	default:
		want(step, model.Node{}, hidden >= 0)
	}
}
