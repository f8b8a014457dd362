//go:build linux

package system

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"testing"
	"time"

	sim "github.com/netdrift/netdrift/internal/sim/iosxe"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

var (
	seed    = flag.Uint64("seed", 1, "of the fault run")
	changes = flag.Int("changes", 1000, "how many config changes the fault run makes, at 50 a second")
)

const (
	changeEvery = 20 * time.Millisecond
	// A storm's time is counted in changes, so a seed gives the same order of changes and faults on any machine.
	faultEvery      = 60
	longestFault    = 500
	changesPerRound = 2500
)

func TestFaultRun(t *testing.T) {
	t.Parallel()
	for name, start := range map[string]func(*lab){
		"embedded": func(l *lab) { l.startAlone() },
		"external": func(l *lab) { l.startBrokers(1, ""); l.startAlone() },
		"cluster":  func(l *lab) { l.startCluster(3) },
	} {
		t.Run(name, func(t *testing.T) {
			l := newLab(t, 16)
			// check has no memory, so nothing may stay absorbed.
			l.settings = "interval: 2s\nconfirm: 100ms\nabsorbed: resolve\nflap: {changes: 6, window: 5s, hold: 1s}\ndefaults: {timeout: 3s}\n"
			l.writeInventory(l.routers)
			start(l)

			// These suffer every fault and no change, so any further event about them is a false alarm.
			steady := l.routers[:4]
			for _, r := range steady {
				r.describe(0, "drift")
			}
			l.expect(forEach(steady, "opened %s changed first>drift device open")...)

			s := &storm{lab: l, random: rand.New(rand.NewPCG(*seed, 0)), changing: l.routers[4:], ailing: map[string]ailment{}, counts: map[string]int{}}
			s.diary = must(os.Create(filepath.Join(t.ArtifactDir(), "faults.log")))
			defer s.diary.Close()
			restore := s.backUp()
			open := 0
			for s.now < *changes {
				s.blow(min(changesPerRound, *changes-s.now))
				open = s.awaitCalm()
			}
			l.expectNoFalseAlarm(steady)
			t.Logf("seed %d: %d changes, %d events, %d findings at the end; faults: %v", *seed, s.now, len(l.events.all), open, s.counts)

			restore()
			s.awaitCalm()
			s.deleteStream()
			s.awaitCalm()
			s.halfWriteInventory()
			s.awaitCalm()
		})
	}
}

// awaitCalm returns the number of findings on which all have come to agree.
func (s *storm) awaitCalm() int {
	s.t.Helper()
	s.awaitWatched()
	return s.awaitAgreement()
}

func (l *lab) expectNoFalseAlarm(steady []*router) {
	for _, event := range l.events.heard("netdrift.drift.")[len(steady):] {
		if slices.ContainsFunc(steady, func(r *router) bool { return r.name == event.Target }) {
			l.t.Errorf("a false alarm: %s", brief(event))
		}
	}
	if added := l.events.heard(pb.TypeTargetAdded); len(added) != len(l.routers) {
		l.t.Errorf("%d targets were announced as new %d times", len(l.routers), len(added))
	}
	for _, event := range slices.Concat(l.events.heard(pb.TypeTargetRemoved), l.events.heard(pb.TypeIntentReplaced), l.events.heard(pb.TypeIntentReleased)) {
		l.t.Errorf("a false alarm: %v", event)
	}
	for _, r := range l.routers {
		if r.Writes() > 0 {
			l.t.Errorf("%s was written to", r.name)
		}
	}
}

// storm changes routers and the state while it breaks things.
type storm struct {
	*lab
	random   *rand.Rand
	changing []*router
	now      int                // in changes
	ailing   map[string]ailment // by victim, each of which has one at a time
	deck     []int              // the faults to come, so that even a short run meets every kind
	counts   map[string]int
	diary    *os.File // the faults, to read beside the logs
}

type ailment struct {
	until int
	heal  func()
}

func pick[T any](s *storm, from ...T) T { return from[s.random.IntN(len(from))] }

