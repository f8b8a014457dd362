package drift

import (
	"cmp"
	"time"

	"github.com/netdrift/netdrift/model"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// Drift is one difference between the tree and what is expected of it.
type Drift struct {
	Finding *pb.Finding
	Path    model.Path
	// Since is when it was first seen.
	Since time.Time

	// found is what Finding was made from. Its claim is kept only as claimPath, since that would hold all others in memory.
	found     model.Finding
	claimPath model.Path
	// digest stands for the content of its node, and severity is the one that it has before any rule.
	digest, severity string
	// folded is set if it lies inside something larger that is missing, whose finding stands for it.
	folded bool
	// undecided is set if it is about a secret of which the tree cannot tell yet.
	undecided bool
	// foundAtStart is set if the first comparison after a restart found it.
	foundAtStart bool
	// onlyInCode is set if the device is as the state has it, and only the code or a plan beside the state differs.
	onlyInCode bool
	// pollRequested is since when it has waited for a poll of the intents, or zero.
	pollRequested time.Time
}

// byImportance puts the more severe first, and then a cause before what follows from it.
func byImportance(a, b *Drift) int {
	x, y := a.Finding, b.Finding
	return cmp.Or(cmp.Compare(pb.SeverityRank(y.Severity), pb.SeverityRank(x.Severity)), cmp.Compare(y.Includes, x.Includes),
		cmp.Compare(len(a.Path), len(b.Path)), cmp.Compare(x.Path, y.Path), cmp.Compare(x.Id, y.Id))
}

// againstBaseline reports whether a finding comes from the comparison with the baseline, and not with the claims.
func againstBaseline(f *pb.Finding) bool { return f.GetKind() == string(model.Unmanaged) }

// driftSet holds all that differs now, by id. A drift is unconfirmed, capped or confirmed, and only these methods move it.
type driftSet struct {
	all map[string]*Drift
	// unconfirmed holds the drifts that have not lasted long enough, or that an apply may yet explain.
	unconfirmed map[string]*Drift
	// capped holds the confirmed drifts for which the record has no room.
	capped map[string]*Drift
}

func newDriftSet() driftSet {
	return driftSet{all: map[string]*Drift{}, unconfirmed: map[string]*Drift{}, capped: map[string]*Drift{}}
}

func (s driftSet) remove(id string) {
	delete(s.all, id)
	delete(s.unconfirmed, id)
	delete(s.capped, id)
}

// setConfirmed holds a drift that waits for nothing: it is open, accepted, ignored or undecided.
func (s driftSet) setConfirmed(d *Drift) {
	id := d.Finding.Id
	s.all[id] = d
	delete(s.unconfirmed, id)
	delete(s.capped, id)
}

func (s driftSet) setUnconfirmed(d *Drift) {
	s.setConfirmed(d)
	s.unconfirmed[d.Finding.Id] = d
}

func (s driftSet) setCapped(d *Drift) {
	s.setConfirmed(d)
	s.capped[d.Finding.Id] = d
}
