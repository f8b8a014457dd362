package web

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/netdrift/netdrift/internal/text/selector"
	"github.com/netdrift/netdrift/internal/text/suggest"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

var (
	targetParameters  = []string{"q", "target", "label", "platform", "state"}
	findingParameters = []string{"q", "target", "label", "platform", "resource", "attribute", "path", "kind", "cause", "origin", "status", "intent", "since", "until"}
	pageParameters    = []string{"page_size", "page_token"}

	// Both are in the order in which the page lists things.
	statuses = []string{pb.StatusOpen, pb.StatusAbsorbed, pb.StatusSilenced}
	states   = []string{pb.StateUnknown, pb.StateDrifted, pb.StateInSync}
)

// query is the filters and the page that a URL asks for.
type query struct {
	selector.Selector
	platform, state, status, intent string
	since, until                    time.Time
	words                           []string // in lower case; each must occur somewhere

	after    key
	pageSize int
}

// parseQuery refuses what it does not understand: a misspelt filter must not look like a fleet in sync.
func parseQuery(raw string, allowed ...[]string) (*query, error) {
	values, err := url.ParseQuery(raw)
	if err != nil {
		return nil, badRequest("the query is malformed: %v", err)
	}
	q, known := &query{pageSize: defaultPageSize}, slices.Concat(allowed...)
	q.Labels = map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if !slices.Contains(known, name) {
			return nil, badRequest("%q is no parameter here; %s", name, suggest.Instead(name, known))
		}
		if len(values[name]) > 1 && name != "label" {
			return nil, badRequest("%s is given more than once", name)
		}
		for _, value := range values[name] {
			if err := q.set(name, value); err != nil {
				return nil, err
			}
		}
	}
	if err := q.Validate(); err != nil {
		return nil, badRequest("%v", err)
	}
	return q, cmp.Or(oneOf("status", q.status, statuses), oneOf("state", q.state, states))
}

func (q *query) set(name, value string) (err error) {
	texts := map[string]*string{
		"target": &q.Target, "resource": &q.Resource, "attribute": &q.Attribute, "path": &q.Path, "kind": &q.Kind, "cause": &q.Cause,
		"origin": &q.Origin, "platform": &q.platform, "state": &q.state, "status": &q.status, "intent": &q.intent,
	}
	times := map[string]*time.Time{"since": &q.since, "until": &q.until}
	switch {
	case value == "": // as a form sends a field that was left empty
	case texts[name] != nil:
		*texts[name] = value
	case times[name] != nil:
		if *times[name], err = time.Parse(time.RFC3339, value); err != nil {
			return badRequest("%s must be a time such as 2026-01-31T22:00:00Z", name)
		}
	case name == "q":
		q.words = strings.Fields(strings.ToLower(value))
	case name == "label":
		label, pattern, ok := strings.Cut(value, "=")
		if _, repeated := q.Labels[label]; !ok || repeated {
			return badRequest("write each label once, as NAME=VALUE")
		}
		q.Labels[label] = pattern
	case name == "page_token":
		q.after, err = parseToken(value)
	case name == "page_size":
		if q.pageSize, err = strconv.Atoi(value); err != nil || q.pageSize < 1 || q.pageSize > maxPageSize {
			return badRequest("page_size must be from 1 to %d", maxPageSize)
		}
	}
	return err
}

func oneOf(name, value string, values []string) error {
	if value == "" || slices.Contains(values, value) {
		return nil
	}
	return badRequest("%q is no %s; %s", value, name, suggest.Instead(value, values))
}

func is(wanted, value string) bool { return wanted == "" || wanted == value }

// targets returns, in a new slice, those that pass.
func (q *query) targets(all []*pb.Target) []*pb.Target {
	return slices.DeleteFunc(slices.Clone(all), func(t *pb.Target) bool {
		return !is(q.state, t.GetState()) || !is(q.platform, t.GetPlatform()) || !q.MatchesTarget(t.GetName(), t.GetLabels()) ||
			!q.finds(t.GetLabels(), nil, t.GetName(), t.GetPlatform(), t.GetError(), t.GetInstance())
	})
}

// findings returns, in a new slice, those that pass.
func (q *query) findings(all []*pb.Finding, targets []*pb.Target) []*pb.Finding {
	labels := make(map[string]map[string]string, len(targets))
	for _, t := range targets {
		labels[t.GetName()] = t.GetLabels()
	}
	return slices.DeleteFunc(slices.Clone(all), func(f *pb.Finding) bool { return !q.wants(f, labels[f.GetTarget()]) })
}

func (q *query) wants(f *pb.Finding, labels map[string]string) bool {
	return is(q.status, f.GetStatus()) && is(q.platform, f.GetPlatform()) && is(q.intent, f.GetIntent()) &&
		(q.since.IsZero() || !f.GetFirstSeen().AsTime().Before(q.since)) &&
		(q.until.IsZero() || !f.GetFirstSeen().AsTime().After(q.until)) &&
		q.Matches(f, labels) &&
		q.finds(labels, f.GetContext(), f.GetId(), f.GetTarget(), f.GetPath(), f.GetResource(), f.GetAttribute(),
			f.GetExpected(), f.GetActual(), f.GetChangedBy())
}

// wantsEvent lets through, whatever the filters on findings, the news that a chosen target or an intent is unknown:
// silence would then be no sign of health.
func (q *query) wantsEvent(e *pb.Event) bool {
	switch {
	case e.GetFinding() != nil:
		return q.wants(e.GetFinding(), e.GetLabels())
	case e.GetTarget() != "":
		return is(q.platform, e.GetPlatform()) && q.MatchesTarget(e.GetTarget(), e.GetLabels())
	}
	return is(q.intent, e.GetIntent())
}

// finds reports whether each word occurs in one of the texts, or in a label or a context entry written as NAME=VALUE.
func (q *query) finds(labels, context map[string]string, texts ...string) bool {
	if len(q.words) == 0 {
		return true
	}
	for _, pairs := range []map[string]string{labels, context} {
		for name, value := range pairs {
			texts = append(texts, name+"="+value)
		}
	}
	all := strings.ToLower(strings.Join(texts, " "))
	return !slices.ContainsFunc(q.words, func(word string) bool { return !strings.Contains(all, word) })
}
