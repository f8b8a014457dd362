// Package multisite reads a fabric together with the orchestrators that deploy to it.
//
// A root of the form ndo:ORCHESTRATOR/SCHEMA stands for that schema on that orchestrator, and for the tenants
// which the schema has on the fabric. Every other root is the fabric's own.
package multisite

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/netdrift/netdrift/collector"
	"github.com/netdrift/netdrift/model"
)

const (
	rootPrefix = "ndo:"

	// orchestratorTimeout keeps an orchestrator that hangs from using up the time of the fabric's own read.
	orchestratorTimeout = 30 * time.Second
	// retryAfter is how long an orchestrator that has failed is left alone.
	retryAfter = 30 * time.Second
)

// Fabric is the source of a site.
type Fabric interface {
	collector.Source
	collector.RootReader
	collector.Auditor
}

// Orchestrator is an NDO that may deploy to the fabric.
type Orchestrator struct {
	Name   string
	Source collector.Source
	// Roots returns what to read of it for one schema.
	Roots func(schemaID string) []string
	// Deployed returns a tree to merge into the fabric's, and the roots of the fabric which that speaks of.
	// If err is set, tree is from the last good read, or absent.
	Deployed func(tree model.Node, err error) (model.Node, []string)
}

// New returns a source whose trees also hold what the orchestrators have deployed.
// An orchestrator that cannot be read does not fail the fabric's read.
func New(fabric Fabric, orchestrators []Orchestrator) Fabric {
	s := &source{Fabric: fabric, rootsChanged: make(chan struct{}, 1)}
	for _, o := range orchestrators {
		s.orchestrators = append(s.orchestrators, &orchestrator{Orchestrator: o})
	}
	return s
}

type source struct {
	Fabric
	orchestrators []*orchestrator
	rootsChanged  chan struct{}

	mu      sync.Mutex
	tenants []string // the roots that the orchestrators have added
}

// orchestrator holds what was last read of one. Only Read and ReadRoots use it.
type orchestrator struct {
	Orchestrator
	tree     model.Node
	failedAt time.Time // zero after a good read

	deployed model.Node
	tenants  []string
}

func (s *source) Read(ctx context.Context, roots []string) (model.Node, error) {
	s.readOrchestrators(ctx, roots, func(*orchestrator) bool { return true })
	tree, err := s.Fabric.Read(ctx, s.fabricRoots(roots))
	return s.withDeployed(tree), err
}

// ReadRoots also asks the orchestrators of the stale tenants, since a change there may be a deploy.
func (s *source) ReadRoots(ctx context.Context, roots, stale []string) (model.Node, error) {
	s.readOrchestrators(ctx, roots, func(o *orchestrator) bool {
		return slices.ContainsFunc(stale, func(root string) bool { return slices.Contains(o.tenants, root) })
	})
	tree, err := s.Fabric.ReadRoots(ctx, s.fabricRoots(roots), stale)
	return s.withDeployed(tree), err
}

func (s *source) readOrchestrators(ctx context.Context, roots []string, chosen func(*orchestrator) bool) {
	var tenants []string
	for _, o := range s.orchestrators {
		if chosen(o) {
			o.read(ctx, roots)
		}
		tenants = append(tenants, o.tenants...)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if !slices.Equal(tenants, s.tenants) {
		s.tenants = tenants
		select {
		case s.rootsChanged <- struct{}{}:
		default:
		}
	}
}

func (o *orchestrator) read(ctx context.Context, roots []string) {
	var own []string
	for _, root := range roots {
		if schema, ok := strings.CutPrefix(root, rootPrefix+o.Name+"/"); ok {
			own = append(own, o.Roots(schema)...)
		}
	}
	if len(own) == 0 {
		*o = orchestrator{Orchestrator: o.Orchestrator}
		return
	}
	if time.Since(o.failedAt) < retryAfter {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, orchestratorTimeout)
	defer cancel()
	tree, err := o.Source.Read(ctx, slices.Compact(slices.Sorted(slices.Values(own))))
	switch {
	case err != nil:
		o.failedAt = time.Now()
	case o.failedAt.IsZero() && o.tree.Exists() && tree.Same(o.tree):
		return
	default:
		o.tree, o.failedAt = tree, time.Time{}
	}
	o.deployed, o.tenants = o.Deployed(o.tree, err)
}

func (s *source) withDeployed(tree model.Node) model.Node {
	for _, o := range s.orchestrators {
		if tree.Exists() && o.deployed.Exists() {
			tree = tree.Merge(o.deployed)
		}
	}
	return tree
}

// fabricRoots replaces the roots that name schemas by their tenants.
func (s *source) fabricRoots(roots []string) []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	own := slices.DeleteFunc(slices.Concat(roots, s.tenants), func(root string) bool { return strings.HasPrefix(root, rootPrefix) })
	slices.Sort(own)
	return slices.Compact(own)
}

func (s *source) RootFinder(roots []string) func(model.Path) []string {
	return s.Fabric.RootFinder(s.fabricRoots(roots))
}

// Watch subscribes again whenever the orchestrators bring other tenants. It does not watch them: a deploy shows on the fabric.
func (s *source) Watch(ctx context.Context, roots []string, sink collector.Sink) error {
	for {
		select {
		case <-s.rootsChanged:
		default:
		}
		watchCtx, cancel := context.WithCancel(ctx)
		ended := make(chan error, 1)
		go func() { ended <- s.Fabric.Watch(watchCtx, s.fabricRoots(roots), sink) }()
		select {
		case err := <-ended:
			cancel()
			return err
		case <-s.rootsChanged:
			cancel()
			<-ended
		}
	}
}

func (s *source) Close() error {
	err := s.Fabric.Close()
	for _, o := range s.orchestrators {
		err = errors.Join(err, o.Source.Close())
	}
	return err
}
