package report

import (
	"fmt"
	"io"
	"regexp"
	"strings"

	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// maxMarkdown keeps a report within the 65,536 characters of a comment on GitHub.
const maxMarkdown = 60_000

// Markdown prints a report for a pull request's comment or a job's summary. Unless verbose, it is cut to fit a comment.
func Markdown(w io.Writer, r *pb.Report, verbose bool) error {
	page := &markdownPage{unlimited: verbose}
	page.add("## netdrift\n\n")
	for line := range strings.Lines(verdictText(r)) {
		page.add(markdownText(strings.TrimSpace(line)) + "\n\n")
	}
	page.list("Could not be compared", allErrors(r))
	page.list("Warnings", allWarnings(r))
	for _, findings := range groups(r.GetFindings(), (*pb.Finding).GetTarget) {
		page.findings("Drift on "+markdownCode(findings[0].GetTarget()), findings)
	}
	for _, findings := range groups(r.GetPlanned(), (*pb.Finding).GetTarget) {
		page.findings("The plan on "+markdownCode(findings[0].GetTarget()), findings)
	}
	if page.omitted > 0 {
		fmt.Fprintf(&page.text, "\nThe report is cut here to fit a comment. `--verbose` prints the other %d parts.\n", page.omitted)
	}
	_, err := io.WriteString(w, page.text.String())
	return err
}

// verdictText returns the lines with which the report for a terminal ends.
func verdictText(r *pb.Report) string {
	p := &Printer{}
	p.verdict(r)
	return p.pending.String()
}

type markdownPage struct {
	text      strings.Builder
	unlimited bool
	omitted   int
}

func (m *markdownPage) add(part string) {
	if m.omitted > 0 || !m.unlimited && m.text.Len()+len(part) > maxMarkdown {
		m.omitted++
		return
	}
	m.text.WriteString(part)
}

// list shows only its first items, so that many unreachable devices do not push the findings out.
func (m *markdownPage) list(title string, items []string) {
	if len(items) == 0 {
		return
	}
	m.add("### " + title + "\n\n")
	for i, item := range items {
		if i == 2*maxListed && !m.unlimited {
			m.add(fmt.Sprintf("- and %d more\n", len(items)-i))
			break
		}
		m.add("- " + markdownText(item) + "\n")
	}
	m.add("\n")
}

func (m *markdownPage) findings(title string, findings []*pb.Finding) {
	m.add("### " + title + "\n\n")
	for _, f := range findings {
		var item strings.Builder
		fmt.Fprintf(&item, "- **%s** %s", markdownText(f.GetKind()), markdownCode(subject(f)))
		if f.GetSeverity() == pb.SeverityCritical {
			item.WriteString(" (critical)")
		}
		for _, d := range details(f) {
			text := markdownText(d.text)
			if d.literal {
				text = markdownCode(d.text)
			}
			fmt.Fprintf(&item, "\n  - %s: %s", d.name, text)
		}
		m.add(item.String() + "\n")
	}
	m.add("\n")
}

var (
	markup    = regexp.MustCompile("[\\\\`*_\\[\\]<>&|~#!$]")
	backticks = regexp.MustCompile("`+")

	// A backslash does not stop GitHub from turning @name into a mention, or an address into a link. A space of no width does.
	autolinks = strings.NewReplacer("@", "@&#8203;", "://", ":&#8203;//", "www.", "www&#8203;.")
)

// markdownText keeps text from a device or a state from being read as markup.
func markdownText(text string) string {
	return autolinks.Replace(markup.ReplaceAllString(Escape(text), `\$0`))
}

// markdownCode fences text with more backticks than it holds in a row.
func markdownCode(text string) string {
	fence, pad := "`", ""
	for _, run := range backticks.FindAllString(text, -1) {
		fence, pad = strings.Repeat("`", max(len(fence), len(run)+1)), " "
	}
	return fence + pad + Escape(text) + pad + fence
}
