package page

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/netdrift/netdrift/internal/web/page/diff"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// entry is one line of a timeline: an event, with the neighbouring events that say the same of other targets.
type entry struct {
	*pb.Event
	// Verb says what happened, and Tone is the class that colours it.
	Verb, Tone string
	// Note says why, or how it ended.
	Note       string
	Difference diff.Difference
	Targets    []string
	// ChangedBy is who changed the device, as against Author, who acted in netdrift.
	ChangedBy []string
}

// wording is how a type of event is shown.
type wording struct{ verb, tone string }

var eventWordings = map[string]wording{
	pb.TypeResolved:         {"resolved", "good"},
	pb.TypeChangeAdded:      {"added", "info"},
	pb.TypeChangeRemoved:    {"removed", "info"},
	pb.TypeChangeChanged:    {"changed", "info"},
	pb.TypeTargetAdded:      {"watching began", "plain"},
	pb.TypeTargetRemoved:    {"watching ended", "plain"},
	pb.TypeTargetUnknown:    {"turned unknown", "warning"},
	pb.TypeTargetUp:         {"known again", "good"},
	pb.TypeTargetFlooded:    {"too many findings", "warning"},
	pb.TypeTargetConflict:   {"intents disagree", "warning"},
	pb.TypeTargetUnaccepted: {"acceptance taken back", "plain"},
	pb.TypeDaemonResumed:    {"netdrift resumed", "warning"},
	pb.TypeIntentUnknown:    {"intent unreadable", "warning"},
	pb.TypeIntentUp:         {"intent readable again", "good"},
}

func wordingOf(e *pb.Event) wording {
	f := e.GetFinding()
	known, ok := eventWordings[e.GetType()]
	switch {
	case e.GetType() == pb.TypeResolved && e.GetReason() == pb.ReasonAccepted:
		return wording{"accepted", "good"}
	case e.GetType() == pb.TypeResolved && e.GetReason() == pb.ReasonCapped:
		return wording{"no longer listed", "warning"}
	case ok:
		return known
	case e.GetType() == pb.TypeOpened:
		return wording{"opened", f.EffectiveSeverity()}
	case e.GetType() == pb.TypeUpdated && f.GetStatus() == pb.StatusSilenced:
		return wording{"silenced", "plain"}
	case e.GetType() == pb.TypeUpdated && e.GetReason() == pb.ReasonAbsorbed:
		return wording{"absorbed", f.EffectiveSeverity()}
	case e.GetType() == pb.TypeUpdated:
		return wording{"updated", f.EffectiveSeverity()}
	}
	// Any other type reads well as it is, such as "remediation fixed".
	return wording{spaced(strings.ReplaceAll(strings.TrimPrefix(e.GetType(), "netdrift."), ".", " ")), "plain"}
}

func entryOf(e *pb.Event) *entry {
	words := wordingOf(e)
	next := &entry{Event: e, Verb: words.verb, Tone: words.tone, Note: cmp.Or(e.GetMessage(), spaced(e.GetReason()))}
	if next.Note == next.Verb {
		next.Note = ""
	}
	switch c := e.GetChange(); {
	case c != nil:
		next.Difference = diff.OfChange(c)
		if c.GetReason() != "" {
			next.Note = "with an " + c.GetReason()
		}
	case e.GetFinding() != nil:
		next.Difference = diff.OfFinding(e.GetFinding())
	case e.GetConflict() != nil:
		next.Difference.Path = e.GetConflict().GetPath()
	}
	next.add(e)
	return next
}

func (e *entry) add(event *pb.Event) {
	if event.GetTarget() != "" {
		e.Targets = append(e.Targets, event.GetTarget())
	}
	author := cmp.Or(event.GetChange().GetChangedBy(), event.GetFinding().GetChangedBy())
	if author != "" && !slices.Contains(e.ChangedBy, author) {
		e.ChangedBy = append(e.ChangedBy, author)
	}
}

// entriesOf takes events with the newest first. It joins those that say the same of different targets within a minute.
func entriesOf(events []*pb.Event) []*entry {
	var entries []*entry
	latest := map[string]*entry{}
	for _, event := range events {
		next := entryOf(event)
		key := fmt.Sprintf("%q %q", []string{next.Verb, next.Note, event.GetAuthor(), event.GetIntent()}, next.Difference.Text())
		known := latest[key]
		if known != nil && known.GetTime().GetSeconds()-event.GetTime().GetSeconds() <= 60 && !slices.Contains(known.Targets, event.GetTarget()) {
			known.add(event)
			continue
		}
		latest[key] = next
		entries = append(entries, next)
	}
	for _, e := range entries {
		slices.Sort(e.Targets)
	}
	return entries
}
