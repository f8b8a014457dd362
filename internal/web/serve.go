package web

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"os"
	"slices"
	"strings"
	"time"

	toolkit "github.com/prometheus/exporter-toolkit/web"
	"go.yaml.in/yaml/v4"

	"github.com/netdrift/netdrift/internal/web/login"
)

const (
	shutdownGrace = 5 * time.Second
	maxHeaderSize = 64 << 10 // with the URL
)

// ServeOptions says how a listener is protected.
type ServeOptions struct {
	// ConfigFile is an exporter-toolkit file, for TLS and basic auth. It is read again on each request.
	ConfigFile string
	// Hosts are the names, besides localhost, under which a proxy may reach a loopback listener.
	Hosts  []string
	Logger *slog.Logger
}

// CheckConfigFile reports what Serve would refuse in an exporter-toolkit file.
func CheckConfigFile(path string) error {
	if err := toolkit.Validate(path); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

// Serve answers requests until ctx ends, and then returns nil. It closes the listener.
func Serve(ctx context.Context, listener net.Listener, handler http.Handler, options ServeOptions) error {
	defer listener.Close()
	if address, ok := listener.Addr().(*net.TCPAddr); ok && address.IP.IsLoopback() {
		handler = refuseOtherHosts(handler, options.Hosts)
	}
	server := &http.Server{
		Handler:           nameVerifiedUsers(handler, options.ConfigFile),
		MaxHeaderBytes:    maxHeaderSize,
		ReadHeaderTimeout: 10 * time.Second,
		IdleTimeout:       2 * time.Minute,
		BaseContext:       func(net.Listener) context.Context { return ctx },
	}
	ended := make(chan error, 1)
	go func() {
		ended <- toolkit.Serve(listener, server, &toolkit.FlagConfig{WebConfigFile: &options.ConfigFile}, options.Logger)
	}()
	select {
	case err := <-ended:
		return fmt.Errorf("serving HTTP on %s: %w", listener.Addr(), err)
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownGrace)
	defer cancel()
	if errors.Is(server.Shutdown(grace), context.DeadlineExceeded) {
		_ = server.Close()
	}
	<-ended
	return nil
}

// nameVerifiedUsers passes on whom the toolkit has let in, which the toolkit itself does not say.
func nameVerifiedUsers(next http.Handler, configFile string) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		name, _, hasPassword := r.BasicAuth()
		switch {
		case hasPassword && checksPasswordOf(configFile, name):
			r = login.WithVerifiedName(r, name)
		case r.TLS != nil && len(r.TLS.VerifiedChains) > 0:
			r = login.WithVerifiedName(r, r.TLS.VerifiedChains[0][0].Subject.CommonName)
		}
		next.ServeHTTP(w, r)
	})
}

// checksPasswordOf reports whether the toolkit's file has a user. With no users in it, the toolkit lets any password pass.
func checksPasswordOf(configFile, name string) bool {
	var settings struct {
		Users map[string]string `yaml:"basic_auth_users"`
	}
	text, err := os.ReadFile(configFile)
	return err == nil && yaml.Unmarshal(text, &settings) == nil && settings.Users[name] != ""
}

// refuseOtherHosts stops DNS rebinding, in which a web page points its own name at 127.0.0.1 and so
// becomes the same origin. Under TLS the certificate already stops that.
func refuseOtherHosts(next http.Handler, allowed []string) http.Handler {
	allowed = append([]string{"localhost"}, allowed...)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		host, _, err := net.SplitHostPort(r.Host)
		if err != nil {
			host = strings.Trim(r.Host, "[]")
		}
		_, err = netip.ParseAddr(host)
		named := slices.ContainsFunc(allowed, func(name string) bool { return strings.EqualFold(name, host) })
		if err != nil && !named && host != "" && r.TLS == nil {
			http.Error(w, "netdrift listens on loopback: reach it as localhost or by address, or add this name to web.hosts", http.StatusMisdirectedRequest)
			return
		}
		next.ServeHTTP(w, r)
	})
}

// LocalURL returns where this machine reaches a listener.
func LocalURL(listen string) string {
	if host, port, err := net.SplitHostPort(listen); err == nil && (host == "" || net.ParseIP(host).IsUnspecified()) {
		listen = net.JoinHostPort("127.0.0.1", port)
	}
	return "http://" + listen
}
