package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/netdrift/netdrift/internal/cli/check"
	"github.com/netdrift/netdrift/internal/cli/doctor"
	"github.com/netdrift/netdrift/internal/cli/report"
)

func newDoctorCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "doctor [TARGET...]",
		Short: "Find what keeps a target from being read, and say how to cure it",
		Long: `Doctor tries each server of all targets, or of those that are named or match a glob: the connection,
the certificate or host key, the login, the account's rights, a whole read, notifications, and whether
secrets are visible. Each fault comes with the device commands or config keys that cure it. It only reads.

It exits 1 if a step fails, and 0 if there are at most warnings.`,
		Example: `  netdrift doctor r1
  netdrift doctor r1 --record r1.recording.json --anonymize
  netdrift doctor --replay r1.recording.json`,
	}
	var choice check.Options
	var options doctor.Options
	path := configFlag(cmd)
	cmd.ValidArgsFunction = completeTargets(path)
	cmd.Flags().StringToStringVar(&choice.Labels, "label", nil, "only targets with this label, as `name=glob`")
	timeoutFlag(cmd, &options.Timeout)
	record := cmd.Flags().String("record", "", "save the run to this `file`, with secrets masked")
	anonymize := cmd.Flags().Bool("anonymize", false, "also replace the addresses and names in the recording")
	replay := replayFlag(cmd)
	out := outputFlags(cmd)
	_ = cmd.Flags().MarkHidden("verbose") // Nothing here is only counted.

	cmd.RunE = func(cmd *cobra.Command, names []string) error {
		if *anonymize && *record == "" {
			return errors.New("--anonymize applies to a recording; add --record FILE")
		}
		var subjects []check.Subject
		var intentErrors error
		if *replay != "" {
			playing, err := startReplay(*replay, names, choice.Labels)
			if err != nil {
				return err
			}
			defer playing.Stop()
			subjects = playing.Subjects()
		} else {
			fleet, err := loadFleet(cmd, *path)
			if err != nil {
				return err
			}
			choice.Targets, intentErrors = names, fleet.IntentErrors()
			subjects, err = fleet.Subjects(choice)
			if err != nil {
				return err
			}
		}

		options.Record = *record != ""
		targets, err := doctor.Examine(cmd.Context(), subjects, options)
		if err != nil {
			return err
		}
		err = printExamined(cmd, out, targets)
		if options.Record {
			err = errors.Join(err, saveRecording(*record, targets, subjects, *anonymize))
		}
		return errors.Join(err, intentErrors)
	}
	return cmd
}

// printExamined prints the steps, and returns an error if one has failed.
func printExamined(cmd *cobra.Command, out *output, targets []*doctor.Target) (err error) {
	count := map[string]int{}
	for _, t := range targets {
		count[t.Status()]++
	}
	if out.json() {
		err = doctor.WriteJSON(cmd.OutOrStdout(), targets)
	} else {
		printer := out.printer(cmd)
		for _, t := range targets {
			for _, e := range t.Endpoints {
				err = errors.Join(err, printer.Steps(fmt.Sprintf("%s  %s %s", t.Name, e.Protocol, e.Address), e.Steps))
			}
		}
		fmt.Fprintf(cmd.OutOrStdout(), "%s: %d ok, %d with warnings, %d failed.\n",
			report.Count(len(targets), "target"), count[report.StepOK], count[report.StepWarning], count[report.StepFailed])
	}
	if failed := count[report.StepFailed]; err == nil && failed > 0 {
		return fmt.Errorf("a step has failed on %s", report.Count(failed, "target"))
	}
	return err
}

func saveRecording(path string, targets []*doctor.Target, subjects []check.Subject, anonymize bool) error {
	recording := doctor.Recording{Release: buildVersion(), Targets: targets}
	if anonymize {
		if err := recording.Anonymize(subjects); err != nil {
			return err
		}
	}
	return recording.Save(path)
}

// replayFlag adds --replay.
func replayFlag(cmd *cobra.Command) *string {
	return cmd.Flags().String("replay", "", "read simulators that play this `file` of doctor --record, and no real target")
}

func startReplay(path string, names []string, labels map[string]string) (*doctor.Replay, error) {
	if len(names) > 0 || len(labels) > 0 {
		return nil, errors.New("--replay plays all targets of the recording; name none, and give no --label")
	}
	recording, err := doctor.LoadRecording(path)
	if err != nil {
		return nil, err
	}
	return doctor.StartReplay(recording)
}
