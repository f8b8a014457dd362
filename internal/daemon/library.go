package daemon

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/netdrift/netdrift/alerts"
	"github.com/netdrift/netdrift/intent"
	"github.com/netdrift/netdrift/intent/backend"
	"github.com/netdrift/netdrift/internal/assess"
	"github.com/netdrift/netdrift/internal/config"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// sourcePatience is how long a source that does not answer may hold up findings.
const sourcePatience = 30 * time.Second

// library holds every intent's feed, and tells each target what they declare of it.
type library struct {
	wake           func(alerts.Key)
	knownElsewhere func(intent string) bool
	running        sync.WaitGroup

	mu       sync.Mutex
	feeds    map[string]*feed
	byTarget map[string]map[assess.DocumentName]bool // the documents that have, or once had, a share for it
}

func newLibrary(wake func(alerts.Key), knownElsewhere func(intent string) bool) *library {
	return &library{wake: wake, knownElsewhere: knownElsewhere, feeds: map[string]*feed{}, byTarget: map[string]map[assess.DocumentName]bool{}}
}

// follow makes the feeds those of settings. An intent that has a source in opened starts anew with it.
func (l *library) follow(settings []config.Intent, opened map[string]backend.Source, targets []assess.Target) {
	l.mu.Lock()
	defer l.mu.Unlock()
	feeds := map[string]*feed{}
	for _, in := range settings {
		if opened[in.Name] == nil {
			feeds[in.Name] = l.feeds[in.Name]
			continue
		}
		ctx, stop := context.WithCancel(context.Background())
		f := &feed{
			settings: in, source: opened[in.Name], targets: targets, library: l, started: time.Now(), stop: stop,
			asked: make(chan struct{}, 1), lost: map[string]bool{}, wanted: map[string]bool{}, waiting: map[string]bool{},
		}
		feeds[in.Name] = f
		l.running.Go(func() { f.run(ctx) })
	}
	for name, f := range l.feeds {
		if feeds[name] != f {
			f.stop()
		}
	}
	l.feeds = feeds
}

func (l *library) close() {
	l.follow(nil, nil, nil)
	l.running.Wait()
}

// publish takes in a look's outcome, and wakes those whom it concerns.
func (l *library) publish(f *feed, started time.Time, documents map[string]*document, err error, concerned map[string]bool) {
	l.mu.Lock()
	everyone := !f.tried || len(documents) != len(f.documents) || (err == nil) != (f.listError == nil)
	f.whole = err == nil
	for name, d := range documents {
		delete(f.lost, name)
		old := f.documents[name]
		f.whole = f.whole && d.version != nil
		everyone = everyone || old == nil || (old.version == nil) != (d.version == nil) || old.err != nil && d.err == nil
		if d.version == nil || old != nil && old.version == d.version {
			continue
		}
		for target := range d.shares {
			if concerned[target] = true; l.byTarget[target] == nil {
				l.byTarget[target] = map[assess.DocumentName]bool{}
			}
			l.byTarget[target][assess.DocumentName{Intent: f.settings.Name, Document: name}] = true
		}
		if old != nil && old.version != nil {
			for target := range old.shares {
				concerned[target] = true
			}
		}
	}
	f.tried, f.triedAt, f.documents, f.listError = true, started, documents, err
	l.mu.Unlock()

	l.wake(alerts.IntentKey(f.settings.Name))
	if everyone {
		for _, t := range f.targets {
			concerned[t.Name] = true
		}
	}
	for target := range concerned {
		l.wake(alerts.TargetKey(target))
	}
}

// outlook is what the intents say of one target at one moment.
type outlook struct {
	edition
	// early is set while an intent's first answer is still worth waiting for.
	early bool
	// unreadable names an intent that cannot be read and may concern the target, if there is one.
	unreadable string
	// lookedAt is when the oldest of the latest looks at the target's documents began, and lock is what they saw.
	lookedAt time.Time
	lock     backend.LockState
	// lockUnknown is set if any of those documents hides its lock.
	lockUnknown bool
}

// outlook gives a target's shares. Where a document has not been read since a time, the share that the target holds stays in force.
func (l *library) outlook(target string, held edition, since time.Time) outlook {
	l.mu.Lock()
	defer l.mu.Unlock()
	o := outlook{edition: edition{shares: map[assess.DocumentName]share{}}, lookedAt: time.Now()}
	names := maps.Clone(l.byTarget[target])
	if names == nil {
		names = map[assess.DocumentName]bool{}
	}
	for name := range held.shares {
		names[name] = true
	}
	for name := range names {
		f := l.feeds[name.Intent]
		own, ok := held.shares[name]
		if f == nil {
			if ok && l.knownElsewhere(name.Intent) {
				o.shares[name] = own
			}
			continue
		}
		d := f.documents[name.Document]
		switch {
		case d != nil && d.version != nil && (d.readAt.After(since) || !slices.Contains(held.known, name.Intent)):
			own, ok = d.shares[target]
		case d == nil && f.triedAt.After(since) && f.listError == nil:
			ok = ok && f.misses(name.Document)
		}
		if ok {
			o.shares[name] = own
			o.add(f, d)
		}
	}
	for name, f := range l.feeds {
		o.early = o.early || !f.tried && time.Since(f.started) < sourcePatience
		if f.whole || slices.Contains(held.known, name) {
			o.known = append(o.known, name)
		} else if len(o.shares) == 0 {
			o.unreadable = max(o.unreadable, name)
		}
	}
	for _, name := range held.known {
		if l.feeds[name] == nil && l.knownElsewhere(name) {
			o.known = append(o.known, name)
		}
	}
	slices.Sort(o.known)
	return o
}

func (o *outlook) add(f *feed, d *document) {
	if d == nil {
		d = &document{err: intent.ErrAbsent, lookedAt: f.triedAt}
	}
	if f.tried && (f.listError != nil || d.err != nil) {
		o.unreadable = max(o.unreadable, f.settings.Name)
	}
	if d.lookedAt.Before(o.lookedAt) {
		o.lookedAt = d.lookedAt
	}
	o.lock, o.lockUnknown = max(o.lock, d.lock), o.lockUnknown || d.lock == backend.LockUnknown
}

// ask has a target's documents looked at once more, and the target woken afterwards.
func (l *library) ask(target string, documents edition) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for name := range documents.shares {
		if f := l.feeds[name.Intent]; f != nil {
			f.wanted[name.Document], f.waiting[target] = true, true
			signal(f.asked)
		}
	}
}

// lookAgain has every intent looked at once more, and the target, if there is one, woken afterwards.
func (l *library) lookAgain(target *config.Target) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, f := range l.feeds {
		if signal(f.asked); target != nil {
			f.waiting[target.Name] = true
		}
	}
}

// statuses returns each intent's, by name.
func (l *library) statuses() []*pb.Intent {
	l.mu.Lock()
	defer l.mu.Unlock()
	var statuses []*pb.Intent
	for _, name := range slices.Sorted(maps.Keys(l.feeds)) {
		status, _ := l.feeds[name].status()
		statuses = append(statuses, status)
	}
	return statuses
}

// divideAs divides a document as one of an intent's own would be.
func (l *library) divideAs(name string, parsed *intent.Document) (map[string]share, error) {
	l.mu.Lock()
	f := l.feeds[name]
	l.mu.Unlock()
	if f == nil {
		return map[string]share{}, nil
	}
	divided, err := f.divide("", parsed)
	if err != nil {
		return nil, err
	}
	return divided.shares, nil
}
