package web

import (
	"crypto/subtle"
	"fmt"
	"log/slog"
	"net/http"
	"strings"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

// tokenHeader carries the token where basic auth has taken the Authorization header.
const tokenHeader = "Netdrift-Token"

const contentSecurityPolicy = "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; connect-src 'self'; " +
	"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

// Options is what a handler serves. Backend, Gatherer and Logger are required.
type Options struct {
	Backend  Backend
	Gatherer prometheus.Gatherer
	Logger   *slog.Logger
	Version  string
	// ConfigPath is the daemon's config file, for the commands that the page shows.
	ConfigPath string
	// Now defaults to time.Now.
	Now func() time.Time
}

type handler struct{ Options }

// NewHandler returns the handler for every path of the daemon.
func NewHandler(options Options) http.Handler {
	if options.Now == nil {
		options.Now = time.Now
	}
	h := &handler{options}
	// A daemon that listens is ready: a restart would mend no device and no broker.
	mux := NewProbes(h.Gatherer, func() bool { return true }, h.Logger)
	mux.Handle("POST /-/reload", h.needToken(http.HandlerFunc(h.reload)))
	mux.Handle("PUT /-/reload", h.needToken(http.HandlerFunc(h.reload)))
	h.routeAPI(mux)
	h.routePages(mux)

	protected := http.NewCrossOriginProtection().Handler(mux)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", contentSecurityPolicy)
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Referrer-Policy", "no-referrer")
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

// needToken also keeps other sites out: a browser adds neither header by itself, as it would a cookie.
func (h *handler) needToken(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		want, err := h.Backend.Token()
		if err != nil || want == "" {
			h.Logger.Error("cannot read the API token", "error", err)
			writeError(w, http.StatusServiceUnavailable, "the daemon cannot read its token; see its log")
			return
		}
		given := r.Header.Get(tokenHeader)
		if scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
			given = token
		}
		if subtle.ConstantTimeCompare([]byte(given), []byte(want)) != 1 {
			w.Header().Set("WWW-Authenticate", `Bearer realm="netdrift"`)
			writeError(w, http.StatusUnauthorized, "this needs the daemon's token: web.token in its config, or else the file token in its state_dir")
			return
		}
		next.ServeHTTP(w, r)
	})
}
