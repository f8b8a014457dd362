package iosxe

import (
	"errors"
	"slices"
	"strings"

	"github.com/netdrift/netdrift/internal/platform"
	"github.com/netdrift/netdrift/internal/platform/iosxe/running"
	"github.com/netdrift/netdrift/model"
)

const (
	// firstReleaseThatDeletesValues is the first whose update removes the leaf-list entries that it drops.
	firstReleaseThatDeletesValues = "0.7.0"

	refusedSecret = "it involves a secret, which netdrift does not hold"
)

var errSecret = errors.New(refusedSecret)

const withdrawsPrefix = "removing it would withdraw a prefix that BGP announces"

// harmfulRemovals lists the nodes whose "no" command does more than undo, or is refused.
var harmfulRemovals = []struct{ place, why string }{
	{spanningTreeVLAN, "removing a VLAN's entry turns spanning tree off for that VLAN"},
	{"native/aaa/new-model", "a device refuses to remove aaa new-model, or drops all its AAA settings with it"},
	{"native/line/aux", "a device refuses to remove its auxiliary line"},
	{"native/line/console", "a device refuses to remove its console line"},
	{"network/with-mask", withdrawsPrefix},
	{"network/no-mask", withdrawsPrefix},
	{"ipv6-unicast/network", withdrawsPrefix},
	{"aggregate-address", withdrawsPrefix},
}

var _ platform.Repairer = (*Platform)(nil)

// Fix implements platform.Platform. It gives a gNMI Set and a NETCONF edit-config that do the same.
func (p *Platform) Fix(finding model.Finding, live model.Node) platform.Fix {
	fix := platform.Fix{ApplyFails: whyApplyFails(finding)}
	isLong := inLongList(finding, live)
	if isLong {
		finding, live = p.aroundEntry(finding, live)
	}
	r, err := p.repaired([]model.Finding{finding}, live)
	if err != nil {
		fix.Refusal = err.Error()
		return fix
	}
	fix.Edits = r.forward.edits()
	if isLong { // these would write the whole list
		fix.Edits = slices.DeleteFunc(fix.Edits, func(edit platform.Edit) bool { return edit.Protocol == "gnmi" && edit.Operation != "update" })
	}
	return fix
}

// Scope implements platform.Repairer. gNMI can remove from a leaf-list, or put a list in order, only by writing all of it.
func (*Platform) Scope(finding model.Finding, _ model.Node) model.Path {
	isPlaced := finding.Kind == model.Missing || finding.Kind == model.Reordered
	if s := finding.Path.Last().Schema; s != nil && (s.Shape == model.LeafList || s.Ordered && isPlaced) {
		return finding.Path.Parent().Append(s.Step())
	}
	return finding.Path
}

// Repair implements platform.Repairer.
func (p *Platform) Repair(findings []model.Finding, live model.Node) platform.Repair {
	r, err := p.repaired(findings, live)
	if err != nil {
		return platform.Repair{Refusal: err.Error()}
	}
	back := transitionBetween(r.after, r.before, r.targets)
	if back.writesSecret {
		return platform.Repair{Edits: r.forward.edits(), UndoRefusal: refusedSecret, Nodes: back.nodes}
	}
	return platform.Repair{Edits: r.forward.edits(), Undo: back.edits(), Nodes: back.nodes}
}

// repair is a tree before and after some findings are repaired.
type repair struct {
	before, after model.Node
	targets       map[string]bool // the identities of the findings' paths
	forward       *transition
}

func (p *Platform) repaired(findings []model.Finding, live model.Node) (*repair, error) {
	r := &repair{before: live, after: live, targets: map[string]bool{}}
	// A list is put in order before entries are added to it, since each goes before the one that is to follow it.
	reorders := slices.DeleteFunc(slices.Clone(findings), func(f model.Finding) bool { return f.Kind != model.Reordered })
	others := slices.DeleteFunc(slices.Clone(findings), func(f model.Finding) bool { return f.Kind == model.Reordered })
	for _, finding := range slices.Concat(reorders, others) {
		if err := p.apply(r, finding); err != nil {
			return nil, err
		}
		r.targets[finding.Path.Identity()] = true
	}
	r.forward = transitionBetween(r.before, r.after, r.targets)
	switch {
	case r.forward.needsSecret:
		return nil, errSecret
	case len(r.forward.nodes) == 0:
		return nil, errors.New("no edit would change it")
	}
	return r, nil
}

// apply changes r.after so that the finding no longer holds.
func (p *Platform) apply(r *repair, finding model.Finding) error {
	path := finding.Path
	switch {
	case len(path) == 0:
		return errors.New("it concerns the whole configuration")
	case running.Holds(path[0].Schema):
		return errors.New("netdrift never sends CLI, and gives lines to paste only if it knows all their values and they do no harm")
	case path.Masked() || path.Last().Schema.Secret:
		return errSecret
	case slices.ContainsFunc(path, func(s model.Step) bool { return s.Schema.Adopted() && s.Schema.Shape == model.List }):
		return errors.New("it lies in a list that is in no known model, so the keys are not known")
	case finding.Kind == model.Reordered:
		r.after = inOrder(r.after, path, finding.Order)
		return nil
	}

	// A finding may be about a node that the device shows only as its twin. The edit names the declared node.
	r.before, r.after = withFinding(finding, r.before), withFinding(finding, r.after)
	if finding.Kind == model.Stale || finding.Kind == model.Unmanaged || finding.Claim != nil && finding.Claim.Demand().Negative() {
		return p.remove(r, path)
	}
	if finding.Claim == nil {
		return errors.New("no intent declares what is to be written")
	}
	if describesVLANs(finding.Claim) {
		return errors.New("the resource only adds or removes VLANs, so the trunk's whole list is not known")
	}
	wanted, complete := finding.Claim.Wanted(finding.Owner)
	if !complete || !wanted.Exists() {
		return errors.New("part of what is to be written is secret, write-only or not known")
	}
	r.after = withoutRivals(r.after, finding.Claim)
	r.after = r.after.With(path.Parent(), r.after.At(path).Merge(wanted))
	if order := orderAround(finding.Claim, r.after); order != nil {
		r.after = inOrder(r.after, path.Parent().Append(wanted.Schema.Step()), order)
	}
	return nil
}

