package ndo

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/netdrift/netdrift/collector"
	ndoclient "github.com/netdrift/netdrift/internal/client/ndo"
)

const (
	schemasFolder   = "api/v1/schemas/"
	templatesFolder = "api/v1/templates/"

	schemaList   = schemasFolder + "list-identity"
	templateList = templatesFolder + "summaries"
	tenantList   = "api/v1/tenants"
	userList     = "api/v1/users"
)

func isList(path string) bool {
	return path == schemaList || path == templateList || path == tenantList || path == userList
}

// counters holds each schema or template of a list, by its path, with its version counter or "".
type counters map[string]json.Number

// countersIn reads the answer to a list. One of another shape gives no counters, and its documents are read in full.
func countersIn(list string, body []byte) counters {
	type summary struct {
		ID, TemplateID string
		Counter        json.Number `json:"_updateVersion"`
	}
	listed := counters{}
	switch list {
	case schemaList:
		var answer struct{ Schemas []summary }
		_ = json.Unmarshal(body, &answer)
		for _, schema := range answer.Schemas {
			listed[schemasFolder+schema.ID] = schema.Counter
		}
	case templateList:
		var answer []summary
		_ = json.Unmarshal(body, &answer)
		for _, template := range answer {
			listed[templatesFolder+template.TemplateID] = template.Counter
		}
	}
	return listed
}

// listsFor returns the lists among the roots, and those that give the counters of other roots, each with its basis.
// A list is read in every cycle, unless NDO has refused it: each refusal costs a login.
func (c *cycle) listsFor(roots []string) map[string]string {
	bases := map[string]string{}
	for _, root := range roots {
		switch {
		case root == userList && !c.standalone: // the users belong to Nexus Dashboard
		case isList(root):
			bases[root] = ""
		case isLookup(root):
		case strings.HasPrefix(root, schemasFolder):
			bases[schemaList] = ""
		case strings.HasPrefix(root, templatesFolder):
			bases[templateList] = ""
		}
	}
	for list := range bases {
		bases[list] = c.last(list).basis
	}
	return bases
}

// refusedList returns what stands for a list that NDO has refused for good.
func (c *cycle) refusedList(path string, refusal error) (document, error) {
	d := c.last(path)
	if cause, ok := errors.AsType[*ndoclient.Error](refusal); ok && cause.Denied() {
		var err error
		d, err = c.decode(path, []byte(`{"code":403}`))
		if err != nil {
			return d, err
		}
		d.basis = "denied"
	}
	// After any other refusal the list keeps what it held, so that nothing in it counts as deleted.
	d.readAt, d.counters = time.Now(), nil
	return d, nil
}

// Watch asks for the lists that have counters every few seconds, and triggers a read when one differs from the last read.
func (s *source) Watch(ctx context.Context, _ []string, sink collector.Sink) error {
	ticker := time.NewTicker(s.watchEvery)
	defer ticker.Stop()
	for {
		lists := slices.DeleteFunc([]string{schemaList, templateList}, func(list string) bool { return !s.last(list).counters.any() })
		if len(lists) == 0 {
			return fmt.Errorf("NDO lists no version counters: %w", errors.ErrUnsupported)
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-ticker.C:
		}
		for _, list := range lists {
			body, err := s.client.Get(ctx, list)
			if err != nil {
				return err
			}
			if !maps.Equal(countersIn(list, body), s.last(list).counters) {
				sink.Trigger("")
			}
		}
	}
}

func (c counters) any() bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(c)), func(counter json.Number) bool { return counter != "" })
}
