package drift

import (
	"fmt"
	"time"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/netdrift/netdrift/alerts"
	"github.com/netdrift/netdrift/compare"
	"github.com/netdrift/netdrift/intent/backend"
	"github.com/netdrift/netdrift/internal/assess"
	"github.com/netdrift/netdrift/internal/daemon/intentcache"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// Verify says whether a finding holds, by a read and a poll that began after it was asked.
// Until there have been such, it returns neither a verdict nor an error, and next says what it needs.
// Do not call it while a new intent waits for ApplyIntent, unless the latest read has failed.
func (t *Tracker) Verify(now, asked time.Time, id string) (verdict *pb.Verdict, next Next, err error) {
	intents, d := t.intents.Own, t.drifts.all[id]
	if d != nil && assess.NeedsEveryIntent(d.Finding) {
		intents, next.PollAllAfter = t.intents.All, asked
	} else {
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
	return t.verdict(now, id, intents.Locks), Next{}, nil
}

func (t *Tracker) verdict(now time.Time, id string, locks intentcache.Locks) *pb.Verdict {
	verdict := &pb.Verdict{Labels: t.Target.Labels, Lock: pb.LockFree}
	if locks.Worst >= backend.LockOther {
		verdict.Lock = pb.LockHeld
	} else if locks.AnyUnknown {
		verdict.Lock = pb.LockUnknown
	}
	fresh := t.describeAgain(id)
	_, isAbsorbed := t.absorbed[id]
	t.Record.Update(now, func(tx *alerts.Tx) {
		entry, ok := tx.Entry(id)
		if !ok || entry.Accepted || !isAbsorbed && fresh == nil {
			return
		}
		moved := later(entry.MovedAt, entry.Finding.FirstSeen.AsTime())
		verdict.Finding, verdict.SettlesAt = entry.Finding, timestamppb.New(moved.Add(t.policy.Settle))
		if !isAbsorbed {
			f := proto.CloneOf(entry.Finding)
			f.Kind, f.Expected, f.Actual, f.Fix = fresh.Kind, fresh.Expected, fresh.Actual, fresh.Fix
			verdict.Finding = f
		}
	})
	return verdict
}

// describeAgain returns a drift as the tree has it now, or nil. Its fix may have changed although the drift has not,
// because a fix can name its neighbours, or its place in a list.
func (t *Tracker) describeAgain(id string) *pb.Finding {
	if t.drifts.all[id] == nil {
		return nil
	}
	e := t.expectation()
	for _, f := range compare.All(e.Claims, t.tree, e.Options()) {
		if assess.ID(t.Target.Name, f) == id {
			return e.Describe(f, t.tree)
		}
	}
	return nil
}
