package config

import (
	"net"
	"os"
	"strings"
)

// Web protects the HTTP listener.
type Web struct {
	ConfigFile    Path     `yaml:"config_file"`    // TLS and basic auth, in the format of Prometheus's exporter toolkit.
	Token         Secret   `yaml:"token"`          // The bearer token that requests need in order to change anything.
	ReadToken     Secret   `yaml:"read_token"`     // A token that may only read.
	AnonymousRead bool     `yaml:"anonymous_read"` // Let everybody read, also beyond loopback.
	Hosts         []string `yaml:"hosts"`          // Host names under which a proxy may reach a loopback listener.
	ExternalURL   string   `yaml:"external_url"`   // Where people reach the status page, for the links in notifications.
}

func (w *Web) resolve(d *Document) {
	d.needFile(&w.ConfigFile, "config_file")
	if w.ExternalURL == "" {
		return
	}
	address, ok := parseHTTPURL(w.ExternalURL)
	if !ok || address.User != nil || address.RawQuery != "" || address.Fragment != "" {
		d.Refuse(&w.ExternalURL, `external_url must look like "https://drift.example.net"`)
	}
	w.ExternalURL = strings.TrimRight(w.ExternalURL, "/")
}

// NeedsLoginToRead reports whether the page and the API are closed to visitors without a login.
func (c *Config) NeedsLoginToRead() bool { return !IsLoopback(c.Listen) && !c.Web.AnonymousRead }

// PageURL returns the address of the status page, without a final slash. Unless the config gives it,
// it is that of the listener, under the host's name if it listens on every interface.
func (c *Config) PageURL() string {
	if c.Web.ExternalURL != "" {
		return c.Web.ExternalURL
	}
	host, port, _ := net.SplitHostPort(c.Listen) // Load has checked the address.
	if host == "" || net.ParseIP(host).IsUnspecified() {
		host, _ = os.Hostname() // A link without a host is no reason to send nothing.
	}
	return "http://" + net.JoinHostPort(host, port)
}
