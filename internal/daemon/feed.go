package daemon

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/netdrift/netdrift/intent"
	"github.com/netdrift/netdrift/intent/backend"
	"github.com/netdrift/netdrift/internal/assess"
	"github.com/netdrift/netdrift/internal/config"
	"github.com/netdrift/netdrift/internal/registry"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// Terraform empties a local state before it writes it, so a bad read is tried again before it is believed.
const (
	secondLooks     = 2
	secondLookAfter = 250 * time.Millisecond
	failedFeedEvery = 10 * time.Second
)

// feed follows one intent's source. Its library's lock guards the fields below the blank line.
type feed struct {
	settings config.Intent
	source   backend.Source
	targets  []assess.Target
	library  *library
	started  time.Time
	asked    chan struct{}
	stop     func()

	tried     bool
	whole     bool      // each of its documents has been read, if not at the latest look
	triedAt   time.Time // when the latest look began
	listError error
	documents map[string]*document
	lost      map[string]bool // documents that something still rests on, and that the source no longer lists
	wanted    map[string]bool // documents whose lock the next look reads
	waiting   map[string]bool // targets to wake after it
}

// document is the last good version of a state, plan or intent file, and how the latest look at it went.
type document struct {
	*version
	err      error
	refused  error     // why the present content is no good, though the source could read it
	readAt   time.Time // when the latest look that gave this version began
	lock     backend.LockState
	lookedAt time.Time // when the latest look that read the lock began
}

type version struct {
	digest, lineage string
	serial          uint64
	exported        bool // it is a plan or the output of show -json, so the lock that counts is elsewhere
	report          *pb.Intent
	shares          map[string]share
}

func (f *feed) run(ctx context.Context) {
	defer func() { _ = f.source.Close() }() // it only read
	changes := f.source.Changes()           // before the first look, or a write just after it would go unnoticed
	for {
		started := time.Now()
		wait := f.settings.Interval
		if !f.look(ctx) {
			wait = min(wait, failedFeedEvery)
		}
		// However often targets ask, the source rests as long as it worked.
		if !sleep(ctx, min(time.Since(started), time.Second)) {
			return
		}
		select {
		case <-ctx.Done():
			return
		case <-f.asked:
		case <-changes:
		case <-time.After(wait):
		}
	}
}

// look reads the locks that targets wait for, then the documents. In that order, a free lock means a final state.
func (f *feed) look(ctx context.Context) (healthy bool) {
	l := f.library
	l.mu.Lock()
	started, wanted, waiting, before := time.Now(), f.wanted, f.waiting, f.documents
	f.wanted, f.waiting = map[string]bool{}, map[string]bool{}
	l.mu.Unlock()

	locks := map[string]backend.LockState{}
	for name := range wanted {
		locks[name] = f.source.Lock(ctx, name)
	}
	documents, err := f.fetch(ctx, before)
	for try := 0; try < secondLooks && midWrite(before, documents) && sleep(ctx, secondLookAfter); try++ {
		documents, err = f.fetch(ctx, documents)
	}
	if ctx.Err() != nil {
		return false
	}
	healthy = err == nil
	for name, d := range documents {
		if lock, ok := locks[name]; ok {
			if d.version != nil && d.exported {
				lock = max(lock, backend.LockUnknown)
			}
			d.lock, d.lookedAt = lock, started
		}
		if err == nil && d.err == nil {
			d.readAt = started
		}
		healthy = healthy && d.err == nil
	}
	l.publish(f, started, documents, err, waiting)
	return healthy
}

func midWrite(before, now map[string]*document) bool {
	for name, was := range before {
		d := now[name]
		cut := d == nil || errors.Is(d.err, intent.ErrEmpty) || errors.Is(d.err, intent.ErrTruncated) || errors.Is(d.err, intent.ErrAbsent)
		if cut && was.err == nil {
			return true
		}
	}
	return false
}

// misses reports whether a document that once declared something has dropped out of a glob, and then holds that against the intent.
// A token that has lost a right, or a folder that is not mounted, looks just like a deleted state.
func (f *feed) misses(name string) bool {
	if !f.tried || f.listError != nil || f.documents[name] != nil || !f.source.Matches(name) {
		return false
	}
	f.lost[name] = true
	return true
}

// fetch returns new documents, and leaves those before as they are.
func (f *feed) fetch(ctx context.Context, before map[string]*document) (map[string]*document, error) {
	documents := make(map[string]*document, len(before))
	err := f.source.Fetch(ctx, func(result backend.Result) {
		d := &document{}
		if old := before[result.Name]; old != nil {
			*d = *old
		}
		switch {
		case result.Document == nil:
		case d.version != nil && d.digest == result.Document.Digest:
			d.refused = nil
		default:
			var read *version
			if read, d.refused = f.divide(result.Name, result.Document); d.refused == nil {
				d.version = read
			}
		}
		if d.err = result.Err; d.err == nil {
			d.err = d.refused
		}
		documents[result.Name] = d
	})
	if err != nil {
		for name, d := range before {
			documents[name] = new(*d)
		}
	}
	return documents, err
}

func (f *feed) divide(name string, parsed *intent.Document) (*version, error) {
	route := registry.Route(f.settings)
	route.Document = name
	shares, report, err := assess.SplitByTarget(parsed, route, f.targets)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	v := &version{digest: parsed.Digest, lineage: parsed.Lineage, serial: parsed.Serial, report: report, shares: map[string]share{}}
	v.exported = parsed.Kind != intent.KindRules && parsed.Lineage == ""
	for _, t := range f.targets {
		if own := shares[t.Name]; own != nil {
			if v.shares[t.Name], err = pack(own, t.Platform); err != nil {
				return nil, fmt.Errorf("%s: %w", name, err)
			}
		}
	}
	return v, nil
}

// maxListed bounds each list in a status, which is stored and served often.
const maxListed = 200

// status sums up the documents, and says in one word why the intent is not up.
func (f *feed) status() (status *pb.Intent, reason string) {
	status = &pb.Intent{Name: f.settings.Name}
	problems := []error{f.listError}
	if !f.tried {
		problems = []error{errors.New("not read yet")}
	}
	for _, name := range slices.Sorted(maps.Keys(f.documents)) {
		d := f.documents[name]
		if problems = append(problems, d.err); d.version != nil {
			status.Serial = max(status.Serial, d.report.Serial)
			status.Resources += d.report.Resources
			status.Ignored += d.report.Ignored
			status.Unassigned = append(status.Unassigned, d.report.Unassigned...)
			status.Warnings = append(status.Warnings, d.report.Warnings...)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(f.lost)) {
		problems = append(problems, fmt.Errorf("%s: %w: it was there before; if it is gone for good, add it to the intent's exclude", name, intent.ErrAbsent))
	}
	problems = slices.DeleteFunc(problems, func(err error) bool { return err == nil })
	if status.Up = len(problems) == 0; status.Up {
		return status, ""
	}
	if status.Error = printable(problems[0].Error()); len(problems) > 1 {
		status.Error += fmt.Sprintf(" (and %d more documents)", len(problems)-1)
	}
	return status, reasonOf(problems[0])
}

func reasonOf(err error) string {
	switch {
	case errors.Is(err, intent.ErrDenied):
		return "denied"
	case errors.Is(err, intent.ErrAbsent):
		return "absent"
	case errors.Is(err, intent.ErrUnreachable):
		return "unreachable"
	case errors.Is(err, intent.ErrEmpty):
		return "empty"
	case errors.Is(err, intent.ErrTruncated):
		return "truncated"
	}
	return "invalid"
}
