package notify

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/netdrift/netdrift/internal/cli/report"
	"github.com/netdrift/netdrift/internal/config"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

const (
	messageVersion = 1
	// A message lists this many items, and counts the rest.
	maxWebhookItems = 500
	maxChatItems    = 8
)

// The values of item.Action, in the order in which a message lists items of one severity.
const (
	actionOpened      = "opened"
	actionUpdated     = "updated"
	actionUnreadable  = "unreadable"
	actionCameAndWent = "came_and_went"
	actionChanged     = "changed"
	actionResolved    = "resolved"
	actionReadable    = "readable"
)

var actions = []string{actionOpened, actionUpdated, actionUnreadable, actionCameAndWent, actionChanged, actionResolved, actionReadable}

// message sums up a burst of events. As JSON it is the body that a webhook gets.
type message struct {
	Version int `json:"version"`
	// ID is the same on every attempt to send the message.
	ID       string    `json:"id"`
	Time     time.Time `json:"time"`
	Title    string    `json:"title"`
	Severity string    `json:"severity"`
	URL      string    `json:"url"`
	Items    []*item   `json:"items"`
	// More counts the items that are left out.
	More int `json:"more,omitempty"`
}

// item is one thing that happened, on every target on which it did.
type item struct {
	Action   string `json:"action"`
	Severity string `json:"severity"`
	// Subject names the resource, the path or the intent.
	Subject string `json:"subject"`
	Path    string `json:"path,omitempty"`
	// Lines say what differs, or what went wrong.
	Lines      []string `json:"lines,omitempty"`
	Resolution string   `json:"resolution,omitempty"`
	Targets    []string `json:"targets,omitempty"`
	Findings   []string `json:"findings,omitempty"`
	Authors    []string `json:"authors,omitempty"`
	URL        string   `json:"url"`
}

func (i *item) isOver() bool { return i.Action == actionResolved || i.Action == actionReadable }

// messenger sends one message for each burst.
type messenger struct {
	endpoint *endpoint
	page     links
}

func (m *messenger) wants(event *pb.Event) bool {
	// A selector chooses findings, so a change and a target's health are given the fields that they share with one.
	class, f := config.EventsFindings, event.GetFinding()
	switch {
	case isFindingEvent(event):
	case event.GetChange() != nil:
		class, f = config.EventsChanges, &pb.Finding{Target: event.GetTarget(), Path: event.GetChange().GetPath(), Severity: pb.SeverityInfo}
	case healthActions[event.GetType()] != "":
		class, f = config.EventsHealth, &pb.Finding{Target: event.GetTarget(), Severity: pb.SeverityWarning}
	default:
		return false
	}
	return slices.Contains(m.endpoint.receiver.Events, class) && f.GetStatus() != pb.StatusSilenced && m.endpoint.selects(f, event.GetLabels())
}

func (m *messenger) send(ctx context.Context, events []*pb.Event) error {
	burst := summarize(events, m.page)
	if len(burst.Items) == 0 {
		return nil
	}
	switch m.endpoint.receiver.Type {
	case config.ReceiverSlack:
		return postJSON(ctx, m.endpoint, slackMessageFor(burst.cut(maxChatItems)))
	case config.ReceiverTeams:
		return postJSON(ctx, m.endpoint, teamsMessageThatFits(burst))
	}
	return postJSON(ctx, m.endpoint, burst.cut(maxWebhookItems))
}

func (m message) cut(limit int) message {
	if len(m.Items) > limit {
		m.Items, m.More = m.Items[:limit], len(m.Items)-limit
	}
	return m
}

var healthActions = map[string]string{
	pb.TypeTargetUnknown: actionUnreadable, pb.TypeIntentUnknown: actionUnreadable,
	pb.TypeTargetUp: actionReadable, pb.TypeIntentUp: actionReadable,
}

func isFindingEvent(event *pb.Event) bool {
	return event.GetFinding() != nil && slices.Contains([]string{pb.TypeOpened, pb.TypeUpdated, pb.TypeResolved}, event.GetType())
}

// summarize gives one item for the same news on many targets, and puts the worst news first.
func summarize(events []*pb.Event, page links) message {
	last := events[len(events)-1]
	m := message{Version: messageVersion, ID: last.GetId(), Time: last.GetTime().AsTime(), Severity: pb.SeverityInfo, URL: page.fleet()}
	alike := map[string]*item{}
	for _, span := range spansOf(events) {
		next := itemFor(span, page)
		if next == nil {
			continue
		}
		key := fmt.Sprintf("%q", append([]string{next.Action, next.Severity, next.Path, next.Resolution, span.last.GetIntent()}, next.Lines...))
		known := alike[key]
		if known == nil {
			alike[key] = next
			m.Items = append(m.Items, next)
			continue
		}
		known.Targets = append(known.Targets, next.Targets...)
		known.Findings = append(known.Findings, next.Findings...)
		known.Authors = append(known.Authors, next.Authors...)
		known.URL = page.several(known)
		if known.Subject != next.Subject {
			known.Subject = known.Path
		}
	}
	for _, i := range m.Items {
		i.Targets, i.Authors = sortedSet(i.Targets), sortedSet(i.Authors)
		if !i.isOver() && pb.SeverityRank(i.Severity) > pb.SeverityRank(m.Severity) {
			m.Severity = i.Severity
		}
	}
	slices.SortStableFunc(m.Items, func(a, b *item) int {
		return cmp.Or(cmp.Compare(urgency(b), urgency(a)),
			cmp.Compare(slices.Index(actions, a.Action), slices.Index(actions, b.Action)),
			cmp.Compare(len(b.Targets), len(a.Targets)))
	})
	m.Title = titleOf(m.Items)
	return m
}

