//go:build linux

package system

import (
	"errors"
	"os"
	"path/filepath"

	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// These faults of the fault run lose data or targets, so findings are rightly announced again after them.

// changesPerLoss is how many changes come before and after such a fault.
const changesPerLoss = 25

func (s *storm) changeSome() {
	for range changesPerLoss {
		s.change()
	}
}

// whileStopped does something at a time when no daemon runs.
func (l *lab) whileStopped(do func()) {
	l.t.Helper()
	for _, d := range l.daemons {
		d.awaitMetric("netdrift_config_last_reload_successful", 1) // Before that, SIGTERM just kills it.
		d.stop()
	}
	do()
	for _, d := range l.daemons {
		d.start()
	}
}

// backUp returns the fault that takes all that is stored back to this moment. A cluster's is not in any state_dir.
func (s *storm) backUp() (restore func()) {
	d, old := s.daemons[0], s.path("old")
	s.changeSome()
	s.awaitCalm()
	if d.clustered {
		d.mustRun("backup", old)
		return func() {
			s.whileStopped(func() {
				d.mustRun("restore", old, "--force")
				s.changeSome()
			})
		}
	}
	s.whileStopped(func() { check(s.t, os.CopyFS(old, os.DirFS(d.stateDir))) })
	return func() {
		s.whileStopped(func() {
			check(s.t, errors.Join(os.RemoveAll(d.stateDir), os.Rename(old, d.stateDir)))
			s.changeSome()
		})
		if len(s.brokers) == 0 { // The embedded broker's stream has gone back too.
			s.subscribe()
		}
	}
}

// deleteStream strikes while events flow. The embedded broker lets nobody delete its stream, so its files are removed.
func (s *storm) deleteStream() {
	s.changeSome()
	if len(s.brokers) == 0 {
		s.whileStopped(func() { check(s.t, os.RemoveAll(filepath.Join(s.daemons[0].stateDir, "events"))) })
	} else {
		check(s.t, s.events.js.DeleteStream(s.t.Context(), pb.Stream))
	}
	s.resubscribe()
	s.changeSome()
}

// halfWriteInventory cuts the file between two rows. A running daemon keeps its targets, and one that starts keeps their findings.
func (s *storm) halfWriteInventory() {
	s.writeInventory(s.routers[:len(s.routers)/2])
	for _, d := range s.daemons {
		await(s.t, func() error {
			return unless(d.metrics()[`netdrift_inventory_targets{state="kept"}`] > 0, "%s keeps no target", d.name)
		})
	}
	s.awaitWatched()
	s.whileStopped(s.changeSome)
	for _, d := range s.daemons {
		await(s.t, func() error {
			return unless(d.metrics()[`netdrift_inventory_targets{state="kept"}`] > 0, "%s awaits no target", d.name)
		})
	}
	s.changeSome()
	s.writeInventory(s.routers)
	s.awaitWatched()
	check(s.t, s.events.catchUp())
	check(s.t, unless(len(s.events.heard(pb.TypeTargetRemoved)) == 0, "a target was removed"))
}
