package remediate

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"time"

	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/netdrift/netdrift/internal/text/selector"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

const (
	reasonLocked  = "locked"
	reasonNoFix   = "no_fix"
	reasonPartial = "partial"
	reasonWreck   = "wreck"

	// together is how close in time findings must open to be repaired in one transaction.
	together = 10 * time.Second
	// minWreck is the fewest missing objects, and resources, that can be much of a target.
	minWreck = 3
)

// attempt takes a finding through the gates, and acts if it passes them all. The caller holds the target's lease.
func (s *session) attempt(ctx context.Context, j *job) error {
	limits := s.config.Limits
	window, err := s.store.rateWindow(ctx, s.now())
	if err != nil {
		return err
	}
	refusal, err := s.checkMassDrift(ctx, j, window)
	if err != nil {
		return err
	}
	if !refusal.decided() && j.log.Attempts < limits.Attempts && !j.rule.Approval {
		refusal = window.checkLimits(j.target(), limits, s.now())
	}
	if refusal.decided() {
		return s.concludeJob(ctx, j, refusal)
	}

	detail, err := s.daemon.Target(ctx, j.target())
	if err != nil {
		return err
	}
	ids := append([]string{j.finding.GetId()}, s.batchedWith(j, detail.GetFindings())...)
	verdict, refusal, err := s.plan(ctx, j, ids)
	if len(ids) > 1 && (err != nil || refusal.Reason == reasonPartial) {
		verdict, refusal, err = s.plan(ctx, j, ids[:1]) // the obstacle may concern only a companion
	}
	switch {
	case err != nil:
		return err
	case refusal.Reason == reasonWreck:
		return s.haltAll(ctx, j, detail.GetFindings(), refusal)
	case refusal.decided():
		return s.concludeJob(ctx, j, refusal)
	case j.log.Attempts >= limits.Attempts:
		return s.concludeJob(ctx, j, newOutcome(Failed, "attempts", "the finding still holds, and all %d attempts are used", limits.Attempts))
	}
	j.finding, j.labels = verdict.GetFinding(), verdict.GetLabels()
	return s.act(ctx, j, verdict)
}

// plan asks the daemon for a verdict on the first of these findings, and says what stands in the way of acting on it.
func (s *session) plan(ctx context.Context, j *job, ids []string) (*pb.Verdict, outcome, error) {
	verdict, err := s.verify(ctx, j.target(), &pb.VerifyRequest{Ids: ids, Window: durationpb.New(s.config.Limits.Window)})
	if err != nil {
		return nil, outcome{}, err
	}
	for _, check := range []func(*job, *pb.Verdict) outcome{s.checkFinding, s.checkDamage, s.checkLock, s.checkWhole} {
		if refusal := check(j, verdict); refusal.decided() {
			return verdict, refusal, nil
		}
	}
	return verdict, outcome{}, nil
}

// openedWithin reports whether another finding has the job's cause, and opened within that time of it.
func (j *job) openedWithin(other *pb.Finding, d time.Duration) bool {
	return other.GetCause() == j.finding.GetCause() && other.GetFirstSeen().AsTime().Sub(j.log.FirstSeen).Abs() <= d
}

// batchedWith returns the ids of the findings that came with the job's and can be repaired with it.
// One change often makes several, such as an ACL and its binding, and a device takes those best in one transaction.
func (s *session) batchedWith(j *job, findings []*pb.Finding) []string {
	if j.rule.Action != fixAction {
		return nil
	}
	// A proposal keeps its findings, so that the write which is approved is the write which is planned again.
	proposal := func(log *attemptLog) string {
		if slices.Contains(j.state.Unfinished, log.Repair) {
			return log.Repair
		}
		return ""
	}
	var ids []string
	for _, f := range findings {
		rule, _ := s.config.admit(f, j.labels)
		if f.GetId() == j.finding.GetId() || rule == nil || rule.Action != fixAction || rule.Approval != j.rule.Approval {
			continue
		}
		log := j.state.logOf(f, s.now())
		belongs := proposal(log) == proposal(j.log) && (proposal(log) != "" || j.openedWithin(f, together))
		isFree := !log.Unchecked && (!log.Outcome.final() || log.Outcome.Name == Skipped)
		if belongs && isFree && log.Attempts == j.log.Attempts {
			ids = append(ids, f.GetId())
		}
	}
	return ids
}

// checkMassDrift halts when many targets drifted around the time that this one did, which is a rollout or a
// wrong intent. It counts from the finding's own time, so that neither a wait nor a restart outlasts it,
// and it counts the targets that have been repaired already.
func (s *session) checkMassDrift(ctx context.Context, j *job, window *rateWindow) (outcome, error) {
	limits := s.config.Limits
	since, until := j.log.FirstSeen.Add(-limits.Window), j.log.FirstSeen.Add(limits.Window)
	drifted := map[string]bool{j.target(): true}
	for _, a := range window.Attempts {
		if a.Time.After(since) && a.Time.Before(until) {
			drifted[a.Target] = true
		}
	}
	filter := url.Values{
		"status": {pb.StatusOpen}, "cause": {j.finding.GetCause()}, "origin": {cmp.Or(j.finding.GetOrigin(), selector.OriginIntent)},
		"since": {since.Format(time.RFC3339Nano)}, "until": {until.Format(time.RFC3339Nano)},
	}
	for f, err := range s.daemon.Findings(ctx, filter) {
		if err != nil {
			return outcome{}, err
		}
		drifted[f.GetTarget()] = true
		if len(drifted) > limits.DriftedTargets {
			break
		}
	}
	return s.checkDriftedTargets(len(drifted)), nil
}

