package drift

import (
	"slices"
	"weak"

	"github.com/netdrift/netdrift/internal/assess"
	"github.com/netdrift/netdrift/model"
)

// maxListed bounds each list in a target's status, which is stored and served often.
const maxListed = 200

// claimsCache holds the expectation in force. Its claims are most of a target's memory and can be declared again,
// so while memory is tight the garbage collector may take them between steps.
type claimsCache struct {
	pinned *assess.Expectation
	weak   weak.Pointer[assess.Expectation]
}

func (c *claimsCache) set(e *assess.Expectation) { c.pinned, c.weak = e, weak.Make(e) }

// get returns nil if the expectation has been collected.
func (c *claimsCache) get() *assess.Expectation {
	if c.pinned == nil {
		c.pinned = c.weak.Value()
	}
	return c.pinned
}

// KeepClaims says whether the target's claims stay in memory until the next step.
func (t *Tracker) KeepClaims(keep bool) {
	if !keep {
		t.claims.pinned = nil
	} else if t.compared {
		t.expectation()
	}
}

// expectation returns the one in force, and declares it again if it has been collected.
func (t *Tracker) expectation() *assess.Expectation {
	if e := t.claims.get(); e != nil {
		return e
	}
	e := t.applied.Expect(t.Target, t.tree)
	e.Withdraw(t.withdrawals)
	e.Coverage = t.coverage
	t.claims.set(e)
	return e
}

// setExpectation puts an expectation in force, with the withdrawals that the device has not yet followed.
func (t *Tracker) setExpectation(e *assess.Expectation, withdrawals []model.Withdrawal) {
	t.claims.set(e)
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
