package assess

import (
	"slices"
	"strings"

	"github.com/netdrift/netdrift/model"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// reasonMasked is the reason of a gap that a snapshot's masks cause.
const reasonMasked = "masked"

// remasking makes a snapshot comparable with a tree whose secrets were masked under another key.
// It takes each secret for unchanged, and matches the entries that a secret names by their content.
type remasking struct {
	// assumed counts the secrets that it took for unchanged.
	assumed int
}

// apply returns old with the masks of live.
func (r *remasking) apply(old, live model.Node) model.Node {
	var gone, come []model.Node
	for step := range live.Differences(old) {
		was, now := old.Child(step), live.Child(step)
		switch {
		case !now.Exists() && step.Masked():
			gone = append(gone, was)
		case !was.Exists() && step.Masked():
			come = append(come, now)
		case !was.Exists() || !now.Exists():
		case step.Schema.Shape != model.Leaf:
			old = old.With(nil, r.apply(was, now))
		case mayBeOneSecret(was, now):
			r.assumed++
			old = old.With(nil, now)
		}
	}
	// Entries with the same content are paired first, so that an added one is told from those that were there.
	for _, needsSameContent := range []bool{true, false} {
		gone = slices.DeleteFunc(gone, func(was model.Node) bool {
			at := slices.IndexFunc(come, func(now model.Node) bool {
				return mayBeOneEntry(was, now) && (!needsSameContent || sameContent(was, now))
			})
			if at < 0 {
				return false
			}
			r.assumed++
			old = old.Without(model.Path{was.Step})
			was.Step = come[at].Step
			old = old.With(nil, r.apply(was, come[at]))
			come = slices.Delete(come, at, at+1)
			return true
		})
	}
	return old
}

func mayBeOneSecret(was, now model.Node) bool {
	old, wasSealed := model.ParseSeal(was.Value())
	current, isSealed := model.ParseSeal(now.Value())
	return wasSealed && isSealed && !old.SharesKey(current) || model.DiffersByMaskKey(was.Value(), now.Value())
}

func mayBeOneEntry(was, now model.Node) bool {
	return was.Schema == now.Schema && model.DiffersByMaskKey(strings.Join(was.Keys(), " "), strings.Join(now.Keys(), " "))
}

func sameContent(was, now model.Node) bool {
	was.Step = now.Step
	return new(remasking).apply(was, now).Digest() == now.Digest()
}

// withMasksOf returns a snapshot with the masks of a live tree. If that leaves a secret uncompared, the coverage says so under name.
func (e *Expectation) withMasksOf(name string, snapshot, live model.Node) model.Node {
	if !live.Exists() {
		return snapshot
	}
	var r remasking
	snapshot = r.apply(snapshot, live)
	if r.assumed > 0 {
		e.Coverage.Gaps = append(e.Coverage.Gaps, &pb.Gap{
			Resource: name, Attribute: "secrets", Reason: reasonMasked,
			Detail: "they are masked under another key than the live ones, so a secret that was replaced does not show",
		})
	}
	return snapshot
}
