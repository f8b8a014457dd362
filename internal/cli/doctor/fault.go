package doctor

import (
	"context"
	"crypto/tls"
	"errors"
	"net"
	"slices"
	"strings"

	"github.com/netdrift/netdrift/internal/client/apic"
	"github.com/netdrift/netdrift/internal/client/gnmi"
	"github.com/netdrift/netdrift/internal/client/login"
	"github.com/netdrift/netdrift/internal/client/ndo"
	"github.com/netdrift/netdrift/internal/client/netconf"
	"github.com/netdrift/netdrift/internal/client/sshconn"
	"github.com/netdrift/netdrift/internal/client/trace"
)

// The faults. Their names are in the JSON output and in recordings.
const (
	unresolved      = "unresolved"
	unreachable     = "unreachable"
	jumpHostFailed  = "jump_host"
	proxyFailed     = "proxy"
	untrusted       = "untrusted"
	tlsMismatch     = "tls_mismatch"
	noAlgorithm     = "no_common_algorithm"
	plaintext       = "plaintext"
	badCredentials  = "credentials_unusable"
	loginRefused    = "login_refused"
	wrongService    = "wrong_service"
	denied          = "denied"
	emptyAnswer     = "empty_answer"
	partlyHidden    = "partly_hidden"
	busy            = "busy"
	dirtyCandidate  = "dirty_candidate"
	lagging         = "lagging"
	tooLarge        = "too_large"
	timedOut        = "timeout"
	badBackup       = "backup_unusable"
	otherFault      = "other"
	noNotifications = "no_notifications"
	sampling        = "sampling"
	secretsHidden   = "secrets_hidden"
	unsaved         = "unsaved"
	saveUnknown     = "save_unknown"

	onChangeUnproven = "on_change_unproven"
)

func is[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}

func says(err error, texts ...string) bool {
	return slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(err.Error(), text) })
}

func (e *examination) reachFault(err error) string {
	switch {
	case e.config.JumpHost.Given() && !says(err, "no connection to"):
		return jumpHostFailed
	case e.proxy() != "":
		return proxyFailed
	case is[*net.DNSError](err):
		return unresolved
	}
	return unreachable
}

// cause is why a read failed.
type cause struct {
	name string
	step string
	// proves is the last step that must have been good for the read to fail in this way, or "".
	proves string
}

// readFault classifies the error of a read. gRPC and the SSH library keep only the text of most causes.
func (e *examination) readFault(err error) cause {
	exchanges := e.exchanges()
	answered := func(statuses ...string) bool {
		return len(exchanges) > 0 && slices.Contains(statuses, exchanges[len(exchanges)-1].Status)
	}
	// No request is sent over SSH before its login, and a controller's first request is the login.
	loggedIn := ""
	if slices.ContainsFunc(exchanges, func(x trace.Exchange) bool {
		return x.Protocol == viaNETCONF || x.Protocol == viaSSH || x.Status == "200" || x.Status == "201"
	}) {
		loggedIn = stepLogin
	}
	switch {
	case says(err, "credentials: ", "credentials are unusable", "cannot read "):
		return cause{badCredentials, stepLogin, ""}
	case says(err, "was not tried here"):
		return cause{loginRefused, stepLogin, ""}
	case says(err, "the proxy ", "proxyconnect", "socks connect"):
		return cause{proxyFailed, stepReach, ""}
	case is[*tls.CertificateVerificationError](err), is[*sshconn.HostKeyError](err), says(err, "not the pinned", "known_hosts: "):
		return cause{untrusted, stepIdentity, ""}
	case is[tls.RecordHeaderError](err), says(err, "server preface", "HTTP response to HTTPS client", "remote error: tls: "):
		return cause{tlsMismatch, stepIdentity, ""}
	case says(err, "no common algorithm"):
		return cause{noAlgorithm, stepIdentity, ""}
	case answered("PermissionDenied"):
		return cause{denied, stepRights, stepIdentity}
	case errors.Is(err, login.ErrRefused), says(err, "login domain"):
		return cause{loginRefused, stepLogin, stepIdentity}
	case says(err, "use port 830"):
		return cause{wrongService, stepRead, stepLogin}
	case says(err, "there is no login at", "in place of an APIC's answer") && loggedIn == "":
		return cause{wrongService, stepLogin, stepIdentity}
	case errors.Is(err, netconf.ErrDenied), answered("401", "403"), says(err, "privilege 15", "gives no shell") && e.Protocol == viaSSH:
		return cause{denied, stepRights, stepLogin}
	case says(err, "lacks native/version", "does not show uni"):
		return cause{emptyAnswer, stepRights, stepLogin}
	case says(err, "uncommitted edits"):
		return cause{dirtyCandidate, stepRead, stepLogin}
	case says(err, "do not reach the API"):
		return cause{lagging, stepRead, stepLogin}
	case errors.Is(err, gnmi.ErrBusy), errors.Is(err, netconf.ErrBusy), says(err, "is busy"), throttled(exchanges, err):
		return cause{busy, stepRead, loggedIn}
	case says(err, "larger than"), apic.IsTooBig(err):
		return cause{tooLarge, stepRead, loggedIn}
	case errors.Is(err, context.DeadlineExceeded):
		return cause{timedOut, stepRead, loggedIn}
	}
	return cause{otherFault, stepRead, loggedIn}
}

// throttled reports whether a controller kept turning requests away, perhaps until the time was up.
func throttled(exchanges []trace.Exchange, err error) bool {
	if refusal, ok := errors.AsType[*ndo.Error](err); ok && !refusal.Final() {
		return true
	}
	return slices.ContainsFunc(exchanges, func(x trace.Exchange) bool { return x.Status == "429" || x.Status == "503" })
}
