package daemon

import (
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"reflect"
	"slices"
	"time"

	"github.com/netdrift/netdrift/alerts"
	"github.com/netdrift/netdrift/intent/backend"
	"github.com/netdrift/netdrift/internal/assess"
	"github.com/netdrift/netdrift/internal/config"
	"github.com/netdrift/netdrift/internal/registry"
	"github.com/netdrift/netdrift/internal/web"
)

// Reload reads the config again. If anything in it is wrong, the old one stays in force, whole.
func (d *Daemon) Reload(context.Context) error {
	d.reloading.Lock()
	defer d.reloading.Unlock()
	c, err := d.loadConfig()
	if err == nil {
		err = d.apply(c)
	}
	if d.reloadFailed.Store(err != nil); err != nil {
		d.log.Error("the config was not reloaded", "err", err)
		return err
	}
	for name, same := range map[string]bool{
		"listen": c.Listen == d.first.Listen, "state_dir": c.StateDir == d.first.StateDir, "cluster": c.Cluster == d.first.Cluster,
		"nats":            reflect.DeepEqual(c.NATS, d.first.NATS),
		"web.config_file": c.Web.ConfigFile == d.first.Web.ConfigFile, "web.hosts": slices.Equal(c.Web.Hosts, d.first.Web.Hosts),
	} {
		if !same {
			d.log.Warn("a changed setting takes effect only after a restart", "key", name)
		}
	}
	d.log.Info("the config was reloaded", "targets", len(c.Targets), "intents", len(c.Intents))
	return nil
}

func (d *Daemon) loadConfig() (*config.Config, error) {
	if d.first != nil {
		d.seenFiles = fingerprint(d.fleet.config.Load().Files)
	}
	c, err := config.Load(d.options.ConfigPath)
	if err != nil {
		return nil, err
	}
	if err := web.CheckConfigFile(string(c.Web.ConfigFile)); err != nil {
		return nil, err
	}
	if d.first == nil {
		d.seenFiles = fingerprint(c.Files)
	}
	for _, warning := range c.Warnings {
		d.log.Warn("the config may have a mistake", "detail", warning)
	}
	return c, nil
}

// apply does all that can fail first, and only then changes what runs.
func (d *Daemon) apply(c *config.Config) error {
	old := d.fleet.config.Load()
	if old == c {
		old = nil // nothing has been started yet
	}
	var targets []assess.Target
	var sources map[string]backend.Source
	if d.fleet.platforms != nil {
		var err error
		if targets, err = d.checkTargets(c); err != nil {
			return err
		}
		if sources, err = openChanged(old, c); err != nil {
			return err
		}
		d.library.follow(c.Intents, sources, targets)
	}
	d.book.SetPolicy(alerts.Policy{
		Settle: c.Settle, ResolveAbsorbed: c.Absorbed == "resolve", MaxFindings: c.MaxFindings,
		FlapChanges: c.Flap.Changes, FlapWindow: c.Flap.Window, FlapHold: c.Flap.Hold,
	})
	d.fleet.config.Store(c)
	if d.fleet.member != nil && d.fleet.platforms != nil {
		var keys []string
		for _, key := range slices.Sorted(maps.Keys(configured(c))) {
			keys = append(keys, string(key))
		}
		d.fleet.member.Offer(keys)
	}
	signal(d.fleet.changed)
	d.reloadedAt.Store(time.Now().Unix())
	return nil
}

func (d *Daemon) checkTargets(c *config.Config) ([]assess.Target, error) {
	targets := make([]assess.Target, len(c.Targets))
	for i, t := range c.Targets {
		source, err := d.fleet.platforms.Source(t)
		if err == nil {
			_ = source.Close() // it never connected
			targets[i], err = d.fleet.platforms.Assessed(t)
		}
		if err != nil {
			return nil, fmt.Errorf("target %s: %w", t.Name, err)
		}
	}
	return targets, nil
}

// openChanged opens the intents that have to be divided anew: those that changed, or all if the targets they choose from did.
func openChanged(old, c *config.Config) (map[string]backend.Source, error) {
	sameFleet := old != nil && slices.EqualFunc(old.Targets, c.Targets, func(a, b config.Target) bool {
		return a.Name == b.Name && a.Platform == b.Platform && maps.Equal(a.Labels, b.Labels)
	})
	sources := map[string]backend.Source{}
	for _, in := range c.Intents {
		if sameFleet && slices.ContainsFunc(old.Intents, in.Equal) {
			continue
		}
		source, err := registry.OpenIntent(in)
		if err != nil {
			for _, opened := range sources {
				_ = opened.Close() // it never read
			}
			return nil, fmt.Errorf("intent %s: %w", in.Name, err)
		}
		sources[in.Name] = source
	}
	return sources, nil
}

// watchConfig reloads when the files have changed and then stood still. Reading them sees what
// notifications miss, such as a ConfigMap's swap or NFS, and waiting passes over a file that is half written.
func (d *Daemon) watchConfig(ctx context.Context) {
	for previous := ""; sleep(ctx, time.Second); {
		current := fingerprint(d.fleet.config.Load().Files)
		d.reloading.Lock()
		changed := current != d.seenFiles
		d.reloading.Unlock()
		if changed && current == previous {
			_ = d.Reload(ctx) // it logs, and sets the metric
		}
		previous = current
	}
}

func fingerprint(files []string) string {
	hash := sha256.New()
	for _, file := range files {
		data, _ := os.ReadFile(file) // one that cannot be read counts as changed, and the reload says why
		hash.Write(data)
	}
	return string(hash.Sum(nil))
}
