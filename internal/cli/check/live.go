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

	"github.com/netdrift/netdrift/collector"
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
	Baseline string        // a folder of snapshots, named after their targets
	Strict   bool          // on every target, whatever the config says

	// Progress, if set, is told of each target as it is done, one at a time.
	Progress func(status *pb.Target, done, total int)
}

// Check reads the targets once and compares them. One that cannot be read is unknown in the report.
func (f *Fleet) Check(ctx context.Context, options Options) (*pb.Report, error) {
	chosen, err := f.choose(options)
	if err != nil {
		return nil, err
	}
	if options.Baseline != "" && !slices.ContainsFunc(chosen, func(i int) bool { return findSnapshot(options.Baseline, f.targets[i].Name) != "" }) {
		return nil, fmt.Errorf("%[1]s holds no snapshot of these targets, such as %[2]s; write them with snapshot --dir %[1]s",
			options.Baseline, snapshotPath("", f.targets[chosen[0]].Name, ".json"))
	}
	r := &pb.Report{Intents: f.intents, Warnings: f.warnings}

	// An inventory may list more than Terraform manages. Such targets are passed over, unless they were asked for.
	declared := slices.DeleteFunc(slices.Clone(chosen), func(i int) bool {
		return len(f.allParts(f.targets[i].Name)) == 0 && f.baselineOf(i, options) == ""
	})
	if passed := len(chosen) - len(declared); passed > 0 && len(declared) > 0 && len(options.Targets) == 0 && f.unreadableIntent() == nil {
		r.Warnings = append(r.Warnings, fmt.Sprintf("passed over %s of which no intent declares anything; validate lists them", report.Count(passed, "target")))
		chosen = declared
	}

	r.Targets = make([]*pb.Target, len(chosen))
	assessments := make([]assess.Assessment, len(chosen))
	planned := make([][]*pb.Finding, len(chosen))
	var group errgroup.Group
	var progress sync.Mutex
	done := 0
	group.SetLimit(max(options.Parallel, 1))
	for n, i := range chosen {
		group.Go(func() error {
			assessments[n], planned[n] = f.check(ctx, i, options)
			r.Targets[n] = assessments[n].Status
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
	for _, a := range assessments {
		r.Findings, r.Changes = append(r.Findings, a.Findings...), append(r.Changes, a.Changes...)
	}
	r.Planned = slices.Concat(planned...)
	r.Warnings = slices.Concat(r.Warnings, leftoverWarnings(r.Planned))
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

// baselineOf returns the path of the snapshot that is a target's baseline, or "".
func (f *Fleet) baselineOf(i int, options Options) string {
	if f.targets[i].NoBaseline {
		return ""
	}
	return findSnapshot(options.Baseline, f.targets[i].Name)
}

// allParts returns a target's parts of its intents, and those that a plan under review would leave.
func (f *Fleet) allParts(target string) []*assess.TargetIntent {
	return slices.Concat(f.parts[target], f.plannedParts(target))
}

// check also returns what a plan under review asks of the target.
func (f *Fleet) check(ctx context.Context, i int, options Options) (assess.Assessment, []*pb.Finding) {
	t := f.targets[i]
	if options.Strict {
		t.Strict = func(*pb.Finding) bool { return true }
	}
	evidence := assess.Evidence{Unreadable: f.unreadableIntent()}
	unknown := func(err error) assess.Assessment {
		status := &pb.Target{Name: t.Name, Platform: t.Platform.Name(), Labels: t.Labels}
		evidence.ReadError = err
		assess.Conclude(status, evidence)
		return assess.Assessment{Status: status}
	}
	baseline, err := readBaseline(f.baselineOf(i, options), nil, t.Platform)
	if err != nil || len(f.allParts(t.Name)) == 0 && !baseline.Exists() {
		return unknown(err), nil
	}
	source, err := f.platforms.Source(f.config.Targets[i])
	if err != nil {
		return unknown(err), nil
	}
	defer source.Close()
	tree, err := f.readFrom(ctx, source, i, options.Timeout)
	if err == nil {
		err = checkComparable(t.Platform, baseline, tree)
	}
	if err != nil {
		return unknown(err), nil
	}
	assessment := assess.AssessSince(t, f.parts[t.Name], baseline, tree)
	assessment.Status.LastRead = timestamppb.Now()
	applyRules(f.config, &assessment, evidence)
	planned := f.reviewPlan(t, &assessment, baseline, tree, evidence)
	addAuthors(ctx, source, assessment)
	return assessment, planned
}

func (f *Fleet) readTarget(ctx context.Context, i int, timeout time.Duration) (model.Node, error) {
	source, err := f.platforms.Source(f.config.Targets[i])
	if err != nil {
		return model.Node{}, err
	}
	defer source.Close()
	return f.readFrom(ctx, source, i, timeout)
}

func (f *Fleet) readFrom(ctx context.Context, source collector.Source, i int, timeout time.Duration) (model.Node, error) {
	timeout = cmp.Or(timeout, f.config.Targets[i].Timeout)
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()

	t := f.targets[i]
	tree, err := source.Read(ctx, assess.Roots(t.Platform, f.allParts(t.Name)))
	switch {
	case err == nil:
		return tree, nil
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return tree, fmt.Errorf("no whole answer in %s: %w", timeout, err)
	}
	return tree, withPinAdvice(f.config.Targets[i], err)
}
