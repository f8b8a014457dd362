package audit_test

import (
	"bytes"
	"context"
	"encoding/csv"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/netdrift/netdrift/internal/web/audit"
	"github.com/netdrift/netdrift/internal/web/filter"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

type rows []*pb.Event

func (r rows) Scan(_ context.Context, f *filter.Filter, yield func(*pb.Event) bool) error {
	for _, event := range r {
		if f.PassesRow(event) && !yield(event) {
			break
		}
	}
	return nil
}

func day(n int) time.Time { return time.Date(2026, 1, n, 0, 0, 0, 0, time.UTC) }

const hostile = `=HYPERLINK("x")<script>alert(1)</script>`

// request covers the 10th to the 20th. r1 is unknown from before that, and r2 comes and goes within it.
func request() audit.Request {
	event := func(n int, eventType, target string) *pb.Event {
		return &pb.Event{Type: eventType, Time: timestamppb.New(day(n)), Target: target, Platform: "iosxe"}
	}
	down, opened, resumed := event(8, pb.TypeTargetUnknown, "r1"), event(13, pb.TypeOpened, "r1"), event(19, pb.TypeDaemonResumed, "")
	down.Message, resumed.Since = "no route", timestamppb.New(day(18))
	opened.Finding = &pb.Finding{Target: "r1", Path: "/native/banner", Actual: hostile, ChangedBy: "alice", Severity: pb.SeverityCritical}
	return audit.Request{
		Rows: rows{
			event(1, pb.TypeTargetAdded, "r1"), down, event(12, pb.TypeTargetUp, "r1"), opened,
			event(14, pb.TypeTargetAdded, "r2"), event(16, pb.TypeTargetRemoved, "r2"), resumed,
		},
		Filter:  &filter.Filter{Since: day(10), Until: day(20)},
		Targets: []*pb.Target{{Name: "r1", Coverage: &pb.Coverage{ComparedWith: pb.WithBaseline}}},
	}
}

func TestCSVSaysWhatWasSeenAndKeepsTextAsText(t *testing.T) {
	var out bytes.Buffer
	if err := audit.CSV(t.Context(), &out, request()); err != nil {
		t.Fatal(err)
	}
	records, err := csv.NewReader(&out).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, record := range records[1:] {
		got = append(got, strings.Join(slices.DeleteFunc(record, func(cell string) bool { return cell == "" }), "|"))
	}
	for _, want := range []string{
		"2026-01-13T00:00:00Z|drift.opened|r1|critical|/native/banner|'" + hostile + "|alice",
		"2026-01-10T00:00:00Z|report.watched|r1|until 2026-01-20T00:00:00Z, compared with its baseline only",
		"2026-01-14T00:00:00Z|report.watched|r2|until 2026-01-16T00:00:00Z, no longer watched",
		"2026-01-10T00:00:00Z|report.unseen|r1|until 2026-01-12T00:00:00Z: no route",
		"2026-01-18T00:00:00Z|report.unseen|netdrift|until 2026-01-19T00:00:00Z: it was not running",
	} {
		if !slices.Contains(got, want) {
			t.Errorf("the report lacks %s", want)
		}
	}
	if len(got) != 9 {
		t.Errorf("the report is:\n%s", strings.Join(got, "\n"))
	}
}

func TestHTMLNeedsNoOtherFileAndKeepsTextAsText(t *testing.T) {
	var out bytes.Buffer
	if err := audit.HTML(t.Context(), &out, request()); err != nil {
		t.Fatal(err)
	}
	for text, wanted := range map[string]bool{
		"&lt;script&gt;alert(1)": true, "alice": true, "no route": true, "48h0m0s": true, "<script": false, "src=": false, "href=": false,
	} {
		if strings.Contains(out.String(), text) != wanted {
			t.Errorf("that the report holds %q is not %t", text, wanted)
		}
	}
}

func TestBothReportsSpeakCLI(t *testing.T) {
	r := request()
	r.Targets[0].Coverage.Checked = 1
	user := &pb.Finding{Target: "r1", Path: "/cli/line[command=username a]", Cli: []string{"+ username a"}, Content: []string{"text=username a"}}
	silenced := &pb.Finding{Target: "r1", Path: "/native/banner", Status: pb.StatusSilenced}
	r.Rows = rows{
		{Type: pb.TypeTargetAdded, Time: timestamppb.New(day(1)), Target: "r1"},
		{Type: pb.TypeOpened, Time: timestamppb.New(day(13)), Target: "r1", Finding: user},
		{Type: pb.TypeUpdated, Time: timestamppb.New(day(14)), Target: "r1", Finding: silenced},
	}
	var page, sheet bytes.Buffer
	if err := errors.Join(audit.HTML(t.Context(), &page, r), audit.CSV(t.Context(), &sheet, r)); err != nil {
		t.Fatal(err)
	}
	if text := page.String(); !strings.Contains(text, "&#43; username a") || strings.Contains(text, "text=") {
		t.Errorf("the HTML is:\n%s", text)
	}
	for _, want := range []string{",id,cli\n", ",'+ username a\n", "it is now silenced", "with 1 resource or rule and"} {
		if !strings.Contains(sheet.String(), want) {
			t.Errorf("the CSV lacks %q:\n%s", want, &sheet)
		}
	}
}
