package report

import (
	"cmp"
	"fmt"
	"path"
	"strconv"
	"strings"

	"github.com/netdrift/netdrift/model"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// Checkout says where a report's files lie in the repository, for the formats that CI systems read.
type Checkout struct {
	Directories map[string]string // the folder of each intent's code, by the intent's name
	Fallback    string            // the file at which a finding without a source is shown
}

// locate returns the file and line of a finding's source. The line is 0 if it has none.
func (c Checkout) locate(f *pb.Finding) (file string, line int) {
	cut := strings.LastIndexByte(f.GetSource(), ':')
	if cut < 0 {
		return c.Fallback, 0
	}
	line, _ = strconv.Atoi(f.GetSource()[cut+1:])
	return path.Join(c.Directories[f.GetIntent()], f.GetSource()[:cut]), line
}

// subject names what a finding is about: its attribute, its resource, or else its path.
func subject(f *pb.Finding) string {
	if f.GetResource() == "" {
		return f.GetPath()
	}
	return strings.TrimSuffix(f.GetResource()+"."+f.GetAttribute(), ".")
}

// A detail is one fact of a finding. Literal text is shown as code.
type detail struct {
	name, text string
	literal    bool
}

func details(f *pb.Finding) []detail {
	all := []detail{{"path", f.GetPath(), true}}
	changed := f.GetKind() == string(model.Changed) && f.GetExpected()+f.GetActual() != ""
	if f.GetExpected() != "" || changed {
		all = append(all, detail{"expected", strconv.QuoteToGraphic(f.GetExpected()), true})
	}
	if f.GetActual() != "" || changed {
		all = append(all, detail{"actual", strconv.QuoteToGraphic(f.GetActual()), true})
	}
	if len(f.GetContent()) > 0 {
		all = append(all, detail{"content", strings.Join(f.GetContent(), ", "), true})
	}
	for _, d := range []detail{{"source", f.GetSource(), true}, {"hint", f.GetHint(), false}, {"apply", onApply(f), false}, {"id", f.GetId(), true}} {
		if d.text != "" {
			all = append(all, d)
		}
	}
	return all
}

// plainText gives a finding's details, one a line.
func plainText(f *pb.Finding) string {
	var lines []string
	for _, d := range details(f) {
		lines = append(lines, d.name+": "+Escape(d.text))
	}
	return strings.Join(lines, "\n")
}

// onApply says what the plan under review will do about a finding, or "" without a plan.
func onApply(f *pb.Finding) string {
	keep := fmt.Sprintf("To keep the device's version instead, run netdrift codify %s.", f.GetId())
	switch f.GetOnApply() {
	case pb.OnApplyRepair:
		return "This apply will repair it, which undoes an emergency fix if it was one. " + keep
	case pb.OnApplyOverwrite:
		return "This apply will overwrite it with something new, so check that it was no emergency fix. " + keep
	case pb.OnApplyLeave:
		return "This apply will leave it: " + cmp.Or(f.GetFix().GetTerraformCaveat(), "the plan does not touch it") + "."
	case pb.OnApplyAdopt:
		return "This plan adopts what the device has."
	case pb.OnApplyChange:
		return "This apply will make the change."
	}
	return ""
}

// planSummary counts what a plan asks for, or is empty without one.
func planSummary(r *pb.Report) string {
	counts := map[string]int{}
	for _, f := range r.GetPlanned() {
		counts[f.GetOnApply()]++
	}
	if len(counts) == 0 {
		return ""
	}
	return list(tally(counts[pb.OnApplyChange], "change", "to make"), tally(counts[pb.OnApplyLeave], "", "that the apply will not make"),
		tally(counts[pb.OnApplyAdopt], "", "adopted from the device")) + "."
}

// allWarnings returns a report's own warnings, and then those of its intents.
func allWarnings(r *pb.Report) []string {
	warnings := append([]string(nil), r.GetWarnings()...)
	for _, in := range r.GetIntents() {
		for _, warning := range in.GetWarnings() {
			warnings = append(warnings, "intent "+in.GetName()+": "+warning)
		}
	}
	return warnings
}

// allErrors says what could not be read or compared.
func allErrors(r *pb.Report) []string {
	var problems []string
	for _, in := range r.GetIntents() {
		if in.GetError() != "" {
			problems = append(problems, "intent "+in.GetName()+": "+in.GetError())
		}
	}
	for _, t := range r.GetTargets() {
		if t.GetError() != "" {
			problems = append(problems, "target "+t.GetName()+": "+t.GetError())
		}
	}
	return problems
}