// withoutRivals removes the other cases of a choice that have displaced a claim's default. A device drops them
// when the default is written, so undoing the repair must bring them back.
func withoutRivals(tree model.Node, claim *model.Claim) model.Node {
	if !claim.RestsOnDefault() {
		return tree
	}
	path := claim.Path()
	for sibling := range tree.At(path.Parent()).Children() {
		if path.Last().Schema.Excludes(sibling.Schema) {
			tree = tree.Without(path.Parent().Append(sibling.Step))
		}
	}
	return tree
}

func (p *Platform) remove(r *repair, path model.Path) error {
	node := existingOrEmpty(r.before, path)
	parent, unwanted := path.Parent(), []model.Node{node}
	if placeOf(node.Schema).is(spanningTreeVLAN) && node.HasChildren() {
		parent, unwanted = path, node.Sorted() // its settings can go, if the entry stays
	}
	for _, node := range unwanted {
		at := parent.Append(node.Step)
		if why := p.whyNotRemove(at, node); why != "" {
			return errors.New(why)
		}
		r.after = r.after.Without(at)
	}
	return nil
}

// whyNotRemove looks at a node and all below it.
func (p *Platform) whyNotRemove(path model.Path, node model.Node) string {
	at := placeOf(node.Schema)
	for _, harmful := range harmfulRemovals {
		if at.is(harmful.place) {
			return harmful.why
		}
	}
	switch {
	case node.Schema.Secret || node.Masked() || platform.Hides(node.Value()):
		return refusedSecret
	case p.Foreign(path, node):
		return "it holds something that the device made itself"
	case at.is("native/line/vty") && slices.Equal(node.Keys(), []string{"0"}):
		return "removing the first terminal lines would lock administrators out"
	case at.is("native/interface/*") && isPhysical(node.Step):
		return "a physical interface cannot be removed"
	}
	for _, child := range node.Sorted() {
		if why := p.whyNotRemove(path.Append(child.Step), child); why != "" {
			return why
		}
	}
	return ""
}

func isPhysical(entry model.Step) bool {
	return isEthernet(entry.Schema) && !strings.Contains(strings.Join(entry.Keys(), ""), ".")
}

func isEthernet(interfaces *model.Schema) bool {
	return strings.Contains(interfaces.Name, "Ethernet") || strings.Contains(interfaces.Name, "GigE")
}

// orderAround returns an entry that has been added and the declared entry that is to follow it, or nil if none is.
func orderAround(added *model.Claim, tree model.Node) []model.Step {
	parent := tree.At(added.Parent().Path())
	for _, collection := range added.Parent().Collections() {
		at := slices.IndexFunc(collection.Order, added.Step().Is)
		if at < 0 {
			continue
		}
		for _, next := range collection.Order[at+1:] {
			if parent.Child(next).Exists() {
				return []model.Step{added.Step(), next}
			}
		}
	}
	return nil
}

// inOrder returns a tree in which each of these entries of a list comes before the next. It moves no other entry.
func inOrder(tree model.Node, list model.Path, order []model.Step) model.Node {
	parent, schema := tree.At(list.Parent()), list.Last().Schema
	entries := entriesOf(parent, schema)
	indexOf := func(step model.Step) int {
		return slices.IndexFunc(entries, func(entry model.Node) bool { return entry.Is(step) })
	}
	for i := len(order) - 2; i >= 0; i-- {
		if at, next := indexOf(order[i]), indexOf(order[i+1]); next >= 0 && at > next {
			entry := entries[at]
			entries = slices.Insert(slices.Delete(entries, at, at+1), next, entry)
		}
	}

	var builder model.Builder
	builder.Start(parent.Step)
	for _, child := range parent.Sorted() {
		if child.Schema != schema {
			builder.Add(child)
		}
	}
	for _, entry := range entries {
		builder.Add(entry)
	}
	if len(list) == 1 {
		return builder.Finish()
	}
	return tree.With(list.Parent().Parent(), builder.Finish())
}

func entriesOf(parent model.Node, list *model.Schema) []model.Node {
	return slices.DeleteFunc(parent.Sorted(), func(n model.Node) bool { return n.Schema != list })
}

func whyApplyFails(finding model.Finding) string {
	s := finding.Path.Last().Schema
	switch {
	case finding.Kind == model.Unmanaged:
		return "no resource declares it"
	case running.Holds(s):
		return "the provider sends the text of " + cliResource + " only when that changes; use -replace"
	case finding.Kind == model.Reordered:
		return "the provider merges, which leaves the order as it is"
	case finding.Kind != model.Stale || s == nil:
	case s.Shape == model.List && finding.Claim == nil:
		return "the provider does not look at entries that the resource does not declare"
	case s.Shape == model.LeafList && finding.Owner != nil && finding.Owner.Release != "" &&
		compareReleases(finding.Owner.Release, firstReleaseThatDeletesValues) < 0:
		return "provider releases before " + firstReleaseThatDeletesValues + " only merge into this list, and never delete an entry"
	}
	return ""
}
