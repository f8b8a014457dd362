//go:build linux

package main

import (
	"cmp"
	"fmt"
	"strings"
	"time"
)

const mebibyte, gibibyte = 1 << 20, 1 << 30

// aims are the figures to stay under, by the number of targets. Memory, and the limit that Go is given, are in GiB.
// A lone change is in ms, and the rest in seconds.
var aims = map[int]struct{ memory, limit, lone, together, start, restart float64 }{
	200:   {lone: 50, together: 5},
	2000:  {memory: 1.5, limit: 1.35, lone: 50, together: 5},
	10000: {memory: 3, limit: 4.5, together: 15, start: 90, restart: 45},
}

// memoryLimit returns the variable that limits a daemon to so many GiB, or with 0 to none, unless -memlimit says otherwise.
func (b *benchmark) memoryLimit(gibibytes float64) string {
	if b.memlimit != "" || gibibytes == 0 {
		return "GOMEMLIMIT=" + cmp.Or(b.memlimit, "off")
	}
	return fmt.Sprintf("GOMEMLIMIT=%.0fMiB", gibibytes*1024)
}

func (b *benchmark) fleets() {
	for _, targets := range b.targets {
		b.fleet(Size{targets, b.leaves})
	}
}

// fleet starts a daemon, lets it poll every device once more while lone changes come, has all devices drift at once,
// and restarts the daemon.
func (b *benchmark) fleet(size Size) {
	name, aim := fmt.Sprint("fleet-", size.Targets), aims[size.Targets]
	limit := b.memoryLimit(aim.limit)
	f := startFleet(size)
	defer f.stop()
	d := b.startDaemon(name, f, layout{settings: fmt.Sprint("confirm: 0s\ninterval: ", b.interval), environment: []string{limit}})
	defer d.stop()
	delays, stop := d.subscribe(size.Targets)

	var lone, together []time.Duration
	started, cpu := time.Now(), d.cpu()
	d.profile(b.profiles, name+"-lone", func() {
		changes := min(b.changes, size.Targets)
		for i := range changes {
			time.Sleep(time.Until(started.Add(b.interval * time.Duration(i+1) / time.Duration(changes))))
			lone = append(lone, f.drift(Change{First: i * size.Targets / changes, Devices: 1}, delays)...)
		}
	})
	busy := float64(d.cpu()-cpu) / float64(time.Since(started))
	d.profile(b.profiles, name+"-together", func() { together = f.drift(Change{Devices: size.Targets, Customer: declaredEvery}, delays) })
	if n := d.count(drifted); n != size.Targets {
		check(fmt.Errorf("the metrics show drift on %d of %d targets", n, size.Targets))
	}

	title := fmt.Sprintf("%d targets: ", size.Targets)
	b.report(figure{title + "a lone change to a subscriber, p99", milliseconds(lone, 99), " ms", aim.lone, medianOf(lone)})
	b.report(figure{title + "all drift at once, p99", milliseconds(together, 99) / 1000, " s", aim.together, medianOf(together)})
	b.report(figure{title + "peak RSS", d.peakRSS() / gibibyte, " GiB", aim.memory, limit})
	b.report(figure{title + "start, until all are judged", d.startUp.Seconds(), " s", aim.start, fmt.Sprint(brief(cpu), " of CPU")})
	b.report(figure{title + "CPU from then on", 100 * busy, "% of a core", 0, "interval " + strings.Replace(b.interval.String(), "m0s", "m", 1)})

	held := float64(call[uint64](d.process, "Profiler.Held", true))
	b.report(figure{title + "live heap and stacks, for each", held / float64(size.Targets) / 1000, " kB", 0, ""})

	if logged := d.errors(); len(logged) > 0 {
		fmt.Fprintf(b.out, "%sthe daemon logged %d errors, the first being: %s\n", title, len(logged), logged[0])
	}

	stop()
	d.shutDown()
	d.start(b.profiles, name+"-restart", f)
	b.report(figure{title + "restart, until all are judged", d.startUp.Seconds(), " s", aim.restart,
		fmt.Sprintf("%v of CPU, %.2f GiB", brief(d.cpu()), d.peakRSS()/gibibyte)})
}

func milliseconds(delays []time.Duration, rank int) float64 {
	return percentile(delays, rank).Seconds() * 1000
}

func medianOf(delays []time.Duration) string {
	return fmt.Sprintf("p50 %v, of %d", brief(percentile(delays, 50)), len(delays))
}
