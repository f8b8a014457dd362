package config

import "slices"

// FromPreset reports whether a preset added the rule.
func (i Ignore) FromPreset() bool {
	for _, rules := range presets {
		if slices.ContainsFunc(rules, func(rule Ignore) bool { return rule.Reason == i.Reason && rule.Resource == i.Resource }) {
			return true
		}
	}
	return false
}
