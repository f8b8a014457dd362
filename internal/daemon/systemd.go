package daemon

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/KimMachineGun/automemlimit/memlimit"
	systemd "github.com/coreos/go-systemd/v22/daemon"
)

// memoryShare is the part of the cgroup's limit that the Go heap aims to stay under, unless GOMEMLIMIT is set.
const memoryShare = 0.9

// Run runs a Daemon as the process's service until ctx ends: it reloads on SIGHUP, and speaks systemd's notify protocol.
func Run(ctx context.Context, options Options) error {
	hangups := make(chan os.Signal, 1)
	signal.Notify(hangups, syscall.SIGHUP)
	defer signal.Stop(hangups)
	_, _ = memlimit.Set(memlimit.WithRatio(memoryShare)) // Without a cgroup there is no limit to derive.

	d, err := Start(options)
	if err != nil {
		return err
	}
	defer d.Close()
	defer d.notify(systemd.SdNotifyStopping)
	d.notify(systemd.SdNotifyReady)

	var watchdog <-chan time.Time
	if limit, _ := systemd.SdWatchdogEnabled(false); limit > 0 {
		watchdog = time.Tick(limit / 3)
	}
	for {
		select {
		case <-ctx.Done():
			d.log.Info("netdrift is stopping")
			return nil
		case err := <-d.failed:
			return err
		case <-hangups:
			d.notify(systemd.SdNotifyReloading + "\n" + systemd.SdNotifyMonotonicUsec())
			_ = d.Reload(ctx) // It logs, and the old config stays in force.
			d.notify(systemd.SdNotifyReady)
		case <-watchdog:
			// The daemon's own loop decides, never a device or a broker.
			if time.Since(d.scrape.Heartbeat()) < time.Minute {
				d.notify(systemd.SdNotifyWatchdog)
			}
		}
	}
}

func (d *Daemon) notify(state string) {
	if _, err := systemd.SdNotify(false, state); err != nil {
		d.log.Warn("systemd could not be notified", "err", err)
	}
}
