// Package codify works out the Terraform code that would keep a change which was made on a device.
//
// A platform proposes drafts of resources. Each draft is declared and compared like any intent,
// and only one that ends the finding, and raises no other, is printed.
package codify

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/netdrift/netdrift/compare"
	"github.com/netdrift/netdrift/intent"
	"github.com/netdrift/netdrift/internal/assess"
	"github.com/netdrift/netdrift/internal/platform"
	"github.com/netdrift/netdrift/model"
)

// maxSteps bounds the resources and attributes that one finding may lead to.
const maxSteps = 500

// An Edit is a resource to add, to change or to remove.
type Edit struct {
	Resource model.Resource // as it should be, without its secrets
	Findings []string       // what it keeps, each as "ID: KIND PATH"
	Target   string

	New, Removed bool
	ImportID     *string       // of a new resource, if it is known
	Changed      []string      // of a changed resource, the attributes to write anew
	Place        *intent.Place // of its block or, for a new resource, of the block around it; nil if the code was not read
	Beside       string        // for a new resource, the address of the resource around it

	codifier  platform.Codifier
	sensitive []string // the target's values that Terraform marks as sensitive
}

// A Session codifies findings of one target. Each one builds on the edits for those before it.
type Session struct {
	Edits []*Edit
	// Unkept lists the parts of what was asked for which no resource can declare.
	Unkept []string

	target   assess.Target
	tree     model.Node
	codifier platform.Codifier
	first    *outcome // before any edit
	now      *outcome
}

// NewSession starts from a target's parts of its intents, which it does not change.
func NewSession(target assess.Target, parts []*assess.TargetIntent, tree model.Node) *Session {
	s := &Session{target: target, tree: tree}
	s.codifier, _ = target.Platform.(platform.Codifier)
	s.first = s.compare(append(slices.Clone(parts), &assess.TargetIntent{Kind: intent.KindState}))
	s.now = s.first
	return s
}

func (s *Session) compare(parts []*assess.TargetIntent) *outcome {
	o := &outcome{Expectation: assess.Expect(s.target, parts, s.tree), parts: parts, findings: map[string]model.Finding{}}
	for _, f := range compare.All(o.Claims, s.tree, compare.Options{}) {
		o.findings[f.Identity()] = f
	}
	return o
}

// Find returns the finding with an id. Any node of the tree is found as an unmanaged one, so that the ids of
// the daemon's findings against its baseline, and of its absorbed findings, need no daemon.
func (s *Session) Find(id string) (model.Finding, bool) {
	for _, f := range s.first.findings {
		if assess.ID(s.target.Name, f) == id {
			return f, true
		}
	}
	var search func(path model.Path, node model.Node) (model.Finding, bool)
	search = func(path model.Path, node model.Node) (model.Finding, bool) {
		for child := range node.Children() {
			f := model.Finding{Kind: model.Unmanaged, Path: path.Append(child.Step), Actual: child.Value()}
			if assess.ID(s.target.Name, f) == id {
				return f, true
			}
			if below, found := search(f.Path, child); found {
				return below, true
			}
		}
		return model.Finding{}, false
	}
	return search(nil, s.tree)
}

// Keep adds the edits that declare what the device has at a finding's node.
func (s *Session) Keep(f model.Finding) error {
	described := s.first.Describe(f, s.tree) // Its path shows no sensitive key.
	label := fmt.Sprintf("%s: %s %s", assess.ID(s.target.Name, f), f.Kind, described.GetPath())
	switch {
	case s.codifier == nil:
		return errors.New("its platform has no Terraform resources")
	case f.Owner != nil && f.Owner.Type == "":
		return fmt.Errorf("it is the rule %s of an intent file that declares it, not Terraform; change the rule", f.Owner.Address)
	case f.Kind == model.Reordered:
		return fmt.Errorf("put the entries of %s.%s in the device's order: %s", f.Owner.Address, f.Attribute, described.GetActual())
	case s.codifyUnchanged(f, label):
		return nil
	}

	before := s.now
	if !s.step(f, label) {
		return errors.New("no resource or attribute that netdrift knows can declare it")
	}
	failed := map[string]bool{}
	for range maxSteps {
		next, found := s.followUp(f, before, failed)
		if !found {
			return nil
		}
		if !s.step(next, label) {
			failed[next.Identity()] = true
			s.Unkept = append(s.Unkept, s.now.Describe(next, s.tree).GetPath())
		}
	}
	s.Unkept = append(s.Unkept, fmt.Sprintf("the rest of %s, past %d resources", described.GetPath(), maxSteps))
	return nil
}

