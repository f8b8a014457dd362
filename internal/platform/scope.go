package platform

import "github.com/netdrift/netdrift/model"

// The reasons for which a controller's access control leaves something uncompared.
const (
	Denied     Reason = "denied"      // the account may not read it
	NotVisible Reason = "not_visible" // it is absent, and the account cannot tell deleted from hidden
)

// Scoped is a Platform whose trees hold only the roots that were read, and record which those were.
type Scoped interface {
	// Rescope returns baseline as it would be had it been read with the roots of live.
	Rescope(baseline, live model.Node) model.Node
	// Unread lists what netdrift reads on every target, and could not read here. Each Detail names the cure.
	Unread(live model.Node) Coverage
}

// Rescope makes a baseline comparable with a later tree. What only the later tree has read is copied from it,
// and what it no longer reads is dropped, so that neither shows as a difference.
func Rescope(p Platform, baseline, live model.Node) model.Node {
	scoped, ok := p.(Scoped)
	if !ok || !baseline.Exists() || !live.Exists() {
		return baseline
	}
	return scoped.Rescope(baseline, live)
}

// Unread lists the parts of a target that are not watched because its account may not read them.
func Unread(p Platform, live model.Node) Coverage {
	if scoped, ok := p.(Scoped); ok {
		return scoped.Unread(live)
	}
	return nil
}

// WithChild returns parent with child at step, or with nothing there if child is absent.
func WithChild(parent model.Node, step model.Step, child model.Node) model.Node {
	if !child.Exists() {
		return parent.Without(model.Path{step})
	}
	return parent.With(nil, child)
}
