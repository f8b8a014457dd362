//go:build linux

package system

import (
	"archive/zip"
	"errors"
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

var record = flag.String("record", "", "add a state_dir of today's making to testdata, under this name")

// lastingHistory keeps an archive's history from expiring.
const lastingHistory = "history: {max_age: 876000h}\n"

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
			l.settings += lastingHistory
			l.makeMemories(nil)
			// A stored baseline shows this as a change. The first release had none, and what it never saw is no news.
			check(t, l.routers[0].Replace("/native/interface/Loopback[name=7]", `{"name": 7}`))
			wantChanges, isFirstRelease := 1, filepath.Base(archive) == "format1.zip"
			if isFirstRelease {
				wantChanges = 0
				check(t, l.routers[0].Replace("/native/username[name=guest]", `{"name": "guest", "privilege": 15}`))
			}
			l.startBrokers(1, "")
			d := l.newDaemon(false)
			d.unpack(archive)
			d.start()
			l.subscribe()
			l.expectMemoriesMade()
			l.expectMemoriesKept(d)
			l.awaitHistory()
			if heard := l.events.heard("netdrift.change."); len(heard) != wantChanges {
				t.Errorf("the changes are %v, want %d", heard, wantChanges)
			}
			if !isFirstRelease {
				d.expectRecordedHistory()
			}
		})
	}
}

// expectRecordedHistory looks for what only the archive's history has: the silence's row, and a configuration of that time.
func (d *daemon) expectRecordedHistory() {
	d.t.Helper()
	rows := must(d.history())
	silence := slices.IndexFunc(rows, func(row *pb.Event) bool { return row.Type == pb.TypeSilenceAdded })
	if silence < 0 {
		d.t.Fatal("the history has lost the silence")
	}
	d.awaitConfiguration(rows[silence].Time.AsTime())
}

// The first release had no history. It wrote this archive with the embedded broker, which had taken every event.
func TestTheHistoryTakesOverTheEventsOfTheFirstRelease(t *testing.T) {
	t.Parallel()
	for name, isDropped := range map[string]bool{"from the stream": false, "from the records": true} {
		t.Run(name, func(t *testing.T) {
			l := newMemoryLab(t)
			l.makeMemories(nil)
			d := l.newDaemon(false)
			d.unpack("testdata/published/format1.zip")
			if isDropped {
				check(t, os.RemoveAll(filepath.Join(d.stateDir, "events")))
			}
			want := slices.Sorted(slices.Values(l.memoryEvents()))
			for range 2 {
				d.start()
				l.awaitWatched()
				d.awaitStatuses(rememberedStatuses...)
				await(t, func() error {
					rows, err := d.history()
					var got []string
					for _, row := range rows {
						isOld := strings.Count(row.Id, "-") == 1 // Later ids name their holder too.
						if row.Finding != nil && isOld {
							got = append(got, brief(row))
						}
					}
					slices.Sort(got)
					return errors.Join(err, unless(slices.Equal(got, want), "the history has %q, want %q", got, want))
				})
				d.kill()
			}
		})
	}
}

func (d *daemon) unpack(archive string) {
	d.t.Helper()
	files := must(zip.OpenReader(archive))
	check(d.t, errors.Join(os.CopyFS(d.stateDir, files), files.Close()))
}

func TestRecordAStoredFormat(t *testing.T) {
	if *record == "" {
		t.Skip("needs -record")
	}
	l := newMemoryLab(t)
	l.settings += lastingHistory
	l.startBrokers(1, "")
	l.brokers[0].kill()
	d := l.startAlone()
	l.makeMemories(d)
	d.expectRecordedHistory()
	d.stop()

	file := must(os.OpenFile(filepath.Join("testdata", *record+".zip"), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644))
	archive := zip.NewWriter(file)
	check(t, errors.Join(archive.AddFS(os.DirFS(d.stateDir)), archive.Close(), file.Close()))
}
