package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"go.yaml.in/yaml/v4"

	"github.com/netdrift/netdrift/internal/config"
	"github.com/netdrift/netdrift/internal/test/testenv"
)

var update = flag.Bool("update", false, "rewrite the reference in docs/commands.md")

const referenceMark = "<!-- The rest is written by: go test ./cmd/netdrift -run Docs -update -->\n"

// commands returns those below cmd, parents first.
func commands(cmd *cobra.Command) (all []*cobra.Command) {
	for _, child := range cmd.Commands() {
		all = append(append(all, child), commands(child)...)
	}
	return all
}

func reference(cmd *cobra.Command) string {
	var page strings.Builder
	cmd.DisableFlagsInUseLine = true
	fmt.Fprintf(&page, "\n## %s\n\n`%s`\n\n", strings.TrimPrefix(cmd.CommandPath(), "netdrift "), cmd.UseLine())
	if cmd.Long == "" {
		cmd.Long = cmd.Short + "."
	}
	fmt.Fprintln(&page, strings.TrimSpace(cmd.Long))
	if cmd.Example != "" {
		fmt.Fprintf(&page, "\n```sh\n%s\n```\n", strings.TrimSpace(strings.ReplaceAll(cmd.Example, "\n  ", "\n")))
	}
	if cmd.HasAvailableLocalFlags() {
		page.WriteString("\n| Flag | Default | Meaning |\n|---|---|---|\n")
	}
	cmd.LocalFlags().VisitAll(func(f *pflag.Flag) {
		argument, usage := pflag.UnquoteUsage(f)
		name, fallback := strings.TrimSpace("--"+f.Name+" "+argument), ""
		if f.Shorthand != "" {
			name = "-" + f.Shorthand + ", " + name
		}
		if !slices.Contains([]string{"", "false", "[]", "0", "0s"}, f.DefValue) {
			fallback = "`" + f.DefValue + "`"
		}
		fmt.Fprintf(&page, "| `%s` | %s | %s |\n", name, fallback, strings.NewReplacer("|", `\|`, "*", `\*`).Replace(usage))
	})
	return page.String()
}

func TestDocsListEveryCommandAndFlag(t *testing.T) {
	path := filepath.Join(testenv.Root(), "docs", "commands.md")
	page, _, _ := strings.Cut(contentOf(t, path), referenceMark)
	page += referenceMark + "\n| Command | Does |\n|---|---|\n"
	root := newRootCommand()
	for _, cmd := range root.Commands() {
		page += fmt.Sprintf("| [`%[1]s`](#%[1]s) | %s |\n", cmd.Name(), cmd.Short)
	}
	for _, cmd := range commands(root) {
		page += reference(cmd)
	}
	if *update {
		save(t, path, page)
	}
	if contentOf(t, path) != page {
		t.Error("docs/commands.md is out of date; run go test ./cmd/netdrift -run Docs -update")
	}
}

// pages returns the text of the README and of each page of the manual, by name.
func pages(t *testing.T) map[string]string {
	t.Helper()
	texts := map[string]string{}
	for _, pattern := range []string{"*.md", "docs/*.md"} {
		paths, _ := filepath.Glob(filepath.Join(testenv.Root(), pattern))
		for _, path := range paths {
			texts[filepath.Base(path)] = contentOf(t, path)
		}
	}
	return texts
}

var (
	commandLine = regexp.MustCompile("(?m)(?:^ *|[|$] |`)netdrift ([a-z]+(?: [^|`#\n]*)?)(?:[|`#]|$)")
	longFlag    = regexp.MustCompile(` --([a-z-]+)`)
)

func TestDocsUseOnlyFlagsThatExist(t *testing.T) {
	checked := 0
	for name, page := range pages(t) {
		for _, line := range commandLine.FindAllStringSubmatch(page, -1) {
			cmd, _, err := newRootCommand().Find(strings.Fields(line[1]))
			if err != nil {
				continue // prose that starts with the product's name
			}
			for _, used := range longFlag.FindAllStringSubmatch(line[1], -1) {
				checked++
				if cmd.Flag(used[1]) == nil && used[1] != "help" {
					t.Errorf("%s: netdrift %s has no flag --%s", name, cmd.Name(), used[1])
				}
			}
		}
	}
	if checked == 0 {
		t.Error("found no command line")
	}
}

var yamlBlock = regexp.MustCompile("(?s)```yaml\n(.*?)```")

// An example is a config, or a part of one, if all its keys are a config's or if it lists intents.
// The remediator's examples and intent files are tested with their own readers.
func TestDocsConfigExamplesLoadAndFitTheSchema(t *testing.T) {
	var schema jsonschema.Schema
	if err := json.Unmarshal([]byte(contentOf(t, filepath.Join(testenv.Root(), "schemas", "config.schema.json"))), &schema); err != nil {
		t.Fatal(err)
	}
	resolved, err := schema.Resolve(nil)
	if err != nil {
		t.Fatal(err)
	}

	examples := map[string]string{}
	for name, page := range pages(t) {
		for i, block := range yamlBlock.FindAllStringSubmatch(page, -1) {
			examples[fmt.Sprintf("%s-%d", name, i+1)] = block[1]
		}
	}
	files, _ := filepath.Glob(filepath.Join(testenv.Root(), "examples", "*.yaml"))
	for _, path := range files {
		examples[filepath.Base(path)] = contentOf(t, path)
	}
	inFolder(t, "terraform.tfstate", stateOf(community, tenant, `mso_tenant.shop {"id": "1"}`))
	examples["init"] = invoke(t, "init", "--out", "-").wants(0).stdout

	loaded := 0
	for name, text := range examples {
		var keys map[string]any
		if err := yaml.Load([]byte(text), &keys); err != nil {
			t.Errorf("%s: %v", name, err)
		}
		foreign := slices.ContainsFunc(slices.Collect(maps.Keys(keys)), func(key string) bool { return schema.Properties[key] == nil })
		if len(keys) == 0 || foreign && keys["intents"] == nil {
			continue
		}
		for _, needed := range []string{"intents", "targets"} {
			if keys[needed] == nil {
				keys[needed], text = []any{}, text+needed+": []\n"
			}
		}
		save(t, name, text)
		if _, err := config.LoadAs(name, config.SyntaxOnly); err != nil {
			t.Error(err)
		}
		if err := resolved.Validate(keys); err != nil {
			t.Errorf("%s: %v", name, err)
		}
		loaded++
	}
	if loaded < 5 {
		t.Errorf("found only %d examples", loaded)
	}
	for _, bad := range []string{`{"intents": [], "intervall": "1m"}`, `{"intents": [], "interval": 60}`, `{"intents": [{"source": "x"}]}`} {
		var keys map[string]any
		if json.Unmarshal([]byte(bad), &keys) != nil || resolved.Validate(keys) == nil {
			t.Errorf("the schema takes %s", bad)
		}
	}
}
