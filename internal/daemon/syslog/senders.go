package syslog

import (
	"context"
	"net"
	"net/netip"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/netdrift/netdrift/internal/config"
)

const (
	parallelLookups = 16
	lookupTimeout   = 5 * time.Second
)

// senders maps the origin of a message to a target. It is not changed once it is built.
type senders struct {
	// targets holds the names of the targets at each address, and nothing at that of a relay.
	targets map[netip.Addr][]string
	relays  map[netip.Addr]bool
	// named holds the targets by their names and hosts, in lower case.
	named map[string][]string
	// resolved holds the addresses of each host name.
	resolved map[string][]netip.Addr
}

// hostsOf returns the names and addresses under which a target may send.
func hostsOf(t config.Target) []string {
	var addresses []string
	if t.GNMI != nil {
		addresses = append(addresses, t.GNMI.Address)
	}
	if t.NETCONF != nil {
		addresses = append(addresses, t.NETCONF.Address)
	}
	if t.SSH != nil {
		addresses = append(addresses, t.SSH.Address)
	}
	hosts := slices.Clone(t.SyslogSources)
	for _, address := range addresses {
		host, _, _ := net.SplitHostPort(address) // The config has checked it.
		hosts = append(hosts, host)
	}
	return hosts
}

// newSenders indexes a config. Host names get their addresses from resolved.
func newSenders(c *config.Config, resolved map[string][]netip.Addr) *senders {
	s := &senders{
		targets: map[netip.Addr][]string{}, relays: map[netip.Addr]bool{}, named: map[string][]string{}, resolved: map[string][]netip.Addr{},
	}
	addressesOf := func(host string) []netip.Addr {
		if address, err := netip.ParseAddr(host); err == nil {
			return []netip.Addr{plain(address)}
		}
		s.resolved[host] = resolved[host]
		return resolved[host]
	}
	for _, host := range c.Syslog.Relays {
		for _, address := range addressesOf(host) {
			s.relays[address] = true
		}
	}
	for _, t := range c.Targets {
		hosts := hostsOf(t)
		if len(hosts) == 0 {
			continue
		}
		for _, host := range hosts {
			for _, address := range addressesOf(host) {
				s.targets[address] = appendOnce(s.targets[address], t.Name)
			}
		}
		for _, name := range append(hosts, t.Name) {
			name = strings.ToLower(name)
			s.named[name] = appendOnce(s.named[name], t.Name)
		}
	}
	return s
}

// appendOnce needs to look only at the last name, since a target's entries are added together.
func appendOnce(names []string, name string) []string {
	if len(names) > 0 && names[len(names)-1] == name {
		return names
	}
	return append(names, name)
}

func plain(address netip.Addr) netip.Addr { return address.Unmap().WithZone("") }

func (s *senders) knows(sender netip.Addr) bool {
	return s.relays[sender] || len(s.targets[sender]) > 0
}

// targetOf returns the one target that a message is from, or "". The message's own word for its origin is believed
// only from a relay, or to choose among targets that share the sender's address.
func (s *senders) targetOf(sender netip.Addr, message string) string {
	relayed, atSender := s.relays[sender], s.targets[sender]
	if !relayed && len(atSender) == 1 {
		return atSender[0]
	}
	for _, name := range hostNames(message) {
		name = strings.ToLower(name)
		candidates := s.named[name]
		if address, err := netip.ParseAddr(name); err == nil {
			candidates = s.targets[plain(address)]
		} else if short, _, _ := strings.Cut(name, "."); candidates == nil {
			candidates = s.named[short]
		}
		if len(candidates) == 1 && (relayed || slices.Contains(atSender, candidates[0])) {
			return candidates[0]
		}
	}
	return ""
}

// lookUp returns the present addresses of the host names. A name that cannot be resolved now keeps those that it had.
func (s *senders) lookUp(ctx context.Context) map[string][]netip.Addr {
	resolved := make(map[string][]netip.Addr, len(s.resolved))
	var mu sync.Mutex
	var lookups errgroup.Group
	lookups.SetLimit(parallelLookups)
	for host, addresses := range s.resolved {
		lookups.Go(func() error {
			ctx, cancel := context.WithTimeout(ctx, lookupTimeout)
			defer cancel()
			if found, err := net.DefaultResolver.LookupNetIP(ctx, "ip", host); err == nil {
				for i := range found {
					found[i] = plain(found[i])
				}
				addresses = found
			}
			mu.Lock()
			defer mu.Unlock()
			resolved[host] = addresses
			return nil
		})
	}
	_ = lookups.Wait() // No lookup returns an error.
	return resolved
}
