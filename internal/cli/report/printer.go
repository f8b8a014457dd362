// Package report prints findings, coverage and events, as text for people and as JSON for programs.
package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"golang.org/x/term"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// JSON prints a message with snake_case names, indented. Empty lists and strings are there too.
func JSON(w io.Writer, message proto.Message) error {
	compact, err := protojson.MarshalOptions{UseProtoNames: true, EmitDefaultValues: true}.Marshal(message)
	if err != nil {
		return err
	}
	// protojson varies its own spacing from build to build.
	var out bytes.Buffer
	if err := json.Indent(&out, compact, "", "  "); err != nil {
		return err
	}
	_, err = w.Write(append(out.Bytes(), '\n'))
	return err
}

// Printer writes text. All that it is given may come from a device, so it escapes what a terminal would act on.
type Printer struct {
	Color   bool
	Fixes   bool      // show how to repair each finding
	Verbose bool      // list everything that is otherwise counted
	Now     time.Time // ages are counted up to this

	w       io.Writer
	pending bytes.Buffer
	// lastEdits is the fix that was printed last for this target, which the next findings may share.
	lastEdits []*pb.Edit
}

// New returns a printer that colours its text if w is a terminal and NO_COLOR is not set.
func New(w io.Writer) *Printer {
	return &Printer{w: w, Now: time.Now(), Color: IsTerminal(w) && os.Getenv("NO_COLOR") == ""}
}

// IsTerminal reports whether w is a terminal that understands escape sequences.
func IsTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
}

// style is a terminal's code for how text looks.
type style string

const (
	plain  style = ""
	bold   style = "1"
	faint  style = "2"
	red    style = "31"
	green  style = "32"
	yellow style = "33"
	cyan   style = "36"
)

// span is text in one style.
type span struct {
	style style
	text  string
}

func (s style) of(text string) span { return span{s, text} }

func (s style) f(format string, args ...any) span { return span{s, fmt.Sprintf(format, args...)} }

// line is the only way to the output, so nothing gets there unescaped.
func (p *Printer) line(indent int, spans ...span) {
	p.pending.WriteString(strings.Repeat(" ", indent))
	for _, s := range spans {
		if p.Color && s.style != plain && s.text != "" {
			fmt.Fprintf(&p.pending, "\x1b[%sm%s\x1b[0m", s.style, Escape(s.text))
		} else {
			p.pending.WriteString(Escape(s.text))
		}
	}
	p.pending.WriteByte('\n')
}

// gap ends a paragraph.
func (p *Printer) gap() {
	if p.pending.Len() > 0 && !bytes.HasSuffix(p.pending.Bytes(), []byte("\n\n")) {
		p.pending.WriteByte('\n')
	}
}

func (p *Printer) flush() error {
	p.lastEdits = nil
	_, err := p.pending.WriteTo(p.w)
	return err
}

// Escape spells out control characters, invisible ones, spaces other than the plain one, and invalid bytes as Go would.
func Escape(text string) string {
	if utf8.ValidString(text) && !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) || isInvisible(r) }) {
		return text
	}
	quoted := strconv.Quote(text)
	var escaped strings.Builder
	for _, r := range strings.NewReplacer(`\\`, `\`, `\"`, `"`).Replace(quoted[1 : len(quoted)-1]) {
		if isInvisible(r) {
			escaped.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			escaped.WriteRune(r)
		}
	}
	return escaped.String()
}

// isInvisible reports whether a character counts as printable, and yet shows nothing.
func isInvisible(r rune) bool {
	return r > unicode.MaxASCII && unicode.In(r, unicode.Other_Default_Ignorable_Code_Point, unicode.Variation_Selector)
}

// Count gives a number with its noun, as in "1 finding" and "2 findings".
func Count[N int | uint32](n N, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// age gives a time as its largest unit.
func age(d time.Duration) string {
	switch {
	case d >= 48*time.Hour:
		return fmt.Sprintf("%dd", int(d.Hours()/24))
	case d >= 2*time.Hour:
		return fmt.Sprintf("%dh", int(d.Hours()))
	case d >= 2*time.Minute:
		return fmt.Sprintf("%dm", int(d.Minutes()))
	}
	return fmt.Sprintf("%ds", int(max(d, 0).Seconds()))
}

// groups yields the items that share a key, in the order in which the keys first appear.
func groups[T any, K comparable](items []T, key func(T) K) (grouped [][]T) {
	index := map[K]int{}
	for _, item := range items {
		i, ok := index[key(item)]
		if !ok {
			i, index[key(item)], grouped = len(grouped), len(grouped), append(grouped, nil)
		}
		grouped[i] = append(grouped[i], item)
	}
	return grouped
}
