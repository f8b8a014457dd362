package aci

import (
	"cmp"
	"net/netip"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// freeText holds the properties that users fill as they like, in which every character counts.
var freeText = setOf("name", "nameAlias", "descr", "description", "annotation", "ownerKey", "ownerTag", "key", "value")

// namesTarget reports whether a relation's property holds its target's name, as tnFvCtxName does.
func namesTarget(property string) bool {
	return strings.HasPrefix(property, "tn") && strings.HasSuffix(property, "Name")
}

// canonical returns the function that maps every spelling of a property's value to one.
func (c *class) canonical(property string) func(string) string {
	respell := c.respelling(property)
	return func(value string) string {
		if value == "none" {
			value = ""
		}
		return respell(value)
	}
}

func (c *class) respelling(property string) func(string) string {
	switch {
	case property == c.TargetName:
		return func(name string) string { return cmp.Or(name, "default") }
	case slices.Contains(c.IP, property):
		return canonicalIP
	case slices.Contains(c.MAC, property):
		return strings.ToUpper
	case slices.Contains(c.Bitmask, property):
		zero := c.BitmaskZero[property]
		return func(bits string) string { return canonicalBits(bits, zero) }
	case c.constantsOf(property) != "":
		return byConstants(c.constantsOf(property))
	case slices.Contains(c.Decimal, property):
		return canonicalDecimal
	case property == "cert" || property == "certChain":
		return func(pem string) string { return strings.Join(strings.Fields(pem), " ") }
	case property == "areaId":
		return canonicalArea
	case freeText[property] || namesTarget(property):
		return func(text string) string { return text }
	}
	return canonicalUntyped
}

func byConstants(set string) func(string) string {
	numbers := *constantSets.get(set)
	return func(value string) string { return cmp.Or(numbers[value], value) }
}

func canonicalBits(list, zero string) string {
	bits := strings.Split(list, ",")
	for i := range bits {
		bits[i] = strings.TrimSpace(bits[i])
	}
	bits = slices.DeleteFunc(bits, func(bit string) bool { return bit == "" || bit == "none" || bit == "unspecified" || bit == zero })
	slices.Sort(bits)
	return strings.Join(slices.Compact(bits), ",")
}

// canonicalIP keeps the host bits of a prefix, for a subnet is named by its gateway.
func canonicalIP(text string) string {
	if !strings.Contains(text, ":") {
		return text
	}
	if address, err := netip.ParseAddr(text); err == nil {
		return address.String()
	}
	if prefix, err := netip.ParsePrefix(text); err == nil {
		return prefix.String()
	}
	return text
}

// canonicalArea gives an OSPF area in dotted form.
func canonicalArea(area string) string {
	if area == "backbone" {
		area = "0"
	}
	n, err := strconv.ParseUint(area, 10, 32)
	if err != nil {
		return area
	}
	return netip.AddrFrom4([4]byte{byte(n >> 24), byte(n >> 16), byte(n >> 8), byte(n)}).String()
}

var (
	wordList      = regexp.MustCompile(`^[A-Za-z][\w.-]*(,[A-Za-z][\w.-]*)+$`)
	fixedPoint    = regexp.MustCompile(`^\d+\.\d{6}$`)
	decimalNumber = regexp.MustCompile(`^\d*\.?\d*$`)
	macAddress    = regexp.MustCompile(`^[[:xdigit:]]{2}(:[[:xdigit:]]{2}){5}$`)
	bracketed     = regexp.MustCompile(`\[[[:xdigit:]:./]+\]`)
)

// canonicalUntyped goes by a value's looks, for the tables give the type of few properties.
func canonicalUntyped(value string) string {
	switch {
	case value == "true":
		return "yes"
	case value == "false":
		return "no"
	case wordList.MatchString(value):
		return canonicalBits(value, "")
	case fixedPoint.MatchString(value): // the APIC gives 20 back as 20.000000
		return strings.TrimSuffix(strings.TrimRight(value, "0"), ".")
	case macAddress.MatchString(value):
		return strings.ToUpper(value)
	}
	return canonicalDN(canonicalIP(value))
}

// canonicalDN respells the IPv6 addresses in a DN.
func canonicalDN(dn string) string {
	if !strings.Contains(dn, ":") {
		return dn
	}
	return bracketed.ReplaceAllStringFunc(dn, func(part string) string { return "[" + canonicalIP(part[1:len(part)-1]) + "]" })
}

// canonicalRN respells an rn by the types of its naming properties.
func (c *class) canonicalRN(rn string) string {
	typed := func(property string) bool { return slices.Contains(c.MAC, property) || c.Constants[property] != "" }
	if slices.ContainsFunc(c.rn.properties, typed) {
		if values := c.rn.match(rn); values != nil {
			rn, _ = c.rn.fill(func(property string) string { return c.respelling(property)(values[property]) })
		}
	}
	return canonicalDN(rn)
}
