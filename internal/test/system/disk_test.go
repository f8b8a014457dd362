//go:build linux

package system

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

func TestAFullDiskIsReportedAndOutlasted(t *testing.T) {
	t.Parallel()
	// Either of the two embedded servers may be the first to meet the limit.
	for name, c := range map[string]struct {
		folder, up string
		restarted  bool
	}{
		"store":   {"store", "netdrift_store_up", false},
		"events":  {"events", "netdrift_nats_up", false},
		"restart": {".", "netdrift_store_up", true},
	} {
		t.Run(name, func(t *testing.T) {
			const size = 16 << 20
			l := newMemoryLab(t)
			l.settings += "flap: {changes: 0}\n"
			disk := l.path("daemon0/" + c.folder)
			check(t, os.MkdirAll(disk, 0o700))
			if err := syscall.Mount("tmpfs", disk, "tmpfs", 0, fmt.Sprint("mode=700,size=", size)); err != nil {
				t.Skipf("needs the right to mount a tmpfs: %v", err)
			}
			t.Cleanup(func() { check(t, syscall.Unmount(disk, syscall.MNT_DETACH)) })
			d := l.startAlone()
			l.makeMemories(d)
			l.expectMemoriesMade()

			ballast := filepath.Join(disk, "ballast")
			if err := os.WriteFile(ballast, make([]byte, size), 0o600); !errors.Is(err, syscall.ENOSPC) {
				t.Fatalf("the disk is not full: %v", err)
			}
			r, tries := l.routers[0], 0
			await(t, func() error { // files have room left in their last page
				tries++
				r.describe(2, fmt.Sprint("try ", tries))
				return unless(d.metrics()[c.up] == 0, "%s is not 0", c.up)
			})
			d.awaitLog("no space left on device")
			if c.restarted {
				d.kill()
				d.start()
				d.awaitMetric("netdrift_config_last_reload_successful", 1)
			} else {
				r.describe(3, "seen all the same")
				d.awaitMetric(`netdrift_findings{cause="device",kind="changed",platform="iosxe",severity="warning",status="open",target="r0"}`, 2)
			}
			// For longer than it takes the daemon to give up on files that are damaged.
			time.Sleep(25 * time.Second)
			if !c.restarted { // after which there may be nothing to write
				d.awaitMetric(c.up, 0)
			}

			check(t, os.Remove(ballast))
			r.describe(2, "first")
			r.describe(3, "first")
			d.awaitStatuses(rememberedStatuses...)
			d.awaitMetric("netdrift_events_pending", 0)
			d.awaitMetric("netdrift_store_up", 1)
			d.awaitMetric("netdrift_nats_up", 1)
			l.awaitAPIs()
			l.events.expected = len(l.events.heard("netdrift.drift."))
			d.kill()
			d.start()
			l.expectMemoriesKept(d)
		})
	}
}

// spoil rewrites each file below dir whose name ends in suffix.
func spoil(suffix string, edit func([]byte) []byte) func(dir, backup string) error {
	return func(dir, _ string) error {
		return filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() || !strings.HasSuffix(path, suffix) {
				return err
			}
			return os.WriteFile(path, edit(must(os.ReadFile(path))), 0o600)
		})
	}
}

func TestADamagedStoreIsReportedAndMadeGood(t *testing.T) {
	t.Parallel()
	garbage := func(data []byte) []byte { return bytes.Repeat([]byte{0xA5}, len(data)) }
	for name, damage := range map[string]func(dir, backup string) error{
		"all garbage":     spoil("", garbage),
		"no description":  spoil("meta.inf", garbage),
		"cut short":       spoil(".blk", func(data []byte) []byte { return data[:len(data)/2] }),
		"a hole":          spoil(".blk", func(data []byte) []byte { clear(data[len(data)*3/4:][:len(data)/8]); return data }),
		"an older backup": func(dir, backup string) error { return errors.Join(os.RemoveAll(dir), os.Rename(backup, dir)) },
	} {
		t.Run(name, func(t *testing.T) {
			l := newLab(t, 4)
			d := l.startAlone()
			l.driftEverywhere()
			d.stop()
			store, backup := filepath.Join(d.stateDir, "store"), l.path("backup")
			check(t, os.CopyFS(backup, os.DirFS(store)))

			// The subscriber hears of these, and then the store forgets them.
			d.start()
			for _, r := range l.routers {
				r.describe(0, "first")
				r.describe(1, "forgotten")
			}
			l.awaitAgreement()
			d.kill()
			check(t, damage(store, backup))
			logged := len(d.log())

			for _, r := range l.routers {
				r.describe(1, "first")
				r.describe(2, "new")
			}
			d.start()
			l.awaitAgreement()
			d.awaitMetric("netdrift_store_up", 1)
			reported := strings.Contains(d.log()[logged:], "level=ERROR") && d.metrics()["netdrift_store_damaged_total"] > 0
			if lost := len(l.events.heard(pb.TypeTargetAdded)) > len(l.routers); lost && !reported {
				t.Error("memory was lost, and the log or the metric does not say so")
			}
		})
	}
}
