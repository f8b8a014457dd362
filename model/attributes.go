package model

import (
	"slices"
	"strings"
)

// AllAttributes stands for every attribute, as `all` does in ignore_changes.
const AllAttributes = "*"

// Attributes is a set of a resource's attributes, each a dotted path such as content.descr or entries.0.description.
type Attributes []string

// Contains reports whether the set has an attribute, or one that encloses it. The resource itself, "", is in no set.
func (a Attributes) Contains(attribute string) bool {
	for _, member := range a {
		rest, starts := strings.CutPrefix(attribute, member)
		if attribute != "" && (member == AllAttributes || starts && (rest == "" || rest[0] == '.')) {
			return true
		}
	}
	return false
}

// WithoutIndexes returns the set as claims and gaps name attributes: entries.description for entries.0.description.
func (a Attributes) WithoutIndexes() Attributes {
	isIndex := func(name string) bool { return strings.Trim(name, "0123456789") == "" }
	named := make(Attributes, len(a))
	for i, member := range a {
		named[i] = strings.Join(slices.DeleteFunc(strings.Split(member, "."), isIndex), ".")
	}
	return named
}

// ignores reports whether the cursor's claims come from an attribute that its owner has under ignore_changes.
func (c Cursor) ignores() bool {
	return c.owner != nil && c.owner.Ignores != nil && c.owner.Ignores.Contains(c.attribute)
}

// ignoresAnElement is ignores for an attribute that is ignored in some elements of its list, where its value is Unknown.
func (c Cursor) ignoresAnElement() bool {
	return c.owner != nil && c.owner.Ignores != nil && c.owner.Ignores.WithoutIndexes().Contains(c.attribute)
}
