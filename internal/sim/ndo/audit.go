package ndo

import (
	"fmt"
	"net/http"
	"net/url"
	"path"
	"strconv"
	"time"
)

// EditAs is Edit by a named user, whom the audit log then has.
func (s *Server) EditAs(user, at, patch string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if a := s.patch(at, []byte(patch)); a.status != http.StatusNoContent {
		return fmt.Errorf("patch %s: %v", at, a.body)
	}
	// No public source shows a record. Its members other than timestamp are assumed.
	s.audit = append(s.audit, object{
		"timestamp": time.Now().UTC(), "type": "schema", "event": "updated", "resourceId": path.Base(at), "user": object{"username": user},
	})
	return nil
}

func (s *Server) auditRecords(query url.Values) answer {
	limit, _ := strconv.Atoi(query.Get("limit"))
	offset, _ := strconv.Atoi(query.Get("offset"))
	first := min(max(offset, 0), len(s.audit))
	page := s.audit[first:min(first+max(limit, 0), len(s.audit))]
	return answer{http.StatusOK, object{"auditRecords": append([]object{}, page...)}}
}
