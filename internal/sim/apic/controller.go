package apic

import (
	"crypto"
	"crypto/rand"
	"crypto/rsa"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
)

const maxBody = 1 << 20

// refusal is an error as the API sends it.
type refusal struct {
	status     int
	code, text string
}

func (r *refusal) Error() string { return fmt.Sprintf("error %s: %s", r.code, r.text) }

func badRequest(code, format string, args ...any) *refusal {
	return &refusal{http.StatusBadRequest, code, fmt.Sprintf(format, args...)}
}

func one(class string, attributes map[string]string) answer {
	return answer{Total: 1, Objects: []wireObject{{class: {Attributes: attributes}}}}
}

// Throttle answers as a controller's web server does when it gets too many requests. It suits Intercept.
func Throttle(w http.ResponseWriter, _ *http.Request) bool {
	w.WriteHeader(http.StatusServiceUnavailable)
	_, _ = io.WriteString(w, "<html><head><title>503 Service Temporarily Unavailable</title></head></html>")
	return true
}

// Stall answers as a busy controller can: it counts an object, and sends none. It suits Intercept.
func Stall(w http.ResponseWriter, _ *http.Request) bool {
	_, _ = w.Write(answer{Total: 1}.json())
	return true
}

// controller is the web server of one member of the cluster.
type controller struct{ fabric *Fabric }

func (c *controller) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if token, ok := strings.CutPrefix(r.URL.Path, "/socket"); ok {
		c.serveSocket(w, r, token)
		return
	}
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBody))
	if err != nil {
		http.Error(w, "<html>413 Request Entity Too Large</html>", http.StatusRequestEntityTooLarge)
		return
	}
	c.fabric.mu.Lock()
	result, refused := c.route(r, body)
	c.fabric.mu.Unlock()

	w.Header().Set("Content-Type", "application/json")
	if refused != nil {
		w.WriteHeader(refused.status)
		result = one("error", map[string]string{"code": refused.code, "text": refused.text})
	}
	_, _ = w.Write(result.json())
}

func (c *controller) route(r *http.Request, body []byte) (answer, *refusal) {
	f := c.fabric
	path := strings.TrimPrefix(strings.TrimPrefix(strings.TrimSuffix(r.URL.Path, ".json"), "/api/"), "node/")
	if path == "aaaLogin" && r.Method == http.MethodPost {
		return c.login(body)
	}
	if r.Method != http.MethodGet {
		f.writes++
	}
	s, refused := c.authenticate(r, body)
	if refused != nil {
		return answer{}, refused
	}

	switch kind, name, _ := strings.Cut(path, "/"); r.Method + " " + kind {
	case "GET aaaRefresh":
		return c.issue("aaaLogin", s), nil
	case "GET webtokenSession":
		return c.issue("webtokenSession", nil), nil
	case "GET subscriptionRefresh":
		return answer{}, s.refresh(r.URL.Query().Get("id"))
	case "GET mo":
		return f.query(query{dn: name, options: r.URL.Query()}, s)
	case "GET class":
		return f.query(query{class: name, options: r.URL.Query()}, s)
	case "POST mo":
		if f.options.ReadOnly {
			return answer{}, badRequest("170", "user %s does not have domain access to config Mo, %s", f.options.Username, name)
		}
		return answer{}, f.post(f.options.Username, name, body)
	}
	return answer{}, badRequest("400", "Request failed, unknown URL")
}

func (c *controller) login(body []byte) (answer, *refusal) {
	var request wireObject
	_ = json.Unmarshal(body, &request) // what does not parse names no user
	given, account := request["aaaUser"].Attributes, c.fabric.options
	name := account.Username
	if account.Domain != "" {
		name = `apic:` + account.Domain + `\` + name
	}
	if strings.Replace(given["name"], "apic#", "apic:", 1) != name || given["pwd"] != account.Password {
		return answer{}, &refusal{http.StatusUnauthorized, "401", "Username or password is incorrect - FAILED local authentication"}
	}
	return c.issue("aaaLogin", nil), nil
}

// issue gives a session, or with nil a new one, a new token.
func (c *controller) issue(class string, s *session) answer {
	if s == nil {
		s = newSession(c)
	}
	token, lifetime := rand.Text(), c.fabric.options.TokenLifetime
	s.expires = time.Now().Add(lifetime)
	c.fabric.sessions[token] = s
	attributes := map[string]string{"token": token, "refreshTimeoutSeconds": fmt.Sprintf("%.0f", lifetime.Seconds()), "maximumLifetimeSeconds": "86400"}
	return answer{Total: 1, Objects: []wireObject{{class: {Attributes: attributes, Children: c.fabric.userDomains()}}}}
}

func (c *controller) session(token string) *session {
	if s := c.fabric.sessions[token]; s != nil && s.controller == c && time.Now().Before(s.expires) {
		return s
	}
	return nil
}

// authenticate returns the request's session. A signed request has one only if it names a websocket's.
func (c *controller) authenticate(r *http.Request, body []byte) (*session, *refusal) {
	cookies := map[string]string{}
	for _, cookie := range r.Cookies() {
		cookies[cookie.Name] = cookie.Value
	}
	if cookies["APIC-Request-Signature"] == "" {
		if s := c.session(cookies["APIC-cookie"]); s != nil {
			return s, nil
		}
		return nil, &refusal{http.StatusForbidden, "403", "Token was invalid (Error: Token timeout)"}
	}

	account := c.fabric.options
	target, _ := url.PathUnescape(r.RequestURI)
	digest := sha256.Sum256(append([]byte(r.Method+target), body...))
	signature, _ := base64.StdEncoding.DecodeString(cookies["APIC-Request-Signature"])
	if account.Key == nil || rsa.VerifyPKCS1v15(account.Key, crypto.SHA256, digest[:], signature) != nil ||
		cookies["APIC-Certificate-DN"] != "uni/userext/user-"+account.Username+"/usercert-"+account.CertificateName ||
		cookies["APIC-Certificate-Algorithm"] != "v1.0" || cookies["APIC-Certificate-Fingerprint"] != "fingerprint" {
		return nil, &refusal{http.StatusForbidden, "403", "Signature verification failed: padding check failed"}
	}
	return c.session(cookies["APIC-WebSocket-Session"]), nil
}
