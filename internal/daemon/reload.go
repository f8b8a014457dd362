package daemon

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"time"

	"github.com/netdrift/netdrift/alerts"
	"github.com/netdrift/netdrift/internal/assess"
	"github.com/netdrift/netdrift/internal/config"
	"github.com/netdrift/netdrift/internal/daemon/wait"
	"github.com/netdrift/netdrift/internal/web"
)

// Reload reads the config again. If anything in it is wrong, the old one stays in force, whole.
func (d *Daemon) Reload(ctx context.Context) error {
	d.reloading.Lock()
	defer d.reloading.Unlock()
	c, err := d.loadConfig(ctx)
	if err == nil {
		err = d.apply(c)
	}
	d.reloadFailed.Store(err != nil)
	if err != nil {
		d.log.Error("the config was not reloaded", "err", err)
		return err
	}
	for name, same := range map[string]bool{
		"listen": c.Listen == d.first.Listen, "state_dir": c.StateDir == d.first.StateDir, "cluster": c.Cluster == d.first.Cluster,
		"syslog.listen": c.Syslog.Listen == d.first.Syslog.Listen,
		"history":       c.History == d.first.History, "nats": reflect.DeepEqual(c.NATS, d.first.NATS),
		"web.config_file": c.Web.ConfigFile == d.first.Web.ConfigFile, "web.hosts": slices.Equal(c.Web.Hosts, d.first.Web.Hosts),
		"web.anonymous_read": c.Web.AnonymousRead == d.first.Web.AnonymousRead, "web.external_url": c.Web.ExternalURL == d.first.Web.ExternalURL,
	} {
		if !same {
			d.log.Warn("a changed setting takes effect only after a restart", "key", name)
		}
	}
	if d.platforms != nil {
		d.platforms.Clients.Reloaded()
	}
	d.log.Info("the config was reloaded", "targets", len(c.Targets), "intents", len(c.Intents))
	return nil
}

func (d *Daemon) loadConfig(ctx context.Context) (*config.Config, error) {
	if d.first != nil {
		d.seenFiles = config.HashFiles(d.config.Load().Files)
	}
	c, err := config.LoadRunning(ctx, d.options.ConfigPath, d.listing.Load())
	if err != nil {
		return nil, err
	}
	if err := web.CheckConfigFile(string(c.Web.ConfigFile)); err != nil {
		return nil, err
	}
	if d.first == nil {
		d.seenFiles = config.HashFiles(c.Files)
	}
	d.logWarnings(c)
	return c, nil
}

// apply does all that can fail first, and only then changes what runs.
func (d *Daemon) apply(c *config.Config) error {
	if d.platforms != nil {
		targets, err := d.checkTargets(c)
		if err != nil {
			return err
		}
		if err := d.scrape.Intents().Apply(c.Intents, targets); err != nil {
			return err
		}
	}
	d.alerts.SetPolicy(alerts.Policy{
		MaxFindings: c.MaxFindings,
		FlapChanges: c.Flap.Changes, FlapWindow: c.Flap.Window, FlapHold: c.Flap.Hold,
	})
	d.notifier.Apply(c.Notify, d.first.PageURL())
	d.config.Store(c)
	d.keepListing(c)
	if d.platforms != nil {
		d.scrape.Apply(c, d.platforms)
	}
	if d.syslog != nil {
		d.syslog.Apply(c)
	}
	d.reloadedAt.Store(time.Now().Unix())
	return nil
}

func (d *Daemon) checkTargets(c *config.Config) ([]assess.Target, error) {
	targets := make([]assess.Target, len(c.Targets))
	for i, t := range c.Targets {
		source, err := d.platforms.Source(t)
		if err == nil {
			_ = source.Close() // It has never connected.
			targets[i], err = d.platforms.Assessed(t)
		}
		if err != nil {
			return nil, fmt.Errorf("target %s: %w", t.Name, err)
		}
	}
	return targets, nil
}

// watchConfig reloads when the files have changed and then stood still. Reading them sees what
// notifications miss, such as a ConfigMap's swap or NFS, and waiting passes over a file that is half written.
func (d *Daemon) watchConfig(ctx context.Context) {
	for previous := ""; wait.Sleep(ctx, time.Second); {
		current := config.HashFiles(d.config.Load().Files)
		d.reloading.Lock()
		changed := current != d.seenFiles
		d.reloading.Unlock()
		if changed && current == previous {
			_ = d.Reload(ctx) // It logs, and sets the metric.
		}
		if !changed && d.isInventoryDue() {
			d.refreshInventory(ctx)
		}
		previous = current
	}
}
