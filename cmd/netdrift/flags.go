package main

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/netdrift/netdrift/internal/cli/check"
	"github.com/netdrift/netdrift/internal/cli/report"
	"github.com/netdrift/netdrift/internal/config"
	"github.com/netdrift/netdrift/internal/text/suggest"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

const defaultConfig = "netdrift.yaml"

// configFlag adds --config.
func configFlag(cmd *cobra.Command) *string {
	path := cmd.Flags().StringP("config", "c", defaultConfig, "the config `file`")
	_ = cmd.MarkFlagFilename("config", "yaml", "yml") // fails only for an unknown flag
	return path
}

// loadConfig loads what --config names.
func loadConfig(path string, mode config.Mode) (*config.Config, error) {
	c, err := config.LoadAs(path, mode)
	if path == defaultConfig && errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("there is no %s here; write one with netdrift init, or name one with --config", path)
	}
	return c, err
}

func require(cmd *cobra.Command, flags ...string) {
	for _, flag := range flags {
		_ = cmd.MarkFlagRequired(flag)
	}
}

// needs bounds the number of arguments, and says what they are.
func needs(what string, least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < least || len(args) > most {
			return fmt.Errorf("%s needs %s; see %s --help", cmd.Name(), what, cmd.CommandPath())
		}
		return nil
	}
}

// release is a flag that takes a provider's version.
type release string

func (r *release) String() string { return string(*r) }
func (*release) Type() string     { return "string" }

func (r *release) Set(text string) error {
	*r = release(text)
	return config.CheckRelease(text)
}

// choice is a flag that takes one of a few words, and completes them.
type choice struct {
	value *string
	words []string
}

func choiceFlag(cmd *cobra.Command, value *string, name, shorthand, usage string, words ...string) {
	cmd.Flags().VarP(choice{value, words}, name, shorthand, usage+": "+strings.Join(words, ", "))
	_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp))
}

func (c choice) String() string { return *c.value }
func (c choice) Type() string   { return "word" }

func (c choice) Set(word string) error {
	if !slices.Contains(c.words, word) {
		return errors.New(suggest.Instead(word, c.words))
	}
	*c.value = word
	return nil
}

// output is the flags that say how to print a report.
type output struct {
	format, color  string
	verbose, fixes bool
}

// outputFlags adds --output, --color and --verbose.
func outputFlags(cmd *cobra.Command) *output {
	o := &output{format: "text", color: "auto"}
	choiceFlag(cmd, &o.format, "output", "o", "the `format`", "text", "json")
	choiceFlag(cmd, &o.color, "color", "", "`when` to colour text", "auto", "always", "never")
	cmd.Flags().BoolVarP(&o.verbose, "verbose", "v", false, "list all that is otherwise only counted")
	return o
}

// withFix adds --fix.
func (o *output) withFix(cmd *cobra.Command) *output {
	cmd.Flags().BoolVar(&o.fixes, "fix", false, "show how to repair each finding; nothing is changed")
	return o
}

func (o *output) json() bool { return o.format == "json" }

func (o *output) printer(cmd *cobra.Command) *report.Printer {
	p := report.New(cmd.OutOrStdout())
	p.Color = o.color == "always" || o.color == "auto" && p.Color
	p.Verbose, p.Fixes = o.verbose, o.fixes
	return p
}

// drift prints a comparison's report.
func (o *output) drift(cmd *cobra.Command, r *pb.Report) error {
	if !o.json() {
		return o.printer(cmd).Drift(r)
	}
	if !o.fixes {
		for _, finding := range r.GetFindings() {
			finding.Fix = nil
		}
	}
	return report.JSON(cmd.OutOrStdout(), r)
}

const exitStatuses = "It exits 0 in sync, 2 on drift, and 1 when it could not tell for every target."

// verdict prints a comparison's report, and returns the error that gives its exit status.
func (o *output) verdict(cmd *cobra.Command, r *pb.Report) error {
	if err := o.drift(cmd, r); err != nil {
		return err
	}
	switch errs := check.Errors(r); {
	case errs != nil && !o.json() && report.IsTerminal(cmd.OutOrStdout()):
		return errShown
	case errs != nil:
		return errs
	case len(r.GetFindings()) > 0:
		return errDrift
	}
	return nil
}
