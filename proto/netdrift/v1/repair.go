package netdriftv1

// TypeRemediation and an outcome make the type of a remediation event.
const TypeRemediation = "netdrift.remediation."

// The values of Repair.State. All but RepairWriting are also outcomes, and so end the type of an event.
const (
	RepairProposed  = "proposed" // it waits for a person
	RepairApproved  = "approved"
	RepairRejected  = "rejected"
	RepairWithdrawn = "withdrawn" // the drift ended or changed before it was written
	RepairWriting   = "writing"   // the result has not been read yet
	RepairSaved     = "saved"     // NDO has it, and has not deployed it
	RepairFixed     = "fixed"
	RepairDelegated = "delegated"
	RepairFailed    = "failed"
	RepairUndone    = "undone"
)

// RepairStates lists the values of Repair.State.
var RepairStates = []string{
	RepairProposed, RepairApproved, RepairRejected, RepairWithdrawn, RepairWriting,
	RepairSaved, RepairFixed, RepairDelegated, RepairFailed, RepairUndone,
}
