// Package ndo simulates Nexus Dashboard Orchestrator on HTTPS, for tests and the demo.
//
// It stores documents and copies the product's logins, error answers and patches. It validates no configuration.
package ndo

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"sync"

	"github.com/netdrift/netdrift/internal/sim/https"
)

// Options describe the simulated orchestrator.
type Options struct {
	Standalone         bool // not on Nexus Dashboard
	Username, Password string
	Domain             string // the account's login domain; empty for the default
	ReadOnly           bool   // the account may not write

	NoCounters   bool // the lists of schemas and templates carry no _updateVersion
	ExpiryStatus int  // the answer to an expired token: 401 if zero, 403 or 500
}

// Server is a running simulator. Its methods are safe for concurrent use.
type Server struct {
	*https.Server
	options Options

	mu        sync.Mutex
	documents map[string]json.RawMessage
	tokens    map[string]bool
	pending   map[schemaTemplate]bool // saved and not deployed
	deploys   int
	audit     []object
	denied    []string // API paths
}

// Start serves the documents of a live file: one JSON object whose keys are API paths.
func Start(live []byte, options Options) (*Server, error) {
	s := &Server{options: options, tokens: map[string]bool{}, pending: map[schemaTemplate]bool{}}
	if err := s.Load(live); err != nil {
		return nil, err
	}
	mux, base := http.NewServeMux(), "/mso/"
	if options.Standalone {
		base = "/"
		mux.HandleFunc("POST /api/v1/auth/login", s.loginStandalone)
		mux.HandleFunc("GET /api/v1/auth/login-domains", s.listDomains)
	} else {
		mux.HandleFunc("POST /login", s.loginDashboard)
	}
	mux.Handle(base+"api/", http.StripPrefix(base, http.HandlerFunc(s.serve)))
	s.Server = https.Start(mux)
	return s, nil
}

// ExpireTokens ends every session.
func (s *Server) ExpireTokens() {
	s.mu.Lock()
	defer s.mu.Unlock()
	clear(s.tokens)
}

// Deploys counts the requests that deployed or undeployed a template.
func (s *Server) Deploys() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.deploys
}

type object = map[string]any

// answer is a status and the value to send as JSON.
type answer struct {
	status int
	body   any
}

func failure(status, code int, message string) answer {
	return answer{status, object{"code": code, "message": message}}
}

func (a answer) send(w http.ResponseWriter) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("X-Ratelimit-Limit", "-1")
	w.WriteHeader(a.status)
	if a.body != nil {
		_ = json.NewEncoder(w).Encode(a.body) // a client that left is its own matter
	}
}

func (s *Server) loginDashboard(w http.ResponseWriter, r *http.Request) {
	var form map[string]string
	if json.NewDecoder(r.Body).Decode(&form) == nil && form["domain"] != cmp.Or(s.options.Domain, "DefaultAuth") {
		return // 200 with no body, as Nexus Dashboard answers
	}
	s.grant(form["userName"], form["userPasswd"], http.StatusOK, "jwttoken").send(w)
}

const domainID = "0000ffff0000000000000091"

func (s *Server) loginStandalone(w http.ResponseWriter, r *http.Request) {
	var form map[string]string
	if json.NewDecoder(r.Body).Decode(&form) != nil || (form["domainId"] == domainID) != (s.options.Domain != "") {
		form = nil
	}
	s.grant(form["username"], form["password"], http.StatusCreated, "token").send(w)
}

func (s *Server) listDomains(w http.ResponseWriter, _ *http.Request) {
	domains := []object{{"id": "0000ffff0000000000000090", "name": "Local"}}
	if s.options.Domain != "" {
		domains = append(domains, object{"id": domainID, "name": s.options.Domain})
	}
	answer{http.StatusOK, object{"domains": domains}}.send(w)
}

func (s *Server) grant(username, password string, status int, member string) answer {
	if username != s.options.Username || password != s.options.Password {
		return failure(http.StatusUnauthorized, 401, "Authentication failed")
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	token := rand.Text()
	s.tokens[token] = true
	return answer{status, object{member: token}}
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	var body json.RawMessage
	if r.Method != http.MethodGet && json.NewDecoder(r.Body).Decode(&body) != nil {
		failure(http.StatusBadRequest, 400, "Invalid JSON").send(w)
		return
	}
	s.route(r, body).send(w)
}

func (s *Server) route(r *http.Request, body []byte) answer {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.tokens[strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")] {
		return answer{cmp.Or(s.options.ExpiryStatus, http.StatusUnauthorized), object{"error": "Token has expired"}}
	}
	path := r.URL.Path
	deploys := strings.HasPrefix(path, "api/v1/execute/") || path == "api/v1/task"
	switch {
	case s.options.ReadOnly && (deploys || r.Method != http.MethodGet):
		return failure(http.StatusForbidden, 403, "Permission denied")
	case deploys: // even by GET
		s.deploys++
		clear(s.pending)
		return answer{http.StatusOK, object{"msg": "Successfully deployed"}}
	case path == "api/v1/audit-records":
		return s.auditRecords(r.URL.Query())
	case r.Method == http.MethodGet:
		return s.get(path, r.URL.RawQuery)
	case r.Method == http.MethodPatch:
		return s.patch(path, body)
	case r.Method == http.MethodPut:
		return s.put(path, body)
	}
	return failure(http.StatusMethodNotAllowed, 405, fmt.Sprintf("Method %s not allowed", r.Method))
}
