// Package filter reads the filters of a URL, which are the same on the API and the status page.
package filter

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/netdrift/netdrift/internal/text/selector"
	"github.com/netdrift/netdrift/internal/text/suggest"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// Each filter is tried on every finding, so these limits bound the work of one request.
const (
	maxValueSize = 4 << 10
	maxLabels    = 32
	maxWords     = 32
)

// The parameters that choose targets, and those that choose findings.
var (
	TargetParameters  = []string{"q", "target", "label", "platform", "state"}
	FindingParameters = []string{
		"q", "target", "label", "platform", "id", "resource", "attribute", "path", "kind", "cause", "severity", "origin", "status", "intent", "since", "until",
	}
)

// The values of Filter.Status and Filter.State.
var (
	Statuses = []string{pb.StatusOpen, pb.StatusAbsorbed, pb.StatusSilenced}
	States   = []string{pb.StateDrifted, pb.StateUnknown, pb.StateUnchanged, pb.StateInSync}
)

// Filter chooses targets, findings and events. The zero Filter passes everything.
type Filter struct {
	selector.Selector
	Platform, State, Status, Intent string
	// Author and Type choose only among rows of the history.
	Author, Type string
	Since, Until time.Time
	// Words are in lower case. Each must occur somewhere.
	Words []string
}

// Parse refuses a parameter that is not allowed, since a misspelt filter must not look like a fleet in sync.
// An allowed parameter that is no filter is left to the caller.
func Parse(values url.Values, allowed ...[]string) (*Filter, error) {
	f, known := new(Filter), slices.Concat(allowed...)
	f.Labels = map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if !slices.Contains(known, name) {
			name = name[:min(len(name), 40)]
			return nil, fmt.Errorf("%q is no parameter here; %s", name, suggest.Instead(name, known))
		}
		if len(values[name]) > 1 && name != "label" {
			return nil, fmt.Errorf("%s is given more than once", name)
		}
		for _, value := range values[name] {
			if err := f.set(name, value); err != nil {
				return nil, err
			}
		}
	}
	if len(f.Labels) > maxLabels || len(f.Words) > maxWords {
		return nil, fmt.Errorf("a filter has at most %d labels and %d words", maxLabels, maxWords)
	}
	return f, cmp.Or(f.Validate(), OneOf("status", f.Status, Statuses), OneOf("state", f.State, States), OneOf("type", f.Type, Types))
}

func (f *Filter) set(name, value string) error {
	texts := map[string]*string{
		"target": &f.Target, "id": &f.ID, "resource": &f.Resource, "attribute": &f.Attribute, "path": &f.Path,
		"kind": &f.Kind, "cause": &f.Cause, "severity": &f.Severity, "origin": &f.Origin,
		"platform": &f.Platform, "state": &f.State, "status": &f.Status, "intent": &f.Intent, "author": &f.Author, "type": &f.Type,
	}
	times := map[string]*time.Time{"since": &f.Since, "until": &f.Until}
	switch {
	case value == "": // A form sends a field that was left empty.
	case len(value) > maxValueSize && name != "page_token":
		return fmt.Errorf("%s is longer than the limit of %d KiB", name, maxValueSize>>10)
	case texts[name] != nil:
		*texts[name] = value
	case times[name] != nil:
		parsed, err := time.Parse(time.RFC3339, value)
		if err != nil {
			return fmt.Errorf("%s must be a time such as 2026-01-31T22:00:00Z", name)
		}
		*times[name] = parsed
	case name == "q":
		f.Words = strings.Fields(strings.ToLower(value))
	case name == "label":
		label, pattern, ok := strings.Cut(value, "=")
		_, repeated := f.Labels[label]
		if !ok || repeated {
			return errors.New("write each label once, as NAME=VALUE")
		}
		f.Labels[label] = pattern
	}
	return nil
}

// OneOf refuses a parameter's value unless it is empty or among values.
func OneOf(name, value string, values []string) error {
	if value == "" || slices.Contains(values, value) {
		return nil
	}
	return fmt.Errorf("%q is no %s; %s", value, name, suggest.Instead(value, values))
}

