// Netdrift reports where the live configuration of Cisco IOS-XE, ACI and NDO differs from what
// Terraform or an intent file declares.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/netdrift/netdrift/internal/cli/report"
)

// These end a command whose report is the whole message.
var (
	errDrift = errors.New("drift was found")
	errShown = errors.New("the report shows what failed")
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	os.Exit(execute(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

// dieOnSignal is for a command that has nothing to clean up, and may be waiting for standard input.
func dieOnSignal(*cobra.Command, []string) { signal.Reset(os.Interrupt, syscall.SIGTERM) }

// execute runs one command line and returns its exit status.
func execute(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	root := newRootCommand()
	root.SetArgs(args)
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)
	switch err := root.ExecuteContext(ctx); {
	case err == nil:
		return 0
	case errors.Is(err, errDrift):
		return 2
	case errors.Is(err, errShown):
		return 1
	case ctx.Err() != nil && errors.Is(err, context.Canceled):
		fmt.Fprintln(stderr, "netdrift: interrupted")
		return 1
	default:
		fmt.Fprint(stderr, "netdrift: ")
		for line := range strings.SplitSeq(strings.TrimSpace(strings.ReplaceAll(err.Error(), "\t", "  ")), "\n") {
			fmt.Fprintln(stderr, report.Escape(line))
		}
		return 1
	}
}
