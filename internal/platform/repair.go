package platform

import "github.com/netdrift/netdrift/model"

// Repairer is a Platform that can repair several findings in one transaction, and reverse it.
type Repairer interface {
	// Scope returns the node that a finding's fix rewrites or rests on. Its last step may be a list without keys.
	// The fixes of two findings can be made apart, in any order, unless one's scope holds the other's.
	Scope(finding model.Finding, live model.Node) model.Path
	// Repair gives one transaction that repairs all of the findings, or refuses.
	Repair(findings []model.Finding, live model.Node) Repair
}

// Repair is a transaction with its inverse. With no Edits there is none, and Refusal says why.
type Repair struct {
	// Edits holds the whole transaction once for each protocol: one edit-config, one Set, one POST or one patch.
	Edits   []Edit
	Refusal string
	// Undo puts back what Edits change. Without it, UndoRefusal says why that cannot be done.
	Undo        []Edit
	UndoRefusal string
	// Nodes holds the paths that Undo overwrites, so Undo is safe only while they stay as Edits left them.
	Nodes []model.Path
}