// codifyUnchanged handles a node that needs no other value: an earlier edit covers it, or a refresh has put it into the state.
func (s *Session) codifyUnchanged(f model.Finding, label string) bool {
	if _, holds := s.now.findings[f.Identity()]; holds {
		return false
	}
	claim := s.now.Claims.Root().At(f.Path)
	if claim == nil || !claim.Demand().Positive() {
		return f.Kind != model.Unmanaged
	}
	for at := range s.now.resources(claim.Owner()) {
		if attribute, _, _ := strings.Cut(claim.Attribute(), "."); attribute != "" {
			s.record(s.now.parts[at.part], *s.now.resource(at), label, attribute)
			return true
		}
	}
	return f.Kind != model.Unmanaged
}

// followUp returns what is left to declare: a finding that an edit has raised, or a setting below the kept node.
func (s *Session) followUp(kept model.Finding, before *outcome, failed map[string]bool) (model.Finding, bool) {
	var raised []model.Finding
	for identity, f := range s.now.findings {
		if _, old := before.findings[identity]; !old && !failed[identity] {
			raised = append(raised, f)
		}
	}
	if len(raised) > 0 {
		return slices.MinFunc(raised, func(a, b model.Finding) int { return strings.Compare(a.Identity(), b.Identity()) }), true
	}
	return s.undeclared(kept.Path, s.tree.At(kept.Path), s.now.Claims.Root().At(kept.Path), failed)
}

// undeclared returns the first setting below a node on which there is no claim.
func (s *Session) undeclared(path model.Path, node model.Node, claim *model.Claim, failed map[string]bool) (model.Finding, bool) {
	if !node.Exists() || claim != nil && (claim.Demand() == model.Tolerated || claim.Demand() == model.Withheld) {
		return model.Finding{}, false
	}
	policy := s.target.Platform
	for _, child := range node.Sorted() {
		f := model.Finding{Kind: model.Unmanaged, Path: path.Append(child.Step), Actual: child.Value()}
		isDefault := child.Schema.Shape == model.Leaf && (child.Schema.IsKey() || child.Schema.IsDefault(child.Value()))
		if isDefault || failed[f.Identity()] || claim.Withholds(child.Schema) || policy.Foreign(f.Path, child) {
			continue
		}
		if claim.Child(child.Step) == nil && child.Schema.Shape != model.Container && policy.Reportable(f.Path, child) {
			return f, true
		}
		if below, found := s.undeclared(f.Path, child, claim.Child(child.Step), failed); found {
			return below, true
		}
	}
	return model.Finding{}, false
}

// step makes the one edit that ends a finding, and reports whether there is one.
func (s *Session) step(f model.Finding, label string) bool {
	around := s.now.ownerAround(f.Path)
	if f.Owner == nil {
		f.Owner = around
	}
	if f.Kind == model.Missing {
		return s.drop(f, label)
	}
	for _, at := range slices.Concat(slices.Collect(s.now.resources(f.Owner)), slices.Collect(s.now.others(f.Owner))) {
		for draft := range s.codifier.Amend(*s.now.resource(at), f, s.tree) {
			if s.amend(f, at, draft, label) {
				return true
			}
		}
	}
	// A second resource for what the first declares as a whole would have Terraform add and remove it in turn.
	if f.Kind == model.Changed || f.Kind == model.Stale && f.Attribute != "" && f.Claim == nil {
		return false
	}
	var declared []model.Resource
	for at := range s.now.others(nil) {
		declared = append(declared, *s.now.resource(at))
	}
	for draft := range s.codifier.Create(f.Path, s.tree, declared) {
		if s.create(f, draft, declared, label) {
			return true
		}
	}
	return false
}

