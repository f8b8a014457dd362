package iosxe

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/netdrift/netdrift/internal/platform"
	"github.com/netdrift/netdrift/internal/text/jsondoc"
	"github.com/netdrift/netdrift/model"
)

// commandPlaces hold a line of the CLI, or text that may become one.
var commandPlaces = []string{
	"command", "new-alias-name", "policy-list/cli", "autocommand/line", "no-suppress-linenumber/line",
	"environment/value", "set/value", "append/value", "run-opts/run-options", "builtin/parameters",
}

// scrubberFor returns the function that hides the secrets inside a leaf's text, or nil where there can be none.
func scrubberFor(at place) func([]byte) []byte {
	switch {
	case at.isAny(commandPlaces):
		return hideInCommand
	case at.isKey() && (at.name == "name" || at.name == "id"):
		return nil
	}
	return platform.HideURLPasswords
}

// inCommands match what leads up to a secret, and then the secret.
var inCommands = sync.OnceValue(func() (patterns []*regexp.Regexp) {
	const qualifiers = `(?:\s+(?:[0-9]|level\s+\d+|local|remote|encrypted|unencrypted|hex|ascii))*\s+`
	for _, lead := range []string{
		`(?:(?:set|match|crypto)\s+)?\b(?:password|passwd|passphrase|secret|community|key|key-string|token)` + qualifiers,
		`\b(?:md5|auth\s+sha(?:-2\s+\d+)?|priv\s+(?:3?des|aes\s+\d+))` + qualifiers,
		`\bsnmp-server\s+host\s+\S+(?:\s+(?:vrf\s+\S+|traps|informs|version\s+\S+|noauth|auth|priv))*\s+`,
		`(?:password|passwd|pass|pwd|secret|key|token)=`,
	} {
		patterns = append(patterns, regexp.MustCompile(`(?i)(`+lead+`)("[^"]*"|'[^']*'|\S+)`))
	}
	return patterns
})

var (
	// bareLogin is user:password@host, as EEM takes a mail server.
	bareLogin = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`((?:^|\s)[\w.-]+:)[^\s/]\S*@`) })

	harmlessLeads = []string{"set community", "match community", "crypto key"}
	harmlessWords = []string{"chain", "|", "md5", "encryption"}
)

func hideInCommand(text []byte) []byte {
	text = bareLogin().ReplaceAll(platform.HideURLPasswords(text), []byte("${1}"+model.Hidden+"@"))
	for _, pattern := range inCommands() {
		text = pattern.ReplaceAllFunc(text, func(match []byte) []byte {
			parts := pattern.FindSubmatch(match)
			lead := strings.ToLower(string(bytes.TrimSpace(parts[1])))
			if slices.Contains(harmlessLeads, lead) || slices.Contains(harmlessWords, string(parts[2])) {
				return match
			}
			// The type before a secret stays, since a device does not rewrite the text of a command.
			return slices.Concat(parts[1], []byte(model.Hidden))
		})
	}
	return text
}

// eemVariables is the list in which only an entry's name tells that its value is a secret.
const eemVariables = "environment"

var secretVariable = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)pass|pw|secret|key|token|community`) })

func hideVariables(tree model.Node) model.Node {
	native := tree.Get("native")
	event := native.Get("event")
	manager := event.Get("manager")
	for entry := range manager.Children() {
		value := entry.Get("value")
		if entry.Schema.Name == eemVariables && value.Exists() && slices.ContainsFunc(entry.Keys(), secretVariable().MatchString) {
			tree = tree.With(model.Path{native.Step, event.Step, manager.Step, entry.Step}, value.Schema.Leaf(model.Hidden))
		}
	}
	return tree
}

// redactVariable is hideVariables for a value in a resource. where holds all that leads to it, keys included.
func redactVariable(where string, value *jsondoc.Value) {
	_, name, ok := strings.Cut(where, eemVariables)
	if ok && value.IsSet() && secretVariable().MatchString(name) && strings.HasSuffix(name, "value") {
		value.Kind, value.Text = jsondoc.String, model.Hidden
	}
}
