package running

import (
	"cmp"
	"slices"
	"strings"

	"github.com/netdrift/netdrift/internal/platform"
)

// The marks of a row in a Diff.
const (
	lacking = "- "
	surplus = "+ "
	context = "  "
)

// pair is one setting in two versions of a block. One side may be nil.
type pair struct {
	have, want *Line
}

// pairUp matches the lines of two blocks by their settings. The lines that only have has come last.
func pairUp(parent string, have, want []Line) []pair {
	var pairs []pair
	places := map[string]int{}
	for _, k := range keyed(parent, want) {
		places[k.key] = len(pairs)
		pairs = append(pairs, pair{want: k.line})
	}
	for _, k := range keyed(parent, have) {
		if at, ok := places[k.key]; ok {
			pairs[at].have = k.line
		} else {
			pairs = append(pairs, pair{have: k.line})
		}
	}
	return pairs
}

// Diff returns the lines that differ, below their parents. "- " marks one that only want has, and "+ " one that only have has.
func Diff(have, want []Line) []string {
	rows := appendDiff(nil, "", have, want, 0)
	for i, row := range rows {
		rows[i] = Shown(row)
	}
	return rows
}

func appendDiff(rows []string, parent string, have, want []Line, depth int) []string {
	if had, wanted := outOfOrder(parent, have, want); had != nil {
		return appendRows(appendRows(rows, wanted, lacking, depth), had, surplus, depth)
	}
	for _, p := range pairUp(parent, have, want) {
		switch {
		case p.have == nil:
			rows = appendRows(rows, []Line{*p.want}, lacking, depth)
		case p.want == nil:
			rows = appendRows(rows, []Line{*p.have}, surplus, depth)
		default:
			below := appendDiff(nil, p.want.Text, p.have.Below, p.want.Below, depth+1)
			if p.have.Text != p.want.Text {
				rows = appendText(appendText(rows, p.want.Text, lacking, depth), p.have.Text, surplus, depth)
			} else if len(below) > 0 {
				rows = appendText(rows, p.want.Text, context, depth)
			}
			rows = append(rows, below...)
		}
	}
	return rows
}

// outOfOrder returns the stretch in which two blocks have the same ordered lines in another order, or nil.
func outOfOrder(parent string, have, want []Line) (had, wanted []Line) {
	had, wanted = orderedLines(parent, have), orderedLines(parent, want)
	if len(had) != len(wanted) || !slices.Equal(slices.Sorted(slices.Values(texts(had))), slices.Sorted(slices.Values(texts(wanted)))) {
		return nil, nil
	}
	for len(had) > 0 && had[0].Text == wanted[0].Text {
		had, wanted = had[1:], wanted[1:]
	}
	for n := len(had) - 1; n >= 0 && had[n].Text == wanted[n].Text; n-- {
		had, wanted = had[:n], wanted[:n]
	}
	if len(had) == 0 {
		return nil, nil
	}
	return had, wanted
}

func orderedLines(parent string, lines []Line) (found []Line) {
	m, all := modeBelow(parent), holdsEntries(parent)
	for _, line := range lines {
		if m.lookUp(line.Text).isEntry(all) {
			found = append(found, line)
		}
	}
	return found
}

func holdsEntries(parent string) bool {
	return parent != "" && modeBelow("").lookUp(parent).is(entries)
}

func texts(lines []Line) []string {
	all := make([]string, len(lines))
	for i, line := range lines {
		all[i] = line.Text
	}
	return all
}

// Fix returns the commands that turn have into want, to be entered in configuration mode.
// It returns nil if one of them would need a secret, would do harm, or is not known.
func Fix(have, want []Line) []string {
	var f fixer
	lines := f.block("", have, want)
	if f.refused {
		return nil
	}
	rows := Rows(lines)
	if slices.ContainsFunc(rows, func(row string) bool {
		return holdsSecret(row) || strings.Contains(row, digestWord) || platform.IsPattern(row)
	}) {
		return nil
	}
	return rows
}

type fixer struct{ refused bool }

// block returns the removals first, and in reverse order, since a line may depend on an earlier line.
func (f *fixer) block(parent string, have, want []Line) []Line {
	m := modeBelow(parent)
	var removals, additions []Line
	moved := f.entriesToMove(parent, have, want)
	for _, p := range pairUp(parent, have, want) {
		switch {
		case p.have == nil:
			additions = append(additions, f.enter(*p.want)...)
		case p.want == nil:
			removals = append(removals, f.undo(m, *p.have)...)
		case moved[p.have.Text]:
			removals = append(removals, f.undo(m, *p.have)...)
			additions = append(additions, f.enter(*p.want)...)
		case p.have.Text == p.want.Text || len(p.have.Below)+len(p.want.Below) > 0:
			if below := f.block(p.want.Text, p.have.Below, p.want.Below); len(below) > 0 || p.have.Text != p.want.Text {
				additions = append(additions, opened(p.want.Text, below)...)
			}
		default:
			additions = append(additions, f.change(m, p)...)
		}
	}
	slices.Reverse(removals)
	return append(removals, additions...)
}

