// Package apic simulates a cluster of Cisco APICs on HTTPS, for tests and the demo.
//
// It keeps a tree of managed objects, and copies the product's logins, queries, limits, errors, audit log
// and websocket as public sources describe them. Of configuration it validates only annotations and parents.
package apic

import (
	"cmp"
	"crypto/rsa"
	"crypto/tls"
	"fmt"
	"sync"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/netdrift/netdrift/internal/sim/https"
)

// Options describe the simulated cluster.
type Options struct {
	Controllers int // 1 if zero

	Username, Password string
	Domain             string         // the account's login domain; empty for the default
	Key                *rsa.PublicKey // that of the account's certificate
	CertificateName    string
	ReadOnly           bool // the account may not write
	// Roles holds the account's role in each security domain, and decides what it sees. Nil is admin in the domain all.
	// A domain other than all holds the tenant of its name.
	Roles map[string]string

	TokenLifetime time.Duration // 600 s if zero
	MaxObjects    int           // in one answer; 100,000 if zero
}

// Fabric is a running simulator. Its methods are safe for concurrent use.
type Fabric struct {
	// Controllers share the objects, but not their sessions. Close one to make it fail.
	Controllers []*https.Server

	options Options

	mu       sync.Mutex
	root     *object // above uni
	hidden   map[string]bool
	denied   []string // classes
	audit    []*object
	writes   int
	sessions map[string]*session // by token
}

// Start serves the objects of a live file, which is an APIC's answer. With nil there is only what every fabric has.
func Start(live []byte, options Options) (*Fabric, error) {
	options.TokenLifetime = cmp.Or(options.TokenLifetime, 600*time.Second)
	options.MaxObjects = cmp.Or(options.MaxObjects, 100_000)
	if options.Roles == nil {
		options.Roles = map[string]string{"all": "admin"}
	}
	f := &Fabric{options: options, hidden: map[string]bool{}, sessions: map[string]*session{}}
	if err := f.Load(live); err != nil {
		return nil, err
	}
	for range max(options.Controllers, 1) {
		f.Controllers = append(f.Controllers, https.Start(&controller{fabric: f}))
	}
	return f, nil
}

// Close stops all controllers.
func (f *Fabric) Close() {
	f.ExpireTokens()
	for _, controller := range f.Controllers {
		controller.Close()
	}
}

// URLs returns the controllers' addresses.
func (f *Fabric) URLs() (urls []string) {
	for _, controller := range f.Controllers {
		urls = append(urls, controller.URL)
	}
	return urls
}

// ClientTLS returns settings that trust the controllers, which share one certificate.
func (f *Fabric) ClientTLS() *tls.Config { return f.Controllers[0].ClientTLS() }

// Fingerprint returns the SHA-256 of that certificate, in hexadecimal.
func (f *Fabric) Fingerprint() string { return f.Controllers[0].Fingerprint() }

// Requests lists what the controllers received, each as "GET /path?query".
func (f *Fabric) Requests() (requests []string) {
	for _, controller := range f.Controllers {
		requests = append(requests, controller.Requests()...)
	}
	return requests
}

// ResetRequests forgets the requests so far.
func (f *Fabric) ResetRequests() {
	for _, controller := range f.Controllers {
		controller.ResetRequests()
	}
}

// Writes counts the requests that tried to change an object.
func (f *Fabric) Writes() int {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.writes
}

// Load replaces all objects by those of a live file, and tells every subscriber.
func (f *Fabric) Load(live []byte) error {
	var answer struct {
		Objects []wireObject `json:"imdata"`
	}
	if live != nil {
		if err := json.Unmarshal(live, &answer); err != nil {
			return fmt.Errorf("read the live file: %w", err)
		}
	}
	root := &object{}
	root.make("uni").class = "polUni"
	f.addFactoryObjects(root)
	for _, top := range answer.Objects {
		if err := root.load(top, root); err != nil {
			return err
		}
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.root = root
	f.notify(root.find("uni"), "modified")
	return nil
}

// Live returns all objects as a live file.
func (f *Fabric) Live() []byte {
	f.mu.Lock()
	defer f.mu.Unlock()
	var objects []wireObject
	for _, top := range f.root.sorted() {
		objects = append(objects, view{nested: true, rns: true, configOnly: true}.render(top, true))
	}
	return answer{Total: len(objects), Objects: objects}.json()
}

// Post merges a body into the object at dn, as that user would in the GUI.
func (f *Fabric) Post(user, dn, body string) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if refusal := f.post(user, dn, []byte(body)); refusal != nil {
		return refusal
	}
	return nil
}

// Set changes one property of an object, as that user would.
func (f *Fabric) Set(user, dn, property, value string) error {
	f.mu.Lock()
	o := f.root.find(dn)
	var body []byte
	if o != nil {
		body, _ = json.Marshal(wireObject{o.class: {Attributes: map[string]string{"dn": dn, property: value}}})
	}
	f.mu.Unlock()
	if o == nil {
		return fmt.Errorf("there is no %s", dn)
	}
	return f.Post(user, dn, string(body))
}

// Delete removes an object with all below it, as that user would.
func (f *Fabric) Delete(user, dn string) error { return f.Set(user, dn, "status", "deleted") }

// Hide makes these subtrees, and no others, invisible to the account, as RBAC does.
func (f *Fabric) Hide(dns ...string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	clear(f.hidden)
	for _, dn := range dns {
		f.hidden[dn] = true
	}
}

// ExpireTokens ends every session, and closes its websocket.
func (f *Fabric) ExpireTokens() {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, s := range f.sessions {
		s.end()
	}
	clear(f.sessions)
}
