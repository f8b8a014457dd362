package platform

import (
	"regexp"
	"strings"

	"github.com/netdrift/netdrift/model"
)

const matchingWord = "(matching "

// Pattern is a regular expression for a whole value.
type Pattern struct {
	text   string
	regexp *regexp.Regexp
}

// NewPattern compiles a pattern.
func NewPattern(text string) (*Pattern, error) {
	if _, err := regexp.Compile(text); err != nil {
		return nil, err
	}
	whole, err := regexp.Compile(`^(?s:` + text + `)$`)
	return &Pattern{text, whole}, err
}

// Matches reports whether the pattern matches all of a value.
func (p *Pattern) Matches(value string) bool { return p.regexp.MatchString(value) }

// String returns what a finding expects in place of a value.
func (p *Pattern) String() string { return matchingWord + p.text + ")" }

// IsPattern reports whether a text holds a Pattern. Such a text must never be written to a device.
func IsPattern(text string) bool { return strings.Contains(text, matchingWord) }

// WantMatch declares a leaf whose live value was tried against a pattern. Call it after all values are declared:
// a pattern gives way to an owner who wants one value, unless the device has that value and it does not match.
func WantMatch(leaf model.Cursor, live model.Node, matches bool, expected string) {
	claim := leaf.Claim()
	switch {
	case matches:
		leaf.Tolerate()
	case claim.Demand() == model.Valued && (!live.Exists() || !claim.Accepts(live.Value())):
		// The other owner's finding says it.
	default:
		leaf.Want(expected)
	}
}

// SiblingLists is a Platform on which several lists side by side hold the same settings,
// as IOS-XE has one for each type of interface. A rule's path may have a glob for their names.
type SiblingLists interface {
	// Sample returns the list below parent that stands for all the others, or nil if parent has no such lists.
	Sample(parent *model.Schema) *model.Schema
}
