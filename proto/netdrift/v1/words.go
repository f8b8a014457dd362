package netdriftv1

// The values of Finding.Cause.
const (
	CauseDevice  = "device"  // the device moved away from an unchanged intent
	CauseApply   = "apply"   // the intent moved, and the device followed only in part
	CausePending = "pending" // the intent moved, and the device has not followed
	CauseInitial = "initial" // it was there at the first read
)

// The values of Finding.Status.
const (
	StatusOpen     = "open"
	StatusAbsorbed = "absorbed" // the state moved to match an unchanged device
	StatusSilenced = "silenced"
)

// The values of Finding.Severity.
const (
	SeverityCritical = "critical" // in a guarded area
	SeverityWarning  = "warning"  // other drift of what is declared
	SeverityInfo     = "info"     // the rest, and what is pending
)

// SeverityRank orders severities: the more severe has the higher rank. Any other word ranks as a warning,
// which is what a finding from before there were severities was.
func SeverityRank(severity string) int {
	switch severity {
	case SeverityCritical:
		return 2
	case SeverityInfo:
		return 0
	}
	return 1
}

// The values of Finding.OnApply.
const (
	OnApplyRepair    = "repair"    // the apply puts back what was declared
	OnApplyOverwrite = "overwrite" // the apply replaces what the device has with something new
	OnApplyLeave     = "leave"     // the device will still differ after the apply
	OnApplyAdopt     = "adopt"     // the plan declares what the device has
	OnApplyChange    = "change"    // the plan asks for it, and the apply will make it
)

// The values of Change.Kind.
const (
	ChangeAdded   = "added"
	ChangeRemoved = "removed"
	ChangeChanged = "changed"
)

// The values of Change.Reason. A change by hand has none.
const (
	ChangeByApply   = "apply"      // an apply made it beside its declared values
	ChangeWithState = "with_state" // the device and the state moved together while the daemon was down, by an apply or by hand
	ChangeByUpgrade = "upgrade"    // it came with a new software version
)

// The values of Coverage.ComparedWith.
const (
	WithIntent            = "intent"   // additions were not looked for
	WithBaseline          = "baseline" // no intent declares anything on the target
	WithIntentAndBaseline = "intent_and_baseline"
)

// The values of Target.State.
const (
	StateInSync  = "in_sync"
	StateDrifted = "drifted"
	StateUnknown = "unknown"
	// StateUnchanged is for a target of which no intent is compared, and which is as its baseline has it.
	StateUnchanged = "unchanged"
)

// The values of Target.Reason.
const (
	ReasonNotRead          = "not_read"
	ReasonReadFailed       = "read_failed"
	ReasonIntentUnreadable = "intent_unreadable"
	ReasonNothingCompared  = "nothing_compared"
)

// The values of Verdict.Lock.
const (
	LockFree    = "free"
	LockHeld    = "held"
	LockUnknown = "unknown"
)

// The values of Event.Type for findings.
const (
	TypeOpened   = "netdrift.drift.opened"
	TypeUpdated  = "netdrift.drift.updated"
	TypeResolved = "netdrift.drift.resolved"
)

// The values of Event.Type for changes.
const (
	TypeChangeAdded   = "netdrift.change.added"
	TypeChangeRemoved = "netdrift.change.removed"
	TypeChangeChanged = "netdrift.change.changed"
)

// EventType returns the type of the event that reports the change.
func (c *Change) EventType() string { return "netdrift.change." + c.GetKind() }

// The values of Event.Type for health.
const (
	TypeTargetAdded       = "netdrift.target.added" // nothing is remembered of it, so forget its earlier findings too
	TypeTargetRemoved     = "netdrift.target.removed"
	TypeTargetUp          = "netdrift.target.up"
	TypeTargetUnknown     = "netdrift.target.unknown"
	TypeTargetFlooded     = "netdrift.target.flooded"
	TypeTargetRebaselined = "netdrift.target.rebaselined" // its stored baseline was of no use, so a new one was taken
	TypeTargetUnaccepted  = "netdrift.target.unaccepted"  // somebody has taken an acceptance back
	TypeTargetConflict    = "netdrift.target.conflict"
	TypeIntentUp          = "netdrift.intent.up"
	TypeIntentUnknown     = "netdrift.intent.unknown"
	TypeIntentReplaced    = "netdrift.intent.replaced"
	TypeIntentReleased    = "netdrift.intent.released"
)

// The values of Event.Type that only rows of the history have.
const (
	TypeSilenceAdded     = "netdrift.silence.added"
	TypeSilenceRemoved   = "netdrift.silence.removed"
	TypeDaemonResumed    = "netdrift.daemon.resumed"    // no daemon had been running for a while
	TypeDaemonUnreadable = "netdrift.daemon.unreadable" // a message on the stream was no event
)

// The values of Event.Reason when a finding is resolved.
const (
	ReasonDeviceFixed   = "device_fixed"
	ReasonDeviceChanged = "device_changed" // an absorbed finding's node has changed to something else again
	ReasonAssumedApply  = "assumed_apply"  // a new state made it true within settle
	ReasonAbsorbed      = "absorbed"       // with absorbed: resolve
	ReasonIntentChanged = "intent_changed" // a plan, a rule or a provider release no longer asks for it
	ReasonReleased      = "released"       // its resource has left the intent
	ReasonConflict      = "conflict"       // two owners now disagree there
	ReasonCapped        = "capped"         // it is still on the device, and has made room under max_findings for a later or more severe finding
	ReasonAccepted      = "accepted"
	ReasonIgnored       = "ignored"
	ReasonTargetRemoved = "target_removed"
)
