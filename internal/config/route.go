package config

import (
	"cmp"
	"errors"
	"net/url"
	"strings"
)

// JumpHost is an SSH server through which a target is reached. In YAML, none stands for no jump host.
type JumpHost struct {
	Address     string `yaml:"address"`     // Host and port. The port defaults to 22.
	KnownHosts  Path   `yaml:"known_hosts"` // OpenSSH known_hosts file.
	Fingerprint string `yaml:"fingerprint"` // The host key's fingerprint, as ssh-keygen -l prints it.
	Username    string `yaml:"username"`    // The account on the jump host.
	Password    Secret `yaml:"password"`    // The account's password, or the passphrase of key_file.
	KeyFile     Path   `yaml:"key_file"`    // The account's private key.

	none bool
}

// UnmarshalText reads the word "none", which stands for no jump host.
func (j *JumpHost) UnmarshalText(text []byte) error {
	if string(text) != "none" {
		return errors.New("write none, or a mapping with address, username, and password or key_file")
	}
	j.none = true
	return nil
}

// Given reports whether there is a jump host.
func (j *JumpHost) Given() bool { return j != nil && !j.none }

func (j *JumpHost) resolve(d *Document, defaultKnownHosts Path) {
	if !j.Given() {
		return
	}
	d.checkAddress(&j.Address, "22")
	d.needFile(&j.KnownHosts, "known_hosts")
	d.needFile(&j.KeyFile, "key_file")
	if j.Fingerprint == "" {
		j.KnownHosts = cmp.Or(j.KnownHosts, defaultKnownHosts)
	}
	d.checkHostKey(j, "jump_host", j.KnownHosts, &j.Fingerprint)
	if j.Username == "" || !j.Password.IsSet() && j.KeyFile == "" {
		d.Refuse(j, "jump_host has no login; add username, and password or key_file")
	}
}

// ProxyURL reads the address of a proxy, which may hold a login. It is nil if none is set.
func ProxyURL(proxy Secret) (*url.URL, error) {
	text, err := proxy.Read()
	if err != nil || text == "" {
		return nil, err
	}
	if !strings.Contains(text, "://") {
		text = "http://" + text
	}
	parsed, err := url.Parse(text)
	if err != nil || parsed.Hostname() == "" || parsed.Scheme != "http" && parsed.Scheme != "socks5" {
		return nil, errors.New(`write it like "http://proxy.example.net:3128" or "socks5://user:password@proxy.example.net"`)
	}
	return parsed, nil
}

func (d *Document) checkProxy(proxy *Secret) {
	if proxy.file != "" && d.mode == SyntaxOnly {
		return
	}
	if _, err := ProxyURL(*proxy); err != nil {
		d.Refuse(proxy, "proxy_url: %v", err)
	}
}
