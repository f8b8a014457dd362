package assess

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"github.com/netdrift/netdrift/internal/platform"
	"github.com/netdrift/netdrift/internal/text/selector"
	"github.com/netdrift/netdrift/model"
)

// Snippet is the CLI text of a rule, with one target's labels filled in and no secret left.
type Snippet struct {
	Text   string   `json:"text"`
	Each   []string `json:"each,omitempty"`
	When   string   `json:"when,omitempty"`
	Unless string   `json:"unless,omitempty"`
}

var placeholder = regexp.MustCompile(`\{\{ *([\w.-]+) *\}\}`)

// usesLabels reports whether a rule reads differently for each target.
func usesLabels(written model.Rule) bool {
	return written.CLI != "" && placeholder.MatchString(written.CLI+strings.Join(written.When, "")+strings.Join(written.Unless, ""))
}

// fillIn puts a target's labels and name in place of {{ label }} and {{ target }}. It leaves a placeholder
// for a label that the target lacks, or whose value would not stay within one line.
func fillIn(text string, target Target) string {
	return placeholder.ReplaceAllStringFunc(text, func(match string) string {
		name := placeholder.FindStringSubmatch(match)[1]
		value := target.Labels[name]
		if name == "target" {
			value = target.Name
		}
		if strings.TrimSpace(value) == "" || strings.ContainsFunc(value, unicode.IsControl) {
			return match
		}
		return value
	})
}

func readSnippet(written model.Rule, target Target) (Rule, error) {
	cli, ok := target.Platform.(platform.CLI)
	if !ok {
		return Rule{}, fmt.Errorf("the platform %s has no CLI text", target.Platform.Name())
	}
	snippet := &Snippet{Each: written.Each}
	var errs [3]error
	snippet.Text, errs[0] = cli.RedactSnippet(fillIn(written.CLI, target))
	snippet.When, errs[1] = cli.RedactSnippet(fillIn(strings.Join(written.When, "\n"), target))
	snippet.Unless, errs[2] = cli.RedactSnippet(fillIn(strings.Join(written.Unless, "\n"), target))
	if err := cmp.Or(errs[:]...); err != nil {
		return Rule{}, fmt.Errorf("in the CLI text, %w", err)
	}
	if snippet.Text == "" {
		return Rule{}, errors.New("the CLI text holds no command")
	}
	return Rule{Name: written.Name, Mode: written.Mode, Severity: written.Severity, Pattern: written.Pattern, CLI: snippet}, nil
}

func (r Rule) declareSnippet(claims *model.Claims, owner *model.Owner, p platform.Platform, live model.Node) (platform.Coverage, error) {
	cli, ok := p.(platform.CLI)
	if !ok {
		return nil, fmt.Errorf("the platform %s has no CLI text", p.Name())
	}
	snippet := platform.Snippet{Text: r.CLI.Text, Mode: r.Mode, When: r.CLI.When, Unless: r.CLI.Unless}
	for _, glob := range r.CLI.Each {
		snippet.Each = append(snippet.Each, func(header string) bool { return selector.Glob(glob, header) })
	}
	if r.Pattern != "" {
		var err error
		snippet.Pattern, err = platform.NewPattern(r.Pattern)
		if err != nil {
			return nil, err
		}
	}
	return cli.DeclareSnippet(claims, owner, snippet, live), nil
}

// whyIncomparable says why a tree tells nothing about any root of an earlier one, as text does not about the models. It is "" if it does.
func whyIncomparable(p platform.Platform, earlier, tree model.Node) (why string) {
	for top := range earlier.Children() {
		why = cannotJudge(p, model.Path{top.Step}, tree)
		if why == "" {
			break
		}
	}
	return why
}
