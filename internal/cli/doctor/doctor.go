// Package doctor finds what stands between netdrift and a target, and says how to cure it.
// It reads through the same sources as check and the daemon, and never writes.
package doctor

import (
	"cmp"
	"context"
	"net"
	"net/url"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/netdrift/netdrift/internal/cli/check"
	"github.com/netdrift/netdrift/internal/cli/report"
	"github.com/netdrift/netdrift/internal/client/trace"
	"github.com/netdrift/netdrift/internal/config"
	"github.com/netdrift/netdrift/model"
)

// The protocols, by their sections in the config.
const (
	viaGNMI    = "gnmi"
	viaNETCONF = "netconf"
	viaSSH     = "ssh"
	viaBackup  = "backup"
	viaAPIC    = "apic"
	viaNDO     = "ndo"
)

const parallel = 16

// Target is what was found about one target.
type Target struct {
	Name      string      `json:"name"`
	Platform  string      `json:"platform"`
	Endpoints []*Endpoint `json:"endpoints"`

	// Roots is what was read, and Config the answer as a snapshot, with its secrets masked. Only a recording has them.
	Roots  []string `json:"roots,omitempty"`
	Config rawJSON  `json:"config,omitempty"`
	// Text is the running configuration as CLI text, likewise masked.
	Text string `json:"text,omitempty"`
	// Unlisted names the lists of a controller that the account may not read.
	Unlisted []string `json:"unlisted,omitempty"`
}

// Endpoint is one server of a target.
type Endpoint struct {
	Protocol string        `json:"protocol"`
	Address  string        `json:"address"`
	Steps    []report.Step `json:"steps"`
	// Exchanges lists each request with its outcome. Only a recording has them.
	Exchanges []trace.Exchange `json:"exchanges,omitempty"`
}

// Options say how to examine.
type Options struct {
	// Timeout bounds a read, in place of the target's own.
	Timeout time.Duration
	// Record keeps what a recording needs.
	Record bool
}

// Examine walks through each subject, and returns the results in the same order.
func Examine(ctx context.Context, subjects []check.Subject, options Options) ([]*Target, error) {
	targets := make([]*Target, len(subjects))
	var group errgroup.Group
	group.SetLimit(parallel)
	for i, subject := range subjects {
		subject.Config.Timeout = cmp.Or(options.Timeout, subject.Config.Timeout)
		group.Go(func() (err error) {
			targets[i], err = examineTarget(ctx, subject, options.Record)
			return cmp.Or(err, ctx.Err())
		})
	}
	return targets, group.Wait()
}

func examineTarget(ctx context.Context, subject check.Subject, record bool) (*Target, error) {
	p, err := subject.Platforms.Named(subject.Config.Platform)
	if err != nil {
		return nil, err
	}
	target := &Target{Name: subject.Config.Name, Platform: p.Name()}
	if record {
		// What a fabric reads of an orchestrator is recorded with the orchestrator's own target.
		roots := subject.Storable(model.Node{}).Masker.MaskAll(subject.Roots)
		target.Roots = slices.DeleteFunc(roots, func(root string) bool { return strings.HasPrefix(root, "ndo:") })
	}
	read := false
	for _, e := range examinations(subject.Config) {
		e.subject, e.platform, e.record = subject, p, record
		// One whole read of the models is enough. The other servers for them have only to let the account in.
		e.whole = !read || e.readsText()
		if err := e.run(ctx); err != nil {
			return nil, err
		}
		target.Endpoints = append(target.Endpoints, &e.Endpoint)
		if e.whole && e.tree.Exists() {
			read = true
			if err := target.keep(e); err != nil {
				return nil, err
			}
		}
		if e.has(loginRefused) {
			break // Another server would count another refusal.
		}
	}
	return target, nil
}

// keep stores what an examination has read, if that is to be recorded.
func (t *Target) keep(e *examination) error {
	if !e.record {
		return nil
	}
	snapshot, err := e.subject.Storable(e.tree).Encode(e.platform)
	if e.readsText() {
		t.Text = string(snapshot)
	} else {
		t.Config, t.Unlisted = snapshot, e.unlisted
	}
	return err
}

// examinations returns one for each server of a target, with a config that names only that server.
func examinations(t config.Target) (all []*examination) {
	add := func(protocol, address string, alone config.Target) {
		all = append(all, &examination{Endpoint: Endpoint{Protocol: protocol, Address: address}, config: alone})
	}
	bare := t
	bare.GNMI, bare.NETCONF, bare.SSH, bare.Backup = nil, nil, nil, nil
	if t.GNMI != nil {
		alone := bare
		alone.GNMI = t.GNMI
		add(viaGNMI, t.GNMI.Address, alone)
	}
	if t.NETCONF != nil {
		alone := bare
		alone.NETCONF = t.NETCONF
		add(viaNETCONF, t.NETCONF.Address, alone)
	}
	if t.SSH != nil {
		alone := bare
		alone.SSH = t.SSH
		add(viaSSH, t.SSH.Address, alone)
	}
	if t.Backup != nil {
		alone := bare
		alone.Backup = t.Backup
		add(viaBackup, t.Backup.Path(), alone)
	}
	if t.APIC != nil {
		for _, address := range t.APIC.URLs {
			alone, section := t, *t.APIC
			section.URLs, alone.APIC = []string{address}, &section
			add(viaAPIC, hostPort(address), alone)
		}
	}
	if t.NDO != nil {
		add(viaNDO, hostPort(t.NDO.URL), t)
	}
	return all
}

func hostPort(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return address
	}
	ports := map[string]string{"https": "443", "http": "80", "socks5": "1080"}
	return net.JoinHostPort(parsed.Hostname(), cmp.Or(parsed.Port(), ports[parsed.Scheme]))
}

func (e *Endpoint) readsText() bool { return e.Protocol == viaSSH || e.Protocol == viaBackup }

// has reports whether a step found a fault.
func (e *Endpoint) has(fault string) bool {
	return slices.ContainsFunc(e.Steps, func(step report.Step) bool { return step.Fault == fault })
}

// Status returns the worst outcome among a target's steps.
func (t *Target) Status() string {
	worst := report.StepOK
	for _, e := range t.Endpoints {
		for _, step := range e.Steps {
			if step.Status != report.StepOK && worst != report.StepFailed {
				worst = step.Status
			}
		}
	}
	return worst
}
