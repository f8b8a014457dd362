package alerts

import (
	"slices"
	"strings"
	"time"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	recordpb "github.com/netdrift/netdrift/alerts/internal/record"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// Stream is what a Manager knows of the stream of events.
type Stream struct {
	// Created tells one stream from another of the same name. It is zero while the stream has not been reached.
	Created time.Time
	// MaxAge is how long it keeps an event, or zero for ever.
	MaxAge time.Duration
}

// checkedKinds are the kinds of event that go out under their target's name.
var checkedKinds = []string{"drift", "target", "change"}

// MarkRestored returns a stored value as it is to be restored from a backup. A record then announces its findings anew.
func MarkRestored(key string, value []byte) []byte {
	stored := &recordpb.Record{}
	if !strings.HasPrefix(key, kindTarget+".") || proto.Unmarshal(value, stored) != nil {
		return value
	}
	stored.Restored = true
	marked, err := proto.Marshal(stored)
	if err != nil {
		return value
	}
	return marked
}

// needsCheck reports whether the record must be compared with the stream before it publishes. The caller holds r.mu.
func (r *Record) needsCheck() bool {
	created := r.manager.publisher.Stream().Created
	return r.stored.Target != nil && (r.openedAt > 0 || !created.IsZero() && created.UnixNano() != r.stored.StreamCreated)
}

// checkAgainstStream notices when the record and the stream no longer agree, because one has gone back in time or
// has been lost. Subscribers would then hold findings that never resolve, or lack some that are open.
func (r *Record) checkAgainstStream() error {
	r.mu.Lock()
	target, epoch, asks := r.stored.Target, r.stored.Epoch, r.openedAt > 0
	r.mu.Unlock()
	var heard uint32
	if asks && target != nil {
		var err error
		heard, err = r.latestOnStream(target, epoch)
		if err != nil {
			return err
		}
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	stored, stream := r.stored, r.manager.publisher.Stream()
	tx := &Tx{record: r, policy: r.manager.policy.Load(), now: time.Now()}
	isAnother := stored.StreamCreated != 0 && stored.StreamCreated != stream.Created.UnixNano()
	switch {
	case stored.Target == nil: // It has just been retired.
	case stored.Restored:
		tx.replaceOutbox(heard)
	case heard > r.openedAt:
		r.manager.damaged.Add(1)
		r.manager.log.Error("the store has lost its latest changes, so this target's findings are announced anew", "target", target.Name)
		tx.replaceOutbox(heard)
	// Where nothing is open, the event that resolved the last finding may be among the lost.
	case isAnother && (r.shown > 0 || tx.lastPublished(stream) > 0), asks && heard < tx.lastPublished(stream):
		r.manager.log.Warn("the stream has lost events, so this target's findings are announced anew", "target", target.Name)
		tx.announceAnew()
	}
	if !stream.Created.IsZero() && stored.StreamCreated != stream.Created.UnixNano() {
		stored.StreamCreated, r.dirty = stream.Created.UnixNano(), true
	}
	stored.Restored, r.openedAt = false, 0
	return nil
}

// latestOnStream returns the greatest seq among the record's events on the stream.
func (r *Record) latestOnStream(target *pb.Target, epoch string) (heard uint32, err error) {
	for _, kind := range checkedKinds {
		subject := (&pb.Event{Type: "netdrift." + kind + ".*", Platform: target.Platform, Target: target.Name}).Subject()
		body, err := r.manager.publisher.Latest(r.ctx, subject)
		if err != nil {
			return 0, err
		}
		event := &pb.Event{}
		if (protojson.UnmarshalOptions{DiscardUnknown: true}).Unmarshal(body, event) == nil && strings.HasPrefix(event.Id, epoch+"-") {
			heard = max(heard, event.Seq)
		}
	}
	return heard, nil
}

// lastPublished returns the seq of the latest published event about a finding that the stream should still have, or zero.
func (tx *Tx) lastPublished(stream Stream) uint32 {
	stored := tx.record.stored
	for _, event := range slices.Backward(stored.History) {
		isPublished := len(stored.Outbox) == 0 || event.Seq < stored.Outbox[0].Seq
		// Near its end, an event may have expired by the server's clock.
		isKept := stream.MaxAge == 0 || tx.now.Sub(event.Time.AsTime()) < stream.MaxAge/2
		if event.Finding != nil && isPublished && isKept {
			return event.Seq
		}
	}
	return 0
}

// replaceOutbox is announceAnew for a record that has gone back in time. Its waiting events are out of date,
// except for the changes, and what follows must be numbered from after the stream's latest seq.
func (tx *Tx) replaceOutbox(heard uint32) {
	stored := tx.record.stored
	waiting := stored.Outbox
	stored.Seq, stored.Outbox = max(stored.Seq, heard), nil
	tx.announceAnew()
	for _, event := range waiting {
		// Up to openedAt the numbers are those of the lost time, in which the stream may have had the event.
		if event.Change != nil && (event.Seq > heard || event.Seq > tx.record.openedAt) {
			tx.Emit(&pb.Event{Type: event.Type, Change: event.Change, Message: event.Message})
		}
	}
}

// announceAnew tells subscribers to forget the target's findings, and then publishes the open findings again.
func (tx *Tx) announceAnew() {
	tx.Emit(&pb.Event{Type: pb.TypeTargetAdded})
	for _, entry := range tx.record.entries {
		if isShown(entry) {
			tx.emitFinding(proto.CloneOf(entry), pb.TypeOpened, "")
		}
	}
}
