package compare

import (
	"slices"
	"strconv"
	"strings"

	"github.com/netdrift/netdrift/model"
)

// walker holds claims against one tree. Where it is given the same node of another tree,
// it passes over the children in which the two agree.
type walker struct {
	tree     model.Node
	policy   model.Policy
	findings []model.Finding
}

func (w *walker) visit(claim *model.Claim, live, other model.Node, within scope) {
	if !live.Exists() {
		live, other = w.twin(claim), (model.Node{})
		if !live.Exists() {
			w.absent(claim, within, false)
			return
		}
	}
	switch claim.Demand() {
	case model.Valued:
		if live.Schema.Shape == model.Leaf && !claim.Accepts(live.Value()) {
			w.report(model.Changed, claim, claim.Value(), live.Value())
		}
	case model.Forbidden:
		w.report(model.Changed, claim, "false", "true")
	case model.Removed:
		if w.stillPresent(claim, live) {
			w.report(model.Stale, claim, "", live.Value())
		}
	default:
		if within.kind != "" && claim.Demand() == model.Passing && onlyTolerates(claim) {
			other = (model.Node{})
			if !holdsTolerated(claim, live) {
				w.extra(claim.Path(), live, within)
				return
			}
		}
		if respelt, ok := claim.Respelt(live); ok {
			live, other = respelt, model.Node{}
		}
		w.below(claim, live, other, within.enter(claim))
	}
}

// visitChild visits a claim directly below parent, which has a say in what the claim's absence means.
func (w *walker) visitChild(claim *model.Claim, parent, other model.Node, within scope) {
	live := parent.Child(claim.Step())
	if !live.Exists() && parent.Displaces(claim.Step().Schema) {
		w.absent(claim, within, true)
		return
	}
	w.visit(claim, live, other, within)
}

func (w *walker) twin(claim *model.Claim) model.Node {
	path := claim.Twin()
	if path == nil {
		return model.Node{}
	}
	root := claim
	for root.Parent() != nil {
		root = root.Parent()
	}
	if root.At(path).Owner() != nil {
		return model.Node{} // declared in its own right, it says nothing about this node
	}
	return w.tree.At(path)
}

func (w *walker) below(claim *model.Claim, live, other model.Node, within scope) {
	if other.Exists() {
		w.differences(claim, live, other, within)
		return
	}
	for _, child := range claim.Children() {
		w.visitChild(child, live, model.Node{}, within)
	}
	if within.kind != "" || len(claim.Collections()) > 0 {
		for child := range live.Children() {
			if step, ok := ownStep(claim, child.Step); ok && claim.Child(step) == nil {
				w.undeclared(claim, step, child, within)
			}
		}
	}
	for _, collection := range claim.Collections() {
		w.order(claim, collection, live)
		w.count(claim, collection, live)
	}
}

func (w *walker) differences(claim *model.Claim, live, other model.Node, within scope) {
	var moved, inChoices []*model.Schema
	for step := range live.Differences(other) {
		node := live.Child(step)
		if child := claim.Child(step); child != nil {
			w.visitChild(child, live, other.Child(step), within)
			for _, dependent := range child.Dependents() {
				w.visitChild(dependent, live, model.Node{}, within)
			}
		} else if node.Exists() {
			w.undeclared(claim, node.Step, node, within)
		}
		if len(step.Schema.Cases) > 0 && !slices.Contains(inChoices, step.Schema) {
			inChoices = append(inChoices, step.Schema)
			w.visitExcluded(claim, step.Schema, live, within)
		}
		if step.Schema.Ordered && !slices.Contains(moved, step.Schema) {
			if was := other.Child(step); was.Exists() != node.Exists() || was.Place() != node.Place() {
				moved = append(moved, step.Schema)
			}
		}
	}
	for _, collection := range claim.Collections() {
		if slices.Contains(moved, collection.Schema) {
			w.order(claim, collection, live)
		}
		w.count(claim, collection, live)
	}
}

// visitExcluded visits the absent claims whose defaults depend on whether a sibling of that schema is there.
func (w *walker) visitExcluded(parent *model.Claim, sibling *model.Schema, live model.Node, within scope) {
	for _, child := range parent.Children() {
		if step := child.Step(); step.Schema.Excludes(sibling) && !live.Child(step).Exists() {
			w.visitChild(child, live, model.Node{}, within)
		}
	}
}

// ownStep translates the step of a twin's child into the claim's part of the schema.
func ownStep(claim *model.Claim, step model.Step) (model.Step, bool) {
	parent := claim.Step().Schema
	if step.Schema.Parent() == parent {
		return step, true
	}
	if own := parent.Child(step.Schema.Name); own != nil {
		return own.Step(step.Keys()...), true
	}
	return model.Step{}, false
}

