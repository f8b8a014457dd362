package intent

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/netdrift/netdrift/model"
)

// snippetExtensions mark the files that are read as CLI text. Their content cannot be told from any other text.
var snippetExtensions = []string{".cfg", ".cli", ".conf", ".ios", ".txt"}

// wholeConfiguration matches what a device prints in its own configuration, and nobody writes in a snippet.
var wholeConfiguration = regexp.MustCompile(`(?m)^(version \d+\.\d+\s*$|Building configuration|Current configuration ?:)`)

func isSnippet(name string, text []byte) bool {
	return slices.Contains(snippetExtensions, strings.ToLower(path.Ext(name))) && !wholeConfiguration.Match(text)
}

// parseSnippet returns the document of a file of CLI text: one rule that is named after the file.
func parseSnippet(name string, text []byte) (*Document, error) {
	if len(text) > maxRulesSize {
		return nil, errRulesTooLarge
	}
	rule := model.Rule{Name: path.Base(name), Mode: model.Merge, CLI: string(text)}
	return &Document{Kind: KindRules, Rules: []Rule{{Rule: rule}}}, nil
}
