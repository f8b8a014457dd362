package assess

import (
	"strconv"
	"strings"

	"github.com/netdrift/netdrift/model"
)

// An entry's content is cut to what a person would read in an alert.
const (
	maxContentLines = 40
	maxContentLine  = 512
)

// subjectOf returns the node that a finding is about: the device's, or if that is gone, the one that was expected.
// A missing resource has none: its address says what it is.
func subjectOf(f model.Finding, tree model.Node) model.Node {
	if live := tree.At(f.Path); live.Exists() {
		return live
	}
	if f.Kind == model.Missing && !f.Claim.IsTop() {
		wanted, _ := f.Claim.Wanted(f.Owner) // what is known of it is worth showing
		return wanted
	}
	return f.Before
}

// content lists the settings below a node, each by its path from there. It leaves out defaults and what the device made.
func (e *Expectation) content(path model.Path, node model.Node) (lines []string, cut bool) {
	if !node.HasChildren() || len(path) == 0 {
		return nil, false
	}
	p := e.Target.Platform
	policy, _ := p.(model.BaselinePolicy)
	prefix, count := p.Format(path)+"/", 0
	var walk func(path model.Path, node model.Node)
	walk = func(path model.Path, node model.Node) {
		for _, child := range node.Sorted() {
			below, schema := path.Append(child.Step), child.Schema
			switch {
			case strings.HasPrefix(schema.Name, "@"), policy != nil && model.SaysNothing(policy, below, child):
			case child.HasChildren():
				walk(below, child)
			case len(lines) == maxContentLines:
				count++
			default:
				line := strings.TrimPrefix(p.Format(below), prefix) + valueSuffix(child)
				if len(line) > maxContentLine {
					line, cut = line[:maxContentLine]+"…", true
				}
				lines = append(lines, printable(line))
			}
		}
	}
	walk(path, node)
	if cut || count > 0 {
		// The digest lets a change past the cut show.
		return append(lines, "… and "+strconv.Itoa(count)+" more (digest "+node.Digest()[:8]+")"), true
	}
	return lines, false
}

func valueSuffix(node model.Node) string {
	switch {
	case node.Schema.Shape != model.Leaf && node.Schema.Shape != model.LeafList:
		return ""
	case node.Schema.Secret:
		return "=" + model.Hidden
	}
	return "=" + node.Value()
}
