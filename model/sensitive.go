package model

import (
	"slices"
	"strings"
)

// shortestPart is the length from which a sensitive value is recognised inside a longer text.
// Shorter ones, such as a VLAN's number, would be found everywhere.
const shortestPart = 4

// Sensitive is what Terraform marks in one resource. A nil Sensitive marks nothing.
type Sensitive struct {
	// Attributes are named as claims name them, without indexes: entries.description.
	Attributes []string
	Values     []string
}

// Covers reports whether an attribute, or one that holds it, is marked.
func (s *Sensitive) Covers(attribute string) bool {
	if s == nil || attribute == "" {
		return false
	}
	names := strings.Split(attribute, ".")
	return slices.ContainsFunc(s.Attributes, func(marked string) bool {
		// A generic resource's claims name a list where its state has an index, so only the ends agree.
		first, _, _ := strings.Cut(marked, ".")
		return strings.HasPrefix(attribute+".", marked+".") || first == names[0] && strings.HasSuffix(marked, "."+names[len(names)-1])
	})
}

// FoundIn reports whether a text gives a marked value away.
func (s *Sensitive) FoundIn(text string) bool {
	if s == nil || text == "" {
		return false
	}
	return slices.ContainsFunc(s.Values, func(value string) bool {
		isPathOrDocument := strings.ContainsAny(value, "={")
		return text == value ||
			len(value) >= shortestPart && strings.Contains(text, value) ||
			len(text) >= shortestPart && isPathOrDocument && strings.Contains(value, text)
	})
}

// HasSensitiveValue reports whether the attribute that makes the claim is marked, or its value is.
func (c *Claim) HasSensitiveValue() bool {
	if c.owner == nil || c.owner.Sensitive == nil {
		return false
	}
	return c.owner.Sensitive.Covers(c.Attribute()) || c.owner.Sensitive.FoundIn(c.Value())
}

// IsSensitive reports whether the claim's value is marked, or a key on the way to it.
func (c *Claim) IsSensitive() bool {
	if c == nil || c.owner == nil || c.owner.Sensitive == nil {
		return false
	}
	isMarked := func(step Step) bool { return slices.ContainsFunc(step.Keys(), c.owner.Sensitive.FoundIn) }
	return c.HasSensitiveValue() || slices.ContainsFunc(c.Path(), isMarked)
}

// MaskValue returns the mask that may stand for a leaf's value. Equal takes it for every spelling of that value.
func (s *Schema) MaskValue(value string) string {
	if IsMask(value) {
		return value
	}
	return s.Mask(s.canonical(value))
}
