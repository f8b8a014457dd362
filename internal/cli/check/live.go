package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/netdrift/netdrift/internal/assess"
	"github.com/netdrift/netdrift/internal/cli/report"
	"github.com/netdrift/netdrift/internal/text/selector"
	"github.com/netdrift/netdrift/internal/text/suggest"
	"github.com/netdrift/netdrift/model"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// Options says which targets to check, and how.
type Options struct {
	Targets  []string // names or globs; none is all
	Labels   map[string]string
	Parallel int
	Timeout  time.Duration // for reading one target, in place of its own

	// Progress, if set, is told of each target as it is done, one at a time.
	Progress func(status *pb.Target, done, total int)
}

// Check reads the targets once and compares them. One that cannot be read is unknown in the report.
func (f *Fleet) Check(ctx context.Context, options Options) (*pb.Report, error) {
	chosen, err := f.choose(options)
	if err != nil {
		return nil, err
	}
	r := &pb.Report{Intents: f.intents, Warnings: f.warnings}

	// An inventory may list more than Terraform manages. Such targets are passed over, unless they were asked for.
	declared := slices.DeleteFunc(slices.Clone(chosen), func(i int) bool { return len(f.parts[f.targets[i].Name]) == 0 })
	if passed := len(chosen) - len(declared); passed > 0 && len(declared) > 0 && len(options.Targets) == 0 && f.unreadableIntent() == nil {
		r.Warnings = append(r.Warnings, fmt.Sprintf("passed over %s of which no intent declares anything; validate lists them", report.Count(passed, "target")))
		chosen = declared
	}

	r.Targets = make([]*pb.Target, len(chosen))
	findings := make([][]*pb.Finding, len(chosen))
	var group errgroup.Group
	var progress sync.Mutex
	done := 0
	group.SetLimit(max(options.Parallel, 1))
	for n, i := range chosen {
		group.Go(func() error {
			findings[n], r.Targets[n] = f.check(ctx, i, options.Timeout)
			progress.Lock()
			defer progress.Unlock()
			done++
			if options.Progress != nil {
				options.Progress(r.Targets[n], done, len(chosen))
			}
			return ctx.Err()
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	r.Findings = slices.Concat(findings...)
	return r, nil
}

// choose returns the indexes of the targets that were asked for.
func (f *Fleet) choose(options Options) (chosen []int, err error) {
	names := f.config.Names()
	for _, pattern := range options.Targets {
		if !slices.ContainsFunc(names, func(name string) bool { return selector.Glob(pattern, name) }) {
			return nil, noSuchTarget(pattern, names)
		}
	}
	for i, t := range f.targets {
		named := len(options.Targets) == 0 || slices.ContainsFunc(options.Targets, func(pattern string) bool { return selector.Glob(pattern, t.Name) })
		if named && (selector.Selector{Labels: options.Labels}).MatchesTarget(t.Name, t.Labels) {
			chosen = append(chosen, i)
		}
	}
	switch {
	case len(names) == 0:
		return nil, errors.New("the config has no targets")
	case len(chosen) == 0:
		return nil, fmt.Errorf("no target has %s", selector.Selector{Labels: options.Labels})
	}
	return chosen, nil
}

func noSuchTarget(name string, names []string) error {
	return fmt.Errorf("there is no target %q; %s", name, suggest.Instead(name, names))
}

func (f *Fleet) check(ctx context.Context, i int, timeout time.Duration) ([]*pb.Finding, *pb.Target) {
	t := f.targets[i]
	evidence := assess.Evidence{Unreadable: f.unreadableIntent()}
	status := &pb.Target{Name: t.Name, Platform: t.Platform.Name(), Labels: t.Labels}
	if len(f.parts[t.Name]) == 0 {
		assess.Conclude(status, evidence)
		return nil, status
	}
	tree, err := f.readTarget(ctx, i, timeout)
	if err != nil {
		evidence.ReadError = err
		assess.Conclude(status, evidence)
		return nil, status
	}

	findings, status := assess.Assess(t, f.parts[t.Name], tree)
	findings = slices.DeleteFunc(findings, func(finding *pb.Finding) bool {
		heldBack := evidence.Unreadable != nil && assess.NeedsEveryIntent(finding)
		return heldBack || f.config.Ignores(finding, t.Labels)
	})
	status.LastRead = timestamppb.Now()
	evidence.Findings = len(findings)
	assess.Conclude(status, evidence)
	return findings, status
}

func (f *Fleet) readTarget(ctx context.Context, i int, timeout time.Duration) (model.Node, error) {
	source, err := f.platforms.Source(f.config.Targets[i])
	if err != nil {
		return model.Node{}, err
	}
	defer source.Close()
	timeout = cmp.Or(timeout, f.config.Targets[i].Timeout)
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()

	t := f.targets[i]
	tree, err := source.Read(ctx, assess.Roots(t.Platform, f.parts[t.Name]))
	switch {
	case err == nil:
		return tree, nil
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return tree, fmt.Errorf("no whole answer in %s: %w", timeout, err)
	}
	return tree, withPinAdvice(ctx, f.config.Targets[i], err)
}

// Snapshot reads of one target what its intents call for, and returns it as a live file with its secrets masked.
func (f *Fleet) Snapshot(ctx context.Context, name string, timeout time.Duration) ([]byte, error) {
	i := slices.Index(f.config.Names(), name)
	if i < 0 {
		return nil, noSuchTarget(name, f.config.Names())
	}
	// What a snapshot lacks is missing to diff, so half of one is worse than none.
	if f.unreadableIntent() != nil {
		return nil, fmt.Errorf("the intents say what to read: %w", Errors(&pb.Report{Intents: f.intents}))
	}
	t := f.targets[i]
	if len(assess.Roots(t.Platform, f.parts[name])) == 0 {
		return nil, fmt.Errorf("target %s: no intent declares anything of it, so there is nothing to read", name)
	}
	tree, err := f.readTarget(ctx, i, timeout)
	if err != nil {
		return nil, fmt.Errorf("target %s: %w", name, err)
	}
	return t.Platform.Encode(tree)
}
