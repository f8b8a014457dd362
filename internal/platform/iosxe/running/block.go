package running

import (
	"slices"
	"strings"

	"github.com/netdrift/netdrift/model"
)

// liveBlock is the lines that a device shows below one parent, arranged to find those that a snippet means.
type liveBlock struct {
	header string // "" for the top lines
	mode   *mode
	lines  []*liveLine
	byKey  map[string]*liveLine
	// byText leaves out sequence numbers, so several entries may share a text.
	byText map[string][]*liveLine
}

type liveLine struct {
	node      model.Node
	text      string
	canonical string
}

// newLiveBlock takes the node of a header, which is absent if the device lacks the block.
func newLiveBlock(header string, node model.Node) *liveBlock {
	return liveBlockOf(header, children(node))
}

// topLines returns the top lines that have the topic of one of these, which in a large configuration are few.
func topLines(root model.Node, lines []Line) *liveBlock {
	topics := map[string]bool{"vtp": true}
	for _, line := range lines {
		topics[topic(modeBelow("").expand(line.Text))] = true
	}
	return liveBlockOf("", chosenChildren(root, func(node model.Node) bool { return topics[topic(node.Keys()[0])] }))
}

// topic returns the start of a line that stays the same in all its spellings and with any value.
func topic(text string) string {
	text = strings.TrimPrefix(text, "no ")
	if !startsWith(text, "ip") {
		return firstWord(text)
	}
	start, _, _ := strings.Cut(firstWords(text, 2), "-")
	return start
}

func liveBlockOf(header string, nodes []model.Node) *liveBlock {
	b := &liveBlock{header: header, mode: modeBelow(header), byKey: map[string]*liveLine{}, byText: map[string][]*liveLine{}}
	for _, child := range nodes {
		line := &liveLine{node: child, text: textOf(child)}
		line.canonical = b.mode.canonical(line.text)
		b.lines = append(b.lines, line)
		if key := b.mode.lookUp(line.canonical).key; b.byKey[key] == nil {
			b.byKey[key] = line
		}
		_, text := cutNumber(line.canonical)
		b.byText[text] = append(b.byText[text], line)
	}
	return b
}

// find returns the line that says the same as text, apart from its secrets' values and its sequence number.
// It passes over the lines that are taken.
func (b *liveBlock) find(text string, taken map[*liveLine]bool) *liveLine {
	canonical := b.mode.canonical(text)
	same := b.byKey[b.mode.lookUp(canonical).key]
	if same != nil && (Shown(same.canonical) == Shown(canonical) || abbreviates(canonical, same.canonical)) {
		return same
	}
	_, unnumbered := cutNumber(canonical)
	for _, line := range b.byText[unnumbered] {
		if !taken[line] {
			return line
		}
	}
	return nil
}

// matcher returns a test for the lines that begin with the words of text. A secret in text that does not name
// the setting, as a community does, stands for any secret.
func (b *liveBlock) matcher(text string) func(line string) (rest string, ok bool) {
	start := b.mode.canonical(text)
	key := b.mode.lookUp(start).key
	return func(line string) (string, bool) {
		line = b.mode.canonical(line)
		if !isNumbered(start) {
			_, line = cutNumber(line)
		}
		if holdsSecret(key) && !startsWith(line, key) {
			return "", false
		}
		rest, ok := strings.CutPrefix(Shown(line), Shown(start))
		return strings.TrimPrefix(rest, " "), ok && (rest == "" || rest[0] == ' ')
	}
}

// hides reports whether text holds on a device that shows nothing of its setting.
func (b *liveBlock) hides(text string) bool {
	if startsWith(text, "passive-interface") && b.byText["passive-interface default"] != nil {
		return true
	}
	return IsDefault(b.header, text)
}

// meets reports whether the block holds a condition: a line that begins with its words or, for a "no" form, none.
func (b *liveBlock) meets(condition Line) bool {
	text := b.mode.expand(condition.Text)
	matches := b.matcher(text)
	for _, line := range b.lines {
		if _, ok := matches(line.text); ok || abbreviates(text, line.text) {
			below := newLiveBlock(line.text, line.node)
			if !slices.ContainsFunc(condition.Below, func(c Line) bool { return !below.meets(c) }) {
				return true
			}
		}
	}
	c := b.mode.lookUp(text)
	if c.negated {
		return !b.meets(Line{Text: c.text})
	}
	return b.hides(text) && b.byKey[c.key] == nil
}

// headers returns the lines that a snippet's header stands for: each port of a range,
// and for terminal lines or VLANs the groups that the device has made of them.
func (b *liveBlock) headers(text string) (headers []string) {
	if b.header != "" {
		return []string{text}
	}
	if ports := interfaceRange(text); ports != nil {
		return ports
	}
	kind, wanted := span(text)
	if wanted == nil || b.byKey[text] != nil {
		return []string{text}
	}
	for _, line := range b.lines {
		liveKind, numbers := span(line.text)
		if liveKind != kind {
			continue
		}
		count := len(wanted)
		wanted = slices.DeleteFunc(wanted, func(n int) bool {
			_, found := slices.BinarySearch(numbers, n)
			return found
		})
		if len(wanted) < count {
			headers = append(headers, line.text)
		}
	}
	return append(headers, spanHeaders(kind, wanted)...)
}

// hidesVLANs reports whether the device may keep its VLANs out of its configuration, as a VTP server or client does.
func (b *liveBlock) hidesVLANs() bool {
	showsVLANs := func(line *liveLine) bool {
		kind, numbers := span(line.text)
		return kind == "vlan " && len(numbers) > 0 && numbers[0] < 1006 || line.text == "vtp mode transparent" || line.text == "vtp mode off"
	}
	return !slices.ContainsFunc(b.lines, showsVLANs)
}
