package main

import (
	"cmp"
	"fmt"
	"runtime/debug"

	"github.com/spf13/cobra"
)

// version is set by release builds.
var version string

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "netdrift",
		Short: "Find where a network differs from what Terraform declares",
		Long: `netdrift compares the live configuration of Cisco IOS-XE devices, APIC fabrics and
Nexus Dashboard Orchestrator with Terraform states, plans and intent files.

To see it work, run "netdrift demo". To start on your own network, run "netdrift init".`,
		Version:       buildVersion(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetVersionTemplate("netdrift {{.Version}}\n")
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %s --help", err, cmd.CommandPath())
	})

	addGroup(root, "Set up", newDemoCommand(), newInitCommand(), newValidateCommand(), newDoctorCommand(), newExplainCommand())

	addGroup(root, "Compare once", newCheckCommand(), newDiffCommand(), newCodifyCommand(), newSnapshotCommand())

	addGroup(root, "Keep watch", newRunCommand(), newRemediateCommand(), newBackupCommand(), newRestoreCommand())

	addGroup(root, "Ask a running daemon", newFindingsCommand(), newWatchCommand(), newHistoryCommand(), newReportCommand(),
		newSilenceCommand(), newAcceptCommand(),
		newRepairsCommand(), newApproveCommand())

	return root
}

func addGroup(root *cobra.Command, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
	for _, cmd := range commands {
		cmd.GroupID = title
		root.AddCommand(cmd)
	}
}

func buildVersion() string {
	var module string
	if info, ok := debug.ReadBuildInfo(); ok {
		module = info.Main.Version
	}
	return cmp.Or(version, module, "(devel)")
}
