package doctor

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/netdrift/netdrift/internal/assess"
	"github.com/netdrift/netdrift/internal/cli/check"
	"github.com/netdrift/netdrift/internal/cli/report"
	"github.com/netdrift/netdrift/internal/config"
	"github.com/netdrift/netdrift/internal/registry"
	apicsim "github.com/netdrift/netdrift/internal/sim/apic"
	"github.com/netdrift/netdrift/internal/sim/https"
	iosxesim "github.com/netdrift/netdrift/internal/sim/iosxe"
	ndosim "github.com/netdrift/netdrift/internal/sim/ndo"
	"github.com/netdrift/netdrift/model"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

const (
	replayUser, replayPassword = "netdrift", "replayed"
	// replayTimeout is ample for loopback. hangTimeout is how long a recorded hang is played.
	replayTimeout, hangTimeout = 30 * time.Second, time.Second
)

// Replay is a recording played by simulators on loopback.
type Replay struct {
	recording *Recording
	targets   []config.Target // in the recording's order
	stops     []func()
}

// StartReplay starts a simulator for each server of a recording. Stop it when done.
func StartReplay(recording *Recording) (*Replay, error) {
	r := &Replay{recording: recording}
	for _, recorded := range recording.Targets {
		t := config.Target{Name: recorded.Name}
		// Each target has its own account, so that the recorded refusals of some pause no other.
		t.Platform, t.Timeout, t.Username = recorded.Platform, replayTimeout, fmt.Sprint(replayUser, len(r.targets)+1)
		t.Password = config.NewSecret(replayPassword)
		for _, e := range recorded.Endpoints {
			if err := r.serve(recorded, e, &t); err != nil {
				r.Stop()
				return nil, fmt.Errorf("replay target %s: %w", recorded.Name, err)
			}
		}
		r.targets = append(r.targets, t)
	}
	return r, nil
}

// Stop ends the simulators.
func (r *Replay) Stop() {
	for _, stop := range r.stops {
		stop()
	}
}

// Subjects returns the simulated targets for doctor, which needs no config for them.
func (r *Replay) Subjects() (subjects []check.Subject) {
	platforms := registry.NewPlatforms(model.NewMaskKey())
	for i, t := range r.targets {
		noGaps := func(model.Node) []*pb.Gap { return nil }
		asRecorded := func(tree model.Node) assess.Storable { return assess.Storable{Tree: tree} }
		subjects = append(subjects, check.Subject{Config: t, Platforms: platforms, Roots: r.recording.Targets[i].Roots, Gaps: noGaps, Storable: asRecorded})
	}
	return subjects
}

// Redirect points a config's targets at the simulators, and returns the names of those that were recorded.
// The others lose their addresses, so that nothing real is contacted.
func (r *Replay) Redirect(c *config.Config) (recorded []string, err error) {
	simulated := map[string]config.Target{}
	for _, t := range r.targets {
		simulated[t.Name] = t
	}
	for i, own := range c.Targets {
		t, ok := simulated[own.Name]
		if ok && t.Platform == own.Platform {
			recorded = append(recorded, own.Name)
		} else {
			t = config.Target{Name: own.Name}
		}
		own.TLS, own.Login, own.Timeout, own.JumpHost = t.TLS, t.Login, t.Timeout, nil
		t.Settings = own.Settings
		c.Targets[i] = t
	}
	if len(recorded) == 0 {
		return nil, fmt.Errorf("the config has none of the recording's targets, such as %q", r.targets[0].Name)
	}
	return recorded, nil
}

// failure returns the fault that ended an endpoint's steps, or "".
func (e *Endpoint) failure() string {
	if i := slices.IndexFunc(e.Steps, func(step report.Step) bool { return step.Status == report.StepFailed }); i >= 0 {
		return e.Steps[i].Fault
	}
	return ""
}

// serve starts the simulator for one endpoint, and adds it to the target.
func (r *Replay) serve(recorded *Target, e *Endpoint, t *config.Target) error {
	var start func(*Target, *Endpoint, *config.Target) (stop func(), err error)
	switch recorded.Platform + " " + e.Protocol {
	case "iosxe " + viaGNMI, "iosxe " + viaNETCONF:
		start = startDevice
	case "iosxe " + viaSSH, "iosxe " + viaBackup:
		start = startText
	case "aci " + viaAPIC:
		start = startAPIC
	case "ndo " + viaNDO:
		start = startNDO
	default:
		return fmt.Errorf("no simulator speaks %q for the platform %q", e.Protocol, recorded.Platform)
	}
	stop, err := start(recorded, e, t)
	if err != nil {
		return err
	}
	r.stops = append(r.stops, stop)
	switch e.failure() {
	case unresolved, unreachable, jumpHostFailed, proxyFailed:
		stop()
	case untrusted, tlsMismatch, noAlgorithm:
		switch e.Protocol {
		case viaNETCONF:
			t.NETCONF.Fingerprint = "SHA256:another"
		case viaSSH:
			t.SSH.Fingerprint = "SHA256:another"
		default:
			t.TLS.Fingerprint[0]++
		}
	case timedOut, busy:
		t.Timeout = hangTimeout
	}
	return nil
}

