package remediate

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/netdrift/netdrift/internal/remediate/repairs"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

const (
	// storeVersion is the version of the records that are written. Version 1 lacks some fields, and reads the same.
	storeVersion = 2
	// maxLogs bounds the findings that one target's state remembers, so that it fits in a message.
	maxLogs = 1000
)

// errTaken means that another remediator holds the target's lease, or wrote a record first.
var errTaken = repairs.ErrChanged

// groupStore holds what the remediators of one name share. Each write is a compare-and-swap.
type groupStore struct {
	bucket jetstream.KeyValue
	group  string
}

// record is the part that all stored values have.
type record struct {
	Version int `json:"version"`

	key      string
	revision uint64
	savedAt  time.Time
}

func (r *record) header() *record { return r }

type stored interface{ header() *record }

// targetState is one target's record. Only the holder of its lease may write to the target,
// so each repair is made and checked before the next is planned.
type targetState struct {
	record
	LeasedUntil time.Time `json:"leased_until,omitzero"`
	// RestUntil is set when the target was locked or out of reach, so that its other findings do not each try it again.
	RestUntil time.Time              `json:"rest_until,omitzero"`
	Logs      map[string]*attemptLog `json:"cases"` // by finding id
	// Unfinished holds the ids of the repairs that wait for a person, for their result to be read, or for a deploy.
	Unfinished []string `json:"unfinished,omitempty"`
}

// attemptLog is what has been done about a finding since it last opened.
type attemptLog struct {
	FirstSeen time.Time `json:"first_seen"`
	Touched   time.Time `json:"touched"`
	// Seq is that of the finding's latest event. Message is that event's number in the stream, which tells
	// a redelivery from a replay. It is 0 if the finding was taken up by a sweep, or together with another.
	Seq      uint32 `json:"seq"`
	Message  uint64 `json:"message"`
	Attempts int    `json:"attempts,omitzero"`
	// RetryAt is when the next attempt may follow one that failed.
	RetryAt time.Time `json:"retry_at,omitzero"`
	// Repair is the id of the latest repair that holds the finding.
	Repair string `json:"repair,omitzero"`
	// Unchecked is set from before a write until its result has been read.
	Unchecked bool    `json:"unchecked,omitzero"`
	Outcome   outcome `json:"outcome,omitzero"`
	// Unannounced is set while the stream lacks the outcome.
	Unannounced bool `json:"unannounced,omitzero"`
	// LeftUntil is set by an undo or a rollback. The finding that opens again because of it keeps the outcome.
	LeftUntil time.Time `json:"left_until,omitzero"`
}

// logOf returns the log of a finding as it is now. It starts a new one if the finding has opened anew.
func (t *targetState) logOf(f *pb.Finding, now time.Time) *attemptLog {
	old, firstSeen := t.Logs[f.GetId()], f.GetFirstSeen().AsTime()
	log := old
	switch {
	case old == nil:
		log = &attemptLog{FirstSeen: firstSeen, Seq: f.GetSeq()}
	case !old.FirstSeen.Equal(firstSeen) && firstSeen.Before(old.LeftUntil):
		log = &attemptLog{FirstSeen: firstSeen, Outcome: old.Outcome, Repair: old.Repair}
	case !old.FirstSeen.Equal(firstSeen):
		log = &attemptLog{FirstSeen: firstSeen, Seq: f.GetSeq()}
	case old.Seq != f.GetSeq() && !old.Outcome.leftToPerson():
		log.Seq, log.Message = f.GetSeq(), 0
		if log.Outcome.final() {
			log.Outcome = outcome{}
		}
	}
	log.Touched = now
	t.Logs[f.GetId()] = log
	return log
}

func (t *targetState) setUnfinished(id string, unfinished bool) {
	t.Unfinished = slices.DeleteFunc(slices.Clone(t.Unfinished), func(other string) bool { return other == id })
	if unfinished {
		t.Unfinished = append(t.Unfinished, id)
	}
}

