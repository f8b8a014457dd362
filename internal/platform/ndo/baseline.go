package ndo

import (
	"slices"
	"strings"

	"github.com/netdrift/netdrift/model"
)

var _ model.BaselinePolicy = (*Platform)(nil)

// guardedMembers names the members at and below which every difference from the baseline is a finding:
// users and their tenants, and what says whether contracts are enforced.
var guardedMembers = []string{
	"users", "userAssociations",
	"pcEnfPref", "intraEpg", "preferredGroup", "vzAnyEnabled", "vzAnyProviderContracts", "vzAnyConsumerContracts",
}

// Guarded implements model.BaselinePolicy.
func (*Platform) Guarded(path model.Path) bool {
	s := shapeOf(path.Last().Schema)
	return slices.Contains(guardedMembers, s.member) && s.parent.member != "advancedIntfConfig"
}

// MakerOf implements model.BaselinePolicy.
func (p *Platform) MakerOf(path model.Path, node model.Node) model.Maker {
	switch s := shapeOf(node.Schema); {
	case p.Foreign(path, node):
		return model.Device
	case s.siteLocal() && !hasSetting(node):
		return model.Scaffold
	case len(path) == 1 && s.member == "users" && firstKey(node.Step) == builtInAdmin:
		return model.Factory
	case len(path) == 1 && s.member != "users":
		return model.Shared
	}
	return model.Operator
}

// Immaterial implements model.BaselinePolicy. It passes over netdrift's own nodes, the state of deployments,
// and all but one view of a list that the tree holds once for each way to identify its entries.
func (*Platform) Immaterial(path model.Path, before, now model.Node) bool {
	if top := path[0].Schema.Name; strings.HasPrefix(top, "@") || top == deploymentsNode {
		return true
	}
	view := path.Last().Schema
	return strings.Contains(view.Name, "~") && view.Name != bestView(shapeOf(view), before.At(path.Parent()), now.At(path.Parent()))
}

// bestView returns the name of the view of a list that tells the most of its entries apart, below these nodes.
func bestView(list *shape, parents ...model.Node) string {
	identified := map[string]int{}
	for _, parent := range parents {
		for entry := range parent.Children() {
			if shapeOf(entry.Schema).member == list.member && !slices.Contains(entry.Keys(), "") {
				identified[entry.Schema.Name]++
			}
		}
	}
	best := list.parent.anyView(list.member).Name
	for _, view := range list.parent.children {
		if identified[view.Name] > identified[best] {
			best = view.Name
		}
	}
	return best
}

// Twins implements model.BaselinePolicy. NDO shows each setting once.
func (*Platform) Twins(model.Path) []model.Path { return nil }

// Manages implements model.BaselinePolicy. No resource of NDO spans the whole tree.
func (*Platform) Manages(*model.Owner, model.Path) bool { return true }

// Version implements model.BaselinePolicy.
func (*Platform) Version(tree model.Node) string {
	return tree.Get(documentsNode).Get("item", versionPath).Get("value").Value()
}
