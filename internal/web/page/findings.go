package page

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"net/url"
	"slices"

	"github.com/netdrift/netdrift/internal/cli/report"
	"github.com/netdrift/netdrift/internal/web/filter"
	"github.com/netdrift/netdrift/internal/web/page/diff"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

const (
	cardsPerPage = 50
	// maxListedTargets bounds the links on a card for many targets.
	maxListedTargets = 200
)

// card is one drift, on every target that has it.
type card struct {
	// Finding is the first that was seen.
	*pb.Finding
	// Drift is a key that is equal for findings that report the same difference.
	Drift    string
	Findings []*pb.Finding
	Silences []*silenceGroup
}

// driftOf sums up what a finding says, apart from its target. A form sends it back, so that
// nobody accepts a value that has changed since they read it.
func driftOf(f *pb.Finding) string {
	fields := []string{f.GetKind(), f.GetPath(), f.GetExpected(), f.GetActual(), f.GetOrigin(), f.GetDifference()}
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %q %q", fields, f.GetContent(), f.GetCli()))
	return hex.EncodeToString(sum[:12])
}

// groupAlike puts what needs attention first: what is not silenced, then by severity, then the newest.
func groupAlike(findings []*pb.Finding) []*card {
	type key struct{ drift, status, severity string }
	var cards []*card
	alike := map[key]*card{}
	for _, f := range findings {
		k := key{driftOf(f), f.GetStatus(), f.EffectiveSeverity()}
		c := alike[k]
		if c == nil {
			c = &card{Finding: f, Drift: k.drift}
			alike[k] = c
			cards = append(cards, c)
		}
		c.Findings = append(c.Findings, f)
		if f.GetFirstSeen().GetSeconds() < c.GetFirstSeen().GetSeconds() {
			c.Finding = f
		}
	}
	slices.SortStableFunc(cards, func(a, b *card) int {
		return cmp.Or(cmp.Compare(b.urgency(), a.urgency()), cmp.Compare(b.GetFirstSeen().GetSeconds(), a.GetFirstSeen().GetSeconds()))
	})
	return cards
}

func (c *card) urgency() int {
	if c.GetStatus() == pb.StatusSilenced {
		return -1
	}
	return pb.SeverityRank(c.GetSeverity())
}

// Many reports whether the card stands for more than one finding.
func (c *card) Many() bool { return len(c.Findings) > 1 }

// Key names the card's element, by which the script knows it again after a refresh.
func (c *card) Key() string {
	if c.Many() {
		return c.Drift + "-" + c.GetStatus() + "-" + c.Level()
	}
	return c.GetId()
}

// Level is the card's severity.
func (c *card) Level() string { return c.EffectiveSeverity() }

// Listed returns the findings whose targets the card links to.
func (c *card) Listed() []*pb.Finding { return c.Findings[:min(len(c.Findings), maxListedTargets)] }

// MaySilence reports whether the card's findings are few enough to get a silence each.
func (c *card) MaySilence() bool { return len(c.Findings) <= maxSilencesAtOnce }

// Authors returns who made the change on any of the targets.
func (c *card) Authors() []string { return c.distinct((*pb.Finding).GetChangedBy) }

// Common returns a finding with only those fields on which all of the card's findings agree.
func (c *card) Common() *pb.Finding {
	if !c.Many() {
		return c.Finding
	}
	agreed := func(field func(*pb.Finding) string) string {
		if slices.ContainsFunc(c.Findings, func(f *pb.Finding) bool { return field(f) != field(c.Finding) }) {
			return ""
		}
		return field(c.Finding)
	}
	return &pb.Finding{
		Resource: agreed((*pb.Finding).GetResource), Attribute: agreed((*pb.Finding).GetAttribute), Cause: agreed((*pb.Finding).GetCause),
		Intent: agreed((*pb.Finding).GetIntent), Source: agreed((*pb.Finding).GetSource), Hint: agreed((*pb.Finding).GetHint),
	}
}

func (c *card) distinct(field func(*pb.Finding) string) []string {
	var values []string
	for _, f := range c.Findings {
		if value := field(f); value != "" {
			values = append(values, value)
		}
	}
	slices.Sort(values)
	return slices.Compact(values)
}

// tag is a word on a finding, with its meaning.
type tag struct{ Word, Meaning string }

func tagsOf(f *pb.Finding) []tag {
	var tags []tag
	if f.GetFlapping() {
		tags = append(tags, tag{"flapping", "It keeps coming and going."})
	}
	if f.GetTainted() {
		tags = append(tags, tag{"tainted", "Terraform will replace the resource."})
	}
	if f.GetTruncated() {
		tags = append(tags, tag{"truncated", "A value or the fix was too long to keep whole."})
	}
	if f.GetIncludes() > 0 {
		tags = append(tags, tag{"with " + report.Count(f.GetIncludes(), "finding") + " inside", "They went with it, and are not listed."})
	}
	return tags
}

// chooseFindings returns the cards that a page with these parameters lists, on all of its pages.
func (s *site) chooseFindings(parameters url.Values, findings []*pb.Finding, targets []*pb.Target) ([]*card, *silenceIndex, error) {
	f, err := parseFilter(parameters, filter.FindingParameters)
	if err != nil {
		return nil, nil, err
	}
	silences := newSilenceIndex(s.Backend.Silences(), targets, s.Now())
	cardText := func(finding *pb.Finding) []string { return s.cardText(finding, silences) }
	return groupAlike(f.Findings(findings, targets, cardText)), silences, nil
}

// cardText is what a card shows beside the finding's own fields, so that the filter finds every word on the screen.
func (s *site) cardText(f *pb.Finding, silences *silenceIndex) []string {
	text := append(s.timeText(f.GetFirstSeen()), f.EffectiveSeverity(), meanings[f.GetCause()])
	text = append(text, diff.OfFinding(f).Text()...)
	for _, tag := range tagsOf(f) {
		text = append(text, tag.Word)
	}
	if f.GetChangedBy() != "" {
		text = append(text, "changed by")
	}
	if f.GetIntent() != "" {
		text = append(text, fmt.Sprint("intent ", f.GetIntent(), ", serial ", f.GetIntentSerial()))
	}
	for _, silence := range silences.of(f) {
		text = append(text, "silenced by", silence.GetAuthor(), "until", silence.GetReason())
		text = append(text, s.timeText(silence.GetEndsAt())...)
	}
	return text
}

func (s *site) showFindings(v *view, findings []*pb.Finding, targets []*pb.Target) error {
	cards, silences, err := s.chooseFindings(v.Parameters, findings, targets)
	if err != nil {
		return err
	}
	for _, c := range cards {
		v.Findings += len(c.Findings)
	}
	v.Cards = turnTo(v, cards, cardsPerPage)
	for _, c := range v.Cards {
		var found []*pb.Silence
		for _, f := range c.Findings {
			found = append(found, silences.of(f)...)
		}
		c.Silences = groupSilences(found)
	}
	return nil
}

func (s *site) fillFindings(_ context.Context, v *view) error {
	return s.showFindings(v, s.Backend.Findings(), v.targets)
}

// cardView is a card with the page that shows it.
type cardView struct {
	*card
	View *view
}

// Show hands a card to its template.
func (v *view) Show(c *card) cardView { return cardView{c, v} }
