package cluster

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
)

const (
	errorHeader = "Netdrift-Error"
	answerTime  = time.Minute
)

// The subject lies outside netdrift.>, so that the stream does not keep requests.
func (m *Member) subject(member string) string {
	return "netdrift_cluster." + m.cluster + "." + member
}

// Ask sends a request to the member that owns a key, and returns its answer.
func (m *Member) Ask(ctx context.Context, key string, request []byte) ([]byte, error) {
	owner := m.View().Owner(key)
	if owner == "" {
		return nil, errors.New("this instance has no lease, so it cannot tell which one to ask")
	}
	ctx, cancel := context.WithTimeout(ctx, answerTime)
	defer cancel()
	reply, err := m.leases.Conn().RequestWithContext(ctx, m.subject(owner), request)
	if err != nil {
		return nil, err
	}
	if reply.Header.Get(errorHeader) != "" {
		return nil, errors.New(string(reply.Data))
	}
	return reply.Data, nil
}

// Answer serves the other members' requests until ctx ends.
func (m *Member) Answer(ctx context.Context, answer func(context.Context, []byte) ([]byte, error)) error {
	requests := make(chan *nats.Msg, 256)
	subscription, err := m.leases.Conn().ChanSubscribe(m.subject(m.id), requests)
	if err != nil {
		return err
	}
	var answering sync.WaitGroup
	defer answering.Wait()
	for {
		select {
		case <-ctx.Done():
			return subscription.Unsubscribe()
		case request := <-requests:
			answering.Go(func() {
				ctx, cancel := context.WithTimeout(ctx, answerTime)
				defer cancel()
				body, err := answer(ctx, request.Data)
				reply := &nats.Msg{Data: body}
				if err != nil {
					reply = &nats.Msg{Header: nats.Header{errorHeader: {"true"}}, Data: []byte(err.Error())}
				}
				_ = request.RespondMsg(reply) // the asker times out
			})
		}
	}
}
