package remediate

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/netdrift/netdrift/internal/sim/iosxe"
	"github.com/netdrift/netdrift/internal/test/testenv"
)

// lockState locks the state as an apply does. Only Linux has a lock that its own process can see.
func (l *loop) lockState() (unlock func()) {
	l.t.Helper()
	const setOpenFileLock = 37 // F_OFD_SETLK
	state, err := os.OpenFile(filepath.Join(l.dir, "terraform.tfstate"), os.O_RDWR, 0)
	l.must(err)
	l.must(syscall.FcntlFlock(state.Fd(), setOpenFileLock, &syscall.Flock_t{Type: syscall.F_WRLCK}))
	l.save(".terraform.tfstate.lock.info", []byte(`{"ID": "1", "Operation": "OperationTypeApply"}`))
	return func() { l.must(state.Close()) }
}

func TestTheLeftoverEntryIsRemovedOnceTheApplyHasEnded(t *testing.T) {
	for name, options := range bothProtocols {
		t.Run(name, func(t *testing.T) {
			wanted, _ := startRouter(t, iosxe.Options{}, "65002")
			device, reach := startRouter(t, options, "65001")
			l := startLoop(t, routeMapState(1, `"65001"`), reach)
			l.start(writeAll)

			unlock := l.lockState()
			l.must(device.Merge(routeMap+"/match/source-protocol/bgp", "[65002]"))
			reads := device.Reads()
			testenv.Eventually(t, "the daemon has read the device in mid-apply", func() bool { return device.Reads() > reads+3 })
			l.save("terraform.tfstate", routeMapState(2, `"65002"`))
			if device.Writes() > 0 {
				t.Fatal("something was written during the apply")
			}
			unlock()

			name, outcome := l.next()
			if name == "deferred/locked" {
				name, outcome = l.next()
			}
			if f := outcome.GetFinding(); name != "fixed" || f.GetKind() != "stale" || f.GetActual() != "65001" {
				t.Fatalf("got %v", outcome)
			}
			l.awaitFindings(0)
			if diff := cmp.Diff(string(wanted.Config()), string(device.Config())); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestALockThatIsTakenAfterTheEventHoldsTheFixBack(t *testing.T) {
	device, reach := startRouter(t, iosxe.Options{}, "65002")
	l := startLoop(t, routeMapState(1, `"65002"`), reach)
	l.must(device.Merge(routeMap+"/match/source-protocol/bgp", "[65003]"))
	l.awaitFindings(1)
	unlock := l.lockState()
	l.start(writeAll)
	l.expect("deferred/locked")

	// The apply turns out to want the change.
	l.save("terraform.tfstate", routeMapState(2, `"65002", "65003"`))
	unlock()
	l.expect("skipped/gone")
	if device.Writes() > 0 {
		t.Error("the apply was undone")
	}
}
