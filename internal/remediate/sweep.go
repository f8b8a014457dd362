package remediate

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/netdrift/netdrift/internal/daemon/wait"
	"github.com/netdrift/netdrift/internal/web"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

const (
	// approvalPoll is how often a repair that waits for a person is looked at.
	approvalPoll = 3 * time.Second
	// refreshAfter is the age at which a target's state is saved again, lest the bucket drop what was left to a person.
	refreshAfter = 7 * 24 * time.Hour
)

// schedule holds the targets that are to be visited, each with its time. It is safe across goroutines.
type schedule struct {
	mu  sync.Mutex
	due map[string]time.Time
}

// add has the target visited after a wait, unless it is to be visited sooner.
func (s *schedule) add(target string, wait time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.due == nil {
		s.due = map[string]time.Time{}
	}
	at := time.Now().Add(wait)
	if planned, ok := s.due[target]; !ok || at.Before(planned) {
		s.due[target] = at
	}
}

// takeDue removes and returns the targets whose time has come.
func (s *schedule) takeDue() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	var targets []string
	for _, target := range slices.Sorted(maps.Keys(s.due)) {
		if !s.due[target].After(time.Now()) {
			targets = append(targets, target)
			delete(s.due, target)
		}
	}
	return targets
}

// sweepUntilDone takes up the open findings that no event brings, such as those that are older than the stream.
// It sweeps at the start and then at intervals, but only while events can arrive too.
func (s *session) sweepUntilDone(ctx context.Context) {
	retryAfter := s.config.Limits.RetryAfter
	nextSweep := time.Now().Add(s.config.firstSweep)
	for wait.Sleep(ctx, min(time.Second, retryAfter)) {
		if s.ready() && !time.Now().Before(nextSweep) {
			nextSweep = time.Now().Add(s.config.Sweep)
			if err := s.scheduleSweep(ctx); err != nil && ctx.Err() == nil {
				s.errors.Inc()
				s.logger.Warn("cannot list the open findings; trying again", "err", err)
				nextSweep = time.Now().Add(retryAfter)
			}
		}
		for _, target := range s.schedule.takeDue() {
			if !s.ready() {
				s.schedule.add(target, 0)
				continue
			}
			switch err := s.visit(ctx, target); {
			case err == nil || ctx.Err() != nil:
			case errors.Is(err, errTaken):
				s.schedule.add(target, min(approvalPoll, retryAfter))
			default:
				s.errors.Inc()
				s.logger.Warn("cannot decide yet; trying again", "target", target, "err", err)
				s.schedule.add(target, retryAfter)
			}
		}
	}
}

// scheduleSweep schedules each target that has findings, or may have an unfinished repair.
func (s *session) scheduleSweep(ctx context.Context) error {
	for target, err := range s.daemon.Targets(ctx, nil) {
		if err != nil {
			return err
		}
		mayAwaitDeploy := s.config.writers[target.GetName()].deploys
		if mayAwaitDeploy || target.GetFindings() > 0 && s.config.Policy.mayAllow(target.GetName(), target.GetLabels()) {
			s.schedule.add(target.GetName(), 0)
		}
	}
	// A remediator that died just after its write has left a repair to finish, and no finding.
	window, err := s.store.rateWindow(ctx, s.now())
	for _, attempt := range window.Attempts {
		s.schedule.add(attempt.Target, 0)
	}
	return err
}

// visit follows up a target's unfinished repairs, and decides on each of its open findings that needs it.
func (s *session) visit(ctx context.Context, target string) error {
	detail, err := s.daemon.Target(ctx, target)
	if err != nil && !errors.Is(err, web.ErrNotFound) {
		return err
	}
	var state *targetState
	err = s.exclusively(ctx, func() (err error) {
		state, err = s.store.targetState(ctx, target)
		if err != nil {
			return err
		}
		return s.followUp(ctx, target, state, detail.GetFindings())
	})
	if err != nil {
		return err
	}

	labels := detail.GetTarget().GetLabels()
	for _, f := range detail.GetFindings() {
		if _, refusal := s.config.admit(f, labels); refusal.decided() || isSettled(state.logOf(f, s.now()), f) {
			continue
		}
		err := s.exclusively(ctx, func() error {
			wait, err := s.decide(ctx, &job{finding: f, labels: labels})
			if wait > 0 {
				s.schedule.add(target, wait)
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// isSettled reports whether a sweep has nothing to do for a finding. One that was skipped is taken up again,
// since what stood in its way may have gone.
func isSettled(log *attemptLog, f *pb.Finding) bool {
	switch o := log.Outcome; {
	case log.Unannounced:
		return false
	case o.Name == Skipped:
		return o.Reason == reasonNoFix && len(f.GetFix().GetEdits()) == 0
	default:
		return o.final()
	}
}
