package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/netdrift/netdrift/internal/cli/check"
	"github.com/netdrift/netdrift/internal/cli/report"
	"github.com/netdrift/netdrift/internal/config"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

func newValidateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "validate",
		Short: "Check the config and its intents, and list what is and is not covered",
		Long: `Validate reads the config and its intents, and connects to no target. It lists what is compared
on each target, what is not and why, and the resources that belong to no target.

It exits 1 if the config has a mistake, run could not start with it on this machine, an intent
cannot be read or declares nothing, or two resources conflict.`,
		Example: `  netdrift validate --verbose
  netdrift validate --syntax-only --config deploy/netdrift.yaml`,
		Args: needs("its file as --config", 0, 0),
	}
	path := configFlag(cmd)
	syntaxOnly := cmd.Flags().Bool("syntax-only", false, "read no intent, and need none of the variables and files that the config names")
	out := outputFlags(cmd)

	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		mode := config.Full
		if *syntaxOnly {
			mode = config.SyntaxOnly
		}
		c, err := loadConfig(*path, mode)
		if err != nil {
			return err
		}
		r := &pb.Report{Warnings: c.Warnings}
		if !*syntaxOnly {
			if err := check.Startable(cmd.Context(), c); err != nil {
				return err
			}
			fleet, err := check.Load(cmd.Context(), c)
			if err != nil {
				return err
			}
			r = fleet.Coverage()
		}

		faults := check.Faults(c, r)
		if out.json() {
			return errors.Join(report.JSON(cmd.OutOrStdout(), r), faults)
		}
		if err := errors.Join(out.printer(cmd).Coverage(r), faults); err != nil {
			return err
		}
		_, err = fmt.Fprintf(cmd.OutOrStdout(), "%s is valid: %s, %s.\n", *path, report.Count(len(c.Intents), "intent"), report.Count(len(c.Targets), "target"))
		return err
	}
	return cmd
}
