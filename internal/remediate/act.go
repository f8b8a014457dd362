package remediate

import (
	"cmp"
	"context"
	"errors"
	"time"

	"google.golang.org/protobuf/proto"

	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

const (
	writeTimeout  = time.Minute
	verifyTimeout = time.Minute
)

var errIneffective = errors.New("the target took the fix, and the finding still holds")

func fixed() outcome { return newOutcome(Fixed, "", "the fix was written, and the finding is gone") }

func (r *Remediator) timeout(action string) time.Duration {
	if action == fixAction {
		return writeTimeout
	}
	return r.config.Actions[action].Timeout
}

func (r *Remediator) verify(ctx context.Context, j *job) (*pb.Verdict, error) {
	ctx, cancel := context.WithTimeout(ctx, verifyTimeout)
	defer cancel()
	return r.daemon.Verify(ctx, j.event.GetTarget(), j.event.GetFinding().GetId())
}

// act makes one attempt on a finding that has passed every gate.
func (r *Remediator) act(ctx context.Context, j *job, action string, verdict *pb.Verdict) (outcome, error) {
	// From here on, whatever is written, handed on or announced is the daemon's word.
	j.event = proto.CloneOf(j.event)
	j.event.Finding, j.event.Labels = verdict.GetFinding(), verdict.GetLabels()

	var fix repair
	if offered := verdict.GetFinding().GetFix(); action == fixAction {
		var ok bool
		if fix, ok = chooseRepair(r.targets[j.event.GetTarget()], offered); !ok {
			return skipped("no_fix", "%s", cmp.Or(offered.GetRefusal(), "the fix has no edit in a protocol that the remediator has for the target")), nil
		}
	}
	if wait, err := r.ledger.charge(ctx, j.event.GetTarget(), r.config.Limits, r.now()); err != nil || wait.decided() {
		return wait, err
	}
	switch {
	case r.config.DryRun && action == fixAction:
		return newOutcome(DryRun, "", "would write the fix over %s", fix.name), nil
	case r.config.DryRun:
		return newOutcome(DryRun, "", "would run the action %s", action), nil
	}

	// The attempt is counted before it is made, so that a crash cannot make a loop.
	// This is also the fence: it fails for a remediator that has lost its lease.
	j.file.Attempts, j.file.Unchecked = j.file.Attempts+1, action == fixAction
	if err := r.ledger.saveBook(ctx, j.book); err != nil {
		return outcome{}, err
	}
	if action != fixAction {
		return r.delegate(ctx, j, action), nil
	}

	// A shutdown must not leave half of a fix.
	writing, cancel := context.WithTimeout(context.WithoutCancel(ctx), writeTimeout)
	defer cancel()
	writeErr := fix.apply(writing, &r.clients)
	// The device is read even after an error: a write that timed out may have been applied.
	after, err := r.verify(ctx, j)
	if err != nil {
		return outcome{}, errors.Join(err, writeErr)
	}
	j.file.Unchecked = false
	switch {
	case after.GetFinding() == nil:
		return fixed(), nil
	case writeErr != nil:
		return r.setback(j, "refused", writeErr), nil
	}
	return r.setback(j, "ineffective", errIneffective), nil
}

func (r *Remediator) delegate(ctx context.Context, j *job, name string) outcome {
	ctx, cancel := context.WithTimeout(ctx, r.timeout(name))
	defer cancel()
	if err := r.config.Actions[name].run(ctx, j.event); err != nil {
		return r.setback(j, "action", err)
	}
	return newOutcome(Delegated, "", "the action %s took it", name)
}

func (r *Remediator) setback(j *job, reason string, err error) outcome {
	limits := r.config.Limits
	if j.file.Attempts < limits.Attempts {
		return deferred(reason, limits.RetryAfter*time.Duration(j.file.Attempts), "attempt %d of %d: %v", j.file.Attempts, limits.Attempts, err)
	}
	return newOutcome(Failed, reason, "attempt %d of %d: %v", j.file.Attempts, limits.Attempts, err)
}
