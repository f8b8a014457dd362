package main

import (
	"context"
	"fmt"
	"log/slog"
	"net"
	"os"
	"os/signal"
	"syscall"

	systemd "github.com/coreos/go-systemd/v22/daemon"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/netdrift/netdrift/internal/config"
	"github.com/netdrift/netdrift/internal/remediate"
	"github.com/netdrift/netdrift/internal/web"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

func newRemediateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "remediate",
		Short: "Repair the drift that a policy allows",
		Long: `Follow the daemon's events on NATS, confirm each finding with the daemon, and write its fix to the
target, or hand it to a webhook or a command. It has its own config, with the write credentials.
It is a dry run unless that config says dry_run: false. SIGHUP reloads the config, as does a change to its file.`,
		Example: `  netdrift remediate --config remediate.yaml`,
		Args:    cobra.NoArgs,
	}
	path := remediatorConfigFlag(cmd)
	logs := logFlags(cmd)
	dryRun := cmd.Flags().Bool("dry-run", false, "change nothing, whatever the config says")
	syntaxOnly := cmd.Flags().Bool("syntax-only", false, "check the config, without its variables and files, and exit")

	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if *syntaxOnly {
			_, err := remediate.Load(*path, config.SyntaxOnly)
			return err
		}
		return runRemediator(cmd.Context(), func() (*remediate.Config, error) { return loadRemediator(*path, *dryRun) }, logs.logger(cmd))
	}
	cmd.AddCommand(newUndoCommand())
	return cmd
}

func remediatorConfigFlag(cmd *cobra.Command) *string {
	return cmd.Flags().StringP("config", "c", "remediate.yaml", "the remediator's config `file`")
}

func loadRemediator(path string, dryRun bool) (*remediate.Config, error) {
	c, err := remediate.Load(path, config.Full)
	if err == nil && dryRun {
		c.DryRun = true
	}
	return c, err
}

func newUndoCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "undo ID",
		Short: "Put back what a repair changed",
		Long: `Write the inverse of a repair, with the remediator's config and credentials. "netdrift repairs" lists the ids.
It refuses if what the repair wrote has changed since. The drift that comes back is left to a person.`,
		Example:           `  netdrift remediate undo 4be1c07a92d3 --reason 'the NOC needs that route until Monday'`,
		Args:              needs("the id of a repair", 1, 1),
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	path, author, out := remediatorConfigFlag(cmd), authorFlag(cmd), outputFlags(cmd)
	reason := cmd.Flags().String("reason", "", "why, as `text` for the next reader")
	force := cmd.Flags().Bool("force", false, "write without asking the daemon whether the target has changed since")
	dryRun := cmd.Flags().Bool("dry-run", false, "show the inverse, and write nothing")

	cmd.RunE = func(cmd *cobra.Command, ids []string) error {
		c, err := loadRemediator(*path, *dryRun)
		if err != nil {
			return err
		}
		request := remediate.UndoRequest{ID: ids[0], Decision: &pb.Decision{Author: author(), Reason: *reason}, Force: *force}
		repair, err := remediate.Undo(cmd.Context(), c, request, slog.New(slog.NewTextHandler(cmd.ErrOrStderr(), nil)))
		if err != nil {
			return err
		}
		if err := printRepair(cmd, out, repair); err != nil {
			return err
		}
		if c.DryRun && !*dryRun {
			return fmt.Errorf("nothing was written, since %s does not say dry_run: false", *path)
		}
		return nil
	}
	return cmd
}

func runRemediator(ctx context.Context, load func() (*remediate.Config, error), logger *slog.Logger) error {
	hangUps := make(chan os.Signal, 1)
	signal.Notify(hangUps, syscall.SIGHUP)
	defer signal.Stop(hangUps)
	c, err := load()
	if err != nil {
		return err
	}
	registry := prometheus.NewRegistry()
	remediator, err := remediate.New(c, logger, registry)
	if err != nil {
		return err
	}
	group, ctx := errgroup.WithContext(ctx)
	if c.Listen != "" {
		listener, err := new(net.ListenConfig).Listen(ctx, "tcp", c.Listen)
		if err != nil {
			return fmt.Errorf("listen: %w", err)
		}
		probes := web.NewProbes(registry, remediator.Ready, logger)
		group.Go(func() error { return web.Serve(ctx, listener, probes, web.ServeOptions{Logger: logger}) })
	}
	group.Go(func() error { return remediator.Run(ctx) })
	group.Go(func() error {
		remediator.Watch(ctx, load, hangUps)
		return nil
	})
	// Starting does not wait for NATS: a restart would not bring it back.
	_, _ = systemd.SdNotify(false, systemd.SdNotifyReady)
	return group.Wait()
}
