package login

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/netdrift/netdrift/internal/test/testenv"
)

// fleet is 200 servers. Each takes 50 ms to accept a login, and 2 s to refuse one.
type fleet struct {
	guard   Guard
	secret  string
	refuses func(server int) bool

	accepted, refused atomic.Int32
}

func (f *fleet) logIn(ctx context.Context, server int, repeated bool) error {
	attempt, err := f.guard.Login(fmt.Sprint(server), "monitor", f.secret).begin(ctx, repeated)
	if err != nil {
		return err
	}
	if f.refuses(server) {
		f.refused.Add(1)
		time.Sleep(2 * time.Second)
		return attempt.Refused(errors.New("no"))
	}
	f.accepted.Add(1)
	time.Sleep(50 * time.Millisecond)
	attempt.Accepted()
	return nil
}

// wave has all servers logged in to at once, and checks how many did accept and refuse.
func (f *fleet) wave(t *testing.T, accepted, refused int32) {
	t.Helper()
	f.accepted.Store(0)
	f.refused.Store(0)
	var logins sync.WaitGroup
	for server := range 200 {
		logins.Go(func() {
			if err := f.logIn(t.Context(), server, false); err != nil && !errors.Is(err, ErrRefused) {
				t.Error(err)
			}
		})
		time.Sleep(time.Microsecond) // The first servers of the list go first.
	}
	logins.Wait()
	if f.accepted.Load() != accepted || f.refused.Load() != refused {
		t.Fatalf("%d accepted and %d refused, want %d and %d", f.accepted.Load(), f.refused.Load(), accepted, refused)
	}
}

func all(int) bool  { return true }
func none(int) bool { return false }

func TestAWrongPasswordIsTriedThreeTimesInFiveMinutes(t *testing.T) {
	testenv.Bubble(t, func(t *testing.T) {
		f := &fleet{refuses: all}
		for range 3 {
			f.wave(t, 0, 3)
			time.Sleep(firstPause - time.Second)
			f.wave(t, 0, 0)
			time.Sleep(2 * time.Second)
		}
	})
}

func TestANewSecretOrAResetEndsThePause(t *testing.T) {
	testenv.Bubble(t, func(t *testing.T) {
		f := &fleet{secret: "old", refuses: all}
		f.wave(t, 0, 3)
		f.secret, f.refuses = "new", none
		f.wave(t, 200, 0)
		f.secret = "old"
		f.wave(t, 0, 0)
		f.guard.Reset()
		f.wave(t, 200, 0)
	})
}

func TestLocalPasswordsPauseOnlyTheirOwnServers(t *testing.T) {
	testenv.Bubble(t, func(t *testing.T) {
		f := &fleet{refuses: func(server int) bool { return server == 0 || server >= 190 }}
		f.wave(t, 189, 11)
		for _, pause := range []time.Duration{5 * time.Minute, 10 * time.Minute, 20 * time.Minute, 20 * time.Minute} {
			time.Sleep(pause - time.Minute)
			f.wave(t, 189, 0)
			time.Sleep(time.Minute)
			f.wave(t, 189, 11)
		}
	})
}

func TestAPasswordThatChangesLaterIsNoticed(t *testing.T) {
	testenv.Bubble(t, func(t *testing.T) {
		f := &fleet{refuses: none}
		started := time.Now()
		f.wave(t, 200, 0)
		if took := time.Since(started); took > time.Second {
			t.Errorf("200 logins of 50 ms took %s", took)
		}
		f.refuses = func(server int) bool { return server == 7 }
		f.wave(t, 199, 1)
		f.refuses = all
		time.Sleep(time.Hour)
		f.refused.Store(0)
		for server := range 200 {
			_ = f.logIn(t.Context(), server, true)
		}
		if f.refused.Load() != maxRefusals {
			t.Errorf("open connections sent the old password %d times", f.refused.Load())
		}
	})
}

func TestSilentServersHoldUpOthersOnlyBriefly(t *testing.T) {
	testenv.Bubble(t, func(t *testing.T) {
		f := &fleet{refuses: none}
		for server := range maxRefusals {
			if _, err := f.guard.Login(fmt.Sprint("silent", server), "monitor").Begin(t.Context()); err != nil {
				t.Fatal(err)
			}
		}
		started := time.Now()
		if err := f.logIn(t.Context(), 1, false); err != nil || time.Since(started) > slotTimeout+time.Second {
			t.Errorf("got %v after %s", err, time.Since(started))
		}
	})
}

func TestRedact(t *testing.T) {
	for _, c := range []struct{ secret, text, want string }{
		{"CANARY-pw", "login u/CANARY-pw refused", "login u/<secret> refused"},
		{`CANARY"<&`, `{"pwd":"CANARY\"\u003c\u0026"} CANARY\"<& CANARY&#34;&lt;&amp; CANARY%22%3C%26`, `{"pwd":"<secret>"} <secret> <secret> <secret>`},
		{"p", "bad password p.", "bad password <secret>."},
		{"", "nothing", "nothing"},
	} {
		if got := Redact(c.text, c.secret); got != c.want || strings.Contains(got, "CANARY") {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}
