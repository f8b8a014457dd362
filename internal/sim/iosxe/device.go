// Package iosxe simulates an IOS-XE device on loopback: one configuration behind real gNMI and real NETCONF over SSH.
//
// Its quirks are those that public captures and reports show of real devices. A Device is safe across goroutines,
// and light enough for thousands in one process.
package iosxe

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"slices"
	"sync"
	"sync/atomic"
	"weak"

	"google.golang.org/grpc"

	"github.com/netdrift/netdrift/internal/client/trace"
	"github.com/netdrift/netdrift/model"
)

// Options describe a device. The zero Options are a blank one that speaks plaintext gNMI to anybody.
type Options struct {
	// Config is the JSON or XML of a whole configuration. It gains native/version if it lacks that.
	Config []byte
	// Username and Password are the login. With no Username, any login is accepted.
	Username, Password string
	// TLS serves gNMI under a self-signed certificate without a SAN, as a device does out of the box.
	TLS bool
	// NETCONF makes the device serve NETCONF too.
	NETCONF bool
	// Candidate makes NETCONF write through the candidate datastore, and no longer to running.
	Candidate bool
	// ConfirmedCommit adds that to the candidate. Unlike a device, the simulation waits for the session's end, not for the timeout.
	ConfirmedCommit bool
	// KeyExchanges, if set, are the only ones that SSH offers.
	KeyExchanges []string
	// GNMIAddress and NETCONFAddress default to a free port of 127.0.0.1.
	GNMIAddress, NETCONFAddress string
	Quirks                      Quirks
	// Unsaved starts the device with a configuration that is not saved.
	Unsaved bool
	// Script holds a real device's exchanges. Each request gets the refusal, if any, that the next of its kind got there.
	Script []trace.Exchange
}

// OnChange is what a device does with a subscription to changes, in either protocol.
type OnChange int

// No release is known to fire gNMI's ON_CHANGE for native configuration, so a client must cope with all three.
const (
	OnChangeWorks   OnChange = iota
	OnChangeRefused          // SAMPLE still works
	OnChangeSilent           // accepted, with the initial values and then nothing
)

// Quirks are the ways in which a device can misbehave. An absent node always reads as {}, or as "" for a leaf.
type Quirks struct {
	OnChange      OnChange
	RefuseSample  bool
	EmptySamples  bool // samples hold a timestamp and no update
	RefuseLogin   bool
	Hang          bool // requests get no answer while this lasts
	AnswerNothing bool // reads succeed, and are empty
	Busy          bool // reads and writes meet a locked database
	RefuseWrites  bool // "Device refused one or more commands"
	IgnoreWrites  bool // writes succeed, and change nothing

	DenyReads      bool // the login succeeds, and NACM refuses every request
	EchoPassword   bool // reads fail with a text that quotes the login
	DirtyCandidate bool // is-syncing reports uncommitted edits
	Locked         bool // is-syncing reports a lock on running
	OldRelease     bool // is-syncing gives no flags, and there is no flag for unsaved configuration
}

// Device is a running simulation.
type Device struct {
	options       Options
	reads, writes atomic.Int64
	refusals      atomic.Int64

	mu       sync.Mutex
	tree     model.Node
	encoded  weak.Pointer[[]byte] // native as JSON: kept between reads, yet no burden on a fleet's memory
	unsaved  bool
	quirks   Quirks
	script   []trace.Exchange // what is left of it
	released chan struct{}    // closed when the quirks change
	watchers map[*watcher]struct{}

	power   sync.Mutex
	gnmi    *grpc.Server
	netconf *netconfServer
	serving sync.WaitGroup
}

// Start returns a device that is listening. Stop it when done.
func Start(options Options) (*Device, error) {
	const anyPort = "127.0.0.1:0"
	d := &Device{options: options, quirks: options.Quirks, released: make(chan struct{}), watchers: map[*watcher]struct{}{}}
	d.options.Config = nil
	d.options.GNMIAddress, d.options.NETCONFAddress = cmp.Or(options.GNMIAddress, anyPort), cmp.Or(options.NETCONFAddress, anyPort)
	if err := d.Load(options.Config); err != nil {
		return nil, err
	}
	d.unsaved, d.script = options.Unsaved, slices.Clone(options.Script)
	if err := d.Restart(); err != nil {
		return nil, err
	}
	return d, nil
}