func (s *session) checkDriftedTargets(count int) outcome {
	if limit := s.config.Limits.DriftedTargets; count > limit {
		return newOutcome(Halted, "mass_drift", "more than %d targets drifted at once", limit)
	}
	return outcome{}
}

// checkFinding repeats, on the daemon's fresh word, the checks that were made on the event.
func (s *session) checkFinding(j *job, verdict *pb.Verdict) outcome {
	if refusal := checkCurrent(j.finding, verdict.GetFinding()); refusal.decided() {
		return refusal
	}
	rule, refusal := s.config.admit(verdict.GetFinding(), verdict.GetLabels())
	switch {
	case refusal.decided():
		return refusal
	case rule.Action != j.rule.Action || rule.Approval != j.rule.Approval:
		return skipped("outdated", "the target's labels are not those in the event")
	}
	return s.checkDriftedTargets(int(verdict.GetRecentlyDriftedTargets()))
}

// checkDamage halts when much of the target went at once. It may have been wiped, replaced or rolled back,
// and fragments of its old configuration could do more harm than none.
func (s *session) checkDamage(_ *job, verdict *pb.Verdict) outcome {
	limits, damage := s.config.Limits, verdict.GetDamage()
	missing, resources := int(damage.GetMissingResources()), int(damage.GetResources())
	switch {
	case int(damage.GetFindings()) > limits.DriftedFindings:
		return newOutcome(Halted, reasonWreck, "the target has %d findings that came at once, and the limit is %d", damage.GetFindings(), limits.DriftedFindings)
	case missing >= minWreck && damage.GetMissingObjects() >= minWreck && missing*100 > resources*limits.MissingPercent:
		return newOutcome(Halted, reasonWreck, "%d of the target's %d resources lost configuration at once", missing, resources)
	}
	return outcome{}
}

// haltAll leaves to a person every finding of a wreck, so that the rest cost the device no further reads.
func (s *session) haltAll(ctx context.Context, j *job, findings []*pb.Finding, halted outcome) error {
	if err := s.concludeJob(ctx, j, halted); err != nil {
		return err
	}
	for _, f := range findings {
		rule, _ := s.config.admit(f, j.labels)
		if rule == nil || !j.openedWithin(f, s.config.Limits.Window) || j.state.logOf(f, s.now()).Outcome.leftToPerson() {
			continue
		}
		if err := s.conclude(ctx, j.state, notice{outcome: halted, finding: f, labels: j.labels}); err != nil {
			return err
		}
	}
	return nil
}

// checkLock defers while an apply may be running.
func (s *session) checkLock(_ *job, verdict *pb.Verdict) outcome {
	settlesAt := verdict.GetSettlesAt().AsTime()
	switch {
	case verdict.GetLock() == pb.LockFree:
	case verdict.GetLock() != pb.LockUnknown || verdict.GetSettlesAt() == nil:
		return deferred(reasonLocked, s.config.Limits.RetryAfter, "the state is locked, so an apply may be running")
	case settlesAt.After(s.now()):
		return deferred("settling", settlesAt.Sub(s.now()), "the state's lock cannot be read, so an apply may be running until %s", settlesAt.Format(time.RFC3339))
	}
	return outcome{}
}

// checkWhole refuses a write unless every finding in it may be repaired.
func (s *session) checkWhole(j *job, verdict *pb.Verdict) outcome {
	if j.rule.Action != fixAction {
		return outcome{}
	}
	for _, f := range verdict.GetRepair().GetFindings() {
		if f.GetStatus() == "" {
			// Each look reads the device, so the wait grows with the finding's age.
			wait := min(max(s.now().Sub(j.log.FirstSeen), approvalPoll), s.config.Limits.RetryAfter<<maxRetryShift)
			return deferred("unconfirmed", wait, "it belongs with %s, which the daemon has not opened yet", f.GetPath())
		}
		rule, refusal := s.config.admit(f, verdict.GetLabels())
		switch {
		case refusal.decided():
			return skipped(reasonPartial, "it can be repaired only together with %s, and %s", f.GetPath(), refusal.Message)
		case rule.Action != fixAction:
			return skipped(reasonPartial, "it can be repaired only together with %s, which the policy gives to the action %s", f.GetPath(), rule.Action)
		case !isFolded(f) && j.state.logOf(f, s.now()).Outcome.leftToPerson():
			return skipped(reasonPartial, "it can be repaired only together with %s, which is left to a person", f.GetPath())
		}
	}
	return outcome{}
}
