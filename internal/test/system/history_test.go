//go:build linux

package system

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"
	"time"

	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// history returns every row, oldest first.
func (d *daemon) history() (rows []*pb.Event, err error) {
	ctx, cancel := context.WithTimeout(d.t.Context(), 10*time.Second)
	defer cancel()
	query := url.Values{"page_size": {"1000"}}
	for {
		page, err := d.api.History(ctx, query)
		if err != nil {
			return nil, err
		}
		rows = append(rows, page.Events...)
		if page.NextPageToken == "" {
			slices.Reverse(rows)
			return rows, nil
		}
		query.Set("page_token", page.NextPageToken)
	}
}

// awaitConfiguration returns what the history has of r0 at a time after makeMemories has changed it.
func (d *daemon) awaitConfiguration(at time.Time) (configuration string) {
	d.t.Helper()
	await(d.t, func() error {
		content, err := d.api.Configuration(d.t.Context(), "r0", at)
		configuration = string(content)
		return errors.Join(err, unless(strings.Contains(configuration, "drift"), "r0 had %s", configuration))
	})
	return configuration
}

// awaitHistory waits until each daemon's history has one row for every event that has been heard, and folds to the same findings.
func (l *lab) awaitHistory() {
	l.t.Helper()
	for _, d := range l.runningDaemons() {
		await(l.t, func() error {
			rows, err := d.history()
			if err := errors.Join(err, l.events.catchUp()); err != nil {
				return err
			}
			ids, open := map[string]bool{}, map[string]*pb.Finding{}
			for _, row := range rows {
				if ids[row.Id] && row.Id != "" {
					l.t.Fatalf("the history has a row twice: %v", row)
				}
				ids[row.Id] = true
				foldInto(open, row)
			}
			for _, event := range l.events.all {
				if !ids[event.Id] {
					return fmt.Errorf("the history lacks %v", event)
				}
			}
			return compareFindings("the subscriber", slices.Collect(maps.Values(l.events.open)), "the history", slices.Collect(maps.Values(open)))
		})
	}
}
