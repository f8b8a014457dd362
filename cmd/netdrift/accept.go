package main

import (
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"

	"github.com/spf13/cobra"

	"github.com/netdrift/netdrift/internal/cli/report"
	"github.com/netdrift/netdrift/internal/web"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

func newAcceptCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "accept [ID...]",
		Short: "Acknowledge findings until they change",
		Long: `Accept resolves findings. It covers the content that a finding shows and no other, so the finding
opens again if that changes. For a finding against the baseline, that content becomes the baseline.

Name findings by id, or take the absorbed findings whose live value a plan wants, or take all.`,
		Example: `  netdrift accept 5f0c2a9d41b7e386 --reason "CHG-1042, emergency filter"
  terraform show -json tfplan | netdrift accept --plan -
  netdrift accept --baseline --target edge-1
  netdrift accept --list
  netdrift accept --undo 5f0c2a9d41b7e386`,
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	daemon, author, out, request := daemonFlags(cmd), authorFlag(cmd), outputFlags(cmd), new(pb.AcceptRequest)
	plan := cmd.Flags().String("plan", "", "a plan as a JSON `file`, or - for standard input")
	cmd.Flags().BoolVar(&request.Baseline, "baseline", false, "accept every finding there is now")
	cmd.Flags().StringArrayVar(&request.Targets, "target", nil, "only on the target with this `name`; may be repeated")
	cmd.Flags().StringVar(&request.Reason, "reason", "", "why, as `text` for the next reader")
	cmd.Flags().BoolVar(&request.Undo, "undo", false, "take back the acceptance of these findings")
	list := cmd.Flags().Bool("list", false, "list what is accepted, with authors and reasons")
	cmd.MarkFlagsMutuallyExclusive("plan", "baseline", "undo", "list")

	cmd.PreRunE = func(_ *cobra.Command, ids []string) error {
		switch {
		case request.Undo && len(ids) == 0:
			return errors.New("--undo needs the ids of accepted findings; netdrift accept --list shows them")
		case *list && len(ids) > 0:
			return errors.New("--list takes no ids; narrow it with --target")
		case len(ids) == 0 && *plan == "" && !request.Baseline && !*list:
			return errors.New("accept needs the ids of findings, or --plan, or --baseline; netdrift findings shows the ids")
		}
		return nil
	}
	cmd.RunE = daemon.withClient(func(client *web.Client, ids []string) error {
		if *list {
			acceptances, err := client.Acceptances(cmd.Context(), url.Values{"target": request.Targets})
			if err != nil {
				return err
			}
			if out.json() {
				return report.JSON(cmd.OutOrStdout(), acceptances)
			}
			return out.printer(cmd).Acceptances(acceptances.GetAcceptances())
		}
		request.Ids, request.Author = ids, author()
		if *plan != "" {
			var err error
			request.Plan, err = readPlan(*plan, cmd.InOrStdin())
			if err != nil {
				return fmt.Errorf("--plan %s: %w", *plan, err)
			}
		}
		response, err := client.Accept(cmd.Context(), request)
		if err != nil {
			return err
		}
		if out.json() {
			return report.JSON(cmd.OutOrStdout(), response)
		}
		done := "Took back the acceptance of"
		if !request.Undo {
			done = "Accepted"
			for _, f := range response.GetAccepted() {
				f.Status = pb.ReasonAccepted // The answer has each as it was before.
			}
		}
		fmt.Fprintf(cmd.OutOrStdout(), "%s %s.\n", done, report.Count(len(response.GetAccepted()), "finding"))
		return out.printer(cmd).Findings(response.GetAccepted())
	})
	return cmd
}

// readPlan leaves the parsing, and so the encodings, to the daemon.
func readPlan(path string, from io.Reader) ([]byte, error) {
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return nil, errors.Unwrap(err)
		}
		defer file.Close()
		from = file
	}
	plan, err := io.ReadAll(io.LimitReader(from, web.MaxPlan+1))
	switch {
	case err != nil:
		return nil, err
	case len(plan) == 0:
		return nil, errors.New("it is empty")
	case len(plan) > web.MaxPlan:
		return nil, fmt.Errorf("it is larger than the limit of %d MiB", web.MaxPlan>>20)
	}
	return plan, nil
}
