package intentcache

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/netdrift/netdrift/intent"
	"github.com/netdrift/netdrift/internal/assess"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// Statuses returns the status of each intent, by name.
func (c *Cache) Statuses() []*pb.Intent {
	states := map[string]*state{}
	for name, latest := range c.states.Range {
		states[name.(string)] = latest.(*state)
	}
	var statuses []*pb.Intent
	for _, name := range slices.Sorted(maps.Keys(states)) {
		status, _ := states[name].status(name) // The status holds the error's text.
		statuses = append(statuses, status)
	}
	return statuses
}

// status sums up the documents. The error is the first cause for which the intent is not up.
func (s *state) status(intentName string) (*pb.Intent, error) {
	var documents []assess.DocumentStatus
	for _, name := range slices.Sorted(maps.Keys(s.documents)) {
		d := s.documents[name]
		document := assess.DocumentStatus{Name: name, Err: d.err}
		if d.version != nil {
			document.Report = d.report
		}
		documents = append(documents, document)
	}
	for _, name := range slices.Sorted(maps.Keys(s.missing)) {
		err := fmt.Errorf("%s: %w: it was there before; if it is gone for good, add it to the intent's exclude", name, intent.ErrAbsent)
		documents = append(documents, assess.DocumentStatus{Name: name, Err: err})
	}
	listErr := s.listErr
	if !s.isPolled() {
		listErr = assess.ErrNotRead
	}
	status, err := assess.IntentStatus(intentName, listErr, documents)
	if s.isFailing() {
		status.UnreadableSince = timestamppb.New(s.failingSince)
	}
	return status, err
}

// Report is how an intent stands, for the events about it.
type Report struct {
	Status *pb.Intent
	// Reason says in one word why the intent is not up.
	Reason   string
	Versions map[string]Version
	// Missing lists documents that have dropped out of their glob. Pass it to ReportMissing, and ask again.
	Missing []assess.DocumentName
}

// Version places a document in its history.
type Version struct {
	Serial  uint64 `json:"serial"`
	Lineage string `json:"lineage"`
	// Declares is set if the document declares anything on a target.
	Declares bool `json:"shared,omitempty"`
}

// Report goes only by polls that began after since, and is nil until there has been one.
// A document of earlier that declared something stays among the versions while it is missing.
func (c *Cache) Report(intentName string, since time.Time, earlier map[string]Version) *Report {
	c.mu.Lock()
	p := c.pollers[intentName]
	if p == nil || !p.state.polledAt.After(since) {
		c.mu.Unlock()
		return nil
	}
	s := p.state
	c.mu.Unlock()

	status, err := s.status(intentName)
	report := &Report{Status: status, Reason: reasonOf(err), Versions: map[string]Version{}}
	for name, d := range s.documents {
		if d.version != nil && d.readAt.After(since) {
			report.Versions[name] = Version{Serial: d.serial, Lineage: d.lineage, Declares: len(d.byTarget) > 0}
		}
	}
	for name, was := range earlier {
		if !was.Declares || s.listErr != nil || s.documents[name] != nil || s.renamed[name] || !p.source.Matches(name) {
			continue
		}
		report.Versions[name] = was
		if !s.missing[name] {
			report.Missing = append(report.Missing, assess.DocumentName{Intent: intentName, Document: name})
		}
	}
	return report
}

func reasonOf(err error) string {
	switch {
	case err == nil:
		return ""
	case errors.Is(err, intent.ErrDenied):
		return "denied"
	case errors.Is(err, intent.ErrAbsent):
		return "absent"
	case errors.Is(err, intent.ErrUnreachable):
		return "unreachable"
	case errors.Is(err, intent.ErrEmpty):
		return "empty"
	case errors.Is(err, intent.ErrTruncated):
		return "truncated"
	}
	return "invalid"
}
