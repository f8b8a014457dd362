package intentcache

import (
	"maps"
	"time"

	"github.com/netdrift/netdrift/intent/backend"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// state is what one poll found of an intent. It is immutable once published.
type state struct {
	polledAt  time.Time // When the latest poll of all documents began. It is zero before the first.
	loaded    bool      // Every document has been read, in this poll or an earlier one.
	listErr   error
	documents map[string]*document
	// missing holds the documents that something still rests on, and that the source no longer lists.
	missing map[string]bool
	// renamed holds the documents that the source no longer lists, and whose content it listed under another name then.
	renamed map[string]bool
	// failingSince is when the first of an unbroken run of failed polls began, or zero.
	failingSince time.Time
}

// document is the last good version of a state, plan or intent file, and how the latest poll of it went.
type document struct {
	*version
	err        error
	refused    error     // Why the present content is no good, although the source could read it.
	readAt     time.Time // When the latest poll that gave this version began.
	lock       backend.LockState
	lockReadAt time.Time // When the latest poll that read the lock began.
	savedAs    string    // The backend's name for the version, when that was last offered to savedVersions.
}

func (d *document) setLock(lock backend.LockState, readAt time.Time) {
	d.lock, d.lockReadAt = lock, readAt
	if d.version != nil && d.lockIsElsewhere {
		d.lock = max(lock, backend.LockUnknown)
	}
}

// version is one content of a document, split by target.
type version struct {
	digest, lineage string
	serial          uint64
	report          *pb.Intent
	byTarget        map[string]PackedIntent
	// lockIsElsewhere is set for a plan and for the output of show -json, whose state is another file.
	lockIsElsewhere bool
	// mayGainTargets is set if a target that is added to the config could have a part of it.
	mayGainTargets bool
	// canBeSaved is set if a later process may use this in place of parsing the document.
	canBeSaved bool
}

// parts returns each target's part of the document. It is empty for a nil or unread document.
func (d *document) parts() map[string]PackedIntent {
	if d == nil || d.version == nil {
		return nil
	}
	return d.byTarget
}

func (s *state) isPolled() bool { return !s.polledAt.IsZero() }

func (s *state) isFailing() bool { return !s.failingSince.IsZero() }

func (s *state) hasErrors() bool {
	for _, d := range s.documents {
		if d.err != nil {
			return true
		}
	}
	return s.listErr != nil || len(s.missing) > 0
}

// noteRenames carries over those of the poll before, and adds the new ones.
// A glob can catch the temporary file of a write, which must not count as a lost state for good.
func (s *state) noteRenames(old *state) {
	s.renamed = map[string]bool{}
	maps.Copy(s.renamed, old.renamed)
	maps.DeleteFunc(s.renamed, func(name string, _ bool) bool { return s.documents[name] != nil })
	var digests map[string]bool
	for name, was := range old.documents {
		if s.documents[name] != nil || was.version == nil {
			continue
		}
		if digests == nil {
			digests = s.digests()
		}
		if digests[was.digest] {
			s.renamed[name] = true
		}
	}
}

func (s *state) digests() map[string]bool {
	digests := make(map[string]bool, len(s.documents))
	for _, d := range s.documents {
		if d.version != nil {
			digests[d.digest] = true
		}
	}
	return digests
}

// hasAllLocks reports whether this poll read the lock of every document. It has not, of one that it was the first to list.
func (s *state) hasAllLocks() bool {
	for _, d := range s.documents {
		if !d.lockReadAt.Equal(s.polledAt) {
			return false
		}
	}
	return true
}

// condition is all of a state that matters to the targets on which the intent declares nothing.
type condition struct {
	polled, loaded bool
	failingSince   time.Time
	Locks
}

func (s *state) condition() condition {
	c := condition{polled: s.isPolled(), loaded: s.loaded, failingSince: s.failingSince}
	for _, d := range s.documents {
		c.add(d.lock)
	}
	return c
}

// concernsAll reports whether targets of which the cache knows no part may be waiting for this state.
// They may hold a stored copy of a document, or a finding that is held back.
func (s *state) concernsAll(old *state) bool {
	if !old.isPolled() || old.loaded != s.loaded || old.isFailing() != s.isFailing() ||
		(old.listErr == nil) != (s.listErr == nil) || len(old.documents) != len(s.documents) {
		return true
	}
	for name, d := range s.documents {
		if was := old.documents[name]; was == nil || was.version == nil && d.version != nil {
			return true
		}
	}
	return false
}
