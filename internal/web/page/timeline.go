package page

import (
	"cmp"
	"context"
	"maps"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/netdrift/netdrift/internal/config"
	"github.com/netdrift/netdrift/internal/web/filter"
	"github.com/netdrift/netdrift/internal/web/page/chart"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

const (
	rowsPerPage = 200
	// maxChartRows bounds the work for one chart, which then covers only the latest part of its period.
	maxChartRows  = 20_000
	defaultPeriod = "7d"
)

var periods = []string{"1h", "24h", defaultPeriod, "30d", "90d", "400d"}

// History is the rows of what has happened.
type History interface {
	// Page returns up to size rows that a filter chooses, newest first. The token is empty, or that of the page before.
	Page(ctx context.Context, f *filter.Filter, size int, token string) (*pb.History, error)
}

// timeline is the history of the fleet, or of what the filters choose.
type timeline struct {
	Chart *chart.Chart
	Days  []*day
	// Period is the value of the parameter last, which counts unless the URL gives since.
	Period string
	// Older is the token of the next page, and Report the link to the same rows as a file.
	Older, Report string
}

type day struct {
	Date    string
	Entries []*entry
}

func (s *site) fillTimeline(ctx context.Context, v *view) error {
	f, err := filter.Parse(v.Parameters, filter.RowParameters, []string{"last", "page_token"})
	if err != nil {
		return err
	}
	v.Timeline.Period = cmp.Or(v.Parameters.Get("last"), defaultPeriod)
	period, err := config.ParseDuration(v.Timeline.Period)
	if err != nil {
		return err
	}
	until := s.Now()
	if !f.Until.IsZero() && f.Until.Before(until) {
		until = f.Until
	}
	if f.Since.IsZero() {
		f.Since = until.Add(-period)
	}

	rows, err := s.History.Page(ctx, f, rowsPerPage, v.Parameters.Get("page_token"))
	if err != nil {
		return unavailable(err)
	}
	v.Timeline.Days, v.Timeline.Older = daysOf(entriesOf(rows.GetEvents())), rows.GetNextPageToken()
	v.Timeline.Chart, err = s.chartFor(ctx, *f, until, v.targets)
	if err != nil {
		return unavailable(err)
	}

	parameters := maps.Clone(v.Parameters)
	parameters.Del("last")
	parameters.Del("page_token")
	parameters.Set("since", f.Since.UTC().Format(time.RFC3339))
	v.Timeline.Report = location{Page: "api/v1/report"}.link(parameters)
	return nil
}

func daysOf(entries []*entry) []*day {
	var days []*day
	for _, e := range entries {
		date := e.GetTime().AsTime().Format("Monday, 2006-01-02")
		if len(days) == 0 || days[len(days)-1].Date != date {
			days = append(days, &day{Date: date})
		}
		last := days[len(days)-1]
		last.Entries = append(last.Entries, e)
	}
	return days
}

// chartFor reads the rows of every type up to now, since a chart counts back from the findings that are open now.
func (s *site) chartFor(ctx context.Context, f filter.Filter, until time.Time, targets []*pb.Target) (*chart.Chart, error) {
	from := f.Since
	f.Type, f.Until = "", time.Time{}
	rows, err := s.History.Page(ctx, &f, maxChartRows, "")
	if err != nil {
		return nil, err
	}
	labels, now := filter.LabelsByTarget(targets), timestamppb.New(s.Now())
	var open []*pb.Finding
	for _, finding := range s.Backend.Findings() {
		asRow := &pb.Event{
			Type: pb.TypeOpened, Time: now, Target: finding.GetTarget(), Platform: finding.GetPlatform(), Labels: labels[finding.GetTarget()], Finding: finding,
		}
		if f.PassesRow(asRow) {
			open = append(open, finding)
		}
	}
	return chart.New(from, until, open, rows.GetEvents(), rows.GetNextPageToken() == ""), nil
}

// During returns the link to the rows of one column of the chart.
func (l location) During(c *chart.Column) string {
	parameters := maps.Clone(l.Parameters)
	parameters.Del("last")
	parameters.Del("page_token")
	parameters.Set("since", c.Start.Format(time.RFC3339))
	parameters.Set("until", c.End.Format(time.RFC3339))
	return l.link(parameters)
}
