package drift

import (
	"fmt"
	"slices"
	"time"

	"github.com/netdrift/netdrift/alerts"
	"github.com/netdrift/netdrift/compare"
	"github.com/netdrift/netdrift/internal/assess"
	"github.com/netdrift/netdrift/model"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// Accept resolves findings until they change, and returns those that there were.
func (t *Tracker) Accept(now time.Time, ids []string, author string) (accepted []*pb.Finding) {
	t.Record.Update(now, func(tx *alerts.Tx) { accepted = t.accept(tx, ids, author) })
	return accepted
}

// AcceptAll accepts every finding, also those past max_findings.
func (t *Tracker) AcceptAll(now time.Time, author string) (accepted []*pb.Finding) {
	t.Record.Update(now, func(tx *alerts.Tx) {
		var ids []string
		for _, entry := range tx.Entries() {
			ids = append(ids, entry.Finding.Id)
		}
		for _, d := range t.drifts.capped {
			tx.Suppress(d.Finding, d.Path.Exact())
			t.drifts.setConfirmed(d)
		}
		accepted = t.accept(tx, ids, author)
	})
	return accepted
}

func (t *Tracker) accept(tx *alerts.Tx, ids []string, author string) (accepted []*pb.Finding) {
	for _, id := range ids {
		if finding := tx.Accept(id, author); finding != nil {
			accepted = append(accepted, finding)
		}
		delete(t.absorbed, id)
	}
	t.openCapped(tx)
	return accepted
}

// WantedBy returns the ids of the absorbed findings at which a plan wants just what the device has.
func (t *Tracker) WantedBy(plan *assess.TargetIntent) (ids []string, err error) {
	if !t.compared {
		return nil, fmt.Errorf("%s has not been read yet", t.Target.Name)
	}
	e := assess.Expect(t.Target, []*assess.TargetIntent{plan}, t.tree)
	differences := compare.All(e.Claims, t.tree, compare.Options{})
	for id, a := range t.absorbed {
		overlaps := func(f model.Finding) bool { return f.Path.HasPrefix(a.path) || a.path.HasPrefix(f.Path) }
		owner := assess.OwnerName{DocumentName: assess.DocumentName{Intent: plan.Intent}, Address: a.finding.Resource}
		// A plan that is silent about a node does not want it, unless the device lacks it too.
		mentions := e.Claims.Root().At(a.path) != nil || !t.tree.At(a.path).Exists() && e.Owners[owner] != nil
		if a.finding.Intent == plan.Intent && mentions && !slices.ContainsFunc(differences, overlaps) {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	return ids, nil
}