func urgency(i *item) int {
	if i.isOver() {
		return -1
	}
	return pb.SeverityRank(i.Severity)
}

func sortedSet(names []string) []string {
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return name == "" })
}

// span is the first and the last event of a burst about one finding, or about the health of one target or intent.
type span struct{ first, last *pb.Event }

// spansOf gives each change a span of its own, since a later change does not outdate it.
func spansOf(events []*pb.Event) []span {
	type subject struct{ target, intent, finding string }
	var spans []span
	index := map[subject]int{}
	for _, event := range events {
		about := subject{event.GetTarget(), event.GetIntent(), event.GetFinding().GetId()}
		i, known := index[about]
		switch {
		case event.GetChange() != nil:
			spans = append(spans, span{event, event})
		case known:
			spans[i].last = event
		default:
			index[about] = len(spans)
			spans = append(spans, span{event, event})
		}
	}
	return spans
}

// itemFor returns nil for what came and went and is no news: an apply on its way, and an outage shorter than the burst.
func itemFor(s span, page links) *item {
	event := s.last
	if c := event.GetChange(); c != nil {
		return &item{
			Action: actionChanged, Severity: pb.SeverityInfo, Subject: c.GetPath(), Path: c.GetPath(), Lines: changeLines(c),
			Targets: []string{event.GetTarget()}, Authors: []string{c.GetChangedBy()}, URL: page.history(event.GetTarget()),
		}
	}
	if action := healthActions[event.GetType()]; action != "" {
		if action == actionReadable && healthActions[s.first.GetType()] == actionUnreadable {
			return nil
		}
		return healthItem(event, action, page)
	}

	f := event.GetFinding()
	i := &item{
		Action: actionUpdated, Severity: f.EffectiveSeverity(), Subject: subjectOf(f), Path: f.GetPath(), Lines: findingLines(f),
		Targets: []string{f.GetTarget()}, Findings: []string{f.GetId()}, Authors: []string{f.GetChangedBy()}, URL: page.finding(f),
	}
	isNew, isOver := s.first.GetType() == pb.TypeOpened, event.GetType() == pb.TypeResolved
	switch {
	case isNew && isOver && event.GetReason() == pb.ReasonAssumedApply:
		return nil
	case event.GetReason() == pb.ReasonCapped && isNew:
		i.Action = actionOpened
	case event.GetReason() == pb.ReasonCapped:
		return nil // It has only made room for another, and is still on the device.
	case isNew && isOver:
		i.Action, i.Resolution = actionCameAndWent, resolutionOf(event)
	case isOver:
		i.Action, i.Resolution = actionResolved, resolutionOf(event)
	case isNew:
		i.Action = actionOpened
	}
	return i
}

func healthItem(event *pb.Event, action string, page links) *item {
	i := &item{Action: action, Severity: pb.SeverityWarning, Targets: []string{event.GetTarget()}, URL: page.target(event.GetTarget())}
	if event.GetTarget() == "" {
		i.Subject, i.URL = "intent "+event.GetIntent(), page.intents()
	}
	if action == actionUnreadable {
		i.Lines = printable([]string{event.GetMessage()})
	}
	return i
}

// titleOf counts what happened, as in "40 targets: 40 findings opened". It holds no text from a device.
func titleOf(items []*item) string {
	counts := map[string]int{}
	var targets []string
	for _, i := range items {
		counts[i.Action] += max(len(i.Findings), len(i.Targets), 1)
		targets = append(targets, i.Targets...)
	}
	var parts []string
	for _, action := range actions {
		switch n := counts[action]; {
		case n == 0:
		case action == actionChanged:
			parts = append(parts, report.Count(n, "change"))
		case action == actionUnreadable || action == actionReadable:
			parts = append(parts, fmt.Sprint(n, " ", actionWords[action]))
		default:
			parts = append(parts, report.Count(n, "finding")+" "+actionWords[action])
		}
	}
	title := strings.Join(parts, ", ")
	targets = sortedSet(targets)
	switch len(targets) {
	case 0:
		return "netdrift: " + title
	case 1:
		return targets[0] + ": " + title
	}
	return report.Count(len(targets), "target") + ": " + title
}
