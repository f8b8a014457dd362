// Package baseline keeps one target's baseline from one read to the next: when it is compared, which differences
// an apply explains, and when it must be stored. Like the tracker that owns it, it has no clock, lock or I/O.
package baseline

import (
	"slices"
	"strings"
	"time"

	"github.com/netdrift/netdrift/compare"
	"github.com/netdrift/netdrift/internal/assess"
	"github.com/netdrift/netdrift/internal/platform"
	"github.com/netdrift/netdrift/model"
)

// After a comparison that gave changes, the next waits in proportion to the work that those made.
// A lone change is reported at once, and a node that changes without pause is reported with its latest value.
const (
	restPerChange     = 100 * time.Millisecond
	restPerStoredByte = time.Microsecond
	maxRest           = 15 * time.Second
)

// Keeper holds a baseline. The zero Keeper has none yet, and takes the first tree that it is given.
type Keeper struct {
	current compare.Baseline
	// encoded is the stored baseline until the first comparison, which decodes it.
	encoded []byte

	compared    model.Node // The live tree of the latest comparison.
	claimsMoved bool       // The claims have changed since then.
	notBefore   time.Time
	applies     []Apply
	// applying is set if an apply has been seen at work since the latest comparison.
	applying bool
}

// Apply is where a new intent differs from the one before.
type Apply struct {
	Touched compare.Touched
	// Released leads to the resources that have left the intent and are still on the device.
	Released []model.Path
	// Until is when it stops explaining anything, unless some of it is still pending.
	Until time.Time
}

// Restore returns a Keeper that goes on from what Encode gave, which may be nil.
func Restore(encoded []byte) Keeper { return Keeper{encoded: encoded} }

// Exists reports whether a baseline has been taken.
func (k *Keeper) Exists() bool { return k.current.Tree.Exists() || k.encoded != nil }

// IsStoredOnly reports whether there is a baseline that has not been compared since the start.
func (k *Keeper) IsStoredOnly() bool { return k.encoded != nil }

// NoteClaims says that the claims have been declared again, so that the same tree may compare differently.
func (k *Keeper) NoteClaims() { k.claimsMoved = true }

// NoteApply says that the intent has moved. What the apply did beside its declared values is then a change.
func (k *Keeper) NoteApply(apply Apply) {
	k.applies, k.applying = append(k.applies, apply), true
}

// NoteFollowing says that the device has taken on something that was pending, so its apply is at work now.
func (k *Keeper) NoteFollowing() { k.applying = true }

// ForgetApplies drops the applies whose time is over, unless one is at work now.
func (k *Keeper) ForgetApplies(now time.Time) {
	k.applies = slices.DeleteFunc(k.applies, func(a Apply) bool { return now.After(a.Until) && !k.applying })
}

// HasApplies reports whether ForgetApplies has anything to look at.
func (k *Keeper) HasApplies() bool { return len(k.applies) > 0 }

// Due reports whether there is anything to compare, and from when.
func (k *Keeper) Due(live model.Node) (from time.Time, due bool) {
	if k.claimsMoved {
		return time.Time{}, true
	}
	return k.notBefore, !k.compared.Exists() || !k.compared.Same(live)
}

// Result is the outcome of a comparison.
type Result struct {
	// Findings holds all that are open against the baseline, and Changes those since the comparison before.
	Findings []model.Finding
	Changes  []compare.Change
	// Encoded is the baseline to store together with them, or nil if the stored one still serves.
	Encoded []byte
	// First is set if there was no baseline before. Lost says why a stored one could not be used.
	First bool
	Lost  error

	// Before is the baseline, and Compared the live tree, as of the comparison before.
	Before, Compared model.Node
	ClaimsMoved      bool
}

// Compare moves the baseline on to a live tree. An apply explains only the findings for which mayBeApply holds.
func (k *Keeper) Compare(now time.Time, e *assess.Expectation, live model.Node, mayBeApply func(model.Finding) bool) Result {
	p := e.Target.Platform
	result := Result{Compared: k.compared, ClaimsMoved: k.claimsMoved}
	if k.encoded != nil {
		k.current, result.Lost = assess.DecodeBaseline(p, k.encoded, live)
		k.encoded = nil
	}
	before := k.current
	result.First = !before.Tree.Exists()
	outcome := e.CompareBaseline(before, live, func(f model.Finding) (compare.Reason, bool) {
		if k.explains(f.Path, live) && mayBeApply(f) {
			return compare.ByApply, true
		}
		return compare.ByHand, false
	})
	result.Findings, result.Changes, result.Before = outcome.Findings, outcome.Changes, before.Tree

	// A stored baseline may lag where only declared values have moved, since the stored claims explain those again.
	mustStore := result.First || k.claimsMoved && k.compared.Exists() || len(outcome.Changes) > 0 ||
		!sameRoots(before.Tree, outcome.Next.Tree) || !slices.EqualFunc(outcome.Next.Held, before.Held, samePath)
	k.current, k.compared, k.claimsMoved, k.applying = outcome.Next, live, false, false
	if mustStore {
		result.Encoded = k.Encode(e)
	}
	if len(result.Changes) > 0 {
		rest := time.Duration(len(result.Changes)-1)*restPerChange + time.Duration(len(result.Encoded))*restPerStoredByte
		k.notBefore = now.Add(min(rest, maxRest))
	}
	return result
}

// sameRoots notices what joins or leaves a baseline without a change, as when a fabric's tenant is read for the first time.
func sameRoots(a, b model.Node) bool {
	for step := range a.Differences(b) {
		if a.Child(step).Exists() != b.Child(step).Exists() || strings.HasPrefix(step.Schema.Name, "@") {
			return false
		}
	}
	return true
}

func samePath(a, b model.Path) bool { return len(a) == len(b) && a.HasPrefix(b) }

// explains reports whether an apply is at work at a path, or has come to destroy what its state has let go.
func (k *Keeper) explains(path model.Path, live model.Node) bool {
	overlaps := func(other model.Path) bool { return path.HasPrefix(other) || other.HasPrefix(path) }
	return slices.ContainsFunc(k.applies, func(a Apply) bool {
		return k.applying && a.Touched.Covers(path) || !live.At(path).Exists() && slices.ContainsFunc(a.Released, overlaps)
	})
}

// Encode returns the baseline as it is stored. That is nil for a tree which its platform cannot encode.
func (k *Keeper) Encode(e *assess.Expectation) []byte {
	encoded, err := assess.EncodeBaseline(e.Target.Platform, e.Masker, k.current)
	if err != nil {
		return nil
	}
	return encoded
}

// Accept moves the baseline to the content that the latest comparison saw at the chosen findings, and nowhere else.
// It returns what Undo needs.
func (k *Keeper) Accept(e *assess.Expectation, chosen func(model.Finding) bool) []assess.Patch {
	outcome, undo := e.Accept(k.current, k.compared, chosen)
	k.current = outcome.Next
	return undo
}

// Undo puts back what Accept moved, so that the next comparison finds it again.
func (k *Keeper) Undo(p platform.Platform, undo []assess.Patch) {
	k.current, k.claimsMoved = assess.Restore(p, k.current, undo), true
}
