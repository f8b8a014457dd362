package repairs

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strings"

	"github.com/netdrift/netdrift/alerts"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// EventID returns the same id for the same words, so that the stream drops an event that is published again.
func EventID(words ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(words, "\x00")))
	return hex.EncodeToString(sum[:16])
}

// Summary returns what the event of one finding says of its repair. Only the first finding's has the edits.
func Summary(repair *pb.Repair, f *pb.Finding) *pb.Repair {
	if repair == nil {
		return nil
	}
	summary := &pb.Repair{Id: repair.GetId(), State: repair.GetState(), Action: repair.GetAction(), Decision: repair.GetDecision()}
	if repair.GetFindings()[0].GetId() == f.GetId() {
		summary.Edits, summary.UndoRefusal = repair.GetEdits(), repair.GetUndoRefusal()
	}
	return summary
}

// Announce publishes a repair's state, once for each of its findings.
func (s Store) Announce(ctx context.Context, repair *pb.Repair, author, message string) error {
	for _, f := range repair.GetFindings() {
		err := s.Publish(ctx, &pb.Event{
			Id:   EventID(repair.GetId(), f.GetId(), repair.GetState(), repair.GetTime().AsTime().String()),
			Type: pb.TypeRemediation + repair.GetState(), Time: repair.GetTime(), Seq: f.GetSeq(),
			Target: repair.GetTarget(), Platform: repair.GetPlatform(), Labels: repair.GetLabels(),
			Finding: f, Repair: Summary(repair, f), Author: author, Message: message,
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// Publish returns once the stream has the event.
func (s Store) Publish(ctx context.Context, event *pb.Event) error {
	if _, err := s.Stream.PublishMsg(ctx, alerts.Message(event)); err != nil {
		return fmt.Errorf("publishing %s: %w", event.GetType(), err)
	}
	return nil
}
