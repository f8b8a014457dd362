package aci

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// class is what the tables know of a class, which for one that they lack is only its name.
type class struct {
	name string
	rn   template // empty if it is not known
	classFacts
}

// classFacts is an entry of table/classes.yaml.
type classFacts struct {
	BuiltIn      bool   `yaml:"built_in"` // the APIC makes it with its parent, and does not delete it
	NoAnnotation bool   `yaml:"no_annotation"`
	TargetName   string `yaml:"target_name"` // a relation's property in which empty means "default"

	WriteOnly   []string          `yaml:"write_only"` // secrets
	ReadOnly    []string          `yaml:"read_only"`  // computed by the APIC
	Actions     []string          `yaml:"actions"`    // writing one starts an action, after which it returns to rest
	Decimal     []string          `yaml:"decimal"`
	IP          []string          `yaml:"ip"`
	MAC         []string          `yaml:"mac"`
	Bitmask     []string          `yaml:"bitmask"`
	BitmaskZero map[string]string `yaml:"bitmask_zero"` // a property's own word for no bits
	Constants   map[string]string `yaml:"constants"`    // the name of a set in table/constants.yaml
	Defaults    map[string]string `yaml:"defaults"`     // "" where none is given
}

// unknownClass stands for the class of an object that is known only as a part of a DN.
const unknownClass = "mo"

// naming is a line of table/names.txt.
type naming struct {
	class, format string
	parents       []string
	load          func() *class
}

type namingIndex struct {
	byClass  map[string]*naming
	byPrefix map[string][]*naming
}

var namings = sync.OnceValue(indexNames)

func indexNames() namingIndex {
	index := namingIndex{map[string]*naming{}, map[string][]*naming{}}
	for line := range strings.Lines(namesText) {
		fields := strings.Fields(line)
		if len(fields) < 2 || fields[0] == "#" {
			continue
		}
		n := &naming{class: fields[0], format: fields[1], parents: fields[2:]}
		n.load = sync.OnceValue(func() *class { return newClass(n.class, n.format) })
		index.byClass[n.class] = n
		index.byPrefix[rnPrefix(n.format)] = append(index.byPrefix[rnPrefix(n.format)], n)
	}
	return index
}

func lookupClass(name string) *class {
	if n := namings().byClass[name]; n != nil {
		return n.load()
	}
	return newClass(name, "")
}

func newClass(name, format string) *class {
	c := &class{name: name, rn: parseTemplate(format)}
	if facts := classTable.get(name); facts != nil {
		c.classFacts = *facts
	}
	return c
}

// GuessClass tells an object's class from its rn, as the APIC does. The tables do not say
// which classes may lie below which, so where several start their rn alike the answer can be wrong.
func GuessClass(parent, rn string) string {
	candidates := namings().byPrefix[rnPrefix(rn)]
	if len(candidates) == 0 {
		return unknownClass
	}
	at := slices.IndexFunc(candidates, func(n *naming) bool { return slices.Contains(n.parents, parent) })
	if at < 0 {
		at = slices.IndexFunc(candidates, func(n *naming) bool { return packageOf(n.class) == packageOf(parent) })
	}
	return candidates[max(at, 0)].class
}

// rnPrefix returns an rn up to its first dash, or all of one that has none.
func rnPrefix(rn string) string {
	if at := strings.IndexByte(rn, '-'); at >= 0 {
		return rn[:at+1]
	}
	return rn
}

// packageOf returns the fv of fvBD.
func packageOf(class string) string {
	if at := strings.IndexFunc(class, func(r rune) bool { return 'A' <= r && r <= 'Z' }); at >= 0 {
		return class[:at]
	}
	return class
}

func (c *class) known() bool { return c.rn.known() }

// isRelation reports whether the class points at another object, as fvRsCtx does.
func (c *class) isRelation() bool {
	rest, ok := strings.CutPrefix(c.name[len(packageOf(c.name)):], "Rs")
	return ok && rest != "" && packageOf(rest) == ""
}

// secretName finds secrets that the tables miss, in the many properties that only aci_rest_managed reaches.
var secretName = regexp.MustCompile(`(?i)(^s?key|pwd|passwd|password|passphrase|secret|psk|token|` +
	`(auth|authentication|encryption|md5|priv|private|shared|access|secret|api|otp)key(contents)?)$`)

func (c *class) isSecret(property string) bool {
	return slices.Contains(c.WriteOnly, property) || secretName.MatchString(property) && !triggers[property] && !slices.Contains(c.rn.properties, property)
}

var (
	// bookkeeping is what the APIC adds to every object, or to every relation.
	bookkeeping = setOf("dn", "rn", "status", "childAction", "lcOwn", "modTs", "uid", "extMngdBy", "monPolDn",
		"configIssues", "configSt", "txId", "forceResolve", "rType", "stateQual", "tCl", "tContextDn", "tRn", "tType")
	// triggers start an action when written, and then return to rest.
	triggers = setOf("epClear", "inventoryTrigSt", "clearEncryptionKey", "clearPwdHistory")
)

// isComputed reports whether the APIC, not the user, decides a property's value.
func (c *class) isComputed(property string) bool {
	return bookkeeping[property] || slices.Contains(c.ReadOnly, property) ||
		property == "tDn" && c.TargetName != "" || property == "state" && c.isRelation()
}

// compares reports whether a property is configuration at all.
func (c *class) compares(property string) bool {
	return !triggers[property] && !slices.Contains(c.Actions, property) && !c.isComputed(property)
}

// constantsOf returns the name of the set of constants that a property uses, or "".
func (c *class) constantsOf(property string) string {
	switch {
	case c.Constants[property] != "":
		return c.Constants[property]
	case property == "dscp" || strings.HasSuffix(property, "Dscp"):
		return "dscp"
	case property == "cos" || strings.HasSuffix(property, "Cos"):
		return "dot1p"
	}
	return ""
}

// hasKnownDefault reports whether it is known what a property holds when nobody sets it.
func (c *class) hasKnownDefault(property string) bool {
	if slices.Contains(c.rn.properties, property) {
		return false
	}
	return c.Defaults[property] != "" || freeText[property] || namesTarget(property) || property == "tDn"
}

func setOf(names ...string) map[string]bool {
	set := make(map[string]bool, len(names))
	for _, name := range names {
		set[name] = true
	}
	return set
}

// RN builds an object's relative name from its properties. It fails for an unknown class or an unset naming property.
func RN(class string, property func(name string) string) (rn string, ok bool) {
	return lookupClass(class).rn.fill(property)
}

// NamingProperties is the reverse of RN. It returns nil for an rn that is not of the class.
func NamingProperties(class, rn string) map[string]string { return lookupClass(class).rn.match(rn) }
