package netdriftv1

// WasRead reports whether the latest read of the target gave its whole configuration.
func (t *Target) WasRead() bool {
	return t.GetState() != StateUnknown || t.GetReason() == ReasonIntentUnreadable || t.GetReason() == ReasonNothingCompared
}

// SetFindings records how many findings the target has. Any finding makes it drifted,
// unless it could not be read: its findings are then from an earlier read.
func (t *Target) SetFindings(count uint32) {
	t.Findings = count
	if count > 0 && t.WasRead() {
		t.State = StateDrifted
	}
}
