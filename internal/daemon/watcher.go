package daemon

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"slices"
	"time"
	"weak"

	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/netdrift/netdrift/alerts"
	"github.com/netdrift/netdrift/collector"
	"github.com/netdrift/netdrift/internal/assess"
	"github.com/netdrift/netdrift/internal/config"
	"github.com/netdrift/netdrift/model"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// gatherFor is how long pushed changes gather after a step, so that a flood is compared in batches.
const gatherFor = 10 * time.Millisecond

// watcher judges one target. One goroutine runs it, and owns all its fields.
type watcher struct {
	target    assess.Target
	settings  config.Target
	source    collector.Source
	collector *collector.Collector
	ledger    *alerts.Ledger
	library   *library
	since     time.Time // what the library read before this may be older than what the ledger holds
	log       *slog.Logger
	release   string // of netdrift

	config *config.Config
	notes  targetNotes
	status *pb.Target

	// held is the intent that the findings stand against. next waits for a read that starts after nextAt,
	// since an apply changes the device before it writes the state.
	held    edition
	next    *edition
	nextAt  time.Time
	outlook outlook

	// The claims are most of a target's memory, and can be declared again. So only a weak pointer holds them
	// between steps while memory is tight.
	expectation weak.Pointer[assess.Expectation]
	pinned      *assess.Expectation

	coverage    *pb.Coverage
	conflicts   []*pb.Conflict
	environment string
	withdrawals []model.Withdrawal
	reading     collector.Reading
	tree        model.Node // the last that was judged
	judgedAt    time.Time  // when its read began

	drifts   map[string]*drift // all that differs now, by id
	waiting  map[string]*drift // those that are not confirmed yet
	capped   map[string]*drift // those for which the ledger has no room
	absorbed map[string]absorbed

	askedRead, askedLook time.Time
	verifying            []*verification
}

// drift is one difference between the tree and the expectation.
type drift struct {
	finding *pb.Finding
	path    model.Path
	since   time.Time
	asked   time.Time // since when it has waited for a look at the intent, or zero
}

// run judges until ctx ends or the ledger is lost.
func (w *watcher) run(ctx context.Context, j *job) {
	w.drifts, w.waiting, w.capped, w.absorbed = map[string]*drift{}, map[string]*drift{}, map[string]*drift{}, map[string]absorbed{}
	w.ledger.Edit(w.resume)
	if !w.awaitIntents(ctx, j) {
		_ = w.source.Close() // it never connected
		return
	}
	w.collector = collector.New(w.source, w.roots(w.held), collector.Options{
		Interval: w.settings.Interval, Timeout: w.settings.Timeout, Phase: phase(w.target.Name), Log: w.log,
		Connecting: j.fleet.connecting, Refreshing: j.fleet.refreshing,
	})
	w.consult()
	ctx, stop := context.WithCancel(ctx)
	collected := make(chan struct{})
	go func() { defer close(collected); w.collector.Run(ctx) }()
	defer func() { stop(); <-collected }()

	alarm := time.NewTimer(time.Hour)
	defer alarm.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-w.ledger.Lost():
			return
		case <-w.collector.Changed():
		case <-alarm.C:
		case <-j.woken:
			w.reconfigure(j.fleet.config.Load())
			w.consult()
		case errand := <-j.errands:
			errand(w)
		}
		started := time.Now()
		if next := w.step(ctx); !next.IsZero() {
			alarm.Reset(time.Until(next))
		}
		w.fitMemory(&j.fleet.ration)
		if len(w.waiting) == 0 && len(w.verifying) == 0 {
			time.Sleep(gatherFor - time.Since(started))
		}
	}
}

func (w *watcher) resume(page *alerts.Page) {
	if w.notes, w.held = recall(page); w.notes.Platform != w.target.Platform.Name() {
		for _, entry := range page.Entries() {
			page.Resolve(entry.Finding.Id, pb.ReasonTargetRemoved)
		}
		w.notes, w.held = targetNotes{Platform: w.target.Platform.Name()}, edition{}
	}
	w.coverage, w.conflicts = page.Status().GetCoverage(), page.Status().GetConflicts()
	w.report(page)
}

// awaitIntents holds off the first read until the intents have answered, since they say what to read.
func (w *watcher) awaitIntents(ctx context.Context, j *job) bool {
	for w.library.outlook(w.target.Name, w.held, w.since).early {
		select {
		case <-j.woken:
		case <-time.After(time.Second):
		case <-ctx.Done():
			return false
		}
	}
	w.config = j.fleet.config.Load()
	return true
}

