// Package backend reads intent documents from where teams keep them: files, Terraform's backends, or a command.
// It never writes to a backend, and never takes a lock. Its errors match those of package intent, and hold no credentials.
package backend

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/maphash"
	"io"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/netdrift/netdrift/intent"
)

// Source is a place that holds one document, or several that match a pattern.
// Its methods are safe for concurrent use.
type Source interface {
	// Fetch hands use a result for each document, by name, one at a time. use must not fetch again.
	// It fails only when it cannot tell which documents there are, and has then handed over none.
	Fetch(ctx context.Context, use func(Result)) error

	// Matches tells, of a name that Fetch does not give, whether it would if the document were there.
	// That is the difference between a document that has been lost and one that is no longer asked for.
	Matches(name string) bool

	// Lock looks at the lock of the document that a Result names, without taking it.
	Lock(ctx context.Context, name string) LockState

	// Changes signals that a Fetch is worthwhile. It is only a hint, so keep polling.
	// The channel is never closed, and is nil for a source that cannot be watched.
	Changes() <-chan struct{}

	Close() error
}

// Separable is a Source whose documents rest on nothing but their own content. One that joins code or a plan is not.
type Separable interface {
	// Refetch is Fetch for some of the documents that the last Fetch gave.
	Refetch(ctx context.Context, names []string, use func(Result))

	// Resume says, before the first Fetch, that the caller still has a document from an earlier Source of the same Options.
	// It takes the Version of that Result, and the Digest of its document. Fetch may then give it as Unchanged.
	Resume(name, version, digest string)
}

// Result is what a Fetch found for one document: exactly one of Document, Unchanged and Err is set.
type Result struct {
	Name      string // stable, and free of credentials
	Document  *intent.Document
	Unchanged bool // the last result of this name was good, and still holds
	Err       error
	// Version is what the backend calls this content. It is empty if that cannot tell.
	Version string
}

// LockState says who holds a state's lock.
type LockState int

// The lock states, in rising order of weight.
const (
	LockFree    LockState = iota
	LockUnknown           // the backend does not tell, or could not be asked
	LockOther             // held by something that leaves devices alone, such as a plan
	LockApply             // held by an apply, or by something that may be one
)

func (s LockState) String() string {
	return [...]string{"free", "unknown", "held", "held by an apply"}[s]
}

// A store is one kind of place that holds documents.
type store interface {
	// list names the documents, in order. Without a pattern there is one, whether or not it exists.
	list(ctx context.Context) ([]string, error)
	matches(name string) bool

	// read opens a document, unless it still has the known version. An empty version matches none.
	read(ctx context.Context, name, known string) (body io.ReadCloser, version string, err error)

	lock(ctx context.Context, name string) LockState
	close() error
}

// Open checks the options and returns their source. It does not yet reach for it.
func Open(opts Options) (Source, error) {
	if opts.Directory != "" || opts.Plan != "" {
		return openJoined(opts)
	}
	return openSource(opts)
}

func openSource(opts Options) (*source, error) {
	b, err := openStore(opts)
	if err != nil {
		return nil, err
	}
	opts.Timeout = cmp.Or(opts.Timeout, defaultTimeout)
	return &source{store: b, opts: opts, seed: maphash.MakeSeed(), last: map[string]fingerprint{}}, nil
}

func openStore(opts Options) (store, error) {
	scheme, rest, isURL := strings.Cut(opts.Location, "://")
	switch {
	case (opts.Location == "") == (len(opts.Command) == 0):
		return nil, errors.New("give either a source or a command")
	case opts.Timeout < 0:
		return nil, errors.New("the timeout is negative")
	case slices.ContainsFunc(opts.Exclude, func(glob string) bool { return !doublestar.ValidatePattern(glob) }):
		return nil, errors.New("a bracket or brace in exclude is not closed")
	case len(opts.Command) > 0:
		return &command{args: opts.Command, dir: opts.Dir}, nil
	case !isURL:
		return openFiles(opts.Location, opts.Dir)
	}
	scheme = strings.ToLower(scheme)
	switch scheme {
	case "file":
		return openFiles(rest, opts.Dir)
	case "http", "https":
		return openHTTP(opts)
	case "s3":
		return openS3(rest, opts)
	case "hcp":
		return openTFE(hcpHost+"/"+rest, opts)
	case "tfe":
		return openTFE(rest, opts)
	case "azurerm":
		return openAzure(rest, opts)
	case "gs":
		return openGCS(rest, opts)
	case "postgres", "postgresql":
		return openPostgres(opts)
	case "consul", "consul+https":
		return openConsul(scheme, rest, opts)
	}
	return nil, fmt.Errorf("no source starts with %.10s://; use a path, https, s3, hcp, tfe, azurerm, gs, postgres or consul, "+
		"or a command such as `terraform state pull`", scheme)
}

