package history

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/netdrift/netdrift/internal/store"
	"github.com/netdrift/netdrift/internal/web/filter"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// clockSlack is how far the clock of the store's server may be behind that of the instance which made an event.
const clockSlack = time.Hour

// Rows is the history of events. It is safe across goroutines, and across the instances of a cluster.
type Rows struct{ log *store.Log }

// NewRows returns the rows in a log.
func NewRows(log *store.Log) *Rows { return &Rows{log} }

// head is the end of the log: its last sequence, and how far the stream of events has been copied.
type head struct {
	last   uint64
	copied store.Position
}

func (r *Rows) head(ctx context.Context) (head, error) {
	_, last, err := r.log.Bounds(ctx)
	if err != nil {
		return head{}, err
	}
	entry, err := r.log.Last(ctx, ">")
	if err != nil || entry == nil {
		return head{last: last}, err
	}
	copied, err := positionOf(entry.Data)
	return head{entry.Sequence, copied}, err
}

// Add appends a row that is not on the stream of events.
func (r *Rows) Add(ctx context.Context, event *pb.Event) error {
	for {
		at, err := r.head(ctx)
		if err != nil {
			return err
		}
		entry, err := EncodeRow(event, at.copied)
		if err != nil {
			return err
		}
		if err := r.log.AppendAfter(ctx, at.last, []store.LogEntry{entry}); !errors.Is(err, store.ErrConflict) {
			return err
		}
	}
}

// Scan passes the rows that a filter chooses to yield, oldest first, until that returns false.
func (r *Rows) Scan(ctx context.Context, f *filter.Filter, yield func(*pb.Event) bool) error {
	var start store.Start
	if !f.Since.IsZero() {
		start.Time = f.Since.Add(-clockSlack)
	}
	return r.scan(ctx, f, start, func(_ store.LogEntry, event *pb.Event) bool { return event == nil || yield(event) })
}

// scan passes each entry on the filter's subject to yield, with its event if the filter chooses it.
func (r *Rows) scan(ctx context.Context, f *filter.Filter, start store.Start, yield func(store.LogEntry, *pb.Event) bool) error {
	var damage error
	err := r.log.Scan(ctx, subjectOf(f.Type, f.Target), start, func(entry store.LogEntry) bool {
		var event *pb.Event
		event, damage = decodeRow(entry.Data)
		if damage != nil {
			return false
		}
		if !f.PassesRow(event) {
			event = nil
		}
		return yield(entry, event)
	})
	return errors.Join(err, damage)
}

// row is an event with its sequence in the log.
type row struct {
	sequence uint64
	event    *pb.Event
}

// Page returns up to size rows that a filter chooses, newest first. The token is empty, or that of the page before.
func (r *Rows) Page(ctx context.Context, f *filter.Filter, size int, token string) (*pb.History, error) {
	first, last, err := r.log.Bounds(ctx)
	if err != nil {
		return nil, err
	}
	end := last + 1
	if token != "" {
		end, err = strconv.ParseUint(token, 10, 64)
		if err != nil {
			return nil, fmt.Errorf("%w: page_token is not one that this API gave", filter.ErrInvalid)
		}
	}
	// A log is read only forwards, so this goes back through it in windows that grow. One row more tells whether a page follows.
	var rows []row
	for width := uint64(4 * size); len(rows) <= size && end > first; width *= 8 {
		begin := max(first, end-min(width, end))
		found, reachedSince, err := r.window(ctx, f, begin, end, size+1-len(rows))
		if err != nil {
			return nil, err
		}
		slices.Reverse(found)
		rows, end = append(rows, found...), begin
		if reachedSince {
			break
		}
	}
	page := &pb.History{}
	for _, row := range rows[:min(len(rows), size)] {
		page.Events = append(page.Events, row.event)
	}
	if len(rows) > size {
		page.NextPageToken = strconv.FormatUint(rows[size-1].sequence, 10)
	}
	return page, nil
}

// window returns the last rows, up to most, that a filter chooses from one sequence until before another.
// It also reports whether the window begins before the filter's time, so that no earlier one has any.
func (r *Rows) window(ctx context.Context, f *filter.Filter, begin, end uint64, most int) (rows []row, reachedSince bool, err error) {
	err = r.scan(ctx, f, store.Start{Sequence: begin}, func(entry store.LogEntry, event *pb.Event) bool {
		if entry.Sequence >= end {
			return false
		}
		reachedSince = reachedSince || entry.Time.Before(f.Since.Add(-clockSlack))
		if event != nil {
			rows = append(rows, row{entry.Sequence, event})
			rows = rows[max(0, len(rows)-most):]
		}
		return true
	})
	return rows, reachedSince, err
}
