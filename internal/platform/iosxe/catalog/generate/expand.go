package main

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// expander turns statements into the tree of data nodes.
type expander struct {
	types map[any]*leafType // by statement, since one grouping is used thousands of times
	err   error
}

func (all models) expand() (*node, error) {
	e := expander{types: map[any]*leafType{}}
	top := &node{keyword: "container"}
	var augments []*scope
	for _, name := range slices.Sorted(maps.Keys(all)) {
		for _, file := range all[name].files {
			e.children(top, file, name)
			augments = append(augments, file.all("augment")...)
		}
	}
	// One augment may target what another adds. What is left in the end targets a module that is not at hand.
	for before := -1; before != len(augments); {
		before = len(augments)
		augments = slices.DeleteFunc(augments, func(augment *scope) bool {
			target := top.target(augment, true)
			if target != nil {
				e.children(target, augment, augment.imports[""].name)
			}
			return target != nil
		})
	}
	top.keepData()
	top.resolveLeafrefs(nil)
	return top, e.err
}

// children adds the nodes that the statement defines to parent, in the given module's namespace.
func (e *expander) children(parent *node, s *scope, module string) {
	for _, sub := range s.SubStatements() {
		switch sub.Keyword {
		case "uses":
			e.uses(parent, s.enter(sub), module)
		case "container", "list", "leaf", "leaf-list", "choice", "case":
			holder := parent
			if parent.keyword == "choice" && sub.Keyword != "case" {
				holder = &node{keyword: "case", name: sub.Argument, module: module}
				parent.children = append(parent.children, holder)
			}
			holder.children = append(holder.children, e.node(s.enter(sub), module))
		}
	}
}

func (e *expander) node(s *scope, module string) *node {
	n := &node{keyword: s.Keyword, name: s.Argument, module: module}
	if t := s.first("type"); t != nil {
		n.leafType = e.leafType(t)
		n.defaultValue = n.leafType.defaultValue
	}
	n.refine(s)
	e.children(n, s, module)
	return n
}

func (e *expander) uses(parent *node, uses *scope, module string) {
	grouping, err := uses.definition("grouping")
	if err != nil {
		e.err = cmp.Or(e.err, err)
		return
	}
	used := &node{}
	e.children(used, grouping, module)
	for _, sub := range uses.SubStatements() {
		if sub.Keyword != "augment" && sub.Keyword != "refine" {
			continue
		}
		switch target := used.target(uses.enter(sub), false); {
		case target == nil:
			e.err = cmp.Or(e.err, fmt.Errorf("%s: no node %s to %s", sub.Location(), sub.Argument, sub.Keyword))
		case sub.Keyword == "augment":
			e.children(target, uses.enter(sub), module)
		default:
			target.refine(uses.enter(sub))
		}
	}
	for _, n := range used.children {
		n.deprecated = n.deprecated || outdated(uses.value("status"))
	}
	parent.children = append(parent.children, used.children...)
}

func outdated(status string) bool { return status == "deprecated" || status == "obsolete" }

// refine applies the properties that a definition or a "refine" states.
func (n *node) refine(s *scope) {
	for _, sub := range s.SubStatements() {
		switch sub.Keyword {
		case "key":
			n.keys = strings.Fields(sub.Argument)
		case "presence":
			n.presence = true
		case "ordered-by":
			n.ordered = sub.Argument == "user"
		case "status":
			n.deprecated = outdated(sub.Argument)
		case "config":
			n.state = sub.Argument == "false"
		case "default":
			n.defaultValue = sub.Argument
		}
	}
}

// target follows the schema path in a statement's argument. Inside a grouping, prefixes tell nothing.
func (n *node) target(s *scope, byModule bool) *node {
	for step := range strings.SplitSeq(strings.Trim(s.Argument, "/"), "/") {
		prefix, name := splitName(strings.TrimSpace(step))
		module := ""
		if m := s.imports[prefix]; byModule && m != nil {
			module = m.name
		}
		n = n.child(module, name)
		if n == nil {
			return nil
		}
	}
	return n
}

// keepData lifts the nodes out of choices and cases, and drops operational state.
func (n *node) keepData() {
	var data []*node
	for _, c := range n.children {
		if c.state {
			continue
		}
		c.keepData()
		if c.keyword != "choice" && c.keyword != "case" {
			data = append(data, c)
			continue
		}
		for _, lifted := range c.children {
			lifted.deprecated = lifted.deprecated || c.deprecated
			if c.keyword == "case" {
				lifted.cases = append(lifted.cases, n.name+"="+c.name)
			}
			data = append(data, lifted)
		}
	}
	n.children = data
}

// resolveLeafrefs gives each leafref the type of its target. One that leads nowhere stays text.
func (n *node) resolveLeafrefs(ancestors []*node) {
	ancestors = append(ancestors, n)
	for _, c := range n.children {
		c.resolveLeafrefs(ancestors)
	}
	if n.leafType == nil || n.leafType.leafref == "" {
		return
	}
	path := predicates.ReplaceAllString(n.leafType.leafref, "")
	trail := slices.Clone(ancestors)
	if strings.HasPrefix(path, "/") {
		trail = trail[:1]
	}
	for step := range strings.SplitSeq(strings.Trim(path, "/"), "/") {
		_, name := splitName(strings.TrimSpace(step))
		if next := trail[len(trail)-1].child("", name); next != nil {
			trail = append(trail, next)
		} else if name == ".." && len(trail) > 1 {
			trail = trail[:len(trail)-1]
		} else {
			return
		}
	}
	n.leafType = cmp.Or(trail[len(trail)-1].leafType, n.leafType)
}
