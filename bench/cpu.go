//go:build linux

package main

import (
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"time"
)

// The programs whose CPU is compared.
const (
	bare     = "bare client"
	tuned    = "bare client with a fixed window"
	cached   = "openconfig/gnmi cache"
	gnmic    = "gnmic"
	netdrift = "netdrift"
)

// trial is one kind of work, of which it returns how many units it has caused.
type trial struct {
	name, title string
	limit       float64
	run         func(f fleet, subject string) (units int)
}

func streaming(load Load) func(fleet, string) int {
	return func(f fleet, subject string) int {
		load, reads := load, f.counts().Reads
		if subject == gnmic && load.Whole {
			load.Updates = max(load.Updates/20, 1) // it flattens each
		}
		call[bool](f.process, "Fleet.Stream", load)
		if !load.Drifting && f.counts().Reads > reads {
			check(errors.New("the daemon read the devices, where it should have taken in the updates"))
		}
		return load.Updates
	}
}

func (b *benchmark) reads() {
	// With a short interval the reads outweigh what a daemon does anyway, which still counts against it.
	b.race(Size{b.polled, b.leaves}, 250*time.Millisecond, trial{"get", "an unchanged read, by Get", 1.1, func(f fleet, _ string) int {
		before := f.counts().Reads
		time.Sleep(b.lap / 2)
		await("a read", 10*time.Millisecond, func() bool { return f.counts().Reads > before })
		return f.counts().Reads - before
	}})
}

func (b *benchmark) updates() {
	perLap := func(perSecond float64) int { return int(perSecond * b.lap.Seconds()) }
	b.race(Size{b.streams, b.leaves}, time.Hour,
		trial{"sample", "an unchanged read, as a sample", 1.1, streaming(Load{Updates: perLap(1000), Whole: true})},
		trial{"flood", "a one-leaf update, in a flood", 1.25, streaming(Load{Updates: perLap(100000)})},
		trial{"paced", "a one-leaf update, at 10,000/s", 1.25, streaming(Load{Updates: perLap(10000), PerSecond: 10000})},
		trial{"drift-flood", "the flood, where a fifth of the updates are drift", 1.25, streaming(Load{Updates: perLap(100000), Drifting: true})},
		trial{"drift-paced", "10,000/s, where a fifth of the updates are drift", 1.25, streaming(Load{Updates: perLap(10000), PerSecond: 10000, Drifting: true})},
	)
}

// race puts each program through the trials, round after round, and reports the medians.
func (b *benchmark) race(size Size, interval time.Duration, trials ...trial) {
	polling := interval < time.Hour
	subjects := []string{bare, netdrift, tuned, cached}
	if _, err := exec.LookPath(gnmic); err == nil && !polling {
		subjects = append(subjects, gnmic)
	}
	type entry struct{ trial, subject string }
	costs := map[entry][]time.Duration{}
	for round := range b.rounds {
		for _, subject := range subjects {
			if round > 0 && (subject == cached || subject == gnmic) {
				continue // No target rests on these.
			}
			f := startFleet(size)
			p, stop := b.startSubject(subject, f, interval)
			for _, t := range trials {
				p.profile(map[string]string{netdrift: b.profiles}[subject], t.name, func() {
					if !polling {
						p.awaitRest()
					}
					before, units := p.cpu(), t.run(f, subject)
					if !polling {
						p.awaitRest()
					}
					costs[entry{t.name, subject}] = append(costs[entry{t.name, subject}], (p.cpu()-before)/time.Duration(units))
				})
			}
			stop()
			f.stop()
		}
	}
	for _, t := range trials {
		base := percentile(costs[entry{t.name, bare}], 50)
		for _, subject := range subjects[1:] {
			cost := percentile(costs[entry{t.name, subject}], 50)
			f := figure{work: t.title, value: float64(cost) / float64(base), unit: "×", limit: t.limit, detail: fmt.Sprintf("%v, bare %v", brief(cost), brief(base))}
			if subject != netdrift {
				f.work, f.limit = "    "+subject, 0
			}
			b.report(f)
		}
		if t.name == "drift-paced" {
			cost, base := percentile(costs[entry{t.name, netdrift}], 50), percentile(costs[entry{t.name, tuned}], 50)
			b.report(figure{"    netdrift, against the fixed window", float64(cost) / float64(base), "×", 1.1, fmt.Sprintf("%v against %v", brief(cost), brief(base))})
		}
	}
}

func (b *benchmark) startSubject(subject string, f fleet, interval time.Duration) (p *process, stop func()) {
	switch subject {
	case netdrift:
		d := b.startDaemon("small", f, layout{settings: fmt.Sprint("interval: ", interval)})
		d.awaitFirstVersions()
		return d.process, d.stop
	case gnmic:
		p = startGNMIc(gnmic, b.dir, f.Access)
	default:
		p = startChild()
		call[bool](p, "Subject.Client", Peer{f.Access, interval, subject == cached, subject == tuned})
	}
	f.awaitSubscribers(f.Targets)
	if interval < time.Hour {
		time.Sleep(2 * interval) // until every device is polled
	}
	return p, p.stop
}

func percentile(values []time.Duration, rank int) time.Duration {
	return slices.Sorted(slices.Values(values))[(len(values)*rank+99)/100-1]
}

// brief rounds to three digits.
func brief(d time.Duration) time.Duration {
	unit := time.Duration(1)
	for d/unit >= 1000 {
		unit *= 10
	}
	return d.Round(unit)
}