// blow makes that many changes, and then heals everything.
func (s *storm) blow(count int) {
	ticker := time.NewTicker(changeEvery)
	defer ticker.Stop()
	for range count {
		<-ticker.C
		s.now++
		s.change()
		if s.random.IntN(faultEvery) == 0 {
			s.strike()
		}
		s.heal(s.now)
	}
	s.heal(s.now + longestFault)
}

func (s *storm) heal(now int) {
	for _, victim := range slices.Sorted(maps.Keys(s.ailing)) {
		if a := s.ailing[victim]; a.until <= now {
			a.heal()
			delete(s.ailing, victim)
		}
	}
}

func (s *storm) change() {
	r, n := pick(s, s.changing...), s.random.IntN(entriesPerRouter)
	other := entry{pick(s, "first", "second", "third"), 65001 + s.random.IntN(3)}
	switch declared, dice := r.declared[n], s.random.IntN(100); {
	case dice < 2: // a state that the device has not followed
		r.declared[n] = other
		s.saveState()
	case dice < 4: // an apply
		r.set(n, other.description, other.bgp)
		r.declared[n] = other
		s.saveState()
	case dice < 45:
		r.set(n, declared.description, declared.bgp)
	case dice < 65:
		r.set(n, other.description, declared.bgp)
	case dice < 85:
		r.set(n, declared.description, declared.bgp, 65010+s.random.IntN(2))
	case dice < 95:
		r.set(n, "", other.bgp)
	default:
		check(s.t, r.Delete(entryPath(n)))
	}
}

type fault struct {
	name, victim string
	cause, heal  func()
}

func (s *storm) strike() {
	r, d := pick(s, s.routers...), pick(s, s.daemons...)
	quirks := pick(s, sim.Quirks{Hang: true}, sim.Quirks{EchoPassword: true}, sim.Quirks{AnswerNothing: true}, sim.Quirks{Busy: true})
	stateFault, nothing := pick(s, stateFaults...), func() {}
	faults := []fault{
		{"device down", r.name, r.Stop, r.restart},
		{"device ill", r.name, func() { r.SetQuirks(quirks) }, func() { r.SetQuirks(r.quirks) }},
		{"device cut", r.name, r.cable.cut, nothing},
		{"device silent", r.name, r.cable.swallow, r.cable.cut},
		{"state broken", "state", func() { s.state.fail(stateFault) }, func() { s.state.fail("") }},
		{"daemon killed", d.name, d.kill, d.start},
		{"daemon stopped", d.name, func() { d.awaitMetric("netdrift_config_last_reload_successful", 1); d.stop() }, d.start},
		{"daemon paused", d.name, func() { d.signal(syscall.SIGSTOP) }, func() { d.signal(syscall.SIGCONT) }},
	}
	if len(s.brokers) > 0 {
		b, cables := pick(s, s.brokers...), func(do func(*cable)) func() {
			return func() {
				for _, c := range d.cables {
					do(c)
				}
			}
		}
		faults = append(faults,
			fault{"broker killed", b.name, b.kill, b.start},
			fault{"broker paused", b.name, func() { b.signal(syscall.SIGSTOP) }, func() { b.signal(syscall.SIGCONT) }},
			fault{"brokers cut", d.name + "'s cables", cables((*cable).cut), nothing},
			fault{"brokers silent", d.name + "'s cables", cables((*cable).swallow), cables((*cable).cut)},
		)
	}
	if len(s.deck) == 0 {
		s.deck = s.random.Perm(len(faults))
	}
	// Most faults are short, or little would ever get through.
	f, length := faults[s.deck[0]], 1+s.random.IntN(pick(s, longestFault/10, longestFault/5, longestFault))
	if _, busy := s.ailing[f.victim]; !busy {
		fmt.Fprintf(s.diary, "%s %s: %s for %s\n", time.Now().Format(time.StampMilli), f.victim, f.name, time.Duration(length)*changeEvery)
		f.cause()
		s.ailing[f.victim] = ailment{s.now + length, f.heal}
		s.deck = s.deck[1:]
		s.counts[f.name]++
	}
}
