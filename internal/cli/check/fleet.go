package check

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/netdrift/netdrift/intent"
	"github.com/netdrift/netdrift/intent/backend"
	"github.com/netdrift/netdrift/internal/assess"
	"github.com/netdrift/netdrift/internal/config"
	"github.com/netdrift/netdrift/internal/registry"
	"github.com/netdrift/netdrift/internal/store"
	"github.com/netdrift/netdrift/model"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

const parallelIntents = 4

// Fleet is a config with its intents read and divided among its targets.
type Fleet struct {
	config    *config.Config
	platforms *registry.Platforms
	targets   []assess.Target // in the order of the config's
	shares    map[string][]*assess.Share
	intents   []*pb.Intent
	warnings  []string
}

// Load reads a config's intents. One that cannot be read is no error here: the reports say so.
func Load(ctx context.Context, c *config.Config) (*Fleet, error) {
	f := &Fleet{config: c, shares: map[string][]*assess.Share{}, warnings: slices.Clone(c.Warnings)}
	f.platforms = registry.NewPlatforms(f.maskKey())
	for _, t := range c.Targets {
		assessed, err := f.platforms.Assessed(t)
		if err != nil {
			return nil, err
		}
		f.targets = append(f.targets, assessed)
	}

	read := make([]division, len(c.Intents))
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
		for _, shares := range d.shares {
			for name, share := range shares {
				f.shares[name] = append(f.shares[name], share)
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

// division is what became of one intent's documents.
type division struct {
	status *pb.Intent
	shares []map[string]*assess.Share
}

func (f *Fleet) read(ctx context.Context, in config.Intent) (division, error) {
	source, err := registry.OpenIntent(in)
	if err != nil {
		return division{}, err
	}
	defer source.Close()

	d, route := division{status: &pb.Intent{Name: in.Name}}, registry.Route(in)
	unlisted := source.Fetch(ctx, func(result backend.Result) {
		route.Document = result.Name
		if result.Err != nil {
			err = errors.Join(err, result.Err)
		} else if refusal := d.add(result.Document, route, f.targets); refusal != nil {
			err = errors.Join(err, fmt.Errorf("%s: %w", result.Name, refusal))
		}
	})
	err = errors.Join(err, unlisted)
	switch d.status.Up = err == nil; {
	case err != nil:
		d.status.Error = strings.ReplaceAll(err.Error(), "\n", "; ")
	case len(d.shares) == 0:
		d.status.Error = "it neither wants nor withdraws any resource of a target"
	}
	return d, nil
}

func (d *division) add(document *intent.Document, route assess.Route, targets []assess.Target) error {
	shares, status, err := assess.Divide(document, route, targets)
	if err != nil {
		return err
	}
	if len(shares) > 0 {
		d.shares = append(d.shares, shares)
	}
	d.status.Serial = max(d.status.Serial, status.GetSerial())
	d.status.Resources += status.GetResources()
	d.status.Ignored += status.GetIgnored()
	d.status.Unassigned = append(d.status.Unassigned, status.GetUnassigned()...)
	for _, warning := range status.GetWarnings() {
		d.status.Warnings = append(d.status.Warnings, route.Document+": "+warning)
	}
	return nil
}

// blind reports whether an intent could not be read, so that nobody knows what it declares.
func (f *Fleet) blind() bool {
	return slices.ContainsFunc(f.intents, func(in *pb.Intent) bool { return !in.GetUp() })
}

// Coverage reports what would be compared on each target, without reading any.
func (f *Fleet) Coverage() *pb.Report {
	r := &pb.Report{Intents: f.intents, Warnings: f.warnings}
	for _, t := range f.targets {
		e := assess.Expect(t, f.shares[t.Name], model.Node{})
		r.Targets = append(r.Targets, &pb.Target{
			Name: t.Name, Platform: t.Platform.Name(), Labels: t.Labels, Coverage: e.Coverage, Conflicts: e.Conflicts(),
		})
	}
	return r
}
