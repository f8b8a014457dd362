package registry

import (
	"github.com/netdrift/netdrift/collector"
	"github.com/netdrift/netdrift/collector/apic"
	"github.com/netdrift/netdrift/collector/cli"
	"github.com/netdrift/netdrift/collector/gnmi"
	ndocollector "github.com/netdrift/netdrift/collector/ndo"
	"github.com/netdrift/netdrift/collector/netconf"
	"github.com/netdrift/netdrift/internal/config"
	"github.com/netdrift/netdrift/internal/platform/aci"
	"github.com/netdrift/netdrift/internal/platform/iosxe"
	"github.com/netdrift/netdrift/internal/platform/ndo"
)

// kinds is the one list of platforms.
var kinds = []kind{
	register("iosxe", "iosxe", iosxe.New, iosxeSource),
	register("aci", "aci", aci.New, aciSource),
	register("ndo", "mso", ndo.New, ndoSource),
}

// iosxeSource reads the models, the running configuration as text, or both.
func iosxeSource(p *iosxe.Platform, clients *Clients, t config.Target) (collector.Source, error) {
	var text collector.Source
	switch {
	case t.SSH != nil:
		text = cli.NewSSH(clients.SSH(t, t.SSH.Address, t.SSH.KnownHosts, t.SSH.Fingerprint), p)
	case t.Backup != nil:
		text = cli.NewBackup(cli.BackupOptions{File: t.Backup.Path(), MaxAge: t.Backup.MaxAge}, p)
	}
	if t.GNMI == nil && t.NETCONF == nil {
		return text, nil
	}
	models, err := modelSource(p, clients, t)
	if err != nil || text == nil {
		return models, err
	}
	return cli.Beside(models, text), nil
}

// modelSource reads over gNMI where it can. NETCONF beside it tells of changes, and of who made them.
func modelSource(p *iosxe.Platform, clients *Clients, t config.Target) (collector.Source, error) {
	if t.GNMI == nil {
		return netconf.New(clients.NETCONF(t), p), nil
	}
	options, err := clients.GNMI(t)
	if err != nil {
		return nil, err
	}
	source := gnmi.New(gnmi.Options{
		Address: options.Address, TLS: options.TLS, Credentials: options.Credentials, MaxMessage: options.MaxMessage,
		SampleInterval: t.GNMI.SampleInterval, Dial: options.Dial, Logins: options.Logins,
	}, p)
	if t.NETCONF == nil {
		return source, nil
	}
	return collector.Combine(source, netconf.New(clients.NETCONF(t), p)), nil
}

func aciSource(p *aci.Platform, clients *Clients, t config.Target) (collector.Source, error) {
	options, err := clients.APIC(t)
	if err != nil {
		return nil, err
	}
	return apic.New(options, p)
}

func ndoSource(p *ndo.Platform, clients *Clients, t config.Target) (collector.Source, error) {
	options, err := clients.NDO(t)
	if err != nil {
		return nil, err
	}
	return ndocollector.New(options, p)
}
