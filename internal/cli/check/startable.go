package check

import (
	"context"
	"errors"
	"fmt"
	"net"

	"github.com/nats-io/nats.go"

	"github.com/netdrift/netdrift/internal/config"
	"github.com/netdrift/netdrift/internal/registry"
	"github.com/netdrift/netdrift/internal/store"
	"github.com/netdrift/netdrift/internal/web"
	"github.com/netdrift/netdrift/model"
)

// Startable returns why the daemon could not start with a config on this machine, or nil. It changes nothing.
// A port or a state_dir that is in use is no fault, since the daemon itself may be what uses it.
func Startable(ctx context.Context, c *config.Config) error {
	faults := []error{
		web.CheckConfigFile(string(c.Web.ConfigFile)),
		store.CheckDir(string(c.StateDir)),
		checkListeners(ctx, c),
		checkNATSLogin(c.NATS),
	}
	platforms := registry.NewPlatforms(model.NewMaskKey())
	for _, t := range c.Targets {
		source, err := platforms.Source(t)
		if err != nil {
			return errors.Join(append(faults, fmt.Errorf("target %s: %w", t.Name, err))...)
		}
		_ = source.Close() // It never connected.
	}
	return errors.Join(faults...)
}

// checkListeners tries each listener's host on a free port, and compares the ports that the config gives.
func checkListeners(ctx context.Context, c *config.Config) error {
	var taken []*net.TCPAddr
	for _, l := range []struct{ key, address string }{{"listen", c.Listen}, {"nats.listen", c.NATS.Listen}, {"syslog.listen", c.Syslog.Listen}} {
		if l.address == "" {
			continue
		}
		address, err := net.ResolveTCPAddr("tcp", l.address)
		if err != nil {
			return fmt.Errorf("%s: %w", l.key, err)
		}
		anyPort := net.TCPAddr{IP: address.IP, Zone: address.Zone}
		listener, err := new(net.ListenConfig).Listen(ctx, "tcp", anyPort.String())
		if err != nil {
			return fmt.Errorf("%s: this machine cannot listen on %s; to check a config for another machine, pass --syntax-only", l.key, l.address)
		}
		_ = listener.Close()
		for _, other := range taken {
			if overlap(address, other) {
				return fmt.Errorf("%s: another listener of the config has the port %d; change one", l.key, address.Port)
			}
		}
		taken = append(taken, address)
	}
	return nil
}

func overlap(a, b *net.TCPAddr) bool {
	everywhere := func(ip net.IP) bool { return ip == nil || ip.IsUnspecified() }
	return a.Port != 0 && a.Port == b.Port && (a.IP.Equal(b.IP) || everywhere(a.IP) || everywhere(b.IP))
}

// checkNATSLogin applies the client's options, as connecting does first.
func checkNATSLogin(settings config.NATS) error {
	if settings.URL == "" {
		return nil
	}
	options, err := settings.ClientOptions()
	var applied nats.Options
	for _, option := range options {
		err = errors.Join(err, option(&applied))
	}
	if err != nil {
		return fmt.Errorf("nats: %w", err)
	}
	return nil
}