type source struct {
	store store
	opts  Options
	seed  maphash.Seed

	fetching sync.Mutex
	last     map[string]fingerprint
	listed   int // how many documents the latest Fetch found
}

// fingerprint is all that is remembered of a document: ways to know it again, cheapest first.
type fingerprint struct {
	version string
	hash    uint64
	digest  string
}

func (s *source) list(ctx context.Context) ([]string, error) {
	ctx, cancel := context.WithTimeout(ctx, s.opts.Timeout)
	defer cancel()
	names, err := s.store.list(ctx)
	return slices.DeleteFunc(names, s.excludes), err
}

func (s *source) Matches(name string) bool { return s.store.matches(name) && !s.excludes(name) }

func (s *source) excludes(name string) bool {
	return slices.ContainsFunc(s.opts.Exclude, func(glob string) bool { return glob == name || doublestar.MatchUnvalidated(glob, name) })
}

func (s *source) Fetch(ctx context.Context, use func(Result)) error {
	s.fetching.Lock()
	defer s.fetching.Unlock()

	names, err := s.list(ctx)
	for try := 0; try < rewriteTries && err == nil && s.lacksKnown(names) && sleep(ctx, rewritePause); try++ {
		names, err = s.list(ctx)
	}
	if err == nil && len(names) == 0 {
		err = fmt.Errorf("%w: nothing matches", intent.ErrAbsent)
	}
	// A document that is forgotten here is delivered in full when it is back.
	maps.DeleteFunc(s.last, func(name string, _ fingerprint) bool {
		_, listed := slices.BinarySearch(names, name)
		return err != nil || !listed
	})
	if err != nil {
		return fmt.Errorf("%s: %w", s.shownLocation(), err)
	}
	s.listed = len(names)

	s.loadAll(ctx, names, use)
	return nil
}

func (s *source) Refetch(ctx context.Context, names []string, use func(Result)) {
	s.fetching.Lock()
	defer s.fetching.Unlock()
	s.loadAll(ctx, names, use)
}

func (s *source) Resume(name, version, digest string) {
	s.fetching.Lock()
	defer s.fetching.Unlock()
	s.last[name] = fingerprint{version: version, digest: digest}
}

// shownLocation is the location without the credentials that a database's address may hold.
func (s *source) shownLocation() string {
	if database, ok := s.store.(*postgresBackend); ok {
		return database.prefix + database.pattern
	}
	return s.opts.Location
}

// forget makes the next Fetch deliver each document in full.
func (s *source) forget() {
	s.fetching.Lock()
	defer s.fetching.Unlock()
	for name := range s.last {
		s.last[name] = fingerprint{}
	}
}

// hasSeveral reports, during a Fetch, whether that found more than one document.
func (s *source) hasSeveral() bool { return s.listed > 1 }

// lacksKnown reports whether a document that the last Fetch read is not among the sorted names.
func (s *source) lacksKnown(names []string) bool {
	for name := range s.last {
		if _, listed := slices.BinarySearch(names, name); !listed {
			return true
		}
	}
	return false
}

// mayBeMidWrite reports whether a write that is under way could explain why a document did not load.
func (s *source) mayBeMidWrite(name string, err error) bool {
	partial := errors.Is(err, intent.ErrEmpty) || errors.Is(err, intent.ErrTruncated)
	if _, wasGood := s.last[name]; wasGood {
		return partial || errors.Is(err, intent.ErrAbsent)
	}
	local, isLocal := s.store.(*files)
	return partial && isLocal && local.wasJustWritten(name)
}

func (s *source) Lock(ctx context.Context, name string) LockState {
	ctx, cancel := context.WithTimeout(ctx, s.opts.Timeout)
	defer cancel()
	return s.store.lock(ctx, name)
}

func (s *source) Changes() <-chan struct{} { return s.watch(make(chan struct{}, 1)) }

// watch signals changes on a channel, unless the source is watched already. It returns the channel in use, or nil.
func (s *source) watch(changes chan struct{}) <-chan struct{} {
	if local, ok := s.store.(*files); ok {
		return local.watch(changes)
	}
	return nil
}

func (s *source) Close() error { return s.store.close() }

func reveal(secret Secret) (string, error) {
	if secret == nil {
		return "", nil
	}
	return secret()
}

func isPattern(text string) bool { return literalPrefix(text) != text }

// literalPrefix is the start that all matches of a glob share.
func literalPrefix(pattern string) string {
	if i := strings.IndexAny(pattern, "*?[{"); i >= 0 {
		return pattern[:i]
	}
	return pattern
}

// sleep reports whether the time passed before the context ended.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}
