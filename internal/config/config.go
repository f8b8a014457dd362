// Package config reads netdrift's configuration: strict YAML, whose mistakes are reported with their
// file, their line and what to write instead.
//
// The comments on fields are the descriptions in schemas/config.schema.json. After changing one, run
// go test ./internal/config -update.
package config

import (
	"cmp"
	"maps"
	"os"
	"regexp"
	"slices"
	"time"

	"github.com/netdrift/netdrift/internal/text/selector"
	netdriftv1 "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// Config is the daemon's configuration. Once loaded, it holds every default, and every Path is absolute.
type Config struct {
	Listen   string  `yaml:"listen"`    // Address of the metrics, the probes, the API and the status page.
	StateDir Path    `yaml:"state_dir"` // Folder in which findings and events outlast a restart.
	Web      Web     `yaml:"web"`       // Protection of the listener.
	NATS     NATS    `yaml:"nats"`      // Where events go.
	Syslog   Syslog  `yaml:"syslog"`    // Hear of changes, and of their authors, from the devices' logs.
	History  History `yaml:"history"`   // How long what has happened is kept.
	Cluster  Cluster `yaml:"cluster"`   // Divide the targets among several instances.

	Interval    time.Duration `yaml:"interval"`                     // Time between full reads of a target, and of an intent.
	Confirm     time.Duration `yaml:"confirm"`                      // How long a finding must last before it opens. 0s is off.
	Settle      time.Duration `yaml:"settle"`                       // How long after a device's change a new state still counts as its apply.
	Absorbed    string        `yaml:"absorbed" enum:"keep,resolve"` // What becomes of a finding when the state moves to match the device.
	Flap        Flap          `yaml:"flap"`                         // Damping of findings that come and go.
	MaxFindings int           `yaml:"max_findings"`                 // Findings per target. More than that are only counted.

	Presets  []string       `yaml:"presets" enum:"nac"` // Ready-made ignore rules.
	Ignore   []Ignore       `yaml:"ignore"`             // Findings never to report.
	Severity []SeverityRule `yaml:"severity"`           // Findings whose severity is not to be the default.
	Notify   []Receiver     `yaml:"notify"`             // Where to send alerts and messages.
	Intents  []Intent       `yaml:"intents"`            // Where the wanted configuration is kept.
	Fleet    `yaml:",inline"`

	// Files lists the files to watch for a reload: the config, the inventory and CA files.
	Files []string
	// Warnings are likely mistakes that must not stop a reload, each with its file and line.
	Warnings []string
}

// Cluster makes instances share their targets. With no Name, the daemon runs alone.
type Cluster struct {
	Name     string        `yaml:"name"`     // The same on all instances.
	Instance string        `yaml:"instance"` // Different on each instance. The host name by default.
	Lease    time.Duration `yaml:"lease"`    // How long a silent instance keeps its targets.
}

// Flap says when a finding counts as flapping.
type Flap struct {
	Changes int           `yaml:"changes"` // Openings and resolutions within the window. 0 is off.
	Window  time.Duration `yaml:"window"`  // The time in which they are counted.
	Hold    time.Duration `yaml:"hold"`    // How long a flapping finding must be steady before it can resolve.
}

// Ignore is a rule for findings that are never reported.
type Ignore struct {
	selector.Selector `yaml:",inline"`
	Reason            string `yaml:"reason"` // Why, for the next reader.
}

// presets holds the rules that each preset adds to Config.Ignore.
var presets = map[string][]Ignore{
	"nac": {{
		Selector: selector.Selector{Resource: "*iosxe_*.*_unmanaged"},
		Reason:   "Network-as-Code declares a port with managed: false under ignore_changes = all, which no state records",
	}},
}

// PresetsFor returns the names of the presets that have a rule for a resource.
func PresetsFor(address string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(presets)), func(name string) bool {
		return !(&Config{Ignore: presets[name]}).Ignores(&netdriftv1.Finding{Resource: address}, nil)
	})
}

