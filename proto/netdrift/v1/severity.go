package netdriftv1

import "cmp"

// EffectiveSeverity returns the finding's severity. A finding from before there were severities was a warning.
func (f *Finding) EffectiveSeverity() string { return cmp.Or(f.GetSeverity(), SeverityWarning) }
