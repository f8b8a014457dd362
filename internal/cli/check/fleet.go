package check

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/netdrift/netdrift/intent/backend"
	"github.com/netdrift/netdrift/internal/assess"
	"github.com/netdrift/netdrift/internal/config"
	"github.com/netdrift/netdrift/internal/registry"
	"github.com/netdrift/netdrift/internal/store"
	"github.com/netdrift/netdrift/model"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

const parallelIntents = 4

// Fleet is a config with its intents read and split among its targets.
type Fleet struct {
	config    *config.Config
	platforms *registry.Platforms
	targets   []assess.Target // in the order of the config's
	index     *assess.Fleet
	parts     map[string][]*assess.TargetIntent
	intents   []*pb.Intent
	warnings  []string
	review    *review // nil unless a plan is under review
}

// Load reads a config's intents. One that cannot be read is no error here: the reports say so.
func Load(ctx context.Context, c *config.Config) (*Fleet, error) { return load(ctx, c, nil) }

func load(ctx context.Context, c *config.Config, r *review) (*Fleet, error) {
	f := &Fleet{config: c, review: r, parts: map[string][]*assess.TargetIntent{}, warnings: slices.Clone(c.Warnings)}
	f.platforms = registry.NewPlatforms(f.maskKey())
	for _, t := range c.Targets {
		assessed, err := f.platforms.Assessed(t)
		if err != nil {
			return nil, err
		}
		f.targets = append(f.targets, assessed)
	}

	f.index = assess.NewFleet(f.targets)

	read := make([]loadedIntent, len(c.Intents))
	var group errgroup.Group
	group.SetLimit(parallelIntents)
	for i, in := range c.Intents {
		group.Go(func() (err error) {
			read[i], err = f.read(ctx, in)
			return err
		})
	}
	if err := errors.Join(group.Wait(), ctx.Err()); err != nil {
		return nil, err
	}
	for _, d := range read {
		f.intents = append(f.intents, d.status)
		for _, parts := range d.parts {
			for name, part := range parts {
				f.parts[name] = append(f.parts[name], part)
			}
		}
	}
	return f, nil
}

// maskKey is the daemon's where there is one, so that both give a finding the same path and id.
func (f *Fleet) maskKey() model.MaskKey {
	key, err := store.ReadMaskKey(string(f.config.StateDir))
	if err == nil {
		return key
	}
	if !errors.Is(err, fs.ErrNotExist) {
		f.warnings = append(f.warnings, fmt.Sprintf("secrets are masked under another key than the daemon's: %v", err))
	}
	return model.NewMaskKey()
}

// loadedIntent is an intent's status, and each of its documents split by target.
type loadedIntent struct {
	status *pb.Intent
	parts  []map[string]*assess.TargetIntent
}

func (f *Fleet) read(ctx context.Context, in config.Intent) (loadedIntent, error) {
	source, err := registry.OpenIntent(in)
	if err != nil {
		return loadedIntent{}, err
	}
	defer source.Close()

	var loaded loadedIntent
	var documents []assess.DocumentStatus
	route := registry.Route(in)
	listErr := source.Fetch(ctx, func(result backend.Result) {
		if result.Err != nil {
			documents = append(documents, assess.DocumentStatus{Name: result.Name, Err: result.Err})
			return
		}
		route.Document = result.Name
		f.review.consider(in, result.Name, result.Document)
		parts, report, err := f.index.Split(result.Document, route)
		if err != nil {
			err = fmt.Errorf("%s: %w", result.Name, err)
		}
		documents = append(documents, assess.DocumentStatus{Name: result.Name, Report: report, Err: err})
		if len(parts) > 0 {
			loaded.parts = append(loaded.parts, parts)
		}
	})
	loaded.status, _ = assess.IntentStatus(in.Name, listErr, documents) // The status holds the error's text.
	if loaded.status.Up && len(loaded.parts) == 0 && f.review == nil {  // A first plan starts from an empty state.
		loaded.status.Error = "it neither wants nor withdraws any resource of a target"
	}
	return loaded, nil
}

// unreadableIntent returns an intent that could not be read, or nil. Nobody knows on which targets it declares anything.
func (f *Fleet) unreadableIntent() *assess.UnreadableIntent {
	for _, in := range f.intents {
		if !in.GetUp() {
			return &assess.UnreadableIntent{Name: in.GetName()}
		}
	}
	return nil
}

// Coverage reports what would be compared on each target, without reading any.
func (f *Fleet) Coverage() *pb.Report {
	r := &pb.Report{Intents: f.intents, Warnings: slices.Concat(f.warnings, f.unmatchedPatterns())}
	for _, t := range f.targets {
		e := assess.Expect(t, f.parts[t.Name], model.Node{})
		r.Targets = append(r.Targets, &pb.Target{
			Name: t.Name, Platform: t.Platform.Name(), Labels: t.Labels, Coverage: e.Coverage, Conflicts: e.Conflicts(),
		})
	}
	return r
}