// absent reports, for each owner with an unmet claim at or below top, the topmost absent node that it owns.
// If top is displaced by another case of its choice, no default holds at or below it.
func (w *walker) absent(top *model.Claim, within scope, displaced bool) {
	type place struct {
		claim *model.Claim
		owner *model.Owner
	}
	var reported map[place]bool
	var walk func(claim *model.Claim)
	walk = func(claim *model.Claim) {
		if twin := w.twin(claim); twin.Exists() {
			w.visit(claim, twin, model.Node{}, within)
			return
		}
		if claim.Demand() == model.Disputed {
			return
		}
		if !claim.MayBeAbsent() || displaced && claim.RestsOnDefault() {
			at := place{topmostOwned(claim, top), claim.Owner()}
			if !reported[at] {
				if reported == nil {
					reported = map[place]bool{}
				}
				reported[at] = true
				w.missing(at.claim, claim)
			}
		}
		for _, child := range claim.Children() {
			walk(child)
		}
	}
	start := len(w.findings)
	walk(top)
	w.fold(top, start)
}

func topmostOwned(unmet, top *model.Claim) *model.Claim {
	topmost := unmet
	for claim := unmet; claim != top.Parent(); claim = claim.Parent() {
		if claim.OwnedBy(unmet.Owner()) {
			topmost = claim
		}
	}
	return topmost
}

func (w *walker) missing(at, unmet *model.Claim) {
	finding := model.Finding{Kind: model.Missing, Path: at.Path(), Owner: unmet.Owner(), Expected: at.Value(), Claim: at}
	if at.Owner() == unmet.Owner() {
		finding.Attribute = at.Attribute()
	}
	if finding.Attribute == "" && !at.IsTop() {
		finding.Attribute = onlyAttribute(at, unmet)
	}
	w.findings = append(w.findings, finding)
}

// onlyAttribute returns unmet's attribute if no other of its owner needs anything below at.
func onlyAttribute(at, unmet *model.Claim) string {
	for claim := range at.All() {
		if claim.Owner() == unmet.Owner() && !claim.MayBeAbsent() && !strings.HasPrefix(claim.Attribute()+".", unmet.Attribute()+".") {
			return ""
		}
	}
	return unmet.Attribute()
}

// stillPresent reports whether something that is to be gone is still there.
func (w *walker) stillPresent(claim *model.Claim, live model.Node) bool {
	if live.Schema.Shape == model.Leaf && claim.Value() != "" && !claim.Accepts(live.Value()) {
		return false
	}
	settings, _ := w.contents(claim.Path(), live)
	return settings
}

func (w *walker) order(claim *model.Claim, collection *model.Collection, live model.Node) {
	var present []model.Node
	for _, step := range collection.Order {
		if entry := live.Child(step); entry.Exists() {
			present = append(present, entry)
		}
	}
	byPlace := func(a, b model.Node) int { return a.Place() - b.Place() }
	if slices.IsSortedFunc(present, byPlace) {
		return
	}
	finding := model.Finding{
		Kind: model.Reordered, Path: claim.Path().Append(collection.Schema.Step()),
		Owner: collection.Owner, Attribute: collection.Attribute, Expected: listKeys(present),
	}
	for _, entry := range present {
		finding.Order = append(finding.Order, entry.Step)
	}
	slices.SortFunc(present, byPlace)
	finding.Actual = listKeys(present)
	w.findings = append(w.findings, finding)
}

// count compares the number of a list's entries, where some that are declared have lost their keys.
func (w *walker) count(claim *model.Claim, collection *model.Collection, live model.Node) {
	if collection.Unnamed == 0 {
		return
	}
	parent := claim.Path()
	declared, others := 0, 0
	for entry := range live.Children() {
		step, ok := ownStep(claim, entry.Step)
		switch {
		case !ok || step.Schema != collection.Schema || collection.Selects != nil && !collection.Selects(entry):
		case claim.Child(step) != nil:
			declared++
		case !w.policy.Foreign(parent.Append(step), entry):
			others++
		}
	}
	if others != collection.Unnamed {
		w.findings = append(w.findings, model.Finding{
			Kind: model.Changed, Path: parent.Append(collection.Schema.Step()), Claim: claim.Child(collection.Schema.Step()),
			Owner: collection.Owner, Attribute: collection.Attribute,
			Expected: entries(declared + collection.Unnamed), Actual: entries(declared + others),
		})
	}
}

func entries(count int) string {
	if count == 1 {
		return "1 entry"
	}
	return strconv.Itoa(count) + " entries"
}

func listKeys(entries []model.Node) string {
	keys := make([]string, len(entries))
	for i, entry := range entries {
		keys[i] = strings.Join(entry.Keys(), " ")
	}
	return strings.Join(keys, ", ")
}

func (w *walker) report(kind model.Kind, claim *model.Claim, expected, actual string) {
	w.findings = append(w.findings, model.Finding{
		Kind: kind, Path: claim.Path(), Owner: claim.Owner(), Attribute: claim.Attribute(),
		Expected: expected, Actual: actual, Claim: claim,
	})
}
