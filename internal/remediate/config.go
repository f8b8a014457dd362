package remediate

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"github.com/netdrift/netdrift/internal/config"
	"github.com/netdrift/netdrift/internal/registry"
	"github.com/netdrift/netdrift/internal/web"
)

const (
	// fixAction is the built-in action: write the finding's fix to its target.
	fixAction = "fix"
	// maxPerHour keeps the record of an hour's attempts within one NATS message.
	maxPerHour = 2000
)

// Config is the remediator's configuration.
type Config struct {
	// Name is shared by remediators that divide the work and keep the same limits.
	Name   string `yaml:"name"`
	DryRun bool   `yaml:"dry_run"`
	// Listen, if set, serves metrics and probes.
	Listen string `yaml:"listen"`
	// Sweep is the time between looks at all open findings.
	Sweep time.Duration `yaml:"sweep"`
	// GNMIWrites allows or forbids writes over gNMI. Unset, it allows them only to a target
	// whose entry stands in this file, and not in an inventory that the daemon may share.
	GNMIWrites bool `yaml:"gnmi_writes"`

	Daemon  Daemon             `yaml:"daemon"`
	NATS    config.NATS        `yaml:"nats"`
	Policy  Policy             `yaml:"policy"`
	Limits  Limits             `yaml:"limits"`
	Actions map[string]*Action `yaml:"actions"`
	// Fleet holds the targets that may be written to, with their write credentials.
	config.Fleet `yaml:",inline"`

	// Files lists the files to watch for a reload.
	Files []string
	// Warnings are logged when the config comes into force.
	Warnings []string

	writers         map[string]writer // by target
	asksForApproval bool
	filesHash       string        // of Files, when they were read
	firstSweep      time.Duration // the wait before it
	confirmTimeout  time.Duration // how long a confirmed commit waits for the daemon to read the device
}

// group names the consumer and the stored records. A dry run has its own, so that it takes
// neither events nor allowance from remediators that write.
func (c *Config) group() string {
	if c.DryRun {
		return c.Name + "-dry-run"
	}
	return c.Name
}

// Daemon is the API that confirms every finding before it is acted on.
type Daemon struct {
	URL   config.Secret `yaml:"url"` // may hold a login for basic auth
	Token config.Secret `yaml:"token"`
	TLS   config.TLS    `yaml:"tls"`
}

// Limits bound the harm of a wrong policy or a wrong intent.
type Limits struct {
	PerTarget int `yaml:"per_target"` // attempts on one target in any hour
	PerHour   int `yaml:"per_hour"`   // attempts on all targets in any hour
	// A finding is left to a person if more than DriftedTargets drifted within Window of it.
	DriftedTargets int           `yaml:"drifted_targets"`
	Window         time.Duration `yaml:"window"`
	// So is a finding whose target has more than DriftedFindings within Window of it,
	// or has lost configuration from more than MissingPercent of its resources.
	DriftedFindings int `yaml:"drifted_findings"`
	MissingPercent  int `yaml:"missing_percent"`

	Attempts   int           `yaml:"attempts"` // for one finding
	RetryAfter time.Duration `yaml:"retry_after"`
}

// Load reads and checks the config at path.
func Load(path string, mode config.Mode) (*Config, error) {
	c := &Config{
		Name:   "remediator",
		DryRun: true,
		Daemon: Daemon{URL: config.NewSecret("http://127.0.0.1:9475")},
		NATS:   config.NATS{URL: "nats://127.0.0.1:4222"},
		Sweep:  5 * time.Minute,
		Limits: Limits{
			PerTarget: 5, PerHour: 20, DriftedTargets: 5, DriftedFindings: 20, MissingPercent: 50,
			Window: 10 * time.Minute, Attempts: 3, RetryAfter: 30 * time.Second,
		},
		confirmTimeout: verifyTimeout,
	}
	d, err := config.Decode(path, c, mode)
	if err != nil {
		return nil, err
	}
	dir, err := filepath.Abs(filepath.Dir(path))
	if err != nil {
		return nil, err
	}
	c.resolve(d, dir)
	if err := d.Err(); err != nil {
		return nil, err
	}
	return c, nil
}

