package running

import (
	_ "embed"
	"slices"
	"strings"
	"sync"
)

//go:embed commands.txt
var commandsText string

// traits say how a device treats a command. commands.txt explains each.
type traits uint16

const (
	one traits = 1 << iota
	many
	block
	renew
	adds
	short
	reset
	keep
	first
	ordered
	entries
	made
	guarded
	varies
)

var traitNames = strings.Fields("one many block renew adds short reset keep first ordered entries made guarded varies")

// mode is the commands that are known below one kind of parent.
type mode struct {
	root      commandWord
	defaults  map[string][]string // the lines that a device does not show, by their key
	spellings [][2]string
}

// commandWord is a node in a trie of commands.
type commandWord struct {
	next      map[string]*commandWord
	wildcards []*commandWord // those of next that stand for a number or any word, in the order in which they are tried
	isNumber  bool
	words     []string // of the command that ends here, if one does
	traits    traits
}

type commandTable struct {
	modes    map[string]*mode
	keywords map[string]bool
}

var commands = sync.OnceValue(func() commandTable {
	sections := map[string][]string{}
	var names []string
	for row := range strings.Lines(commandsText) {
		row = strings.TrimSpace(row)
		switch {
		case row == "" || row[0] == '#':
		case row[0] == '[':
			names = strings.Fields(strings.Trim(row, "[]"))
		default:
			for _, name := range names {
				sections[name] = append(sections[name], row)
			}
		}
	}
	table := commandTable{modes: map[string]*mode{}, keywords: map[string]bool{}}
	for name, rows := range sections {
		if name != "global" && name != "any" {
			rows = slices.Concat(rows, sections["any"])
		}
		table.modes[name] = table.readMode(rows)
	}
	return table
})

func (t commandTable) readMode(rows []string) *mode {
	m := &mode{defaults: map[string][]string{}}
	var defaults []string
	for _, row := range rows {
		kind, list, _ := strings.Cut(row, ": ")
		for item := range strings.SplitSeq(list, ", ") {
			for word := range strings.FieldsSeq(item) {
				t.keywords[word] = !isNumber(word)
			}
			switch kind {
			case "words":
			case "default":
				defaults = append(defaults, item)
			case "same":
				from, to, _ := strings.Cut(item, " = ")
				m.spellings = append(m.spellings, [2]string{from, to})
			default:
				m.root.add(strings.Fields(item), readTraits(kind))
			}
		}
	}
	for _, text := range defaults {
		key := m.lookUp(text).key
		m.defaults[key] = append(m.defaults[key], text)
	}
	return m
}

func readTraits(names string) (all traits) {
	for name := range strings.FieldsSeq(names) {
		all |= 1 << slices.Index(traitNames, name) // a name that is none panics, which every test shows
	}
	return all
}

func (w *commandWord) add(words []string, t traits) {
	for _, word := range words {
		if w.next == nil {
			w.next = map[string]*commandWord{}
		}
		if w.next[word] == nil {
			w.next[word] = &commandWord{isNumber: word == "#"}
			w.wildcards = slices.DeleteFunc([]*commandWord{w.next["#"], w.next["*"], w.next["_"]}, func(c *commandWord) bool { return c == nil })
		}
		w = w.next[word]
	}
	w.words, w.traits = words, t
}

// longest returns the longest command that text starts with, or nil. Of two as long, the one with a keyword wins.
func (w *commandWord) longest(text string) (found *commandWord) {
	if w.words != nil {
		found = w
	}
	if text == "" || w.next == nil {
		return found
	}
	word, rest, _ := strings.Cut(text, " ")
	try := func(next *commandWord) {
		if longer := next.longest(rest); longer != nil && (found == nil || len(longer.words) > len(found.words)) {
			found = longer
		}
	}
	if next := w.next[word]; next != nil {
		try(next)
	}
	for _, next := range w.wildcards {
		if !next.isNumber || isNumber(word) {
			try(next)
		}
	}
	return found
}

// modeBelow returns the commands that are known below a line. The parent of top lines is "".
func modeBelow(parent string) *mode {
	modes := commands().modes
	if parent == "" {
		return modes["global"]
	}
	if m := modes[firstWord(parent)]; m != nil && !startsWith(parent, "global") {
		return m
	}
	return modes["any"]
}

// command is a line with what is known of it.
type command struct {
	text    string // without its "no"
	negated bool
	key     string   // the same for the lines of one setting, whatever its value
	words   []string // of its row in commands.txt, or nil
	traits  traits
}

func (c command) is(t traits) bool { return c.traits&t != 0 }

// isEntry reports whether the place of a line has meaning. inEntries is holdsEntries of its parent.
func (c command) isEntry(inEntries bool) bool {
	return (inEntries || c.is(ordered)) && !isProse(c.text)
}

func (m *mode) lookUp(line string) command {
	var c command
	c.text, c.negated = strings.CutPrefix(line, "no ")
	c.key = c.text
	row, _, _ := strings.Cut(c.text, "\n")
	found := m.root.longest(row)
	if found == nil {
		return c
	}
	c.words, c.traits = found.words, found.traits
	if c.is(one) {
		c.key = keyOf(row, c.words)
	}
	return c
}

// keyOf returns the words of text that a row names, without those that are a value.
func keyOf(text string, row []string) string {
	if !slices.Contains(row, "_") && row[len(row)-1] != "#" || len(row) == 1 || row[0] == "sequence" {
		return firstWords(text, len(row))
	}
	words := strings.SplitN(text, " ", len(row)+1)
	var key []string
	for i, name := range row {
		if isValue := name == "_" || name == "#" && i == len(row)-1; !isValue {
			key = append(key, words[i])
		}
	}
	return strings.Join(key, " ")
}

func firstWords(text string, count int) string {
	for i := range len(text) {
		if text[i] == ' ' {
			count--
		}
		if count == 0 {
			return text[:i]
		}
	}
	return text
}

// family returns the words that the command shares with the others of its kind, such as "ntp server", or "" if it has none.
func (c command) family() string {
	switch count := len(c.words); {
	case c.is(block):
		return ""
	case c.words == nil && strings.Count(c.text, " ") > 1:
		return firstWords(c.text, 2)
	case count > 0 && c.is(many):
		if count == 1 && c.is(guarded) { // such a row only guards all that starts with its word
			count = 2
		}
		return firstWords(c.text, count)
	case count > 0 && c.words[count-1] == "*":
		for c.words[count-1] == "*" && count > 1 || c.words[count-1] == "vrf" {
			count--
		}
		if c.words[count-1] == "_" || c.words[count-1] == "seq" {
			count--
		}
		return firstWords(c.text, count)
	}
	return ""
}

// IsDefault reports whether a device leaves a line out of its configuration, since it goes without saying.
func IsDefault(parent, text string) bool {
	m := modeBelow(parent)
	return slices.Contains(m.defaults[m.lookUp(text).key], text)
}
