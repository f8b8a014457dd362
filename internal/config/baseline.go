package config

import (
	"slices"

	"github.com/netdrift/netdrift/internal/text/selector"
	"github.com/netdrift/netdrift/model"
	netdriftv1 "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// Baseline says how a target is compared with its own earlier configuration. In YAML, false stands for Off.
type Baseline struct {
	Off     bool
	Guarded []string `yaml:"guarded"` // More paths, as globs, at and below which every difference from the baseline is a critical finding.
}

// UnmarshalText reads true or false.
func (b *Baseline) UnmarshalText(text []byte) error {
	on, err := parseBool(string(text))
	b.Off = !on
	return err
}

// Guards reports whether the config adds a path, as findings show it, to the guarded areas.
func (b Baseline) Guards(path string) bool {
	return slices.ContainsFunc(b.Guarded, func(glob string) bool {
		return selector.Selector{Path: glob}.Matches(&netdriftv1.Finding{Path: path}, nil)
	})
}

func (b *Baseline) check(d *Document) {
	for i, glob := range b.Guarded {
		if glob == "" {
			d.Refuse(&b.Guarded[i], "an empty path would guard everything; write / if you mean that")
		} else if err := (selector.Selector{Path: glob}).Validate(); err != nil {
			d.Refuse(&b.Guarded[i], "%v", err)
		}
	}
}

// IsSet reports whether anything is to be reported strictly.
func (s Strict) IsSet() bool { return s.All || len(s.Resources) > 0 || len(s.Classes) > 0 }

// inheritBaseline runs after strict has been inherited. A target's guarded paths add to the guarded paths of the defaults.
func (t *Target) inheritBaseline(d *Document, defaults *Defaults) {
	if !d.Given(&t.Baseline) {
		t.Baseline.Off = defaults.Baseline.Off
	} else if t.Baseline.Off && !d.Given(&t.Strict) {
		t.Strict = Strict{}
	}
	t.Baseline.Guarded = slices.Concat(defaults.Baseline.Guarded, t.Baseline.Guarded)
	if t.Baseline.Off && t.Strict.IsSet() {
		d.Refuse(t, "target %q has strict, which is a baseline that starts empty; remove strict, or write baseline: true", t.Name)
	}
}

// SeverityRule gives the findings that it selects another severity.
type SeverityRule struct {
	selector.Selector `yaml:",inline"`
	Set               string `yaml:"set" enum:"critical,warning,info"` // The severity that they get.
	Reason            string `yaml:"reason"`                           // Why, for the next reader.
}

func (c *Config) resolveSeverity(d *Document) {
	for i := range c.Severity {
		rule := &c.Severity[i]
		if !d.Given(&rule.Set) {
			d.Refuse(rule, "this rule gives no severity; add set: critical, warning or info")
		} else if err := rule.Validate(); err != nil {
			d.Refuse(rule, "%v", err)
		}
	}
}

// Grade gives a finding its final severity, on a target with these labels. The finding must have its cause, if it gets one,
// and its default severity. What is only pending is for information. The first rule that matches overrides both.
func (c *Config) Grade(finding *netdriftv1.Finding, labels map[string]string) {
	if finding.GetCause() == netdriftv1.CausePending {
		finding.Severity = netdriftv1.SeverityInfo
	}
	for _, rule := range c.Severity {
		if rule.Matches(finding, labels) {
			finding.Severity = rule.Set
			return
		}
	}
}

// IgnoresChange reports whether a rule ignores a change. It takes the change for an unmanaged finding of no resource.
func (c *Config) IgnoresChange(change *netdriftv1.Change, labels map[string]string) bool {
	return c.Ignores(&netdriftv1.Finding{
		Id: change.GetId(), Target: change.GetTarget(), Path: change.GetPath(),
		Kind: string(model.Unmanaged), Origin: string(model.FromBaseline), Severity: netdriftv1.SeverityInfo,
	}, labels)
}

// UsePreset adds a preset's rules to those that are ignored, unless it is in use already.
func (c *Config) UsePreset(name string) {
	if !slices.Contains(c.Presets, name) {
		c.Presets, c.Ignore = append(c.Presets, name), append(c.Ignore, presets[name]...)
	}
}
