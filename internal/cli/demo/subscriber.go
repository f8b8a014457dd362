package demo

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/nats-io/nats.go"
	"google.golang.org/protobuf/encoding/protojson"

	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// waitTimeout ends a demo that would hang. Each wait really takes a second or two.
const waitTimeout = time.Minute

// subscriber hears the daemon as any other program would: over TCP, from the broker.
type subscriber struct {
	connection   *nats.Conn
	subscription *nats.Subscription
	unclaimed    []*nats.Msg // received while another subject was awaited
}

type delivery struct {
	*nats.Msg
	event *pb.Event
}

func subscribe(url string) (*subscriber, error) {
	connection, err := nats.Connect(url, nats.Name("netdrift demo"), nats.Timeout(waitTimeout))
	if err != nil {
		return nil, fmt.Errorf("connecting to %s: %w", url, err)
	}
	subscription, err := connection.SubscribeSync("netdrift.>")
	if err == nil {
		err = connection.Flush()
	}
	if err != nil {
		connection.Close()
		return nil, fmt.Errorf("subscribing at %s: %w", url, err)
	}
	return &subscriber{connection: connection, subscription: subscription}, nil
}

func (s *subscriber) close() { s.connection.Close() }

// await returns the oldest message on a subject that it has not returned before.
func (s *subscriber) await(ctx context.Context, subject string) (delivery, error) {
	ctx, cancel := context.WithTimeout(ctx, waitTimeout)
	defer cancel()
	for {
		if i := slices.IndexFunc(s.unclaimed, func(m *nats.Msg) bool { return m.Subject == subject }); i >= 0 {
			d := delivery{s.unclaimed[i], new(pb.Event)}
			s.unclaimed = slices.Delete(s.unclaimed, i, i+1)
			return d, protojson.Unmarshal(d.Data, d.event)
		}
		message, err := s.subscription.NextMsgWithContext(ctx)
		if err != nil {
			return delivery{}, fmt.Errorf("waiting for an event on %s: %w", subject, err)
		}
		s.unclaimed = append(s.unclaimed, message)
	}
}
