package daemon

import (
	"context"
	"errors"
	"fmt"
	"hash/fnv"
	"log/slog"
	"math"
	"sync"
	"sync/atomic"
	"time"

	"github.com/netdrift/netdrift/alerts"
	"github.com/netdrift/netdrift/internal/config"
	"github.com/netdrift/netdrift/internal/daemon/cluster"
	"github.com/netdrift/netdrift/internal/registry"
)

const (
	maxConnecting = 32
	// maxRefreshing bounds the memory of the answers that are on their way.
	maxRefreshing = 256
	// handOverTime is how long a job that stops may take to store and publish what it has.
	handOverTime = 2 * time.Second
	restartAfter = time.Second
)

// fleet runs one job for each target and intent that belongs to this instance, and retires the records of those that are gone.
type fleet struct {
	book       *alerts.Book
	library    *library
	platforms  *registry.Platforms
	member     *cluster.Member // nil when alone
	log        *slog.Logger
	release    string // of netdrift
	config     atomic.Pointer[config.Config]
	changed    chan struct{}
	connecting chan struct{}
	refreshing chan struct{}
	beat       atomic.Int64 // when the loop last turned, in Unix seconds
	ration     ration

	mu   sync.Mutex
	jobs map[alerts.Key]*job
}

func newFleet(c *config.Config, release string, log *slog.Logger) *fleet {
	f := &fleet{
		log: log, release: release, jobs: map[alerts.Key]*job{},
		changed: make(chan struct{}, 1), connecting: make(chan struct{}, maxConnecting), refreshing: make(chan struct{}, maxRefreshing),
	}
	f.config.Store(c)
	return f
}

// duty is what a job does: watch a target, speak for an intent, or with neither, retire a record.
type duty struct {
	target *config.Target
	intent string
}

func (d duty) retires() bool { return d.target == nil && d.intent == "" }

func (d duty) same(other duty) bool {
	return d.intent == other.intent && (d.target == nil) == (other.target == nil) &&
		(d.target == nil || d.target == other.target || d.target.Equal(*other.target))
}

type job struct {
	duty
	fleet   *fleet
	key     alerts.Key
	stop    context.CancelFunc
	ended   chan struct{}
	woken   chan struct{}
	errands chan func(*watcher)
}

func configured(c *config.Config) map[alerts.Key]duty {
	duties := make(map[alerts.Key]duty, len(c.Targets)+len(c.Intents))
	for i := range c.Targets {
		duties[alerts.TargetKey(c.Targets[i].Name)] = duty{target: &c.Targets[i]}
	}
	for _, in := range c.Intents {
		duties[alerts.IntentKey(in.Name)] = duty{intent: in.Name}
	}
	return duties
}

func (f *fleet) run(ctx context.Context) {
	var running sync.WaitGroup
	defer running.Wait()
	ticker := time.NewTicker(time.Second)
	defer ticker.Stop()
	var stored []alerts.Key
	for listed := false; ctx.Err() == nil; {
		if !listed {
			f.assign(ctx, &running, stored) // the targets need not wait for the listing
			keys, err := f.book.Stored(ctx)
			if listed = err == nil; listed {
				stored = keys
				f.assign(ctx, &running, stored)
			}
		}
		f.beat.Store(time.Now().Unix())
		if f.ration.adjust(heapFullness()) {
			f.wakeAll()
		}
		select {
		case <-f.changed:
			listed = false
		case <-ticker.C:
		case <-ctx.Done():
		}
	}
}

// assign stops the jobs that are no longer wanted as they are, and starts the rest. A successor waits for its predecessor.
func (f *fleet) assign(ctx context.Context, running *sync.WaitGroup, stored []alerts.Key) {
	wanted := f.wanted(stored)
	f.mu.Lock()
	defer f.mu.Unlock()
	for key, j := range f.jobs {
		if d, ok := wanted[key]; ok && j.stop != nil && d.same(j.duty) {
			delete(wanted, key)
			signal(j.woken)
		} else if j.stop != nil {
			j.stop()
			j.stop = nil
		} else if !ok && isClosed(j.ended) {
			delete(f.jobs, key)
		}
	}
	for key, d := range wanted {
		ctx, stop := context.WithCancel(ctx)
		predecessor := f.jobs[key]
		j := &job{
			duty: d, fleet: f, key: key, stop: stop,
			ended: make(chan struct{}), woken: make(chan struct{}, 1), errands: make(chan func(*watcher)),
		}
		f.jobs[key] = j
		running.Go(func() {
			defer close(j.ended)
			if predecessor != nil {
				<-predecessor.ended
			}
			j.run(ctx)
		})
	}
}

