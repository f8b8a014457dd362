package scrape

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/netdrift/netdrift/alerts"
	"github.com/netdrift/netdrift/internal/daemon/drift"
	"github.com/netdrift/netdrift/internal/daemon/intentcache"
	"github.com/netdrift/netdrift/internal/daemon/wait"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// requestTimeout bounds what is asked of one target.
const requestTimeout = time.Minute

// Request is something asked of one target's worker. It travels between the instances of a cluster as JSON.
type Request struct {
	Target string `json:"target"`
	// VerifyRequest is answered with a pb.Verdict.
	VerifyRequest *pb.VerifyRequest `json:"verify_request,omitempty"`

	// Without VerifyRequest, these say which findings to accept. The answer is a pb.AcceptResponse.
	IDs    []string `json:"ids,omitempty"`
	All    bool     `json:"baseline,omitempty"`
	Plan   []byte   `json:"plan,omitempty"` // The target's part of a plan, packed.
	Author string   `json:"author,omitempty"`
	Reason string   `json:"reason,omitempty"`
	// Undo holds the ids of findings whose acceptance is taken back.
	Undo []string `json:"undo,omitempty"`
}

// call is a Request on its way through this instance.
type call struct {
	Request
	received  time.Time
	abandoned <-chan struct{}
	done      chan<- response
}

type response struct {
	answer proto.Message
	err    error
}

// Send takes a request to the target's worker, wherever that runs, and decodes its answer.
func (m *Manager) Send(ctx context.Context, request Request, answer proto.Message) error {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	body, err := json.Marshal(request)
	if err != nil {
		return err
	}
	if key := alerts.TargetKey(request.Target); m.Member != nil && m.runningTask(key) == nil {
		body, err = m.Member.Ask(ctx, string(key), body)
	} else {
		body, err = m.Answer(ctx, body)
	}
	if err != nil {
		return err
	}
	return proto.Unmarshal(body, answer)
}

// Answer serves an encoded request for a target of this instance.
func (m *Manager) Answer(ctx context.Context, body []byte) ([]byte, error) {
	var request Request
	if err := json.Unmarshal(body, &request); err != nil {
		return nil, err
	}
	t := m.runningTask(alerts.TargetKey(request.Target))
	if t == nil {
		return nil, fmt.Errorf("%s is not watched here at the moment", request.Target)
	}
	done := make(chan response, 1)
	for requests := t.requests; ; requests = nil {
		select {
		case requests <- call{Request: request, received: time.Now(), abandoned: ctx.Done(), done: done}:
		case result := <-done:
			if result.err != nil {
				return nil, result.err
			}
			if _, accepts := result.answer.(*pb.AcceptResponse); accepts {
				if err := m.Alerts.AwaitStored(ctx, t.key); err != nil {
					return nil, fmt.Errorf("it is done, but not stored yet, so a restart may undo it: %w", err)
				}
			}
			return proto.Marshal(result.answer)
		case <-t.ended:
			return nil, fmt.Errorf("%s has moved or changed; try again", request.Target)
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

func (w *worker) serve(c call) {
	if c.VerifyRequest != nil {
		w.verifications = append(w.verifications, &c)
		w.request(drift.Next{ReadAfter: c.received})
		return
	}
	accepted, err := w.accept(c.Request)
	c.done <- response{&pb.AcceptResponse{Accepted: accepted}, err}
}

func (w *worker) accept(request Request) ([]*pb.Finding, error) {
	now, ids, by := time.Now(), request.IDs, alerts.Acceptance{Author: request.Author, Reason: request.Reason}
	switch {
	case request.Undo != nil:
		return w.tracker.Unaccept(now, request.Undo, by)
	case request.All:
		ids = w.tracker.AllIDs(now)
	case request.Plan != nil:
		plan, err := intentcache.PackedIntent{Data: request.Plan}.Unpack()
		if err != nil {
			return nil, err
		}
		ids, err = w.tracker.WantedBy(plan)
		if err != nil {
			return nil, err
		}
	}
	return w.tracker.Accept(now, ids, by), nil
}

// answerVerifications answers those for which the device has been read and the intents polled.
func (w *worker) answerVerifications() {
	w.verifications = slices.DeleteFunc(w.verifications, func(c *call) bool {
		if wait.IsClosed(c.abandoned) {
			return true
		}
		verdict, next, err := w.tracker.Verify(time.Now(), c.received, c.VerifyRequest)
		if verdict == nil && err == nil {
			w.request(next)
			return false
		}
		c.done <- response{verdict, err}
		return true
	})
}
