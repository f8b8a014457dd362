package gnmi

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
)

var (
	// ErrDenied means that the device refused the login, or this user's request.
	ErrDenied = errors.New("access denied")
	// ErrNotFound means that the device has nothing at the path.
	ErrNotFound = errors.New("not found")
	// ErrRefused means that the device will not do what was asked. Asking again does not help.
	ErrRefused = errors.New("refused")
	// ErrBusy means that the device's database is locked or being rebuilt.
	ErrBusy = errors.New("device busy")
)

// explain turns a gRPC status into an error that an operator can act on.
func explain(s *status.Status) error {
	text := headline(s.Message())
	switch s.Code() {
	case codes.Canceled:
		return context.Canceled
	case codes.DeadlineExceeded:
		return fmt.Errorf("no answer in time: %w", context.DeadlineExceeded)
	case codes.Unauthenticated, codes.PermissionDenied:
		return fmt.Errorf("%w: %s", ErrDenied, text)
	case codes.NotFound:
		return fmt.Errorf("%w: %s", ErrNotFound, text)
	case codes.InvalidArgument, codes.Unimplemented, codes.FailedPrecondition, codes.Aborted:
		return fmt.Errorf("%w: %s", ErrRefused, text)
	case codes.Unavailable:
		if strings.Contains(text, "Database is locked") || strings.Contains(text, "Sync is in progress") {
			return fmt.Errorf("%w: %s", ErrBusy, text)
		}
		if strings.Contains(text, "server preface") {
			text += " (the device may want TLS, or a client certificate)"
		}
		return fmt.Errorf("unreachable: %s", text)
	default:
		return fmt.Errorf("%s: %s", s.Code(), text)
	}
}

// headline keeps the start of a status message. What follows can echo configuration commands, secrets included.
func headline(message string) string {
	const refusal, limit = "Device refused one or more commands", 400
	if strings.Contains(message, refusal) {
		return refusal
	}
	if detail, ok := strings.CutPrefix(message, "connection error: desc = "); ok {
		message = strings.TrimPrefix(strings.Trim(detail, `"`), "transport: ")
	}
	if end := strings.IndexAny(message, "\r\n{"); end >= 0 {
		message = message[:end]
	}
	return strings.TrimSpace(strings.ToValidUTF8(message[:min(len(message), limit)], ""))
}
