package daemon

import (
	"runtime"
	"slices"
	"weak"

	"github.com/netdrift/netdrift/internal/assess"
	"github.com/netdrift/netdrift/model"
)

// declaring bounds how many targets unpack their resources at once, and so the memory that takes.
var declaring = make(chan struct{}, runtime.GOMAXPROCS(0))

func (w *watcher) fitMemory(ration *ration) {
	if !ration.covers(w.target.Name) {
		w.pinned = nil
	} else if w.hasJudged() {
		w.expected()
	}
}

func (w *watcher) hasJudged() bool { return w.expectation != weak.Pointer[assess.Expectation]{} }

// expected returns the expectation in force, and declares it again if it has been collected.
func (w *watcher) expected() *assess.Expectation {
	if w.pinned == nil {
		w.pinned = w.expectation.Value()
	}
	if w.pinned == nil {
		e := w.expect(w.held)
		e.Withdraw(w.withdrawals)
		e.Coverage = w.coverage
		w.expectation, w.pinned = weak.Make(e), e
	}
	return w.pinned
}

func (w *watcher) expect(e edition) *assess.Expectation {
	declaring <- struct{}{}
	defer func() { <-declaring }()
	var shares []*assess.TargetIntent
	for _, name := range e.names() {
		whole, err := e.shares[name].unpack()
		if err != nil {
			w.log.Error("a stored intent is damaged, and counts as empty until it is read again", "intent", name.Intent, "err", err)
			whole = &assess.TargetIntent{Intent: name.Intent, Document: name.Document}
		}
		shares = append(shares, whole)
	}
	return assess.Expect(w.target, shares, w.tree)
}

// use makes an expectation the one in force, with those withdrawals that the device has not yet followed.
func (w *watcher) use(e *assess.Expectation, withdrawals []model.Withdrawal) {
	w.expectation, w.pinned, w.environment = weak.Make(e), e, w.target.Platform.Environment(w.tree)
	w.withdrawals = e.Withdraw(w.lingering(withdrawals))
	if more := len(e.Coverage.Gaps) - maxListed; more > 0 {
		e.Coverage.Gaps, e.Coverage.MoreGaps = slices.Clone(e.Coverage.Gaps[:maxListed]), assess.Count(more)
	}
	conflicts := e.Conflicts()
	w.coverage, w.conflicts = e.Coverage, conflicts[:min(len(conflicts), maxListed)]
}

func (w *watcher) lingering(withdrawals []model.Withdrawal) []model.Withdrawal {
	return slices.DeleteFunc(slices.Clone(withdrawals), func(x model.Withdrawal) bool {
		node := w.tree.At(x.Path)
		return !node.Exists() || x.Value != "" && !node.Schema.Equal(x.Value, node.Value())
	})
}
