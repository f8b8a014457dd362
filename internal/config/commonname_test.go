package config

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"testing"
	"time"
)

func TestACertificateMayNameItsHostInTheCN(t *testing.T) {
	type signer struct {
		certificate *x509.Certificate
		key         ed25519.PrivateKey
	}
	sign := func(name string, template x509.Certificate, by *signer) *signer {
		public, key, _ := ed25519.GenerateKey(nil)
		template.Subject = pkix.Name{CommonName: name}
		if template.NotAfter.IsZero() {
			template.NotAfter = time.Now().Add(time.Hour)
		}
		if by == nil {
			by = &signer{&template, key}
		}
		der, err := x509.CreateCertificate(rand.Reader, &template, by.certificate, public, by.key)
		if err != nil {
			t.Fatal(err)
		}
		certificate, _ := x509.ParseCertificate(der)
		return &signer{certificate, key}
	}
	authority := x509.Certificate{IsCA: true, BasicConstraintsValid: true, PermittedDNSDomains: []string{"example.net"}}
	ours, theirs := sign("CA", authority, nil), sign("CA", authority, nil)
	caFile := Path(folder(t, "ca.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: ours.certificate.Raw}))) + "/ca.pem")

	var plain x509.Certificate
	for name, c := range map[string]struct {
		leaf                  *signer
		host, sni, serverName string
		trusted               bool
	}{
		"by its host":           {leaf: sign("R1.example.net", plain, ours), sni: "r1.example.net", trusted: true},
		"by server_name":        {leaf: sign("r1.example.net", plain, ours), host: "192.0.2.1", serverName: "r1.example.net", trusted: true},
		"by its address":        {leaf: sign("192.0.2.1", plain, ours), host: "192.0.2.1", trusted: true},
		"by its SAN":            {leaf: sign("x", x509.Certificate{DNSNames: []string{"r1.example.net"}}, ours), sni: "r1.example.net", trusted: true},
		"another name":          {leaf: sign("r2.example.net", plain, ours), sni: "r1.example.net"},
		"another address":       {leaf: sign("192.0.2.2", plain, ours), host: "192.0.2.1"},
		"no name to expect":     {leaf: sign("r1.example.net", plain, ours)},
		"a CN beside a SAN":     {leaf: sign("r1.example.net", x509.Certificate{DNSNames: []string{"r2.example.net"}}, ours), sni: "r1.example.net"},
		"another authority":     {leaf: sign("r1.example.net", plain, theirs), sni: "r1.example.net"},
		"expired":               {leaf: sign("r1.example.net", x509.Certificate{NotAfter: time.Now().Add(-time.Hour)}, ours), sni: "r1.example.net"},
		"beyond the CA's names": {leaf: sign("r1.example.org", plain, ours), sni: "r1.example.org"},
	} {
		config, err := TLS{CAFile: caFile, ServerName: c.serverName}.DeviceConfig(c.host)
		if err != nil {
			t.Fatal(err)
		}
		err = config.VerifyConnection(tls.ConnectionState{ServerName: c.sni, PeerCertificates: []*x509.Certificate{c.leaf.certificate}})
		if (err == nil) != c.trusted {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
