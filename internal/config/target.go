package config

import (
	"cmp"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"time"

	"github.com/netdrift/netdrift/internal/text/suggest"
)

// Fleet is the part of a config that lists targets. Another config can inline it.
type Fleet struct {
	Defaults    Defaults          `yaml:"defaults"`    // What every target has unless it says otherwise.
	Credentials map[string]*Login `yaml:"credentials"` // Logins by name, for targets to share.
	Inventory   Inventory         `yaml:"inventory"`   // More targets: a file with a list of them, or a mapping that names their source.
	Targets     []Target          `yaml:"targets"`     // The devices and controllers.

	// Listing is what the inventory gave, or nil if there is none.
	Listing *Listing
}

// Defaults is what targets inherit.
type Defaults struct {
	Settings   `yaml:",inline"`
	KnownHosts Path    `yaml:"known_hosts"` // OpenSSH known_hosts file for all that is reached over SSH.
	Backup     *Backup `yaml:"backup"`      // Where the targets that have no address are backed up.

	sshInterval time.Duration // in place of Interval, where the config gives none
}

// Target is one device or controller. Once resolved, it holds all that it inherits.
type Target struct {
	Name     string `yaml:"name"` // As resources name it in their device attribute or provider alias.
	Settings `yaml:",inline"`
	GNMI     *GNMI    `yaml:"gnmi"`    // Read an IOS-XE device over gNMI.
	NETCONF  *NETCONF `yaml:"netconf"` // Read an IOS-XE device over NETCONF. Beside gnmi, it only triggers reads.
	SSH      *SSH     `yaml:"ssh"`     // Read an IOS-XE device's running configuration over SSH.
	Backup   *Backup  `yaml:"backup"`  // Read an IOS-XE device's running configuration from a file.
	APIC     *APIC    `yaml:"apic"`    // Read an ACI fabric.
	NDO      *NDO     `yaml:"ndo"`     // Read a Nexus Dashboard Orchestrator.

	SyslogSources []string `yaml:"syslog_sources"` // More addresses from which the device sends syslog.

	// Orchestrators holds, for a fabric, the targets that may deploy to it.
	Orchestrators []Target
}

// Settings is what a target can take from the defaults.
type Settings struct {
	Platform       string            `yaml:"platform" enum:"iosxe,aci,ndo"` // Follows from the protocol when left out.
	Labels         map[string]string `yaml:"labels"`                        // Carried by events and netdrift_target_info.
	Interval       time.Duration     `yaml:"interval"`                      // Time between full reads.
	Timeout        time.Duration     `yaml:"timeout"`                       // Limit for one full read, after which the target is unknown.
	Strict         Strict            `yaml:"strict"`                        // Also report what no intent declares.
	Baseline       Baseline          `yaml:"baseline"`                      // false compares the target with its intents alone.
	TLS            TLS               `yaml:"tls"`                           // How to verify the target.
	JumpHost       *JumpHost         `yaml:"jump_host"`                     // SSH server through which to reach the target.
	TerraformUsers []string          `yaml:"terraform_users"`               // The accounts, as globs, under which Terraform changes the target.
	Credentials    string            `yaml:"credentials"`                   // Name of a shared login.
	Login          `yaml:",inline"`
}

// Login is an account on a target.
type Login struct {
	Username        string `yaml:"username"`         // The account's name.
	Password        Secret `yaml:"password"`         // The account's password.
	KeyFile         Path   `yaml:"key_file"`         // Private key, for SSH or for signing APIC requests.
	CertificateName string `yaml:"certificate_name"` // Name of the APIC user's certificate for key_file, if not the user's own.
	Domain          string `yaml:"domain"`           // Login domain on APIC or NDO.
}

// Strict says where unmanaged configuration is reported. In YAML, true stands for All.
type Strict struct {
	All       bool
	Resources []string `yaml:"resources"` // Only below resources whose address matches one of these globs.
	Classes   []string `yaml:"classes"`   // Only objects of these ACI classes.
}

// UnmarshalText reads true or false.
func (s *Strict) UnmarshalText(text []byte) (err error) {
	s.All, err = parseBool(string(text))
	return err
}

// GNMI is a target's gNMI server.
type GNMI struct {
	Address   string `yaml:"address"`   // Host and port. The port defaults to 9339, or 50052 with plaintext.
	Plaintext bool   `yaml:"plaintext"` // Use no TLS.

	SampleInterval time.Duration `yaml:"sample_interval"`  // Time between samples, where the device refuses ON_CHANGE.
	MaxMessageSize Size          `yaml:"max_message_size"` // Largest answer to accept.
}

// NETCONF is a target's NETCONF server.
type NETCONF struct {
	Address     string `yaml:"address"`     // Host and port. The port defaults to 830.
	KnownHosts  Path   `yaml:"known_hosts"` // OpenSSH known_hosts file.
	Fingerprint string `yaml:"fingerprint"` // The host key's fingerprint, as ssh-keygen -l prints it.

	MaxMessageSize Size `yaml:"max_message_size"` // Largest answer to accept.
}

// APIC is a fabric's controllers.
type APIC struct {
	URLs     []string `yaml:"urls"`      // The controllers, tried in order.
	ProxyURL Secret   `yaml:"proxy_url"` // An http or socks5 proxy through which to reach them. It may hold a login.
	Site     string   `yaml:"site"`      // The fabric's name in NDO, if NDO knows it by another address. With none, it is not compared with NDO.
}

