package iosxe

import (
	"cmp"
	"slices"
	"strings"

	"github.com/netdrift/netdrift/internal/text/jsondoc"
	"github.com/netdrift/netdrift/model"
)

// A trunk's VLANs can be written as a list with "add", "remove" and "except". A device shows that as it was written
// until its next resync, and then only the result, or nothing if that is all VLANs. So results are compared.

const trunkVLANs = "trunk_allowed_vlans"

// trunkSuffixes follow trunkVLANs in the names of the attributes that say which VLANs are allowed.
var trunkSuffixes = []string{"", "_legacy", "_none", "_all", "_add", "_remove", "_except"}

// vlanList is what a resource or a device says of a trunk's VLANs.
type vlanList struct {
	base           ranges
	hasBase        bool
	added, removed ranges
	hasArithmetic  bool
	unreadable     bool
}

func (l *vlanList) read(text string) ranges {
	vlans, ok := parseRanges(text)
	l.unreadable = l.unreadable || !ok
	return vlans
}

func (l *vlanList) setBase(vlans ranges) {
	l.unreadable = l.unreadable || l.hasBase && l.base.String() != vlans.String()
	l.base, l.hasBase = vlans, true
}

// apply takes in one of the words add, remove and except.
func (l *vlanList) apply(word, text string) {
	l.hasArithmetic = true
	if word == "add" {
		l.added = l.added.union(l.read(text))
		return
	}
	l.removed = l.removed.union(l.read(text))
	if word == "except" && !l.hasBase {
		l.setBase(allVLANs)
	}
}

func (l *vlanList) result() ranges {
	base := l.base
	if !l.hasBase {
		base = allVLANs
	}
	return base.union(l.added).without(l.removed)
}

// shownVLANs reads one model's node below "allowed".
func shownVLANs(node model.Node) (l vlanList) {
	choices := node
	if node.Schema.Name == "vlan-v2" {
		choices = node.Get("vlan-choices")
	}
	if vlans := choices.Get("vlans"); vlans.Exists() {
		l.setBase(l.read(vlans.Value()))
	}
	if choices.Get("none").Exists() {
		l.setBase(nil)
	}
	if all := choices.Get("all"); all.Exists() {
		l.setBase(allVLANs)
		l.unreadable = l.unreadable || all.Value() == "false"
	}
	for _, word := range []string{"except", "add", "remove"} {
		if leaf := node.Get(word); leaf.Exists() {
			l.apply(word, leaf.Value())
		}
	}
	for entry := range node.Get("add-vlans").Children() {
		l.apply("add", strings.Join(entry.Keys(), ""))
	}
	return l
}

// allowedVLANs reads the node of the newer model, or else the node of the older model.
func allowedVLANs(allowed model.Node) vlanList {
	node := cmp.Or(allowed.Get("vlan-v2"), allowed.Get("vlan"))
	if !node.Exists() {
		return vlanList{}
	}
	return shownVLANs(node)
}

func isAllVLANs(text string) bool { return canonicalRanges(text) == allVLANs.String() }

// respellTrunk gives a trunk's VLANs as they are declared if the result is the same, and else as one list.
func respellTrunk(live, declared model.Node) model.Node {
	shown, wanted := allowedVLANs(live), allowedVLANs(declared)
	isOneModel := declared.Get("vlan-v2").Exists() != declared.Get("vlan").Exists()
	if !isOneModel || shown.unreadable {
		return live
	}
	result := shown.result().String()
	switch {
	case !wanted.unreadable && result == wanted.result().String():
		return copyUnder(live.Schema, declared)
	case !shown.hasArithmetic && !wanted.unreadable && !isAllVLANs(wanted.result().String()):
		return live // its own leaves tell the difference
	}
	list := "vlan/vlans"
	if declared.Get("vlan-v2").Exists() {
		list = "vlan-v2/vlan-choices/vlans"
	}
	path, err := live.Schema.ParsePath(list)
	if err != nil {
		return live
	}
	return live.Empty().With(path.Parent(), path.Last().Schema.Leaf(cmp.Or(result, "none")))
}

