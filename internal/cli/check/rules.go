package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/netdrift/netdrift/internal/assess"
	"github.com/netdrift/netdrift/internal/config"
	"github.com/netdrift/netdrift/internal/text/selector"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// applyRules grades an assessment's findings, drops what the config ignores, and concludes anew.
func applyRules(c *config.Config, a *assess.Assessment, evidence assess.Evidence) {
	labels := a.Status.GetLabels()
	a.Findings = slices.DeleteFunc(a.Findings, func(finding *pb.Finding) bool {
		c.Grade(finding, labels)
		heldBack := evidence.Unreadable != nil && assess.NeedsEveryIntent(finding)
		return heldBack || c.Ignores(finding, labels)
	})
	a.Changes = slices.DeleteFunc(a.Changes, func(change *pb.Change) bool {
		return evidence.Unreadable != nil || c.IgnoresChange(change, labels)
	})
	evidence.Findings = len(a.Findings)
	assess.Conclude(a.Status, evidence)
}

// rules returns what diff takes from a config: that of its flag or an empty one, with the rules of --ignore,
// and the presets that init would turn on for these intents.
func (d Diff) rules(wants []wanted) (*config.Config, error) {
	c := &config.Config{}
	if d.Config != nil {
		c = d.Config
	}
	for _, pattern := range d.Ignore {
		rule := selector.Selector{Resource: pattern}
		if strings.HasPrefix(pattern, "/") || strings.HasPrefix(pattern, "*/") {
			rule = selector.Selector{Path: pattern}
		}
		if strings.Trim(pattern, "/*") == "" {
			return nil, fmt.Errorf("--ignore %q would ignore everything; give a resource's address or a path", pattern)
		}
		c.Ignore = append(c.Ignore, config.Ignore{Selector: rule})
	}
	for _, w := range wants {
		if w.document == nil || d.Config != nil {
			continue
		}
		for _, resource := range w.document.Resources {
			for _, preset := range config.PresetsFor(resource.Address) {
				c.UsePreset(preset)
			}
		}
	}
	return c, nil
}
