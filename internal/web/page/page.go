// Package page is the status page. It is rendered here, so that html/template is the one place where text
// meets markup, and it works without its script. All pages lie in one folder and link relatively, so that
// they work under a proxy's prefix.
package page

import (
	"bytes"
	"context"
	"embed"
	"errors"
	"fmt"
	"html/template"
	"log/slog"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/netdrift/netdrift/internal/web/filter"
	"github.com/netdrift/netdrift/internal/web/login"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

//go:embed *.html static
var files embed.FS

// Backend is what the page needs of the daemon. It is safe across goroutines.
// The slices and messages that it returns are shared, and are never changed here.
type Backend interface {
	// Targets is sorted by name.
	Targets() []*pb.Target
	Target(name string) (*pb.TargetDetail, bool)
	// Findings is sorted by target and path.
	Findings() []*pb.Finding
	Intents() []*pb.Intent
	Silences() []*pb.Silence

	AddSilence(ctx context.Context, silence *pb.Silence) (*pb.Silence, error)
	RemoveSilence(ctx context.Context, id, author string) error
	Accept(ctx context.Context, request *pb.AcceptRequest) (*pb.AcceptResponse, error)
}

// Options are what the page is made from. All but Version and ConfigPath are required.
type Options struct {
	Backend Backend
	History History
	Gate    *login.Gate
	Logger  *slog.Logger
	Version string
	// ConfigPath is the daemon's config file, for the commands that the page shows.
	ConfigPath string
	Now        func() time.Time
}

type site struct {
	Options
	templates *template.Template
}

// Route adds the pages and their forms to mux. The caller must refuse cross-site requests.
func Route(mux *http.ServeMux, options Options) {
	s := &site{Options: options}
	s.templates = template.Must(template.New("").Funcs(s.templateFuncs()).ParseFS(files, "*.html"))

	mux.Handle("GET /{$}", s.page("fleet", s.fillFleet))
	mux.Handle("GET /findings", s.page("findings", s.fillFindings))
	mux.Handle("GET /target", s.page("target", s.fillTarget))
	mux.Handle("GET /history", s.page("history", s.fillTimeline))
	mux.Handle("GET /intents", s.page("intents", s.fillIntents))
	mux.Handle("GET /silences", s.page("silences", s.fillSilences))
	mux.HandleFunc("GET /static/{file}", func(w http.ResponseWriter, r *http.Request) {
		http.ServeFileFS(w, r, files, "static/"+r.PathValue("file"))
	})

	mux.HandleFunc("GET /login", s.showLogin)
	mux.HandleFunc("POST /login", s.signIn)
	mux.HandleFunc("POST /logout", s.signOut)
	mux.Handle("POST /silence", s.action(s.silenceFindings))
	mux.Handle("POST /silences", s.action(s.silenceWindow))
	mux.Handle("POST /unsilence", s.action(s.endSilences))
	mux.Handle("POST /accept", s.action(s.acceptFindings))
	mux.Handle("POST /unaccept", s.action(s.undoAcceptance))
}

// view is what the templates are given. Each page fills in its own part.
type view struct {
	location
	Title, Version string
	User           login.User
	Problem        string
	Paging         paging
	// Unknown and Unreadable are on every page, because they make any list incomplete.
	Unknown    int
	Unreadable []*pb.Intent

	targets []*pb.Target

	Fleet    fleet
	Target   targetPage
	Timeline timeline
	Cards    []*card
	Findings int
	Intents  []*pb.Intent
	Silences []*silenceGroup
	// Next is where the login page leads.
	Next string
}

var (
	errNoTarget    = errors.New("no target is named")
	errUnavailable = errors.New("the history cannot be read")
)

// unavailable marks an error of the history that is not the request's fault.
func unavailable(err error) error {
	if errors.Is(err, filter.ErrInvalid) {
		return err
	}
	return fmt.Errorf("%w: %w", errUnavailable, err)
}

func statusOf(err error) int {
	switch {
	case err == nil:
		return http.StatusOK
	case errors.Is(err, errNoTarget):
		return http.StatusNotFound
	case errors.Is(err, errUnavailable):
		return http.StatusServiceUnavailable
	}
	return http.StatusBadRequest
}

func (s *site) page(name string, fill func(context.Context, *view) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		v := s.newView(name, r)
		if !v.User.MayRead {
			v.Page, v.Title, v.Next = "login", "sign in", v.Here()
			s.render(w, http.StatusUnauthorized, v)
			return
		}
		s.addNotices(v)
		err := fill(r.Context(), v)
		if err != nil {
			v.Page, v.Problem = "problem", err.Error()
		}
		s.render(w, statusOf(err), v)
	}
}

func (s *site) newView(page string, r *http.Request) *view {
	v := &view{location: location{Page: page, Parameters: r.URL.Query()}, Title: page, User: s.Gate.Identify(r)}
	if v.User.MayRead {
		v.Version = s.Version
	}
	return v
}

func (s *site) addNotices(v *view) {
	v.targets = s.Backend.Targets()
	for _, t := range v.targets {
		if t.GetState() == pb.StateUnknown {
			v.Unknown++
		}
	}
	v.Unreadable = slices.DeleteFunc(slices.Clone(s.Backend.Intents()), (*pb.Intent).GetUp)
}

func (s *site) render(w http.ResponseWriter, status int, v *view) {
	var page bytes.Buffer
	if err := s.templates.ExecuteTemplate(&page, v.Page, v); err != nil {
		s.Logger.Error("cannot render the status page", "page", v.Page, "error", err)
		http.Error(w, "cannot render the page; see the daemon's log", http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	_, _ = page.WriteTo(w) // The reader has gone.
}

// parseFilter takes the parameters that every page has beside its filters.
func parseFilter(parameters url.Values, filters []string) (*filter.Filter, error) {
	return filter.Parse(parameters, filters, []string{"page", "name"})
}

func (s *site) fillIntents(_ context.Context, v *view) error {
	v.Intents = s.Backend.Intents()
	return nil
}
