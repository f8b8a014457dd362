package doctor

import (
	"context"
	"errors"
	"fmt"
	"net"
	"slices"
	"sync"
	"time"

	"github.com/netdrift/netdrift/collector"
	"github.com/netdrift/netdrift/internal/cli/check"
	"github.com/netdrift/netdrift/internal/cli/report"
	"github.com/netdrift/netdrift/internal/client/trace"
	"github.com/netdrift/netdrift/internal/config"
	"github.com/netdrift/netdrift/internal/platform"
	"github.com/netdrift/netdrift/model"
)

// The steps, in their order. Each of the first five needs those before it.
const (
	stepReach         = "reach"
	stepIdentity      = "identity"
	stepLogin         = "login"
	stepRights        = "rights"
	stepRead          = "read"
	stepNotifications = "notifications"
	stepSecrets       = "secrets"
	stepSaved         = "saved"
)

const (
	reachTimeout = 10 * time.Second
	// maxExchanges bounds a recording of a fabric that takes thousands of requests.
	maxExchanges = 1000
)

// examination holds the results of the steps that doctor tries against one server.
type examination struct {
	Endpoint
	config   config.Target
	subject  check.Subject
	platform platform.Platform
	whole    bool // It reads all roots, and not just enough to be let in.
	record   bool

	trace    trace.Trace
	mu       sync.Mutex
	seen     []trace.Exchange
	tree     model.Node
	unlisted []string
}

// run fills in the steps. It fails only if the config cannot be used at all.
func (e *examination) run(ctx context.Context) error {
	source, err := e.subject.Platforms.Source(e.config)
	if err != nil {
		return fmt.Errorf("target %s: %w", e.config.Name, err)
	}
	defer source.Close()
	e.trace.Observe = e.observe
	ctx = trace.With(ctx, &e.trace)

	// Text is only polled, and shows the same secrets to every account that may read it.
	if e.Protocol == viaBackup {
		e.readBackup(ctx, source)
	} else if e.reach(ctx) && e.read(ctx, source) && !e.readsText() {
		e.listen(ctx, source)
		if e.whole {
			e.checkSecrets()
			e.checkSaved(ctx, source)
		}
	}
	if e.record {
		e.Exchanges = e.exchanges()
	}
	return nil
}

func (e *examination) observe(exchange trace.Exchange) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if len(e.seen) < maxExchanges {
		e.seen = append(e.seen, exchange)
	}
}

func (e *examination) exchanges() []trace.Exchange {
	e.mu.Lock()
	defer e.mu.Unlock()
	return slices.Clone(e.seen)
}

func (e *examination) ok(step, format string, args ...any) {
	e.Steps = append(e.Steps, report.Step{Name: step, Status: report.StepOK, Detail: fmt.Sprintf(format, args...)})
}

func (e *examination) warn(step, fault, detail string) {
	e.Steps = append(e.Steps, report.Step{Name: step, Status: report.StepWarning, Fault: fault, Detail: detail, Cure: e.cure(fault, nil)})
}

func (e *examination) fail(step, fault string, err error) {
	e.Steps = append(e.Steps, report.Step{Name: step, Status: report.StepFailed, Fault: fault, Detail: err.Error(), Cure: e.cure(fault, err)})
}

// proxy returns the host and port of the target's proxy, or "".
func (e *examination) proxy() string {
	var setting config.Secret
	switch e.Protocol {
	case viaAPIC:
		setting = e.config.APIC.ProxyURL
	case viaNDO:
		setting = e.config.NDO.ProxyURL
	}
	if address, _ := config.ProxyURL(setting); address != nil { // The read reports one that is unusable.
		return hostPort(address.Scheme + "://" + address.Host)
	}
	return ""
}

// reach opens a TCP connection, so that a timeout of the network is not taken for one of the device.
func (e *examination) reach(ctx context.Context) bool {
	address, way := e.Address, ""
	if proxy := e.proxy(); proxy != "" {
		address, way = proxy, ", as the proxy"
	}
	dial := e.subject.Platforms.Clients.Dialer(e.config)
	if dial == nil {
		dial = new(net.Dialer).DialContext
	} else {
		way += ", through " + e.config.JumpHost.Address
	}
	ctx, cancel := context.WithTimeout(ctx, reachTimeout)
	defer cancel()
	conn, err := dial(ctx, "tcp", address)
	if err != nil {
		e.fail(stepReach, e.reachFault(err), err)
		return false
	}
	_ = conn.Close()
	e.ok(stepReach, "%s takes connections%s", address, way)
	return true
}

