package remediate

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"time"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/netdrift/netdrift/internal/client/netconf"
	"github.com/netdrift/netdrift/internal/daemon/wait"
	"github.com/netdrift/netdrift/internal/remediate/repairs"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

const (
	writeTimeout  = time.Minute
	verifyTimeout = time.Minute
	// leftFor is how long after an undo or a rollback the drift that it brings back is left alone if it opens.
	leftFor = 24 * time.Hour

	repairIDLength = 12
)

var errIneffective = errors.New("the target took the fix, and the finding still holds")

// act makes one attempt on a finding that has passed every gate, or proposes it.
func (s *session) act(ctx context.Context, j *job, verdict *pb.Verdict) error {
	repair := s.newRepair(j, verdict)
	if repair.GetAction() == fixAction && len(repair.GetEdits()) == 0 {
		why := cmp.Or(verdict.GetRefusal(), "the fix has no edit in the protocol that the remediator has for the target")
		return s.concludeJob(ctx, j, skipped(reasonNoFix, "%s", why))
	}
	needsApproval := s.needsApproval(repair)
	// A finding that another stands for has had no event, and needs no outcome.
	repair.Findings = slices.DeleteFunc(repair.GetFindings(), isFolded)
	if s.config.DryRun {
		return s.finishDryRun(ctx, j, repair, needsApproval)
	}

	record, err := s.repairs.Get(ctx, repair.GetId())
	if errors.Is(err, repairs.ErrNotFound) {
		record = &repairs.Record{}
	} else if err != nil {
		return err
	}
	approved := isApproved(record.Repair)
	was := record.GetState()
	repair.Decision = record.GetDecision()
	record.Repair = repair
	switch {
	case was == pb.RepairRejected:
		s.leaveToPerson(j.state, repair, newOutcome(was, "", "%s rejected it", repair.GetDecision().GetAuthor()))
		return nil
	case needsApproval && !approved:
		return s.propose(ctx, j.state, record)
	}

	deferral, err := s.store.countAttempt(ctx, j.target(), s.config.Limits, s.now())
	if err != nil {
		return err
	}
	if deferral.decided() {
		return s.concludeJob(ctx, j, deferral)
	}
	if repair.GetAction() != fixAction {
		return s.delegate(ctx, j, record)
	}
	return s.write(ctx, j.state, record)
}

func isFolded(f *pb.Finding) bool { return f.GetSeq() == 0 }

// newRepair returns what the verdict calls for, in the one protocol that will be used.
// Its id is the same whenever the same findings call for the same write, so an approval covers just that.
func (s *session) newRepair(j *job, verdict *pb.Verdict) *pb.Repair {
	repair := &pb.Repair{Findings: []*pb.Finding{proto.CloneOf(j.finding)}}
	if j.rule.Action == fixAction && verdict.GetRepair() != nil {
		repair = proto.CloneOf(verdict.GetRepair())
		writer := s.config.writers[j.target()]
		repair.Edits, repair.Undo = writer.own(repair.GetEdits()), writer.own(repair.GetUndo())
		if len(repair.GetUndo()) == 0 {
			repair.UndoRefusal = cmp.Or(repair.GetUndoRefusal(), "the way back cannot be written over "+writer.protocol)
		}
	}
	repair.Target, repair.Platform, repair.Labels = j.target(), j.finding.GetPlatform(), j.labels
	repair.Remediator, repair.Action = s.config.group(), j.rule.Action

	words := []string{repair.GetRemediator(), repair.GetTarget(), repair.GetAction()}
	for _, f := range repair.GetFindings() {
		f.Fix = nil
		words = append(words, f.GetId(), f.GetFirstSeen().AsTime().String(), f.GetExpected(), f.GetActual())
	}
	for _, edit := range repair.GetEdits() {
		words = append(words, edit.GetOperation(), edit.GetPath(), edit.GetBody())
	}
	repair.Id = repairs.EventID(words...)[:repairIDLength]
	return repair
}

