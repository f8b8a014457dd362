package config

import (
	"cmp"
	"net/netip"
	"net/url"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
)

// NATS is where events go: an embedded broker at Listen, or an external one at URL.
type NATS struct {
	Listen          string        `yaml:"listen"`           // Address of the embedded broker.
	URL             string        `yaml:"url"`              // External servers, with commas between, in place of the embedded broker.
	CredentialsFile Path          `yaml:"credentials_file"` // A .creds file for the external servers.
	Username        string        `yaml:"username"`         // Our login on external servers, or the subscribers' on the embedded broker.
	Password        Secret        `yaml:"password"`         // The password for username.
	Token           Secret        `yaml:"token"`            // A token, in place of username and password.
	TLS             TLS           `yaml:"tls"`              // How to verify external servers, or the embedded broker's own certificate.
	MaxAge          time.Duration `yaml:"max_age"`          // How long the stream keeps an event.
	MaxBytes        Size          `yaml:"max_bytes"`        // How much the stream keeps.
	Replicas        int           `yaml:"replicas"`         // Copies of the stream and the store on external servers.

	StoreMaxBytes Size `yaml:"store_max_bytes"` // How much a cluster's store may hold.

	// Defaulted marks the settings that the config leaves out. On external servers these apply only
	// to a stream or bucket that netdrift creates, since an administrator may have chosen others.
	Defaulted NATSDefaulted
}

// NATSDefaulted has a flag for each setting of a stream that has a default.
type NATSDefaulted struct{ MaxAge, MaxBytes, Replicas, StoreMaxBytes bool }

// Resolve checks decoded settings and fills in the defaults. Afterwards exactly one of Listen and URL is set,
// and URL holds no login.
func (n *NATS) Resolve(d *Document) {
	d.checkPositive(&n.MaxAge, "max_age")
	if n.URL != "" {
		n.Defaulted = NATSDefaulted{MaxAge: n.MaxAge == 0, MaxBytes: n.MaxBytes == 0, Replicas: n.Replicas == 0, StoreMaxBytes: n.StoreMaxBytes == 0}
	}
	n.MaxAge, n.Replicas = cmp.Or(n.MaxAge, 7*24*time.Hour), cmp.Or(n.Replicas, 1)
	n.MaxBytes, n.StoreMaxBytes = cmp.Or(n.MaxBytes, 1<<30), cmp.Or(n.StoreMaxBytes, 2<<30)
	d.needFile(&n.CredentialsFile, "credentials_file")
	n.TLS.Resolve(d)
	switch {
	case n.URL == "":
		n.resolveEmbedded(d)
	case n.Listen != "":
		d.Refuse(&n.URL, "nats has both listen, for the embedded broker, and url, for an external one; keep one")
	default:
		n.resolveURL(d)
	}
	switch {
	case (n.Username != "") != n.Password.IsSet():
		d.Refuse(n, "nats needs username and password together")
	case n.Token.IsSet() && n.Username != "", n.CredentialsFile != "" && (n.Token.IsSet() || n.Username != ""):
		d.Refuse(n, "nats has several logins; keep one of username, token and credentials_file")
	case n.MaxAge < time.Second:
		d.Refuse(&n.MaxAge, "max_age must be at least 1s")
	case n.Replicas > 5:
		d.Refuse(&n.Replicas, "NATS keeps at most 5 replicas")
	}
}

func (n *NATS) resolveEmbedded(d *Document) {
	n.Listen = cmp.Or(n.Listen, "127.0.0.1:4222")
	if d.CheckListen(&n.Listen) && !IsLoopback(n.Listen) && !n.Password.IsSet() && !n.Token.IsSet() {
		d.Refuse(&n.Listen, "beyond loopback the embedded broker needs credentials; add username and password, or token, to nats")
	}
	if n.CredentialsFile != "" {
		d.Refuse(&n.CredentialsFile, "credentials_file is for an external broker; add url, or use username and password")
	}
	if n.Replicas > 1 {
		d.Refuse(&n.Replicas, "the embedded broker is one server; add url, or remove replicas")
	}
}

// resolveURL moves a login out of the URLs, so that they can be logged.
func (n *NATS) resolveURL(d *Document) {
	servers, websockets := strings.Split(n.URL, ","), 0
	for i, server := range servers {
		server = strings.TrimSpace(server)
		if !strings.Contains(server, "://") {
			server = "nats://" + server
		}
		parsed, err := url.Parse(server)
		if err != nil || parsed.Host == "" || strings.HasPrefix(parsed.Scheme, "http") {
			d.Refuse(&n.URL, `url must look like "nats://nats.example.net:4222"`)
			return
		}
		if password, ok := parsed.User.Password(); ok {
			n.Username, n.Password = parsed.User.Username(), NewSecret(password)
		} else if parsed.User != nil {
			n.Token = NewSecret(parsed.User.Username())
		}
		if strings.HasPrefix(parsed.Scheme, "ws") {
			websockets++
		}
		parsed.User = nil
		servers[i] = parsed.String()
	}
	if websockets != 0 && websockets != len(servers) {
		d.Refuse(&n.URL, "url mixes WebSocket servers with others; keep one kind")
	}
	n.URL = strings.Join(servers, ",")
}

// HasLogin reports whether any kind of login is set.
func (n NATS) HasLogin() bool { return n.CredentialsFile != "" || n.Token.IsSet() || n.Username != "" }

// ClientOptions returns the login and TLS settings for connecting to URL. Secrets are read at each connection;
// one that cannot be read by then is sent empty, and the server's refusal is reported.
func (n NATS) ClientOptions() ([]nats.Option, error) {
	read := func(secret Secret) string { value, _ := secret.Read(); return value }
	var options []nats.Option
	switch {
	case n.CredentialsFile != "":
		options = append(options, nats.UserCredentials(string(n.CredentialsFile)))
	case n.Token.IsSet():
		options = append(options, nats.TokenHandler(func() string { return read(n.Token) }))
	case n.Username != "":
		options = append(options, nats.UserInfoHandler(func() (string, string) { return n.Username, read(n.Password) }))
	}
	if n.TLS != (TLS{}) {
		config, err := n.TLS.Config()
		if err != nil {
			return nil, err
		}
		options = append(options, nats.Secure(config))
	}
	return options, nil
}

// IsLoopback reports whether only this machine can reach a host and port.
func IsLoopback(address string) bool {
	host, _ := hostOf(address)
	ip, err := netip.ParseAddr(host)
	return host == "localhost" || err == nil && ip.IsLoopback()
}

// CheckListen refuses an address that cannot be listened on.
func (d *Document) CheckListen(address *string) bool {
	_, ok := hostOf(*address)
	if !ok {
		d.Refuse(address, `listen must be a host and a port, such as "127.0.0.1:9475", or ":9475" for every interface`)
	}
	return ok
}
