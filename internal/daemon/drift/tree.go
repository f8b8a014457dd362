package drift

import "github.com/netdrift/netdrift/model"

// Tree returns the latest tree that was compared. It is absent before the first.
func (t *Tracker) Tree() model.Node { return t.tree }

// MaskedTree returns that tree as it may be stored, without the values that Terraform marks as sensitive.
func (t *Tracker) MaskedTree() model.Node { return t.expectation().MaskSensitive(t.tree) }
