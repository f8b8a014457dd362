// Package daemon wires the parts of a running netdrift together, reloads its config, and serves what it finds.
package daemon

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/netdrift/netdrift/alerts"
	"github.com/netdrift/netdrift/internal/config"
	"github.com/netdrift/netdrift/internal/daemon/cluster"
	"github.com/netdrift/netdrift/internal/daemon/history"
	"github.com/netdrift/netdrift/internal/daemon/notify"
	"github.com/netdrift/netdrift/internal/daemon/scrape"
	"github.com/netdrift/netdrift/internal/daemon/syslog"
	"github.com/netdrift/netdrift/internal/daemon/wait"
	"github.com/netdrift/netdrift/internal/registry"
	"github.com/netdrift/netdrift/internal/store"
	"github.com/netdrift/netdrift/internal/web"
	"github.com/netdrift/netdrift/model"
)

// Options say what a Daemon runs.
type Options struct {
	// ConfigPath is the config file, which is read at the start and at each reload.
	ConfigPath string
	Version    string
	// Log may be nil.
	Log *slog.Logger
}

// Daemon is a running netdrift. It owns the config in force and the platforms, under the reload lock.
type Daemon struct {
	options Options
	log     *slog.Logger
	first   *config.Config // It holds the settings that only a restart changes.

	dir        *store.Dir
	bucket     *store.Bucket
	broker     *store.Broker
	alerts     *alerts.Manager
	notifier   *notify.Notifier
	logs       map[string]*store.Log
	rows       *history.Rows
	configs    *history.Configs
	copier     *history.Copier
	scrape     *scrape.Manager
	member     *cluster.Member // It is nil when the daemon runs alone.
	listener   net.Listener
	syslogAddr string
	failed     chan error
	cleanups   []func()

	reloading    sync.Mutex
	config       atomic.Pointer[config.Config]
	platforms    *registry.Platforms            // It is nil until the key for masks is known.
	syslog       *syslog.Receiver               // It is nil without syslog.listen.
	listing      atomic.Pointer[config.Listing] // The inventory's latest, which may be newer than that of config.
	warned       []string
	seenFiles    string
	reloadFailed atomic.Bool
	reloadedAt   atomic.Int64
}

// Start returns once the daemon listens. It waits for no device, and for no external broker.
func Start(options Options) (_ *Daemon, err error) {
	d := &Daemon{options: options, log: cmp.Or(options.Log, slog.New(slog.DiscardHandler)), failed: make(chan error, 1)}
	defer func() {
		if err != nil {
			d.Close()
		}
	}()
	d.first, err = d.loadConfig(context.Background())
	if err != nil {
		return nil, err
	}
	d.config.Store(d.first)
	for _, step := range []func() error{d.listen, d.openStores, d.openHistory, d.startWatching, d.startSyslog, d.awaitRecords, d.startNotifying, d.startCopying, d.serve} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	d.log.Info("netdrift is running", "version", options.Version, "listen", d.Addr(), "nats", cmp.Or(d.NATSURL(), d.first.NATS.URL),
		"targets", len(d.first.Targets), "intents", len(d.first.Intents))
	return d, nil
}

// Addr returns the address of the metrics, the API and the page.
func (d *Daemon) Addr() string { return d.listener.Addr().String() }

// NATSURL returns where subscribers reach the embedded broker, or "" if the broker is external.
func (d *Daemon) NATSURL() string { return d.broker.URL() }

// Close stops the parts in the reverse of the order in which they started.
func (d *Daemon) Close() {
	for _, cleanup := range slices.Backward(d.cleanups) {
		cleanup()
	}
	d.cleanups = nil
}

// background runs a loop until its turn comes in Close.
func (d *Daemon) background(loop func(context.Context)) {
	ctx, stop := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() { loop(ctx) })
	d.cleanups = append(d.cleanups, func() { stop(); running.Wait() })
}

func (d *Daemon) fail(err error) {
	select {
	case d.failed <- err:
	default:
	}
}

func (d *Daemon) listen() (err error) {
	d.listener, err = new(net.ListenConfig).Listen(context.Background(), "tcp", d.first.Listen)
	if err != nil {
		return fmt.Errorf("listen: %w", err)
	}
	d.cleanups = append(d.cleanups, func() { _ = d.listener.Close() }) // Serving closes it too.
	return nil
}

func (d *Daemon) openStores() (err error) {
	c := d.first
	d.dir, err = store.OpenDir(string(c.StateDir))
	if err != nil {
		return err
	}
	d.cleanups = append(d.cleanups, func() { _ = d.dir.Close() }) // The lock ends with the process anyway.
	if _, err := d.Token(); err != nil {                          // The first call makes the token.
		return err
	}
	d.broker, err = store.OpenBroker(c.NATS, d.dir, d.Token, d.log)
	if err != nil {
		return err
	}
	d.cleanups = append(d.cleanups, d.broker.Close)
	d.bucket, err = store.OpenBucket(c, d.dir, d.log)
	if err != nil {
		return err
	}
	d.cleanups = append(d.cleanups, d.bucket.Close)
	return nil
}

