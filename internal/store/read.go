package store

import (
	"context"
	"errors"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// Position is a message's place in the stream of events. The time still finds the place when the stream
// has been deleted or restored and its sequences have started again. A Position may have only a time.
type Position struct {
	Sequence uint64    `json:"sequence"`
	Time     time.Time `json:"time"`
}

// Equal reports whether both are the position of one message.
func (p Position) Equal(other Position) bool {
	return p.Sequence == other.Sequence && p.Time.Equal(other.Time)
}

// Message is the body of an event, with its position.
type Message struct {
	Position
	Body []byte
}

// Read returns up to limit messages that follow a position, and does not wait for new ones.
// The caller keeps the position, since any subscriber of the embedded broker may delete a consumer.
func (b *Broker) Read(ctx context.Context, after Position, limit int) (messages []Message, err error) {
	err = b.call(ctx, func(ctx context.Context) error {
		stream, err := b.js.Stream(ctx, pb.Stream)
		if err != nil {
			return err
		}
		state := stream.CachedInfo().State
		hasNewer := state.LastTime.After(after.Time) || after.Sequence > 0 && state.LastSeq > after.Sequence
		if state.Msgs == 0 || !hasNewer {
			return nil
		}
		consumer, err := consumerAfter(ctx, stream, after)
		if err != nil {
			return err
		}
		// A consumer that cannot be deleted expires.
		defer func() { _ = stream.DeleteConsumer(ctx, consumer.CachedInfo().Name) }()
		messages, err = fetchPending(ctx, consumer, limit)
		return err
	})
	return messages, err
}

func consumerAfter(ctx context.Context, stream jetstream.Stream, after Position) (jetstream.Consumer, error) {
	settings := jetstream.ConsumerConfig{AckPolicy: jetstream.AckNonePolicy, MemoryStorage: true, Replicas: 1, InactiveThreshold: 2 * callTimeout}
	last, err := stream.GetMsg(ctx, max(after.Sequence, 1))
	switch {
	case err == nil && after.Equal(Position{last.Sequence, last.Time}):
		settings.DeliverPolicy, settings.OptStartSeq = jetstream.DeliverByStartSequencePolicy, after.Sequence+1
	case err == nil || errors.Is(err, jetstream.ErrMsgNotFound):
		settings.DeliverPolicy, settings.OptStartTime = jetstream.DeliverByStartTimePolicy, new(after.Time.Add(time.Nanosecond))
	default:
		return nil, err
	}
	return stream.CreateConsumer(ctx, settings)
}

func fetchPending(ctx context.Context, consumer jetstream.Consumer, limit int) ([]Message, error) {
	count := min(uint64(limit), consumer.CachedInfo().NumPending)
	if count == 0 {
		return nil, nil
	}
	batch, err := consumer.Fetch(int(count), jetstream.FetchContext(ctx))
	if err != nil {
		return nil, err
	}
	var messages []Message
	for message := range batch.Messages() {
		metadata, err := message.Metadata()
		if err != nil {
			return nil, err
		}
		if metadata.Sequence.Consumer != uint64(len(messages)+1) {
			return messages, nil // A delivery was lost, and the next Read starts with it.
		}
		messages = append(messages, Message{Position{metadata.Sequence.Stream, metadata.Timestamp}, message.Data()})
	}
	if len(messages) > 0 {
		return messages, nil
	}
	return nil, batch.Error()
}
