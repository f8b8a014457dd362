//go:build linux

package main

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/netdrift/netdrift/internal/daemon/history"
	"github.com/netdrift/netdrift/internal/store"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

const (
	quarter        = 90 * 24 * time.Hour
	historyTargets = 2000
	historyMemory  = 300 // MiB
	historyStream  = "NETDRIFT_HISTORY"
)

// history asks a daemon about a quarter in which a fleet has had many changes and findings.
func (b *benchmark) history() {
	f := startFleet(Size{1, b.leaves})
	defer f.stop()
	d := b.startDaemon("history", f, layout{})
	defer d.stop()
	perChange := d.diskPerChange(f, min(b.changes, 8))
	d.shutDown()
	fillHistory(filepath.Join(d.dir, "data", "store"), b.rows)
	// The store's server keeps the blocks that it has read until the garbage collector wants their room.
	limit := b.memoryLimit(historyMemory / 1024.0 * 0.8)
	d.environment = []string{limit}
	d.start(b.profiles, "history-restart", f)

	client, ctx := d.client(), context.Background()
	defer client.Close()
	since := time.Now().Add(-quarter - time.Hour).UTC().Format(time.RFC3339)
	title := fmt.Sprintf("a history of %d rows: ", b.rows)
	started, rows := time.Now(), 0
	for query := (url.Values{"target": {"r1"}, "since": {since}, "page_size": {"1000"}}); ; {
		page := must(client.History(ctx, query))
		rows += len(page.GetEvents())
		if page.GetNextPageToken() == "" {
			break
		}
		query.Set("page_token", page.GetNextPageToken())
	}
	if rows < b.rows/historyTargets {
		check(fmt.Errorf("the history has only %d rows of a target", rows))
	}
	b.report(figure{title + "one target's quarter", time.Since(started).Seconds(), " s", 1, fmt.Sprint(rows, " rows")})

	started = time.Now()
	var size int64
	d.profile(b.profiles, "report", func() {
		report := must(client.Report(ctx, url.Values{"since": {since}}))
		defer report.Close()
		size = must(io.Copy(io.Discard, report))
	})
	b.report(figure{title + "the fleet's report", time.Since(started).Seconds(), " s", 30, fmt.Sprintf("%d kB of HTML", size/1000)})
	b.report(figure{title + "peak RSS", d.peakRSS() / mebibyte, " MiB", historyMemory, limit})
	b.report(figure{"a change in the history, on disk", perChange, " B", 0, "its row and its version of the configuration"})
}

// diskPerChange edits a leaf that no intent declares, and returns by how much each edit makes the history's files grow.
func (d *runningDaemon) diskPerChange(f fleet, changes int) float64 {
	const stored = 600 * time.Millisecond // The history takes in an event within half of this.
	size := func() (total int64) {
		for _, name := range []string{historyStream, "NETDRIFT_CONFIGS"} {
			blocks := must(fs.Glob(os.DirFS(d.dir), "data/store/jetstream/*/streams/"+name+"/msgs/*.blk"))
			for _, block := range blocks {
				total += must(os.Stat(filepath.Join(d.dir, block))).Size()
			}
		}
		return total
	}
	time.Sleep(stored)
	before := size()
	for range changes {
		call[bool](f.process, "Fleet.Drift", Change{Devices: 1, Customer: 1})
		time.Sleep(stored)
	}
	return float64(size()-before) / float64(changes)
}

// fillHistory adds rows to the store of a daemon that has stopped. Its own server syncs nothing, which saves many minutes.
func fillHistory(dir string, rows int) {
	s := must(server.NewServer(&server.Options{DontListen: true, JetStream: true, StoreDir: dir, JetStreamMaxStore: 1 << 50, NoSigs: true}))
	s.Start()
	defer s.WaitForShutdown()
	defer s.Shutdown()
	await("the store's server", 10*time.Millisecond, func() bool { return s.ReadyForConnections(time.Second) })
	conn := must(nats.Connect("", nats.InProcessServer(s)))
	defer conn.Close()
	js := must(jetstream.New(conn))
	const batch = 2000
	start := time.Now().Add(-quarter)
	for number := range rows {
		event := pastEvent(number, start.Add(quarter/time.Duration(rows)*time.Duration(number)))
		entry := must(history.EncodeRow(event, store.Position{Sequence: 1}))
		if number%batch == 0 || number == rows-1 {
			must(js.Publish(context.Background(), historyStream+"."+entry.Subject, entry.Data)) // Its answer paces the others.
		} else {
			check(conn.Publish(historyStream+"."+entry.Subject, entry.Data))
		}
	}
}

// pastEvent gives the targets their events in turn: two changes, a finding, and its end.
func pastEvent(number int, at time.Time) *pb.Event {
	target, turn := newDevice(number%historyTargets, 0).name(), number/historyTargets
	event := &pb.Event{Id: fmt.Sprint(target, "-bench-", turn), Target: target, Platform: "iosxe", Time: timestamppb.New(at)}
	id, path := fmt.Sprintf("%016x", turn/4), fmt.Sprintf("/native/interface/Loopback[name=%d]/description", turn/4)
	if turn%4 < 2 {
		event.Change = &pb.Change{
			Id: id, Target: target, Platform: "iosxe", Path: path, Kind: pb.ChangeChanged, Before: "router id", After: strconv.Itoa(number), ChangedBy: "alice",
		}
		event.Type = event.GetChange().EventType()
		return event
	}
	event.Type, event.Finding = pb.TypeOpened, &pb.Finding{
		Id: id, Target: target, Platform: "iosxe", Path: path, Kind: "changed", Expected: "router id", Actual: "by hand", ChangedBy: "alice",
		Resource: `iosxe_interface_loopback.customer["` + target + `"]`, Attribute: "description", Intent: "sites",
		Severity: pb.SeverityWarning, Cause: pb.CauseDevice, Status: pb.StatusOpen, FirstSeen: event.GetTime(),
	}
	if turn%4 == 3 {
		event.Type, event.Reason = pb.TypeResolved, pb.ReasonDeviceFixed
	}
	return event
}
