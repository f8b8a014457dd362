package config

import (
	"cmp"
	"path/filepath"
	"strings"
	"time"
)

// SSH is a target's command line.
type SSH struct {
	Address     string `yaml:"address"`     // Host and port. The port defaults to 22.
	KnownHosts  Path   `yaml:"known_hosts"` // OpenSSH known_hosts file.
	Fingerprint string `yaml:"fingerprint"` // The host key's fingerprint, as ssh-keygen -l prints it.
}

// Backup is where a tool such as Oxidized keeps a target's running configuration.
type Backup struct {
	Folder Path          `yaml:"folder"`  // The folder that holds the files.
	File   string        `yaml:"file"`    // The file in that folder, with {name} for the target's name. The default is {name}.
	MaxAge time.Duration `yaml:"max_age"` // How long after the file was written the target becomes unknown.
}

const (
	// defaultMaxAge leaves a daily backup two hours to be late.
	defaultMaxAge = 26 * time.Hour
	// defaultSSHInterval is longer than that of the APIs, since each read is a login, which a device logs and accounts.
	defaultSSHInterval = 5 * time.Minute
)

// Path returns the file of a resolved target.
func (b *Backup) Path() string { return filepath.Join(string(b.Folder), b.File) }

// hasAddress reports whether the target names a server of its own.
func (t *Target) hasAddress() bool {
	return t.GNMI != nil || t.NETCONF != nil || t.SSH != nil || t.APIC != nil || t.NDO != nil
}

// inheritText gives the sources of CLI text their defaults. The default backup is for the targets that have no address.
func (t *Target) inheritText(d *Document, defaults *Defaults) {
	if s := t.SSH; s != nil {
		d.needFile(&s.KnownHosts, "known_hosts")
		if s.Fingerprint == "" {
			s.KnownHosts = cmp.Or(s.KnownHosts, defaults.KnownHosts)
		}
		if t.GNMI == nil && t.NETCONF == nil {
			t.Interval = cmp.Or(t.Interval, defaults.sshInterval)
		}
	}
	shared := cmp.Or(defaults.Backup, &Backup{})
	if t.Backup == nil && defaults.Backup != nil && !t.hasAddress() {
		t.Backup = &Backup{}
		d.places[t.Backup] = d.places[t]
	}
	if b := t.Backup; b != nil {
		b.Folder, b.MaxAge = cmp.Or(b.Folder, shared.Folder), cmp.Or(b.MaxAge, shared.MaxAge, defaultMaxAge)
		b.File = strings.ReplaceAll(cmp.Or(b.File, shared.File, "{name}"), "{name}", t.Name)
	}
}

func (s *SSH) check(d *Document) {
	d.checkAddress(&s.Address, "22")
	d.checkHostKey(s, "ssh", s.KnownHosts, &s.Fingerprint)
}

func (t *Target) checkBackup(d *Document) {
	switch b := t.Backup; {
	case t.SSH != nil:
		d.Refuse(b, "ssh and backup both give the running configuration; keep one")
	case b.Folder == "":
		d.Refuse(b, "backup needs a folder")
	case !filepath.IsLocal(b.File):
		d.Refuse(b, "the backup of %q lies outside its folder", t.Name)
	}
}
