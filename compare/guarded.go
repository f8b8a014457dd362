package compare

import (
	"github.com/netdrift/netdrift/model"
)

// IsGuarded reports whether the node at path lies in a guarded area, or holds a setting that does.
// more adds to the platform's areas, and may be nil.
func IsGuarded(claims *model.Claims, more func(model.Path) bool, path model.Path, node model.Node) bool {
	areas := guardedAreas{baselinePolicyOf(claims), more}
	for depth := range path {
		if areas.beginAt(path[:depth+1]) {
			return true
		}
	}
	return areas.lieBelow(path, node)
}

type guardedAreas struct {
	policy model.BaselinePolicy
	more   func(model.Path) bool
}

// beginAt reports whether a guarded area begins at path. Every secret is one, on any platform.
func (g guardedAreas) beginAt(path model.Path) bool {
	last := path.Last()
	return last.Schema.Secret || last.Masked() || g.policy.Guarded(path) || g.more != nil && g.more(path)
}

func (g guardedAreas) lieBelow(path model.Path, node model.Node) bool {
	for child := range node.Children() {
		below := path.Append(child.Step)
		if model.SaysNothing(g.policy, below, child) {
			continue
		}
		if g.beginAt(below) || g.lieBelow(below, child) {
			return true
		}
	}
	return false
}

func isDefault(node model.Node) bool {
	return node.Schema.Shape == model.Leaf && node.Schema.IsDefault(node.Value())
}

func baselinePolicyOf(claims *model.Claims) model.BaselinePolicy {
	if policy, ok := claims.Policy().(model.BaselinePolicy); ok {
		return policy
	}
	return plainPolicy{claims.Policy()}
}

// plainPolicy serves a platform that has no guarded areas, no twins and no versions.
type plainPolicy struct{ model.Policy }

func (p plainPolicy) MakerOf(path model.Path, node model.Node) model.Maker {
	if p.Foreign(path, node) {
		return model.Device
	}
	return model.Operator
}

func (plainPolicy) Guarded(model.Path) bool                       { return false }
func (plainPolicy) Immaterial(_ model.Path, _, _ model.Node) bool { return false }
func (plainPolicy) Twins(model.Path) []model.Path                 { return nil }
func (plainPolicy) Manages(*model.Owner, model.Path) bool         { return true }
func (plainPolicy) Version(model.Node) string                     { return "" }
