// Package selector chooses findings, for ignore rules, silences and the remediator's policy.
// Intent rules and commands choose targets by the same patterns.
package selector

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/netdrift/netdrift/internal/text/suggest"
	"github.com/netdrift/netdrift/model"
	netdriftv1 "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// Selector matches the findings that fit every field it sets. In each field * stands for any text.
// Target and Labels also take ? and [a-z]; addresses and paths hold brackets of their own.
// The zero Selector matches everything.
type Selector struct {
	Target    string            `yaml:"target"`    // The target's name.
	Labels    map[string]string `yaml:"labels"`    // Labels that the target must have.
	Resource  string            `yaml:"resource"`  // A Terraform address, type or module. It also matches inside modules, and keys may be left out.
	Attribute string            `yaml:"attribute"` // An attribute, with all that is nested in it.
	Path      string            `yaml:"path"`      // A path, with all that lies below it.
	Kind      string            `yaml:"kind"`      // The kind of finding.
	Cause     string            `yaml:"cause"`     // The finding's cause, which only the daemon can tell.
	Severity  string            `yaml:"severity"`  // The finding's severity.
	Origin    string            `yaml:"origin"`    // What the finding is compared with.
	ID        string            `yaml:"id"`        // The id of one finding.
}

// OriginIntent selects the findings that have no origin: those about a value that an intent declares.
const OriginIntent = "intent"

// The values that Kind, Cause, Severity and Origin can match.
var (
	Kinds  = []string{string(model.Changed), string(model.Missing), string(model.Stale), string(model.Reordered), string(model.Unmanaged)}
	Causes = []string{netdriftv1.CauseDevice, netdriftv1.CauseApply, netdriftv1.CausePending, netdriftv1.CauseInitial}

	Severities = []string{netdriftv1.SeverityCritical, netdriftv1.SeverityWarning, netdriftv1.SeverityInfo}
	Origins    = []string{
		OriginIntent, string(model.FromBaseline), string(model.FromStatement), string(model.FromSecret),
		string(model.FromCLI), string(model.FromNDO), string(model.FromCode),
	}
)

// FromProto converts the API's form of a selector.
func FromProto(s *netdriftv1.Selector) Selector {
	return Selector{
		Target: s.GetTarget(), Labels: s.GetLabels(), Resource: s.GetResource(), Attribute: s.GetAttribute(),
		Path: s.GetPath(), Kind: s.GetKind(), Cause: s.GetCause(), Severity: s.GetSeverity(),
		Origin: s.GetOrigin(), ID: s.GetFindingId(),
	}
}

// Proto returns the API's form of the selector.
func (s Selector) Proto() *netdriftv1.Selector {
	return &netdriftv1.Selector{
		Target: s.Target, Labels: s.Labels, Resource: s.Resource, Attribute: s.Attribute,
		Path: s.Path, Kind: s.Kind, Cause: s.Cause, Severity: s.Severity,
		Origin: s.Origin, FindingId: s.ID,
	}
}

// Matches reports whether the selector chooses a finding, on a target with these labels.
func (s Selector) Matches(f *netdriftv1.Finding, labels map[string]string) bool {
	return s.matchesDetails(f) && s.MatchesTarget(f.GetTarget(), labels) && s.MatchesResource(f.GetResource())
}

// MatchesLiterally is Matches for a rule that permits a write, and so must choose no more than it spells out.
// Its Resource matches from the start of an address, with every module key, and only * is special.
func (s Selector) MatchesLiterally(f *netdriftv1.Finding, labels map[string]string) bool {
	return s.matchesDetails(f) && s.matchesTarget(f.GetTarget(), labels, starGlob) && fits(s.Resource, f.GetResource(), "[")
}

func (s Selector) matchesDetails(f *netdriftv1.Finding) bool {
	return fits(s.ID, f.GetId(), "") &&
		fits(s.Kind, f.GetKind(), "") &&
		fits(s.Cause, f.GetCause(), "") &&
		fits(s.Severity, f.GetSeverity(), "") &&
		fits(s.Origin, cmp.Or(f.GetOrigin(), OriginIntent), "") &&
		s.MatchesAttribute(f.GetAttribute()) &&
		fits(strings.TrimSuffix(s.Path, "/"), f.GetPath(), "/[")
}

// MatchesTarget looks only at Target and Labels.
func (s Selector) MatchesTarget(name string, labels map[string]string) bool {
	return s.matchesTarget(name, labels, Glob)
}

func (s Selector) matchesTarget(name string, labels map[string]string, matches func(pattern, text string) bool) bool {
	for label, pattern := range s.Labels {
		if value, ok := labels[label]; !ok || !matches(pattern, value) {
			return false
		}
	}
	return s.Target == "" || matches(s.Target, name)
}

// MatchesResource looks only at Resource.
func (s Selector) MatchesResource(address string) bool {
	return s.Resource == "" || matchesAddress(s.Resource, address)
}

// MatchesAttribute looks only at Attribute.
func (s Selector) MatchesAttribute(attribute string) bool { return fits(s.Attribute, attribute, ".[") }

// IsZero reports whether the selector sets nothing.
func (s Selector) IsZero() bool { return s.String() == "" }

// String lists what the selector sets, as in "target=r* kind=stale".
func (s Selector) String() string {
	var terms []string
	add := func(name, pattern string) {
		if pattern != "" {
			terms = append(terms, name+"="+pattern)
		}
	}
	add("target", s.Target)
	for _, label := range slices.Sorted(maps.Keys(s.Labels)) {
		terms = append(terms, "labels."+label+"="+s.Labels[label])
	}
	add("resource", s.Resource)
	add("attribute", s.Attribute)
	add("path", s.Path)
	add("kind", s.Kind)
	add("cause", s.Cause)
	add("severity", s.Severity)
	add("origin", s.Origin)
	add("id", s.ID)
	return strings.Join(terms, " ")
}

// Validate refuses a selector that no finding could ever match.
func (s Selector) Validate() error {
	if s.Path != "" && !strings.HasPrefix(s.Path, "/") && !strings.HasPrefix(s.Path, "*") {
		return fmt.Errorf("a path starts with /; write %q to match it at any depth", "*/"+s.Path)
	}
	if err := matchesOneOf("origin", s.Origin, Origins); err != nil {
		return err
	}
	if err := matchesOneOf("kind", s.Kind, Kinds); err != nil {
		return err
	}
	if err := matchesOneOf("severity", s.Severity, Severities); err != nil {
		return err
	}
	return matchesOneOf("cause", s.Cause, Causes)
}

func matchesOneOf(name, pattern string, values []string) error {
	if slices.ContainsFunc(values, func(value string) bool { return fits(pattern, value, "") }) {
		return nil
	}
	return fmt.Errorf("%q is no %s; %s", pattern, name, suggest.Instead(pattern, values))
}
