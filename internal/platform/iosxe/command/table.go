// Package command shows nodes of IOS-XE's native YANG model as the CLI lines that a device prints for them.
// Cisco's published models do not say how, so all of it comes from table.txt, and nothing is guessed.
package command

import (
	_ "embed"
	"regexp"
	"strings"
	"sync"
)

//go:embed table.txt
var tableText string

// row is one entry of table.txt.
type row struct {
	path     path
	template []token // nil if the row only leads to others
	text     string  // the template as it is written
	below    []*row
}

// path has, for each step, the names that it may take.
type path [][]string

func parsePath(text string) path {
	var steps path
	for step := range strings.SplitSeq(text, "/") {
		steps = append(steps, strings.Split(step, "|"))
	}
	return steps
}

// token is one part of a template: a keyword, a placeholder or a choice.
type token struct {
	keyword string

	path   path
	form   byte // 0 for the plain value, or one of the signs that table.txt lists
	equals string

	choices  [][]token
	optional bool
}

// isCondition reports whether a placeholder writes nothing.
func (t token) isCondition() bool { return t.form != 0 && t.form != '@' && t.form != '^' }

var table = sync.OnceValue(func() []*row {
	type level struct {
		row    *row
		indent int
	}
	top := &row{}
	open := []level{{top, -1}}
	defined := map[string]*row{}
	for line := range strings.Lines(strings.ReplaceAll(tableText, "\\\n", "")) {
		text := strings.Join(strings.Fields(line), " ")
		if text == "" || text[0] == '#' {
			continue
		}
		indent := len(line) - len(strings.TrimLeft(line, " "))
		for open[len(open)-1].indent >= indent {
			open = open[:len(open)-1]
		}
		parent, r := open[len(open)-1].row, &row{}
		switch word, name, _ := strings.Cut(text, " "); word {
		case "define":
			defined[name] = r
		case "use":
			parent.below = append(parent.below, defined[name].below...)
		default:
			r.path, r.text = parsePath(strings.TrimSuffix(word, ":")), name
			r.template = parseTemplate(name)
			parent.below = append(parent.below, r)
		}
		open = append(open, level{r, indent})
	}
	return top.below
})

var templateParts = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\{[^}]*\}|[][()|]|[^][()|{ ]+`) })

func parseTemplate(text string) []token {
	choices, _ := parseChoices(templateParts().FindAllString(text, -1))
	return choices[0]
}

// parseChoices reads up to the bracket that closes the choices, and returns the parts after that.
func parseChoices(parts []string) (choices [][]token, rest []string) {
	var tokens []token
	for len(parts) > 0 {
		part := parts[0]
		parts = parts[1:]
		switch part[0] {
		case ']', ')':
			return append(choices, tokens), parts
		case '|':
			choices, tokens = append(choices, tokens), nil
		case '[', '(':
			t := token{optional: part == "["}
			t.choices, parts = parseChoices(parts)
			tokens = append(tokens, t)
		case '{':
			tokens = append(tokens, parsePlaceholder(part[1:len(part)-1]))
		default:
			tokens = append(tokens, token{keyword: part})
		}
	}
	return append(choices, tokens), nil
}

func parsePlaceholder(text string) token {
	at := strings.IndexAny(text, "@^?=!+")
	if at < 0 {
		return token{path: parsePath(text)}
	}
	return token{path: parsePath(text[:at]), form: text[at], equals: text[at+1:]}
}
