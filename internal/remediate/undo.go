package remediate

import (
	"context"
	"errors"
	"fmt"
	"log/slog"

	"github.com/netdrift/netdrift/internal/client/netconf"
	"github.com/netdrift/netdrift/internal/remediate/repairs"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// UndoRequest names a repair to reverse, and who asks for that.
type UndoRequest struct {
	ID       string
	Decision *pb.Decision
	// Force writes without asking the daemon whether the target is still as the repair left it.
	Force bool
}

// Undo writes the inverse of a repair, unless the config is for a dry run. It returns the repair as it is afterwards.
// The drift that comes back is left to a person.
func Undo(ctx context.Context, c *Config, request UndoRequest, logger *slog.Logger) (*pb.Repair, error) {
	r, err := New(c, logger, nil)
	if err != nil {
		return nil, err
	}
	s := r.current.Load()
	if err := s.connect(); err != nil {
		return nil, err
	}
	defer s.close()
	if err := s.openBucket(ctx); err != nil {
		return nil, err
	}
	record, err := s.repairs.Get(ctx, request.ID)
	if err != nil {
		return nil, err
	}
	if err := s.checkUndoable(record.Repair, request.Force); err != nil || c.DryRun {
		return record.Repair, err
	}

	s.store.group = record.GetRemediator()
	state, err := s.store.targetState(ctx, record.GetTarget())
	if err != nil {
		return nil, err
	}
	err = s.underLease(ctx, state, func() error { return s.undo(ctx, state, record, request) })
	if errors.Is(err, errTaken) {
		return nil, fmt.Errorf("a remediator is at work on %s; try again in a moment", record.GetTarget())
	}
	return record.Repair, err
}

func (s *session) checkUndoable(repair *pb.Repair, force bool) error {
	writer, listed := s.config.writers[repair.GetTarget()]
	written := repair.GetState() == pb.RepairFixed || repair.GetState() == pb.RepairSaved
	maybeWritten := repair.GetState() == pb.RepairWriting || repair.GetState() == pb.RepairFailed
	switch {
	case repair.GetAction() != fixAction:
		return fmt.Errorf("the action %s made this repair, so netdrift does not know what it wrote", repair.GetAction())
	case maybeWritten && !force:
		return fmt.Errorf("the repair is %s, so its write may not have been applied; --force writes the inverse all the same", repair.GetState())
	case !written && !maybeWritten:
		return fmt.Errorf("the repair is %s, so there is nothing to undo", repair.GetState())
	case len(repair.GetUndo()) == 0:
		return fmt.Errorf("the repair cannot be undone: %s", repair.GetUndoRefusal())
	case !listed || writer.forbidden || len(writer.own(repair.GetUndo())) == 0:
		return fmt.Errorf("this config does not write to %s over %s, as the repair did", repair.GetTarget(), repair.GetUndo()[0].GetProtocol())
	}
	return nil
}

func (s *session) undo(ctx context.Context, state *targetState, record *repairs.Record, request UndoRequest) error {
	var check *netconf.Check
	if !request.Force {
		if err := s.checkUnchanged(ctx, record.Repair); err != nil {
			return fmt.Errorf("%w; --force writes the inverse all the same", err)
		}
		check = &netconf.Check{Timeout: s.config.confirmTimeout, Run: func(ctx context.Context) error {
			_, err := s.readAgain(ctx, record.Repair)
			return err
		}}
	}

	// The findings are left to a person before they come back, or a remediator would repair them again.
	s.leaveToPerson(state, record.Repair, newOutcome(pb.RepairUndone, "", "%s undid it", request.Decision.GetAuthor()))
	for _, f := range record.GetFindings() {
		state.Logs[f.GetId()].LeftUntil = s.now().Add(leftFor)
	}
	const allowed = writeTimeout + verifyTimeout
	writing, cancel := context.WithTimeout(context.WithoutCancel(ctx), allowed)
	defer cancel()
	if err := s.extendLease(ctx, state, allowed); err != nil {
		return err
	}
	if err := s.config.writers[record.GetTarget()].apply(writing, record.GetUndo(), check); err != nil {
		return fmt.Errorf("writing to %s: %w", record.GetTarget(), err)
	}

	ctx = context.WithoutCancel(ctx)
	record.Decision = request.Decision
	saveErr := s.repairs.Save(ctx, record, pb.RepairUndone, s.now())
	announceErr := s.repairs.Announce(ctx, record.Repair, request.Decision.GetAuthor(), request.Decision.GetReason())
	if saveErr != nil || announceErr != nil {
		return fmt.Errorf("the inverse was written, but could not be recorded: %v", errors.Join(saveErr, announceErr)) //nolint:errorlint // it must not pass for a taken lease
	}
	return nil
}

// checkUnchanged refuses an undo that would overwrite a later change, or race with an apply.
func (s *session) checkUnchanged(ctx context.Context, repair *pb.Repair) error {
	verdict, err := s.verify(ctx, repair.GetTarget(), &pb.VerifyRequest{Nodes: repair.GetNodes()})
	switch {
	case err != nil:
		return fmt.Errorf("the daemon cannot check %s: %w", repair.GetTarget(), err)
	case verdict.GetDigest() != repair.GetDigest():
		return fmt.Errorf("what the repair wrote on %s has changed since", repair.GetTarget())
	case verdict.GetLock() == pb.LockHeld:
		return errors.New("a state of the target is locked, so an apply may be running")
	}
	return nil
}
