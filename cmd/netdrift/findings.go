package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/netdrift/netdrift/internal/cli/report"
	"github.com/netdrift/netdrift/internal/config"
	"github.com/netdrift/netdrift/internal/web"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

const warningsShown = 10

func newFindingsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "findings",
		Short: "List the daemon's findings",
		Long: `List what a running daemon has found, without reading any device.
Warnings name the targets and intents that leave the list incomplete.`,
		Example: `  netdrift findings --target 'edge-*' --fix
  netdrift findings --label site=ams --status absorbed --output json`,
		Args: cobra.NoArgs,
	}
	daemon, chosen, out := daemonFlags(cmd), selectorFlags(cmd), outputFlags(cmd).withFix(cmd)
	var status string
	choiceFlag(cmd, &status, "status", "", "only this `status`", pb.StatusOpen, pb.StatusAbsorbed, pb.StatusSilenced)
	since := cmd.Flags().String("since", "", "only findings first seen within this `duration`")

	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		filter := chosen.findingFilter()
		filter.Set("status", status)
		if *since != "" {
			age, err := config.ParseDuration(*since)
			if err != nil {
				return fmt.Errorf("--since: %w", err)
			}
			filter.Set("since", time.Now().Add(-age).Format(time.RFC3339))
		}
		client, err := daemon.client()
		if err != nil {
			return err
		}
		defer client.Close()

		list := new(pb.Report)
		list.Warnings, err = coverageWarnings(cmd.Context(), client, chosen)
		if err != nil {
			return err
		}
		for finding, err := range client.Findings(cmd.Context(), filter) {
			if err != nil {
				return err
			}
			list.Findings, list.Total = append(list.Findings, finding), list.GetTotal()+1
		}
		if out.json() {
			return out.drift(cmd, list)
		}
		return printFindings(cmd, out, list)
	}
	return cmd
}

// coverageWarnings says why an empty list may not mean that the chosen targets are in sync.
func coverageWarnings(ctx context.Context, client *web.Client, chosen *selection) (warnings []string, err error) {
	intents, err := client.Intents(ctx)
	if err != nil {
		return nil, err
	}
	for _, in := range intents {
		if !in.GetUp() {
			warnings = append(warnings, fmt.Sprintf("intent %s cannot be read: %s", in.GetName(), in.GetError()))
		}
	}
	matched := false
	for t, err := range client.Targets(ctx, chosen.targetFilter()) {
		if err != nil {
			return nil, err
		}
		matched = true
		if t.GetState() == pb.StateUnknown {
			warnings = append(warnings, fmt.Sprintf("%s is unknown: %s", t.GetName(), t.GetError()))
		}
		if t.GetCapped() > 0 {
			warnings = append(warnings, fmt.Sprintf("%s has %s past max_findings", t.GetName(), report.Count(t.GetCapped(), "more finding")))
		}
	}
	if !matched {
		return nil, errors.New("no target of the daemon matches")
	}
	return warnings, nil
}

func printFindings(cmd *cobra.Command, out *output, list *pb.Report) error {
	if len(list.GetFindings()) == 0 {
		fmt.Fprintln(cmd.OutOrStdout(), "No findings.")
	}
	err := out.printer(cmd).Findings(list.GetFindings())
	for i, warning := range list.GetWarnings() {
		if i == warningsShown && !out.verbose {
			fmt.Fprintf(cmd.ErrOrStderr(), "and %s; --verbose lists all\n", report.Count(len(list.GetWarnings())-i, "more warning"))
			break
		}
		fmt.Fprintln(cmd.ErrOrStderr(), "warning:", report.Escape(warning))
	}
	return err
}
