package assess

import (
	"slices"
	"strings"

	"github.com/netdrift/netdrift/intent"
	"github.com/netdrift/netdrift/internal/platform"
	"github.com/netdrift/netdrift/model"
	pb "github.com/netdrift/netdrift/proto/netdrift/v1"
)

// Expectation is all that the intents declare on one target.
type Expectation struct {
	Target   Target
	Claims   *model.Claims
	Coverage *pb.Coverage

	// Owners holds the wanted resources and rules, and those that a plan deletes, by intent and address.
	Owners Owners
	// Documents holds the states, plans and intent files that declare anything on the target.
	Documents map[DocumentName]*Document
	// Planned holds what the plans among them withdraw.
	Planned []model.Withdrawal

	// Masker masks the sensitive values in a text that is to be stored.
	Masker model.Masker

	// Environment sums up what the claims look up in a tree. They must be declared anew when it changes. It holds no claim.
	Environment func(live model.Node) string

	// severities holds the severity that each rule gives to its findings.
	severities map[*model.Owner]string
	// unplaced holds the resources that declare nothing because their place is not known, and so withdraw nothing either.
	unplaced map[OwnerName]bool
	// awaiting holds those among them that are compared again when their orchestrator can say what it has deployed.
	awaiting map[OwnerName]bool
	// masked holds the resources whose sensitive values are not at hand.
	masked  map[OwnerName]bool
	missing []string // the masks under which those values would be remembered
	// code holds where the code, or a plan beside a state, says other things than the state.
	code codeChanges
	// secrets and sensitive are the claims on secret leaves, and on leaves whose values Terraform marks.
	secrets, sensitive []*model.Claim
	// shared holds the fixes that several findings of the latest tree share.
	shared sharedFixes
}

// OwnerName identifies an owner across versions of its intent.
type OwnerName struct {
	DocumentName
	Address string
}

// DocumentName identifies a state, plan or intent file.
type DocumentName struct{ Intent, Document string }

// Document is what a finding needs to know of the state, plan or intent file that it comes from.
type Document struct {
	Kind   intent.Kind
	Serial uint32
	Places intent.Places
}

// NameOf returns an owner's name.
func NameOf(owner *model.Owner) OwnerName {
	return OwnerName{DocumentName{owner.Intent, owner.Document}, owner.Address}
}

// OwnerOf returns the name of the resource or rule that a finding is about.
func OwnerOf(f *pb.Finding) OwnerName {
	return OwnerName{DocumentName{f.Intent, f.Document}, f.Resource}
}

// DocumentOf returns the document that holds one of the Owners.
func (e *Expectation) DocumentOf(owner *model.Owner) *Document {
	return e.Documents[NameOf(owner).DocumentName]
}

// Roots returns what a collector must read to compare the target with these parts of its intents.
func Roots(p platform.Platform, parts []*TargetIntent) []string {
	var resources []model.Resource
	var rules []model.Path
	for _, part := range parts {
		resources = append(append(resources, part.Resources...), part.Before...)
		rules = append(rules, snapshotRoots(p, part)...)
		for _, rule := range part.Rules {
			if path, err := p.Schema().ParseExact(rule.Path); err == nil && rule.CLI == nil {
				rules = append(rules, path)
			}
		}
	}
	for i := range resources {
		resources[i], _ = unmask(p, resources[i]) // what is not at hand is not compared
	}
	return p.Roots(resources, rules)
}

// Expect merges a target's parts of its intents. live is absent where no device was read.
func Expect(target Target, parts []*TargetIntent, live model.Node) *Expectation {
	p := target.Platform
	e := &Expectation{
		Target: target, Claims: model.NewClaims(p.Schema(), p), Coverage: &pb.Coverage{ComparedWith: pb.WithIntent},
		Owners: Owners{byName: map[OwnerName]*model.Owner{}}, Documents: map[DocumentName]*Document{},
		unplaced: map[OwnerName]bool{}, masked: map[OwnerName]bool{}, severities: map[*model.Owner]string{},
		Masker: maskerOf(p, parts), Environment: environmentOf(p, parts),
	}
	e.coverUnread(live)
	for _, part := range parts {
		e.Documents[DocumentName{part.Intent, part.Document}] = &Document{Kind: part.Kind, Serial: part.Serial, Places: part.Places}
		owners := newOwners(part, part.Resources)
		for i, resource := range part.Resources {
			resource, isWhole := unmask(p, resource)
			owner := e.add(&owners[i])
			owner.Sensitive = sensitiveOf(resource)
			if !isWhole {
				e.masked[NameOf(owner)], e.missing = true, append(e.missing, resource.Unmasked)
			}
			gaps := e.declareResource(owner, resource, live)
			e.cover(owner.Address, gaps)
			if slices.ContainsFunc(gaps, isWholeResource) {
				e.unplaced[NameOf(owner)] = true
				e.noteAwaiting(owner, resource, live)
			}
		}
		e.declareRules(part, live, false)
		e.declareSnapshot(part, live)
	}
	for _, part := range parts {
		e.declareRules(part, live, true)
	}
	e.withdrawPlanned(parts, live)
	e.findHiddenClaims()
	e.settleSecrets(live)
	return e
}

