//go:build linux

package system

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// forEach fills each router's name into every format.
func forEach(routers []*router, formats ...string) (lines []string) {
	for _, r := range routers {
		for _, format := range formats {
			lines = append(lines, fmt.Sprintf(format, r.name))
		}
	}
	return lines
}

// driftEverywhere opens one finding on each router.
func (l *lab) driftEverywhere() {
	l.t.Helper()
	for _, r := range l.routers {
		r.describe(0, "drift")
	}
	l.expect(forEach(l.routers, "opened %s changed first>drift device open")...)
}

// busiest returns the daemon that has the most routers, and those.
func (l *lab) busiest() (busiest *daemon, its []*router) {
	l.t.Helper()
	shares := map[*daemon][]*router{}
	for r, d := range l.awaitWatched() {
		shares[d] = append(shares[d], r)
		if len(shares[d]) > len(its) {
			busiest, its = d, shares[d]
		}
	}
	return busiest, its
}

func (l *lab) daemonsBut(d *daemon) []*daemon {
	return slices.DeleteFunc(l.runningDaemons(), func(other *daemon) bool { return other == d })
}

func TestTargetsMoveWithoutAnEvent(t *testing.T) {
	l := newLab(t, 24)
	l.startCluster(3)
	l.driftEverywhere()

	victim, its := l.busiest()
	killed := time.Now()
	victim.kill()
	before := l.awaitWatched()
	t.Logf("kill -9: %d targets were read by their new instances after %.1f s", len(its), time.Since(killed).Seconds())
	l.expectNothing()
	l.awaitAgreement()

	victim.start()
	after := l.awaitWatched()
	for r, d := range after {
		if d != before[r] && d != victim {
			t.Errorf("%s moved from %s to %s, although only %s joined", r.name, before[r].name, d.name, victim.name)
		}
	}
	if !slices.Contains(slices.Collect(maps.Values(after)), victim) {
		t.Error("the instance that joined has no target")
	}
	l.expectNothing()

	leaver, its := l.busiest()
	stopped := time.Now()
	leaver.stop()
	l.awaitWatched()
	t.Logf("SIGTERM: %d targets were read by their new instances after %.1f s", len(its), time.Since(stopped).Seconds())
	for _, r := range l.routers {
		r.describe(0, "first")
	}
	l.expect(forEach(l.routers, "resolved %s changed first>drift device open device_fixed")...)
	l.expectNothing()
	l.awaitHistory()
	if added := l.events.heard(pb.TypeTargetAdded); len(added) != len(l.routers) {
		t.Errorf("%d targets were announced as new %d times", len(l.routers), len(added))
	}
}

func TestASleeperPublishesNothingOutdated(t *testing.T) {
	l := newLab(t, 12)
	l.startCluster(3)
	l.driftEverywhere()

	// The sleeper's sockets take in pushed changes, which are long undone when it wakes to them.
	sleeper, its := l.busiest()
	sleeper.signal(syscall.SIGSTOP)
	for _, r := range its {
		r.describe(0, "first")
		r.describe(1, "passing")
	}
	awake := l.daemonsBut(sleeper)
	l.awaitWatched(awake...)
	l.expect(forEach(its, "resolved %s changed first>drift device open device_fixed", "opened %s changed first>passing device open")...)
	for _, r := range its {
		r.describe(1, "first")
	}
	l.expect(forEach(its, "resolved %s changed first>passing device open device_fixed")...)

	// One of its targets is gone altogether.
	l.routers = slices.DeleteFunc(l.routers, func(r *router) bool { return r == its[0] })
	for _, d := range awake {
		d.reload(l.routers)
	}
	l.awaitEvent(pb.TypeTargetRemoved, "")
	sleeper.configure(l.routers)

	sleeper.signal(syscall.SIGCONT)
	l.awaitWatched()
	l.expectNothing()
	l.awaitAgreement()
}

// Each instance looks at the state in its own time, so the one that takes a target over may know only an older serial.
func TestAMoveDoesNotTurnTheStateBack(t *testing.T) {
	for _, fault := range []string{"", "denied"} {
		t.Run("fault="+fault, func(t *testing.T) {
			l := newLab(t, 4)
			l.intents = strings.Replace(l.intents, "}", ", interval: 1h}", 1)
			l.startCluster(2)
			ahead, its := l.busiest()
			r := its[0]
			r.declared[0].description = "applied"
			l.saveState()
			r.describe(0, "applied")
			must(ahead.api.Verify(t.Context(), r.name, "none"))

			l.state.fail(fault)
			ahead.stop()
			l.awaitWatched()
			l.expectNothing()
			r.describe(0, "drift")
			l.expect(fmt.Sprintf("opened %s changed applied>drift device open", r.name))
			if replaced := l.events.heard(pb.TypeIntentReplaced); len(replaced) > 0 {
				t.Errorf("got %v", replaced)
			}
		})
	}
}

