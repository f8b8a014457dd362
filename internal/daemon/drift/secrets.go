package drift

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/netdrift/netdrift/alerts"
	"github.com/netdrift/netdrift/internal/assess"
	"github.com/netdrift/netdrift/internal/platform"
	"github.com/netdrift/netdrift/model"
)

// A secret cannot be judged while its hash is unchecked, while the account is not shown it, or while this process
// has not read its intent. Its drift is then undecided: it keeps its cause, and neither opens nor resolves a finding.

// secrets is what a Tracker knows of the declared secrets between two whole comparisons.
type secrets struct {
	// verdicts is the expectation's SecretState. All is compared again when that changes.
	verdicts  string
	unchecked []platform.Hash
	// missing holds the masks of the sensitive values that were not at hand.
	missing []string
}

// UncheckedHashes returns the device's hashes that the caller should check, however long that takes, and pass to ObserveHashes.
func (t *Tracker) UncheckedHashes() []platform.Hash { return t.secrets.unchecked }

// ObserveHashes takes in the checks that have ended, which may be none. It also notices that missing values have been read.
func (t *Tracker) ObserveHashes(now time.Time, checked map[platform.Hash]bool) {
	maps.Copy(t.Target.Hashes, checked)
	isAtHand := func(mask string) bool {
		_, ok := t.Target.Platform.Schema().Recall(mask)
		return ok
	}
	if len(checked) > 0 || slices.ContainsFunc(t.secrets.missing, isAtHand) {
		t.compareAll(now)
	}
}

// reviewSecrets notes the verdicts on the secrets in the tree, and which hashes they wait for.
func (t *Tracker) reviewSecrets() {
	e := t.expectation()
	needed := e.Hashes(t.tree)
	maps.DeleteFunc(t.Target.Hashes, func(hash platform.Hash, _ bool) bool { return !slices.Contains(needed, hash) })
	t.checkpoint.Hashes = nil
	t.secrets = secrets{verdicts: e.SecretState(t.tree), missing: e.MissingValues()}
	for _, hash := range needed {
		if same, isChecked := t.Target.Hashes[hash]; isChecked {
			t.checkpoint.AddHash(hash, same)
		} else {
			t.secrets.unchecked = append(t.secrets.unchecked, hash)
		}
	}
}

// storedNode returns the exact path of a drift as its record may hold it.
func (t *Tracker) storedNode(d *Drift) string { return t.expectation().Masker.Mask(d.Path.Exact()) }

// nodeOf undoes storedNode, once the intent that marks a name in the path has been read.
func (t *Tracker) nodeOf(entry alerts.Entry) string {
	return t.Target.Platform.Schema().Unmask(entry.Node)
}

// withoutUndecided takes out of some vanished ids those of the recorded findings of which a comparison could not tell.
func (t *Tracker) withoutUndecided(tx *alerts.Tx, ids []string, found []*Drift) []string {
	var undecided []string
	for _, d := range found {
		if d.undecided {
			undecided = append(undecided, d.Path.Exact()+"/")
		}
	}
	return slices.DeleteFunc(ids, func(id string) bool {
		entry, recorded := tx.Entry(id)
		if !recorded {
			return false
		}
		// A secret that is absent has its finding at its container, and one that differs at its leaf.
		overlaps := func(node string) bool {
			return strings.HasPrefix(node, t.nodeOf(entry)+"/") || strings.HasPrefix(t.nodeOf(entry)+"/", node)
		}
		isSecret := entry.Finding.Origin == string(model.FromSecret)
		e, owner := t.expectation(), assess.OwnerOf(entry.Finding)
		return e.Masked(owner) || e.AwaitsOrchestrator(owner) || isSecret && slices.ContainsFunc(undecided, overlaps)
	})
}
