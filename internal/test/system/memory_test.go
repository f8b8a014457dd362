//go:build linux

package system

import (
	"archive/zip"
	"errors"
	"flag"
	"os"
	"path/filepath"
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

func (l *lab) expectMemoriesMade() {
	l.t.Helper()
	l.expect(append(forEach(l.routers, "opened %s changed first>drift device open"),
		"updated r0 changed first>drift device absorbed absorbed", "opened r1 stale >first pending open",
		"updated r2 changed first>drift device silenced", "resolved r3 changed first>drift device open accepted")...)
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
	check(l.t, d.api.RemoveSilence(l.t.Context(), must(d.api.Silences(l.t.Context())).Silences[0].Id))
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
}

var record = flag.String("record", "", "add a state_dir of today's making to testdata, under this name")

// Each archive in testdata is a state_dir as a release wrote it while its broker was away. They are never made again.
func TestEveryStoredFormatOpensWhole(t *testing.T) {
	t.Parallel()
	archives := must(filepath.Glob("testdata/*.zip"))
	if len(archives) == 0 {
		t.Fatal("testdata has no state_dir")
	}
	for _, archive := range archives {
		t.Run(filepath.Base(archive), func(t *testing.T) {
			l := newMemoryLab(t)
			l.makeMemories(nil)
			l.startBrokers(1, "")
			d := l.newDaemon(false)
			files := must(zip.OpenReader(archive))
			check(t, errors.Join(os.CopyFS(d.stateDir, files), files.Close()))
			d.start()
			l.subscribe()
			l.expectMemoriesMade()
			l.expectMemoriesKept(d)
		})
	}
}

func TestRecordAStoredFormat(t *testing.T) {
	if *record == "" {
		t.Skip("needs -record")
	}
	l := newMemoryLab(t)
	l.startBrokers(1, "")
	l.brokers[0].kill()
	d := l.startAlone()
	l.makeMemories(d)
	d.stop()

	file := must(os.OpenFile(filepath.Join("testdata", *record+".zip"), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644))
	archive := zip.NewWriter(file)
	check(t, errors.Join(archive.AddFS(os.DirFS(d.stateDir)), archive.Close(), file.Close()))
}
