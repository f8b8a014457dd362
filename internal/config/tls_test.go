package config

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"
)

// identity is a self-signed certificate. With no names it is like a device's own.
type identity struct {
	tls.Certificate
	certPEM, keyPEM string
}

func newIdentity(t *testing.T, subject string, names ...string) identity {
	t.Helper()
	public, private, _ := ed25519.GenerateKey(nil)
	template := &x509.Certificate{Subject: pkix.Name{CommonName: subject}, DNSNames: names, NotAfter: time.Now().Add(time.Hour)}
	der, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	if err != nil {
		t.Fatal(err)
	}
	key, _ := x509.MarshalPKCS8PrivateKey(private)
	id := identity{
		certPEM: string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der})),
		keyPEM:  string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})),
	}
	id.Certificate, err = tls.X509KeyPair([]byte(id.certPEM), []byte(id.keyPEM))
	if err != nil {
		t.Fatal(err)
	}
	return id
}

// greet connects to a server with that identity, which answers with the client's name.
func greet(t *testing.T, server identity, client *tls.Config) string {
	t.Helper()
	s := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, "hello")
		for _, certificate := range r.TLS.PeerCertificates {
			fmt.Fprint(w, " ", certificate.Subject.CommonName)
		}
	}))
	s.TLS = &tls.Config{Certificates: []tls.Certificate{server.Certificate}, ClientAuth: tls.RequestClientCert}
	s.Config.ErrorLog = log.New(io.Discard, "", 0)
	s.StartTLS()
	defer s.Close()
	answer, err := (&http.Client{Transport: &http.Transport{TLSClientConfig: client}}).Get(s.URL)
	if err != nil {
		return err.Error()
	}
	defer answer.Body.Close()
	body, _ := io.ReadAll(answer.Body)
	return string(body)
}

func clientOf(t *testing.T, c *Config) *tls.Config {
	t.Helper()
	client, err := c.Targets[0].TLS.Config()
	if err != nil {
		t.Fatal(err)
	}
	return client
}

func TestTLSVerifiesTheServer(t *testing.T) {
	named, device := newIdentity(t, "r1", "r1.example.net"), newIdentity(t, "IOS-Self-Signed")
	pin := FingerprintOf(device.Leaf)
	openssl := "sha256 Fingerprint=" + strings.ReplaceAll(fmt.Sprintf("% X", pin[:]), " ", ":")

	for _, test := range []struct {
		settings string
		server   identity
		want     string
	}{
		{"ca_file: ca.pem, server_name: r1.example.net", named, "hello"},
		{"ca_file: ca.pem, server_name: r2.example.net", named, "not r2.example.net"},
		{"server_name: r1.example.net", named, "unknown authority"},
		{"fingerprint: '" + pin.String() + "'", device, "hello"},
		{"fingerprint: '" + openssl + "'", device, "hello"},
		{"fingerprint: '" + pin.String() + "'", named, "fingerprint is " + FingerprintOf(named.Leaf).String() + ", not the pinned"},
	} {
		c := load(t, folder(t, "c.yaml", anIntent+aTarget+"defaults: {tls: {"+test.settings+"}}", "ca.pem", named.certPEM))
		if got := greet(t, test.server, clientOf(t, c)); !strings.Contains(got, test.want) {
			t.Errorf("%s: got %q, want %q", test.settings, got, test.want)
		}
	}
}

func TestTLSFilesRotate(t *testing.T) {
	server, first, second := newIdentity(t, "r1", "r1"), newIdentity(t, "first"), newIdentity(t, "second")
	dir := folder(t, "c.yaml", anIntent+aTarget+"defaults: {tls: {ca_file: ca, server_name: r1, cert_file: cert, key_file: key}}",
		"ca", server.certPEM, "cert", first.certPEM, "key", first.keyPEM)
	before := load(t, dir)
	client := clientOf(t, before)
	want(t, "greeting", greet(t, server, client), "hello first")

	write(t, dir+"/cert", second.certPEM)
	write(t, dir+"/key", second.keyPEM)
	want(t, "greeting", greet(t, server, client), "hello second")
	want(t, "equal with a new client certificate", before.Targets[0].Equal(load(t, dir).Targets[0]), true)

	write(t, dir+"/ca", first.certPEM)
	want(t, "equal with a new authority", before.Targets[0].Equal(load(t, dir).Targets[0]), false)
	want(t, "files", before.Files, []string{dir + "/c.yaml", dir + "/ca"})
}