// NDO is an orchestrator.
type NDO struct {
	URL        string        `yaml:"url"`         // The Nexus Dashboard's address.
	Standalone bool          `yaml:"standalone"`  // The orchestrator does not run on Nexus Dashboard.
	ProxyURL   Secret        `yaml:"proxy_url"`   // An http or socks5 proxy through which to reach it. It may hold a login.
	DeployHold time.Duration `yaml:"deploy_hold"` // How long a template may stay saved and not deployed. 10m by default.
}

// Equal reports whether a reload can leave the target as it is.
func (t Target) Equal(other Target) bool { return reflect.DeepEqual(t, other) }

// Names returns the targets' names, in order.
func (f *Fleet) Names() []string {
	names := make([]string, len(f.Targets))
	for i := range f.Targets {
		names[i] = f.Targets[i].Name
	}
	return names
}

// Resolve checks a decoded fleet, adds the inventory to Targets, and gives each target what it inherits.
func (f *Fleet) Resolve(d *Document) {
	if !d.Given(&f.Targets) && !d.Given(&f.Inventory) {
		d.Refuse(&f.Targets, "there are no targets; list them under targets, or name an inventory")
	}
	for _, login := range f.Credentials {
		d.needFile(&login.KeyFile, "key_file")
	}
	d.needFile(&f.Defaults.KnownHosts, "known_hosts")
	f.resolveSettings(d, &f.Defaults.Settings)

	named := map[string]place{}
	for i := range f.Targets {
		f.resolveTarget(d, &f.Targets[i], named)
	}
	f.Targets = append(f.Targets, f.readInventory(d, named)...)
	linkSites(f.Targets)
}

func (f *Fleet) resolveTarget(d *Document, t *Target, named map[string]place) {
	d.checkName(&t.Name, "target", named)
	f.resolveSettings(d, &t.Settings)
	t.inherit(d, &f.Defaults)
	t.checkProtocols(d)
	d.checkHosts(t.SyslogSources)
}

var (
	labelName      = regexp.MustCompile(`^_?[A-Za-z][A-Za-z0-9_]*$`)
	reservedLabels = []string{"target", "platform", "kind", "cause", "status", "job", "instance"}
)

func (f *Fleet) resolveSettings(d *Document, s *Settings) {
	for _, name := range slices.Sorted(maps.Keys(s.Labels)) {
		if !labelName.MatchString(name) {
			d.Refuse(&s.Labels, "%q is no Prometheus label name; use letters, digits and _, and start with a letter", name)
		} else if slices.Contains(reservedLabels, name) {
			d.Refuse(&s.Labels, "the label %[1]s is taken in metrics; write device_%[1]s", name)
		}
	}
	d.checkPositive(&s.Interval, "interval")
	d.checkPositive(&s.Timeout, "timeout")
	d.needFile(&s.KeyFile, "key_file")
	s.TLS.Resolve(d)
	s.Baseline.check(d)
	s.JumpHost.resolve(d, f.Defaults.KnownHosts)
	if shared, ok := f.Credentials[s.Credentials]; ok {
		s.inheritLogin(*shared)
	} else if s.Credentials != "" {
		d.Refuse(&s.Credentials, "no credentials are named %q; %s", s.Credentials, suggest.Instead(s.Credentials, slices.Collect(maps.Keys(f.Credentials))))
	}
}

func (l *Login) inheritLogin(from Login) {
	l.Username, l.Domain = cmp.Or(l.Username, from.Username), cmp.Or(l.Domain, from.Domain)
	if !l.Password.IsSet() && l.KeyFile == "" {
		l.Password, l.KeyFile = from.Password, from.KeyFile
		l.CertificateName = cmp.Or(l.CertificateName, from.CertificateName)
	}
}

// defaultTimeout leaves room for a large configuration on a slow CPU, which a shorter one would keep unknown for good.
const defaultTimeout = 2 * time.Minute

func (t *Target) inherit(d *Document, defaults *Defaults) {
	t.inheritText(d, defaults)
	labels := map[string]string{}
	maps.Copy(labels, defaults.Labels)
	maps.Copy(labels, t.Labels)
	t.Labels, t.Interval = labels, cmp.Or(t.Interval, defaults.Interval)
	t.Timeout = cmp.Or(t.Timeout, defaults.Timeout, defaultTimeout)
	if !d.Given(&t.Strict) {
		t.Strict = defaults.Strict
	}
	t.inheritBaseline(d, defaults)
	if !d.Given(&t.TerraformUsers) {
		t.TerraformUsers = defaults.TerraformUsers
	}
	t.TLS.inherit(defaults.TLS)
	t.JumpHost = cmp.Or(t.JumpHost, defaults.JumpHost)
	if t.Credentials == "" {
		t.inheritLogin(defaults.Login)
	}
	if n := t.NETCONF; n != nil {
		d.needFile(&n.KnownHosts, "known_hosts")
		if n.Fingerprint == "" {
			n.KnownHosts = cmp.Or(n.KnownHosts, defaults.KnownHosts)
		}
	}
	if !t.hasAddress() && t.Backup == nil {
		t.Platform = cmp.Or(t.Platform, defaults.Platform)
	}
}

// howToReach shows the least that each platform needs.
var howToReach = map[string]string{
	"iosxe": `gnmi: {address: "192.0.2.1:9339"}, netconf: {address: …} or ssh: {address: …}`,
	"aci":   `apic: {urls: ["https://apic.example.net"]}`,
	"ndo":   `ndo: {url: "https://nd.example.net"}`,
	"":      "gnmi, netconf, ssh, backup, apic or ndo",
}
