package store

import (
	"context"
	"crypto/rand"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"path/filepath"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/netdrift/netdrift/alerts"
	"github.com/netdrift/netdrift/internal/config"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

const (
	everyEvent = "netdrift.>"
	// duplicateWindow is how long a retry of one event is stored only once.
	duplicateWindow = time.Hour
)

// Broker is where events go.
type Broker struct {
	*conn
	stream atomic.Pointer[jetstream.Stream]
	seen   atomic.Pointer[alerts.Stream]
}

// OpenBroker starts the embedded broker, or turns to an external one without waiting for it.
// The embedded one knows a remediator by the API's token.
func OpenBroker(settings config.NATS, dir *Dir, apiToken func() (string, error), log *slog.Logger) (*Broker, error) {
	log = log.With("nats", "events")
	open := func() (*conn, error) {
		return connectEmbedded(settings, filepath.Join(dir.path, "events"), apiToken, log)
	}
	if settings.URL != "" {
		open = func() (*conn, error) { return connectExternal(settings, log) }
	}
	c, err := open()
	if err != nil {
		return nil, err
	}
	b := &Broker{conn: c}
	c.isOutdated = b.isStreamReplaced
	c.supervise(func(ctx context.Context) error {
		if c.embedded != nil { // whose clients may create no stream
			if _, err := OpenRemediationBucket(ctx, b.js, 1); err != nil {
				return err
			}
		}
		return b.declareStream(ctx, settings)
	})
	return b, nil
}

func connectExternal(settings config.NATS, log *slog.Logger, more ...nats.Option) (*conn, error) {
	options, err := settings.ClientOptions()
	if err != nil {
		return nil, err
	}
	options = append(options, nats.PingInterval(pingEvery))
	return connect(settings.URL, append(options, more...), nil, log)
}

func connectEmbedded(settings config.NATS, dir string, apiToken func() (string, error), log *slog.Logger) (*conn, error) {
	host, portText, _ := net.SplitHostPort(settings.Listen) // the config has checked it
	port, _ := strconv.Atoi(portText)
	if port == 0 {
		port = server.RANDOM_PORT
	}
	auth := &authenticator{settings: settings, ownToken: rand.Text(), apiToken: apiToken, log: log, dir: filepath.Join(dir, "remediators")}
	if err := auth.loadProtected(); err != nil {
		return nil, err
	}
	options := &server.Options{Host: host, Port: port, CustomClientAuthentication: auth, AuthTimeout: 10}
	if settings.TLS.CertFile != "" {
		options.TLSTimeout = 10
		options.TLSConfig = &tls.Config{
			MinVersion:     tls.VersionTLS12,
			GetCertificate: func(*tls.ClientHelloInfo) (*tls.Certificate, error) { return settings.TLS.Certificate() },
		}
	}
	embedded, err := startEmbedded(dir, options, log)
	if err != nil {
		return nil, fmt.Errorf("nats.listen %s: %w", settings.Listen, err)
	}
	auth.setBroker(embedded)
	c, err := connect("", []nats.Option{nats.Token(auth.ownToken)}, embedded, log)
	if err != nil {
		embedded.stop()
		return nil, err
	}
	if err := auth.forwardUnnamed(c.nats); err != nil {
		c.nats.Close()
		embedded.stop()
		return nil, err
	}
	return c, nil
}

// declareStream sets only what the config speaks of, and leaves the rest to the stream's administrator.
func (b *Broker) declareStream(ctx context.Context, settings config.NATS) error {
	stream, err := b.js.Stream(ctx, pb.Stream)
	if err != nil && !errors.Is(err, jetstream.ErrStreamNotFound) {
		return err
	}
	exists := err == nil
	want := jetstream.StreamConfig{Name: pb.Stream, Description: "netdrift's events", Subjects: []string{everyEvent}, Duplicates: duplicateWindow}
	var defaulted config.NATSDefaulted
	if exists {
		want, defaulted = stream.CachedInfo().Config, settings.Defaulted
	}
	if b.embedded != nil {
		want.Duplicates = duplicateWindow // It grows back with max_age.
	}
	changed := limits{
		maxAge:   unlessDefaulted(defaulted.MaxAge, settings.MaxAge),
		maxBytes: unlessDefaulted(defaulted.MaxBytes, int64(settings.MaxBytes)),
		replicas: unlessDefaulted(defaulted.Replicas, settings.Replicas),
	}.apply(&want)
	if changed || !exists {
		stream, err = b.js.CreateOrUpdateStream(ctx, want)
	}
	if err == nil {
		b.stream.Store(&stream)
		b.seen.Store(&alerts.Stream{Created: stream.CachedInfo().Created, MaxAge: stream.CachedInfo().Config.MaxAge})
	}
	return err
}

// isStreamReplaced reports whether the stream has been deleted. No call fails if another instance has made it again first.
func (b *Broker) isStreamReplaced(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, time.Second) // A recheck may be waiting.
	defer cancel()
	stream, err := b.js.Stream(ctx, pb.Stream)
	if err != nil {
		return errors.Is(err, jetstream.ErrStreamNotFound)
	}
	return !stream.CachedInfo().Created.Equal(b.Stream().Created)
}