// passwordOf returns the password that an endpoint's simulator takes.
func passwordOf(e *Endpoint) string {
	if e.has(loginRefused) || e.has(badCredentials) {
		return "not " + replayPassword
	}
	return replayPassword
}

func startDevice(recorded *Target, e *Endpoint, t *config.Target) (stop func(), err error) {
	options := iosxesim.Options{
		Config: recorded.Config, Username: t.Username, Password: passwordOf(e), TLS: !e.has(plaintext), NETCONF: e.Protocol == viaNETCONF,
		Script: e.Exchanges, Unsaved: e.has(unsaved),
		Quirks: iosxesim.Quirks{
			Hang: e.has(timedOut), Busy: e.has(busy), AnswerNothing: e.has(emptyAnswer), OldRelease: e.has(saveUnknown),
			DirtyCandidate: e.has(dirtyCandidate), Locked: e.has(lagging),
		},
	}
	if e.has(noNotifications) {
		options.Quirks.OnChange, options.Quirks.RefuseSample = iosxesim.OnChangeRefused, true
	}
	device, err := iosxesim.Start(options)
	if err != nil {
		return nil, err
	}
	var limit config.Size
	if e.has(tooLarge) {
		limit = 1
	}
	if options.NETCONF {
		t.NETCONF = &config.NETCONF{Address: device.NETCONFAddress(), Fingerprint: device.HostKeyFingerprint(), MaxMessageSize: limit}
		return device.Stop, nil
	}
	t.GNMI = &config.GNMI{Address: device.GNMIAddress(), Plaintext: !options.TLS, MaxMessageSize: limit}
	return device.Stop, t.TLS.Fingerprint.UnmarshalText([]byte(device.Fingerprint()))
}

func startAPIC(recorded *Target, e *Endpoint, t *config.Target) (stop func(), err error) {
	var snapshot struct {
		Read struct {
			Roles   []string `json:"roles"`
			Refused []string `json:"refused"`
		} `json:"netdrift"`
	}
	_ = json.Unmarshal(recorded.Config, &snapshot, lenient) // Without a read there are no roles, and Start checks the rest.
	options := apicsim.Options{Username: t.Username, Password: passwordOf(e)}
	for _, entry := range snapshot.Read.Roles {
		if options.Roles == nil {
			options.Roles = map[string]string{}
		}
		// The simulator takes one role in a domain, and admin sorts first.
		domain, role, _ := strings.Cut(entry, "/")
		options.Roles[domain] = cmp.Or(options.Roles[domain], role)
	}
	fabric, err := apicsim.Start(recorded.Config, options)
	if err != nil {
		return nil, err
	}
	var classes []string
	for _, root := range snapshot.Read.Refused {
		_, query, _ := strings.Cut(root, "?class=")
		class, _, _ := strings.Cut(query, "&")
		classes = append(classes, class)
	}
	fabric.Deny(classes...)
	if e.has(emptyAnswer) {
		fabric.Hide("uni")
	}
	if t.APIC == nil {
		t.APIC = &config.APIC{}
	}
	t.APIC.URLs = append(t.APIC.URLs, fabric.URLs()...)
	return fabric.Close, playOverHTTPS(fabric.Controllers[0], e, t)
}

func startNDO(recorded *Target, e *Endpoint, t *config.Target) (stop func(), err error) {
	live := recorded.Config
	if live == nil {
		live = rawJSON("{}")
	}
	server, err := ndosim.Start(live, ndosim.Options{Username: t.Username, Password: passwordOf(e), NoCounters: e.has(noNotifications)})
	if err != nil {
		return nil, err
	}
	server.Deny(slices.DeleteFunc(slices.Clone(recorded.Roots), func(root string) bool {
		list := strings.TrimSuffix(strings.TrimSuffix(root, "/list-identity"), "/summaries")
		return !slices.Contains(recorded.Unlisted, strings.TrimPrefix(list, "api/v1/"))
	})...)
	t.NDO = &config.NDO{URL: server.URL}
	return server.Close, playOverHTTPS(server.Server, e, t)
}

// playOverHTTPS makes a controller fail as the recorded one did, and has the target trust it.
func playOverHTTPS(server *https.Server, e *Endpoint, t *config.Target) error {
	failure := e.failure()
	statuses := map[string]int{denied: http.StatusForbidden, busy: http.StatusServiceUnavailable, otherFault: http.StatusInternalServerError}
	server.Intercept(func(w http.ResponseWriter, r *http.Request) bool {
		switch {
		case failure == wrongService, e.has(noNotifications) && strings.HasPrefix(r.URL.Path, "/socket"):
			http.NotFound(w, r)
		case r.Method != http.MethodGet:
			return false
		case failure == timedOut:
			<-r.Context().Done()
			panic(http.ErrAbortHandler) // An empty answer could still get through.
		case statuses[failure] != 0:
			w.WriteHeader(statuses[failure])
			fmt.Fprint(w, `{"imdata": []}`)
		default:
			return false
		}
		return true
	})
	return t.TLS.Fingerprint.UnmarshalText([]byte(server.Fingerprint()))
}
