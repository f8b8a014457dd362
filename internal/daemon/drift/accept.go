package drift

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/netdrift/netdrift/alerts"
	"github.com/netdrift/netdrift/compare"
	"github.com/netdrift/netdrift/internal/assess"
	"github.com/netdrift/netdrift/model"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// AllIDs returns the ids of all findings, also of those past max_findings.
func (t *Tracker) AllIDs(now time.Time) []string {
	ids := slices.Collect(maps.Keys(t.drifts.capped))
	t.Record.Update(now, func(tx *alerts.Tx) {
		for _, entry := range tx.Entries() {
			ids = append(ids, entry.Finding.Id)
		}
	})
	return ids
}

// Accept resolves findings for as long as the device has the content that they show, and returns those that were open.
// For a finding against the baseline, that content becomes the baseline.
func (t *Tracker) Accept(now time.Time, ids []string, by alerts.Acceptance) (accepted []*pb.Finding) {
	undo := t.acceptIntoBaseline(now, ids)
	var encoded []byte
	if len(undo) > 0 {
		encoded = t.baseline.Encode(t.expectation())
	}
	t.Record.Update(now, func(tx *alerts.Tx) {
		for _, id := range ids {
			by.Undo = undo[id]
			if d := t.drifts.capped[id]; d != nil {
				tx.Suppress(d.Finding, t.storedNode(d), d.digest, by)
				t.drifts.setConfirmed(d)
			} else if finding := tx.Accept(id, by); finding != nil {
				accepted = append(accepted, finding)
			}
			if by.Undo != nil {
				t.drifts.remove(id)
				delete(t.baselineFindings, id)
			}
			delete(t.absorbed, id)
		}
		if encoded != nil {
			t.saveBaseline(tx, encoded)
		}
		tx.ForgetOldAcceptances()
		t.openCapped(tx)
	})
	return accepted
}

// acceptIntoBaseline moves the baseline at those of the findings that are against it, and returns how to undo that for each.
// It leaves out a finding whose node has changed again since it was reported, since nobody has seen that content.
func (t *Tracker) acceptIntoBaseline(now time.Time, ids []string) map[string][]byte {
	idAt := map[string]string{}
	t.Record.Update(now, func(tx *alerts.Tx) {
		for _, id := range ids {
			d := t.drifts.all[id]
			entry, _ := tx.Entry(id)
			if d != nil && againstBaseline(d.Finding) && (t.drifts.capped[id] != nil || entry.Is(d.Finding, d.digest) && !entry.Accepted) {
				idAt[d.Path.Exact()] = id
			}
		}
	})
	if len(idAt) == 0 {
		return nil
	}
	patches := t.baseline.Accept(t.expectation(), func(f model.Finding) bool { return idAt[f.Path.Exact()] != "" })
	// A patch that is no finding's own is that of a twin, and goes with the finding before it.
	byID, id := map[string][]assess.Patch{}, slices.Min(slices.Collect(maps.Values(idAt)))
	for _, patch := range patches {
		id = cmp.Or(idAt[patch.Path], id)
		byID[id] = append(byID[id], patch)
	}
	undo := map[string][]byte{}
	for _, id := range idAt {
		text, _ := json.Marshal(byID[id]) // Patches hold only text.
		undo[id] = assess.MaskDocument(t.expectation().Masker, text)
	}
	return undo
}

// Unaccept takes acceptances back, and returns their findings. Those that the device still has open again.
func (t *Tracker) Unaccept(now time.Time, ids []string, by alerts.Acceptance) (findings []*pb.Finding, err error) {
	if !t.compared || t.baseline.IsStoredOnly() {
		return nil, fmt.Errorf("%s has not been read yet", t.Target.Name)
	}
	t.Record.Update(now, func(tx *alerts.Tx) {
		for _, id := range ids {
			finding, undo := tx.Unaccept(id, by)
			if finding == nil {
				continue
			}
			findings = append(findings, finding)
			var patches []assess.Patch
			if json.Unmarshal(assess.UnmaskDocument(t.Target.Platform.Schema(), undo), &patches) == nil && t.baseline.Exists() {
				t.baseline.Undo(t.Target.Platform, patches)
				t.saveBaseline(tx, t.baseline.Encode(t.expectation()))
			} else if d := t.drifts.all[id]; d != nil {
				d.Since = now
				t.drifts.setUnconfirmed(d)
			}
		}
		t.loadAbsorbed(tx)
	})
	return findings, nil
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
		mentions := e.Claims.Root().At(a.path) != nil || !t.tree.At(a.path).Exists() && e.Owners.Get(owner) != nil
		if a.finding.Intent == plan.Intent && mentions && !slices.ContainsFunc(differences, overlaps) {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	return ids, nil
}
