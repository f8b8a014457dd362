package ndo

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/netdrift/netdrift/collector"
	"github.com/netdrift/netdrift/model"
)

const (
	auditPageSize = 200
	maxAuditPages = 10
)

var _ collector.Auditor = (*source)(nil)

// auditRecord is one entry of NDO's audit log. Only its timestamp is confirmed by a public source,
// so the user is sought under each likely name, and the document by its id anywhere in the record.
type auditRecord struct {
	Timestamp   time.Time
	Type, Event string
	Username    string
	User        auditUser

	raw []byte
}

// auditUser is given as a name, or as an object that has one.
type auditUser string

func (u *auditUser) UnmarshalJSON(data []byte) error {
	var object struct{ Username string }
	if json.Unmarshal(data, &object) == nil {
		*u = auditUser(object.Username)
		return nil
	}
	return json.Unmarshal(data, (*string)(u))
}

// Authors implements collector.Auditor. A record names a document and not what changed in it,
// so a path has an author only if one user alone has edited its document since that time.
func (s *source) Authors(ctx context.Context, since time.Time, paths []model.Path) ([]string, error) {
	records, err := s.auditRecords(ctx, since)
	if err != nil {
		return nil, fmt.Errorf("read the audit log: %w", err)
	}
	authors, byID := make([]string, len(paths)), map[string]string{}
	for i, path := range paths {
		if len(path) == 0 || path[0].Keys() == nil {
			continue
		}
		id := path[0].Keys()[0]
		if _, known := byID[id]; !known {
			byID[id] = onlyEditor(records, id)
		}
		authors[i] = byID[id]
	}
	return authors, nil
}

func (s *source) auditRecords(ctx context.Context, since time.Time) ([]auditRecord, error) {
	var records []auditRecord
	for page := range maxAuditPages {
		query := fmt.Sprintf("sort=timestamp&limit=%d&offset=%d&start=%s", auditPageSize, page*auditPageSize, since.UTC().Format(time.RFC3339))
		body, err := s.client.Get(ctx, "api/v1/audit-records?"+query)
		if err != nil {
			return nil, err
		}
		var answer struct{ AuditRecords []json.RawMessage }
		if err := json.Unmarshal(body, &answer); err != nil {
			return nil, err
		}
		for _, raw := range answer.AuditRecords {
			record := auditRecord{raw: raw}
			_ = json.Unmarshal(raw, &record) // a member of another type stays empty
			if !record.Timestamp.Before(since) {
				records = append(records, record)
			}
		}
		if len(answer.AuditRecords) < auditPageSize {
			return records, nil
		}
	}
	return nil, fmt.Errorf("it has more than %d records since %s", maxAuditPages*auditPageSize, since.Format(time.RFC3339))
}

func onlyEditor(records []auditRecord, id string) (editor string) {
	quotedID := []byte(`"` + id + `"`)
	for _, record := range records {
		isDeploy := strings.Contains(strings.ToLower(record.Type+" "+record.Event), "deploy")
		if isDeploy || !bytes.Contains(record.raw, quotedID) {
			continue
		}
		user := cmp.Or(string(record.User), record.Username)
		if user == "" || editor != "" && editor != user {
			return ""
		}
		editor = user
	}
	return editor
}
