package filter

import (
	"errors"
	"slices"

	"github.com/netdrift/netdrift/internal/text/selector"
	"github.com/netdrift/netdrift/model"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// ErrInvalid marks the error of a parameter that only the history can check.
var ErrInvalid = errors.New("bad request")

// RowParameters choose rows of the history.
var RowParameters = slices.Concat(FindingParameters, []string{"author", "type"})

// Types holds the values of Filter.Type.
var Types = []string{"drift", "change", "remediation", "silence", "target", "intent", "daemon"}

// PassesRow reports whether the filter chooses a row of the history. Its times are those of the row.
// A change counts as an unmanaged finding of severity info.
func (f *Filter) PassesRow(e *pb.Event) bool {
	at := e.GetTime().AsTime()
	if at.Before(f.Since) || !f.Until.IsZero() && at.After(f.Until) || !is(f.Type, e.Kind()) || !is(f.Platform, e.GetPlatform()) {
		return false
	}
	if f.Author != "" && !slices.ContainsFunc(e.Actors(), func(author string) bool { return selector.Glob(f.Author, author) }) {
		return false
	}
	finding := e.GetFinding()
	if c := e.GetChange(); c != nil {
		finding = &pb.Finding{
			Id: c.GetId(), Target: c.GetTarget(), Path: c.GetPath(), Expected: c.GetBefore(), Actual: c.GetAfter(), ChangedBy: c.GetChangedBy(),
			Content: c.GetContent(), Cli: c.GetCli(), Context: c.GetContext(),
			Kind: string(model.Unmanaged), Origin: string(model.FromBaseline), Severity: pb.SeverityInfo,
		}
	} else if finding == nil {
		finding = &pb.Finding{Target: e.GetTarget(), Intent: e.GetIntent()}
	}
	return is(f.Status, finding.GetStatus()) && is(f.Intent, finding.GetIntent()) && f.Matches(finding, e.GetLabels()) &&
		f.hasWords(func() []string {
			return append(findingText(finding, e.GetLabels()), e.GetMessage(), e.GetAuthor(), e.GetType())
		})
}
