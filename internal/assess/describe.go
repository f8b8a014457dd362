package assess

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"

	"github.com/netdrift/netdrift/compare"
	"github.com/netdrift/netdrift/internal/platform"
	"github.com/netdrift/netdrift/model"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// maxValue bounds a value, so that an event fits a broker's message whatever a device sends.
const maxValue = 4 << 10

// ID returns the id of a target's finding.
func ID(target string, f model.Finding) string {
	sum := sha256.Sum256([]byte(target + "\x00" + f.Identity()))
	return hex.EncodeToString(sum[:8])
}

// Describe gives a finding as people see it, with its fix and its default severity.
func (e *Expectation) Describe(f model.Finding, tree model.Node) *pb.Finding {
	finding := e.Outline(f, tree)
	e.Complete(f, tree, finding)
	return finding
}

// Outline is Describe without the fix and the lines of the CLI, which cost the most and which only a shown finding needs.
// Near a sensitive value it includes them, since they decide what else must be hidden.
func (e *Expectation) Outline(f model.Finding, tree model.Node) *pb.Finding {
	finding := e.describe(f, tree)
	finding.Severity = e.severity(f, tree)
	if finding.GetAttribute() == "" {
		finding.Attribute = e.attributeFor(f, tree)
	}
	if e.marksAlong(f.Path, f.Owner) != nil {
		e.Complete(f, tree, finding)
	}
	return finding
}

// Complete adds to a finding what Outline has left out, if anything.
func (e *Expectation) Complete(f model.Finding, tree model.Node, finding *pb.Finding) {
	if finding.GetFix() != nil {
		return
	}
	paste := e.addCommands(f, tree, finding)
	fix, cut := e.fix(f, tree)
	finding.Fix, finding.Truncated = fix, finding.GetTruncated() || cut
	finding.Fix.Cli = paste
	e.hideSensitive(f, finding)
}

// describe gives what findings and changes have in common.
func (e *Expectation) describe(f model.Finding, tree model.Node) *pb.Finding {
	p := e.Target.Platform
	description := p.Describe(f, tree)
	finding := &pb.Finding{
		Id: ID(e.Target.Name, f), Target: e.Target.Name, Platform: p.Name(), Kind: string(f.Kind),
		Path: printable(p.Format(f.Path)), Attribute: f.Attribute, Status: pb.StatusOpen, Includes: Count(f.Includes),
		Context: description.Context, Hint: printable(description.Hint), Origin: string(e.originOf(f)),
	}
	if owner := f.Owner; owner != nil {
		finding.Resource, finding.Tainted = owner.Address, owner.Tainted
		finding.Intent, finding.Document, finding.IntentSerial = owner.Intent, printable(owner.Document), e.DocumentOf(owner).Serial
	}
	if f.Kind == model.Unmanaged {
		finding.Difference = changeKind(f, tree)
		finding.Hint = strings.TrimSpace(baselineHint(f, tree) + " " + finding.GetHint())
	}
	e.describeCode(finding, f)
	for name, value := range finding.Context {
		finding.Context[name] = printable(value)
	}
	var cutExpected, cutActual, cutContent bool
	if last := f.Path.Last().Schema; last == nil || !last.Secret {
		finding.Expected, cutExpected = clip(f.Expected)
		finding.Actual, cutActual = clip(f.Actual)
	}
	finding.Content, cutContent = e.content(f.Path, subjectOf(f, tree))
	finding.Truncated = cutExpected || cutActual || cutContent
	if cli, ok := p.(platform.CLI); ok && cli.IsText(f.Path) {
		finding.Origin = string(model.FromCLI)
	}
	return finding
}

// originOf adds to a finding's origin what package compare cannot tell.
func (e *Expectation) originOf(f model.Finding) model.Origin {
	switch {
	case f.Origin != "":
		return f.Origin
	case e.restsOnTemplate(f):
		return model.FromNDO
	case len(secretsBehind(f)) > 0:
		return model.FromSecret
	case e.addsToStatement(f):
		return model.FromStatement
	}
	return ""
}

// addsToStatement reports whether a finding is a further word in a statement that a resource declares whole.
func (e *Expectation) addsToStatement(f model.Finding) bool {
	if f.Kind != model.Stale || f.Claim != nil || f.Attribute != "" || f.Owner == nil || isRule(f.Owner) {
		return false
	}
	claim := e.Claims.Root()
	for _, step := range f.Path {
		claim = claim.Child(step)
		if claim != nil && claim.IsExact() {
			return true
		}
	}
	return false
}

// severity is critical in a guarded area, a warning for other drift of a declared resource, and else only for information.
func (e *Expectation) severity(f model.Finding, tree model.Node) string {
	switch {
	case e.severities[f.Owner] != "" && f.Origin != model.FromBaseline:
		return e.severities[f.Owner]
	case compare.IsGuarded(e.Claims, e.guarded(), f.Path, subjectOf(f, tree)), f.Kind == model.Missing && declaresSecret(f.Claim):
		return pb.SeverityCritical
	case f.Owner != nil:
		return pb.SeverityWarning
	}
	return pb.SeverityInfo
}

func declaresSecret(top *model.Claim) bool {
	for claim := range top.All() {
		if claim.Step().Schema.IsSecretLeaf() && claim.Demand() != model.Tolerated {
			return true
		}
	}
	return false
}

func clip(value string) (text string, cut bool) {
	if len(value) <= maxValue {
		return strings.Clone(printable(value)), false
	}
	// The digest lets a change past the cut show.
	sum := sha256.Sum256([]byte(value))
	return printable(value[:maxValue]) + "… (sha256 " + hex.EncodeToString(sum[:4]) + ")", true
}

// printable makes text valid UTF-8, without which a message cannot be encoded.
func printable(text string) string { return strings.ToValidUTF8(text, "\uFFFD") }