// finishDryRun is the last step of a dry run. It counts the attempt, so that the limits show their effect too.
func (s *session) finishDryRun(ctx context.Context, j *job, repair *pb.Repair, needsApproval bool) error {
	deferral, err := s.store.countAttempt(ctx, j.target(), s.config.Limits, s.now())
	if err != nil {
		return err
	}
	if deferral.decided() {
		return s.concludeJob(ctx, j, deferral)
	}
	would := "would run the action " + repair.GetAction()
	if repair.GetAction() == fixAction {
		would = "would write the fix over " + s.config.writers[j.target()].protocol
	}
	if needsApproval {
		would += ", once a person approved"
	}
	return s.concludeRepair(ctx, j.state, repair, newOutcome(DryRun, "", "%s", would))
}

// begin records an attempt before it is made, so that a crash cannot make a loop.
// It fails for a remediator that has lost its lease, and if a person has just rejected the repair.
func (s *session) begin(ctx context.Context, state *targetState, record *repairs.Record, work time.Duration) error {
	state.setUnfinished(record.GetId(), true)
	if err := s.extendLease(ctx, state, work); err != nil {
		return err
	}
	if err := s.repairs.Save(ctx, record, pb.RepairWriting, s.now()); err != nil {
		return err
	}
	for _, f := range record.GetFindings() {
		log := state.logOf(f, s.now())
		log.Attempts++
		log.Repair, log.Unchecked = record.GetId(), record.GetAction() == fixAction
	}
	return s.extendLease(ctx, state, work)
}

// write makes a repair's write, and has the daemon check its result.
func (s *session) write(ctx context.Context, state *targetState, record *repairs.Record) error {
	// A shutdown must not cut a write short. The deadline starts before the lease, and so ends before it.
	const allowed = writeTimeout + verifyTimeout
	writing, cancel := context.WithTimeout(context.WithoutCancel(ctx), allowed)
	defer cancel()
	if err := s.begin(ctx, state, record, allowed+verifyTimeout); err != nil {
		return err
	}
	writeErr := s.config.writers[record.GetTarget()].apply(writing, record.GetEdits(), &netconf.Check{
		Timeout: s.config.confirmTimeout,
		Run: func(ctx context.Context) error {
			after, err := s.readAgain(ctx, record.Repair)
			if len(after.GetHolding()) > 0 {
				return errIneffective
			}
			return err
		},
	})
	if errors.Is(writeErr, netconf.ErrRolledBack) {
		return s.concludeRollback(context.WithoutCancel(ctx), state, record, writeErr)
	}
	// The device is read even after an error, since a write that timed out may have been applied.
	if writeErr != nil {
		return s.checkWrite(ctx, state, record, "refused", writeErr)
	}
	return s.checkWrite(ctx, state, record, "ineffective", errIneffective)
}

// readAgain has the daemon read a repair's target, and keeps asking until ctx ends. A device is busy just after a commit.
func (s *session) readAgain(ctx context.Context, repair *pb.Repair) (*pb.Verdict, error) {
	for {
		after, err := s.verify(ctx, repair.GetTarget(), resultRequest(repair))
		if err == nil || !wait.Sleep(ctx, min(approvalPoll, s.config.Limits.RetryAfter)) {
			return after, err
		}
	}
}

func resultRequest(repair *pb.Repair) *pb.VerifyRequest {
	request := &pb.VerifyRequest{Nodes: repair.GetNodes(), DeviceOnly: true}
	for _, f := range repair.GetFindings() {
		request.Ids = append(request.Ids, f.GetId())
	}
	return request
}

// concludeRollback does not try again, since the write may be what cut the device off.
func (s *session) concludeRollback(ctx context.Context, state *targetState, record *repairs.Record, cause error) error {
	for _, f := range record.GetFindings() {
		log := state.logOf(f, s.now())
		log.Unchecked, log.LeftUntil = false, s.now().Add(leftFor)
	}
	saveErr := s.repairs.Save(ctx, record, pb.RepairFailed, s.now())
	state.setUnfinished(record.GetId(), saveErr != nil)
	return errors.Join(saveErr, s.concludeRepair(ctx, state, record.Repair, newOutcome(Failed, "rolled_back", "%v", cause)))
}

