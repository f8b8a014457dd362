package main

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/netdrift/netdrift/internal/config"
	"github.com/netdrift/netdrift/internal/text/suggest"
)

const defaultConfig = "netdrift.yaml"

// configFlag adds --config.
func configFlag(cmd *cobra.Command) *string {
	path := cmd.Flags().StringP("config", "c", defaultConfig, "the config `file`")
	_ = cmd.MarkFlagFilename("config", "yaml", "yml") // fails only for an unknown flag
	return path
}

// loadConfig loads what --config names.
func loadConfig(path string, mode config.Mode) (*config.Config, error) {
	c, err := config.LoadAs(path, mode)
	if path == defaultConfig && errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("there is no %s here; write one with netdrift init, or name one with --config", path)
	}
	return c, err
}

// needs bounds the number of arguments, and says what they are.
func needs(what string, least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < least || len(args) > most {
			return fmt.Errorf("%s needs %s; see %s --help", cmd.Name(), what, cmd.CommandPath())
		}
		return nil
	}
}

// release is a flag that takes a provider's version.
type release string

func (r *release) String() string { return string(*r) }
func (*release) Type() string     { return "string" }

func (r *release) Set(text string) error {
	*r = release(text)
	return config.CheckRelease(text)
}

// choice is a flag that takes one of a few words, and completes them.
type choice struct {
	value *string
	words []string
}

func choiceFlag(cmd *cobra.Command, value *string, name, shorthand, usage string, words ...string) {
	cmd.Flags().VarP(choice{value, words}, name, shorthand, usage+": "+strings.Join(words, ", "))
	_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp))
}

func (c choice) String() string { return *c.value }
func (c choice) Type() string   { return "word" }

func (c choice) Set(word string) error {
	if !slices.Contains(c.words, word) {
		return errors.New(suggest.Instead(word, c.words))
	}
	*c.value = word
	return nil
}
