// Package diff lays out what a finding or a change says, for the status page.
package diff

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/netdrift/netdrift/internal/cli/report"
	"github.com/netdrift/netdrift/model"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// Difference is what a finding or a change says: as CLI where that is known, or else as two values and an entry's content.
type Difference struct {
	Path    string
	CLI     []Line
	Sides   []Side
	Content string
}

// OfFinding lays out a finding, as what is wanted and what the device has.
func OfFinding(f *pb.Finding) Difference {
	wanted, found := compare(f.GetExpected(), f.GetActual())
	wanted.Name, found.Name = "intent", "device"
	switch origin, kind := model.Origin(f.GetOrigin()), model.Kind(f.GetKind()); {
	case f.GetDifference() == pb.ChangeAdded:
		wanted.Name, wanted.Instead, found.Instead = "baseline", "absent", "present"
	case f.GetDifference() == pb.ChangeRemoved:
		wanted.Name, wanted.Instead, found.Instead = "baseline", "present", "absent"
	case origin == model.FromBaseline && wanted.Value()+found.Value() == "":
		wanted.Name = "baseline" // A secret has no values to show.
	case origin == model.FromBaseline:
		wanted.Name, wanted.Instead, found.Instead = "baseline", "absent", "absent"
	case origin == model.FromSecret && kind == model.Changed:
		wanted.Instead, found.Instead = "a secret", "another secret"
	case kind == model.Changed:
		wanted.Instead, found.Instead = "empty", "empty"
	case kind == model.Missing:
		wanted.Instead, found.Instead = "declared", "absent"
	default:
		wanted.Instead, found.Instead = "not declared", "present"
	}
	return newDifference(f.GetPath(), f.GetCli(), f.GetContent(), wanted, found)
}

// OfChange lays out a change, as before and after.
func OfChange(c *pb.Change) Difference {
	before, after := compare(c.GetBefore(), c.GetAfter())
	before.Name, after.Name = "before", "after"
	if before.Value()+after.Value() != "" {
		before.Instead, after.Instead = "absent", "absent"
	}
	return newDifference(c.GetPath(), c.GetCli(), c.GetContent(), before, after)
}

func newDifference(path string, cli, content []string, first, second Side) Difference {
	if len(cli) > 0 {
		return Difference{Path: path, CLI: cliLines(cli, first.Name, second.Name)}
	}
	d := Difference{Path: path, Content: Visible(strings.Join(content, "\n"))}
	if cmp.Or(first.Value(), second.Value(), first.Instead) != "" {
		d.Sides = []Side{first, second}
	}
	return d
}

// Text returns the words that the difference puts on the screen.
func (d Difference) Text() []string {
	text := []string{Visible(d.Path), d.Content}
	for _, line := range d.CLI {
		text = append(text, line.Side, line.Text)
	}
	for _, side := range d.Sides {
		text = append(text, side.Name, cmp.Or(side.Value(), side.Instead))
	}
	return text
}

// Step is one element of a path, so that the page can stress the keys and break lines between elements.
type Step struct{ Name, Keys string }

var stepSyntax = regexp.MustCompile(`(?s)(.[^/\[]*)((?:\[(?:\\.|[^\]\\])*\])*)`)

// Steps cuts a path into its elements.
func Steps(path string) []Step {
	var all []Step
	for _, match := range stepSyntax.FindAllStringSubmatch(Visible(path), -1) {
		all = append(all, Step{match[1], match[2]})
	}
	return all
}

// Line is a line of CLI. Side says who alone has it, and is empty for a parent.
type Line struct{ Class, Side, Text string }

// cliLines names the sides in place of the marks - and +, which in red and green would read the wrong way round.
func cliLines(lines []string, wanted, found string) []Line {
	var named []Line
	for _, line := range lines {
		mark, text := line[:min(len(line), 2)], Visible(line[min(len(line), 2):])
		switch mark {
		case "- ":
			named = append(named, Line{"wanted", wanted, text})
		case "+ ":
			named = append(named, Line{"found", found, text})
		default:
			named = append(named, Line{Text: text})
		}
	}
	return named
}

// Side is one row of a diff. Differs is the part of its value that the other side lacks.
type Side struct {
	Name                   string
	Before, Differs, After string
	// Instead is shown if there is no value.
	Instead string
}

// Value returns the whole value.
func (s Side) Value() string { return s.Before + s.Differs + s.After }

var wordOrSign = regexp.MustCompile(`(?s)[\pL\pN]+|.`)

// compare cuts both values at the words that they start and end with in common.
func compare(first, second string) (Side, Side) {
	a, b := wordOrSign.FindAllString(Visible(first), -1), wordOrSign.FindAllString(Visible(second), -1)
	shorter, start, end := min(len(a), len(b)), 0, 0
	for start < shorter && a[start] == b[start] {
		start++
	}
	for start+end < shorter && a[len(a)-1-end] == b[len(b)-1-end] {
		end++
	}
	split := func(words []string) Side {
		if start+end == 0 {
			return Side{Before: strings.Join(words, "")}
		}
		stop := len(words) - end
		return Side{Before: strings.Join(words[:start], ""), Differs: strings.Join(words[start:stop], ""), After: strings.Join(words[stop:], "")}
	}
	return split(a), split(b)
}

// Visible spells out what cannot be seen in a device's text, and keeps its lines.
func Visible(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = report.Escape(line)
	}
	return strings.Join(lines, "\n")
}
