// Package shell writes command lines that are safe to paste into a POSIX shell.
package shell

import (
	"regexp"
	"strings"
)

var plain = regexp.MustCompile(`^[\w@%+:,./-]+$`)

// Quote makes any text one word.
func Quote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

// Join returns a command line, with quotes around the words that need them.
func Join(words ...string) string {
	line := make([]string, len(words))
	for i, word := range words {
		line[i] = word
		if !plain.MatchString(word) {
			line[i] = Quote(word)
		}
	}
	return strings.Join(line, " ")
}
