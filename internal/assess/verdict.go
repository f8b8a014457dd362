package assess

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/netdrift/netdrift/internal/platform"
	"github.com/netdrift/netdrift/model"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// ErrNotRead is the Evidence.ReadError of a target whose first read has not ended.
var ErrNotRead = errors.New("not read yet")

// Evidence is what a target's state rests on, beside its coverage.
type Evidence struct {
	// ReadError says why the target's configuration is not known, or is nil.
	ReadError error
	// Unreadable is an intent that cannot be read and may declare something on the target, or nil.
	Unreadable *UnreadableIntent
	Findings   int
}

// UnreadableIntent names an intent that cannot be read.
type UnreadableIntent struct {
	Name string
	// Since is when reading it first failed. It is zero for a command that tries only once.
	Since time.Time
}

// String says which intent cannot be read, and since when.
func (u *UnreadableIntent) String() string {
	if u.Since.IsZero() {
		return fmt.Sprintf("the intent %s cannot be read", u.Name)
	}
	return fmt.Sprintf("the intent %s cannot be read since %s", u.Name, u.Since.UTC().Format(time.RFC3339))
}

// Conclude gives a target its state. It is the one rule of diff, check, the daemon and verify:
// a target is in sync only if it was read, its intents were read, and something of them was compared.
func Conclude(status *pb.Target, evidence Evidence) {
	status.State, status.Reason, status.Error = pb.StateUnknown, "", ""
	coverage := status.GetCoverage()
	hidden := slices.IndexFunc(coverage.GetGaps(), func(gap *pb.Gap) bool { return gap.GetReason() == string(platform.NotVisible) })
	switch {
	case errors.Is(evidence.ReadError, ErrNotRead):
		status.Reason, status.Error = pb.ReasonNotRead, ErrNotRead.Error()
	case evidence.ReadError != nil:
		status.Reason, status.Error = pb.ReasonReadFailed, printable(evidence.ReadError.Error())
	case evidence.Unreadable != nil:
		status.Reason, status.Error = pb.ReasonIntentUnreadable, evidence.Unreadable.String()
	case hidden >= 0 && evidence.Findings == 0:
		// What cannot be seen may have drifted, so the target cannot be called in sync.
		gap := coverage.GetGaps()[hidden]
		status.Reason, status.Error = gap.GetReason(), "cannot see "+gap.GetResource()+": "+gap.GetDetail()
	case coverage.GetChecked() > 0 || evidence.Findings > 0:
		status.State = pb.StateInSync
	case coverage.GetComparedWith() == pb.WithBaseline || coverage.GetComparedWith() == pb.WithIntentAndBaseline:
		status.State = pb.StateUnchanged
	default:
		status.Reason, status.Error = pb.ReasonNothingCompared, whyNothingIsCompared(coverage)
	}
	status.SetFindings(Count(evidence.Findings))
}

func whyNothingIsCompared(coverage *pb.Coverage) string {
	isSetting := func(gap *pb.Gap) bool { return gap.GetReason() != string(platform.Action) }
	switch {
	case coverage.GetUnsupported() > 0:
		return "nothing is compared: none of its resources is supported"
	case slices.ContainsFunc(coverage.GetGaps(), isSetting):
		return "nothing is compared: none of its resources can be compared yet, and its coverage says why"
	case coverage.GetSkipped() > 0:
		return "nothing is compared: its resources are actions, which configure nothing"
	}
	return "nothing is compared: no intent declares anything on it"
}

// NeedsEveryIntent reports whether a finding says that nobody declares something. Any intent could,
// so such a finding is held back while one cannot be read.
func NeedsEveryIntent(f *pb.Finding) bool {
	return f.GetKind() == string(model.Stale) || f.GetKind() == string(model.Unmanaged)
}

// DocumentStatus is how one state, plan or intent file of an intent stands.
type DocumentStatus struct {
	Name string
	// Report is what SplitByTarget said of its last good version, or nil.
	Report *pb.Intent
	// Err says why the latest attempt to read it failed, or is nil.
	Err error
}

// IntentStatus sums up an intent's documents. listErr says why they could not be listed, or is nil.
// The error is the first cause for which the intent is not up, or nil.
func IntentStatus(name string, listErr error, documents []DocumentStatus) (*pb.Intent, error) {
	status := &pb.Intent{Name: name}
	var failures []error
	if listErr != nil {
		failures = append(failures, listErr)
	}
	for _, document := range documents {
		if document.Err != nil {
			failures = append(failures, document.Err)
		}
		report := document.Report
		status.Serial = max(status.Serial, report.GetSerial())
		status.Resources += report.GetResources()
		status.Ignored += report.GetIgnored()
		status.Unassigned = append(status.Unassigned, report.GetUnassigned()...)
		for _, warning := range report.GetWarnings() {
			status.Warnings = append(status.Warnings, printable(document.Name)+": "+warning)
		}
	}
	if len(failures) == 0 {
		status.Up = true
		return status, nil
	}
	status.Error = printable(joinFirst(failures))
	return status, failures[0]
}

// joinFirst lists a few failures, so that a glob of a thousand unreadable states gives a message that can be read.
func joinFirst(failures []error) string {
	const listed = 3
	text := strings.ReplaceAll(errors.Join(failures[:min(len(failures), listed)]...).Error(), "\n", "; ")
	if len(failures) > listed {
		text += fmt.Sprintf(" (and %d more documents)", len(failures)-listed)
	}
	return text
}
