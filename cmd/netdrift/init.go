package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/netdrift/netdrift/intent"
	"github.com/netdrift/netdrift/internal/cli/report"
	"github.com/netdrift/netdrift/internal/cli/starter"
)

const nextSteps = `Wrote %s, with %s and %s. Next:

  1. In that file, fill in the username%[5]s.
  2. export NETDRIFT_PASSWORD=…
  3. netdrift validate%[4]s   # what is covered
  4. netdrift check%[4]s      # compare once
  5. netdrift run%[4]s        # keep watch
`

const nextStepsForSSH = `Wrote %s, with %s. Their host keys must be in ~/.ssh/known_hosts. Next:

  1. export NETDRIFT_PASSWORD=…
  2. netdrift doctor%[3]s   # try the login
  3. netdrift run%[3]s      # keep watch
`

func newInitCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "init [DIRECTORY|STATE...]",
		Short: "Write a commented config from Terraform code and states",
		Long: `Init writes a config with the targets that Terraform's resources name. In a Terraform directory it
needs no argument: the code says where the state is, and may spell out the devices' addresses.
For a backend that netdrift cannot read, it runs terraform state pull. Elsewhere it reads
terraform.tfstate. A STATE is a path, a glob in quotes, or a URL. What is left to fill in is the
login, and any address that the code computes. An encrypted state is opened with the passphrase in
` + passphraseVariable + `.

With --ssh it needs no Terraform, and writes a config that watches those devices against their
baselines.`,
		Example: `  netdrift init
  netdrift init 'sites/*/terraform.tfstate' s3://states/fabric.tfstate
  netdrift init core.tfstate --out -
  netdrift init --ssh netdrift@sw1.example.net,netdrift@sw2.example.net`,
	}
	out := cmd.Flags().String("out", defaultConfig, "the `file` to write, or - to print it")
	force := cmd.Flags().Bool("force", false, "replace that file if it exists")
	devices := cmd.Flags().StringSlice("ssh", nil, "in place of states, IOS-XE devices to read over SSH, each as `user@host`")

	cmd.RunE = func(cmd *cobra.Command, states []string) error {
		if len(*devices) > 0 {
			return initSSH(cmd, append(*devices, states...), *out, *force)
		}
		guessed, passphrase := len(states) == 0, os.Getenv(passphraseVariable)
		if guessed && starter.HoldsCode(".") {
			states, guessed = []string{"."}, false
		} else if guessed {
			states = []string{"terraform.tfstate"}
		}
		c, err := starter.Survey(cmd.Context(), states, filepath.Dir(*out), passphrase)
		if guessed && errors.Is(err, intent.ErrAbsent) {
			return errors.New("there is no terraform.tfstate here, and no Terraform code; name a directory or a state, such as a file that `terraform state pull` wrote")
		} else if err != nil {
			return err
		}
		for _, note := range c.Notes {
			fmt.Fprintln(cmd.ErrOrStderr(), report.Escape(note))
		}
		if passphrase != "" {
			c.PassphraseVariable = passphraseVariable
		}
		text, err := c.YAML()
		if err != nil {
			return err
		}
		if *out == "-" {
			_, err = cmd.OutOrStdout().Write(text)
			return err
		}
		if err := create(*out, text, *force); err != nil {
			return err
		}
		flag, hosts := "", ""
		if c.LacksAddresses() {
			hosts = " and each host that ends in .invalid"
		}
		if *out != defaultConfig {
			flag = " --config " + *out
		}
		_, err = fmt.Fprintf(cmd.OutOrStdout(), nextSteps, *out, report.Count(len(c.Intents), "intent"), report.Count(len(c.Targets), "target"), flag, hosts)
		return err
	}
	return cmd
}

func initSSH(cmd *cobra.Command, devices []string, out string, replace bool) error {
	text, err := starter.ForSSH(devices)
	if err != nil {
		return err
	}
	if out == "-" {
		_, err = cmd.OutOrStdout().Write(text)
		return err
	}
	if err := create(out, text, replace); err != nil {
		return err
	}
	flag := ""
	if out != defaultConfig {
		flag = " --config " + out
	}
	_, err = fmt.Fprintf(cmd.OutOrStdout(), nextStepsForSSH, out, report.Count(len(devices), "target"), flag)
	return err
}

func create(path string, text []byte, replace bool) error {
	mode := os.O_EXCL
	if replace {
		mode = os.O_TRUNC
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|mode, 0o644)
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s exists; replace it with --force, or print the new one with --out -", path)
	} else if err != nil {
		return err
	}
	_, err = file.Write(text)
	return errors.Join(err, file.Close())
}
