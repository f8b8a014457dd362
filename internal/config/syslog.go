package config

import (
	"net/netip"
	"strings"
)

// Syslog is the listener for the devices' messages about changes. With no Listen, there is none.
type Syslog struct {
	Listen string   `yaml:"listen"` // Address on which to receive syslog, over both UDP and TCP.
	Relays []string `yaml:"relays"` // Hosts that forward the messages of devices, which their headers then name.
}

func (s *Syslog) resolve(d *Document) {
	switch {
	case !d.Given(s):
		return
	case s.Listen == "":
		d.Refuse(s, `syslog has no address; add listen: ":5514"`)
	default:
		d.CheckListen(&s.Listen)
	}
	d.checkHosts(s.Relays)
}

// checkHosts refuses what is neither an IP address nor a host name.
func (d *Document) checkHosts(hosts []string) {
	for i, host := range hosts {
		if _, err := netip.ParseAddr(host); err != nil && (host == "" || strings.ContainsAny(host, ":/@[] *")) {
			d.Refuse(&hosts[i], "%q is no host; write an IP address or a name, with no port or prefix length", host)
		}
	}
}
