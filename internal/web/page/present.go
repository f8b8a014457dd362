package page

import (
	"fmt"
	"html/template"
	"strings"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/netdrift/netdrift/internal/cli/report"
	"github.com/netdrift/netdrift/internal/text/selector"
	"github.com/netdrift/netdrift/internal/text/shell"
	"github.com/netdrift/netdrift/internal/web/filter"
	"github.com/netdrift/netdrift/internal/web/page/diff"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// meanings explains the product's words where they are shown.
var meanings = map[string]string{
	"changed":   "A declared value is different.",
	"missing":   "Something declared is absent from the device.",
	"stale":     "The device has an entry that the intent does not, or no longer, declare.",
	"reordered": "An ordered list is in another order.",
	"unmanaged": "No intent declares this.",

	pb.CauseDevice:  "the device moved",
	pb.CauseApply:   "an apply arrived in part",
	pb.CausePending: "not applied yet",
	pb.CauseInitial: "there at the first read",

	pb.StatusAbsorbed: "The state moved to match the device: a refresh may be hiding drift.",
	pb.StatusSilenced: "It raises no alert, and is not repaired.",
	pb.StateUnchanged: "No intent is compared. The target is as its baseline has it.",
}

func (s *site) templateFuncs() template.FuncMap {
	return template.FuncMap{
		"kinds":      func() []string { return selector.Kinds },
		"causes":     func() []string { return selector.Causes },
		"severities": func() []string { return selector.Severities },
		"statuses":   func() []string { return filter.Statuses },
		"types":      func() []string { return filter.Types },
		"periods":    func() []string { return periods },
		"states":     func() []string { return states },
		"meaning":    func(word string) string { return meanings[word] },
		"spaced":     spaced,
		"count":      report.Count[uint32],
		"countOf":    report.Count[int],
		"relative":   s.relative,
		"exact":      exact,
		"stamp":      func(t *timestamppb.Timestamp) string { return t.AsTime().Format(time.RFC3339) },
		"future":     func(t *timestamppb.Timestamp) bool { return t.AsTime().After(s.Now()) },
		"selector":   func(s *pb.Selector) string { return selector.FromProto(s).String() },
		"contains":   strings.Contains,
		"join":       strings.Join,
		"few":        few,
		"visible":    diff.Visible,
		"steps":      diff.Steps,
		"difference": diff.OfFinding,
		"tags":       tagsOf,
		"request":    requestText,
		"command":    s.command,
	}
}

func spaced(word string) string { return strings.ReplaceAll(word, "_", " ") }

// few lists the first names, and counts the rest.
func few(names []string) string {
	const shown = 3
	if len(names) <= shown {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:shown], ", "), len(names)-shown)
}

// command returns a line that is safe to paste into a shell, whatever a device put into its words.
// It ends where the reason goes, so that it does not run before the reader has typed one.
func (s *site) command(words ...string) string {
	words = append([]string{"netdrift"}, words...)
	if s.ConfigPath != "" {
		words = append(words, "--config", s.ConfigPath)
	}
	return shell.Join(words...) + " --reason "
}

// requestText is all of an edit, since its body means nothing without its path.
func requestText(edit *pb.Edit) string {
	if edit.GetPath() == "" {
		return edit.GetBody()
	}
	return strings.TrimSpace(edit.GetOperation() + " " + edit.GetPath() + "\n" + edit.GetBody())
}

func exact(t *timestamppb.Timestamp) string { return t.AsTime().Format(time.DateTime) + " UTC" }

// timeText is the words in which the template "time" shows a time.
func (s *site) timeText(t *timestamppb.Timestamp) []string {
	if t == nil {
		return []string{"never"}
	}
	return []string{exact(t), s.relative(t)}
}

func (s *site) relative(t *timestamppb.Timestamp) string {
	offset := t.AsTime().Sub(s.Now())
	var text string
	switch length := offset.Abs(); {
	case length < 2*time.Second:
		return "just now"
	case length < 2*time.Minute:
		text = fmt.Sprintf("%d s", length/time.Second)
	case length < 2*time.Hour:
		text = fmt.Sprintf("%d min", length/time.Minute)
	case length < 48*time.Hour:
		text = fmt.Sprintf("%d h", length/time.Hour)
	default:
		text = fmt.Sprintf("%d days", length/(24*time.Hour))
	}
	if offset > 0 {
		return "in " + text
	}
	return text + " ago"
}
