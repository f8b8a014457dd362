package notify

import (
	"cmp"
	"fmt"
	"net/url"
	"strings"

	"github.com/netdrift/netdrift/internal/cli/report"
	"github.com/netdrift/netdrift/model"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// An item shows this much of a device's text, and the page has the rest.
const (
	maxLines      = 8
	maxLineLength = 160
	maxNames      = 5
)

var actionWords = map[string]string{
	actionOpened: "opened", actionUpdated: "updated", actionCameAndWent: "came and went", actionResolved: "resolved",
	actionChanged: "changed", actionUnreadable: "unknown", actionReadable: "known again",
}

func subjectOf(f *pb.Finding) string {
	return cmp.Or(strings.TrimSpace(f.GetResource()+" "+f.GetAttribute()), f.GetPath())
}

func resolutionOf(event *pb.Event) string {
	if event.GetType() != pb.TypeResolved {
		return event.GetFinding().GetStatus()
	}
	return cmp.Or(event.GetMessage(), strings.ReplaceAll(event.GetReason(), "_", " "))
}

// findingLines says what differs: as the device's CLI where that is known, or else by path and values.
func findingLines(f *pb.Finding) []string {
	lines := difference(f.GetCli(), cmp.Or(f.GetDifference(), f.GetKind())+" "+f.GetPath(), f.GetExpected(), f.GetActual(), f.GetContent())
	if f.GetIncludes() > 0 {
		lines = append(lines, "with "+report.Count(f.GetIncludes(), "finding")+" inside it")
	}
	if f.GetStatus() == pb.StatusAbsorbed {
		lines = append(lines, "absorbed: the state has moved to match the device")
	}
	if f.GetFlapping() {
		lines = append(lines, "flapping: it keeps coming and going")
	}
	return lines
}

func changeLines(c *pb.Change) []string {
	return difference(c.GetCli(), c.GetKind()+" "+c.GetPath(), c.GetBefore(), c.GetAfter(), c.GetContent())
}

func difference(cli []string, heading, before, after string, content []string) []string {
	if len(cli) > 0 {
		return printable(cli)
	}
	lines := []string{heading}
	if before == model.Hidden && after == model.Hidden {
		lines, before, after = append(lines, "  the secret has changed"), "", ""
	}
	if before != "" {
		lines = append(lines, "- "+before)
	}
	if after != "" {
		lines = append(lines, "+ "+after)
	}
	for _, setting := range content {
		lines = append(lines, "  "+setting)
	}
	return printable(lines)
}

// printable bounds lines of a device's text, and spells out what cannot be seen in them.
func printable(lines []string) []string {
	var shown []string
	for _, line := range lines[:min(len(lines), maxLines)] {
		shown = append(shown, shorten(line))
	}
	if len(lines) > maxLines {
		shown = append(shown, "and "+report.Count(len(lines)-maxLines, "more line"))
	}
	return shown
}

// shorten cuts out the middle, since a path's end says the most. It counts bytes, as the receivers' limits do.
func shorten(line string) string {
	line = report.Escape(line)
	if len(line) <= maxLineLength {
		return line
	}
	return strings.ToValidUTF8(line[:maxLineLength/2]+"…"+line[len(line)-maxLineLength/2:], "")
}

// heading is an item's first words in chat, as in "critical, opened".
func (i *item) heading() string {
	if i.isOver() {
		return actionWords[i.Action]
	}
	return i.Severity + ", " + actionWords[i.Action]
}

// details says in one line what happened where, and by whom.
func (i *item) details() string {
	var parts []string
	if len(i.Targets) > 0 {
		parts = append(parts, listNames(i.Targets))
	}
	if i.Subject != i.Path {
		parts = append(parts, shorten(i.Subject))
	}
	if len(i.Authors) > 0 {
		parts = append(parts, "changed by "+listNames(i.Authors))
	}
	if i.Resolution != "" {
		parts = append(parts, shorten(i.Resolution))
	}
	return strings.Join(parts, " · ")
}

func listNames(names []string) string {
	if len(names) <= maxNames {
		return shorten(strings.Join(names, ", "))
	}
	return fmt.Sprintf("%s and %d more", shorten(strings.Join(names[:maxNames], ", ")), len(names)-maxNames)
}

// links is the address of the status page, without a final slash.
type links string

// maxLinkLength is well below the 3,000 characters past which Slack rejects a message.
const maxLinkLength = 600

func (l links) fleet() string   { return string(l) + "/" }
func (l links) intents() string { return string(l) + "/intents" }

func (l links) target(name string) string { return string(l) + "/target?name=" + url.QueryEscape(name) }

func (l links) finding(f *pb.Finding) string {
	return l.target(f.GetTarget()) + "&id=" + url.QueryEscape(f.GetId())
}

func (l links) history(target string) string {
	return string(l) + "/history?target=" + url.QueryEscape(target)
}

// several links to an item that is about more than one target: to its findings while they are open, or else to the history.
func (l links) several(i *item) string {
	list := string(l) + "/history"
	if i.Action == actionOpened || i.Action == actionUpdated {
		list = string(l) + "/findings"
	}
	link := list + "?path=" + url.QueryEscape(i.Path)
	if i.Path == "" || len(link) > maxLinkLength {
		return list
	}
	return link
}

// marker is the colour by which a reader sorts items at a glance.
func (i *item) marker() string {
	switch {
	case i.isOver():
		return "🟢"
	case i.Severity == pb.SeverityCritical:
		return "🔴"
	case i.Severity == pb.SeverityInfo:
		return "🔵"
	}
	return "🟠"
}
