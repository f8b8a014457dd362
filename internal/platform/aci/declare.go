package aci

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/netdrift/netdrift/internal/platform"
	"github.com/netdrift/netdrift/model"
)

// Declare implements platform.Platform.
func (*Platform) Declare(claims *model.Claims, owner *model.Owner, resource model.Resource, live model.Node) platform.Coverage {
	if resource.Provider == ndoProvider {
		return declareOnSite(claims.For(owner), siteResourceOf(resource), live)
	}
	d := interpret(resource)
	if resource.InferredParent {
		d.awaitParent(live)
	}
	for _, top := range d.tops {
		d.claim(place{cursor: claims.For(owner), live: live, tree: live}, top, true)
	}
	return d.gaps
}

// place is one object in both the claims and the live tree.
type place struct {
	cursor model.Cursor
	live   model.Node
	rns    []string
	depth  int        // how many of the rns the tree has
	tree   model.Node // the whole of it
}

func (d *declaration) claim(at place, o *declared, isTop bool) {
	for i, rn := range o.rns {
		class := ""
		if i == len(o.rns)-1 && o.class != nil {
			class = o.class.name
		}
		if !d.descend(&at, class, rn, o.attribute) {
			return
		}
	}
	if o.presence == required && d.unseen(at, o.class.name, o.attribute) {
		return
	}
	if o.presence == tolerated {
		at.cursor.Tolerate()
		return
	}
	if isTop && o.presence != borrowed {
		at.cursor = at.cursor.Own()
	}
	switch cursor := at.cursor.As(o.attribute); o.presence {
	case deleted:
		cursor.Remove()
		return
	case required:
		cursor.Require()
	default:
	}

	kept := o.kept || staysByDesign(o.class, at.rns)
	if kept || o.presence == mentioned {
		at.cursor.Keep()
	}
	schema := at.cursor.Schema()
	d.claimProperties(at, o, kept)
	for _, c := range o.collections {
		switch list := schema.Child(objectPrefix + c.class); {
		case list == nil:
		case c.unknown:
			at.cursor.WithholdAll(list)
		default:
			at.cursor.As(c.attribute).Whole(list, nil)
		}
	}
	for _, child := range o.children {
		d.claim(at, child, o.presence == borrowed)
	}
}

// descend moves to a child. If that cannot be named, it notes a gap and reports false.
func (d *declaration) descend(at *place, class, rn, attribute string) bool {
	step, problem := locate(at.cursor.Schema(), at.live, class, rn)
	if problem != "" {
		d.gap(attribute, platform.Unsupported, problem)
		return false
	}
	at.cursor, at.live, at.rns = at.cursor.Child(step), at.live.Child(step), append(slices.Clip(at.rns), rn)
	if at.live.Exists() {
		at.depth++
	}
	return true
}

// unseen reports whether an object is absent for an account that may be unable to see it, and then notes a gap.
func (d *declaration) unseen(at place, class, attribute string) bool {
	if at.live.Exists() {
		return false
	}
	reason, detail := accountOf(at.tree).whyUnseen(class, at.rns, at.depth)
	if reason != "" {
		d.gap(attribute, reason, detail)
		at.cursor.Withhold()
	}
	return reason != ""
}

func (d *declaration) claimProperties(at place, o *declared, kept bool) {
	schema := at.cursor.Schema()
	for _, p := range o.properties {
		leaf := schema.Child(p.name)
		if leaf == nil {
			d.gap(p.attribute, platform.Unsupported, errBadName.Error())
			continue
		}
		cursor := at.cursor.Child(leaf.Step()).As(p.attribute)
		if equal := rewriteRule(leaf, at.rns, p.value); equal != nil {
			cursor.Using(equal)
		}
		cursor.Want(strings.Clone(p.value))
		// A marked property may be a secret that the tables lack. The APIC answers every other, also when it is empty.
		if cursor.Claim().HasSensitiveValue() && strings.Contains(p.attribute, "content.") {
			cursor.Optional()
		}
		// A value that is no longer declared can be called stale only if its absence would show.
		if kept || !o.class.hasKnownDefault(p.name) {
			cursor.Keep()
		}
	}
	for _, p := range o.noFlags {
		isSetElsewhere := slices.ContainsFunc(o.properties, func(other property) bool { return other.name == p.name })
		if leaf := schema.Child(p.name); leaf != nil && !isSetElsewhere && o.presence == required {
			at.cursor.Child(leaf.Step()).As(p.attribute).Optional().Keep().Want("")
		}
	}
}

// locate returns the step to an object. With no class it is only a part of a DN: its class
// is then guessed from the rn, unless the live tree has another there.
func locate(parent *model.Schema, live model.Node, class, rn string) (step model.Step, problem string) {
	guess := GuessClass(className(parent), rn)
	step = objectStep(parent, cmp.Or(class, guess), rn)
	if step.Schema == nil {
		return step, "no class can have that name"
	}
	if live.Child(step).Exists() || class != "" && lookupClass(class).known() {
		return step, ""
	}
	for sibling := range live.Children() {
		switch {
		case !isObject(sibling.Schema):
		case class == "" && sibling.Is(objectStep(parent, className(sibling.Schema), rn)):
			return sibling.Step, ""
		case !isNameless(sibling):
		case sibling.Schema == step.Schema, class == "" && (guess == unknownClass || strings.HasSuffix(rn, "-"+sibling.Get("name").Value())):
			problem = "the answer gives no rn for class " + className(sibling.Schema) + "; ask with rsp-prop-include=all"
		}
	}
	return step, problem
}

// Environment sums up what Declare looks up: the objects whose class would be guessed wrong, what the account sees,
// and what an orchestrator has deployed.
func (*Platform) Environment(live model.Node) string {
	account := accountOf(live)
	facts := slices.Concat(account.roles, recorded(live, refusedList))
	facts = slices.AppendSeq(facts, maps.Values(siteValues(live, siteDigests)))
	isSite := live.Get(siteNode).Exists()
	var walk func(path model.Path, node model.Node, above string)
	walk = func(path model.Path, node model.Node, above string) {
		for child := range node.Children() {
			if !isObject(child.Schema) {
				continue
			}
			below := append(path, child.Step) //nolint:gocritic // the path is not kept, so siblings may share it
			class := className(child.Schema)
			if GuessClass(above, rnOf(child.Step)) != class || account.mayNotSee(below) || isSite && siteParents[class] {
				facts = append(facts, below.Identity())
			}
			walk(below, child, class)
		}
	}
	walk(make(model.Path, 0, maxDNDepth), live, "")
	if len(facts) == 0 {
		return ""
	}
	slices.Sort(facts)
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", facts))
	return hex.EncodeToString(sum[:])
}
