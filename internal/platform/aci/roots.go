package aci

import (
	"maps"
	"slices"
	"strings"

	"github.com/netdrift/netdrift/model"
)

// allProperties ends a root that must be read with all properties, and not only the configurable ones.
const allProperties = "?rsp-prop-include=all"

// withChildren ends the root of a class list whose objects come with all that lies below them.
const withChildren = "&rsp-subtree=full"

const usersRoot = "uni/userext/user-*?class=aaaUser" + withChildren

// classLists are read on every fabric, since no declared object holds a new tenant, user or role.
var classLists = []struct{ name, root string }{
	{"tenants", "uni/tn-*?class=fvTenant"},
	{"users", usersRoot},
	{"roles", "uni/userext/role-*?class=aaaRole"},
}

// thinWhenConfigOnly holds the starts of the DNs whose objects lose too much in a config-only answer.
var thinWhenConfigOnly = []string{"uni/fabric/fwgrp-", "uni/fabric/fwpol-", "uni/fabric/maintgrp-", "uni/fabric/maintpol-", "uni/exportcryptkey"}

// Roots returns the DNs whose subtrees hold all that is declared: one for each tenant, and for each
// other child of uni, such as uni/infra. A DN may end in ?rsp-prop-include=all. The class lists are always among them.
func (*Platform) Roots(resources []model.Resource, rules []model.Path) []string {
	needsAll := map[string]bool{}
	// A config-only answer names no child, so each rn on the way must be one that the tables can build.
	add := func(rns []string, buildable bool) {
		depth := len(rns)
		if rns[0] == "uni" {
			depth = min(depth, 2)
		}
		root := strings.Join(rns[:depth], "/")
		buildable = buildable || depth == len(rns)
		for _, rn := range rns[depth:] {
			buildable = buildable && GuessClass("", rn) != unknownClass
		}
		needsAll[root] = needsAll[root] || !buildable

		thin := strings.Join(rns[:min(len(rns), 3)], "/")
		if slices.ContainsFunc(thinWhenConfigOnly, func(start string) bool { return strings.HasPrefix(thin, start) }) {
			needsAll[thin] = true
		}
	}
	var walk func(above []string, o *declared)
	walk = func(above []string, o *declared) {
		rns := slices.Concat(above, o.rns)
		if o.presence != borrowed && o.presence != tolerated {
			add(rns, o.class.known())
		}
		for _, child := range o.children {
			walk(rns, child)
		}
	}
	for _, resource := range resources {
		if resource.Provider == ndoProvider {
			owned := siteResourceOf(resource)
			needsAll[siteRootPrefix+owned.Orchestrator+"/"+owned.Schema] = false
			continue
		}
		for _, top := range interpret(resource).tops {
			walk(nil, top)
		}
	}
	wholeLists := map[string]bool{}
	for _, rule := range rules {
		switch object := objectPath(rule); {
		case len(object) == 0 || object.Last().Keys() == nil: // the list of tenants is read anyway
		case len(object) > 1 && strings.Contains(rnOf(object[1]), "*"):
			// A glob may match any object of its class, so all of those are read whole.
			start, _, _ := strings.Cut(rnOf(object[1]), "-")
			wholeLists["uni/"+start+"-*?class="+className(object[1].Schema)] = true
		default:
			add(SplitDN(dnOf(object)), classOf(object.Last().Schema).known())
		}
	}

	roots := slices.Sorted(maps.Keys(needsAll))
	for i, root := range roots {
		if needsAll[root] {
			roots[i] += allProperties
		}
	}
	for _, list := range classLists {
		if !wholeLists[list.root] {
			roots = append(roots, list.root)
		}
	}
	for root := range wholeLists {
		roots = append(roots, root+withChildren)
	}
	slices.Sort(roots)
	return roots
}
