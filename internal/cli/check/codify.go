package check

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/netdrift/netdrift/internal/assess"
	"github.com/netdrift/netdrift/internal/cli/codify"
	"github.com/netdrift/netdrift/model"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// codification gathers the code for findings, whichever targets they turn out to be on.
type codification struct {
	mu       sync.Mutex
	wanted   []string // the ids that no target has had yet
	sessions []*codify.Session
	failures []error
}

func newCodification(ids []string) *codification {
	var unique []string
	for _, id := range ids {
		if !slices.Contains(unique, id) {
			unique = append(unique, id)
		}
	}
	return &codification{wanted: unique}
}

func (c *codification) remaining() []string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.wanted)
}

func (c *codification) search(t assess.Target, parts []*assess.TargetIntent, tree model.Node) {
	session := codify.NewSession(t, parts, tree)
	for _, id := range c.remaining() {
		finding, found := session.Find(id)
		if !found {
			continue
		}
		err := session.Keep(finding)
		c.mu.Lock()
		c.wanted = slices.DeleteFunc(c.wanted, func(other string) bool { return other == id })
		if err != nil {
			c.failures = append(c.failures, fmt.Errorf("%s: %w", id, err))
		} else if !slices.Contains(c.sessions, session) {
			c.sessions = append(c.sessions, session)
		}
		c.mu.Unlock()
	}
}

// result returns the code for the findings that have any, and an error about the others.
func (c *codification) result(unread []error) ([]byte, error) {
	for _, id := range c.wanted {
		c.failures = append(c.failures, fmt.Errorf("%s: no target has such a finding now; if it is about something that is gone and that no resource declares, "+
			"there is nothing to write, and netdrift accept ends it", id))
	}
	if len(c.wanted) > 0 {
		c.failures = append(c.failures, unread...)
	}
	return codify.HCL(c.sessions...), errors.Join(c.failures...)
}

// Codify returns the Terraform code that would keep what the live file has at the findings with these ids.
// With an error, it still returns the code for the other findings.
func (d Diff) Codify(ids []string) ([]byte, error) {
	files, err := d.load()
	if err != nil {
		return nil, err
	}
	c := newCodification(ids)
	c.search(files.target, files.parts, files.tree)
	return c.result(nil)
}

// Codify is Diff.Codify for a fleet. An id does not name its target, so it reads targets until it has found every id.
func (f *Fleet) Codify(ctx context.Context, ids []string, options Options) ([]byte, error) {
	if f.unreadableIntent() != nil { // What that intent declares would be declared a second time.
		return nil, Errors(&pb.Report{Intents: f.intents})
	}
	chosen, err := f.choose(options)
	if err != nil {
		return nil, err
	}
	c := newCodification(ids)
	unread := make([]*pb.Target, len(chosen))
	reading, allFound := context.WithCancel(ctx)
	defer allFound()
	var group errgroup.Group
	group.SetLimit(max(options.Parallel, 1))
	for n, i := range chosen {
		group.Go(func() error {
			if reading.Err() != nil {
				return ctx.Err()
			}
			tree, err := f.readTarget(reading, i, options.Timeout)
			if err != nil {
				unread[n] = &pb.Target{Name: f.targets[i].Name, Error: err.Error()}
				return ctx.Err()
			}
			c.search(f.targets[i], f.parts[f.targets[i].Name], tree)
			if len(c.remaining()) == 0 {
				allFound()
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return c.result([]error{Errors(&pb.Report{Targets: unread})})
}
