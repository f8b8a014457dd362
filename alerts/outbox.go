package alerts

import (
	"context"
	"errors"
	"slices"
	"time"

	"google.golang.org/protobuf/proto"

	recordpb "github.com/netdrift/netdrift/alerts/internal/record"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

const (
	retryEvery = 500 * time.Millisecond
	// publishFor is how long publishing may keep newer changes from being stored.
	publishFor = time.Second
	// fenceLife is how long after a write its events may still be published. It is far less than the time for which the stream
	// drops repeats, so an instance that wakes from any pause can send only what its successor sends too.
	fenceLife = time.Minute
	// lastSaveTimeout bounds the write with which a record is closed.
	lastSaveTimeout = time.Second
	// maxInFlight bounds the records that store at one time, and those that publish.
	maxInFlight = 64
	// Waiting events are merged once there are this many more than findings.
	spareEvents = 1000
	// These say how many change events, and how many events about health, outlast a merge.
	maxChangeEvents, maxHealthEvents = 5000, 200
)

func (r *Record) startFlush() {
	if r.flushing || !r.dirty && len(r.stored.Outbox) == 0 && !r.needsCheck() || r.ctx.Err() != nil {
		return
	}
	r.flushing, r.idle = true, make(chan struct{})
	r.writers.Go(func() {
		for r.flushOnce() {
		}
	})
}

// flushOnce stores what has changed and publishes what is stored. It reports whether to go on.
func (r *Record) flushOnce() bool {
	started := time.Now()
	batch, more, err := r.store()
	if !more {
		return false
	}
	if err != nil {
		r.mu.Lock()
		r.dirty = true
		r.mu.Unlock()
		r.retry(err)
		return true
	}
	r.mu.Lock()
	r.storedAsOf = started
	unchecked := r.needsCheck()
	r.mu.Unlock()
	if unchecked && r.ctx.Err() == nil {
		if err := r.checkAgainstStream(); err != nil {
			r.retry(err)
		}
		return true
	}
	sent, err := r.publish(batch)
	if sent > 0 {
		r.mu.Lock()
		r.stored.Outbox, r.dirty = slices.Delete(r.stored.Outbox, 0, sent), true
		r.mu.Unlock()
	}
	if err != nil {
		r.retry(err)
	}
	return true
}

// store waits for its turn, writes the record as it then is, and returns the events that may go out.
func (r *Record) store() (batch []*pb.Event, more bool, err error) {
	select {
	case r.manager.storing <- struct{}{}:
		defer func() { <-r.manager.storing }()
	case <-r.ctx.Done(): // there is then no work to take
	}
	value, batch, more := r.takeWork()
	if value != nil {
		err = r.save(value)
	}
	return batch, more, err
}

func (r *Record) takeWork() (value *encoded, batch []*pb.Event, more bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	stored := r.stored
	if r.ctx.Err() != nil || !r.dirty && len(stored.Outbox) == 0 && !r.needsCheck() {
		r.flushing, stored.Outbox = false, slices.Clone(stored.Outbox)
		close(r.idle)
		return nil, nil, false
	}
	offered := slices.IndexFunc(stored.Outbox, func(e *pb.Event) bool { return e.Seq > stored.Offered })
	if offered < 0 {
		offered = len(stored.Outbox)
	}
	if waiting := stored.Outbox[offered:]; r.overflows(waiting) {
		kept := merge(waiting)
		r.manager.dropped.Add(uint64(len(waiting) - len(kept))) // merging only shortens
		stored.Outbox, r.dirty = append(stored.Outbox[:offered:offered], kept...), true
	}
	if offered == 0 && len(stored.Outbox) > 0 {
		offered, stored.Offered, r.dirty = len(stored.Outbox), stored.Seq, true
	}
	if created := r.manager.publisher.Stream().Created; stored.StreamCreated == 0 && !created.IsZero() {
		stored.StreamCreated = created.UnixNano() // This saves a new record a second write.
	}
	if r.dirty || len(stored.Outbox) > 0 && time.Since(r.savedAt) > fenceLife {
		var err error
		value, err = r.marshal()
		if err != nil {
			r.cancel(err) // whoever opens the record again starts from what is stored
		}
		r.dirty = false
	}
	if r.ctx.Err() != nil {
		return nil, nil, true
	}
	return value, slices.Clone(stored.Outbox[:offered]), true
}

// saveLast stores what changed while the last flush was waiting for an absent broker.
func (r *Record) saveLast() {
	r.mu.Lock()
	if !r.dirty || errors.Is(context.Cause(r.ctx), errLost) {
		r.mu.Unlock()
		return
	}
	value, err := r.marshal()
	r.mu.Unlock()
	if err != nil {
		return
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(r.ctx), lastSaveTimeout)
	defer cancel()
	// If this fails, the next holder finds the drift again.
	if revision, err := r.put(ctx, value); err == nil {
		r.revision.Store(revision)
	}
}

// overflows reports whether so many events wait that they must be merged.
func (r *Record) overflows(waiting []*pb.Event) bool {
	changes := 0
	for _, event := range waiting {
		if event.Change != nil {
			changes++
		}
	}
	return changes > maxChangeEvents+spareEvents || len(waiting)-changes > spareEvents+2*max(r.shown, r.manager.policy.Load().MaxFindings)
}

// save writes the record unless another instance has taken it over.
func (r *Record) save(value *encoded) error {
	started := time.Now()
	revision, err := r.put(r.ctx, value)
	if err == nil {
		r.revision.Store(revision)
		r.savedAt = started
		return nil
	}
	// The write may have arrived after all, or the store may have lost earlier ones.
	current, revision, getErr := r.manager.store.Get(r.ctx, string(r.key))
	if getErr != nil || revision == r.revision.Load() {
		return err
	}
	var stored recordpb.Record
	_ = proto.Unmarshal(current, &stored) // a damaged record is nobody's
	// Before our first write, any other holder's is one that we have not seen.
	if r.outrankedBy(&stored) || r.savedAt.IsZero() && stored.Holder != r.stored.Holder {
		r.cancel(errLost)
		return errLost
	}
	r.revision.Store(revision)
	return err
}

// publish sends events one at a time, which keeps their order through every failure.
func (r *Record) publish(batch []*pb.Event) (sent int, err error) {
	if len(batch) == 0 {
		return 0, nil
	}
	select {
	case r.manager.publishing <- struct{}{}:
		defer func() { <-r.manager.publishing }()
	case <-time.After(publishFor):
		return 0, nil
	case <-r.ctx.Done():
		return 0, nil
	}
	for started := time.Now(); sent < len(batch) && time.Since(started) < publishFor && time.Since(r.savedAt) <= fenceLife; sent++ {
		if err := r.manager.publish(r.ctx, batch[sent]); err != nil {
			return sent, err
		}
	}
	return sent, nil
}

// publish sends one event, shortened if need be. It gives up on an event that can never fit, which would block all later ones.
func (m *Manager) publish(ctx context.Context, event *pb.Event) error {
	ctx, cancel := context.WithTimeout(ctx, 2*publishFor)
	defer cancel()
	refusal := m.publisher.Publish(ctx, Message(event))
	err := refusal
	for i := 0; i < len(shorterForms) && errors.Is(err, ErrTooLarge); i++ {
		err = m.publisher.Publish(ctx, Message(shorterForms[i](event)))
	}
	switch {
	case errors.Is(err, ErrTooLarge):
		m.dropped.Add(1)
		m.log.Error("an event was dropped, because the broker refuses even its shortest form", "subject", event.Subject(), "id", event.Id, "err", err)
		return nil
	case err != nil:
		return err
	case refusal != nil:
		m.shortened.Add(1)
		m.log.Error("an event was shortened, because the broker refuses it whole", "subject", event.Subject(), "id", event.Id, "err", refusal)
	}
	m.published.Add(1)
	return nil
}

func (r *Record) retry(err error) {
	if !errors.Is(err, errLost) {
		r.manager.log.Debug("storing or publishing failed, and is tried again", "key", r.key, "err", err)
		pause(r.ctx, retryEvery)
	}
}

// merge drops the unpublished events that a subscriber does not need in order to end with the same findings.
func merge(events []*pb.Event) []*pb.Event {
	first, last := map[string]*pb.Event{}, map[string]*pb.Event{}
	health, changes := 0, 0
	for _, event := range events {
		if event.Change != nil {
			changes++
			continue
		}
		if event.Finding == nil {
			health++
			continue
		}
		last[event.Finding.Id] = event
		if first[event.Finding.Id] == nil {
			first[event.Finding.Id] = event
		}
	}
	var kept []*pb.Event
	for _, event := range events {
		if event.Change != nil {
			changes--
			if changes < maxChangeEvents {
				kept = append(kept, event)
			}
			continue
		}
		if event.Finding == nil {
			health--
			if health < maxHealthEvents || event.Type == pb.TypeTargetAdded {
				kept = append(kept, event)
			}
			continue
		}
		known := first[event.Finding.Id].Type != pb.TypeOpened
		switch {
		case event != last[event.Finding.Id] || !known && event.Type == pb.TypeResolved:
			continue
		case !known:
			event.Type = pb.TypeOpened
		case event.Type == pb.TypeOpened:
			event.Type = pb.TypeUpdated
		}
		kept = append(kept, event)
	}
	return kept
}
