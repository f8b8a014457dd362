package command

import (
	"slices"
	"strings"

	"github.com/netdrift/netdrift/model"
)

// Match is a row of the table whose line a command is, or begins.
type Match struct {
	// Parents are the commands below which the line stands, without their values.
	Parents []string
	// IsStatement says that the line says all that lies below its node, and does not open a mode.
	IsStatement bool
	// Node is the row's node. Where the row is for every kind of interface, it is that of GigabitEthernet.
	Node *model.Schema
}

// Find returns the rows that agree with a command in the most keywords.
func Find(native *model.Schema, command string) []Match {
	words := strings.Fields(command)
	var found []Match
	best := 1
	var walk func(rows []*row, at *model.Schema, parents []string)
	walk = func(rows []*row, at *model.Schema, parents []string) {
		for _, r := range rows {
			for _, node := range schemasAt(at, r.path) {
				lines := parents
				if r.template != nil {
					lines = append(slices.Clip(parents), r.keywords())
				}
				score := max(agreement(r.template, words, node), agreement(r.template, withoutNo(words), node))
				if score > best {
					best, found = score, nil
				}
				if score == best {
					found = append(found, Match{parents, r.below == nil, node})
				}
				walk(r.below, node, lines)
			}
		}
	}
	walk(table(), native, nil)
	return found
}

// keywords returns the words of a row's line up to its first value.
func (r *row) keywords() string {
	start, _, _ := strings.Cut(r.text, " {")
	return start
}

// withoutNo returns the other form of a command.
func withoutNo(words []string) []string {
	if len(words) > 0 && words[0] == "no" {
		return words[1:]
	}
	return append([]string{"no"}, words...)
}

func schemasAt(at *model.Schema, p path) (found []*model.Schema) {
	if len(p) == 0 {
		return []*model.Schema{at}
	}
	for _, name := range p[0] {
		if name == "*" {
			name = "GigabitEthernet"
		}
		if child := at.Child(name); child != nil {
			found = append(found, schemasAt(child, p[1:])...)
		}
	}
	return found
}

const disagrees = -1 << 16

// agreement counts the keywords in which words agree with the start of a template. It is negative if they disagree.
func agreement(template []token, words []string, node *model.Schema) int {
	switch {
	case len(words) == 0:
		return 0
	case len(template) == 0:
		return disagrees
	}
	t, rest := template[0], template[1:]
	switch {
	case t.keyword != "" && t.keyword != words[0]:
		return disagrees
	case t.keyword == "no":
		return agreement(rest, words[1:], node)
	case t.keyword != "":
		return 1 + agreement(rest, words[1:], node)
	case t.isCondition():
		return agreement(rest, words, node)
	case t.path != nil:
		return agreementOfValue(t, rest, words, node)
	}
	best := disagrees
	if t.optional {
		best = agreement(rest, words, node)
	}
	for _, choice := range t.choices {
		best = max(best, agreement(slices.Concat(choice, rest), words, node))
	}
	return best
}

// agreementOfValue takes a flag's name for a keyword. A value is one word, or at the end of a line any number.
func agreementOfValue(t token, rest []token, words []string, node *model.Schema) int {
	nodes := schemasAt(node, t.path)
	if t.path[0][0] == "." {
		nodes = []*model.Schema{node}
	}
	isFlag := func(s *model.Schema) bool { return s.Shape != model.Leaf && s.Shape != model.LeafList && t.form != '@' }
	switch {
	case slices.ContainsFunc(nodes, func(s *model.Schema) bool { return isFlag(s) && s.Name == words[0] }):
		return 1 + agreement(rest, words[1:], node)
	case len(nodes) > 0 && !slices.ContainsFunc(nodes, func(s *model.Schema) bool { return !isFlag(s) }):
		return disagrees
	case len(rest) == 0:
		return 0
	}
	return agreement(rest, words[1:], node)
}
