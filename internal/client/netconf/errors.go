package netconf

import (
	"encoding/xml"
	"errors"
	"fmt"
	"strings"

	rpc "github.com/Juniper/go-netconf/netconf"
)

var (
	// ErrDenied means that the device refused this user's request.
	ErrDenied = errors.New("access denied")
	// ErrRefused means that the device will not do what was asked. Asking again does not help.
	ErrRefused = errors.New("refused")
	// ErrBusy means that the device's database is locked or being rebuilt.
	ErrBusy = errors.New("device busy")
)

// rpcError is a device's refusal. It leaves out error-info and error-path, which echo commands and keys, secrets included.
type rpcError struct{ tag, message string }

func (e *rpcError) Error() string {
	return fmt.Sprintf("%v: %.200s (%.40s)", e.Unwrap(), e.message, e.tag)
}

func (e *rpcError) Unwrap() error {
	switch {
	case e.tag == "access-denied":
		return ErrDenied
	case e.tag == "lock-denied", e.tag == "in-use", e.tag == "resource-denied",
		strings.Contains(e.message, "Sync is in progress"), strings.Contains(e.message, "Failed to acquire datastore lock"):
		return ErrBusy
	}
	return ErrRefused
}

// replyError returns the error in a reply. go-netconf alone takes a severity with white space around it for success.
func replyError(reply *rpc.RPCReply, err error, redact func(string) string) error {
	explain := func(e *rpc.RPCError) error {
		message, _, _ := strings.Cut(strings.TrimSpace(redact(e.Message)), "\n")
		return &rpcError{strings.TrimSpace(e.Tag), message}
	}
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
