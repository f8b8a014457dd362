//go:build linux

package system

import (
	"errors"
	"slices"
	"testing"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// newMemoryLab has four routers, for the four things that a daemon knows only by remembering them.
func newMemoryLab(t *testing.T) *lab {
	l := newLab(t, 4)
	l.settings += "settle: 1ns\n"
	l.intents = "- {name: core, source: core.tfstate}\n"
	l.copyState()
	return l
}

func (l *lab) copyState() {
	l.saveState()
	write(l.t, l.path("core.tfstate"), l.state.text)
}

// makeMemories leaves r0 with an absorbed finding, r1 with a withdrawn value, r2 silenced and r3 accepted.
// Without a daemon it only brings the routers and the state to that point.
func (l *lab) makeMemories(d *daemon) {
	for _, r := range l.routers {
		r.describe(0, "drift")
	}
	if d != nil {
		d.awaitStatuses("open", "open", "open", "open")
	}
	l.routers[0].declared[0].description, l.routers[1].declared[1].description = "drift", ""
	l.copyState()
	if d != nil {
		d.silence("r2")
		must(d.api.Accept(l.t.Context(), &pb.AcceptRequest{Baseline: true, Targets: []string{"r3"}}))
		d.awaitStatuses(rememberedStatuses...)
	}
}

var rememberedStatuses = []string{"absorbed", "open", "open", "silenced"}

// rememberedAnew are the events that announce those findings again.
var rememberedAnew = []string{
	"opened r0 changed first>drift device absorbed", "opened r1 changed first>drift device open",
	"opened r1 stale >first pending open", "opened r2 changed first>drift device silenced",
}

// memoryEvents returns the events that makeMemories causes.
func (l *lab) memoryEvents() []string {
	return append(forEach(l.routers, "opened %s changed first>drift device open"),
		"updated r0 changed first>drift device absorbed absorbed", "opened r1 stale >first pending open",
		"updated r2 changed first>drift device silenced", "resolved r3 changed first>drift device open accepted")
}

func (l *lab) expectMemoriesMade() {
	l.t.Helper()
	l.expect(l.memoryEvents()...)
}

// expectMemoriesKept checks that the daemon has them all, and that each still ends as it should.
func (l *lab) expectMemoriesKept(d *daemon) {
	l.t.Helper()
	l.awaitWatched()
	l.expectNothing()
	d.awaitStatuses(rememberedStatuses...)

	l.routers[0].describe(0, "other")
	l.routers[1].describe(1, "")
	l.routers[2].describe(1, "more")
	l.routers[3].describe(0, "other")
	l.expect("resolved r0 changed first>drift device absorbed device_changed", "opened r0 changed drift>other device open",
		"resolved r1 stale >first pending open device_fixed", "opened r2 changed first>more device silenced", "opened r3 changed first>other device open")
	check(l.t, d.api.RemoveSilence(l.t.Context(), must(d.api.Silences(l.t.Context())).Silences[0].Id, "noc"))
	l.expect("updated r2 changed first>drift device open", "updated r2 changed first>more device open")
}

func (d *daemon) silence(target string) {
	must(d.api.AddSilence(d.t.Context(), &pb.Silence{
		Selector: &pb.Selector{Target: target}, Author: "test", Reason: "a window",
		StartsAt: timestamppb.New(time.Unix(1e9, 0)), EndsAt: timestamppb.New(time.Unix(1e10, 0)), // on any machine's clock
	}))
}

func (d *daemon) awaitStatuses(want ...string) {
	d.t.Helper()
	await(d.t, func() error {
		findings, err := d.findings()
		var got []string
		for _, f := range findings {
			got = append(got, f.Status)
		}
		return errors.Join(err, unless(slices.Equal(got, want), "%s has findings that are %v, want %v", d.name, got, want))
	})
}

func TestMemoryFollowsTheTarget(t *testing.T) {
	l := newMemoryLab(t)
	l.startCluster(1)
	first := l.daemons[0]
	l.makeMemories(first)
	l.expectMemoriesMade()

	second := l.newDaemon(true)
	second.start()
	l.awaitWatched()
	first.kill()
	l.expectMemoriesKept(second)
	l.awaitHistory()
}

func TestATargetThatReturnsHasItsMemory(t *testing.T) {
	l := newMemoryLab(t)
	spare := newRouter(t, len(l.routers))
	d := l.startAlone()
	l.makeMemories(d)
	l.expectMemoriesMade()

	d.reload([]*router{spare})
	l.expect("resolved r0 changed first>drift device absorbed target_removed", "resolved r1 stale >first pending open target_removed",
		"resolved r1 changed first>drift device open target_removed", "resolved r2 changed first>drift device silenced target_removed")
	d.stop()
	d.configure(l.routers)
	d.start()
	l.expect(rememberedAnew...)
	l.expectMemoriesKept(d)
	l.awaitHistory()
}
