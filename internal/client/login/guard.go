// Package login keeps a wrong secret from locking an account, and a right one out of error texts.
package login

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"
)

const (
	// maxRefusals is how many refusals in a row pause an account everywhere. An APIC's lockout takes 5 in 5 minutes.
	maxRefusals = 3
	// firstPause is how long an account is paused, and a server after its first refusal.
	firstPause = 5 * time.Minute
	// longestPause bounds a server's pause, which doubles with each refusal.
	longestPause = 20 * time.Minute
	// slotTimeout is how long an unanswered login holds up the others.
	slotTimeout = 10 * time.Second
)

// ErrRefused matches the error of a refused login, and that of a login which was not tried because of one.
var ErrRefused = errors.New("the login was refused")

// Guard decides when credentials may be sent, for all clients that share it. It is safe across goroutines.
// The zero Guard is ready for use, and a nil one allows everything.
//
// A server that refuses the credentials is left alone for some minutes. While no server vouches for them, only
// maxRefusals logins are on their way at once, and that many refusals pause them on every server.
// Once a server has accepted them, a refusal by one that never did is taken for a local password, and pauses no other.
type Guard struct {
	mu       sync.Mutex
	accounts map[[sha256.Size]byte]*account // by the digest of the credentials
}

// Reset ends all pauses.
func (g *Guard) Reset() {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.accounts = nil
}

// Login is one account on one server. The zero Login allows everything.
type Login struct {
	account *account
	server  string
}

// Login returns the login of a user on a server. Another secret makes another account, which has no pause.
func (g *Guard) Login(server, username string, secrets ...string) Login {
	if g == nil {
		return Login{}
	}
	digest := sha256.Sum256([]byte(username + "\x00" + strings.Join(secrets, "")))
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.accounts == nil {
		g.accounts = map[[sha256.Size]byte]*account{}
	}
	if g.accounts[digest] == nil {
		g.accounts[digest] = &account{username: username, servers: map[string]serverState{}, changed: make(chan struct{})}
	}
	return Login{g.accounts[digest], server}
}

// account is what is known of one username with one secret.
type account struct {
	username string

	mu      sync.Mutex
	servers map[string]serverState
	// verified is set by an acceptance, and cleared when a server that had accepted the credentials refuses them.
	verified bool
	// unverifiedAt is when verified was last cleared. An answer to an earlier attempt proves nothing.
	unverifiedAt time.Time
	// refusals counts the refused logins since the account was last verified. They are forgotten at forgetAt.
	refusals int
	forgetAt time.Time

	inFlight int
	// extraSlots grows with each acceptance during a wave of logins, so that a large fleet starts quickly.
	extraSlots int
	waiting    int
	changed    chan struct{} // closed, and replaced, when a waiting login should look again
}

type serverState struct {
	accepted bool
	refusal  error
	pause    time.Duration
	resumeAt time.Time
}

// Paused returns an error if the credentials may not be sent now, so that a client need not even connect.
func (l Login) Paused() error {
	if l.account == nil {
		return nil
	}
	l.account.mu.Lock()
	defer l.account.mu.Unlock()
	return l.account.paused(l.server)
}

func (a *account) paused(server string) error {
	now := time.Now()
	if state := a.servers[server]; now.Before(state.resumeAt) {
		return state.refusal
	}
	if now.After(a.forgetAt) {
		a.refusals = 0
	}
	if a.refusals >= maxRefusals {
		cause := fmt.Errorf("access denied: other targets have refused the login of %q, so it was not tried here", a.username)
		return &refusedError{cause, firstPause}
	}
	return nil
}

// Begin waits until the credentials may be sent on a new connection. The caller ends the Attempt.
func (l Login) Begin(ctx context.Context) (*Attempt, error) { return l.begin(ctx, false) }

// Repeat is Begin for a connection that has accepted the credentials, where each call carries them again.
// It waits only while the account is unverified.
func (l Login) Repeat(ctx context.Context) (*Attempt, error) { return l.begin(ctx, true) }

func (l Login) begin(ctx context.Context, repeated bool) (*Attempt, error) {
	a := l.account
	if a == nil {
		return &Attempt{}, nil
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	for {
		if err := a.paused(l.server); err != nil {
			return nil, err
		}
		attempt := &Attempt{login: l, began: time.Now()}
		if repeated && a.verified {
			return attempt, nil
		}
		if a.inFlight < maxRefusals-a.refusals+a.extraSlots {
			a.inFlight++
			attempt.slot = time.AfterFunc(slotTimeout, attempt.End)
			return attempt, nil
		}
		if err := a.wait(ctx); err != nil {
			return nil, fmt.Errorf("still waiting for other targets to answer the login of %q: %w", a.username, err)
		}
	}
}

// wait releases the account's lock until something changes.
func (a *account) wait(ctx context.Context) error {
	changed := a.changed
	a.waiting++
	a.mu.Unlock()
	select {
	case <-changed:
	case <-ctx.Done():
	}
	a.mu.Lock()
	a.waiting--
	return ctx.Err()
}

// Attempt is one sending of credentials. Its methods do nothing on nil, which stands for none sent.
type Attempt struct {
	login Login
	began time.Time
	slot  *time.Timer // nil unless the attempt holds a slot
}

// Accepted records that the server took the credentials.
func (t *Attempt) Accepted() {
	t.end(func(a *account) {
		if t.began.Before(a.unverifiedAt) {
			return
		}
		a.servers[t.login.server] = serverState{accepted: true}
		a.verified, a.refusals = true, 0
		if t.slot != nil {
			a.extraSlots++
		}
	})
}

// Refused records that the server refused the credentials, and returns the cause with the pause that follows.
func (t *Attempt) Refused(cause error) error {
	refusal := &refusedError{cause: cause}
	t.end(func(a *account) {
		now, state := time.Now(), a.servers[t.login.server]
		if state.accepted {
			a.verified, a.unverifiedAt = false, now
		}
		if !a.verified {
			a.refusals++
			a.forgetAt, a.extraSlots = now.Add(firstPause), 0
		}
		refusal.pause = state.pause
		if !now.Before(state.resumeAt) { // Calls that were refused together lengthen the pause only once.
			refusal.pause = min(max(2*state.pause, firstPause), longestPause)
		}
		a.servers[t.login.server] = serverState{refusal: refusal, pause: refusal.pause, resumeAt: now.Add(refusal.pause)}
	})
	return refusal
}

// End lets other logins go ahead, where the server has said neither yes nor no. It may follow either answer.
func (t *Attempt) End() { t.end(func(*account) {}) }

func (t *Attempt) end(record func(*account)) {
	if t == nil || t.login.account == nil {
		return
	}
	a := t.login.account
	a.mu.Lock()
	defer a.mu.Unlock()
	record(a)
	if t.slot != nil {
		t.slot.Stop()
		t.slot = nil
		a.inFlight--
	}
	if a.waiting > 0 {
		close(a.changed)
		a.changed = make(chan struct{})
	} else if a.inFlight == 0 {
		a.extraSlots = 0 // The password may have changed by the next wave.
	}
}

type refusedError struct {
	cause error
	pause time.Duration
}

func (e *refusedError) Error() string {
	if e.pause == 0 {
		return e.cause.Error()
	}
	return fmt.Sprintf("%v; to spare the account, the login is paused for %.0f minutes, or until its secret changes or the config is reloaded",
		e.cause, e.pause.Minutes())
}

func (e *refusedError) Unwrap() []error { return []error{ErrRefused, e.cause} }
