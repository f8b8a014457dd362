package main

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/netdrift/netdrift/internal/cli/check"
	"github.com/netdrift/netdrift/internal/cli/report"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// output is the flags that say how to print a report.
type output struct {
	format, color  string
	verbose, fixes bool

	checkout   report.Checkout
	driftFirst bool // drift decides the exit status, although a target is unknown
}

// ciFormats are the further formats of the commands that compare once.
var ciFormats = []string{"markdown", "junit", "sarif"}

// outputFlags adds --output, --color and --verbose.
func outputFlags(cmd *cobra.Command, moreFormats ...string) *output {
	o := &output{format: "text", color: "auto"}
	choiceFlag(cmd, &o.format, "output", "o", "the `format`", append([]string{"text", "json"}, moreFormats...)...)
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
	switch o.format {
	case "text":
		return o.printer(cmd).Drift(r)
	case "markdown":
		return report.Markdown(cmd.OutOrStdout(), r, o.verbose)
	case "junit":
		return report.JUnit(cmd.OutOrStdout(), r, o.checkout)
	case "sarif":
		return report.SARIF(cmd.OutOrStdout(), r, o.checkout)
	}
	if !o.fixes {
		for _, finding := range slices.Concat(r.GetFindings(), r.GetPlanned()) {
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
	case o.driftFirst && len(r.GetFindings()) > 0:
		return errDrift
	case errs != nil && o.format == "text" && report.IsTerminal(cmd.OutOrStdout()):
		return errShown
	case errs != nil:
		return errs
	case len(r.GetFindings()) > 0:
		return errDrift
	}
	return nil
}

// folderInCheckout returns a path as CI systems want it: from the working directory, which they take for the repository's root.
// It is "" for a path outside of that.
func folderInCheckout(path string) string {
	root, _ := os.Getwd() // Without it, no path is inside.
	absolute, _ := filepath.Abs(path)
	relative, err := filepath.Rel(root, absolute)
	if err != nil || !filepath.IsLocal(relative) {
		return ""
	}
	return filepath.ToSlash(relative)
}

// fileInCheckout is folderInCheckout for a file, which keeps at least its name.
func fileInCheckout(path string) string { return cmp.Or(folderInCheckout(path), filepath.Base(path)) }
