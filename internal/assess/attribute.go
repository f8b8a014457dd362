package assess

import (
	"slices"
	"strings"

	"github.com/netdrift/netdrift/model"
)

// attributeFor returns the attribute with which its resource could declare an unmanaged setting, or "".
// Ignore rules that name the attribute then match, although the state leaves it null.
func (e *Expectation) attributeFor(f model.Finding, tree model.Node) string {
	if f.Kind != model.Unmanaged || f.Owner == nil || isRule(f.Owner) {
		return ""
	}
	// A container that came or went with one setting in it is that setting.
	path, node := f.Path, subjectOf(f, tree)
	for node.Exists() && node.Schema.Shape == model.Container && len(node.Sorted()) == 1 {
		node = node.Sorted()[0]
		path = path.Append(node.Step)
	}
	p := e.Target.Platform
	actual, err := model.SplitPath(p.Format(path))
	if err != nil {
		return ""
	}
	for _, mapping := range p.Mappings(f.Owner.Type, f.Owner.Release) {
		if mapping.Path == "" || strings.Contains(mapping.Note, "deprecated") || !strings.Contains(mapping.Path, actual[len(actual)-1].Name) {
			continue
		}
		mapped, err := model.SplitPath(mapping.Path)
		if err == nil && slices.EqualFunc(mapped, actual, fitsElement) {
			return mapping.Attribute
		}
	}
	return ""
}

// fitsElement compares names alone. A mapping's name may be a placeholder, such as an interface's {type}.
func fitsElement(mapped, actual model.Element) bool {
	name := mapped.Name[strings.IndexByte(mapped.Name, ':')+1:]
	return name == actual.Name || strings.HasPrefix(name, "{")
}
