package aci

import (
	"slices"

	"github.com/netdrift/netdrift/internal/platform"
	"github.com/netdrift/netdrift/model"
)

var _ platform.Repairer = (*Platform)(nil)

// Scope implements platform.Repairer.
func (*Platform) Scope(finding model.Finding, _ model.Node) model.Path { return finding.Path }

// Repair implements platform.Repairer. The APIC applies one nested POST whole or not at all, parents first.
func (*Platform) Repair(findings []model.Finding, live model.Node) platform.Repair {
	changes := live.Empty()
	restored := live // with the objects that the fixes make
	var places []model.Path
	for _, finding := range slices.SortedStableFunc(slices.Values(findings), parentsFirst) {
		at, body, refusal := repair(finding, restored)
		switch {
		case refusal != "":
			return platform.Repair{Refusal: refusal}
		case len(at) > 2 && !restored.At(at.Parent()).Exists():
			return platform.Repair{Refusal: dnOf(at.Parent()) + " has to be restored first"}
		case finding.Kind == model.Missing:
			restored = restored.With(at.Parent(), restored.At(at).Merge(body))
		}
		changes = changes.With(at.Parent(), changes.At(at).Merge(body))
		places = append(places, at)
	}

	top := places[0]
	for _, at := range places {
		for !at.HasPrefix(top) {
			top = top.Parent()
		}
	}
	for _, at := range places {
		for above := at.Parent(); len(above) >= len(top); above = above.Parent() {
			if className(above.Last().Schema) == unknownClass {
				return platform.Repair{Refusal: "the class of " + dnOf(above) + " is not known, so one POST cannot hold the fixes"}
			}
		}
	}

	result := platform.Repair{Edits: post(top, changes.At(top), live.At(top))}
	undo := inverse(top, changes.At(top), live.At(top), &result)
	if result.UndoRefusal == "" {
		result.Undo = post(top, undo, restored.At(top))
	}
	return result
}

func parentsFirst(a, b model.Finding) int { return len(a.Path) - len(b.Path) }

func post(at model.Path, body, live model.Node) []platform.Edit {
	object := encodeObject(guardParents(body, live), text("dn", dnOf(at)))
	return []platform.Edit{{Protocol: "apic", Operation: "POST", Path: "/api/mo/" + dnOf(at) + ".json", Body: string(object.JSON())}}
}

// guardParents marks as modified the live objects that a body only leads through.
// Without that, a POST would make such an object anew, and bare, if somebody had just deleted it.
func guardParents(body, live model.Node) model.Node {
	onlyLeads := live.Exists() && body.HasChildren()
	for _, child := range body.Sorted() {
		if isObject(child.Schema) {
			body = body.With(nil, guardParents(child, live.Child(child.Step)))
		} else {
			onlyLeads = false
		}
	}
	if onlyLeads {
		return withProperty(body, "status", "modified")
	}
	return body
}

func withProperty(object model.Node, name, value string) model.Node {
	if leaf := object.Schema.Child(name); leaf != nil {
		return object.With(nil, leaf.Leaf(value))
	}
	return object
}

// inverse returns the body that reverses a posted one. It adds to result the nodes that it writes, or why it cannot.
func inverse(at model.Path, posted, live model.Node, result *platform.Repair) model.Node {
	switch {
	case !live.Exists() && !isPermanent(at):
		result.Nodes = append(result.Nodes, at)
		return withProperty(posted.Empty(), "status", "deleted")
	case posted.Get("status").Value() == "deleted":
		result.Nodes = append(result.Nodes, at)
		if holdsSecret(live) {
			result.UndoRefusal = "what is deleted may hold a secret, which the APIC does not give back"
		}
		return live
	}
	body := posted.Empty()
	if !posted.HasChildren() {
		result.UndoRefusal = "the APIC does not delete a built-in object"
	}
	for _, child := range posted.Sorted() {
		path, old := at.Append(child.Step), live.Child(child.Step)
		if isObject(child.Schema) {
			body = body.With(nil, inverse(path, child, old, result))
			continue
		}
		if !old.Exists() {
			old = child.Schema.Leaf(child.Schema.Default)
		}
		body = body.With(nil, old)
		result.Nodes = append(result.Nodes, path)
	}
	return body
}

// isPermanent reports whether the APIC keeps an object once it exists, so that an undo can only empty it.
func isPermanent(at model.Path) bool {
	class := classOf(at.Last().Schema)
	return class.BuiltIn || containers[class.name]
}

func holdsSecret(object model.Node) bool {
	if object.Masked() || len(classOf(object.Schema).WriteOnly) > 0 {
		return true
	}
	return slices.ContainsFunc(object.Sorted(), func(child model.Node) bool {
		return child.Schema.Secret || isObject(child.Schema) && holdsSecret(child)
	})
}
