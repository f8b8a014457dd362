package apic

import (
	"cmp"
	"context"
	"crypto"
	"crypto/rand"
	"crypto/rsa"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/go-json-experiment/json"
	"golang.org/x/crypto/ssh"
)

// Credentials identify a user: by Key if there is one, else by Password.
type Credentials struct {
	Username string
	Password string
	Domain   string // the login domain, for a remote user

	Key             []byte // an RSA private key in PEM
	CertificateName string // of the user's certificate on the APIC; the default is the user's name
}

const defaultLifetime = 600 * time.Second

var errCredentials = errors.New("the APIC credentials are unusable")

// controller is one member of the cluster. Each has its own web server, and so its own session.
type controller struct {
	base, host string

	mu      sync.Mutex
	session session
}

type session struct {
	token    string
	issued   time.Time
	lifetime time.Duration
	roles    []string
}

func (s session) cookie() string { return "APIC-cookie=" + s.token }

// authorized sends a request with a signature or a token. A refused token is replaced, once.
func (c *Client) authorized(ctx context.Context, to *controller, r request) (Answer, error) {
	credentials, err := c.currentCredentials()
	if err != nil {
		return Answer{}, err
	}
	if credentials.Key != nil {
		return c.sendSigned(ctx, to, credentials, r)
	}
	for refused := ""; ; {
		s, err := c.session(ctx, to, credentials, refused)
		if err != nil {
			return Answer{}, err
		}
		r.secrets = []string{credentials.Password, s.token}
		answer, err := c.send(ctx, to, r.with(s.cookie()))
		if refusal, ok := errors.AsType[*Error](err); !ok || !refusal.denied() || refused != "" || r.optional && IsRefusal(err) {
			return answer, err
		}
		refused = s.token
	}
}

// sendSigned sends a request that is its own login.
func (c *Client) sendSigned(ctx context.Context, to *controller, credentials Credentials, r request) (Answer, error) {
	signature, err := sign(credentials, r)
	if err != nil {
		return Answer{}, err
	}
	attempt, err := c.logins.Login(to.host, credentials.Username, string(credentials.Key)).Repeat(ctx)
	if err != nil {
		return Answer{}, err
	}
	defer attempt.End()
	answer, err := c.send(ctx, to, r.with(signature...))
	if refusal, ok := errors.AsType[*Error](err); ok && refusal.blamesSession() {
		return Answer{}, attempt.Refused(fmt.Errorf("sign as %s: %w", credentials.Username, err))
	}
	if err == nil {
		attempt.Accepted()
	}
	return answer, err
}

func (r request) with(cookies ...string) request {
	r.cookies = slices.Concat(r.cookies, cookies)
	return r
}

func (c *Client) currentCredentials() (Credentials, error) {
	credentials, err := c.credentials()
	if err != nil {
		return Credentials{}, fmt.Errorf("%w: %w", errCredentials, err)
	}
	if len(credentials.Key) == 0 {
		credentials.Key = nil
	}
	return credentials, nil
}

// session returns a live session whose token is not the refused one. It refreshes at half time.
func (c *Client) session(ctx context.Context, to *controller, credentials Credentials, refused string) (session, error) {
	to.mu.Lock()
	defer to.mu.Unlock()

	if old := to.session; old.token != "" && old.token != refused {
		age := time.Since(old.issued)
		if age < old.lifetime/2 {
			return old, nil
		}
		if age < old.lifetime {
			refresh := request{method: http.MethodGet, target: "/api/aaaRefresh.json"}
			// A session has a maximum age too, so a failed refresh only means a new login.
			if s, err := sessionIn(c.send(ctx, to, refresh.with(old.cookie()))); err == nil {
				if s.roles == nil {
					s.roles = old.roles
				}
				to.session = s
				return s, nil
			}
		}
	}

	var err error
	to.session, err = c.logIn(ctx, to, credentials)
	return to.session, err
}

func (c *Client) logIn(ctx context.Context, to *controller, credentials Credentials) (session, error) {
	name := credentials.Username
	if credentials.Domain != "" {
		name = `apic:` + credentials.Domain + `\` + name
	}
	body, err := json.Marshal(map[string]map[string]map[string]string{
		"aaaUser": {"attributes": {"name": name, "pwd": credentials.Password}},
	})
	if err != nil {
		return session{}, fmt.Errorf("%w: the name or password is not UTF-8", errCredentials)
	}
	attempt, err := c.logins.Login(to.host, name, credentials.Password).Begin(ctx)
	if err != nil {
		return session{}, err
	}
	defer attempt.End()
	r := request{method: http.MethodPost, target: "/api/aaaLogin.json", body: body, secrets: []string{credentials.Password}}
	s, err := sessionIn(c.send(ctx, to, r))
	if err == nil {
		attempt.Accepted()
		return s, nil
	}
	err = fmt.Errorf("log in as %s: %w", name, err)
	if refusal, ok := errors.AsType[*Error](err); ok && (refusal.denied() || refusal.Status == http.StatusBadRequest) {
		err = attempt.Refused(err)
	}
	return session{}, err
}

// sessionIn reads the answer to a login or a refresh. The object's class differs between releases.
func sessionIn(answer Answer, err error) (session, error) {
	if err != nil {
		return session{}, err
	}
	for _, object := range answer.Objects {
		if _, properties, _ := object.Head(); properties["token"] != "" {
			s := session{token: properties["token"], issued: time.Now(), lifetime: defaultLifetime, roles: rolesIn(object)}
			if seconds, _ := strconv.Atoi(properties["refreshTimeoutSeconds"]); seconds > 0 {
				s.lifetime = time.Duration(seconds) * time.Second
			}
			return s, nil
		}
	}
	return session{}, errors.New("the answer holds no token")
}

// sign returns the cookies that prove a request to come from the holder of the key.
func sign(credentials Credentials, r request) ([]string, error) {
	parsed, _ := ssh.ParseRawPrivateKey(credentials.Key) // reads both PKCS #1 and PKCS #8
	key, ok := parsed.(*rsa.PrivateKey)
	if !ok {
		return nil, fmt.Errorf("%w: the key is not an unencrypted RSA private key in PEM", errCredentials)
	}
	target, err := url.PathUnescape(r.target)
	if err != nil {
		return nil, err
	}
	digest := sha256.Sum256(append([]byte(r.method+target), r.body...))
	signature, err := rsa.SignPKCS1v15(rand.Reader, key, crypto.SHA256, digest[:])
	if err != nil {
		return nil, fmt.Errorf("%w: %w", errCredentials, err)
	}
	return []string{
		"APIC-Request-Signature=" + base64.StdEncoding.EncodeToString(signature),
		"APIC-Certificate-Algorithm=v1.0",
		"APIC-Certificate-Fingerprint=fingerprint", // that very word
		"APIC-Certificate-DN=uni/userext/user-" + credentials.Username + "/usercert-" + cmp.Or(credentials.CertificateName, credentials.Username),
	}, nil
}
