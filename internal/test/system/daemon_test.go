//go:build linux

package system

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/nats-io/nats.go"
	"google.golang.org/protobuf/encoding/protojson"

	"github.com/netdrift/netdrift/internal/web"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// broker is a nats-server.
type broker struct {
	*process
	address string
}

// startBrokers starts one server, or a cluster of them. more is added to the config of each.
func (l *lab) startBrokers(count int, more string) {
	var routes []string
	for range count {
		routes = append(routes, "nats://"+newAddress())
	}
	for i := range count {
		name, address := fmt.Sprint("nats", i), newAddress()
		text := fmt.Sprintf("server_name: %s\nlisten: %q\njetstream {store_dir: %q, max_file_store: 1T}\n%s\n", name, address, l.path(name), more)
		if count > 1 {
			text += fmt.Sprintf("cluster {name: lab, listen: %q, routes: [%s], no_advertise: true}\n",
				strings.TrimPrefix(routes[i], "nats://"), `"`+strings.Join(routes, `", "`)+`"`)
		}
		b := &broker{newProcess(l.t, name, program(l.t, "nats-server"), "-c", write(l.t, l.path(name+".conf"), text)), address}
		b.start()
		l.brokers = append(l.brokers, b)
	}
}

// daemon is netdrift run. It has the embedded broker, or a cable to each of the lab's.
type daemon struct {
	*process
	lab                    *lab
	listen, nats, stateDir string
	clustered              bool
	cables                 []*cable
	api                    *web.Client
}

func (l *lab) newDaemon(clustered bool) *daemon {
	name := fmt.Sprint("daemon", len(l.daemons))
	d := &daemon{lab: l, listen: newAddress(), nats: newAddress(), stateDir: l.path(name), clustered: clustered}
	for _, b := range l.brokers {
		d.cables = append(d.cables, newCable(l.t, b.address))
	}
	d.process = newProcess(l.t, name, program(l.t, "netdrift"), "run", "--config", l.path(name+".yaml"))
	d.api = must(web.NewClient(web.ClientOptions{URL: "http://" + d.listen, Token: func() (string, error) { return token, nil }}))
	l.t.Cleanup(d.api.Close)
	l.daemons = append(l.daemons, d)
	d.configure(l.routers)
	return d
}

// startAlone starts a daemon that is in no cluster, and waits until it knows every router.
func (l *lab) startAlone(login ...nats.Option) *daemon {
	l.t.Helper()
	d := l.newDaemon(false)
	d.start()
	l.subscribe(login...)
	l.awaitWatched()
	return d
}

// startCluster starts three brokers and some daemons, and waits until they have divided the routers.
func (l *lab) startCluster(daemons int) {
	l.t.Helper()
	l.startBrokers(3, "")
	l.subscribe()
	await(l.t, func() error {
		ctx, cancel := context.WithTimeout(l.t.Context(), time.Second)
		defer cancel()
		_, err := l.events.js.AccountInfo(ctx) // which has no answer before the brokers have a leader
		return err
	})
	for range daemons {
		l.newDaemon(true).start()
	}
	l.awaitWatched()
}

// configure writes the daemon's config, which it follows by itself.
func (d *daemon) configure(routers []*router) {
	l := d.lab
	text := fmt.Sprintf("listen: %s\nstate_dir: %q\nweb: {token: %s}\n", d.listen, d.stateDir, token)
	var urls []string
	for _, c := range d.cables {
		urls = append(urls, "nats://"+c.address)
	}
	if len(urls) == 0 {
		text += fmt.Sprintf("nats: {listen: %q}\n", d.nats)
	} else {
		text += fmt.Sprintf("nats: {url: %q, replicas: %d, %s}\n", strings.Join(urls, ","), len(urls), l.natsLogin)
	}
	if d.clustered {
		text += fmt.Sprintf("cluster: {name: lab, instance: %s}\n", d.name)
	}
	text += fmt.Sprintf("%sintents:\n%s", l.settings, l.intents)
	if l.inventory != "" {
		text += fmt.Sprintf("inventory: %q\n", l.inventory)
	} else {
		text += "targets:\n" + l.moreTargets + targetList(routers)
	}
	write(l.t, l.path(d.name+".yaml"), text)
}

func targetList(routers []*router) string {
	var list strings.Builder
	for _, r := range routers {
		fmt.Fprintf(&list, "- {name: %s, labels: {site: %s}, username: %s, password: %s, %s}\n", r.name, r.site, username, password, r.protocol)
	}
	return list.String()
}

// writeInventory lists these routers in a file, from which the daemons that are made afterwards take their targets.
func (l *lab) writeInventory(routers []*router) {
	l.inventory = write(l.t, l.path("inventory.yaml"), targetList(routers))
}