// Load reads and checks the config at path.
func Load(path string) (*Config, error) { return LoadAs(path, Full) }

// LoadAs is Load with a choice of mode. Only a config loaded in Full can be run.
func LoadAs(path string, mode Mode) (*Config, error) { return loadConfig(path, mode, nil) }

func loadConfig(path string, mode Mode, daemon *running) (*Config, error) {
	stateDir, err := resolvePath(path, "data")
	if err != nil {
		return nil, err
	}
	c := &Config{
		Listen:      "127.0.0.1:9475",
		StateDir:    stateDir,
		Cluster:     Cluster{Lease: 6 * time.Second},
		Interval:    time.Minute,
		Confirm:     2 * time.Second,
		Settle:      10 * time.Minute,
		Absorbed:    "keep",
		Flap:        Flap{Changes: 10, Window: 10 * time.Minute, Hold: 2 * time.Minute},
		MaxFindings: 500,
	}
	d, err := Decode(path, c, mode)
	if err != nil {
		return nil, err
	}
	if daemon != nil {
		d.running, daemon.stateDir = daemon, &c.StateDir
	}
	c.resolve(d)
	if err := d.Err(); err != nil {
		return nil, err
	}
	return c, nil
}

// Ignores reports whether a rule ignores a finding, on a target with these labels.
func (c *Config) Ignores(finding *netdriftv1.Finding, labels map[string]string) bool {
	return slices.ContainsFunc(c.Ignore, func(rule Ignore) bool { return rule.Matches(finding, labels) })
}

func (c *Config) resolve(d *Document) {
	d.CheckListen(&c.Listen)
	c.Web.resolve(d)
	d.checkPositive(&c.Interval, "interval")
	d.checkPositive(&c.Flap.Window, "window")
	if c.MaxFindings == 0 {
		d.Refuse(&c.MaxFindings, "max_findings must be at least 1")
	}
	c.NATS.Resolve(d)
	c.History.resolve(d)
	c.Syslog.resolve(d)
	c.resolveCluster(d)
	c.resolveIgnore(d)
	c.resolveNotify(d)
	c.resolveSeverity(d)

	if !d.Given(&c.Interval) && !d.Given(&c.Defaults.Interval) {
		c.Defaults.sshInterval = defaultSSHInterval
	}
	c.Defaults.Interval = cmp.Or(c.Defaults.Interval, c.Interval)
	c.Resolve(d) // the fleet
	c.resolveIntents(d)
	c.Files, c.Warnings = d.Files(), append(c.Warnings, d.warnings...)
}

var clusterName = regexp.MustCompile(`^[A-Za-z0-9_-]{1,64}$`)

func (c *Config) resolveCluster(d *Document) {
	cluster := &c.Cluster
	switch {
	case !d.Given(cluster):
		return
	case !clusterName.MatchString(cluster.Name):
		d.Refuse(&cluster.Name, "cluster needs a name made of letters, digits, - and _")
	case c.NATS.URL == "":
		d.Refuse(&cluster.Name, "a cluster's instances meet in an external NATS; set nats.url")
	case cluster.Lease < time.Second:
		d.Refuse(&cluster.Lease, "lease must be at least 1s")
	}
	if cluster.Instance == "" {
		var err error
		cluster.Instance, err = os.Hostname()
		if err != nil {
			d.Refuse(cluster, "this host has no name (%v); set instance", err)
		}
	}
}

func (c *Config) resolveIgnore(d *Document) {
	for i := range c.Ignore {
		rule := &c.Ignore[i]
		if rule.IsZero() {
			d.Refuse(rule, "this rule would ignore everything; add target, labels, resource, attribute, path or kind")
		} else if err := rule.Validate(); err != nil {
			d.Refuse(rule, "%v", err)
		}
	}
	for _, name := range c.Presets {
		c.Ignore = append(c.Ignore, presets[name]...)
	}
}