func TestAnyInstanceServesTheWholeFleet(t *testing.T) {
	l := newLab(t, 6)
	l.startCluster(3)
	l.driftEverywhere()
	l.awaitAgreement()
	watchers := l.awaitWatched()
	for _, d := range l.daemons {
		await(t, func() error {
			got, want := map[string]string{}, map[string]string{}
			for target, err := range d.api.Targets(t.Context(), nil) {
				check(t, err)
				got[target.Name] = target.Instance + " " + target.State
			}
			for r, watcher := range watchers {
				want[r.name] = watcher.name + " " + pb.StateDrifted
			}
			return unless(maps.Equal(got, want), "%s shows %v, want %v", d.name, got, want)
		})
	}

	for _, r := range l.routers {
		stranger := l.daemonsBut(watchers[r])[0]
		findings := must(stranger.findings())
		id := findings[slices.IndexFunc(findings, func(f *pb.Finding) bool { return f.Target == r.name })].Id
		if verdict := must(stranger.api.Verify(t.Context(), r.name, id)); len(verdict.Finding.GetFix().GetEdits()) == 0 {
			t.Errorf("the verdict has no fix: %v", verdict)
		}
		if answer := must(stranger.api.Accept(t.Context(), &pb.AcceptRequest{Ids: []string{id}})); len(answer.Accepted) != 1 {
			t.Errorf("accepted %v", answer)
		}
	}
	l.expect(forEach(l.routers, "resolved %s changed first>drift device open accepted")...)
	l.awaitAPIs()

	l.routers[0].describe(1, "more")
	l.expect("opened r0 changed first>more device open")
	l.daemonsBut(watchers[l.routers[0]])[0].silence("r0")
	l.expect("updated r0 changed first>more device silenced")
}

func TestAnUnevenRolloutResolvesNothingEarly(t *testing.T) {
	l := newLab(t, 8)
	core := l.intents
	write(t, l.path("rules.yaml"), "version: 1\nrules:\n- {name: hostname, labels: {site: lab}, path: /native/hostname, mode: merge, value: edge}\n")
	l.intents += "- {name: rules, source: rules.yaml}\n"
	l.startCluster(3)
	l.expect(forEach(l.routers, "opened %s missing edge> initial open")...)

	// The new config has lost half of the routers, and an intent.
	kept, removed := l.routers[:4], l.routers[4:]
	l.intents = core
	for _, d := range l.daemons[:2] {
		d.reload(kept)
	}
	await(t, func() error {
		watchers, err := l.watchers(l.daemons...)
		if err == nil && slices.ContainsFunc(removed, func(r *router) bool { return watchers[r] != l.daemons[2] }) {
			err = fmt.Errorf("the removed routers have not all gone to %s", l.daemons[2].name)
		}
		return err
	})
	l.expectNothing()

	l.daemons[2].reload(kept)
	l.routers = kept
	l.expect(append(forEach(removed, "resolved %s missing edge> initial open target_removed"),
		forEach(kept, "resolved %s missing edge> initial open intent_changed")...)...)
	l.awaitAgreement()
}

// An election among the brokers can take longer than a lease.
func TestLosingABrokerStopsNoInstance(t *testing.T) {
	l := newLab(t, 8)
	l.startCluster(3)
	before := l.awaitWatched()
	leader := -1
	await(t, func() error {
		leases, err := l.events.js.Stream(t.Context(), "KV_NETDRIFT_LEASES_lab")
		if err == nil {
			leader = slices.IndexFunc(l.brokers, func(b *broker) bool { return b.name == leases.CachedInfo().Cluster.Leader })
		}
		return unless(leader >= 0, "the leases have no leader: %v", err)
	})
	l.brokers[leader].kill()
	killed := time.Now()

	l.driftEverywhere()
	t.Logf("events flowed again after %.1f s", time.Since(killed).Seconds())
	if !maps.Equal(l.awaitWatched(), before) {
		t.Error("targets have moved")
	}
	l.awaitAgreement()
	for _, d := range l.daemons {
		if strings.Contains(d.log(), "watches no target") {
			t.Errorf("%s dropped its targets", d.name)
		}
	}
}
