package config

import (
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/asn1"
	"errors"
	"fmt"
	"net"
	"slices"
)

var oidSubjectAltName = asn1.ObjectIdentifier{2, 5, 29, 17}

// DeviceConfig is Config for a device or for the members of a cluster, given by their hosts. Under ca_file it also
// takes a certificate that has the name only in its CN, as those of Cisco's enrolment recipes do.
func (t TLS) DeviceConfig(hosts ...string) (*tls.Config, error) {
	config, err := t.Config()
	if err != nil || t.CAFile == "" {
		return config, err
	}
	roots := config.RootCAs
	config.InsecureSkipVerify = true //nolint:gosec // VerifyConnection checks the chain and the name
	config.VerifyConnection = func(state tls.ConnectionState) error {
		// A connection's state has no ServerName where the host is an IP address.
		names := slices.DeleteFunc(slices.Clone(hosts), func(host string) bool { return net.ParseIP(host) == nil })
		if t.ServerName != "" {
			names = []string{t.ServerName}
		} else if state.ServerName != "" || len(names) == 0 {
			names = []string{state.ServerName}
		}
		if err := verifyChain(state.PeerCertificates, roots, names); err != nil {
			return &tls.CertificateVerificationError{UnverifiedCertificates: state.PeerCertificates, Err: err}
		}
		return nil
	}
	return config, nil
}

// verifyChain checks that a server's certificates lead to one of the roots, and are for one of the names.
func verifyChain(chain []*x509.Certificate, roots *x509.CertPool, names []string) error {
	options := x509.VerifyOptions{Roots: roots, Intermediates: x509.NewCertPool()}
	for _, intermediate := range chain[1:] {
		options.Intermediates.AddCert(intermediate)
	}
	leaf := commonNameAsSAN(chain[0])
	if _, err := leaf.Verify(options); err != nil {
		return err
	}
	var mismatch error
	for _, name := range names {
		mismatch = leaf.VerifyHostname(name)
		if mismatch == nil {
			return nil
		}
	}
	return mismatch
}

// commonNameAsSAN returns a copy of a certificate without a SAN that has its CN there. Go's verifier reads only the SAN.
func commonNameAsSAN(certificate *x509.Certificate) *x509.Certificate {
	isSAN := func(extension pkix.Extension) bool { return extension.Id.Equal(oidSubjectAltName) }
	name := certificate.Subject.CommonName
	if name == "" || slices.ContainsFunc(certificate.Extensions, isSAN) {
		return certificate
	}
	named := *certificate
	// With the extension listed, the verifier also applies the authorities' name constraints.
	named.Extensions = append(slices.Clone(named.Extensions), pkix.Extension{Id: oidSubjectAltName})
	if ip := net.ParseIP(name); ip != nil {
		named.IPAddresses = []net.IP{ip}
	} else {
		named.DNSNames = []string{name}
	}
	return &named
}

// Advice says which settings would make a refused certificate acceptable.
func (t TLS) Advice(refusal *tls.CertificateVerificationError) string {
	leaf := refusal.UnverifiedCertificates[0]
	pin := fmt.Sprintf("once you know this certificate to be the target's, set tls: {fingerprint: %q}", FingerprintOf(leaf))
	if t.CAFile == "" {
		return "set tls.ca_file, or " + pin
	}
	if mismatch, ok := errors.AsType[x509.HostnameError](refusal.Err); ok && len(mismatch.Certificate.DNSNames) > 0 {
		return fmt.Sprintf("if that is the target's name, set tls: {server_name: %q}", mismatch.Certificate.DNSNames[0])
	}
	if _, ok := errors.AsType[x509.UnknownAuthorityError](refusal.Err); ok {
		return fmt.Sprintf("add its issuer %q to %s, or %s in place of ca_file", leaf.Issuer.CommonName, t.CAFile, pin)
	}
	return "renew the certificate, or " + pin + " in place of ca_file"
}
