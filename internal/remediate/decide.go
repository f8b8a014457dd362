package remediate

import (
	"context"
	"errors"
	"time"

	"github.com/netdrift/netdrift/internal/web"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// job is one finding to decide on, from an event or from a sweep. What it says only tells where to look:
// whatever is written or handed on comes from the daemon's verdict.
type job struct {
	finding *pb.Finding
	labels  map[string]string
	event   *pb.Event // nil in a sweep
	message uint64    // the event's number in the stream, or 0 in a sweep

	rule  *Rule
	state *targetState
	log   *attemptLog // in state
}

func (j *job) target() string { return j.finding.GetTarget() }

// decide takes a finding as far as it can go now, and publishes what came of it.
// It returns how long to wait before the next look, or 0 if none is needed. After an error it must be called again.
func (s *session) decide(ctx context.Context, j *job) (wait time.Duration, err error) {
	rule, refusal := s.config.admit(j.finding, j.labels)
	if refusal.decided() {
		return 0, s.dismiss(ctx, j, refusal)
	}
	j.rule = rule

	// This first look costs the device nothing, which matters when a new consumer is given a week of history.
	current, err := s.daemon.Finding(ctx, j.target(), j.finding.GetId())
	if errors.Is(err, web.ErrNotFound) {
		current = nil
	} else if err != nil {
		return 0, err
	}
	j.state, err = s.store.targetState(ctx, j.target())
	if err != nil {
		return 0, err
	}

	if log := j.state.Logs[j.finding.GetId()]; log != nil && log.FirstSeen.Equal(j.finding.GetFirstSeen().AsTime()) {
		answered := log.Seq == j.finding.GetSeq() && (j.message == 0 || log.Message == 0 || log.Message == j.message)
		retaken := j.message == 0 && log.Outcome.Name == Skipped
		switch {
		case log.Unchecked:
			return s.config.Limits.RetryAfter, s.underLease(ctx, j.state, func() error { return s.recoverWrite(ctx, j, log) })
		case answered && log.Outcome.final() && log.Unannounced:
			return 0, s.underLease(ctx, j.state, func() error { return s.concludeJob(ctx, j, log.Outcome) })
		case answered && log.Outcome.final() && !retaken:
			return 0, nil
		}
	}
	if refusal := checkCurrent(j.finding, current); refusal.decided() {
		return 0, s.dismiss(ctx, j, refusal)
	}

	j.finding, j.log = current, j.state.logOf(current, s.now())
	switch last := j.log.Outcome; {
	case last.leftToPerson() && j.log.Seq != current.GetSeq():
		return 0, s.dismiss(ctx, j, skipped("left", "the finding is left to a person, since its repair was %s", last.Name))
	case last.final() && (j.message != 0 || last.Name != Skipped):
		return 0, s.dismiss(ctx, j, skipped("replayed", "this event has had its outcome"))
	case last.Name == Proposed:
		if waits, err := s.awaitsApproval(ctx, j); err != nil || waits {
			return 0, err
		}
	}
	if wait := max(j.state.RestUntil.Sub(s.now()), j.log.RetryAt.Sub(s.now())); wait > 0 {
		return wait, nil
	}
	if j.message != 0 {
		j.log.Message = j.message
	}

	err = s.underLease(ctx, j.state, func() error {
		err := s.attempt(ctx, j)
		outOfReach := err != nil && !errors.Is(err, errTaken) && ctx.Err() == nil
		if outOfReach || j.log.Outcome.Reason == reasonLocked {
			j.state.RestUntil = s.now().Add(s.config.Limits.RetryAfter)
		}
		return err
	})
	return j.log.Outcome.wait, err
}

// dismiss answers an event without a record of it. A sweep has no event to answer.
func (s *session) dismiss(ctx context.Context, j *job, o outcome) error {
	if j.message == 0 {
		return nil
	}
	return s.publish(ctx, notice{outcome: o, finding: j.finding, labels: j.labels, message: j.message})
}

func (s *session) concludeJob(ctx context.Context, j *job, o outcome) error {
	return s.conclude(ctx, j.state, notice{outcome: o, finding: j.finding, labels: j.labels})
}

// checkCurrent refuses a finding that is not the daemon's latest word.
// The fix is not compared, since it may change without an event, and only the daemon's is used.
func checkCurrent(claimed, current *pb.Finding) outcome {
	gist := func(f *pb.Finding) [9]string {
		return [...]string{
			f.GetTarget(), f.GetPlatform(), f.GetKind(), f.GetPath(), f.GetResource(),
			f.GetExpected(), f.GetActual(), f.GetCause(), f.GetOrigin(),
		}
	}
	switch {
	case current == nil:
		return skipped("gone", "the daemon has no such finding")
	case current.GetSeq() != claimed.GetSeq() || gist(current) != gist(claimed):
		return skipped("outdated", "the daemon's finding is not the one in the event")
	}
	return outcome{}
}
