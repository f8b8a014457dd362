package history

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/netdrift/netdrift/internal/assess"
	"github.com/netdrift/netdrift/internal/daemon/wait"
	"github.com/netdrift/netdrift/internal/platform"
	"github.com/netdrift/netdrift/internal/store"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

const (
	// wholeEvery is the longest time between two whole versions of a watched target.
	wholeEvery = store.ConfigsOutlast
	// maxDeltas bounds the versions that must be decoded to get one.
	maxDeltas = 200
	// maxQueued bounds the versions of one target that wait to be stored. Past it, a newer one replaces the last.
	maxQueued = 3
	// restFactor is how many times longer the writer rests than it works, so that a fleet's findings come first.
	restFactor = 9
	// burst is how much work the writer does at once before it starts to rest.
	burst = 200 * time.Millisecond
)

// Configs is the history of the targets' configurations. It is safe across goroutines.
type Configs struct {
	log    *store.Log
	logger *slog.Logger
	woken  chan struct{}

	compressor compressor // Only Run uses it.

	mu    sync.Mutex
	queue []*Series // Those with versions that wait, each once.
}

// NewConfigs returns the configurations in a log. Keep Run running.
func NewConfigs(log *store.Log, logger *slog.Logger) *Configs {
	return &Configs{log: log, logger: logger, woken: make(chan struct{}, 1)}
}

// Series takes the versions of one target's configuration.
type Series struct {
	configs  *Configs
	target   string
	platform platform.Platform

	waiting []reading // The lock of Configs guards it.

	// Only Run uses these. The tree shares its memory with the live one.
	stored  assess.Storable
	digest  digest
	wholeAt time.Time
	deltas  int
}

type reading struct {
	config assess.Storable
	at     time.Time
}

// Series starts the versions of a target, for as long as this instance watches it.
func (c *Configs) Series(target string, p platform.Platform) *Series {
	return &Series{configs: c, target: target, platform: p}
}

// Add has the target's configuration stored, as it is from a time on. It does not block.
func (s *Series) Add(config assess.Storable, at time.Time) {
	c := s.configs
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(s.waiting) == 0 {
		c.queue = append(c.queue, s)
	}
	s.waiting = append(s.waiting[:min(len(s.waiting), maxQueued-1)], reading{config, at})
	wait.Signal(c.woken)
}

// next returns the version that has waited longest, or a nil Series.
func (c *Configs) next() (*Series, reading) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.queue) == 0 {
		return nil, reading{}
	}
	s := c.queue[0]
	r := s.waiting[0]
	c.queue, s.waiting = c.queue[1:], slices.Delete(s.waiting, 0, 1)
	if len(s.waiting) > 0 {
		c.queue = append(c.queue, s)
	}
	return s, r
}

// Run stores the versions until ctx ends.
func (c *Configs) Run(ctx context.Context) {
	var restedAt time.Time // When the rest that the work so far has earned is over.
	for ctx.Err() == nil {
		s, r := c.next()
		if s == nil {
			select {
			case <-c.woken:
			case <-ctx.Done():
			}
			continue
		}
		started := time.Now()
		for logged := false; ; logged = true {
			err := s.store(ctx, r)
			if err == nil || !wait.Sleep(ctx, time.Second) {
				break
			}
			if !logged {
				c.logger.Error("a configuration cannot be added to the history; trying again", "target", s.target, "err", err)
			}
			started = time.Now()
		}
		if restedAt.Before(started) {
			restedAt = started
		}
		restedAt = restedAt.Add((1 + restFactor) * time.Since(started))
		wait.Sleep(ctx, time.Until(restedAt)-restFactor*burst)
	}
}

func (s *Series) store(ctx context.Context, r reading) error {
	content, err := r.config.Encode(s.platform)
	if err != nil {
		s.configs.logger.Error("a configuration cannot be encoded for the history", "target", s.target, "err", err)
		return nil // Another attempt would fail alike.
	}
	subject, sum := pb.Token(s.target), digestOf(content)
	if !s.stored.Tree.Exists() {
		if err := s.resume(ctx, subject); err != nil {
			return err
		}
	}
	recent := r.at.Sub(s.wholeAt) < wholeEvery-48*time.Hour // A watched target is added at least daily.
	if recent && sum == s.digest {
		s.stored = r.config
		return nil
	}
	var base []byte
	if recent && s.stored.Tree.Exists() && s.deltas < maxDeltas {
		base, _ = s.stored.Encode(s.platform) // It has been encoded before, and the digest is checked.
	}
	if digestOf(base) != s.digest {
		base = nil
	}
	entries, err := s.configs.compressor.encodeVersion(subject, r.at, content, base)
	for i := 0; i < len(entries) && err == nil; i++ {
		err = s.configs.log.Append(ctx, entries[i])
	}
	if err != nil {
		s.stored = assess.Storable{} // The write may have arrived all the same.
		return err
	}
	s.stored, s.digest = r.config, sum
	s.deltas++
	if base == nil {
		s.wholeAt, s.deltas = r.at, 0
	}
	return nil
}

// resume goes on from the latest stored version if that is whole, so that a restart does not store every target again.
func (s *Series) resume(ctx context.Context, subject string) error {
	s.digest, s.wholeAt, s.deltas = digest{}, time.Time{}, 0
	entry, err := s.configs.log.Last(ctx, subject)
	if err != nil || entry == nil {
		return err
	}
	if header, _, err := readHeader(entry.Data); err == nil && header.isWhole() && header.Part+1 == header.Parts {
		s.digest, s.wholeAt = header.Digest, time.Unix(0, header.ReadAt)
	}
	return nil
}

// At returns a target's configuration as it was at a time, and when it was first read so. It is nil if none is kept.
func (c *Configs) At(ctx context.Context, target string, at time.Time) (content []byte, readAt time.Time, err error) {
	chain, err := c.chain(ctx, target, at, at.Add(-wholeEvery))
	if err == nil && len(chain) == 0 {
		chain, err = c.chain(ctx, target, at, time.Time{}) // The target was not watched for a while.
	}
	for i := 0; i < len(chain) && err == nil; i++ {
		content, err = chain[i].decode(content)
		readAt = time.Unix(0, chain[i].ReadAt)
	}
	return content, readAt, err
}

// chain returns the last whole version that was stored after from and read until at, and the deltas that follow it until then.
func (c *Configs) chain(ctx context.Context, target string, at, from time.Time) (chain []version, err error) {
	var current version
	var damage error
	err = c.log.Scan(ctx, pb.Token(target), store.Start{Time: from}, func(entry store.LogEntry) bool {
		var header versionHeader
		var part []byte
		header, part, damage = readHeader(entry.Data)
		if damage != nil || header.ReadAt > at.UnixNano() {
			return false
		}
		switch {
		case header.Part == 0:
			current = version{header, slices.Clone(part)}
		case header.Part == current.Part+1 && header.Digest == current.Digest:
			current = version{header, append(current.frame, part...)}
		default:
			return true // Its beginning is not in the scan.
		}
		switch {
		case current.Part+1 < current.Parts:
		case current.isWhole():
			chain = []version{current}
		case len(chain) > 0 && chain[len(chain)-1].Digest == current.Base:
			chain = append(chain, current)
		}
		return true
	})
	return chain, errors.Join(err, damage)
}
