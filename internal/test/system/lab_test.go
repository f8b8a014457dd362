//go:build linux

package system

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	sim "github.com/netdrift/netdrift/internal/sim/iosxe"
)

const (
	username, password = "monitor", "CANARY-password"
	token              = "CANARY-token"
)

// lab is a network, its Terraform state, and whatever daemons and brokers a test adds. Only the test's goroutine uses it.
type lab struct {
	t       *testing.T
	dir     string
	routers []*router
	state   *stateServer
	brokers []*broker
	daemons []*daemon
	events  *subscriber

	// The parts of each daemon's config that a test may replace or add to.
	settings, intents, moreTargets, natsLogin string
	// inventory is the file that lists the targets, if the config does not.
	inventory string
}

// newLab has routers r0, r1 and so on, which agree with the state. They take turns at the ways of telling of a change.
func newLab(t *testing.T, routers int) *lab {
	program(t, "netdrift")
	t.Parallel()
	l := &lab{t: t, dir: t.TempDir(), state: newStateServer(t), settings: "interval: 2s\nconfirm: 0s\n"}
	l.intents = fmt.Sprintf("- {name: core, source: %q}\n", l.state.URL+"/core")
	for i := range routers {
		l.routers = append(l.routers, newRouter(t, i))
	}
	l.saveState()
	return l
}

func (l *lab) path(name string) string { return filepath.Join(l.dir, name) }

// entry is one of a route map's, as a router has it or the state declares it. An empty description is null.
type entry struct {
	description string
	bgp         int
}

var firstEntry = entry{"first", 65001}

const entriesPerRouter = 4

// router is a simulated device with one route map, behind a cable.
type router struct {
	*sim.Device
	t        *testing.T
	name     string
	quirks   sim.Quirks // when it is well
	cable    *cable
	protocol string // its part of the config
	site     string
	declared [entriesPerRouter]entry
}

func newRouter(t *testing.T, i int) *router {
	r := &router{t: t, name: fmt.Sprint("r", i), site: "lab"}
	if i%4 == 3 {
		r.quirks.OnChange = sim.OnChangeSilent
	}
	r.Device = must(sim.Start(sim.Options{
		Username: username, Password: password, Quirks: r.quirks, TLS: i%4 == 1, NETCONF: i%4 == 2,
		GNMIAddress: newAddress(), NETCONFAddress: newAddress(),
	}))
	t.Cleanup(r.Stop)
	switch i % 4 {
	case 1:
		r.cable = newCable(t, r.GNMIAddress())
		r.protocol = fmt.Sprintf("gnmi: {address: %q}, tls: {fingerprint: %q}", r.cable.address, r.Fingerprint())
	case 2:
		r.cable = newCable(t, r.NETCONFAddress())
		r.protocol = fmt.Sprintf("netconf: {address: %q, fingerprint: %q}", r.cable.address, r.HostKeyFingerprint())
	default:
		r.cable = newCable(t, r.GNMIAddress())
		r.protocol = fmt.Sprintf("gnmi: {address: %q, plaintext: true}", r.cable.address)
	}
	for n := range r.declared {
		r.declared[n] = firstEntry
		r.set(n, firstEntry.description, firstEntry.bgp)
	}
	return r
}

// restart may have to wait: a child that another test is just starting holds a copy of the closed listener.
func (r *router) restart() { await(r.t, r.Restart) }

func entryPath(n int) string {
	return fmt.Sprintf("/native/route-map[name=EDGE]/route-map-without-order-seq[seq_no=%d]", n+1)
}

// set replaces an entry on the device.
func (r *router) set(n int, description string, bgp ...int) {
	r.t.Helper()
	content := fmt.Sprintf(`{"seq_no": %d, "operation": "permit", "match": {"source-protocol": {"bgp": %s}}`, n+1, must(json.Marshal(bgp)))
	if description != "" {
		content += fmt.Sprintf(`, "description": %q`, description)
	}
	check(r.t, r.Replace(entryPath(n), content+"}"))
}

// describe changes an entry's description on the device.
func (r *router) describe(n int, description string) {
	r.t.Helper()
	r.set(n, description, firstEntry.bgp)
}

// saveState writes what the routers' declared entries say, under the next serial.
func (l *lab) saveState() {
	var resources []string
	for _, r := range l.routers {
		var entries []string
		for n, e := range r.declared {
			description := "null"
			if e.description != "" {
				description = fmt.Sprintf("%q", e.description)
			}
			entries = append(entries, fmt.Sprintf(`{"seq": %d, "operation": "permit", "description": %s, "match_source_protocol_bgp": ["%d"]}`,
				n+1, description, e.bgp))
		}
		resources = append(resources, fmt.Sprintf(`{"mode": "managed", "type": "iosxe_route_map", "name": %q,
			"provider": "provider[\"example.com/ciscodevnet/iosxe\"]", "instances": [{"attributes":
			{"id": "Cisco-IOS-XE-native:native/route-map=EDGE", "device": %[1]q, "name": "EDGE", "entries": [%s]}}]}`, r.name, strings.Join(entries, ",")))
	}
	l.state.mu.Lock()
	defer l.state.mu.Unlock()
	l.state.serial++
	l.state.text = fmt.Sprintf(`{"version": 4, "serial": %d, "lineage": "lab", "resources": [%s]}`, l.state.serial, strings.Join(resources, ","))
}

// stateServer is Terraform's http backend.
type stateServer struct {
	*httptest.Server

	mu     sync.Mutex
	text   string
	serial int
	fault  string
}

// stateFaults are named for the reason that the daemon must give.
var stateFaults = []string{"denied", "absent", "empty", "truncated", "unreachable"}

func newStateServer(t *testing.T) *stateServer {
	s := &stateServer{}
	s.Server = httptest.NewServer(s)
	t.Cleanup(s.Close)
	return s
}

func (s *stateServer) ServeHTTP(w http.ResponseWriter, _ *http.Request) {
	s.mu.Lock()
	text, fault := s.text, s.fault
	s.mu.Unlock()
	switch fault {
	case "denied":
		w.WriteHeader(http.StatusForbidden)
	case "absent":
		w.WriteHeader(http.StatusNotFound)
	case "empty":
	case "truncated":
		fmt.Fprint(w, text[:len(text)/2])
	case "unreachable":
		panic(http.ErrAbortHandler)
	default:
		fmt.Fprint(w, text)
	}
}

// fail takes one of stateFaults, or "" for none.
func (s *stateServer) fail(fault string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.fault = fault
}
