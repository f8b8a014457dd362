package drift

import (
	"github.com/netdrift/netdrift/alerts"
	"github.com/netdrift/netdrift/internal/daemon/drift/checkpoint"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// restore reads what an earlier Tracker of the target left. What was left for another platform is of no use.
func (t *Tracker) restore(tx *alerts.Tx) {
	saved, encodedBaseline, found := checkpoint.Load(tx, t.Target.Platform.Name())
	if !found {
		for _, entry := range tx.Entries() {
			tx.Resolve(entry.Finding.Id, pb.ReasonTargetRemoved)
		}
	}
	t.checkpoint, t.applied, t.Target.Hashes = saved, saved.Applied(tx), saved.CheckedHashes()
	t.start = start{causes: saved.Causes, causesLost: saved.CausesLost, upgraded: saved.PredatesBaselines()}
	t.restoreBaseline(tx, encodedBaseline)
}

// save stores the checkpoint, which must agree with the findings of the same update.
func (t *Tracker) save(tx *alerts.Tx) {
	causes, outdated := map[string]string{}, map[string]bool{}
	for id, d := range t.drifts.all {
		if _, recorded := tx.Entry(id); recorded || d.Finding.Cause == pb.CauseDevice {
			continue
		}
		causes[id] = d.Finding.Cause
		if d.Finding.Hint == outdatedState {
			outdated[id] = true
		}
	}
	t.checkpoint.SetCauses(causes, outdated)
	t.checkpoint.SetWithdrawals(t.withdrawals, t.expectation().Masker)
	t.checkpoint.Save(tx)
}
