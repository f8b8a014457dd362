package apic

import (
	"context"
	"fmt"
	"strings"
	"time"

	apicclient "github.com/netdrift/netdrift/internal/client/apic"
	"github.com/netdrift/netdrift/model"
)

const (
	auditPageSize = 500
	maxAuditPages = 20
	auditTime     = "2006-01-02T15:04:05.000-07:00"
	clockSkew     = 30 * time.Second // by which the APIC's clock may lag
)

// Authors implements collector.Auditor. It pages through the audit log, newest first, until each path has its author.
// A record's free text can quote a secret, so nothing but its user is passed on.
func (s *source) Authors(ctx context.Context, since time.Time, paths []model.Path) ([]string, error) {
	query := apicclient.Query{
		Class:    "aaaModLR",
		Filter:   fmt.Sprintf("gt(aaaModLR.created,%q)", since.Add(-clockSkew).UTC().Format(auditTime)),
		OrderBy:  "aaaModLR.created|desc",
		PageSize: auditPageSize,
	}
	if authors := s.recent.authors(since, paths); authors != nil {
		return authors, nil
	}
	s.recent.reset(since)
	search := newAuthorSearch(paths)
	for ; query.Page < maxAuditPages && search.unanswered > 0; query.Page++ {
		answer, err := s.client.Get(ctx, query)
		if err != nil && query.Page == 0 {
			return nil, fmt.Errorf("read the audit log: %w", err)
		}
		search.takeAll(answer.Objects)
		if query.Page == 0 {
			s.recent.keep(answer.Objects)
		}
		if err != nil || (query.Page+1)*auditPageSize >= answer.Total {
			break // the authors found so far are right, whatever became of an older page
		}
	}
	return search.authors, nil
}

// authorSearch gives each path the user of the first audit record that accounts for it.
type authorSearch struct {
	paths      []model.Path
	atOrBelow  map[string][]int // the indexes of the paths at or below each DN
	authors    []string
	unanswered int
}

func newAuthorSearch(paths []model.Path) *authorSearch {
	search := &authorSearch{paths: paths, atOrBelow: map[string][]int{}, authors: make([]string, len(paths)), unanswered: len(paths)}
	for i, path := range paths {
		for depth, step := range path {
			if step.Keys() != nil {
				dn := dnOf(path[:depth+1])
				search.atOrBelow[dn] = append(search.atOrBelow[dn], i)
			}
		}
	}
	return search
}

func (s *authorSearch) takeAll(records []apicclient.Object) {
	for _, object := range records {
		if _, record, err := object.Head(); err == nil {
			s.take(record)
		}
	}
}

func (s *authorSearch) take(record map[string]string) {
	for _, i := range s.atOrBelow[record["affected"]] {
		if s.authors[i] == "" && record["user"] != "" && accountsFor(record, s.paths[i]) {
			s.authors[i] = record["user"]
			s.unanswered--
		}
	}
}

// accountsFor reports whether a record about the object at path, or about one above it, explains a difference there.
func accountsFor(record map[string]string, path model.Path) bool {
	last, changes := path.Last(), ", "+record["changeSet"]
	switch {
	case record["ind"] == "deletion":
		return true
	case record["affected"] != dnOf(path):
		return false
	case record["ind"] == "creation":
		return true
	case last.Keys() != nil:
		// The APIC keeps some relations for good. Setting the target, such as tnFvCtxName, is what adds one.
		return strings.Contains(changes, ", tn")
	}
	// A change set reads "a:1, b:2", or "a (Old: 0, New: 1), b (Old: 1, New: 2)".
	return strings.Contains(changes, ", "+last.Schema.Name+":") || strings.Contains(changes, ", "+last.Schema.Name+" (Old:")
}
