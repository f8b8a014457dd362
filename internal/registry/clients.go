package registry

import (
	"context"
	"net"
	"net/http"
	"net/url"
	"sync"

	"github.com/netdrift/netdrift/internal/client/apic"
	"github.com/netdrift/netdrift/internal/client/gnmi"
	"github.com/netdrift/netdrift/internal/client/login"
	"github.com/netdrift/netdrift/internal/client/ndo"
	"github.com/netdrift/netdrift/internal/client/netconf"
	"github.com/netdrift/netdrift/internal/client/rest"
	"github.com/netdrift/netdrift/internal/client/sshconn"
	"github.com/netdrift/netdrift/internal/config"
)

// Clients turns targets into the options of their clients, and holds what those share: the pauses after
// refused logins, and the connections to jump hosts. The zero value is ready for use, and safe across goroutines.
type Clients struct {
	logins    login.Guard
	jumpHosts sync.Map // config.JumpHost to *sshconn.JumpHost
}

// Reloaded ends the pauses after refused logins, and forgets the jump hosts of the old config.
func (c *Clients) Reloaded() {
	c.logins.Reset()
	c.jumpHosts.Clear()
}

// GNMI says how to reach a target that has a gnmi section.
func (c *Clients) GNMI(t config.Target) (options gnmi.Options, err error) {
	options = gnmi.Options{Address: t.GNMI.Address, MaxMessage: int(t.GNMI.MaxMessageSize), Dial: c.Dialer(t), Logins: &c.logins}
	if t.Username != "" {
		options.Credentials = credentials(t.Username, t.Password)
	}
	if !t.GNMI.Plaintext {
		host, _, _ := net.SplitHostPort(t.GNMI.Address) // The config has checked it.
		options.TLS, err = t.TLS.DeviceConfig(host)
	}
	return options, err
}

// NETCONF says how to reach a target that has a netconf section.
func (c *Clients) NETCONF(t config.Target) netconf.Options {
	return netconf.Options{
		SSH:        c.SSH(t, t.NETCONF.Address, t.NETCONF.KnownHosts, t.NETCONF.Fingerprint),
		MaxMessage: int(t.NETCONF.MaxMessageSize),
	}
}

// SSH says how to log in to one of a target's SSH servers.
func (c *Clients) SSH(t config.Target, address string, knownHosts config.Path, fingerprint string) sshconn.Options {
	return sshconn.Options{
		Address: address, KnownHosts: string(knownHosts), Fingerprint: fingerprint,
		Credentials: credentials(t.Username, t.Password), PrivateKey: privateKey(t.KeyFile),
		Dial: c.Dialer(t), Logins: &c.logins,
	}
}

// APIC says how to reach a target that has an apic section.
func (c *Clients) APIC(t config.Target) (apic.Config, error) {
	read := func() (credentials apic.Credentials, err error) {
		credentials = apic.Credentials{Username: t.Username, Domain: t.Domain, CertificateName: t.CertificateName}
		if t.KeyFile != "" {
			credentials.Key, err = t.KeyFile.Read()
		} else {
			credentials.Password, err = t.Password.Read()
		}
		return credentials, err
	}
	tls, err := t.TLS.DeviceConfig(hostsOf(t.APIC.URLs...)...)
	return apic.Config{URLs: t.APIC.URLs, TLS: tls, Credentials: read, Route: c.route(t, t.APIC.ProxyURL), Logins: &c.logins}, err
}

// NDO says how to reach a target that has an ndo section.
func (c *Clients) NDO(t config.Target) (ndo.Options, error) {
	tls, err := t.TLS.DeviceConfig(hostsOf(t.NDO.URL)...)
	return ndo.Options{
		URL: t.NDO.URL, Standalone: t.NDO.Standalone, TLS: tls, Username: t.Username, Password: t.Password.Read, Domain: t.Domain,
		Route: c.route(t, t.NDO.ProxyURL), Logins: &c.logins,
	}, err
}

// Dialer returns what opens a target's TCP connections through its jump host, or nil if it has none.
func (c *Clients) Dialer(t config.Target) func(ctx context.Context, network, address string) (net.Conn, error) {
	if !t.JumpHost.Given() {
		return nil
	}
	jump := *t.JumpHost
	shared, _ := c.jumpHosts.LoadOrStore(jump, sshconn.NewJumpHost(sshconn.Options{
		Address: jump.Address, KnownHosts: string(jump.KnownHosts), Fingerprint: jump.Fingerprint,
		Credentials: credentials(jump.Username, jump.Password), PrivateKey: privateKey(jump.KeyFile), Logins: &c.logins,
	}))
	return shared.(*sshconn.JumpHost).DialContext
}

func (c *Clients) route(t config.Target, proxy config.Secret) rest.Route {
	return rest.Route{Dial: c.Dialer(t), Proxy: func(*http.Request) (*url.URL, error) { return config.ProxyURL(proxy) }}
}

func credentials(username string, password config.Secret) func() (username, password string, err error) {
	return func() (string, string, error) {
		text, err := password.Read()
		return username, text, err
	}
}

func privateKey(file config.Path) func() ([]byte, error) {
	if file == "" {
		return nil
	}
	return file.Read
}

func hostsOf(urls ...string) (hosts []string) {
	for _, address := range urls {
		if parsed, err := url.Parse(address); err == nil {
			hosts = append(hosts, parsed.Hostname())
		}
	}
	return hosts
}
