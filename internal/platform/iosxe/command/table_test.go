package command

import (
	"slices"
	"testing"

	"github.com/netdrift/netdrift/internal/platform/iosxe/catalog"
)

func childrenOf(refs []catalog.Ref, names []string) (found []catalog.Ref) {
	for _, ref := range refs {
		for child := range ref.Children() {
			if names[0] == "*" || slices.Contains(names, child.Node().Name) {
				found = append(found, child)
			}
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(found)))
}

// A row that is used in several places needs each of its names in only one of them.
func TestEveryNameOfTheTableIsInTheModels(t *testing.T) {
	known := map[string]bool{}
	follow := func(r *row, way [][]catalog.Ref, p path) [][]catalog.Ref {
		for _, names := range p {
			switch names[0] {
			case ".":
			case "..":
				way = way[:len(way)-1]
			default:
				for _, name := range names {
					key := r.text + ": " + name
					known[key] = known[key] || childrenOf(way[len(way)-1], []string{name}) != nil
				}
				way = append(slices.Clip(way), childrenOf(way[len(way)-1], names))
			}
		}
		return way
	}
	var tokens func(r *row, way [][]catalog.Ref, template []token)
	tokens = func(r *row, way [][]catalog.Ref, template []token) {
		for _, token := range template {
			follow(r, way, token.path)
			for _, choice := range token.choices {
				tokens(r, way, choice)
			}
		}
	}
	var rows func(all []*row, way [][]catalog.Ref)
	rows = func(all []*row, way [][]catalog.Ref) {
		for _, r := range all {
			own := follow(r, way, r.path)
			tokens(r, own, r.template)
			rows(r.below, own)
		}
	}
	native, _ := catalog.Top().Child("native")
	rows(table(), [][]catalog.Ref{{native}})
	for key, ok := range known {
		if !ok {
			t.Errorf("no such node: %s", key)
		}
	}
	if len(known) < 300 {
		t.Errorf("only %d names were looked up", len(known))
	}
}
