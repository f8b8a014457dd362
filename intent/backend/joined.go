package backend

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"sync"

	"github.com/netdrift/netdrift/intent"
	"github.com/netdrift/netdrift/intent/code"
)

// joined is a Source of states that are joined with their Terraform code, a plan, or both.
// It keeps no state in memory: when the code or the plan changes, it reads the states again.
type joined struct {
	opts    Options
	code    *codeFolder // nil without a directory
	plans   *source     // nil without a plan
	changes chan struct{}

	fetching sync.Mutex
	plan     *intent.Document
	// A state can come back to the content from which a plan was made, as when a change is reverted.
	// So a plan that has counted once, and then did not, never counts again.
	planCounted, planOutdated bool

	mu       sync.Mutex
	states   *source // nil until the directory has said where its state is
	backend  string  // what the directory said, to notice when that changes
	watching bool
}

func openJoined(opts Options) (*joined, error) {
	j := &joined{opts: opts, changes: make(chan struct{}, 1)}
	var err error
	if opts.Directory != "" {
		j.code = &codeFolder{path: resolve(opts.Dir, opts.Directory)}
	}
	if !j.followsBackend() {
		j.states, err = openSource(opts)
		if err != nil {
			return nil, err
		}
	}
	if opts.Plan != "" {
		j.plans, err = openSource(planOptions(opts))
		if err != nil {
			return nil, fmt.Errorf("plan: %w", err)
		}
	}
	return j, nil
}

// followsBackend reports whether the directory is to say where the state is.
func (j *joined) followsBackend() bool {
	return j.code != nil && j.opts.Location == "" && len(j.opts.Command) == 0
}

// planOptions keeps the state's credentials from another host that serves the plan.
func planOptions(state Options) Options {
	plan := Options{Location: state.Plan, Dir: state.Dir, Providers: state.Providers, Timeout: state.Timeout, S3: state.S3, Azure: state.Azure, GCS: state.GCS}
	plan.S3.Workspace = ""
	stateHost, planHost := originOf(state.Location), originOf(state.Plan)
	if stateHost == "" || stateHost == planHost {
		plan.TLS = state.TLS
	}
	if stateHost == planHost {
		plan.Username, plan.Password, plan.Token, plan.Headers = state.Username, state.Password, state.Token, state.Headers
	}
	if state.PlanToken != nil {
		plan.Token = state.PlanToken
	}
	return plan
}

func originOf(location string) string {
	address, err := url.Parse(location)
	if err != nil || !strings.Contains(location, "://") {
		return ""
	}
	return address.Scheme + "://" + address.Host
}

func (j *joined) Fetch(ctx context.Context, use func(Result)) error {
	j.fetching.Lock()
	defer j.fetching.Unlock()

	with := code.Additions{Providers: j.opts.Providers, CompareIgnored: j.opts.CompareIgnored, SkipValues: j.opts.SkipValues}
	changed, err := j.readAdditions(ctx, &with)
	states := j.source()
	if states != nil && (changed || err != nil) {
		states.forget()
	}
	if err != nil {
		return err
	}
	return states.Fetch(ctx, func(result Result) {
		if result.Document != nil {
			result.Document = j.join(result.Document, with)
		}
		use(result)
	})
}

// readAdditions reads the code and the plan, and reports whether either is new.
func (j *joined) readAdditions(ctx context.Context, with *code.Additions) (changed bool, err error) {
	if j.code != nil {
		with.Directory, changed, err = j.code.load()
		if err == nil && j.followsBackend() {
			err = j.followBackend(with.Directory.Backend())
		}
		if err != nil {
			return false, fmt.Errorf("directory %s: %w", j.opts.Directory, err)
		}
	}
	if j.plans != nil {
		planChanged, err := j.readPlan(ctx)
		if err != nil {
			return false, fmt.Errorf("plan: %w", err)
		}
		changed = changed || planChanged
	}
	return changed, nil
}

func (j *joined) followBackend(backend code.Backend) error {
	opts, err := FromCode(backend, j.opts)
	if err != nil {
		return err
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.states != nil && j.backend == backend.Digest() {
		return nil
	}
	states, err := openSource(opts)
	if err != nil {
		return err
	}
	if j.states != nil {
		_ = j.states.Close() // It was only read.
	}
	j.states, j.backend = states, backend.Digest()
	if j.watching {
		states.watch(j.changes)
	}
	return nil
}

// readPlan takes a plan that is absent for one that CI has not written yet. Any other failure may hide declared values.
func (j *joined) readPlan(ctx context.Context) (changed bool, err error) {
	var results []Result
	if err := j.plans.Fetch(ctx, func(result Result) { results = append(results, result) }); err != nil {
		return false, err
	}
	plan := results[0].Document
	switch result := results[0]; {
	case len(results) > 1:
		err = fmt.Errorf("%d documents match; name one", len(results))
	case result.Unchanged:
		return false, nil
	case result.Err != nil && !errors.Is(result.Err, intent.ErrAbsent):
		err = result.Err
	case plan != nil && plan.Kind != intent.KindPlan:
		err = fmt.Errorf("%s is not a plan; pass what `show -json FILE` prints of one", result.Name)
	}
	if err != nil {
		j.plans.forget()
		return false, err
	}
	if digestOf(plan) == digestOf(j.plan) {
		return false, nil
	}
	j.plan, j.planCounted, j.planOutdated = plan, false, false
	return true, nil
}

func digestOf(document *intent.Document) string {
	if document == nil {
		return ""
	}
	return document.Digest
}

func (j *joined) join(state *intent.Document, with code.Additions) *intent.Document {
	var warning string
	switch {
	case j.plans == nil:
	case j.plan == nil:
		warning = "the plan is not there, so values that the code computes are taken from the state"
	case j.planOutdated || code.Outdates(state, j.plan) != "":
		warning = "the plan was made from another version of the state, so it does not count"
		j.planOutdated = j.planCounted && !j.source().hasSeveral()
	default:
		with.Plan, j.planCounted = j.plan, true
	}
	document := code.Join(state, with)
	if warning != "" && document.Kind == intent.KindState {
		document.Warnings = append(document.Warnings, warning)
	}
	return document
}

func (j *joined) source() *source {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.states
}

func (j *joined) Matches(name string) bool {
	states := j.source()
	return states != nil && states.Matches(name)
}

func (j *joined) Lock(ctx context.Context, name string) LockState {
	if states := j.source(); states != nil {
		return states.Lock(ctx, name)
	}
	return LockUnknown
}

func (j *joined) Changes() <-chan struct{} {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.watching = true
	for _, s := range []*source{j.states, j.plans} {
		if s != nil {
			s.watch(j.changes)
		}
	}
	if j.code != nil {
		j.code.watch(j.changes)
	}
	return j.changes
}

func (j *joined) Close() error {
	var errs []error
	for _, s := range []*source{j.source(), j.plans} {
		if s != nil {
			errs = append(errs, s.Close())
		}
	}
	if j.code != nil {
		errs = append(errs, j.code.close())
	}
	return errors.Join(errs...)
}
