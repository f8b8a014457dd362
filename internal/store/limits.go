package store

import (
	"cmp"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

// unlimited is how the server reports a limit that was left at zero.
const unlimited = -1

// limits are the settings of an existing stream that netdrift is to set. A nil one is left to the stream's administrator.
type limits struct {
	maxAge   *time.Duration
	maxBytes *int64
	replicas *int
}

// unlessDefaulted returns a setting, or nil if it is only a default.
func unlessDefaulted[T any](defaulted bool, value T) *T {
	if defaulted {
		return nil
	}
	return &value
}

// apply sets the limits in a stream's config, and reports whether that changed it.
func (l limits) apply(stream *jetstream.StreamConfig) (changed bool) {
	before := *stream
	if l.maxAge != nil {
		stream.MaxAge = *l.maxAge
	}
	if l.maxBytes != nil {
		stream.MaxBytes = cmp.Or(*l.maxBytes, unlimited)
	}
	if l.replicas != nil {
		stream.Replicas = max(*l.replicas, 1)
	}
	if stream.MaxAge > 0 {
		stream.Duplicates = min(stream.Duplicates, stream.MaxAge) // The server refuses a longer window.
	}
	return stream.MaxAge != before.MaxAge || stream.MaxBytes != before.MaxBytes || stream.Replicas != before.Replicas
}
