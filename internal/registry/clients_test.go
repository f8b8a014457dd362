package registry

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/netdrift/netdrift/internal/client/login"
	"github.com/netdrift/netdrift/internal/config"
	apicsim "github.com/netdrift/netdrift/internal/sim/apic"
	sim "github.com/netdrift/netdrift/internal/sim/iosxe"
	"github.com/netdrift/netdrift/internal/sim/jumphost"
	ndosim "github.com/netdrift/netdrift/internal/sim/ndo"
	"github.com/netdrift/netdrift/internal/test/testenv"
	"github.com/netdrift/netdrift/model"
)

const password = "CANARY-{right}"

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// lab is a server of each protocol, all with one login.
type lab struct {
	*testing.T
	device    *sim.Device
	fabric    *apicsim.Fabric
	ndo       *ndosim.Server
	dir       string
	platforms *Platforms
}

func newLab(t *testing.T) *lab {
	l := &lab{
		T: t, dir: t.TempDir(), platforms: NewPlatforms(model.MaskKey{}),
		device: must(sim.Start(sim.Options{TLS: true, NETCONF: true, Username: "u", Password: password})),
		fabric: must(apicsim.Start([]byte(`{"imdata": []}`), apicsim.Options{Username: "u", Password: password})),
		ndo:    must(ndosim.Start([]byte(`{}`), ndosim.Options{Username: "u", Password: password})),
	}
	t.Cleanup(l.device.Stop)
	t.Cleanup(l.fabric.Close)
	t.Cleanup(l.ndo.Close)
	l.write("password", password)
	return l
}

func (l *lab) write(name, text string) string {
	path := filepath.Join(l.dir, name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		l.Fatal(err)
	}
	return path
}

func (l *lab) load(defaults, targets string) []config.Target {
	return must(config.Load(l.write("c.yaml", fmt.Sprintf(
		"intents: [{name: a, source: a}]\ndefaults: {username: u, password_file: password, %s}\ntargets:\n%s", defaults, targets)))).Targets
}

func gnmiTarget(name string, d *sim.Device) string {
	return fmt.Sprintf("- {name: %s, gnmi: {address: %q}, tls: {fingerprint: %q}}\n", name, d.GNMIAddress(), d.Fingerprint())
}

func netconfTarget(name string, d *sim.Device) string {
	return fmt.Sprintf("- {name: %s, netconf: {address: %q, fingerprint: %q}}\n", name, d.NETCONFAddress(), d.HostKeyFingerprint())
}

// controllers returns the targets for the APIC and NDO, with more keys in their sections.
func (l *lab) controllers(keys string) string {
	return fmt.Sprintf("- {name: apic, apic: {urls: [%q], %s}, tls: {fingerprint: %q}}\n", l.fabric.URLs()[0], keys, l.fabric.Fingerprint()) +
		fmt.Sprintf("- {name: ndo, ndo: {url: %q, %s}, tls: {fingerprint: %q}}\n", l.ndo.URL, keys, l.ndo.Fingerprint())
}

func (l *lab) everyProtocol() string {
	return gnmiTarget("gnmi", l.device) + netconfTarget("netconf", l.device) + l.controllers("")
}

// read reads a target on a new connection, which stays open until the test ends.
func (l *lab) read(t config.Target) error {
	source := must(l.platforms.Source(t))
	l.Cleanup(func() { _ = source.Close() })
	_, err := source.Read(l.Context(), must(l.platforms.Named(t.Platform)).Roots(nil, nil))
	if err != nil && strings.Contains(err.Error(), "CANARY") {
		l.Errorf("%s quotes a secret: %v", t.Name, err)
	}
	return err
}

func TestARefusedLoginIsNotRepeatedOnAnyProtocol(t *testing.T) {
	l := newLab(t)
	sent := func() int { return l.device.RefusedLogins() + len(l.fabric.Requests()) + len(l.ndo.Requests()) }
	for _, target := range l.load("", l.everyProtocol()) {
		l.write("password", "CANARY-wrong-for-"+target.Name)
		before := sent()
		for reloads := range 2 {
			for range 3 {
				if err := l.read(target); !errors.Is(err, login.ErrRefused) {
					t.Fatalf("%s: got %v", target.Name, err)
				}
			}
			if got := sent() - before; got != reloads+1 {
				t.Errorf("%s: %d logins after %d reloads", target.Name, got, reloads)
			}
			if reloads == 0 {
				l.platforms.Clients.Reloaded()
			}
		}
		l.write("password", password)
		if err := l.read(target); err != nil {
			t.Errorf("%s, with a new password: %v", target.Name, err)
		}
	}
}

