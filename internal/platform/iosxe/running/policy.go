package running

import (
	"maps"
	"slices"
	"strings"

	"github.com/netdrift/netdrift/model"
)

var (
	// ownTrustpoints begin the names of the trustpoints that a device makes, and renews, by itself.
	ownTrustpoints = []string{"TP-self-signed-", "SLA-TrustPoint", "CISCO_IDEVID_"}
	// factoryBlocks begin the blocks that a device comes with, and an operator may edit.
	factoryBlocks = []string{"class-map match-any system-cpp-", "class-map match-any non-client-nrt-class", "policy-map system-cpp-policy"}
)

// commandAt returns the command of the line that a path ends in, as far as its key tells.
func commandAt(path model.Path) (c command, ok bool) {
	if len(path) < 2 || !Holds(path[0].Schema) || path.Last().Keys() == nil {
		return command{}, false
	}
	parent := strings.Join(path.Parent().Last().Keys(), "")
	return modeBelow(parent).lookUp(path.Last().Keys()[0]), true
}

func hasAnyPrefix(text string, prefixes []string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

// DeviceMade reports whether the line at a path, or its top line, is there without anybody having typed it.
func DeviceMade(path model.Path) bool {
	top, ok := commandAt(path[:min(len(path), 2)])
	return ok && (top.changesByItself() || hasAnyPrefix(top.text, factoryBlocks))
}

func (c command) changesByItself() bool {
	name := c.text[strings.LastIndexByte(c.text, ' ')+1:]
	return c.is(made) || startsWith(c.text, "crypto pki") && hasAnyPrefix(name, ownTrustpoints)
}

// MakerOf is model.BaselinePolicy's, for Root and all below it. What a top line holds shares its maker.
func MakerOf(path model.Path, node model.Node) model.Maker {
	if len(path) != 2 {
		return model.Operator
	}
	top, ok := commandAt(path)
	isSetting := func(line Line) bool {
		c := modeBelow(top.text).lookUp(line.Text)
		return !c.is(varies) && line.Text != "shutdown" && line.Text != "no ip address"
	}
	switch {
	case ok && top.changesByItself():
		return model.Device
	case isPhysical(top.text) && !slices.ContainsFunc(Lines(node), isSetting):
		return model.Factory
	}
	return model.Operator
}

// Guarded reports whether the line at a path controls who may manage the device, or what is logged.
func Guarded(path model.Path) bool {
	c, _ := commandAt(path)
	return c.is(guarded)
}

// KindOf is model.MixedLists's. Lines are of one kind if they differ only in what they name, as two routes or two VLANs do.
func KindOf(path model.Path) string {
	c, ok := commandAt(path)
	switch {
	case !ok:
		return ""
	case path.Last().Schema.Ordered && len(path) > 2:
		return entryList
	case c.is(block) || startsWith(c.text, "route-map") || startsWith(c.text, "ip prefix-list") || startsWith(c.text, "access-list"):
		return strings.Join(slices.DeleteFunc(strings.Fields(firstWords(c.text, 2)), func(word string) bool {
			return !commands().keywords[word]
		}), " ")
	case c.family() != "":
		return c.family()
	}
	return c.key
}

// OnlyRegrouped reports whether a path leads to a group of terminal lines that only one version of Root has, while each
// line has the same settings in both. A device may split a group to show the length or width of one session's terminal.
func OnlyRegrouped(path model.Path, before, now model.Node) bool {
	c, _ := commandAt(path)
	if len(path) != 2 || !startsWith(c.text, "line vty") || before.Child(path[1]).Exists() == now.Child(path[1]).Exists() {
		return false
	}
	return before.Exists() && maps.Equal(terminalLines(before), terminalLines(now))
}

// terminalLines returns the settings of each vty line, by its number.
func terminalLines(root model.Node) map[int]string {
	settings := map[int]string{}
	for node := range root.Children() {
		if kind, numbers := span(node.Keys()[0]); kind == "line vty " {
			rows := slices.DeleteFunc(Rows(Lines(node)), func(row string) bool { return startsWith(row, "length") || startsWith(row, "width") })
			for _, n := range numbers {
				settings[n] = strings.Join(rows, "\n")
			}
		}
	}
	return settings
}