// reload returns once the daemon has taken on a config with these routers.
func (d *daemon) reload(routers []*router) {
	d.t.Helper()
	const done = "the config was reloaded"
	before := strings.Count(d.log(), done)
	d.configure(routers)
	d.signal(syscall.SIGHUP)
	await(d.t, func() error { return unless(strings.Count(d.log(), done) > before, "%s has not reloaded", d.name) })
}

// stop ends the daemon as systemd does.
func (d *daemon) stop() {
	d.t.Helper()
	if status := d.end(syscall.SIGTERM); status != 0 {
		d.t.Errorf("after SIGTERM, %s exits with %d", d.name, status)
	}
}

// metrics returns each series by its name and labels, or none if the daemon does not answer.
func (d *daemon) metrics() map[string]float64 {
	series := map[string]float64{}
	response, err := (&http.Client{Timeout: 10 * time.Second}).Get("http://" + d.listen + "/metrics")
	if err != nil {
		return series
	}
	defer response.Body.Close()
	text, _ := io.ReadAll(response.Body)
	for line := range strings.Lines(string(text)) {
		if cut := strings.LastIndex(line, " "); line[0] != '#' && cut > 0 {
			series[line[:cut]], _ = strconv.ParseFloat(strings.TrimSpace(line[cut:]), 64)
		}
	}
	return series
}

func (d *daemon) awaitMetric(name string, want float64) {
	d.t.Helper()
	await(d.t, func() error {
		got, ok := d.metrics()[name]
		return unless(ok && got == want, "%s does not have %s %v", d.name, name, want)
	})
}

func targetUp(name string) string { return fmt.Sprintf("netdrift_target_readable{target=%q}", name) }

// watchers returns the daemon that has read each router, or says which has none or several.
func (l *lab) watchers(daemons ...*daemon) (map[*router]*daemon, error) {
	watchers := map[*router]*daemon{}
	for _, d := range daemons {
		metrics := d.metrics()
		if size := metrics["netdrift_cluster_instances"]; d.clustered && int(size) != len(daemons) {
			return nil, fmt.Errorf("%s sees %v instances of %d", d.name, size, len(daemons))
		}
		for _, r := range l.routers {
			if up, ok := metrics[targetUp(r.name)]; ok && (up == 0 || watchers[r] != nil) {
				return nil, fmt.Errorf("%s has %s, which is unknown or another's", d.name, r.name)
			} else if ok {
				watchers[r] = d
			}
		}
	}
	return watchers, unless(len(watchers) == len(l.routers), "%d of %d routers are watched", len(watchers), len(l.routers))
}

func (l *lab) runningDaemons() []*daemon {
	return slices.DeleteFunc(slices.Clone(l.daemons), func(d *daemon) bool { return !d.running() })
}

// awaitWatched waits until these daemons, or all that run, have divided the routers among them.
func (l *lab) awaitWatched(daemons ...*daemon) (watchers map[*router]*daemon) {
	l.t.Helper()
	if daemons == nil {
		daemons = l.runningDaemons()
	}
	await(l.t, func() (err error) { watchers, err = l.watchers(daemons...); return err })
	return watchers
}

// findings returns what the API shows.
func (d *daemon) findings() (findings []*pb.Finding, err error) {
	ctx, cancel := context.WithTimeout(d.t.Context(), 10*time.Second)
	defer cancel()
	for f, err := range d.api.Findings(ctx, nil) {
		if err != nil {
			return nil, err
		}
		findings = append(findings, f)
	}
	return findings, nil
}

// check runs netdrift check with the daemon's config.
func (d *daemon) check() ([]*pb.Finding, error) {
	out, err := exec.CommandContext(d.t.Context(), d.args[0], "check", "--config", d.args[3], "--output", "json").Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() != 2 {
		return nil, fmt.Errorf("check: %w: %s", err, exit.Stderr)
	}
	report := &pb.Report{}
	err = protojson.Unmarshal(out, report)
	return report.Findings, err
}

// command runs netdrift with the daemon's config, and returns all that it prints.
func (d *daemon) command(args ...string) (string, error) {
	out, err := exec.CommandContext(d.t.Context(), d.args[0], append(args, "--config", d.args[3])...).CombinedOutput()
	return string(out), err
}

func (d *daemon) mustRun(args ...string) string {
	d.t.Helper()
	out, err := d.command(args...)
	if err != nil {
		d.t.Fatalf("netdrift %s: %v: %s", strings.Join(args, " "), err, out)
	}
	return out
}

func (d *daemon) expectRefusal(want string, args ...string) {
	d.t.Helper()
	out, err := d.command(args...)
	if err == nil || !strings.Contains(out, want) {
		d.t.Errorf("netdrift %s ends with %v and %q, want a failure with %q", strings.Join(args, " "), err, out, want)
	}
}
