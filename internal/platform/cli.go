package platform

import (
	"github.com/netdrift/netdrift/model"
)

// CLI is a Platform whose devices have a command line, and whose trees may hold a configuration as its text.
type CLI interface {
	// Commands gives a finding, or a change from the baseline, as lines of the CLI.
	Commands(finding model.Finding, live model.Node) Commands
	// NodesOf returns the nodes of the models that a line of the CLI sets, or that the lines do which begin with it.
	NodesOf(line string) []CommandNode
	// IsText reports whether a path leads into the text.
	IsText(path model.Path) bool
	// CannotJudge says why live, which lacks either the text or the models, says nothing about path. It is "" if it does.
	CannotJudge(path model.Path, live model.Node) string
	// RedactSnippet returns a snippet in a form that may be stored. Errors name the line and do not quote it.
	RedactSnippet(text string) (string, error)
	// DeclareSnippet adds the claims of a redacted snippet, as owner, and lists the lines that it cannot judge.
	// live is absent when no device was read.
	DeclareSnippet(claims *model.Claims, owner *model.Owner, snippet Snippet, live model.Node) Coverage
}

// Commands is a finding as lines of a CLI. Each part is empty where the platform does not know it.
type Commands struct {
	// Diff has the lines that differ below their parents, each after "- " if the device lacks it, "+ " or two spaces.
	Diff []string
	// Fix has the lines to paste.
	Fix []string
}

// CommandNode is a node of the models that a line of the CLI sets.
type CommandNode struct {
	Path       string   // with … for each key
	Parents    []string // the commands below which the line stands, without their values
	Attributes []string // of Terraform's resources, as "type.attribute"
}

// Snippet is lines of a CLI that a device should have, or should not.
type Snippet struct {
	Text string
	Mode model.Mode // of the blocks that have none of their own

	// Each chooses the blocks below which the lines stand, with a test of the header for each level.
	Each []func(header string) bool
	// When and Unless hold lines that each such block must have, or must not, for the snippet to apply.
	When, Unless string
	// Pattern, if not nil, is what must follow the words of each line that has none below it.
	Pattern *Pattern
}