// OpenRemediationBucket returns where remediators keep their limits, and makes it if need be.
// It remembers for longer than the stream does.
func OpenRemediationBucket(ctx context.Context, js jetstream.JetStream, replicas int) (jetstream.KeyValue, error) {
	const name = "NETDRIFT_REMEDIATION"
	kv, err := js.KeyValue(ctx, name)
	if errors.Is(err, jetstream.ErrBucketNotFound) {
		kv, err = js.CreateKeyValue(ctx, jetstream.KeyValueConfig{Bucket: name, TTL: 30 * 24 * time.Hour, MaxBytes: 64 << 20, Replicas: replicas})
	}
	if err != nil {
		return nil, fmt.Errorf("opening the bucket %s: %w", name, err)
	}
	return kv, nil
}

// URL returns where subscribers reach the embedded broker, or "" if it is external.
func (b *Broker) URL() string {
	if b.embedded == nil {
		return ""
	}
	return b.embedded.current().ClientURL()
}

// Publish returns once the stream has the message.
func (b *Broker) Publish(ctx context.Context, message *nats.Msg) error {
	return b.markHealthy(b.call(ctx, func(ctx context.Context) error {
		_, err := b.js.PublishMsg(ctx, message)
		if isTooLarge(err) {
			return fmt.Errorf("%w: %w", alerts.ErrTooLarge, err)
		}
		if errors.Is(err, context.DeadlineExceeded) {
			b.fail(err) // even by the caller's deadline: a stream whose disk has been full never answers again
		}
		return err
	}))
}

// Stream returns what was last seen of the stream.
func (b *Broker) Stream() alerts.Stream {
	if seen := b.seen.Load(); seen != nil {
		return *seen
	}
	return alerts.Stream{}
}

// Latest returns the body of the stream's last message on a subject, which may hold wildcards, or nil.
func (b *Broker) Latest(ctx context.Context, subject string) (body []byte, err error) {
	err = b.call(ctx, func(ctx context.Context) error {
		message, err := (*b.stream.Load()).GetLastMsgForSubject(ctx, subject)
		if err == nil {
			body = message.Data
		} else if errors.Is(err, jetstream.ErrMsgNotFound) {
			return nil
		}
		return err
	})
	return body, err
}

// Follow passes the body of each event from now on to handle, until the result is stopped.
func (b *Broker) Follow(ctx context.Context, handle func(body []byte)) (following jetstream.ConsumeContext, err error) {
	err = b.call(ctx, func(ctx context.Context) error {
		consumer, err := b.js.OrderedConsumer(ctx, pb.Stream, jetstream.OrderedConsumerConfig{DeliverPolicy: jetstream.DeliverNewPolicy})
		if err == nil {
			following, err = consumer.Consume(func(message jetstream.Msg) { handle(message.Data()) })
		}
		return err
	})
	return following, err
}
