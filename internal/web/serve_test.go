package web_test

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/prometheus/client_golang/prometheus"
	"golang.org/x/crypto/bcrypt"

	"github.com/netdrift/netdrift/internal/web"
	"github.com/netdrift/netdrift/internal/web/webtest"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// serve returns the address, and what ends the server and gives Serve's result.
func serve(t *testing.T, options web.ServeOptions) (address string, stop func() error) {
	t.Helper()
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	options.Logger = slog.New(slog.DiscardHandler)
	handler := web.NewHandler(web.Options{Backend: webtest.New(fleet(t, 0)), Gatherer: prometheus.NewRegistry(), Logger: options.Logger, Private: options.ConfigFile != ""})
	ctx, cancel := context.WithCancel(t.Context())
	ended := make(chan error, 1)
	go func() { ended <- web.Serve(ctx, listener, handler, options) }()
	return listener.Addr().String(), func() error { cancel(); return <-ended }
}

func TestALoopbackListenerAnswersOnlyToItsOwnNames(t *testing.T) {
	address, _ := serve(t, web.ServeOptions{Hosts: []string{"Drift.example"}})
	for host, want := range map[string]int{
		address: 200, "localhost:9475": 200, "[::1]:9475": 200, "[::1]": 200, "drift.example": 200,
		"other.example:9475": 421, "localhost.other.example": 421, "127.0.0.1.other.example": 421,
	} {
		if status, _ := ask(t, http.MethodGet, "http://"+address+"/api/v1/findings", "", "Host: "+host); status != want {
			t.Errorf("Host %s: got %d, want %d", host, status, want)
		}
	}
}

func TestShutdownEndsWatchers(t *testing.T) {
	address, stop := serve(t, web.ServeOptions{})
	var stopErr error
	err := newClient(t, "http://"+address).Events(t.Context(), nil, func() { stopErr = stop() }, func(*pb.Event) error { return nil })
	if stopErr != nil || !errors.Is(err, web.ErrUnreachable) {
		t.Errorf("Serve gave %v, and the watcher %v", stopErr, err)
	}
}

func TestTokenBesideTLSAndBasicAuth(t *testing.T) {
	donor := httptest.NewTLSServer(nil) // only for its certificate
	donor.Close()
	key, _ := x509.MarshalPKCS8PrivateKey(donor.TLS.Certificates[0].PrivateKey)
	hash, _ := bcrypt.GenerateFromPassword([]byte("CANARY-password"), bcrypt.MinCost)
	file := filepath.Join(t.TempDir(), "web.yml")
	text := fmt.Sprintf("tls_server_config: {cert: %q, key: %q}\nbasic_auth_users: {ops: %q}\n",
		pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: donor.Certificate().Raw}), pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}), hash)
	if err := errors.Join(os.WriteFile(file, []byte(text), 0o600), web.CheckConfigFile(file)); err != nil {
		t.Fatal(err)
	}
	address, _ := serve(t, web.ServeOptions{ConfigFile: file})
	roots := x509.NewCertPool()
	roots.AddCert(donor.Certificate())

	for _, c := range []struct{ login, token, want string }{
		{"ops:CANARY-password@", webtest.Token, "<nil>"},
		{"ops:CANARY-password@", "wrong", "needs the daemon's token"},
		{"ops:CANARY-wrong@", webtest.Token, "wants a valid login"},
		{"", webtest.Token, "wants a valid login"},
	} {
		client, _ := web.NewClient(web.ClientOptions{
			URL: "https://" + c.login + address, TLS: &tls.Config{RootCAs: roots}, Token: func() (string, error) { return c.token, nil },
		})
		_, err := client.Accept(t.Context(), &pb.AcceptRequest{Baseline: true})
		if got := fmt.Sprint(err); !strings.Contains(got, c.want) || strings.Contains(got, "CANARY") {
			t.Errorf("%q with the token %q: got %s, want %s", c.login, c.token, got, c.want)
		}
		if _, err := client.Intents(t.Context()); c.login == "ops:CANARY-password@" && err != nil {
			t.Errorf("a user of basic auth cannot read: %v", err)
		}
		client.Close()
	}
}

func TestAPasswordThatNobodyChecksIsNoLogin(t *testing.T) {
	file := filepath.Join(t.TempDir(), "web.yml")
	if err := os.WriteFile(file, []byte("basic_auth_users: {}\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	address, _ := serve(t, web.ServeOptions{ConfigFile: file})
	if status, _ := ask(t, http.MethodGet, "http://ops:any@"+address+"/api/v1/findings", ""); status != http.StatusUnauthorized {
		t.Errorf("got %d", status)
	}
}
