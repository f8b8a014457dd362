package alerts_test

import (
	"context"
	"fmt"
	"log/slog"
	"time"

	"github.com/netdrift/netdrift/alerts"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// The caller says what holds, as often as it likes. Only news becomes an event, also across a restart.
func Example() {
	ctx, nats := context.Background(), newWorld() // a Store and a Publisher, in memory
	finding := &pb.Finding{Id: "1", Target: "r1", Kind: "changed", Path: "/hostname", Expected: "r1", Actual: "r2"}

	for _, stillThere := range []bool{true, true, false} {
		manager := alerts.NewManager(nats, nats, slog.New(slog.DiscardHandler))
		record, err := manager.Open(ctx, alerts.TargetKey("r1"))
		if err != nil {
			panic(err)
		}
		record.Update(time.Now(), func(tx *alerts.Tx) {
			tx.SetStatus(&pb.Target{Name: "r1", Platform: "iosxe", State: pb.StateInSync})
			if stillThere {
				tx.Upsert(finding, finding.Path, "")
			} else {
				tx.Clear(finding.Id)
			}
		})
		record.Close(ctx)
	}
	for _, event := range nats.stream {
		fmt.Println(event.Seq, event.Subject())
	}
	// Output:
	// 1 netdrift.target.added.iosxe.r1
	// 2 netdrift.drift.opened.iosxe.r1
	// 3 netdrift.drift.resolved.iosxe.r1
}
