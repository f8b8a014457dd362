package main

import (
	"errors"
	"os"

	"github.com/spf13/cobra"

	"github.com/netdrift/netdrift/internal/cli/check"
	"github.com/netdrift/netdrift/internal/cli/report"
	"github.com/netdrift/netdrift/internal/config"
	"github.com/netdrift/netdrift/internal/registry"
)

// passphraseVariable opens an encrypted state for the commands that have no config. A flag would show in ps.
const passphraseVariable = "NETDRIFT_PASSPHRASE"

func newDiffCommand() *cobra.Command {
	var diff check.Diff
	cmd := &cobra.Command{
		Use:   "diff --intent FILE --live FILE",
		Short: "Compare a state, plan or intent file with a saved configuration",
		Long: `Diff compares files, and needs no config and no device. The intent is a Terraform state, a
plan as JSON, an intent file, or another saved configuration. The live file is what snapshot
wrote, or what the device or controller answered. One of them may be - for standard input.
With a baseline, which is an earlier live file, it also accounts for what no intent declares.
With the directory of the Terraform code, it also uses what that spells out, and ignore_changes.
A plan that is given beside its state supplies the values that the code computes.
An encrypted state is opened with the passphrase in ` + passphraseVariable + `.

` + exitStatuses,
		Example: `  netdrift diff --intent terraform.tfstate --live r1.json
  netdrift diff --intent terraform.tfstate --directory . --live r1.json --output sarif
  terraform show -json plan.out | netdrift diff --intent - --live r1.json --target r1 --fix
  netdrift diff --intent terraform.tfstate --baseline yesterday.xml --live today.xml
  netdrift diff --target r1 --since 7d`,
		PreRun: dieOnSignal,
		Args:   needs("its files as --intent and --live, one file each", 0, 0),
	}
	flags := cmd.Flags()
	flags.StringArrayVar(&diff.Intents, "intent", nil, "the `file` that says what is wanted; repeat it to merge several")
	flags.StringVar(&diff.Live, "live", "", "the `file` with the live configuration")
	flags.StringVar(&diff.Directory, "directory", "", "the `folder` with the Terraform code of the intent")
	flags.StringVar(&diff.Baseline, "baseline", "", "the `file` with an earlier configuration; with it, --intent may be left out")
	choiceFlag(cmd, &diff.Platform, "platform", "", "the platform's `name`, where the files leave it open", registry.Names()...)
	flags.StringVar(&diff.Target, "target", "", "the `name` of the live file's device, where the intent is for several")
	flags.StringToStringVar(&diff.Labels, "label", nil, "a label of that device as `name=value`, for rules that select by label")
	flags.Var((*release)(&diff.Release), "release", "the provider `version` that wrote the state, in place of the inferred one")
	flags.BoolVar(&diff.Strict, "strict", false, "also report what no intent declares")
	flags.StringArrayVar(&diff.Ignore, "ignore", nil, "leave out a resource's address or a path that matches this `glob`; may be repeated")
	configPath := flags.StringP("config", "c", "", "a config `file` whose ignore rules, severities and settings for the target apply")
	since := flags.String("since", "", "in place of files, compare the daemon's history of --target at this `time` with now")
	until := flags.String("until", "0s", "the later `time` for --since")
	daemon := daemonFlagsBeside(cmd, configPath)
	cmd.MarkFlagsMutuallyExclusive("since", "live")
	cmd.MarkFlagsMutuallyExclusive("since", "baseline")
	cmd.MarkFlagsMutuallyExclusive("until", "live")
	out := outputFlags(cmd, ciFormats...).withFix(cmd)

	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		switch {
		case *since != "":
			remove, err := takeFromHistory(cmd, daemon, &diff, *since, *until)
			if err != nil {
				return err
			}
			defer remove()
		case cmd.Flags().Changed("until"):
			return errors.New("--until needs --since")
		case diff.Live == "":
			return errors.New("diff needs --live; see netdrift diff --help")
		case len(diff.Intents) == 0 && diff.Baseline == "":
			return errors.New("diff needs --intent or --baseline; see netdrift diff --help")
		}
		diff.Stdin, diff.Passphrase = cmd.InOrStdin(), os.Getenv(passphraseVariable)
		if *configPath != "" {
			c, err := loadConfig(*configPath, config.SyntaxOnly)
			if err != nil {
				return err
			}
			diff.Config = c
		}
		r, err := diff.Run()
		if err != nil {
			return err
		}
		out.checkout = report.Checkout{Directories: map[string]string{}, Fallback: fileInCheckout(diff.Live)}
		for _, in := range r.GetIntents() {
			out.checkout.Directories[in.GetName()] = folderInCheckout(diff.Directory)
		}
		return out.verdict(cmd, r)
	}
	return cmd
}
