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
	"github.com/netdrift/netdrift/internal/daemon/drift/repair"
	"github.com/netdrift/netdrift/internal/daemon/intentcache"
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
	target := repair.Target{
		Expectation: t.expectation(), Tree: t.tree, Entries: entries, Ignores: t.policy.Ignores, Settle: t.policy.Settle,
		Tracked: func(id string) *pb.Finding { return t.tracked(id, entries[id].Finding) },
	}
	if _, isAbsorbed := t.absorbed[ids[0]]; isAbsorbed {
		verdict.Finding, verdict.SettlesAt = entry.Finding, target.SettlesAt(entry.Finding)
		return verdict, nil
	}
	target.Findings = slices.AppendSeq(compare.All(t.expectation().Claims, t.tree, compare.Options{}), maps.Values(t.baselineFindings))
	target.Plan(request, verdict)
	return verdict, nil
}

// tracked returns a copy of the recorded finding of a drift, or of its own if it has not opened as it is now.
func (t *Tracker) tracked(id string, recorded *pb.Finding) *pb.Finding {
	d := t.drifts.all[id]
	switch {
	case d == nil:
		return nil
	case recorded != nil && t.drifts.unconfirmed[id] == nil:
		return proto.CloneOf(recorded)
	}
	f := proto.CloneOf(d.Finding)
	f.Status, f.FirstSeen = "", timestamppb.New(d.Since)
	return f
}
