package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/netdrift/netdrift/internal/cli/report"
	"github.com/netdrift/netdrift/internal/config"
	"github.com/netdrift/netdrift/internal/store"
	"github.com/netdrift/netdrift/internal/store/backup"
)

func newBackupCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "backup FILE",
		Short: "Save the findings, baselines, silences and history to a file",
		Long: `Backup asks the running daemon for all that it has stored, or reads that itself if the daemon is stopped.
The file holds no secret of a device, but it does hold the key that masks them, so keep it as you would a secret.
With - it goes to standard output.`,
		Example: `  netdrift backup netdrift-2026-11-02.backup`,
		Args:    needs("the name of the file to write", 1, 1),
	}
	daemon := daemonFlags(cmd)

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if daemon.givenURL() == "" {
			err := backUpStopped(cmd, *daemon.config, args[0])
			if !errors.Is(err, store.ErrInUse) {
				return err
			}
		}
		client, err := daemon.client()
		if err != nil {
			return err
		}
		defer client.Close()
		body, err := client.Backup(cmd.Context())
		if err != nil {
			return err
		}
		defer body.Close()
		return writeOut(cmd, args[0], body)
	}
	return cmd
}

func backUpStopped(cmd *cobra.Command, configPath, path string) error {
	c, err := loadConfig(configPath, config.SyntaxOnly)
	if err != nil {
		return err
	}
	if _, err := os.Stat(string(c.StateDir)); err != nil && c.Cluster.Name == "" {
		return fmt.Errorf("there is nothing to back up: %w", err)
	}
	stopped, err := backup.OpenStopped(c)
	if err != nil {
		return err
	}
	defer stopped.Close()
	key, err := stopped.MaskKey(cmd.Context())
	if err != nil {
		return err
	}
	content, w := io.Pipe()
	defer content.Close()
	go func() { w.CloseWithError(backup.Write(cmd.Context(), w, stopped.Stored, key)) }()
	return writeOut(cmd, path, content)
}

func newRestoreCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "restore FILE",
		Short: "Put a backup in place of all that the daemon has stored",
		Long: `Restore needs the daemon to be stopped, and in a cluster every instance. Run it as the daemon's user.
At its next start the daemon announces the open findings again, and reports what has changed since the backup.`,
		Example: `  netdrift restore netdrift-2026-11-02.backup --force`,
		Args:    needs("the name of a backup file", 1, 1),
	}
	configPath := configFlag(cmd)
	force := cmd.Flags().Bool("force", false, "replace what is stored now")

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		c, err := loadConfig(*configPath, config.SyntaxOnly)
		if err != nil {
			return err
		}
		file, err := os.Open(args[0])
		if err != nil {
			return err
		}
		defer file.Close()
		summary, err := backup.Check(file)
		if err != nil {
			return fmt.Errorf("%s: %w; nothing was changed", args[0], err)
		}
		stopped, err := backup.OpenStopped(c)
		if err != nil {
			return err
		}
		defer stopped.Close()
		ctx := cmd.Context()
		if err := backup.CheckNoInstanceRuns(ctx, c); err != nil {
			return err
		}
		empty, err := stopped.IsEmpty(ctx)
		if err != nil {
			return err
		}
		if !empty && !*force {
			return errors.New("a daemon has stored something here already; add --force to replace it")
		}
		if _, err := file.Seek(0, io.SeekStart); err != nil {
			return err
		}
		if err := backup.Restore(ctx, file, stopped.Stored); err != nil {
			return fmt.Errorf("%s is restored only in part, so run this again: %w", args[0], err)
		}
		if err := stopped.SetMaskKey(ctx, summary.MaskKey); err != nil {
			return err
		}
		_, err = fmt.Fprintf(cmd.OutOrStdout(), "Restored %s and %s of history, as of %s.\n",
			report.Count(summary.Targets, "target"), report.Count(summary.Entries, "row"), summary.Time.Format(time.RFC3339))
		return err
	}
	return cmd
}
