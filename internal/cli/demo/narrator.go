package demo

import (
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/netdrift/netdrift/internal/cli/report"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// beat is the time that a reader at a terminal gets for each paragraph.
const beat = 700 * time.Millisecond

// narrator prints paragraphs: the story at the margin, and what really happened indented below it.
type narrator struct {
	out          io.Writer
	color, paced bool
	interrupted  <-chan struct{}
}

func newNarrator(interrupted <-chan struct{}, out io.Writer) *narrator {
	return &narrator{out: out, color: report.New(out).Color, paced: report.IsTerminal(out), interrupted: interrupted}
}

func (n *narrator) heading(title string) {
	rule := strings.Repeat("─", len(title))
	if n.color {
		title = "\x1b[1m" + title + "\x1b[0m"
	}
	n.paragraph("", title+"\n"+rule)
}

func (n *narrator) say(format string, args ...any) { n.paragraph("", fmt.Sprintf(format, args...)) }

func (n *narrator) show(format string, args ...any) {
	n.paragraph("    ", fmt.Sprintf(format, args...))
}

// event prints an event as netdrift watch does.
func (n *narrator) event(e *pb.Event) {
	var text strings.Builder
	printer := report.New(&text)
	printer.Color = n.color
	_ = printer.Event(e) // a Builder takes everything
	n.show("%s", &text)
}

func (n *narrator) paragraph(indent, text string) {
	for line := range strings.SplitSeq(strings.TrimRight(text, "\n"), "\n") {
		fmt.Fprintln(n.out, strings.TrimRight(indent+line, " "))
	}
	fmt.Fprintln(n.out)
	if n.paced {
		select {
		case <-n.interrupted:
		case <-time.After(beat):
		}
	}
}
