// Package audit writes the history of a period as a report: one HTML file to read, or CSV for a spreadsheet.
package audit

import (
	"cmp"
	"context"
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/netdrift/netdrift/internal/web/filter"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// Rows is the history of events.
type Rows interface {
	// Scan passes the rows that a filter chooses to yield, oldest first, until that returns false.
	Scan(ctx context.Context, f *filter.Filter, yield func(*pb.Event) bool) error
}

// Request says what to report on.
type Request struct {
	Rows Rows
	// Filter chooses the rows. Its Since and Until are set.
	Filter *filter.Filter
	// Targets holds the targets that are watched now.
	Targets []*pb.Target
}

// line is a row as a report shows it.
type line struct {
	Time                                       time.Time
	Event, Target, Severity, Kind              string
	Path, Resource, Before, After, Author, Why string
	ID, CLI                                    string
}

func lineOf(e *pb.Event) line {
	f, c := e.GetFinding(), e.GetChange()
	l := line{
		Time: e.GetTime().AsTime(), Event: strings.TrimPrefix(e.GetType(), "netdrift."), Target: cmp.Or(e.GetTarget(), e.GetIntent()),
		Severity: f.GetSeverity(), Kind: f.GetKind(), Path: cmp.Or(f.GetPath(), c.GetPath()), Resource: f.GetResource(),
		Before: cmp.Or(f.GetExpected(), c.GetBefore()), After: cmp.Or(f.GetActual(), c.GetAfter()),
		Author: e.Actor(), Why: cmp.Or(e.GetMessage(), e.GetReason(), c.GetReason()), ID: cmp.Or(f.GetId(), c.GetId()),
	}
	l.CLI = strings.Join(slices.Concat(f.GetCli(), c.GetCli()), "\n")
	if l.Why == "" && e.GetType() == pb.TypeUpdated {
		l.Why = "it is now " + f.GetStatus()
	}
	if strings.HasPrefix(l.Path, "/cli/") && l.CLI != "" {
		return l // The content of a line of text is that line again.
	}
	// An entry's content is what it has now or, if it is gone, what it had.
	content := strings.Join(append(f.GetContent(), c.GetContent()...), "\n")
	if f.GetKind() == "missing" || c.GetKind() == pb.ChangeRemoved {
		l.Before = cmp.Or(l.Before, content)
	} else {
		l.After = cmp.Or(l.After, content)
	}
	return l
}

// CSV writes every row, then a row for each target that was watched and for each time that one could not be seen.
func CSV(ctx context.Context, w io.Writer, request Request) error {
	out := csv.NewWriter(w)
	write := func(l line) bool {
		record := []string{
			l.Time.UTC().Format(time.RFC3339), l.Event, l.Target, l.Severity, l.Kind, l.Path, l.Resource, l.Before, l.After, l.Author, l.Why, l.ID, l.CLI,
		}
		for i, cell := range record {
			record[i] = asText(cell)
		}
		return out.Write(record) == nil
	}
	watch, err := watchedDuring(ctx, request)
	if err != nil {
		return err
	}
	_ = out.Write([]string{"time", "event", "target", "severity", "kind", "path", "resource", "before", "after", "author", "why", "id", "cli"}) // Error tells.
	err = request.Rows.Scan(ctx, request.Filter, func(e *pb.Event) bool { return write(lineOf(e)) })
	for _, t := range watch.Targets {
		write(line{Time: t.From, Event: "report.watched", Target: t.Name, Why: "until " + t.Until.UTC().Format(time.RFC3339) + ", " + t.Compared})
	}
	for _, gap := range watch.Gaps {
		write(line{Time: gap.From, Event: "report.unseen", Target: gap.Subject, Why: "until " + gap.Until.UTC().Format(time.RFC3339) + ": " + gap.Why})
	}
	out.Flush()
	return errors.Join(err, out.Error())
}

// asText keeps a spreadsheet from running a cell as a formula. Devices and users choose most of the text.
func asText(cell string) string {
	if trimmed := strings.TrimLeft(cell, " \t\r\n"); trimmed != "" && strings.ContainsRune("=+-@", rune(trimmed[0])) {
		return "'" + cell
	}
	return cell
}
