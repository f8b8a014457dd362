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
	auditRecords = 500
	auditTime    = "2006-01-02T15:04:05.000-07:00"
	clockSkew    = 30 * time.Second // by which the APIC's clock may lag
)

// Authors implements collector.Auditor with one query of the audit log. The keys along a path are the parts of a DN.
// A record's free text can quote a secret, so nothing but its user is passed on.
func (s *source) Authors(ctx context.Context, since time.Time, paths []model.Path) ([]string, error) {
	answer, err := s.client.Get(ctx, apicclient.Query{
		Class:    "aaaModLR",
		Filter:   fmt.Sprintf("gt(aaaModLR.created,%q)", since.Add(-clockSkew).UTC().Format(auditTime)),
		OrderBy:  "aaaModLR.created|desc",
		PageSize: auditRecords,
	})
	if err != nil {
		return nil, fmt.Errorf("read the audit log: %w", err)
	}
	var records []map[string]string
	for _, object := range answer.Objects {
		if _, record, err := object.Head(); err == nil {
			records = append(records, record)
		}
	}
	authors := make([]string, len(paths))
	for i, path := range paths {
		authors[i] = author(records, dnOf(path))
	}
	return authors, nil
}

// author returns the user of the newest record that changed the object, or deleted one above it.
func author(newestFirst []map[string]string, dn string) string {
	for _, record := range newestFirst {
		if affected := record["affected"]; affected == dn || record["ind"] == "deletion" && strings.HasPrefix(dn, affected+"/") {
			return record["user"]
		}
	}
	return ""
}

func dnOf(path model.Path) string {
	var rns []string
	for _, step := range path {
		rns = append(rns, step.Keys()...)
	}
	return strings.Join(rns, "/")
}
