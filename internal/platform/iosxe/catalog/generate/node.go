package main

import (
	"regexp"
	"slices"
	"strings"
)

// node is a schema node.
type node struct {
	keyword, name, module string
	keys                  []string
	leafType              *leafType
	defaultValue          string
	children              []*node
	twins                 []string
	cases                 []string // CHOICE=CASE, for each choice that it was lifted out of

	presence, ordered, deprecated, state bool
	secret, unreadable                   bool
	qualified                            bool // a sibling has the same name
}

// child finds a child by name, and prefers that of the given module.
func (n *node) child(module, name string) *node {
	var found *node
	for _, c := range n.children {
		if c.name == name && (found == nil || c.module == module || found.qualified && found.module != module) {
			found = c
		}
	}
	return found
}

func (n *node) label() string {
	if n.qualified {
		return n.module + ":" + n.name
	}
	return n.name
}

// addOlder adds what only an older release has. Where both define a node, the newer one holds.
func (n *node) addOlder(older *node) {
	newer := node{children: n.children}
	for _, old := range older.children {
		same := newer.child(old.module, old.name)
		switch {
		case same == nil, same.module != old.module && older.child(same.module, old.name) != old:
			n.children = append(n.children, old)
		case same.keyword == old.keyword:
			same.addOlder(old)
		}
	}
}

// qualifyNamesakes sorts the tree. Of siblings that share a name, the one from the parent's module,
// or else the first, keeps the bare name.
func (n *node) qualifyNamesakes() {
	rank := func(c *node) string {
		if c.module == n.module {
			return c.name
		}
		return c.name + " " + c.module
	}
	slices.SortStableFunc(n.children, func(a, b *node) int { return strings.Compare(rank(a), rank(b)) })
	n.children = slices.CompactFunc(n.children, func(a, b *node) bool { return a.name == b.name && a.module == b.module })
	for i, c := range n.children {
		c.qualified = i > 0 && n.children[i-1].name == c.name
		c.qualifyNamesakes()
	}
}

// successorSuffix is what Cisco appends to a name when it deprecates a node and models the setting anew.
var successorSuffix = regexp.MustCompile(`([-_](v\d|new|ordered|config|conf|cfg|list|container|cont|options?|boolean|enable|entry|choice|type|leaf|case|num))*s?$`)

// pairTwins finds, among the children, each deprecated node and its successors.
func (n *node) pairTwins(stems map[string]string) {
	alike := map[string][]*node{}
	for _, c := range n.children {
		if stems[c.name] == "" {
			stems[c.name] = successorSuffix.ReplaceAllString(c.name, "")
		}
		for _, other := range alike[stems[c.name]] {
			if c.deprecated != other.deprecated && c.name != other.name {
				c.twins, other.twins = append(c.twins, other.label()), append(other.twins, c.label())
			}
		}
		alike[stems[c.name]] = append(alike[stems[c.name]], c)
		c.pairTwins(stems)
	}
}
