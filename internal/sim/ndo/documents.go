package ndo

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"path"
	"regexp"
	"slices"
	"strings"

	wire "github.com/netdrift/netdrift/internal/client/ndo"
)

const (
	versionPath  = "api/v1/platform/version"
	systemConfig = "api/v1/platform/systemConfig"
	counter      = "_updateVersion"
)

var (
	documentPath = regexp.MustCompile(`^api/v[12]/(schemas|templates|tenants|users|labels|sites|platform/remote-locations)/[^/]+$`)
	derivedPaths = []string{"api/v1/schemas/list-identity", "api/v1/templates/summaries", "api/v1/tenants", "api/v1/users"}
)

type schemaTemplate struct{ schema, template string }

// header holds the members of a document that the simulator itself reads.
type header struct {
	Code         int             `json:"code"`
	Error        string          `json:"error"`
	Counter      *int            `json:"_updateVersion"`
	DisplayName  string          `json:"displayName"`
	TemplateType string          `json:"templateType"`
	Version      json.RawMessage `json:"version"`
	Templates    []struct {
		Name     string `json:"name"`
		TenantID string `json:"tenantId"`
	} `json:"templates"`
	Sites []struct{ SiteID, TemplateName string } `json:"sites"`
}

func headerOf(document []byte) (h header) {
	_ = json.Unmarshal(document, &h) // a document of another shape has none of it
	return h
}

// Load replaces all documents by those of a live file, as if someone had saved the differences.
func (s *Server) Load(live []byte) error {
	var documents map[string]json.RawMessage
	if err := json.Unmarshal(live, &documents); err != nil {
		return fmt.Errorf("not a live file of NDO: %w", err)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	before := s.documents
	s.documents = map[string]json.RawMessage{versionPath: []byte(`{"version":"4.4.1n"}`)}
	for at, document := range documents {
		if h := headerOf(document); h.Code == 0 && h.Error == "" && !slices.Contains(derivedPaths, at) {
			s.documents[at] = after(before[at], document)
		}
	}
	return nil
}

// after returns a document with the counter that follows from the one it replaces.
func after(old, document json.RawMessage) json.RawMessage {
	was := headerOf(old).Counter
	if was == nil || bytes.Equal(old, document) {
		return document
	}
	counted, err := wire.Patched(document, []wire.Operation{{Op: "add", Path: "/" + counter, Value: fmt.Append(nil, *was+1)}})
	if err != nil {
		return document
	}
	return counted
}

// Live returns all documents as a live file.
func (s *Server) Live() []byte {
	s.mu.Lock()
	defer s.mu.Unlock()
	live, _ := json.Marshal(s.documents) // each was parsed on its way in
	return live
}

// Edit applies a JSON Patch to the document at an API path, as a person in the GUI would.
func (s *Server) Edit(at, patch string) error { return s.EditAs("admin", at, patch) }

// Create adds a document at an API path.
func (s *Server) Create(at, document string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.documents[at] = json.RawMessage(document)
}

// Deny makes NDO refuse the account these API paths, and no others.
func (s *Server) Deny(paths ...string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.denied = paths
}

// Delete removes the document at an API path.
func (s *Server) Delete(at string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.documents, at)
}

// Deploy marks every saved change as deployed. It raises no counter.
func (s *Server) Deploy() {
	s.mu.Lock()
	defer s.mu.Unlock()
	clear(s.pending)
}

func (s *Server) get(at, query string) answer {
	if query != "" {
		at += "?" + query
	}
	schema, isStates := strings.CutSuffix(at, "/policy-states")
	switch {
	case slices.Contains(s.denied, at):
		return failure(http.StatusForbidden, 403, "Permission denied")
	case s.documents[at] != nil:
		return answer{http.StatusOK, s.documents[at]}
	case at == "api/v1/schemas/list-identity":
		return answer{http.StatusOK, object{"schemas": s.list("api/v1/schemas", func(id string, h header) object {
			return object{"id": id, "displayName": h.DisplayName, "templates": h.Templates}
		})}}
	case at == "api/v1/tenants" || at == "api/v1/users":
		return answer{http.StatusOK, object{path.Base(at): s.wholeList(at)}}
	case at == "api/v2/sites" && !s.options.Standalone && s.documents["api/v1/sites"] != nil:
		return answer{http.StatusOK, s.dashboardSites()}
	case s.release() < "4" && strings.HasPrefix(at, "api/v1/templates/"):
		return s.unknownPath()
	case at == "api/v1/templates/summaries":
		return answer{http.StatusOK, s.list("api/v1/templates", func(id string, h header) object {
			return object{"templateId": id, "templateName": h.DisplayName, "templateType": h.TemplateType}
		})}
	case strings.HasPrefix(at, "api/v1/templates/objects?"):
		return answer{http.StatusOK, []object{}}
	case isStates && s.documents[schema] != nil:
		return answer{http.StatusOK, object{"policyStates": s.policyStates(schema)}}
	case isStates:
		return s.absent(schema)
	}
	return s.absent(at)
}

func (s *Server) list(folder string, summary func(id string, h header) object) []object {
	entries := []object{}
	for _, at := range slices.Sorted(maps.Keys(s.documents)) {
		if h := headerOf(s.documents[at]); path.Dir(at) == folder && h.DisplayName != "" {
			entry := summary(path.Base(at), h)
			if h.Counter != nil && !s.options.NoCounters {
				entry[counter] = *h.Counter
			}
			entries = append(entries, entry)
		}
	}
	return entries
}

