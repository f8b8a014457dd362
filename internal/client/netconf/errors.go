package netconf

import (
	"encoding/xml"
	"errors"
	"fmt"
	"strings"

	rpc "github.com/Juniper/go-netconf/netconf"
)

var (
	// ErrDenied means that the device refused the login, or this user's request.
	ErrDenied = errors.New("access denied")
	// ErrRefused means that the device will not do what was asked. Asking again does not help.
	ErrRefused = errors.New("refused")
	// ErrBusy means that the device's database is locked or being rebuilt.
	ErrBusy = errors.New("device busy")
)

// replyError returns the error in a reply. go-netconf alone takes a severity with white space around it for success.
func replyError(reply *rpc.RPCReply, err error) error {
	if refusal, ok := errors.AsType[*rpc.RPCError](err); ok {
		return explain(refusal)
	}
	if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
		return fmt.Errorf("the reply is not well-formed XML, on line %d", syntax.Line) // Its text can quote a value.
	}
	if err != nil {
		return err
	}
	for _, refusal := range reply.Errors {
		if strings.TrimSpace(refusal.Severity) != "warning" {
			return explain(&refusal)
		}
	}
	return nil
}

// explain leaves out error-info and error-path, which echo commands and keys, secrets included.
func explain(e *rpc.RPCError) error {
	tag := strings.TrimSpace(e.Tag)
	message, _, _ := strings.Cut(strings.TrimSpace(e.Message), "\n")
	kind := ErrRefused
	switch {
	case tag == "access-denied":
		kind = ErrDenied
	case tag == "lock-denied", tag == "in-use", tag == "resource-denied",
		strings.Contains(message, "Sync is in progress"), strings.Contains(message, "Failed to acquire datastore lock"):
		kind = ErrBusy
	}
	return fmt.Errorf("%w: %.200s (%.40s)", kind, message, tag)
}
