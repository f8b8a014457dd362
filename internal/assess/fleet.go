package assess

import "github.com/netdrift/netdrift/internal/platform"

// Fleet indexes targets, so that splitting a document costs no more in a large fleet. It is immutable.
type Fleet struct {
	targets    []Target
	byName     map[string]*Target
	byProvider map[string]platform.Platform
	// sites holds the targets that an orchestrator may deploy to.
	sites []Target
}

// NewFleet indexes targets, which must not be changed afterwards.
func NewFleet(targets []Target) *Fleet {
	f := &Fleet{targets: targets, byName: make(map[string]*Target, len(targets)), byProvider: map[string]platform.Platform{}}
	for i, target := range targets {
		f.byName[target.Name], f.byProvider[target.Platform.Provider()] = &targets[i], target.Platform
		if len(target.Orchestrators) > 0 {
			f.sites = append(f.sites, target)
		}
	}
	return f
}

// Targets returns the targets in the order in which they were given.
func (f *Fleet) Targets() []Target { return f.targets }

// Target returns the target with the given name, or nil.
func (f *Fleet) Target(name string) *Target { return f.byName[name] }

// named returns the target of that name, or none.
func (f *Fleet) named(name string) []Target {
	if target := f.byName[name]; target != nil {
		return []Target{*target}
	}
	return nil
}
