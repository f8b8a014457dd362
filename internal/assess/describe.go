package assess

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"github.com/netdrift/netdrift/internal/platform"
	"github.com/netdrift/netdrift/internal/text/shell"
	"github.com/netdrift/netdrift/model"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// An event has to fit a broker's message, whatever a device sends.
const (
	maxValue = 4 << 10
	maxFix   = 64 << 10
)

// ID returns the id of a target's finding.
func ID(target string, f model.Finding) string {
	sum := sha256.Sum256([]byte(target + "\x00" + f.Identity()))
	return hex.EncodeToString(sum[:8])
}

// Describe gives a finding as people see it, with its fix. It returns nil for one that strict does not ask for.
func (e *Expectation) Describe(f model.Finding, tree model.Node) *pb.Finding {
	p := e.Target.Platform
	description := p.Describe(f, tree)
	finding := &pb.Finding{
		Id: ID(e.Target.Name, f), Target: e.Target.Name, Platform: p.Name(), Kind: string(f.Kind),
		Path: printable(p.Format(f.Path)), Resource: f.Owner.Address, Attribute: f.Attribute, Tainted: f.Owner.Tainted,
		Intent: f.Owner.Intent, Document: printable(f.Owner.Document), IntentSerial: e.DocumentOf(f.Owner).Serial, Status: pb.StatusOpen,
		Context: description.Context, Hint: printable(description.Hint), Origin: string(f.Origin),
	}
	for name, value := range finding.Context {
		finding.Context[name] = printable(value)
	}
	var cutExpected, cutActual, cutFix bool
	finding.Expected, cutExpected = clip(f.Expected)
	finding.Actual, cutActual = clip(f.Actual)
	if f.Kind == model.Unmanaged && !e.Target.Strict(finding) {
		return nil
	}
	finding.Fix, cutFix = e.fix(f, tree)
	finding.Truncated = cutExpected || cutActual || cutFix
	return finding
}

func (e *Expectation) fix(f model.Finding, tree model.Node) (fix *pb.Fix, cut bool) {
	own := e.Target.Platform.Fix(f, tree)
	fix = &pb.Fix{Refusal: own.Refusal}
	size, valid := 0, true
	for _, edit := range own.Edits {
		fix.Edits = append(fix.Edits, &pb.Edit{Protocol: edit.Protocol, Operation: edit.Operation, Path: edit.Path, Body: edit.Body})
		size += len(edit.Path) + len(edit.Body)
		valid = valid && printable(edit.Path) == edit.Path && printable(edit.Body) == edit.Body
	}
	switch {
	case f.Path.Masked():
		fix.Edits, fix.Refusal = nil, "a secret names this entry"
	case slices.ContainsFunc(own.Edits, func(edit platform.Edit) bool { return platform.Hides(edit.Path + edit.Body) }):
		fix.Edits, fix.Refusal = nil, "it involves a secret, which netdrift does not hold"
	case !valid:
		fix.Edits, fix.Refusal = nil, "it holds text that is not UTF-8"
	case size > maxFix:
		fix.Edits, fix.Refusal, cut = nil, "the edit is too large for an event", true
	}
	if !isRule(f.Owner) {
		fix.Terraform = "terraform apply -target=" + shell.Quote(f.Owner.Address)
		if fix.TerraformCaveat = own.ApplyFails; own.ApplyFails == "" && f.Kind == model.Unmanaged {
			fix.TerraformCaveat = "no resource declares it, so Terraform leaves it"
		}
	}
	return fix, cut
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