// rateWindow is the record of the last hour's attempts on all targets, oldest first.
type rateWindow struct {
	record
	Attempts []attempt `json:"attempts"`
}

type attempt struct {
	Target string    `json:"target"`
	Time   time.Time `json:"time"`
}

func (s groupStore) targetState(ctx context.Context, target string) (*targetState, error) {
	state := &targetState{}
	err := s.load(ctx, "target."+pb.Token(target), state)
	if state.Logs == nil {
		state.Logs = map[string]*attemptLog{}
	}
	return state, err
}

// saveTargetState forgets the oldest logs past maxLogs.
func (s groupStore) saveTargetState(ctx context.Context, state *targetState) error {
	oldestFirst := slices.SortedFunc(maps.Keys(state.Logs), func(a, b string) int {
		return state.Logs[a].Touched.Compare(state.Logs[b].Touched)
	})
	for _, id := range oldestFirst[:max(0, len(oldestFirst)-maxLogs)] {
		delete(state.Logs, id)
	}
	return s.save(ctx, state)
}

func (s groupStore) rateWindow(ctx context.Context, now time.Time) (*rateWindow, error) {
	window := new(rateWindow)
	err := s.load(ctx, "hour", window)
	window.Attempts = slices.DeleteFunc(window.Attempts, func(a attempt) bool { return now.Sub(a.Time) >= time.Hour })
	return window, err
}

// countAttempt counts an attempt, unless a limit is reached. It then returns the deferral for that limit.
func (s groupStore) countAttempt(ctx context.Context, target string, limits Limits, now time.Time) (outcome, error) {
	window, err := s.rateWindow(ctx, now)
	if err != nil {
		return outcome{}, err
	}
	if deferral := window.checkLimits(target, limits, now); deferral.decided() {
		return deferral, nil
	}
	window.Attempts = append(window.Attempts, attempt{target, now})
	return outcome{}, s.save(ctx, window)
}

// checkLimits returns the zero outcome if the limits leave room for an attempt on the target.
func (w *rateWindow) checkLimits(target string, limits Limits, now time.Time) outcome {
	untilRoom := func(attempts []attempt, limit int) time.Duration {
		return attempts[len(attempts)-limit].Time.Add(time.Hour).Sub(now)
	}
	own := slices.DeleteFunc(slices.Clone(w.Attempts), func(a attempt) bool { return a.Target != target })
	switch {
	case len(own) >= limits.PerTarget:
		return deferred("target_limit", untilRoom(own, limits.PerTarget), "the target has had its %d attempts for this hour", limits.PerTarget)
	case len(w.Attempts) >= limits.PerHour:
		return deferred("hourly_limit", untilRoom(w.Attempts, limits.PerHour), "all %d attempts for this hour are used", limits.PerHour)
	}
	return outcome{}
}

func (s groupStore) load(ctx context.Context, key string, into stored) error {
	r := into.header()
	r.key = s.group + "." + key
	entry, err := s.bucket.Get(ctx, r.key)
	switch {
	case errors.Is(err, jetstream.ErrKeyNotFound):
		return nil
	case err != nil:
		return fmt.Errorf("reading %s from %s: %w", r.key, s.bucket.Bucket(), err)
	}
	r.revision, r.savedAt = entry.Revision(), entry.Created()
	if err := json.Unmarshal(entry.Value(), into); err != nil || r.Version < 1 || r.Version > storeVersion {
		return fmt.Errorf("%s in %s is not a record of version %d or earlier; upgrade netdrift, or delete the key", r.key, s.bucket.Bucket(), storeVersion)
	}
	return nil
}

func (s groupStore) save(ctx context.Context, value stored) error {
	r := value.header()
	r.Version = storeVersion
	text, err := json.Marshal(value)
	if err != nil {
		return err
	}
	revision, err := repairs.Put(ctx, s.bucket, r.key, text, r.revision)
	if err == nil {
		r.revision = revision
	}
	return err
}
