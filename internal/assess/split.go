// Package assess joins intents, platforms and compare: it splits documents among targets,
// declares each target's claims, and turns what differs into the findings that people see.
package assess

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/netdrift/netdrift/intent"
	"github.com/netdrift/netdrift/internal/platform"
	"github.com/netdrift/netdrift/model"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// Target is a device or controller, as far as judging it goes.
type Target struct {
	Name     string
	Platform platform.Platform
	Labels   map[string]string
	// Hashes holds the checks of salted hashes that are done. If it is nil, each is done when it is needed, which is slow.
	// If not, a secret that cannot be judged yet gives a finding that is Undecided.
	Hashes map[platform.Hash]bool
	// Strict chooses the unmanaged findings to report. Nil is none.
	Strict func(*pb.Finding) bool
	// NoBaseline says that the target is compared with its intents alone.
	NoBaseline bool
	// Guarded reports whether the config guards a path, given as findings show it. Nil is none.
	Guarded func(path string) bool
	// Orchestrators names the targets that may deploy to this one.
	Orchestrators []string
	// DeployHold is how long a change may stay saved and not deployed.
	DeployHold time.Duration
}

// TargetIntent is the part of one document that belongs to one target. It holds no secret, and may be stored as JSON.
type TargetIntent struct {
	Intent    string           `json:"intent"`
	Document  string           `json:"document,omitempty"`
	Kind      intent.Kind      `json:"kind"`
	Resources []model.Resource `json:"resources,omitempty"`
	Before    []model.Resource `json:"before,omitempty"`
	Rules     []Rule           `json:"rules,omitempty"`
	// Snapshot is the stored form of Config, as its platform encodes it.
	Snapshot []byte `json:"snapshot,omitempty"`

	// Serial is left out of the stored form, so that a part stays the same while other targets' change.
	Serial uint32 `json:"-"`
	// Places is left out too, so that a line which moves is no new intent.
	Places intent.Places `json:"-"`
	// Config is a device's own configuration that serves as intent.
	Config model.Node `json:"-"`
}

// Route says how an intent's resources find their targets.
type Route struct {
	Intent   string
	Document string            // the name of the one at hand, among the intent's
	Default  string            // the target of resources that name none
	Rename   map[string]string // from the name that a resource gives
	Release  string            // of the provider, in place of the inferred one
}

// TargetOf returns the name of the target that a resource asks for, or "". Where providers share a state,
// Rename can tell them apart as Terraform does: aci.dc1 is an alias, and aci alone the default configuration.
func (r Route) TargetOf(resource model.Resource) string {
	name := cmp.Or(resource.Device, resource.InstanceKey, resource.Alias)
	if name == "" {
		return cmp.Or(r.Rename[resource.Provider], r.Default)
	}
	return cmp.Or(r.Rename[resource.Provider+"."+name], r.Rename[name], name)
}

// Confines reports whether a rule is for the route's default target alone.
func (r Route) Confines(rule intent.Rule) bool { return r.Default != "" && rule.Selector.IsZero() }

// SplitByTarget is Fleet.Split for a single document.
func SplitByTarget(document *intent.Document, route Route, targets []Target) (map[string]*TargetIntent, *pb.Intent, error) {
	return NewFleet(targets).Split(document, route)
}

// Split gives each target its part of a document, by name, and says what became of the rest.
// It fails over a rule that a target's platform refuses, with the rule's line.
func (f *Fleet) Split(document *intent.Document, route Route) (map[string]*TargetIntent, *pb.Intent, error) {
	if document.Kind == intent.KindSnapshot {
		return assignSnapshot(document, route, f.Target(route.Default))
	}
	document = withProviderFacts(document, f.byProvider)
	report := &pb.Intent{
		Name: route.Intent, Up: true, Serial: Count(document.Serial),
		Ignored: Count(document.Ignored.DataSources), Warnings: slices.Clone(document.Warnings),
	}
	for count := range maps.Values(document.Ignored.Providers) {
		report.Ignored += Count(count)
	}
	parts := map[string]*TargetIntent{}
	partOf := func(target string) *TargetIntent {
		if parts[target] == nil {
			parts[target] = &TargetIntent{Intent: route.Intent, Document: route.Document, Kind: document.Kind, Serial: report.Serial, Places: document.Places}
		}
		return parts[target]
	}
	keys := secretKeys{}
	assign := func(resource model.Resource) (*TargetIntent, model.Resource) {
		target := f.byName[route.TargetOf(resource)]
		if target == nil || target.Platform.Provider() != resource.Provider {
			return nil, resource
		}
		resource.Release = cmp.Or(resource.Release, route.Release)
		redacted := Redact(target.Platform, resource)
		keys.learn(target.Platform, resource, redacted)
		return partOf(target.Name), redacted
	}

	for _, resource := range document.Resources {
		if part, redacted := assign(resource); part != nil {
			part.Resources = append(part.Resources, redacted)
			report.Resources++
		} else {
			name := route.TargetOf(resource)
			report.Unassigned = append(report.Unassigned, unassigned(resource, name, f.byName[name]))
		}
	}
	for _, resource := range document.Before {
		if part, redacted := assign(resource); part != nil {
			part.Before = append(part.Before, redacted)
		}
	}
	for _, part := range parts {
		keys.maskIn(part)
	}
	f.addToSites(parts)
	for name, part := range parts {
		concealRepeats(f.byName[name].Platform, part)
	}
	for _, gap := range report.Unassigned {
		gap.Resource = keys.mask(gap.Resource)
	}
	for _, written := range document.Rules {
		candidates := f.targets
		if route.Confines(written) {
			candidates = f.named(route.Default)
		}
		chosen, err := readRule(written, candidates)
		if err != nil {
			return nil, nil, err
		}
		for target, rule := range chosen {
			partOf(target).Rules = append(partOf(target).Rules, rule)
		}
		if len(chosen) > 0 {
			report.Resources++
		} else {
			gap := &pb.Gap{Resource: written.Name, Reason: "no_target", Detail: "it selects no target"}
			if isNameless(written.Rule) {
				gap.Resource = fmt.Sprintf("the rule at line %d", written.Line)
			}
			report.Unassigned = append(report.Unassigned, gap)
		}
	}
	return parts, report, nil
}

func unassigned(resource model.Resource, name string, target *Target) *pb.Gap {
	gap := &pb.Gap{Resource: resource.Address, Reason: "no_target"}
	switch {
	case name == "":
		gap.Detail = "it names no device, and its intent has no target"
	case target == nil:
		gap.Detail = fmt.Sprintf("there is no target %q", name)
	default:
		gap.Detail = fmt.Sprintf("target %q is of platform %s", name, target.Platform.Name())
	}
	return gap
}

// Count fits a number into a report, whose numbers are of 32 bits so that JSON shows them as numbers.
func Count[N int | uint64](n N) uint32 { return uint32(min(uint64(n), math.MaxUint32)) } // bounded here