var consumerName = regexp.MustCompile(`^[A-Za-z0-9_-]{1,64}$`)

func (c *Config) resolve(d *config.Document, dir string) {
	if !consumerName.MatchString(c.Name) {
		d.Refuse(&c.Name, "name must be made of at most 64 letters, digits, - and _")
	}
	if c.Listen != "" {
		d.CheckListen(&c.Listen)
	}
	c.Daemon.resolve(d)
	if c.NATS.Listen != "" || c.NATS.URL == "" {
		d.Refuse(&c.NATS, `the remediator runs no broker; name the daemon's, as in url: "nats://127.0.0.1:4222"`)
	} else {
		c.NATS.Resolve(d)
	}
	c.Limits.check(d)
	for name, action := range c.Actions {
		action.resolve(d, name, dir)
	}
	c.resolvePolicy(d)
	if slices.ContainsFunc(c.Policy.Allow, func(rule Rule) bool { return rule.Action == fixAction }) {
		c.resolveTargets(d)
	}
	if c.Sweep == 0 {
		d.Refuse(&c.Sweep, "sweep must be more than 0s")
	}
	c.asksForApproval = slices.ContainsFunc(c.Policy.Allow, func(rule Rule) bool { return rule.Approval })
	c.Files = d.Files()
	c.filesHash = config.HashFiles(c.Files)
}

func (c *Config) resolveTargets(d *config.Document) {
	own := len(c.Targets) // the inventory's come after these
	c.Resolve(d)
	c.writers = map[string]writer{}
	clients, unasked := new(registry.Clients), 0
	for i, t := range c.Targets {
		listedHere := i < own && !d.Given(&c.GNMIWrites)
		w := newWriter(t, clients, c.GNMIWrites || listedHere)
		if listedHere && w.protocol == "gnmi" {
			unasked++
		}
		c.writers[t.Name] = w
	}
	if unasked > 0 {
		c.Warnings = append(c.Warnings, fmt.Sprintf("%d of the targets are written to over gNMI, and each Set also saves the device's whole running "+
			"configuration; give them netconf, or set gnmi_writes to true or false", unasked))
	}
}

func (daemon *Daemon) resolve(d *config.Document) {
	daemon.TLS.Resolve(d)
	if !daemon.Token.IsSet() {
		d.Refuse(daemon, "daemon needs token or token_file: the daemon's web.token, or else the file token in its state_dir")
	}
	if address, err := daemon.URL.Read(); err == nil {
		if _, err := web.NewClient(web.ClientOptions{URL: address}); err != nil {
			d.Refuse(&daemon.URL, "%v", err)
		}
	}
}

func (daemon *Daemon) client() (*web.Client, error) {
	address, err := daemon.URL.Read()
	if err != nil {
		return nil, err
	}
	tls, err := daemon.TLS.Config()
	if err != nil {
		return nil, err
	}
	return web.NewClient(web.ClientOptions{URL: address, TLS: tls, Token: daemon.Token.Read})
}

func (l *Limits) check(d *config.Document) {
	counts := map[string]*int{
		"per_target": &l.PerTarget, "per_hour": &l.PerHour, "attempts": &l.Attempts,
		"drifted_targets": &l.DriftedTargets, "drifted_findings": &l.DriftedFindings,
	}
	for name, count := range counts {
		if *count < 1 || *count > maxPerHour {
			d.Refuse(count, "%s must be from 1 to %d", name, maxPerHour)
		}
	}
	if l.MissingPercent < 1 || l.MissingPercent > 100 {
		d.Refuse(&l.MissingPercent, "missing_percent must be from 1 to 100")
	}
	if l.Window == 0 || l.Window > time.Hour {
		d.Refuse(&l.Window, "window must be more than 0s and at most 1h")
	}
	if l.RetryAfter == 0 {
		d.Refuse(&l.RetryAfter, "retry_after must be more than 0s")
	}
}
