package aci

import (
	"strings"

	"github.com/netdrift/netdrift/model"
)

// containers holds the classes that the APIC makes with their parent, only to hold other objects.
var containers = setOf("vzAny", "vnsSvcCont", "fvEpTags")

// Foreign reports whether NDO owns an object, or the APIC made it and nobody has touched it since.
func (p *Platform) Foreign(path model.Path, node model.Node) bool {
	if !isObject(node.Schema) {
		return node.Schema.Name == ndoMark
	}
	switch class := classOf(node.Schema); {
	case ownedByNDO(node):
		return len(path) < 2 || rnOf(path[1]) != "userext" // NDO makes no user, and anybody can write its annotation
	case class.name == "drawCont": // the layout of a drawing in the GUI
		return true
	case class.name == "edrEventP": // there is one for each event, and recovery starts off
		return node.Get("recover").Value() == "no"
	case isPlainContainer(node), isEmptyRelation(node):
		for child := range node.Children() {
			if isObject(child.Schema) && !isDerived(child) && !p.Foreign(nil, child) {
				return false
			}
		}
		return true
	}
	return false
}

// Reportable reports whether node is an object that somebody configured.
// What hangs below one of the APIC's own is reported in its place.
func (*Platform) Reportable(_ model.Path, node model.Node) bool {
	return isObject(node.Schema) && !isDerived(node) && !isNameless(node) && !isPlainContainer(node) && !isEmptyRelation(node)
}

func ownedByNDO(node model.Node) bool {
	annotation := node.Get("annotation").Value()
	// NDO adds an fvSiteAssociated to its objects, and leaves that one's annotation empty.
	return annotatedByNDO(annotation) || node.Get(ndoMark).Exists() || annotation == "" && className(node.Schema) == "fvSiteAssociated"
}

// isDerived reports whether an object may be one that the APIC derives from others, such as fvRtBd.
func isDerived(node model.Node) bool { return node.Get(derivedMark).Exists() }

func isNameless(node model.Node) bool { return strings.HasPrefix(rnOf(node.Step), namelessPrefix) }

func isPlainContainer(node model.Node) bool {
	if !containers[className(node.Schema)] {
		return false
	}
	for child := range node.Children() {
		isSetting := child.Schema.Shape == model.Leaf && (child.Schema.Default != "" || child.Schema.Name == "descr")
		if isSetting && !child.Schema.IsDefault(child.Value()) {
			return false
		}
	}
	return true
}

// isEmptyRelation reports whether node is a relation that its parent has only one of, and that points nowhere.
func isEmptyRelation(node model.Node) bool {
	if !classOf(node.Schema).isRelation() || strings.Contains(rnOf(node.Step), "-") {
		return false
	}
	byName := false
	for child := range node.Children() {
		if namesTarget(child.Schema.Name) {
			byName = true
			if child.Value() != "" {
				return false
			}
		}
	}
	return byName || node.Get("tDn").Value() == "" // beside a name, tDn is only what that resolves to
}

// staysByDesign reports whether an object outlives the resource that configured it, since the APIC came with it.
// Relations and vzAny outlive theirs too, but are emptied, which Foreign then sees.
func staysByDesign(class *class, rns []string) bool {
	rn, root := rns[len(rns)-1], rns[min(1, len(rns)-1)]
	inTenant := strings.HasPrefix(root, "tn-")
	switch {
	case class.isRelation() || containers[class.name]:
		return false
	case class.BuiltIn:
		return true
	case inTenant && root != "tn-common" && root != "tn-infra" && root != "tn-mgmt":
		return false
	}
	return len(rns) == 2 && inTenant || strings.HasSuffix(rn, "-default") || !inTenant && len(rns) <= 4 && !strings.Contains(strings.Join(rns, ""), "-")
}
