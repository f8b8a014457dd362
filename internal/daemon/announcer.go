package daemon

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"time"

	"github.com/netdrift/netdrift/alerts"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// intentNotes is what has been said of an intent, stored with its events.
type intentNotes struct {
	Down      string                  `json:"down,omitempty"` // the reason
	Documents map[string]documentMark `json:"documents,omitempty"`
}

type documentMark struct {
	Serial  uint64 `json:"serial"`
	Lineage string `json:"lineage"`
	Shared  bool   `json:"shared,omitempty"` // some target has a share of it
}

// announce publishes an intent's health. Every instance follows every intent, but only one speaks for it.
func (l *library) announce(ctx context.Context, name string, since time.Time, ledger *alerts.Ledger, woken <-chan struct{}, log *slog.Logger) {
	var notes intentNotes
	ledger.Edit(func(page *alerts.Page) { _ = json.Unmarshal(page.Memory()[notesName], &notes) }) // none, the first time
	for {
		if status, reason, marks := l.health(name, since, notes.Documents); status != nil {
			ledger.Edit(func(page *alerts.Page) {
				for _, event := range notes.update(status, reason, marks) {
					event.Intent = name
					page.Announce(event)
					logEvent(log.With("intent", name), event)
				}
				page.Remember(notesName, mustJSON(notes))
			})
		}
		select {
		case <-woken:
		case <-ledger.Lost():
			return
		case <-ctx.Done():
			return
		}
	}
}

// health goes only by looks that began after a time.
func (l *library) health(name string, since time.Time, earlier map[string]documentMark) (status *pb.Intent, reason string, marks map[string]documentMark) {
	l.mu.Lock()
	defer l.mu.Unlock()
	f := l.feeds[name]
	if f == nil || !f.triedAt.After(since) {
		return nil, "", nil
	}
	marks = map[string]documentMark{}
	for name, d := range f.documents {
		if d.version != nil && d.readAt.After(since) {
			marks[name] = documentMark{d.serial, d.lineage, len(d.shares) > 0}
		}
	}
	for name, was := range earlier {
		if was.Shared && f.misses(name) {
			marks[name] = was
		}
	}
	status, reason = f.status()
	return status, reason, marks
}

func (n *intentNotes) update(status *pb.Intent, reason string, marks map[string]documentMark) (events []*pb.Event) {
	switch {
	case reason == n.Down:
	case status.Up:
		events = append(events, &pb.Event{Type: pb.TypeIntentUp, Message: "the intent can be read again"})
	default:
		events = append(events, &pb.Event{Type: pb.TypeIntentUnknown, Reason: reason, Message: status.Error})
	}
	for _, name := range slices.Sorted(maps.Keys(marks)) {
		switch was, now := n.Documents[name], marks[name]; {
		case was.Lineage == "" || now.Lineage == "":
		case was.Lineage != now.Lineage:
			events = append(events, &pb.Event{
				Type: pb.TypeIntentReplaced, Reason: "lineage_changed",
				Message: printable(name) + " is another state than before: its lineage has changed",
			})
		case was.Serial > now.Serial:
			events = append(events, &pb.Event{
				Type: pb.TypeIntentReplaced, Reason: "serial_went_back",
				Message: fmt.Sprintf("%s went back from serial %d to %d", printable(name), was.Serial, now.Serial),
			})
		}
	}
	if n.Down = reason; !status.Up {
		for name, was := range n.Documents {
			if _, read := marks[name]; !read {
				marks[name] = was
			}
		}
	}
	n.Documents = marks
	return events
}

// logEvent gives the log the news that is about health.
func logEvent(log *slog.Logger, event *pb.Event) {
	level := slog.LevelWarn
	if event.Type == pb.TypeIntentUp || event.Type == pb.TypeTargetUp || event.Type == pb.TypeIntentReleased {
		level = slog.LevelInfo
	}
	log.Log(context.Background(), level, "status has changed", "event", event.Type, "detail", event.Message)
}
