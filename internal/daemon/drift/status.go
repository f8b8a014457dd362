package drift

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/netdrift/netdrift/alerts"
	"github.com/netdrift/netdrift/collector"
	"github.com/netdrift/netdrift/internal/assess"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// Report brings the record's status up to date, if anything in it has changed.
func (t *Tracker) Report(now time.Time) {
	was := t.reported
	status := t.status(was)
	if status.State != was.State || status.Error != was.Error || status.Capped != was.Capped ||
		status.GetUnsaved() != was.GetUnsaved() || (status.Unsaved == nil) != (was.Unsaved == nil) ||
		!status.LastRead.AsTime().Equal(was.LastRead.AsTime()) {
		t.Record.Update(now, t.report)
	}
}

// evidence is what the shared verdict needs to know. The record counts the findings itself.
func (t *Tracker) evidence() assess.Evidence {
	evidence := assess.Evidence{ReadError: t.reading.Err, Unreadable: t.intents.Own.Unreadable}
	if evidence.ReadError == nil && !t.compared {
		evidence.ReadError = assess.ErrNotRead
	}
	if t.heldBack && len(t.drifts.unconfirmed) > 0 {
		evidence.Unreadable = t.intents.All.Unreadable
	}
	return evidence
}

// status returns the status that follows an earlier one, which may be nil.
func (t *Tracker) status(was *pb.Target) *pb.Target {
	status := &pb.Target{
		Name: t.Target.Name, Platform: t.Target.Platform.Name(), Labels: t.Target.Labels, Instance: t.Instance,
		LastRead: was.GetLastRead(), Capped: assess.Count(len(t.drifts.capped)), Coverage: t.coverage, Conflicts: t.conflicts,
	}
	assess.Conclude(status, t.evidence())
	if save := t.reading.Save; save == collector.Saved || save == collector.Unsaved {
		status.Unsaved = new(save == collector.Unsaved)
	} else if save == collector.SaveNotAsked && was != nil {
		status.Unsaved = was.Unsaved // A restart must not restart the hold of an alert.
	}
	if t.compared {
		status.LastRead = timestamppb.New(t.comparedAt)
	}
	// After a restart, a flood has to be confirmed again before it is counted.
	if !t.compared || len(t.drifts.capped) == 0 && len(t.drifts.unconfirmed) > 0 {
		status.Capped = was.GetCapped()
	}
	return status
}

// report sets the record's status, and emits an event for each thing that has changed in it.
func (t *Tracker) report(tx *alerts.Tx) {
	was := tx.Status()
	t.reported = t.status(was)
	tx.SetStatus(t.reported)

	down := t.reading.Err != nil
	if down != t.checkpoint.Down && !t.reading.Started.IsZero() {
		event := &pb.Event{Type: pb.TypeTargetUp, Message: "the target can be read again"}
		if down {
			event = &pb.Event{Type: pb.TypeTargetUnknown, Reason: pb.ReasonReadFailed, Message: t.reported.Error}
		}
		tx.Emit(event)
		t.checkpoint.Down = down
		t.checkpoint.Save(tx)
	}
	if t.reported.Capped > 0 && was.GetCapped() == 0 {
		tx.Emit(&pb.Event{Type: pb.TypeTargetFlooded, Message: t.summarizeFlood()})
	}
	for _, conflict := range t.conflicts {
		isSame := func(old *pb.Conflict) bool { return old.Path == conflict.Path }
		if slices.ContainsFunc(was.GetConflicts(), isSame) {
			continue
		}
		a, b := conflict.Parties[0], conflict.Parties[1]
		tx.Emit(&pb.Event{
			Type: pb.TypeTargetConflict, Conflict: conflict,
			Message: fmt.Sprintf("%s of %s and %s of %s disagree on %s", a.Resource, a.Intent, b.Resource, b.Intent, conflict.Path),
		})
	}
}

func (t *Tracker) summarizeFlood() string {
	counts := map[string]int{}
	for _, d := range t.drifts.capped {
		counts[d.Finding.Kind]++
	}
	var parts []string
	for _, kind := range slices.Sorted(maps.Keys(counts)) {
		parts = append(parts, fmt.Sprint(counts[kind], " ", kind))
	}
	return fmt.Sprintf("%d findings past max_findings are only counted: %s", len(t.drifts.capped), strings.Join(parts, ", "))
}
