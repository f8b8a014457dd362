package chart

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

func TestTheChartCountsBackFromNow(t *testing.T) {
	start := time.Date(2030, 1, 31, 12, 0, 0, 0, time.UTC)
	at := func(seconds float64) time.Time { return start.Add(time.Duration(seconds * float64(time.Second))) }
	old, brief, late := &pb.Finding{Id: "old"}, &pb.Finding{Id: "brief", Severity: pb.SeverityCritical}, &pb.Finding{Id: "late"}
	events := []*pb.Event{
		{Time: timestamppb.New(at(5.5)), Type: pb.TypeOpened, Finding: late},
		{Time: timestamppb.New(at(4.5)), Type: pb.TypeChangeAdded, Change: &pb.Change{}},
		{Time: timestamppb.New(at(3.5)), Type: pb.TypeResolved, Finding: old},
		{Time: timestamppb.New(at(1.6)), Type: pb.TypeResolved, Finding: brief},
		{Time: timestamppb.New(at(1.5)), Type: pb.TypeOpened, Finding: brief},
	}
	for _, c := range []struct {
		name     string
		until    float64
		events   []*pb.Event
		complete bool
		want     string // for each column: the open findings, ! for each critical one, and + for each change
	}{
		{"a finding from before the period, and one that lasted a moment", 7, events, true, "1 2! 1 1 0+ 1 1"},
		{"a period that has ended", 3, events, true, "1 2! 1"},
		{"too many rows", 7, events[:3], false, "? ? ? 1 0+ 1 1"},
		{"no rows", 3, nil, true, "1 1 1"},
		{"no time", -5, nil, true, ""},
	} {
		var got []string
		for _, column := range New(start, at(c.until), []*pb.Finding{late}, c.events, c.complete).Columns {
			text := fmt.Sprint(column.total, strings.Repeat("!", column.open[pb.SeverityCritical]), strings.Repeat("+", column.Changes))
			if !column.Known {
				text = "?"
			}
			got = append(got, text)
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s: got %v, want %s", c.name, got, c.want)
		}
	}
	if got := len(New(time.Time{}, start, nil, nil, true).Columns); got > maxColumns+1 {
		t.Errorf("all of time has %d columns", got)
	}
}
