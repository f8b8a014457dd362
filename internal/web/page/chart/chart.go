// Package chart counts the findings that were open over time, for the timeline's chart.
package chart

import (
	"fmt"
	"maps"
	"math"
	"strings"
	"time"

	"github.com/netdrift/netdrift/internal/cli/report"
	"github.com/netdrift/netdrift/internal/text/selector"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

const maxColumns = 120

// columnWidths are the times that a column may span. Each divides a day or is whole days, so that columns keep their place from one refresh to the next.
var columnWidths = []time.Duration{
	time.Second, 10 * time.Second, time.Minute, 5 * time.Minute, 15 * time.Minute, time.Hour, 2 * time.Hour, 6 * time.Hour, 24 * time.Hour, 7 * 24 * time.Hour,
}

// Chart shows how many findings were open over time, and below that how many changes were made.
type Chart struct {
	Columns            []*Column
	From, Until        time.Time
	MaxOpen, MaxChange int
}

// Column is one span of time. It has the findings of the moment at which most were open, so that a short drift shows too.
type Column struct {
	Start, End time.Time
	// Known is false if the column lies before the oldest event that was read.
	Known   bool
	Changes int
	open    map[string]int // by severity
	total   int
}

// New goes back in time from the findings that are open now. It takes all events since from, with the newest first.
// If they are not complete, the columns before the oldest stay unknown.
func New(from, until time.Time, openNow []*pb.Finding, events []*pb.Event, complete bool) *Chart {
	width := columnWidths[len(columnWidths)-1]
	for _, candidate := range columnWidths {
		if until.Sub(from) <= maxColumns*candidate {
			width = candidate
			break
		}
	}
	if earliest := until.Add(-maxColumns * width); from.Before(earliest) {
		from = earliest
	}
	c := &Chart{From: from.UTC().Truncate(width), Until: until.UTC()}
	for start := c.From; start.Before(until); start = start.Add(width) {
		c.Columns = append(c.Columns, &Column{Start: start, End: start.Add(width)})
	}

	open := openSet{severities: map[string]string{}, counts: map[string]int{}}
	for _, f := range openNow {
		open.add(f)
	}
	for i := len(c.Columns) - 1; i >= 0 && (complete || len(events) > 0); i-- {
		column := c.Columns[i]
		for ; len(events) > 0 && !events[0].GetTime().AsTime().Before(column.End); events = events[1:] {
			open.undo(events[0])
		}
		column.note(open)
		for ; len(events) > 0 && !events[0].GetTime().AsTime().Before(column.Start); events = events[1:] {
			if events[0].GetChange() != nil {
				column.Changes++
			}
			open.undo(events[0])
			column.note(open)
		}
		c.MaxOpen, c.MaxChange = max(c.MaxOpen, column.total), max(c.MaxChange, column.Changes)
	}
	return c
}

// openSet is the findings that are open at one moment.
type openSet struct {
	severities map[string]string // by id
	counts     map[string]int    // by severity
}

func (s openSet) add(f *pb.Finding) {
	s.remove(f)
	s.severities[f.GetId()] = f.EffectiveSeverity()
	s.counts[f.EffectiveSeverity()]++
}

func (s openSet) remove(f *pb.Finding) {
	if severity, ok := s.severities[f.GetId()]; ok {
		s.counts[severity]--
		delete(s.severities, f.GetId())
	}
}

// undo makes the set what it was before an event.
func (s openSet) undo(e *pb.Event) {
	switch e.GetType() {
	case pb.TypeOpened:
		s.remove(e.GetFinding())
	case pb.TypeUpdated, pb.TypeResolved:
		s.add(e.GetFinding())
	}
}

func (c *Column) note(open openSet) {
	if !c.Known || len(open.severities) > c.total {
		c.Known, c.total, c.open = true, len(open.severities), maps.Clone(open.counts)
	}
}

// Bar is one severity's part of a column, as a rectangle in a drawing that is 100 high.
type Bar struct {
	Severity    string
	Top, Height float64
}

// Bars stacks a column's findings, with the critical ones at the bottom. The smallest part is drawn large enough to be seen.
func (c *Chart) Bars(column *Column) []Bar {
	const minHeight, fullHeight = 2, 94
	var bars []Bar
	top := 100.0
	for _, severity := range selector.Severities {
		if count := column.open[severity]; count > 0 {
			height := max(minHeight, math.Round(fullHeight*float64(count)/float64(c.MaxOpen)))
			top -= height
			bars = append(bars, Bar{severity, top, height})
		}
	}
	return bars
}

// ChangeHeight is the height of a column's bar of changes, which hangs below the findings.
func (c *Chart) ChangeHeight(column *Column) int { return 2 + 22*column.Changes/c.MaxChange }

// Summary is a column in words.
func (c *Column) Summary() string {
	parts := []string{fmt.Sprint("up to ", report.Count(c.total, "finding"), " open")}
	if n := c.open[pb.SeverityCritical]; n > 0 {
		parts = append(parts, fmt.Sprint(n, " of them critical"))
	}
	parts = append(parts, report.Count(c.Changes, "change"))
	if !c.Known {
		parts = []string{"not counted"}
	}
	return c.Start.Format(time.DateTime) + " UTC: " + strings.Join(parts, ", ")
}

// Partial reports whether the chart's oldest columns could not be counted.
func (c *Chart) Partial() bool { return len(c.Columns) > 0 && !c.Columns[0].Known }