func (s *Session) amend(f model.Finding, at position, draft platform.Draft, label string) bool {
	resource := *s.now.resource(at)
	resource.Attributes, resource.Unmasked = draft.Attributes.JSON(), ""
	resource.Release = s.now.Owners.Get(s.now.nameOf(at)).Release // Fewer attributes must not suggest another release.
	resource = assess.Redact(s.target.Platform, resource)
	if !s.try(f, s.now.with(at, &resource), 0) {
		return false
	}
	s.record(s.now.parts[at.part], resource, label, draft.Changed...)
	return true
}

func (s *Session) create(f model.Finding, draft platform.Draft, declared []model.Resource, label string) bool {
	resource := model.Resource{Type: draft.Type, Provider: s.target.Platform.Provider(), Release: draft.Release, Attributes: draft.Attributes.JSON()}
	resource.Address = freeAddress(draft.Type, f.Path, declared)
	if len(declared) > 0 {
		resource.Alias, resource.InstanceKey, resource.Device = declared[0].Alias, declared[0].InstanceKey, declared[0].Device
	}
	resource = assess.Redact(s.target.Platform, resource)
	last := len(s.now.parts) - 1
	if !s.try(f, s.now.with(position{last, len(s.now.parts[last].Resources)}, &resource), 1) {
		return false
	}
	edit := s.record(s.now.parts[last], resource, label)
	edit.New, edit.ImportID = true, draft.ImportID
	if around := s.first.ownerAround(f.Path); around != nil {
		edit.Beside, edit.Place = around.Address, s.first.placeOf(around)
	}
	return true
}

// try takes changed intents if they end the finding. added is how many more resources they should compare.
// They may make further entries stale, since an attribute that was not set now declares a whole list.
func (s *Session) try(f model.Finding, parts []*assess.TargetIntent, added int) bool {
	next := s.compare(parts)
	_, holds := next.findings[f.Identity()]
	undeclared := f.Kind == model.Unmanaged && next.Claims.Root().At(f.Path) == nil
	if holds || undeclared || int(next.Coverage.GetChecked()) < int(s.now.Coverage.GetChecked())+added ||
		len(next.Claims.Conflicts()) > len(s.now.Claims.Conflicts()) {
		return false
	}
	for identity, raised := range next.findings {
		_, old := s.now.findings[identity]
		if !old && (raised.Kind != model.Stale || f.Kind == model.Changed || f.Kind == model.Missing) {
			return false
		}
	}
	s.now = next
	return true
}

// record notes a resource's new form, in the edit that it has already if there is one.
func (s *Session) record(part *assess.TargetIntent, resource model.Resource, label string, changed ...string) *Edit {
	at := slices.IndexFunc(s.Edits, func(edit *Edit) bool { return edit.Resource.Address == resource.Address })
	if at < 0 {
		edit := &Edit{Target: s.target.Name, Place: part.Places.Block(resource.Address), codifier: s.codifier}
		for _, owner := range s.first.Owners.All() {
			if owner.Sensitive != nil {
				edit.sensitive = append(edit.sensitive, owner.Sensitive.Values...)
			}
		}
		at, s.Edits = len(s.Edits), append(s.Edits, edit)
	}
	edit := s.Edits[at]
	edit.Resource = resource
	edit.Changed = slices.Compact(slices.Sorted(slices.Values(append(edit.Changed, changed...))))
	if !slices.Contains(edit.Findings, label) {
		edit.Findings = append(edit.Findings, label)
	}
	return edit
}

var notInName = regexp.MustCompile(`[^a-z0-9]+`)

// freeAddress names a new resource after its node.
func freeAddress(resourceType string, path model.Path, declared []model.Resource) string {
	last := path.Last()
	name := strings.Trim(notInName.ReplaceAllString(strings.ToLower(last.Schema.Name[strings.LastIndexByte(last.Schema.Name, ':')+1:]), "_"), "_")
	address := resourceType + ".kept_" + name
	for n := 2; slices.ContainsFunc(declared, func(r model.Resource) bool { return r.Address == address }); n++ {
		address = fmt.Sprintf("%s.kept_%s_%d", resourceType, name, n)
	}
	return address
}
