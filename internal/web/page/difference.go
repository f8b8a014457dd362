package page

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/netdrift/netdrift/model"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// difference is what a finding or a change says: as CLI where that is known, or else as two values and an entry's content.
type difference struct {
	Path    string
	CLI     []cliLine
	Sides   []side
	Content string
}

func differenceOf(f *pb.Finding) difference {
	wanted, found := diff(f.GetExpected(), f.GetActual())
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

func differenceOfChange(c *pb.Change) difference {
	before, after := diff(c.GetBefore(), c.GetAfter())
	before.Name, after.Name = "before", "after"
	if before.Value()+after.Value() != "" {
		before.Instead, after.Instead = "absent", "absent"
	}
	return newDifference(c.GetPath(), c.GetCli(), c.GetContent(), before, after)
}

func newDifference(path string, cli, content []string, first, second side) difference {
	if len(cli) > 0 {
		return difference{Path: path, CLI: cliLines(cli, first.Name, second.Name)}
	}
	d := difference{Path: path, Content: visible(strings.Join(content, "\n"))}
	if cmp.Or(first.Value(), second.Value(), first.Instead) != "" {
		d.Sides = []side{first, second}
	}
	return d
}

// text returns the words that the difference puts on the screen.
func (d difference) text() []string {
	text := []string{visible(d.Path), d.Content}
	for _, line := range d.CLI {
		text = append(text, line.Side, line.Text)
	}
	for _, side := range d.Sides {
		text = append(text, side.Name, cmp.Or(side.Value(), side.Instead))
	}
	return text
}

// step is one element of a path, so that the page can stress the keys and break lines between elements.
type step struct{ Name, Keys string }

var stepSyntax = regexp.MustCompile(`(?s)(.[^/\[]*)((?:\[(?:\\.|[^\]\\])*\])*)`)

func steps(path string) []step {
	var all []step
	for _, match := range stepSyntax.FindAllStringSubmatch(visible(path), -1) {
		all = append(all, step{match[1], match[2]})
	}
	return all
}

// cliLine is a line of CLI. Side says who alone has it, and is empty for a parent.
type cliLine struct{ Class, Side, Text string }

// cliLines names the sides in place of the marks - and +, which in red and green would read the wrong way round.
func cliLines(lines []string, wanted, found string) []cliLine {
	var named []cliLine
	for _, line := range lines {
		mark, text := line[:min(len(line), 2)], visible(line[min(len(line), 2):])
		switch mark {
		case "- ":
			named = append(named, cliLine{"wanted", wanted, text})
		case "+ ":
			named = append(named, cliLine{"found", found, text})
		default:
			named = append(named, cliLine{Text: text})
		}
	}
	return named
}

// side is one row of a diff. Differs is the part of its value that the other side lacks.
type side struct {
	Name                   string
	Before, Differs, After string
	// Instead is shown if there is no value.
	Instead string
}

// Value returns the whole value.
func (s side) Value() string { return s.Before + s.Differs + s.After }

var wordOrSign = regexp.MustCompile(`(?s)[\pL\pN]+|.`)

// diff cuts both values at the words that they start and end with in common.
func diff(first, second string) (side, side) {
	a, b := wordOrSign.FindAllString(visible(first), -1), wordOrSign.FindAllString(visible(second), -1)
	shorter, start, end := min(len(a), len(b)), 0, 0
	for start < shorter && a[start] == b[start] {
		start++
	}
	for start+end < shorter && a[len(a)-1-end] == b[len(b)-1-end] {
		end++
	}
	split := func(words []string) side {
		if start+end == 0 {
			return side{Before: strings.Join(words, "")}
		}
		stop := len(words) - end
		return side{Before: strings.Join(words[:start], ""), Differs: strings.Join(words[start:stop], ""), After: strings.Join(words[stop:], "")}
	}
	return split(a), split(b)
}
