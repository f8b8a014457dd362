package report

import (
	"strings"

	"github.com/netdrift/netdrift/internal/platform"
)

// commands prints the CLI lines of a finding or a change, as a diff.
func (p *Printer) commands(lines []string) {
	tones := map[byte]style{'-': red, '+': green}
	for _, line := range lines {
		tone := plain
		if line != "" {
			tone = tones[line[0]]
		}
		p.line(6, tone.of(line))
	}
}

// isText reports whether a path leads into a running configuration, where the lines say all that values would.
func isText(path string, lines []string) bool {
	return strings.HasPrefix(path, "/cli/") && len(lines) > 0
}

// paste prints the commands of a fix.
func (p *Printer) paste(lines []string) {
	if len(lines) > 0 {
		p.field("fix", cyan.of("cli"), plain.of(" in configuration mode"))
	}
	for _, line := range lines {
		p.line(18, plain.of(line))
	}
}

// CommandNodes prints the nodes that a line of the CLI sets, each with the attributes that Terraform has for it.
func (p *Printer) CommandNodes(nodes []platform.CommandNode) error {
	for _, node := range nodes {
		p.gap()
		p.line(0, bold.of(node.Path))
		if len(node.Parents) > 0 {
			p.line(2, faint.of("below      "), plain.of(strings.Join(node.Parents, " > ")))
		}
		for _, attribute := range node.Attributes[:min(len(node.Attributes), maxListed)] {
			p.line(2, faint.of("Terraform  "), cyan.of(attribute))
		}
		if more := len(node.Attributes) - maxListed; more > 0 {
			p.line(2, faint.f("           … and %d more", more))
		}
	}
	return p.flush()
}