// declaredVLANs reads the attributes of iosxe_interface_switchport.
func declaredVLANs(values *jsondoc.Value) (l vlanList) {
	if vlans := cmp.Or(setValue(values, trunkVLANs), setValue(values, trunkVLANs+"_legacy")); vlans != nil {
		l.setBase(l.read(vlans.String()))
	}
	if values.Get(trunkVLANs+"_none").String() == "true" {
		l.setBase(nil)
	}
	if values.Get(trunkVLANs+"_all").String() == "true" {
		l.setBase(allVLANs)
	}
	for _, word := range []string{"except", "remove"} {
		if vlans := setValue(values, trunkVLANs+"_"+word); vlans != nil {
			l.apply(word, vlans.String())
		}
	}
	added := values.Get(trunkVLANs + "_add")
	if added.Is(jsondoc.Unknown) {
		l.apply("add", "")
	}
	for entry := range added.All() {
		l.apply("add", entry.Get("vlans").String())
	}
	return l
}

func holdsUnknown(value *jsondoc.Value) bool {
	for item := range value.All() {
		if holdsUnknown(item) {
			return true
		}
	}
	return value.Is(jsondoc.Unknown)
}

// setValue returns an attribute unless it is null.
func setValue(values *jsondoc.Value, name string) *jsondoc.Value {
	if value := values.Get(name); !value.Is(jsondoc.Null) {
		return value
	}
	return nil
}

// trunkArithmetic declares the result of add, remove and except, and takes the attributes that it covers out of values.
func (d *declaration) trunkArithmetic(c model.Cursor, values *jsondoc.Value) {
	l := declaredVLANs(values)
	path, err := c.Schema().ParsePath("trunk/allowed/vlan-v2/vlan-choices/vlans")
	isUnknown := func(suffix string) bool { return holdsUnknown(values.Get(trunkVLANs + suffix)) }
	if !l.hasArithmetic || err != nil || l.unreadable && !slices.ContainsFunc(trunkSuffixes, isUnknown) {
		return
	}
	for _, suffix := range trunkSuffixes {
		values.Delete(trunkVLANs + suffix)
	}
	v2 := d.reach(c.As(trunkVLANs), path.Parent().Parent(), false)
	for _, name := range []string{"add-vlans", "remove", "except"} {
		v2.Child(v2.Schema().Child(name).Step()).Tolerate()
	}
	list := d.reach(v2, path[len(path)-2:], false)
	switch result := l.result().String(); {
	case l.unreadable:
		d.skipUnknown(trunkVLANs)
		list.Up().Tolerate()
		list.Withhold()
	case !l.hasBase:
		l.declareWithoutBase(list)
	case isAllVLANs(result):
		list.Want(result).Optional()
	case result == "":
		list.Up().Child(list.Up().Schema().Child("none").Step()).Require()
	default:
		list.Want(result)
	}
}

// declareWithoutBase declares only that the added VLANs are allowed and the removed ones are not.
// The value is then a description, which no fix writes.
func (l *vlanList) declareWithoutBase(list model.Cursor) {
	added := l.added.without(l.removed)
	var description []string
	if len(added) > 0 {
		description = append(description, "with "+added.String())
	}
	if len(l.removed) > 0 {
		description = append(description, "without "+l.removed.String())
	} else {
		list.Optional()
	}
	list.Using(func(_, shown string) bool {
		vlans, _ := parseRanges(shown) // "none" has none
		return len(added.without(vlans)) == 0 && vlans.without(l.removed).String() == vlans.String()
	}).Want(strings.Join(description, ", ")).Keep()
}

// describesVLANs reports whether a claim's value is that of declareWithoutBase.
func describesVLANs(claim *model.Claim) bool {
	_, isList := parseRanges(claim.Value())
	return claim.Demand() == model.Valued && placeOf(claim.Step().Schema).is("vlan-choices/vlans") && !isList
}
