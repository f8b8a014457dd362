package main

import (
	"context"
	"errors"
	"fmt"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/netdrift/netdrift/internal/cli/report"
	"github.com/netdrift/netdrift/internal/config"
	"github.com/netdrift/netdrift/internal/text/selector"
	"github.com/netdrift/netdrift/internal/web"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

const localMinute = "2006-01-02 15:04"

func newSilenceCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "silence",
		Short: "Keep findings quiet for a time",
		Long:  `A silenced finding stays visible, with the status silenced. It raises no alert and is not remediated.`,
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(newSilenceAddCommand(), newSilenceListCommand(), newSilenceRemoveCommand())
	return cmd
}

func newSilenceAddCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "add",
		Short: "Add a silence, and print its id",
		Example: `  netdrift silence add --target edge-1 --for 2h --reason 'line card swap'
  netdrift silence add --label site=ams --start '2030-01-31 22:00' --for 4h --reason CHG0042`,
		Args: cobra.NoArgs,
	}
	daemon, chosen, author, flags := daemonFlags(cmd), selectorFlags(cmd), authorFlag(cmd), cmd.Flags()
	reason := flags.String("reason", "", "why, as `text` for the next reader")
	start := flags.String("start", "", "the `time` at which it starts, if not now")
	end := flags.String("end", "", "the `time` at which it ends")
	length := flags.String("for", "", "the `duration` after which it ends")
	cmd.MarkFlagsOneRequired("for", "end")
	cmd.MarkFlagsMutuallyExclusive("for", "end")
	_ = cmd.MarkFlagRequired("reason") // fails only for an unknown flag

	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		selected, err := chosen.parse()
		if err != nil {
			return err
		}
		silence := &pb.Silence{Selector: selected.Proto(), Author: author(), Reason: *reason}
		silence.StartsAt, silence.EndsAt, err = parseWindow(*start, *end, *length)
		if err != nil {
			return err
		}
		client, err := daemon.client()
		if err != nil {
			return err
		}
		defer client.Close()
		silence, err = client.AddSilence(cmd.Context(), silence)
		if err != nil {
			return err
		}
		fmt.Fprintln(cmd.OutOrStdout(), report.Escape(silence.GetId()))
		fmt.Fprintf(cmd.ErrOrStderr(), "Silenced %s from %s until %s.\n", report.Escape(selected.String()), showTime(silence.GetStartsAt()), showTime(silence.GetEndsAt()))
		if matchesNoTarget(cmd.Context(), client, chosen) {
			fmt.Fprintln(cmd.ErrOrStderr(), "warning: no target of the daemon matches, so it silences nothing now")
		}
		return nil
	}
	return cmd
}

// matchesNoTarget catches a mistyped name. That is no error, since a silence may be for a target that is yet to come.
func matchesNoTarget(ctx context.Context, client *web.Client, chosen *selection) bool {
	for range client.Targets(ctx, chosen.targetFilter()) {
		return false // An error gives no cause for a warning either.
	}
	return true
}

// parseWindow leaves a start that is not given to the daemon, whose clock decides what now is.
func parseWindow(start, end, length string) (startsAt, endsAt *timestamppb.Timestamp, err error) {
	from := time.Now()
	if start != "" {
		startsAt, err = parseTime("--start", start)
		if err != nil {
			return nil, nil, err
		}
		from = startsAt.AsTime()
	}
	if end != "" {
		endsAt, err = parseTime("--end", end)
		return startsAt, endsAt, err
	}
	duration, err := config.ParseDuration(length)
	if err != nil {
		return nil, nil, fmt.Errorf("--for: %w", err)
	}
	return startsAt, timestamppb.New(from.Add(duration)), nil
}

func parseTime(flag, text string) (*timestamppb.Timestamp, error) {
	for _, layout := range []string{time.RFC3339, time.DateTime, localMinute, "2006-01-02T15:04"} {
		if t, err := time.ParseInLocation(layout, text, time.Local); err == nil {
			return timestamppb.New(t), nil
		}
	}
	return nil, fmt.Errorf(`%s: %q is not a time; write "2030-01-31 22:00" in local time, or 2030-01-31T22:00:00Z`, flag, text)
}

func showTime(t *timestamppb.Timestamp) string {
	return t.AsTime().Local().Format(localMinute + " MST")
}

func newSilenceListCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "list", Short: "List the silences that have not ended", Args: cobra.NoArgs}
	daemon, format := daemonFlags(cmd), "text"
	choiceFlag(cmd, &format, "output", "o", "the `format`", "text", "json")

	cmd.RunE = daemon.withClient(func(client *web.Client, _ []string) error {
		list, err := client.Silences(cmd.Context())
		if err != nil {
			return err
		}
		if format == "json" {
			return report.JSON(cmd.OutOrStdout(), list)
		}
		table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
		fmt.Fprintln(table, "ID\tSELECTS\tSTART\tEND\tAUTHOR\tREASON")
		for _, s := range list.GetSilences() {
			fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\t%s\n", report.Escape(s.GetId()), report.Escape(selector.FromProto(s.GetSelector()).String()),
				showTime(s.GetStartsAt()), showTime(s.GetEndsAt()), report.Escape(s.GetAuthor()), report.Escape(s.GetReason()))
		}
		return table.Flush()
	})
	return cmd
}

func newSilenceRemoveCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "remove ID...", Short: "End silences now", Args: cobra.MinimumNArgs(1), ValidArgsFunction: cobra.NoFileCompletions}
	daemon, author := daemonFlags(cmd), authorFlag(cmd)

	cmd.RunE = daemon.withClient(func(client *web.Client, ids []string) error {
		var err error
		for _, id := range ids {
			err = errors.Join(err, client.RemoveSilence(cmd.Context(), id, author()))
		}
		return err
	})
	return cmd
}
