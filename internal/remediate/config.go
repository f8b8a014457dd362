package remediate

import (
	"cmp"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"github.com/netdrift/netdrift/internal/config"
	"github.com/netdrift/netdrift/internal/text/selector"
	"github.com/netdrift/netdrift/internal/text/suggest"
	"github.com/netdrift/netdrift/internal/web"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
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

	Daemon  Daemon             `yaml:"daemon"`
	NATS    config.NATS        `yaml:"nats"`
	Policy  Policy             `yaml:"policy"`
	Limits  Limits             `yaml:"limits"`
	Actions map[string]*Action `yaml:"actions"`
	// Fleet holds the targets that may be written to, with their write credentials.
	config.Fleet `yaml:",inline"`
}

// Daemon is the API that has the last word on every finding.
type Daemon struct {
	URL   config.Secret `yaml:"url"` // may hold a login for basic auth
	Token config.Secret `yaml:"token"`
	TLS   config.TLS    `yaml:"tls"`
}

// Policy says which findings are acted on: those that an Allow rule selects and no Deny rule does.
type Policy struct {
	Allow []Rule              `yaml:"allow"`
	Deny  []selector.Selector `yaml:"deny"`
}

// Rule allows findings. Unless it names a cause, it allows only the causes device and apply.
type Rule struct {
	selector.Selector `yaml:",inline"`
	Action            string `yaml:"action"`
}

// Limits bound the harm of a wrong policy or a wrong intent.
type Limits struct {
	PerTarget int `yaml:"per_target"` // attempts on one target in any hour
	PerHour   int `yaml:"per_hour"`   // attempts on all targets in any hour
	// A finding is left to a person if more than DriftedTargets drifted within Window of it.
	DriftedTargets int           `yaml:"drifted_targets"`
	Window         time.Duration `yaml:"window"`
	Attempts       int           `yaml:"attempts"` // for one finding
	RetryAfter     time.Duration `yaml:"retry_after"`
}

// Load reads and checks the config at path.
func Load(path string, mode config.Mode) (*Config, error) {
	c := &Config{
		Name:   "remediator",
		DryRun: true,
		Daemon: Daemon{URL: config.NewSecret("http://127.0.0.1:9475")},
		NATS:   config.NATS{URL: "nats://127.0.0.1:4222"},
		Limits: Limits{PerTarget: 5, PerHour: 20, DriftedTargets: 5, Window: 10 * time.Minute, Attempts: 3, RetryAfter: 30 * time.Second},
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
		c.Resolve(d)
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
	counts := map[string]*int{"per_target": &l.PerTarget, "per_hour": &l.PerHour, "drifted_targets": &l.DriftedTargets, "attempts": &l.Attempts}
	for name, count := range counts {
		if *count < 1 || *count > maxPerHour {
			d.Refuse(count, "%s must be from 1 to %d", name, maxPerHour)
		}
	}
	if l.Window == 0 || l.Window > time.Hour {
		d.Refuse(&l.Window, "window must be more than 0s and at most 1h")
	}
	if l.RetryAfter == 0 {
		d.Refuse(&l.RetryAfter, "retry_after must be more than 0s")
	}
}

func (c *Config) resolvePolicy(d *config.Document) {
	check := func(s *selector.Selector, rule any) {
		if s.IsZero() {
			d.Refuse(rule, `this rule has no selector; for every target, write target: "*"`)
		} else if err := s.Validate(); err != nil {
			d.Refuse(rule, "%v", err)
		}
	}
	if len(c.Policy.Allow) == 0 {
		d.Refuse(&c.Policy, "the policy allows nothing; write, for example, policy: {allow: [{kind: stale}]}")
	}
	actions := append(slices.Sorted(maps.Keys(c.Actions)), fixAction)
	for i := range c.Policy.Allow {
		rule := &c.Policy.Allow[i]
		check(&rule.Selector, rule)
		if rule.Action = cmp.Or(rule.Action, fixAction); !slices.Contains(actions, rule.Action) {
			d.Refuse(&rule.Action, "no action is named %q; %s", rule.Action, suggest.Instead(rule.Action, actions))
		}
	}
	for i := range c.Policy.Deny {
		check(&c.Policy.Deny[i], &c.Policy.Deny[i])
	}
}

// action returns the name of the first rule's action, or "" if the policy does not allow the finding.
func (p Policy) action(f *pb.Finding, labels map[string]string) string {
	if slices.ContainsFunc(p.Deny, func(rule selector.Selector) bool { return rule.Matches(f, labels) }) {
		return ""
	}
	usualCause := f.GetCause() == pb.CauseDevice || f.GetCause() == pb.CauseApply
	for _, rule := range p.Allow {
		if (usualCause || rule.Cause != "") && (f.GetOrigin() == "" || rule.Origin != "") && rule.MatchesLiterally(f, labels) {
			return rule.Action
		}
	}
	return ""
}
