package store

import (
	"context"

	"github.com/nats-io/nats.go/jetstream"
)

// Remediation returns the remediators' bucket, and the client with which to publish beside it.
// It returns jetstream.ErrBucketNotFound on an external broker that no remediator has used yet.
func (b *Broker) Remediation(ctx context.Context) (jetstream.KeyValue, jetstream.JetStream, error) {
	bucket, err := b.js.KeyValue(ctx, "NETDRIFT_REMEDIATION")
	return bucket, b.js, err
}