func TestAFleetSharesThePause(t *testing.T) {
	l := newLab(t)
	var devices []*sim.Device
	var text strings.Builder
	for i := range 200 {
		d := must(sim.Start(sim.Options{TLS: true, NETCONF: true, Username: "u", Password: password, Quirks: sim.Quirks{RefuseLogin: i == 0}}))
		t.Cleanup(d.Stop)
		devices = append(devices, d)
		text.WriteString([]func(string, *sim.Device) string{gnmiTarget, netconfTarget}[i%2](fmt.Sprint("r", i), d))
	}
	targets := l.load("", text.String())
	readAll := func(targets []config.Target) (read int32, refused int) {
		var reads sync.WaitGroup
		var good atomic.Int32
		for _, target := range targets {
			reads.Go(func() {
				if l.read(target) == nil {
					good.Add(1)
				}
			})
		}
		reads.Wait()
		for _, d := range devices {
			refused += d.RefusedLogins()
		}
		return good.Load(), refused
	}

	l.write("password", "CANARY-wrong")
	if read, refused := readAll(targets); read != 0 || refused != 3 {
		t.Errorf("a wrong password read %d targets, and was refused %d times", read, refused)
	}
	l.write("password", password)
	if read, refused := readAll(targets[:20]); read != 19 || refused != 4 {
		t.Errorf("beside one device with another password, %d of 19 were read, with %d refusals in all", read, refused)
	}
}

func TestErrorsDoNotQuoteThePassword(t *testing.T) {
	l := newLab(t)
	l.device.SetQuirks(sim.Quirks{EchoPassword: true})
	echo := func(w http.ResponseWriter, r *http.Request) bool {
		if r.Method == http.MethodGet {
			w.WriteHeader(http.StatusInternalServerError)
			fmt.Fprintf(w, `{"message": %[1]q, "imdata": [{"error": {"attributes": {"text": %[1]q}}}]}`, "no session for u/"+password)
		}
		return r.Method == http.MethodGet
	}
	l.fabric.Controllers[0].Intercept(echo)
	l.ndo.Intercept(echo)
	for _, target := range l.load("", l.everyProtocol()) {
		if err := l.read(target); err == nil || !strings.Contains(err.Error(), "u/<secret>") {
			t.Errorf("%s: got %v", target.Name, err)
		}
	}
}

func TestEveryProtocolSharesOneJumpHost(t *testing.T) {
	l := newLab(t)
	jump := must(jumphost.Start("hop", "CANARY-hop"))
	t.Cleanup(jump.Stop)
	through := func(password string) string {
		return fmt.Sprintf("jump_host: {address: %q, fingerprint: %q, username: hop, password: %s}", jump.Address(), jump.Fingerprint(), password)
	}
	t.Run("reads", func(t *testing.T) {
		l := *l
		l.T = t
		// The direct target is read first, since a controller's client may still dial after its read.
		direct := strings.Replace(gnmiTarget("direct", l.device), "gnmi:", "jump_host: none, gnmi:", 1)
		for _, target := range l.load(through("CANARY-hop"), direct+l.everyProtocol()) {
			before := jump.Tunnels()
			if err := l.read(target); err != nil || (jump.Tunnels() == before) != (target.Name == "direct") {
				t.Errorf("%s: %d tunnels, and %v", target.Name, jump.Tunnels()-before, err)
			}
		}
		if jump.Connections() != 1 {
			t.Errorf("the jump host has %d connections", jump.Connections())
		}
	})
	testenv.Eventually(t, "the connection ends with the last tunnel", func() bool { return jump.Connections() == 0 })

	for _, target := range l.load(through("CANARY-wrong"), l.everyProtocol()) {
		if err := l.read(target); err == nil || !strings.Contains(err.Error(), "jump host "+jump.Address()+": access denied") {
			t.Errorf("%s: got %v", target.Name, err)
		}
	}
}

func TestControllersAreReachedThroughAProxy(t *testing.T) {
	l := newLab(t)
	var tunnels atomic.Int32
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Proxy-Authorization") != "Basic "+base64.StdEncoding.EncodeToString([]byte("p:CANARY-proxy")) {
			w.WriteHeader(http.StatusProxyAuthRequired)
			return
		}
		far := must(new(net.Dialer).DialContext(context.Background(), "tcp", r.Host))
		defer far.Close()
		near, _, _ := http.NewResponseController(w).Hijack()
		defer near.Close()
		tunnels.Add(1)
		_, _ = io.WriteString(near, "HTTP/1.1 200 OK\r\n\r\n")
		go func() { _, _ = io.Copy(near, far) }()
		_, _ = io.Copy(far, near)
	}))
	t.Cleanup(proxy.Close)
	as := func(login string) string {
		return fmt.Sprintf("proxy_url: 'http://%s@%s'", login, proxy.Listener.Addr())
	}
	for _, target := range l.load("", l.controllers(as("p:CANARY-proxy"))) {
		if err := l.read(target); err != nil || tunnels.Swap(0) == 0 {
			t.Errorf("%s did not go through the proxy: %v", target.Name, err)
		}
	}
	for _, target := range l.load("", l.controllers(as("p:CANARY-wrong"))) {
		if err := l.read(target); err == nil || !strings.Contains(err.Error(), "HTTP 407") {
			t.Errorf("%s: got %v", target.Name, err)
		}
	}
}
