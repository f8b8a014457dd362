// Package backup writes all that a daemon has stored to one file, and reads it back.
//
// The file is gzip of JSON lines: a header, an item for each stored value and each entry of the history, and an end.
// It does not depend on how NATS keeps its data, so it moves a daemon between hosts, and into or out of a cluster.
package backup

import (
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/netdrift/netdrift/alerts"
	"github.com/netdrift/netdrift/internal/store"
	"github.com/netdrift/netdrift/model"
)

const (
	format = 1
	// maxLine is above the largest record, in base64.
	maxLine = 1 << 30
)

type header struct {
	Format  int       `json:"netdrift_backup"`
	Time    time.Time `json:"time"`
	MaskKey []byte    `json:"mask_key"`
}

type item struct {
	// Log names the log that has the entry. It is empty for a value of the bucket.
	Log  string `json:"log,omitempty"`
	Key  string `json:"key,omitempty"`
	Data []byte `json:"data,omitempty"`
	End  bool   `json:"end,omitempty"`
}

// Stored is where a daemon keeps things.
type Stored struct {
	Bucket *store.Bucket
	// Logs holds the history by the logs' names.
	Logs map[string]*store.Log
}

// Write may run beside a daemon. Each target's record is then whole, and as of some moment during the backup.
func Write(ctx context.Context, w io.Writer, from Stored, key model.MaskKey) error {
	compressed := gzip.NewWriter(w)
	lines := json.NewEncoder(compressed)
	keys, err := from.keys(ctx)
	if err != nil {
		return err
	}
	if err := lines.Encode(header{Format: format, Time: time.Now().UTC(), MaskKey: key[:]}); err != nil {
		return err
	}
	for _, name := range keys {
		value, _, err := from.Bucket.Get(ctx, name)
		if err == nil && value != nil {
			err = lines.Encode(item{Key: name, Data: value})
		}
		if err != nil {
			return err
		}
	}
	for name, log := range from.Logs {
		var writeErr error
		err := log.Scan(ctx, ">", store.Start{}, func(entry store.LogEntry) bool {
			writeErr = lines.Encode(item{Log: name, Key: entry.Subject, Data: entry.Data})
			return writeErr == nil
		})
		if err != nil || writeErr != nil {
			return errors.Join(err, writeErr)
		}
	}
	return errors.Join(lines.Encode(item{End: true}), compressed.Close())
}

// keys lists the values. The key for masks has its place in the header, and a chunk is part of another value.
func (s Stored) keys(ctx context.Context) (keys []string, err error) {
	all, err := s.Bucket.Keys(ctx, "*")
	for _, key := range all {
		if !strings.HasPrefix(key, "chunk.") && key != store.MaskKeyName {
			keys = append(keys, key)
		}
	}
	return keys, err
}

// IsEmpty reports whether no daemon has stored anything.
func (s Stored) IsEmpty(ctx context.Context) (bool, error) {
	keys, err := s.keys(ctx)
	return len(keys) == 0, err
}

// Summary is what a backup holds.
type Summary struct {
	Time    time.Time
	MaskKey model.MaskKey
	Targets int
	// Entries counts the entries of the history.
	Entries int
}

// Check reads a backup to its end, and changes nothing.
func Check(r io.Reader) (Summary, error) { return read(r, func(item) error { return nil }) }

// Restore replaces all that is stored by a backup that Check has passed. No daemon may be running.
func Restore(ctx context.Context, r io.Reader, into Stored) error {
	if err := into.clear(ctx); err != nil {
		return err
	}
	_, err := read(r, func(it item) error {
		if it.Log != "" {
			log := into.Logs[it.Log]
			if log == nil {
				return fmt.Errorf("it has a log named %.40q, which needs a newer release", it.Log)
			}
			return log.Append(ctx, store.LogEntry{Subject: it.Key, Data: it.Data})
		}
		_, err := into.Bucket.Put(ctx, it.Key, alerts.MarkRestored(it.Key, it.Data), 0)
		return err
	})
	return err
}

func (s Stored) clear(ctx context.Context) error {
	for _, log := range s.Logs {
		if err := log.Clear(ctx); err != nil {
			return err
		}
	}
	return s.Bucket.Clear(ctx)
}

func read(r io.Reader, use func(item) error) (Summary, error) {
	errNoBackup := errors.New("it is not a file that netdrift backup wrote")
	compressed, err := gzip.NewReader(r)
	if err != nil {
		return Summary{}, errNoBackup
	}
	line := &io.LimitedReader{R: compressed, N: 1 << 20}
	lines := json.NewDecoder(line)
	var h header
	if lines.Decode(&h) != nil || h.Format == 0 {
		return Summary{}, errNoBackup
	}
	if h.Format != format || len(h.MaskKey) != len(model.MaskKey{}) {
		return Summary{}, fmt.Errorf("it has format %d, which needs a newer release", h.Format)
	}
	summary := Summary{Time: h.Time, MaskKey: model.MaskKey(h.MaskKey)}
	for number := 2; ; number++ {
		var it item
		line.N = maxLine
		if err := lines.Decode(&it); err != nil {
			return summary, fmt.Errorf("it is damaged or cut short at line %d: %w", number, err)
		}
		switch {
		case it.End:
			if _, err := io.Copy(io.Discard, line); err != nil { // The checksum comes last.
				return summary, fmt.Errorf("it is damaged or cut short: %w", err)
			}
			return summary, nil
		case it.Log != "":
			summary.Entries++
		case strings.HasPrefix(it.Key, "target."):
			summary.Targets++
		}
		if err := use(it); err != nil {
			return summary, err
		}
	}
}
