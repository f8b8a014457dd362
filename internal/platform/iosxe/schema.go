package iosxe

import (
	"cmp"
	"iter"
	"slices"
	"strings"
	"sync"

	"github.com/netdrift/netdrift/internal/platform/iosxe/catalog"
	"github.com/netdrift/netdrift/internal/platform/iosxe/running"
	"github.com/netdrift/netdrift/model"
)

// definitions feeds a model.Schema from the catalog.
type definitions struct {
	verbatim bool // nothing is secret
}

// orderless names the collections that YANG calls ordered, although they are sets, or the device sorts them.
var orderless = []string{
	"transport/input/input", "transport/output/output", "applet/action",
	"community-well-known/community-list", "large-community-value/large-community-list", "extcommunity/rt/asn-nn",
}

// Child implements model.Catalog.
func (d definitions) Child(parent *model.Schema, name string) (model.Definition, bool) {
	if running.Holds(parent) || parent.Parent() == nil && name == running.Root {
		return running.Define(parent, name)
	}
	ref, ok := findChild(parent, name)
	if !ok {
		return model.Definition{}, false
	}
	node := ref.Node()
	def := model.Definition{Name: node.Name, Module: cmp.Or(node.Module, parent.Module), Keys: node.Keys, Ref: int(ref)}
	at := place{parent, node.Name}
	def.Ordered = node.Flags.Has(catalog.Ordered) && !at.isAny(orderless)
	switch {
	case node.Flags.Has(catalog.List):
		def.Shape = model.List
	case node.Flags.Has(catalog.Presence):
		def.Shape = model.Presence
	case node.Flags.Has(catalog.Container):
		def.Shape = model.Container
	case node.Flags.Has(catalog.LeafList):
		def.Shape = model.LeafList
	case typeOf(node.Type).isOnly("empty") && !at.isKey():
		def.Shape = model.Presence
	default:
		def.Shape, def.Default = model.Leaf, cmp.Or(node.Default, hiddenDefault(at))
		def.HasDefault = def.Default != ""
	}
	for choice, name := range ref.Cases() {
		def.Cases = append(def.Cases, model.Case{Choice: choice, Name: name})
	}
	def.Respell = respellerFor(at)
	if def.Shape == model.Leaf || def.Shape == model.LeafList {
		def.Canonical = canonicalFor(at, typeOf(node.Type))
		switch {
		case d.verbatim:
		case holdsSecret(at, node):
			def.Secret, def.ReadSecret, def.HasDefault = true, secretReader(at), false
		case qualifiesSecret(at):
			// A device adds and changes the encoding by itself, so it never counts as a setting.
			def.Secret, def.Encoding, def.HasDefault, def.Default = true, true, true, model.Hidden
		}
		if !d.verbatim && typeOf(node.Type).has("string") && !typeOf(node.Type).has("ipv4") {
			def.Scrub = scrubberFor(at)
		}
	}
	return def, true
}

// findChild ignores a module that does not fit, since the provider misspells some, but not at the top.
func findChild(parent *model.Schema, name string) (catalog.Ref, bool) {
	if parent.Adopted() {
		return 0, false
	}
	module, local := splitName(name)
	module = moduleOfPrefix(module)
	if ref, ok := refOf(parent).Child(module + ":" + local); ok {
		return ref, true
	}
	ref, ok := refOf(parent).Child(local)
	return ref, ok && (parent.Parent() != nil || module == "" || module == ref.Node().Module)
}

func refOf(s *model.Schema) catalog.Ref {
	if s.Parent() == nil {
		return catalog.Top()
	}
	return catalog.Ref(s.Ref)
}

// childNames yields the names that the catalog has below s.
func childNames(s *model.Schema) iter.Seq[string] {
	return func(yield func(string) bool) {
		if s.Adopted() {
			return
		}
		for child := range refOf(s).Children() {
			if !yield(child.Node().Name) {
				return
			}
		}
	}
}

func isList(s *model.Schema) bool { return s.Shape == model.List || s.Shape == model.LeafList }

func holdsValue(s *model.Schema) bool { return s.Shape == model.Leaf || s.Shape == model.LeafList }

// hasFlag reports whether the catalog has s, with that flag.
func hasFlag(s *model.Schema, flag catalog.Flags) bool {
	return !s.Adopted() && refOf(s).Node().Flags.Has(flag)
}

