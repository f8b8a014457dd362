package report

import (
	"maps"
	"slices"
	"strconv"
	"unicode"

	"golang.org/x/text/unicode/norm"

	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

var changeMarks = map[string]string{pb.ChangeAdded: "+", pb.ChangeRemoved: "-", pb.ChangeChanged: "~"}

// changes prints a target's changes below its findings. They are no drift, so a long list is cut.
func (p *Printer) changes(changes []*pb.Change) {
	if len(changes) == 0 {
		return
	}
	p.gap()
	p.line(2, bold.of("# changes since the baseline"), faint.of("  no drift: no intent or guarded area is touched"))
	for i, change := range changes {
		if i == maxListed && !p.Verbose {
			p.line(2, faint.f("… and %d more; --verbose lists them", len(changes)-i))
			return
		}
		p.change(change)
	}
}

func (p *Printer) change(c *pb.Change) {
	circumstances := ""
	if c.GetReason() != "" {
		circumstances = "  with an " + c.GetReason()
	}
	if c.GetChangedBy() != "" {
		circumstances += "  by " + c.GetChangedBy()
	}
	p.line(2, plain.f("%1s %s", changeMarks[c.GetKind()], c.GetKind()), faint.of(circumstances))
	p.commands(c.GetCli())
	p.field("path", plain.of(c.GetPath()))
	if isText(c.GetPath(), c.GetCli()) {
		return
	}
	p.context(c.GetContext())
	p.values("before", c.GetBefore(), "after", c.GetAfter(), false)
	p.content(c.GetContent())
}

func (p *Printer) context(context map[string]string) {
	for _, name := range slices.Sorted(maps.Keys(context)) {
		p.field(name, plain.of(context[name]))
	}
}

// values prints an old and a new value, and leaves out an empty one unless both are to be shown.
func (p *Printer) values(oldName, oldValue, newName, newValue string, both bool) {
	quote := strconv.Quote
	if looksAlike(oldValue, newValue) {
		quote = strconv.QuoteToASCII
	}
	if oldValue != "" || both {
		p.field(oldName, red.of(quote(oldValue)))
	}
	if newValue != "" || both {
		p.field(newName, green.of(quote(newValue)))
	}
}

// looksAlike reports whether a reader could take two values for one: they are one text in two Unicode forms,
// or have the same length and differ only where one of them has a letter outside ASCII, as a Cyrillic а.
func looksAlike(a, b string) bool {
	first, second := []rune(norm.NFKC.String(a)), []rune(norm.NFKC.String(b))
	return slices.EqualFunc(first, second, func(x, y rune) bool { return x == y || (x > unicode.MaxASCII) != (y > unicode.MaxASCII) })
}

func (p *Printer) content(lines []string) {
	for i, line := range lines {
		name := ""
		if i == 0 {
			name = "content"
		}
		p.field(name, plain.of(line))
	}
}
