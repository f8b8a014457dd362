package selector

import (
	"path"
	"strings"
)

// Glob reports whether all of a name or a label matches a pattern. In the pattern, * stands for any text,
// ? for one character, and [a-z] for one of a set. A slash is a character like any other.
func Glob(pattern, text string) bool {
	if starGlob(pattern, text) {
		return true
	}
	if !strings.ContainsAny(pattern, `?[\`) {
		return false
	}
	// A malformed pattern matches only itself, which starGlob has tried.
	matched, _ := path.Match(hideSlashes(pattern), hideSlashes(text))
	return matched
}

// IsName reports whether a pattern of Glob matches one text only, which is the pattern itself.
func IsName(pattern string) bool { return pattern != "" && !strings.ContainsAny(pattern, `*?[\`) }

// hideSlashes keeps path.Match from treating a slash as a separator.
func hideSlashes(text string) string { return strings.ReplaceAll(text, "/", "\x00") }

// starGlob reports whether all of text matches a pattern in which only * is special.
func starGlob(pattern, text string) bool { return globStart(pattern, text, "") }

// fits is globStart for a field of a selector, which matches everything when it is empty.
func fits(pattern, text, separators string) bool {
	return pattern == "" || globStart(pattern, text, separators)
}

// globStart matches all of text, or a start of it that one of the separators follows.
func globStart(pattern, text, separators string) bool {
	endsHere := func(rest string) bool { return rest == "" || strings.IndexByte(separators, rest[0]) >= 0 }

	piece, pattern, starred := strings.Cut(pattern, "*")
	text, ok := strings.CutPrefix(text, piece)
	if !ok || !starred {
		return ok && endsHere(text)
	}
	// Between stars the leftmost place is always as good as any. Only the last piece needs a search.
	for piece, pattern, starred = strings.Cut(pattern, "*"); starred; piece, pattern, starred = strings.Cut(pattern, "*") {
		_, text, ok = strings.Cut(text, piece)
		if !ok {
			return false
		}
	}
	for at := range len(text) + 1 {
		if rest, ok := strings.CutPrefix(text[at:], piece); ok && endsHere(rest) {
			return true
		}
	}
	return false
}
