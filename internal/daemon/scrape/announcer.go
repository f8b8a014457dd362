package scrape

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/netdrift/netdrift/alerts"
	"github.com/netdrift/netdrift/internal/daemon/intentcache"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// announcedName is where an intent's record holds what was announced. It and the JSON tags are a stored format.
const announcedName = "notes"

// announced is what the events so far have said of an intent.
type announced struct {
	// Reason says why it cannot be read, or is empty.
	Reason   string                         `json:"down,omitempty"`
	Versions map[string]intentcache.Version `json:"documents,omitempty"`
}

// announce publishes an intent's health. Every instance follows every intent, but only one speaks for it.
func (t *task) announce(ctx context.Context, record *alerts.Record, since time.Time) {
	intents := t.manager.intents
	if !since.IsZero() {
		intents.PollIntent(t.intent)
	}
	var said announced
	record.Update(time.Now(), func(tx *alerts.Tx) {
		_ = json.Unmarshal(tx.Checkpoint()[announcedName], &said) // A new intent has none.
	})
	for {
		switch report := intents.Report(t.intent, since, said.Versions); {
		case report == nil:
		case len(report.Missing) > 0:
			intents.ReportMissing(report.Missing)
		default:
			record.Update(time.Now(), func(tx *alerts.Tx) {
				for _, event := range said.update(report) {
					event.Intent = t.intent
					tx.Emit(event)
				}
				text, _ := json.Marshal(said) // It holds only text and numbers.
				tx.Save(announcedName, text)
			})
		}
		select {
		case <-t.notified:
		case <-record.Lost():
			return
		case <-ctx.Done():
			return
		}
	}
}

// update takes in a report, and returns an event for each thing in it that is news.
func (a *announced) update(report *intentcache.Report) (events []*pb.Event) {
	switch {
	case report.Reason == a.Reason:
	case report.Status.Up:
		events = append(events, &pb.Event{Type: pb.TypeIntentUp, Message: "the intent can be read again"})
	default:
		events = append(events, &pb.Event{Type: pb.TypeIntentUnknown, Reason: report.Reason, Message: report.Status.Error})
	}
	for _, name := range slices.Sorted(maps.Keys(report.Versions)) {
		was, now, shown := a.Versions[name], report.Versions[name], strings.ToValidUTF8(name, "\uFFFD")
		switch {
		case was.Lineage == "" || now.Lineage == "":
		case was.Lineage != now.Lineage:
			events = append(events, &pb.Event{
				Type: pb.TypeIntentReplaced, Reason: "lineage_changed",
				Message: shown + " is another state than before: its lineage has changed",
			})
		case was.Serial > now.Serial:
			events = append(events, &pb.Event{
				Type: pb.TypeIntentReplaced, Reason: "serial_went_back",
				Message: fmt.Sprintf("%s went back from serial %d to %d", shown, was.Serial, now.Serial),
			})
		}
	}
	// A document that could not be read keeps its earlier version, to be compared with when it can.
	if report.Status.Up || a.Versions == nil {
		a.Versions = map[string]intentcache.Version{}
	}
	maps.Copy(a.Versions, report.Versions)
	a.Reason = report.Reason
	return events
}
