// Package web is the daemon's HTTP side: metrics, probes, and the JSON API with its client. It also serves the status page.
package web

import (
	"context"
	"errors"

	"github.com/netdrift/netdrift/internal/web/page"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// A Backend wraps these errors to choose the answer's status, and a Client wraps them again.
// Any other error from a Backend is answered with 503, or from Reload with 500.
var (
	ErrNotFound   = errors.New("not found")
	ErrBadRequest = errors.New("bad request")
)

// Backend is the daemon as this package sees it. It is safe across goroutines.
// The slices and messages that it returns are shared, and are never changed here.
type Backend interface {
	// Its AddSilence is given a checked silence that has both of its times and no id,
	// and its Accept a request with exactly one of ids, plan and baseline.
	page.Backend
	RepairBackend

	// Token returns the secret that a request needs in order to change anything.
	Token() (string, error)
	Reload(ctx context.Context) error

	// Events yields events from now on. The Backend closes the channel when ctx ends, or if the reader falls behind.
	Events(ctx context.Context) (<-chan *pb.Event, error)
}
