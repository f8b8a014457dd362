package drift

import (
	"slices"

	"github.com/netdrift/netdrift/internal/assess"
	"github.com/netdrift/netdrift/model"
)

// maxListed bounds each list in a target's status, which is stored and served often.
const maxListed = 200

// Pack frees the claims that the latest calls have unpacked. They would be most of a target's memory.
func (t *Tracker) Pack() {
	if t.claims != nil {
		t.claims.Pack()
	}
}

// expectation returns the one in force.
func (t *Tracker) expectation() *assess.Expectation {
	if t.claims == nil {
		return t.applied.Expect(t.Target, t.tree) // Nothing has been compared yet.
	}
	return t.claims
}

// setExpectation puts an expectation in force, with the withdrawals that the device has not yet followed.
func (t *Tracker) setExpectation(e *assess.Expectation, withdrawals []model.Withdrawal) {
	t.claims = e
	t.baseline.NoteClaims()
	if !t.Target.NoBaseline {
		e.UseBaseline()
	}
	t.compared, t.environmentOf, t.environment = true, e.Environment, e.Environment(t.tree)
	t.withdrawals = e.Withdraw(t.stillOnDevice(withdrawals))
	t.reviewSecrets()
	if more := len(e.Coverage.Gaps) - maxListed; more > 0 {
		e.Coverage.Gaps, e.Coverage.MoreGaps = slices.Clone(e.Coverage.Gaps[:maxListed]), assess.Count(more)
	}
	conflicts := e.Conflicts()
	t.coverage, t.conflicts = e.Coverage, conflicts[:min(len(conflicts), maxListed)]
}

func (t *Tracker) stillOnDevice(withdrawals []model.Withdrawal) []model.Withdrawal {
	return slices.DeleteFunc(slices.Clone(withdrawals), func(w model.Withdrawal) bool {
		node := t.tree.At(w.Path)
		return !node.Exists() || w.Value != "" && !node.Schema.Equal(w.Value, node.Value())
	})
}
