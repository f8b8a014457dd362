package remediate

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
	"strconv"
	"strings"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/netdrift/netdrift/internal/remediate/repairs"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// The outcomes that a remediator publishes.
const (
	Fixed     = pb.RepairFixed     // the fix was written, and the finding is gone
	Saved     = pb.RepairSaved     // the fix is saved on NDO, and is not deployed yet
	Delegated = pb.RepairDelegated // a webhook or a command took the finding
	Proposed  = pb.RepairProposed  // the repair waits for a person's approval
	Withdrawn = pb.RepairWithdrawn // the drift ended or changed while its repair waited
	DryRun    = "dry_run"          // the finding would have been acted on
	Skipped   = "skipped"          // the finding is not the remediator's to act on
	Deferred  = "deferred"         // the finding will be looked at again
	Halted    = "halted"           // too much drifted at once, so a person decides
	Failed    = pb.RepairFailed    // the repair did not work, so a person decides
)

const maxMessage = 400

// outcome is a decision about a finding. The zero outcome is no decision yet.
type outcome struct {
	Name    string `json:"name"`
	Reason  string `json:"reason,omitzero"`
	Message string `json:"message"`

	wait time.Duration // until a deferred finding is looked at again
}

func newOutcome(name, reason, format string, args ...any) outcome {
	message := fmt.Sprintf(format, args...)
	if len(message) > maxMessage {
		message = message[:maxMessage] + "…"
	}
	return outcome{Name: name, Reason: reason, Message: strings.ToValidUTF8(message, "")}
}

func skipped(reason, format string, args ...any) outcome {
	return newOutcome(Skipped, reason, format, args...)
}

func deferred(reason string, wait time.Duration, format string, args ...any) outcome {
	o := newOutcome(Deferred, reason, format, args...)
	o.wait = wait
	return o
}

func (o outcome) decided() bool { return o.Name != "" }

// final reports whether the outcome is the last word on the finding as it is now.
func (o outcome) final() bool {
	return o.decided() && !slices.Contains([]string{Deferred, Proposed, Withdrawn}, o.Name)
}

// leftToPerson reports whether the outcome holds until the finding resolves, however it changes meanwhile.
func (o outcome) leftToPerson() bool {
	return slices.Contains([]string{Failed, Halted, pb.RepairRejected, pb.RepairUndone}, o.Name)
}

// notice is an outcome for one finding, as it is published.
type notice struct {
	outcome
	finding *pb.Finding
	labels  map[string]string
	repair  *pb.Repair // nil if there is none
	// message is the stream's number of an event that is answered without a record, as a replay is.
	message uint64
}

// conclude records an outcome in the finding's log, and publishes it unless it has been published already.
// The caller holds the target's lease, and saves the state afterwards, whether or not this fails.
func (s *session) conclude(ctx context.Context, state *targetState, n notice) error {
	f := n.finding
	if log := state.Logs[f.GetId()]; log != nil && log.FirstSeen.After(f.GetFirstSeen().AsTime()) {
		return s.publish(ctx, n) // the log is of a later opening by now
	}
	log := state.logOf(f, s.now())
	published := !log.Unannounced && log.Outcome.Name == n.Name && log.Outcome.Reason == n.Reason &&
		(n.repair == nil || n.repair.GetId() == log.Repair)
	log.Outcome = n.outcome
	if n.repair != nil {
		log.Repair = n.repair.GetId()
	}
	if published {
		return nil
	}
	err := s.publish(ctx, n)
	log.Unannounced = err != nil
	return err
}

// concludeRepair gives all findings of a repair one outcome.
func (s *session) concludeRepair(ctx context.Context, state *targetState, repair *pb.Repair, o outcome) error {
	var firstErr error
	for _, f := range repair.GetFindings() {
		err := s.conclude(ctx, state, notice{outcome: o, finding: f, labels: repair.GetLabels(), repair: repair})
		if firstErr == nil {
			firstErr = err
		}
	}
	return firstErr
}

// publish puts an outcome on the stream, in the log and in the metrics. A shutdown does not stop it.
func (s *session) publish(ctx context.Context, n notice) error {
	f := n.finding
	id := repairs.EventID(s.config.group(), f.GetTarget(), f.GetId(), f.GetFirstSeen().AsTime().String(), strconv.Itoa(int(f.GetSeq())),
		strconv.FormatUint(n.message, 10), n.Name, n.Reason, n.repair.GetId())
	err := s.repairs.Publish(context.WithoutCancel(ctx), &pb.Event{
		Id: id, Type: pb.TypeRemediation + n.Name, Time: timestamppb.New(s.now()), Seq: f.GetSeq(),
		Target: f.GetTarget(), Platform: f.GetPlatform(), Labels: n.labels, Finding: f,
		Reason: n.Reason, Message: n.Message, Author: s.config.group(), Repair: repairs.Summary(n.repair, f),
	})
	if err != nil {
		return err
	}
	s.outcomes.WithLabelValues(n.Name).Inc()
	level := slog.LevelInfo
	if n.leftToPerson() {
		level = slog.LevelError
	}
	s.logger.Log(ctx, level, "remediation", "outcome", n.Name, "reason", n.Reason, "message", n.Message,
		"target", f.GetTarget(), "finding", f.GetId(), "kind", f.GetKind(), "path", f.GetPath(), "repair", n.repair.GetId())
	return nil
}
