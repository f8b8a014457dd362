package apic

import (
	"net/url"
	"strings"

	apicclient "github.com/netdrift/netdrift/internal/client/apic"
	"github.com/netdrift/netdrift/model"
)

// root is a parsed root: a subtree, or the list of a class.
type root struct {
	query  apicclient.Query
	prefix string // with which each DN in it starts, once that DN has a closing slash
}

func parseRoot(text string) root {
	dn, rest, _ := strings.Cut(text, "?")
	options, _ := url.ParseQuery(rest) // the platform writes roots, and none is malformed
	if prefix, isList := strings.CutSuffix(dn, "*"); isList {
		return root{apicclient.Query{Class: options.Get("class"), Nested: options.Has("rsp-subtree"), ConfigOnly: true}, prefix}
	}
	return root{apicclient.Query{DN: dn, ConfigOnly: !options.Has("rsp-prop-include")}, dn + "/"}
}

func (r root) isList() bool { return r.query.DN == "" }

// rootSet finds the roots that hold a DN.
type rootSet map[string]root

func parseRoots(texts []string) rootSet {
	roots := make(rootSet, len(texts))
	for _, text := range texts {
		roots[text] = parseRoot(text)
	}
	return roots
}

// subtreesWith returns the subtrees that hold a DN.
func (roots rootSet) subtreesWith(dn string) (texts []string) {
	for i, c := range dn + "/" {
		if c != '/' {
			continue
		}
		for _, text := range []string{dn[:i], dn[:i] + "?rsp-prop-include=all"} {
			if _, ok := roots[text]; ok {
				texts = append(texts, text)
			}
		}
	}
	return texts
}

// with returns the roots to read again after a change at a DN: the subtrees that hold it, or else the list that does.
func (roots rootSet) with(dn string) []string {
	texts := roots.subtreesWith(dn)
	if len(texts) > 0 {
		return texts
	}
	for text, r := range roots {
		if r.isList() && strings.HasPrefix(dn, r.prefix) {
			texts = append(texts, text)
		}
	}
	return texts
}

// RootFinder implements collector.RootReader.
func (*source) RootFinder(roots []string) func(model.Path) []string {
	set := parseRoots(roots)
	return func(path model.Path) []string { return set.with(dnOf(path)) }
}

// dnOf returns the DN of the object that a path leads to or into. The keys along a path are the parts of a DN.
func dnOf(path model.Path) string {
	var rns []string
	for _, step := range path {
		rns = append(rns, step.Keys()...)
	}
	return strings.Join(rns, "/")
}
