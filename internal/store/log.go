package store

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/netdrift/netdrift/internal/config"
)

// ErrConflict means that somebody else has appended to a Log first.
var ErrConflict = errors.New("the log has moved on")

// Log is an append-only stream beside a Bucket, on the same servers. Its failures do not count against the bucket.
type Log struct {
	js     jetstream.JetStream
	config jetstream.StreamConfig
	limits limits
	// ready is set while the stream is believed to exist with its limits.
	ready atomic.Bool
}

// LogEntry is one message of a Log.
type LogEntry struct {
	// Subject is without the log's own prefix.
	Subject  string
	Data     []byte
	Sequence uint64
	Time     time.Time
}

// Log returns the log of that name, such as HISTORY. Its stream is made when it is first used.
func (b *Bucket) Log(name string, keep config.History) *Log {
	stream := strings.Replace(b.name, "STATE", name, 1)
	external := b.embedded == nil
	return &Log{
		js: b.js,
		config: jetstream.StreamConfig{
			Name: stream, Subjects: []string{stream + ".>"}, MaxAge: keep.MaxAge, MaxBytes: int64(keep.MaxBytes), Replicas: b.replicas,
		},
		limits: limits{
			maxAge:   unlessDefaulted(external && keep.MaxAgeDefaulted, keep.MaxAge),
			maxBytes: unlessDefaulted(external && keep.MaxBytesDefaulted, int64(keep.MaxBytes)),
		},
	}
}

// The names of the history's logs.
const (
	RowsLog    = "HISTORY"
	ConfigsLog = "CONFIGS"
)

// ConfigsOutlast is how much longer than the rows the configurations are kept, since each builds on earlier ones.
const ConfigsOutlast = 30 * 24 * time.Hour

// HistoryLogs returns the logs of the history by their names.
func (b *Bucket) HistoryLogs(settings config.History) map[string]*Log {
	longer := settings
	longer.MaxAge += ConfigsOutlast
	return map[string]*Log{RowsLog: b.Log(RowsLog, settings), ConfigsLog: b.Log(ConfigsLog, longer)}
}

// Clear removes every entry.
func (l *Log) Clear(ctx context.Context) error {
	stream, err := l.open(ctx)
	if err != nil {
		return err
	}
	return stream.Purge(ctx)
}

// open returns a handle on the stream with its present state.
func (l *Log) open(ctx context.Context) (jetstream.Stream, error) {
	stream, err := l.js.Stream(ctx, l.config.Name)
	if errors.Is(err, jetstream.ErrStreamNotFound) {
		stream, err = l.js.CreateStream(ctx, l.config)
	}
	if err != nil {
		return nil, fmt.Errorf("the stream %s: %w", l.config.Name, err)
	}
	if has := stream.CachedInfo().Config; !l.ready.Load() && l.limits.apply(&has) {
		stream, err = l.js.UpdateStream(ctx, has)
	}
	l.ready.Store(err == nil)
	return stream, err
}

// Bounds returns the sequences of the first and the last entry that the log has had. The first is greater if it is empty.
func (l *Log) Bounds(ctx context.Context) (first, last uint64, err error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	stream, err := l.open(ctx)
	if err != nil {
		return 0, 0, err
	}
	state := stream.CachedInfo().State
	return max(state.FirstSeq, 1), state.LastSeq, nil
}

// Last returns the latest entry on a subject, which may hold wildcards, or nil.
func (l *Log) Last(ctx context.Context, subject string) (*LogEntry, error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	stream, err := l.open(ctx)
	if err != nil {
		return nil, err
	}
	message, err := stream.GetLastMsgForSubject(ctx, l.subject(subject))
	if errors.Is(err, jetstream.ErrMsgNotFound) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	return &LogEntry{strings.TrimPrefix(message.Subject, l.subject("")), message.Data, message.Sequence, message.Time}, nil
}

