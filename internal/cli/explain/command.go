package explain

import (
	"errors"
	"strings"

	"github.com/netdrift/netdrift/internal/platform"
	"github.com/netdrift/netdrift/internal/registry"
	"github.com/netdrift/netdrift/model"
)

// IsCommand reports whether an argument is meant as a line of the CLI. A resource's type has an underscore in its first word.
func IsCommand(argument string) bool {
	first, _, _ := strings.Cut(strings.TrimSpace(argument), " ")
	return !strings.ContainsAny(first, "_.")
}

// Command returns the nodes that a line of the CLI sets. Its error does not repeat the line, which may hold a secret.
func Command(line string) ([]platform.CommandNode, error) {
	platforms := registry.NewPlatforms(model.NewMaskKey())
	for _, provider := range registry.Providers() {
		if cli, ok := platforms.OfProvider(provider).(platform.CLI); ok {
			if nodes := cli.NodesOf(line); len(nodes) > 0 {
				return nodes, nil
			}
		}
	}
	return nil, errors.New("this is no resource type, such as iosxe_vlan, and no command whose path netdrift knows; a snippet can still compare it as CLI text")
}
