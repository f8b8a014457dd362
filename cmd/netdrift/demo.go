package main

import (
	"github.com/spf13/cobra"

	"github.com/netdrift/netdrift/internal/cli/demo"
)

func newDemoCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "See drift found and repaired on a simulated network",
		Long: `Start simulated devices, NATS and the real daemon on free loopback ports, and play four stories: a leftover
entry on a router, a missing site object on NDO, a half-finished apply on an APIC, and a hand-made user.
It needs no set-up, reaches no other machine, and leaves nothing behind.`,
		Example: `  netdrift demo
  netdrift demo --keep --listen 127.0.0.1:9475`,
		Args: cobra.NoArgs,
	}
	options := demo.Options{Version: buildVersion()}
	cmd.Flags().BoolVar(&options.Keep, "keep", false, "leave it running afterwards, with drift open, until interrupted")
	cmd.Flags().StringVar(&options.Listen, "listen", "", "the `address` of the status page and the metrics, if not a free port on loopback")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error { return demo.Run(cmd.Context(), cmd.OutOrStdout(), options) }
	return cmd
}
