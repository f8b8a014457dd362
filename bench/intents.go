//go:build linux

package main

import (
	"fmt"
	"time"
)

// tinyLeaves is the size of the devices where their number is what counts.
const tinyLeaves = 200

// intentEach compares a fleet that has an intent for each target with one that has one glob for the same states,
// and then adds targets to the first.
func (b *benchmark) intentEach() {
	const added = 2
	f := startFleet(Size{b.intents + added, tinyLeaves})
	defer f.stop()
	run := func(name string, each bool) (d *runningDaemon, cpu time.Duration, peak float64) {
		d = b.startDaemon(name, f, layout{targets: b.intents, perState: 1, intentEach: each})
		time.Sleep(b.lap / 2)
		return d, d.cpu(), d.peakRSS()
	}
	one, oneCPU, onePeak := run("one-intent", false)
	one.stop()
	d, cpu, peak := run("intent-each", true)
	defer d.stop()
	title := fmt.Sprintf("%d targets with an intent each: ", b.intents)
	b.report(figure{title + "memory, against one", peak / onePeak, "×", 1.3, fmt.Sprintf("%.0f MiB against %.0f MiB", peak/mebibyte, onePeak/mebibyte)})
	b.report(figure{title + "CPU, against one", float64(cpu) / float64(oneCPU), "×", 1.3, fmt.Sprintf("%v against %v", brief(cpu), brief(oneCPU))})

	// Scrapes cost CPU too, so they have an addition of their own.
	add := func(meanwhile func()) {
		d.targets++
		d.writeStates(d.targets - 1)
		d.writeConfig()
		await("the added target", 50*time.Millisecond, func() bool {
			meanwhile()
			return f.counts().Subscribed == d.targets
		})
	}
	for range 1 + b.intents/400 {
		d.awaitRest() // The history is still storing the first configurations.
	}
	d.profile(b.profiles, "add-target", func() {
		cpu = d.cpu()
		add(func() {})
		time.Sleep(b.lap / 4)
		cpu = d.cpu() - cpu
	})
	var slowest time.Duration
	add(func() {
		started := time.Now()
		d.metrics()
		slowest = max(slowest, time.Since(started))
	})
	b.report(figure{"    adding one target, CPU", cpu.Seconds(), " s", 1, ""})
	b.report(figure{"    /metrics meanwhile, the slowest", slowest.Seconds(), " s", 1, ""})
}

// baseline compares what a fleet holds in memory with its baselines and without.
func (b *benchmark) baseline() {
	f := startFleet(Size{2 * b.polled, b.leaves})
	defer f.stop()
	held := func(defaults string) float64 {
		d := b.startDaemon("baseline", f, layout{defaults: defaults})
		defer d.stop()
		d.awaitRest()
		return float64(call[uint64](d.process, "Profiler.Held", true))
	}
	with, without := held(""), held(", baseline: false")
	detail := fmt.Sprintf("%.0f MiB against %.0f MiB, for %d targets", with/mebibyte, without/mebibyte, f.Targets)
	b.report(figure{"memory with baselines, against without", with / without, "×", 1.1, detail})
}
