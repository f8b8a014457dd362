package assess

import (
	"cmp"
	"slices"
	"strings"

	"github.com/netdrift/netdrift/intent"
	"github.com/netdrift/netdrift/internal/platform"
	"github.com/netdrift/netdrift/model"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// This file holds what follows from a state's Terraform code, and from a plan beside the state.

const (
	uncreatedHint = "The state lacks this resource: no apply has created it."
	pendingHint   = "The state agrees with the device, and the code does not: either the code is not applied yet, or a refresh has hidden drift."
)

// codeChanges records the resources that are wanted otherwise than their state has them. Its maps are nil if there are none.
type codeChanges struct {
	uncreated map[OwnerName]bool // the state lacks them
	amended   map[OwnerName]bool // the code or a plan changes or deletes them
	stored    *model.Claims      // what the state says of the amended ones
}

func including(set map[OwnerName]bool, owner *model.Owner) map[OwnerName]bool {
	if set == nil {
		set = map[OwnerName]bool{}
	}
	set[NameOf(owner)] = true
	return set
}

// declareResource adds a resource's claims, less those that its block has under ignore_changes.
func (e *Expectation) declareResource(owner *model.Owner, resource model.Resource, live model.Node) platform.Coverage {
	p := e.Target.Platform
	if len(resource.Ignores) > 0 {
		owner.Ignores = new(withSynonyms(p, resource))
	}
	gaps := p.Declare(e.Claims, owner, resource, live)
	if resource.Uncreated {
		e.code.uncreated, owner.Unapplied = including(e.code.uncreated, owner), true
		for i, gap := range gaps {
			if isWholeResource(gap) && gap.Reason == platform.NotKnown {
				gaps[i] = platform.Gap{Reason: platform.NotCreated, Detail: "no apply has created it, and only a plan can say where it would be"}
			}
		}
	}
	if len(resource.Ignores) == 0 || slices.ContainsFunc(gaps, isWholeResource) {
		return gaps
	}

	named := owner.Ignores.WithoutIndexes()
	gaps = slices.DeleteFunc(gaps, func(gap platform.Gap) bool { return named.Contains(gap.Attribute) })
	detail := "ignore_changes"
	if place := e.DocumentOf(owner).Places.Block(owner.Address); place != nil {
		detail += " at " + printable(place.IgnoreChanges)
	}
	for _, path := range resource.Ignores {
		gaps = append(gaps, platform.Gap{Attribute: path, Reason: platform.IgnoreChanges, Detail: detail})
	}
	return gaps
}

func withSynonyms(p platform.Platform, resource model.Resource) model.Attributes {
	all := slices.Clone(resource.Ignores)
	for _, path := range resource.Ignores {
		all = append(all, platform.Synonyms(p, resource.Type, path)...)
	}
	return all
}

// noteAmended records that the code, or a plan beside the state, changes or deletes a resource. stored holds the state's claims.
func (e *Expectation) noteAmended(part *TargetIntent, owner *model.Owner, stored *model.Claims) {
	if part.Kind == intent.KindState {
		e.code.amended, e.code.stored = including(e.code.amended, owner), stored
		cmp.Or(e.Owners.Get(NameOf(owner)), owner).Unapplied = true
	}
}

// FromCode reports whether what a resource declares at a path, or no longer declares, is not what its state says,
// but what its code or a plan beside the state does.
func (e *Expectation) FromCode(owner OwnerName, path model.Path) bool {
	if !e.code.amended[owner] {
		return e.code.uncreated[owner]
	}
	now, was := e.Claims.Root().At(path), e.code.stored.Root().At(path)
	if now == nil || was == nil {
		return now != was
	}
	return now.Demand() != was.Demand() || now.Demand() == model.Valued && !was.Accepts(now.Value())
}

// SettledByCode reports whether a finding that held under an earlier expectation has ended because of the code or a plan:
// they want what the device has, or ignore the node, or are all that has changed.
func (e *Expectation) SettledByCode(earlier *Expectation, owner OwnerName, path model.Path) bool {
	was, now := earlier.Documents[owner.DocumentName], e.Documents[owner.DocumentName]
	if was == nil || now == nil {
		return false
	}
	claim := e.Claims.Root().At(path)
	if e.FromCode(owner, path) && (claim == nil || claim.Demand().Positive()) && !e.withholds(path) {
		return true
	}
	if resource := e.Owners.Get(owner); resource != nil && resource.Ignores != nil && resource.Ignores.Contains(earlier.attributeAt(path)) {
		return true
	}
	return earlier.FromCode(owner, path) && was.Serial == now.Serial && now.Serial != 0
}

// withholds reports whether it is unknown what is declared at a path.
func (e *Expectation) withholds(path model.Path) bool {
	claim := e.Claims.Root()
	for _, step := range path {
		if claim.Withholds(step.Schema) {
			return true
		}
		claim = claim.Child(step)
	}
	return false
}

// attributeAt returns the innermost attribute that declares a node on the way to a path, or the list that would hold its end.
func (e *Expectation) attributeAt(path model.Path) (attribute string) {
	claim := e.Claims.Root()
	for _, step := range path {
		for _, collection := range claim.Collections() {
			if collection.Schema == step.Schema {
				attribute = collection.Attribute
			}
		}
		claim = claim.Child(step)
		if claim == nil {
			break
		}
		attribute = cmp.Or(claim.Attribute(), attribute)
	}
	return attribute
}

// Pending reports whether a finding holds only against the code or a plan: the device is as the state has it.
// One comparison cannot tell whether the code is not applied yet, or a refresh has hidden drift.
func (e *Expectation) Pending(f model.Finding) bool {
	if !e.isFromCode(f) {
		return false
	}
	if !e.code.amended[NameOf(f.Owner)] {
		return true
	}
	switch was := e.code.stored.Root().At(f.Path); {
	case was == nil || f.Kind == model.Reordered:
		return true
	case f.Kind == model.Missing:
		return was.MayBeAbsent()
	case f.Kind == model.Changed && was.Demand() == model.Valued:
		return was.Accepts(f.Actual)
	default:
		return !was.Demand().Negative()
	}
}

func (e *Expectation) isFromCode(f model.Finding) bool {
	if f.Owner == nil || f.Kind == model.Unmanaged {
		return false
	}
	if f.Kind != model.Reordered || !e.code.amended[NameOf(f.Owner)] {
		return e.FromCode(NameOf(f.Owner), f.Path)
	}
	parent := e.code.stored.Root().At(f.Path.Parent())
	return parent == nil || !slices.ContainsFunc(parent.Collections(), func(stored *model.Collection) bool {
		return slices.EqualFunc(stored.Order, f.Order, model.Step.Is)
	})
}

// describeCode adds to a finding where the code declares it, and whether only the code does.
func (e *Expectation) describeCode(finding *pb.Finding, f model.Finding) {
	if f.Owner == nil {
		return
	}
	var attributes []string
	if !e.code.uncreated[NameOf(f.Owner)] || f.Kind != model.Missing {
		top, _, _ := strings.Cut(f.Attribute, ".")
		attributes = append([]string{top}, platform.Synonyms(e.Target.Platform, f.Owner.Type, top)...)
	}
	finding.Source = printable(e.DocumentOf(f.Owner).Places.Block(f.Owner.Address).Of(attributes...))
	if e.isFromCode(f) {
		finding.Origin = string(model.FromCode)
	}
	if e.code.uncreated[NameOf(f.Owner)] && f.Kind == model.Missing {
		finding.Hint = strings.TrimSpace(uncreatedHint + " " + sentence(finding.GetHint()))
	}
}

// markPending gives a finding that was seen once the cause which the daemon gives it when it has not seen how it arose.
func (e *Expectation) markPending(finding *pb.Finding, f model.Finding) {
	if !e.Pending(f) {
		return
	}
	finding.Cause = pb.CausePending
	if !e.code.uncreated[NameOf(f.Owner)] {
		finding.Hint = strings.TrimSpace(pendingHint + " " + sentence(finding.GetHint()))
	}
}

// sentence lets a hint that is a phrase follow a sentence.
func sentence(hint string) string {
	if hint == "" || strings.HasSuffix(hint, ".") {
		return hint
	}
	return "Note that " + hint + "."
}
