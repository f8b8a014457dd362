package alerts

import (
	"strings"
	"time"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// checkAgainstStream notices a record that has gone back in time, by a power cut, damage or a restored backup.
// Its next events would reuse ids, which the stream drops, and what subscribers hold from the lost time would never resolve.
func (r *Record) checkAgainstStream() error {
	r.mu.Lock()
	target, epoch := r.stored.Target, r.stored.Epoch
	r.mu.Unlock()
	var heard uint32
	for _, types := range []string{"netdrift.drift.*", "netdrift.target.*"} {
		if target == nil {
			break // it has just been retired
		}
		body, err := r.manager.publisher.Latest(r.ctx, (&pb.Event{Type: types, Platform: target.Platform, Target: target.Name}).Subject())
		if err != nil {
			return err
		}
		event := &pb.Event{}
		if (protojson.UnmarshalOptions{DiscardUnknown: true}).Unmarshal(body, event) == nil && strings.HasPrefix(event.Id, epoch+"-") {
			heard = max(heard, event.Seq)
		}
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if heard > r.openedAt && r.stored.Target != nil {
		r.manager.damaged.Add(1)
		r.manager.log.Error("the store has lost its latest changes, so this target's findings are announced anew", "target", target.Name)
		(&Tx{record: r, policy: r.manager.policy.Load(), now: time.Now()}).announceAnew(heard)
	}
	r.openedAt = 0
	return nil
}

// announceAnew replaces the waiting events by all that a subscriber must hold, numbered from after a seq.
func (tx *Tx) announceAnew(after uint32) {
	stored := tx.record.stored
	stored.Seq, stored.Outbox = max(stored.Seq, after), nil
	tx.Emit(&pb.Event{Type: pb.TypeTargetAdded})
	for _, entry := range tx.record.entries {
		if isShown(entry) {
			tx.emitFinding(proto.CloneOf(entry), pb.TypeOpened, "")
		}
	}
}
