package report

import (
	"cmp"
	"strings"

	"github.com/netdrift/netdrift/internal/platform"
)

// Explanation says where the attributes of one resource, or of one type, go.
type Explanation struct {
	Title, Platform, Release string
	Mappings                 []platform.Mapping
}

// Explanations prints each attribute with its path below it, since paths are too long for a column.
// The start that a resource's paths share is printed once.
func (p *Printer) Explanations(explanations []Explanation) error {
	for _, e := range explanations {
		about := e.Platform
		if e.Release != "" {
			about += ", provider release " + e.Release
		}
		p.gap()
		p.line(0, bold.of("# "+e.Title), faint.f("  (%s)", about))
		shared := sharedStart(e.Mappings)
		if shared != "" {
			p.line(2, faint.of("… = "), plain.of(shared))
		}
		for _, m := range e.Mappings {
			if shared != "" && m.Path != "" {
				m.Path = "…" + m.Path[len(shared):]
			}
			headline := []span{cyan.of(cmp.Or(m.Attribute, "(the resource)"))}
			if m.Note != "" {
				headline = append(headline, plain.of("  "+m.Note))
			}
			p.line(2, headline...)
			p.line(6, faint.of(cmp.Or(m.Path, "not compared")))
		}
	}
	return p.flush()
}

// sharedStart returns the whole elements with which all of several paths begin.
func sharedStart(mappings []platform.Mapping) string {
	var paths []string
	for _, m := range mappings {
		if m.Path != "" {
			paths = append(paths, m.Path+"/")
		}
	}
	if len(paths) < 2 {
		return ""
	}
	shared, inKey := "", false
	for i := 0; i < len(paths[0]); i++ {
		switch c := paths[0][i]; {
		case c == '\\':
			i++
		case c == '[' || c == ']':
			inKey = c == '['
		case c == '/' && !inKey:
			for _, path := range paths {
				if !strings.HasPrefix(path, paths[0][:i+1]) {
					return shared
				}
			}
			shared = paths[0][:i]
		}
	}
	return shared
}
