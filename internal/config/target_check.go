package config

import (
	"cmp"
	"net"
	"net/netip"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/netdrift/netdrift/internal/client/rest"
)

func (t *Target) checkProtocols(d *Document) {
	reached := false
	reach := func(section any, key, platform string) {
		reached, t.Platform = true, cmp.Or(t.Platform, platform)
		if t.Platform != platform {
			d.Refuse(section, "%s does not reach the platform %s; write %s", key, t.Platform, howToReach[t.Platform])
		}
	}
	if g := t.GNMI; g != nil {
		reach(g, "gnmi", "iosxe")
		port := "9339"
		if g.Plaintext {
			port = "50052"
		}
		d.checkAddress(&g.Address, port)
		d.checkPositive(&g.SampleInterval, "sample_interval")
	}
	if n := t.NETCONF; n != nil {
		reach(n, "netconf", "iosxe")
		n.check(d)
	}
	if s := t.SSH; s != nil {
		reach(s, "ssh", "iosxe")
		s.check(d)
	}
	if b := t.Backup; b != nil {
		reach(b, "backup", "iosxe")
		t.checkBackup(d)
	}
	if a := t.APIC; a != nil {
		reach(a, "apic", "aci")
		t.checkAPIC(d)
	}
	if n := t.NDO; n != nil {
		d.checkPositive(&n.DeployHold, "deploy_hold")
		reach(n, "ndo", "ndo")
		d.checkURL(&n.URL)
		d.checkProxy(&n.ProxyURL)
	}
	switch {
	case !reached:
		d.Refuse(t, "target %q has no address; add %s", t.Name, howToReach[t.Platform])
	case !t.hasAddress(): // a backup needs no login
	case t.Username == "" && (t.GNMI == nil || t.NETCONF != nil || t.SSH != nil || t.Password.IsSet()):
		d.Refuse(t, "target %q has no username; add username, or credentials", t.Name)
	case t.Username != "" && !t.Password.IsSet() && (t.KeyFile == "" || t.NDO != nil) && (t.GNMI == nil || t.TLS.CertFile == ""):
		d.Refuse(t, "target %q has no password; add password: ${NAME}, or password_file", t.Name)
	}
}

var hostKeyFingerprint = regexp.MustCompile(`^SHA256:[A-Za-z0-9+/]{43}$`)

func (n *NETCONF) check(d *Document) {
	d.checkAddress(&n.Address, "830")
	d.checkHostKey(n, "netconf", n.KnownHosts, &n.Fingerprint)
}

// checkHostKey makes sure that a section has exactly one way to verify an SSH server.
func (d *Document) checkHostKey(section any, key string, knownHosts Path, fingerprint *string) {
	switch {
	case knownHosts == "" && *fingerprint == "":
		d.Refuse(section, "%s cannot verify the host key; add known_hosts: ~/.ssh/known_hosts, or fingerprint", key)
	case knownHosts != "" && *fingerprint != "":
		d.Refuse(fingerprint, "fingerprint and known_hosts are both set; keep one")
	case *fingerprint != "" && !hostKeyFingerprint.MatchString(*fingerprint):
		d.Refuse(fingerprint, "fingerprint: write the SHA256:… that `ssh-keyscan -p PORT HOST | ssh-keygen -lf -` prints")
	}
}

func (t *Target) checkAPIC(d *Document) {
	if len(t.APIC.URLs) == 0 {
		d.Refuse(t.APIC, "apic names no controller; write %s", howToReach["aci"])
	}
	for i := range t.APIC.URLs {
		d.checkURL(&t.APIC.URLs[i])
	}
	d.checkProxy(&t.APIC.ProxyURL)
	if t.CertificateName != "" && t.KeyFile == "" {
		d.Refuse(t, "target %q has a certificate_name; add its key_file", t.Name)
	}
}

// maxName keeps a name, escaped, within one NATS subject.
const maxName = 128

func (d *Document) checkName(name *string, of string, named map[string]place) {
	earlier, taken := named[*name]
	switch {
	case strings.TrimSpace(*name) == "":
		d.Refuse(name, "this %s has no name; add name", of)
	case len(*name) > maxName || strings.ContainsFunc(*name, unicode.IsControl):
		d.Refuse(name, "a name must have at most %d bytes, and no control characters", maxName)
	case taken:
		d.Refuse(name, "the %s %q is already defined at %s; rename one", of, *name, earlier)
	default:
		named[*name] = d.places[name]
	}
}

func (d *Document) checkPositive(duration *time.Duration, key string) {
	if d.Given(duration) && *duration == 0 {
		d.Refuse(duration, "%s must be more than 0s", key)
	}
}

// checkAddress adds the port to an address that has none.
func (d *Document) checkAddress(address *string, defaultPort string) {
	if _, err := netip.ParseAddr(strings.Trim(*address, "[]")); err == nil || !strings.Contains(*address, ":") {
		*address = net.JoinHostPort(strings.Trim(*address, "[]"), defaultPort)
	}
	if host, ok := hostOf(*address); !ok || host == "" {
		d.Refuse(address, `address must be a host and a port, such as "192.0.2.1:%s"`, defaultPort)
	}
}

func hostOf(address string) (host string, ok bool) {
	host, port, err := net.SplitHostPort(address)
	_, portErr := strconv.ParseUint(port, 10, 16)
	return host, err == nil && portErr == nil && !strings.ContainsAny(host, "/@ ")
}

// checkURL applies the rule of the client that will use the address.
func (d *Document) checkURL(address *string) {
	base, err := rest.BaseURL(*address)
	if err != nil {
		d.Refuse(address, "%v", err)
		return
	}
	*address = base
}
