package drift

import (
	"time"

	"github.com/netdrift/netdrift/model"
)

const acceptedAtUpgrade = "it was there before the upgrade to a release of netdrift that looks for it"

// start is what a Tracker knows of the time before it began.
type start struct {
	// at is the time of the first comparison, and tree is what that saw. The tree is dropped once it has served.
	at   time.Time
	tree model.Node
	// causes and causesLost are the checkpoint's, kept until the baseline has been compared too.
	causes     map[string]string
	causesLost bool
	// wasOpen holds the ids of the stored findings until then, which no later apply can have made.
	wasOpen map[string]bool
	// upgraded is set if the first release wrote the checkpoint.
	upgraded bool
}

// forgetStart lets go of the first tree when every secret has had the time to be checked against it.
func (t *Tracker) forgetStart(now time.Time) {
	isSettled := now.Sub(t.start.at) > max(t.policy.Settle, time.Minute) && len(t.secrets.unchecked) == 0 && !t.HasUnconfirmed()
	if t.compared && (!t.start.upgraded || isSettled) {
		t.start.tree = model.Node{}
	}
}

// predatesUpgrade reports whether a drift is of a sort that the first release did not look for, and was there at the upgrade.
func (t *Tracker) predatesUpgrade(d *Drift) bool {
	switch model.Origin(d.Finding.Origin) {
	case model.FromSecret, model.FromStatement, model.FromNDO:
		return t.start.upgraded && t.start.tree.Exists() && t.start.tree.At(d.Path).Digest() == t.tree.At(d.Path).Digest()
	default:
		return false
	}
}
