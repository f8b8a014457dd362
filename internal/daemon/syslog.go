package daemon

import (
	"context"

	"github.com/netdrift/netdrift/internal/daemon/syslog"
)

// startSyslog opens the syslog port, if the config has one.
func (d *Daemon) startSyslog() error {
	if d.first.Syslog.Listen == "" {
		return nil
	}
	listener, err := syslog.Listen(d.first.Syslog.Listen)
	if err != nil {
		return err
	}
	find := func(name string) syslog.Target {
		if c := d.scrape.Collector(name); c != nil {
			return c
		}
		return nil
	}
	d.reloading.Lock()
	defer d.reloading.Unlock()
	d.syslog = syslog.NewReceiver(d.config.Load(), find, d.log)
	d.syslogAddr = listener.Addr().String()
	d.background(func(ctx context.Context) { listener.Serve(ctx, d.syslog) })
	d.log.Info("syslog is received over UDP and TCP", "listen", d.syslogAddr)
	return nil
}

// SyslogAddr returns where syslog is received, or "".
func (d *Daemon) SyslogAddr() string { return d.syslogAddr }
