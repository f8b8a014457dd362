package daemon

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/netdrift/netdrift/alerts"
	"github.com/netdrift/netdrift/compare"
	"github.com/netdrift/netdrift/intent/backend"
	"github.com/netdrift/netdrift/internal/assess"
	"github.com/netdrift/netdrift/model"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// request is something asked of one target's watcher, on this instance or, as JSON, on another.
type request struct {
	Target string `json:"target"`
	// Verify is the id of a finding to verify. Without it, the rest says which findings to accept.
	Verify   string   `json:"verify,omitempty"`
	IDs      []string `json:"ids,omitempty"`
	Baseline bool     `json:"baseline,omitempty"`
	Plan     []byte   `json:"plan,omitempty"` // the target's share of it, packed
	Author   string   `json:"author,omitempty"`
}

// outcome holds a pb.Verdict or a pb.AcceptResponse.
type outcome struct {
	answer proto.Message
	err    error
}

func (w *watcher) serve(ctx context.Context, r request, done chan<- outcome) {
	if r.Verify == "" {
		accepted, err := w.accept(r)
		done <- outcome{&pb.AcceptResponse{Accepted: accepted}, err}
		return
	}
	now := time.Now()
	w.verifying = append(w.verifying, &verification{id: r.Verify, asked: now, abandoned: ctx.Done(), done: done})
	w.askRead(now)
	w.askLook(now)
}

func (w *watcher) accept(r request) (accepted []*pb.Finding, err error) {
	ids := r.IDs
	if r.Plan != nil {
		if ids, err = w.wantedBy(share{packed: r.Plan}); err != nil {
			return nil, err
		}
	}
	w.ledger.Edit(func(page *alerts.Page) {
		if r.Baseline {
			for _, entry := range page.Entries() {
				ids = append(ids, entry.Finding.Id)
			}
			for id, d := range w.capped {
				page.Excuse(d.finding, d.path.Exact())
				delete(w.capped, id)
			}
		}
		for _, id := range ids {
			if finding := page.Accept(id, r.Author); finding != nil {
				accepted = append(accepted, finding)
			}
			delete(w.absorbed, id)
		}
		w.fillRoom(page)
	})
	return accepted, nil
}

// wantedBy returns the absorbed findings at which a plan wants just what the device has.
func (w *watcher) wantedBy(packed share) (ids []string, err error) {
	plan, err := packed.unpack()
	if err != nil {
		return nil, err
	}
	if !w.tree.Exists() {
		return nil, fmt.Errorf("%s has not been read yet", w.target.Name)
	}
	e := assess.Expect(w.target, []*assess.TargetIntent{plan}, w.tree)
	differences := compare.All(e.Claims, w.tree, compare.Options{})
	for id, a := range w.absorbed {
		overlaps := func(f model.Finding) bool { return f.Path.HasPrefix(a.path) || a.path.HasPrefix(f.Path) }
		// A plan that is silent about a node does not want it, unless the device lacks it too.
		speaks := e.Claims.Root().At(a.path) != nil ||
			!w.tree.At(a.path).Exists() && e.Owners[assess.OwnerName{DocumentName: assess.DocumentName{Intent: plan.Intent}, Address: a.finding.Resource}] != nil
		if a.finding.Intent == plan.Intent && speaks && !slices.ContainsFunc(differences, overlaps) {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	return ids, nil
}

// verification waits for a read of the device and a look at the intent that both start after it was asked.
type verification struct {
	id        string
	asked     time.Time
	abandoned <-chan struct{}
	done      chan<- outcome
}

func (w *watcher) answerVerifications() {
	w.verifying = slices.DeleteFunc(w.verifying, func(v *verification) bool {
		select {
		case <-v.abandoned:
			return true
		default:
		}
		switch {
		case w.reading.Started.Before(v.asked):
			return false
		case w.reading.Err != nil:
			v.done <- outcome{err: errors.New("the target is unknown: " + w.problem())}
		case w.outlook.unreadable != "":
			v.done <- outcome{err: fmt.Errorf("the intent %s cannot be read", w.outlook.unreadable)}
		case w.next != nil || w.outlook.lookedAt.Before(v.asked):
			w.askLook(w.judgedAt) // a new edition may have brought documents that were not looked at
			return false
		default:
			v.done <- outcome{answer: w.verdict(v.id)}
		}
		return true
	})
}

func (w *watcher) verdict(id string) *pb.Verdict {
	verdict := &pb.Verdict{Labels: w.target.Labels, Lock: pb.LockFree}
	if w.outlook.lock >= backend.LockOther {
		verdict.Lock = pb.LockHeld
	} else if w.outlook.lockUnknown {
		verdict.Lock = pb.LockUnknown
	}
	fresh := w.describeAnew(id)
	w.ledger.Edit(func(page *alerts.Page) {
		entry, ok := page.Entry(id)
		_, isAbsorbed := w.absorbed[id]
		if !ok || entry.Accepted || !isAbsorbed && fresh == nil {
			return
		}
		moved := slices.MaxFunc([]time.Time{entry.MovedAt, entry.Finding.FirstSeen.AsTime()}, time.Time.Compare)
		verdict.Finding, verdict.SettlesAt = entry.Finding, timestamppb.New(moved.Add(w.config.Settle))
		if !isAbsorbed {
			f := proto.CloneOf(entry.Finding)
			f.Kind, f.Expected, f.Actual, f.Fix = fresh.Kind, fresh.Expected, fresh.Actual, fresh.Fix
			verdict.Finding = f
		}
	})
	return verdict
}

// describeAnew returns a drift as the tree has it now, or nil. Its fix may have changed although it has not:
// a fix can name its neighbours, or its place in a list.
func (w *watcher) describeAnew(id string) *pb.Finding {
	if w.drifts[id] == nil {
		return nil
	}
	e := w.expected()
	for _, f := range compare.All(e.Claims, w.tree, e.Options()) {
		if assess.ID(w.target.Name, f) == id {
			return e.Describe(f, w.tree)
		}
	}
	return nil
}
