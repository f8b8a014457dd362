package assess

import (
	"slices"
	"strings"

	"github.com/netdrift/netdrift/model"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// reasonMasked is the reason of a gap that a snapshot's masks cause.
const reasonMasked = "masked"

// remasking makes a stored tree comparable with one that has other masks, or the sensitive values themselves.
// Under another key it takes each secret for unchanged, and matches the entries that a secret names by their content.
type remasking struct {
	// onlySure leaves the masks of another key as they are.
	onlySure bool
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
		case !was.Exists():
			come = append(come, now)
		case !now.Exists():
		case step.Schema.Shape != model.Leaf:
			old = old.With(nil, r.apply(was, now))
		case mayBeOneSecret(was, now) && r.takes(was.Schema, was.Value(), now.Value()):
			old = old.With(nil, now)
		}
	}
	// Entries with the same content are paired first, so that an added one is told from those that were there.
	for _, needsSameContent := range []bool{true, false} {
		gone = slices.DeleteFunc(gone, func(was model.Node) bool {
			at := slices.IndexFunc(come, func(now model.Node) bool {
				return mayBeOneEntry(was, now) && (!needsSameContent || sameContent(was, now)) && r.takes(was.Schema, keysOf(was), keysOf(now))
			})
			if at < 0 {
				return false
			}
			old = old.Renamed(was.Step, come[at].Step)
			old = old.With(nil, r.apply(old.Child(come[at].Step), come[at]))
			come = slices.Delete(come, at, at+1)
			return true
		})
	}
	return old
}

// takes reports whether to take a masked text for another that it may stand for, and counts those without proof.
func (r *remasking) takes(schema *model.Schema, masked, text string) bool {
	_, sure := schema.StandsFor(masked, text)
	if !sure {
		r.assumed++
	}
	return sure || !r.onlySure
}

func keysOf(entry model.Node) string { return strings.Join(entry.Keys(), " ") }

func mayBeOneText(schema *model.Schema, masked, text string) bool {
	may, _ := schema.StandsFor(masked, text)
	return may && !schema.HoldsForeignMask(text) || model.DiffersByMaskKey(masked, text)
}

func mayBeOneSecret(was, now model.Node) bool {
	old, wasSealed := model.ParseSeal(was.Value())
	current, isSealed := model.ParseSeal(now.Value())
	if wasSealed && isSealed {
		return !old.SharesKey(current)
	}
	return !was.Schema.Secret && mayBeOneText(was.Schema, was.Value(), now.Value())
}

func mayBeOneEntry(was, now model.Node) bool {
	return was.Schema == now.Schema && mayBeOneText(was.Schema, keysOf(was), keysOf(now))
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