// wholeList returns the documents of a folder as they are.
func (s *Server) wholeList(folder string) []json.RawMessage {
	entries := []json.RawMessage{}
	for _, at := range slices.Sorted(maps.Keys(s.documents)) {
		if path.Dir(at) == folder {
			entries = append(entries, s.documents[at])
		}
	}
	return entries
}

// dashboardSites gives the list of sites in the form of Nexus Dashboard.
func (s *Server) dashboardSites() object {
	var list struct {
		Sites []struct {
			ID, Name string
			URLs     []string
		}
	}
	_ = json.Unmarshal(s.documents["api/v1/sites"], &list) // a document of another shape lists none
	sites := []object{}
	for _, site := range list.Sites {
		sites = append(sites, object{"id": site.ID, "common": object{"name": site.Name, "urls": site.URLs}})
	}
	return object{"sites": sites}
}

// policyStates tells which templates await a deploy. Unlike NDO, it does not know which object was changed.
func (s *Server) policyStates(schema string) []object {
	states := []object{}
	for _, site := range headerOf(s.documents[schema]).Sites {
		changes := []object{}
		if s.pending[schemaTemplate{schema, site.TemplateName}] {
			changes = append(changes, object{"state": "modified"})
		}
		states = append(states, object{"siteId": site.SiteID, "templateName": site.TemplateName, "anps": []object{}, "bds": changes})
	}
	return states
}

func (s *Server) release() string {
	return strings.Trim(string(headerOf(s.documents[versionPath]).Version), `"`)
}

// absent gives the answer for a deleted document, which depends on its kind.
func (s *Server) absent(at string) answer {
	kind := documentPath.FindStringSubmatch(at)
	switch {
	case kind == nil:
		return s.unknownPath()
	case kind[1] == "templates":
		return failure(http.StatusBadRequest, 400, fmt.Sprintf("Template ID %s invalid", path.Base(at)))
	case kind[1] == "sites" && !s.options.Standalone:
		return answer{http.StatusInternalServerError, object{"error": "mongo: no documents in result"}}
	}
	return failure(http.StatusNotFound, 404, "Item not found")
}

func (s *Server) unknownPath() answer {
	switch release := s.release(); {
	case release >= "5":
		return failure(http.StatusInternalServerError, 500, "Internal Server Error")
	case release >= "3.0" && release < "3.2":
		return failure(http.StatusMethodNotAllowed, 405, "Method Not Allowed")
	}
	return failure(http.StatusNotFound, 404, "Not Found")
}

func (s *Server) patch(at string, body []byte) answer {
	var patch []wire.Operation
	if json.Unmarshal(body, &patch) != nil || slices.ContainsFunc(patch, func(op wire.Operation) bool { return op.Op == "test" }) {
		return failure(http.StatusBadRequest, 400, "Invalid patch")
	}
	for i := range patch {
		patch[i].Value = writtenRef.ReplaceAllFunc(patch[i].Value, storedRef)
	}
	switch path.Dir(at) {
	case "api/v1/schemas", "api/v1/templates":
	case systemConfig:
		at = systemConfig
		for i := range patch {
			patch[i].Path = "/systemConfigs" + patch[i].Path
		}
	default:
		return failure(http.StatusMethodNotAllowed, 405, "Method Not Allowed")
	}
	old := s.documents[at]
	if old == nil {
		return s.absent(at)
	}
	document, err := wire.Patched(old, patch)
	if errors.Is(err, wire.ErrMoved) {
		return failure(http.StatusBadRequest, 141, "Resource Not Found: "+err.Error())
	} else if err != nil {
		return failure(http.StatusBadRequest, 400, err.Error())
	}
	s.documents[at] = after(old, document)
	for _, template := range headerOf(document).Templates {
		touches := regexp.MustCompile(`^/(templates/|sites/\w+-)` + regexp.QuoteMeta(template.Name) + `/`)
		if slices.ContainsFunc(patch, func(op wire.Operation) bool { return touches.MatchString(op.Path) }) {
			s.pending[schemaTemplate{at, template.Name}] = true
		}
	}
	return answer{status: http.StatusNoContent}
}

var writtenRef = regexp.MustCompile(`\{\s*"schemaId"[^{}]*\}`)

// storedRef turns a reference that was written as an object into the string that NDO gives back.
func storedRef(written []byte) []byte {
	var names map[string]string
	if json.Unmarshal(written, &names) != nil {
		return written
	}
	ref := []string{"/schemas", names["schemaId"]}
	for kind := range strings.FieldsSeq("template vrf bd anp epg contract filter l3out externalEpg serviceGraph serviceNode") {
		if name := names[kind+"Name"]; name != "" {
			ref = append(ref, kind+"s", name)
		}
	}
	stored, _ := json.Marshal(strings.Join(ref, "/")) // a string always encodes
	return stored
}

func (s *Server) put(at string, document []byte) answer {
	if s.documents[at] == nil {
		return s.absent(at)
	}
	s.documents[at] = after(s.documents[at], document)
	return answer{http.StatusOK, s.documents[at]}
}
