package page

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/netdrift/netdrift/internal/cli/report"
	"github.com/netdrift/netdrift/internal/text/selector"
	"github.com/netdrift/netdrift/internal/web/filter"
	"github.com/netdrift/netdrift/internal/web/page/coverage"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

const targetsPerPage = 100

// stateSilenced is how the page shows a drifted target all of whose findings are silenced.
const stateSilenced = "silenced"

// states is the order in which the fleet is listed. Drift comes first, since an outage can make hundreds unknown.
var states = []string{pb.StateDrifted, pb.StateUnknown, stateSilenced, pb.StateUnchanged, pb.StateInSync}

type fleet struct {
	// All are the targets that pass the filters, whatever their state. Rows are those of this page.
	All, Rows []*targetRow
	Counts    map[string]int
	Platforms []string
}

// targetRow is a target with a count of its findings.
type targetRow struct {
	*pb.Target
	// bySeverity counts the findings that are not silenced.
	bySeverity map[string]int
	silenced   int
}

func (r *targetRow) count(f *pb.Finding) {
	if f.GetStatus() == pb.StatusSilenced {
		r.silenced++
		return
	}
	if r.bySeverity == nil {
		r.bySeverity = map[string]int{}
	}
	r.bySeverity[f.EffectiveSeverity()]++
}

// Standing is the target's state as the page shows it.
func (r *targetRow) Standing() string {
	if r.GetState() != pb.StateDrifted || r.silenced == 0 || len(r.bySeverity) > 0 || r.GetCapped() > 0 {
		return r.GetState()
	}
	if r.GetError() != "" {
		return pb.StateUnknown // Without its silenced findings, that is what the target would be.
	}
	return stateSilenced
}

// fact is a few words about a target, with the class that colours them.
type fact struct{ Tone, Text string }

// Facts says why a target needs attention.
func (r *targetRow) Facts() []fact {
	var facts []fact
	for _, severity := range selector.Severities {
		if n := r.bySeverity[severity]; n > 0 {
			text := fmt.Sprint(n, " ", severity)
			if severity == pb.SeverityWarning {
				text = report.Count(n, severity)
			}
			facts = append(facts, fact{severity, text})
		}
	}
	if r.silenced > 0 {
		facts = append(facts, fact{stateSilenced, fmt.Sprint(r.silenced, " silenced")})
	}
	if r.GetCapped() > 0 {
		facts = append(facts, fact{pb.SeverityWarning, fmt.Sprint(r.GetCapped(), " more past the cap")})
	}
	if len(r.GetConflicts()) > 0 {
		facts = append(facts, fact{pb.SeverityWarning, report.Count(len(r.GetConflicts()), "conflict")})
	}
	if r.GetUnsaved() {
		facts = append(facts, fact{pb.SeverityInfo, "unsaved"})
	}
	return facts
}

// Compared says in a few words what the target is compared with.
func (r *targetRow) Compared() string {
	c := r.GetCoverage()
	switch {
	case c == nil:
		return ""
	case c.GetChecked() == 0 && coverage.HasBaseline(c):
		return "baseline only"
	case c.GetUnsupported() > 0:
		return fmt.Sprint(c.GetChecked(), " of ", report.Count(c.GetChecked()+c.GetUnsupported(), "resource"))
	}
	return report.Count(c.GetChecked(), "resource")
}

func compareRows(a, b *targetRow) int {
	order := cmp.Compare(slices.Index(states, a.Standing()), slices.Index(states, b.Standing()))
	for _, severity := range selector.Severities {
		order = cmp.Or(order, cmp.Compare(b.bySeverity[severity], a.bySeverity[severity]))
	}
	return order
}

func (s *site) fillFleet(_ context.Context, v *view) error {
	// The page has one state more than the API.
	state, parameters := v.Parameters.Get("state"), maps.Clone(v.Parameters)
	parameters.Del("state")
	f, err := parseFilter(parameters, filter.TargetParameters)
	if err := cmp.Or(err, filter.OneOf("state", state, states)); err != nil {
		return err
	}

	rows, platforms := make(map[string]*targetRow, len(v.targets)), map[string]bool{}
	for _, t := range v.targets {
		rows[t.GetName()], platforms[t.GetPlatform()] = &targetRow{Target: t}, true
	}
	for _, finding := range s.Backend.Findings() {
		if row := rows[finding.GetTarget()]; row != nil {
			row.count(finding)
		}
	}

	v.Fleet = fleet{Counts: map[string]int{}, Platforms: slices.Sorted(maps.Keys(platforms))}
	var listed []*targetRow
	for _, t := range f.Targets(v.targets, func(t *pb.Target) []string { return s.rowText(rows[t.GetName()]) }) {
		row := rows[t.GetName()]
		v.Fleet.All = append(v.Fleet.All, row)
		v.Fleet.Counts[row.Standing()]++
		if state == "" || state == row.Standing() {
			listed = append(listed, row)
		}
	}
	slices.SortStableFunc(listed, compareRows)
	v.Fleet.Rows = turnTo(v, listed, targetsPerPage)
	return nil
}

// rowText is what a row shows beside the target's own fields, so that the filter finds every word on the screen.
func (s *site) rowText(r *targetRow) []string {
	text := append(s.timeText(r.GetLastRead()), spaced(r.Standing()), r.Compared())
	for _, fact := range r.Facts() {
		text = append(text, fact.Text)
	}
	return text
}

// Tiles returns the states to show a count of. The two that many fleets never have are left out while no target has them.
func (v *view) Tiles() []string {
	return slices.DeleteFunc(slices.Clone(states), func(state string) bool {
		rare := state == stateSilenced || state == pb.StateUnchanged
		return rare && v.Fleet.Counts[state] == 0 && v.Parameters.Get("state") != state
	})
}
