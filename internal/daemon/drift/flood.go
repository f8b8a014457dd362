package drift

import (
	"maps"
	"slices"

	"github.com/netdrift/netdrift/alerts"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// newsRoom is how many drifts that are confirmed together open although earlier findings have taken up MaxFindings.
const newsRoom = 10

// openWithinLimit opens drifts that were confirmed together, the most important first, and caps the rest of a flood.
// An earlier flood shuts out neither the first few of them, nor any that is more severe than all of that flood.
func (t *Tracker) openWithinLimit(tx *alerts.Tx, drifts []*Drift) {
	slices.SortFunc(drifts, byImportance)
	limit := t.policy.MaxFindings
	var earlier []*Drift // The open drifts that may make room, the least important last.
	if tx.Open()+len(drifts) > limit {
		earlier = t.openDrifts(tx)
	}
	for i, d := range drifts {
		entry, recorded := tx.Entry(d.Finding.Id)
		if tx.Open() >= limit && (!recorded || entry.Accepted && !entry.Is(d.Finding, d.digest)) {
			// After a restart, what was capped before is confirmed once more, and is no news.
			isNews := tx.Open() > i && i < min(newsRoom, limit) && !d.foundAtStart
			outranks := len(earlier) > 0 && rankOf(d) > rankOf(earlier[len(earlier)-1])
			if !isNews && !outranks {
				t.drifts.setCapped(d)
				continue
			}
			if tx.Open() >= 2*limit+newsRoom && len(earlier) > 0 {
				least := earlier[len(earlier)-1]
				earlier = earlier[:len(earlier)-1]
				tx.Resolve(least.Finding.Id, pb.ReasonCapped)
				t.drifts.setCapped(least)
			}
		}
		t.drifts.setConfirmed(d)
		t.upsert(tx, d)
	}
}

func rankOf(d *Drift) int { return pb.SeverityRank(d.Finding.Severity) }

// openDrifts returns the drifts that are open and confirmed, by importance.
func (t *Tracker) openDrifts(tx *alerts.Tx) (open []*Drift) {
	for id, d := range t.drifts.all {
		if entry, recorded := tx.Entry(id); recorded && !entry.Accepted && t.drifts.unconfirmed[id] == nil {
			open = append(open, d)
		}
	}
	slices.SortFunc(open, byImportance)
	return open
}

// openCapped opens capped drifts, the most important first, as others make room.
func (t *Tracker) openCapped(tx *alerts.Tx) {
	room := t.policy.MaxFindings - tx.Open()
	if room <= 0 || len(t.drifts.capped) == 0 {
		return
	}
	capped := slices.SortedFunc(maps.Values(t.drifts.capped), byImportance)
	for _, d := range capped[:min(room, len(capped))] {
		t.drifts.setConfirmed(d)
		t.upsert(tx, d)
	}
}
