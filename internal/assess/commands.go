package assess

import (
	"slices"
	"strconv"

	"github.com/netdrift/netdrift/internal/platform"
	"github.com/netdrift/netdrift/model"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// maxCommands bounds the lines of a finding, and of its fix. A fix is never cut, only left out.
const maxCommands = 100

// addCommands gives a finding its lines of the CLI, and returns those to paste as its fix.
func (e *Expectation) addCommands(f model.Finding, tree model.Node, finding *pb.Finding) (paste []string) {
	cli, ok := e.Target.Platform.(platform.CLI)
	if !ok {
		return nil
	}
	commands := cli.Commands(f, tree)
	diff, cut := clipLines(commands.Diff)
	paste, cutFix := clipLines(commands.Fix)
	finding.Cli, finding.Truncated = diff, finding.GetTruncated() || cut || cutFix
	if cutFix || slices.ContainsFunc(paste, model.HoldsMask) {
		return nil
	}
	return paste
}

func clipLines(lines []string) (clipped []string, cut bool) {
	for _, line := range lines[:min(len(lines), maxCommands)] {
		if len(line) > maxContentLine {
			line, cut = line[:maxContentLine]+"…", true
		}
		clipped = append(clipped, printable(line))
	}
	if more := len(lines) - maxCommands; more > 0 {
		return append(clipped, "  … and "+strconv.Itoa(more)+" more lines"), true
	}
	return clipped, cut
}