// Stop cuts all connections and stops listening. The configuration stays, and can still be changed.
func (d *Device) Stop() {
	d.power.Lock()
	defer d.power.Unlock()
	d.stop()
}

func (d *Device) stop() {
	if d.gnmi != nil {
		d.gnmi.Stop()
	}
	if d.netconf != nil {
		d.netconf.stop()
	}
	d.gnmi, d.netconf = nil, nil
	d.serving.Wait()
}

// Restart stops the device if it runs, and starts it on the same ports.
func (d *Device) Restart() error {
	d.power.Lock()
	defer d.power.Unlock()
	d.stop()
	err := listen(&d.options.GNMIAddress, d.serveGNMI)
	if d.options.NETCONF {
		err = errors.Join(err, listen(&d.options.NETCONFAddress, d.serveNETCONF))
	}
	if err != nil {
		d.stop()
	}
	return err
}

func listen(address *string, serve func(net.Listener)) error {
	listener, err := net.Listen("tcp", *address) //nolint:noctx // it does not block
	if err != nil {
		return fmt.Errorf("simulated device: %w", err)
	}
	*address = listener.Addr().String()
	serve(listener)
	return nil
}

// GNMIAddress returns host:port.
func (d *Device) GNMIAddress() string {
	d.power.Lock()
	defer d.power.Unlock()
	return d.options.GNMIAddress
}

// NETCONFAddress returns host:port.
func (d *Device) NETCONFAddress() string {
	d.power.Lock()
	defer d.power.Unlock()
	return d.options.NETCONFAddress
}

// SetQuirks replaces the quirks, also for connections that are open.
func (d *Device) SetQuirks(quirks Quirks) {
	d.mu.Lock()
	defer d.mu.Unlock()
	close(d.released)
	d.quirks, d.released = quirks, make(chan struct{})
}

// Reads counts the Get and get-config requests that were answered with data.
func (d *Device) Reads() int { return int(d.reads.Load()) }

// Writes counts the requests that would change or lock anything, whether or not they succeeded.
func (d *Device) Writes() int { return int(d.writes.Load()) }

// RefusedLogins counts the logins that would count towards a lockout.
func (d *Device) RefusedLogins() int { return int(d.refusals.Load()) }

// TerminateSubscriptions ends the NETCONF subscriptions with subscription-terminated, and keeps their sessions.
func (d *Device) TerminateSubscriptions() {
	d.mu.Lock()
	defer d.mu.Unlock()
	for w := range d.watchers {
		w.enqueue(revision{tree: d.tree, terminated: true})
	}
}

// Subscriptions counts the open subscriptions to changes.
func (d *Device) Subscriptions() int {
	d.mu.Lock()
	defer d.mu.Unlock()
	return len(d.watchers)
}

func (d *Device) currentQuirks() Quirks {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.quirks
}

// awaitQuirks returns the quirks once the device no longer hangs, or false if done comes first.
func (d *Device) awaitQuirks(done <-chan struct{}) (Quirks, bool) {
	for {
		d.mu.Lock()
		quirks, released := d.quirks, d.released
		d.mu.Unlock()
		if !quirks.Hang {
			return quirks, true
		}
		select {
		case <-released:
		case <-done:
			return quirks, false
		}
	}
}

func (d *Device) accepts(username, password string) bool {
	matches := d.options.Username == "" || username == d.options.Username && password == d.options.Password
	if !matches || d.currentQuirks().RefuseLogin {
		d.refusals.Add(1)
		return false
	}
	return true
}

// echo is the text of a device that quotes the login in an error.
func (d *Device) echo() string {
	return fmt.Sprintf("no session for %s/%s", d.options.Username, d.options.Password)
}
