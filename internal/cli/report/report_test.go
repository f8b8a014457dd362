package report

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/netdrift/netdrift/internal/platform"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

func printed(t *testing.T, do func(*Printer) error) string {
	t.Helper()
	var out strings.Builder
	if err := do(New(&out)); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func wantText(t *testing.T, got, want string) {
	t.Helper()
	if diff := cmp.Diff(strings.TrimPrefix(want, "\n"), got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestDrift(t *testing.T) {
	apply := "terraform apply -target='iosxe_route_map.a'"
	r := &pb.Report{
		Intents: []*pb.Intent{{Name: "core", Resources: 4, Unassigned: []*pb.Gap{{Resource: "iosxe_vlan.x", Reason: "no_target", Detail: `there is no target "r9"`}}}},
		Findings: []*pb.Finding{
			{Target: "r1", Resource: "iosxe_route_map.a", Kind: "stale", Attribute: "bgp", Path: "/native/bgp", Actual: "65001", Fix: &pb.Fix{
				Edits: []*pb.Edit{{Protocol: "gnmi", Operation: "replace", Path: "/native/bgp", Body: `["65002"]`}}, Terraform: apply, TerraformCaveat: "it merges",
			}},
			{Target: "r1", Resource: "iosxe_vlan.b", Kind: "missing", Path: "/native/vlan", Fix: &pb.Fix{Refusal: "it holds a secret"}},
			{Target: "r1", Resource: "iosxe_route_map.a", Kind: "changed", Attribute: "description", Path: "/native/d", Expected: "x", Fix: &pb.Fix{Terraform: apply}},
		},
		Targets: []*pb.Target{
			{Name: "r1", Platform: "iosxe", State: pb.StateDrifted, Findings: 3, Coverage: &pb.Coverage{Checked: 2, Unsupported: 1, Gaps: []*pb.Gap{
				{Resource: "iosxe_user.u", Attribute: "password", Reason: "write_only"}, {Resource: "iosxe_new.n", Reason: "unsupported"},
			}}},
			{Name: "r2", Platform: "iosxe", State: pb.StateInSync, Coverage: &pb.Coverage{Checked: 1}},
			{Name: "dc", Platform: "aci", State: pb.StateUnknown, Error: "the login was refused"},
		},
	}
	wantText(t, printed(t, func(p *Printer) error { p.Fixes = true; return p.Drift(r) }), `
intent core: 4 resources assigned, 1 for no target here

r1 (iosxe): 3 findings

  # iosxe_route_map.a
  + stale bgp
      path      /native/bgp
      actual    "65001"
      fix       gnmi replace /native/bgp
                  ["65002"]
  ~ changed description
      path      /native/d
      expected  "x"
      actual    ""
  $ terraform apply -target='iosxe_route_map.a'
    would not repair 1 of these: it merges

  # iosxe_vlan.b
  - missing
      path      /native/vlan
      no fix    it holds a secret

  ? unsupported iosxe_new.n

r2 (iosxe): in sync
dc (aci): unknown: the login was refused

Drift: 1 stale, 1 missing, 1 changed on 1 of 3 targets.
Unknown: 1 of 3 targets could not be judged.
3 resources checked, 1 unsupported, 1 attribute not compared.
`)
}

func TestAFleetInSyncIsSummedUp(t *testing.T) {
	r := &pb.Report{}
	for i := range 50 {
		r.Targets = append(r.Targets, &pb.Target{Name: fmt.Sprint("r", i), State: pb.StateInSync, Coverage: &pb.Coverage{Checked: 2}})
	}
	wantText(t, printed(t, func(p *Printer) error { return p.Drift(r) }), "No drift on 50 targets.\n100 resources checked.\n")
}

func TestLongCoverageKeepsWhatIsUnsupported(t *testing.T) {
	coverage := &pb.Coverage{}
	for i := range 30 {
		coverage.Gaps = append(coverage.Gaps, &pb.Gap{Resource: "a.b", Attribute: fmt.Sprint("key", i), Reason: "write_only"})
	}
	coverage.Gaps = append(coverage.Gaps, &pb.Gap{Resource: "a.late", Reason: "unsupported"})
	r := &pb.Report{Targets: []*pb.Target{{Name: "r1", Coverage: coverage}}}

	if short := printed(t, func(p *Printer) error { return p.Coverage(r) }); !strings.Contains(short, "a.late") || !strings.Contains(short, "and 21 more") {
		t.Errorf("got:\n%s", short)
	}
	if long := printed(t, func(p *Printer) error { p.Verbose = true; return p.Coverage(r) }); strings.Count(long, "?") != 31 {
		t.Errorf("got:\n%s", long)
	}
}

func TestEvent(t *testing.T) {
	at := time.Date(2026, 1, 2, 3, 4, 5, 0, time.Local)
	event := &pb.Event{Type: pb.TypeResolved, Time: timestamppb.New(at), Target: "r1", Reason: "device_fixed", Finding: &pb.Finding{
		Id: "f00", Resource: "a.b", Kind: "missing", Path: "/p", Status: "open", Cause: "device", ChangedBy: "admin", FirstSeen: timestamppb.New(at.Add(-3 * time.Hour)),
	}}
	wantText(t, printed(t, func(p *Printer) error { return p.Event(event) }), `
03:04:05 drift.resolved r1  a.b  device_fixed
  - missing
      path      /p
      id        f00  cause device, first seen 3h earlier, changed by admin
`)
}

func TestExplanationsShortenPathsAtWholeElements(t *testing.T) {
	e := Explanation{Title: "t", Platform: "aci", Mappings: []platform.Mapping{
		{Attribute: "a", Path: `/x[dn=u/v\]/w]/y[k=1/1]/a`}, {Attribute: "b", Path: `/x[dn=u/v\]/w]/y[k=1/2]`}, {Attribute: "c", Note: "secret"},
	}}
	wantText(t, printed(t, func(p *Printer) error { return p.Explanations([]Explanation{e}) }), `
# t  (aci)
  … = /x[dn=u/v\]/w]
  a
      …/y[k=1/1]/a
  b
      …/y[k=1/2]
  c  secret
      not compared
`)
}

func TestTextFromDevicesCannotDriveTheTerminal(t *testing.T) {
	const odd = "\x1b[2J\r\n\u009b\u202e\xffé"
	r := &pb.Report{
		Warnings: []string{odd},
		Targets:  []*pb.Target{{Name: odd, Conflicts: []*pb.Conflict{{Path: odd, Parties: []*pb.Party{{Resource: odd, Value: odd}}}}}},
		Findings: []*pb.Finding{{Target: odd, Resource: odd, Kind: "changed", Path: odd, Actual: odd, Cause: odd, ChangedBy: odd, Context: map[string]string{odd: odd}}},
	}
	text := printed(t, func(p *Printer) error { return p.Drift(r) })
	if !utf8.ValidString(text) || strings.ContainsAny(text, "\x1b\r\u009b\u202e") || !strings.Contains(text, `actual    "\x1b[2J\r\n\u009b\u202e\xffé"`) {
		t.Errorf("got %q", text)
	}
	if coloured := printed(t, func(p *Printer) error { p.Color = true; return p.Drift(r) }); !strings.Contains(coloured, "\x1b[33m~ changed\x1b[0m") || strings.Contains(coloured, "\x1b[2J") {
		t.Errorf("got %q", coloured)
	}
}

func TestJSONAlwaysHasFindings(t *testing.T) {
	var out strings.Builder
	var members map[string]json.RawMessage
	if err := JSON(&out, &pb.Report{}); err != nil || json.Unmarshal([]byte(out.String()), &members) != nil || string(members["findings"]) != "[]" {
		t.Errorf("got %s, %v", &out, err)
	}
}
