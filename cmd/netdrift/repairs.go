package main

import (
	"errors"
	"fmt"
	"net/url"

	"github.com/spf13/cobra"

	"github.com/netdrift/netdrift/internal/cli/report"
	"github.com/netdrift/netdrift/internal/web"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

func newRepairsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "repairs [ID]",
		Short: "List what the remediator has proposed and written",
		Long:  `List the repairs of the last 30 days, newest first. With an id, show that repair's findings, its write and its undo.`,
		Example: `  netdrift repairs --target edge-1
  netdrift repairs 4be1c07a92d3`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	daemon, out := daemonFlags(cmd), outputFlags(cmd)
	target := cmd.Flags().String("target", "", "only targets whose name matches this `glob`")
	var state string
	choiceFlag(cmd, &state, "state", "", "only repairs in this `state`", pb.RepairStates...)

	cmd.RunE = daemon.withClient(func(client *web.Client, ids []string) error {
		if len(ids) == 1 {
			repair, err := client.Repair(cmd.Context(), ids[0])
			if err != nil {
				return err
			}
			return printRepair(cmd, out, repair)
		}

		repairs, err := client.Repairs(cmd.Context(), url.Values{"target": {*target}, "state": {state}})
		switch {
		case err != nil:
			return err
		case out.json():
			return report.JSON(cmd.OutOrStdout(), repairs)
		case len(repairs.GetRepairs()) == 0:
			_, err = fmt.Fprintln(cmd.OutOrStdout(), "There are no repairs.")
			return err
		}
		return out.printer(cmd).Repairs(repairs.GetRepairs())
	})
	return cmd
}

func newApproveCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "approve [ID]",
		Short: "Allow or reject a repair that waits for a person",
		Long: `Without an id, show each repair that waits, with its findings and its write. With one, allow that repair.
The remediator then verifies it again, and writes only if the write is still the one that was shown.`,
		Example: `  netdrift approve
  netdrift approve 4be1c07a92d3 --reason CHG0042
  netdrift approve 4be1c07a92d3 --reject --reason 'the NOC needs that route until Monday'`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	daemon, author, out := daemonFlags(cmd), authorFlag(cmd), outputFlags(cmd)
	reason := cmd.Flags().String("reason", "", "why, as `text` for the next reader")
	reject := cmd.Flags().Bool("reject", false, "reject the repair, and leave its findings to a person")

	cmd.RunE = func(cmd *cobra.Command, ids []string) error {
		if len(ids) == 0 && (*reject || *reason != "") {
			return errors.New("name the repair by its id; netdrift approve alone shows those that wait")
		}
		client, err := daemon.client()
		if err != nil {
			return err
		}
		defer client.Close()
		if len(ids) == 0 {
			return printProposals(cmd, out, client)
		}

		decide := client.Approve
		if *reject {
			decide = client.Reject
		}
		repair, err := decide(cmd.Context(), ids[0], &pb.Decision{Author: author(), Reason: *reason})
		if err != nil {
			return err
		}
		return printRepair(cmd, out, repair)
	}
	return cmd
}

func printProposals(cmd *cobra.Command, out *output, client *web.Client) error {
	waiting, err := client.Repairs(cmd.Context(), url.Values{"state": {pb.RepairProposed}})
	switch {
	case err != nil:
		return err
	case out.json():
		return report.JSON(cmd.OutOrStdout(), waiting)
	case len(waiting.GetRepairs()) == 0:
		_, err = fmt.Fprintln(cmd.OutOrStdout(), "No repair waits for approval.")
		return err
	}
	return out.printer(cmd).RepairsInFull(waiting.GetRepairs()...)
}

func printRepair(cmd *cobra.Command, out *output, repair *pb.Repair) error {
	if out.json() {
		return report.JSON(cmd.OutOrStdout(), repair)
	}
	return out.printer(cmd).RepairsInFull(repair)
}
