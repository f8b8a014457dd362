package check

import (
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/netdrift/netdrift/internal/assess"
	"github.com/netdrift/netdrift/internal/platform"
	"github.com/netdrift/netdrift/internal/platform/aci"
	"github.com/netdrift/netdrift/internal/text/selector"
	"github.com/netdrift/netdrift/internal/text/suggest"
	"github.com/netdrift/netdrift/model"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// unmatchedPatterns returns a warning for each pattern of the config that can match nothing, as a misspelt one does.
func (f *Fleet) unmatchedPatterns() []string {
	var warnings []string
	for _, rule := range f.config.Ignore {
		if rule.FromPreset() {
			continue
		}
		if why := f.whyUnmatched(rule.Selector, f.targets); why != "" {
			warnings = append(warnings, fmt.Sprintf("the ignore rule {%s} matches nothing: %s", rule.Selector, why))
		}
	}

	// Many targets may share one strict setting. A pattern there is in use if it matches on any of them.
	byResource, classes := map[string][]assess.Target{}, map[string]bool{}
	for i, t := range f.config.Targets {
		for _, pattern := range t.Strict.Resources {
			byResource[pattern] = append(byResource[pattern], f.targets[i])
		}
		for _, pattern := range t.Strict.Classes {
			classes[pattern] = true
		}
	}
	for _, pattern := range slices.Sorted(maps.Keys(byResource)) {
		if why := f.whyUnmatched(selector.Selector{Resource: pattern}, byResource[pattern]); why != "" {
			warnings = append(warnings, fmt.Sprintf("strict: %q matches nothing: %s", pattern, why))
		}
	}
	for _, pattern := range slices.Sorted(maps.Keys(classes)) {
		known := aci.Classes()
		if !slices.ContainsFunc(known, func(class string) bool { return selector.Glob(pattern, class) }) {
			nearest := suggest.Nearest(pattern, slices.Values(known))
			warnings = append(warnings, fmt.Sprintf("strict: %q is no ACI class that netdrift knows; the nearest is %q", pattern, nearest))
		}
	}
	return warnings
}

// whyUnmatched says why a selector can match no finding on these targets. It returns "" if one may match.
func (f *Fleet) whyUnmatched(s selector.Selector, targets []assess.Target) string {
	targets = slices.DeleteFunc(slices.Clone(targets), func(t assess.Target) bool { return !s.MatchesTarget(t.Name, t.Labels) })
	if len(targets) == 0 {
		return "it selects no target"
	}
	if err := checkPath(s.Path, targets); err != nil {
		return err.Error()
	}
	unreadable := slices.ContainsFunc(f.intents, func(in *pb.Intent) bool { return !in.GetUp() })
	if s.Resource == "" && s.Attribute == "" || unreadable {
		return ""
	}

	why := "no resource has such an address"
	for p, resource := range f.declared(targets) {
		if !s.MatchesResource(resource.Address) {
			continue
		}
		if mayHaveAttribute(p, resource, s.Attribute) {
			return ""
		}
		why = "no resource that it selects has such an attribute"
	}
	return why
}

// declared yields the resources of the targets. A rule of an intent file is a resource with only an address.
func (f *Fleet) declared(targets []assess.Target) iter.Seq2[platform.Platform, model.Resource] {
	return func(yield func(platform.Platform, model.Resource) bool) {
		for _, t := range targets {
			for _, part := range f.parts[t.Name] {
				resources := slices.Concat(part.Resources, part.Before)
				for _, rule := range part.Rules {
					resources = append(resources, model.Resource{Address: rule.Name})
				}
				for _, resource := range resources {
					if !yield(t.Platform, resource) {
						return
					}
				}
			}
		}
	}
}

// mayHaveAttribute checks only the first name of the pattern, since what is nested may be free-form.
func mayHaveAttribute(p platform.Platform, resource model.Resource, pattern string) bool {
	var attributes map[string]json.RawMessage
	if pattern == "" || strings.Contains(pattern, "*") || json.Unmarshal(resource.Attributes, &attributes) != nil {
		return true
	}
	name, _, _ := strings.Cut(strings.ReplaceAll(pattern, "[", "."), ".")
	if _, ok := attributes[name]; ok {
		return true
	}
	return slices.ContainsFunc(p.Mappings(resource.Type, resource.Release), func(m platform.Mapping) bool {
		return selector.Selector{Attribute: name}.MatchesAttribute(m.Attribute)
	})
}

// checkPath returns an error if the platform of every target lacks a name in the path.
func checkPath(pattern string, targets []assess.Target) error {
	if pattern == "" || strings.Contains(pattern, "*") {
		return nil
	}
	var unknown error
	asked := map[string]bool{}
	for _, t := range targets {
		if asked[t.Platform.Name()] {
			continue
		}
		asked[t.Platform.Name()] = true
		_, _, err := t.Platform.Subtree(pattern, nil)
		if _, ok := errors.AsType[*model.NameError](err); !ok {
			return nil
		}
		unknown = err
	}
	return unknown
}
