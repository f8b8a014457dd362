package remediate

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"google.golang.org/protobuf/encoding/protojson"

	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

const (
	driftEvents = "netdrift.drift.>"
	ackWait     = 30 * time.Second
	// pollWait is how long the consumer may be quiet before its health is checked.
	pollWait  = 5 * time.Second
	takenWait = time.Second
	// maxRetryShift lets the wait after errors double up to 16 times retry_after.
	maxRetryShift = 4
)

var errPaused = errors.New("somebody has paused the consumer, so nothing is repaired")

// consume handles events until the consumer fails.
func (s *session) consume(ctx context.Context, resume bool) error {
	consumer, err := s.subscribe(ctx, resume)
	if err != nil {
		return err
	}
	if err := s.openBucket(ctx); err != nil {
		return err
	}
	s.subscribed.Store(true)
	s.logger.Info("waiting for events", "consumer", s.config.group(), "dry_run", s.config.DryRun)

	for ctx.Err() == nil {
		poll, cancel := context.WithTimeout(ctx, min(pollWait, s.config.Limits.RetryAfter<<maxRetryShift))
		message, err := consumer.Next(jetstream.FetchContext(poll))
		cancel()
		switch {
		case errors.Is(err, nats.ErrTimeout) || errors.Is(err, context.DeadlineExceeded):
			err = checkConsumer(ctx, consumer)
		case err == nil:
			s.handle(ctx, message)
		}
		if err != nil {
			return err
		}
	}
	return ctx.Err()
}

func (s *session) subscribe(ctx context.Context, resume bool) (jetstream.Consumer, error) {
	name := s.config.group()
	consumer, err := s.stream.CreateOrUpdateConsumer(ctx, pb.Stream, jetstream.ConsumerConfig{
		Durable: name, FilterSubject: driftEvents, AckPolicy: jetstream.AckExplicitPolicy, AckWait: ackWait,
		MaxAckPending: -1, // deferred events are pending, and must not hold up the others
	})
	switch {
	case err != nil:
		return nil, fmt.Errorf("making the consumer %s on the stream %s: %w", name, pb.Stream, err)
	case !consumer.CachedInfo().Paused:
		return consumer, nil
	case !resume:
		return nil, errPaused
	}
	if _, err := s.stream.ResumeConsumer(ctx, pb.Stream, name); err != nil {
		return nil, errPaused
	}
	s.logger.Warn("the consumer was paused, and has been resumed", "consumer", name)
	return consumer, nil
}

// checkConsumer tells a consumer that is idle from one that is gone, paused or changed, which is just as quiet.
func checkConsumer(ctx context.Context, consumer jetstream.Consumer) error {
	info, err := consumer.Info(ctx)
	switch {
	case err != nil:
		return err
	case info.Paused:
		return errPaused
	case info.Config.FilterSubject != driftEvents || info.Config.MaxAckPending > 0:
		return errors.New("somebody has changed the consumer")
	}
	return nil
}

// handle ignores the errors of acknowledgements, since the target's state answers a message that comes again.
func (s *session) handle(ctx context.Context, message jetstream.Msg) {
	event, meta, ok := parseEvent(message)
	if !ok {
		s.logger.Warn("dropped a message that is no drift event", "subject", message.Subject())
		_ = message.Term()
		return
	}
	if event.GetType() != pb.TypeOpened && event.GetType() != pb.TypeUpdated {
		if s.config.asksForApproval {
			s.schedule.add(event.GetTarget(), 0) // to withdraw a proposal for the resolved finding
		}
		_ = message.Ack()
		return
	}

	var wait time.Duration
	stop := keepAlive(message)
	err := s.exclusively(ctx, func() (err error) {
		wait, err = s.decide(ctx, &job{finding: event.GetFinding(), labels: event.GetLabels(), event: event, message: meta.Sequence.Stream})
		return err
	})
	stop()

	retryAfter := s.config.Limits.RetryAfter
	switch {
	case err == nil && wait == 0:
		_ = message.DoubleAck(context.WithoutCancel(ctx))
	case err == nil:
		// A long wait is cut short now and then, since the limits may be raised or the finding be gone.
		_ = message.NakWithDelay(min(wait, retryAfter<<maxRetryShift))
	case errors.Is(err, errTaken) || ctx.Err() != nil:
		_ = message.NakWithDelay(min(takenWait, retryAfter))
	default:
		s.errors.Inc()
		s.logger.Warn("cannot decide yet; trying again", "target", event.GetTarget(), "finding", event.GetFinding().GetId(), "err", err)
		_ = message.NakWithDelay(retryAfter << min(meta.NumDelivered-1, maxRetryShift))
	}
}

// parseEvent returns a drift event whose finding has the event's target, platform and seq.
func parseEvent(message jetstream.Msg) (event *pb.Event, meta *jetstream.MsgMetadata, ok bool) {
	event = new(pb.Event)
	meta, err := message.Metadata()
	if err == nil {
		err = protojson.UnmarshalOptions{DiscardUnknown: true}.Unmarshal(message.Data(), event)
	}
	if err != nil || event.Subject() != message.Subject() || event.GetTarget() == "" || event.GetFinding().GetId() == "" {
		return nil, nil, false
	}
	event.Finding.Target, event.Finding.Platform, event.Finding.Seq = event.GetTarget(), event.GetPlatform(), event.GetSeq()
	return event, meta, true
}

// keepAlive stops the broker from giving a message to another remediator while this one is at work on it.
func keepAlive(message jetstream.Msg) (stop func()) {
	done := make(chan struct{})
	go func() {
		tick := time.Tick(ackWait / 3)
		for {
			select {
			case <-done:
				return
			case <-tick:
				_ = message.InProgress()
			}
		}
	}()
	return func() { done <- struct{}{} }
}
