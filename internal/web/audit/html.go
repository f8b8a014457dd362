package audit

import (
	"cmp"
	"context"
	_ "embed"
	"html/template"
	"io"
	"maps"
	"slices"
	"time"

	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// maxListed bounds each table of the HTML, so that a browser can open it. The counts are of all rows.
const maxListed = 5000

//go:embed report.html
var reportText string

var reportTemplate = template.Must(template.New("report").Funcs(template.FuncMap{
	"when":    func(t time.Time) string { return t.UTC().Format(time.DateTime) },
	"lasting": func(d time.Duration) string { return d.Round(time.Second).String() },
}).Parse(reportText))

// counts sums up the rows of a target, of an author, or of the whole report.
type counts struct {
	Name                                           string
	Opened, Critical, Resolved, Changes, Decisions int
}

func (c *counts) add(e *pb.Event) {
	switch {
	case e.GetType() == pb.TypeOpened:
		c.Opened++
		if e.GetFinding().GetSeverity() == pb.SeverityCritical {
			c.Critical++
		}
	case isDecision(e):
		c.Decisions++
	case e.GetType() == pb.TypeResolved:
		c.Resolved++
	case e.GetChange() != nil:
		c.Changes++
	}
}

// isDecision reports whether a row is something that a person or a remediator did about drift.
func isDecision(e *pb.Event) bool {
	return e.GetReason() == pb.ReasonAccepted || e.GetType() == pb.TypeTargetUnaccepted || e.Kind() == "silence" || e.Kind() == "remediation"
}

// table holds the latest rows of one sort.
type table struct {
	Title string
	Total int
	rows  []*pb.Event
}

func (t *table) add(e *pb.Event) {
	t.Total++
	t.rows = append(t.rows, e)
	t.rows = t.rows[max(0, len(t.rows)-maxListed):]
}

// Lines returns the table's lines, newest first.
func (t *table) Lines() (lines []line) {
	for _, e := range slices.Backward(t.rows) {
		lines = append(lines, lineOf(e))
	}
	return lines
}

// HTML writes one page that needs no other file.
func HTML(ctx context.Context, w io.Writer, request Request) error {
	watch, err := watchedDuring(ctx, request)
	if err != nil {
		return err
	}
	critical, decisions := &table{Title: "Critical findings"}, &table{Title: "Acceptances, silences and repairs"}
	findings, changes := &table{Title: "Other findings"}, &table{Title: "Changes"}
	total, byTarget, byAuthor := &counts{}, map[string]*counts{}, map[string]*counts{}
	count := func(in map[string]*counts, name string, e *pb.Event) {
		if in[name] == nil {
			in[name] = &counts{Name: name}
		}
		in[name].add(e)
	}
	err = request.Rows.Scan(ctx, request.Filter, func(e *pb.Event) bool {
		switch {
		case isDecision(e):
			decisions.add(e)
		case e.GetFinding().GetSeverity() == pb.SeverityCritical:
			critical.add(e)
		case e.GetFinding() != nil:
			findings.add(e)
		case e.GetChange() != nil:
			changes.add(e)
		default:
			return true
		}
		total.add(e)
		count(byTarget, e.GetTarget(), e)
		if e.GetType() != pb.TypeResolved || isDecision(e) {
			count(byAuthor, e.Actor(), e)
		}
		return true
	})
	if err != nil {
		return err
	}

	type targetRow struct {
		*watched
		Counts *counts
	}
	page := struct {
		Since, Until time.Time
		Selection    string
		Total        *counts
		Targets      []targetRow
		Authors      []*counts
		Gaps         []gap
		AllGaps      int
		Tables       []*table
	}{
		Since: request.Filter.Since, Until: request.Filter.Until, Selection: request.Filter.String(), Total: total,
		Gaps: watch.Gaps[max(0, len(watch.Gaps)-maxListed):], AllGaps: len(watch.Gaps), Tables: []*table{critical, decisions, findings, changes},
	}
	for _, t := range watch.Targets {
		page.Targets = append(page.Targets, targetRow{t, cmp.Or(byTarget[t.Name], &counts{})})
	}
	for _, name := range slices.Sorted(maps.Keys(byAuthor)) {
		page.Authors = append(page.Authors, byAuthor[name])
	}
	return reportTemplate.Execute(w, page)
}
