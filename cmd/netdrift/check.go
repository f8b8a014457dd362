package main

import (
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/netdrift/netdrift/internal/cli/check"
	"github.com/netdrift/netdrift/internal/cli/report"
	"github.com/netdrift/netdrift/internal/config"
)

const defaultParallel = 32

func newCheckCommand() *cobra.Command {
	var options check.Options
	cmd := &cobra.Command{
		Use:   "check [TARGET...]",
		Short: "Read the targets once, compare them with their intents, and exit",
		Long: `Check reads all targets, or those that are named or match a glob, and reports how they differ
from the config's intents. Ignore rules apply. It needs no daemon, and keeps nothing.
With a folder of snapshots as their baseline, it also accounts for what no intent declares.

With the plan of a pull request, it tells the plan's own change from drift that was there before,
and says what the apply will do about each drift. Only drift then makes it exit 2, even if
another target could not be read.

` + exitStatuses,
		Example: `  netdrift check
  netdrift check 'leaf*' spine1 --fix
  netdrift check --baseline snapshots
  netdrift check --plan plan.json --output markdown
  netdrift check --label site=ams --output json`,
	}
	path := configFlag(cmd)
	cmd.ValidArgsFunction = completeTargets(path)
	cmd.Flags().StringToStringVar(&options.Labels, "label", nil, "only targets with this label, as `name=glob`")
	cmd.Flags().IntVar(&options.Parallel, "parallel", defaultParallel, "the `number` of targets to read at a time")
	cmd.Flags().StringVar(&options.Baseline, "baseline", "", "the `folder` with an earlier snapshot of each target, as snapshot --dir writes them")
	cmd.Flags().BoolVar(&options.Strict, "strict", false, "also report what no intent declares, on every target")
	plan := cmd.Flags().String("plan", "", "a plan to review, as a JSON `file`, or - for standard input")
	timeoutFlag(cmd, &options.Timeout)
	replay := replayFlag(cmd)
	out := outputFlags(cmd, ciFormats...).withFix(cmd)

	cmd.RunE = func(cmd *cobra.Command, targets []string) error {
		c, err := loadConfig(*path, config.Full)
		if err != nil {
			return err
		}
		if *replay != "" {
			playing, err := startReplay(*replay, targets, options.Labels)
			if err != nil {
				return err
			}
			defer playing.Stop()
			targets, err = playing.Redirect(c)
			if err != nil {
				return err
			}
		}
		fleet, err := loadWithPlan(cmd, c, *plan)
		if err != nil {
			return err
		}
		progress := report.NewProgress(cmd.ErrOrStderr())
		options.Targets, options.Progress = targets, progress.Add
		r, err := fleet.Check(cmd.Context(), options)
		progress.Clear()
		if err != nil {
			return err
		}
		out.checkout = report.Checkout{Directories: map[string]string{}, Fallback: fileInCheckout(*path)}
		for _, in := range c.Intents {
			out.checkout.Directories[in.Name] = folderInCheckout(check.DirectoryOf(in))
		}
		out.driftFirst = *plan != ""
		return out.verdict(cmd, r)
	}
	return cmd
}

func loadWithPlan(cmd *cobra.Command, c *config.Config, path string) (*check.Fleet, error) {
	if path == "" {
		return check.Load(cmd.Context(), c)
	}
	plan, err := check.ReadIntent(path, cmd.InOrStdin(), "")
	if err != nil {
		return nil, err
	}
	return check.LoadForReview(cmd.Context(), c, plan)
}

func loadFleet(cmd *cobra.Command, path string) (*check.Fleet, error) {
	c, err := loadConfig(path, config.Full)
	if err != nil {
		return nil, err
	}
	return check.Load(cmd.Context(), c)
}

func timeoutFlag(cmd *cobra.Command, timeout *time.Duration) {
	cmd.Flags().DurationVar(timeout, "timeout", 0, "how long reading one target may take, in place of its timeout in the config")
}

func completeTargets(path *string) cobra.CompletionFunc {
	return func(_ *cobra.Command, given []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
		c, err := config.LoadAs(*path, config.SyntaxOnly)
		if err != nil {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		return slices.DeleteFunc(c.Names(), func(name string) bool { return slices.Contains(given, name) }), cobra.ShellCompDirectiveNoFileComp
	}
}
