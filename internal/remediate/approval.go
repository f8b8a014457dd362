package remediate

import (
	"context"
	"errors"
	"slices"

	"github.com/netdrift/netdrift/internal/remediate/repairs"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// needsApproval reports whether the rule of any finding in a repair asks for a person.
func (s *session) needsApproval(repair *pb.Repair) bool {
	return slices.ContainsFunc(repair.GetFindings(), func(f *pb.Finding) bool {
		rule, _ := s.config.Policy.rule(f, repair.GetLabels())
		return rule == nil || rule.Approval
	})
}

// isApproved reports whether a person has allowed a stored repair. The approval outlasts an attempt that failed.
func isApproved(stored *pb.Repair) bool {
	return stored.GetDecision() != nil && slices.Contains([]string{pb.RepairApproved, pb.RepairWriting, pb.RepairFailed}, stored.GetState())
}

// propose stores a repair for a person to decide on.
func (s *session) propose(ctx context.Context, state *targetState, record *repairs.Record) error {
	// The state names the repair before it is stored, so that no proposal is left that nobody would withdraw.
	state.setUnfinished(record.GetId(), true)
	if err := s.extendLease(ctx, state, verifyTimeout); err != nil {
		return err
	}
	record.Decision = nil
	if err := s.repairs.Save(ctx, record, pb.RepairProposed, s.now()); err != nil {
		return err
	}
	s.pollApproval(record.GetTarget())
	return s.concludeRepair(ctx, state, record.Repair, newOutcome(Proposed, "", "it waits for netdrift approve %s", record.GetId()))
}

func (s *session) pollApproval(target string) {
	s.schedule.add(target, min(approvalPoll, s.config.Limits.RetryAfter))
}

// awaitsApproval reports whether the job's finding is in a proposal that still describes it, and that nobody has decided on.
func (s *session) awaitsApproval(ctx context.Context, j *job) (bool, error) {
	record, err := s.repairs.Get(ctx, j.log.Repair)
	switch {
	case errors.Is(err, repairs.ErrNotFound):
		return false, nil
	case err != nil:
		return false, err
	}
	describes := slices.ContainsFunc(record.GetFindings(), func(f *pb.Finding) bool { return isSameDrift(f, j.finding) })
	waits := record.GetState() == pb.RepairProposed && describes && !j.log.Unannounced
	if waits {
		s.pollApproval(j.target())
	}
	return waits, nil
}

func isSameDrift(a, b *pb.Finding) bool {
	return a.GetId() == b.GetId() && a.GetFirstSeen().AsTime().Equal(b.GetFirstSeen().AsTime()) &&
		a.GetExpected() == b.GetExpected() && a.GetActual() == b.GetActual()
}

// isOutdated reports whether a waiting repair can no longer be made as it is, given the target's findings.
func (s *session) isOutdated(state *targetState, repair *pb.Repair, findings []*pb.Finding) bool {
	return slices.ContainsFunc(repair.GetFindings(), func(proposed *pb.Finding) bool {
		i := slices.IndexFunc(findings, func(f *pb.Finding) bool { return isSameDrift(proposed, f) })
		log := state.Logs[proposed.GetId()]
		if i < 0 || log == nil || log.Repair != repair.GetId() || log.Outcome.final() {
			return true
		}
		_, refusal := s.config.admit(findings[i], repair.GetLabels())
		return refusal.decided()
	})
}

// withdraw ends a proposal. Those of its findings that remain are proposed anew.
func (s *session) withdraw(ctx context.Context, state *targetState, record *repairs.Record) error {
	if err := s.repairs.Save(ctx, record, pb.RepairWithdrawn, s.now()); err != nil {
		return err
	}
	s.outcomes.WithLabelValues(Withdrawn).Inc()
	s.logger.Info("withdrew a proposed repair", "target", record.GetTarget(), "repair", record.GetId())
	for _, log := range state.Logs {
		if log.Repair == record.GetId() && log.Outcome.Name == Proposed {
			log.Outcome = outcome{Name: Withdrawn}
		}
	}
	state.setUnfinished(record.GetId(), false)
	return s.repairs.Announce(ctx, record.Repair, s.config.group(), "the drift has ended or changed, or may no longer be repaired")
}

// leaveToPerson records a person's decision for each finding of a repair. Whoever took the decision has published it.
func (s *session) leaveToPerson(state *targetState, repair *pb.Repair, o outcome) {
	for _, f := range repair.GetFindings() {
		log := state.Logs[f.GetId()]
		if log == nil || !log.FirstSeen.After(f.GetFirstSeen().AsTime()) {
			log = state.logOf(f, s.now())
		}
		log.Outcome, log.Repair, log.Unchecked, log.Unannounced = o, repair.GetId(), false, false
	}
	state.setUnfinished(repair.GetId(), false)
}
