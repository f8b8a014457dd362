package web

import (
	"fmt"
	"html/template"
	"regexp"
	"slices"
	"strings"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/netdrift/netdrift/internal/cli/report"
	"github.com/netdrift/netdrift/internal/text/selector"
	"github.com/netdrift/netdrift/internal/text/shell"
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
	pb.StatusSilenced: "A silence selects it.",
}

func (h *handler) templateFuncs() template.FuncMap {
	return template.FuncMap{
		"kinds":    func() []string { return selector.Kinds },
		"causes":   func() []string { return selector.Causes },
		"statuses": func() []string { return statuses },
		"states":   func() []string { return states },
		"meaning":  func(word string) string { return meanings[word] },
		"spaced":   func(word string) string { return strings.ReplaceAll(word, "_", " ") },
		"count":    report.Count[uint32],
		"countOf":  report.Count[int],
		"relative": func(t *timestamppb.Timestamp) string { return relative(t.AsTime().Sub(h.Now())) },
		"stamp":    func(t *timestamppb.Timestamp) string { return t.AsTime().Format(time.RFC3339) },
		"future":   func(t *timestamppb.Timestamp) bool { return t.AsTime().After(h.Now()) },
		"selector": func(s *pb.Selector) string { return selector.FromProto(s).String() },
		"verb":     func(e *pb.Event) string { return e.GetType()[strings.LastIndex(e.GetType(), ".")+1:] },
		"steps":    steps,
		"diff":     diff,
		"command":  h.command,
	}
}

// command returns a line that is safe to paste into a shell, whatever a device put into its words.
func (h *handler) command(words ...string) string {
	words = slices.Insert(words, 0, "netdrift")
	if h.ConfigPath != "" {
		words = append(words, "--config", h.ConfigPath)
	}
	return shell.Join(words...)
}

func relative(offset time.Duration) string {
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

// step is one element of a path, so that the page can stress the keys and break lines between elements.
type step struct{ Name, Keys string }

var stepSyntax = regexp.MustCompile(`(?s)(.[^/\[]*)((?:\[(?:\\.|[^\]\\])*\])*)`)

func steps(path string) []step {
	var all []step
	for _, match := range stepSyntax.FindAllStringSubmatch(path, -1) {
		all = append(all, step{match[1], match[2]})
	}
	return all
}

// side is one line of a diff. Differs is the part of its value that the other side lacks.
type side struct{ Before, Differs, After string }

var wordOrSign = regexp.MustCompile(`(?s)[\pL\pN]+|.`)

// diff cuts both values at the words that they start and end with in common.
func diff(f *pb.Finding) struct{ Intent, Device side } {
	a, b := wordOrSign.FindAllString(f.GetExpected(), -1), wordOrSign.FindAllString(f.GetActual(), -1)
	shorter, start, end := min(len(a), len(b)), 0, 0
	for start < shorter && a[start] == b[start] {
		start++
	}
	for start+end < shorter && a[len(a)-1-end] == b[len(b)-1-end] {
		end++
	}
	split := func(words []string) side {
		if start+end == 0 {
			return side{Before: strings.Join(words, "")}
		}
		stop := len(words) - end
		return side{strings.Join(words[:start], ""), strings.Join(words[start:stop], ""), strings.Join(words[stop:], "")}
	}
	return struct{ Intent, Device side }{split(a), split(b)}
}
