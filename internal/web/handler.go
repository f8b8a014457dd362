package web

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/netdrift/netdrift/internal/web/login"
	"github.com/netdrift/netdrift/internal/web/page"
)

const contentSecurityPolicy = "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; connect-src 'self'; " +
	"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

// Options is what a handler serves. Backend, Gatherer and Logger are required.
type Options struct {
	Backend  Backend
	Gatherer prometheus.Gatherer
	Logger   *slog.Logger
	Version  string
	// ConfigPath is the daemon's config file, for the commands that the page shows.
	ConfigPath     string
	History        History
	Configurations Configurations
	// Backup writes all that the daemon has stored.
	Backup func(context.Context, io.Writer) error
	// Private says that reading needs a login, except for the probes and the metrics.
	Private bool
	// ReadToken returns a token that may only read, or "". It may be nil.
	ReadToken func() (string, error)
	// ExternalURL is where a proxy shows the page, if one does. Forms from there are not cross-site.
	ExternalURL string
	// Now defaults to time.Now.
	Now func() time.Time
}

type handler struct {
	Options
	gate *login.Gate
}

// NewHandler returns the handler for every path of the daemon.
func NewHandler(options Options) http.Handler {
	if options.Now == nil {
		options.Now = time.Now
	}
	options.Backend = checkedBackend{options.Backend, options.Now}
	h := &handler{options, &login.Gate{Token: options.Backend.Token, ReadToken: options.ReadToken, Private: options.Private, Now: options.Now}}
	// A daemon that listens is ready: a restart would mend no device and no broker.
	mux := NewProbes(h.Gatherer, func() bool { return true }, h.Logger)
	mux.Handle("POST /-/reload", h.needToken(http.HandlerFunc(h.reload)))
	mux.Handle("PUT /-/reload", h.needToken(http.HandlerFunc(h.reload)))
	mux.Handle("GET /api/v1/backup", h.needToken(http.HandlerFunc(h.writeBackup)))
	h.routeAPI(mux)
	h.routeRepairs(mux)
	h.routeHistory(mux)
	page.Route(mux, page.Options{
		Backend: h.Backend, History: h.History, Gate: h.gate, Logger: h.Logger, Version: h.Version, ConfigPath: h.ConfigPath, Now: h.Now,
	})

	sameSite := http.NewCrossOriginProtection()
	if external, err := url.Parse(h.ExternalURL); err == nil && external.Host != "" {
		_ = sameSite.AddTrustedOrigin(external.Scheme + "://" + external.Host) // The config has checked the URL.
	}
	protected := sameSite.Handler(h.guardAPI(mux))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", contentSecurityPolicy)
		w.Header().Set("X-Content-Type-Options", "nosniff")
		// Under no-referrer a form names no origin, and would count as cross-site.
		w.Header().Set("Referrer-Policy", "same-origin")
		w.Header().Set("Cache-Control", "no-store")
		protected.ServeHTTP(w, r)
	})
}

// NewProbes returns a mux with /metrics, /-/healthy and /-/ready.
func NewProbes(gatherer prometheus.Gatherer, ready func() bool, logger *slog.Logger) *http.ServeMux {
	mux := http.NewServeMux()
	mux.Handle("GET /metrics", promhttp.HandlerFor(gatherer, promhttp.HandlerOpts{
		ErrorLog: slog.NewLogLogger(logger.Handler(), slog.LevelError),
	}))
	mux.HandleFunc("GET /-/healthy", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "netdrift is healthy") })
	mux.HandleFunc("GET /-/ready", func(w http.ResponseWriter, _ *http.Request) {
		if !ready() {
			http.Error(w, "netdrift is not ready", http.StatusServiceUnavailable)
			return
		}
		fmt.Fprintln(w, "netdrift is ready")
	})
	return mux
}

func (h *handler) reload(w http.ResponseWriter, r *http.Request) {
	if err := h.Backend.Reload(r.Context()); err != nil {
		http.Error(w, "the old config stays: "+err.Error(), http.StatusInternalServerError)
		return
	}
	fmt.Fprintln(w, "reloaded")
}

// guardAPI keeps all of the API, whatever its routes, from those who may not read. The page asks for a login itself.
func (h *handler) guardAPI(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if h.Private && strings.HasPrefix(r.URL.Path, "/api/") && !h.gate.Identify(r).MayRead {
			refuse(w, "beyond loopback, reading needs the daemon's token: "+whereTheTokenIs+". Its web.read_token will do too")
			return
		}
		next.ServeHTTP(w, r)
	})
}

const whereTheTokenIs = "web.token in its config, or else the file token in its state_dir"

func refuse(w http.ResponseWriter, message string) {
	w.Header().Set("WWW-Authenticate", `Bearer realm="netdrift"`)
	writeError(w, http.StatusUnauthorized, message)
}

func (h *handler) needToken(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch err := h.gate.CheckToken(r); {
		case errors.Is(err, login.ErrWrongToken):
			refuse(w, "this needs the daemon's token: "+whereTheTokenIs)
		case err != nil:
			h.Logger.Error("cannot read the API token", "error", err)
			writeError(w, http.StatusServiceUnavailable, "the daemon cannot read its token; see its log")
		default:
			next.ServeHTTP(w, r)
		}
	})
}