// Append adds an entry, whatever came before it.
func (l *Log) Append(ctx context.Context, entry LogEntry) error {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	if !l.ready.Load() {
		if _, err := l.open(ctx); err != nil {
			return err
		}
	}
	_, err := l.js.Publish(ctx, l.subject(entry.Subject), entry.Data)
	l.ready.Store(err == nil)
	return err
}

// AppendAfter adds entries in order, but only directly after the entry with that sequence. On an error, some may have been added.
func (l *Log) AppendAfter(ctx context.Context, last uint64, entries []LogEntry) error {
	for i, entry := range entries {
		bounded, cancel := context.WithTimeout(ctx, callTimeout)
		_, err := l.js.Publish(bounded, l.subject(entry.Subject), entry.Data, jetstream.WithExpectLastSequence(last+uint64(i)))
		cancel()
		if refusal, ok := errors.AsType[*jetstream.APIError](err); ok && refusal.ErrorCode == jetstream.JSErrCodeStreamWrongLastSequence {
			return ErrConflict
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Start says where a Scan begins: at a sequence or, without one, at a time.
type Start struct {
	Sequence uint64
	Time     time.Time
}

// Scan passes the entries on a subject, which may hold wildcards, to yield in order until that returns false.
func (l *Log) Scan(ctx context.Context, subject string, start Start, yield func(LogEntry) bool) error {
	consumer, err := l.consumer(ctx, subject, start)
	if err != nil {
		return err
	}
	defer func() {
		closing, cancel := context.WithTimeout(context.WithoutCancel(ctx), callTimeout)
		defer cancel()
		_ = l.js.DeleteConsumer(closing, l.config.Name, consumer.CachedInfo().Name) // One that is left expires.
	}()
	pending := consumer.CachedInfo().NumPending
	if pending == 0 {
		return nil
	}
	const batchBytes = 2 << 20 // It is above the size of one entry, and far below what makes a slow consumer.
	messages, err := consumer.Messages(jetstream.PullMaxBytes(batchBytes))
	if err != nil {
		return err
	}
	defer messages.Stop()
	defer context.AfterFunc(ctx, messages.Stop)()
	for delivered := uint64(1); delivered <= pending; delivered++ {
		message, err := messages.Next(jetstream.NextMaxWait(scanTimeout))
		if err != nil {
			return errors.Join(ctx.Err(), err)
		}
		metadata, err := message.Metadata()
		if err != nil {
			return err
		}
		if metadata.Sequence.Consumer != delivered {
			return fmt.Errorf("a message of %s was lost on its way; try again", l.config.Name)
		}
		entry := LogEntry{strings.TrimPrefix(message.Subject(), l.subject("")), message.Data(), metadata.Sequence.Stream, metadata.Timestamp}
		if !yield(entry) || metadata.NumPending == 0 {
			break
		}
	}
	return nil
}

// scanTimeout bounds the search for one entry.
const scanTimeout = 30 * time.Second

func (l *Log) consumer(ctx context.Context, subject string, start Start) (jetstream.Consumer, error) {
	ctx, cancel := context.WithTimeout(ctx, scanTimeout)
	defer cancel()
	stream, err := l.open(ctx)
	if err != nil {
		return nil, err
	}
	settings := jetstream.ConsumerConfig{
		FilterSubject: l.subject(subject), AckPolicy: jetstream.AckNonePolicy, MemoryStorage: true, Replicas: 1, InactiveThreshold: 5 * time.Minute,
	}
	if start.Sequence > 0 {
		settings.DeliverPolicy, settings.OptStartSeq = jetstream.DeliverByStartSequencePolicy, start.Sequence
	} else if !start.Time.IsZero() {
		settings.DeliverPolicy, settings.OptStartTime = jetstream.DeliverByStartTimePolicy, &start.Time
	}
	return stream.CreateConsumer(ctx, settings)
}

func (l *Log) subject(subject string) string { return l.config.Name + "." + subject }