// declareRules declares either the rules with a pattern or the others. A pattern gives way to a value, so patterns come last.
func (e *Expectation) declareRules(part *TargetIntent, live model.Node, withPattern bool) {
	for _, rule := range part.Rules {
		if (rule.Pattern != "") != withPattern {
			continue
		}
		owner := e.addRule(part, rule.Name)
		if rule.Severity != "" {
			e.severities[owner] = rule.Severity
		}
		e.cover(rule.Name, rule.declare(e.Claims, owner, e.Target.Platform, live))
	}
}

func (e *Expectation) add(owner *model.Owner) *model.Owner {
	e.Owners.byName[NameOf(owner)] = owner
	return owner
}

func (e *Expectation) addRule(part *TargetIntent, name string) *model.Owner {
	return e.add(&model.Owner{Intent: part.Intent, Document: part.Document, Address: name})
}

func isRule(owner *model.Owner) bool { return owner.Type == "" }

func (e *Expectation) withdrawPlanned(parts []*TargetIntent, live model.Node) {
	p := e.Target.Platform
	before := model.NewClaims(p.Schema(), p)
	for _, part := range parts {
		owners := newOwners(part, part.Before)
		for i, resource := range part.Before {
			resource, _ = unmask(p, resource) // what is not at hand is not withdrawn
			owner := &owners[i]
			owner.Sensitive = sensitiveOf(resource)
			gaps := p.Declare(before, owner, resource, live)
			e.noteAmended(part, owner, before)
			if e.Owners.Get(NameOf(owner)) == nil {
				e.cover(e.add(owner).Address, slices.DeleteFunc(gaps, func(gap platform.Gap) bool { return !isWholeResource(gap) }))
			}
		}
	}
	e.Planned = e.Withdraw(e.Claims.Withdrawn(before))
}

// Withdraw makes stale what the device still has of these, and returns those that it took.
// It passes over what is declared again, and what belongs to a resource that has left its intent.
func (e *Expectation) Withdraw(withdrawals []model.Withdrawal) (taken []model.Withdrawal) {
	slices.SortStableFunc(withdrawals, func(a, b model.Withdrawal) int { return len(a.Path) - len(b.Path) })
	for _, w := range withdrawals {
		w.Owner = e.Owners.Get(NameOf(w.Owner))
		if w.Owner != nil && !isRule(w.Owner) && !e.unplaced[NameOf(w.Owner)] && e.Claims.Withdraw(w) {
			taken = append(taken, w)
		}
	}
	return taken
}

func isWholeResource(gap platform.Gap) bool { return gap.Attribute == "" }

func (e *Expectation) cover(address string, gaps platform.Coverage) {
	if isElsewhere(gaps) {
		return
	}
	count := &e.Coverage.Checked
	seen := map[platform.Gap]bool{} // A platform names an attribute once for each entry that sets it.
	for _, gap := range gaps {
		if seen[gap] {
			continue
		}
		seen[gap] = true
		switch {
		case gap.Attribute == "" && gap.Reason == platform.Unsupported:
			count = &e.Coverage.Unsupported
		case gap.Attribute == "":
			count = &e.Coverage.Skipped
		case gap.Reason == platform.Unsupported:
			e.Coverage.UnsupportedAttributes++
		}
		e.Coverage.Gaps = append(e.Coverage.Gaps, &pb.Gap{
			Resource: address, Attribute: strings.Clone(gap.Attribute), Reason: string(gap.Reason), Detail: gap.Detail,
		})
	}
	*count++
}

// Conflicts returns the nodes on which owners disagree.
func (e *Expectation) Conflicts() []*pb.Conflict {
	var conflicts []*pb.Conflict
	for _, c := range e.Claims.Conflicts() {
		conflict := &pb.Conflict{Path: e.showPath(c.Path)}
		for _, party := range c.Parties {
			conflict.Parties = append(conflict.Parties, &pb.Party{
				Intent: party.Owner.Intent, Resource: party.Owner.Address, Attribute: party.Attribute, Value: showParty(party),
			})
		}
		conflicts = append(conflicts, conflict)
	}
	return conflicts
}
