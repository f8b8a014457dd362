package aci

import (
	"regexp"
	"strings"

	"github.com/netdrift/netdrift/internal/platform"
	"github.com/netdrift/netdrift/model"
)

// maxDNDepth is several times that of the APIC's deepest object.
const maxDNDepth = 40

// SplitDN returns the relative names in a DN. A slash inside brackets, which nest, does not split.
func SplitDN(dn string) []string {
	var rns []string
	start, depth := 0, 0
	for i := range len(dn) {
		switch {
		case dn[i] == '[':
			depth++
		case dn[i] == ']' && depth > 0:
			depth--
		case dn[i] == '/' && depth == 0:
			rns, start = append(rns, dn[start:i]), i+1
		}
	}
	return append(rns, dn[start:])
}

// parseDN is SplitDN for text from outside. It returns nil for what is no DN.
func parseDN(dn string) []string {
	rns := SplitDN(dn)
	for _, rn := range rns {
		if rn == "" || rn == "." || rn == ".." || strings.ContainsRune(rn, 0) || len(rns) > maxDNDepth {
			return nil
		}
	}
	return rns
}

// An SNMP community is the name of its snmpCommunityP, and so a part of DNs.
var communityRN = regexp.MustCompile(`(^|/)community-[^/\[\]]+`)

const communityPrefix = "community-"

// maskDN replaces the secrets in a DN or an rn by their masks.
func maskDN(schema *model.Schema, dn string) string {
	if !strings.Contains(dn, communityPrefix) {
		return dn
	}
	mask := func(rn string) string {
		slash, secret, _ := strings.Cut(rn, communityPrefix)
		return slash + communityPrefix + schema.Mask(secret)
	}
	rns := SplitDN(dn)
	for i, rn := range rns {
		if strings.HasPrefix(rn, communityPrefix) {
			rns[i] = mask(rn)
		} else {
			rns[i] = communityRN.ReplaceAllStringFunc(rn, mask) // an rn can hold a DN in brackets
		}
	}
	return strings.Join(rns, "/")
}

// maskValue is maskDN for a value that may be any text, such as an attribute's. It also hides the passwords of URLs.
func maskValue(schema *model.Schema, value string) string {
	value = platform.WithoutURLPasswords(value)
	if !strings.Contains(value, "uni/") {
		return value
	}
	return maskDN(schema, value)
}

// template is a text with holes for properties, such as subnet-[{ip}].
type template struct {
	literals   []string // one more than properties
	properties []string
}

func parseTemplate(format string) template {
	var t template
	for rest, more := format, format != ""; more; {
		var literal, property string
		literal, rest, more = strings.Cut(rest, "{")
		t.literals = append(t.literals, literal)
		if more {
			property, rest, _ = strings.Cut(rest, "}")
			t.properties = append(t.properties, property)
		}
	}
	return t
}

func (t template) known() bool { return len(t.literals) > 0 }

// fill fails if no value is given for a hole.
func (t template) fill(value func(property string) string) (text string, ok bool) {
	if !t.known() {
		return "", false
	}
	text, ok = t.literals[0], true
	for i, property := range t.properties {
		v := value(property)
		text, ok = text+v+t.literals[i+1], ok && v != ""
	}
	return text, ok
}

// match returns the values that fill the holes to give text, or nil.
func (t template) match(text string) map[string]string {
	if len(t.properties) == 0 {
		return nil
	}
	text, starts := strings.CutPrefix(text, t.literals[0])
	text, ok := strings.CutSuffix(text, t.literals[len(t.properties)])
	values, last := map[string]string{}, len(t.properties)-1
	for i := 0; i < last && ok; i++ {
		values[t.properties[i]], text, ok = strings.Cut(text, t.literals[i+1])
	}
	if !starts || !ok {
		return nil
	}
	values[t.properties[last]] = text
	return values
}

func (t template) String() string {
	text, _ := t.fill(func(property string) string { return "{" + property + "}" })
	return text
}