func (f *fleet) wanted(stored []alerts.Key) map[alerts.Key]duty {
	duties := configured(f.config.Load())
	for _, key := range stored {
		if _, ok := duties[key]; !ok {
			duties[key] = duty{}
		}
	}
	if f.member == nil {
		return duties
	}
	view := f.member.View()
	for key, d := range duties {
		// While a new config rolls out, a record is retired only once no instance knows it.
		due := view.Known(string(key))
		if d.retires() {
			due = view.Gone(string(key))
		}
		if !due || !view.Owns(string(key)) {
			delete(duties, key)
		}
	}
	return duties
}

func (j *job) run(ctx context.Context) {
	for logged := false; ctx.Err() == nil; sleep(ctx, restartAfter) {
		if member := j.fleet.member; member != nil && !member.HasLease() {
			continue
		}
		err := j.work(ctx)
		if err == nil && j.retires() {
			return
		}
		if err != nil && ctx.Err() == nil && !logged {
			j.fleet.log.Error("work on a target or intent cannot start; trying again", "key", j.key, "err", err)
		}
		logged = err != nil
	}
}

func (j *job) work(ctx context.Context) error {
	f := j.fleet
	ledger, err := f.book.Open(ctx, j.key)
	if err != nil {
		return err
	}
	defer func() {
		closing, cancel := context.WithTimeout(context.WithoutCancel(ctx), handOverTime)
		defer cancel()
		ledger.Close(closing)
	}()
	if j.retires() {
		return ledger.Retire(ctx)
	}
	var since time.Time
	if f.member != nil {
		// The earlier holder may have seen newer states than this instance has.
		since = time.Now()
		f.library.lookAgain(j.target)
	}
	if j.target == nil {
		f.library.announce(ctx, j.intent, since, ledger, j.woken, f.log)
		return nil
	}
	w := &watcher{settings: *j.target, ledger: ledger, library: f.library, release: f.release, since: since, config: f.config.Load(), log: f.log.With("target", j.target.Name)}
	if w.target, err = f.platforms.Assessed(*j.target); err != nil {
		return err
	}
	if w.source, err = f.platforms.Source(*j.target); err != nil {
		return err
	}
	w.run(ctx, j)
	return nil
}

// knownElsewhere reports whether another instance may still have an intent that this one's config lacks.
func (f *fleet) knownElsewhere(intent string) bool {
	return f.member != nil && !f.member.View().Gone(string(alerts.IntentKey(intent)))
}

func (f *fleet) job(key alerts.Key) *job {
	f.mu.Lock()
	defer f.mu.Unlock()
	if j := f.jobs[key]; j != nil && j.stop != nil && !j.retires() {
		return j
	}
	return nil
}

func (f *fleet) wake(key alerts.Key) {
	if j := f.job(key); j != nil {
		signal(j.woken)
	}
}

func (f *fleet) wakeAll() {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, j := range f.jobs {
		signal(j.woken)
	}
}

// serve hands a request to the target's watcher on this instance.
func (f *fleet) serve(ctx context.Context, r request) outcome {
	j := f.job(alerts.TargetKey(r.Target))
	if j == nil {
		return outcome{err: fmt.Errorf("%s is not watched here at the moment", r.Target)}
	}
	done := make(chan outcome, 1)
	for errands := j.errands; ; errands = nil {
		select {
		case errands <- func(w *watcher) { w.serve(ctx, r, done) }:
		case answer := <-done:
			return answer
		case <-j.ended:
			return outcome{err: errors.New(r.Target + " has moved or changed; try again")}
		case <-ctx.Done():
			return outcome{err: ctx.Err()}
		}
	}
}

// phase gives each target a fixed place within its interval.
func phase(name string) float64 {
	hash := fnv.New32a()
	hash.Write([]byte(name))
	return float64(hash.Sum32()*2654435761) / math.MaxUint32 // names that differ only at their end must spread too
}

func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
	return ctx.Err() == nil
}

func signal(c chan<- struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

func isClosed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}
