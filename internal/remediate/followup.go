package remediate

import (
	"context"
	"errors"
	"slices"

	"github.com/netdrift/netdrift/internal/remediate/repairs"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

var errInterrupted = errors.New("the result of the write could not be read at the time, and the finding still holds")

// followUp takes each of a target's unfinished repairs a step further, if it can go one.
func (s *session) followUp(ctx context.Context, target string, state *targetState, findings []*pb.Finding) error {
	for _, id := range slices.Clone(state.Unfinished) {
		record, err := s.repairs.Get(ctx, id)
		if errors.Is(err, repairs.ErrNotFound) {
			record = &repairs.Record{Repair: &pb.Repair{Id: id, Target: target}}
		} else if err != nil {
			return err
		}
		if step := s.nextStep(ctx, state, record, findings); step != nil {
			if err := s.underLease(ctx, state, step); err != nil {
				return err
			}
		}
	}
	if len(findings) > 0 && state.revision > 0 && s.now().Sub(state.savedAt) > refreshAfter {
		return s.underLease(ctx, state, func() error { return nil })
	}
	return nil
}

// nextStep returns what is to be done for an unfinished repair under the target's lease, or nil.
func (s *session) nextStep(ctx context.Context, state *targetState, record *repairs.Record, findings []*pb.Finding) func() error {
	unchecked := slices.ContainsFunc(record.GetFindings(), func(f *pb.Finding) bool {
		log := state.Logs[f.GetId()]
		return log != nil && log.Unchecked && log.Repair == record.GetId()
	})
	switch was := record.GetState(); {
	case unchecked:
		return func() error { return s.checkWrite(ctx, state, record, "interrupted", errInterrupted) }

	case was == pb.RepairWriting:
		// Its remediator died before the write began, or while an action ran. The findings are taken up anew.
		return func() error { return s.repairs.Save(ctx, record, pb.RepairFailed, s.now()) }

	case was == pb.RepairProposed || was == pb.RepairApproved:
		if s.isOutdated(state, record.Repair, findings) {
			return func() error { return s.withdraw(ctx, state, record) }
		}
		return nil

	case was == pb.RepairRejected:
		return func() error {
			s.leaveToPerson(state, record.Repair, newOutcome(was, "", "%s rejected it", record.GetDecision().GetAuthor()))
			return nil
		}

	case was == pb.RepairSaved:
		o := s.checkDeployment(ctx, record.Repair)
		if o.Name != Fixed {
			return nil
		}
		return func() error {
			record.State = pb.RepairFixed
			if err := s.concludeRepair(ctx, state, record.Repair, o); err != nil {
				return err
			}
			return s.repairs.Save(ctx, record, pb.RepairFixed, s.now())
		}
	}
	return func() error {
		state.setUnfinished(record.GetId(), false)
		return nil
	}
}

// recoverWrite reads the result of a write whose remediator died, or could not read it.
func (s *session) recoverWrite(ctx context.Context, j *job, log *attemptLog) error {
	record, err := s.repairs.Get(ctx, log.Repair)
	if errors.Is(err, repairs.ErrNotFound) {
		// A record of version 1 names no repair.
		log.Repair = repairs.EventID(s.config.group(), j.target(), j.finding.GetId(), log.FirstSeen.String())[:repairIDLength]
		record = &repairs.Record{Repair: &pb.Repair{
			Id: log.Repair, Target: j.target(), Platform: j.finding.GetPlatform(), Labels: j.labels, Remediator: s.config.group(),
			Action: fixAction, Findings: []*pb.Finding{j.finding}, UndoRefusal: "the release that wrote it kept no inverse",
		}}
	} else if err != nil {
		return err
	}
	return s.checkWrite(ctx, j.state, record, "interrupted", errInterrupted)
}
