package aci

import (
	"slices"
	"strings"

	"github.com/netdrift/netdrift/internal/platform"
	"github.com/netdrift/netdrift/internal/text/jsondoc"
	"github.com/netdrift/netdrift/model"
)

// A tree from a collector, or from a snapshot, records under readNode how it was read.
// In JSON that is the member readMember beside imdata, with a list of strings for each of readLists.
const (
	readNode   = "@read"
	readMember = "netdrift"

	rootsList   = "roots"   // the roots that the tree holds
	refusedList = "refused" // the class lists that the APIC refused, or left empty
	rolesList   = "roles"   // from the login's answer, each as DOMAIN/ROLE
	signerList  = "signer"  // the user's name, if requests were signed and so there was no login
)

var readLists = []string{rootsList, refusedList, rolesList, signerList}

var _ platform.Scoped = (*Platform)(nil)

func recorded(tree model.Node, list string) (values []string) {
	for entry := range tree.Get(readNode).Children() {
		if entry.Schema.Name == list {
			values = append(values, entry.Value())
		}
	}
	slices.Sort(values)
	return values
}

func (p *Platform) decodeRead(record *jsondoc.Value) model.Node {
	schema := p.schema.Child(readNode)
	var builder model.Builder
	builder.Start(schema.Step())
	for _, list := range readLists {
		for value := range record.Get(list).All() {
			builder.Add(schema.Child(list).Leaf(value.String()))
		}
	}
	return builder.Finish()
}

func encodeRead(tree model.Node) jsondoc.Value {
	record := object(readMember)
	for _, name := range readLists {
		list := jsondoc.Value{Kind: jsondoc.Array}
		for _, value := range recorded(tree, name) {
			list.Items = append(list.Items, text("", value))
		}
		if len(list.Items) > 0 {
			record.Set(name, list)
		}
	}
	return *record
}

// Unread implements platform.Scoped.
func (*Platform) Unread(live model.Node) (gaps platform.Coverage) {
	refused := recorded(live, refusedList)
	for _, list := range classLists {
		if slices.Contains(refused, list.root) {
			detail := "the account may not list the " + list.name + ", so new ones are not noticed; " + prescription
			gaps = append(gaps, platform.Gap{Attribute: list.name, Reason: platform.Denied, Detail: detail})
		}
	}
	return append(gaps, unreadSites(live)...)
}

// extent says how much of an object a tree holds.
type extent uint8

const (
	unread       extent = iota
	objectOnly          // from a list: its properties, and nothing below it
	configurable        // its subtree, with the configurable properties
	everything          // its subtree, with all properties
)

// scope is the roots of one tree. A file that does not name its roots is taken to hold the whole fabric.
type scope map[string]extent

func scopeOf(tree model.Node) scope {
	if !tree.Get(readNode).Exists() {
		return scope{"uni": configurable}
	}
	s := scope{}
	for _, root := range recorded(tree, rootsList) {
		dn, _, _ := strings.Cut(root, "?")
		switch {
		case strings.HasSuffix(root, allProperties):
			s[dn] = everything
		case strings.HasSuffix(dn, "*") && !strings.HasSuffix(root, withChildren):
			s[dn] = objectOnly
		default:
			s[dn] = max(s[dn], configurable)
		}
	}
	return s
}

func (s scope) extentOf(rns []string) extent {
	last := len(rns) - 1
	e := s[strings.Join(rns[:last], "/")+"/"+rnPrefix(rns[last])+"*"]
	for i := range rns {
		e = max(e, s[strings.Join(rns[:i+1], "/")])
	}
	return e
}

// rescoper carries a baseline from one scope to another.
type rescoper struct {
	before, now scope
	above       map[string]bool // the DNs that have a root of either scope below them
}

// Rescope implements platform.Scoped. After a change of the account's roles the baseline starts anew,
// because there is no telling which objects only came into view or left it.
func (p *Platform) Rescope(baseline, live model.Node) model.Node {
	if !baseline.HasChildren() {
		return baseline // an empty baseline is what strict compares with
	}
	before, now := accountOf(baseline), accountOf(live)
	if before.known() && now.known() && !slices.Equal(before.roles, now.roles) {
		return live
	}
	if !baseline.Get(readNode).Same(live.Get(readNode)) {
		r := rescoper{before: scopeOf(baseline), now: scopeOf(live), above: map[string]bool{}}
		r.noteAncestors(r.before)
		r.noteAncestors(r.now)
		baseline = r.children(nil, baseline, live)
	}
	for _, name := range ownNodes {
		if !baseline.Get(name).Same(live.Get(name)) {
			baseline = platform.WithChild(baseline, p.schema.Child(name).Step(), live.Get(name))
		}
	}
	return baseline
}

func (r *rescoper) noteAncestors(s scope) {
	for dn := range s {
		rns := SplitDN(dn)
		for i := range rns {
			r.above[strings.Join(rns[:i], "/")] = true
		}
	}
}

func (r *rescoper) children(rns []string, old, live model.Node) model.Node {
	result := old
	for step := range old.Differences(live) {
		if isObject(step.Schema) {
			child := r.object(append(slices.Clip(rns), rnOf(step)), old.Child(step), live.Child(step))
			result = platform.WithChild(result, step, child)
		}
	}
	return result
}

// object returns what the baseline holds from now on, given the old and the live object. Either may be absent.
func (r *rescoper) object(rns []string, old, live model.Node) model.Node {
	before, now := r.before.extentOf(rns), r.now.extentOf(rns)
	readBothTimes := before != unread && now != unread
	switch {
	case readBothTimes && old.Exists() != live.Exists():
		return old // it was really added or deleted
	case !r.above[strings.Join(rns, "/")] && readBothTimes && before == now:
		return old
	case !r.above[strings.Join(rns, "/")]:
		return live
	}
	if !old.Exists() {
		old = live.Empty()
	}
	result := r.children(rns, old, live)
	if !readBothTimes || before != now {
		for step := range old.Differences(live) {
			if !isObject(step.Schema) {
				result = platform.WithChild(result, step, live.Child(step))
			}
		}
	}
	if !live.Exists() && !result.HasChildren() {
		return model.Node{}
	}
	return result
}
