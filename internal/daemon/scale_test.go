package daemon_test

import (
	"fmt"
	"strconv"
	"sync"
	"testing"

	sim "github.com/netdrift/netdrift/internal/sim/iosxe"
)

func TestAHangingAndAFloodingTargetDelayNoOther(t *testing.T) {
	l := newLab(t, sim.Quirks{}, "hanging", "flooding")
	var resources []routeMap
	for name := range l.routers {
		resources = append(resources, routeMap{name: name, device: name, description: "Entry 10", bgp: []string{"65001"}})
	}
	l.state("core.tfstate", resources...)
	l.start(oneIntent + noConfirms + "interval: 50ms\n")
	l.routers["hanging"].SetQuirks(sim.Quirks{Hang: true})

	// Neither ends before the test does, so an event that waited for them would never come.
	var flood sync.WaitGroup
	t.Cleanup(flood.Wait)
	flood.Go(func() {
		for i := 0; i < 1e7 && t.Context().Err() == nil; i++ {
			_ = l.routers["flooding"].Merge("/native/hostname", strconv.Quote(fmt.Sprint("name", i)))
		}
	})
	l.describe("r1", "new")
	l.expect("opened r1 changed Entry 10>new device open")
	l.describe("flooding", "new")
	l.expect("opened flooding changed Entry 10>new device open")
}