func is(wanted, value string) bool { return wanted == "" || wanted == value }

// Targets returns, in a new slice, the targets that pass. Words are also looked for in what moreText gives, unless that is nil.
func (f *Filter) Targets(all []*pb.Target, moreText func(*pb.Target) []string) []*pb.Target {
	var passed []*pb.Target
	for _, t := range all {
		text := func() []string { return withMore(targetText(t), moreText, t) }
		if is(f.State, t.GetState()) && is(f.Platform, t.GetPlatform()) && f.MatchesTarget(t.GetName(), t.GetLabels()) && f.hasWords(text) {
			passed = append(passed, t)
		}
	}
	return passed
}

// Findings is Targets for findings. It takes their labels from targets.
func (f *Filter) Findings(all []*pb.Finding, targets []*pb.Target, moreText func(*pb.Finding) []string) []*pb.Finding {
	labels := LabelsByTarget(targets)
	var passed []*pb.Finding
	for _, finding := range all {
		if f.passes(finding, labels[finding.GetTarget()], moreText) {
			passed = append(passed, finding)
		}
	}
	return passed
}

// LabelsByTarget returns each target's labels by its name.
func LabelsByTarget(targets []*pb.Target) map[string]map[string]string {
	labels := make(map[string]map[string]string, len(targets))
	for _, t := range targets {
		labels[t.GetName()] = t.GetLabels()
	}
	return labels
}

func (f *Filter) passes(finding *pb.Finding, labels map[string]string, moreText func(*pb.Finding) []string) bool {
	firstSeen := finding.GetFirstSeen().AsTime()
	return is(f.Status, finding.GetStatus()) && is(f.Platform, finding.GetPlatform()) && is(f.Intent, finding.GetIntent()) &&
		(f.Since.IsZero() || !firstSeen.Before(f.Since)) && (f.Until.IsZero() || !firstSeen.After(f.Until)) &&
		f.Matches(finding, labels) &&
		f.hasWords(func() []string { return withMore(findingText(finding, labels), moreText, finding) })
}

// PassesEvent lets through, whatever the filters on findings, the news that a chosen target or an intent is unknown.
// Otherwise silence would be no sign of health.
func (f *Filter) PassesEvent(e *pb.Event) bool {
	switch {
	case e.GetFinding() != nil:
		return f.passes(e.GetFinding(), e.GetLabels(), nil)
	case e.GetTarget() != "":
		return is(f.Platform, e.GetPlatform()) && f.MatchesTarget(e.GetTarget(), e.GetLabels())
	}
	return is(f.Intent, e.GetIntent())
}

// hasWords asks for the text only if there are words to look for, since it is costly to gather.
func (f *Filter) hasWords(text func() []string) bool {
	if len(f.Words) == 0 {
		return true
	}
	all := strings.ToLower(strings.Join(text(), " "))
	return !slices.ContainsFunc(f.Words, func(word string) bool { return !strings.Contains(all, word) })
}

func withMore[T any](text []string, more func(T) []string, subject T) []string {
	if more == nil {
		return text
	}
	return append(text, more(subject)...)
}

func targetText(t *pb.Target) []string {
	return append(pairs(t.GetLabels()), t.GetName(), t.GetPlatform(), t.GetError(), t.GetInstance())
}

func findingText(f *pb.Finding, labels map[string]string) []string {
	return slices.Concat(pairs(labels), pairs(f.GetContext()), f.GetContent(), f.GetCli(), []string{
		f.GetId(), f.GetTarget(), f.GetPath(), f.GetResource(), f.GetAttribute(), f.GetExpected(), f.GetActual(), f.GetChangedBy(),
		f.GetKind(), f.GetSeverity(), f.GetStatus(), f.GetHint(), f.GetIntent(), f.GetSource(),
	})
}

func pairs(values map[string]string) []string {
	var texts []string
	for name, value := range values {
		texts = append(texts, name+"="+value)
	}
	return texts
}
