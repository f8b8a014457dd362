package main

import (
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"
	"google.golang.org/protobuf/encoding/protojson"

	"github.com/netdrift/netdrift/internal/web"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

const reconnectAfter = time.Second

func newWatchCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "watch",
		Short: "Follow the daemon's events",
		Long: `Print events as they happen, until interrupted; as JSON, one a line.
It reconnects when the daemon goes away, and misses what happens meanwhile. To miss nothing, subscribe on NATS.`,
		Example: `  netdrift watch --label site=ams
  netdrift watch --cause device --output json`,
		Args: cobra.NoArgs,
	}
	daemon, chosen, out := daemonFlags(cmd), selectorFlags(cmd), outputFlags(cmd).withFix(cmd)

	cmd.RunE = daemon.withClient(func(client *web.Client, _ []string) error {
		show := func(event *pb.Event) error {
			if !out.json() {
				return out.printer(cmd).Event(event)
			}
			line, err := protojson.MarshalOptions{UseProtoNames: true}.Marshal(event)
			if err == nil {
				_, err = fmt.Fprintf(cmd.OutOrStdout(), "%s\n", line)
			}
			return err
		}

		for everConnected := false; ; {
			connected := false
			err := client.Events(cmd.Context(), chosen.findingFilter(), func() {
				connected, everConnected = true, true
				fmt.Fprintln(cmd.ErrOrStderr(), "Watching for events.")
			}, show)
			switch {
			case cmd.Context().Err() != nil:
				return nil
			case !everConnected, connected && !errors.Is(err, web.ErrUnreachable):
				return err
			case connected:
				fmt.Fprintln(cmd.ErrOrStderr(), "Lost the daemon. Events are missed until it is back.")
			}
			select {
			case <-cmd.Context().Done():
			case <-time.After(reconnectAfter):
			}
		}
	})
	return cmd
}
