package iosxe

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/hex"
	"errors"
	"sync"
	"time"

	"golang.org/x/crypto/ssh"

	"github.com/netdrift/netdrift/internal/client/sshconn"
)

type identity struct {
	certificate tls.Certificate
	hostKey     ssh.Signer
}

// ownIdentity serves every device of the process: a key for each would slow a fleet's start and prove nothing.
var ownIdentity = sync.OnceValue(func() identity {
	key := must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
	template := &x509.Certificate{
		Subject:   pkix.Name{CommonName: "IOS-Self-Signed-Certificate"},
		NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().AddDate(10, 0, 0),
		IsCA: true, BasicConstraintsValid: true,
	}
	der := must(x509.CreateCertificate(rand.Reader, template, template, key.Public(), key))
	return identity{tls.Certificate{Certificate: [][]byte{der}, PrivateKey: key}, must(ssh.NewSignerFromKey(key))}
})

// must is for calls whose inputs are fixed, and so cannot fail.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// Certificate returns the certificate that every simulated device presents.
func Certificate() tls.Certificate { return ownIdentity().certificate }

// Fingerprint returns the SHA-256 of the TLS certificate, in hex.
func (d *Device) Fingerprint() string { return fingerprint(ownIdentity().certificate.Certificate[0]) }

func fingerprint(der []byte) string {
	sum := sha256.Sum256(der)
	return hex.EncodeToString(sum[:])
}

// ClientTLS returns what a client needs to trust the device, which is nil for plaintext.
func (d *Device) ClientTLS() *tls.Config {
	if !d.options.TLS {
		return nil
	}
	return &tls.Config{
		InsecureSkipVerify: true, //nolint:gosec // a certificate without a SAN can only be pinned
		VerifyConnection: func(state tls.ConnectionState) error {
			if fingerprint(state.PeerCertificates[0].Raw) != d.Fingerprint() {
				return errors.New("not the simulated device's certificate")
			}
			return nil
		},
	}
}

// HostKey returns the SSH host key.
func (d *Device) HostKey() ssh.PublicKey { return ownIdentity().hostKey.PublicKey() }

// HostKeyFingerprint returns the host key's pin, as "SHA256:…".
func (d *Device) HostKeyFingerprint() string { return ssh.FingerprintSHA256(d.HostKey()) }

// SSH returns what a client needs to reach the device's NETCONF server.
func (d *Device) SSH() sshconn.Options {
	return sshconn.Options{Address: d.NETCONFAddress(), Fingerprint: d.HostKeyFingerprint(), Credentials: d.Credentials}
}

// Credentials returns the device's login, in the form that clients take.
func (d *Device) Credentials() (username, password string, err error) {
	return d.options.Username, d.options.Password, nil
}
