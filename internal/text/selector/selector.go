// Package selector chooses findings, for ignore rules, silences and the remediator's policy.
package selector

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/netdrift/netdrift/internal/text/suggest"
	"github.com/netdrift/netdrift/model"
	netdriftv1 "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// Selector matches the findings that fit every field it sets. Each field is a glob in which only * is
// special, since addresses and paths hold brackets of their own. The zero Selector matches everything.
type Selector struct {
	Target    string            `yaml:"target"`    // The target's name.
	Labels    map[string]string `yaml:"labels"`    // Labels that the target must have.
	Resource  string            `yaml:"resource"`  // A Terraform address. One without a key matches all its instances.
	Attribute string            `yaml:"attribute"` // An attribute, with all that is nested in it.
	Path      string            `yaml:"path"`      // A path, with all that lies below it.
	Kind      string            `yaml:"kind"`      // The kind of finding.
	Cause     string            `yaml:"cause"`     // The finding's cause, which only the daemon can tell.
	Severity  string            `yaml:"severity"`  // The finding's severity.
}

// The values that Kind, Cause and Severity can match.
var (
	Kinds  = []string{string(model.Changed), string(model.Missing), string(model.Stale), string(model.Reordered), string(model.Unmanaged)}
	Causes = []string{netdriftv1.CauseDevice, netdriftv1.CauseApply, netdriftv1.CausePending, netdriftv1.CauseInitial}

	Severities = []string{netdriftv1.SeverityCritical, netdriftv1.SeverityWarning, netdriftv1.SeverityInfo}
)

// FromProto converts the API's form of a selector.
func FromProto(s *netdriftv1.Selector) Selector {
	return Selector{
		Target: s.GetTarget(), Labels: s.GetLabels(), Resource: s.GetResource(), Attribute: s.GetAttribute(),
		Path: s.GetPath(), Kind: s.GetKind(), Cause: s.GetCause(), Severity: s.GetSeverity(),
	}
}

// Proto returns the API's form of the selector.
func (s Selector) Proto() *netdriftv1.Selector {
	return &netdriftv1.Selector{
		Target: s.Target, Labels: s.Labels, Resource: s.Resource, Attribute: s.Attribute,
		Path: s.Path, Kind: s.Kind, Cause: s.Cause, Severity: s.Severity,
	}
}

// Matches reports whether the selector chooses a finding, on a target with these labels.
func (s Selector) Matches(f *netdriftv1.Finding, labels map[string]string) bool {
	return fits(s.Kind, f.GetKind(), "") && fits(s.Cause, f.GetCause(), "") && fits(s.Severity, f.GetSeverity(), "") &&
		s.MatchesTarget(f.GetTarget(), labels) &&
		fits(s.Resource, f.GetResource(), "[") &&
		fits(s.Attribute, f.GetAttribute(), ".[") &&
		fits(strings.TrimSuffix(s.Path, "/"), f.GetPath(), "/[")
}

// MatchesTarget looks only at Target and Labels.
func (s Selector) MatchesTarget(name string, labels map[string]string) bool {
	for label, pattern := range s.Labels {
		if value, ok := labels[label]; !ok || !Glob(pattern, value) {
			return false
		}
	}
	return fits(s.Target, name, "")
}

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
	return strings.Join(terms, " ")
}

// Validate refuses a selector that no finding could ever match.
func (s Selector) Validate() error {
	if s.Path != "" && !strings.HasPrefix(s.Path, "/") && !strings.HasPrefix(s.Path, "*") {
		return fmt.Errorf("a path starts with /; write %q to match it at any depth", "*/"+s.Path)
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

// Glob reports whether all of text matches a pattern in which * stands for any text.
func Glob(pattern, text string) bool { return globStart(pattern, text, "") }

func fits(pattern, text, separators string) bool {
	return pattern == "" || globStart(pattern, text, separators)
}

// globStart matches all of text, or a start of it that one of the separators follows.
func globStart(pattern, text, separators string) bool {
	endsHere := func(rest string) bool { return rest == "" || strings.IndexByte(separators, rest[0]) >= 0 }

	piece, pattern, starred := strings.Cut(pattern, "*")
	text, ok := strings.CutPrefix(text, piece)
	if !ok || !starred {
		return ok && endsHere(text)
	}
	// Between stars the leftmost place is always as good as any. Only the last piece needs a search.
	for piece, pattern, starred = strings.Cut(pattern, "*"); starred; piece, pattern, starred = strings.Cut(pattern, "*") {
		if _, text, ok = strings.Cut(text, piece); !ok {
			return false
		}
	}
	for at := range len(text) + 1 {
		if rest, ok := strings.CutPrefix(text[at:], piece); ok && endsHere(rest) {
			return true
		}
	}
	return false
}
