package drift

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/netdrift/netdrift/alerts"
	"github.com/netdrift/netdrift/compare"
	"github.com/netdrift/netdrift/intent/backend"
	"github.com/netdrift/netdrift/internal/assess"
	"github.com/netdrift/netdrift/internal/daemon/intentcache"
	"github.com/netdrift/netdrift/model"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// Verify says whether findings hold and how to repair them, by a read and a poll that began after it was asked.
// Until there have been such, it returns neither a verdict nor an error, and next says what it needs.
// Do not call it while a new intent waits for ApplyIntent, unless the latest read has failed.
func (t *Tracker) Verify(now, asked time.Time, request *pb.VerifyRequest) (verdict *pb.Verdict, next Next, err error) {
	everyIntent := slices.ContainsFunc(request.GetIds(), func(id string) bool {
		d := t.drifts.all[id]
		return d != nil && assess.NeedsEveryIntent(d.Finding)
	})
	verdict, next, err = t.verifyBy(now, asked, request, everyIntent)
	// The repair may hold more than was asked about, such as a stale entry beside a missing one.
	if !everyIntent && slices.ContainsFunc(verdict.GetRepair().GetFindings(), assess.NeedsEveryIntent) {
		return t.verifyBy(now, asked, request, true)
	}
	return verdict, next, err
}

// verifyBy is Verify by the word of the target's own documents, or of every intent.
func (t *Tracker) verifyBy(now, asked time.Time, request *pb.VerifyRequest, everyIntent bool) (verdict *pb.Verdict, next Next, err error) {
	intents := t.intents.Own
	switch {
	case request.GetDeviceOnly():
		intents.Unreadable, intents.PolledAt = nil, asked
	case everyIntent:
		intents, next.PollAllAfter = t.intents.All, asked
	default:
		next.PollAfter = later(asked, t.comparedAt) // A new snapshot may have brought documents that were not polled.
	}
	if t.reading.Started.Before(asked) {
		next.ReadAfter = asked
		return nil, next, nil
	}

	evidence := t.evidence()
	evidence.Unreadable = intents.Unreadable
	if evidence.ReadError == nil && intents.PolledAt.Before(asked) {
		next.PollAfter = later(next.PollAfter, now.Add(-intentcache.LockInterval)) // A reload drops the request.
		next.callAt(now.Add(intentcache.LockInterval))
		return nil, next, nil
	}
	status := &pb.Target{Coverage: t.coverage}
	assess.Conclude(status, evidence)
	if status.State == pb.StateUnknown && status.Reason != pb.ReasonNothingCompared {
		return nil, Next{}, fmt.Errorf("the target is unknown: %s", status.Error)
	}
	verdict, err = t.verdict(now, request, intents.Locks)
	return verdict, Next{}, err
}

func (t *Tracker) verdict(now time.Time, request *pb.VerifyRequest, locks intentcache.Locks) (*pb.Verdict, error) {
	digest, err := assess.Digest(request.GetNodes(), t.tree)
	if err != nil {
		return nil, err
	}
	ids := request.GetIds()
	verdict := &pb.Verdict{Digest: digest}
	verdict.Holding = slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return t.drifts.all[id] == nil })
	if request.GetDeviceOnly() {
		return verdict, nil
	}

	verdict.Labels, verdict.Lock = t.Target.Labels, pb.LockFree
	if locks.Worst >= backend.LockOther {
		verdict.Lock = pb.LockHeld
	} else if locks.AnyUnknown {
		verdict.Lock = pb.LockUnknown
	}
	if len(ids) == 0 {
		return verdict, nil
	}
	entries := map[string]alerts.Entry{}
	t.Record.Update(now, func(tx *alerts.Tx) {
		for _, entry := range tx.Entries() {
			entries[entry.Finding.Id] = entry
		}
	})
	entry, recorded := entries[ids[0]]
	if !recorded || entry.Accepted {
		return verdict, nil
	}
	if _, isAbsorbed := t.absorbed[ids[0]]; isAbsorbed {
		verdict.Finding, verdict.SettlesAt = entry.Finding, t.settlesAt(entries, entry.Finding)
		return verdict, nil
	}

	drifts := t.repairable(entries)
	first := slices.IndexFunc(drifts, func(d assess.Drift) bool { return d.Tracked.Id == ids[0] })
	if first < 0 {
		return verdict, nil
	}
	e, fresh := t.expectation(), drifts[first].Tracked
	verdict.Repair, verdict.Refusal = e.Plan(ids, drifts, t.tree)
	verdict.Damage = e.Damage(entry.Finding, drifts, request.GetWindow().AsDuration())
	verdict.SettlesAt = t.settlesAt(entries, verdict.Repair.GetFindings()...)
	// The fix may have changed although the drift has not, because it can name its neighbours, or its place in a list.
	f := proto.CloneOf(entry.Finding)
	f.Kind, f.Expected, f.Actual, f.Fix = fresh.Kind, fresh.Expected, fresh.Actual, e.OwnFix(drifts[first].Finding, t.tree)
	verdict.Finding = f
	return verdict, nil
}

// settlesAt returns until when an apply may be what moved the device at any of these findings.
func (t *Tracker) settlesAt(entries map[string]alerts.Entry, findings ...*pb.Finding) *timestamppb.Timestamp {
	var moved time.Time
	for _, f := range findings {
		moved = later(moved, later(entries[f.Id].MovedAt, f.FirstSeen.AsTime()))
	}
	return timestamppb.New(moved.Add(t.policy.Settle))
}

// findings returns all that differs in the tree as it is now.
func (t *Tracker) findings() []model.Finding {
	return slices.AppendSeq(compare.All(t.expectation().Claims, t.tree, compare.Options{}), maps.Values(t.baselineFindings))
}

// repairable returns the drifts that a repair has to reckon with: all but the ignored and the accepted ones.
// A finding that is folded into another has that one's cause, status and time, and no seq.
func (t *Tracker) repairable(entries map[string]alerts.Entry) []assess.Drift {
	var drifts, standIns []assess.Drift
	var folded []model.Finding
	for _, f := range t.findings() {
		id := assess.ID(t.Target.Name, f)
		d := t.drifts.all[id]
		entry, recorded := entries[id]
		if f.Folded && !recorded {
			folded = append(folded, f)
			continue
		}
		if d == nil || entry.Accepted || t.policy.Ignores(d.Finding) {
			continue
		}
		tracked := proto.CloneOf(entry.Finding)
		if !recorded || t.drifts.unconfirmed[id] != nil {
			tracked = proto.CloneOf(d.Finding)
			tracked.Status, tracked.FirstSeen = "", timestamppb.New(d.Since)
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
		shown, tracked := standIns[i].Tracked, t.expectation().Outline(f, t.tree)
		tracked.Cause, tracked.Status, tracked.FirstSeen, tracked.Fix = shown.Cause, shown.Status, shown.FirstSeen, nil
		if !t.policy.Ignores(tracked) {
			drifts = append(drifts, assess.Drift{Finding: f, Tracked: tracked})
		}
	}
	return drifts
}
