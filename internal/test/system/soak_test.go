//go:build linux

package system

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

var soak = flag.Duration("soak", 0, "how long the soak test runs; it is meant for 20m")

// gauges are what must stay flat: from the second quarter of the run to the last, a median may rise by a tenth, plus its slack.
var gauges = []struct {
	name  string
	slack float64
}{
	{"go_goroutines", 0},
	{"process_open_fds", 3},
	{"go_memstats_next_gc_bytes", 4 << 20}, // twice the live heap
	{"process_resident_memory_bytes", 8 << 20},
}

func TestSoak(t *testing.T) {
	if *soak == 0 {
		t.Skip("needs -soak")
	}
	t.Parallel()
	for name, start := range map[string]func(*lab){
		"alone":   func(l *lab) { l.startAlone() },
		"cluster": func(l *lab) { l.startCluster(2) },
	} {
		t.Run(name, func(t *testing.T) {
			l := newLab(t, 12)
			l.settings = "interval: 10s\nconfirm: 500ms\nabsorbed: resolve\nflap: {changes: 6, window: 1m, hold: 5s}\n"
			c := l.addControllers()
			start(l)

			s := &storm{lab: l, random: rand.New(rand.NewPCG(*seed, 0)), changing: l.routers, counts: map[string]int{}}
			samples := map[*daemon][]map[string]float64{}
			for started := time.Now(); time.Since(started) < *soak && !t.Failed(); time.Sleep(time.Second) {
				s.now++
				if s.now%5 == 0 {
					for _, d := range l.daemons {
						samples[d] = append(samples[d], d.metrics())
					}
				}
				s.change()
				s.disturb(c)
			}
			for _, d := range l.daemons {
				d.reload(l.routers)
			}
			l.awaitAgreement()
			t.Logf("%d changes, %d events, %v", s.now, len(l.events.all), s.counts)
			for _, d := range l.daemons {
				d.expectFlat(samples[d])
			}
		})
	}
}

// disturb does one of the things after which a daemon must let go of something.
func (s *storm) disturb(c controllers) {
	r, d := pick(s, s.routers...), pick(s, s.daemons...)
	kind := pick(s, "reconnect", "reconnect", "reconnect", "reload", "broker reconnect", "controller login", "api client", "")
	switch kind {
	case "reconnect":
		pick(s, r.cable.cut, r.restart)()
	case "reload": // r is new to its job, and the last router comes and goes
		r.site = fmt.Sprint("site", s.now)
		routers := s.routers[:len(s.routers)-s.random.IntN(2)]
		for _, d := range s.daemons {
			d.reload(routers)
		}
	case "broker reconnect":
		if len(d.cables) == 0 {
			return
		}
		pick(s, d.cables...).cut()
	case "controller login":
		c.fabric.ExpireTokens()
		c.orchestrator.ExpireTokens()
		c.drift(s.random.IntN(2) == 0)
	case "api client":
		ctx, hangUp := context.WithTimeout(s.t.Context(), 200*time.Millisecond)
		_, _ = d.api.Verify(ctx, r.name, "none")                                    // often abandoned, which is the point
		_ = d.api.Events(ctx, nil, func() {}, func(*pb.Event) error { return nil }) // it ends with ctx
		hangUp()
	default:
		return
	}
	s.counts[kind]++
}

func (d *daemon) expectFlat(samples []map[string]float64) {
	for _, gauge := range gauges {
		var medians [4]float64
		for q := range medians {
			var values []float64
			for _, sample := range samples[q*len(samples)/4 : (q+1)*len(samples)/4] {
				values = append(values, sample[gauge.name])
			}
			medians[q] = slices.Sorted(slices.Values(values))[len(values)/2]
		}
		d.t.Logf("%s: %s by quarter: %.0f", d.name, gauge.name, medians)
		if medians[1] == 0 || medians[3] > 1.1*medians[1]+gauge.slack {
			d.t.Errorf("%s: %s is not flat", d.name, gauge.name)
		}
	}
}
