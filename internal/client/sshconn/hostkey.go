package sshconn

import (
	"bytes"
	"crypto/ed25519"
	"errors"
	"fmt"
	"net"
	"os"
	"slices"
	"strings"

	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/knownhosts"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// HostKeyError means that a server showed a host key which is not trusted.
type HostKeyError struct {
	Key     ssh.PublicKey
	trusted string
}

func (e *HostKeyError) Error() string {
	return fmt.Sprintf("the %s host key %s does not match %s", e.Key.Type(), ssh.FingerprintSHA256(e.Key), e.trusted)
}

func (o Options) verifyHost(config *ssh.ClientConfig) error {
	check, trusted := pinned(o.Fingerprint), "the pinned fingerprint"
	if o.Fingerprint == "" && o.KnownHosts != "" {
		known, err := readKnownHosts(o.KnownHosts)
		if err != nil {
			return fmt.Errorf("known_hosts: %w", err)
		}
		check, trusted = known, "any valid entry of "+o.KnownHosts
		config.HostKeyAlgorithms = knownAlgorithms(known, o.Address)
	} else if o.Fingerprint == "" {
		trusted = "anything: set known_hosts or fingerprint"
	}
	config.HostKeyCallback = func(host string, remote net.Addr, key ssh.PublicKey) error {
		if check(host, remote, key) != nil {
			return &HostKeyError{key, trusted}
		}
		return nil
	}
	return nil
}

func pinned(fingerprint string) ssh.HostKeyCallback {
	return func(_ string, _ net.Addr, key ssh.PublicKey) error {
		if ssh.FingerprintSHA256(key) != strings.TrimRight(fingerprint, "=") {
			return errors.New("another key")
		}
		return nil
	}
}

// knownAlgorithms puts first the kinds of key that the file holds for a host. A device with several keys
// would otherwise show one that the file lacks. The file tells them only when it rejects a key.
func knownAlgorithms(known ssh.HostKeyCallback, address string) []string {
	stranger, _ := ssh.NewPublicKey(make(ed25519.PublicKey, ed25519.PublicKeySize))
	rejection, ok := errors.AsType[*knownhosts.KeyError](known(address, &net.TCPAddr{}, stranger))
	if !ok || len(rejection.Want) == 0 {
		return nil
	}
	var algorithms []string
	for _, want := range rejection.Want {
		if want.Key.Type() == ssh.KeyAlgoRSA {
			algorithms = append(algorithms, ssh.KeyAlgoRSASHA512, ssh.KeyAlgoRSASHA256)
		}
		algorithms = append(algorithms, want.Key.Type())
	}
	return slices.Concat(algorithms, ssh.SupportedAlgorithms().HostKeys)
}

// readKnownHosts also takes a file with a byte-order mark, as PowerShell's >> writes it.
func readKnownHosts(path string) (ssh.HostKeyCallback, error) {
	saved, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), saved)
	if err != nil || bytes.Equal(text, saved) {
		return knownhosts.New(path)
	}
	// The library reads only files.
	plain, err := os.CreateTemp("", "known_hosts")
	if err != nil {
		return nil, fmt.Errorf("save %s as UTF-8 without a byte-order mark: %w", path, err)
	}
	defer os.Remove(plain.Name())
	_, err = plain.Write(text)
	if err := errors.Join(err, plain.Close()); err != nil {
		return nil, err
	}
	known, err := knownhosts.New(plain.Name())
	if err != nil {
		return nil, errors.New(strings.ReplaceAll(err.Error(), plain.Name(), path))
	}
	return known, nil
}
