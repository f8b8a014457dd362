package collector_test

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/netdrift/netdrift/collector"
	"github.com/netdrift/netdrift/internal/test/testenv"
	"github.com/netdrift/netdrift/model"
)

// These tests run on the clock of synctest, so every time in them is exact.

type leaves struct{}

func (leaves) Child(_ *model.Schema, name string) (model.Definition, bool) {
	return model.Definition{Name: name, Shape: model.Leaf}, true
}

var (
	schema  = model.NewSchema(leaves{}, model.MaskKey{})
	errDown = errors.New("down")
)

func named(name string) model.Node {
	return schema.Step().Empty().With(nil, schema.Child("hostname").Leaf(name))
}

func renaming(name string) func(model.Node) (model.Node, error) {
	return func(model.Node) (model.Node, error) { return named(name), nil }
}

// device is a Source that notes when it is asked, and is as slow or broken as it is told to be.
type device struct {
	*collector.Collector
	start  time.Time
	hangUp chan error

	sync.Mutex
	takes          time.Duration
	err            error
	reads, watches []time.Duration
	roots          []string
	sink           collector.Sink
	closed         bool
}

func (d *device) Read(ctx context.Context, _ []string) (model.Node, error) {
	d.Lock()
	d.reads = append(d.reads, time.Since(d.start))
	takes, err := d.takes, d.err
	d.Unlock()
	select {
	case <-time.After(takes):
		return named("read"), err
	case <-ctx.Done():
		return model.Node{}, ctx.Err()
	}
}

