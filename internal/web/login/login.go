// Package login decides who may read the API and the status page, and who may change something.
//
// A program sends a token with each request. A person gives it once, and gets a cookie that is signed
// with it. The daemon stores no session, so one holds across restarts and on every instance of a
// cluster, and a new token ends them all.
package login

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/base64"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strconv"
	"strings"
	"time"
)

const (
	// TokenHeader carries the token where basic auth has taken the Authorization header.
	TokenHeader = "Netdrift-Token"
	// MaxName is the size of the longest name of an author.
	MaxName = 256

	sessionLife = 7 * 24 * time.Hour
)

// ErrWrongToken is the answer to a token that is not the daemon's.
var ErrWrongToken = errors.New("this is not the daemon's token")

// Gate knows the tokens. It asks for them at each request, so that rotating one needs no restart.
type Gate struct {
	// Token lets its holder change things.
	Token func() (string, error)
	// ReadToken lets its holder only read. It may be nil, or give "".
	ReadToken func() (string, error)
	// Private says that reading needs a login too.
	Private bool
	Now     func() time.Time
}

// User is who has sent a request.
type User struct {
	// Name is empty for a program, and for a visitor who has not signed in.
	Name string
	// HasSession is set if the user has signed in on the page, and so can sign out.
	HasSession        bool
	MayRead, MayWrite bool
}

type verifiedKey struct{}

// WithVerifiedName marks a request whose user the listener has verified, by basic auth or a client certificate. That user may read.
func WithVerifiedName(r *http.Request, name string) *http.Request {
	return r.WithContext(context.WithValue(r.Context(), verifiedKey{}, name))
}

// Identify goes by the request's token, its cookie, and the listener's word.
func (g *Gate) Identify(r *http.Request) User {
	user := User{MayRead: !g.Private}
	for _, key := range g.keys() {
		name, hasSession := g.session(r, key.token)
		if hasSession {
			user.Name, user.HasSession = name, true
		}
		if hasSession || same(givenToken(r), key.token) {
			user.MayRead = true
			user.MayWrite = user.MayWrite || key.mayWrite
		}
	}
	if name, verified := r.Context().Value(verifiedKey{}).(string); verified {
		user.Name, user.MayRead = name, true
	}
	return user
}

// CheckToken returns nil if the request's headers hold the token that may change things.
// Unlike a cookie, a browser never adds such a header by itself.
func (g *Gate) CheckToken(r *http.Request) error {
	token, err := g.Token()
	switch {
	case err != nil:
		return err
	case token == "":
		return errors.New("the token is empty")
	case !same(givenToken(r), token):
		return ErrWrongToken
	}
	return nil
}

// SignIn sets the cookie of a person who knows one of the tokens.
func (g *Gate) SignIn(w http.ResponseWriter, r *http.Request, name, token string) error {
	if name == "" || len(name) > MaxName {
		return fmt.Errorf("give your name, in at most %d bytes", MaxName)
	}
	for _, key := range g.keys() {
		if same(token, key.token) {
			claims := base64.RawURLEncoding.EncodeToString([]byte(name)) + "." + strconv.FormatInt(g.Now().Add(sessionLife).Unix(), 10)
			setCookie(w, r, signature(key.token, claims)+"."+claims, int(sessionLife.Seconds()))
			return nil
		}
	}
	return ErrWrongToken
}

// SignOut removes the cookie.
func SignOut(w http.ResponseWriter, r *http.Request) { setCookie(w, r, "", -1) }

type key struct {
	token    string
	mayWrite bool
}

// keys leaves out a token that cannot be read, which then lets nobody in.
func (g *Gate) keys() []key {
	var keys []key
	if token, err := g.Token(); err == nil && token != "" {
		keys = append(keys, key{token, true})
	}
	if g.ReadToken == nil {
		return keys
	}
	if token, err := g.ReadToken(); err == nil && token != "" {
		keys = append(keys, key{token, false})
	}
	return keys
}

// session returns the name in the request's cookie, if that is signed with the token and has not expired.
func (g *Gate) session(r *http.Request, token string) (string, bool) {
	cookie, err := r.Cookie(cookieName(r))
	if err != nil {
		return "", false
	}
	signed, claims, _ := strings.Cut(cookie.Value, ".")
	if !same(signed, signature(token, claims)) {
		return "", false
	}
	encodedName, end, _ := strings.Cut(claims, ".")
	name, nameErr := base64.RawURLEncoding.DecodeString(encodedName)
	expiry, endErr := strconv.ParseInt(end, 10, 64)
	return string(name), nameErr == nil && endErr == nil && g.Now().Unix() < expiry
}

func signature(token, claims string) string {
	mac := hmac.New(sha256.New, []byte(token))
	mac.Write([]byte("netdrift session 1\x00" + claims))
	return base64.RawURLEncoding.EncodeToString(mac.Sum(nil))
}

// setCookie gives no path, so that the cookie holds for the page's folder also under a proxy's prefix.
// SameSite is lax, since a link in a chat message must open the page signed in.
func setCookie(w http.ResponseWriter, r *http.Request, value string, maxAge int) {
	http.SetCookie(w, &http.Cookie{
		Name: cookieName(r), Value: value, MaxAge: maxAge, HttpOnly: true, SameSite: http.SameSiteLaxMode,
		Secure: r.TLS != nil || strings.HasPrefix(r.Header.Get("Origin"), "https:"),
	})
}

// cookieName holds the port, since a browser shares cookies among the daemons of one host.
func cookieName(r *http.Request) string {
	_, port, _ := net.SplitHostPort(r.Host) // Most URLs have none.
	return "netdrift_session" + port
}

func givenToken(r *http.Request) string {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if strings.EqualFold(scheme, "Bearer") {
		return token
	}
	return r.Header.Get(TokenHeader)
}

func same(a, b string) bool { return subtle.ConstantTimeCompare([]byte(a), []byte(b)) == 1 }
