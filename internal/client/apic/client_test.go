package apic_test

import (
	"context"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/netdrift/netdrift/internal/client/apic"
	sim "github.com/netdrift/netdrift/internal/sim/apic"
	"github.com/netdrift/netdrift/internal/test/testenv"
)

const (
	oddDN = "uni/tn-a/BD-b/subnet-[a,b c+d?%#/24]"
	live  = `{"imdata":[{"fvSubnet":{"attributes":{"dn":"` + oddDN + `"}}}]}`
)

var (
	user    = apic.Credentials{Username: "monitor", Password: "CANARY-password"}
	account = sim.Options{Username: user.Username, Password: user.Password}
	tenant  = apic.Query{DN: "uni/tn-a"}
)

func start(t *testing.T, options sim.Options, credentials apic.Credentials) (*sim.Fabric, *apic.Client, apic.Config) {
	t.Helper()
	fabric, err := sim.Start([]byte(live), options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(fabric.Close)
	config := apic.Config{
		URLs: fabric.URLs(), TLS: fabric.ClientTLS(), Backoff: time.Millisecond,
		Credentials: func() (apic.Credentials, error) { return credentials, nil },
	}
	client, err := apic.New(config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(client.Close)
	return fabric, client, config
}

func mustFind(t *testing.T, client *apic.Client, query apic.Query) {
	t.Helper()
	if answer, err := client.Get(t.Context(), query); err != nil || len(answer.Objects) != 1 {
		t.Fatalf("%s: got %d objects, %v", query.DN, len(answer.Objects), err)
	}
}

func mustFail(t *testing.T, client *apic.Client, want string) {
	t.Helper()
	if _, err := client.Get(t.Context(), tenant); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "CANARY") {
		t.Errorf("got %v, want %q", err, want)
	}
}

func count(fabric *sim.Fabric, word string) int {
	return len(slices.DeleteFunc(fabric.Requests(), func(request string) bool { return !strings.Contains(request, word) }))
}

func signer(t *testing.T) (sim.Options, apic.Credentials) {
	t.Helper()
	key, err := rsa.GenerateKey(rand.Reader, 1024)
	if err != nil {
		t.Fatal(err)
	}
	der, _ := x509.MarshalPKCS8PrivateKey(key)
	return sim.Options{Username: "monitor", Password: "unused", Key: &key.PublicKey, CertificateName: "netdrift"},
		apic.Credentials{Username: "monitor", CertificateName: "netdrift", Key: pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: der})}
}

func TestOneLoginServesUntilItsTokenIsRefused(t *testing.T) {
	options, credentials := account, user
	options.Domain, credentials.Domain = "ldap", "ldap"
	fabric, client, _ := start(t, options, credentials)
	mustFind(t, client, tenant)
	mustFind(t, client, apic.Query{DN: oddDN})
	fabric.ExpireTokens()
	mustFind(t, client, tenant)
	if logins := count(fabric, "aaaLogin"); logins != 2 {
		t.Errorf("logged in %d times", logins)
	}
}

func TestATokenIsRefreshedBeforeItExpires(t *testing.T) {
	options := account
	options.TokenLifetime = time.Second
	fabric, client, _ := start(t, options, user)
	testenv.Eventually(t, "the token is refreshed", func() bool {
		mustFind(t, client, tenant)
		return count(fabric, "aaaRefresh") > 0
	})
}

func TestAWrongPasswordIsTriedOnce(t *testing.T) {
	fabric, client, _ := start(t, sim.Options{Username: "monitor", Password: "other", Controllers: 3}, user)
	mustFail(t, client, "log in as monitor")
	if requests := fabric.Requests(); len(requests) != 1 {
		t.Errorf("sent %q", requests)
	}
}

func TestSignatures(t *testing.T) {
	options, credentials := signer(t)
	fabric, client, _ := start(t, options, credentials)
	mustFind(t, client, apic.Query{DN: oddDN, Nested: true, OrderBy: "fvSubnet.dn|asc", PageSize: 1})
	if count(fabric, "aaaLogin") > 0 {
		t.Error("logged in")
	}

	_, stranger := signer(t)
	_, client, _ = start(t, options, stranger)
	mustFail(t, client, "padding check failed")
	stranger.Key = []byte("CANARY-not a key")
	_, client, _ = start(t, options, stranger)
	mustFail(t, client, "not an unencrypted RSA private key")
}

func TestNoBadAnswerPassesForAnAbsence(t *testing.T) {
	reply := func(status int, body string) func(http.ResponseWriter, *http.Request) bool {
		return func(w http.ResponseWriter, _ *http.Request) bool {
			w.Header().Set("Location", "/api/mo/uni/tn-other.json")
			w.WriteHeader(status)
			_, _ = io.WriteString(w, body)
			return true
		}
	}
	refusal := func(code, text string) string {
		return `{"totalCount":"1","imdata":[{"error":{"attributes":{"code":"` + code + `","text":"` + text + `"}}}]}`
	}
	fabric, client, _ := start(t, account, user)
	for want, fault := range map[string]func(http.ResponseWriter, *http.Request) bool{
		"busy: HTTP 503":               sim.Throttle,
		"counted 1 objects and sent 0": sim.Stall,
		"Resolve timeout":              reply(503, refusal("503", "Unable to deliver the message, Resolve timeout")),
		"class C not found":            reply(200, refusal("122", "class C not found")),
		"an HTML page":                 reply(200, "<html>CANARY-sign in</html>"),
		"an empty page":                reply(302, ""),
		"other text":                   reply(200, `{"totalCount":"0"}`),
		"Internal Server Error":        reply(500, `{"totalCount":"0","imdata":[]}`),
		"totalCount":                   reply(200, `{"totalCount":"many","imdata":[]}`),
	} {
		fabric.Controllers[0].Intercept(nil)
		mustFind(t, client, tenant)
		fabric.Controllers[0].Intercept(fault)
		mustFail(t, client, want)
	}
	fabric.Controllers[0].Intercept(reply(503, refusal("503", "Unable to process the query, result dataset is too big")))
	if _, err := client.Get(t.Context(), tenant); !apic.IsTooBig(err) {
		t.Errorf("got %v", err)
	}
}

