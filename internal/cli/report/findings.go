package report

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/netdrift/netdrift/model"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// marks tell the kinds apart as a diff from intent to device would.
var marks = map[model.Kind]span{
	model.Changed:   yellow.of("~"),
	model.Missing:   red.of("-"),
	model.Stale:     green.of("+"),
	model.Reordered: yellow.of("↕"),
	model.Unmanaged: cyan.of("+"),
}

// severityMarks follow a finding's kind. A warning, which most are, has none.
var severityMarks = map[string]span{
	pb.SeverityCritical: (bold + ";" + red).of("  (critical)"),
	pb.SeverityInfo:     faint.of("  (info)"),
}

// Findings prints findings alone, grouped by target and resource.
func (p *Printer) Findings(findings []*pb.Finding) error {
	for _, group := range groups(findings, (*pb.Finding).GetTarget) {
		p.gap()
		p.heading(group[0].GetTarget(), group[0].GetPlatform(), yellow.of(Count(len(group), "finding")))
		p.byResource(group, true)
	}
	return p.flush()
}

// Event prints one event: a line, and below it the finding, change or conflict that it carries.
func (p *Printer) Event(e *pb.Event) error {
	p.event(e, time.TimeOnly)
	return p.flush()
}

func (p *Printer) event(e *pb.Event, timeLayout string) {
	what, tone := strings.TrimPrefix(e.GetType(), "netdrift."), yellow
	if e.GetType() == pb.TypeResolved {
		tone = green
	}
	headline := []span{
		faint.of(e.GetTime().AsTime().Local().Format(timeLayout)), tone.f(" %s ", what), bold.of(cmp.Or(e.GetTarget(), e.GetIntent())),
	}
	for _, more := range []string{e.GetFinding().GetResource(), e.GetReleased().GetResource(), reasonOf(e), e.GetMessage(), byAuthor(e)} {
		if more != "" {
			headline = append(headline, plain.of("  "+more))
		}
	}
	p.line(0, headline...)
	if e.GetFinding() != nil {
		p.finding(e.GetFinding(), historyAt(e))
	}
	if e.GetChange() != nil {
		p.change(e.GetChange())
	}
	if e.GetConflict() != nil {
		p.conflict(e.GetConflict())
	}
}

// reasonOf gives an event's reason, unless its message begins with that.
func reasonOf(e *pb.Event) string {
	if strings.HasPrefix(e.GetMessage(), e.GetReason()) {
		return ""
	}
	return e.GetReason()
}

// byAuthor names an event's author, unless its message does.
func byAuthor(e *pb.Event) string {
	if strings.Contains(e.GetMessage(), "by "+e.GetAuthor()) || e.GetAuthor() == "" {
		return ""
	}
	return "by " + e.GetAuthor()
}

func (p *Printer) heading(target, platform string, state span) {
	p.lastEdits = nil
	p.line(0, bold.of(target), plain.f(" (%s): ", platform), state)
}

// byResource names a resource's intent only if there are several, and its document only if its intent has several here.
func (p *Printer) byResource(findings []*pb.Finding, severalIntents bool) {
	documents := map[string]int{}
	for _, group := range groups(findings, func(f *pb.Finding) [2]string { return [2]string{f.GetIntent(), f.GetDocument()} }) {
		documents[group[0].GetIntent()]++
	}
	for _, group := range groups(findings, func(f *pb.Finding) [3]string { return [3]string{f.GetIntent(), f.GetDocument(), f.GetResource()} }) {
		first, origin := group[0], ""
		if documents[first.GetIntent()] > 1 {
			origin = "  in " + first.GetIntent() + ", " + first.GetDocument()
		} else if severalIntents && first.GetIntent() != "" {
			origin = "  in " + first.GetIntent()
		}
		if first.GetTainted() {
			origin += "  (tainted: Terraform will replace it)"
		}
		p.gap()
		p.line(2, bold.of("# "+cmp.Or(first.GetResource(), "in no resource")), faint.of(origin))
		for _, f := range group {
			p.finding(f, p.history(f))
		}
		if p.Fixes {
			p.terraformFix(group)
		}
	}
}

// finding prints the history, if the finding is a daemon's, after its id.
func (p *Printer) finding(f *pb.Finding, history string) {
	kind := model.Kind(f.GetKind())
	mark := marks[kind]
	mark.text = cmp.Or(changeMarks[f.GetDifference()], mark.text)
	p.line(2, mark.style.f("%1s %s", mark.text, kind), plain.of(strings.TrimRight(" "+f.GetAttribute(), " ")), severityMarks[f.GetSeverity()])
	p.commands(f.GetCli())
	p.field("path", plain.of(f.GetPath()))
	if !isText(f.GetPath(), f.GetCli()) {
		p.context(f.GetContext())
		hasValues := f.GetExpected() != "" || f.GetActual() != "" // a secret's are left out
		p.values("expected", f.GetExpected(), "actual", f.GetActual(), kind == model.Changed && hasValues)
		if len(f.GetFix().GetCli()) == 0 { // or else the lines say all of it
			p.content(f.GetContent())
		}
	}
	if f.GetIncludes() > 0 {
		p.field("with it", plain.of(Count(f.GetIncludes(), "more finding")+" of what lay inside"))
	}
	if f.GetSource() != "" {
		p.field("source", plain.of(f.GetSource()))
	}
	if f.GetHint() != "" {
		p.field("hint", cyan.of(f.GetHint()))
	}
	if f.GetOnApply() != "" {
		p.field("apply", yellow.of(onApply(f)))
	}
	switch {
	case f.GetCause() != "":
		p.field("id", plain.of(f.GetId()), faint.of("  "+history))
	case f.GetChangedBy() != "":
		p.field("id", plain.of(f.GetId()), faint.of("  changed by "+f.GetChangedBy()))
	case f.GetId() != "":
		p.field("id", plain.of(f.GetId()))
	}
	if p.Fixes {
		p.edits(f.GetFix())
	}
}

