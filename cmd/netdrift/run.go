package main

import (
	"log/slog"

	"github.com/spf13/cobra"

	"github.com/netdrift/netdrift/internal/daemon"
)

func newRunCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run",
		Short: "Watch the targets, and report drift on NATS and as metrics",
		Long: `Keep every target and intent of the config current, and report each finding as it opens, changes and
resolves. It never writes to a device. SIGHUP reloads the config, as does a change to its file.`,
		Example: `  netdrift run --config netdrift.yaml`,
		Args:    cobra.NoArgs,
	}
	path, logs := configFlag(cmd), logFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		return daemon.Run(cmd.Context(), daemon.Options{ConfigPath: *path, Version: buildVersion(), Log: logs.logger(cmd)})
	}
	return cmd
}

// logging is the flags of a command that runs for long.
type logging struct{ level, format string }

// logFlags adds --log-level and --log-format.
func logFlags(cmd *cobra.Command) *logging {
	l := &logging{level: "info", format: "text"}
	choiceFlag(cmd, &l.level, "log-level", "", "the least `level` to log", "debug", "info", "warn", "error")
	choiceFlag(cmd, &l.format, "log-format", "", "the log's `format`", "text", "json")
	return l
}

func (l *logging) logger(cmd *cobra.Command) *slog.Logger {
	var level slog.Level
	_ = level.UnmarshalText([]byte(l.level)) // the flag takes only these words
	options := &slog.HandlerOptions{Level: level}
	if l.format == "json" {
		return slog.New(slog.NewJSONHandler(cmd.ErrOrStderr(), options))
	}
	return slog.New(slog.NewTextHandler(cmd.ErrOrStderr(), options))
}
