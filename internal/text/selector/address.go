package selector

import (
	"regexp"
	"strings"
)

// moduleCall matches the first module of an address. Its groups are the module's name and its key.
var moduleCall = regexp.MustCompile(`^(module\.[^.\[]+)(\[(?:\d+|"(?:[^"\\]|\\.)*")\])?\.`)

// matchesAddress reports whether a pattern matches a resource's address. The pattern may start inside
// any module, and may leave out any key. Without a *, it may also name just a module or a type.
func matchesAddress(pattern, address string) bool {
	separators := "["
	if !strings.Contains(pattern, "*") {
		separators = "[."
	}
	if globStart(pattern, address, separators) {
		return true
	}
	if !strings.HasPrefix(address, "module.") {
		return false
	}

	m := newMatcher(pattern)
	for call := moduleCall.FindStringSubmatch(address); call != nil; call = moduleCall.FindStringSubmatch(address) {
		name, key := call[1], call[2]
		m.start()
		m.read(name)
		m.readOptional(key)
		if m.matched() && (key != "" || separators != "[") {
			return true
		}
		m.read(".")
		address = address[len(call[0]):]
	}
	m.start()
	for i := range len(address) {
		if m.matched() && strings.IndexByte(separators, address[i]) >= 0 {
			return true
		}
		m.read(address[i : i+1])
	}
	return m.matched()
}

// matcher follows every way in which a pattern can match the text that it has read, all at once.
// So an address with many optional keys costs no more than one without.
type matcher struct {
	pattern string
	reached []bool // by position in the pattern
}

func newMatcher(pattern string) matcher {
	return matcher{pattern, make([]bool, len(pattern)+1)}
}

// start lets a match begin at the next text.
func (m matcher) start() {
	m.reached[0] = true
	m.skipStars()
}

func (m matcher) matched() bool { return m.reached[len(m.pattern)] }

func (m matcher) read(text string) {
	for _, c := range []byte(text) {
		for i := len(m.pattern); i >= 0; i-- {
			stays := m.reached[i] && i < len(m.pattern) && m.pattern[i] == '*'
			advances := i > 0 && m.reached[i-1] && m.pattern[i-1] == c
			m.reached[i] = stays || advances
		}
		m.skipStars()
	}
}

// readOptional reads text that the pattern may leave out.
func (m matcher) readOptional(text string) {
	without := append([]bool(nil), m.reached...)
	m.read(text)
	for i, reached := range without {
		m.reached[i] = m.reached[i] || reached
	}
}

// skipStars lets each * that has been reached stand for no text.
func (m matcher) skipStars() {
	for i := range len(m.pattern) {
		if m.reached[i] && m.pattern[i] == '*' {
			m.reached[i+1] = true
		}
	}
}
