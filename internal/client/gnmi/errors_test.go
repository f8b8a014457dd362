package gnmi

import (
	"context"
	"errors"
	"strings"
	"testing"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
)

func TestExplain(t *testing.T) {
	for _, c := range []struct {
		code    codes.Code
		message string
		want    error
	}{
		{codes.Unauthenticated, "bad login", ErrDenied},
		{codes.Unavailable, "Database is locked for writing", ErrBusy},
		{codes.DeadlineExceeded, "", context.DeadlineExceeded},
		{codes.InvalidArgument, `{"error-message": "Device refused one or more commands", "bad-command": "key CANARY-1"}`, ErrRefused},
		{codes.InvalidArgument, "invalid value\nkey CANARY-1", ErrRefused},
	} {
		if err := explain(status.New(c.code, c.message)); !errors.Is(err, c.want) || strings.Contains(err.Error(), "CANARY") {
			t.Errorf("%v %q gave %q, want %q and no secret", c.code, c.message, err, c.want)
		}
	}
}
