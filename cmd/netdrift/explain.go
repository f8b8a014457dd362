package main

import (
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/netdrift/netdrift/internal/cli/check"
	"github.com/netdrift/netdrift/internal/cli/explain"
	"github.com/netdrift/netdrift/internal/cli/report"
)

func newExplainCommand() *cobra.Command {
	var query explain.Query
	cmd := &cobra.Command{
		Use:   "explain RESOURCE [ATTRIBUTE] | explain COMMAND",
		Short: "Show which path each attribute of a resource, or a CLI command, maps to",
		Long: `Explain lists the attributes of a resource type, each with the path that it is compared at. With
--intent it takes an address, a glob or a type, and lists what those resources declare, with their
keys and values. Secrets are not shown.

Given a line of the IOS-XE CLI in quotes, or its first words, it lists the paths that the line
sets, and the Terraform attributes for them.`,
		Example: `  netdrift explain iosxe_route_map 'match_source*'
  netdrift explain aci_bridge_domain
  netdrift explain 'ip http server'
  netdrift explain iosxe_route_map.github --intent terraform.tfstate`,
		PreRun:            dieOnSignal,
		Args:              needs("a resource type, such as iosxe_vlan, or an address", 1, 2),
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	path := cmd.Flags().String("intent", "", "the `file` with a state or plan to take the resource from")
	cmd.Flags().Var((*release)(&query.Release), "release", "the provider `version`, in place of the newest or the inferred one")

	explanations := func() ([]report.Explanation, error) {
		if *path == "" {
			return query.Type()
		}
		document, err := check.ReadIntent(*path, cmd.InOrStdin(), os.Getenv(passphraseVariable))
		if err != nil {
			return nil, err
		}
		return query.In(document)
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if *path == "" && explain.IsCommand(args[0]) {
			nodes, err := explain.Command(strings.Join(args, " "))
			if err != nil {
				return err
			}
			return report.New(cmd.OutOrStdout()).CommandNodes(nodes)
		}
		query.Resource = args[0]
		if len(args) > 1 {
			query.Attribute = args[1]
		}
		found, err := explanations()
		if err != nil {
			return err
		}
		return report.New(cmd.OutOrStdout()).Explanations(found)
	}
	return cmd
}