// checkWrite reads the result of a write, and gives each finding its outcome. The reason and cause are for one that still holds.
func (s *session) checkWrite(ctx context.Context, state *targetState, record *repairs.Record, reason string, cause error) error {
	after, err := s.verify(ctx, record.GetTarget(), resultRequest(record.Repair))
	if err != nil {
		s.schedule.add(record.GetTarget(), s.config.Limits.RetryAfter)
		return err
	}
	success := outcome{Name: Failed}
	if len(after.GetHolding()) < len(record.GetFindings()) {
		success = s.checkDeployment(ctx, record.Repair)
	}
	record.Digest = after.GetDigest()
	if err := s.repairs.Save(ctx, record, success.Name, s.now()); err != nil {
		return err
	}

	for _, f := range record.GetFindings() {
		o := success
		if slices.Contains(after.GetHolding(), f.GetId()) {
			o = s.retryOrFail(state.logOf(f, s.now()), reason, cause)
			s.schedule.add(record.GetTarget(), o.wait)
		}
		if err := s.conclude(ctx, state, notice{outcome: o, finding: f, labels: record.GetLabels(), repair: record.Repair}); err != nil {
			return err
		}
		if log := state.Logs[f.GetId()]; log != nil && log.Repair == record.GetId() {
			log.Unchecked = false
		}
	}
	state.setUnfinished(record.GetId(), success.Name == Saved)
	return nil
}

// delegate hands a finding to a webhook or a command.
func (s *session) delegate(ctx context.Context, j *job, record *repairs.Record) error {
	action := s.config.Actions[record.GetAction()]
	running, cancel := context.WithTimeout(ctx, action.Timeout)
	defer cancel()
	if err := s.begin(ctx, j.state, record, action.Timeout); err != nil {
		return err
	}
	o, result := newOutcome(Delegated, "", "the action %s took it", record.GetAction()), pb.RepairDelegated
	if err := action.run(running, j.driftEvent()); err != nil {
		o, result = s.retryOrFail(j.log, "action", err), pb.RepairFailed
	}
	saveErr := s.repairs.Save(context.WithoutCancel(ctx), record, result, s.now())
	j.state.setUnfinished(record.GetId(), saveErr != nil)
	return errors.Join(saveErr, s.concludeRepair(ctx, j.state, record.Repair, o))
}

// driftEvent returns the event that an action is given, with the finding as the daemon has just confirmed it.
// Its id is the same on every attempt, whether an event or a sweep brings that about.
func (j *job) driftEvent() *pb.Event {
	f := j.finding
	event := &pb.Event{
		Type: pb.TypeOpened, Time: timestamppb.New(j.log.FirstSeen), Seq: f.GetSeq(), Target: f.GetTarget(), Platform: f.GetPlatform(),
	}
	if j.event != nil {
		event = proto.CloneOf(j.event)
	}
	event.Id = repairs.EventID(f.GetTarget(), f.GetId(), f.GetFirstSeen().AsTime().String(), strconv.Itoa(int(f.GetSeq())))
	event.Finding, event.Labels = f, j.labels
	return event
}

// retryOrFail returns the outcome of a failed attempt, and sets the time of the next.
func (s *session) retryOrFail(log *attemptLog, reason string, cause error) outcome {
	limits := s.config.Limits
	if log.Attempts >= limits.Attempts {
		return newOutcome(Failed, reason, "attempt %d of %d: %v", log.Attempts, limits.Attempts, cause)
	}
	wait := limits.RetryAfter * time.Duration(max(log.Attempts, 1))
	log.RetryAt = s.now().Add(wait)
	return deferred(reason, wait, "attempt %d of %d: %v", log.Attempts, limits.Attempts, cause)
}