func (d *Daemon) startWatching() error {
	d.alerts = alerts.NewManager(d.bucket, d.broker, d.log)
	d.background(d.alerts.Run)
	d.notifier = notify.New(notify.Options{Stream: d.broker, Store: d.bucket, Fleet: d.alerts, Instance: d.first.Cluster.Instance, Log: d.log})
	if d.first.Cluster.Name != "" {
		if err := d.joinCluster(); err != nil {
			return err
		}
	}
	d.scrape = scrape.NewManager(scrape.Options{
		Alerts: d.alerts, Configs: d.configs, Member: d.member, Release: d.options.Version, Log: d.log,
		IntentDir: filepath.Join(string(d.first.StateDir), "cache"),
	})
	d.cleanups = append(d.cleanups, d.scrape.Intents().Close)
	if d.member != nil {
		d.runCluster()
	} else {
		key, err := d.dir.MaskKey(d.log)
		if err != nil {
			return err
		}
		d.platforms = registry.NewPlatforms(key)
	}
	if err := d.apply(d.first); err != nil {
		return err
	}
	d.background(func(ctx context.Context) { d.scrape.Run(ctx, d.restore) })
	d.background(d.watchConfig)
	return nil
}

func (d *Daemon) joinCluster() error {
	c := d.first
	leases, err := store.OpenLeases(c.NATS, c.Cluster.Name, c.Cluster.Lease, d.log)
	if err != nil {
		return err
	}
	d.cleanups = append(d.cleanups, leases.Close)
	d.member = cluster.Join(leases, c.Cluster.Name, c.Cluster.Lease, func() { d.scrape.Reassign() }, d.log)
	return nil
}

func (d *Daemon) runCluster() {
	d.background(d.member.Run)
	d.background(d.alerts.Follow)
	d.background(func(ctx context.Context) {
		err := d.member.Answer(ctx, d.scrape.Answer)
		if ctx.Err() == nil {
			d.fail(err)
		}
	})
}

// restore reads from the store what must be known before any target is compared.
func (d *Daemon) restore(ctx context.Context) error {
	if err := d.alerts.Silences().Load(ctx); err != nil {
		return err
	}
	if d.member == nil {
		return nil
	}
	key, err := d.sharedMaskKey(ctx)
	if err != nil {
		return err
	}
	if err := d.dir.SetMaskKey(key, d.log); err != nil {
		d.log.Warn("commands beside this instance will mask secrets with a key of their own", "err", err)
	}
	d.reloading.Lock()
	defer d.reloading.Unlock()
	d.platforms = registry.NewPlatforms(key)
	return d.apply(d.config.Load())
}

// sharedMaskKey returns the cluster's key, which its first instance supplies.
func (d *Daemon) sharedMaskKey(ctx context.Context) (model.MaskKey, error) {
	value, revision, err := d.bucket.Get(ctx, store.MaskKeyName)
	if err != nil {
		return model.MaskKey{}, err
	}
	if len(value) == len(model.MaskKey{}) {
		return model.MaskKey(value), nil
	}
	key, err := d.dir.MaskKey(d.log)
	if err != nil {
		d.fail(err)
		return key, err
	}
	if revision != 0 {
		d.log.Warn("the cluster's key for masks is damaged, and is restored from this instance's mask.key")
	}
	_, err = d.bucket.Put(ctx, store.MaskKeyName, key[:], revision)
	return key, err
}

// awaitRecords keeps the first scrape after a restart from showing no findings, which would read as a fix.
func (d *Daemon) awaitRecords() error {
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	defer cancel()
	for d.member == nil && len(d.alerts.Targets()) < len(d.first.Targets) && ctx.Err() == nil {
		wait.Sleep(ctx, 10*time.Millisecond)
	}
	return nil
}

// startNotifying comes after awaitRecords, so that the first renewal of Alertmanager's alerts has every finding.
func (d *Daemon) startNotifying() error {
	d.background(d.notifier.Run)
	return nil
}

func (d *Daemon) serve() error {
	handler := web.NewHandler(web.Options{
		Backend: d, History: d.rows, Configurations: d.configs, Backup: d.writeBackup,
		Gatherer: d.metrics(), Logger: d.log, Version: d.options.Version, ConfigPath: d.options.ConfigPath,
		Private:     d.first.NeedsLoginToRead(),
		ReadToken:   func() (string, error) { return d.config.Load().Web.ReadToken.Read() },
		ExternalURL: d.first.Web.ExternalURL,
	})
	options := web.ServeOptions{ConfigFile: string(d.first.Web.ConfigFile), Hosts: d.first.Web.Hosts, Logger: d.log}
	d.background(func(ctx context.Context) {
		if err := web.Serve(ctx, d.listener, handler, options); ctx.Err() == nil {
			d.fail(errors.Join(errors.New("the HTTP server has stopped"), err))
		}
	})
	return nil
}
