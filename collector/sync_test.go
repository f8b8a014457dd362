package collector_test

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/netdrift/netdrift/collector"
	"github.com/netdrift/netdrift/internal/test/testenv"
	"github.com/netdrift/netdrift/model"
)

// lagging is a device whose copy lags until a time.
type lagging struct{ until time.Time }

func (l *lagging) CheckSync(context.Context) error {
	if time.Now().Before(l.until) {
		return errDown
	}
	return nil
}

func TestOnlyALastingLagFailsARead(t *testing.T) {
	type step struct {
		after, lagFor time.Duration // lagFor begins a lag
		fails         bool
	}
	for name, steps := range map[string][]step{
		"a first read outlasts a resync":     {{lagFor: 5 * time.Second}},
		"a first read does not wait minutes": {{lagFor: time.Minute, fails: true}, {after: time.Second, fails: true}, {after: time.Minute}},
		"an apply is no failure":             {{}, {lagFor: 90 * time.Second}, {after: time.Minute}, {after: time.Minute}},
		"minutes of lag are":                 {{}, {lagFor: time.Hour}, {after: time.Minute}, {after: time.Minute, fails: true}, {after: time.Hour}},
	} {
		testenv.Bubble(t, func(t *testing.T) {
			var tracker collector.LagTracker
			var device lagging
			for i, step := range steps {
				time.Sleep(step.after)
				if step.lagFor > 0 {
					device.until = time.Now().Add(step.lagFor)
				}
				tree, err := tracker.Read(t.Context(), &device, func() (model.Node, error) { return named("r1"), nil })
				if (err != nil) != step.fails || tree.Exists() == step.fails {
					t.Errorf("%s: read %d gave %v", name, i+1, err)
				}
			}
		})
	}
}

func TestALagThatUsesUpTheTimeIsNoTimeout(t *testing.T) {
	testenv.Bubble(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), 3*time.Second)
		defer cancel()
		slowRead := func() (model.Node, error) {
			time.Sleep(1200 * time.Millisecond)
			return named("r1"), ctx.Err()
		}
		var tracker collector.LagTracker
		if _, err := tracker.Read(ctx, &lagging{time.Now().Add(time.Hour)}, slowRead); !errors.Is(err, errDown) {
			t.Errorf("got %v, want the lag", err)
		}
	})
}
