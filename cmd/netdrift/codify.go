package main

import (
	"math"
	"os"

	"github.com/spf13/cobra"

	"github.com/netdrift/netdrift/internal/cli/check"
)

func newCodifyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "codify ID...",
		Short: "Print the Terraform code that would keep a change",
		Long: `Codify prints the HCL that makes Terraform want what a device has at these findings: an attribute's
new value with its place, or a new resource with its import block. It edits no file, and a secret
becomes a variable. The ids are those that check, diff and the daemon show.

It reads the config's targets until it has found every id, so --target saves time in a large fleet.
With --intent and --live it reads those files instead, as diff does.`,
		Example: `  netdrift codify 5f0c2a9d41b7e386
  netdrift codify 5f0c2a9d41b7e386 --intent terraform.tfstate --directory . --live r1.json --target r1`,
		Args:              needs("the ids of findings", 1, math.MaxInt),
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	options, flags := check.Options{Parallel: defaultParallel}, cmd.Flags()
	var diff check.Diff
	path := configFlag(cmd)
	flags.StringVar(&diff.Target, "target", "", "the `name` of the findings' target")
	flags.StringArrayVar(&diff.Intents, "intent", nil, "a state or a plan as a `file`, in place of the config")
	flags.StringVar(&diff.Live, "live", "", "the `file` with the live configuration")
	flags.StringVar(&diff.Directory, "directory", "", "the `folder` with the Terraform code of that intent")
	cmd.MarkFlagsRequiredTogether("intent", "live")
	timeoutFlag(cmd, &options.Timeout)

	codify := func(cmd *cobra.Command, ids []string) ([]byte, error) {
		if diff.Live != "" {
			diff.Stdin, diff.Passphrase = cmd.InOrStdin(), os.Getenv(passphraseVariable)
			return diff.Codify(ids)
		}
		fleet, err := loadFleet(cmd, *path)
		if err != nil {
			return nil, err
		}
		if diff.Target != "" {
			options.Targets = []string{diff.Target}
		}
		return fleet.Codify(cmd.Context(), ids, options)
	}
	cmd.RunE = func(cmd *cobra.Command, ids []string) error {
		code, unanswered := codify(cmd, ids)
		if _, err := cmd.OutOrStdout().Write(code); err != nil {
			return err
		}
		return unanswered
	}
	return cmd
}
