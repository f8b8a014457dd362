package webtest

import (
	"context"
	"slices"
	"strconv"

	"github.com/netdrift/netdrift/internal/web/filter"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// Scan implements web.History, with the rows of State.History.
func (b *Backend) Scan(_ context.Context, f *filter.Filter, yield func(*pb.Event) bool) error {
	for _, row := range b.State().History {
		if f.PassesRow(row) && !yield(row) {
			break
		}
	}
	return nil
}

// Page implements web.History.
func (b *Backend) Page(_ context.Context, f *filter.Filter, size int, token string) (*pb.History, error) {
	rows := slices.DeleteFunc(slices.Clone(b.State().History), func(row *pb.Event) bool { return !f.PassesRow(row) })
	slices.Reverse(rows)
	skipped, _ := strconv.Atoi(token) // The first page has none.
	page := &pb.History{Events: rows[min(skipped, len(rows)):]}
	if len(page.Events) > size {
		page.Events, page.NextPageToken = page.Events[:size], strconv.Itoa(skipped+size)
	}
	return page, nil
}