func (d *device) Watch(ctx context.Context, roots []string, sink collector.Sink) error {
	d.set(func() { d.watches, d.roots, d.sink = append(d.watches, time.Since(d.start)), roots, sink })
	select {
	case err := <-d.hangUp:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (d *device) Close() error {
	d.set(func() { d.closed = true })
	return nil
}

func (d *device) set(change func()) {
	d.Lock()
	defer d.Unlock()
	change()
}

func (d *device) readTimes() (times []time.Duration) {
	d.set(func() { times = slices.Clone(d.reads) })
	return times
}

func (d *device) watchTimes() (times []time.Duration) {
	d.set(func() { times = slices.Clone(d.watches) })
	return times
}

func (d *device) hostname() string { return d.Latest().Tree.Get("hostname").Value() }

func collect(t *testing.T, d *device, options collector.Options) *device {
	d.Collector, d.start, d.hangUp = collector.New(d, []string{"a"}, options), time.Now(), make(chan error)
	var running sync.WaitGroup
	running.Go(func() { d.Run(t.Context()) })
	t.Cleanup(func() {
		running.Wait()
		if !d.closed {
			t.Error("the source was left open")
		}
	})
	pass(0)
	return d
}

// pass lets time pass, and returns when nothing is left to do.
func pass(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
}

func wantTimes(t *testing.T, what string, got []time.Duration, seconds ...float64) {
	t.Helper()
	if !slices.EqualFunc(got, seconds, func(d time.Duration, s float64) bool { return d.Seconds() == s }) {
		t.Errorf("%s at %v, want at seconds %v", what, got, seconds)
	}
}

var hourly = collector.Options{Interval: time.Hour}

func TestPhaseSpreadsReadsOverTheInterval(t *testing.T) {
	testenv.Bubble(t, func(t *testing.T) {
		var fleet []*device
		for i := range 4 {
			fleet = append(fleet, collect(t, &device{}, collector.Options{Interval: time.Minute, Phase: float64(i) / 4}))
		}
		pass(2 * time.Minute)
		for i, d := range fleet {
			early := 15 * float64(i)
			wantTimes(t, "reads", d.readTimes(), 0, 60-early, 120-early)
		}
	})
}

// A new state, or a network that comes back, has a whole fleet read at one moment.
func TestReadsStaySpreadAfterAllWereReadAtOnce(t *testing.T) {
	testenv.Bubble(t, func(t *testing.T) {
		d := collect(t, &device{takes: time.Second}, collector.Options{Interval: time.Minute, Phase: 0.25})
		pass(70 * time.Second)
		d.Refresh()
		pass(100 * time.Second)
		wantTimes(t, "reads", d.readTimes(), 0, 45, 70, 105, 165)
	})
}

func TestReadThatOutlastsTheIntervalIsFollowedByARest(t *testing.T) {
	testenv.Bubble(t, func(t *testing.T) {
		d := collect(t, &device{takes: 15 * time.Second}, collector.Options{Interval: 10 * time.Second})
		pass(45 * time.Second)
		wantTimes(t, "reads", d.readTimes(), 0, 20, 40)
	})
}

func TestConnectsAreBounded(t *testing.T) {
	testenv.Bubble(t, func(t *testing.T) {
		options := collector.Options{Interval: time.Minute, Connecting: make(chan struct{}, 2)}
		var fleet []*device
		for range 6 {
			fleet = append(fleet, collect(t, &device{takes: time.Second}, options))
		}
		pass(10 * time.Second)
		for i, d := range fleet {
			wantTimes(t, "reads", d.readTimes(), float64(i/2))
		}
	})
}

func TestReadsOutOfTurnAreBoundedAndHoldUpNoneThatIsDue(t *testing.T) {
	testenv.Bubble(t, func(t *testing.T) {
		options := collector.Options{Interval: time.Minute, Refreshing: make(chan struct{}, 1)}
		first, second := collect(t, &device{takes: time.Second}, options), collect(t, &device{takes: time.Second}, options)
		options.Interval = 10500 * time.Millisecond
		due := collect(t, &device{}, options)
		pass(10 * time.Second)
		first.Refresh()
		pass(0)
		second.Refresh()
		pass(5 * time.Second)
		wantTimes(t, "reads of the first", first.readTimes(), 0, 10)
		wantTimes(t, "reads of the second", second.readTimes(), 0, 11)
		wantTimes(t, "reads of the one that is due", due.readTimes(), 0, 10.5)
	})
}

func TestHangingDevicesDelayNoConnectedOneAndOthersOnlyBriefly(t *testing.T) {
	testenv.Bubble(t, func(t *testing.T) {
		options := collector.Options{Interval: time.Second, Timeout: time.Minute, Connecting: make(chan struct{}, 1)}
		connected := collect(t, &device{}, options)
		hanging := collect(t, &device{takes: time.Hour}, options)
		late := collect(t, &device{}, options)
		pass(3 * time.Second)
		wantTimes(t, "reads of the connected one", connected.readTimes(), 0, 1, 2, 3)
		wantTimes(t, "reads of the late one", late.readTimes(), 2, 3)

		pass(57 * time.Second)
		if err := hanging.Latest().Err; !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("the hanging one has the error %v", err)
		}
	})
}

func TestFloodOfTriggersBringsFewReadsAndMissesNoChange(t *testing.T) {
	testenv.Bubble(t, func(t *testing.T) {
		d := collect(t, &device{}, hourly)
		for range 500 {
			d.sink.Trigger("")
			pass(time.Millisecond)
		}
		pass(time.Minute)
		wantTimes(t, "reads", d.readTimes(), 0, 0.2, 0.4, 0.6)
	})
}

func TestFloodOfPushesWaitsForNoReceiver(t *testing.T) {
	testenv.Bubble(t, func(t *testing.T) {
		d := collect(t, &device{}, hourly)
		for i := range 1000 {
			d.sink.Push(renaming(strconv.Itoa(i)))
		}
		<-d.Changed()
		if d.hostname() != "999" || len(d.Changed()) > 0 {
			t.Errorf("the receiver sees %q, with %d more signals", d.hostname(), len(d.Changed()))
		}
		d.sink.Push(renaming("999"))
		if len(d.Changed()) > 0 {
			t.Error("a push that changed nothing was signalled")
		}
	})
}

func TestPushThatFailsBringsARead(t *testing.T) {
	testenv.Bubble(t, func(t *testing.T) {
		d := collect(t, &device{}, hourly)
		pass(time.Second)
		d.sink.Push(func(model.Node) (model.Node, error) { return named("half"), errDown })
		if d.hostname() != "read" {
			t.Errorf("the tree has %q", d.hostname())
		}
		pass(time.Second)
		wantTimes(t, "reads", d.readTimes(), 0, 1)
	})
}

func TestFailingDeviceIsUnknownAndTriedEverMoreRarely(t *testing.T) {
	testenv.Bubble(t, func(t *testing.T) {
		d := collect(t, &device{err: errDown}, hourly)
		pass(10 * time.Minute)
		if r := d.Latest(); r.Tree.Exists() || !errors.Is(r.Err, errDown) || len(d.watchTimes()) > 0 {
			t.Errorf("the reading is %+v, after %d watches", r, len(d.watchTimes()))
		}
		for i := range d.readTimes()[1:] {
			if gap, ceiling := d.readTimes()[i+1]-d.readTimes()[i], min(time.Second<<i, time.Minute); gap < ceiling/2 || gap > ceiling {
				t.Errorf("retry %d came after %v", i, gap)
			}
		}
		d.set(func() { d.err = nil })
		pass(time.Minute)
		if d.hostname() != "read" || d.Latest().Err != nil || len(d.watchTimes()) != 1 {
			t.Errorf("once it is back, the reading is %+v, after %d watches", d.Latest(), len(d.watchTimes()))
		}
	})
}

func TestEndOfASubscription(t *testing.T) {
	for err, want := range map[error]int{errDown: 2, errors.ErrUnsupported: 1} {
		testenv.Bubble(t, func(t *testing.T) {
			d := collect(t, &device{}, hourly)
			d.hangUp <- err
			pass(time.Minute)
			if len(d.readTimes()) != want || len(d.watchTimes()) != want {
				t.Errorf("after %q came reads at %v and watches at %v, want %d of each", err, d.readTimes(), d.watchTimes(), want)
			}
		})
	}
}

func TestNewRootsAreWatchedAtOnce(t *testing.T) {
	testenv.Bubble(t, func(t *testing.T) {
		d := collect(t, &device{}, hourly)
		d.SetRoots([]string{"a"})
		pass(time.Second)
		d.SetRoots([]string{"a", "b"})
		pass(time.Second)
		wantTimes(t, "watches", d.watchTimes(), 0, 1)
		if len(d.roots) != 2 {
			t.Errorf("it watches %q", d.roots)
		}
	})
}

func TestAuthorIsForgotten(t *testing.T) {
	testenv.Bubble(t, func(t *testing.T) {
		d := collect(t, &device{}, hourly)
		d.sink.Trigger("admin")
		pass(time.Second)
		if d.Latest().Author != "admin" {
			t.Errorf("the author is %q", d.Latest().Author)
		}
		pass(time.Minute)
		if d.Latest().Author != "" {
			t.Errorf("a minute later the author is still %q", d.Latest().Author)
		}
	})
}