// consult asks the library whether the intent has moved.
func (w *watcher) consult() {
	w.outlook = w.library.outlook(w.target.Name, *cmp.Or(w.next, &w.held), w.since)
	offered := w.outlook.edition
	switch {
	case offered.sameShares(w.held):
		w.next = nil
		if news := !slices.Equal(offered.known, w.held.known); news {
			w.ledger.Edit(func(page *alerts.Page) { w.notes.setEdition(page, offered); w.remember(page) })
		}
		w.held = offered
		if e := w.expectation.Value(); e != nil {
			for name, s := range offered.shares {
				e.Documents[name].Serial = s.serial
			}
		}
	case w.next != nil && offered.sameShares(*w.next):
		w.next = &offered
	default:
		w.collector.SetRoots(w.roots(w.held, offered))
		w.next, w.nextAt = &offered, time.Now()
		w.collector.Refresh()
	}
}

// step takes in the latest reading and intent, and returns when it next has something to do, or zero.
func (w *watcher) step(ctx context.Context) time.Time {
	before := w.reading
	w.reading = w.collector.Latest()
	if w.reading.Tree.Exists() {
		w.followDevice()
		if w.next != nil && w.reading.Started.After(w.nextAt) {
			w.followIntent()
		}
	}
	var next time.Time
	if len(w.waiting) > 0 || len(w.verifying) > 0 {
		w.consult()
		next = w.confirm(ctx)
	}
	if w.reading.Started != before.Started || w.state() != w.status.State || len(w.capped) != int(w.status.Capped) {
		w.ledger.Edit(w.report)
	}
	w.answerVerifications()
	return next
}

func (w *watcher) state() string {
	if w.problem() != "" {
		return pb.StateUnknown
	}
	return pb.StateInSync
}

func (w *watcher) problem() string {
	switch {
	case w.reading.Err != nil:
		return printable(w.reading.Err.Error())
	case !w.tree.Exists():
		return "not read yet"
	case len(w.held.shares) == 0 && w.outlook.unreadable != "":
		return fmt.Sprintf("nothing is known to be declared of it, and the intent %s cannot be read", w.outlook.unreadable)
	}
	return ""
}

// report brings the ledger's status up to date, and announces what has changed in it.
func (w *watcher) report(page *alerts.Page) {
	was := page.Status()
	w.status = &pb.Target{
		Name: w.target.Name, Platform: w.target.Platform.Name(), Labels: w.target.Labels, Instance: w.config.Cluster.Instance,
		State: w.state(), Error: w.problem(), LastRead: was.GetLastRead(),
		Capped: assess.Count(len(w.capped)), Coverage: w.coverage, Conflicts: w.conflicts,
	}
	if w.tree.Exists() {
		w.status.LastRead = timestamppb.New(w.judgedAt)
	}
	if !w.tree.Exists() || len(w.capped) == 0 && len(w.waiting) > 0 {
		w.status.Capped = was.GetCapped() // after a restart, a flood has to be confirmed again before it is counted
	}
	page.SetStatus(w.status)

	if down := w.reading.Err != nil; down != w.notes.Down && !w.reading.Started.IsZero() {
		event := &pb.Event{Type: pb.TypeTargetUp, Message: "the target can be read again"}
		if down {
			event = &pb.Event{Type: pb.TypeTargetUnknown, Reason: "read_failed", Message: w.status.Error}
		}
		w.announce(page, event)
		w.notes.Down = down
		page.Remember(notesName, mustJSON(w.notes))
	}
	if w.status.Capped > 0 && was.GetCapped() == 0 {
		w.announce(page, &pb.Event{Type: pb.TypeTargetFlooded, Message: w.summarizeFlood()})
	}
	for _, conflict := range w.conflicts {
		if !slices.ContainsFunc(was.GetConflicts(), func(old *pb.Conflict) bool { return old.Path == conflict.Path }) {
			a, b := conflict.Parties[0], conflict.Parties[1]
			w.announce(page, &pb.Event{
				Type: pb.TypeTargetConflict, Conflict: conflict,
				Message: fmt.Sprintf("%s of %s and %s of %s disagree on %s", a.Resource, a.Intent, b.Resource, b.Intent, conflict.Path),
			})
		}
	}
}

func (w *watcher) announce(page *alerts.Page, event *pb.Event) {
	page.Announce(event)
	logEvent(w.log, event)
}