func (p *Printer) field(name string, value ...span) {
	p.line(6, append([]span{faint.f("%-9s ", name)}, value...)...)
}

// history is what only the daemon knows of a finding, as of now.
func (p *Printer) history(f *pb.Finding) string {
	if f.GetFirstSeen() == nil {
		return facts(f, f.GetStatus(), "")
	}
	return facts(f, f.GetStatus(), age(p.Now.Sub(f.GetFirstSeen().AsTime()))+" ago")
}

// historyAt is the history of an event's finding as of that event, which may be long past.
func historyAt(e *pb.Event) string {
	f := e.GetFinding()
	status, firstSeen := f.GetStatus(), ""
	if e.GetType() == pb.TypeResolved {
		status = "" // The finding carries the status that it had until then.
	}
	if f.GetFirstSeen() != nil && e.GetType() != pb.TypeOpened {
		firstSeen = age(e.GetTime().AsTime().Sub(f.GetFirstSeen().AsTime())) + " earlier"
	}
	return facts(f, status, firstSeen)
}

// facts leaves out a status or a time that is empty.
func facts(f *pb.Finding, status, firstSeen string) string {
	var known []string
	if status != "" {
		known = append(known, status)
	}
	known = append(known, "cause "+f.GetCause())
	if firstSeen != "" {
		known = append(known, "first seen "+firstSeen)
	}
	if f.GetChangedBy() != "" {
		known = append(known, "changed by "+f.GetChangedBy())
	}
	if f.GetFlapping() {
		known = append(known, "flapping")
	}
	return strings.Join(known, ", ")
}

func (p *Printer) edits(fix *pb.Fix) {
	p.paste(fix.GetCli())
	edits := fix.GetEdits()
	if len(edits) > 0 && slices.EqualFunc(edits, p.lastEdits, isSameEdit) {
		p.field("fix", faint.of("the one above repairs this too"))
		return
	}
	p.lastEdits = edits
	for i, edit := range edits {
		p.field("fix", cyan.of(edit.GetProtocol()), plain.of(strings.TrimRight(" "+edit.GetOperation()+" "+edit.GetPath(), " ")))
		for line := range strings.Lines(edit.GetBody()) {
			p.line(18, plain.of(strings.TrimSuffix(line, "\n")))
		}
		// The edits of one write have the same warning.
		if isLast := i == len(edits)-1 || edits[i+1].GetProtocol() != edit.GetProtocol(); isLast && edit.GetWarning() != "" {
			p.field("warning", yellow.of(edit.GetWarning()))
		}
	}
	if fix.GetRefusal() != "" && len(fix.GetCli()) == 0 {
		p.field("no fix", plain.of(fix.GetRefusal()))
	}
}

func isSameEdit(a, b *pb.Edit) bool {
	return a.GetOperation() == b.GetOperation() && a.GetPath() == b.GetPath() && a.GetBody() == b.GetBody()
}

// terraformFix gives a resource's one command, with each distinct reason why it would not help.
func (p *Printer) terraformFix(findings []*pb.Finding) {
	command := findings[0].GetFix().GetTerraform()
	if command == "" {
		return
	}
	p.line(2, faint.of("$ "), plain.of(command))
	for _, group := range groups(findings, func(f *pb.Finding) string { return f.GetFix().GetTerraformCaveat() }) {
		if caveat := group[0].GetFix().GetTerraformCaveat(); caveat != "" {
			p.line(4, yellow.f("would not repair %s: %s", some(group, findings), caveat))
		}
	}
}

func some(part, all []*pb.Finding) string {
	if len(part) == len(all) {
		return "this"
	}
	return strconv.Itoa(len(part)) + " of these"
}

func (p *Printer) conflict(c *pb.Conflict) {
	p.line(2, red.of("! conflict"), plain.of(" not compared, since its owners disagree"))
	p.field("path", plain.of(c.GetPath()))
	for _, party := range c.GetParties() {
		p.field("wants", plain.of(strconv.Quote(party.GetValue())),
			plain.of("  "+strings.TrimSuffix(party.GetResource()+"."+party.GetAttribute(), ".")), faint.of("  in "+party.GetIntent()))
	}
}