// entriesToMove returns the ordered lines that must be entered again, since a device puts a new line last.
func (f *fixer) entriesToMove(parent string, have, want []Line) map[string]bool {
	had, wanted := texts(orderedLines(parent, have)), texts(orderedLines(parent, want))
	moved := map[string]bool{}
	for _, text := range wanted {
		moved[text] = true
	}
	had = slices.DeleteFunc(had, func(text string) bool { return !moved[text] })
	if slices.ContainsFunc(had, isNumbered) { // a number gives the place
		reordered, _ := outOfOrder(parent, have, want)
		f.refused = f.refused || reordered != nil || slices.ContainsFunc(wanted, func(text string) bool { return !isNumbered(text) })
		return nil
	}
	for i := 0; i < len(had) && had[i] == wanted[i]; i++ {
		delete(moved, had[i])
	}
	return moved
}

func (f *fixer) change(m *mode, p pair) []Line {
	old, wanted := m.lookUp(p.have.Text), m.lookUp(p.want.Text)
	switch {
	case wanted.negated || old.negated:
	case startsWith(old.text, "username"):
		return f.changeUser(old, wanted)
	case old.is(adds):
		return changeWords(old, wanted)
	case old.is(renew):
		return append(f.undo(m, *p.have), f.enter(*p.want)...)
	}
	return f.enter(*p.want)
}

var privilege = lazyRegexp(` privilege \d+`)

// changeUser sets a user's privilege, which needs no secret. A device adds any other word to those that the user has.
func (f *fixer) changeUser(have, want command) []Line {
	if privilege().ReplaceAllString(have.text, "") != privilege().ReplaceAllString(want.text, "") {
		f.refused = true
	}
	return []Line{{Text: want.key + cmp.Or(privilege().FindString(want.text), " privilege 1")}}
}

// changeWords takes away and adds single values of a command that collects them.
func changeWords(have, want command) (lines []Line) {
	had, wanted := valuesOf(have), valuesOf(want)
	for _, value := range wanted { // these come first, since a clause without a match would match everything
		if !slices.Contains(had, value) {
			lines = append(lines, Line{Text: want.key + " " + value})
		}
	}
	for _, value := range had {
		if !slices.Contains(wanted, value) {
			lines = append(lines, Line{Text: "no " + have.key + " " + value})
		}
	}
	if len(lines) == 0 { // only their order differs
		return []Line{{Text: "no " + have.text}, {Text: want.text}}
	}
	return lines
}

// valuesOf splits what follows the key. A routing process goes with its protocol, as in "bgp 65001".
func valuesOf(c command) (values []string) {
	protocol := ""
	for word := range strings.FieldsSeq(strings.TrimPrefix(c.text, c.key)) {
		switch {
		case c.key != "match source-protocol":
			values = append(values, word)
		case slices.Contains([]string{"bgp", "eigrp", "ospf", "ospfv3"}, word):
			protocol = word + " "
		case word[0] >= '0' && word[0] <= '9':
			values = append(values, protocol+word)
		default:
			values = append(values, word)
		}
	}
	return values
}

func (f *fixer) enter(line Line) []Line {
	if head, delimiter, content := cutBanner(line.Text); delimiter != "" {
		return f.enterBanner(head, strings.TrimSuffix(content, bannerMark))
	}
	var below []Line
	for _, child := range line.Below {
		below = append(below, f.enter(child)...)
	}
	return opened(line.Text, below)
}

// enterBanner chooses a delimiter, since a device would take the C of a pasted ^C for text.
func (f *fixer) enterBanner(head, content string) []Line {
	for _, delimiter := range []string{"^", "~", "%", "#"} {
		if !strings.Contains(content, delimiter) {
			return []Line{{Text: head + " " + delimiter + content + delimiter}}
		}
	}
	f.refused = true
	return nil
}

// opened returns a line with those below it, and the command that leaves its mode where the next line would not.
func opened(text string, below []Line) []Line {
	if startsWith(text, "address-family") {
		return []Line{{Text: text, Below: below}, {Text: "exit-address-family"}}
	}
	return []Line{{Text: text, Below: below}}
}

func (f *fixer) undo(m *mode, line Line) []Line {
	c := m.lookUp(line.Text)
	defaults := m.defaults[c.key]
	text := "no " + c.text
	switch {
	case c.is(keep) || isPhysical(c.text):
		f.refused = true
	case c.negated && len(defaults) > 0:
		text = defaults[0]
	case c.negated || c.is(reset):
		text = "default " + c.key
	case c.is(short):
		text = "no " + c.key
	}
	return []Line{{Text: text}}
}

func isPhysical(text string) bool {
	name, ok := strings.CutPrefix(text, "interface ")
	return ok && (strings.Contains(name, "Ethernet") || strings.Contains(name, "GigE")) && !strings.Contains(name, ".")
}
