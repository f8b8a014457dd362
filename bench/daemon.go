//go:build linux

package main

import (
	"cmp"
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

// layout says how a daemon's files describe a fleet. The zero layout has all devices, and one intent for all their states.
type layout struct {
	targets, perState int
	intentEach        bool
	// settings are lines of the config, and defaults further members of its defaults, each after a comma.
	settings, defaults string
	environment        []string
}

type runningDaemon struct {
	*process
	layout
	access         Access
	dir, web, nats string
	startUp        time.Duration // until it had judged every target
}

// startDaemon returns once the daemon has found the whole fleet in sync.
func (b *benchmark) startDaemon(name string, f fleet, l layout) *runningDaemon {
	l.targets, l.perState = cmp.Or(l.targets, f.Targets), cmp.Or(l.perState, devicesPerState)
	d := &runningDaemon{layout: l, access: f.Access, dir: must(os.MkdirTemp(b.dir, "")), web: freeAddress(), nats: freeAddress()}
	check(os.Mkdir(filepath.Join(d.dir, "states"), 0o700))
	d.writeStates(0)
	d.writeConfig()
	d.start(b.profiles, name+"-start", f)
	if n := d.count(drifted); n > 0 {
		check(fmt.Errorf("the daemon has %d kinds of finding on a fleet that is in sync", n))
	}
	return d
}

// writeStates writes those of the targets from the first on.
func (d *runningDaemon) writeStates(first int) {
	for ; first < d.targets; first += d.perState {
		var site []device
		for number := first; number < min(first+d.perState, d.targets); number++ {
			site = append(site, newDevice(number, d.access.Leaves))
		}
		path, yesterday := filepath.Join(d.dir, "states", site[0].name()+".tfstate"), time.Now().Add(-24*time.Hour)
		check(os.WriteFile(path, state(site...), 0o600))
		check(os.Chtimes(path, yesterday, yesterday))
	}
}

func (d *runningDaemon) writeConfig() {
	text := fmt.Appendf(nil, "listen: %s\nnats: {listen: %q}\nstate_dir: data\n%s\n", d.web, d.nats, d.settings)
	text = fmt.Appendf(text, "defaults: {platform: iosxe, password: %s, tls: {fingerprint: '%x'}%s}\ntargets:\n", password, d.access.Fingerprint, d.defaults)
	intents := []byte("intents:\n")
	for number := range d.targets {
		name := newDevice(number, 0).name()
		text = fmt.Appendf(text, "  - {name: %s, username: %[1]s, gnmi: {address: %q}}\n", name, d.access.Address)
		intents = fmt.Appendf(intents, "  - {name: %s, source: states/%[1]s.tfstate}\n", name)
	}
	if !d.intentEach {
		intents = []byte("intents: [{name: sites, source: 'states/*.tfstate'}]\n")
	}
	check(os.WriteFile(filepath.Join(d.dir, "netdrift.yaml"), append(text, intents...), 0o600))
}

// start runs the daemon in a new process, until that has compared every target with its intent.
func (d *runningDaemon) start(profiles, name string, f fleet) {
	await("the earlier daemon's streams to end", 10*time.Millisecond, func() bool { return f.counts().Subscribed == 0 })
	started := time.Now()
	d.process = startChild(d.environment...)
	d.profile(profiles, name, func() {
		call[bool](d.process, "Subject.Daemon", filepath.Join(d.dir, "netdrift.yaml"))
		f.awaitSubscribers(d.targets)
		await("every target to be judged", time.Duration(d.targets/5+50)*time.Millisecond, func() bool { return d.judgedSince(started) == d.targets })
		d.startUp = time.Since(started)
	})
}

var (
	judged   = regexp.MustCompile(`(?m)^netdrift_resources\{coverage="checked".*\} [1-9]`)
	drifted  = regexp.MustCompile(`(?m)^netdrift_findings\{.*\} [1-9]`)
	lastRead = regexp.MustCompile(`(?m)^netdrift_target_last_read_timestamp_seconds.* (.*)`)
)

// metrics returns nothing while the daemon does not listen yet.
func (d *runningDaemon) metrics() []byte {
	response, err := http.Get("http://" + d.web + "/metrics")
	if err != nil {
		return nil
	}
	defer response.Body.Close()
	return must(io.ReadAll(response.Body))
}

// count scrapes the metrics, and counts the series that match.
func (d *runningDaemon) count(series *regexp.Regexp) int {
	return len(series.FindAllIndex(d.metrics(), -1))
}

// judgedSince counts by the time of each target's read too, since a restart brings back its stored coverage.
func (d *runningDaemon) judgedSince(since time.Time) (targets int) {
	metrics := d.metrics()
	for _, series := range lastRead.FindAllSubmatch(metrics, -1) {
		if must(strconv.ParseFloat(string(series[1]), 64)) >= float64(since.UnixMilli())/1000 {
			targets++
		}
	}
	return min(targets, len(judged.FindAllIndex(metrics, -1)))
}

// awaitFirstVersions returns once the history has each target's configuration. That is a cost of the start, paid slowly after it.
func (d *runningDaemon) awaitFirstVersions() {
	client := d.client()
	defer client.Close()
	for number := range d.targets {
		await("the history's first configurations", 50*time.Millisecond, func() bool {
			_, err := client.Configuration(context.Background(), newDevice(number, 0).name(), time.Now())
			return err == nil
		})
	}
}

// shutDown stops the daemon as a signal would, and leaves its files.
func (d *runningDaemon) shutDown() {
	call[bool](d.process, "Subject.Stop", true)
	d.process.stop()
}

var loggedError = regexp.MustCompile(`(?m)^.* level=ERROR .*`)

// errors returns those in the running daemon's log. A figure can look good although the store has failed meanwhile.
func (d *runningDaemon) errors() [][]byte {
	return loggedError.FindAll(must(os.ReadFile(filepath.Join(d.dir, "log"))), -1)
}

func (d *runningDaemon) stop() {
	d.process.stop()
	check(os.RemoveAll(d.dir))
}

// subscribe follows the stream, and gives for each finding that opens how long ago Fleet.Drift made it.
func (d *runningDaemon) subscribe(room int) (delays <-chan time.Duration, stop func()) {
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
