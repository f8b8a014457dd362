package registry

import (
	"github.com/netdrift/netdrift/internal/client/apic"
	"github.com/netdrift/netdrift/internal/client/gnmi"
	"github.com/netdrift/netdrift/internal/client/ndo"
	"github.com/netdrift/netdrift/internal/client/netconf"
	"github.com/netdrift/netdrift/internal/config"
)

// GNMIOptions says how to reach a target that has a gnmi section.
func GNMIOptions(t config.Target) (options gnmi.Options, err error) {
	options = gnmi.Options{Address: t.GNMI.Address, MaxMessage: int(t.GNMI.MaxMessageSize)}
	if t.Username != "" {
		options.Credentials = login(t)
	}
	if !t.GNMI.Plaintext {
		options.TLS, err = t.TLS.Config()
	}
	return options, err
}

// NETCONFOptions says how to reach a target that has a netconf section.
func NETCONFOptions(t config.Target) netconf.Options {
	options := netconf.Options{
		Address: t.NETCONF.Address, KnownHosts: string(t.NETCONF.KnownHosts), Fingerprint: t.NETCONF.Fingerprint,
		Credentials: login(t), MaxMessage: int(t.NETCONF.MaxMessageSize),
	}
	if t.KeyFile != "" {
		options.PrivateKey = t.KeyFile.Read
	}
	return options
}

// APICOptions says how to reach a target that has an apic section.
func APICOptions(t config.Target) (apic.Config, error) {
	tls, err := t.TLS.Config()
	return apic.Config{URLs: t.APIC.URLs, TLS: tls, Credentials: func() (credentials apic.Credentials, err error) {
		credentials = apic.Credentials{Username: t.Username, Domain: t.Domain, CertificateName: t.CertificateName}
		if t.KeyFile != "" {
			credentials.Key, err = t.KeyFile.Read()
		} else {
			credentials.Password, err = t.Password.Read()
		}
		return credentials, err
	}}, err
}

// NDOOptions says how to reach a target that has an ndo section.
func NDOOptions(t config.Target) (ndo.Options, error) {
	tls, err := t.TLS.Config()
	return ndo.Options{
		URL: t.NDO.URL, Standalone: t.NDO.Standalone, TLS: tls, Username: t.Username, Password: t.Password.Read, Domain: t.Domain,
	}, err
}

func login(t config.Target) func() (username, password string, err error) {
	return func() (string, string, error) {
		password, err := t.Password.Read()
		return t.Username, password, err
	}
}