func TestThrottlingIsWaitedOut(t *testing.T) {
	fabric, client, _ := start(t, account, user)
	var requests atomic.Int32
	fabric.Controllers[0].Intercept(func(w http.ResponseWriter, r *http.Request) bool { return requests.Add(1)%2 == 1 && sim.Throttle(w, r) })
	mustFind(t, client, tenant)
}

func TestFailover(t *testing.T) {
	options := account
	options.Controllers = 3
	fabric, client, _ := start(t, options, user)
	mustFind(t, client, tenant)
	fabric.Controllers[0].Close()
	mustFind(t, client, tenant)

	// One that hangs past the caller's deadline is not asked first the next time.
	fabric.Controllers[1].Intercept(func(_ http.ResponseWriter, r *http.Request) bool {
		<-r.Context().Done()
		panic(http.ErrAbortHandler) // An empty answer could still get through.
	})
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if _, err := client.Get(ctx, tenant); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
	mustFind(t, client, tenant)
}

func TestAnUntrustedCertificateGetsNoPassword(t *testing.T) {
	fabric, _, config := start(t, account, user)
	config.TLS = nil
	client, err := apic.New(config)
	if err != nil {
		t.Fatal(err)
	}
	mustFail(t, client, "certificate")
	if len(fabric.Requests()) > 0 {
		t.Errorf("sent %q", fabric.Requests())
	}
}

func TestSubscriptions(t *testing.T) {
	signed, key := signer(t)
	for _, c := range []struct {
		options     sim.Options
		credentials apic.Credentials
	}{{account, user}, {signed, key}} {
		fabric, client, _ := start(t, c.options, c.credentials)
		var heard []string
		err := client.Subscribe(t.Context(), []apic.Query{tenant}, func() { _ = fabric.Delete("alice", oddDN) }, func(objects []apic.Object) {
			_, properties, _ := objects[0].Head()
			heard = append(heard, properties["dn"]+" "+properties["status"])
			fabric.ExpireTokens()
		})
		if err == nil || !slices.Equal(heard, []string{oddDN + " deleted"}) {
			t.Errorf("heard %q, then %v", heard, err)
		}
	}
}

func TestASubscriptionIsRefreshed(t *testing.T) {
	options := account
	options.TokenLifetime = time.Second
	fabric, client, _ := start(t, options, user)
	go func() {
		for t.Context().Err() == nil { // on a slow machine the short session may lapse
			_ = client.Subscribe(t.Context(), []apic.Query{tenant}, func() {}, func([]apic.Object) {})
		}
	}()
	testenv.Eventually(t, "it is refreshed", func() bool { return count(fabric, "subscriptionRefresh.json?id=7") > 0 })
}

func TestAFailedSocketDoesNotShowItsToken(t *testing.T) {
	fabric, client, _ := start(t, account, user)
	fabric.Controllers[0].Intercept(func(_ http.ResponseWriter, r *http.Request) bool {
		if strings.HasPrefix(r.URL.Path, "/socket") {
			panic(http.ErrAbortHandler)
		}
		return false
	})
	if err := client.Subscribe(t.Context(), nil, nil, nil); err == nil || strings.Contains(err.Error(), "/socket") {
		t.Errorf("got %v", err)
	}
}

func TestWriter(t *testing.T) {
	options, credentials := signer(t)
	fabric, _, config := start(t, options, credentials)
	writer, err := apic.NewWriter(config)
	if err != nil {
		t.Fatal(err)
	}
	defer writer.Close()
	annotate := func(path, annotation string) error {
		return writer.Post(t.Context(), path, []byte(`{"fvSubnet":{"attributes":{"annotation":"`+annotation+`"}}}`))
	}
	if err := annotate("/api/mo/"+oddDN+".json", "fixed"); err != nil || !strings.Contains(string(fabric.Live()), "fixed") {
		t.Errorf("got %v and %s", err, fabric.Live())
	}
	if refusal, ok := errors.AsType[*apic.Error](annotate("/api/mo/"+oddDN+".json", "a,b")); !ok || refusal.Code != "801" {
		t.Errorf("got %v", refusal)
	}
	for _, path := range []string{"/api/aaaLogout.json", "/api/mo/uni/../../x.json", "/api/mo/uni/tn-a.xml"} {
		if annotate(path, "x") == nil || fabric.Writes() != 2 {
			t.Errorf("posted to %s", path)
		}
	}
}
