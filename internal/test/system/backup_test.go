//go:build linux

package system

import (
	"compress/gzip"
	"errors"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/testing/protocmp"

	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// stored is what a backup must keep, as the daemon shows it.
type stored struct {
	Findings      []*pb.Finding
	Acceptances   *pb.Acceptances
	Silences      *pb.Silences
	History       []*pb.Event
	Configuration string
	MaskKey       string
}

// storedAsOf leaves out the rows after a time, and has the configuration that r0 had then.
func (d *daemon) storedAsOf(at time.Time) stored {
	d.t.Helper()
	ctx := d.t.Context()
	return stored{
		Findings:      must(d.findings()),
		Acceptances:   must(d.api.Acceptances(ctx, nil)),
		Silences:      must(d.api.Silences(ctx)),
		History:       slices.DeleteFunc(must(d.history()), func(row *pb.Event) bool { return row.Time.AsTime().After(at) }),
		Configuration: d.awaitConfiguration(at),
		MaskKey:       string(must(os.ReadFile(filepath.Join(d.stateDir, "mask.key")))),
	}
}

func (d *daemon) expectStored(want stored, at time.Time) {
	d.t.Helper()
	// A finding has the seq of the latest event about it.
	if diff := cmp.Diff(want, d.storedAsOf(at), protocmp.Transform(), protocmp.IgnoreFields(&pb.Finding{}, "seq")); diff != "" {
		d.t.Errorf("what %s has stored (-want +got):\n%s", d.name, diff)
	}
}

func TestABackupMovesADaemon(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ stopped, intoCluster bool }{
		"running": {}, "stopped": {stopped: true}, "into a cluster": {intoCluster: true},
	} {
		t.Run(name, func(t *testing.T) {
			l := newMemoryLab(t)
			old, file := l.startAlone(), l.path("backup")
			l.makeMemories(old)
			l.expectMemoriesMade()
			l.awaitHistory()
			at := time.Now()
			want := old.storedAsOf(at)
			if c.stopped {
				old.stop()
			}
			old.mustRun("backup", file)

			// The subscriber hears events that the backup does not know of, whose ids must not come again.
			old.start()
			l.awaitWatched()
			l.routers[3].describe(1, "passing")
			l.expect("opened r3 changed first>passing device open")
			old.stop()
			l.routers[3].describe(1, "first")

			if c.intoCluster {
				l.startBrokers(1, "")
			}
			d := l.newDaemon(c.intoCluster)
			if out := d.mustRun("restore", file); !strings.Contains(out, "Restored 4 targets") {
				t.Errorf("restore prints %q", out)
			}
			l.daemons = []*daemon{d}
			d.start()
			l.subscribe()
			l.expect(rememberedAnew...)
			l.awaitWatched()
			d.expectStored(want, at)
			l.expectMemoriesKept(d)
			l.awaitHistory()
		})
	}
}

// A daemon without the old baseline would take the user for granted, and one with another key could not tell the secrets apart.
func TestARestoredDaemonReportsWhatHasChangedSince(t *testing.T) {
	l := newLab(t, 1)
	r, file := l.routers[0], l.path("backup")
	check(t, r.Replace("/native/enable/secret", `{"type": "9", "secret": "$9$CANARY-old"}`))
	d := l.startAlone()
	l.expectNothing()
	d.stop()
	d.mustRun("backup", file)

	check(t, os.RemoveAll(d.stateDir))
	check(t, r.Replace("/native/enable/secret", `{"type": "9", "secret": "$9$CANARY-new"}`))
	check(t, r.Replace("/native/username[name=guest]", `{"name": "guest", "privilege": 15}`))
	d.mustRun("restore", file)
	d.start()
	await(t, func() error {
		findings, err := d.findings()
		var paths []string
		for _, f := range findings {
			paths = append(paths, f.Path)
		}
		want := []string{"/native/enable/secret/secret", "/native/username[name=guest]"}
		return errors.Join(err, unless(slices.Equal(paths, want), "the findings are at %q, want %q", paths, want))
	})

	if mode := must(os.Stat(file)).Mode().Perm(); mode != 0o600 {
		t.Errorf("the backup holds the key for masks, and has mode %v", mode)
	}
}

func TestARefusedRestoreChangesNothing(t *testing.T) {
	l := newMemoryLab(t)
	d, file := l.startAlone(), l.path("backup")
	d.mustRun("backup", file)
	l.makeMemories(d)
	l.expectMemoriesMade()
	l.awaitHistory()
	at := time.Now()
	want := d.storedAsOf(at)

	response, err := http.Get("http://" + d.listen + "/api/v1/backup")
	check(t, err)
	check(t, response.Body.Close())
	if response.StatusCode != http.StatusUnauthorized {
		t.Errorf("without the token, a backup is answered with %s", response.Status)
	}
	d.expectRefusal("in use by another netdrift", "restore", file, "--force")
	d.stop()
	d.expectRefusal("add --force", "restore", file)

	whole := string(must(os.ReadFile(file)))
	for _, c := range []struct{ content, want string }{
		{"", "not a file that netdrift backup wrote"},
		{l.state.text, "not a file that netdrift backup wrote"},
		{compress(l.state.text), "not a file that netdrift backup wrote"},
		{compress(`{"netdrift_backup": 99}`), "needs a newer release"},
		{whole[:len(whole)*3/4], "cut short"},
		{whole[:len(whole)-1], "cut short"},
	} {
		d.expectRefusal(c.want, "restore", write(t, l.path("bad"), c.content), "--force")
	}

	d.start()
	l.awaitWatched()
	d.expectStored(want, at)
	l.expectMemoriesKept(d)
}

func TestARestoreWaitsForEveryInstanceToStop(t *testing.T) {
	l := newLab(t, 1)
	l.startBrokers(1, "")
	running, stopped, file := l.newDaemon(true), l.newDaemon(true), l.path("backup")
	running.start()
	l.awaitWatched()
	stopped.mustRun("backup", file)
	stopped.expectRefusal("still running", "restore", file, "--force")
	running.stop()
	stopped.mustRun("restore", file, "--force")
}

func compress(text string) string {
	var compressed strings.Builder
	w := gzip.NewWriter(&compressed)
	must(io.WriteString(w, text))
	_ = w.Close() // A Builder takes every write.
	return compressed.String()
}