// adopt returns the schema of a node that no model at hand has, or has in that shape. It is compared as text.
func (d definitions) adopt(parent *model.Schema, name string, shape model.Shape) *model.Schema {
	module, local := splitName(name)
	def := model.Definition{Name: local, Module: cmp.Or(moduleOfPrefix(module), parent.Module), Shape: shape}
	if parent.Parent() == nil && module != "" {
		def.Name = def.Module + ":" + local
	}
	if at := (place{parent, local}); !d.verbatim && (shape == model.Leaf || shape == model.LeafList) {
		def.Secret, def.Scrub = at.mayBeSecret(), scrubberFor(at)
		if def.Secret && shape == model.Leaf && slices.Contains(encodingNames, local) {
			def.Encoding, def.HasDefault, def.Default = true, true, model.Hidden
		} else if def.Secret {
			def.ReadSecret = secretReader(at)
		}
	}
	return parent.Adopt(def)
}

// place is where a node stands, whether or not it has a schema yet.
type place struct {
	parent *model.Schema
	name   string
}

func placeOf(s *model.Schema) place { return place{s.Parent(), s.Name} }

// is reports whether the path to the place ends in these elements, of which "*" is any.
func (p place) is(suffix string) bool {
	for ; p.parent != nil; p = placeOf(p.parent) {
		cut := strings.LastIndexByte(suffix, '/')
		if last := suffix[cut+1:]; last != p.name && last != "*" {
			return false
		}
		if cut < 0 {
			return true
		}
		suffix = suffix[:cut]
	}
	return false
}

func (p place) isAny(suffixes []string) bool { return slices.ContainsFunc(suffixes, p.is) }

func (p place) isBelow(name string) bool {
	for s := p.parent; s != nil; s = s.Parent() {
		if s.Name == name {
			return true
		}
	}
	return false
}

func (p place) isKey() bool { return slices.Contains(p.parent.Keys, p.name) }

func splitName(name string) (module, local string) {
	if module, local, ok := strings.Cut(name, ":"); ok {
		return module, local
	}
	return "", name
}

func localName(s *model.Schema) string {
	_, local := splitName(s.Name)
	return local
}

// wireName is the name as JSON and gNMI have it: with its module wherever that changes.
func wireName(s *model.Schema) string {
	if s.Module == s.Parent().Module {
		return localName(s)
	}
	return s.Module + ":" + localName(s)
}

// ciscoNamespace precedes the module's name in the namespace of nearly every module of Cisco's.
const ciscoNamespace = "http://cisco.com/ns/yang/"

type moduleIndex struct{ namespaces, byNamespace, byPrefix map[string]string }

var modules = sync.OnceValue(func() moduleIndex {
	index := moduleIndex{map[string]string{}, map[string]string{}, map[string]string{}}
	for _, m := range catalog.Modules() {
		index.namespaces[m.Name], index.byNamespace[m.Namespace], index.byPrefix[m.Prefix] = m.Namespace, m.Name, m.Name
	}
	return index
})

// Namespace returns the XML namespace of a YANG module. For one that the catalog lacks, it follows the publisher's custom.
func (*Platform) Namespace(module string) string { return namespaceOf(module) }

// Module is the inverse of Namespace.
func (*Platform) Module(namespace string) string { return moduleOf(namespace) }

const (
	ietfNamespace       = "urn:ietf:params:xml:ns:yang:"
	openConfigNamespace = "http://openconfig.net/yang/"
)

func namespaceOf(module string) string {
	if namespace, ok := modules().namespaces[module]; ok {
		return namespace
	}
	if name, ok := strings.CutPrefix(module, "openconfig-"); ok {
		return openConfigNamespace + name
	}
	if strings.HasPrefix(module, "ietf-") {
		return ietfNamespace + module
	}
	return ciscoNamespace + module
}

func moduleOf(namespace string) string {
	if module, ok := modules().byNamespace[namespace]; ok {
		return module
	}
	if name, ok := strings.CutPrefix(namespace, openConfigNamespace); ok {
		return "openconfig-" + strings.ReplaceAll(name, "/", "-")
	}
	return namespace[strings.LastIndexAny(namespace, "/:")+1:]
}

// moduleOfPrefix reads "ios" as well as "Cisco-IOS-XE-native".
func moduleOfPrefix(name string) string {
	if name == "" || strings.HasPrefix(name, "Cisco-") {
		return name
	}
	return cmp.Or(modules().byPrefix[name], name)
}
