package main

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/netdrift/netdrift/internal/cli/check"
	"github.com/netdrift/netdrift/internal/cli/report"
	"github.com/netdrift/netdrift/internal/config"
)

func newSnapshotCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "snapshot TARGET",
		Short: "Save a target's live configuration in a form that diff reads",
		Long: `Snapshot reads one target and prints its configuration. With --dir it writes a file for each target,
or for those that are named or match a glob. A snapshot can be a baseline, or a target's intent.
Each secret becomes a keyed hash. The key is kept in state_dir, and is made if there is none.`,
		Example: `  netdrift snapshot r1 --out r1.json
  netdrift snapshot r1 | netdrift diff --baseline r1.json --live -
  netdrift snapshot r1 --at "2026-11-02 14:00"
  netdrift snapshot --dir snapshots`,
	}
	var options check.Options
	path := configFlag(cmd)
	cmd.ValidArgsFunction = completeTargets(path)
	out := cmd.Flags().String("out", "-", "the `file` to write, readable by you alone")
	folder := cmd.Flags().String("dir", "", "the `folder` in which to write TARGET.json for each target, or TARGET.cfg for CLI text")
	cmd.Flags().IntVar(&options.Parallel, "parallel", 32, "the `number` of targets to read at a time")
	cmd.MarkFlagsMutuallyExclusive("out", "dir")
	timeoutFlag(cmd, &options.Timeout)
	at := cmd.Flags().String("at", "", "take it from the daemon's history as of this `time`, or this long ago")
	cmd.MarkFlagsMutuallyExclusive("at", "dir")
	daemon := daemonFlagsBeside(cmd, path)

	cmd.RunE = func(cmd *cobra.Command, targets []string) error {
		if *folder == "" && len(targets) != 1 {
			return errors.New("snapshot needs the name of one target, or --dir; see netdrift snapshot --help")
		}
		if *at != "" {
			snapshot, err := configurationAt(cmd, daemon, targets[0], "--at", *at)
			if err != nil {
				return err
			}
			return writeOut(cmd, *out, bytes.NewReader(snapshot))
		}
		c, err := loadConfig(*path, config.Full)
		if err != nil {
			return err
		}
		if err := check.KeepMaskKey(c); err != nil {
			fmt.Fprintf(cmd.ErrOrStderr(), "Warning: the secrets in this snapshot cannot be compared later: %v\n", err)
		}
		fleet, err := check.Load(cmd.Context(), c)
		if err != nil {
			return err
		}
		if *folder != "" {
			options.Targets = targets
			written, err := fleet.SnapshotInto(cmd.Context(), *folder, options)
			fmt.Fprintf(cmd.OutOrStdout(), "Wrote %s to %s.\n", report.Count(written, "snapshot"), *folder)
			return err
		}
		snapshot, err := fleet.Snapshot(cmd.Context(), targets[0], options.Timeout)
		if err != nil {
			return err
		}
		return writeOut(cmd, *out, bytes.NewReader(snapshot))
	}
	return cmd
}
