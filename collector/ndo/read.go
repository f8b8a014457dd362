package ndo

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"hash/maphash"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	ndoclient "github.com/netdrift/netdrift/internal/client/ndo"
	"github.com/netdrift/netdrift/model"
)

const (
	versionPath     = "api/v1/platform/version"
	dashboardSites  = "api/v2/sites"
	standaloneSites = "api/v1/sites"
	statesSuffix    = "/policy-states"

	parallelReads = 4
)

var tenantOf = regexp.MustCompile(`\{([^/]+)/(.*)\}`)

func isLookup(root string) bool { return strings.Contains(root, "?") }

// document is what is kept of one answer. Its tree is absent if NDO has no such document.
type document struct {
	tree    model.Node
	hash    uint64
	readAt  time.Time
	basis   string            // while this stays the same, the document is taken not to have changed; "" is never
	tenants map[string]string // of a schema, by template
	release string            // of the version document

	counters counters // of a list
}

// cycle is one attempt to read some roots from the orchestrator.
type cycle struct {
	*source
	listed counters

	mu        sync.Mutex
	documents map[string]document
}

// Read gives a tree only if NDO told its version in the same cycle, and for each document gave either
// its content or its own answer for one that does not exist.
func (s *source) Read(ctx context.Context, roots []string) (model.Node, error) {
	c := &cycle{source: s, documents: map[string]document{}}
	if err := c.read(ctx, roots); err != nil {
		return model.Node{}, err
	}
	s.kept.Store(&c.documents)
	trees := make(map[string]model.Node, len(c.documents))
	for path, d := range c.documents {
		trees[path] = d.tree
	}
	return s.decoder.Join(trees), nil
}

func (c *cycle) read(ctx context.Context, roots []string) error {
	if err := c.fetch(ctx, versionPath, ""); err != nil {
		return err
	}
	if c.documents[versionPath].release == "" {
		return fmt.Errorf("%s gives no version, so this is not an orchestrator that is ready", versionPath)
	}
	if err := c.fetchAll(ctx, c.listsFor(roots)); err != nil {
		return err
	}
	c.listed = counters{}
	maps.Copy(c.listed, c.documents[schemaList].counters)
	maps.Copy(c.listed, c.documents[templateList].counters)

	bases := map[string]string{}
	for _, root := range roots {
		if c.standalone {
			root = strings.Replace(root, dashboardSites, standaloneSites, 1)
		}
		switch {
		case root == dashboardSites || root == standaloneSites:
			bases[root] = "names" // they only label findings
		case !isList(root) && !isLookup(root) && !strings.HasSuffix(root, statesSuffix):
			bases[root] = string(c.listed[root])
		}
	}
	if err := c.fetchAll(ctx, bases); err != nil {
		return err
	}
	return c.fetchAll(ctx, c.dependents(roots))
}

// dependents returns the documents to read once the schemas are known, each with its basis.
func (c *cycle) dependents(roots []string) map[string]string {
	bases := map[string]string{}
	major, _, _ := strings.Cut(c.documents[versionPath].release, ".")
	for _, root := range roots {
		if path, ok := strings.CutSuffix(root, statesSuffix); ok {
			if schema, asked := c.documents[path]; !asked {
				bases[root] = ""
			} else if schema.tree.Exists() {
				bases[root] = fmt.Sprint(schema.hash)
			}
		} else if match := tenantOf.FindStringSubmatch(root); match != nil && major != "2" && major != "3" {
			if tenant := c.documents[schemasFolder+match[1]].tenants[match[2]]; tenant != "" {
				bases[strings.Replace(root, match[0], url.QueryEscape(tenant), 1)] = ""
			}
		}
	}
	return bases
}

func (c *cycle) fetchAll(ctx context.Context, bases map[string]string) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallelReads)
	for path, basis := range bases {
		group.Go(func() error { return c.fetch(ctx, path, basis) })
	}
	return group.Wait()
}

func (c *cycle) fetch(ctx context.Context, path, basis string) error {
	d := c.last(path)
	if basis == "" || basis != d.basis || time.Since(d.readAt) >= c.trustFor {
		var err error
		d, err = c.get(ctx, path, basis)
		if err != nil {
			return err
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.documents[path] = d
	return nil
}

func (c *cycle) get(ctx context.Context, path, basis string) (document, error) {
	d, now := c.last(path), time.Now()
	isStates := strings.HasSuffix(path, statesSuffix)
	_, listed := c.listed[path]
	body, err := c.client.Get(ctx, path)
	switch {
	case err == nil:
	case isList(path) && notOffered(err):
		return c.refusedList(path, err)
	case errors.Is(err, ndoclient.ErrGone) && listed:
		return d, fmt.Errorf("NDO lists %s, yet says that it does not exist", path)
	case errors.Is(err, ndoclient.ErrGone) && path != versionPath,
		notOffered(err) && (path == dashboardSites || path == standaloneSites || isStates && !d.tree.Exists()):
		return document{readAt: now, basis: basis}, nil
	default:
		return d, err
	}
	if hash := maphash.Bytes(c.seed, body); hash != d.hash {
		d, err = c.decode(path, body)
		if err != nil {
			return d, err
		}
		d.hash = hash
	}
	// A deploy raises no counter, so states that list an object are read until they list none.
	if isStates && bytes.Contains(body, []byte(`"state"`)) {
		basis = ""
	}
	if isList(path) {
		d.counters, basis = countersIn(path, body), ""
	}
	d.readAt, d.basis = now, basis
	return d, nil
}

func (c *cycle) decode(path string, body []byte) (document, error) {
	key, err := json.Marshal(path)
	if err != nil {
		return document{}, err
	}
	tree, err := c.decoder.Decode(slices.Concat([]byte("{"), key, []byte(":"), body, []byte("}")))
	if err != nil {
		return document{}, err
	}
	var header struct {
		Version   string
		Templates []struct{ Name, TenantID string }
	}
	_ = json.Unmarshal(body, &header) // other documents lack these members, or have others of the same names
	d := document{tree: tree, release: header.Version, tenants: map[string]string{}}
	for _, template := range header.Templates {
		d.tenants[template.Name] = template.TenantID
	}
	return d, nil
}