// read makes one read, from whose outcome the steps from identity to read follow.
func (e *examination) read(ctx context.Context, source collector.Source) bool {
	var roots []string
	if e.whole {
		roots = e.subject.Roots
	}
	ctx, cancel := context.WithTimeout(ctx, e.config.Timeout)
	defer cancel()
	started := time.Now()
	tree, err := source.Read(ctx, roots)
	took := time.Since(started).Round(time.Millisecond)
	if err != nil {
		cause := e.readFault(err)
		e.passed(cause.proves)
		e.fail(cause.step, cause.name, err)
		return false
	}
	e.tree = tree
	e.passed(stepLogin)
	if e.readsText() {
		e.ok(stepRead, "the running configuration is whole, and took %s", took)
	} else if e.whole {
		e.checkRights()
		e.ok(stepRead, "%s and %d bytes in %s", report.Count(int(e.trace.Requests.Load()), "request"), e.trace.ReceivedBytes.Load(), took)
	}
	return true
}

func (e *examination) readBackup(ctx context.Context, source collector.Source) {
	tree, err := source.Read(ctx, nil)
	if err != nil {
		e.fail(stepRead, badBackup, err)
		return
	}
	e.tree = tree
	e.ok(stepRead, "the file is whole, and younger than max_age")
}

// passed adds the steps after reach up to last, which are known to be good.
func (e *examination) passed(last string) {
	if last != stepIdentity && last != stepLogin {
		return
	}
	switch t := e.config; {
	case e.Protocol == viaNETCONF || e.Protocol == viaSSH:
		e.ok(stepIdentity, "the host key is trusted")
	case e.Protocol == viaGNMI && t.GNMI.Plaintext:
		e.warn(stepIdentity, plaintext, "there is no TLS, so the password and the configuration travel in clear")
	default:
		e.ok(stepIdentity, "the certificate is trusted")
	}
	if last == stepLogin && e.config.Username == "" {
		e.ok(stepLogin, "no username is needed")
	} else if last == stepLogin {
		e.ok(stepLogin, "%q is let in", e.config.Username)
	}
}

// checkRights looks for what a controller has left out of a good answer.
func (e *examination) checkRights() {
	var hidden []string
	for _, gap := range platform.Unread(e.platform, e.tree) {
		hidden, e.unlisted = append(hidden, gap.Detail), append(e.unlisted, gap.Attribute)
	}
	for _, gap := range e.subject.Gaps(e.tree) {
		if reason := platform.Reason(gap.GetReason()); reason == platform.Denied || reason == platform.NotVisible {
			hidden = append(hidden, gap.GetResource()+": "+gap.GetDetail())
		}
	}
	switch len(hidden) {
	case 0:
		e.ok(stepRights, "nothing that is needed was refused")
	case 1:
		e.warn(stepRights, partlyHidden, hidden[0])
	default:
		e.warn(stepRights, partlyHidden, fmt.Sprintf("%s (and %d more)", hidden[0], len(hidden)-1))
	}
}

func (e *examination) checkSecrets() {
	switch {
	case e.Protocol == viaAPIC || e.Protocol == viaNDO:
		e.ok(stepSecrets, "a controller never shows passwords and keys, so their values are not compared")
	case platform.HidesSecrets(e.platform, e.tree):
		e.warn(stepSecrets, secretsHidden, "the account is not shown secrets, so a changed password or key goes unnoticed")
	default:
		e.ok(stepSecrets, "none is hidden from the account")
	}
}

func (e *examination) checkSaved(ctx context.Context, source collector.Source) {
	checker, ok := source.(collector.SaveChecker)
	if !ok {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, reachTimeout)
	defer cancel()
	switch isUnsaved, err := checker.Unsaved(ctx); {
	case errors.Is(err, errors.ErrUnsupported):
		e.warn(stepSaved, saveUnknown, "the device does not tell whether its configuration is saved")
	case err != nil:
		e.warn(stepSaved, saveUnknown, err.Error())
	case isUnsaved:
		e.warn(stepSaved, unsaved, "the running configuration has changes that a restart would lose")
	default:
		e.ok(stepSaved, "the running configuration is saved")
	}
}
