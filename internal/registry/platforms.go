// Package registry registers the platforms, and turns a config's targets and intents into the parts that read them.
package registry

import (
	"fmt"
	"slices"
	"sync"

	"github.com/netdrift/netdrift/collector"
	"github.com/netdrift/netdrift/internal/assess"
	"github.com/netdrift/netdrift/internal/config"
	"github.com/netdrift/netdrift/internal/platform"
	"github.com/netdrift/netdrift/internal/text/selector"
	"github.com/netdrift/netdrift/internal/text/suggest"
	"github.com/netdrift/netdrift/model"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

type kind struct {
	name, provider string
	build          func(model.MaskKey) platform.Platform
	source         func(platform.Platform, *Clients, config.Target) (collector.Source, error)
}

func register[P platform.Platform](name, provider string, build func(model.MaskKey) P, source func(P, *Clients, config.Target) (collector.Source, error)) kind {
	return kind{
		name: name, provider: provider,
		build: func(key model.MaskKey) platform.Platform { return build(key) },
		source: func(p platform.Platform, c *Clients, t config.Target) (collector.Source, error) {
			return source(p.(P), c, t)
		},
	}
}

// Names returns the platforms' names.
func Names() (names []string) {
	for _, k := range kinds {
		names = append(names, k.name)
	}
	return names
}

// Providers returns the types of the platforms' Terraform providers, in the order of Names.
func Providers() (providers []string) {
	for _, k := range kinds {
		providers = append(providers, k.provider)
	}
	return providers
}

// Platforms holds one of each platform, built when it is first needed. It is safe across goroutines.
type Platforms struct {
	// Clients is shared by all sources.
	Clients Clients

	built []func() platform.Platform // in the order of kinds
}

// NewPlatforms returns platforms that mask secrets with key.
func NewPlatforms(key model.MaskKey) *Platforms {
	ps := &Platforms{}
	for _, k := range kinds {
		ps.built = append(ps.built, sync.OnceValue(func() platform.Platform { return k.build(key) }))
	}
	return ps
}

// Named returns a platform by its name.
func (ps *Platforms) Named(name string) (platform.Platform, error) {
	i := slices.Index(Names(), name)
	if i < 0 {
		return nil, fmt.Errorf("there is no platform %q; %s", name, suggest.Instead(name, Names()))
	}
	return ps.built[i](), nil
}

// OfProvider returns the platform that a Terraform provider configures, or nil.
func (ps *Platforms) OfProvider(provider string) platform.Platform {
	if i := slices.Index(Providers(), provider); i >= 0 {
		return ps.built[i]()
	}
	return nil
}

// Source returns what reads a target. It does not connect.
func (ps *Platforms) Source(t config.Target) (collector.Source, error) {
	p, err := ps.Named(t.Platform)
	if err != nil {
		return nil, err
	}
	source, err := kinds[slices.Index(Names(), t.Platform)].source(p, &ps.Clients, t)
	if err != nil {
		return nil, err
	}
	return ps.withOrchestrators(p, source, t)
}

// Assessed converts a target of the config to the form that package assess takes.
func (ps *Platforms) Assessed(t config.Target) (assess.Target, error) {
	p, err := ps.Named(t.Platform)
	target := assess.Target{Name: t.Name, Platform: p, Labels: t.Labels, Strict: strictness(t.Strict), NoBaseline: t.Baseline.Off}
	if len(t.Baseline.Guarded) > 0 {
		target.Guarded = t.Baseline.Guards
	}
	for _, orchestrator := range t.Orchestrators {
		target.Orchestrators = append(target.Orchestrators, orchestrator.Name)
	}
	target.DeployHold = t.DeployHold()
	return target, err
}

// strictness chooses the unmanaged findings to report. Where both lists are given, a finding must fit both.
func strictness(strict config.Strict) func(*pb.Finding) bool {
	if !strict.IsSet() {
		return nil
	}
	return func(f *pb.Finding) bool {
		resource := func(glob string) bool { return selector.Selector{Resource: glob}.Matches(f, nil) }
		class := func(glob string) bool { return selector.Glob(glob, f.GetContext()["class"]) }
		return (len(strict.Resources) == 0 || slices.ContainsFunc(strict.Resources, resource)) &&
			(len(strict.Classes) == 0 || slices.ContainsFunc(strict.Classes, class))
	}
}
