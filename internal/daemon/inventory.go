package daemon

import (
	"context"
	"slices"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/netdrift/netdrift/internal/config"
)

// refreshInventory looks at the inventory again if that is due. Unless the targets have changed, nothing is reloaded.
func (d *Daemon) refreshInventory(ctx context.Context) {
	d.reloading.Lock()
	defer d.reloading.Unlock()
	listing, old := d.listing.Load(), d.config.Load()
	isEdited := d.reloadFailed.Load() || config.HashFiles(old.Files) != d.seenFiles // That is for Reload to read, or to refuse.
	if isEdited {
		return
	}
	c, err := config.LoadRunning(ctx, d.options.ConfigPath, listing)
	if ctx.Err() != nil {
		return
	}
	if err == nil && (!slices.EqualFunc(c.Targets, old.Targets, config.Target.Equal) || !slices.Equal(c.AwaitedTargets(), old.AwaitedTargets())) {
		err = d.apply(c)
		d.log.Info("the inventory has changed", "targets", len(c.Targets))
	}
	if err != nil {
		d.log.Error("the inventory was not refreshed", "err", err)
		failed := *listing
		failed.Err, failed.Due = err, time.Now().Add(old.Inventory.Interval)
		d.listing.Store(&failed)
		return
	}
	d.keepListing(c)
	d.logWarnings(c)
}

func (d *Daemon) isInventoryDue() bool {
	listing := d.listing.Load()
	return listing != nil && !listing.Due.IsZero() && time.Now().After(listing.Due)
}

func (d *Daemon) keepListing(c *config.Config) {
	d.listing.Store(c.Listing)
	if err := c.Listing.Save(d.first.StateDir); err != nil {
		d.log.Warn("the inventory was not saved, so the next start needs its answer", "err", err)
	}
}

// logWarnings leaves out the warnings that the config before had too, since the inventory is read every few minutes.
func (d *Daemon) logWarnings(c *config.Config) {
	for _, warning := range c.Warnings {
		if _, isOld := slices.BinarySearch(d.warned, warning); !isOld {
			d.log.Warn("the config may have a mistake", "detail", warning)
		}
	}
	d.warned = slices.Sorted(slices.Values(c.Warnings))
}

func (d *Daemon) inventoryMetrics(gauge func(name, help string, value float64, labels prometheus.Labels)) {
	listing := d.listing.Load()
	if listing == nil {
		return
	}
	gauge("inventory_up", "Whether the inventory could be read.", zeroOrOne(listing.Err == nil), nil)
	for state, count := range map[string]int{"listed": listing.Listed, "kept": listing.Kept, "skipped": listing.Skipped} {
		gauge("inventory_targets", "Targets that the inventory lists, that are kept from an earlier answer, or whose rows are bad.",
			float64(count), prometheus.Labels{"state": state})
	}
}
