//go:build linux

package main

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"google.golang.org/protobuf/encoding/protojson"

	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

const (
	password        = "bench"
	devicesPerState = 20
)

type runningDaemon struct {
	*process
	dir, web, nats string
	startUp        time.Duration // until it had judged every target
}

// startDaemon returns once the daemon has found the whole fleet in sync. settings are lines of its config.
func (b *benchmark) startDaemon(name string, f fleet, settings string, environment ...string) runningDaemon {
	d := runningDaemon{dir: must(os.MkdirTemp(b.dir, "")), web: freeAddress(), nats: freeAddress()}
	text := fmt.Appendf(nil, "listen: %s\nnats: {listen: %q}\nstate_dir: data\n%s\n", d.web, d.nats, settings)
	text = fmt.Appendf(text, "intents: [{name: sites, source: 'states/*.tfstate'}]\n"+
		"defaults: {platform: iosxe, password: %s, tls: {fingerprint: '%x'}}\ntargets:\n", password, f.Fingerprint)
	check(os.Mkdir(filepath.Join(d.dir, "states"), 0o700))
	var site []device
	for number := range f.Targets {
		site = append(site, newDevice(number, f.Leaves))
		text = fmt.Appendf(text, "  - {name: %s, username: %[1]s, gnmi: {address: %q}}\n", site[len(site)-1].name(), f.Address)
		if len(site) == devicesPerState || number == f.Targets-1 {
			path, yesterday := filepath.Join(d.dir, "states", site[0].name()+".tfstate"), time.Now().Add(-24*time.Hour)
			check(os.WriteFile(path, state(site...), 0o600))
			check(os.Chtimes(path, yesterday, yesterday))
			site = nil
		}
	}
	path := filepath.Join(d.dir, "netdrift.yaml")
	check(os.WriteFile(path, text, 0o600))

	started := time.Now()
	d.process = startChild(environment...)
	d.profile(b.profiles, name+"-start", func() {
		call[bool](d.process, "Subject.Daemon", path)
		f.awaitSubscribers()
		await("every target to be judged", time.Duration(2*f.Targets+100)*time.Millisecond, func() bool { return d.count(judged) == f.Targets })
		d.startUp = time.Since(started)
	})
	if n := d.count(drifted); n > 0 {
		check(fmt.Errorf("the daemon has %d kinds of finding on a fleet that is in sync", n))
	}
	return d
}

var (
	judged  = regexp.MustCompile(`(?m)^netdrift_resources\{coverage="checked".*\} [1-9]`)
	drifted = regexp.MustCompile(`(?m)^netdrift_findings\{.*\} [1-9]`)
)

// count scrapes the metrics, and counts the series that match.
func (d runningDaemon) count(series *regexp.Regexp) int {
	response, err := http.Get("http://" + d.web + "/metrics")
	if err != nil {
		return 0 // it does not listen yet
	}
	defer response.Body.Close()
	return len(series.FindAllIndex(must(io.ReadAll(response.Body)), -1))
}

func (d runningDaemon) stop() {
	d.process.stop()
	check(os.RemoveAll(d.dir))
}

// subscribe follows the stream, and gives for each finding that opens how long ago Fleet.Drift made it.
func (d runningDaemon) subscribe(room int) (delays <-chan time.Duration, stop func()) {
	conn, heard := must(nats.Connect(d.nats)), make(chan time.Duration, room)
	consumer := must(must(jetstream.New(conn)).OrderedConsumer(context.Background(), pb.Stream, jetstream.OrderedConsumerConfig{
		FilterSubjects: []string{"netdrift.drift.opened.>"}, DeliverPolicy: jetstream.DeliverNewPolicy,
	}))
	consuming := must(consumer.Consume(func(message jetstream.Msg) {
		var event pb.Event
		check(protojson.Unmarshal(message.Data(), &event))
		heard <- time.Since(time.Unix(0, must(strconv.ParseInt(event.GetFinding().GetActual(), 10, 64))))
	}))
	return heard, func() { consuming.Stop(); conn.Close() }
}

func freeAddress() string {
	listener := listen()
	defer listener.Close()
	return listener.Addr().String()
}
