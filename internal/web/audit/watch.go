package audit

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/netdrift/netdrift/internal/text/selector"
	"github.com/netdrift/netdrift/internal/web/filter"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// watch says what was watched in a period, and when it could not be seen.
type watch struct {
	Targets []*watched
	Gaps    []gap
}

type watched struct {
	Name, Platform string
	From, Until    time.Time
	// Compared says with what it is compared now.
	Compared string
	Unseen   time.Duration
}

// gap is a time in which a target or an intent could not be read, or the daemon did not run.
type gap struct {
	Subject     string
	From, Until time.Time
	Why         string
}

// watchBuilder follows the rows about health from the start of the history, since a gap may have begun before the period.
type watchBuilder struct {
	period  *filter.Filter
	targets map[string]*watched
	open    map[string]gap // By subject.
	gaps    []gap
	// began is the time of the first row, before which nothing is known.
	began time.Time
}

func watchedDuring(ctx context.Context, request Request) (watch, error) {
	f := request.Filter
	b := &watchBuilder{period: f, targets: map[string]*watched{}, open: map[string]gap{}, began: f.Until}
	err := request.Rows.Scan(ctx, &filter.Filter{}, func(first *pb.Event) bool {
		b.began = first.GetTime().AsTime()
		return false
	})
	targets := selector.Selector{Target: f.Target, Labels: f.Labels}
	for _, health := range []*filter.Filter{{Type: "target", Selector: targets, Platform: f.Platform}, {Type: "intent"}, {Type: "daemon"}} {
		if err == nil {
			err = request.Rows.Scan(ctx, health, b.add)
		}
	}
	if err != nil {
		return watch{}, err
	}
	for subject := range b.open {
		b.close(subject, f.Until)
	}
	for _, t := range (&filter.Filter{Selector: targets, Platform: f.Platform}).Targets(request.Targets, nil) {
		b.target(t.GetName(), t.GetPlatform()).Compared = comparedWith(t)
	}
	if b.began.After(f.Since) {
		b.gaps = append(b.gaps, gap{"netdrift", f.Since, earlier(b.began, f.Until), "the history does not reach back further"})
	}

	result := watch{Gaps: b.gaps}
	for _, name := range slices.Sorted(maps.Keys(b.targets)) {
		if t := b.targets[name]; t.From.Before(t.Until) {
			result.Targets = append(result.Targets, t)
		}
	}
	slices.SortFunc(result.Gaps, func(a, b gap) int { return cmp.Or(a.From.Compare(b.From), cmp.Compare(a.Subject, b.Subject)) })
	return result, nil
}

func (b *watchBuilder) add(e *pb.Event) bool {
	at := e.GetTime().AsTime()
	switch e.GetType() {
	case pb.TypeTargetAdded:
		known := b.targets[e.GetTarget()] != nil
		t := b.target(e.GetTarget(), e.GetPlatform())
		if !known {
			t.From = later(at, b.period.Since)
		}
		if at.Before(b.period.Until) {
			t.Until = b.period.Until
		}
		b.close(e.GetTarget(), at)
	case pb.TypeTargetRemoved:
		b.close(e.GetTarget(), at)
		b.target(e.GetTarget(), e.GetPlatform()).Until = earlier(at, b.period.Until)
		b.open[e.GetTarget()] = gap{Subject: e.GetTarget(), From: at, Why: notConfigured}
	case pb.TypeTargetUnknown:
		b.target(e.GetTarget(), e.GetPlatform())
		b.begin(e.GetTarget(), at, e.GetMessage())
	case pb.TypeTargetUp:
		b.close(e.GetTarget(), at)
	case pb.TypeIntentUnknown:
		b.begin("intent "+e.GetIntent(), at, e.GetMessage())
	case pb.TypeIntentUp:
		b.close("intent "+e.GetIntent(), at)
	case pb.TypeDaemonResumed:
		b.begin("netdrift", e.GetSince().AsTime(), "it was not running")
		b.close("netdrift", at)
	}
	return true
}

const notConfigured = "it was not in the config"

func (b *watchBuilder) target(name, platform string) *watched {
	if b.targets[name] == nil {
		b.targets[name] = &watched{
			Name: name, Platform: platform, From: later(b.began, b.period.Since), Until: b.period.Until, Compared: "no longer watched",
		}
	}
	return b.targets[name]
}

func (b *watchBuilder) begin(subject string, at time.Time, why string) {
	if _, isOpen := b.open[subject]; !isOpen {
		b.open[subject] = gap{Subject: subject, From: at, Why: why}
	}
}

// close ends a gap, and keeps the part of it that lies in the period.
func (b *watchBuilder) close(subject string, at time.Time) {
	g, isOpen := b.open[subject]
	delete(b.open, subject)
	g.From, g.Until = later(g.From, b.period.Since), earlier(at, b.period.Until)
	t := b.targets[subject]
	hasLeft := g.Why == notConfigured && t.Until.Before(b.period.Until) // Its row in the list of targets says so.
	if !isOpen || hasLeft || !g.From.Before(g.Until) {
		return
	}
	b.gaps = append(b.gaps, g)
	if t != nil {
		t.Unseen += g.Until.Sub(g.From)
	}
}

func comparedWith(t *pb.Target) string {
	coverage := t.GetCoverage()
	resources := fmt.Sprintf("%d resources or rules", coverage.GetChecked())
	if coverage.GetChecked() == 1 {
		resources = "1 resource or rule"
	}
	switch hasBaseline := coverage.GetComparedWith() == pb.WithBaseline || coverage.GetComparedWith() == pb.WithIntentAndBaseline; {
	case hasBaseline && coverage.GetChecked() > 0:
		return "compared with " + resources + " and its baseline"
	case hasBaseline:
		return "compared with its baseline only"
	case coverage.GetChecked() > 0:
		return "compared with " + resources
	}
	return "compared with nothing"
}

func earlier(a, b time.Time) time.Time { return slices.MinFunc([]time.Time{a, b}, time.Time.Compare) }
func later(a, b time.Time) time.Time   { return slices.MaxFunc([]time.Time{a, b}, time.Time.Compare) }
