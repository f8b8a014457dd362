package backend

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"hash/maphash"
	"io"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/netdrift/netdrift/intent"
)

// turns bounds the documents that all sources hold between reading and handing over, and so the memory of a start.
var turns = semaphore{taken: make(chan struct{}, runtime.GOMAXPROCS(0)+1)}

// stallTime is how long all turns may stand still, as on a file server that hangs, before others go on without one.
const stallTime = 2 * time.Second

// semaphore hands out a bounded number of turns. Whoever waits gives up when no turn has ended for stallTime.
type semaphore struct {
	taken chan struct{}
	ended atomic.Int64
}

func (t *semaphore) tryTake() bool {
	select {
	case t.taken <- struct{}{}:
		return true
	default:
		return false
	}
}

// take reports whether it got a turn, which end must then give back.
func (t *semaphore) take(ctx context.Context) bool {
	for {
		ended := t.ended.Load()
		select {
		case t.taken <- struct{}{}:
			return true
		case <-ctx.Done():
			return false
		case <-time.After(stallTime):
			if t.ended.Load() == ended {
				return false
			}
		}
	}
}

func (t *semaphore) end() {
	t.ended.Add(1)
	<-t.taken
}

// load is one reading of a document. The rest may be used once parsed is closed.
type load struct {
	name    string
	hasTurn bool
	parsed  chan struct{}

	document *intent.Document
	found    fingerprint
	err      error
}

// loader reads a source's documents one after another, parses them on all cores, and hands them over in order.
type loader struct {
	*source
	use   func(Result)
	queue []*load
	// tries is how often a document that may be in the middle of a write is read again.
	tries int
}

func (s *source) loadAll(ctx context.Context, names []string, use func(Result)) {
	l := &loader{source: s, use: use, tries: rewriteTries}
	for _, name := range names {
		next := s.start(ctx, name, func() bool { return l.awaitTurn(ctx) })
		l.queue = append(l.queue, next)
		for len(l.queue) > 0 && (!next.hasTurn || len(l.queue) > cap(turns.taken)) {
			l.handOver(ctx)
		}
	}
	for len(l.queue) > 0 {
		l.handOver(ctx)
	}
}

// awaitTurn gives back the loader's own turns before it waits for those of others.
func (l *loader) awaitTurn(ctx context.Context) bool {
	for !turns.tryTake() {
		if len(l.queue) == 0 {
			return turns.take(ctx)
		}
		l.handOver(ctx)
	}
	return true
}

// handOver passes on the first document of the queue.
func (l *loader) handOver(ctx context.Context) {
	first := l.queue[0]
	l.queue[0], l.queue = nil, l.queue[1:]
	if first.hasTurn {
		defer turns.end()
	}
	name := first.name
	document, err := l.finish(ctx, first)
	for try := 0; try < l.tries && l.mayBeMidWrite(name, err) && sleep(ctx, rewritePause); try++ {
		document, err = l.finish(ctx, l.start(ctx, name, func() bool { return false }))
	}
	if l.mayBeMidWrite(name, err) {
		l.tries = 0 // Waiting did not help, and a thousand broken documents must not take minutes.
	}
	switch {
	case errors.Is(err, errUnchanged):
		l.use(Result{Name: name, Unchanged: true, Version: l.last[name].version})
	case err != nil:
		delete(l.last, name)
		l.use(Result{Name: name, Err: fmt.Errorf("%s: %w", name, err)})
	default:
		l.use(Result{Name: name, Document: document, Version: l.last[name].version})
	}
}

// start opens a document, and parses it in the background if it gets a turn.
func (s *source) start(ctx context.Context, name string, takeTurn func() bool) *load {
	ctx, cancel := context.WithTimeout(ctx, s.opts.Timeout)
	last := s.last[name]
	l := &load{name: name, parsed: make(chan struct{}), found: last}
	body, version, err := s.store.read(ctx, name, last.version)
	if err != nil {
		cancel()
		l.err = err
		close(l.parsed)
		return l
	}
	l.found = fingerprint{version: version, digest: last.digest}

	// A download takes no turn until it has ended, since servers may be slow.
	var content io.Reader = body
	_, isAtHand := s.store.(*files)
	if !isAtHand {
		var head []byte
		head, l.err = io.ReadAll(io.LimitReader(body, maxPrehashed))
		content, isAtHand = io.MultiReader(bytes.NewReader(head), body), len(head) < maxPrehashed
	}
	parse := func() {
		defer close(l.parsed)
		defer cancel()
		defer body.Close()
		if l.err == nil {
			l.document, l.found.hash, l.err = s.parse(name, content, last.hash)
		}
	}
	l.hasTurn = isAtHand && l.err == nil && takeTurn()
	if l.hasTurn {
		go parse()
	} else {
		parse()
	}
	return l
}

// heads holds the buffers for the starts of documents, of which intent.Parse keeps nothing.
var heads = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// parse returns errUnchanged for content that has the known hash. The hash of long content is 0.
func (s *source) parse(name string, content io.Reader, known uint64) (document *intent.Document, hash uint64, err error) {
	buffer, _ := heads.Get().(*bytes.Buffer)
	defer heads.Put(buffer)
	buffer.Reset()
	if _, err := buffer.ReadFrom(io.LimitReader(content, maxPrehashed)); err != nil {
		return nil, 0, err
	}
	head := buffer.Bytes()
	whole := io.MultiReader(bytes.NewReader(head), content)
	if len(head) < maxPrehashed {
		hash, whole = maphash.Bytes(s.seed, head), bytes.NewReader(head)
		if hash == known {
			return nil, hash, errUnchanged
		}
	}
	passphrase, err := reveal(s.opts.Passphrase)
	if err != nil {
		return nil, 0, err
	}
	how := intent.Options{File: name, Providers: s.opts.Providers, Passphrase: passphrase, DataSources: s.opts.Directory != ""}
	document, err = intent.Parse(whole, how)
	return document, hash, err
}

// finish waits for a load, and remembers its document. It returns errUnchanged if that is the one from before.
func (s *source) finish(ctx context.Context, l *load) (*intent.Document, error) {
	<-l.parsed
	if s.opts.Snapshots && errors.Is(l.err, intent.ErrNotIntent) {
		l.document, l.err = s.loadSnapshot(ctx, l.name)
	}
	if l.err == nil && l.document.Digest == l.found.digest {
		l.err = errUnchanged
	} else if l.err == nil {
		l.found.digest = l.document.Digest
	}
	if l.err == nil || errors.Is(l.err, errUnchanged) {
		s.last[l.name] = l.found
	}
	return l.document, l.err
}

// loadSnapshot reads a document again from its start, since Parse has consumed an unknown part of it.
func (s *source) loadSnapshot(ctx context.Context, name string) (*intent.Document, error) {
	ctx, cancel := context.WithTimeout(ctx, s.opts.Timeout)
	defer cancel()
	body, _, err := s.store.read(ctx, name, "")
	if err != nil {
		return nil, err
	}
	defer body.Close()
	return intent.ReadSnapshot(body)
}
