// Package suggest tells a user what to write in place of a name that does not exist.
package suggest

import (
	"fmt"
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

const (
	maxListed = 20
	maxWord   = 256 // edit distance is quadratic
)

// Instead ends an error message: with the choice that agrees with about two thirds of word, else with the choices.
func Instead(word string, choices []string) string {
	if len(choices) == 0 {
		return "there are none"
	}
	if nearest := Nearest(word, slices.Values(choices)); distance(word, nearest) <= (min(utf8.RuneCountInString(word), maxWord)+2)/3 {
		return fmt.Sprintf("did you mean %q?", nearest)
	}
	choices = slices.Sorted(slices.Values(choices))
	if len(choices) > maxListed {
		choices = append(choices[:maxListed], fmt.Sprintf("and %d more", len(choices)-maxListed))
	}
	return "choose from " + strings.Join(choices, ", ")
}

// Nearest returns the valid name that is closest to a mistyped one, or "" if there are none.
func Nearest(name string, valid iter.Seq[string]) string {
	best, least := "", 0
	for candidate := range valid {
		if d := distance(name, candidate); best == "" || d < least || d == least && candidate < best {
			best, least = candidate, d
		}
	}
	return best
}

func distance(word, candidate string) int {
	return levenshtein.ComputeDistance(strings.ToLower(word[:min(len(word), maxWord)]), strings.ToLower(candidate))
}
