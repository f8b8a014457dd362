// Package repair works out a tracker's answer to a remediator: which findings go into one write, and from when it may be made.
package repair

import (
	"slices"
	"time"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/netdrift/netdrift/alerts"
	"github.com/netdrift/netdrift/internal/assess"
	"github.com/netdrift/netdrift/model"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// Target is a tracker's view of a target that has just been read.
type Target struct {
	Expectation *assess.Expectation
	Tree        model.Node
	// Findings holds all that differs in the tree, and Entries what the record has, by id.
	Findings []model.Finding
	Entries  map[string]alerts.Entry
	// Tracked returns a copy of a drift's finding. One that has not opened has no status. It is nil if there is no such drift.
	Tracked func(id string) *pb.Finding
	Ignores func(*pb.Finding) bool
	// Settle is how long after the device moved an apply may still prove to have moved it.
	Settle time.Duration
}

// Plan fills in a verdict on the request's findings, the first of which is open.
func (t Target) Plan(request *pb.VerifyRequest, verdict *pb.Verdict) {
	ids, drifts := request.GetIds(), t.repairable()
	first := slices.IndexFunc(drifts, func(d assess.Drift) bool { return d.Tracked.Id == ids[0] })
	if first < 0 {
		return
	}
	e, recorded, fresh := t.Expectation, t.Entries[ids[0]].Finding, drifts[first].Tracked
	verdict.Repair, verdict.Refusal = e.Plan(ids, drifts, t.Tree)
	verdict.Damage = e.Damage(recorded, drifts, request.GetWindow().AsDuration())
	verdict.SettlesAt = t.SettlesAt(verdict.Repair.GetFindings()...)
	// The fix may have changed although the drift has not, because it can name its neighbours, or its place in a list.
	f := proto.CloneOf(recorded)
	f.Kind, f.Expected, f.Actual, f.Fix = fresh.Kind, fresh.Expected, fresh.Actual, e.OwnFix(drifts[first].Finding, t.Tree)
	verdict.Finding = f
}

// SettlesAt returns until when an apply may be what moved the device at any of these findings.
func (t Target) SettlesAt(findings ...*pb.Finding) *timestamppb.Timestamp {
	times := []time.Time{{}}
	for _, f := range findings {
		times = append(times, t.Entries[f.Id].MovedAt, f.FirstSeen.AsTime())
	}
	return timestamppb.New(slices.MaxFunc(times, time.Time.Compare).Add(t.Settle))
}

// repairable returns the drifts that a repair has to reckon with: all but the ignored and the accepted ones.
// A finding that is folded into another has that one's cause, status and time, and no seq.
func (t Target) repairable() []assess.Drift {
	var drifts, standIns []assess.Drift
	var folded []model.Finding
	for _, f := range t.Findings {
		id := assess.ID(t.Expectation.Target.Name, f)
		entry, recorded := t.Entries[id]
		if f.Folded && !recorded {
			folded = append(folded, f)
			continue
		}
		tracked := t.Tracked(id)
		if tracked == nil || entry.Accepted || t.Ignores(tracked) {
			continue
		}
		tracked.Fix = nil
		drifts = append(drifts, assess.Drift{Finding: f, Tracked: tracked})
		if f.Includes > 0 {
			standIns = append(standIns, drifts[len(drifts)-1])
		}
	}

	for _, f := range folded {
		i := slices.IndexFunc(standIns, func(d assess.Drift) bool { return f.Path.HasPrefix(d.Path) })
		if i < 0 {
			continue
		}
		shown, tracked := standIns[i].Tracked, t.Expectation.Outline(f, t.Tree)
		tracked.Cause, tracked.Status, tracked.FirstSeen, tracked.Fix = shown.Cause, shown.Status, shown.FirstSeen, nil
		if !t.Ignores(tracked) {
			drifts = append(drifts, assess.Drift{Finding: f, Tracked: tracked})
		}
	}
	return drifts
}
